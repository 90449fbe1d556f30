//! The steps by which a reference resolves, for a person who debugs an edge.
//!
//! Each is a `tracing` event, so it costs one comparison while nobody listens.

use std::fmt::Debug;
use std::sync::mpsc::{Sender, channel};

use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use super::*;
use crate::facts::Reference;

/// The target of the events. They name whatever the resolver meets, in any file, so no log may have them.
pub const STEPS: &str = module_path!();

/// Of a value, so many levels are described, and so many parts on each.
const LEVELS: usize = 3;
const PARTS: usize = 6;

/// Each step of resolving afresh the references of a file that `keep` admits, after the steps that it rests on.
pub fn steps(files: &dyn Files, file: FileId, keep: impl Fn(&Reference) -> bool) -> Vec<String> {
    let (sender, steps) = channel();
    let listener = tracing_subscriber::registry().with(Listener(sender));
    tracing::subscriber::with_default(listener, || links(files, file, keep));
    steps.try_iter().collect()
}

struct Listener(Sender<String>);

impl<S: Subscriber> Layer<S> for Listener {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        if event.metadata().target() == STEPS {
            event.record(&mut |_: &Field, step: &dyn Debug| _ = self.0.send(format!("{step:?}")));
        }
    }
}

/// Tells of something that the resolver has just computed.
#[inline]
pub(super) fn report(key: &Key<'_>, result: &Lookup<'_>, confidence: Confidence) {
    if tracing::enabled!(target: STEPS, Level::TRACE) {
        emit(key, result, confidence);
    }
}

#[cold]
fn emit(key: &Key<'_>, result: &Lookup<'_>, confidence: Confidence) {
    let (action, file, expr) = match *key {
        Key::Lookup(file, expr, _) => ("look up", file, expr),
        Key::Value(file, expr) => ("evaluate", file, expr),
        _ => return,
    };

    let (place, expr) = (path(file), file.facts.spelled(expr));
    let (result, confidence) = (lookup(*result), confidence.label());
    tracing::trace!(target: STEPS, "{place}: {action} {expr} -> {result} ({confidence})");
}

fn path<'a>(file: &Source<'a>) -> &'a str {
    if file.path.is_empty() { "(stubs)" } else { file.path }
}

fn def(def: Def<'_>) -> String {
    format!("{}::{}", path(def.file), def.file.facts.qualified_name(def.id))
}

fn lookup(result: Lookup<'_>) -> String {
    match result {
        Lookup::Missing => "Missing".to_owned(),
        Lookup::Unknown => "Unknown".to_owned(),
        Lookup::Other(other) => value(other, LEVELS),
        Lookup::Symbols(found) => hits(found),
        Lookup::Several(results) => format!("Several({})", list(results, lookup)),
    }
}

fn hits(hits: &[Hit<'_>]) -> String {
    list(hits, |hit| def(hit.def))
}

fn value(whole: Value<'_>, levels: usize) -> String {
    let Some(levels) = levels.checked_sub(1) else { return "…".to_owned() };
    let part = |part: Value<'_>| value(part, levels);

    match whole {
        Value::Unknown => "Unknown".to_owned(),
        Value::Nothing => "Nothing".to_owned(),
        Value::Unfollowed => "Unfollowed".to_owned(),
        Value::Text(_) => "Text".to_owned(),
        Value::Foreign(foreign) => format!("Foreign({})", foreign.name),
        Value::Module(Module::Frame(place)) => format!("Module({})", path(place.file)),
        Value::Module(Module::Path(name)) => format!("Module({name})"),
        Value::Type(inner) => format!("Type({})", part(*inner)),
        Value::Object(class, []) => format!("Object({})", def(class)),
        Value::Object(class, arguments) => {
            format!("Object({}, [{}])", def(class), list(arguments, part))
        }
        Value::Parameter(parameter) => format!("Parameter({})", def(parameter)),
        Value::Projection(of, member) => format!("Projection({}, {})", part(*of), def(member)),
        Value::Super(class) => format!("Super({})", def(class)),
        Value::Callable(overloads, _) => format!("Callable({})", hits(overloads)),
        Value::Function(parameters, result) => {
            format!("Function([{}], {})", list(parameters, part), part(*result))
        }
        Value::Tuple(parts) => format!("Tuple({})", list(parts, part)),
        Value::Either(parts) => format!("Either({})", list(parts, part)),
        Value::Both(parts) => format!("Both({})", list(parts, part)),
        Value::Named(name, inner) => format!("Named({name}, {})", part(*inner)),
    }
}

fn list<T: Copy>(items: &[T], describe: impl Fn(T) -> String) -> String {
    let mut parts: Vec<_> = items.iter().take(PARTS).map(|&item| describe(item)).collect();
    parts.extend((items.len() > PARTS).then(|| "…".to_owned()));
    parts.join(", ")
}
