//! The routers of Django REST framework, which make routes from a view set.
//!
//! The six standard routes stand where the set is registered, and exist only if it has their method.
//! Those of `@action` stand in its class, which the registration mounts.

use super::*;
use crate::lang::common::registrations::Mounting;
use crate::resolve::{Operation, Query, Resolver, Value};

const ORIGIN: &str = "django";

/// Each method, with its request, whether that is about one object, and the library's mixin that has it.
const ACTIONS: [(&str, &str, bool, &str); 6] = [
    ("list", "GET", false, "ListModelMixin"),
    ("create", "POST", false, "CreateModelMixin"),
    ("retrieve", "GET", true, "RetrieveModelMixin"),
    ("update", "PUT", true, "UpdateModelMixin"),
    ("partial_update", "PATCH", true, "UpdateModelMixin"),
    ("destroy", "DELETE", true, "DestroyModelMixin"),
];

/// The first that a view set has names its parameter for one object.
const LOOKUP_SETTINGS: [&str; 2] = ["lookup_url_kwarg", "lookup_field"];

impl Extract<'_> {
    /// Other variables keep only the type of a string.
    pub(in super::super) fn rest_setting(
        &mut self,
        id: SymbolId,
        name: &str,
        value: Option<Node<'_>>,
    ) {
        if let Some(text) = value.filter(|_| LOOKUP_SETTINGS.contains(&name)).and_then(text_of) {
            let text = self.facts.literal_text(text);
            self.facts.infer_value(id, text);
        }
    }

    pub(super) fn rest_call(&mut self, call: Called<'_>) -> Option<ExprId> {
        if matches!(call.name, "SimpleRouter" | "DefaultRouter") {
            return Some(self.facts.router(call.value, call.node.position(), ExprId::UNKNOWN));
        }

        let is_router = call.name == "register"
            && call.receiver_node()?.text().to_lowercase().contains("router");
        let (written, _) = call.argument(self.facts, 0, "prefix").filter(|_| is_router)?;
        let (_, class) = call.argument(self.facts, 1, "viewset")?;
        let prefix = self.facts.literal_text(&format!("/{}", text_of(written)?));
        let (span, at, router) = (span(call.node), written.position(), call.receiver);

        let path = self.facts.path(&[prefix]);
        self.facts.mount(Mounting::BeforeOwnPrefix, router, path, class, span);

        let object = self.facts.instance(class);
        for (action, method, is_detail, _) in ACTIONS {
            let name = self.facts.literal_text(action);
            let condition = self.facts.operation(Operator::IfAction, &[object, name]);
            let end = self.frameworks.rest_ending;
            let path = self.rest_path(&[prefix, condition], is_detail.then_some(object), end);
            self.facts.route_to_action(
                ORIGIN,
                Route { method, router, path, span, at },
                object,
                action,
            );
        }
        None
    }

    pub(super) fn rest_action(&mut self, call: Called<'_>, handler: SymbolId) -> Option<()> {
        let (detail, _) =
            call.argument(self.facts, 1, "detail").filter(|_| call.name == "action")?;
        let router = self.facts.add(Expr::Symbol(self.class.some()?));

        let given = call.keyword(self.facts, "url_path").and_then(|(path, _)| text_of(path));
        let name = given.unwrap_or(self.facts.text(self.facts.symbol(handler).name));
        let end = format!("/{name}{}", self.frameworks.rest_ending);
        let object = detail.is(Kind::True).then(|| self.facts.instance(router));
        let path = self.rest_path(&[], object, &end);

        let (span, at) = (span(call.node), call.node.position());
        for method in self.listed_methods(call, "GET") {
            self.facts.route_to(ORIGIN, Route { method, router, path, span, at }, handler);
        }
        Some(())
    }

    /// `detail` is the view set, if the path has its parameter for one object.
    fn rest_path(&mut self, start: &[ExprId], detail: Option<ExprId>, end: &str) -> ExprId {
        let mut pieces = start.to_vec();
        if let Some(set) = detail {
            let name = self.facts.operation(Operator::LookupName, &[set]);
            pieces.extend([self.facts.literal_text("/<"), name, self.facts.literal_text(">")]);
        }
        pieces.push(self.facts.literal_text(end));
        self.facts.path(&pieces)
    }
}

/// The name of the parameter by which a view set finds one object.
pub fn lookup_name<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
    let setting = |name| {
        let query = Query { name, space: Space::Value, from: operation.file };
        let def = r.member(operation.operand(r, 0), query).hits().first()?.def;
        match def.file.facts.expr(def.symbol().value) {
            Expr::Text(text) => Some(def.file.facts.name(text)),
            _ => None,
        }
    };
    Value::Text(LOOKUP_SETTINGS.into_iter().find_map(setting).unwrap_or("pk"))
}

/// An empty text if the view set has the action, and otherwise nothing.
pub fn if_action<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
    let (set, Value::Text(name)) = (operation.operand(r, 0), operation.operand(r, 1)) else {
        return Value::Nothing;
    };
    let mixin = ACTIONS.iter().find(|action| action.0 == name).map_or("", |action| action.3);
    let provides = |base: Value<'a>| match base {
        Value::Foreign(base) if base.name == "ReadOnlyModelViewSet" => {
            matches!(name, "list" | "retrieve")
        }
        Value::Foreign(base) => base.name == "ModelViewSet" || base.name == mixin,
        _ => !r
            .own_member(base, set, Query { name, space: Space::Value, from: operation.file })
            .hits()
            .is_empty(),
    };
    if r.ancestors_of(set).into_iter().any(provides) { Value::Text("") } else { Value::Nothing }
}
