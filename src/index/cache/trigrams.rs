//! Narrows a search for a part of a name to the few groups of a table that may hold it.
//!
//! A gram is three bytes of a folded name, or two with which its initials may start, hashed to a row. A row has one bit for each group,
//! which is set if a name of the group has such a gram. Neighbours in the table come from one file, and so share many grams.

use super::letters::{self, Letters};
use crate::lang::common::words::{fold, starts_word};

pub const GROUP_NAMES: usize = 64;
const ROWS: usize = 2048;

fn row(gram: [u8; 3]) -> usize {
    let [a, b, c] = gram;
    (u32::from_le_bytes([a, b, c, 0]).wrapping_mul(0x9e37_79b1) >> (u32::BITS - ROWS.ilog2()))
        as usize
}

fn inner_rows(folded: &str) -> impl Iterator<Item = usize> {
    folded.as_bytes().array_windows().map(|&gram| row(gram))
}

/// After the first letter, an abbreviation goes on with the next one, or with the start of a word.
fn initial_rows(name: &str, first: u8) -> impl Iterator<Item = usize> {
    let pairs = name.as_bytes().array_windows().filter(move |&&[previous, byte]| {
        previous.to_ascii_lowercase() == first || starts_word(previous, byte)
    });
    pairs.map(move |[_, byte]| row([0, first, byte.to_ascii_lowercase()]))
}

fn row_bytes(names: usize) -> usize {
    names.div_ceil(GROUP_NAMES).div_ceil(8)
}

/// The rows, and the [`Letters`] of each name.
pub fn build<'n>(names: impl ExactSizeIterator<Item = &'n str>) -> (Vec<u8>, Vec<u8>) {
    let width = row_bytes(names.len());
    let (mut rows, mut folded) = (vec![0; ROWS * width], String::new());
    let mut letters = Vec::with_capacity(names.len() * letters::BYTES);
    for (index, name) in names.enumerate() {
        fold(name, &mut folded);
        letters.extend(Letters::of(&folded).to_bytes());
        let group = index / GROUP_NAMES;
        for row in inner_rows(&folded).chain(initial_rows(name, folded.bytes().next().unwrap_or(0)))
        {
            rows[row * width + group / 8] |= 1 << (group % 8);
        }
    }
    (rows, letters)
}

/// It has no branch, since millions of names pass here and fit at random.
fn bits_of(letters: &[u8], is_set: impl Fn(Letters) -> bool) -> u64 {
    let names = letters.as_chunks().0.iter().rev();
    names.fold(0, |bits, &name| bits << 1 | u64::from(is_set(Letters::from_bytes(name))))
}

/// The positions of the bits that are set.
pub fn ones(bits: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(bits), |&bits| Some(bits & bits.wrapping_sub(1)));
    rests.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
}

/// What is known of the names that are looked for: each is one of these.
pub struct Clue(Vec<Sought>);

#[derive(PartialEq)]
struct Sought {
    /// It has a gram of each.
    rows: Vec<usize>,
    relation: Relation,
    typed: Letters,
}

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Holds,
    IsAbbreviated,
    IsWithin { edits: usize },
}

impl Clue {
    fn new(folded: &str, relation: Relation, rows: impl IntoIterator<Item = usize>) -> Self {
        Self(vec![Sought {
            rows: rows.into_iter().collect(),
            relation,
            typed: Letters::of(folded),
        }])
    }

    pub fn holding(folded: &str) -> Self {
        Self::new(folded, Relation::Holds, inner_rows(folded))
    }

    /// Names of which these may be the initials.
    pub fn abbreviated(folded: &str) -> Self {
        let start = folded.as_bytes().first_chunk();
        let relation = if folded.is_empty() { Relation::Holds } else { Relation::IsAbbreviated };
        Self::new(folded, relation, start.map(|&[first, second]| row([0, first, second])))
    }

    /// Names that so many edits make of this one.
    pub fn near(folded: &str, edits: usize) -> Self {
        Self::new(folded, Relation::IsWithin { edits }, None)
    }

    /// One bit for each name of a group that it leaves, given their [`Letters`].
    pub fn admitted(&self, letters: &[u8]) -> u64 {
        self.0.iter().fold(0, |bits, &Sought { relation, typed, .. }| {
            bits | match relation {
                Relation::Holds => bits_of(letters, |name| name.may_hold(typed)),
                Relation::IsAbbreviated => {
                    bits_of(letters, |name| name.may_hold(typed) & name.may_start_like(typed))
                }
                // Few names are of such a length, and that is quicker to tell.
                Relation::IsWithin { edits } => {
                    let as_long = bits_of(letters, |name| name.is_about_as_long(edits, typed));
                    let name = |at: usize| Letters::from_bytes(letters.as_chunks().0[at]);
                    let near = ones(as_long)
                        .map(|at| u64::from(name(at).may_be_within(edits, typed)) << at);
                    near.sum()
                }
            }
        })
    }

    pub fn or(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self.0.dedup();
        self
    }

    /// The groups that may hold such a name. `read` gives a range of the sieve, or `None` if it is damaged.
    pub fn groups<'s>(
        &self,
        names: usize,
        read: impl Fn(std::ops::Range<usize>) -> Option<&'s [u8]>,
    ) -> Option<Vec<usize>> {
        let width = row_bytes(names);
        let mut any = vec![0; width];
        for Sought { rows, .. } in &self.0 {
            let mut all = vec![u8::MAX; width];
            for row in rows {
                all.iter_mut()
                    .zip(read(row * width..(row + 1) * width)?)
                    .for_each(|(all, bits)| *all &= bits);
            }
            any.iter_mut().zip(all).for_each(|(any, all)| *any |= all);
        }
        Some(
            (0..names.div_ceil(GROUP_NAMES))
                .filter(|group| any[group / 8] >> (group % 8) & 1 == 1)
                .collect(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_is_missed_and_most_groups_are_skipped() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word =
            || -> String { (0..random.usize(1..7)).map(|_| random.alphabetic()).collect() };
        let mut names: Vec<_> =
            (0..5000).map(|_| format!("{}_{}É{}", word(), word(), word())).collect();
        names.sort();
        let (trigrams, _) = build(names.iter().map(String::as_str));
        let groups = |clue: Clue| clue.groups(names.len(), |range| trigrams.get(range)).unwrap();
        let (mut folded, mut visited) = (String::new(), 0);
        for (index, name) in names.iter().enumerate() {
            fold(name, &mut folded);
            let part = groups(Clue::holding(&folded[1..]));
            assert!(part.contains(&(index / GROUP_NAMES)), "{name}");
            let initials: String = name.split('_').map(|word| word[..1].to_lowercase()).collect();
            assert!(
                groups(Clue::abbreviated(&initials)).contains(&(index / GROUP_NAMES)),
                "{name}"
            );
            visited += part.len();
        }
        assert!(visited < 3 * names.len(), "{visited}");
    }
}
