//! Lets the passages that match best vouch for those that they call, and for those that call them.
//!
//! The code that does a thing often lacks the words in which its caller or its test describes it.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::signals::{Evidence, Signal, saturated};
use crate::facts::{Posting, Role};
use crate::index::View;
use crate::resolve::{self, Files, Meaning, Target};

/// The support that gives half a signal, to a symbol and to a file.
const HALF: f32 = 0.2;
const FILE_HALF: f32 = 1.0;

/// A passage whose references are resolved.
pub struct Seed {
    pub target: Target,
    pub is_aside: bool,
    /// How well its words match, and how plainly the text names it.
    pub matching: f32,
    pub named: f32,
}

impl Seed {
    fn strength(&self) -> f32 {
        self.matching.min(1.2).powi(2)
    }
}

/// A seed that speaks for a symbol.
#[derive(Clone, Copy)]
pub struct Link {
    pub seed: Target,
    pub signal: Signal,
    support: f32,
}

/// Returns the strongest link of each symbol that has any.
pub fn gather(
    view: &View,
    mut seeds: Vec<Seed>,
    evidence: &mut Evidence,
) -> FxHashMap<Target, Link> {
    let _stage = tracing::debug_span!("neighbours").entered();
    seeds.sort_by_key(|seed| (seed.target.file.0, seed.target.symbol));
    let by_file = seeds.par_chunk_by(|a, b| a.target.file == b.target.file);
    let callees: Vec<_> = by_file.flat_map_iter(|group| callees(view, group)).collect();

    let (mut sums, mut links) = (Evidence::default(), FxHashMap::<Target, Link>::default());
    let mut vouch = |seed: &Seed, target: Target, signal, support: f32| {
        if support > 0.0 {
            sums.of_symbol(target)[signal] += support;
            if seed.target.file != target.file {
                sums.of_file(target.file)[signal] += support;
            }
            if links.get(&target).is_none_or(|link| link.support < support) {
                links.insert(target, Link { seed: seed.target, signal, support });
            }
        }
    };
    for (caller, callees) in seeds.iter().zip(&callees) {
        for &(callee, popularity) in callees {
            // A link says less the more links there are at either end.
            let share = 1.0 / ((callees.len() + 1) as f32 * (popularity + 1.0)).sqrt();
            let signal = if caller.is_aside { Signal::Tested } else { Signal::Callee };
            vouch(caller, callee, signal, caller.strength() * share);
            vouch(caller, callee, Signal::CalleeOfNamed, caller.named * share);
            if let Some(seed) = seeds.iter().find(|seed| seed.target == callee && !seed.is_aside) {
                vouch(seed, caller.target, Signal::Caller, seed.strength() * share);
            }
        }
    }

    for (target, sums) in sums.symbols {
        for signal in [Signal::Callee, Signal::Tested, Signal::Caller, Signal::CalleeOfNamed] {
            evidence.of_symbol(target)[signal] = saturated(sums[signal], HALF);
        }
    }
    for (file, sums) in sums.files {
        evidence.of_file(file)[Signal::FileCallee] = saturated(sums[Signal::Callee], FILE_HALF);
        evidence.of_file(file)[Signal::FileTested] = saturated(sums[Signal::Tested], FILE_HALF);
    }
    links
}

/// For each of the passages of one file, what it refers to, with the [`popularity`] of that.
fn callees(view: &View, group: &[Seed]) -> Vec<Vec<(Target, f32)>> {
    let links = resolve::links(view.unscoped(), group[0].target.file, |reference| {
        reference.role != Role::Import
            && group.iter().any(|each| each.target.symbol == reference.within)
    });
    let of = |caller: &Seed| {
        let mut callees = Vec::new();
        for link in links.iter().filter(|link| link.reference.within == caller.target.symbol) {
            if let Meaning::Linked { targets, .. } = &link.meaning {
                callees.extend(targets.iter().filter(|&&target| target != caller.target));
            }
        }
        callees.sort_by_key(|target: &Target| (target.file.0, target.symbol));
        callees.dedup();
        callees.into_iter().map(|callee| (callee, popularity(view, callee))).collect()
    };
    group.iter().map(of).collect()
}

/// Estimates how many symbols use it, since counting them would take a search for each.
pub fn popularity(view: &View, target: Target) -> f32 {
    let name =
        view.facts(target.file).map_or("", |facts| facts.name(facts.symbol(target.symbol).name));
    let files = |posting| view.posted(posting, name).len() as f32;
    2.0 * files(Posting::Mentions) / files(Posting::Defines).max(1.0)
}
