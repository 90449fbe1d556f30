//! Telling overloads apart: by their labels first, then by the types of the arguments.

use super::members::is_constrained;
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

/// `None` if the labels of the arguments do not match those of the parameters.
pub fn pair<'a>(
    r: &Resolver<'a>,
    callee: Hit<'a>,
    arguments: Arguments<'a>,
) -> Option<Pairing<'a>> {
    let passings = (0..written(arguments).exprs.len()).map(|index| match arguments.name(index) {
        Some(TRAILING) => Passing::Trailing,
        label => Passing::Labelled(label.unwrap_or("")),
    });
    let pairing = Pairing::with_closures(callee, passings, |it| takes_closure(r, callee, it));
    Some(pairing).filter(Pairing::is_complete)
}

/// A type that is not known to be a function is taken for one only where nothing else could take the closure.
fn takes_closure<'a>(r: &Resolver<'a>, callee: Hit<'a>, parameter: &Parameter) -> bool {
    let declared = conversions::unwrapped(r, r.aside(|| r.parameter_type(callee, parameter)));
    let is_last = callee.def.parameters().last().is_some_and(|last| std::ptr::eq(last, parameter));
    let is_only_taker = !parameter.may_be_left_out() || is_last;

    match declared {
        Value::Function(..) => true,
        // The memberwise parameter of a property with a result builder is a closure, whatever its type.
        _ if callee.def.is(Flags::HIDDEN) => is_only_taker,
        Value::Object(def, _) => def.is_builtin("Any"),
        _ => is_only_taker,
    }
}

/// The overloads whose labels match, with the outcome of comparing their types.
pub struct Choice<'a> {
    /// One if it can be told which is meant.
    pub best: Vec<Hit<'a>>,
    /// Whether the types of the arguments seem to fit none, so that only the labels speak for these.
    pub is_misfit: bool,
}

pub fn choose<'a>(r: &Resolver<'a>, hits: &[Hit<'a>], arguments: Arguments<'a>) -> Choice<'a> {
    r.aside(|| {
        let mut candidates: Vec<_> =
            hits.iter().filter_map(|&hit| candidate(r, hit, arguments)).collect();
        let is_misfit = !candidates.iter().any(Candidate::applies);
        prefer(&mut candidates, Candidate::applies);
        if candidates.len() > 1 {
            narrow_by_context(r, &mut candidates, arguments);
        }

        let mut best = Specificity { r, from: arguments.file, hits }.most_specific(&candidates);
        if best.is_empty() {
            best.extend(&candidates);
        }
        Choice { best: best.iter().map(|each| each.hit).collect(), is_misfit }
    })
}

/// `None` if its labels do not match.
fn candidate<'a>(
    r: &Resolver<'a>,
    hit: Hit<'a>,
    arguments: Arguments<'a>,
) -> Option<Candidate<'a>> {
    if !takes_arguments(hit.def) {
        return None;
    }

    Some(Candidate::paired(&pair(r, hit, arguments)?, |index, parameter| {
        let declared = r.parameter_type(hit, parameter?);
        let given = arguments.value(r, index);
        let fit = conversions::fit_in_call(r, given, declared, hit, arguments.file);
        Some(Fitted { callee: hit.def, given, declared, fit })
    }))
}

fn narrow_by_context<'a>(
    r: &Resolver<'a>,
    candidates: &mut Vec<Candidate<'a>>,
    arguments: Arguments<'a>,
) {
    let (from, wanted) = (arguments.file, wanted(r, arguments));
    let is_awaited = arguments.named(r, AWAITED_CONTEXT).is_some();
    prefer(candidates, |each| each.hit.def.is(Flags::ASYNC) == is_awaited);
    prefer(candidates, |each| may_give(r, each.hit, wanted, from));

    // What a type of ours declares with the labels of a standard requirement meets it.
    if candidates.iter().any(|each| is_of_our_type(r, each.hit.def)) {
        candidates.retain(|each| each.hit.def.is_ours());
    }

    // Files outside targets share one module, though each top folder is likely built apart.
    prefer(candidates, |each| {
        let file = each.hit.def.file;
        each.hit.receiver.is_none()
            && modules::is_same(r, file, from)
            && paths::nearness(file.path, from.path) > 0
    });
}

fn is_of_our_type<'a>(r: &Resolver<'a>, member: Def<'a>) -> bool {
    let holder = member.parent().filter(|_| member.is_ours());
    let class = holder.and_then(|holder| overrides::type_behind(r, holder));
    class.is_some_and(|class| !hierarchy::is_open(class) && !hierarchy::is_protocol(class))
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

struct Specificity<'r, 'a> {
    r: &'r Resolver<'a>,
    from: &'a Source<'a>,
    /// All that were found, nearest first.
    hits: &'r [Hit<'a>],
}

impl<'a> Ranking<'a> for Specificity<'_, 'a> {
    /// Where both wrap the argument in an optional, what they wrap decides.
    fn compared(&self, mine: Fitted<'a>, theirs: Fitted<'a>) -> (Fitted<'a>, Fitted<'a>) {
        let wrapped = |fitted: Fitted<'a>| conversions::wrapped(self.r, fitted.declared);
        match wrapped(mine).zip(wrapped(theirs)) {
            Some((one, other)) if mine.given != Value::Nothing => {
                (self.inside(mine, one), self.inside(theirs, other))
            }
            _ => (mine, theirs),
        }
    }

    fn are_alike(&self, mine: Fitted<'a>, theirs: Fitted<'a>) -> bool {
        is_alike(mine.declared, theirs.declared)
            && mine.fit == theirs.fit
            && (mine.fit == Fit::Same
                || self.protocols(mine.declared).eq(self.protocols(theirs.declared)))
    }

    fn rank(&self, mine: Fitted<'a>, theirs: Fitted<'a>) -> Rank {
        // An overload that only may fit is not ruled out by one that takes nearly anything.
        let is_catch_all =
            mine.is_generic() || hierarchy::is_protocol(mine.declared) && mine.fit != Fit::Same;
        if theirs.fit == Fit::Maybe && is_catch_all {
            return Rank::NoBetter;
        }

        if mine.fit > theirs.fit || mine.fit == theirs.fit && self.is_narrower(mine, theirs) {
            Rank::Better
        } else {
            Rank::NoBetter
        }
    }

    fn breaks_tie(&self, one: &Candidate<'a>, other: &Candidate<'a>) -> bool {
        let (one, other) = (one.hit, other.hit);
        let (mine, theirs) = (Cost::of(one.def), Cost::of(other.def));

        // A generic result is settled by the context, which may well be out of sight.
        let gives_anything = |hit: Hit<'a>| is_generic_in(self.r.held_by(hit), hit.def);
        if mine.generics != theirs.generics && (gives_anything(one) || gives_anything(other)) {
            return false;
        }
        if mine != theirs {
            return mine < theirs;
        }

        let position = |hit| self.hits.iter().position(|&each| each == hit);
        position(one) < position(other) && !self.needs_context(one, other)
    }
}

impl<'a> Specificity<'_, 'a> {
    /// How the argument fits the type that an optional parameter wraps.
    fn inside(&self, optional: Fitted<'a>, declared: Value<'a>) -> Fitted<'a> {
        let given = conversions::unwrapped(self.r, optional.given);
        Fitted {
            given,
            declared,
            fit: conversions::fit(self.r, given, declared, self.from),
            ..optional
        }
    }

    fn protocols(&self, value: Value<'a>) -> impl Iterator<Item = &'a Value<'a>> {
        self.r.bounds(value).iter().filter(|bound| !matches!(bound, Value::Named(..)))
    }

    fn is_narrower(&self, mine: Fitted<'a>, theirs: Fitted<'a>) -> bool {
        if theirs.is_generic() && !mine.is_generic() {
            return !hierarchy::is_protocol(mine.declared);
        }
        conversions::fit(self.r, mine.declared, theirs.declared, self.from) > Fit::Maybe
    }

    /// Whether they are overloads of one type between which only the context could decide: by its
    /// conditions, by being async, or by the result that it wants.
    fn needs_context(&self, one: Hit<'a>, other: Hit<'a>) -> bool {
        let (r, mine, theirs) = (self.r, one.def, other.def);
        let is_sibling = mine.parent().map(Def::name) == theirs.parent().map(Def::name)
            && mine.is(Flags::BODILESS) == theirs.is(Flags::BODILESS);
        if !is_sibling || !theirs.is_ours() {
            return false;
        }

        let has_rival_conditions = is_constrained(mine)
            && is_constrained(theirs)
            && r.variants(mine).all(|twin| twin != theirs);
        has_rival_conditions
            || mine.is(Flags::ASYNC) != theirs.is(Flags::ASYNC)
            || !is_alike(r.held_by(one), r.held_by(other))
    }
}

/// What speaks against an overload in a tie, weightiest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    is_disfavored: bool,
    is_standard: bool,
    generics: usize,
    gathers: bool,
    parameters: usize,
}

impl Cost {
    fn of(def: Def<'_>) -> Self {
        Self {
            is_disfavored: def.is(DISFAVORED),
            is_standard: def.is_stub(),
            generics: def.type_parameters().filter(|each| !each.is(REFINEMENT)).count(),
            gathers: def.parameters().iter().any(|each| each.flags.has(Flags::REST)),
            parameters: def.parameters().len(),
        }
    }
}
