//! Scores passages, files and paths by their words: BM25, apart for each part of the text.
//!
//! The parts of the lexicon are scored side by side, once a first pass has counted how rare each word is in all.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::places::Places;
use super::question::{Idea, Stress, Word};
use crate::index::{Held, Lexicon, Occurrence, Part, Passage, Sort};
use crate::lang::common::words::Term;
use crate::resolve::{FileId, Target};

/// What one occurrence is worth in a name of two words, in an owner's name and in the path. In the text it is 1.
const NAME: f32 = 4.0;
const OWNER: f32 = 1.0;
const PATH: f32 = 2.0;
/// BM25's `k1` for passages and for files, and its `b`.
const SATURATION: f32 = 1.0;
const FILE_SATURATION: f32 = 2.0;
const LENGTH: f32 = 0.6;

/// A score for each part of the text.
#[derive(Clone, Copy, Default)]
pub struct Scores {
    /// With the best word of each idea.
    pub title: f32,
    /// Without synonyms.
    pub typed: f32,
    /// For having a word at all, however seldom.
    pub covered: f32,
    pub prose: f32,
    pub code: f32,
    pub error: f32,
}

impl Scores {
    pub fn combined(self, other: Self, with: impl Fn(f32, f32) -> f32) -> Self {
        Self {
            title: with(self.title, other.title),
            typed: with(self.typed, other.typed),
            covered: with(self.covered, other.covered),
            prose: with(self.prose, other.prose),
            code: with(self.code, other.code),
            error: with(self.error, other.error),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.covered + self.prose + self.code + self.error == 0.0
    }
}

/// The scores of one item while the ideas are added up.
#[derive(Clone, Copy, Default)]
struct Tally {
    scores: Scores,
    /// The last idea that it had a word of, and the best score of such a word.
    idea: u32,
    best: f32,
}

impl Tally {
    fn offer(&mut self, word: &Weighed<'_>, worth: f32, share: f32) {
        let (Self { scores, idea, best }, stress, score) = (self, word.stress, worth * share);
        if *idea != word.idea {
            (*idea, *best) = (word.idea, 0.0);
            scores.covered += stress.title * worth;
        }
        scores.title += stress.title * (score - *best).max(0.0);
        *best = best.max(score);

        if word.is_typed {
            scores.typed += stress.title * score;
            scores.prose += stress.prose * score;
            scores.code += stress.code * score;
            scores.error += stress.error * score;
        }
    }
}

pub fn rarity(holders: usize, all: usize) -> f32 {
    (1.0 + (all as f32 - holders as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

/// BM25's divisor for a length.
pub fn norm(length: f32, average: f32) -> f32 {
    1.0 - LENGTH + LENGTH * length / average
}

/// A word of the text, with what it is worth in a passage and in a file.
#[derive(Clone, Copy)]
pub struct Weighed<'p> {
    pub term: Term,
    /// From 1.
    pub idea: u32,
    pub is_typed: bool,
    /// See [`Word::weight`].
    pub weight: f32,
    pub stress: Stress,
    pub in_passage: f32,
    in_file: f32,
    /// See [`Places::naming`].
    naming: &'p [FileId],
}

impl Weighed<'_> {
    /// How many occurrences the path of a file is worth.
    fn in_path(&self, file: FileId) -> f32 {
        if self.naming.binary_search_by_key(&file.0, |file| file.0).is_ok() { PATH } else { 0.0 }
    }
}

fn share(frequency: f32) -> f32 {
    frequency / (frequency + SATURATION)
}

/// In how many passages and files of a part a word is spelled.
fn holders(part: &Part, term: Term) -> Option<[usize; 2]> {
    let (mut passages, mut files, mut next_file) = (0, 0, 0);
    part.find(term, |file, _, how| {
        if how.count > 0 || how.in_name {
            passages += 1;
            files += usize::from(file >= next_file);
            next_file = next_file.max(file + 1);
        }
        Some(())
    })?;
    Some([passages, files])
}

/// The words of an idea that the repository has. `None` if the lexicon is damaged.
fn weigh<'p>(
    lexicon: &Lexicon,
    places: &'p Places,
    number: usize,
    idea: &Idea,
) -> Option<Vec<Weighed<'p>>> {
    let all = [lexicon.parts.iter().map(Part::passage_count).sum(), places.is_aside.len()];
    let (mut weighed, mut most) = (Vec::new(), [f32::MAX; 2]);
    for &Word { term, weight, .. } in &idea.words {
        let add = |[a, b]: [usize; 2], part| holders(part, term).map(|[c, d]| [a + c, b + d]);
        let holders = lexicon.parts.iter().try_fold([0, 0], add)?;
        let rare = [0, 1].map(|level| rarity(holders[level], all[level]).min(most[level]));

        // A synonym that happens to be rare must not outweigh the word that was typed.
        let is_typed = Some(term) == idea.typed;
        if is_typed {
            most = rare.map(|rare| rare * 1.2);
        }

        let ([in_passage, in_file], naming) = (rare.map(|rare| weight * rare), places.naming(term));
        if holders[0] > 0 || !naming.is_empty() {
            let (idea, stress) = (number as u32 + 1, idea.stress);
            weighed.push(Weighed {
                term,
                idea,
                is_typed,
                weight,
                stress,
                in_passage,
                in_file,
                naming,
            });
        }
    }
    Some(weighed)
}

/// The average lengths of the product's passages and files.
#[derive(Clone, Copy)]
struct Averages {
    passage: f32,
    file: f32,
}

impl Averages {
    fn of(lexicon: &Lexicon, places: &Places) -> Self {
        let files = lexicon.parts.iter().flat_map(|part| &part.files);
        let product = files.filter(|held| !places.is_aside[held.file.0 as usize]);
        let sum = |of: fn(&Held) -> u32| {
            product.clone().map(|held| u64::from(of(held))).sum::<u64>() as f32 + 1.0
        };
        Self {
            passage: sum(|held| held.lengths.product_words)
                / sum(|held| held.lengths.product_passages),
            file: sum(|held| held.lengths.words) / sum(|_| 1),
        }
    }
}

/// The tallies of one part.
struct Scored<'l> {
    part: &'l Part,
    /// Without what the path gives to every passage of a file.
    passages: Vec<Tally>,
    files: Vec<Tally>,
}

impl<'l> Scored<'l> {
    /// `None` if the part is damaged.
    fn of(part: &'l Part, words: &[Weighed<'_>], averages: Averages) -> Option<Self> {
        let mut passages = vec![Tally::default(); part.passage_count()];
        let mut files = vec![Tally::default(); part.files.len()];
        let (mut counts, mut holders) = (vec![None; part.files.len()], Vec::new());

        for word in words {
            part.find(word.term, |file, number, how| {
                let held = &part.files[file];
                let (count, in_path) = counts[file].get_or_insert_with(|| {
                    holders.push(file);
                    (0, word.in_path(held.file))
                });
                *count += u32::from(how.count) + 2 * u32::from(how.in_name);

                let frequency = frequency(part.passage(held, number)?, how, averages.passage);
                let gain = share(frequency + *in_path) - share(*in_path);
                passages[number].offer(word, word.in_passage, gain);
                Some(())
            })?;

            for file in holders.drain(..) {
                let (count, in_path) = counts[file].take()?;
                let length = part.files[file].lengths.words as f32;
                let frequency = count as f32 / norm(length, averages.file) + in_path;
                files[file].offer(word, word.in_file, frequency / (frequency + FILE_SATURATION));
            }
        }
        Some(Self { part, passages, files })
    }
}

fn frequency(passage: Passage, how: Occurrence, average: f32) -> f32 {
    let text = f32::from(how.count) / norm(passage.words.into(), average);
    let name = if how.in_name { NAME * 2.0 / f32::from(passage.name_words.max(1)) } else { 0.0 };
    text + name + OWNER * f32::from(how.in_owner)
}

/// A passage with its scores.
#[derive(Clone, Copy)]
pub struct Match {
    pub target: Target,
    pub scores: Scores,
    pub words: u16,
    pub is_declaration: bool,
    /// Whether it is a test, or is generated or vendored.
    pub is_aside: bool,
}

pub struct Relevance<'l> {
    lexicon: &'l Lexicon,
    parts: Vec<Scored<'l>>,
    places: &'l Places,
    /// By file.
    paths: Vec<Tally>,
    /// Of a term that several ideas have, the one in which it counts most.
    by_term: FxHashMap<Term, Weighed<'l>>,
}

impl<'l> Relevance<'l> {
    /// `None` if the lexicon is damaged.
    pub fn new(lexicon: &'l Lexicon, places: &'l Places, ideas: &[Idea]) -> Option<Self> {
        let words = ideas.par_iter().enumerate().map(|(at, idea)| weigh(lexicon, places, at, idea));
        let words = words.collect::<Option<Vec<_>>>()?.concat();
        let averages = Averages::of(lexicon, places);
        let parts = lexicon.parts.par_iter().map(|part| Scored::of(part, &words, averages));
        let parts = parts.collect::<Option<_>>()?;

        let mut paths = vec![Tally::default(); places.is_aside.len()];
        let mut by_term = FxHashMap::<Term, Weighed<'_>>::default();
        for word in &words {
            for file in word.naming {
                paths[file.0 as usize].offer(word, word.in_passage, share(PATH));
            }
            let known = by_term.entry(word.term).or_insert(*word);
            if word.weight > known.weight {
                *known = *word;
            }
        }
        Some(Self { lexicon, parts, places, paths, by_term })
    }

    pub fn word(&self, term: Term) -> Option<&Weighed<'l>> {
        self.by_term.get(&term)
    }

    pub fn of_path(&self, file: FileId) -> Scores {
        self.paths[file.0 as usize].scores
    }

    pub fn files(&self) -> impl Iterator<Item = (&Held, Scores)> {
        let files =
            self.parts.iter().flat_map(|scored| scored.part.files.iter().zip(&scored.files));
        files.map(|(held, tally)| (held, tally.scores))
    }

    /// The passages of a file, whether they match or not. `None` if the lexicon is damaged.
    pub fn passages(&self, file: FileId) -> Option<Vec<Match>> {
        let Some((part, position)) = self.lexicon.place(file) else { return Some(Vec::new()) };
        let scored = &self.parts[part];
        Some(self.matches(scored, &scored.part.files[position])?.collect())
    }

    fn matches(&self, scored: &Scored<'l>, held: &Held) -> Option<impl Iterator<Item = Match>> {
        let (file, tallies) = (held.file, &scored.passages[held.passages.clone()]);
        let (path, is_aside) = (self.of_path(file), self.places.is_aside[file.0 as usize]);
        Some(scored.part.passages(held)?.zip(tallies).map(move |(passage, tally)| Match {
            target: Target { file, symbol: passage.symbol },
            // What the passage itself covers may be in the path too.
            scores: Scores {
                covered: tally.scores.covered.max(path.covered),
                ..tally.scores.combined(path, |own, path| own + path)
            },
            words: passage.words,
            is_declaration: passage.sort == Sort::Declaration,
            is_aside: is_aside || passage.sort == Sort::Test,
        }))
    }

    /// Folds, for each part, the passages that have any word of the text. `None` if the lexicon is damaged.
    pub fn fold<T: Send>(
        &self,
        start: impl Fn() -> T + Sync,
        step: impl Fn(&mut T, Match) + Sync,
    ) -> Option<Vec<T>> {
        let fold_part = |scored: &Scored<'l>| {
            let mut folded = start();
            for (held, tally) in scored.part.files.iter().zip(&scored.files) {
                if !tally.scores.is_zero() || !self.of_path(held.file).is_zero() {
                    let matches = self.matches(scored, held)?.filter(|it| !it.scores.is_zero());
                    matches.for_each(|each| step(&mut folded, each));
                }
            }
            Some(folded)
        };
        self.parts.par_iter().map(fold_part).collect()
    }
}
