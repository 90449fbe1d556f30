//! Telling overloads apart: by their labels first, then by the types of the arguments.

use super::members::{is_constrained, prefer};
use super::{conversions, hierarchy, modules, overrides};
use crate::facts::{Flags, Parameter, SymbolKind};
use crate::lang::swift::{AWAITED_CONTEXT, CONTEXT, DISFAVORED, REFINEMENT, TRAILING};
use crate::resolve::*;

pub fn takes_arguments(def: Def<'_>) -> bool {
    def.kind().is_callable() || def.kind() == SymbolKind::Macro || !def.parameters().is_empty()
}

/// The generic parameters that a call settles: the function's, and those of a type that is named without arguments.
pub fn free_parameters(hit: Hit<'_>) -> impl Iterator<Item = Def<'_>> {
    let class = if let Some(Value::Type(Value::Object(def, []))) = hit.receiver {
        Some(*def)
    } else {
        None
    };
    [hit.def].into_iter().chain(class).flat_map(Def::type_parameters)
}

/// The arguments that are written, without the one that stands for the context.
pub fn written(arguments: Arguments<'_>) -> Arguments<'_> {
    let last = arguments
        .exprs
        .len()
        .checked_sub(1)
        .filter(|&last| matches!(arguments.name(last), Some(CONTEXT | AWAITED_CONTEXT)));
    last.map_or(arguments, |last| Arguments { exprs: &arguments.exprs[..last], ..arguments })
}

/// The type that the context of a call asks for.
pub fn wanted<'a>(r: &Resolver<'a>, arguments: Arguments<'a>) -> Value<'a> {
    arguments.value(r, written(arguments).exprs.len())
}

/// For each argument, the parameter that takes it. `None` if their labels do not match.
pub fn pair<'a>(
    r: &Resolver<'a>,
    callee: Hit<'a>,
    arguments: Arguments<'a>,
) -> Option<Vec<&'a Parameter>> {
    let arguments = written(arguments);
    let may_be_left_out =
        |parameter: &Parameter| parameter.flags.has(Flags::OPTIONAL | Flags::REST);
    let (mut rest, mut paired) = (callee.def.parameters(), Vec::<&Parameter>::new());
    for index in 0..arguments.exprs.len() {
        let label = arguments.name(index).unwrap_or("");
        if let Some(&last) =
            paired.last().filter(|last| label.is_empty() && last.flags.has(Flags::REST))
        {
            paired.push(last);
            continue;
        }
        let takes_it = |at: usize| {
            if label != TRAILING {
                return callee.def.file.facts.name(rest[at].name) == label;
            }
            // A closure passes over a default if the closures after it could not fill what is then left.
            let required = rest[at + 1..].iter().filter(|later| !may_be_left_out(later)).count();
            required < arguments.exprs.len() - index
                && takes_closure(r, callee, &rest[at], may_be_left_out(&rest[at]))
        };
        let reachable = rest.iter().take_while(|parameter| may_be_left_out(parameter)).count() + 1;
        let at = (0..reachable.min(rest.len())).find(|&at| takes_it(at))?;
        paired.push(&rest[at]);
        rest = &rest[at + 1..];
    }
    rest.iter().all(may_be_left_out).then_some(paired)
}

/// A type that is not known to be a function is taken for one only where nothing else could take the closure.
fn takes_closure<'a>(
    r: &Resolver<'a>,
    callee: Hit<'a>,
    parameter: &Parameter,
    is_optional: bool,
) -> bool {
    let declared = conversions::unwrapped(r, r.aside(|| r.parameter_type(callee, parameter)));
    let is_last = callee.def.parameters().last().is_some_and(|last| std::ptr::eq(last, parameter));
    match declared {
        Value::Function(..) => true,
        // The memberwise parameter of a property with a result builder is a closure, whatever its type.
        _ if callee.def.is(Flags::HIDDEN) => !is_optional || is_last,
        Value::Object(def, _) => def.is_builtin("Any"),
        _ => !is_optional || is_last,
    }
}

/// The overloads whose labels match, with the outcome of comparing their types.
pub struct Choice<'a> {
    /// One if it can be told which is meant.
    pub best: Vec<Hit<'a>>,
    /// Whether the types of the arguments seem to fit none, so that only the labels speak for these.
    pub is_misfit: bool,
}

struct Candidate<'a> {
    hit: Hit<'a>,
    /// Among those that were found, which are nearest first.
    position: usize,
    /// For each argument, the type of its parameter and how it fits.
    arguments: Vec<(Value<'a>, Fit)>,
}

pub fn choose<'a>(r: &Resolver<'a>, hits: &[Hit<'a>], arguments: Arguments<'a>) -> Choice<'a> {
    let candidate = |(position, &hit): (usize, &Hit<'a>)| {
        let paired = takes_arguments(hit.def).then(|| pair(r, hit, arguments))??;
        let judged = paired.into_iter().enumerate().map(|(index, parameter)| {
            let declared = r.parameter_type(hit, parameter);
            (
                declared,
                conversions::fit_in_call(
                    r,
                    arguments.value(r, index),
                    declared,
                    hit,
                    arguments.file,
                ),
            )
        });
        Some(Candidate { hit, position, arguments: judged.collect() })
    };
    r.aside(|| {
        let (fitting, others): (Vec<_>, Vec<_>) = hits
            .iter()
            .enumerate()
            .filter_map(candidate)
            .partition(|each| each.arguments.iter().all(|given| given.1 != Fit::No));
        let is_misfit = fitting.is_empty();
        let mut candidates = if is_misfit { others } else { fitting };
        if candidates.len() > 1 {
            narrow_by_context(r, &mut candidates, arguments);
        }
        let is_beaten = |loser: &Candidate<'a>| {
            candidates.iter().any(|winner| beats(r, winner, loser, arguments))
        };
        let mut best: Vec<_> =
            candidates.iter().filter(|each| !is_beaten(each)).map(|each| each.hit).collect();
        if best.is_empty() {
            best = candidates.iter().map(|each| each.hit).collect();
        }
        Choice { best, is_misfit }
    })
}

fn narrow_by_context<'a>(
    r: &Resolver<'a>,
    candidates: &mut Vec<Candidate<'a>>,
    arguments: Arguments<'a>,
) {
    let (wanted, is_awaited) =
        (wanted(r, arguments), arguments.named(r, AWAITED_CONTEXT).is_some());
    prefer(candidates, |each| each.hit.def.is(Flags::ASYNC) == is_awaited);
    prefer(candidates, |each| may_give(r, each.hit, wanted, arguments.file));
    // What a type of ours declares with the labels of a standard requirement meets it.
    let is_of_our_type = |def: Def<'a>| {
        def.is_ours()
            && def.parent().is_some_and(|holder| {
                overrides::type_behind(r, holder).is_some_and(|class| {
                    !hierarchy::is_open(class) && !hierarchy::is_protocol(class)
                })
            })
    };
    if candidates.iter().any(|each| is_of_our_type(each.hit.def)) {
        candidates.retain(|each| each.hit.def.is_ours());
    }
    // Files outside targets share one module, though each top folder is likely built apart.
    let is_near = |def: Def<'a>| {
        modules::is_same(r, def.file, arguments.file)
            && paths::nearness(def.file.path, arguments.file.path) > 0
    };
    prefer(candidates, |each| each.hit.receiver.is_none() && is_near(each.hit.def));
}

/// Whether a function's result suits its context. A context that asks for nothing cannot settle a generic one.
fn may_give<'a>(r: &Resolver<'a>, hit: Hit<'a>, wanted: Value<'a>, from: &'a Source<'a>) -> bool {
    let result = r.held_by(hit);
    match wanted {
        _ if hit.def.kind() == SymbolKind::Constructor => true,
        Value::Nothing | Value::Tuple([]) => {
            let mut settled = Vec::new();
            for parameter in
                hit.def.parameters().iter().map(|parameter| r.parameter_type(hit, parameter))
            {
                r.unify(parameter, parameter, &mut settled, from);
            }
            !is_generic_in(result, hit.def) || settled.iter().any(|&(_, each)| each == result)
        }
        _ => {
            is_generic_in(conversions::unwrapped(r, result), hit.def)
                || conversions::fit(
                    r,
                    conversions::unwrapped(r, result),
                    conversions::unwrapped(r, wanted),
                    from,
                ) != Fit::No
        }
    }
}

fn is_generic_in<'a>(value: Value<'a>, function: Def<'a>) -> bool {
    matches!(value, Value::Parameter(def) if def.parent() == Some(function))
}

/// Whether two types are the same but for the names of generic parameters.
pub fn is_alike<'a>(one: Value<'a>, other: Value<'a>) -> bool {
    let all = |ones: &[Value<'a>], others: &[Value<'a>]| {
        ones.len() == others.len()
            && ones.iter().zip(others).all(|(&one, &other)| is_alike(one, other))
    };
    match (one, other) {
        (
            Value::Parameter(_) | Value::Projection(..),
            Value::Parameter(_) | Value::Projection(..),
        ) => true,
        (Value::Object(one, ones), Value::Object(other, others)) => {
            one == other && all(ones, others)
        }
        (Value::Foreign(one), Value::Foreign(other)) => {
            one.name == other.name && all(one.arguments, other.arguments)
        }
        (Value::Tuple(ones), Value::Tuple(others)) | (Value::Both(ones), Value::Both(others)) => {
            all(ones, others)
        }
        (Value::Function(ones, one), Value::Function(others, other)) => {
            all(ones, others) && is_alike(*one, *other)
        }
        (Value::Type(one), Value::Type(other)) | (Value::Named(_, one), Value::Named(_, other)) => {
            is_alike(*one, *other)
        }
        _ => one == other,
    }
}

fn beats<'a>(
    r: &Resolver<'a>,
    winner: &Candidate<'a>,
    loser: &Candidate<'a>,
    arguments: Arguments<'a>,
) -> bool {
    let (one, other, from) = (winner.hit.def, loser.hit.def, arguments.file);
    let mut is_better = false;
    for (index, (&mine, &theirs)) in winner.arguments.iter().zip(&loser.arguments).enumerate() {
        // Where both wrap the argument in an optional, what they wrap decides.
        let inside = |inner| {
            (
                inner,
                conversions::fit(
                    r,
                    conversions::unwrapped(r, arguments.value(r, index)),
                    inner,
                    from,
                ),
            )
        };
        let both = conversions::wrapped(r, mine.0).zip(conversions::wrapped(r, theirs.0));
        let ((mine, my_fit), (theirs, their_fit)) = both
            .filter(|_| arguments.value(r, index) != Value::Nothing)
            .map_or((mine, theirs), |(mine, theirs)| (inside(mine), inside(theirs)));
        let is_narrower = || match (is_generic_in(mine, one), is_generic_in(theirs, other)) {
            (false, true) => !hierarchy::is_protocol(mine),
            _ => conversions::fit(r, mine, theirs, from) > Fit::Maybe,
        };
        let protocols =
            |value| r.bounds(value).iter().filter(|bound| !matches!(bound, Value::Named(..)));
        let same_bounds = || protocols(mine).eq(protocols(theirs));
        if is_alike(mine, theirs) && my_fit == their_fit && (my_fit == Fit::Same || same_bounds()) {
            continue;
        }
        // An overload that only may fit cannot rule out another, nor be ruled out by one that takes nearly anything.
        let is_catch_all =
            is_generic_in(mine, one) || hierarchy::is_protocol(mine) && my_fit != Fit::Same;
        if my_fit <= Fit::Maybe
            || their_fit == Fit::Maybe && is_catch_all
            || my_fit < their_fit
            || my_fit == their_fit && !is_narrower()
        {
            return false;
        }
        is_better = true;
    }
    is_better || breaks_tie(r, winner, loser)
}

/// Of two overloads that take these arguments alike, whether the first is chosen.
fn breaks_tie<'a>(r: &Resolver<'a>, winner: &Candidate<'a>, loser: &Candidate<'a>) -> bool {
    let (one, other) = (winner.hit.def, loser.hit.def);
    let cost = |def: Def<'a>| {
        let generics = def.type_parameters().filter(|each| !each.is(REFINEMENT)).count();
        (
            def.is(DISFAVORED),
            def.is_stub(),
            generics,
            def.parameters().iter().any(|each| each.flags.has(Flags::REST)),
            def.parameters().len(),
        )
    };
    // A generic result is settled by the context, which may well be out of sight.
    let gives_anything =
        |hit: Hit<'a>| is_generic_in(r.held_by(hit), hit.def) && cost(one).2 != cost(other).2;
    if gives_anything(winner.hit) || gives_anything(loser.hit) {
        return false;
    }
    if cost(one) != cost(other) {
        return cost(one) < cost(other);
    }
    let extended = |def: Def<'a>| def.parent().map(Def::name);
    let is_sibling =
        extended(one) == extended(other) && one.is(Flags::BODILESS) == other.is(Flags::BODILESS);
    // Between overloads of one type, only the context could decide: by the result that it wants, or by being async.
    let differs = || {
        one.is(Flags::ASYNC) != other.is(Flags::ASYNC)
            || !is_alike(r.held_by(winner.hit), r.held_by(loser.hit))
    };
    let has_rival_conditions =
        is_constrained(one) && is_constrained(other) && r.variants(one).all(|twin| twin != other);
    winner.position < loser.position
        && !(is_sibling && other.is_ours() && (has_rival_conditions || differs()))
}
