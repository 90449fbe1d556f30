//! Spring, in Java and in Kotlin: routes, beans and application events.
//!
//! A controller's class is a router, which its own mapping mounts.

use super::{Annotation, split_outside_brackets};
use crate::facts::{Builder, Expr, ExprId, Space, SymbolId};
use crate::lang::common::registrations::{
    Mounting, Route, is_client_name, is_http_method, is_identifier, span,
};
use crate::lang::common::syntax::{Kinds, Node};
use crate::lang::java::HTTP_CLIENT;

const ORIGIN: &str = "spring";

/// What has one of these is made or called by the container.
const MANAGED: &str = "Component Service Repository Controller RestController Configuration \
    SpringBootApplication ControllerAdvice RestControllerAdvice ConfigurationProperties Bean \
    PostConstruct PreDestroy Scheduled ExceptionHandler InitBinder ModelAttribute Around \
    AfterReturning AfterThrowing RabbitHandler RabbitListener KafkaListener JmsListener \
    MessageMapping EventListener TransactionalEventListener";

/// Runs for a type, and for a method once it has its parameters.
pub fn annotated<'t, K: Kinds>(
    facts: &mut Builder,
    symbol: SymbolId,
    modifiers: impl Iterator<Item = Node<'t, K>>,
) {
    let is_type = facts.symbol(symbol).kind.is_type();
    for node in modifiers {
        let Some(annotation) = Annotation::new(node.text()) else { continue };
        if MANAGED.split_whitespace().any(|name| name == annotation.name) {
            facts.reach_symbol(ORIGIN, symbol, node.position(), symbol);
        }

        match annotation.name {
            "FeignClient" => facts.flag(symbol, HTTP_CLIENT),
            "EventListener" | "TransactionalEventListener" => listen(facts, symbol, annotation),
            "RequestMapping" if is_type => {
                let class = facts.add(Expr::Symbol(symbol));
                for path in paths(facts, annotation) {
                    facts.mount(
                        Mounting::BeforeOwnPrefix,
                        ExprId::UNKNOWN,
                        path,
                        class,
                        span(node),
                    );
                }
            }
            _ => _ = map(facts, symbol, annotation, node),
        }
    }

    if facts.text(facts.symbol(symbol).name) == "onApplicationEvent" {
        listen(facts, symbol, Annotation { name: "", arguments: "" });
    }
}

fn map<K: Kinds>(
    facts: &mut Builder,
    handler: SymbolId,
    annotation: Annotation<'_>,
    node: Node<'_, K>,
) -> Option<()> {
    let mut methods = match annotation.name.strip_suffix("Mapping")? {
        "Request" => annotation.values("method"),
        method if is_http_method(method) => vec![method],
        _ => return None,
    };
    methods.extend(methods.is_empty().then_some("ANY"));
    let class = facts.symbol(handler).parent.some();
    let class = class.filter(|&class| !facts.symbol(class).is(HTTP_CLIENT))?;

    let (router, span, at) = (facts.add(Expr::Symbol(class)), span(node), node.position());
    for path in paths(facts, annotation) {
        for method in methods.iter().filter_map(|method| method.rsplit('.').next()) {
            facts.route_to(ORIGIN, Route { method, router, path, span, at }, handler);
        }
    }
    Some(())
}

fn paths(facts: &mut Builder, annotation: Annotation<'_>) -> Vec<ExprId> {
    let mut written = [annotation.values("value"), annotation.values("path")].concat();
    written.extend(written.is_empty().then_some("\"\""));

    let path = |text: &str| {
        let mut pieces = Vec::from_iter((text != "\"\"").then(|| facts.literal_text("/")));
        pieces.extend(self::pieces(facts, text));
        facts.path(&pieces)
    };
    written.into_iter().map(path).collect()
}

/// Of strings and constants that are joined by `+`.
fn pieces(facts: &mut Builder, text: &str) -> Vec<ExprId> {
    let piece = |part: &str| match part.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
        Some(literal) => facts.literal_text(literal),
        None => named(facts, part, Space::Any),
    };
    split_outside_brackets(text, b'+').into_iter().map(piece).collect()
}

/// What a dotted name means. The language has recorded its references.
fn named(facts: &mut Builder, dotted: &str, space: Space) -> ExprId {
    if !dotted.split('.').all(is_identifier) {
        return ExprId::UNKNOWN;
    }
    let step = |outer: Option<ExprId>, name| match outer {
        Some(outer) => Some(facts.member(outer, name, space)),
        None => Some(facts.name(name, space)),
    };
    dotted.split('.').fold(None, step).unwrap_or(ExprId::UNKNOWN)
}

fn listen(facts: &mut Builder, listener: SymbolId, annotation: Annotation<'_>) {
    let mut events = Vec::new();
    for class in [annotation.values("value"), annotation.values("classes")].concat() {
        let class =
            named(facts, class.trim_end_matches(".class").trim_end_matches("::class"), Space::Type);
        events.push(facts.instance(class));
    }
    if events.is_empty() {
        events.extend(facts.parameters_of(listener).first().map(|event| event.value));
    }
    events.into_iter().for_each(|event| facts.handle(listener, event));
}

/// Runs for a call that has arguments, of which `first` is the first.
pub fn called<K: Kinds>(
    facts: &mut Builder,
    receiver: &str,
    name: &str,
    call: ExprId,
    first: Node<'_, K>,
) {
    if name == "publishEvent"
        && let Expr::Call { arguments, .. } = facts.expr(call)
        && let Some(&event) = facts.items(arguments).first()
    {
        return facts.send(ORIGIN, event, first.position());
    }

    // MockMvc's requests are static methods, and those of `RestTemplate` start with their method.
    let method = name.split("For").next().unwrap_or(name);
    let is_client = receiver.is_empty()
        || receiver.ends_with("RequestBuilders")
        || receiver.ends_with("estTemplate")
        || is_client_name(receiver);
    if first.text().starts_with("\"/") && is_http_method(method) && is_client {
        let pieces = pieces(facts, first.text());
        facts.request(method, &pieces, first.position());
    }
}
