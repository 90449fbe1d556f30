//! Events, with their emitters and listeners.
//!
//! A declared event is an ordinary definition of the kind `Event`. One that is only a string comes from
//! [`Builder::channel`]. Either way, a site is a reference to it with the role `Emit` or `Listen`.
//!
//! A file often cannot tell `signal.send()` from `socket.send()`. It marks both, and the resolver takes the mark
//! off what is no event. A call of an event emits it, with no mark.

use crate::facts::{
    Builder, Expr, ExprId, Extent, Flags, FrameId, Position, Registration, RegistrationKind, Role,
    Span, SymbolId, SymbolKind,
};

/// How far back a file's channels are searched for the same one. A twin that is missed is joined by the resolver.
const RECENT_SYMBOLS: usize = 2000;

impl Builder {
    /// A reference to the event that the string `name` at `at` means on `bus`, whose last written name is `bus_name`.
    pub fn channel(&mut self, bus: ExprId, bus_name: &str, name: &str, at: Position) -> ExprId {
        let (written, bus_name) = (self.intern(name), self.intern(bus_name));
        let is_same = |&id: &SymbolId| {
            let symbol = self.symbol(id);
            symbol.name == written
                && symbol.is_named_channel()
                && matches!(self.expr(symbol.value), Expr::Named { name, value } if name == bus_name && self.expr(value) == self.expr(bus))
        };
        let known =
            (0..self.symbol_count()).rev().take(RECENT_SYMBOLS).map(SymbolId::from).find(is_same);
        let symbol = known.unwrap_or_else(|| {
            let id = self.define(FrameId::NONE, name, SymbolKind::Event, Extent::at(at));
            let value = self.add(Expr::Named { name: bus_name, value: bus });
            self.symbol_mut(id).parent = SymbolId::NONE;
            self.set_value(id, value);
            self.flag(id, Flags::ASSIGNED);
            id
        });
        let event = self.add(Expr::Symbol(symbol));
        self.refer(written, at, event, Role::Read);
        event
    }

    /// The reference that `event` was built for fires it.
    pub fn emit(&mut self, origin: &str, event: ExprId) {
        self.set_role(event, Role::Emit);
        self.attribute_to(origin, event);
    }

    /// The reference that `event` was built for subscribes to it. What the references in `handlers` lead to
    /// then runs: a named function, or the calls of a closure. With none, the code around the site goes on, as
    /// after an `await`.
    pub fn listen(&mut self, origin: &str, event: ExprId, handlers: Option<Span>) {
        // In `event += handler`, the role of a write is kept for when it turns out to be a number.
        if self.reference_of(event).is_some_and(|reference| reference.role != Role::Write) {
            self.set_role(event, Role::Listen);
        }
        self.attribute_to(origin, event);
        if let Some(span) = handlers {
            let (path, child, symbol) = (ExprId::UNKNOWN, ExprId::UNKNOWN, SymbolId::NONE);
            self.register(Registration {
                kind: RegistrationKind::Subscription,
                subject: event,
                path,
                child,
                symbol,
                span,
            });
        }
    }
}
