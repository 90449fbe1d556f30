//! Brings a kept view up to date with the files that were saved, made or deleted, in place and with no scan.
//!
//! Invariant: the result equals what an update would give. Whatever is in doubt is left to one.

#[cfg(all(test, target_os = "linux"))]
mod tests;
mod touch;

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;

use super::file::File;
use super::fill::{Parsed, Sources, from_source};
use super::precise::Overlay;
use super::update::tidy;
use super::view::{Contents, Summary, View};
use crate::index::cache::Cache;
use crate::index::installed::Dependencies;
use crate::resolve::{Derived, FileId, Saves};
use touch::Touch;

/// Each path that comes or goes moves the later ones. More of them are about as much work as an update.
const MOST_MOVES: usize = 16;

impl View {
    /// `touched` are the paths of all that has changed. `None` if that takes an update, or if a query still reads the view.
    pub(super) fn after_saves(mut self, sources: Sources<'_>, touched: &[PathBuf]) -> Option<Self> {
        let _stage = tracing::debug_span!("saves", files = touched.len()).entered();
        let (mut saved, mut files, mut created, mut deleted) =
            <(Vec<_>, Vec<_>, Vec<_>, Vec<_>)>::default();
        for path in touched {
            match self.touch(sources, path)? {
                Touch::Immaterial => {}
                Touch::Saved(id, file) => {
                    saved.push(id);
                    files.push(file);
                }
                Touch::Created(file) => created.push(file),
                Touch::Deleted(id) => deleted.push(id),
            }
        }

        let moves = created.len() + deleted.len();
        if moves > MOST_MOVES {
            return None;
        }
        if saved.len() + moves == 0 && self.has_current_sidecars() && self.cache().is_intact() {
            return Some(self);
        }

        let contents = Arc::get_mut(&mut self.all)?;
        let written = [&files[..], &created].concat();
        let parsed = contents.cache_blocks(sources, &written)?;

        let gone = saved.iter().chain(&deleted).map(|id| &contents.files[id.0 as usize]);
        Arc::make_mut(&mut self.report).summary.replace(gone, &written, parsed);

        for (id, file) in saved.iter().zip(files) {
            contents.files[id.0 as usize] = file;
        }
        let has_new_dependencies = contents.follow(&saved, moves > 0)?;
        self.note_problems(&saved);

        if moves == 0 {
            let saves = Saves::of(&self, &saved, has_new_dependencies)?;
            Arc::get_mut(&mut self.all)?.derived.follow(&saves);
        } else {
            self.change_paths(created, deleted)?;
        }
        Some(self)
    }

    fn has_current_sidecars(&self) -> bool {
        self.overlay().is_current() && self.dependencies().is_unchanged()
    }

    fn change_paths(&mut self, created: Vec<File>, mut deleted: Vec<FileId>) -> Option<()> {
        let contents = Arc::get_mut(&mut self.all)?;
        contents.derived = Derived::default();

        deleted.sort_by_key(|file| Reverse(file.0));
        deleted.into_iter().for_each(|file| contents.remove(file));

        for file in created {
            let id = Arc::get_mut(&mut self.all)?.insert(file)?;
            self.note_problems(&[id]);
        }
        Some(())
    }

    fn note_problems(&mut self, saved: &[FileId]) {
        let found = self.problems_among(saved.iter().copied());
        if let Some(problems) = Arc::get_mut(&mut self.all).and_then(|it| it.problems.get_mut()) {
            problems.retain(|(file, _)| !saved.contains(file));
            problems.extend(found);
            problems.sort_by_key(|(file, _)| file.0);
        }
    }
}

impl Summary {
    fn replace<'f>(&mut self, old: impl Iterator<Item = &'f File>, new: &[File], parsed: usize) {
        for file in new.iter().filter(|file| !file.dialect.is_text()) {
            self.files += 1;
            self.uncommitted += usize::from(!file.is_committed());
        }
        for file in old.filter(|file| !file.dialect.is_text()) {
            self.files -= 1;
            self.uncommitted -= usize::from(!file.is_committed());
        }
        (self.parsed, self.reused) = (parsed, self.files - parsed);
    }
}

impl Contents {
    /// Returns how many source files had to be parsed.
    fn cache_blocks(&mut self, sources: Sources<'_>, files: &[File]) -> Option<usize> {
        // An update tells the user of damage.
        if !self.cache.is_intact_or_merged() {
            return None;
        }

        // Another process may have dropped a block since. Taking the lock catches up with that too.
        let has_all = |cache: &Cache| files.iter().all(|file| cache.place(&file.key).is_some());
        if has_all(&self.cache) && self.cache.reload().is_ok() && has_all(&self.cache) {
            return Some(0);
        }

        let lock = self.cache.lock().ok()?;
        tidy(&mut self.cache, &lock, &self.files).ok()?;
        let mut missing = files.to_vec();
        missing.retain(|file| self.cache.place(&file.key).is_none());

        // A snapshot may spare parsing a committed file.
        if missing.iter().any(File::may_be_stored) {
            return None;
        }
        let outcomes = from_source(&mut self.cache, &lock, sources, &missing, None).ok()?;
        let is_done = outcomes.iter().all(|(_, outcome)| matches!(outcome, Parsed::Done));
        is_done.then(|| missing.iter().filter(|file| !file.dialect.is_text()).count())
    }

    /// Joins these files to their new blocks. Returns whether the dependencies are read anew.
    fn follow(&mut self, saved: &[FileId], has_other_paths: bool) -> Option<bool> {
        if self.cache.dropped_damage() {
            return None;
        }
        self.join.follow(&self.cache, &self.files, saved)?;
        self.precise = Overlay::beside(self.cache.location());

        let may_list_dependencies = |file: &FileId| {
            let dialect = self.files[file.0 as usize].dialect;
            dialect.is_manifest() || dialect.is_text()
        };
        let is_renewed = has_other_paths
            || saved.iter().any(may_list_dependencies)
            || !self.dependencies.is_unchanged();
        if is_renewed {
            self.dependencies =
                Dependencies::new(&self.root, self.repository.clone(), self.cache.location());
        }
        Some(is_renewed)
    }

    fn remove(&mut self, file: FileId) {
        self.first_text -= usize::from(!self.files.remove(file.0 as usize).dialect.is_text());
        self.join.remove(file);

        if let Some(problems) = self.problems.get_mut() {
            problems.retain(|&(other, _)| other != file);
            problems.iter_mut().for_each(|(other, _)| other.0 -= u32::from(other.0 > file.0));
        }
    }

    fn insert(&mut self, file: File) -> Option<FileId> {
        fn order(file: &File) -> (bool, &str) {
            (file.dialect.is_text(), &file.path)
        }
        let id = FileId(self.files.partition_point(|other| order(other) < order(&file)) as u32);

        self.join.insert(id, self.cache.place(&file.key)?);
        self.first_text += usize::from(!file.dialect.is_text());
        self.files.insert(id.0 as usize, file);

        for (other, _) in self.problems.get_mut().into_iter().flatten() {
            other.0 += u32::from(other.0 >= id.0);
        }
        Some(id)
    }
}
