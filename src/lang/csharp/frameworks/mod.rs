//! Hands the calls and declarations that have been read to the frameworks.

pub mod aspnet;
pub mod events;
mod mediator;
pub mod mvc;
pub mod razor;
#[cfg(test)]
mod tests;
mod toolkit;

use super::extract::types::split_generic;
use super::*;
use crate::lang::common::extractor::Extractor;
use crate::lang::common::registrations::{self, span};

type Called<'t> = registrations::Called<'t, Kind>;

/// The last name of a callee, with its type arguments.
fn written_name(function: Node<'_>) -> Node<'_> {
    let is_conditional = function.is(Kind::ConditionalAccessExpression);
    let last = function.last().filter(|_| is_conditional).unwrap_or(function);
    last.field(Field::Name).filter(|_| !last.is(Kind::GenericName)).unwrap_or(last)
}

impl<'t> Called<'t> {
    fn written_name(self) -> Node<'t> {
        self.node.field(Field::Function).map_or(self.node, written_name)
    }

    fn receiver_text(self) -> &'t str {
        let access = self
            .node
            .field(Field::Function)
            .filter(|callee| callee.is(Kind::MemberAccessExpression));
        access.and_then(|access| access.parts().next()).map_or("", Node::text)
    }

    fn arguments(self) -> impl Iterator<Item = Node<'t>> + Clone {
        self.node.children_in(Field::Arguments).filter_map(Node::last)
    }
}

/// What stands between the quotes of a string.
fn text_of(node: Node<'_>) -> Option<&str> {
    let is_plain = matches!(node.kind(), Kind::StringLiteral | Kind::VerbatimStringLiteral);
    node.text().trim_start_matches('@').strip_prefix('"')?.strip_suffix('"').filter(|_| is_plain)
}

impl Extract<'_> {
    /// Returns the call's value, which may have become a router.
    pub(super) fn register_call(
        &mut self,
        node: Node<'_>,
        callee: ExprId,
        value: ExprId,
    ) -> ExprId {
        let Some(function) = node.field(Field::Function) else { return value };
        let is_conditional = function.is(Kind::ConditionalAccessExpression);
        let mut named = callee;
        let receiver = loop {
            named = match self.facts.expr(named) {
                Expr::Apply { generic, .. } => generic,
                Expr::Operation { operands, .. } if is_conditional => {
                    self.facts.items(operands).first().copied().unwrap_or_default()
                }
                Expr::Member { of, .. } => break of,
                _ => break ExprId::UNKNOWN,
            };
        };
        let name = split_generic(written_name(function)).0.text();
        let call = Called { node, value, callee, name, receiver };
        self.event_call(call);
        self.send_message(call);
        self.aspnet_call(call).unwrap_or(value)
    }

    /// The value of a field, with the text of its initialiser if that may become a piece of a path.
    pub(super) fn with_path_text(&mut self, declared: ExprId, initial: Option<Node<'_>>) -> ExprId {
        initial.and_then(text_of).map_or(declared, |text| self.facts.path_literal(declared, text))
    }

    /// A path that starts a new segment.
    fn path_pieces(&mut self, node: Node<'_>, pieces: &mut Vec<ExprId>) {
        if let Some(text) = text_of(node) {
            return pieces.push(self.facts.literal_text(&registrations::segment(text)));
        }
        let is_name = node.descendants().all(|part| {
            part.is_token()
                || matches!(part.kind(), Kind::Identifier | Kind::MemberAccessExpression)
        });
        pieces.extend([self.facts.literal_text("/"), self.value(Some(node).filter(|_| is_name))]);
    }
}
