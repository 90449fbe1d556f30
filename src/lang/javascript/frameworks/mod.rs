//! Hands the calls and decorators that have been read to the frameworks.

mod clients;
mod events;
mod express;
mod nest;
pub mod next;
pub mod props;
pub mod stores;
#[cfg(test)]
mod tests;

use super::*;
use crate::facts::{Expr, Role, Space};
use crate::lang::common::extractor::Extractor;
use crate::lang::common::registrations::{self, LITERAL, TestCall, span};

pub use express::MountTable;

/// The origin of a component that JSX renders.
pub const REACT: &str = "react";

type Called<'t> = registrations::Called<'t, Kind>;
type Argument<'t> = registrations::Argument<'t, Kind>;

impl<'t> Called<'t> {
    fn new(facts: &Builder, node: Node<'t>, value: ExprId) -> Option<Self> {
        let Expr::Call { callee, .. } = facts.expr(value) else { return None };
        let callee =
            if let Expr::Apply { generic, .. } = facts.expr(callee) { generic } else { callee };
        Some(Self::of(facts, node, value, callee, last_name(node.field(Field::Function)?)))
    }

    fn receiver_node(self) -> Option<Node<'t>> {
        self.node.field(Field::Function)?.field(Field::Object)
    }

    fn arguments(self, facts: &Builder) -> Vec<Argument<'t>> {
        let Expr::Call { arguments, .. } = facts.expr(self.value) else { return Vec::new() };
        self.node
            .children_in(Field::Arguments)
            .zip(facts.items(arguments).iter().copied())
            .collect()
    }
}

/// `b` of `a.b` or of `b`.
pub fn last_name(node: Node<'_>) -> &str {
    let name = node.field(Field::Property).unwrap_or(node);
    if name.first().is_none() { name.text() } else { "" }
}

pub fn text_of(node: Node<'_>) -> Option<&str> {
    (node.is(Kind::String) || node.is(Kind::TemplateString) && !node.text().contains("${"))
        .then(|| unquoted(node))
}

/// Where the text of a string starts.
pub fn inside(string: Node<'_>) -> crate::facts::Position {
    crate::facts::Position { column: string.position().column + 1, ..string.position() }
}

/// A block of Jest, Vitest, Mocha or Playwright, also as `it.only(…)` or `it.each(rows)(…)`.
pub fn as_test(call: Node<'_>) -> Option<TestCall<'_, Kind>> {
    let callee = call.field(Field::Function).filter(|_| call.is(Kind::CallExpression))?;
    let first_name = callee.text().split(['.', '(', '`']).next()?;
    if !matches!(first_name, "describe" | "it" | "test" | "context" | "suite" | "specify") {
        return None;
    }

    let mut arguments = call.children_in(Field::Arguments);
    let title =
        arguments.next().filter(|it| matches!(it.kind(), Kind::String | Kind::TemplateString))?;
    let block = arguments.find(|it| it.descendants().any(is_function))?;
    (last_name(callee) != "step").then_some(TestCall { call, title, block })
}

impl Extract<'_> {
    /// Returns the call's value, which may have become a router.
    pub(super) fn register_call(&mut self, node: Node<'_>, value: ExprId) -> ExprId {
        let Some(call) = Called::new(self.facts, node, value) else { return value };
        self.call_by_name(call);
        self.event_call(call);
        self.nest_call(call);
        self.express_call(call).unwrap_or_else(|| {
            self.client_call(call);
            value
        })
    }

    /// `object["name"]()`
    fn call_by_name(&mut self, call: Called<'_>) -> Option<ExprId> {
        let subscript = call
            .node
            .field(Field::Function)
            .filter(|callee| callee.is(Kind::SubscriptExpression))?;
        let key = subscript.field(Field::Index)?;
        let name = text_of(key).filter(|name| registrations::is_identifier(name))?;
        let Expr::Call { callee, .. } = self.facts.expr(call.value) else { return None };
        let object = match self.facts.expr(callee) {
            Expr::Operation { operands, .. } => *self.facts.items(operands).first()?,
            _ => ExprId::UNKNOWN,
        };
        let member = self.facts.member(object, name, Space::Value);
        Some(self.facts.refer_by_text(LITERAL, name, inside(key), member, Role::Call))
    }

    /// The value of a variable's initialiser, with its text if that may become a piece of a path.
    pub(super) fn with_path_text(&mut self, node: Node<'_>, value: ExprId) -> ExprId {
        text_of(node).map_or(value, |text| self.facts.path_literal(value, text))
    }

    fn path_pieces(&mut self, node: Node<'_>, pieces: &mut Vec<ExprId>) {
        match node.kind() {
            Kind::String | Kind::Regex => pieces.push(self.facts.literal_text(unquoted(node))),
            Kind::TemplateString => {
                for part in node.children() {
                    match part.first() {
                        Some(inner) => self.path_pieces(inner, pieces),
                        None => pieces.push(self.facts.literal_text(part.text())),
                    }
                }
            }
            Kind::BinaryExpression if node.operator() == "+" => {
                node.children().for_each(|part| self.path_pieces(part, pieces))
            }
            _ => pieces.push(self.value(Some(node).filter(|&node| is_path(node)))),
        }
    }
}
