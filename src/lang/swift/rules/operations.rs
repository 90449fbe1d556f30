//! The values of the operations that the extractor writes.

use super::conversions::{as_function, unlabelled, unwrapped, wrapped};
use super::{calls, hierarchy};
use crate::facts::{Expr, SymbolKind};
use crate::lang::swift::Operator;
use crate::resolve::*;

pub fn value<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
    let (from, operand) = (operation.file, |index| operation.operand(r, index));
    let number = |index| {
        if let Value::Text(digits) = operand(index) { digits.parse().unwrap_or(0) } else { 0 }
    };
    let first = operation.operands.first().copied().unwrap_or_default();
    match (Operator::from(operation.operator), from.facts.expr(first)) {
        (Operator::OwnType, Expr::Symbol(extension)) => {
            hierarchy::own_value(r, from.def(extension))
        }
        (Operator::Own, Expr::Symbol(holder)) => {
            match (operand(1), nth(r.bounds(hierarchy::own_value(r, from.def(holder))), 0)) {
                (Value::Object(named, []), own @ Value::Object(def, _))
                    if named == def && !hierarchy::is_protocol(own) =>
                {
                    own
                }
                (named, _) => named,
            }
        }

        (Operator::Expected, Expr::Call { callee, arguments }) => {
            let arguments = Arguments { file: from, exprs: from.facts.list(arguments) };
            calls::expected(r, r.value(from, callee), arguments, number(1))
        }
        (Operator::Unwrap, _) => unwrapped(r, operand(0)),
        (Operator::Optional, _) => optional(r, operand(0), from),
        (Operator::Implied, _) => r.type_of(operand(0)),
        (Operator::Coalesce, _) => {
            let (present, fallback) = (unwrapped(r, operand(0)), operand(1));
            let value = one_of(r, &[present, unwrapped(r, fallback)], from);
            if wrapped(r, fallback).is_some() { optional(r, value, from) } else { value }
        }
        (Operator::OneOf, _) => one_of(r, &operation.values(r), from),
        // An operator of ours may give anything.
        (Operator::Arithmetic, _) => match one_of(r, &operation.values(r), from) {
            Value::Object(def, _) if def.is_ours() && operand(0) != operand(1) => Value::Unknown,
            Value::Foreign(foreign) if foreign.arguments.is_empty() => r.foreign(""),
            value => value,
        },
        (Operator::Element, _) => element(r, operand(0), from),
        (Operator::Item, _) => match unwrapped(r, operand(0)) {
            // The items of a set of options have its own type.
            options @ Value::Object(def, []) if is_a(r, options, "OptionSet", def.file) => options,
            options @ Value::Foreign(Foreign { arguments: [], .. }) => options,
            collection => {
                literal_item(r, collection, from).unwrap_or_else(|| element(r, collection, from))
            }
        },
        (Operator::Part, _) => part(r, unwrapped(r, operand(0)), number(1)),
        (Operator::Parameter, _) => {
            r.infer();
            match as_function(r, operand(0)) {
                Some(Value::Function(parameters, _)) => spread(r, parameters, number(1), number(2)),
                _ => outside_part(r, unwrapped(r, operand(0))),
            }
        }
        (Operator::Result, _) => match as_function(r, operand(0)) {
            Some(Value::Function(_, result)) => *result,
            _ => Value::Unknown,
        },
        (Operator::Payload, _) => match r.lookup(from, first) {
            Lookup::Symbols([case, ..]) if case.def.kind() == SymbolKind::Variant => {
                let types: Vec<_> = case
                    .def
                    .parameters()
                    .iter()
                    .map(|each| r.parameter_type(*case, each))
                    .collect();
                spread(r, &types, number(1), number(2))
            }
            _ => outside_part(r, operand(0)),
        },
        (Operator::Bound, _) => operand(0)
            .builtin_arguments("Binding")
            .map_or(operand(0), |arguments| nth(arguments, 0)),
        _ => Value::Unknown,
    }
}

pub fn symbols<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Option<Lookup<'a>> {
    let from = operation.file;
    let (&[call, label], Operator::Label) =
        (operation.operands, Operator::from(operation.operator))
    else {
        return None;
    };
    let (Expr::Call { callee, arguments }, Value::Text(label)) =
        (from.facts.expr(call), r.value(from, label))
    else {
        return None;
    };
    let arguments = Arguments { file: from, exprs: from.facts.list(arguments) };
    calls::filled_property(r, r.value(from, callee), arguments, label).found()
}

/// What the initialiser takes by which a type of ours can be written as an array.
fn literal_item<'a>(
    r: &Resolver<'a>,
    collection: Value<'a>,
    from: &'a Source<'a>,
) -> Option<Value<'a>> {
    calls::initializers(r, collection, from).hits().iter().find_map(|&hit| {
        match hit.def.parameters() {
            [only] if hit.def.file.facts.name(only.name) == "arrayLiteral" => {
                Some(r.parameter_type(hit, only))
            }
            _ => None,
        }
    })
}

fn is_a<'a>(r: &Resolver<'a>, value: Value<'a>, protocol: &str, from: &'a Source<'a>) -> bool {
    hierarchy::of(r, value, from).iter().any(|ancestor| ancestor.builtin_name() == Some(protocol))
}

fn optional<'a>(r: &Resolver<'a>, value: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    match value {
        Value::Unknown | Value::Foreign(Foreign { name: "", .. }) => value,
        _ => r.builtin(from, "Optional", &[unwrapped(r, value)]),
    }
}

/// The type of an expression that is any one of these values. All have one type, which the most telling shows.
fn one_of<'a>(r: &Resolver<'a>, values: &[Value<'a>], from: &'a Source<'a>) -> Value<'a> {
    let vagueness = |value: &Value<'a>| match *value {
        Value::Nothing => 4,
        Value::Unknown => 3,
        Value::Foreign(Foreign { name: "", .. }) => 1,
        _ if value.builtin_name().is_some_and(|name| name.ends_with("Literal")) => 2,
        _ => 0,
    };
    let best = values.iter().copied().min_by_key(vagueness).unwrap_or(Value::Unknown);
    let is_other_class = |value: &Value<'a>| match (unwrapped(r, best), unwrapped(r, *value)) {
        (Value::Object(one, _), Value::Object(other, _)) => {
            one != other && !(one.is_stub() && other.is_stub()) && vagueness(value) == 0
        }
        _ => false,
    };
    if values.iter().any(is_other_class) {
        let is_shared = |ancestor: &&Value<'a>| {
            values.iter().all(|&value| hierarchy::of(r, value, from).contains(ancestor))
        };
        return hierarchy::of(r, best, from)
            .iter()
            .find(is_shared)
            .copied()
            .unwrap_or(Value::Unknown);
    }
    if values.contains(&Value::Unknown) {
        r.infer();
        // A literal takes the type of whatever stands beside it.
        if vagueness(&best) > 0 {
            return Value::Unknown;
        }
    }
    if values.contains(&Value::Nothing) && best != Value::Nothing {
        optional(r, best, from)
    } else {
        best
    }
}

pub fn element<'a>(r: &Resolver<'a>, sequence: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    let sequence = unwrapped(r, sequence);
    hierarchy::member_type(r, sequence, "Element", from)
        .known()
        .unwrap_or_else(|| outside_part(r, sequence))
}

fn part<'a>(r: &Resolver<'a>, tuple: Value<'a>, index: usize) -> Value<'a> {
    match tuple {
        Value::Tuple(parts) => unlabelled(nth(parts, index)),
        _ => outside_part(r, tuple),
    }
}

/// The value of one of `count` names that take these values, or the parts of the only one.
fn spread<'a>(r: &Resolver<'a>, values: &[Value<'a>], index: usize, count: usize) -> Value<'a> {
    match *values {
        [tuple] if count > 1 => part(r, tuple, index),
        [_, _, ..] if count == 1 => Value::Unknown,
        _ => nth(values, index),
    }
}

/// What an outside value holds is outside too, unless it was given one of our types.
fn outside_part<'a>(r: &Resolver<'a>, whole: Value<'a>) -> Value<'a> {
    if matches!(whole, Value::Foreign(_)) && !whole.may_hold_our_types() {
        r.foreign("")
    } else {
        Value::Unknown
    }
}
