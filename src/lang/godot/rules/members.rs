//! The members of scripts and of the engine's objects.
//!
//! The engine's classes are foreign values. A value that is only declared to be of such a class may have any
//! script, so a member of it is undecided.

use super::standard;
use crate::facts::{Space, SymbolId, SymbolKind};
use crate::resolve::*;

/// The listed symbol that stands for the class of a script with no `class_name`.
pub const NAMELESS: &str = "<script>";

/// A name that more files define is not searched for in subclasses.
const MAX_NAMESAKES: usize = 256;

/// The class that a file is, if it is a script.
pub fn of_script<'a>(file: &'a Source<'a>) -> Option<Def<'a>> {
    Some(file.def(SymbolId::from(0))).filter(|def| def.kind() == SymbolKind::Class)
}

/// An object of exactly this class of the engine.
pub fn without_script<'a>(r: &Resolver<'a>, name: &'a str) -> Value<'a> {
    Value::Foreign(r.alloc(Foreign { name, arguments: &[Value::Nothing], is_instance: true }))
}

/// A method of the engine that gives `result`.
pub fn giving<'a>(r: &Resolver<'a>, result: Value<'a>) -> Lookup<'a> {
    Lookup::Other(Value::Function(&[], r.alloc(result)))
}

/// What the scripts in the ancestry of `receiver` declare. It is `Unknown` if one of them is not in sight.
pub fn declared<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    Lookup::first(r.ancestors_of(r.instance_or_same(receiver)).into_iter().map(|ancestor| {
        match ancestor {
            Value::Unknown => Lookup::Unknown,
            _ => r.own_member(ancestor, receiver, query),
        }
    }))
}

/// `Space::Provided` is for a name that a scene gives to an object of exactly this class.
pub fn member<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let outside = Lookup::Other(Value::Unknown);
    match (receiver, r.instance_or_same(receiver)) {
        (Value::Foreign(foreign), _) => of_engine(r, *foreign, query),
        (_, Value::Object(def, _)) if def.kind() == SymbolKind::Enum => {
            declared(r, receiver, query).or_else(|| outside)
        }
        (Value::Type(&object), _) if query.name == "new" => {
            match declared(r, object, Query { name: "_init", ..query }) {
                Lookup::Symbols(&[hit, ..]) => {
                    r.symbols([Hit { receiver: Some(r.alloc(receiver)), ..hit }])
                }
                _ => giving(r, object),
            }
        }
        (_, Value::Super(_)) => declared(r, receiver, query).or_else(|| outside),
        (_, Value::Object(class, _) | Value::Parameter(class)) => {
            declared(r, receiver, query).or_else(|| match query.name {
                "duplicate" => giving(r, receiver),
                _ if query.space == Space::Provided => outside,
                name if standard::is_common_member(name) => outside,
                _ if is_in_subclass(r, class, query) => Lookup::Unknown,
                // The engine may have it, but a scene seldom calls the engine, and a name that is gone must be noticed.
                name if of_script(query.from).is_none()
                    || r.defs_named(name, query.from).next().is_none() =>
                {
                    Lookup::Missing
                }
                _ => outside,
            })
        }
        // A function or a lambda is a `Callable`.
        _ => outside,
    }
}

fn is_in_subclass<'a>(r: &Resolver<'a>, class: Def<'a>, query: Query<'a>) -> bool {
    let inherits =
        |owner| r.aside(|| r.inherited_arguments(Value::Object(owner, &[]), class)).is_some();
    let mut owners = r.defs_named(query.name, query.from).filter_map(Def::parent);
    owners.by_ref().take(MAX_NAMESAKES).any(inherits) || owners.next().is_some()
}

fn of_engine<'a>(r: &Resolver<'a>, foreign: Foreign<'a>, query: Query<'a>) -> Lookup<'a> {
    let is_class = !foreign.is_instance && foreign.name.starts_with(char::is_uppercase);
    if is_class && query.name == "new" {
        return giving(r, without_script(r, foreign.name));
    }
    if let Some(result) = from_collection(r, foreign, query.name) {
        return giving(r, result);
    }

    // Which value type it is makes no difference.
    let is_value = standard::is_value_type(foreign.name);
    if is_value && !standard::holds_objects(foreign.name) {
        return Lookup::Other(r.instance(r.foreign(foreign.name)));
    }

    let has_no_script = is_class || is_value || foreign.arguments == [Value::Nothing];
    if has_no_script || standard::is_common_member(query.name) {
        Lookup::Other(Value::Unknown)
    } else {
        Lookup::Unknown
    }
}

/// The result of a method that hands out what an array or a dictionary holds.
fn from_collection<'a>(
    r: &Resolver<'a>,
    collection: Foreign<'a>,
    method: &str,
) -> Option<Value<'a>> {
    let item = nth(collection.arguments, usize::from(collection.name == "Dictionary"));
    let array = |item| r.instance(r.with_arguments(r.foreign("Array"), r.slice(&[item])));

    Some(match (collection.name, method) {
        ("Array", "front" | "back" | "pop_front" | "pop_back" | "pop_at" | "pick_random")
        | ("Array" | "Dictionary", "get") => item,
        ("Array" | "Dictionary", "duplicate" | "filter" | "slice") => {
            Value::Foreign(r.alloc(collection))
        }
        ("Dictionary", "values") => array(item),
        ("Dictionary", "keys") => array(nth(collection.arguments, 0)),
        _ => return None,
    })
}
