//! What frameworks and events join at run time, as far as one file says it.

use super::ids::{ExprId, Number, SymbolId, record};
use super::{Facts, Position, Reference};

record! {
    #[derive(Debug)]
    #[repr(C)]
    pub struct Registration {
        pub kind: RegistrationKind,
        /// The router that it concerns, or the event of a subscription.
        pub subject: ExprId,
        /// A tuple of the pieces of a path.
        pub path: ExprId,
        /// The router that is mounted. An unknown one stands for all routers in and below this folder.
        pub child: ExprId,
        /// The symbol of a route or of a handler.
        pub symbol: SymbolId,
        /// For middleware and subscriptions, the code that is run. Otherwise the whole registration.
        pub span: Span,
    }
}

record! {
    #[derive(Debug)]
    #[repr(u8)]
    pub enum RegistrationKind {
        Route,
        /// Puts the routes of `child` behind `path` and the child's own prefix.
        Mount,
        /// The same, but `path` takes the place of the child's own prefix.
        Remount,
        /// Runs for each route of the router below `path`.
        Middleware,
        /// The same, for the routes that are registered after it.
        OrderedMiddleware,
        /// The same, for the routes in and below this folder. With no router, for all of them.
        FolderMiddleware,
        Subscription,
        /// `symbol` is run for the message `subject`: a text, or some value of a type.
        Handler,
    }
}

impl RegistrationKind {
    /// The key of the files that have such a registration.
    pub fn key(self) -> &'static str {
        match self {
            Self::Route => "wire:route",
            Self::Mount | Self::Remount => "wire:mount",
            Self::Middleware | Self::OrderedMiddleware | Self::FolderMiddleware => {
                "wire:middleware"
            }
            Self::Subscription => "wire:subscription",
            Self::Handler => "wire:handler",
        }
    }
}

record! {
    /// From the first position up to, but without, the second. Each is a line and a column.
    #[derive(Debug)]
    #[repr(C)]
    pub struct Span {
        start: [Number; 2],
        end: [Number; 2],
    }
}

impl Span {
    /// Of `text`, which starts at `start`.
    pub fn of_text(text: &str, start: Position) -> Self {
        let end = match text.rsplit_once('\n') {
            None => [start.line, start.column + text.len() as u32],
            Some((before, last)) => {
                [start.line + 1 + before.matches('\n').count() as u32, last.len() as u32]
            }
        };
        Self { start: [start.line, start.column].map(Number::new), end: end.map(Number::new) }
    }

    /// From the start of this one to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    pub fn start(self) -> (u32, u32) {
        (self.start[0].get(), self.start[1].get())
    }

    pub fn end(self) -> (u32, u32) {
        (self.end[0].get(), self.end[1].get())
    }

    pub fn holds(self, reference: &Reference) -> bool {
        (self.start()..self.end()).contains(&(reference.line, reference.column))
    }
}

impl Facts {
    pub fn registrations(&self) -> &[Registration] {
        &self.registrations
    }

    /// The framework or mechanism that makes a reference, unless it is the language itself.
    pub fn origin(&self, reference: &Reference) -> Option<&str> {
        Some(self.name(reference.origin)).filter(|origin| !origin.is_empty())
    }
}
