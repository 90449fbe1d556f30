//! The operators that compute a type from another, and the tests that narrow a union.

use super::indexed;
use crate::facts::{Expr, Space, SymbolKind};
use crate::lang::javascript::Operator;
use crate::lang::javascript::extract::functions::THIS;
use crate::lang::javascript::extract::narrowing::PREDICATE;
use crate::resolve::*;

/// A promise of a promise may be declared to go on for ever.
const MAX_AWAITS: usize = 4;

pub fn operate<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
    let file = operation.file;
    let first = || operation.operand(r, 0);
    match Operator::from(operation.operator) {
        Operator::Object => {
            match operation.operands.first().map(|&operand| file.facts.expr(operand)) {
                Some(Expr::Symbol(id)) => r.generic_object(file.def(id)),
                _ => Value::Unknown,
            }
        }
        Operator::Documented => documented(r, operation),
        Operator::Element => file.rules.element(r, first(), file),
        Operator::Await => awaited(r, first()),
        Operator::Result => result(r, first(), file),
        Operator::This => {
            let parameters =
                r.signature(first(), file).map_or(&[][..], |(parameters, _)| parameters);
            if let Some(Value::Named(THIS, this)) = parameters.last() {
                **this
            } else {
                Value::Unknown
            }
        }
        Operator::Index => {
            let key = operation.operand(r, 1);
            r.map_choices(first(), |object| match key.choices() {
                keys if keys.iter().all(|key| matches!(key, Value::Text(_))) => {
                    r.either(keys.iter().map(|&key| property(r, object, key, file)))
                }
                _ => indexed(r, object, file).unwrap_or(Value::Unknown),
            })
        }
        Operator::Instance => operation.operand(r, 1),
        Operator::NotInstance => without(r, first(), r.aside(|| operation.operand(r, 1))),
        test @ (Operator::Guard | Operator::NotGuard) => {
            match r.aside(|| result(r, operation.operand(r, 1), file)) {
                Value::Named(PREDICATE, &tested) if test == Operator::NotGuard => {
                    without(r, first(), tested)
                }
                // A test for a shape adds to what is known.
                Value::Named(PREDICATE, &shape @ Value::Object(def, _))
                    if def.name().is_empty() && first().choices().len() == 1 =>
                {
                    Value::Both(r.slice(&[first(), shape]))
                }
                Value::Named(PREDICATE, &tested)
                    if matches!(tested, Value::Object(..) | Value::Either(_)) =>
                {
                    tested
                }
                _ => first(),
            }
        }
        test => filter_union(r, test, operation),
    }
}

/// A type that a JSDoc comment names. Comments often name a class that their file never imports.
fn documented<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
    let (file, Some(&named)) = (operation.file, operation.operands.get(1)) else {
        return Value::Unknown;
    };
    match (r.lookup(file, named), file.facts.expr(named)) {
        (Lookup::Missing, Expr::Name { name, .. }) => {
            let mut types =
                r.defs_named(file.facts.name(name), file).filter(|def| def.kind().is_type());
            match (types.next(), types.next()) {
                (Some(only), None) if only.kind() == SymbolKind::Class => {
                    r.infer();
                    Value::Object(only, &[])
                }
                _ => Value::Unknown,
            }
        }
        _ => match operation.operand(r, 0) {
            function @ Value::Callable(..) => r.construct(function, Arguments::none(file)),
            // The first name of a path was not imported either.
            Value::Foreign(_) if matches!(file.facts.expr(named), Expr::Member { .. }) => {
                Value::Unknown
            }
            class => r.instance(class),
        },
    }
}

fn property<'a>(
    r: &Resolver<'a>,
    object: Value<'a>,
    key: Value<'a>,
    from: &'a Source<'a>,
) -> Value<'a> {
    r.value_of(lookup(r, object, key, from))
}

fn lookup<'a>(
    r: &Resolver<'a>,
    object: Value<'a>,
    key: Value<'a>,
    from: &'a Source<'a>,
) -> Lookup<'a> {
    let Value::Text(name) = key else { return Lookup::Unknown };
    r.member(object, Query { name, space: Space::Value, from })
}

pub fn result<'a>(r: &Resolver<'a>, function: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    r.signature(function, from).map_or(Value::Unknown, |(_, result)| result)
}

pub fn awaited<'a>(r: &Resolver<'a>, value: Value<'a>) -> Value<'a> {
    let once = |value: Value<'a>| {
        let promised = r
            .ancestors_of(value)
            .into_iter()
            .find_map(|base| base.builtin_arguments("PromiseLike"));
        match (promised, value) {
            (Some(arguments), _) => nth(arguments, 0),
            // A foreign type may be a promise of its own making.
            (None, Value::Foreign(_)) if value.may_hold_our_types() => Value::Unknown,
            (None, _) => value,
        }
    };
    let mut value = value;
    for _ in 0..MAX_AWAITS {
        let inner = r.map_choices(value, once);
        if std::mem::replace(&mut value, inner) == inner {
            break;
        }
    }
    value
}

/// What an observable or a promise gives.
pub fn emitted<'a>(r: &Resolver<'a>, source: Value<'a>) -> Value<'a> {
    let items =
        r.ancestors_of(source).into_iter().find_map(|base| base.builtin_arguments("Observable"));
    let promised = || Some(awaited(r, source)).filter(|&value| value != source);
    items.map(|items| nth(items, 0)).or_else(promised).unwrap_or(Value::Unknown)
}

/// The alternatives of a union that pass a test. If none does, the test was not understood.
fn keep<'a>(r: &Resolver<'a>, union: Value<'a>, passes: impl Fn(Value<'a>) -> bool) -> Value<'a> {
    let Value::Either(choices) = union else { return union };
    let kept: Vec<_> =
        r.aside(|| choices.iter().copied().filter(|&choice| passes(choice)).collect());
    if kept.is_empty() { union } else { r.either(kept) }
}

fn without<'a>(r: &Resolver<'a>, union: Value<'a>, tested: Value<'a>) -> Value<'a> {
    let is_tested = |choice| {
        tested
            .choices()
            .iter()
            .any(|tested| matches!(*tested, Value::Object(def, _) if r.inherited_arguments(choice, def).is_some()))
    };
    keep(r, union, |choice| !is_tested(choice))
}

/// `typeof x === "…"`, `"name" in x` and `x.tag === "…"`, and their negations.
fn filter_union<'a>(r: &Resolver<'a>, test: Operator, operation: Operation<'a>) -> Value<'a> {
    let (file, second) = (operation.file, operation.operand(r, 1));
    let labels: Vec<_> =
        (1..operation.operands.len()).map(|index| operation.operand(r, index)).collect();
    let holds = matches!(test, Operator::Has | Operator::TypeOf | Operator::Tagged);
    keep(r, operation.operand(r, 0), |choice| match test {
        Operator::Has | Operator::HasNot => match lookup(r, choice, second, file) {
            Lookup::Missing => !holds,
            // The member may be optional.
            _ => true,
        },
        Operator::TypeOf | Operator::NotTypeOf => type_name(r, choice, file)
            .is_none_or(|name| labels.contains(&Value::Text(name)) == holds),
        _ => {
            let tag = property(r, choice, second, file);
            tag.choices().iter().any(|tag| {
                !matches!(tag, Value::Text(_))
                    || labels.iter().skip(1).any(|label| label == tag) == holds
            })
        }
    })
}

/// What `typeof` gives for a value.
fn type_name<'a>(r: &Resolver<'a>, value: Value<'a>, from: &'a Source<'a>) -> Option<&'static str> {
    Some(match (value, r.widened(value, from).builtin_name()) {
        (Value::Text("true" | "false"), _) => "boolean",
        (_, Some("String")) => "string",
        (_, Some("Number")) => "number",
        (_, Some("Boolean")) => "boolean",
        (_, Some("Symbol")) => "symbol",
        _ if r.signature(value, from).is_some() => "function",
        (Value::Object(..) | Value::Tuple(_), _) => "object",
        _ => return None,
    })
}

/// Whether a type parameter that `is_wanted` occurs in `value`.
pub fn mentions<'a>(value: Value<'a>, is_wanted: &impl Fn(Def<'a>) -> bool) -> bool {
    let any = |values: &[Value<'a>]| values.iter().any(|&value| mentions(value, is_wanted));
    match value {
        Value::Parameter(def) => is_wanted(def),
        Value::Object(_, parts)
        | Value::Tuple(parts)
        | Value::Either(parts)
        | Value::Both(parts) => any(parts),
        Value::Function(parameters, result) => any(parameters) || mentions(*result, is_wanted),
        _ => false,
    }
}

/// The result of `Promise.all`, which keeps each part of a tuple in its place.
pub fn all_awaited<'a>(r: &Resolver<'a>, promises: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    let each = |promise| awaited(r, promise);
    let results = match promises {
        Value::Tuple(parts) => Value::Tuple(r.collect(parts.iter().map(|&part| each(part)))),
        _ => r.builtin(from, "Array", &[each(from.rules.element(r, promises, from))]),
    };
    r.builtin(from, "Promise", &[results])
}
