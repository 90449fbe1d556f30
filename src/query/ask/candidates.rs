//! From a text to candidates, each with all its signals.

use rustc_hash::FxHashSet;

use super::names::Names;
use super::neighbours::{self, Link, Seed};
use super::places::Places;
use super::precedents::Precedents;
use super::question::Idea;
use super::relevance::{Match, Relevance};
use super::shortlist::{Picked, Shortlist};
use super::signals::{Evidence, Signal, Signals};
use super::text::Text;
use super::{frames, mentions, reading};
use crate::error::{Error, Result};
use crate::git::Id;
use crate::index::{History, Lexicon, View};
use crate::lang::common::words::{Term, Terms};
use crate::query::support::facts_of;
use crate::resolve::{Files, Target};

/// How many passages are picked by their words, and how many candidates are read: for a question, and for a report.
const PICKED: [usize; 2] = [150, 300];
const READ: [usize; 2] = [40, 150];
/// So many of the symbols that the text names have their references resolved.
const NAMED_AND_FOLLOWED: usize = 12;

pub struct Candidate {
    pub target: Target,
    pub signals: Signals,
    /// The line that has most of the text, if its source was read.
    pub focus: Option<u32>,
    /// The words of the text that count most in it, if its source was read.
    pub words: Vec<Term>,
    /// The neighbour that speaks most for it.
    pub link: Option<Link>,
    /// The commit to its file that is most like the text.
    pub precedent: Option<Id>,
    /// Decides whether its source is read.
    promise: f32,
}

pub struct Search<'a> {
    pub view: &'a View,
    pub text: &'a Text<'a>,
    pub ideas: &'a [Idea],
    pub admits: &'a (dyn Fn(Target) -> bool + Sync),
    /// At least so many candidates are wanted.
    pub count: usize,
}

pub struct Found {
    /// How many symbols have a word of the text or another reason.
    pub total: usize,
    pub candidates: Vec<Candidate>,
}

impl Search<'_> {
    pub fn run(&self) -> Result<Found> {
        let (view, places) = (self.view, self.view.derived_from_paths(|| Places::of(self.view)));

        // The first question derives both, and each has steps that keep only one thread busy.
        let history = std::thread::scope(|scope| {
            let history = scope.spawn(|| view.history());
            view.with_lexicon(|_| Some(()))?;
            Ok::<_, Error>(history.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        view.with_lexicon(|lexicon| self.in_lexicon(lexicon, &places, &history))?
    }

    /// `None` if the lexicon is damaged.
    fn in_lexicon(
        &self,
        lexicon: &Lexicon,
        places: &Places,
        history: &History,
    ) -> Option<Result<Found>> {
        let Self { view, text, ideas, .. } = *self;
        let (relevance, (precedents, mut evidence)) = rayon::join(
            || tracing::debug_span!("words").in_scope(|| Relevance::new(lexicon, places, ideas)),
            || (Precedents::new(history, places, ideas), self.spelled(places)),
        );
        let relevance = relevance?;

        let stage = tracing::debug_span!("shortlist").entered();
        let shortlist = Shortlist::new(&relevance, places, self.wants_tests())?;
        let count = self.count.max(PICKED[usize::from(text.is_report())]);
        let Picked { total, mut best, followed } = shortlist.pick(count, self.admits)?;
        drop(stage);
        let links =
            neighbours::gather(view, self.seeds(&shortlist, followed, &evidence)?, &mut evidence);

        // What the text names, or the graph leads to, needs none of its words.
        let picked: FxHashSet<_> = best.iter().map(|passage| passage.target).collect();
        let further = evidence
            .symbols
            .keys()
            .copied()
            .filter(|it| !picked.contains(it) && (self.admits)(*it));
        let further = shortlist.passages_of(further.collect())?;
        let total = total + further.iter().filter(|passage| passage.scores.is_zero()).count();
        best.extend(further);

        let candidate = |passage: &Match| {
            let (target, mut signals) = (passage.target, shortlist.signals(passage));
            precedents.add_to(&mut signals, target.file);
            let found = [evidence.symbols.get(&target), evidence.files.get(&target.file)];
            found.into_iter().flatten().for_each(|found| signals.raise_all(found));
            Candidate {
                target,
                signals,
                focus: None,
                words: Vec::new(),
                link: links.get(&target).copied(),
                precedent: precedents.closest(target.file),
                promise: shortlist.promise(passage) + beyond_words(&signals),
            }
        };
        let mut candidates: Vec<_> = best.iter().map(candidate).collect();
        let examined = self.examine(&mut candidates, &relevance, &evidence);
        Some(examined.map(|()| Found { total, candidates }))
    }

    /// A question about tests wants them.
    fn wants_tests(&self) -> bool {
        let test = Terms::default().of("test");
        !self.text.is_report() && self.ideas.iter().any(|idea| idea.typed == Some(test))
    }

    fn spelled(&self, places: &Places) -> Evidence {
        let _stage = tracing::debug_span!("names").entered();
        let mut evidence = Evidence::default();
        mentions::gather(self.view, places, self.text, &mut evidence);
        frames::gather(self.view, places, self.text, &mut evidence);
        evidence
    }

    /// The passages that match best, and those that the text names most directly.
    fn seeds(
        &self,
        shortlist: &Shortlist<'_>,
        mut followed: Vec<Match>,
        evidence: &Evidence,
    ) -> Option<Vec<Seed>> {
        let directness =
            |passage: &Match| evidence.symbols.get(&passage.target).map_or(0.0, directness);
        let mut named = shortlist.passages_of(evidence.symbols.keys().copied().collect())?;
        named.retain(|passage| followed.iter().all(|other| other.target != passage.target));
        let worth = |passage: &Match| directness(passage) + shortlist.own(passage);
        named.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        followed.extend(named.into_iter().take(NAMED_AND_FOLLOWED));

        let seed = |passage: &Match| Seed {
            target: passage.target,
            is_aside: passage.is_aside,
            matching: shortlist.own(passage),
            named: directness(passage),
        };
        Some(followed.iter().map(seed).collect())
    }

    /// Adds the signals that need a candidate's facts or its source.
    fn examine(
        &self,
        candidates: &mut [Candidate],
        relevance: &Relevance<'_>,
        evidence: &Evidence,
    ) -> Result<()> {
        let _stage = tracing::debug_span!("examine").entered();
        let view = self.view;
        candidates.sort_by(|a, b| b.promise.total_cmp(&a.promise));
        let mut read: Vec<_> =
            candidates.iter_mut().take(READ[usize::from(self.text.is_report())]).collect();
        read.sort_by_key(|candidate| candidate.target.file.0);
        reading::read(view, self.text, relevance, &mut read)?;

        let mut names = Names { relevance, evidence, terms: Terms::default() };
        for Candidate { target, signals, .. } in candidates.iter_mut() {
            let facts = facts_of(view, target.file)?;
            names.add_to(signals, *target, view.path(target.file), facts);
            signals[Signal::Popular] = neighbours::popularity(view, *target).ln_1p() / 5.0;
        }

        Ok(())
    }
}

/// How plainly the text points at a symbol.
fn directness(signals: &Signals) -> f32 {
    let ways = [
        signals[Signal::NamedInTitle],
        0.7 * signals[Signal::NamedInProse],
        0.4 * signals[Signal::NamedInCode],
        signals[Signal::Pointed],
        0.3 * signals[Signal::Frame] + 0.7 * signals[Signal::InnerFrame],
    ];
    ways.into_iter().fold(0.0, f32::max)
}

/// What being named or used adds to the promise of a passage's words.
fn beyond_words(signals: &Signals) -> f32 {
    0.5 * directness(signals) + 0.3 * signals[Signal::Callee].max(signals[Signal::Tested])
}
