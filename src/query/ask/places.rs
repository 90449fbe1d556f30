//! What the paths say about the files, whatever the question.

use rustc_hash::FxHashMap;

use crate::index::View;
use crate::lang::common::words::{Term, Terms};
use crate::query::support::rank::{Standing, standing};
use crate::resolve::{FileId, Files, OfPaths, paths};

/// The lists are by file.
#[derive(Default)]
pub struct Places {
    /// Whether it is a test, or is generated or vendored.
    pub is_aside: Vec<bool>,
    /// The number of its directory.
    pub directories: Vec<usize>,
    /// The files whose path holds a word, sorted.
    holders: FxHashMap<Term, Vec<FileId>>,
    /// The files of each name, without its extension.
    stems: FxHashMap<String, Vec<FileId>>,
}

impl OfPaths for Places {}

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
            let bare = path.rsplit_once('.').map_or(path, |(bare, _)| bare);
            terms.for_each_in(bare, |term| {
                let files = places.holders.entry(term).or_default();
                files.extend((files.last() != Some(&file)).then_some(file));
            });

            let stem = bare.rsplit(['/', '.']).next().unwrap_or(bare);
            places.stems.entry(stem.to_owned()).or_default().push(file);
        }
        places
    }

    /// The files whose path holds a word, sorted.
    pub fn naming(&self, term: Term) -> &[FileId] {
        self.holders.get(&term).map_or(&[], Vec::as_slice)
    }

    pub fn with_stem(&self, stem: &str) -> &[FileId] {
        self.stems.get(stem).map_or(&[], Vec::as_slice)
    }
}
