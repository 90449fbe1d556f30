//! Hands the calls, decorators and assignments that have been read to the frameworks.

mod django;
mod fastapi;
mod flask;
mod queries;
pub mod rest;
mod signals;
pub mod templates;
#[cfg(test)]
mod tests;

use super::*;
use crate::facts::{Expr, Role, Space};
use crate::lang::common::extractor::Extractor;
use crate::lang::common::registrations::{
    self, LITERAL, Route, is_client_name, is_http_method, is_identifier, span,
};

pub(super) use signals::is_signal;

/// What the frameworks remember of one file.
pub(super) struct Frameworks {
    mentions_django: bool,
    mentions_fastapi: bool,
    mentions_flask: bool,
    /// What the paths of this file's routers end in.
    rest_ending: &'static str,
    /// The patterns whose list is not known yet, in the order of the source.
    urls: Vec<django::Url>,
    dependency_aliases: Vec<String>,
}

impl Frameworks {
    pub fn new(source: &str) -> Self {
        let mentions =
            |word: &str| memchr::memmem::find(source.as_bytes(), word.as_bytes()).is_some();
        Self {
            mentions_django: mentions("django"),
            mentions_fastapi: mentions("fastapi"),
            mentions_flask: mentions("flask"),
            rest_ending: if mentions("trailing_slash=False") { "" } else { "/" },
            urls: Vec::new(),
            dependency_aliases: Vec::new(),
        }
    }
}

type Called<'t> = registrations::Called<'t, Kind>;
type Argument<'t> = registrations::Argument<'t, Kind>;

impl<'t> Called<'t> {
    /// A decorator may also be no call.
    fn new(facts: &Builder, node: Node<'t>, value: ExprId) -> Self {
        let callee = match facts.expr(unnoted(facts, value)) {
            Expr::Call { callee, .. } => callee,
            _ => value,
        };
        Self::of(facts, node, value, callee, last_name(node))
    }

    fn receiver_node(self) -> Option<Node<'t>> {
        self.node.field(Field::Function).unwrap_or(self.node).field(Field::Object)
    }

    fn keyword(self, facts: &Builder, keyword: &str) -> Option<Argument<'t>> {
        self.argument(facts, usize::MAX, keyword)
    }

    fn argument(self, facts: &Builder, position: usize, keyword: &str) -> Option<Argument<'t>> {
        let Expr::Call { arguments, .. } = facts.expr(unnoted(facts, self.value)) else {
            return None;
        };
        let mut pairs =
            self.node.children_in(Field::Arguments).zip(facts.items(arguments)).enumerate();
        pairs.find_map(|(index, (node, &value))| match facts.expr(value) {
            Expr::Named { name, value } => {
                (facts.text(name) == keyword).then(|| node.field(Field::Value))?.zip(Some(value))
            }
            _ => (index == position).then_some((node, value)),
        })
    }
}

fn unnoted(facts: &Builder, value: ExprId) -> ExprId {
    if let Expr::Noted { value, .. } = facts.expr(value) { value } else { value }
}

/// The text of a string with no interpolation, which may be empty.
fn text_of(node: Node<'_>) -> Option<&str> {
    let is_plain = node.is(Kind::String) && node.child(Kind::Interpolation).is_none();
    is_plain.then(|| node.child(Kind::StringContent).map_or("", Node::text))
}

impl Extract<'_> {
    /// `usefixtures("name")` asks for fixtures as parameters do.
    fn used_fixtures(&mut self, call: Node<'_>) {
        let frame = self.routine.frame;
        for name in call.children_in(Field::Arguments).filter_map(plain_string) {
            let text = self.facts.intern(name.text());
            let fixture = self.facts.add(Expr::Name { space: Space::Provided, name: text, frame });
            self.facts.refer_at(name, fixture, Role::Implicit);
        }
    }

    /// Returns the call's value, which may have become a router.
    pub(super) fn register_call(&mut self, node: Node<'_>, value: ExprId) -> ExprId {
        let call = Called::new(self.facts, node, value);
        match call.name {
            "getattr" | "hasattr" | "setattr" | "delattr" if call.receiver_node().is_none() => {
                _ = self.attribute_by_name(call)
            }
            "path" | "re_path" | "url" if self.frameworks.mentions_django => {
                _ = self.url_pattern(call)
            }
            "usefixtures" => self.used_fixtures(node),
            "append" | "extend" | "insert" => self.grow_url_list(call),
            _ => {
                self.event_call(call);
                self.query_call(call);
                self.client_call(call);
                let router = self.flask_call(call).or_else(|| self.fastapi_call(call));
                return router.or_else(|| self.rest_call(call)).unwrap_or(value);
            }
        }
        value
    }

    /// Returns whether it makes a route.
    pub(super) fn register_decorator(
        &mut self,
        node: Node<'_>,
        value: ExprId,
        decorated: SymbolId,
    ) -> bool {
        let (call, mut is_route) = (Called::new(self.facts, node, value), false);
        if call.receiver_node().is_some() {
            is_route = self.route_decorator(call, decorated).is_some();
            self.flask_decorator(call, decorated);
            self.fastapi_decorator(call, decorated);
            self.offer_to_templates(call, decorated);
        }
        self.rest_action(call, decorated);
        self.event_decorator(call, decorated);
        is_route
    }

    /// `client.get("/carts")`
    fn client_call(&mut self, call: Called<'_>) -> Option<()> {
        let receiver = call.receiver_node().filter(|_| is_http_method(call.name))?;
        let (url, _) = call.argument(self.facts, 0, "url")?;
        // An application may be called `api` too.
        if is_client_name(last_name(receiver)) && !self.facts.is_router(call.receiver) {
            let mut pieces = Vec::new();
            self.path_pieces(url, &mut pieces);
            self.facts.request(call.name, &pieces, url.position());
        }
        Some(())
    }

    fn attribute_by_name(&mut self, call: Called<'_>) -> Option<ExprId> {
        let (object, name) =
            (call.argument(self.facts, 0, "")?.1, call.argument(self.facts, 1, "")?.0);
        let name = plain_string(name).filter(|name| is_identifier(name.text()))?;
        let member = self.facts.member(object, name.text(), Space::Value);
        Some(self.facts.refer_by_text(LITERAL, name.text(), name.position(), member, Role::Read))
    }

    /// Flask and FastAPI spell these alike, and so do their smaller kin.
    fn route_decorator(&mut self, call: Called<'_>, handler: SymbolId) -> Option<()> {
        let methods = match call.name {
            "route" | "api_route" => self.listed_methods(call, "GET"),
            "websocket" | "websocket_route" => vec!["WEBSOCKET"],
            name if is_http_method(name) => vec![name],
            _ => return None,
        };
        let (written, _) =
            call.argument(self.facts, 0, "path").or_else(|| call.keyword(self.facts, "rule"))?;
        let Frameworks { mentions_fastapi, mentions_flask, .. } = self.frameworks;
        let is_mock = call
            .receiver_node()
            .is_some_and(|receiver| receiver.text().to_lowercase().contains("mock"));
        let is_made_here = self.facts.is_router(call.receiver);
        let is_known = is_made_here || (mentions_fastapi || mentions_flask) && !is_mock;
        if !text_of(written).map_or(is_known, |text| {
            text.starts_with('/')
                || text.is_empty()
                || is_made_here
                || is_known && call.name == "route"
        }) {
            return None;
        }
        let origin = match () {
            () if mentions_fastapi || !mentions_flask && written.text().contains('{') => {
                fastapi::ORIGIN
            }
            () if mentions_flask || call.name == "route" => flask::ORIGIN,
            () => "route",
        };
        let path = self.route_path(Some(written));
        for method in methods {
            let route = Route {
                method,
                router: call.receiver,
                path,
                span: span(call.node),
                at: written.position(),
            };
            self.facts.route_to(origin, route, handler);
        }
        Some(())
    }

    /// A list that is built at run time may hold any.
    fn listed_methods<'t>(&self, call: Called<'t>, default: &'static str) -> Vec<&'t str> {
        let Some((list, _)) = call.keyword(self.facts, "methods") else { return vec![default] };
        let listed: Option<Vec<_>> = list.children().map(text_of).collect();
        listed.filter(|listed| !listed.is_empty()).unwrap_or(vec!["ANY"])
    }

    /// A path that starts a new segment, unless it is empty.
    fn route_path(&mut self, written: Option<Node<'_>>) -> ExprId {
        let mut pieces = Vec::new();
        if let Some(written) =
            written.filter(|&written| text_of(written) != Some("") && !written.is(Kind::None))
        {
            if text_of(written).is_some() {
                pieces.push(self.facts.literal_text("/"));
            }
            self.path_pieces(written, &mut pieces);
        }
        self.facts.path(&pieces)
    }

    fn path_pieces(&mut self, node: Node<'_>, pieces: &mut Vec<ExprId>) {
        match node.kind() {
            Kind::StringContent => pieces.push(self.facts.literal_text(node.text())),
            Kind::String => {
                let parts = node.children().filter(|part| {
                    matches!(part.kind(), Kind::StringContent | Kind::Interpolation)
                });
                parts.for_each(|part| self.path_pieces(part, pieces));
            }
            Kind::Interpolation => {
                node.first().into_iter().for_each(|part| self.path_pieces(part, pieces))
            }
            Kind::ConcatenatedString | Kind::ParenthesizedExpression => {
                node.children().for_each(|part| self.path_pieces(part, pieces))
            }
            Kind::BinaryOperator if node.operator() == "+" => {
                node.children().for_each(|part| self.path_pieces(part, pieces))
            }
            Kind::Identifier | Kind::Attribute
                if node.descendants().all(|part| !part.is(Kind::Call)) =>
            {
                pieces.push(self.value(node))
            }
            _ => pieces.push(ExprId::UNKNOWN),
        }
    }

    /// Marks what the framework is handed to run. A view class is given as `View.as_view()`.
    fn view(&mut self, origin: &str, (node, value): Argument<'_>) {
        if !node.is(Kind::Lambda) {
            self.facts.attribute_all_to(origin, span(node));
        }
        let call = Called::new(self.facts, node, value);
        if call.name == "as_view" {
            let methods = [
                "get",
                "post",
                "put",
                "patch",
                "delete",
                "head",
                "options",
                "dispatch",
                "dispatch_request",
            ];
            let object = self.facts.instance(call.receiver);
            self.facts.reach_methods(origin, object, &methods, node.position());
        } else if let Some(wrapped) =
            call.argument(self.facts, 0, "").filter(|_| node.is(Kind::Call))
        {
            self.view(origin, wrapped);
        }
    }

    /// A route whose handler is an argument.
    fn added_route(
        &mut self,
        origin: &str,
        call: Called<'_>,
        written: Node<'_>,
        handler: Argument<'_>,
    ) {
        let path = self.route_path(Some(written));
        for method in
            self.listed_methods(call, if last_name(handler.0) == "as_view" { "ANY" } else { "GET" })
        {
            self.facts.route(Route {
                method,
                router: call.receiver,
                path,
                span: span(call.node),
                at: written.position(),
            });
        }
        self.view(origin, handler);
    }

    /// A decorator that makes the function below it run for each route of the object before the dot.
    fn hook(&mut self, origin: &str, call: Called<'_>, function: SymbolId) {
        let code = self.facts.reach_below(origin, function, call.node);
        self.facts.middleware(
            registrations::Order::AllRoutes,
            call.receiver,
            ExprId::UNKNOWN,
            code,
        );
    }
}
