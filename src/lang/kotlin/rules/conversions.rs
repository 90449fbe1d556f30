//! How a value fits a declared type.

use super::arguments::{self, takes, without_receiver};
use super::standard;
use crate::lang::java::rules::conversions::box_name;
use crate::resolve::*;

/// The shared judgement forgives most type arguments, but extensions are often told apart by nothing else.
pub fn strict_fit<'a>(
    r: &Resolver<'a>,
    value: Value<'a>,
    declared: Value<'a>,
    from: &'a Source<'a>,
) -> Fit {
    let fit = r.fit(value, declared, from);
    let of_argument =
        |(&given, &wanted): (&Value<'a>, &Value<'a>)| match (given, r.fit(given, wanted, from)) {
            (_, Fit::Converted) if box_name(given).is_some() => Fit::No,
            // The parameter of a class may stand for a `*`, or for what was not inferred.
            (Value::Parameter(def), Fit::No)
                if def.parent().is_some_and(|owner| owner.kind().is_type()) =>
            {
                Fit::Maybe
            }
            (Value::Parameter(def), Fit::No)
                if !def.kind().is_nominal() && r.fit(wanted, given, from) == Fit::No =>
            {
                Fit::No
            }
            (Value::Unknown, _) if !takes_anything(r, wanted) => Fit::Maybe,
            _ => fit,
        };
    match declared {
        Value::Object(class, wanted) if fit > Fit::Maybe && !wanted.is_empty() => r
            .inherited_arguments(value, class)
            .unwrap_or(&[])
            .iter()
            .zip(wanted)
            .map(of_argument)
            .fold(fit, Fit::min),
        Value::Parameter(_) if value == Value::Unknown && !takes_anything(r, declared) => {
            fit.min(Fit::Maybe)
        }
        _ => fit,
    }
}

fn takes_anything<'a>(r: &Resolver<'a>, declared: Value<'a>) -> bool {
    let is_root = |value: &Value<'a>| value.builtin_name() == Some("Object");
    match declared {
        // A `*` stands as the parameter of its class.
        Value::Parameter(def) => {
            def.parent().is_some_and(|owner| owner.kind().is_type())
                || r.bounds(declared).iter().all(is_root)
        }
        _ => is_root(&declared),
    }
}

/// How an argument fits, where Kotlin departs from the usual rules.
pub fn conversion<'a>(r: &Resolver<'a>, argument: Value<'a>, parameter: Value<'a>) -> Option<Fit> {
    let from = standard::stubs(r);
    match (argument, parameter) {
        (_, Value::Unknown | Value::Either(_)) | (Value::Unknown | Value::Either(_), _) => None,
        (Value::Named(_, inner), _) => Some(r.fit(*inner, parameter, from)),
        (_, Value::Named(_, inner)) => Some(r.fit(argument, *inner, from)),
        (Value::Function(given, _), _) => Some(function_fit(r, given, parameter)),

        // A stub's type parameter is left free where inference failed.
        (Value::Parameter(free), Value::Object(..) | Value::Foreign(_)) if free.is_stub() => {
            Some(if parameter.builtin_name() == Some("Object") { Fit::Widened } else { Fit::Maybe })
        }
        (Value::Foreign(Foreign { is_instance: false, .. }), _) => None,

        // A primitive and its box are one type, but only the box holds `null`.
        (Value::Nothing, _) if standard::boxed(r, parameter) == parameter => Some(Fit::Widened),
        (Value::Nothing, _) => Some(Fit::No),
        _ if let Some(wanted) = box_name(parameter) => Some(primitive_fit(argument, wanted)),
        (Value::Foreign(_), _) if box_name(argument).is_some() => {
            Some(r.fit(standard::boxed(r, argument), parameter, from))
        }

        (Value::Object(..), Value::Function(..)) => Some(fit_as_function(r, argument)),
        (Value::Object(..) | Value::Parameter(_), Value::Foreign(wanted)) => {
            foreign_fit(r, argument, wanted.name)
        }
        _ => None,
    }
}

fn primitive_fit(argument: Value<'_>, wanted: &str) -> Fit {
    match (box_name(argument), wanted) {
        (Some(given), _) if given == wanted => Fit::Same,
        // Only a literal converts, but code that compiles passes nothing else.
        (Some("Integer"), "Long" | "Short" | "Byte") => Fit::Converted,
        _ => Fit::No,
    }
}

/// An object is a function if it can be invoked, or if a base that is out of sight makes it one.
fn fit_as_function<'a>(r: &Resolver<'a>, object: Value<'a>) -> Fit {
    if !arguments::invocations(r, object, standard::stubs(r)).is_empty() {
        return Fit::Widened;
    }
    if r.ancestors_of(object).iter().any(is_open) { Fit::Maybe } else { Fit::No }
}

/// The stubs leave out no base that code names as a parameter's type, though an alias may hide which it is.
fn foreign_fit<'a>(r: &Resolver<'a>, argument: Value<'a>, wanted: &str) -> Option<Fit> {
    let ancestors = r.ancestors_of(argument);
    if ancestors.iter().any(is_open) {
        return None;
    }

    let is_named = ancestors.iter().any(|ancestor| ancestor.builtin_name() == Some(wanted));
    Some(if is_named { Fit::Widened } else { Fit::No })
}

fn is_open(ancestor: &Value<'_>) -> bool {
    !matches!(ancestor, Value::Object(..))
}

/// A lambda that declares no parameters may have one, as `it`.
fn function_fit<'a>(r: &Resolver<'a>, given: &[Value<'a>], parameter: Value<'a>) -> Fit {
    let (count, from) = (without_receiver(given).len(), standard::stubs(r));
    let by_count = |wanted: &[Value<'a>]| match without_receiver(wanted).len() {
        plain if plain == count => Fit::Same,
        plain if plain == 1 && count == 0 || takes(wanted, given.len()) => Fit::Widened,
        _ => Fit::No,
    };
    match parameter {
        Value::Function(wanted, _) => by_count(wanted),

        _ if takes_anything(r, parameter) => Fit::Widened,
        Value::Object(..) => r
            .signature(parameter, from)
            .map_or(Fit::No, |(wanted, _)| by_count(wanted).min(Fit::Converted)),
        _ if box_name(parameter).is_some() => Fit::No,
        _ => Fit::Maybe,
    }
}
