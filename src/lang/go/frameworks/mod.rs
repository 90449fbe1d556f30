//! Routers: `net/http`, Gin, Echo and chi, which spell their calls almost alike.
//!
//! A function that is given a router stands for it, and each call mounts the function on its argument.
//! So does one that makes a router, for the sake of `Mount("/admin", adminRouter())`.

#[cfg(test)]
mod tests;

use super::*;
use crate::facts::{Expr, SymbolId};
use crate::lang::common::extractor::Extractor;
use crate::lang::common::registrations::{
    Called, Mounting, Order, Route, is_client_name, is_http_method, span,
};

const STANDARD: &str = "net/http";

/// By the start of their import paths.
const LIBRARIES: [(&str, &str); 4] = [
    ("github.com/gin-gonic/gin", "gin"),
    ("github.com/labstack/echo", "echo"),
    ("github.com/go-chi/chi", "chi"),
    (STANDARD, STANDARD),
];

const MAKERS: &str = "gin.Default gin.New echo.New chi.NewRouter chi.NewMux http.NewServeMux";
const ROUTER_TYPES: &str = "Engine RouterGroup IRouter IRoutes Echo Group Router Mux ServeMux";

type Call<'t> = Called<'t, Kind>;

pub fn text_of(node: Node<'_>) -> Option<&str> {
    matches!(node.kind(), Kind::InterpretedStringLiteral | Kind::RawStringLiteral)
        .then(|| node.text().trim_matches(['"', '`']))
}

/// `GET` for `"GET"` and for `http.MethodGet`.
fn method_of(node: Node<'_>) -> &str {
    let name = text_of(node).or_else(|| node.text().strip_prefix("http.Method"));
    name.filter(|name| is_http_method(name)).unwrap_or("ANY")
}

impl Extract<'_> {
    pub(super) fn note_library(&mut self, import: &str) {
        let library = LIBRARIES.iter().find(|(start, _)| import.starts_with(start));
        self.router =
            self.router.filter(|&it| it != STANDARD).or(library.map(|&(_, it)| it)).or(self.router);
    }

    /// What a parameter of `function` is given, if that is a router.
    pub(super) fn given_router(
        &mut self,
        declared: ExprId,
        function: Node<'_>,
        id: SymbolId,
    ) -> ExprId {
        let name = self.facts.last_name(declared);
        if self.router.is_none() || !ROUTER_TYPES.split(' ').any(|known| known == name) {
            return ExprId::UNKNOWN;
        }

        let note = match id.some() {
            Some(id) => self.facts.add(Expr::Symbol(id)),
            None => self.closure_router(function),
        };
        self.facts.same_router(declared, note)
    }

    fn closure_router(&mut self, closure: Node<'_>) -> ExprId {
        let at = closure.position();
        self.facts.literal_text(&format!(
            "router:{}:{}:{}",
            at.line,
            at.column,
            closure.text().len()
        ))
    }

    /// Returns the call's value, which may have become a router.
    pub(super) fn register_call(
        &mut self,
        node: Node<'_>,
        callee: ExprId,
        value: ExprId,
    ) -> ExprId {
        let (Some(function), Some(origin)) = (node.field(Field::Function), self.router) else {
            return value;
        };
        let name = function.field(Field::Field).unwrap_or(function).text();
        let call = Call::of(self.facts, node, value, callee, name);

        if MAKERS.split(' ').any(|maker| maker == function.text()) {
            let router = self.facts.router(value, node.position(), ExprId::UNKNOWN);
            let maker =
                self.facts.within.some().filter(|&id| self.facts.symbol(id).kind.is_callable());
            if let Some(maker) = maker.map(|id| self.facts.add(Expr::Symbol(id))) {
                self.mount(maker, None, router, node);
            }
            return router;
        }
        self.router_call(origin, call).unwrap_or_else(|| {
            self.pass_routers(call);
            value
        })
    }

    fn router_call(&mut self, origin: &str, call: Call<'_>) -> Option<ExprId> {
        let arguments: Vec<_> = call.node.children_in(Field::Arguments).collect();
        let receiver = call.node.field(Field::Function)?.field(Field::Operand)?.text();
        let is_client = is_client_name(receiver) && !self.holds_router(call.receiver);

        match (call.name, &arguments[..]) {
            ("NewRequest", &[method, url, ..])
            | ("NewRequestWithContext", &[_, method, url, ..]) => {
                self.request(method_of(method), url);
            }
            ("Get" | "Post" | "Head", &[url, ..])
                if is_client && (receiver == "http" || arguments.len() != 2) =>
            {
                self.request(call.name, url);
            }
            ("Group" | "Route", &[.., closure])
                if closure.is(Kind::FuncLiteral) && origin == "chi" =>
            {
                let child = self.closure_router(closure);
                self.mount(
                    call.receiver,
                    arguments.first().copied().filter(|&it| it != closure),
                    child,
                    call.node,
                );
            }
            ("Group", &[prefix, ref middleware @ ..]) if self.is_path(prefix) => {
                let at = call.node.field(Field::Arguments)?.position();
                let group = self.facts.router(call.value, at, ExprId::UNKNOWN);
                self.mount(call.receiver, Some(prefix), group, call.node);
                self.use_middleware(origin, group, middleware);
                return Some(group);
            }
            ("Mount" | "Route", &[prefix, _]) if self.is_path(prefix) => {
                let child = self.router_or_maker(self.argument(call, 1)?);
                self.mount(call.receiver, Some(prefix), child, call.node);
            }
            ("Use", _) if self.holds_router(call.receiver) => {
                self.use_middleware(origin, call.receiver, &arguments);
            }
            ("With", _) if self.holds_router(call.receiver) => {
                return Some(self.facts.same_router(call.value, call.receiver));
            }
            ("Handle" | "Add" | "Method" | "MethodFunc", &[method, path, _, ..])
                if method_of(method) != "ANY" =>
            {
                self.add_route(origin, call, method_of(method), path)?;
            }
            ("Handle", &[_, handler]) if self.mount_stripped(call, handler).is_some() => {}
            ("Handle" | "HandleFunc" | "Any", &[path, _, ..]) => {
                self.add_route(origin, call, "ANY", path)?
            }
            (method, &[path, _, ..]) if is_http_method(method) && origin != STANDARD => {
                self.add_route(origin, call, method, path)?;
            }
            _ => return None,
        }
        Some(call.value)
    }

    /// For `http.StripPrefix("/api", router)`. `None` unless what it serves is known to be a router.
    fn mount_stripped(&mut self, call: Call<'_>, handler: Node<'_>) -> Option<()> {
        handler.field(Field::Function).filter(|it| it.text() == "http.StripPrefix")?;
        let Expr::Call { arguments, .. } = self.facts.expr(self.argument(call, 1)?) else {
            return None;
        };
        let &served = self.facts.items(arguments).get(1)?;
        let child = self.router_or_maker(served);

        let prefix = handler.children_in(Field::Arguments).next();
        self.mount(call.receiver, prefix, child, call.node);
        self.holds_router(served).then_some(())
    }

    /// A function that makes a router stands for it.
    fn router_or_maker(&self, value: ExprId) -> ExprId {
        if let Expr::Call { callee, .. } = self.facts.expr(value) { callee } else { value }
    }

    fn argument(&self, call: Call<'_>, index: usize) -> Option<ExprId> {
        let Expr::Call { arguments, .. } = self.facts.expr(call.value) else { return None };
        self.facts.items(arguments).get(index).copied()
    }

    fn holds_router(&self, value: ExprId) -> bool {
        match self.facts.expr(value) {
            Expr::Inferred(held) => self.holds_router(held),
            Expr::Noted { .. } => true,
            _ => false,
        }
    }

    fn pass_routers(&mut self, call: Call<'_>) {
        let mut arguments = (0..).map_while(|index| self.argument(call, index));
        if let Some(router) = arguments.find(|&argument| self.holds_router(argument)) {
            self.mount(router, None, call.callee, call.node);
        }
    }

    fn is_path(&self, node: Node<'_>) -> bool {
        let is_constant =
            || ["path", "prefix", "route"].iter().any(|it| node.text().to_lowercase().contains(it));
        match text_of(node) {
            Some(text) => text.is_empty() || text.starts_with('/'),
            None => node.text().contains("\"/") || node.first().is_none() && is_constant(),
        }
    }

    fn pieces(&mut self, node: Node<'_>) -> Vec<ExprId> {
        match (text_of(node), node.kind()) {
            (Some(text), _) => vec![self.facts.literal_text(text)],
            (_, Kind::BinaryExpression) => node.children().flat_map(|it| self.pieces(it)).collect(),
            (_, Kind::Identifier | Kind::SelectorExpression) => vec![self.value(node)],
            _ => vec![ExprId::UNKNOWN],
        }
    }

    fn request(&mut self, method: &str, url: Node<'_>) {
        let pieces = self.pieces(url);
        self.facts.request(method, &pieces, url.position());
    }

    fn mount(&mut self, parent: ExprId, prefix: Option<Node<'_>>, child: ExprId, node: Node<'_>) {
        let pieces = prefix.map(|prefix| self.pieces(prefix)).unwrap_or_default();
        let prefix = self.facts.path(&pieces);
        if child.known().is_some() {
            self.facts.mount(Mounting::BeforeOwnPrefix, parent, prefix, child, span(node));
        }
    }

    fn use_middleware(&mut self, origin: &str, router: ExprId, functions: &[Node<'_>]) {
        for &function in functions {
            self.facts.attribute_all_to(origin, span(function));
            self.facts.middleware(Order::AllRoutes, router, ExprId::UNKNOWN, span(function));
        }
    }

    fn add_route(
        &mut self,
        origin: &str,
        call: Call<'_>,
        method: &str,
        path: Node<'_>,
    ) -> Option<()> {
        // A pattern of the standard library may start with its method.
        let pattern = text_of(path).and_then(|text| text.split_once(' '));
        let (method, pieces) = match pattern.filter(|(own, _)| is_http_method(own)) {
            Some((own, rest)) => (own, vec![self.facts.literal_text(rest.trim_start())]),
            None if self.is_path(path) => (method, self.pieces(path)),
            None => return None,
        };

        for handler in
            call.node.children_in(Field::Arguments).filter(|it| !it.is(Kind::FuncLiteral))
        {
            self.facts.attribute_all_to(origin, span(handler));
        }
        let (at, path) = (path.position(), self.facts.path(&pieces));
        self.facts.route(Route { method, router: call.receiver, path, span: span(call.node), at });
        Some(())
    }
}
