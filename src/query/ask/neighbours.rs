//! Lets the passages that match best vouch for those that they call, and for those that call them.
//!
//! The code that does a thing often lacks the words in which its caller or its test describes it.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::best::Best;
use super::relevance::{Candidate, Relevance, unit};
use crate::facts::{Posting, Role};
use crate::index::View;
use crate::resolve::{self, Files, Meaning, Target};

/// This many passages of the product, and as many tests, have their references resolved.
const FOLLOWED: usize = 20;

/// The most that a passage gains as a callee, as the subject of tests, and as a caller.
const CALLEE: f32 = 0.7;
const TESTED: f32 = 0.6;
const CALLER: f32 = 0.4;
/// The support at which half of that is gained.
const HALF: f32 = 0.2;

/// The passages whose references are resolved, with their scores as fractions of the [`unit`], and that unit.
/// `None` if the lexicon is damaged.
pub fn followed(relevance: &Relevance<'_>) -> Option<(Vec<Candidate>, f32)> {
    let start = || [(); 2].map(|()| (0.0f32, Best::new(FOLLOWED)));
    let parts = relevance.fold(
        |_| true,
        start,
        |sides, each| {
            let (top, best) = &mut sides[usize::from(each.is_aside)];
            *top = top.max(each.own);
            if each.target.symbol.some().is_some() {
                best.offer(each.own, each.target, each);
            }
        },
    )?;
    let unit = unit([0, 1].map(|side| parts.iter().map(|sides| sides[side].0).fold(0.0, f32::max)));
    let (product, aside): (Vec<_>, Vec<_>) =
        parts.into_iter().map(|[(_, product), (_, aside)]| (product, aside)).unzip();
    let best = [product, aside].into_iter().flat_map(|side| Best::of_all(FOLLOWED, side));
    Some((best.map(|(own, _, each)| Candidate { own: own / unit, ..each }).collect(), unit))
}

/// What to add to the score of each passage that has any support.
pub fn support(view: &View, mut followed: Vec<Candidate>) -> FxHashMap<Target, f32> {
    followed.sort_by_key(|each| (each.target.file.0, each.target.symbol));
    let by_file = followed.par_chunk_by(|a, b| a.target.file == b.target.file);
    let callees: Vec<_> = by_file.flat_map_iter(|group| callees(view, group)).collect();

    let strength = |each: &Candidate| each.own.min(1.2).powi(2);
    let strengths: FxHashMap<_, _> = followed
        .iter()
        .filter(|each| !each.is_aside)
        .map(|each| (each.target, strength(each)))
        .collect();
    let mut sums = FxHashMap::<Target, [f32; 3]>::default();
    for (caller, callees) in followed.iter().zip(callees) {
        for &callee in &callees {
            // A link says less the more links there are at either end.
            let share =
                1.0 / ((callees.len() + 1) as f32 * (popularity(view, callee) + 1.0)).sqrt();
            sums.entry(callee).or_default()[usize::from(caller.is_aside)] +=
                strength(caller) * share;
            sums.entry(caller.target).or_default()[2] +=
                strengths.get(&callee).unwrap_or(&0.0) * share;
        }
    }
    let gain = |sums: [f32; 3]| {
        sums.into_iter()
            .zip([CALLEE, TESTED, CALLER])
            .map(|(sum, most)| most * sum / (sum + HALF))
            .sum()
    };
    sums.into_iter().map(|(target, sums)| (target, gain(sums))).collect()
}

/// For each of the passages of one file, what it refers to.
fn callees(view: &View, group: &[Candidate]) -> Vec<Vec<Target>> {
    let links = resolve::links(view.unscoped(), group[0].target.file, |reference| {
        reference.role != Role::Import
            && group.iter().any(|each| each.target.symbol == reference.within)
    });
    let of = |caller: &Candidate| {
        let mut callees = Vec::new();
        for link in links.iter().filter(|link| link.reference.within == caller.target.symbol) {
            if let Meaning::Linked { targets, .. } = &link.meaning {
                callees.extend(targets.iter().filter(|&&target| target != caller.target));
            }
        }
        callees.sort_by_key(|target: &Target| (target.file.0, target.symbol));
        callees.dedup();
        callees
    };
    group.iter().map(of).collect()
}

/// Estimates how many symbols use it, since counting them would take a search for each.
fn popularity(view: &View, target: Target) -> f32 {
    let name =
        view.facts(target.file).map_or("", |facts| facts.name(facts.symbol(target.symbol).name));
    let files = |posting| view.posted(posting, name).len() as f32;
    2.0 * files(Posting::Mentions) / files(Posting::Defines).max(1.0)
}
