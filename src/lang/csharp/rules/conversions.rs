//! Implicit conversions, and the types of arithmetic.

use crate::facts::{Space, SymbolKind};
use crate::lang::csharp::{ARRAY, INTEGER, NULLABLE, POINTER, REFERENCE, ZERO};
use crate::resolve::*;

/// Each number with the nearest ones that it widens to.
const WIDENINGS: [(&str, &[&str]); 14] = [
    ("SByte", &["Int16"]),
    ("Byte", &["Int16", "UInt16"]),
    ("Int16", &["Int32"]),
    ("Char", &["UInt16"]),
    ("UInt16", &["Int32", "UInt32"]),
    ("Int32", &["IntPtr"]),
    ("UInt32", &["Int64", "UIntPtr"]),
    ("IntPtr", &["Int64"]),
    ("UIntPtr", &["UInt64"]),
    ("Int64", &["Single", "Decimal"]),
    ("UInt64", &["Single", "Decimal"]),
    ("Single", &["Double"]),
    ("Double", &[]),
    ("Decimal", &[]),
];

fn is_literal(value: Value<'_>) -> bool {
    matches!(value.builtin_name(), Some(ZERO | INTEGER))
}

/// The name of a value's type, if that is a number.
fn number(value: Value<'_>) -> Option<&str> {
    let name = if is_literal(value) { "Int32" } else { value.builtin_name()? };
    WIDENINGS.iter().any(|(number, _)| *number == name).then_some(name)
}

fn widens(from: &str, to: &str) -> bool {
    let mut nearest =
        WIDENINGS.iter().filter(|(number, _)| *number == from).flat_map(|(_, wider)| *wider);
    from == to || nearest.any(|wider| widens(wider, to))
}

/// The classes that the prelude declares as structs, since nothing extends them.
const SEALED_CLASSES: [&str; 10] = [
    ARRAY,
    "AsyncLocal",
    "Expression",
    "ImmutableDictionary",
    "ImmutableList",
    "LinkedListNode",
    "String",
    "StringBuilder",
    "Uri",
    "WeakReference",
];

pub fn is_value_type(value: Value<'_>) -> bool {
    matches!(value, Value::Object(def, _) if matches!(def.kind(), SymbolKind::Struct | SymbolKind::Enum))
        && value.builtin_name().is_none_or(|name| !SEALED_CLASSES.contains(&name))
}

/// What a value of the prelude's type `name` wraps, or else the value itself.
pub fn unwrapped<'a>(value: Value<'a>, name: &str) -> Value<'a> {
    value.builtin_arguments(name).map_or(value, |inner| nth(inner, 0))
}

/// How an argument fits, where that is not a matter of subtypes.
pub fn fit<'a>(r: &Resolver<'a>, argument: Value<'a>, parameter: Value<'a>) -> Option<Fit> {
    let standard = standard_fit(argument, parameter, |from, to, file| r.fit(from, to, file));
    let is_declared = standard.is_none_or(|fit| fit == Fit::No)
        && has_declared_conversion(r, argument, parameter);
    if is_declared { Some(Fit::Converted) } else { standard }
}

/// `inner_fit` judges what a nullable type wraps.
fn standard_fit<'a>(
    argument: Value<'a>,
    parameter: Value<'a>,
    inner_fit: impl Fn(Value<'a>, Value<'a>, &'a Source<'a>) -> Fit,
) -> Option<Fit> {
    let when = |holds, fit| if holds { fit } else { Fit::No };
    match (argument.builtin_arguments(REFERENCE), parameter.builtin_arguments(REFERENCE)) {
        (Some(given), Some(wanted)) => return Some(identity(nth(given, 0), nth(wanted, 0))),
        (Some(_), None) => return Some(when(parameter == Value::Unknown, Fit::Maybe)),
        (None, Some(_)) => return Some(Fit::No),
        (None, None) => {}
    }
    let Value::Object(wanted, inner) = parameter else { return None };
    Some(match (argument, number(argument), number(parameter)) {
        (_, Some(given), Some(wanted)) if given == wanted => Fit::Same,
        (_, Some(given), Some(wanted)) => {
            when(widens(given, wanted) || is_literal(argument) && wanted != "Char", Fit::Widened)
        }
        _ if argument.builtin_name() == Some(ZERO) && wanted.kind() == SymbolKind::Enum => {
            Fit::Converted
        }
        (Value::Nothing, ..) if wanted.is_builtin(NULLABLE) || wanted.is_builtin(POINTER) => {
            Fit::Widened
        }
        (Value::Nothing, ..) if is_value_type(parameter) => Fit::No,
        _ if wanted.is_builtin(NULLABLE) && argument != parameter => {
            inner_fit(unwrapped(argument, NULLABLE), nth(inner, 0), wanted.file).min(Fit::Widened)
        }
        _ if wanted.is_builtin(POINTER) && argument.builtin_name() == Some(POINTER) => {
            let pointee = nth(inner, 0);
            identity(unwrapped(argument, POINTER), pointee)
                .max(when(pointee.is_void(), Fit::Widened))
        }
        (Value::Tuple(_), ..)
            if !wanted.is_builtin("Object") && wanted.kind() != SymbolKind::Interface =>
        {
            Fit::No
        }
        _ => return None,
    })
}

/// A variable that is passed by reference must have the very type of its parameter.
fn identity<'a>(given: Value<'a>, wanted: Value<'a>) -> Fit {
    match given {
        _ if given == wanted => Fit::Same,
        _ if !may_be_same(given, wanted) => Fit::No,
        Value::Object(..) | Value::Foreign(Foreign { is_instance: true, .. }) => Fit::Widened,
        _ => Fit::Maybe,
    }
}

/// Whether either type declares an `implicit operator` that leads from the one to the other.
fn has_declared_conversion<'a>(
    r: &Resolver<'a>,
    argument: Value<'a>,
    parameter: Value<'a>,
) -> bool {
    if matches!(parameter, Value::Parameter(_)) {
        return false;
    }

    let mut operators = [argument, parameter].into_iter().flat_map(|it| implicit_operators(r, it));
    let is_declared = operators.any(|&operator| {
        let Some(taken) = operator.def.parameters().first() else { return false };
        converts_plainly(r, argument, r.parameter_type(operator, taken))
            && converts_plainly(r, r.held_by(operator), parameter)
    });

    // A subtype is passed as it is.
    match parameter {
        Value::Object(base, _) => is_declared && r.inherited_arguments(argument, base).is_none(),
        _ => is_declared,
    }
}

fn implicit_operators<'a>(r: &Resolver<'a>, owner: Value<'a>) -> &'a [Hit<'a>] {
    let Value::Object(def, _) = owner else { return &[] };
    r.inherited_member(owner, Query { name: "op_Implicit", space: Space::Call, from: def.file })
        .hits()
}

/// Whether a standard conversion leads from one type to another. A declared one never follows another.
fn converts_plainly<'a>(r: &Resolver<'a>, from: Value<'a>, to: Value<'a>) -> bool {
    let wrapped_fit = |from: Value<'a>, to: Value<'a>, _| {
        let otherwise = if from == to { Fit::Same } else { Fit::No };
        standard_fit(from, to, |_, _, _| Fit::No).unwrap_or(otherwise)
    };

    match (standard_fit(from, to, wrapped_fit), to) {
        (Some(fit), _) => fit > Fit::Maybe,
        (None, Value::Object(def, _)) => {
            from == Value::Nothing || r.inherited_arguments(from, def).is_some()
        }
        (None, Value::Parameter(_)) => true,
        (None, _) => {
            matches!(from, Value::Foreign(Foreign { is_instance: true, .. })) && from == to
        }
    }
}

/// The type of a sum, a product or a bitwise operation that no type declares.
pub fn arithmetic<'a>(r: &Resolver<'a>, operands: &[Value<'a>], from: &'a Source<'a>) -> Value<'a> {
    let is_kept =
        |operand: &&Value<'a>| matches!(operand, Value::Object(..)) && number(**operand).is_none();
    let string = operands.iter().find(|operand| operand.builtin_name() == Some("String"));
    // Enumerations, pointers, delegates and truth values keep their type.
    if let Some(&kept) = string.or_else(|| operands.iter().find(is_kept)) {
        return kept;
    }
    if operands.iter().any(|&operand| number(operand).is_none()) {
        return if operands.iter().any(|operand| operand.may_hold_our_types()) {
            Value::Unknown
        } else {
            r.foreign("")
        };
    }
    let variables: Vec<_> = operands
        .iter()
        .filter(|&&each| !is_literal(each))
        .filter_map(|&each| number(each))
        .collect();
    let results =
        ["Int32", "UInt32", "IntPtr", "UIntPtr", "Int64", "UInt64", "Single", "Double", "Decimal"];
    let result = results
        .into_iter()
        .find(|result| variables.iter().all(|variable| widens(variable, result)));
    r.builtin(from, if variables.is_empty() { INTEGER } else { result.unwrap_or("Int64") }, &[])
}
