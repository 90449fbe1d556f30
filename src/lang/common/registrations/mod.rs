//! What a framework's file tells the builder, after the language has read the code in the usual way.
//!
//! A framework recognises its calls and decorators by their syntax, and describes them in these terms.
//! The resolver joins them across files, and knows no framework.
//!
//! Every edge that a framework makes carries its `origin`: the framework's name in lower case, `event`
//! or `literal`. A handler that the code names has a reference already, which [`Builder::registered`] marks.
//! One that it does not name gets an implicit one from [`Builder::reach`].

mod events;
mod messages;
mod routes;
mod suites;

pub use messages::is_client_name;
pub use routes::{Mounting, Order, Route, is_http_method, segment};
pub use suites::TestCall;

use super::syntax::{Kinds, Node};
use crate::facts::{Builder, Expr, ExprId, Position, Role, Space, Span, SymbolId};

/// The origin of a use by a name in a string, such as `getattr(x, "f")`.
pub const LITERAL: &str = "literal";
/// The origin of what an event joins, unless a framework has its own events.
pub const EVENT: &str = "event";

const MAX_EVENT_BYTES: usize = 60;

/// A call that has been read, with the syntax and the value of its parts. A language adds how its arguments are found.
#[derive(Clone, Copy)]
pub struct Called<'t, K: Kinds> {
    pub node: Node<'t, K>,
    pub value: ExprId,
    pub callee: ExprId,
    /// The last name of the callee.
    pub name: &'t str,
    /// What stands before the dot.
    pub receiver: ExprId,
}

/// The syntax and the value of one argument.
pub type Argument<'t, K> = (Node<'t, K>, ExprId);

impl<'t, K: Kinds> Called<'t, K> {
    /// For a callee that is a member of its receiver, or has none.
    pub fn of(
        facts: &Builder,
        node: Node<'t, K>,
        value: ExprId,
        callee: ExprId,
        name: &'t str,
    ) -> Self {
        let receiver =
            if let Expr::Member { of, .. } = facts.expr(callee) { of } else { ExprId::UNKNOWN };
        Self { node, value, callee, name, receiver }
    }
}

pub fn span<K: Kinds>(node: Node<'_, K>) -> Span {
    Span::of_text(node.text(), node.position())
}

pub fn is_identifier(text: &str) -> bool {
    let is_part = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.chars().all(is_part) && text.starts_with(|letter: char| !letter.is_numeric())
}

/// Whether a string that is passed to `emit` or `on` is a name rather than a message.
pub fn is_event_name(text: &str) -> bool {
    (1..=MAX_EVENT_BYTES).contains(&text.len())
        && text.matches(' ').count() <= 2
        && !text.contains(['\n', '\\', '%', '<', '{'])
        && text.contains(char::is_alphabetic)
}

impl Builder {
    /// Gives an origin to the reference that `expr` was built for, if there is one.
    pub fn attribute_to(&mut self, origin: &str, expr: ExprId) {
        let origin = self.intern(origin);
        if let Some(reference) = self.reference_of(expr) {
            reference.origin = origin;
        }
    }

    /// Records that `name`, which a string spells at this position, means `expr`.
    pub fn refer_by_text(
        &mut self,
        origin: &str,
        name: &str,
        at: Position,
        expr: ExprId,
        role: Role,
    ) -> ExprId {
        let name = self.intern(name);
        self.refer(name, at, expr, role);
        self.attribute_to(origin, expr);
        expr
    }

    /// Records that the code at `at` makes the framework run `expr`, a symbol called `name`, without naming it.
    /// If there is no such symbol, there is no edge.
    pub fn reach(&mut self, origin: &str, name: &str, at: Position, expr: ExprId) {
        self.refer_by_text(origin, name, at, expr, Role::Implicit);
    }

    /// [`Self::reach`] for a definition of this file, from `within`: a route, or else the current symbol.
    pub fn reach_symbol(&mut self, origin: &str, symbol: SymbolId, at: Position, within: SymbolId) {
        let (name, expr) =
            (self.text(self.symbol(symbol).name).to_owned(), self.add(Expr::Symbol(symbol)));
        let outer = std::mem::replace(&mut self.within, within);
        self.reach(origin, &name, at, expr);
        self.within = outer;
    }

    /// [`Self::reach`] from a decorator to the definition below it. Returns a span that holds this reference alone.
    pub fn reach_below<K: Kinds>(
        &mut self,
        origin: &str,
        symbol: SymbolId,
        decorator: Node<'_, K>,
    ) -> Span {
        // No name starts at the last byte, unless it is one letter long.
        let (line, column) = span(decorator).end();
        let at = Position { line, column: column.saturating_sub(1) };
        self.reach_symbol(origin, symbol, at, symbol);
        Span::of_text(" ", at)
    }

    /// [`Self::reach`] for those of these methods that `object` has.
    pub fn reach_methods(&mut self, origin: &str, object: ExprId, names: &[&str], at: Position) {
        for name in names {
            let method = self.member(object, name, Space::Call);
            self.reach(origin, name, at, method);
        }
    }
}
