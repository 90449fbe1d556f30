//! Items: modules, types, traits, `impl` blocks, functions and constants.

use super::attributes::{Item, for_each_item};
use super::*;
use crate::facts::{
    Expr, Extent, FrameId, FrameKind, Parameter, Posting, Role, SymbolKind, Visibility,
};
use crate::lang::common::extractor::Extractor;
use crate::lang::rust::rules::{hierarchy, modules, standard};
use crate::resolve::paths;

impl Extract<'_> {
    /// Reads the items and statements of a list in the current scope, and returns the last one's value.
    pub fn statements(&mut self, list: Node<'_>, expected: ExprId) -> ExprId {
        let (last, mut value) = (list.last(), ExprId::UNKNOWN);
        for_each_item(list, |item| {
            value = self
                .statement(item, if Some(item.node) == last { expected } else { ExprId::UNKNOWN });
        });
        value
    }

    fn statement(&mut self, item: Item<'_, '_>, expected: ExprId) -> ExprId {
        let node = item.node;
        match node.kind() {
            Kind::FunctionItem | Kind::FunctionSignatureItem => self.function(item),
            Kind::StructItem | Kind::UnionItem => self.data_type(item, SymbolKind::Struct),
            Kind::EnumItem => self.data_type(item, SymbolKind::Enum),
            Kind::TraitItem => self.trait_item(item),
            Kind::ImplItem => self.impl_block(item),
            Kind::TypeItem | Kind::AssociatedType => self.type_alias(item),
            Kind::ConstItem => self.constant(item, SymbolKind::Constant),
            Kind::StaticItem => self.constant(item, SymbolKind::Variable),
            Kind::ModItem => self.module(item),
            Kind::MacroDefinition => self.macro_definition(item),
            Kind::UseDeclaration => self.use_declaration(item),
            Kind::ExternCrateDeclaration => self.extern_crate(item),
            Kind::ForeignModItem => self.body(node),
            Kind::LetDeclaration => self.let_declaration(node),
            Kind::ExpressionStatement => {
                let value = node.first().map(|inner| self.value_as(inner, expected));
                return value.filter(|_| !node.has_token(";")).unwrap_or(ExprId::UNKNOWN);
            }
            _ => return self.value_as(node, expected),
        }
        ExprId::UNKNOWN
    }

    fn body(&mut self, node: Node<'_>) {
        if let Some(body) = node.field(Field::Body) {
            self.statements(body, ExprId::UNKNOWN);
        }
    }

    fn is_among_members(&self) -> bool {
        self.facts.frame_at(self.facts.frame).kind == FrameKind::Members
    }

    /// Defines an item that has a name of its own.
    pub fn define(&mut self, item: Item<'_, '_>, kind: SymbolKind) -> Option<SymbolId> {
        let name = item.node.field(Field::Name)?;
        let body = match kind {
            SymbolKind::Macro => item.node.children().nth(1),
            _ => item.node.field(Field::Body).filter(|body| body.text().starts_with('{')),
        };
        let id = self.facts.define(self.facts.frame, name.text(), kind, item.extent(name, body));
        let is_member = self.is_among_members();
        let implements = is_member && self.owner.implements.is_some();
        let is_public = implements
            || is_member
                && matches!(
                    self.facts.symbol(self.owner.id).kind,
                    SymbolKind::Trait | SymbolKind::Enum
                );
        self.facts.symbol_mut(id).visibility =
            if is_public { Visibility::Public } else { visibility(item.node) };
        self.facts.flag(
            id,
            Flags::TEST.when(item.is_test())
                | Flags::IMPLICIT.when(item.is_linked_in())
                | Flags::OVERRIDE.when(implements)
                | Flags::HIDDEN.when(name.text() == "_"),
        );
        Some(id)
    }

    /// Runs `read` as part of a symbol, with its type parameters in scope.
    fn generic(&mut self, id: SymbolId, item: Item<'_, '_>, read: impl FnOnce(&mut Self)) {
        let outer = self.owner;
        self.inside(id, |this| {
            this.attributes(item);
            this.define_type_parameters(id, item.node);
            read(this);
        });
        self.owner = outer;
    }

    fn members(&mut self, id: SymbolId, read: impl FnOnce(&mut Self)) {
        let members = self.facts.members_of(id);
        let outer = std::mem::replace(&mut self.facts.frame, members);
        read(self);
        self.facts.frame = outer;
    }

    fn data_type(&mut self, item: Item<'_, '_>, kind: SymbolKind) {
        let Some(id) = self.define(item, kind) else { return };
        self.generic(id, item, |this| {
            let parameters = this.facts.symbol(id).type_parameters.range();
            let arguments: Vec<_> =
                parameters.map(|parameter| this.instance_of(parameter.into())).collect();
            let symbol = this.facts.add(Expr::Symbol(id));
            let applied = this.facts.apply(symbol, &arguments);
            this.owner = Owner { id, this: this.facts.instance(applied), implements: None };
            this.bounds_of_parameters(id, item.node);
            let derived = this.derived_traits(item);
            this.facts.set_bases(id, &derived);
            this.helper_attributes(item);
            match item.node.field(Field::Body) {
                Some(variants) if kind == SymbolKind::Enum => {
                    this.members(id, |this| {
                        for_each_item(variants, |variant| this.variant(variant))
                    });
                }
                fields => this.fields(id, fields),
            }
        });
    }

    fn instance_of(&mut self, id: SymbolId) -> ExprId {
        let symbol = self.facts.add(Expr::Symbol(id));
        self.facts.instance(symbol)
    }

    fn variant(&mut self, item: Item<'_, '_>) {
        if !item.node.is(Kind::EnumVariant) {
            return;
        }
        let Some(id) = self.define(item, SymbolKind::Variant) else { return };
        self.facts.set_value(id, self.owner.this);
        self.inside(id, |this| {
            this.fields(id, item.node.field(Field::Body));
            this.value(item.node.field(Field::Value));
        });
    }

    /// Named fields are members. Numbered ones are the parameters of the type's constructor.
    fn fields(&mut self, id: SymbolId, list: Option<Node<'_>>) {
        match list {
            Some(list) if list.is(Kind::FieldDeclarationList) => self.members(id, |this| {
                for_each_item(list, |item| {
                    if item.node.is(Kind::FieldDeclaration) {
                        this.constant(item, SymbolKind::Field);
                    }
                });
            }),
            Some(list) => {
                let field = |node| {
                    let value = self.declared(node);
                    self.facts.parameter("", value, Flags::NONE)
                };
                let fields: Vec<_> = list.fields(Field::Type).map(field).collect();
                self.facts.set_parameters(id, &fields);
            }
            None => {}
        }
    }

    fn constant(&mut self, item: Item<'_, '_>, kind: SymbolKind) {
        let Some(id) = self.define(item, kind) else { return };
        let value = item.node.field(Field::Value);
        self.facts.flag(id, Flags::BODILESS.when(value.is_none() && kind == SymbolKind::Constant));
        self.inside(id, |this| {
            let declared = this.declared(item.node.field(Field::Type));
            this.facts.set_value(id, declared);
            value.map(|value| this.value_as(value, declared));
        });
    }

    fn type_alias(&mut self, item: Item<'_, '_>) {
        let Some(id) = self.define(item, SymbolKind::TypeAlias) else { return };
        let (is_member, target) = (self.is_among_members(), item.node.field(Field::Type));
        self.facts.flag(id, Flags::BODILESS.when(target.is_none()));
        self.generic(id, item, |this| {
            this.bounds_of_parameters(id, item.node);
            let (value, bounds) =
                (this.declared(target), this.bounds(item.node.field(Field::Bounds)));
            this.facts.set_value(id, value);
            this.facts.set_bases(id, &bounds);
            if !is_member {
                let key = hierarchy::alias_key(this.facts.last_name(value));
                this.facts.post(Posting::Key, &key);
            }
        });
    }

    fn trait_item(&mut self, item: Item<'_, '_>) {
        let Some(id) = self.define(item, SymbolKind::Trait) else { return };
        self.generic(id, item, |this| {
            this.owner = Owner { id, this: this.facts.add(Expr::This(id)), implements: None };
            let supertraits = this.bounds(item.node.field(Field::Bounds));
            supertraits.iter().for_each(|&base| this.facts.set_role(base, Role::Inherit));
            this.facts.set_bases(id, &supertraits);
            this.bounds_of_parameters(id, item.node);
            this.members(id, |this| this.body(item.node));
        });
        for member in id.index()..self.facts.symbol_count() {
            let symbol = self.facts.symbol(member.into());
            if symbol.parent == id && symbol.is_listed() {
                let key = hierarchy::declares_key(self.facts.text(symbol.name));
                self.facts.post(Posting::Key, &key);
            }
        }
    }

    fn impl_block(&mut self, item: Item<'_, '_>) {
        let Some(target) = item.node.field(Field::Type) else { return };
        let (name, at) = types::name_of_type(target);
        let extent = item.extent(at, item.node.field(Field::Body));
        let id = self.facts.define(FrameId::NONE, name, SymbolKind::Extension, extent);
        let is_for_reference = target.is(Kind::ReferenceType);
        self.facts
            .flag(id, Flags::TEST.when(item.is_test()) | FOR_REFERENCE.when(is_for_reference));
        self.generic(id, item, |this| {
            let value = this.declared(target);
            this.facts.set_value(id, value);
            this.owner = Owner { id, this: this.facts.add(Expr::This(id)), implements: None };
            if let Some(node) = item.node.field(Field::Trait) {
                let implemented = this.declared(node);
                this.facts.set_role(implemented, Role::Inherit);
                this.facts.set_bases(id, &[implemented]);
                this.owner.implements = Some(implemented);
                // What is implemented for `&T` only forwards to `T`, where lookup goes anyway.
                if !is_for_reference && this.facts.binds(this.facts.frame, name) {
                    this.facts.post(Posting::Key, &hierarchy::blanket_key(last_name(node).text()));
                }
            }
            this.bounds_of_parameters(id, item.node);
            this.members(id, |this| this.body(item.node));
        });
    }

    fn function(&mut self, item: Item<'_, '_>) {
        let (node, is_member) = (item.node, self.is_among_members());
        let Some(id) =
            self.define(item, if is_member { SymbolKind::Method } else { SymbolKind::Function })
        else {
            return;
        };
        self.procedural_macro(id, item);
        self.tauri_command(id, item);
        let is_async = node
            .child(Kind::FunctionModifiers)
            .is_some_and(|modifiers| modifiers.has_token("async"));
        let is_implicit = match self.owner.implements.filter(|_| is_member) {
            Some(implemented) => standard::is_operator_trait(self.facts.last_name(implemented)),
            None => !is_member && self.facts.text(self.facts.symbol(id).name) == "main",
        };
        let body = node.field(Field::Body);
        self.generic(id, item, |this| {
            if !is_member {
                this.owner = Owner::NONE;
            }
            this.bounds_of_parameters(id, node);
            let mut parameters = Vec::new();
            if let Some(list) = node.field(Field::Parameters) {
                for_each_item(list, |item| parameters.extend(this.parameter(item)));
            }
            this.facts.set_parameters(id, &parameters);
            let has_receiver =
                parameters.first().is_some_and(|first| first.flags.has(Flags::RECEIVER));
            this.facts.flag(
                id,
                Flags::STATIC.when(is_member && !has_receiver)
                    | Flags::ASYNC.when(is_async)
                    | Flags::IMPLICIT.when(is_implicit)
                    | Flags::BODILESS.when(body.is_none()),
            );
            let result = match node.field(Field::ReturnType) {
                Some(declared) => this.declared(declared),
                None => this.facts.tuple(&[]),
            };
            let value = if is_async { this.future(result) } else { result };
            this.facts.set_value(id, value);
            let outer = std::mem::replace(&mut this.result, result);
            body.map(|body| this.value_as(body, result));
            this.result = outer;
        });
    }

    fn parameter(&mut self, item: Item<'_, '_>) -> Option<Parameter> {
        let node = item.node;
        let pattern = node.field(Field::Pattern);
        let (name, value) = match node.kind() {
            Kind::SelfParameter => ("self", self.owner.this),
            Kind::Parameter => {
                (pattern.map_or("_", Node::text), self.declared(node.field(Field::Type)))
            }
            _ => return None,
        };
        match name {
            "self" => self.facts.declare(name, value, ExprId::UNKNOWN),
            _ => self.pattern(pattern, value),
        }
        let flags = Flags::RECEIVER.when(name == "self") | Flags::OPTIONAL.when(item.has("cfg"));
        Some(self.facts.parameter(name, value, flags))
    }

    /// A front end calls it by its name.
    fn tauri_command(&mut self, id: SymbolId, item: Item<'_, '_>) {
        if item.has("command") {
            let name = self.facts.text(self.facts.symbol(id).name).to_owned();
            self.facts.handle_by_name(id, "tauri", "command", &name);
        }
    }

    /// Other crates know such a function as a macro: by its own name, or by the one that it derives.
    fn procedural_macro(&mut self, id: SymbolId, item: Item<'_, '_>) {
        self.facts.flag(
            id,
            PROCEDURAL_MACRO.when(item.has("proc_macro") || item.has("proc_macro_attribute")),
        );
        let Some(attribute) = item.attribute("proc_macro_derive") else { return };
        self.facts.flag(id, Flags::IMPLICIT);
        if let Some(name) = attribute.children_in(Field::Arguments).next() {
            self.facts.define(
                self.facts.frame,
                name.text(),
                SymbolKind::Macro,
                Extent::at(name.position()),
            );
        }
    }

    fn module(&mut self, item: Item<'_, '_>) {
        let Some(name) = item.node.field(Field::Name) else { return };
        let stem = name.text().trim_start_matches("r#");
        let Some(id) = self.define(item, SymbolKind::Module) else { return };
        self.facts.flag(id, LIFTS_MACROS.when(item.has("macro_use")));
        if item.node.field(Field::Body).is_some() {
            let inner = paths::join(&self.directory, item.paths().next().unwrap_or(stem));
            let outer = (
                std::mem::replace(&mut self.directory, inner),
                std::mem::replace(&mut self.facts.within, id),
                std::mem::replace(&mut self.owner, Owner::NONE),
            );
            self.attributes(item);
            self.members(id, |this| this.body(item.node));
            (self.directory, self.facts.within, self.owner) = outer;
            return;
        }
        // The module is a file, and no edge leads to a whole file.
        self.facts.flag(id, Flags::HIDDEN);
        let mut specifiers: Vec<_> =
            item.paths().map(|path| modules::specifier_of_path(&self.directory, path)).collect();
        if !item.has("path") {
            specifiers.push(paths::join(&self.directory, stem));
        }
        let files: Vec<_> =
            specifiers.iter().map(|specifier| self.file_module(specifier)).collect();
        let value = self.facts.either(&files);
        self.facts.set_value(id, value);
    }

    pub fn file_module(&mut self, specifier: &str) -> ExprId {
        self.facts.post(Posting::Key, &modules::declares_key(specifier));
        self.facts.module(specifier)
    }
}

/// `pub(super)` and `pub(in path)` count as `pub(crate)`.
pub fn visibility(item: Node<'_>) -> Visibility {
    match item.child(Kind::VisibilityModifier).map(Node::text) {
        None | Some("pub(self)") => Visibility::Private,
        Some("pub") => Visibility::Public,
        Some(_) => Visibility::Internal,
    }
}
