//! The types of operators, patterns and literals.

use super::hierarchy::{arguments_of, our_type};
use super::members::{derefs, generic_holder, projected};
use super::standard;
use crate::facts::{Expr, Space, SymbolKind};
use crate::lang::rust::Operator;
use crate::resolve::{Def, Hit, Lookup, Operation, Query, Resolver, Source, Value, nth};

/// How far into a type's arguments two descriptions of it are merged.
const MAX_MERGE_DEPTH: u32 = 5;

pub fn operate<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
    let (file, second) = (operation.file, || operation.operand(r, 1));
    if operation.operator == Operator::Fields {
        return fields(r, operation);
    }
    if operation.operator == Operator::Static {
        return static_in_macro(r, operation);
    }
    let first = operation.operand(r, 0);
    match Operator::from(operation.operator) {
        Operator::Parameter => first
            .known()
            .unwrap_or_else(|| foreign_parameter(r, operation).unwrap_or(Value::Unknown)),
        Operator::Merge => {
            (1..operation.operands.len()).fold(first, |known, index| {
                match has_holes(known, MAX_MERGE_DEPTH) {
                    true => merge(r, known, operation.operand(r, index), MAX_MERGE_DEPTH),
                    false => known,
                }
            })
        }
        Operator::Complete | Operator::Cast if !has_holes(first, MAX_MERGE_DEPTH) => first,
        Operator::Complete => {
            r.infer();
            match second().builtin_arguments("Collected") {
                Some(item) if first != Value::Unknown => {
                    collected(r, first, nth(item, 0), MAX_MERGE_DEPTH)
                }
                _ => merge(r, first, second(), MAX_MERGE_DEPTH),
            }
        }
        // A reference, which is erased, may be cast to a pointer.
        Operator::Cast => match second() {
            value if value.builtin_name() == Some("pointer") => {
                merge(r, first, value, MAX_MERGE_DEPTH)
            }
            value => merge(r, first, r.builtin(file, "pointer", &[value]), MAX_MERGE_DEPTH),
        },
        operator => r.map_choices(first, |first| match operator {
            Operator::Value => match first {
                Value::Type(&unit @ Value::Object(def, _)) if def.parameters().is_empty() => unit,
                _ => first,
            },
            Operator::Literal => literal(r, first, operation),
            Operator::Position => position(r, first, second(), file),
            Operator::Fill => fill(r, first, operation),
            Operator::Element => element(r, first, file),
            Operator::Await => through_derefs(r, first, ("Future", "Output"), file),
            Operator::Try => tried(r, first, file),
            Operator::Unwrap => unwrapped(r, first, file),
            Operator::Deref => dereferenced(r, first, file),
            Operator::Index => index(r, first, second, file),
            _ => {
                let named = standard::OPERATORS
                    .iter()
                    .find(|&&(each, _)| operator == Operator::Calculation(each));
                let output = named
                    .filter(|_| our_type(first).is_some() || matches!(first, Value::Parameter(_)));
                output.map_or(first, |&(_, name)| {
                    projected(r, first, (name, "Output"), file).unwrap_or(Value::Unknown)
                })
            }
        }),
    }
}

/// What an operation gives that no stub describes.
fn unseen<'a>(r: &Resolver<'a>, operand: Value<'a>) -> Value<'a> {
    r.value_of(r.foreign_member(operand, ""))
}

fn through_derefs<'a>(
    r: &Resolver<'a>,
    value: Value<'a>,
    item: (&'a str, &'a str),
    from: &'a Source<'a>,
) -> Value<'a> {
    derefs(r, value, from)
        .find_map(|step| projected(r, step, item, from))
        .unwrap_or_else(|| unseen(r, value))
}

pub fn element<'a>(r: &Resolver<'a>, sequence: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    through_derefs(r, sequence, ("IntoIterator", "Item"), from)
}

/// The value inside an `Option`, a `Result` or a `Poll`.
fn unwrapped<'a>(r: &Resolver<'a>, value: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    let value = standard::lookalike(r, value, from).unwrap_or(value);
    match value.builtin_name() {
        Some("Option" | "Result" | "Poll" | "Mapped") => nth(arguments_of(value), 0),
        Some("AnyGuard") => r.builtin(from, "Guard", arguments_of(value)),
        _ => unseen(r, value),
    }
}

/// `?` on a `Poll` reaches the `Result` inside it.
fn tried<'a>(r: &Resolver<'a>, value: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    let Some(ready) = value.builtin_arguments("Poll").map(|arguments| nth(arguments, 0)) else {
        return unwrapped(r, value, from);
    };
    let inner = match ready.builtin_arguments("Option") {
        Some(item) => r.builtin(from, "Option", &[unwrapped(r, nth(item, 0), from)]),
        None => unwrapped(r, ready, from),
    };
    r.builtin(from, "Poll", &[inner])
}

fn dereferenced<'a>(r: &Resolver<'a>, value: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    match value.builtin_name() {
        Some("pointer") => nth(arguments_of(value), 0),
        // The operand was most likely a reference to the collection.
        Some("Vec" | "VecDeque" | "array" | "String" | "BTreeMap" | "BTreeSet") => value,
        _ => projected(r, value, ("Deref", "Target"), from).unwrap_or(value),
    }
}

fn index<'a>(
    r: &Resolver<'a>,
    container: Value<'a>,
    key: impl Fn() -> Value<'a>,
    from: &'a Source<'a>,
) -> Value<'a> {
    let is_range = || r.aside(&key).builtin_name() == Some("Range");
    let found = derefs(r, container, from).find_map(|step| match step.builtin_name() {
        Some("slice") if is_range() => Some(step),
        _ => projected(r, step, ("Index", "Output"), from),
    });
    found.unwrap_or_else(|| unseen(r, container))
}

/// The struct or the variant that a literal or a pattern names, with the type arguments that are known.
fn fields<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
    let Some(&path) = operation.operands.first() else { return Value::Unknown };
    let found = r.lookup(operation.file, path);
    let twins =
        if let Lookup::Several(twins) = found { twins } else { std::slice::from_ref(&found) };
    let shape = |&found: &Lookup<'a>| match found.hits().first() {
        Some(hit) if hit.def.kind() == SymbolKind::Variant => {
            Value::Object(hit.def, arguments_of(r.held_by(*hit)))
        }
        _ => r.instance(r.value_of(found)),
    };
    r.map_choices(r.either(twins.iter().map(shape)), |shape| match shape {
        Value::Object(def, _)
            if operation.operands.len() > 1
                && generic_holder(def).type_parameters().next().is_some() =>
        {
            r.map_choices(operation.operand(r, 1), |matched| {
                match upcast(r, matched, generic_holder(def)) {
                    Some(arguments) => Value::Object(def, arguments),
                    None if def.is_stub() => Value::Object(def, r.slice(&[unseen(r, matched); 2])),
                    None => shape,
                }
            })
            .known()
            .unwrap_or(shape)
        }
        Value::Foreign(_) if operation.operands.len() > 1 => unseen(r, operation.operand(r, 1)),
        _ => shape,
    })
}

/// Foreign code that was given none of our types hands none to a closure.
fn foreign_parameter<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Option<Value<'a>> {
    let (file, facts) = (operation.file, operation.file.facts);
    let Expr::ParameterOf { function, .. } = facts.expr(*operation.operands.first()?) else {
        return None;
    };
    let Expr::Expected { call, .. } = facts.expr(function) else { return None };
    let Expr::Call { callee, arguments } = facts.expr(call) else { return None };
    let is_foreign =
        |value: Value<'a>| matches!(value, Value::Function(..)) || !value.may_hold_our_types();
    let callee =
        Some(r.value(file, callee)).filter(|callee| matches!(callee, Value::Foreign(_)))?;
    (is_foreign(callee) && r.values(file, arguments).iter().copied().all(is_foreign))
        .then(|| r.foreign(""))
}

/// A macro such as `thread_local!` wraps the type that is written for a static.
fn static_in_macro<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
    let (file, written) = (operation.file, operation.operand(r, 0));
    let Some(&path) = operation.operands.get(1) else { return written };
    match r.lookup(file, path).hits().first().map(|&hit| r.held_by(hit)) {
        Some(Value::Object(wrapper, _)) => Value::Object(wrapper, r.slice(&[written])),
        _ if file.facts.last_name(path).is_some_and(|name| name.ends_with("_local")) => {
            r.builtin(file, "LocalKey", &[written])
        }
        _ => written,
    }
}

/// The arguments of `wanted` in a value that is one, dereferences to one or implements it.
pub fn upcast<'a>(r: &Resolver<'a>, value: Value<'a>, wanted: Def<'a>) -> Option<&'a [Value<'a>]> {
    derefs(r, value, wanted.file).find_map(|step| match step {
        Value::Object(def, arguments) if def == wanted => Some(arguments),
        _ if wanted.kind() == SymbolKind::Trait => {
            super::hierarchy::trait_arguments(r, step, wanted)
        }
        _ => None,
    })
}

fn position<'a>(
    r: &Resolver<'a>,
    whole: Value<'a>,
    number: Value<'a>,
    from: &'a Source<'a>,
) -> Value<'a> {
    let Value::Text(number) = number else { return Value::Unknown };
    let index = |count: usize| {
        number.parse::<isize>().ok().and_then(|index| match index < 0 {
            true => count.checked_add_signed(index),
            false => usize::try_from(index).ok(),
        })
    };
    let found = derefs(r, whole, from).find_map(|step| match step {
        Value::Tuple(parts) => Some(nth(parts, index(parts.len())?)),
        Value::Object(def, arguments) => {
            let field = def.parameters().get(index(def.parameters().len())?)?;
            Some(r.substitute(
                r.value(def.file, field.value),
                &r.bind(generic_holder(def), arguments),
            ))
        }
        _ => None,
    });
    found.unwrap_or_else(|| unseen(r, whole))
}

/// A generic struct learns its arguments from the values of its fields.
fn literal<'a>(r: &Resolver<'a>, shape: Value<'a>, operation: Operation<'a>) -> Value<'a> {
    let Value::Object(def, written) = shape else { return shape };
    let (holder, file) = (generic_holder(def), operation.file);
    if holder.type_parameters().next().is_none() || def == holder && !written.is_empty() {
        return Value::Object(holder, written);
    }
    let mut bindings = Vec::new();
    for &operand in operation.arguments(1).exprs {
        let (Expr::Named { name, value }, Some(members)) =
            (file.facts.expr(operand), def.members())
        else {
            continue;
        };
        for field in r.defined_in(
            members,
            Query { name: file.facts.name(name), space: Space::Value, from: file },
        ) {
            let declared = r.held_by(Hit::from(field));
            if has_holes(declared, MAX_MERGE_DEPTH) {
                r.unify(declared, r.value(file, value), &mut bindings, file);
            }
        }
    }
    r.substitute(r.generic_object(holder), &bindings)
}

/// An empty collection, after `push` or `insert` was given these values.
fn fill<'a>(r: &Resolver<'a>, collection: Value<'a>, operation: Operation<'a>) -> Value<'a> {
    let collection = standard::lookalike(r, collection, operation.file).unwrap_or(collection);
    let (Value::Object(def, _), Some(_)) = (collection, collection.builtin_name()) else {
        return collection;
    };
    let given = operation.operands.len();
    let first = given.saturating_sub(def.type_parameters().count()).max(1);
    let arguments = r.collect((first..given).map(|index| operation.operand(r, index)));
    merge(r, collection, Value::Object(def, arguments), MAX_MERGE_DEPTH)
}

/// What `collect` makes of items of one type, when `wanted` is asked of it.
fn collected<'a>(r: &Resolver<'a>, wanted: Value<'a>, item: Value<'a>, depth: u32) -> Value<'a> {
    let Value::Object(def, _) = item else { return filled_with(r, wanted, item) };
    match standard::lookalike(r, wanted, def.file).unwrap_or(wanted) {
        Value::Object(outer, &[inner, ..])
            if depth > 0 && (outer.is_builtin("Result") || outer.is_builtin("Option")) =>
        {
            Value::Object(
                outer,
                r.slice(&[collected(r, inner, nth(arguments_of(item), 0), depth - 1)]),
            )
        }
        _ => filled_with(r, wanted, item),
    }
}

fn filled_with<'a>(r: &Resolver<'a>, wanted: Value<'a>, item: Value<'a>) -> Value<'a> {
    let arguments = match (arguments_of(wanted), item) {
        ([_, _], Value::Tuple(pair)) => pair,
        ([_], _) => r.slice(&[item]),
        _ => return wanted,
    };
    match wanted {
        Value::Object(def, _) if def.is_stub() && !def.is_builtin("Box") => {
            merge(r, wanted, Value::Object(def, arguments), MAX_MERGE_DEPTH)
        }
        Value::Foreign(_) => r.with_arguments(wanted, arguments),
        _ => wanted,
    }
}

/// A parameter may be one that nothing has bound, so anything more definite is better.
fn is_hole(value: Value<'_>) -> bool {
    match value {
        Value::Unknown | Value::Nothing | Value::Parameter(_) => true,
        Value::Foreign(foreign) => foreign.name.is_empty(),
        _ => false,
    }
}

fn has_holes(value: Value<'_>, depth: u32) -> bool {
    let any =
        |parts: &[Value<'_>]| depth > 0 && parts.iter().any(|&part| has_holes(part, depth - 1));
    match value {
        Value::Object(def, []) => def.type_parameters().next().is_some(),
        Value::Tuple(parts) => any(parts),
        Value::Function(parameters, result) => any(parameters) || any(std::slice::from_ref(result)),
        _ => is_hole(value) || any(arguments_of(value)),
    }
}

/// Fills the holes in one description of a type from another.
fn merge<'a>(r: &Resolver<'a>, known: Value<'a>, other: Value<'a>, depth: u32) -> Value<'a> {
    let all = |known: &[Value<'a>], other: &[Value<'a>]| {
        r.collect(
            (0..known.len().max(other.len()))
                .map(|index| merge(r, nth(known, index), nth(other, index), depth - 1)),
        )
    };
    match (known, other) {
        (_, Value::Unknown | Value::Nothing) => known,
        (_, Value::Parameter(def)) if def.is_stub() => known,
        (Value::Parameter(def), _) if !def.is_stub() && is_hole(other) => known,
        _ if is_hole(known) => other,
        _ if depth == 0 => known,
        (Value::Object(def, known), Value::Object(same, other)) if def == same => {
            Value::Object(def, all(known, other))
        }
        (Value::Tuple(known), Value::Tuple(other)) => Value::Tuple(all(known, other)),
        _ => known,
    }
}
