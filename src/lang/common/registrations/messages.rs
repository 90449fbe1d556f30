//! Requests and messages, which find their receiver by a URL, a type or a text instead of its name.

use crate::facts::{
    Builder, Expr, ExprId, Position, Posting, Registration, RegistrationKind, Role, Span, SymbolId,
    keys,
};
use crate::resolve::UNKNOWN_PIECE;

const HTTP: &str = "http";

/// The name of a site that sends a message by its type.
const MESSAGE: &str = "(message)";

const MAX_URL_BYTES: usize = 200;

/// Whether a receiver of `get` or `post` is called like something that sends requests.
pub fn is_client_name(name: &str) -> bool {
    let name = name.to_lowercase();
    ["client", "http", "api", "axios", "request", "requests", "httpx", "agent", "session"]
        .iter()
        .any(|ending| name.ends_with(ending))
        || ["ky", "got", "cy", "page"].contains(&name.as_str())
}

impl Builder {
    /// A request whose URL starts at `at`. Each piece is a text, or any expression that may lead to one.
    pub fn request(&mut self, method: &str, pieces: &[ExprId], at: Position) {
        // The query selects no route, and may hold a secret.
        let (mut url, mut kept) = (String::new(), Vec::new());
        for &piece in pieces {
            let Expr::Text(text) = self.expr(piece) else {
                url += UNKNOWN_PIECE;
                kept.push(piece);
                continue;
            };
            let text = self.text(text).to_owned();
            let path = text.split('?').next().unwrap_or("");
            url += path;
            kept.push(self.literal_text(path));
            if path.len() < text.len() {
                break;
            }
        }
        if !url.contains('/') || url.len() > MAX_URL_BYTES || url.contains([' ', '\n', '@']) {
            return;
        }

        let (method, path) = (self.intern(&method.to_uppercase()), self.path(&kept));
        let request = self.add(Expr::Request { method, path });
        self.refer_by_text(HTTP, &url, at, request, Role::Call);
        self.post(Posting::Key, keys::SENDS);
    }

    /// Sends some value of a type. No other name may start at `at`.
    pub fn send(&mut self, origin: &str, message: ExprId, at: Position) {
        let handlers = self.add(Expr::Dispatch(message));
        self.reach(origin, MESSAGE, at, handlers);
        self.post(Posting::Key, keys::SENDS);
    }

    /// Calls what is known to `origin` by the name that is written at `at`, and returns that.
    pub fn send_by_name(&mut self, origin: &str, sort: &str, name: &str, at: Position) -> ExprId {
        let message = self.literal_text(&format!("{origin}:{sort}:{name}"));
        let handlers = self.add(Expr::Dispatch(message));
        self.post(Posting::Key, keys::SENDS);
        self.refer_by_text(origin, name, at, handlers, Role::Call)
    }

    /// `handler` is run for every value of the type that `message` has.
    pub fn handle(&mut self, handler: SymbolId, message: ExprId) {
        let name = match self.expr(message) {
            Expr::Text(text) => self.text(text),
            _ => self.last_name(message),
        };
        self.post(Posting::Key, &keys::handles(name));
        self.register(Registration {
            kind: RegistrationKind::Handler,
            subject: message,
            path: ExprId::UNKNOWN,
            child: ExprId::UNKNOWN,
            symbol: handler,
            span: Span::of_text("", Position { line: 0, column: 0 }),
        });
    }

    /// The other end of [`Self::send_by_name`].
    pub fn handle_by_name(&mut self, handler: SymbolId, origin: &str, sort: &str, name: &str) {
        let message = self.literal_text(&format!("{origin}:{sort}:{name}"));
        self.handle(handler, message);
    }
}
