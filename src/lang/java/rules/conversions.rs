//! Primitive types: widening, boxing and the types of arithmetic.
//!
//! No stub can declare `int`, so a primitive is a foreign value of that name.

use crate::resolve::*;

/// Each primitive with its box. Among the numbers, each widens to those after it.
const PRIMITIVES: [(&str, &str); 8] = [
    ("boolean", "Boolean"),
    ("byte", "Byte"),
    ("short", "Short"),
    ("char", "Character"),
    ("int", "Integer"),
    ("long", "Long"),
    ("float", "Float"),
    ("double", "Double"),
];
const BOOLEAN: usize = 0;
const CHAR: usize = 3;
const INT: usize = 4;

fn primitive(value: Value<'_>) -> Option<usize> {
    let Value::Foreign(foreign) = value else { return None };
    PRIMITIVES.iter().position(|(name, _)| foreign.is_instance && *name == foreign.name)
}

fn unboxed(value: Value<'_>) -> Option<usize> {
    primitive(value)
        .or_else(|| PRIMITIVES.iter().position(|(_, name)| value.builtin_name() == Some(name)))
}

/// The name of the box of a primitive, or of a box itself.
pub fn box_name(value: Value<'_>) -> Option<&'static str> {
    unboxed(value).map(|index| PRIMITIVES[index].1)
}

fn widens(from: usize, to: usize) -> bool {
    from == to || from != BOOLEAN && from < to && to != CHAR
}

pub fn boxed<'a>(r: &Resolver<'a>, value: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    primitive(value).map_or(value, |index| r.builtin(from, PRIMITIVES[index].1, &[]))
}

/// How an argument fits where it or the parameter is primitive.
pub fn fit<'a>(r: &Resolver<'a>, argument: Value<'a>, parameter: Value<'a>) -> Option<Fit> {
    let when = |holds, fit| if holds { fit } else { Fit::No };
    Some(match (primitive(argument), primitive(parameter)) {
        (None, None) => return None,
        (Some(given), Some(wanted)) if given == wanted => Fit::Same,
        (Some(given), Some(wanted)) => when(widens(given, wanted), Fit::Widened),
        (Some(_), None) => match parameter {
            Value::Object(def, _) | Value::Parameter(def) => {
                r.fit(boxed(r, argument, def.file), parameter, def.file).min(Fit::Converted)
            }
            // All the supertypes of a box are among the stubs.
            Value::Foreign(_) => Fit::No,
            _ => Fit::Maybe,
        },
        (None, Some(wanted)) => match argument {
            Value::Unknown | Value::Foreign(Foreign { is_instance: false, .. }) => Fit::Maybe,
            _ => when(unboxed(argument).is_some_and(|given| widens(given, wanted)), Fit::Converted),
        },
    })
}

/// The type of a sum, a product or a bitwise operation.
pub fn arithmetic<'a>(r: &Resolver<'a>, operands: &[Value<'a>], from: &'a Source<'a>) -> Value<'a> {
    if let Some(&string) = operands.iter().find(|operand| operand.builtin_name() == Some("String"))
    {
        return string;
    }
    let widest =
        operands.iter().try_fold(BOOLEAN, |widest, &operand| Some(widest.max(unboxed(operand)?)));
    match widest {
        Some(widest) => r.builtin(
            from,
            PRIMITIVES[if widest == BOOLEAN { widest } else { widest.max(INT) }].0,
            &[],
        ),
        // Whatever it is, it is none of the repository's types.
        None => r.foreign(""),
    }
}
