//! What the paths say about the files, whatever the question.

use rustc_hash::FxHashMap;

use crate::index::View;
use crate::lang::common::words::{Term, Terms, for_each_word};
use crate::query::support::rank::{Standing, standing};
use crate::resolve::{Files, paths};

/// The lists are by file.
#[derive(Default)]
pub struct Places {
    /// Whether it is a test, or is generated or vendored.
    pub is_aside: Vec<bool>,
    /// The number of its directory.
    pub directories: Vec<usize>,
    /// The files whose path holds a word, sorted.
    holders: FxHashMap<Term, Vec<u32>>,
}

impl Places {
    pub fn of(view: &View) -> Self {
        let (mut places, mut terms, mut numbers) =
            (Self::default(), Terms::default(), FxHashMap::default());
        for file in view.unscoped().files() {
            let (path, next) = (view.path(file), numbers.len());
            places.is_aside.push(standing(path) != Standing::Product);
            places.directories.push(*numbers.entry(paths::parent(path)).or_insert(next));
        }
        for file in view.files() {
            let path = view.path(file);
            for_each_word(path.rsplit_once('.').map_or(path, |(stem, _)| stem), |word| {
                let files = places.holders.entry(terms.of(word)).or_default();
                files.extend((files.last() != Some(&file.0)).then_some(file.0));
            });
        }
        places
    }

    /// By file, whether its path holds a word. Empty if none does.
    pub fn naming(&self, term: Term) -> Vec<bool> {
        self.holders.get(&term).map_or(Vec::new(), |holders| {
            let mut is_named = vec![false; self.is_aside.len()];
            holders.iter().for_each(|&file| is_named[file as usize] = true);
            is_named
        })
    }
}
