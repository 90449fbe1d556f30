//! TypeScript's enumerations, namespaces and ambient declarations.

use super::*;
use crate::facts::{Expr, Flags, Posting};
use crate::lang::common::extractor::Extractor;
use crate::lang::javascript::rules::modules;

impl Extract<'_> {
    pub fn enumeration(&mut self, node: Node<'_>, lead: Node<'_>) {
        let Some(name) = node.field(Field::Name) else { return };
        let naming = Naming { name, frame: self.facts.frame, lead, whole: node };
        let id = self.define_mergeable(naming, SymbolKind::Enum, node.field(Field::Body));
        let (frame, itself) = (self.facts.members_of(id), self.facts.add(Expr::Symbol(id)));
        let value = self.facts.instance(itself);
        // An initialiser may name the other members.
        let outer = std::mem::replace(&mut self.facts.frame, frame);
        for member in node.children_in(Field::Body) {
            let name = member
                .field(Field::Name)
                .filter(|_| member.is(Kind::EnumAssignment))
                .unwrap_or(member);
            let variant = self.define(
                Naming { name, frame, lead: member, whole: member },
                SymbolKind::Variant,
                None,
            );
            self.facts.flag(variant, Flags::STATIC);
            self.facts.set_value(variant, value);
            self.within(variant, |this| this.value(member.field(Field::Value)));
        }
        self.facts.frame = outer;
    }

    pub fn namespace(&mut self, node: Node<'_>, lead: Node<'_>) {
        let (Some(path), body) = (node.field(Field::Name), node.field(Field::Body)) else { return };
        let outer = (self.facts.frame, self.facts.within);
        // `declare module "name"` keeps its quotes, so that no identifier can mean it.
        let names = path.descendants().filter(|part| {
            matches!(part.kind(), Kind::Identifier | Kind::PropertyIdentifier | Kind::String)
        });
        for (index, name) in names.enumerate() {
            let id = self.define(
                Naming { name, frame: self.facts.frame, lead, whole: node },
                SymbolKind::Module,
                body,
            );
            if name.is(Kind::String) {
                self.facts.symbol_mut(id).name =
                    self.facts.intern(&modules::ambient_name(unquoted(name)));
            }
            if index > 0 {
                self.facts.symbol_mut(id).visibility = Visibility::Public;
            }
            (self.facts.frame, self.facts.within) = (self.facts.members_of(id), id);
        }
        self.namespace_body(body);
        (self.facts.frame, self.facts.within) = outer;
    }

    fn namespace_body(&mut self, body: Option<Node<'_>>) {
        let routine = Routine::new(self.facts.frame, Receiver::UNKNOWN);
        self.in_frame(routine, |this| this.statements(body.into_iter().flat_map(Node::children)));
    }

    pub fn ambient(&mut self, node: Node<'_>, lead: Node<'_>) {
        let Some(inner) = node.first() else { return };
        let typing = self.typing;
        if matches!(inner.kind(), Kind::StatementBlock | Kind::Module | Kind::InternalModule) {
            self.typing = Typing::Ambient;
        }
        match node.token("global") {
            Some(name) => self
                .global_block(Naming { name, frame: self.facts.frame, lead, whole: node }, inner),
            None => self.declaration(inner, lead),
        }
        self.typing = typing;
    }

    fn global_block(&mut self, naming: Naming<'_>, body: Node<'_>) {
        let id =
            self.define(Naming { frame: FrameId::NONE, ..naming }, SymbolKind::Module, Some(body));
        let frame = self.facts.members_of(id);
        let outer = std::mem::replace(&mut self.facts.frame, frame);
        self.within(id, |this| this.namespace_body(Some(body)));
        self.facts.frame = outer;
        self.publish_globals(frame);
    }

    /// Lets every file find the symbols of `scope` by their bare names.
    pub fn publish_globals(&mut self, frame: FrameId) {
        for id in (0..self.facts.symbol_count()).map(SymbolId::from) {
            if self.facts.symbol(id).frame == frame {
                self.facts.symbol_mut(id).visibility = Visibility::Public;
                let key = modules::global_key(self.facts.text(self.facts.symbol(id).name));
                self.facts.post(Posting::Key, &key);
            }
        }
    }
}
