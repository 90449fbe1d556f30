//! Namespaces and types.

use super::types::{bare, declared, is_tagged, segments};
use super::*;
use crate::facts::{Expr, Extent, Flags, FrameId, FrameKind, Posting, Role, SymbolKind};
use crate::lang::c::rules::{linkage, members, names};
use crate::lang::common::extractor::Extractor;
use crate::lang::common::namespaces;

/// The `template <...>` clauses before a declaration, outermost first.
pub type Templates<'a, 't> = &'a [Node<'t>];

fn template_parameter_name(parameter: Node<'_>) -> Option<Node<'_>> {
    match parameter.kind() {
        Kind::TemplateTemplateParameterDeclaration => template_parameter_name(parameter.last()?),
        Kind::ParameterDeclaration
        | Kind::OptionalParameterDeclaration
        | Kind::VariadicParameterDeclaration => declared(parameter.field(Field::Declarator)).name,
        Kind::OptionalTypeParameterDeclaration => parameter.field(Field::Name),
        _ => parameter.first(),
    }
}

impl Extract<'_> {
    pub fn items(&mut self, list: Node<'_>) {
        for item in list.children() {
            self.loose_names_before(Some(item.position()));
            self.item(item, &[]);
        }
        self.loose_names_before(Some(list.end_position()));
    }

    /// Reads a declaration or a statement.
    pub fn item<'t>(&mut self, node: Node<'t>, templates: Templates<'_, 't>) {
        match node.kind() {
            Kind::FunctionDefinition | Kind::Declaration | Kind::FieldDeclaration => {
                self.declaration(node, templates, false)
            }
            Kind::TypeDefinition => self.typedef(node),
            Kind::AliasDeclaration | Kind::ConceptDefinition => self.alias(node, templates),
            Kind::TemplateDeclaration => {
                let nested = [templates, &[node]].concat();
                node.children()
                    .filter(|part| !part.is_field(Field::Parameters))
                    .for_each(|part| self.item(part, &nested));
            }
            Kind::TemplateInstantiation => {
                self.base_type(node);
                self.value(declared(node.field(Field::Declarator)).name);
            }
            Kind::FriendDeclaration => match node.last() {
                Some(inner)
                    if matches!(inner.kind(), Kind::Declaration | Kind::FunctionDefinition) =>
                {
                    self.declaration(inner, templates, true)
                }
                Some(class) => self.in_block(|this| {
                    this.template_parameters(SymbolId::NONE, templates);
                    this.path(class, Space::Type, Role::Type);
                }),
                None => {}
            },
            Kind::NamespaceDefinition => self.namespace(node),
            Kind::LinkageSpecification => match node.field(Field::Body) {
                Some(list) if list.is(Kind::DeclarationList) => self.items(list),
                only => only.into_iter().for_each(|only| self.item(only, &[])),
            },
            Kind::UsingDeclaration | Kind::NamespaceAliasDefinition => self.using(node),
            Kind::AccessSpecifier => {
                self.access = match node.text() {
                    "private" => Visibility::Private,
                    "protected" => Visibility::Protected,
                    _ => Visibility::Public,
                };
            }
            _ if is_tagged(node) => self.lone_type(node, templates),
            _ => _ = self.value(node),
        }
    }

    fn namespace(&mut self, node: Node<'_>) {
        let outer = (self.facts.frame, self.is_unnamed_namespace);
        match node.field(Field::Name) {
            None => self.is_unnamed_namespace = true,
            // The members of an inline namespace are those of the one around it.
            Some(_) if node.has_token("inline") => {}
            Some(name) => {
                let around = namespaces::current(self.facts).to_owned();
                let path = segments(name)
                    .iter()
                    .fold(around, |path, part| namespaces::join(&path, part.text()));
                namespaces::enter(self.facts, &path, name.position());
            }
        }
        node.field(Field::Body).into_iter().for_each(|body| self.items(body));
        (self.facts.frame, self.is_unnamed_namespace) = outer;
    }

    fn using(&mut self, node: Node<'_>) {
        let Some(written) = node.last() else { return };
        let (parts, alias) = (segments(written), node.field(Field::Name));
        if node.has_token("namespace") && alias.is_none() {
            let path: Vec<_> = parts.iter().map(|part| part.text()).collect();
            let target = self.facts.module(&path.join("."));
            self.facts.post(Posting::Key, names::USES_NAMESPACE);
            self.facts.import(self.facts.frame, "", target, node.lines());
            return;
        }
        let target =
            self.path(written, if alias.is_some() { QUALIFIER } else { Space::Any }, Role::Import);
        let name = alias
            .or(parts.last().copied())
            .filter(|_| !node.has_token("enum"))
            .map_or("", Node::text);
        if !name.is_empty() {
            self.facts.post(Posting::Key, &names::declares_key(name));
            self.facts.import(self.facts.frame, name, target, node.lines());
        }
    }

    pub fn in_class(&self) -> bool {
        self.facts.frame_at(self.facts.frame).kind == FrameKind::Members
    }

    /// The nearest scope that is not the body of a class.
    pub fn frame_around_classes(&self) -> FrameId {
        let mut frame = self.facts.frame;
        loop {
            let current = self.facts.frame_at(frame);
            let is_of_class = current.kind != FrameKind::Module
                && current
                    .owner
                    .some()
                    .is_some_and(|owner| !self.facts.symbol(owner).kind.is_callable());
            if !is_of_class {
                return frame;
            }
            frame = current.parent;
        }
    }

    fn define_type(
        &mut self,
        frame: FrameId,
        name: &str,
        kind: SymbolKind,
        extent: Extent,
    ) -> SymbolId {
        let id = self.facts.define(frame, name, kind, extent);
        self.facts.symbol_mut(id).visibility = match () {
            _ if self.in_class() => self.access,
            _ if self.is_unnamed_namespace => Visibility::Private,
            _ => self.reach,
        };
        id
    }

    /// Defines the parameters of these templates in the current scope. Those of the last are `owner`'s.
    pub fn template_parameters(&mut self, owner: SymbolId, templates: Templates<'_, '_>) {
        for template in templates {
            let (first, parameters) =
                (self.facts.symbol_count(), template.children_in(Field::Parameters));
            for parameter in parameters.clone() {
                let name = template_parameter_name(parameter).map_or("", Node::text);
                self.facts.define(
                    self.facts.frame,
                    name,
                    SymbolKind::TypeParameter,
                    Extent::at(parameter.position()),
                );
            }
            if let Some(owner) = owner.some() {
                self.facts.symbol_mut(owner).type_parameters =
                    (first..self.facts.symbol_count()).into();
            }
            for (index, parameter) in parameters.enumerate() {
                self.base_type(parameter);
                self.value(parameter.field(Field::DefaultValue));
                let default =
                    parameter.field(Field::DefaultType).map(|default| self.of_type(default));
                self.facts.set_value((first + index).into(), default.unwrap_or_default());
            }
        }
    }

    /// Runs `define` among the members of what qualifies `name`, with the templates that are left for it.
    pub fn out_of_line<'t, T>(
        &mut self,
        node: Node<'t>,
        name: Node<'t>,
        templates: Templates<'_, 't>,
        define: impl FnOnce(&mut Self, Templates<'_, 't>) -> T,
    ) -> T {
        let parts = segments(name);
        let [qualifiers @ .., owner, last] = &parts[..] else { return define(self, templates) };
        let applied =
            qualifiers.iter().chain([owner]).filter(|part| part.is(Kind::TemplateType)).count();
        let (of_owner, own) = templates.split_at(applied.min(templates.len()));
        let extent =
            node.extent_from(templates.first().copied().unwrap_or(node), bare(*owner), None);
        let extent = Extent { signature_end_line: extent.name.line, signature_hash: 0, ..extent };
        let extension =
            self.facts.define(FrameId::NONE, bare(*owner).text(), SymbolKind::Extension, extent);
        self.facts.post(
            Posting::Key,
            &linkage::member_key(bare(*owner).text(), &types::spelling(bare(*last))),
        );
        self.inside(extension, |this| {
            this.template_parameters(extension, of_owner);
            let class = this.qualifier(name).unwrap_or_default();
            this.extend(extension, class, |this| define(this, own))
        })
    }

    pub fn extend<T>(
        &mut self,
        extension: SymbolId,
        class: ExprId,
        define: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let object = self.facts.instance(class);
        self.facts.set_value(extension, object);
        self.facts.frame = self.facts.members_of(extension);
        let outer = std::mem::replace(&mut self.class, extension);
        let result = define(self);
        self.class = outer;
        result
    }

    /// A type that is all of its declaration: its definition, or a promise of one.
    pub fn lone_type<'t>(&mut self, node: Node<'t>, templates: Templates<'_, 't>) {
        if node.field(Field::Body).is_none() {
            self.promise(node);
        }
        self.tagged(node, templates, None);
    }

    /// Notes that the type behind a tag may be defined in a file that this one does not include.
    fn promise(&mut self, tagged: Node<'_>) {
        let Some(name) = tagged.field(Field::Name).filter(|name| name.is(Kind::TypeIdentifier))
        else {
            return;
        };
        let frame = if self.is_cpp { self.facts.frame } else { FrameId::FILE };
        let id =
            self.facts.define(frame, name.text(), SymbolKind::Struct, Extent::at(name.position()));
        self.facts.flag(id, Flags::HIDDEN | Flags::BODILESS | TAG_ONLY.when(!self.is_cpp));
        self.facts.post(Posting::Key, &names::declares_key(name.text()));
    }

    /// Some value of the type behind a tag, which is defined if it has a body. A type that has no name
    /// of its own takes that of its `typedef`, given with that statement.
    pub fn tagged<'t>(
        &mut self,
        node: Node<'t>,
        templates: Templates<'_, 't>,
        typedef: Option<(Node<'t>, Node<'t>)>,
    ) -> ExprId {
        let written = node.field(Field::Name);
        let Some(body) = node.field(Field::Body) else {
            let class = written.map_or(ExprId::UNKNOWN, |name| self.path(name, TAG, Role::Type));
            return self.facts.instance(class);
        };
        let (whole, name) =
            typedef.map_or((node, written), |(statement, name)| (statement, Some(name)));
        let last = name.and_then(|name| segments(name).pop());
        let first = templates.first().copied().unwrap_or(whole);
        let kind = match node.kind() {
            Kind::EnumSpecifier => SymbolKind::Enum,
            Kind::ClassSpecifier => SymbolKind::Class,
            _ => SymbolKind::Struct,
        };
        let id = self.out_of_line(node, name.unwrap_or(node), templates, |this, templates| {
            let specialised = last.filter(|last| last.is(Kind::TemplateType));
            let frame = match () {
                _ if last.is_none() || specialised.is_some() => FrameId::NONE,
                _ if this.is_cpp => this.facts.frame,
                _ => this.frame_around_classes(),
            };
            let extent = this.extent(
                whole,
                first,
                last.map_or(node.parts().next().unwrap_or(node), bare),
                Some(body),
            );
            let id =
                this.define_type(frame, last.map_or("", |last| bare(last).text()), kind, extent);
            this.facts.flag(id, TAG_ONLY.when(!this.is_cpp && typedef.is_none()));
            if let Some(tag) =
                last.filter(|_| frame.some().is_some() && (typedef.is_none() || this.is_cpp))
            {
                this.facts.post(Posting::Key, &linkage::complete_key(tag.text()));
            }
            let around = this.facts.frame;
            this.inside(id, |this| {
                this.template_parameters(id, templates);
                if let Some(specialised) = specialised {
                    this.facts
                        .post(Posting::Key, &members::specialised_key(bare(specialised).text()));
                    let owner = name.and_then(|name| this.qualifier(name));
                    this.segment(owner, specialised, Space::Type, Role::Type);
                }
                if kind == SymbolKind::Enum {
                    this.enumerators(id, node, around)
                } else {
                    this.class_body(id, node, body)
                }
            });
            id
        });
        self.own_instance(id)
    }

    pub fn own_instance(&mut self, class: SymbolId) -> ExprId {
        let class = self.facts.add(Expr::Symbol(class));
        self.facts.instance(class)
    }

    fn class_body(&mut self, id: SymbolId, node: Node<'_>, body: Node<'_>) {
        let mut bases = Vec::new();
        for base in node
            .child(Kind::BaseClassClause)
            .into_iter()
            .flat_map(Node::children)
            .filter(|part| !part.is(Kind::AccessSpecifier))
        {
            let class = self.path(base, Space::Type, Role::Inherit);
            bases.push(self.facts.instance(class));
        }
        self.facts.set_bases(id, &bases);
        self.facts.frame = self.facts.members_of(id);
        let outer = (self.class, self.access, self.in_body);
        let access =
            if node.is(Kind::ClassSpecifier) { Visibility::Private } else { Visibility::Public };
        (self.class, self.access, self.in_body) = (id, access, false);
        self.items(body);
        self.implicit_copy_constructor(id);
        (self.class, self.access, self.in_body) = outer;
    }

    fn enumerators(&mut self, id: SymbolId, node: Node<'_>, around: FrameId) {
        node.field(Field::Base).into_iter().for_each(|base| _ = self.of_type(base));
        let frame = match () {
            _ if node.has_token("class") || node.has_token("struct") => self.facts.members_of(id),
            _ if self.is_cpp => around,
            _ => self.frame_around_classes(),
        };
        if self.facts.symbol(id).members == frame {
            self.facts.frame = frame;
        }
        let (own, visibility) = (self.own_instance(id), self.facts.symbol(id).visibility);
        for enumerator in node.children_in(Field::Body) {
            let Some(name) =
                enumerator.field(Field::Name).filter(|_| enumerator.is(Kind::Enumerator))
            else {
                self.value(enumerator);
                continue;
            };
            let variant = self.facts.define(
                frame,
                name.text(),
                SymbolKind::Variant,
                enumerator.extent(name, None),
            );
            self.facts.symbol_mut(variant).visibility = visibility;
            self.facts.set_value(variant, own);
            self.value(enumerator.field(Field::Value));
        }
        self.loose_names_before(Some(node.end_position()));
    }

    fn typedef(&mut self, node: Node<'_>) {
        let written = node.field(Field::Type);
        let tagged = written.filter(|&written| is_tagged(written));
        let has_body = tagged.is_some_and(|tagged| tagged.field(Field::Body).is_some());
        let tag = tagged.and_then(|tagged| tagged.field(Field::Name));
        let adopted = node
            .fields(Field::Declarator)
            .find(|name| name.is(Kind::TypeIdentifier))
            .filter(|_| has_body && tag.is_none());
        let mut base = tagged
            .filter(|_| has_body)
            .map(|tagged| self.tagged(tagged, &[], adopted.map(|name| (node, name))));
        if let Some(tagged) = tagged.filter(|_| !has_body && !self.in_class() && !self.in_body) {
            self.promise(tagged);
        }
        for declarator in
            node.fields(Field::Declarator).filter(|&declarator| Some(declarator) != adopted)
        {
            let Some(name) = declared(Some(declarator)).name else { continue };
            let whole = if has_body { declarator } else { node };
            let id = self.define_type(
                self.facts.frame,
                name.text(),
                SymbolKind::TypeAlias,
                self.extent(whole, whole, name, None),
            );
            if tag.is_some_and(|tag| tag.text() == name.text()) {
                self.facts.post(Posting::Key, &linkage::typedef_key(name.text()));
            }
            self.inside(id, |this| {
                let base = *base.get_or_insert_with(|| this.base_type(node));
                let value = this.wrapped(base, Some(declarator), None);
                this.facts.set_value(id, value);
                this.loose_names_before(Some(declarator.end_position()));
            });
        }
    }

    fn alias(&mut self, node: Node<'_>, templates: Templates<'_, '_>) {
        let Some(name) = node.field(Field::Name) else { return };
        let extent = self.extent(node, templates.first().copied().unwrap_or(node), name, None);
        let id = self.define_type(self.facts.frame, name.text(), SymbolKind::TypeAlias, extent);
        self.inside(id, |this| {
            this.template_parameters(id, templates);
            let value = this.value(node.last().filter(|&last| last != name));
            this.facts.set_value(
                id,
                if node.is(Kind::AliasDeclaration) { value } else { ExprId::UNKNOWN },
            );
        });
    }
}
