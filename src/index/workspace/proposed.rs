//! A view as it would be if some of its files had other facts or other paths. Nothing of it is stored.

use rustc_hash::FxHashMap;

use super::view::View;
use crate::facts::{Facts, Posting};
use crate::resolve::{Derived, FileId, Files, Installed, Precise, Rules, Symlinks, paths};

pub struct Proposed<'a> {
    view: &'a View,
    facts: FxHashMap<FileId, &'a Facts>,
    postings: FxHashMap<(Posting, &'a str), Vec<FileId>>,
    moved: FxHashMap<FileId, String>,
    /// Whether the positions of an imported index still hold.
    is_in_place: bool,
    derived: Derived,
}

impl<'a> Proposed<'a> {
    pub fn new(view: &'a View, facts: impl IntoIterator<Item = (FileId, &'a Facts)>) -> Self {
        let (facts, mut postings) =
            (FxHashMap::from_iter(facts), FxHashMap::<_, Vec<_>>::default());
        for (&file, facts) in &facts {
            for posting in Posting::ALL {
                facts
                    .posted(posting)
                    .for_each(|name| postings.entry((posting, name)).or_default().push(file));
            }
        }
        Self {
            view,
            facts,
            postings,
            moved: FxHashMap::default(),
            is_in_place: true,
            derived: Derived::default(),
        }
    }

    /// With our own edges alone, and with these files at other paths.
    pub fn displaced(self, moved: FxHashMap<FileId, String>) -> Self {
        Self { moved, is_in_place: false, derived: Derived::default(), ..self }
    }
}

impl Files for Proposed<'_> {
    fn path(&self, file: FileId) -> &str {
        self.moved.get(&file).map_or_else(|| self.view.path(file), String::as_str)
    }

    fn facts(&self, file: FileId) -> Option<&Facts> {
        self.facts.get(&file).copied().or_else(|| self.view.facts(file))
    }

    fn rules(&self, facts: &Facts) -> &'static dyn Rules {
        self.view.rules(facts)
    }

    fn find(&self, path: &str) -> Option<FileId> {
        let arrived = self.moved.iter().find(|(_, moved)| *moved == path).map(|(&file, _)| file);
        arrived.or_else(|| self.view.find(path).filter(|file| !self.moved.contains_key(file)))
    }

    fn under(&self, directory: &str) -> Vec<FileId> {
        let mut files = self.view.under(directory);
        if !self.moved.is_empty() {
            files.retain(|file| !self.moved.contains_key(file));
            files.extend(
                self.moved.keys().filter(|&&it| paths::below(self.path(it), directory).is_some()),
            );
            files.sort_by_key(|&file| self.path(file));
        }
        files
    }

    fn has_directory(&self, directory: &str) -> bool {
        self.view.has_directory(directory)
            || self.moved.values().any(|path| paths::below(path, directory).is_some())
    }

    fn posted(&self, posting: Posting, name: &str) -> Vec<FileId> {
        let mut files = self.view.posted(posting, name);
        files.retain(|file| !self.facts.contains_key(file));
        files.extend(self.postings.get(&(posting, name)).into_iter().flatten());
        files.sort_unstable_by_key(|file| file.0);
        files
    }

    fn symlinks(&self) -> &Symlinks {
        self.view.symlinks()
    }

    fn shared(&self) -> Option<&Derived> {
        Some(&self.derived)
    }

    fn installed(&self) -> Option<&dyn Installed> {
        self.view.installed()
    }

    fn precise(&self, file: FileId, line: u32, column: u32) -> Option<Precise> {
        self.is_in_place.then(|| self.view.precise(file, line, column))?
    }
}
