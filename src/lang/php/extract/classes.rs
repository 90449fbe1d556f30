//! Classes, interfaces, traits and enumerations, with their properties and constants.

use super::docs::Doc;
use super::types::{is_name, last_segment};
use super::*;
use crate::facts::{Expr, Extent, Flags, Position, Role, SymbolKind, Visibility};
use crate::lang::common::extractor::Extractor;
use crate::lang::common::namespaces;

/// The names that follow `extends`, `implements` or a `use` of traits.
fn listed(clause: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    clause.children().filter(|name| is_name(*name))
}

impl Extract<'_> {
    /// Defines a class, a function or a constant in the current namespace.
    pub fn define_global(&mut self, name: &str, kind: SymbolKind, extent: Extent) -> SymbolId {
        let id = self.facts.define(self.namespace, name, kind, extent);
        namespaces::publish(self.facts, id);
        id
    }

    pub fn set_modifiers(&mut self, id: SymbolId, node: Node<'_>) {
        // `private(set)` leaves a property readable.
        let written =
            node.children_of(Kind::VisibilityModifier).find(|modifier| modifier.first().is_none());
        self.facts.symbol_mut(id).visibility = match written.map_or("", Node::text) {
            "private" => Visibility::Private,
            "protected" => Visibility::Protected,
            _ => Visibility::Public,
        };
        self.facts.flag(id, Flags::STATIC.when(node.child(Kind::StaticModifier).is_some()));
    }

    pub fn class_declaration(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else { return };
        let kind = match node.kind() {
            Kind::InterfaceDeclaration => SymbolKind::Interface,
            Kind::TraitDeclaration => SymbolKind::Trait,
            Kind::EnumDeclaration => SymbolKind::Enum,
            _ => SymbolKind::Class,
        };
        let id = self.define_global(name.text(), kind, node.extent(name, node.field(Field::Body)));
        let parent = node
            .child(Kind::BaseClause)
            .and_then(Node::first)
            .map(|parent| last_segment(parent).text());
        let is_test = parent
            .is_some_and(|parent| parent.ends_with("TestCase") || name.text().ends_with("Test"));
        self.facts.flag(id, Flags::TEST.when(is_test && kind == SymbolKind::Class));
        self.class_body(id, node);
    }

    /// Returns an object of the new class.
    pub fn anonymous_class(&mut self, node: Node<'_>) -> ExprId {
        self.values(node.child(Kind::Arguments).into_iter().flat_map(Node::children));
        let id = self.facts.define(
            FrameId::NONE,
            "",
            SymbolKind::Class,
            node.extent(node, node.field(Field::Body)),
        );
        self.class_body(id, node);
        self.own_instance(id)
    }

    fn class_body(&mut self, id: SymbolId, node: Node<'_>) {
        let outer = (
            std::mem::replace(&mut self.class, Class { id, has_bases: false }),
            self.doc_names.len(),
        );
        self.inside(id, |this| {
            let doc = Doc::above(node);
            this.attributes(node);
            this.templates(id, &doc);
            this.facts.frame = this.facts.members_of(id);
            this.bases(node, &doc);
            if node.is(Kind::EnumDeclaration) {
                this.enum_members();
            }
            // Methods assign to properties, so these come first, and then the constructor, which may promote some.
            let mut members: Vec<_> = node.children_in(Field::Body).collect();
            members.sort_by_key(|member| {
                let name = member.field(Field::Name).map_or("", Node::text);
                (member.is(Kind::MethodDeclaration), name != "__construct")
            });
            members.into_iter().for_each(|member| this.member(member));
            this.tagged_members(&doc);
        });
        self.class = outer.0;
        self.doc_names.truncate(outer.1);
    }

    /// The members of a trait take the place of inherited ones, so traits are listed first.
    fn bases(&mut self, node: Node<'_>, doc: &Doc) {
        let mut bases = Vec::new();
        let uses = node.children_in(Field::Body).filter(|member| member.is(Kind::UseDeclaration));
        for declaration in uses.clone() {
            let own = Doc::above(declaration);
            bases.extend(listed(declaration).map(|name| self.base(name, &[&own, doc])));
        }
        let traits = self.facts.both(&bases);
        for rule in
            uses.filter_map(|declaration| declaration.child(Kind::UseList)).flat_map(Node::children)
        {
            self.trait_rule(rule, traits);
        }
        for clause in [Kind::BaseClause, Kind::ClassInterfaceClause]
            .into_iter()
            .filter_map(|kind| node.child(kind))
        {
            bases.extend(listed(clause).map(|name| self.base(name, &[doc])));
        }
        self.facts.set_bases(self.class.id, &bases);
        self.class.has_bases = !bases.is_empty();
    }

    fn base(&mut self, name: Node<'_>, docs: &[&Doc]) -> ExprId {
        let class = self.named(name, Space::Type, Role::Inherit);
        let mut applied =
            docs.iter().map(|doc| self.with_tagged_arguments(class, name.text(), doc));
        let class = applied.find(|&applied| applied != class).unwrap_or(class);
        self.facts.instance(class)
    }

    /// `A::run insteadof B` and `A::run as start` each import one method of a trait into the class.
    fn trait_rule(&mut self, rule: Node<'_>, traits: ExprId) {
        let Some(subject) = rule.first() else { return };
        let holder = match subject.first() {
            Some(named) => self.class_named(named),
            None => traits,
        };
        let method = last_segment(subject);
        let target = self.facts.refer_to_member(holder, method, Space::Call, Role::Read);
        let mut rest = rule.children().skip(1).filter(|name| is_name(*name));
        let bound = if rule.is(Kind::UseAsClause) {
            rest.next()
        } else {
            rest.for_each(|loser| _ = self.class_named(loser));
            Some(method)
        };
        if let Some(bound) = bound {
            self.facts.import(self.facts.frame, bound.text(), target, rule.lines());
        }
    }

    /// A member that no code declares.
    pub fn hidden_member(&mut self, name: &str, kind: SymbolKind, value: ExprId) -> SymbolId {
        let at = Position { line: self.facts.symbol(self.class.id).name_line.get(), column: 0 };
        let id = self.facts.define(self.facts.frame, name, kind, Extent::at(at));
        self.facts.flag(id, Flags::HIDDEN);
        self.facts.set_value(id, value);
        id
    }

    fn enum_members(&mut self) {
        let own = self.own_instance(self.class.id);
        let (all, key) =
            (self.array_of(own), self.facts.parameter("value", self.nothing, Flags::NONE));
        self.hidden_member("cases", SymbolKind::Method, all);
        for name in ["from", "tryFrom"] {
            let id = self.hidden_member(name, SymbolKind::Method, own);
            self.facts.set_parameters(id, &[key]);
        }
        for name in ["name", "value"] {
            self.hidden_member(name, SymbolKind::Field, self.nothing);
        }
    }

    fn member(&mut self, node: Node<'_>) {
        match node.kind() {
            Kind::MethodDeclaration => self.function_declaration(node),
            Kind::PropertyDeclaration => self.properties(node),
            Kind::ConstDeclaration => self.constants(node, self.facts.frame),
            Kind::EnumCase => self.enum_case(node),
            Kind::UseDeclaration => {}
            _ => _ = self.value(node),
        }
    }

    fn enum_case(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else { return };
        let id = self.facts.define(
            self.facts.frame,
            name.text(),
            SymbolKind::Variant,
            node.extent(name, None),
        );
        let own = self.own_instance(self.class.id);
        self.facts.set_value(id, own);
        self.facts.flag(id, Flags::STATIC);
        self.inside(id, |this| {
            this.attributes(node);
            this.value(node.field(Field::Value));
        });
    }

    pub fn constants(&mut self, node: Node<'_>, frame: FrameId) {
        for element in node.children_of(Kind::ConstElement) {
            let (Some(name), initial) = (element.first(), element.children().nth(1)) else {
                continue;
            };
            let id = self.facts.define(
                frame,
                name.text(),
                SymbolKind::Constant,
                node.extent(name, initial),
            );
            namespaces::publish(self.facts, id);
            self.set_modifiers(id, node);
            self.facts.flag(id, Flags::STATIC.when(frame != self.namespace));
            self.inside(id, |this| this.initialise(id, node, initial));
        }
    }

    /// `define('NAME', ...)` declares a constant of the global namespace, wherever it stands.
    pub fn defined_constant(&mut self, call: Node<'_>, name: Node<'_>, value: Option<Node<'_>>) {
        let outer = (self.facts.frame, self.facts.within);
        (self.facts.frame, self.facts.within) = (FrameId::FILE, SymbolId::NONE);
        let id = self.facts.define(
            FrameId::FILE,
            name.text(),
            SymbolKind::Constant,
            call.extent(name, value),
        );
        namespaces::publish(self.facts, id);
        (self.facts.frame, self.facts.within) = outer;
        let value = self.value(value);
        self.facts.infer_value(id, value);
    }

    fn properties(&mut self, node: Node<'_>) {
        let hooks = node.child(Kind::PropertyHookList);
        let kind = if hooks.is_some() { SymbolKind::Property } else { SymbolKind::Field };
        for element in node.children_of(Kind::PropertyElement) {
            let Some(name) = element.field(Field::Name).and_then(Node::first) else { continue };
            let initial = element.field(Field::DefaultValue);
            let id = self.define_property(name, kind, node.extent(name, hooks.or(initial)));
            self.set_modifiers(id, node);
            self.inside(id, |this| {
                this.initialise(id, node, initial);
                initial
                    .into_iter()
                    .for_each(|initial| this.register_property(name.text(), initial));
            });
            self.hooks(id, node);
        }
    }

    pub fn define_property(
        &mut self,
        name: Node<'_>,
        kind: SymbolKind,
        extent: Extent,
    ) -> SymbolId {
        let members = self.facts.members_of(self.class.id);
        let id = self.facts.define(members, name.text(), kind, extent);
        self.properties.insert((self.class.id, self.facts.symbol(id).name), id);
        id
    }

    fn initialise(&mut self, id: SymbolId, declaration: Node<'_>, initial: Option<Node<'_>>) {
        self.attributes(declaration);
        let tagged =
            self.tagged_variables(&Doc::above(declaration), "var").first().map(|&(_, value)| value);
        let declared = self.of_type(declaration.field(Field::Type));
        let declared = self.documented(tagged.unwrap_or_default(), declared);
        let initial = initial.map_or(self.nothing, |initial| self.value(initial));
        self.facts.set_declared_or_inferred(id, declared, initial);
    }

    /// Reads the `get` and `set` of a property.
    pub fn hooks(&mut self, id: SymbolId, declaration: Node<'_>) {
        for hook in declaration.child(Kind::PropertyHookList).into_iter().flat_map(Node::children) {
            self.in_frame(id, Vec::new(), |this| {
                this.facts.declare("$value", this.facts.symbol(id).value, ExprId::UNKNOWN);
                this.parameters(hook, &Doc::default(), |_, _, declared| declared);
                this.value(hook.field(Field::Body));
            });
        }
    }

    /// Notes `$this->name = value`, which declares a property that the class does not.
    pub fn assign_property(&mut self, target: Node<'_>, name: Node<'_>, value: ExprId) {
        let Some(class) = self.class.id.some() else { return };
        let key = (class, self.facts.intern(name.text()));
        match self.properties.get(&key) {
            Some(&id) => self.facts.widen(id, value),
            None if target.is(Kind::MemberAccessExpression) => {
                let id = self.define_property(name, SymbolKind::Field, target.extent(name, None));
                self.facts.flag(id, Flags::ASSIGNED);
                self.facts.infer_value(id, value);
            }
            None => {}
        }
    }

    pub fn this(&mut self) -> ExprId {
        self.class.id.some().map_or(ExprId::UNKNOWN, |class| self.facts.add(Expr::This(class)))
    }
}
