//! Packages, imports, types and their members.

use super::types::{dotted, is_type, segments};
use super::*;
use crate::facts::{Expr, Extent, Flags, FrameId, Parameter, Role, Space, SymbolKind, Visibility};
use crate::lang::common::extractor::{Extractor, Invocation};
use crate::lang::common::namespaces;
use crate::lang::java::frameworks::spring;
use crate::lang::java::rules::interop;

pub fn modifiers(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.child(Kind::Modifiers).into_iter().flat_map(Node::children)
}

pub fn has_modifier(node: Node<'_>, word: &str) -> bool {
    modifiers(node).any(|modifier| modifier.text() == word)
}

/// The name of a parameter. A receiver parameter has none.
pub fn parameter_name(parameter: Node<'_>) -> Option<Node<'_>> {
    match parameter.kind() {
        Kind::Identifier => Some(parameter),
        Kind::FormalParameter => parameter.field(Field::Name),
        Kind::SpreadParameter => parameter.child(Kind::VariableDeclarator)?.field(Field::Name),
        _ => None,
    }
}

impl Extract<'_> {
    pub fn compilation_unit(&mut self, root: Node<'_>) {
        let package = root
            .child(Kind::PackageDeclaration)
            .and_then(Node::last)
            .map(segments)
            .unwrap_or_default();
        namespaces::enter(self.facts, &dotted(&package), root.position());
        for child in root.children() {
            match child.kind() {
                Kind::PackageDeclaration => _ = self.annotations(child),
                // What a whole module offers is outside the repository, or imported by name too.
                Kind::ImportDeclaration if child.has_token("module") => {}
                Kind::ImportDeclaration => self.import(child),
                Kind::ModuleDeclaration => self.module(child),
                _ => self.member(child, None),
            }
        }
    }

    fn import(&mut self, node: Node<'_>) {
        let names = segments(node);
        let (is_static, is_wildcard) =
            (node.has_token("static"), node.child(Kind::Asterisk).is_some());
        let space = if is_static && !is_wildcard { Space::Any } else { Space::Type };
        let target = self.fully_qualified(
            &names,
            usize::from(is_static) + usize::from(!is_wildcard),
            space,
            Role::Import,
        );
        let name = names.last().filter(|_| !is_wildcard).map_or("", |name| name.text());
        self.facts.import(self.facts.frame, name, target, node.lines()).flags =
            STATIC_IMPORT.when(is_static);
    }

    fn module(&mut self, node: Node<'_>) {
        for directive in node.children_in(Field::Body) {
            if matches!(directive.kind(), Kind::UsesModuleDirective | Kind::ProvidesModuleDirective)
            {
                directive.children().for_each(|name| _ = self.class_named(name));
            }
        }
    }

    fn in_interface(&self) -> bool {
        self.class
            .some()
            .is_some_and(|class| self.facts.symbol(class).kind == SymbolKind::Interface)
    }

    fn set_modifiers(&mut self, id: SymbolId, node: Node<'_>) {
        self.facts.symbol_mut(id).visibility = if has_modifier(node, "private") {
            Visibility::Private
        } else if has_modifier(node, "protected") {
            Visibility::Protected
        } else if has_modifier(node, "public") || self.in_interface() {
            Visibility::Public
        } else {
            Visibility::Internal
        };
        self.facts.flag(id, Flags::STATIC.when(has_modifier(node, "static")));
    }

    pub fn type_declaration(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            self.walk(node);
            return;
        };
        let kind = match node.kind() {
            Kind::InterfaceDeclaration | Kind::AnnotationTypeDeclaration => SymbolKind::Interface,
            Kind::EnumDeclaration => SymbolKind::Enum,
            Kind::RecordDeclaration => SymbolKind::Struct,
            _ => SymbolKind::Class,
        };
        let id = self.facts.define(
            self.facts.frame,
            name.text(),
            kind,
            node.extent(name, node.field(Field::Body)),
        );
        self.set_modifiers(id, node);
        namespaces::publish(self.facts, id);
        self.inside(id, |this| {
            this.annotations(node);
            spring::annotated(this.facts, id, modifiers(node));
            this.type_parameters(id, node);
            let mut bases = Vec::new();
            if kind == SymbolKind::Enum {
                let own = this.own_instance(id);
                bases.push(this.facts.builtin("Enum", &[own]));
            }
            for clause in node.children() {
                let listed = match clause.kind() {
                    Kind::Superclass => clause,
                    Kind::SuperInterfaces | Kind::ExtendsInterfaces => {
                        clause.first().unwrap_or(clause)
                    }
                    _ => continue,
                };
                for base in listed.children() {
                    let base = this.of_type(base);
                    this.facts.set_role(base, Role::Inherit);
                    bases.push(base);
                }
            }
            this.facts.set_bases(id, &bases);
            this.value(node.field(Field::Permits));
            this.class_body(id, node.field(Field::Body), Some(node));
            if this.has_lombok {
                this.lombok(id, node);
            }
        });
    }

    pub fn own_instance(&mut self, class: SymbolId) -> ExprId {
        let class = self.facts.add(Expr::Symbol(class));
        self.facts.instance(class)
    }

    /// Returns an object of the new class.
    pub fn anonymous_class(&mut self, base: ExprId, body: Node<'_>) -> ExprId {
        let id =
            self.facts.define(FrameId::NONE, "", SymbolKind::Class, body.extent(body, Some(body)));
        self.facts.set_bases(id, &[base]);
        self.inside(id, |this| this.class_body(id, Some(body), None));
        self.own_instance(id)
    }

    fn class_body(&mut self, id: SymbolId, body: Option<Node<'_>>, declaration: Option<Node<'_>>) {
        self.facts.frame = self.facts.members_of(id);
        let outer = std::mem::replace(&mut self.class, id);
        let record = declaration.filter(|declaration| declaration.is(Kind::RecordDeclaration));
        if let Some(record) = record {
            self.components(record);
        }
        if let Some(declaration) =
            declaration.filter(|declaration| declaration.is(Kind::EnumDeclaration))
        {
            let own = self.own_instance(id);
            let all = self.facts.builtin(ARRAY, &[own]);
            let name = self.facts.parameter("name", self.string, Flags::NONE);
            self.generated(declaration, "values", SymbolKind::Method, all, &[]);
            self.generated(declaration, "valueOf", SymbolKind::Method, own, &[name]);
        }
        let members = || body.into_iter().flat_map(Node::children);
        // Fields come first, since one hides a local of the code around the class wherever it is declared.
        let is_field = |member: &Node<'_>| member.is(Kind::FieldDeclaration);
        let fields_first = self.facts.symbol(id).is(Flags::HIDDEN);
        members()
            .filter(|member| fields_first && is_field(member))
            .for_each(|member| self.member(member, record));
        members()
            .filter(|member| !fields_first || !is_field(member))
            .for_each(|member| self.member(member, record));
        self.class = outer;
    }

    fn member(&mut self, node: Node<'_>, record: Option<Node<'_>>) {
        match node.kind() {
            Kind::FieldDeclaration | Kind::ConstantDeclaration => self.fields(node),
            Kind::MethodDeclaration
            | Kind::AnnotationTypeElementDeclaration
            | Kind::ConstructorDeclaration => {
                self.method(node, node.field(Field::Parameters));
            }
            Kind::CompactConstructorDeclaration => {
                self.method(node, record.and_then(|record| record.field(Field::Parameters)));
            }
            Kind::EnumConstant => self.enum_constant(node),
            Kind::EnumBodyDeclarations => {
                node.children().for_each(|member| self.member(member, None))
            }
            _ => _ = self.value(node),
        }
    }

    /// Methods have their own names: one does not hide a variable of the code around its class.
    fn define_callable(&mut self, name: &str, kind: SymbolKind, extent: Extent) -> SymbolId {
        let id = self.facts.define(FrameId::NONE, name, kind, extent);
        self.facts.symbol_mut(id).frame = self.facts.frame;
        id
    }

    /// A member that the compiler writes.
    pub fn generated(
        &mut self,
        class: Node<'_>,
        name: &str,
        kind: SymbolKind,
        result: ExprId,
        parameters: &[Parameter],
    ) {
        let id = self.define_callable(name, kind, Extent::at(class.position()));
        self.facts.flag(id, Flags::HIDDEN | Flags::STATIC.when(kind == SymbolKind::Method));
        self.facts.set_value(id, result);
        self.facts.set_parameters(id, parameters);
    }

    /// A component is a field and its accessor in one, and a parameter of the canonical constructor.
    fn components(&mut self, record: Node<'_>) {
        let mut parameters = Vec::new();
        for component in record.children_in(Field::Parameters) {
            let Some(name) = parameter_name(component) else { continue };
            let id = self.facts.define(
                self.facts.frame,
                name.text(),
                SymbolKind::Property,
                component.extent(name, None),
            );
            let (parameter, held) = self.parameter(component, name);
            self.facts.set_value(id, held);
            parameters.push(parameter);
        }
        let types = |holder: Node<'_>| -> Vec<String> {
            let types = holder
                .children_in(Field::Parameters)
                .filter_map(|each| each.children().find(|&part| is_type(part)));
            types.map(|written| written.text().to_owned()).collect()
        };
        let is_written = record.children_in(Field::Body).any(|member| {
            member.is(Kind::CompactConstructorDeclaration)
                || member.is(Kind::ConstructorDeclaration) && types(member) == types(record)
        });
        if !is_written {
            self.generated(record, "", SymbolKind::Constructor, ExprId::UNKNOWN, &parameters);
        }
    }

    fn type_parameters(&mut self, owner: SymbolId, declaration: Node<'_>) {
        let parameters = || {
            declaration
                .children_in(Field::TypeParameters)
                .filter_map(|each| Some((each, each.child(Kind::TypeIdentifier)?)))
        };
        let defined = self.facts.define_type_parameters(owner, parameters().map(|(_, name)| name));
        for (id, (parameter, _)) in defined.into_iter().zip(parameters()) {
            self.annotations(parameter);
            let bounds = parameter.child(Kind::TypeBound).into_iter().flat_map(Node::children);
            let bounds: Vec<_> = bounds.map(|bound| self.of_type(bound)).collect();
            self.facts.set_bases(id, &bounds);
        }
    }

    fn fields(&mut self, node: Node<'_>) {
        let is_constant =
            self.in_interface() || has_modifier(node, "static") && has_modifier(node, "final");
        let kind = if is_constant { SymbolKind::Constant } else { SymbolKind::Field };
        let mut shared = None;
        for declarator in node.fields(Field::Declarator) {
            let Some(name) = declarator.field(Field::Name) else { continue };
            let initial = declarator.field(Field::Value);
            let id =
                self.facts.define(self.facts.frame, name.text(), kind, node.extent(name, initial));
            self.set_modifiers(id, node);
            self.facts.flag(id, Flags::STATIC.when(is_constant));
            self.inside(id, |this| {
                let element = *shared.get_or_insert_with(|| {
                    this.annotations(node);
                    this.of_type(node.field(Field::Type))
                });
                let declared = this.with_dimensions(element, declarator);
                let text = initial.filter(|it| is_constant && it.is(Kind::StringLiteral));
                let held = text.map_or(declared, |text| {
                    this.facts.path_literal(declared, text.text().trim_matches('"'))
                });
                this.facts.set_value(id, held);
                this.value_expecting(initial, declared);
            });
        }
    }

    fn enum_constant(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name).filter(|_| self.class.some().is_some()) else {
            return;
        };
        let (class, body) = (self.class, node.field(Field::Body));
        let id = self.facts.define(
            self.facts.frame,
            name.text(),
            SymbolKind::Variant,
            node.extent(name, body),
        );
        let own = self.own_instance(class);
        self.facts.set_value(id, own);
        self.facts.flag(id, Flags::STATIC);
        self.inside(id, |this| {
            this.annotations(node);
            let constructors = this.facts.operation(Operator::Constructors, &[own]);
            this.facts.refer(
                this.facts.symbol(class).name,
                name.position(),
                constructors,
                Role::Implicit,
            );
            this.invoke(Invocation::Call, constructors, node.children_in(Field::Arguments));
            if let Some(body) = body {
                // Subtypes are found by the name that they give their base.
                let enumeration = this.facts.symbol(class).name;
                let named = this.facts.add(Expr::Name {
                    space: Space::Type,
                    name: enumeration,
                    frame: this.facts.frame,
                });
                let base = this.facts.instance(named);
                this.anonymous_class(base, body);
            }
        });
    }

    fn method(&mut self, node: Node<'_>, parameters: Option<Node<'_>>) {
        let Some(name) = node.field(Field::Name) else {
            self.walk(node);
            return;
        };
        let (result, body) = (node.field(Field::Type), node.field(Field::Body));
        let kind = if result.is_some() { SymbolKind::Method } else { SymbolKind::Constructor };
        let id = self.define_callable(name.text(), kind, node.extent(name, body));
        self.set_modifiers(id, node);
        if kind == SymbolKind::Method && !self.facts.symbol(id).is(Flags::STATIC) {
            interop::name_as_property(
                self.facts,
                id,
                parameters.map_or(0, |list| list.children().count()),
            );
        }
        self.inside(id, |this| {
            let flags = this.annotations(node);
            this.facts.flag(id, flags | Flags::BODILESS.when(body.is_none()));
            this.type_parameters(id, node);
            let result = this.of_type(result);
            let result = this.with_dimensions(result, node);
            this.facts.set_value(id, result);
            let mut declared = Vec::new();
            for parameter in parameters.into_iter().flat_map(Node::children) {
                let Some(name) = parameter_name(parameter) else { continue };
                let (parameter, held) = this.parameter(parameter, name);
                this.facts.declare(name.text(), held, ExprId::UNKNOWN);
                declared.push(parameter);
            }
            this.facts.set_parameters(id, &declared);
            spring::annotated(this.facts, id, modifiers(node));
            this.value(node.child(Kind::Throws));
            this.value(node.field(Field::Value));
            let outer = std::mem::replace(&mut this.returns, Exits::expecting(result));
            this.value(body);
            this.returns = outer;
        });
    }

    /// A parameter as callers see it, and what it holds inside the body.
    pub fn parameter(&mut self, node: Node<'_>, name: Node<'_>) -> (Parameter, ExprId) {
        self.annotations(node);
        let written = self.of_type(node.children().find(|&part| is_type(part)));
        let declared = self.with_dimensions(written, node);
        let is_rest = node.is(Kind::SpreadParameter);
        let held = if is_rest { self.facts.builtin(ARRAY, &[declared]) } else { declared };
        (self.facts.parameter(name.text(), declared, Flags::REST.when(is_rest)), held)
    }
}
