//! Type declarations, and written types lowered to some value of the type.

use super::definitions::names;
use super::*;
use crate::facts::{Expr, Extent, FrameId, Posting, Role, SymbolId, SymbolKind};
use crate::lang::common::extractor::Extractor;
use crate::lang::go::rules::interfaces;

impl Extract<'_> {
    pub fn type_declaration(&mut self, declaration: Node<'_>) {
        if self.facts.frame != FrameId::FILE {
            // A local type hides its name only from here to the end of the enclosing block.
            self.facts.enter_block();
        }
        for spec in declaration.children() {
            let (Some(name), Some(written)) = (spec.field(Field::Name), spec.field(Field::Type))
            else {
                self.walk(spec);
                continue;
            };
            let whole = if declaration.has_token("(") { spec } else { declaration };
            let kind = literal_kind(written).unwrap_or(SymbolKind::TypeAlias);
            let body =
                written.first().filter(|_| kind == SymbolKind::Struct).or(written.token("{"));
            let id = self.define(self.facts.frame, kind, whole, name, body);
            self.inside(id, |this| {
                this.type_parameters(id, spec);
                if kind != SymbolKind::TypeAlias {
                    return this.members(id, written);
                }
                if !spec.is(Kind::TypeAlias) {
                    this.facts.members_of(id);
                }
                let value = this.typed(written);
                this.facts.set_value(id, value);
            });
        }
    }

    pub fn type_parameters(&mut self, owner: SymbolId, node: Node<'_>) {
        let groups = node.children_in(Field::TypeParameters);
        let mut defined =
            self.facts.define_type_parameters(owner, groups.clone().flat_map(names)).into_iter();
        for group in groups {
            let constraint = self.typed(group.field(Field::Type));
            for id in defined.by_ref().take(names(group).count()) {
                self.facts.set_bases(id, &[constraint]);
            }
        }
    }

    pub fn typed<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExprId {
        let Some(node) = node.into() else { return ExprId::UNKNOWN };
        match node.kind() {
            Kind::PointerType | Kind::ParenthesizedType | Kind::NegatedType => {
                self.typed(node.first())
            }
            // The terms of a union can be indexed or ranged over only if they agree, so one speaks for all.
            Kind::TypeElem | Kind::TypeConstraint => {
                self.all_typed(node).first().copied().unwrap_or(ExprId::UNKNOWN)
            }
            Kind::SliceType | Kind::ArrayType | Kind::ImplicitLengthArrayType => {
                self.value(node.field(Field::Length));
                let element = self.typed(node.field(Field::Element));
                self.facts.builtin(SLICE, &[element])
            }
            Kind::MapType | Kind::ChannelType => {
                let arguments = self.all_typed(node);
                self.facts.builtin(if node.is(Kind::MapType) { MAP } else { CHANNEL }, &arguments)
            }
            Kind::FunctionType => self.closure(node),
            Kind::StructType | Kind::InterfaceType => self.anonymous(node),
            Kind::GenericType => {
                let generic = self.named(node.field(Field::Type), Role::Type);
                let arguments = node.field(Field::TypeArguments).map(|list| self.all_typed(list));
                let applied = self.facts.apply(generic, &arguments.unwrap_or_default());
                self.facts.instance(applied)
            }
            Kind::TypeIdentifier | Kind::QualifiedType => {
                let named = self.named(node, Role::Type);
                self.facts.instance(named)
            }
            _ => self.walk(node),
        }
    }

    fn all_typed(&mut self, parent: Node<'_>) -> Vec<ExprId> {
        parent.children().map(|child| self.typed(child)).collect()
    }

    fn anonymous(&mut self, node: Node<'_>) -> ExprId {
        let Some(kind) = literal_kind(node).filter(|_| elements(node).next().is_some()) else {
            return self
                .facts
                .builtin(if node.is(Kind::StructType) { "_empty" } else { "any" }, &[]);
        };
        let id = self.facts.define(FrameId::NONE, "", kind, Extent::at(node.position()));
        self.members(id, node);
        let symbol = self.facts.add(Expr::Symbol(id));
        self.facts.instance(symbol)
    }

    /// What a struct or an interface embeds becomes its bases.
    fn members(&mut self, owner: SymbolId, literal: Node<'_>) {
        let (frame, mut embedded) = (self.facts.members_of(owner), Vec::new());
        for element in elements(literal) {
            match (element.kind(), element.field(Field::Name)) {
                (Kind::MethodElem, Some(name)) => {
                    let id = self.define(frame, SymbolKind::Method, element, name, None);
                    self.facts.post(Posting::Key, &interfaces::key(name.text()));
                    self.inside(id, |this| this.callable(id, element, None));
                }
                (Kind::FieldDeclaration, Some(_)) => {
                    _ = self.fields(frame, element, names(element))
                }
                (Kind::FieldDeclaration, None) => {
                    let name = element.descendants().find(|part| part.is(Kind::TypeIdentifier));
                    embedded.push(self.fields(frame, element, name.into_iter()));
                }
                (Kind::TypeElem, _) => {
                    let value = self.typed(element);
                    let is_named = |term: Node<'_>| {
                        matches!(
                            term.kind(),
                            Kind::TypeIdentifier | Kind::QualifiedType | Kind::GenericType
                        )
                    };
                    if element.children().count() == 1 && element.children().all(is_named) {
                        embedded.push(value);
                    } else {
                        self.facts.set_value(owner, value);
                    }
                }
                _ => _ = self.walk(element),
            }
        }
        embedded.iter().for_each(|&base| self.facts.set_role(base, Role::Inherit));
        self.facts.set_bases(owner, &embedded);
    }

    /// Defines fields that share a type, and returns that type.
    fn fields<'t>(
        &mut self,
        frame: FrameId,
        declaration: Node<'t>,
        names: impl Iterator<Item = Node<'t>>,
    ) -> ExprId {
        let ids: Vec<_> = names
            .map(|name| self.define(frame, SymbolKind::Field, declaration, name, None))
            .collect();
        let owner = ids.first().copied().unwrap_or(self.facts.within);
        let value = self.inside(owner, |this| this.typed(declaration.field(Field::Type)));
        ids.into_iter().for_each(|id| self.facts.set_value(id, value));
        value
    }
}

fn literal_kind(node: Node<'_>) -> Option<SymbolKind> {
    match node.kind() {
        Kind::StructType => Some(SymbolKind::Struct),
        Kind::InterfaceType => Some(SymbolKind::Interface),
        _ => None,
    }
}

/// What stands between the braces of a struct or an interface.
fn elements<'t>(literal: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    literal.first().filter(|_| literal.is(Kind::StructType)).unwrap_or(literal).children()
}
