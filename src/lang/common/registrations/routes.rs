//! Routes, and the routers that give them prefixes and middleware.
//!
//! A router is any expression. The resolver follows it through variables, imports and results to
//! what [`Builder::router`] made, or else to the last variable, class or file on the way.
//!
//! A path is made by [`Builder::path`]. The full path of a route is the pieces of all its prefixes and
//! its own, joined as they are, behind a slash and with no slash doubled. A piece that is no text at
//! query time shows as `…`. If the language evaluates one to `Nothing`, the route does not exist.

use crate::facts::{
    Builder, Expr, ExprId, Extent, Flags, FrameId, Position, Registration, RegistrationKind, Span,
    SymbolId, SymbolKind,
};
use crate::resolve::{UNKNOWN_PIECE, tidy_path};

/// A longer string is no prefix.
const MAX_PATH_BYTES: usize = 80;

#[derive(Clone, Copy)]
pub struct Route<'a> {
    /// In any case. `ANY` stands for all.
    pub method: &'a str,
    pub router: ExprId,
    pub path: ExprId,
    /// The whole registration.
    pub span: Span,
    /// Where its path is written.
    pub at: Position,
}

#[derive(Clone, Copy)]
pub enum Mounting {
    BeforeOwnPrefix,
    InsteadOfOwnPrefix,
}

#[derive(Clone, Copy)]
pub enum Order {
    AllRoutes,
    LaterRoutes,
    /// Those of files in and below this file's folder. The router may be unknown, and then stands for any.
    RoutesInFolder,
}

pub fn is_http_method(name: &str) -> bool {
    ["get", "post", "put", "patch", "delete", "head", "options"]
        .iter()
        .any(|method| method.eq_ignore_ascii_case(name))
}

/// A piece for a framework that joins with slashes, and to which one at the end means nothing.
pub fn segment(text: &str) -> String {
    match text.trim_matches('/') {
        "" => String::new(),
        text => format!("/{text}"),
    }
}

impl Builder {
    /// Each piece is a text, or any expression that may lead to one.
    pub fn path(&mut self, pieces: &[ExprId]) -> ExprId {
        self.tuple(pieces)
    }

    pub fn literal_path(&mut self, text: &str) -> ExprId {
        let piece = self.literal_text(text);
        self.path(&[piece])
    }

    /// The value of a string literal, with its text if that may become a piece of a path.
    pub fn path_literal(&mut self, string: ExprId, text: &str) -> ExprId {
        if !text.contains('/') || text.len() > MAX_PATH_BYTES || text.contains(char::is_whitespace)
        {
            return string;
        }
        let note = self.literal_text(text);
        self.add(Expr::Noted { value: string, note })
    }

    /// `value`, which may be unknown, as a new router that is made at this position.
    pub fn router(&mut self, value: ExprId, at: Position, prefix: ExprId) -> ExprId {
        let place = self.literal_text(&format!("{}:{}", at.line, at.column));
        let note = self.tuple(&[place, prefix]);
        self.add(Expr::Noted { value, note })
    }

    /// The result of a call that gives back the router that it is made on.
    pub fn same_router(&mut self, value: ExprId, router: ExprId) -> ExprId {
        self.add(Expr::Noted { value, note: router })
    }

    /// The router that is the file being read. Others reach it as an [`Expr::Module`].
    pub fn file_router(&mut self) -> ExprId {
        self.module("")
    }

    /// Whether this file alone shows that `expr` is something that [`Self::router`] made.
    pub fn is_router(&mut self, expr: ExprId) -> bool {
        match self.expr(expr) {
            Expr::Noted { note, .. } => {
                matches!(self.expr(note), Expr::Tuple(_)) || self.is_router(note)
            }
            Expr::Inferred(value) | Expr::Assigned { value, .. } => self.is_router(value),
            Expr::Name { name, .. } => {
                let name = self.text(name).to_owned();
                let held = self.defined_in(FrameId::FILE, &name).map(|id| self.symbol(id).value);
                held.is_some_and(|held| held < expr && self.is_router(held))
            }
            _ => false,
        }
    }

    /// A route that is registered by a call. The references in its span become its own.
    pub fn route(&mut self, route: Route<'_>) -> SymbolId {
        let pieces = match self.expr(route.path) {
            Expr::Tuple(pieces) => self.items(pieces),
            _ => &[ExprId::UNKNOWN],
        };
        let text = |&piece: &ExprId| match self.expr(piece) {
            Expr::Text(text) => self.text(text),
            _ => UNKNOWN_PIECE,
        };
        let name = format!(
            "{} {}",
            route.method.to_uppercase(),
            tidy_path(&pieces.iter().map(text).collect::<String>())
        );
        let (start_line, end_line) = (route.span.start().0, route.span.end().0);
        let extent =
            Extent { comment_line: start_line, start_line, end_line, ..Extent::at(route.at) };
        let symbol = self.define(FrameId::NONE, &name, SymbolKind::Route, extent);
        self.symbol_mut(symbol).parent = SymbolId::NONE;
        let Route { router: subject, path, span, .. } = route;
        self.register(Registration {
            kind: RegistrationKind::Route,
            subject,
            path,
            child: ExprId::UNKNOWN,
            symbol,
            span,
        });
        symbol
    }

    /// A route that is declared in the header of its handler, as by a decorator.
    pub fn route_to(&mut self, origin: &str, route: Route<'_>, handler: SymbolId) -> SymbolId {
        let symbol = self.route(route);
        self.flag(symbol, Flags::ASSIGNED);
        self.reach_symbol(origin, handler, route.at, symbol);
        symbol
    }

    /// A route that leads to the method `action` of `object`, which the code at its place does not name.
    pub fn route_to_action(
        &mut self,
        origin: &str,
        route: Route<'_>,
        object: ExprId,
        action: &str,
    ) {
        let symbol = self.route(route);
        self.flag(symbol, Flags::ASSIGNED);

        let outer = std::mem::replace(&mut self.within, symbol);
        self.reach_methods(origin, object, &[action], route.at);
        self.within = outer;
    }

    pub fn mount(
        &mut self,
        how: Mounting,
        parent: ExprId,
        prefix: ExprId,
        child: ExprId,
        span: Span,
    ) {
        let kind = match how {
            Mounting::BeforeOwnPrefix => RegistrationKind::Mount,
            Mounting::InsteadOfOwnPrefix => RegistrationKind::Remount,
        };
        self.register(Registration {
            kind,
            subject: parent,
            path: prefix,
            child,
            symbol: SymbolId::NONE,
            span,
        });
    }

    /// What the references in `span` lead to runs for the routes of `router` below `prefix`, which may be unknown.
    pub fn middleware(&mut self, order: Order, router: ExprId, prefix: ExprId, span: Span) {
        let kind = match order {
            Order::AllRoutes => RegistrationKind::Middleware,
            Order::LaterRoutes => RegistrationKind::OrderedMiddleware,
            Order::RoutesInFolder => RegistrationKind::FolderMiddleware,
        };
        self.register(Registration {
            kind,
            subject: router,
            path: prefix,
            child: ExprId::UNKNOWN,
            symbol: SymbolId::NONE,
            span,
        });
    }
}
