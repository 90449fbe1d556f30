//! How well a name matches what was typed.

use crate::index::{Clue, View};
use crate::lang::common::words::{fold, starts_word};

/// Too many names hold a shorter text for them to be near it.
const SHORTEST_PART: usize = 3;

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    /// The same but for case and separators: `saveModel` for `save_model`.
    Respelled,
    Prefix,
    Substring,
    /// The beginnings of its words, from the first: `gOC` or `getorcr` for `get_or_create`.
    Initials,
}

pub struct Pattern<'a> {
    typed: &'a str,
    folded: String,
    /// By byte, one bit for each place in `folded` that has it, in either case.
    places: [u64; 256],
}

impl<'a> Pattern<'a> {
    pub fn new(typed: &'a str) -> Self {
        let mut folded = String::new();
        fold(typed, &mut folded);

        let mut places = [0; 256];
        for (at, byte) in (0..u64::BITS).zip(folded.bytes()) {
            places[usize::from(byte)] |= 1 << at;
            places[usize::from(byte.to_ascii_uppercase())] |= 1 << at;
        }
        Self { typed, folded, places }
    }

    /// Initials are tried only if they are the `worst` that will do. `scratch` saves an allocation for each of the many names that are tried.
    pub fn fit(&self, name: &str, worst: Fit, scratch: &mut String) -> Option<Fit> {
        if name == self.typed || self.typed.is_empty() {
            return Some(Fit::Exact);
        }
        if self.folded.is_empty() {
            return name.contains(self.typed).then_some(Fit::Substring);
        }
        if name.len() < self.folded.len() {
            return None;
        }
        fold(name, scratch);
        if scratch.starts_with(&self.folded) {
            Some(if scratch.len() == self.folded.len() { Fit::Respelled } else { Fit::Prefix })
        } else if scratch.contains(&self.folded) {
            Some(Fit::Substring)
        } else {
            (worst == Fit::Initials
                && scratch.bytes().next() == self.folded.bytes().next()
                && self.spells_initials(name))
            .then_some(Fit::Initials)
        }
    }

    fn spells_initials(&self, name: &str) -> bool {
        let wanted = self.folded.as_bytes();
        if wanted.len() >= u64::BITS as usize {
            return false;
        }
        // Bit `n` says that `n` bytes of the pattern can be matched: by the words so far, or up to this very byte.
        let (mut by_words, mut here, mut previous) = (1u64, 0u64, b'_');
        for byte in name.bytes() {
            here |= by_words * u64::from(starts_word(previous, byte));
            here = (here & self.places[usize::from(byte)]) << 1;
            by_words |= here;
            previous = byte;
        }
        by_words >> wanted.len() & 1 == 1
    }

    /// Whether it may fit by its initials, which is quicker to tell than how it fits.
    pub fn may_abbreviate(&self, name: &str) -> bool {
        !self.folded.is_empty() && self.spells_initials(name)
    }

    /// What every name holds that fits by its initials, if `worst` says so, or else in any better way.
    pub fn clue(&self, worst: Fit) -> Clue {
        match worst {
            Fit::Initials => Clue::abbreviated(&self.folded),
            _ => Clue::holding(&self.folded),
        }
    }

    /// The few names that are closest, for a pattern that matched nothing.
    pub fn nearest<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Vec<&'n str> {
        const SUGGESTED: usize = 5;
        let mut folded = String::new();
        let mut near: Vec<_> = names
            .into_iter()
            .filter_map(|name| Some((self.distance(name, &mut folded)?, name)))
            .collect();
        near.sort_unstable();
        near.dedup();
        near.into_iter().take(SUGGESTED).map(|(_, name)| name).collect()
    }

    /// [`Self::nearest`] among all names that are defined.
    pub fn nearest_in<'v>(&self, view: &'v View) -> Vec<&'v str> {
        let is_near = |name: &str, folded: &mut String| self.distance(name, folded).is_some();
        let mut near = view.defined(&Clue::near(&self.folded, self.tolerated()), is_near);
        if self.folded.len() >= SHORTEST_PART {
            near.extend(view.defined(&Clue::holding(&self.folded), is_near));
        }
        self.nearest(near.into_iter().map(|(name, _)| name))
    }

    /// How many typing errors it may have.
    fn tolerated(&self) -> usize {
        (self.folded.len() / 4).clamp(1, 3)
    }

    fn distance(&self, name: &str, folded: &mut String) -> Option<usize> {
        let tolerated = self.tolerated();
        if name.len() + tolerated < self.folded.len() {
            return None;
        }

        fold(name, folded);
        let edits = (folded.len().abs_diff(self.folded.len()) <= tolerated)
            .then(|| strsim::osa_distance(folded, &self.folded))
            .filter(|&edits| edits <= tolerated);
        edits.or_else(|| {
            (self.folded.len() >= SHORTEST_PART && folded.contains(&self.folded))
                .then_some(tolerated + folded.len())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_match_is_told_apart() {
        let fit =
            |typed| Pattern::new(typed).fit("get_or_create", Fit::Initials, &mut String::new());
        assert_eq!(fit("get_or_create"), Some(Fit::Exact));
        assert_eq!(fit("GetOrCreate"), Some(Fit::Respelled));
        assert_eq!(fit("get or"), Some(Fit::Prefix));
        assert_eq!(fit("creat"), Some(Fit::Substring));
        assert_eq!(fit("gOC"), Some(Fit::Initials));
        assert_eq!(fit("getcr"), Some(Fit::Initials));
        assert_eq!(fit("gte"), None);
    }

    #[test]
    fn typing_errors_come_before_longer_names() {
        let names = ["subtotals", "total", "tax", "totals_by_day"];
        assert_eq!(Pattern::new("totals").nearest(names), ["total", "subtotals", "totals_by_day"]);
    }
}
