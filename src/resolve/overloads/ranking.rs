//! Which overloads apply to a call, and which of those is the most specific.

use super::Pairing;
use crate::facts::{Flags, Parameter};
use crate::resolve::{Def, Fit, Hit, Value};

/// An argument or a receiver, held against the type that one overload declares for it.
#[derive(Clone, Copy)]
pub struct Fitted<'a> {
    pub callee: Def<'a>,
    pub given: Value<'a>,
    pub declared: Value<'a>,
    pub fit: Fit,
}

impl Fitted<'_> {
    /// Whether the declared type is one of the callee's own type parameters.
    pub fn is_generic(&self) -> bool {
        matches!(self.declared, Value::Parameter(def) if def.parent() == Some(self.callee))
    }
}

/// One overload, as a call would use it.
pub struct Candidate<'a> {
    pub hit: Hit<'a>,
    /// The object that an extension is called on.
    pub receiver: Option<Fitted<'a>>,
    pub arguments: Vec<Fitted<'a>>,
    pub is_generic: bool,
    /// Whether a rest parameter gathers the last arguments.
    pub gathers: bool,
    /// How many parameters are left to their defaults.
    pub defaults: usize,
}

impl<'a> Candidate<'a> {
    /// One whose parameters are not declared.
    pub fn plain(hit: Hit<'a>, arguments: Vec<Fitted<'a>>) -> Self {
        let is_generic = hit.def.type_parameters().next().is_some();
        Self { hit, receiver: None, arguments, is_generic, gathers: false, defaults: 0 }
    }

    /// `judge` is given the index of each argument and its parameter, and may pass it over.
    pub fn paired(
        pairing: &Pairing<'a>,
        mut judge: impl FnMut(usize, Option<&'a Parameter>) -> Option<Fitted<'a>>,
    ) -> Self {
        let hit = pairing.callee();
        let arguments = pairing.takers().enumerate().filter_map(|(at, taker)| judge(at, taker));

        Self {
            gathers: hit.passed_parameters().iter().any(|it| it.flags.has(Flags::REST)),
            defaults: pairing.left_out().filter(|it| it.flags.has(Flags::OPTIONAL)).count(),
            ..Self::plain(hit, arguments.collect())
        }
    }

    fn fitted(&self) -> impl Iterator<Item = Fitted<'a>> {
        self.receiver.iter().chain(&self.arguments).copied()
    }

    pub fn has(&self, fit: Fit) -> bool {
        self.fitted().any(|fitted| fitted.fit == fit)
    }

    pub fn applies(&self) -> bool {
        !self.has(Fit::No)
    }
}

/// How one overload's parameter compares with another's, for the same argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rank {
    Better,
    Alike,
    /// It is worse, or the two are unrelated.
    NoBetter,
}

impl Rank {
    /// The argument's own type is the best. Of two others, the narrower is.
    pub fn by_types<'a>(
        mine: Fitted<'a>,
        theirs: Fitted<'a>,
        is_as_narrow: impl Fn(Fitted<'a>, Fitted<'a>) -> bool,
    ) -> Self {
        match (mine.fit, theirs.fit) {
            (Fit::Same, Fit::Same) => Self::Alike,
            (Fit::Same, _) => Self::Better,
            (_, Fit::Same) => Self::NoBetter,
            _ if !is_as_narrow(mine, theirs) => Self::NoBetter,
            _ if is_as_narrow(theirs, mine) => Self::Alike,
            _ => Self::Better,
        }
    }
}

/// What a language says about two overloads that both apply.
pub trait Ranking<'a> {
    /// Compares two parameters that are not alike, where the argument is known to fit `mine`.
    fn rank(&self, mine: Fitted<'a>, theirs: Fitted<'a>) -> Rank;

    /// Of two overloads that take all arguments alike, whether the first is chosen.
    fn breaks_tie(&self, one: &Candidate<'a>, other: &Candidate<'a>) -> bool;

    /// Whether two parameters stand or fall together, whatever the argument turns out to be.
    fn are_alike(&self, mine: Fitted<'a>, theirs: Fitted<'a>) -> bool {
        mine.declared == theirs.declared
    }

    /// What is compared in the place of two parameters, such as the types that both wrap.
    fn compared(&self, mine: Fitted<'a>, theirs: Fitted<'a>) -> (Fitted<'a>, Fitted<'a>) {
        (mine, theirs)
    }

    /// Whether one beats the other, where their parameters have no say in it.
    fn precedes(&self, _one: &Candidate<'a>, _other: &Candidate<'a>) -> Option<bool> {
        None
    }

    /// The candidates that no other beats: one, if it can be told which is meant.
    fn most_specific<'c>(&self, candidates: &'c [Candidate<'a>]) -> Vec<&'c Candidate<'a>> {
        let is_beaten = |loser: &Candidate<'a>| {
            let mut rivals = candidates.iter().filter(|&rival| !std::ptr::eq(rival, loser));
            rivals.any(|rival| beats(self, rival, loser))
        };
        candidates.iter().filter(|&candidate| !is_beaten(candidate)).collect()
    }
}

fn beats<'a>(
    ranking: &(impl Ranking<'a> + ?Sized),
    winner: &Candidate<'a>,
    loser: &Candidate<'a>,
) -> bool {
    let pairs = winner.fitted().zip(loser.fitted());
    let mut differing = Vec::new();
    for (mine, theirs) in pairs.map(|(mine, theirs)| ranking.compared(mine, theirs)) {
        if ranking.are_alike(mine, theirs) {
            continue;
        }
        // A candidate that only may fit cannot rule out another.
        if mine.fit <= Fit::Maybe {
            return false;
        }
        differing.push((mine, theirs));
    }

    if let Some(precedes) = ranking.precedes(winner, loser) {
        return precedes;
    }

    let mut is_better = false;
    for (mine, theirs) in differing {
        match ranking.rank(mine, theirs) {
            Rank::Better => is_better = true,
            Rank::Alike => {}
            Rank::NoBetter => return false,
        }
    }
    is_better || ranking.breaks_tie(winner, loser)
}

/// Keeps the items that pass, unless none does.
pub fn prefer<T>(items: &mut Vec<T>, passes: impl Fn(&T) -> bool) {
    if items.iter().any(&passes) {
        items.retain(passes);
    }
}
