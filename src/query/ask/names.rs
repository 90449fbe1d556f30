//! What a candidate's declaration says: how much of its name the text has, and what sort of thing it is.

use super::relevance::Relevance;
use super::signals::{Evidence, Signal, Signals};
use crate::facts::{Facts, Flags, Visibility};
use crate::lang::common::words::{Terms, words};
use crate::resolve::{Target, paths};

/// What the text has of a name.
#[derive(Default)]
struct Overlap {
    /// The worth of the shared words of the title.
    title: f32,
    /// The share of the name's words that the title has, and that the rest has.
    by_title: f32,
    by_body: f32,
}

pub struct Names<'a> {
    pub relevance: &'a Relevance<'a>,
    pub evidence: &'a Evidence,
    pub terms: Terms,
}

impl Names<'_> {
    pub fn add_to(&mut self, signals: &mut Signals, target: Target, path: &str, facts: &Facts) {
        let stem = self.overlap(paths::file_name(path).split('.').next().unwrap_or(""));
        signals[Signal::StemCovered] = stem.by_title;
        let Some(symbol) = target.symbol.some().map(|id| facts.symbol(id)) else {
            signals[Signal::TopLevel] = 1.0;
            return;
        };

        let owner = facts.ancestors(target.symbol).find(|(_, owner)| !owner.is(Flags::HIDDEN));
        let own = self.overlap(facts.name(symbol.name));
        let around = owner.map(|(_, it)| self.overlap(facts.name(it.name))).unwrap_or_default();
        for (signal, value) in [
            (Signal::NameCovered, own.by_title),
            (Signal::NameCoveredBody, own.by_body),
            (Signal::OwnerTitle, around.title / 10.0),
            (Signal::OwnerCovered, around.by_title),
            (Signal::Type, symbol.kind.is_type().into()),
            (Signal::Private, (symbol.visibility != Visibility::Public).into()),
            (Signal::Bodiless, symbol.is(Flags::BODILESS).into()),
            (Signal::Local, facts.is_local(target.symbol).into()),
            (Signal::Branches, f32::from(symbol.branches).ln_1p() / 4.0),
        ] {
            signals[signal] = value.min(1.5);
        }

        let owner = owner.map(|(symbol, _)| Target { symbol, ..target });
        if let Some(named) = owner.and_then(|owner| self.evidence.symbols.get(&owner)) {
            signals[Signal::OwnerNamedInTitle] = named[Signal::NamedInTitle];
            signals[Signal::OwnerNamedInProse] = named[Signal::NamedInProse];
        }
    }

    fn overlap(&mut self, name: &str) -> Overlap {
        let (words, mut overlap) = (words(name), Overlap::default());
        let share = 1.0 / words.len() as f32;
        for word in words.iter().filter_map(|word| self.relevance.word(self.terms.of(word))) {
            let stress = word.stress;
            overlap.title += stress.title * word.in_passage;
            overlap.by_title += stress.title * word.weight * share;
            overlap.by_body += (stress.prose + stress.code + stress.error).min(1.0) * share;
        }
        overlap
    }
}
