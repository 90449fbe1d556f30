//! The service container: what is bound in it, what is asked of it, and the facades in front of it.

use super::*;
use crate::facts::Expr;

const SERVICES: &str = "service";

/// Whether code that is written so is, by convention, the container.
fn is_container(written: &str) -> bool {
    let last = written.trim_end_matches("()").rsplit(['$', '>', '\\']).next().unwrap_or(written);
    matches!(last, "app" | "App" | "container" | "laravel" | "Container::getInstance")
}

impl Extract<'_> {
    /// Returns the value of a call that asks for a service.
    pub(super) fn container_call(&mut self, call: CallSyntax<'_>, value: ExprId) -> Option<ExprId> {
        let is_on_container =
            || call.receiver().is_some_and(|receiver| is_container(receiver.text()));
        let asks = match call.name() {
            "app" | "resolve" | "\\app" | "\\resolve" if call.receiver().is_none() => true,
            "make" | "makeWith" if is_on_container() => true,
            "bind" | "bindIf" | "singleton" | "singletonIf" | "scoped" | "scopedIf"
                if is_on_container() =>
            {
                false
            }
            _ => return None,
        };
        let service = call.argument(0, "abstract")?;
        if asks {
            self.constructed(service);
            return self.service(service, value);
        }
        let concrete = call.argument(1, "concrete").unwrap_or(service);
        let made = self.constructed(concrete).or_else(|| {
            let Expr::Call { arguments, .. } = self.facts.expr(value) else { return None };
            let Expr::Function { result, .. } =
                self.facts.expr(*self.facts.items(arguments).get(1)?)
            else {
                return None;
            };
            Some(result)
        });
        self.register(SERVICES, plain_text(service)?, made?, service);
        None
    }

    pub(super) fn container_property(&mut self, name: &str, listed: Node<'_>) {
        for (service, concrete) in
            entries(listed).filter(|_| matches!(name, "bindings" | "singletons"))
        {
            if let Some((made, name)) = self.constructed(concrete).zip(plain_text(service)) {
                self.register(SERVICES, name, made, service);
            }
        }
    }

    /// Notes that the container constructs the class that `node` names, and returns such an object.
    fn constructed(&mut self, node: Node<'_>) -> Option<ExprId> {
        let class = self.class_literal(node)?;
        self.facts.attribute_all_to(ORIGIN, span(node));
        Some(self.facts.instance(class))
    }

    /// What the container gives for the class or the name in `node`, with `otherwise` where that is unknown.
    fn service(&mut self, node: Node<'_>, otherwise: ExprId) -> Option<ExprId> {
        let asked = match (self.class_literal(node), plain_text(node)) {
            (Some(class), _) => class,
            (_, Some(name)) => self.facts.literal_text(name),
            _ => self.value(Some(node).filter(|node| node.is(Kind::VariableName))).known()?,
        };
        Some(self.facts.operation(Operator::Service, &[asked, otherwise]))
    }

    /// A facade hands its static calls to the service that its `getFacadeAccessor` names.
    pub(in super::super) fn facade(&mut self, accessor: Node<'_>) {
        let returned =
            accessor.field(Field::Body).and_then(|body| body.child(Kind::ReturnStatement)?.first());
        if let Some(service) = returned.and_then(|named| self.service(named, ExprId::UNKNOWN)) {
            let mixins = self.facts.tuple(&[service]);
            self.hidden_member(MIXINS, SymbolKind::Field, mixins);
        }
    }
}

/// The operands are the class or the name that is asked for, and the value where that says nothing.
pub fn service<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
    let made = match operation.operand(r, 0) {
        Value::Text(name) => r.either(registered(r, SERVICES, name, operation.file)),
        Value::Tuple(_) => Value::Unknown,
        class => r.instance(class),
    };
    r.infer();
    if matches!(made, Value::Unknown | Value::Nothing) { operation.operand(r, 1) } else { made }
}
