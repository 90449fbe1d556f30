//! Cuts a file into the passages that `ask` ranks, and counts their words.

use rustc_hash::FxHashMap;

use crate::facts::{Facts, Flags, SymbolId, SymbolKind};
use crate::lang::common::words::{Term, Terms, words};

/// Only the start of a longer line counts: the rest is data or minified.
pub const LONGEST_LINE: usize = 400;

/// A file with more passages is a table, such as the registers of a device. Its further one-line definitions
/// count as its top level.
const MOST_SHORT_PASSAGES: usize = 1000;

/// A definition with its comment and without the definitions inside it, or else the top level of a file.
#[derive(Clone, Copy)]
pub struct Passage {
    pub symbol: SymbolId,
    pub words: u16,
    pub name_words: u8,
    pub sort: Sort,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Code,
    /// A type, a value or the top level.
    Declaration,
    Test,
}

/// How a term occurs in a passage.
#[derive(Clone, Copy, Default)]
pub struct Occurrence {
    pub count: u8,
    pub in_name: bool,
    /// In the name of a symbol around it.
    pub in_owner: bool,
}

pub struct Counted {
    pub passages: Vec<Passage>,
    /// Each with the position of its passage.
    pub occurrences: Vec<(Term, u16, Occurrence)>,
}

pub fn count(facts: &Facts, text: &str, terms: &mut Terms) -> Counted {
    let top = Passage { symbol: SymbolId::NONE, words: 0, name_words: 0, sort: Sort::Declaration };
    let (mut passages, mut positions) = (vec![top], FxHashMap::from_iter([(SymbolId::NONE, 0)]));
    let mut found = FxHashMap::<(Term, u16), Occurrence>::default();
    for (line, &around) in text.lines().zip(facts.enclosing_by_line().iter().skip(1)) {
        let symbol = facts.symbol(around);
        let most = if symbol.start_line == symbol.end_line {
            MOST_SHORT_PASSAGES
        } else {
            u16::MAX.into()
        };
        let is_own =
            symbol.is_listed() && symbol.kind != SymbolKind::Module && passages.len() < most;
        let position =
            *positions.entry(if is_own { around } else { SymbolId::NONE }).or_insert_with(|| {
                let (position, name) = (passages.len() as u16, words(facts.name(symbol.name)));
                terms.for_each_in(facts.name(symbol.name), |term| {
                    found.entry((term, position)).or_default().in_name = true;
                });
                for (_, owner) in
                    facts.ancestors(around).filter(|(_, owner)| !owner.is(Flags::HIDDEN)).take(3)
                {
                    terms.for_each_in(facts.name(owner.name), |term| {
                        found.entry((term, position)).or_default().in_owner = true
                    });
                }
                let runs = symbol.kind.is_callable()
                    || matches!(symbol.kind, SymbolKind::Property | SymbolKind::Macro);
                let sort = if symbol.is(Flags::TEST) {
                    Sort::Test
                } else if runs {
                    Sort::Code
                } else {
                    Sort::Declaration
                };
                passages.push(Passage {
                    symbol: around,
                    words: 0,
                    name_words: name.len().min(255) as u8,
                    sort,
                });
                position
            });
        let length = &mut passages[usize::from(position)].words;
        terms.for_each_in(&line[..line.floor_char_boundary(LONGEST_LINE)], |term| {
            let count = &mut found.entry((term, position)).or_default().count;
            (*count, *length) = (count.saturating_add(1), length.saturating_add(1));
        });
    }
    Counted {
        passages,
        occurrences: found.into_iter().map(|((term, passage), how)| (term, passage, how)).collect(),
    }
}
