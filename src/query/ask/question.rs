//! From a text to the ideas in it, each with the words that code may have for it.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::text::{Text, Zone};
use crate::lang::common::words::{Term, Terms, words};

/// Each with what its words are worth beside one that was typed, the greater first.
const VOCABULARIES: [(&str, f32); 2] =
    [(include_str!("vocabulary.txt"), 0.8), (include_str!("associations.txt"), 0.6)];

/// More than a long bug report has, so that a pasted file cannot make a query slow.
const MOST_IDEAS: usize = 1500;
/// However often prose repeats a word, it counts at most this many times more than once. Output repeats for no reason.
const PROSE_REPEATS: f32 = 3.0;
const CODE_REPEATS: f32 = 1.0;

const FILLERS: &str = "about also although an and any are aren as at be because been being but by can could did didn do \
    does doesn don done even for from get gets got had has have having he here how if in instead into is isn it its just \
    let lets made make makes may me might must my need no not of on only onto or our please shall she should so some \
    still than that the their them then there these they this those though to too us very want wants was we were what \
    when where which while who why will with won would you your";

/// A passage is credited for its best word of each idea.
pub struct Idea {
    /// The word that was typed, unless the idea is a phrase.
    pub typed: Option<Term>,
    pub words: Vec<Word>,
    pub stress: Stress,
}

/// How much an idea counts in each part of the text. It is 1 for one occurrence.
#[derive(Clone, Copy, Default)]
pub struct Stress {
    pub title: f32,
    pub prose: f32,
    pub code: f32,
    pub error: f32,
}

pub struct Word {
    pub term: Term,
    /// 1 if it was typed, and less for a synonym.
    pub weight: f32,
    /// `None` if it was typed.
    pub synonym: Option<&'static str>,
}

/// In lower case. Stemming keeps the first two letters, so a word that starts otherwise needs no stemming.
fn start(word: &str) -> [u8; 2] {
    [0, 1].map(|at| word.as_bytes().get(at).map_or(0, u8::to_ascii_lowercase))
}

pub fn is_filler(word: &str) -> bool {
    static KNOWN: LazyLock<FxHashSet<&str>> = LazyLock::new(|| FILLERS.split(' ').collect());
    KNOWN.contains(word.to_ascii_lowercase().as_str())
}

/// Those of the title come first, and only they have synonyms.
pub fn ideas(text: &Text<'_>) -> Vec<Idea> {
    let terms = &mut Terms::default();
    let is_all_filler = text.lines.iter().all(|(_, line)| words(line).into_iter().all(is_filler));

    let (mut ideas, mut positions) = (Vec::<Idea>::new(), FxHashMap::default());
    for zone in [Zone::Title, Zone::Error, Zone::Prose, Zone::Code] {
        for term in text.zone(zone).flat_map(|line| spelled(line, zone, is_all_filler, terms)) {
            let position = *positions.entry(term).or_insert_with(|| {
                let words = vec![Word { term, weight: 1.0, synonym: None }];
                ideas.push(Idea { typed: Some(term), words, stress: Stress::default() });
                ideas.len() - 1
            });
            let stress = &mut ideas[position].stress;
            match zone {
                Zone::Title => stress.title = 1.0,
                Zone::Error => stress.error = 1.0,
                Zone::Prose => stress.prose += 1.0,
                Zone::Code | Zone::Frame => stress.code += 1.0,
            }
        }
    }

    ideas.truncate(MOST_IDEAS);
    let damped = |count: f32, repeats: f32| count * (repeats + 1.0) / (count + repeats);
    for Idea { stress, .. } in &mut ideas {
        stress.prose = damped(stress.prose, PROSE_REPEATS);
        stress.code = damped(stress.code, CODE_REPEATS);
    }

    let title: Vec<_> = text.zone(Zone::Title).flat_map(words).collect();
    add_synonyms(&title, &mut ideas, terms);
    ideas
}

fn spelled(line: &str, zone: Zone, keeps_fillers: bool, terms: &mut Terms) -> Vec<Term> {
    let mut found = Vec::new();
    let is_link = |piece: &str| zone != Zone::Title && piece.contains("://");
    for piece in line.split_whitespace().filter(|piece| !is_link(piece)) {
        let fillers = words(piece).into_iter().filter(|word| !keeps_fillers && is_filler(word));
        let fillers: Vec<_> = fillers.map(|word| terms.of(word)).collect();
        terms.for_each_in(piece, |term| found.extend((!fillers.contains(&term)).then_some(term)));
    }

    // Code may write as one name what a title has as two words.
    if zone == Zone::Title {
        let words = words(line);
        let pairs = words.windows(2).filter(|pair| !pair.iter().all(|word| is_filler(word)));
        found.extend(pairs.map(|pair| terms.of(&pair.concat())));
    }
    found
}

fn entries() -> impl Iterator<Item = (&'static str, f32)> {
    let lines = VOCABULARIES
        .into_iter()
        .flat_map(|(text, weight)| text.lines().map(move |line| (line, weight)));
    lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
}

fn add_synonyms(typed: &[&str], ideas: &mut Vec<Idea>, terms: &mut Terms) {
    let stems: Vec<_> = typed.iter().map(|word| terms.of(word)).collect();
    let starts: FxHashSet<_> = typed.iter().map(|word| start(word)).collect();
    let mut phrases = Vec::<(Vec<Term>, usize)>::new();
    for (entry, weight) in entries() {
        let (keys, meanings) = entry.split_once(" > ").unwrap_or((entry, entry));
        for key in keys
            .split(", ")
            .map(|key| key.trim_start_matches("a "))
            .filter(|key| starts.contains(&start(key)))
        {
            let key: Vec<_> = words(key).into_iter().map(|word| terms.of(word)).collect();
            if key.is_empty() || !stems.windows(key.len()).any(|window| window == key) {
                continue;
            }
            let position = match (&key[..], phrases.iter().find(|(phrase, _)| *phrase == key)) {
                (&[word], _) => ideas.iter().position(|idea| idea.typed == Some(word)),
                (_, Some(&(_, position))) => Some(position),
                (_, None) => {
                    phrases.push((key, ideas.len()));
                    let stress = Stress { title: 1.0, ..Stress::default() };
                    ideas.push(Idea { typed: None, words: Vec::new(), stress });
                    Some(ideas.len() - 1)
                }
            };
            let Some(Idea { words: known, .. }) = position.map(|position| &mut ideas[position])
            else {
                continue;
            };
            for meaning in meanings.split(", ") {
                let term = terms.of(meaning);
                if !stems.contains(&term) && known.iter().all(|word| word.term != term) {
                    known.push(Word { term, weight, synonym: Some(meaning) });
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_and_words_lead_to_the_words_of_code() {
        let mut terms = Terms::default();
        let ideas = ideas(&Text::of(["How do I get rid of the folders?"]));
        let mut leads = |typed: Option<&str>, word| {
            let (typed, word) = (typed.map(|typed| terms.of(typed)), terms.of(word));
            ideas.iter().any(|idea| {
                idea.typed == typed && idea.words.iter().any(|known| known.term == word)
            })
        };
        assert!(
            leads(None, "delete") && leads(Some("folder"), "dir") && !leads(Some("how"), "how")
        );
    }

    #[test]
    fn every_entry_of_the_vocabulary_is_well_formed() {
        for (entry, _) in entries() {
            let meanings = entry.split_once(" > ").map_or(entry, |(_, meanings)| meanings);
            assert!(
                meanings
                    .split(", ")
                    .all(|word| !word.is_empty() && word.chars().all(char::is_alphanumeric)),
                "{entry}"
            );
        }
    }
}
