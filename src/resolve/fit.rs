//! How a value fits a declared type, and whether two functions take the same types.

use super::*;
use crate::facts::{Flags, Parameter, SymbolKind};

const MAX_NESTED_FITS: u32 = 8;

/// How well an argument fits a parameter, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    /// Too little is known to tell.
    Maybe,
    /// By a conversion that is tried only when no overload fits without one, such as boxing.
    Converted,
    /// As a subtype, or by widening a number.
    Widened,
    Same,
}

/// The parameters and the result of something that can be called.
type Signature<'a> = (&'a [Value<'a>], Value<'a>);

impl<'a> Resolver<'a> {
    pub fn fit(&self, argument: Value<'a>, parameter: Value<'a>, from: &'a Source<'a>) -> Fit {
        // Bounds, signatures and conversions can each lead back to the types that they started from.
        let outer = self.nested_fits.replace(self.nested_fits.get() + 1);
        let fit = if outer < MAX_NESTED_FITS {
            self.fit_once(argument, parameter, from)
        } else {
            Fit::Maybe
        };
        self.nested_fits.set(outer);
        fit
    }

    fn fit_once(&self, argument: Value<'a>, parameter: Value<'a>, from: &'a Source<'a>) -> Fit {
        if let Some(fit) = from.rules.conversion(self, argument, parameter) {
            return fit;
        }
        let traits = from.rules.traits();
        match (argument, parameter) {
            (_, Value::Either(choices)) => choices
                .iter()
                .map(|&choice| self.fit(argument, choice, from))
                .max()
                .unwrap_or(Fit::No),
            (_, Value::Unknown) => Fit::Maybe,
            _ if argument == parameter => Fit::Same,
            (Value::Function(..) | Value::Callable(..), _) => {
                self.function_fit(argument, parameter, from)
            }
            (_, Value::Object(def, _)) if def.is_builtin(traits.types.root_type) => Fit::Widened,
            (_, Value::Parameter(def)) if !def.kind().is_nominal() => {
                let bounds = self
                    .bounds(parameter)
                    .iter()
                    .filter(|bound| matches!(bound, Value::Object(..) | Value::Foreign(_)));
                bounds
                    .map(|&bound| self.fit(argument, erased(bound), from))
                    .fold(Fit::Widened, Fit::min)
            }
            (Value::Unknown, _) => Fit::Maybe,
            (Value::Nothing, _) => Fit::Widened,
            (Value::Either(choices), _) => choices
                .iter()
                .map(|&choice| self.fit(choice, parameter, from))
                .min()
                .unwrap_or(Fit::No),
            (Value::Text(_), Value::Text(_)) => Fit::No,
            (Value::Text(_), _) => self.fit(self.widened(argument, from), parameter, from),
            (_, Value::Object(..) | Value::Foreign(_)) => {
                self.nominal_fit(argument, parameter, from)
            }
            (Value::Object(..), Value::Function(..) | Value::Text(_) | Value::Nothing)
                if self.signature(argument, from).is_none() =>
            {
                Fit::No
            }
            _ => Fit::Maybe,
        }
    }

    /// The type of an expression that is any one of these values: the nearest that all of them have.
    pub fn common_type(&self, values: &[Value<'a>], from: &'a Source<'a>) -> Value<'a> {
        let is_typed = |value: &Value<'a>| {
            !matches!(value, Value::Foreign(Foreign { is_instance: false, .. }))
        };
        let either = self.either(
            values.iter().map(|&value| if is_typed(&value) { value } else { Value::Unknown }),
        );
        let Value::Either(choices) = either else {
            return if values.iter().all(|value| !is_typed(value)) {
                nth(values, 0)
            } else {
                either
            };
        };
        let takes_all = |wanted: &Value<'a>| {
            choices.iter().all(|&choice| self.fit(choice, *wanted, from) > Fit::Maybe)
        };
        if let Some(widest) = choices.iter().copied().find(takes_all) {
            return widest;
        }
        let mut shared = self.ancestors_of(choices[0]);
        shared.retain(takes_all);
        match shared[..] {
            [nearest, ..] if self.ancestors_of(nearest).len() >= shared.len() => nearest,
            [] => Value::Unknown,
            _ => Value::Both(self.slice(&shared)),
        }
    }

    /// How a closure fits a function type, in a language whose compiler checks its parameters and its result.
    fn closure_fit(
        &self,
        given: Signature<'a>,
        wanted: Signature<'a>,
        from: &'a Source<'a>,
    ) -> Fit {
        let takes = |(&given, &wanted): (&Value<'a>, &Value<'a>)| {
            matches!(wanted, Value::Parameter(_)) || self.fit(wanted, given, from) != Fit::No
        };
        if given.0.len() != wanted.0.len() || !given.0.iter().zip(wanted.0).all(takes) {
            return Fit::No;
        }
        match (given.1.is_void(), wanted.1.is_void()) {
            (true, true) => Fit::Same,
            (true, false) => Fit::No,
            // A closure that may give nothing fits both kinds alike.
            _ if matches!(
                given.1,
                Value::Unknown | Value::Foreign(Foreign { is_instance: false, .. })
            ) =>
            {
                Fit::Widened
            }
            (false, true) => Fit::Converted,
            (false, false) => match self.fit(given.1, wanted.1, from) {
                Fit::Maybe | Fit::Converted => Fit::Widened,
                fit => fit,
            },
        }
    }

    fn function_fit(&self, argument: Value<'a>, parameter: Value<'a>, from: &'a Source<'a>) -> Fit {
        let is_dynamic = from.rules.traits().is_dynamic;
        match (argument, self.signature(parameter, from)) {
            (Value::Function(given, result), Some(wanted))
                if from.rules.traits().calls.has_overloads =>
            {
                self.closure_fit((given, *result), wanted, from)
            }
            (Value::Function(given, _), Some((wanted, _)))
                if !is_dynamic && given.len() != wanted.len() =>
            {
                Fit::No
            }
            (_, Some(_)) => Fit::Widened,
            (_, None) => match parameter {
                Value::Object(def, _)
                    if !is_dynamic
                        || def.is_stub()
                            && !def.is_builtin(from.rules.traits().types.root_type) =>
                {
                    Fit::No
                }
                Value::Text(_) | Value::Nothing => Fit::No,
                _ => Fit::Maybe,
            },
        }
    }

    fn nominal_fit(&self, argument: Value<'a>, parameter: Value<'a>, from: &'a Source<'a>) -> Fit {
        let ancestors = self.ancestors_of(argument);
        if let Some(position) = ancestors.iter().position(|&it| is_of_type(it, parameter)) {
            let best = if position == 0 { Fit::Same } else { Fit::Widened };
            let pairs = type_arguments(ancestors[position]).iter().zip(type_arguments(parameter));
            let fits = pairs.map(|(&given, &wanted)| self.type_argument_fit(given, wanted, from));
            return fits.fold(best, Fit::min);
        }

        let traits = from.rules.traits();
        let wanted = if let Value::Object(def, _) = parameter { Some(def) } else { None };
        let is_unseen = ancestors.is_empty() && !matches!(argument, Value::Parameter(_))
            || ancestors.iter().any(|&ancestor| may_hide_base(ancestor, wanted, traits));

        // Where types are structural, a value need not name the interface that it satisfies.
        let is_structural = traits.is_dynamic
            && wanted.is_some_and(|def| {
                (def.kind() == SymbolKind::Interface || def.is(Flags::HIDDEN))
                    && (!def.is_stub() || argument.builtin_name().is_none())
            });

        if is_unseen || is_structural { Fit::Maybe } else { Fit::No }
    }

    /// Variance is not modelled, so type arguments rule a parameter out only if they are unrelated.
    fn type_argument_fit(&self, given: Value<'a>, wanted: Value<'a>, from: &'a Source<'a>) -> Fit {
        match self.fit(given, wanted, from) {
            Fit::Same => Fit::Same,
            Fit::No if matches!(given, Value::Parameter(_)) => Fit::Widened,
            Fit::No if self.fit(wanted, given, from) == Fit::No => Fit::No,
            _ => Fit::Widened,
        }
    }

    /// Whether one method takes the place of the other.
    pub fn same_parameters(&self, one: Hit<'a>, other: Hit<'a>) -> bool {
        let (ones, others) = (one.def.parameters(), other.def.parameters());
        if ones.len() != others.len() {
            return false;
        }

        self.aside(|| {
            ones.iter().zip(others).enumerate().all(|(index, (mine, theirs))| {
                let is_last = index + 1 == ones.len();
                let gathers = |parameter: &Parameter| is_last && parameter.flags.has(Flags::REST);
                let types = (self.parameter_type(one, mine), self.parameter_type(other, theirs));

                // `f(T...)` may be overridden by `f(T[])`.
                match (gathers(mine), gathers(theirs)) {
                    (true, false) => self.gathers_into(types.0, types.1, one.def.file),
                    (false, true) => self.gathers_into(types.1, types.0, other.def.file),
                    _ => self.is_same_parameter(types.0, types.1),
                }
            })
        })
    }

    fn is_same_parameter(&self, mine: Value<'a>, theirs: Value<'a>) -> bool {
        match (mine, theirs) {
            (Value::Parameter(_), Value::Parameter(_)) => true,

            // A method's own type parameter stands for no particular type.
            (Value::Parameter(def), _) | (_, Value::Parameter(def))
                if def.parent().is_some_and(|owner| owner.kind().is_callable()) =>
            {
                false
            }
            (variable @ Value::Parameter(def), other)
            | (other, variable @ Value::Parameter(def))
                if def.file.rules.traits().calls.has_overloads && other != Value::Unknown =>
            {
                self.is_erasure_of(other, variable, def.file)
            }
            _ => members::may_be_same(mine, theirs),
        }
    }

    fn gathers_into(&self, element: Value<'a>, whole: Value<'a>, from: &'a Source<'a>) -> bool {
        let gathered = from.rules.gathered(self, element, from);
        gathered.is_some_and(|gathered| members::may_be_same(gathered, whole))
    }

    /// Whether a raw subtype sees this type where its base wrote a type parameter.
    fn is_erasure_of(&self, erasure: Value<'a>, variable: Value<'a>, from: &'a Source<'a>) -> bool {
        match self.bounds(variable).first() {
            Some(&bound) => {
                !matches!(bound, Value::Parameter(_)) && members::may_be_same(erasure, bound)
            }
            None => erasure.builtin_name() == Some(from.rules.traits().types.root_type),
        }
    }
}

/// Whether both are of one type, whatever its arguments.
fn is_of_type<'a>(ancestor: Value<'a>, wanted: Value<'a>) -> bool {
    match (ancestor, wanted) {
        (Value::Object(ancestor, _), Value::Object(wanted, _)) => ancestor == wanted,
        (Value::Foreign(ancestor), Value::Foreign(wanted)) => {
            ancestor.is_instance && ancestor.name == wanted.name
        }
        _ => false,
    }
}

/// Whether an ancestor may have `wanted` as a base that is not in sight. `None` is a foreign type.
fn may_hide_base(ancestor: Value<'_>, wanted: Option<Def<'_>>, traits: &Traits) -> bool {
    match (ancestor, wanted) {
        // Foreign types extend none of ours, nor one that the stubs call a struct.
        (Value::Foreign(foreign), Some(def)) => {
            !def.is_ours() && def.kind() != SymbolKind::Struct
                || !foreign.is_instance && def.is_stub()
        }
        (Value::Object(def, _), None) => {
            !def.is_known_in_full()
                && def.kind() != SymbolKind::Struct
                && def.name() != traits.types.root_type
        }
        (Value::Object(..), Some(_)) => false,
        _ => true,
    }
}

fn type_arguments(value: Value<'_>) -> &[Value<'_>] {
    match value {
        Value::Object(_, arguments) => arguments,
        Value::Foreign(foreign) => foreign.arguments,
        _ => &[],
    }
}

/// A bound without its arguments, which may mention the parameter that it bounds.
fn erased(bound: Value<'_>) -> Value<'_> {
    match bound {
        Value::Object(def, _) => Value::Object(def, &[]),
        Value::Foreign(foreign) if !foreign.arguments.is_empty() => Value::Unknown,
        _ => bound,
    }
}
