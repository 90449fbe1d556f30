//! ASP.NET Core: minimal APIs, middleware and dependency injection.

use super::*;
use crate::facts::Posting;
use crate::lang::common::registrations::{Mounting, Order, Route, is_http_method};

pub const ORIGIN: &str = "aspnet";

const LIFETIMES: [&str; 7] =
    ["Scoped", "Transient", "Singleton", "HostedService", "DbContext", "HttpClient", "Hub"];

/// How the methods start that configure a group and give it back.
const FLUENT: [&str; 9] =
    ["With", "Require", "Allow", "AddEndpoint", "Produces", "Has", "Disable", "Cache", "Exclude"];

impl Extract<'_> {
    pub(super) fn aspnet_call(&mut self, call: Called<'_>) -> Option<ExprId> {
        let name = call.name;
        if let Some(rest) = name.strip_prefix("Map").filter(|_| !call.receiver_text().is_empty()) {
            return self.map(call, rest);
        }
        let added = name
            .trim_start_matches("Try")
            .strip_prefix("Add")
            .map(|rest| rest.trim_start_matches("Keyed"));
        if added.is_some_and(|lifetime| LIFETIMES.contains(&lifetime))
            || matches!(name, "GetRequiredService" | "GetService")
        {
            let types = call.arguments().filter(|argument| argument.is(Kind::TypeofExpression));
            split_generic(call.written_name())
                .1
                .into_iter()
                .chain(types)
                .for_each(|types| self.facts.attribute_all_to(ORIGIN, span(types)));
        }
        if matches!(name, "UseMiddleware" | "AddEndpointFilter")
            && let Expr::Apply { arguments, .. } = self.facts.expr(call.callee)
            && let Some(written) = split_generic(call.written_name()).1
        {
            self.facts.attribute_all_to(ORIGIN, span(written));
            self.facts.reach_methods(
                ORIGIN,
                self.facts.items(arguments)[0],
                &["Invoke", "InvokeAsync"],
                written.position(),
            );
        }
        let own = span(call.written_name()).to(span(call.node));
        if name == "AddEndpointFilter" {
            self.facts.middleware(Order::AllRoutes, call.receiver, ExprId::UNKNOWN, own);
        } else if name.starts_with("Use")
            && name != "UseEndpoints"
            && call.receiver_text().split('.').next().map(str::trim) == Some("app")
        {
            self.facts.middleware(Order::RoutesInFolder, ExprId::UNKNOWN, ExprId::UNKNOWN, own);
        }
        let is_fluent = FLUENT.iter().any(|start| name.starts_with(start))
            && self.facts.is_router(call.receiver);
        is_fluent.then(|| self.facts.same_router(call.value, call.receiver))
    }

    /// A builder that a method is handed stands for that method, so that its callers can mount it.
    fn builder(&mut self, receiver: ExprId) -> ExprId {
        let method = self.facts.within.some().filter(|_| !self.facts.is_router(receiver));
        method.map_or(receiver, |method| self.facts.add(Expr::Symbol(method)))
    }

    fn map(&mut self, call: Called<'_>, what: &str) -> Option<ExprId> {
        let mut pieces = Vec::new();
        let methods = match what {
            "Group" => {
                self.path_pieces(call.arguments().next()?, &mut pieces);
                let (parent, prefix) = (self.builder(call.receiver), self.facts.path(&pieces));
                let group = self.facts.router(call.value, call.written_name().position(), prefix);
                self.facts.mount(
                    Mounting::BeforeOwnPrefix,
                    parent,
                    ExprId::UNKNOWN,
                    group,
                    span(call.node),
                );
                return Some(group);
            }
            "ControllerRoute" | "DefaultControllerRoute" => {
                let pattern = call
                    .arguments()
                    .filter_map(text_of)
                    .find(|text| text.contains("{controller") && text.contains("{action"));
                self.facts.setting(
                    mvc::CONVENTION,
                    pattern.or(what.starts_with("Default").then_some(mvc::DEFAULT_PATTERN))?,
                );
                self.facts.post(Posting::Key, mvc::CONVENTION);
                return None;
            }
            "Methods" => call.arguments().nth(1)?.descendants().filter_map(text_of).collect(),
            "" if call
                .arguments()
                .next()
                .and_then(text_of)
                .is_some_and(|path| path.starts_with('/')) =>
            {
                vec!["ANY"]
            }
            _ if is_http_method(what) => vec![what],
            _ => {
                if self.facts.is_router(call.receiver) {
                    self.facts.mount(
                        Mounting::BeforeOwnPrefix,
                        call.receiver,
                        ExprId::UNKNOWN,
                        call.callee.known()?,
                        span(call.node),
                    );
                }
                return None;
            }
        };
        let (written, handler) = (call.arguments().next()?, call.arguments().skip(1).last()?);
        self.path_pieces(written, &mut pieces);
        let (router, path) = (self.builder(call.receiver), self.facts.path(&pieces));
        for method in methods {
            self.facts.route(Route {
                method,
                router,
                path,
                span: span(call.written_name()).to(span(call.node)),
                at: written.position(),
            });
        }
        if !matches!(handler.kind(), Kind::LambdaExpression | Kind::AnonymousMethodExpression) {
            self.facts.attribute_all_to(ORIGIN, span(handler));
        }
        None
    }
}
