//! TypeScript's enumerations, namespaces and ambient declarations.

use super::*;
use crate::facts::{Expr, Flags, Posting};
use crate::lang::extractor::Extractor;

impl Extract<'_> {
    pub(super) fn enumeration(&mut self, node: Node<'_>, lead: Node<'_>) {
        let Some(name) = node.field(Field::Name) else { return };
        let naming = Naming { name, scope: self.facts.scope, lead, whole: node };
        let id = self.define_mergeable(naming, SymbolKind::Enum, node.field(Field::Body));
        let (scope, itself) = (self.facts.members_of(id), self.facts.add(Expr::Symbol(id)));
        let value = self.facts.instance(itself);
        // An initialiser may name the other members.
        let outer = std::mem::replace(&mut self.facts.scope, scope);
        for member in node.children_in(Field::Body) {
            let name = member.field(Field::Name).filter(|_| member.is(Kind::EnumAssignment)).unwrap_or(member);
            let variant = self.define(Naming { name, scope, lead: member, whole: member }, SymbolKind::Variant, None);
            self.facts.flag(variant, Flags::STATIC);
            self.facts.set_value(variant, value);
            self.within(variant, |this| this.value(member.field(Field::Value)));
        }
        self.facts.scope = outer;
    }

    pub(super) fn namespace(&mut self, node: Node<'_>, lead: Node<'_>) {
        let (Some(path), body) = (node.field(Field::Name), node.field(Field::Body)) else { return };
        let outer = (self.facts.scope, self.facts.within);
        // `declare module "name"` keeps its quotes, so that no identifier can mean it.
        let names = path
            .descendants()
            .filter(|part| matches!(part.kind(), Kind::Identifier | Kind::PropertyIdentifier | Kind::String));
        for (index, name) in names.enumerate() {
            let id = self.define(Naming { name, scope: self.facts.scope, lead, whole: node }, SymbolKind::Module, body);
            if name.is(Kind::String) {
                self.facts.symbol_mut(id).name = self.facts.intern(&modules::ambient_name(unquoted(name)));
            }
            if index > 0 {
                self.facts.symbol_mut(id).visibility = Visibility::Public;
            }
            (self.facts.scope, self.facts.within) = (self.facts.members_of(id), id);
        }
        self.namespace_body(body);
        (self.facts.scope, self.facts.within) = outer;
    }

    fn namespace_body(&mut self, body: Option<Node<'_>>) {
        let frame = Frame::new(self.facts.scope, Receiver::UNKNOWN);
        self.in_frame(frame, |this| this.statements(body.into_iter().flat_map(Node::children)));
    }

    pub(super) fn ambient(&mut self, node: Node<'_>, lead: Node<'_>) {
        let Some(inner) = node.first() else { return };
        let typing = self.typing;
        if matches!(inner.kind(), Kind::StatementBlock | Kind::Module | Kind::InternalModule) {
            self.typing = Typing::Ambient;
        }
        match node.token("global") {
            Some(name) => self.global_block(Naming { name, scope: self.facts.scope, lead, whole: node }, inner),
            None => self.declaration(inner, lead),
        }
        self.typing = typing;
    }

    fn global_block(&mut self, naming: Naming<'_>, body: Node<'_>) {
        let id = self.define(Naming { scope: ScopeId::NONE, ..naming }, SymbolKind::Module, Some(body));
        let scope = self.facts.members_of(id);
        let outer = std::mem::replace(&mut self.facts.scope, scope);
        self.within(id, |this| this.namespace_body(Some(body)));
        self.facts.scope = outer;
        self.publish_globals(scope);
    }

    /// Lets every file find the symbols of `scope` by their bare names.
    pub(super) fn publish_globals(&mut self, scope: ScopeId) {
        for id in (0..self.facts.symbol_count()).map(SymbolId::from) {
            if self.facts.symbol(id).scope == scope {
                self.facts.symbol_mut(id).visibility = Visibility::Public;
                let key = modules::global_key(self.facts.text(self.facts.symbol(id).name));
                self.facts.post(Posting::Key, &key);
            }
        }
    }
}
