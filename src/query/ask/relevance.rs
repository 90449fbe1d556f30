//! Scores passages by their words: BM25 over each passage, its file and its directory.
//!
//! The parts of the lexicon are scored side by side, once a first pass has counted how rare each word is in all.

use rayon::prelude::*;

use super::places::Places;
use super::question::{Idea, Word};
use crate::index::{Held, Lexicon, Part, Sort};
use crate::resolve::{FileId, Target};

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

#[derive(Clone, Copy)]
pub struct Candidate {
    pub target: Target,
    /// For its own words, before it is divided by the [`unit`], and for those of its file and directory.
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
        self.touched
            .drain(..)
            .for_each(|item| self.totals[item] += std::mem::take(&mut self.best[item]));
    }
}

fn rarity(holders: usize, all: usize) -> f32 {
    (1.0 + (all as f32 - holders as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

/// BM25's divisor for a length.
fn norm(length: u32, average: f32) -> f32 {
    1.0 - LENGTH + LENGTH * length as f32 / average
}

/// A word of the question, with what it is worth in a passage and in a file.
struct Weighed<'q> {
    word: &'q Word,
    in_passage: f32,
    in_file: f32,
    /// See [`Places::naming`].
    naming: Vec<bool>,
}

impl Weighed<'_> {
    /// How many occurrences the path of a file is worth.
    fn in_path(&self, held: &Held) -> f32 {
        if self.naming.get(held.file.0 as usize) == Some(&true) { PATH } else { 0.0 }
    }

    /// Of a passage that has it this often.
    fn score(&self, frequency: f32) -> f32 {
        self.in_passage * frequency / (frequency + SATURATION)
    }
}

/// All that the parts share.
struct Scoring<'q> {
    /// By idea.
    words: Vec<Vec<Weighed<'q>>>,
    /// The average lengths of the product's passages and files.
    passage_words: f32,
    file_words: f32,
}

/// In how many passages and files of a part a word is spelled.
fn holders(part: &Part, word: &Word) -> Option<[usize; 2]> {
    let (mut passages, mut is_holder) = (0, vec![false; part.files.len()]);
    part.find(word.term, |file, _, how| {
        let is_spelled = how.count > 0 || how.in_name;
        (passages, is_holder[file]) =
            (passages + usize::from(is_spelled), is_holder[file] || is_spelled);
        Some(())
    })?;
    Some([passages, is_holder.into_iter().filter(|&holds| holds).count()])
}

impl<'q> Scoring<'q> {
    fn new(lexicon: &Lexicon, places: &Places, ideas: &'q [Idea]) -> Option<Self> {
        let all = [lexicon.parts.iter().map(Part::passage_count).sum(), places.is_aside.len()];
        let weigh = |idea: &'q Idea| {
            // A synonym that happens to be rare must not outweigh the word that was typed.
            let mut most = [f32::MAX; 2];
            let weighed = idea.words.iter().map(|word| {
                let add =
                    |[a, b]: [usize; 2], part| holders(part, word).map(|[c, d]| [a + c, b + d]);
                let holders = lexicon.parts.iter().try_fold([0, 0], add)?;
                let rare = [0, 1].map(|level| rarity(holders[level], all[level]).min(most[level]));
                if Some(word.term) == idea.typed {
                    most = rare.map(|rare| rare * 1.2);
                }
                let [in_passage, in_file] = rare.map(|rare| word.weight * rare);
                Some(Weighed { word, in_passage, in_file, naming: places.naming(word.term) })
            });
            weighed.collect()
        };
        let files = lexicon.parts.iter().flat_map(|part| &part.files);
        let product = files.filter(|held| !places.is_aside[held.file.0 as usize]);
        let sum = |of: fn(&Held) -> u32| {
            product.clone().map(|held| u64::from(of(held))).sum::<u64>() as f32 + 1.0
        };
        Some(Self {
            words: ideas.par_iter().map(weigh).collect::<Option<_>>()?,
            passage_words: sum(|held| held.lengths.product_words)
                / sum(|held| held.lengths.product_passages),
            file_words: sum(|held| held.lengths.words) / sum(|_| 1),
        })
    }

    fn part<'l>(&self, part: &'l Part) -> Option<Scored<'l>> {
        let mut tallies = Tallies::of(part);
        for idea in &self.words {
            for word in idea {
                self.score_passages(part, word, &mut tallies)?;
                self.score_files(part, word, &mut tallies);
            }
            tallies.end_idea(part);
        }
        Some(Scored { part, passages: tallies.by_passage.totals, files: tallies.by_file.totals })
    }

    /// `None` if the part is damaged.
    fn score_passages(&self, part: &Part, word: &Weighed<'_>, tallies: &mut Tallies) -> Option<()> {
        part.find(word.word.term, |file, number, how| {
            let (held, count) = (&part.files[file], u32::from(how.count));
            let passage = part.passage(held, number)?;
            tallies.counts[file] += count + 2 * u32::from(how.in_name);

            let text = count as f32 / norm(passage.words.into(), self.passage_words);
            let name =
                if how.in_name { NAME * 2.0 / f32::from(passage.name_words.max(1)) } else { 0.0 };
            let around = OWNER * f32::from(how.in_owner) + word.in_path(held);
            tallies.by_passage.offer(number, word.score(text + name + around));
            Some(())
        })
    }

    /// Uses up the counts that [`Self::score_passages`] has left.
    fn score_files(&self, part: &Part, word: &Weighed<'_>, tallies: &mut Tallies) {
        for (file, held) in part.files.iter().enumerate() {
            let (count, in_path) = (std::mem::take(&mut tallies.counts[file]), word.in_path(held));
            if in_path > 0.0 {
                tallies.by_path.offer(file, word.score(in_path));
            }

            if count > 0 || in_path > 0.0 {
                let frequency = count as f32 / norm(held.lengths.words, self.file_words) + in_path;
                let score = word.in_file * frequency / (frequency + FILE_SATURATION);
                tallies.by_file.offer(file, score);
            }
        }
    }
}

/// The scores of one part while they are added up.
struct Tallies {
    by_passage: Tally,
    by_file: Tally,
    /// By file, what its path alone gives a passage.
    by_path: Tally,
    /// By file, how often it has the word at hand.
    counts: Vec<u32>,
}

impl Tallies {
    fn of(part: &Part) -> Self {
        let files = part.files.len();
        Self {
            by_passage: Tally::new(part.passage_count()),
            by_file: Tally::new(files),
            by_path: Tally::new(files),
            counts: vec![0; files],
        }
    }

    fn end_idea(&mut self, part: &Part) {
        let Self { by_passage, by_file, by_path, .. } = self;

        // Each passage of a file has at least what its path gives.
        for &file in &by_path.touched {
            let (least, passages) = (by_path.best[file], part.files[file].passages.clone());
            let totals = by_passage.totals[passages.clone()].iter_mut();
            for (total, best) in totals.zip(&by_passage.best[passages]) {
                *total += (least - best).max(0.0);
            }
        }

        [by_path, by_passage, by_file].into_iter().for_each(Tally::end_idea);
    }
}

struct Scored<'l> {
    part: &'l Part,
    passages: Vec<f32>,
    files: Vec<f32>,
}

pub struct Relevance<'l> {
    parts: Vec<Scored<'l>>,
    places: &'l Places,
    /// By file.
    settings: Vec<f32>,
}

/// The best score of the product, or else of what lies aside. Scores are given as fractions of it.
pub fn unit([product, aside]: [f32; 2]) -> f32 {
    if product > 0.0 { product } else { aside.max(f32::MIN_POSITIVE) }
}

impl<'l> Relevance<'l> {
    /// `None` if the lexicon is damaged.
    pub fn new(lexicon: &'l Lexicon, places: &'l Places, ideas: &[Idea]) -> Option<Self> {
        let scoring = Scoring::new(lexicon, places, ideas)?;
        let parts: Vec<_> =
            lexicon.parts.par_iter().map(|part| scoring.part(part)).collect::<Option<_>>()?;

        let files = parts.iter().flat_map(|scored| scored.part.files.iter().zip(&scored.files));
        let files = files.map(|(held, &score)| (held.file.0 as usize, score));
        let (mut best, mut by_directory) = ([0.0f32; 2], vec![0.0f32; places.is_aside.len()]);
        for (file, score) in files.clone() {
            let (is_aside, directory) = (places.is_aside[file], places.directories[file]);
            best[usize::from(is_aside)] = best[usize::from(is_aside)].max(score);
            by_directory[directory] =
                by_directory[directory].max(if is_aside { 0.0 } else { score });
        }
        let mut settings = vec![0.0; places.is_aside.len()];
        for (file, score) in files {
            settings[file] =
                (FILE * score + DIRECTORY * by_directory[places.directories[file]]) / unit(best);
        }
        Some(Self { parts, places, settings })
    }

    /// Folds, for each part, the passages that have any word of the ideas and lie in a file that `keep` admits.
    /// `None` if the lexicon is damaged.
    pub fn fold<T: Send>(
        &self,
        keep: impl Fn(FileId) -> bool + Sync,
        start: impl Fn() -> T + Sync,
        step: impl Fn(&mut T, Candidate) + Sync,
    ) -> Option<Vec<T>> {
        let fold_part = |Scored { part, passages, .. }: &Scored<'_>| {
            let mut folded = start();
            for held in part.files.iter().filter(|held| keep(held.file)) {
                let (file, scores) = (held.file, &passages[held.passages.clone()]);
                if scores.iter().all(|&score| score == 0.0) {
                    continue;
                }
                let (setting, is_aside) =
                    (self.settings[file.0 as usize], self.places.is_aside[file.0 as usize]);
                for (passage, &own) in
                    part.passages(held)?.zip(scores).filter(|(_, own)| **own > 0.0)
                {
                    let (target, words) = (Target { file, symbol: passage.symbol }, passage.words);
                    let is_declaration = passage.sort == Sort::Declaration;
                    let is_aside = is_aside || passage.sort == Sort::Test;
                    step(
                        &mut folded,
                        Candidate { target, own, setting, words, is_declaration, is_aside },
                    );
                }
            }
            Some(folded)
        };
        self.parts.par_iter().map(fold_part).collect()
    }
}
