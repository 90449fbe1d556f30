//! Flask: applications, blueprints, rules and request hooks.

use super::*;
use crate::lang::common::registrations::Mounting;

pub const ORIGIN: &str = "flask";

impl Extract<'_> {
    pub(super) fn flask_call(&mut self, call: Called<'_>) -> Option<ExprId> {
        match call.name {
            "Flask" | "Blueprint" => {
                let prefix =
                    self.route_path(call.keyword(self.facts, "url_prefix").map(|(node, _)| node));
                return Some(self.facts.router(call.value, call.node.position(), prefix));
            }
            "register_blueprint" => {
                let child = call.argument(self.facts, 0, "blueprint")?.1.known()?;
                let written = call
                    .keyword(self.facts, "url_prefix")
                    .map(|(node, _)| node)
                    .filter(|node| !node.is(Kind::None));
                let how = if written.is_some() {
                    Mounting::InsteadOfOwnPrefix
                } else {
                    Mounting::BeforeOwnPrefix
                };
                let prefix = self.route_path(written);
                self.facts.mount(how, call.receiver, prefix, child, span(call.node));
            }
            "add_url_rule" => {
                let (rule, view) = (
                    call.argument(self.facts, 0, "rule")?,
                    call.argument(self.facts, 2, "view_func")?,
                );
                self.added_route(ORIGIN, call, rule.0, view);
            }
            "before_request" | "after_request" | "teardown_request" => {
                let (function, _) = call.argument(self.facts, 0, "f")?;
                self.facts.attribute_all_to(ORIGIN, span(function));
                self.facts.middleware(
                    registrations::Order::AllRoutes,
                    call.receiver,
                    ExprId::UNKNOWN,
                    span(function),
                );
            }
            _ => {}
        }
        None
    }

    pub(super) fn flask_decorator(&mut self, call: Called<'_>, function: SymbolId) {
        match call.name {
            "before_request" | "after_request" | "teardown_request" | "url_value_preprocessor" => {
                self.hook(ORIGIN, call, function)
            }
            "before_app_request"
            | "after_app_request"
            | "teardown_app_request"
            | "before_first_request"
            | "teardown_appcontext"
            | "errorhandler"
            | "app_errorhandler"
            | "context_processor"
            | "app_context_processor"
            | "shell_context_processor"
            | "url_defaults"
            | "template_filter"
            | "app_template_filter"
            | "template_global"
            | "app_template_global"
            | "template_test"
            | "app_template_test" => {
                _ = self.facts.reach_below(ORIGIN, function, call.node);
            }
            _ => {}
        }
    }
}
