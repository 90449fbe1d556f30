//! The words of source text and of questions, reduced so that their forms compare equal.

use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

/// A longer run of letters is data.
const LONGEST_WORD: usize = 40;

/// The hash of a word's stem. Two stems rarely share one, and then a ranking is only a little worse.
pub type Term = u32;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Lower,
    Upper,
    Digit,
    /// Of a script that is written without spaces.
    Unspaced,
    Other,
}

fn class(character: char) -> Class {
    match character {
        'a'..='z' => Class::Lower,
        'A'..='Z' => Class::Upper,
        '0'..='9' => Class::Digit,
        _ if character.is_ascii() || !character.is_alphabetic() => Class::Other,
        '\u{2e80}'.. => Class::Unspaced,
        _ if character.is_uppercase() => Class::Upper,
        _ => Class::Lower,
    }
}

/// Splits names too: `parseHTTPHeader2` into `parse`, `HTTP` and `Header`. Single characters are left
/// out. Text that is written without spaces gives each pair of neighbours.
pub fn for_each_word<'t>(text: &'t str, mut visit: impl FnMut(&'t str)) {
    let (mut start, mut previous, mut previous_at) = (0, Class::Other, 0);
    for (at, character) in text.char_indices().chain([(text.len(), ' ')]) {
        let current = class(character);
        let end = match (previous, current) {
            (Class::Unspaced, Class::Unspaced) => {
                visit(&text[previous_at..at + character.len_utf8()]);
                Some(at)
            }
            (Class::Upper, Class::Lower) => Some(previous_at).filter(|&capital| capital > start),
            _ => (previous != current).then_some(at),
        };
        if let Some(end) = end {
            if previous != Class::Other && (2..=LONGEST_WORD).contains(&(end - start)) {
                visit(&text[start..end]);
            }
            start = end;
        }
        (previous, previous_at) = (current, at);
    }
}

pub fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for_each_word(text, |word| words.push(word));
    words
}

/// It has no branch, for the sake of [`fold`].
fn is_separator(character: char) -> bool {
    (character == '_') | (character == '-') | (character == ' ')
}

/// Whether an abbreviation may take `byte` as an initial.
pub fn starts_word(previous: u8, byte: u8) -> bool {
    is_separator(previous.into()) | byte.is_ascii_uppercase() & !previous.is_ascii_uppercase()
}

/// Sets `folded` to a name in lower case and without separators, as all its spellings have it.
pub fn fold(name: &str, folded: &mut String) {
    folded.clear();
    if name.is_ascii() {
        // SAFETY: all bytes that are written are ASCII.
        let bytes = unsafe { folded.as_mut_vec() };
        bytes.resize(name.len(), 0);
        // With no branch on the byte, since millions of names pass here and separators come at random.
        let mut kept = 0;
        for byte in name.bytes() {
            bytes[kept] = byte.to_ascii_lowercase();
            kept += usize::from(!is_separator(byte.into()));
        }
        bytes.truncate(kept);
    } else {
        folded.extend(
            name.chars().filter(|&character| !is_separator(character)).flat_map(char::to_lowercase),
        );
    }
}

/// Whether a name, as most languages write them, may hold it.
pub fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Remembers its answers, since stemming is slow and code repeats few words.
#[derive(Default)]
pub struct Terms {
    of_words: FxHashMap<u64, Term>,
    /// Where the terms of each name lie in `runs`.
    of_names: FxHashMap<u64, Range<usize>>,
    runs: Vec<Term>,
}

impl Terms {
    pub fn of(&mut self, word: &str) -> Term {
        *self.of_words.entry(xxh3_64(word.as_bytes())).or_insert_with(|| {
            xxh3_64(Stemmer::create(Algorithm::English).stem(&word.to_lowercase()).as_bytes())
                as Term
        })
    }

    /// Visits each word. A name of several words is also visited as one, which is far rarer than its parts.
    pub fn for_each_in(&mut self, text: &str, mut visit: impl FnMut(Term)) {
        for name in text.split(|character| !is_in_name(character)).filter(|name| name.len() > 1) {
            let key = xxh3_64(name.as_bytes());
            let run = self.of_names.get(&key).cloned().unwrap_or_else(|| self.learn(key, name));
            self.runs[run].iter().for_each(|&term| visit(term));
        }
    }

    fn learn(&mut self, key: u64, name: &str) -> Range<usize> {
        let (start, words) = (self.runs.len(), words(name));
        let whole = (words.len() > 1 && name.is_ascii()).then(|| words.concat());
        for word in words.into_iter().chain(whole.as_deref()) {
            let term = self.of(word);
            self.runs.push(term);
        }

        self.of_names.insert(key, start..self.runs.len());
        start..self.runs.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_prose_are_split_alike() {
        assert_eq!(
            words("parseHTTPHeader2(x, MAX_age) // 404 Größe"),
            ["parse", "HTTP", "Header", "MAX", "age", "404", "Größe"]
        );
        assert!(words("计算总价").contains(&"总价"));
        let mut terms = Terms::default();
        assert_eq!(terms.of("Retrying"), terms.of("retries"));
        assert_ne!(terms.of("retry"), terms.of("return"));

        let mut found = Vec::new();
        terms.for_each_in("add_tax(rate)", |term| found.push(term));
        assert_eq!(found, ["add", "tax", "addTax", "rate"].map(|word| terms.of(word)));
    }
}
