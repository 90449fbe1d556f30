//! Says in a few words why a symbol is listed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::Candidate;
use super::question::Idea;
use super::signals::{Signal, Signals};
use super::text::Text;
use crate::answer::page::joined;
use crate::error::Result;
use crate::index::View;
use crate::lang::common::words::{Term, Terms, words};
use crate::query::support::graph::qualified_name;
use crate::resolve::FileId;
use crate::secrets::masked;

/// Beside its words.
const MOST_REASONS: usize = 2;
const MOST_WORDS: usize = 3;
/// A weaker signal is chance.
const LEAST_SIGNAL: f32 = 0.45;
/// The most similar commit always gives 1, however little it has of the text.
const LEAST_PRECEDENT: f32 = 0.8;

/// What the text itself says of a symbol, the plainest first. Of each list only one is told.
const POINTERS: &[&[(Signal, &str)]] = &[
    &[(Signal::Frame, "in the stack trace"), (Signal::Pointed, "its line is cited")],
    &[(Signal::Message, "has the message"), (Signal::Quoted, "is quoted")],
    &[
        (Signal::NamedInTitle, "named"),
        (Signal::NamedInProse, "named"),
        (Signal::NamedInCode, "named in the sample"),
        (Signal::OwnerNamedInTitle, "its owner is named"),
        (Signal::PathNamed, "its file is named"),
    ],
];

pub struct Reasons<'a> {
    view: &'a View,
    /// Of the words of the text and their synonyms.
    spellings: FxHashMap<Term, String>,
    /// The files whose commit an earlier row has told.
    cited: FxHashSet<FileId>,
}

impl<'a> Reasons<'a> {
    pub fn new(view: &'a View, text: &Text<'_>, ideas: &[Idea]) -> Self {
        let (mut spellings, mut terms) = (FxHashMap::default(), Terms::default());
        for (_, line) in &text.lines {
            for word in words(&masked(line)) {
                spellings.entry(terms.of(word)).or_insert_with(|| word.to_lowercase());
            }
        }
        for word in ideas.iter().flat_map(|idea| &idea.words) {
            if let Some(synonym) = word.synonym {
                spellings.entry(word.term).or_insert_with(|| synonym.to_owned());
            }
        }
        Self { view, spellings, cited: FxHashSet::default() }
    }

    pub fn of(&mut self, candidate: &Candidate) -> Result<String> {
        let signals = &candidate.signals;
        let pointers =
            POINTERS.iter().filter_map(|list| list.iter().find(|it| holds(signals, it.0)));
        let mut reasons: Vec<_> = pointers.map(|it| it.1.to_owned()).collect();

        let words = candidate.words.iter().filter_map(|term| self.spellings.get(term));
        let words = joined(words.take(MOST_WORDS), ", ");
        if let Some(link) =
            candidate.link.filter(|it| words.is_empty() || holds(signals, it.signal))
            && link.seed.symbol.some().is_some()
        {
            let relation = if link.signal == Signal::Caller { "uses" } else { "used by" };
            reasons.push(format!("{relation} {}", qualified_name(self.view, link.seed)?));
        }
        if let Some(commit) =
            candidate.precedent.filter(|_| signals[Signal::Precedent] > LEAST_PRECEDENT)
            && reasons.len() < MOST_REASONS
            && self.cited.insert(candidate.target.file)
        {
            reasons.push(format!("like commit {:.8}", commit.to_string()));
        }

        reasons.truncate(MOST_REASONS);
        if !words.is_empty() {
            reasons.push(format!("has {words}"));
        }
        if reasons.is_empty() {
            reasons.push("words in or around it".to_owned());
        }
        Ok(joined(reasons, "; "))
    }
}

fn holds(signals: &Signals, signal: Signal) -> bool {
    signals[signal] >= LEAST_SIGNAL
}
