//! How an argument fits a parameter.

use super::overloads::free_parameters;
use super::{Memo, hierarchy, members};
use crate::facts::{Flags, Space, SymbolKind};
use crate::lang::swift::{LEADING_DOT, MARKERS};
use crate::resolve::*;

/// Types may nest in each other's bounds without end.
const MAX_NESTING: u32 = 6;

const INTEGERS: [&str; 10] =
    ["Int", "Int8", "Int16", "Int32", "Int64", "UInt", "UInt8", "UInt16", "UInt32", "UInt64"];
const REALS: [&str; 3] = ["Double", "Float", "CGFloat"];

pub fn unlabelled(value: Value<'_>) -> Value<'_> {
    if let Value::Named(_, inner) = value { *inner } else { value }
}

/// What an optional holds.
pub fn wrapped<'a>(r: &Resolver<'a>, value: Value<'a>) -> Option<Value<'a>> {
    let optional = match value {
        Value::Parameter(def) if def.kind() == SymbolKind::Extension => nth(r.bounds(value), 0),
        _ => value,
    };
    optional.builtin_arguments("Optional").map(|arguments| nth(arguments, 0))
}

pub fn unwrapped<'a>(r: &Resolver<'a>, value: Value<'a>) -> Value<'a> {
    wrapped(r, value).unwrap_or(value)
}

/// A closure, an optional one or a key path as a function.
pub fn as_function<'a>(r: &Resolver<'a>, value: Value<'a>) -> Option<Value<'a>> {
    match unwrapped(r, value) {
        function @ Value::Function(..) => Some(function),
        Value::Object(def, arguments) if def.is_builtin("KeyPath") => {
            Some(Value::Function(r.slice(&[nth(arguments, 0)]), r.alloc(nth(arguments, 1))))
        }
        _ => None,
    }
}

/// The arguments with which a value is an `ancestor`, or is converted to one.
pub fn upcast<'a>(
    r: &Resolver<'a>,
    value: Value<'a>,
    ancestor: Def<'a>,
) -> Option<&'a [Value<'a>]> {
    let found = hierarchy::of(r, value, ancestor.file).iter().find_map(|each| match *each {
        Value::Object(def, arguments) if def == ancestor => Some(arguments),
        _ => None,
    });
    match found {
        None if ancestor.is_builtin("Optional") => Some(r.slice(&[value])),
        Some([]) if ancestor.kind() == SymbolKind::Interface => {
            let primary = ancestor
                .type_parameters()
                .map(|each| hierarchy::member_type(r, value, each.name(), ancestor.file));
            Some(r.slice(&primary.collect::<Vec<_>>()))
        }
        _ => found,
    }
}

pub fn fit<'a>(
    r: &Resolver<'a>,
    argument: Value<'a>,
    parameter: Value<'a>,
    from: &'a Source<'a>,
) -> Fit {
    Judge { r, from, callee: None, nesting: 0 }.fit(argument, parameter)
}

/// The same, where only the generic parameters that the call of `callee` settles may stand for the argument's type.
pub fn fit_in_call<'a>(
    r: &Resolver<'a>,
    argument: Value<'a>,
    parameter: Value<'a>,
    callee: Hit<'a>,
    from: &'a Source<'a>,
) -> Fit {
    Judge { r, from, callee: Some(callee), nesting: 0 }.fit(argument, parameter)
}

#[derive(Clone, Copy)]
struct Judge<'r, 'a> {
    r: &'r Resolver<'a>,
    from: &'a Source<'a>,
    callee: Option<Hit<'a>>,
    nesting: u32,
}

impl<'a> Judge<'_, 'a> {
    fn fit(self, argument: Value<'a>, parameter: Value<'a>) -> Fit {
        let (r, inner) = (self.r, Self { nesting: self.nesting + 1, ..self });
        let (argument, parameter) = (unlabelled(argument), unlabelled(parameter));
        let is_vague = |value| match value {
            Value::Foreign(_) => hierarchy::foreign_name(value).is_none(),
            _ => matches!(value, Value::Unknown | Value::Either(_)),
        };
        if self.nesting > MAX_NESTING || is_vague(parameter) {
            return Fit::Maybe;
        }
        match (argument, parameter) {
            _ if argument == parameter => Fit::Same,
            (_, Value::Object(def, _)) if def.is_builtin("Any") => Fit::Converted,
            _ if parameter.builtin_name().is_some_and(|name| MARKERS.contains(&name)) => {
                Fit::Widened
            }
            (_, Value::Parameter(def))
                if self.is_free(def) && argument.builtin_name() != Some(LEADING_DOT) =>
            {
                let bounds =
                    r.bounds(parameter).iter().filter(|bound| !matches!(bound, Value::Named(..)));
                bounds.map(|&bound| inner.fit(argument, bound)).fold(Fit::Widened, Fit::min)
            }
            (_, Value::Both(parts)) => {
                parts.iter().map(|&part| inner.fit(argument, part)).fold(Fit::Widened, Fit::min)
            }
            (_, Value::Parameter(_) | Value::Projection(..)) => Fit::Maybe,
            (Value::Parameter(def), _) if def.is_stub() => Fit::Maybe,
            _ if is_vague(argument) => Fit::Maybe,
            _ => match (wrapped(r, argument), wrapped(r, parameter)) {
                (Some(given), Some(wanted)) => inner.fit(given, wanted),
                (None, Some(_)) if argument == Value::Nothing => Fit::Same,
                (None, Some(wanted)) => inner.fit(argument, wanted).min(Fit::Converted),
                _ => inner.shapes(argument, parameter),
            },
        }
    }

    fn is_free(self, parameter: Def<'a>) -> bool {
        parameter.kind() == SymbolKind::TypeParameter
            && self
                .callee
                .is_none_or(|callee| free_parameters(callee).any(|each| each == parameter))
    }

    fn shapes(self, argument: Value<'a>, parameter: Value<'a>) -> Fit {
        let r = self.r;
        match (argument, parameter) {
            (Value::Object(def, [Value::Text(name)]), _) if def.is_builtin(LEADING_DOT) => {
                match r.member(
                    r.type_of(parameter),
                    Query { name, space: Space::Value, from: self.from },
                ) {
                    Lookup::Symbols([hit, ..]) if hit.def.is(Flags::STATIC) => Fit::Same,
                    Lookup::Missing => Fit::No,
                    _ if matches!(parameter, Value::Function(..)) => Fit::No,
                    _ => Fit::Maybe,
                }
            }
            (Value::Function(given, result), Value::Function(wanted, wanted_result)) => {
                let takes_tuple =
                    matches!(wanted, [Value::Tuple(_) | Value::Parameter(_) | Value::Unknown])
                        && given.len() > 1;
                let refuses = given
                    .iter()
                    .zip(wanted)
                    .any(|(&given, &wanted)| self.fit(wanted, given) == Fit::No);
                match self.fit(*result, *wanted_result) {
                    _ if !takes_tuple && (given.len() != wanted.len() || refuses) => Fit::No,
                    Fit::No | Fit::Maybe
                        if *wanted_result == Value::Tuple(&[]) && *result != Value::Unknown =>
                    {
                        Fit::Converted
                    }
                    // The statements of a result builder give something other than their own values.
                    Fit::No | Fit::Maybe => Fit::Maybe,
                    fit => fit.min(Fit::Widened),
                }
            }
            (Value::Callable(..), Value::Function(..)) => Fit::Widened,
            (Value::Object(def, _), Value::Function(..)) if def.is_builtin("KeyPath") => {
                Fit::Converted
            }
            (Value::Tuple(given), Value::Tuple(wanted)) if given.len() == wanted.len() => {
                self.all(given, wanted, Fit::Same)
            }
            (Value::Type(given), Value::Type(wanted)) => self.fit(*given, *wanted),
            (Value::Foreign(foreign), Value::Type(wanted)) if !foreign.is_instance => {
                self.fit(r.instance(argument), *wanted)
            }
            (Value::Parameter(def), Value::Function(..)) if def.kind().is_nominal() => Fit::No,
            // An outside name may be an alias of anything, and so may a generic type be.
            (
                Value::Foreign(_) | Value::Parameter(_) | Value::Projection(..),
                Value::Function(..) | Value::Tuple(_) | Value::Type(_),
            )
            | (
                Value::Function(..)
                | Value::Callable(..)
                | Value::Tuple(_)
                | Value::Type(_)
                | Value::Nothing,
                Value::Foreign(_),
            ) => Fit::Maybe,

            (
                Value::Function(..)
                | Value::Callable(..)
                | Value::Tuple(_)
                | Value::Type(_)
                | Value::Nothing,
                _,
            )
            | (_, Value::Function(..) | Value::Tuple(_) | Value::Type(_)) => Fit::No,
            _ => self
                .literal(argument, parameter)
                .unwrap_or_else(|| self.nominal(argument, parameter)),
        }
    }

    fn all(self, given: &[Value<'a>], wanted: &[Value<'a>], best: Fit) -> Fit {
        given
            .iter()
            .zip(wanted)
            .map(|(&given, &wanted)| self.fit(given, wanted))
            .fold(best, Fit::min)
    }

    /// How a literal fits a type other than the one that it has by default.
    fn literal(self, argument: Value<'a>, parameter: Value<'a>) -> Option<Fit> {
        let literal = argument.builtin_name().filter(|name| name.ends_with("Literal"))?;
        let natural = self.nominal(argument, parameter);
        let fits = match (literal, parameter.builtin_name()) {
            _ if natural > Fit::Maybe => return Some(natural),
            ("IntegerLiteral", Some(name)) => INTEGERS.contains(&name) || REALS.contains(&name),
            ("FloatLiteral", Some(name)) => REALS.contains(&name),
            ("StringLiteral", Some(name)) => matches!(name, "Character" | "Substring"),
            ("ArrayLiteral", Some(name)) => name == "Set",
            _ => false,
        };
        let admits = |ancestor: &Value<'a>| {
            let name = ancestor.builtin_name().or(hierarchy::foreign_name(*ancestor)).unwrap_or("");
            let kind = name.strip_prefix("ExpressibleBy").unwrap_or(if name == "OptionSet" {
                "Array"
            } else {
                ""
            });
            kind.starts_with(literal.trim_end_matches("Literal"))
        };
        Some(match parameter {
            _ if fits || hierarchy::of(self.r, parameter, self.from).iter().any(admits) => {
                Fit::Converted
            }
            Value::Foreign(_) => Fit::Maybe,
            _ => natural,
        })
    }

    fn nominal(self, argument: Value<'a>, parameter: Value<'a>) -> Fit {
        let ancestors = hierarchy::of(self.r, members::sides(self.r, argument).0, self.from);
        let types = ancestors.iter().copied().filter(|&each| is_nameable(each));
        for (position, ancestor) in types.enumerate() {
            let best = if position == 0 { Fit::Same } else { Fit::Widened };
            if let Some(fit) = self.as_same_type(ancestor, parameter, best) {
                return fit;
            }
        }

        // These two convert to each other by themselves.
        let is_real = |value: Value<'a>| matches!(value.builtin_name(), Some("Double" | "CGFloat"));
        if is_real(argument) && is_real(parameter) {
            return Fit::Converted;
        }

        if self.may_hide(argument, ancestors, parameter) { Fit::Maybe } else { Fit::No }
    }

    /// How the type arguments fit, if both are of one type.
    fn as_same_type(self, ancestor: Value<'a>, parameter: Value<'a>, best: Fit) -> Option<Fit> {
        match (ancestor, parameter) {
            (Value::Object(def, given), Value::Object(class, wanted)) if def == class => {
                // Only the standard collections vary with their arguments.
                let is_other = !def.is_stub()
                    && given.iter().zip(wanted).any(|(&one, &other)| is_other_class(one, other));
                Some(if is_other { Fit::No } else { self.all(given, wanted, best) })
            }
            (Value::Foreign(given), Value::Foreign(wanted)) if given.name == wanted.name => {
                Some(self.all(given.arguments, wanted.arguments, best))
            }
            _ => None,
        }
    }

    /// Whether an argument may be of the parameter's type, though none of its `ancestors` is.
    fn may_hide(self, argument: Value<'a>, ancestors: &[Value<'a>], parameter: Value<'a>) -> bool {
        let has_unknown = ancestors.contains(&Value::Unknown);
        let has_unseen = has_unknown
            || ancestors.iter().any(|it| matches!(it, Value::Foreign(_) | Value::Projection(..)));

        match parameter {
            Value::Object(def, _) if def.is_known_in_full() => {
                has_unknown
                    || has_unseen
                        && hierarchy::is_protocol(parameter)
                        && self.is_adopted_outside(def)
            }

            // The compiler adds conformances, and the stubs leave some out.
            Value::Object(..) if hierarchy::is_protocol(parameter) => {
                let is_unbounded = ancestors.len() <= 1
                    && matches!(argument, Value::Parameter(def) if def.kind() == SymbolKind::TypeParameter);
                !hierarchy::is_open(parameter) && !is_unbounded
                    || ancestors.iter().copied().any(hierarchy::is_open)
            }
            Value::Object(..) => has_unknown || matches!(argument, Value::Projection(..)),
            _ => has_unseen,
        }
    }

    /// Whether an extension makes some outside class conform to a protocol, and with it subclasses that we do not know as such.
    fn is_adopted_outside(self, protocol: Def<'a>) -> bool {
        let adopters =
            self.r.memo_defs(Key::symbol(Memo::Adopters, protocol), || self.r.heirs(protocol));
        adopters.into_iter().any(|heir| {
            heir.kind() == SymbolKind::Interface || matches!(self.r.this(heir), Value::Foreign(_))
        })
    }
}

/// Whether code can name this type, as it cannot that of a literal.
fn is_nameable(value: Value<'_>) -> bool {
    let is_literal = value.builtin_name().is_some_and(|name| name.ends_with("Literal"));
    matches!(value, Value::Object(..) | Value::Foreign(_)) && !is_literal
}

fn is_other_class<'a>(given: Value<'a>, wanted: Value<'a>) -> bool {
    match (given, wanted) {
        (Value::Object(one, _), Value::Object(other, _)) => one != other && !one.is_stub(),
        _ => false,
    }
}
