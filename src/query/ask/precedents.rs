//! Lets past commits whose messages resemble the text lead to the files that they changed.

use rustc_hash::FxHashMap;

use super::places::Places;
use super::question::Idea;
use super::relevance::{norm, rarity};
use super::signals::{Signal, Signals, saturated};
use crate::git::Id;
use crate::index::History;
use crate::lang::common::words::Term;
use crate::resolve::FileId;

/// What a word of a report's body counts beside one of its title.
const BODY: f32 = 0.25;
/// So many of the most similar commits have a vote.
const VOTERS: usize = 30;
/// After so many commits, a change counts as half as recent.
const HALF_LIFE: f32 = 150.0;

#[derive(Clone, Copy, Default)]
struct Past {
    commits: f32,
    recent: f32,
    votes: f32,
    /// For the words of all its commits together.
    words: f32,
    /// The most similar of its commits.
    closest: Option<Id>,
}

pub struct Precedents {
    /// By file.
    files: Vec<Past>,
    most: Past,
}

impl Precedents {
    pub fn new(history: &History, places: &Places, ideas: &[Idea]) -> Self {
        let mut files = vec![Past::default(); places.is_aside.len()];
        let product = |commit: usize| {
            let files = history.commits[commit].files.iter().map(|file| file.0 as usize);
            files.filter(|&file| !places.is_aside[file])
        };
        let shares: Vec<_> = (0..history.commits.len())
            .map(|at| (product(at).count().max(1) as f32).powf(-0.5))
            .collect();
        for (commit, share) in shares.iter().enumerate() {
            let recent = share * (-(commit as f32) / HALF_LIFE).exp2();
            for file in product(commit) {
                files[file].commits += share;
                files[file].recent += recent;
            }
        }

        let lengths = history.commits.iter().map(|commit| commit.terms.len() as f32);
        let average = (lengths.sum::<f32>() + 1.0) / (history.commits.len() + 1) as f32;
        let (mut similarities, mut counts) = (vec![0.0; shares.len()], FxHashMap::default());
        for (stress, holders) in holders(history, ideas) {
            let worth = stress * rarity(holders.len(), shares.len());
            for commit in holders {
                let length = history.commits[commit].terms.len() as f32;
                similarities[commit] += worth / (1.0 + norm(length, average));
                product(commit).for_each(|file| *counts.entry(file).or_default() += shares[commit]);
            }
            // A file that changes often meets every word by chance.
            for (file, count) in counts.drain() {
                let past: &mut Past = &mut files[file];
                past.words += worth * saturated(count, 1.0 + past.commits / 20.0);
            }
        }

        let mut voters: Vec<_> = (0..shares.len()).filter(|&at| similarities[at] > 0.0).collect();
        voters.sort_by(|&a, &b| similarities[b].total_cmp(&similarities[a]));
        for commit in voters.into_iter().filter(|&at| product(at).next().is_some()).take(VOTERS) {
            for file in product(commit) {
                files[file].votes += similarities[commit].powi(3) * shares[commit];
                files[file].closest.get_or_insert(history.commits[commit].id);
            }
        }

        let most = |of: fn(&Past) -> f32| files.iter().map(of).fold(f32::MIN_POSITIVE, f32::max);
        let most = Past {
            recent: most(|past| past.recent).max(5.0),
            votes: most(|past| past.votes),
            words: most(|past| past.words),
            ..Past::default()
        };
        Self { files, most }
    }

    pub fn add_to(&self, signals: &mut Signals, file: FileId) {
        let (past, most) = (&self.files[file.0 as usize], &self.most);
        signals[Signal::Precedent] = (past.votes / most.votes).sqrt();
        signals[Signal::PastWords] = past.words / most.words;
        signals[Signal::Recent] = past.recent.ln_1p() / most.recent.ln_1p();
    }

    /// The commit to a file whose message is most like the text.
    pub fn closest(&self, file: FileId) -> Option<Id> {
        self.files[file.0 as usize].closest
    }
}

/// For each word that was typed, how much it counts and the commits that have it.
fn holders(history: &History, ideas: &[Idea]) -> Vec<(f32, Vec<usize>)> {
    let (mut words, mut positions) = (Vec::new(), FxHashMap::<Term, usize>::default());
    for Idea { typed, stress, .. } in ideas {
        if let Some(term) = typed {
            positions.insert(*term, words.len());
            words.push((
                stress.title + BODY * (stress.prose + stress.error + stress.code / 2.0),
                Vec::new(),
            ));
        }
    }

    for (at, commit) in history.commits.iter().enumerate() {
        let found = commit.terms.iter().filter_map(|term| positions.get(term));
        found.for_each(|&position| words[position].1.push(at));
    }
    words
}
