//! Telling overloads apart by their arguments.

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

struct Candidate<'a> {
    hit: Hit<'a>,
    /// For each argument, the type of its parameter and how it fits.
    arguments: Vec<(Value<'a>, Fit)>,
    /// Whether a rest parameter gathers the last arguments.
    gathers: bool,
    uses_defaults: bool,
}

impl Candidate<'_> {
    fn has(&self, fit: Fit) -> bool {
        self.arguments.iter().any(|argument| argument.1 == fit)
    }

    /// Candidates of an earlier phase win, whatever their parameters.
    fn phase(&self) -> (bool, bool) {
        (self.gathers, self.has(Fit::Converted))
    }
}

impl<'a> Resolver<'a> {
    /// The overloads that the arguments may select: one if that can be told, none if none fits.
    pub(super) fn select(
        &self,
        hits: &[Hit<'a>],
        explicit: &[Value<'a>],
        arguments: Arguments<'a>,
    ) -> Vec<Hit<'a>> {
        let (counted, has_overloads) =
            (self.counted(hits, explicit, arguments), arguments.file.rules.traits().has_overloads);
        if !has_overloads && counted.len() <= 1 && hits.len() > 1 {
            return counted;
        }
        let candidates = self.aside(|| {
            counted
                .iter()
                .filter_map(|&hit| self.candidate(hit, explicit, arguments))
                .collect::<Vec<_>>()
        });
        if has_overloads {
            self.aside(|| self.unbeaten(&candidates, arguments.file))
        } else {
            candidates.iter().map(|candidate| candidate.hit).collect()
        }
    }

    /// The overloads that the caller can see and that take this many arguments.
    pub(super) fn counted(
        &self,
        hits: &[Hit<'a>],
        explicit: &[Value<'a>],
        arguments: Arguments<'a>,
    ) -> Vec<Hit<'a>> {
        let from = arguments.file;
        let admits = |hit: &Hit<'a>| {
            let type_parameters = hit.def.symbol().type_parameters.len.index();
            let is_counted =
                type_parameters == explicit.len() || !from.rules.traits().has_overloads;
            hit.def.kind().is_callable()
                && (explicit.is_empty() || is_counted && type_parameters >= explicit.len())
                && takes_count(*hit, arguments)
                && (!explicit.is_empty()
                    || !from.rules.traits().infers_before_selecting
                    || self.can_infer(*hit))
                && from.rules.is_accessible(self, hit.def, from)
        };
        hits.iter().copied().filter(admits).collect()
    }

    /// The overloads that a function with these parameters may stand for.
    pub fn select_by_signature(
        &self,
        hits: &[Hit<'a>],
        given: &[Value<'a>],
        from: &'a Source<'a>,
    ) -> Vec<Hit<'a>> {
        let candidate = |&hit: &Hit<'a>| {
            let parameters = hit.passed_parameters();
            let rest = parameters.last().filter(|last| last.flags.has(Flags::REST));
            let takes_them = rest
                .map_or(parameters.len() == given.len(), |_| given.len() + 1 >= parameters.len());
            let pairs = given.iter().zip(parameters.iter().chain(rest.into_iter().cycle())).map(
                |(&given, parameter)| {
                    let declared = self.parameter_type(hit, parameter);
                    (declared, self.fit(given, declared, from))
                },
            );
            let candidate = Candidate {
                hit,
                arguments: pairs.collect(),
                gathers: rest.is_some(),
                uses_defaults: false,
            };
            (takes_them && !candidate.has(Fit::No) && from.rules.is_accessible(self, hit.def, from))
                .then_some(candidate)
        };
        self.aside(|| self.unbeaten(&hits.iter().filter_map(candidate).collect::<Vec<_>>(), from))
    }

    fn unbeaten(&self, candidates: &[Candidate<'a>], from: &'a Source<'a>) -> Vec<Hit<'a>> {
        // A candidate that only may fit cannot rule out another, unless both stand or fall together.
        let rules_out = |winner: &Candidate<'a>, loser: &Candidate<'a>| {
            let mut pairs = winner.arguments.iter().zip(&loser.arguments);
            pairs.all(|(won, lost)| won.1 != Fit::Maybe || won.0 == lost.0)
                && self.is_better(winner, loser, from)
        };
        let left = candidates.iter().filter(|candidate| {
            !candidates
                .iter()
                .any(|other| other.hit != candidate.hit && rules_out(other, candidate))
        });
        left.map(|candidate| candidate.hit).collect()
    }

    fn candidate(
        &self,
        hit: Hit<'a>,
        explicit: &[Value<'a>],
        arguments: Arguments<'a>,
    ) -> Option<Candidate<'a>> {
        let mut bindings = hit.bindings.to_vec();
        bindings.extend(hit.def.type_parameters().zip(explicit.iter().copied()));
        let parameters = hit.passed_parameters();
        let mut candidate = Candidate {
            hit,
            arguments: Vec::new(),
            gathers: parameters.iter().any(|parameter| parameter.flags.has(Flags::REST)),
            uses_defaults: arguments.exprs.len()
                < parameters.iter().filter(|parameter| !parameter.flags.has(Flags::REST)).count(),
        };
        if let Some((parameter, receiver)) =
            hit.bound_receiver().filter(|_| hit.def.is(Flags::STATIC))
        {
            let declared = self.value(hit.def.file, parameter.value);
            candidate.arguments.push((declared, self.fit(receiver, declared, arguments.file)));
        }
        for (index, parameter) in arguments.pair_with(hit).enumerate() {
            let Some(parameter) = parameter else { continue };
            let (argument, declared) = (
                arguments.value(self, index),
                self.substitute(self.value(hit.def.file, parameter.value), &bindings),
            );
            let is_whole_rest =
                parameter.flags.has(Flags::REST) && arguments.exprs.len() == parameters.len();
            let whole = is_whole_rest
                .then(|| arguments.file.rules.gathered(self, declared, arguments.file))
                .flatten();
            match whole
                .map(|whole| (whole, self.fit(argument, whole, arguments.file)))
                .filter(|(_, fit)| *fit > Fit::Maybe)
            {
                Some(passed_whole) => {
                    candidate.gathers = false;
                    candidate.arguments.push(passed_whole);
                }
                None => {
                    candidate.arguments.push(self.passed(hit, argument, declared, arguments.file))
                }
            }
        }
        (!candidate.has(Fit::No)).then_some(candidate)
    }

    /// The type of a parameter, and how the argument fits it.
    fn passed(
        &self,
        callee: Hit<'a>,
        argument: Value<'a>,
        declared: Value<'a>,
        from: &'a Source<'a>,
    ) -> (Value<'a>, Fit) {
        let fit = self.fit(argument, declared, from);
        let is_inferred = from.rules.traits().infers_before_selecting
            && matches!(declared, Value::Parameter(def) if def.parent() == Some(callee.def));
        match argument {
            Value::Unknown | Value::Nothing => (declared, fit),
            _ if is_inferred && fit == Fit::Widened => (self.widened(argument, from), Fit::Same),
            _ => (declared, fit),
        }
    }

    /// Whether the arguments can decide its type parameters, so that a call need not spell them out.
    fn can_infer(&self, hit: Hit<'a>) -> bool {
        let is_generic = hit.def.symbol().type_parameters.len.get() > 0;
        !is_generic
            || hit.def.parameters().iter().any(|parameter| {
                let declared = self.aside(|| self.value(hit.def.file, parameter.value));
                declared == Value::Unknown || calls::mentions_parameters(declared)
            })
    }

    fn is_better(&self, one: &Candidate<'a>, other: &Candidate<'a>, from: &'a Source<'a>) -> bool {
        if let Some(preferred) = from.rules.prefers(self, one.hit, other.hit) {
            return preferred;
        }
        if from.rules.traits().selects_in_phases && one.phase() != other.phase() {
            return one.phase() < other.phase();
        }
        let at_least_as_good = |one: &Candidate<'a>, other: &Candidate<'a>| {
            one.arguments.iter().zip(&other.arguments).all(|(&(mine, my_fit), &(theirs, their_fit))| {
                match (my_fit, their_fit) {
                    _ if mine == theirs => true,
                    (Fit::Same, _) => true,
                    (_, Fit::Same) => false,
                    // Whatever an unknown argument is, a type that is inferred from it fits it best.
                    _ if from.rules.traits().infers_before_selecting
                        && matches!(theirs, Value::Parameter(def) if def.parent() == Some(other.hit.def)) =>
                    {
                        false
                    }
                    // A closure that gives a value prefers a function type that wants one.
                    (Fit::Widened, Fit::Converted) if self.signature(theirs, from).is_some() => true,
                    _ => self.fit(mine, theirs, from) > Fit::Maybe,
                }
            })
        };
        let simplicity = |candidate: &Candidate<'a>| {
            (
                candidate.hit.def.symbol().type_parameters.len.get() > 0,
                candidate.gathers,
                candidate.uses_defaults,
            )
        };
        let is_more_fixed = || {
            one.gathers
                && other.gathers
                && one.hit.def.parameters().len() > other.hit.def.parameters().len()
        };
        at_least_as_good(one, other)
            && (!at_least_as_good(other, one)
                || simplicity(one) < simplicity(other)
                || is_more_fixed())
    }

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
            (_, Value::Object(def, _)) if def.is_builtin(traits.root_type) => Fit::Widened,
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
            (Value::Function(given, result), Some(wanted)) if from.rules.traits().has_overloads => {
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
                        || def.is_stub() && !def.is_builtin(from.rules.traits().root_type) =>
                {
                    Fit::No
                }
                Value::Text(_) | Value::Nothing => Fit::No,
                _ => Fit::Maybe,
            },
        }
    }

    fn nominal_fit(&self, argument: Value<'a>, parameter: Value<'a>, from: &'a Source<'a>) -> Fit {
        let traits = from.rules.traits();
        let ancestors = self.ancestors_of(argument);
        let matching = ancestors.iter().position(|ancestor| match (*ancestor, parameter) {
            (Value::Object(ancestor, _), Value::Object(wanted, _)) => ancestor == wanted,
            (Value::Foreign(ancestor), Value::Foreign(wanted)) => {
                ancestor.is_instance && ancestor.name == wanted.name
            }
            _ => false,
        });
        if let Some(position) = matching {
            let fit = if position == 0 { Fit::Same } else { Fit::Widened };
            let pairs = type_arguments(ancestors[position]).iter().zip(type_arguments(parameter));
            // Variance is not modelled, so type arguments rule a parameter out only if they are unrelated.
            let related = pairs.map(|(&given, &wanted)| match self.fit(given, wanted, from) {
                Fit::Same => Fit::Same,
                Fit::No
                    if self.fit(wanted, given, from) == Fit::No
                        && !matches!(given, Value::Parameter(_)) =>
                {
                    Fit::No
                }
                _ => Fit::Widened,
            });
            return related.fold(fit, Fit::min);
        }
        let wanted = match parameter {
            Value::Object(def, _) => Some(def),
            _ => None,
        };
        // Foreign types extend none of ours, and no foreign type extends one that the stubs call a struct.
        let can_be_foreign_base =
            wanted.is_none_or(|def| !def.is_ours() && def.kind() != SymbolKind::Struct);
        let may_hide_it = |ancestor: &Value<'a>| match *ancestor {
            Value::Foreign(foreign) => {
                can_be_foreign_base || !foreign.is_instance && wanted.is_some_and(Def::is_stub)
            }
            Value::Object(def, _) => {
                wanted.is_none()
                    && !def.is_known_in_full()
                    && def.kind() != SymbolKind::Struct
                    && def.name() != traits.root_type
            }
            _ => true,
        };
        let is_structural = traits.is_dynamic
            && wanted
                .is_some_and(|def| def.kind() == SymbolKind::Interface || def.is(Flags::HIDDEN))
            && wanted.is_some_and(|def| !def.is_stub() || argument.builtin_name().is_none());
        if ancestors.is_empty() && !matches!(argument, Value::Parameter(_))
            || is_structural
            || ancestors.iter().any(may_hide_it)
        {
            Fit::Maybe
        } else {
            Fit::No
        }
    }

    /// Whether one method takes the place of the other.
    pub fn same_parameters(&self, one: Hit<'a>, other: Hit<'a>) -> bool {
        let (ones, others) = (one.def.parameters(), other.def.parameters());
        let same = |(mine, theirs)| match (
            self.parameter_type(one, mine),
            self.parameter_type(other, theirs),
        ) {
            (Value::Parameter(_), Value::Parameter(_)) => true,
            (Value::Parameter(def), _) | (_, Value::Parameter(def))
                if def.parent().is_some_and(|owner| owner.kind().is_callable()) =>
            {
                false
            }
            (variable @ Value::Parameter(def), other)
            | (other, variable @ Value::Parameter(def))
                if def.file.rules.traits().has_overloads && other != Value::Unknown =>
            {
                self.is_erasure_of(other, variable, def.file)
            }
            (mine, theirs) => members::may_be_same(mine, theirs),
        };
        let gathers = |parameters: &[Parameter]| {
            parameters.last().is_some_and(|last| last.flags.has(Flags::REST))
        };
        // `f(T...)` may be overridden by `f(T[])`.
        let compared = ones.len().saturating_sub(usize::from(gathers(ones) != gathers(others)));
        let same_rest = || {
            let (rest, whole) = if gathers(ones) { (one, other) } else { (other, one) };
            let last = |hit: Hit<'a>| self.parameter_type(hit, &hit.def.parameters()[compared]);
            let gathered = rest.def.file.rules.gathered(self, last(rest), rest.def.file);
            gathered.is_some_and(|gathered| members::may_be_same(gathered, last(whole)))
        };
        ones.len() == others.len()
            && self.aside(|| {
                ones.iter().zip(others).take(compared).all(same)
                    && (compared == ones.len() || same_rest())
            })
    }

    /// Whether a raw subtype sees this type where its base wrote a type parameter.
    fn is_erasure_of(&self, erasure: Value<'a>, variable: Value<'a>, from: &'a Source<'a>) -> bool {
        match self.bounds(variable).first() {
            Some(&bound) => {
                !matches!(bound, Value::Parameter(_)) && members::may_be_same(erasure, bound)
            }
            None => erasure.builtin_name() == Some(from.rules.traits().root_type),
        }
    }
}

pub(super) fn takes_count(hit: Hit<'_>, arguments: Arguments<'_>) -> bool {
    let required = hit
        .passed_parameters()
        .iter()
        .filter(|parameter| !parameter.flags.has(Flags::OPTIONAL | Flags::REST));
    let paired: Option<Vec<_>> = arguments.pair_with(hit).collect();
    arguments.has_spread()
        || paired.is_some_and(|paired| {
            required
                .into_iter()
                .all(|required| paired.iter().any(|&given| std::ptr::eq(given, required)))
        })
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
