//! Scores passages by their words: BM25 over each passage, its file and its directory.

use rustc_hash::{FxHashMap, FxHashSet};

use super::question::{Idea, start};
use crate::index::{Lexicon, Sort, View};
use crate::lang::words::{Term, Terms, for_each_word};
use crate::query::rank::{Standing, standing};
use crate::resolve::{FileId, Files, Target, paths};

/// What one occurrence is worth in a name of two words, in an owner's name and in the path. In the text it is 1.
const NAME: f32 = 4.0;
const OWNER: f32 = 1.0;
const PATH: f32 = 2.0;
/// BM25's `k1` for passages and for files, and its `b`.
const SATURATION: f32 = 1.0;
const FILE_SATURATION: f32 = 2.0;
const LENGTH: f32 = 0.6;
/// What the best file, and lying beside it, add to a passage. The best passage has 1.
const FILE: f32 = 0.8;
const DIRECTORY: f32 = 0.5;

pub struct Candidate {
    pub target: Target,
    /// For its own words, and for those of its file and directory.
    pub own: f32,
    pub setting: f32,
    pub words: u16,
    pub is_declaration: bool,
    /// Whether it is a test, or is generated or vendored.
    pub is_aside: bool,
}

/// Sums, over the ideas, the best score that any word of the idea gave each item.
struct Tally {
    totals: Vec<f32>,
    best: Vec<f32>,
    touched: Vec<usize>,
}

impl Tally {
    fn new(items: usize) -> Self {
        Self { totals: vec![0.0; items], best: vec![0.0; items], touched: Vec::new() }
    }

    fn offer(&mut self, item: usize, score: f32) {
        if self.best[item] == 0.0 {
            self.touched.push(item);
        }
        self.best[item] = self.best[item].max(score);
    }

    fn end_idea(&mut self) {
        self.touched.drain(..).for_each(|item| self.totals[item] += std::mem::take(&mut self.best[item]));
    }

    /// Scaled so that the best of those that `counts` has 1.
    fn finish(self, counts: impl Fn(usize) -> bool) -> Vec<f32> {
        let greatest = |scores: &mut dyn Iterator<Item = f32>| scores.fold(0.0, f32::max);
        let counted =
            greatest(&mut self.totals.iter().enumerate().filter(|&(item, _)| counts(item)).map(|(_, &score)| score));
        let top =
            if counted > 0.0 { counted } else { greatest(&mut self.totals.iter().copied()).max(f32::MIN_POSITIVE) };
        self.totals.into_iter().map(|score| score / top).collect()
    }
}

fn rarity(holders: usize, all: usize) -> f32 {
    (1.0 + (all as f32 - holders as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

/// By item, BM25's divisor for its length. The average is that of the items that `counts`.
fn length_norms(lengths: impl Iterator<Item = u32> + Clone, counts: impl Fn(usize) -> bool) -> Vec<f32> {
    let counted = lengths.clone().enumerate().filter(|&(item, _)| counts(item));
    let (sum, count) = counted.fold((1u64, 1u64), |(sum, count), (_, length)| (sum + u64::from(length), count + 1));
    lengths.map(|length| 1.0 - LENGTH + LENGTH * length as f32 * count as f32 / sum as f32).collect()
}

/// The files whose path holds each word of the ideas.
fn in_paths(view: &View, ideas: &[Idea], terms: &mut Terms) -> FxHashMap<Term, Vec<usize>> {
    let words = || ideas.iter().flat_map(|idea| &idea.words);
    let starts: FxHashSet<_> = words().map(|word| word.start).collect();
    let mut holders: FxHashMap<_, Vec<_>> = words().map(|word| (word.term, Vec::new())).collect();
    for file in view.files() {
        let path = view.path(file);
        for_each_word(path.rsplit_once('.').map_or(path, |(stem, _)| stem), |word| {
            let files = starts.contains(&start(word)).then(|| holders.get_mut(&terms.of(word))).flatten();
            if let Some(files) = files.filter(|files| files.last() != Some(&(file.0 as usize))) {
                files.push(file.0 as usize);
            }
        });
    }
    holders
}

/// Every passage that has any word of the ideas, in the order of paths. `None` if the lexicon is damaged.
pub fn candidates(view: &View, lexicon: &Lexicon, ideas: &[Idea]) -> Option<Vec<Candidate>> {
    let (passages, files) = (&lexicon.passages, view.unscoped().files());
    let is_file_aside: Vec<_> = files.iter().map(|&file| standing(view.path(file)) != Standing::Product).collect();
    let file_of = |passage: usize| passages[passage].0.0 as usize;
    let is_aside = |passage: usize| is_file_aside[file_of(passage)] || passages[passage].1.sort == Sort::Test;
    let (mut file_lengths, mut file_passages) = (vec![0; files.len()], vec![0..0; files.len()]);
    for (number, (file, passage)) in passages.iter().enumerate().rev() {
        file_lengths[file.0 as usize] += u32::from(passage.words);
        let range = &mut file_passages[file.0 as usize];
        *range = number..range.end.max(number + 1);
    }
    let norms = length_norms(passages.iter().map(|(_, passage)| passage.words.into()), |passage| !is_aside(passage));
    let file_norms = length_norms(file_lengths.into_iter(), |file| !is_file_aside[file]);
    let in_paths = in_paths(view, ideas, &mut Terms::default());

    let (mut by_passage, mut by_file) = (Tally::new(passages.len()), Tally::new(files.len()));
    let (mut file_counts, mut is_in_path) = (vec![0u32; files.len()], vec![false; files.len()]);
    for idea in ideas {
        // A synonym that happens to be rare must not outweigh the word that was typed.
        let mut most = (f32::MAX, f32::MAX);
        for word in &idea.words {
            let (found, named) = (lexicon.find(word.term)?, &in_paths[&word.term]);
            let mut holders = Vec::new();
            for (passage, how) in found.iter().filter(|(_, how)| how.count > 0 || how.in_name) {
                let count = &mut file_counts[file_of(*passage)];
                holders.extend((*count == 0).then_some(file_of(*passage)));
                *count += u32::from(how.count) + 2 * u32::from(how.in_name);
            }
            let spelling = found.iter().filter(|(_, how)| how.count > 0 || how.in_name).count();
            let rare = (rarity(spelling, passages.len()).min(most.0), rarity(holders.len(), files.len()).min(most.1));
            if Some(word.term) == idea.typed {
                most = (rare.0 * 1.2, rare.1 * 1.2);
            }
            let score = |frequency: f32| word.weight * rare.0 * frequency / (frequency + SATURATION);
            for &file in named {
                is_in_path[file] = true;
                file_passages[file].clone().for_each(|passage| by_passage.offer(passage, score(PATH)));
            }
            for (passage, how) in found {
                let name =
                    if how.in_name { NAME * 2.0 / f32::from(passages[passage].1.name_words.max(1)) } else { 0.0 };
                let around = OWNER * f32::from(how.in_owner) + PATH * f32::from(is_in_path[file_of(passage)]);
                by_passage.offer(passage, score(f32::from(how.count) / norms[passage] + name + around));
            }
            for &file in holders.iter().chain(named) {
                let in_path = PATH * f32::from(std::mem::take(&mut is_in_path[file]));
                let frequency = std::mem::take(&mut file_counts[file]) as f32 / file_norms[file] + in_path;
                by_file.offer(file, word.weight * rare.1 * frequency / (frequency + FILE_SATURATION));
            }
        }
        by_passage.end_idea();
        by_file.end_idea();
    }

    let (scores, file_scores) =
        (by_passage.finish(|passage| !is_aside(passage)), by_file.finish(|file| !is_file_aside[file]));
    let settings = settings(view, &files, &file_scores, &is_file_aside);
    let matching = passages.iter().zip(scores).enumerate().filter(|(_, (_, score))| *score > 0.0);
    let candidates = matching.map(|(number, (&(file, passage), own))| Candidate {
        target: Target { file, symbol: passage.symbol },
        own,
        setting: settings[file.0 as usize],
        words: passage.words,
        is_declaration: passage.sort == Sort::Declaration,
        is_aside: is_aside(number),
    });
    Some(candidates.collect())
}

fn settings(view: &View, files: &[FileId], scores: &[f32], is_aside: &[bool]) -> Vec<f32> {
    let directory = |file: FileId| paths::parent(view.path(file));
    let mut best = FxHashMap::<_, f32>::default();
    for &file in files.iter().filter(|file| !is_aside[file.0 as usize]) {
        let best = best.entry(directory(file)).or_default();
        *best = best.max(scores[file.0 as usize]);
    }
    let setting =
        |&file: &FileId| FILE * scores[file.0 as usize] + DIRECTORY * best.get(directory(file)).unwrap_or(&0.0);
    files.iter().map(setting).collect()
}
