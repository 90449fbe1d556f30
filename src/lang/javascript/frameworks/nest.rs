//! NestJS: controllers, modules, injection, and what runs around a handler.

use super::*;
use crate::lang::common::registrations::{Mounting, Order, Route, is_http_method, segment};

const ORIGIN: &str = "nestjs";

/// The method by which the framework runs the classes that a decorator or a call is given.
fn entry_method(name: &str) -> Option<&'static str> {
    Some(match name {
        "UseGuards" | "useGlobalGuards" => "canActivate",
        "UseInterceptors" | "useGlobalInterceptors" => "intercept",
        "UsePipes" | "useGlobalPipes" | "Param" | "Body" | "Query" => "transform",
        "UseFilters" | "useGlobalFilters" => "catch",
        _ => return None,
    })
}

fn decorator_name(decorator: Node<'_>) -> &str {
    decorator.first().and_then(|call| call.field(Field::Function)).map_or("", last_name)
}

fn first_argument(decorator: Node<'_>) -> Option<Node<'_>> {
    decorator.first()?.children_in(Field::Arguments).next()
}

/// The paths in `"a"`, `["a", "b"]` or `{ path: "a" }`. `None` stands for the empty one.
fn paths_in(written: Option<Node<'_>>) -> Vec<Option<Node<'_>>> {
    match written {
        Some(list) if list.is(Kind::Array) => list.children().map(Some).collect(),
        Some(options) if options.is(Kind::Object) => {
            let pair = options
                .children()
                .find(|pair| pair.field(Field::Key).is_some_and(|key| unquoted(key) == "path"));
            paths_in(pair.and_then(|pair| pair.field(Field::Value)))
        }
        _ => vec![written],
    }
}

impl Extract<'_> {
    pub(super) fn nest_call(&mut self, call: Called<'_>) -> Option<()> {
        if call.name == "setGlobalPrefix" {
            let mut pieces = Vec::new();
            self.segment_pieces(call.node.children_in(Field::Arguments).next(), &mut pieces);
            let prefix = self.facts.path(&pieces);
            self.facts.mount(
                Mounting::BeforeOwnPrefix,
                ExprId::UNKNOWN,
                prefix,
                ExprId::UNKNOWN,
                span(call.node),
            );
        }
        let is_consumer =
            || call.receiver_node().is_some_and(|receiver| receiver.text() == "consumer");
        let method = entry_method(call.name)
            .or_else(|| (call.name == "apply" && is_consumer()).then_some("use"))?;
        for (node, value) in call
            .arguments(self.facts)
            .into_iter()
            .filter(|&(node, _)| is_path(node) || node.is(Kind::NewExpression))
        {
            let object = if node.is(Kind::NewExpression) { value } else { self.constructed(value) };
            self.facts.attribute_to(ORIGIN, value);
            self.facts.reach_methods(ORIGIN, object, &[method], node.position());
        }
        if call.name.starts_with("useGlobal") {
            self.facts.middleware(
                Order::RoutesInFolder,
                ExprId::UNKNOWN,
                ExprId::UNKNOWN,
                span(call.node),
            );
        }
        Some(())
    }

    /// Runs after a class has been read. `lead` may hold decorators too.
    pub(in super::super) fn register_class(
        &mut self,
        id: SymbolId,
        class: Node<'_>,
        lead: Node<'_>,
    ) {
        let decorators = || {
            class
                .children_of(Kind::Decorator)
                .chain(lead.children_of(Kind::Decorator).filter(move |_| lead != class))
        };
        let decorator = |name| decorators().find(|&decorator| decorator_name(decorator) == name);
        if decorators().next().is_none() {
            return;
        }
        let router = self.facts.add(Expr::Symbol(id));
        for list in
            decorator("Module").and_then(first_argument).into_iter().flat_map(Node::children)
        {
            let items = list.children_in(Field::Value).flat_map(|item| {
                if item.is(Kind::Object) { item.children().collect() } else { vec![item] }
            });
            items
                .filter(|item| !item.descendants().any(is_function))
                .for_each(|item| self.facts.attribute_all_to(ORIGIN, span(item)));
        }
        for guard in
            decorators().filter(|&decorator| entry_method(decorator_name(decorator)).is_some())
        {
            self.facts.middleware(Order::AllRoutes, router, ExprId::UNKNOWN, span(guard));
        }
        // Angular has an `Injectable` too.
        let is_injected = self.facts.mentions_module("@nestjs/")
            && ["Controller", "Injectable", "Resolver", "WebSocketGateway"]
                .into_iter()
                .any(|name| decorator(name).is_some());
        let (members, mut above) = (self.facts.members_of(id), Vec::new());
        for member in class.children_in(Field::Body) {
            if member.is(Kind::Decorator) {
                above.push(member);
                continue;
            }
            let name = member.field(Field::Name).map_or("", Node::text);
            let injected = member
                .children_in(Field::Parameters)
                .filter(|_| is_injected && name == "constructor");
            injected
                .filter_map(|parameter| parameter.field(Field::Type))
                .for_each(|written| self.facts.attribute_all_to(ORIGIN, span(written)));
            let method = self.facts.defined_in(members, name);
            for (written, method) in std::mem::take(&mut above)
                .into_iter()
                .chain(member.children_of(Kind::Decorator))
                .filter_map(|written| Some((written, method?)))
            {
                self.nest_method(written, method, decorator("Controller"), router);
            }
        }
    }

    fn nest_method(
        &mut self,
        decorator: Node<'_>,
        method: SymbolId,
        controller: Option<Node<'_>>,
        router: ExprId,
    ) {
        let verb = match decorator_name(decorator) {
            "All" => "ANY",
            "Sse" => "GET",
            name if is_http_method(name) => name,
            "OnEvent" | "EventPattern" | "SubscribeMessage" => {
                let handler = self.facts.reach_below(ORIGIN, method, decorator);
                if let Some((written, name)) =
                    first_argument(decorator).and_then(|written| Some((written, text_of(written)?)))
                {
                    let event = self.facts.channel(ExprId::UNKNOWN, "", name, inside(written));
                    self.facts.listen(ORIGIN, event, Some(handler));
                }
                return;
            }
            "MessagePattern" | "Cron" | "Interval" | "Timeout" | "Process" => {
                self.facts.reach_below(ORIGIN, method, decorator);
                return;
            }
            _ => return,
        };
        for prefix in controller.map(first_argument).map(paths_in).unwrap_or_default() {
            for own in paths_in(first_argument(decorator)) {
                let mut pieces = Vec::new();
                [prefix, own]
                    .into_iter()
                    .for_each(|written| self.segment_pieces(written, &mut pieces));
                let path = self.facts.path(&pieces);
                self.facts.route_to(
                    ORIGIN,
                    Route {
                        method: verb,
                        router,
                        path,
                        span: span(decorator),
                        at: decorator.position(),
                    },
                    method,
                );
            }
        }
    }

    fn segment_pieces(&mut self, written: Option<Node<'_>>, pieces: &mut Vec<ExprId>) {
        let Some(written) = written else { return };
        pieces.push(self.facts.literal_text(&text_of(written).map_or("/".to_owned(), segment)));
        if text_of(written).is_none() {
            self.path_pieces(written, pieces);
        }
    }
}
