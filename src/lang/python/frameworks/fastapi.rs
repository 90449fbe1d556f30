//! FastAPI: routers, dependencies and middleware.

use super::*;
use crate::lang::common::registrations::{Mounting, Order};

pub const ORIGIN: &str = "fastapi";

impl Extract<'_> {
    pub(super) fn fastapi_call(&mut self, call: Called<'_>) -> Option<ExprId> {
        match call.name {
            "FastAPI" | "APIRouter" => {
                let prefix =
                    self.route_path(call.keyword(self.facts, "prefix").map(|(node, _)| node));
                let router = self.facts.router(call.value, call.node.position(), prefix);
                self.shared_dependencies(call, router);
                return Some(router);
            }
            "include_router" => {
                let child = call.argument(self.facts, 0, "router")?.1.known()?;
                let prefix =
                    self.route_path(call.keyword(self.facts, "prefix").map(|(node, _)| node));
                self.facts.mount(
                    Mounting::BeforeOwnPrefix,
                    call.receiver,
                    prefix,
                    child,
                    span(call.node),
                );
                self.shared_dependencies(call, child);
            }
            "mount" if self.frameworks.mentions_fastapi => {
                let (written, child) = (
                    call.argument(self.facts, 0, "path")?.0,
                    call.argument(self.facts, 1, "app")?.1.known()?,
                );
                let prefix = self.route_path(Some(written));
                self.facts.mount(
                    Mounting::BeforeOwnPrefix,
                    call.receiver,
                    prefix,
                    child,
                    span(call.node),
                );
            }
            "add_api_route" => {
                let (path, endpoint) = (
                    call.argument(self.facts, 0, "path")?,
                    call.argument(self.facts, 1, "endpoint")?,
                );
                self.added_route(ORIGIN, call, path.0, endpoint);
            }
            "Depends" | "Security" => {
                let (node, dependency) = call.argument(self.facts, 0, "dependency")?;
                self.facts.attribute_to(ORIGIN, dependency);
                self.facts.reach_methods(ORIGIN, dependency, &["__call__"], node.position());
            }
            "add_middleware" => {
                let (node, class) = call.argument(self.facts, 0, "middleware_class")?;
                let object = self.facts.instance(class);
                self.facts.attribute_to(ORIGIN, class);
                self.facts.reach_methods(
                    ORIGIN,
                    object,
                    &["dispatch", "__call__"],
                    node.position(),
                );
                self.facts.middleware(Order::AllRoutes, call.receiver, ExprId::UNKNOWN, span(node));
            }
            _ => {}
        }
        None
    }

    /// `Name = Annotated[T, Depends(f)]` is a step on the way from a handler to `f`.
    pub(in super::super) fn dependency_alias(&mut self, target: Node<'_>, value: Node<'_>) {
        if self.frameworks.mentions_fastapi
            && last_name(value) == "Annotated"
            && value.text().contains("Depends(")
            && let Some(alias) = self.facts.defined_in(FrameId::FILE, target.text())
        {
            self.facts.just_read(span(value)).for_each(|reference| reference.within = alias);
            self.frameworks.dependency_aliases.push(target.text().to_owned());
        }
    }

    /// The framework makes the values of a handler's parameters, and those that are declared by such an alias.
    pub(in super::super) fn injected_parameters(&mut self, function: Node<'_>, is_handler: bool) {
        for written in function
            .children_in(Field::Parameters)
            .filter(|_| self.frameworks.mentions_fastapi)
            .filter_map(|each| each.field(Field::Type))
        {
            let is_name = written
                .first()
                .is_some_and(|name| matches!(name.kind(), Kind::Identifier | Kind::Attribute));
            if is_name
                && (is_handler
                    || self
                        .frameworks
                        .dependency_aliases
                        .iter()
                        .any(|alias| alias == written.text()))
            {
                self.facts.attribute_all_to(ORIGIN, span(written));
            }
        }
    }

    fn shared_dependencies(&mut self, call: Called<'_>, router: ExprId) {
        if let Some((list, _)) = call.keyword(self.facts, "dependencies") {
            self.facts.middleware(Order::AllRoutes, router, ExprId::UNKNOWN, span(list));
        }
    }

    pub(super) fn fastapi_decorator(&mut self, call: Called<'_>, function: SymbolId) {
        match call.name {
            "middleware" => self.hook(ORIGIN, call, function),
            "exception_handler" => _ = self.facts.reach_below(ORIGIN, function, call.node),
            _ => {}
        }
    }
}
