//! From a question to the ideas in it, each with the words that code may have for it.

use crate::lang::common::words::{Term, Terms, words};

/// Each with what its words are worth beside one that was typed, the greater first.
const VOCABULARIES: [(&str, f32); 2] =
    [(include_str!("vocabulary.txt"), 0.8), (include_str!("associations.txt"), 0.6)];

/// More than a long bug report has, so that a pasted file cannot make a query slow.
const MOST_WORDS: usize = 300;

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
}

pub struct Word {
    pub term: Term,
    pub weight: f32,
}

/// In lower case. Stemming keeps the first two letters, so a word that starts otherwise needs no stemming.
fn start(word: &str) -> [u8; 2] {
    [0, 1].map(|at| word.as_bytes().get(at).map_or(0, u8::to_ascii_lowercase))
}

fn is_filler(word: &str) -> bool {
    FILLERS.split(' ').any(|filler| filler.eq_ignore_ascii_case(word))
}

pub fn ideas(question: &str, terms: &mut Terms) -> Vec<Idea> {
    let mut typed = words(question);
    typed.truncate(MOST_WORDS);
    let is_all_filler = typed.iter().all(|word| is_filler(word));
    let mut spelled: Vec<_> = typed
        .iter()
        .filter(|word| is_all_filler || !is_filler(word))
        .map(|&word| word.to_owned())
        .collect();
    // Code may write as one word what the question has as two, or as the parts of a name.
    spelled.extend(
        typed.windows(2).filter(|pair| !pair.iter().all(|word| is_filler(word))).map(<[_]>::concat),
    );
    let names = question
        .split(|character: char| !character.is_alphanumeric() && character != '_')
        .map(words);
    spelled.extend(names.filter(|name| name.len() > 2).take(MOST_WORDS).map(|name| name.concat()));

    let mut ideas = Vec::<Idea>::new();
    for word in &spelled {
        let term = terms.of(word);
        if ideas.iter().all(|idea| idea.typed != Some(term)) {
            ideas.push(Idea { typed: Some(term), words: vec![Word { term, weight: 1.0 }] });
        }
    }
    add_synonyms(&typed, &mut ideas, terms);
    ideas
}

fn entries() -> impl Iterator<Item = (&'static str, f32)> {
    let lines = VOCABULARIES
        .into_iter()
        .flat_map(|(text, weight)| text.lines().map(move |line| (line, weight)));
    lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
}

fn add_synonyms(typed: &[&str], ideas: &mut Vec<Idea>, terms: &mut Terms) {
    let stems: Vec<_> = typed.iter().map(|word| terms.of(word)).collect();
    let starts: rustc_hash::FxHashSet<_> = typed.iter().map(|word| start(word)).collect();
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
                    ideas.push(Idea { typed: None, words: Vec::new() });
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
                    known.push(Word { term, weight });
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
        let ideas = ideas("How do I get rid of the folders?", &mut terms);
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
