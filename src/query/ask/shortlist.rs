//! Picks, by words alone, the few passages that are worth a closer look, and gives them the signals of their words.

use rustc_hash::FxHashSet;

use super::best::Best;
use super::places::Places;
use super::relevance::{Match, Relevance, Scores};
use super::signals::{Signal, Signals};
use crate::resolve::{FileId, Target};

/// What the other parts of a report count beside its title.
const PROSE: f32 = 0.8;
const CODE: f32 = 0.3;
const ERROR: f32 = 0.3;
/// A part whose best passage scores less says little, and is not blown up to the size of the others.
const LEAST_UNIT: f32 = 8.0;

/// What the best file, and lying beside it, add to a passage. The best passage has 1.
const FILE: f32 = 0.6;
const DIRECTORY: f32 = 0.2;
/// What is left of the score of a test or of vendored code, and of what declares rather than does.
const ASIDE: f32 = 0.5;
const DECLARATION: f32 = 0.85;

/// This many passages of the product, and as many tests, have their references resolved.
const FOLLOWED: usize = 20;

/// What turns scores into fractions of the best ones.
#[derive(Clone, Copy)]
struct Scale {
    factors: Scores,
    /// The sum of the weights of the parts that the text has.
    whole: f32,
}

impl Scale {
    /// By the best scores of the product, or else of what lies aside.
    fn of([product, aside]: [Scores; 2]) -> Self {
        let best =
            product.combined(aside, |product, aside| if product > 0.0 { product } else { aside });
        let least =
            Scores { prose: LEAST_UNIT, code: LEAST_UNIT, error: LEAST_UNIT, ..Scores::default() };
        let factors = best.combined(least, |best, least| 1.0 / best.max(least).max(1e-6));
        let whole = Self { factors, whole: 1.0 }.blend(best);
        Self { factors, whole: whole.max(1e-6) }
    }

    fn fractions(&self, scores: Scores) -> Scores {
        scores.combined(self.factors, |score, factor| score * factor)
    }

    fn blend(&self, scores: Scores) -> f32 {
        let Scores { title, prose, code, error, .. } = self.fractions(scores);
        (title + PROSE * prose + CODE * code + ERROR * error) / self.whole
    }
}

fn keep_best(best: &mut [Scores; 2], scores: Scores, is_aside: bool) {
    let best = &mut best[usize::from(is_aside)];
    *best = best.combined(scores, f32::max);
}

pub struct Shortlist<'r> {
    relevance: &'r Relevance<'r>,
    places: &'r Places,
    passages: Scale,
    file_scale: Scale,
    /// By file, its scores and its length.
    files: Vec<(Scores, u32)>,
    /// By directory, the score of its best file.
    directories: Vec<f32>,
    wants_tests: bool,
}

#[derive(Default)]
pub struct Picked {
    /// How many of the admitted passages have any word of the text.
    pub total: usize,
    pub best: Vec<Match>,
    /// The best definitions of the product and the best tests, whether admitted or not.
    pub followed: Vec<Match>,
}

impl<'r> Shortlist<'r> {
    /// `None` if the lexicon is damaged.
    pub fn new(
        relevance: &'r Relevance<'r>,
        places: &'r Places,
        wants_tests: bool,
    ) -> Option<Self> {
        let mut best = [Scores::default(); 2];
        let parts = relevance.fold(|| best, |best, it| keep_best(best, it.scores, it.is_aside))?;
        for [product, aside] in parts {
            keep_best(&mut best, product, false);
            keep_best(&mut best, aside, true);
        }
        let passages = Scale::of(best);

        let mut best = [Scores::default(); 2];
        let mut files = vec![(Scores::default(), 0); places.is_aside.len()];
        for (held, scores) in relevance.files() {
            files[held.file.0 as usize] = (scores, held.lengths.words);
            keep_best(&mut best, scores, places.is_aside[held.file.0 as usize]);
        }
        let file_scale = Scale::of(best);

        let mut directories = vec![0.0f32; files.len()];
        for file in (0..files.len()).filter(|&file| !places.is_aside[file]) {
            let best = &mut directories[places.directories[file]];
            *best = best.max(file_scale.blend(files[file].0));
        }
        Some(Self { relevance, places, passages, file_scale, files, directories, wants_tests })
    }

    /// For its own words. The best passage has about 1.
    pub fn own(&self, passage: &Match) -> f32 {
        self.passages.blend(passage.scores)
    }

    fn directory(&self, file: FileId) -> f32 {
        self.directories[self.places.directories[file.0 as usize]]
    }

    /// For its words, its file and its sort.
    pub fn promise(&self, passage: &Match) -> f32 {
        let file = passage.target.file;
        let setting = FILE * self.file_scale.blend(self.files[file.0 as usize].0)
            + DIRECTORY * self.directory(file);

        let for_place = if passage.is_aside && !self.wants_tests { ASIDE } else { 1.0 };
        let for_sort = if passage.is_declaration { DECLARATION } else { 1.0 };
        (self.own(passage) + setting) * for_place * for_sort
    }

    /// `None` if the lexicon is damaged.
    pub fn pick(&self, count: usize, admits: impl Fn(Target) -> bool + Sync) -> Option<Picked> {
        let start = || (0, [count, FOLLOWED, FOLLOWED].map(Best::new));
        let parts = self.relevance.fold(start, |(total, [best, followed @ ..]), each| {
            if admits(each.target) {
                *total += 1;
                best.offer(self.promise(&each), each.target, each);
            }
            if each.target.symbol.some().is_some() {
                followed[usize::from(each.is_aside)].offer(self.own(&each), each.target, each);
            }
        })?;

        let (mut total, mut lists) = start();
        for (count, found) in parts {
            total += count;
            lists.iter_mut().zip(found).for_each(|(list, found)| list.join(found));
        }
        let [best, product, tests] = lists.map(Best::into_items);
        Some(Picked { total, best, followed: [product, tests].concat() })
    }

    /// The passages of these symbols, in the order of the source. `None` if the lexicon is damaged.
    pub fn passages_of(&self, targets: FxHashSet<Target>) -> Option<Vec<Match>> {
        let mut files: Vec<_> = targets.iter().map(|target| target.file).collect();
        files.sort_by_key(|file| file.0);
        files.dedup();

        let mut found = Vec::new();
        for file in files {
            let passages = self.relevance.passages(file)?;
            found.extend(passages.into_iter().filter(|it| targets.contains(&it.target)));
        }
        Some(found)
    }

    pub fn signals(&self, passage: &Match) -> Signals {
        let (file, mut signals) = (passage.target.file, Signals::default());
        let (of_file, file_words) = self.files[file.0 as usize];
        let own = self.passages.fractions(passage.scores);
        let of_file = self.file_scale.fractions(of_file);
        let of_path = self.passages.fractions(self.relevance.of_path(file));

        for (signal, value) in [
            (Signal::Title, own.title),
            (Signal::TitleTyped, own.typed),
            (Signal::TitleCovered, own.covered),
            (Signal::Prose, own.prose),
            (Signal::Code, own.code),
            (Signal::Error, own.error),
            (Signal::FileTitle, of_file.title),
            (Signal::PathTitle, of_path.title),
            (Signal::PathProse, of_path.prose),
            (Signal::PathCode, of_path.code),
            (Signal::Directory, self.directory(file)),
            (Signal::Size, f32::from(passage.words).ln_1p() / 7.0),
            (Signal::FileSize, (file_words as f32).ln_1p() / 10.0),
            (Signal::Declaration, passage.is_declaration.into()),
            (Signal::Aside, (passage.is_aside && !self.wants_tests).into()),
        ] {
            signals[signal] = value;
        }
        signals
    }
}
