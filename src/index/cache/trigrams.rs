//! Narrows a search for a part of a name to the few groups of a table that may hold it.
//!
//! A gram is three bytes of a folded name, or two with which its initials may start, hashed to a row. A row has one bit for each group,
//! which is set if a name of the group has such a gram. Neighbours in the table come from one file, and so share many grams.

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

pub fn build<'n>(names: impl ExactSizeIterator<Item = &'n str>) -> Vec<u8> {
    let width = row_bytes(names.len());
    let (mut rows, mut folded) = (vec![0; ROWS * width], String::new());
    for (index, name) in names.enumerate() {
        fold(name, &mut folded);
        let group = index / GROUP_NAMES;
        for row in inner_rows(&folded).chain(initial_rows(name, folded.bytes().next().unwrap_or(0)))
        {
            rows[row * width + group / 8] |= 1 << (group % 8);
        }
    }
    rows
}

/// What is known of the names that are looked for: each has all grams of one of these sets.
pub struct Clue(Vec<Vec<usize>>);

impl Clue {
    pub fn holding(folded: &str) -> Self {
        Self(vec![inner_rows(folded).collect()])
    }

    /// Names of which these may be the initials.
    pub fn abbreviated(folded: &str) -> Self {
        Self(vec![
            folded
                .as_bytes()
                .first_chunk()
                .map(|&[first, second]| row([0, first, second]))
                .into_iter()
                .collect(),
        ])
    }

    pub fn or(mut self, other: Self) -> Self {
        self.0.extend(other.0);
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
        for rows in &self.0 {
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
        let trigrams = build(names.iter().map(String::as_str));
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
