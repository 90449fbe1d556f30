//! Pointers, constants and numbers as values, and how an argument converts to a parameter.
//!
//! No stub can declare `int`, so a number is a foreign value of its type's name.

use super::Memo;
use crate::facts::{Flags, SymbolKind};
use crate::lang::c::{CONST, EXPLICIT, POINTER};
use crate::resolve::*;

/// The types that are promoted to `int`.
const SMALL: [&str; 6] =
    ["bool", "char", "signed char", "unsigned char", "short", "unsigned short"];

/// The other numbers, each narrower than those after it.
const WIDE: [&str; 9] = [
    "int",
    "unsigned int",
    "long",
    "unsigned long",
    "long long",
    "unsigned long long",
    "float",
    "double",
    "long double",
];

/// The value without its `const`.
pub fn plain(mut value: Value<'_>) -> Value<'_> {
    while let Some(arguments) = value.builtin_arguments(CONST) {
        value = nth(arguments, 0);
    }
    value
}

pub fn is_constant(value: Value<'_>) -> bool {
    value.builtin_arguments(CONST).is_some()
}

/// That a pointer itself is constant says nothing about what it leads to, so it stays as it is.
pub fn constant<'a>(r: &Resolver<'a>, value: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    r.map_choices(value, |value| match value {
        Value::Object(..) | Value::Parameter(_) | Value::Foreign(_)
            if !is_constant(value) && pointee(value).is_none() =>
        {
            r.builtin(from, CONST, &[value])
        }
        _ => value,
    })
}

pub fn pointee(value: Value<'_>) -> Option<Value<'_>> {
    plain(value).builtin_arguments(POINTER).map(|arguments| nth(arguments, 0))
}

fn number(value: Value<'_>) -> Option<&str> {
    let Value::Foreign(Foreign { name, is_instance: true, .. }) = plain(value) else { return None };
    let is_sized = name.ends_with("_t")
        && ["int", "size", "char", "ptrdiff"].iter().any(|part| name.contains(part));
    (is_sized || SMALL.contains(name) || WIDE.contains(name)).then_some(*name)
}

fn is_enum(value: Value<'_>) -> bool {
    matches!(value, Value::Object(def, _) if def.kind() == SymbolKind::Enum)
}

/// The type of an operation on numbers, if that is what the operands are.
pub fn arithmetic<'a>(
    r: &Resolver<'a>,
    operands: &[Value<'a>],
    from: &'a Source<'a>,
) -> Option<Value<'a>> {
    let names = operands
        .iter()
        .map(|&operand| number(operand).or(is_enum(plain(operand)).then_some("int")));
    let width = |name: &&str| match WIDE.iter().position(|wide| wide == name) {
        Some(position) => position,
        None if name.contains("64") || name.contains("size") || name.contains("ptr") => 5,
        None => usize::from(name.contains("32")),
    };
    let widest = names.collect::<Option<Vec<_>>>()?.into_iter().max_by_key(width)?;
    Some(r.builtin(from, if width(&widest) == 0 { "int" } else { widest }, &[]))
}

/// Whether two names of numbers are one type on some common platform.
fn may_be_one_number(one: &str, other: &str) -> bool {
    let traits = |name: &str| {
        let is_unsigned = name.starts_with('u') || name == "size_t";
        let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        let widths: [&[&str]; 5] = [
            &["bool"],
            &["float", "double"],
            &["8", "char"],
            &["16", "short"],
            &["64", "long", "size", "ptr"],
        ];
        (is_unsigned, widths.iter().position(|parts| has(parts)))
    };
    (one.ends_with("_t") || other.ends_with("_t")) && traits(one) == traits(other)
}

pub fn fit<'a>(r: &Resolver<'a>, argument: Value<'a>, parameter: Value<'a>) -> Option<Fit> {
    let (given, wanted) = (plain(argument), plain(parameter));
    let is_unknown = |value| {
        matches!(
            value,
            Value::Unknown
                | Value::Foreign(Foreign { is_instance: false, .. } | Foreign { name: "", .. })
        )
    };
    Some(match (given, wanted) {
        (_, Value::Parameter(def)) if !def.kind().is_nominal() => {
            let is_deduced = def.parent().is_some_and(|owner| owner.kind().is_callable());
            if is_deduced && !is_unknown(given) { Fit::Same } else { Fit::Maybe }
        }
        (Value::Either(_), _) | (_, Value::Either(_)) => return None,
        _ if is_unknown(given) || is_unknown(wanted) => Fit::Maybe,
        (Value::Parameter(def), _) if !def.kind().is_nominal() => Fit::Maybe,
        // A parameter that is not constant may be a copy or a reference, so a constant may or may not fit it.
        _ if given == wanted => {
            if !is_constant(argument) || is_constant(parameter) || number(given).is_some() {
                Fit::Same
            } else {
                Fit::Widened
            }
        }
        (Value::Function(..) | Value::Callable(..), Value::Function(..)) => Fit::Widened,
        (Value::Function(..) | Value::Callable(..), _) => {
            if number(wanted).is_some() {
                Fit::No
            } else {
                Fit::Maybe
            }
        }
        _ if number(wanted).is_some() => to_number(r, given, number(wanted)?),
        _ if pointee(wanted).is_some() => to_pointer(r, given, pointee(wanted)?),
        (_, Value::Object(class, _)) => to_class(r, given, class, wanted),
        (Value::Foreign(given), Value::Foreign(wanted)) if given.name == wanted.name => Fit::Same,
        _ => Fit::Maybe,
    })
}

fn to_number<'a>(r: &Resolver<'a>, given: Value<'a>, wanted: &str) -> Fit {
    match (number(given), given) {
        (Some(name), _) if may_be_one_number(name, wanted) => Fit::Same,
        (Some(name), _)
            if wanted == "int" && SMALL.contains(&name)
                || (name, wanted) == ("float", "double") =>
        {
            Fit::Same
        }
        (Some(_), _) => Fit::Widened,
        (_, Value::Object(def, _)) if is_enum(given) => {
            if def.members().is_some() {
                Fit::No
            } else {
                Fit::Widened
            }
        }
        _ if pointee(given).is_some() && wanted == "bool" => Fit::Widened,
        (_, Value::Nothing) => Fit::No,
        _ => by_operator(r, given),
    }
}

fn to_pointer<'a>(r: &Resolver<'a>, given: Value<'a>, wanted: Value<'a>) -> Fit {
    let Some(target) = pointee(given) else {
        return if given == Value::Nothing { Fit::Widened } else { by_operator(r, given) };
    };
    let (plain_target, plain_wanted) = (plain(target), plain(wanted));
    let is_open = |value: Value<'a>| match value {
        Value::Foreign(foreign) => number(value).is_none() && foreign.name != "void",
        Value::Parameter(def) => !def.kind().is_nominal(),
        _ => !matches!(value, Value::Object(..)),
    };
    match plain_wanted {
        _ if target == wanted => Fit::Same,
        Value::Parameter(def) if !def.kind().is_nominal() => Fit::Widened,
        _ if is_constant(target) && !is_constant(wanted) && wanted != Value::Unknown => Fit::No,
        _ if plain_target == plain_wanted || plain_wanted.is_void() => Fit::Widened,
        Value::Object(..) if pointee(plain_wanted).is_some() => {
            to_pointer(r, plain_target, pointee(plain_wanted).unwrap_or(wanted))
        }
        Value::Object(class, _) if r.inherited_arguments(plain_target, class).is_some() => {
            Fit::Widened
        }
        _ if is_open(plain_target) || is_open(plain_wanted) => Fit::Maybe,
        _ if number(plain_target)
            .zip(number(plain_wanted))
            .is_some_and(|(one, other)| may_be_one_number(one, other)) =>
        {
            Fit::Widened
        }
        _ => Fit::No,
    }
}

fn to_class<'a>(r: &Resolver<'a>, given: Value<'a>, class: Def<'a>, wanted: Value<'a>) -> Fit {
    if let (Some(arguments), Value::Object(_, patterns)) =
        (r.inherited_arguments(given, class), wanted)
    {
        let is_own = matches!(given, Value::Object(def, _) | Value::Parameter(def) if def == class);
        let agree = arguments
            .iter()
            .zip(patterns)
            .all(|(&one, &other)| may_be_same(plain(one), plain(other)));
        return match () {
            _ if !agree => Fit::Maybe,
            _ if is_own && patterns.is_empty() => Fit::Same,
            _ => Fit::Widened,
        };
    }
    // The language makes at most one conversion of the user's, so a constructor's parameter must need none.
    let converts = |constructor: &Hit<'a>| {
        let (first, rest) = constructor.def.parameters().split_first()?;
        let takes_one =
            rest.iter().all(|parameter| parameter.flags.has(Flags::OPTIONAL | Flags::REST));
        let parameter = r.parameter_type(*constructor, first);
        let needs_another = match plain(parameter) {
            Value::Object(inner, _)
                if pointee(parameter).is_none() && !is_enum(plain(parameter)) =>
            {
                r.inherited_arguments(given, inner).is_none()
            }
            _ => false,
        };
        (takes_one && !needs_another && !constructor.def.is(EXPLICIT))
            .then(|| r.fit(given, parameter, class.file))
    };
    let best = r.own_constructors(wanted).iter().filter_map(converts).max().unwrap_or(Fit::No);
    best.min(Fit::Converted).max(by_operator(r, given))
}

/// An object may convert to anything if its class has a conversion operator, or has a base that we cannot see.
fn by_operator<'a>(r: &Resolver<'a>, given: Value<'a>) -> Fit {
    let may_convert = |ancestor: &Value<'a>| match *ancestor {
        Value::Object(class, _) => {
            let operators = || {
                class
                    .member_defs()
                    .filter(|member| member.name().starts_with("operator ") && !member.is(EXPLICIT))
                    .collect()
            };
            r.memo_defs(Key::symbol(Memo::Conversions, class), operators).next().is_some()
        }
        _ => number(*ancestor).is_none(),
    };
    if r.ancestors_of(given).iter().any(may_convert) { Fit::Maybe } else { Fit::No }
}
