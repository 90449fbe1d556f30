//! Tells which symbol of an older state of the code became which of a newer one.
//!
//! A caller tries one likeness after another, the surest first, and each pairs only what is still alone.

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::facts::{Facts, Symbol, SymbolId};

/// A shorter definition is too likely to equal an unrelated one in another place.
const DISTINCTIVE_LINES: u32 = 3;

/// A symbol as one state of the code has it. It outlives the facts that it was read from.
#[derive(Clone)]
pub struct Version {
    pub path: Rc<str>,
    pub qualified_name: String,
    name_len: usize,
    pub symbol: Symbol,
}

impl Version {
    pub fn of(path: &Rc<str>, facts: &Facts, id: SymbolId) -> Self {
        let symbol = *facts.symbol(id);
        Self {
            path: Rc::clone(path),
            qualified_name: facts.qualified_name(id),
            name_len: facts.name(symbol.name).len(),
            symbol,
        }
    }

    pub fn name(&self) -> &str {
        &self.qualified_name[self.owner().len()..]
    }

    /// What qualifies its name, with the last dot.
    pub fn owner(&self) -> &str {
        &self.qualified_name[..self.qualified_name.len() - self.name_len]
    }

    /// Of its header and of its body.
    pub fn hashes(&self) -> (u32, u32) {
        (self.symbol.signature_hash.get(), self.symbol.body_hash.get())
    }

    pub fn lines(&self) -> u32 {
        self.symbol.end_line.get().saturating_sub(self.symbol.start_line.get()) + 1
    }

    /// Whether its text alone tells it from the symbols of other files.
    pub fn is_distinctive(&self) -> bool {
        self.lines() >= DISTINCTIVE_LINES
    }

    pub fn is_namesake(&self, other: &Self) -> bool {
        (&self.path, &self.qualified_name) == (&other.path, &other.qualified_name)
    }

    pub fn is_moved_from(&self, old: &Self) -> bool {
        (&self.path, self.owner()) != (&old.path, old.owner())
    }

    pub fn is_renamed_from(&self, old: &Self) -> bool {
        self.name() != old.name()
    }
}

/// What becomes of several items with the same key.
#[derive(Clone, Copy, PartialEq)]
pub enum Pairing {
    InOrder,
    /// Only where each side has one item with that key.
    Unique,
}

/// For the older and for the newer items, the position of each one's partner on the other side.
pub struct Partners {
    pub of_old: Vec<Option<usize>>,
    pub of_new: Vec<Option<usize>>,
}

impl Partners {
    /// Of the older and the newer items, which are all alone.
    pub fn among<T>([old, new]: [&[T]; 2]) -> Self {
        Self { of_old: vec![None; old.len()], of_new: vec![None; new.len()] }
    }

    /// Pairs the items that are still alone and have the same key.
    pub fn pair<'i, T, K: Hash + Eq>(
        &mut self,
        sides: [&'i [T]; 2],
        how: Pairing,
        key: impl Fn(&'i T) -> Option<K>,
    ) {
        let mut groups = FxHashMap::<K, [Vec<usize>; 2]>::default();
        for (side, partners) in [&self.of_old, &self.of_new].into_iter().enumerate() {
            for (index, item) in sides[side].iter().enumerate() {
                if partners[index].is_none()
                    && let Some(key) = key(item)
                {
                    groups.entry(key).or_default()[side].push(index);
                }
            }
        }

        for [old, new] in groups.into_values() {
            if how == Pairing::InOrder || old.len() == 1 && new.len() == 1 {
                for (old, new) in old.into_iter().zip(new) {
                    (self.of_old[old], self.of_new[new]) = (Some(new), Some(old));
                }
            }
        }
    }
}
