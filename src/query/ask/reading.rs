//! Reads the source of the likeliest candidates, for what the lexicon does not hold: the order and the nearness of words.
//!
//! That finds a line that the text quotes, a string that it shows as an error, and a phrase that the two share.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::Candidate;
use super::question::{Stress, is_filler};
use super::relevance::Relevance;
use super::signals::{Signal, saturated};
use super::text::{Text, Zone};
use crate::error::Result;
use crate::facts::Facts;
use crate::index::{LONGEST_LINE, View};
use crate::lang::common::words::{Term, Terms, for_each_word};
use crate::lang::text::decode;
use crate::query::support::facts_of;
use crate::secrets::stored::strings;

/// A shorter line may be anybody's.
const SHORTEST_QUOTE: usize = 4;
/// Words are together within so many lines.
const WINDOW: u32 = 3;
/// Only the start of a longer passage is read.
const MOST_LINES: usize = 400;

/// The runs of words in the text.
#[derive(Default)]
struct Phrases {
    lines: FxHashSet<Vec<Term>>,
    triples: FxHashSet<[Term; 3]>,
    /// Without fillers, each with whether the title has it.
    pairs: FxHashMap<[Term; 2], bool>,
}

fn terms_of(line: &str, terms: &mut Terms, found: &mut Vec<Term>) {
    found.clear();
    // A quote may have gained line numbers.
    for_each_word(line, |word| {
        found.extend(
            (!word.starts_with(|first: char| first.is_ascii_digit())).then(|| terms.of(word)),
        );
    });
}

impl Phrases {
    fn of(text: &Text<'_>, terms: &mut Terms) -> Self {
        let (mut phrases, mut found, mut above) = (Self::default(), Vec::new(), Zone::Title);
        for &(zone, line) in &text.lines {
            // The source under a frame says no more than the frame.
            let is_of_frame = zone == Zone::Frame || zone == Zone::Code && above == Zone::Frame;
            above = zone;
            if is_of_frame {
                continue;
            }

            terms_of(line, terms, &mut found);
            phrases.triples.extend(found.array_windows());
            if found.len() >= SHORTEST_QUOTE {
                phrases.lines.insert(found.clone());
            }

            found.clear();
            for_each_word(line, |word| found.extend((!is_filler(word)).then(|| terms.of(word))));
            for &pair in found.array_windows() {
                *phrases.pairs.entry(pair).or_default() |= zone == Zone::Title;
            }
        }
        phrases
    }
}

/// The candidates must be sorted by file.
pub fn read(
    view: &View,
    text: &Text<'_>,
    relevance: &Relevance<'_>,
    candidates: &mut [&mut Candidate],
) -> Result<()> {
    let phrases = Phrases::of(text, &mut Terms::default());
    let batch = candidates.len().div_ceil(2 * rayon::current_num_threads()).max(1);
    candidates.par_chunks_mut(batch).try_for_each(|batch| {
        let mut reader = Reader { phrases: &phrases, relevance, terms: Terms::default() };
        batch.chunk_by_mut(|a, b| a.target.file == b.target.file).try_for_each(|group| {
            let file = group[0].target.file;
            let (facts, bytes) = (facts_of(view, file)?, view.source(file)?);
            reader.read_file(facts, &decode(&bytes).map(|it| it.text).unwrap_or_default(), group);
            Result::Ok(())
        })
    })?;

    for (signal, least) in
        [(Signal::TitlePhrases, 5.0), (Signal::BodyPhrases, 15.0), (Signal::Together, 1.0)]
    {
        let most = candidates.iter().map(|it| it.signals[signal]).fold(least, f32::max);
        candidates.iter_mut().for_each(|it| it.signals[signal] /= most);
    }
    Ok(())
}

struct Reader<'a> {
    phrases: &'a Phrases,
    relevance: &'a Relevance<'a>,
    terms: Terms,
}

/// What the lines of one passage share with the text.
#[derive(Default)]
struct Shared {
    quoted: FxHashSet<Vec<Term>>,
    in_strings: FxHashSet<[Term; 3]>,
    pairs: FxHashSet<[Term; 2]>,
    /// The title's words in order, each with its line, its idea and its worth.
    hits: Vec<(u32, u32, f32)>,
    /// The worth of each word of the text that it has.
    words: FxHashMap<Term, f32>,
    /// How much the best line has of the text, and its number.
    focus: (f32, u32),
}

impl Reader<'_> {
    fn read_file(&mut self, facts: &Facts, source: &str, candidates: &mut [&mut Candidate]) {
        let lines: Vec<_> = source.lines().collect();
        let around = facts.enclosing_by_line();
        for candidate in candidates {
            let id = candidate.target.symbol;
            let symbol = id.some().map(|id| facts.symbol(id));
            let range = symbol
                .map_or(1..=facts.line_count(), |it| it.comment_line.get()..=it.end_line.get());

            let mut shared = Shared::default();
            let own = range.filter(|&number| around.get(number as usize) == Some(&id));
            for number in own.take(MOST_LINES) {
                let line = lines.get((number as usize).wrapping_sub(1)).unwrap_or(&"");
                self.read_line(
                    &line[..line.floor_char_boundary(LONGEST_LINE)],
                    number,
                    &mut shared,
                );
            }
            self.conclude(&shared, candidate);
        }
    }

    fn read_line(&mut self, line: &str, number: u32, shared: &mut Shared) {
        let (mut found, mut worth) = (Vec::new(), 0.0);
        for string in strings(line).map(|range| &line[range]).filter(|it| it.contains(' ')) {
            terms_of(string, &mut self.terms, &mut found);
            for triple in found.array_windows().filter(|it| self.phrases.triples.contains(*it)) {
                shared.in_strings.insert(*triple);
                worth += 5.0;
            }
        }

        terms_of(line, &mut self.terms, &mut found);
        if self.phrases.lines.contains(&found) {
            shared.quoted.insert(found.clone());
            worth += 20.0;
        }
        shared
            .pairs
            .extend(found.array_windows().filter(|it| self.phrases.pairs.contains_key(*it)));

        found.sort_unstable();
        found.dedup();
        for word in found.iter().filter_map(|&term| self.relevance.word(term)) {
            let Stress { title, prose, code, error } = word.stress;
            let of_word = word.in_passage * (title + (prose + error + code / 2.0) / 4.0);
            shared.words.insert(word.term, of_word);
            worth += of_word;
            if word.stress.title > 0.0 {
                shared.hits.push((number, word.idea, word.in_passage));
            }
        }
        if worth > shared.focus.0 {
            shared.focus = (worth, number);
        }
    }

    fn conclude(&self, shared: &Shared, candidate: &mut Candidate) {
        let Shared { quoted, in_strings, pairs, hits, words, focus } = shared;
        let signals = &mut candidate.signals;
        signals[Signal::Read] = 1.0;
        signals[Signal::Quoted] = saturated(quoted.len() as f32, 1.0);
        signals[Signal::Message] = saturated((in_strings.len() as f32).powi(2), 9.0);

        let worth = |term| self.relevance.word(term).map_or(0.0, |word| word.in_passage);
        for pair in pairs {
            let is_of_title = self.phrases.pairs[pair];
            let signal = if is_of_title { Signal::TitlePhrases } else { Signal::BodyPhrases };
            signals[signal] += worth(pair[0]).min(worth(pair[1]));
        }

        let before = |line: u32| hits.partition_point(|hit| hit.0 < line);
        for line in hits.chunk_by(|a, b| a.0 == b.0).map(|of_line| of_line[0].0) {
            let window = &hits[before(line)..before(line + WINDOW)];
            signals.raise(Signal::Together, worth_of_ideas(window));
        }
        candidate.focus = Some(focus.1).filter(|&line| line > 0);
        candidate.words = words.keys().copied().collect();
        candidate.words.sort_by(|a, b| words[b].total_cmp(&words[a]).then(a.cmp(b)));
    }
}

/// Each idea counts once, with its best word.
fn worth_of_ideas(hits: &[(u32, u32, f32)]) -> f32 {
    let mut hits = hits.to_vec();
    hits.sort_by(|a, b| a.1.cmp(&b.1).then(b.2.total_cmp(&a.2)));
    hits.dedup_by_key(|hit| hit.1);
    hits.iter().map(|hit| hit.2).sum()
}
