//! Brings a kept view up to date with the files that were saved, in place and with no scan.
//!
//! Invariant: the result equals what an update would give. Whatever could change the list of paths is left to one.

#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file::{File, Origin};
use super::fill::{Parsed, Sources, from_source};
use super::precise::Overlay;
use super::update::tidy;
use super::view::{Contents, View};
use crate::git::Repository;
use crate::index::installed::Dependencies;
use crate::index::scan::content::{Content, read_within_limit};
use crate::index::scan::stamp::Status;
use crate::index::scan::{chooses_files, dialect_of, may_have_facts};
use crate::resolve::{FileId, Files, Saves, paths};

enum Touch {
    /// Such as an editor's temporary file, which is gone again.
    Immaterial,
    Saved(FileId, File),
}

impl View {
    /// `touched` are the paths of all that has changed. `None` if that takes an update, or if a query still reads the view.
    pub(super) fn after_saves(mut self, sources: Sources<'_>, touched: &[PathBuf]) -> Option<Self> {
        let _stage = tracing::debug_span!("saves", files = touched.len()).entered();
        let mut saved = Vec::new();
        for path in touched {
            if let Touch::Saved(id, file) = self.touch(sources, path)? {
                saved.push((id, file));
            }
        }
        if saved.is_empty() && self.has_current_sidecars() && self.cache().is_intact() {
            return Some(self);
        }

        let (ids, files): (Vec<_>, Vec<_>) = saved.into_iter().unzip();
        let contents = Arc::get_mut(&mut self.all)?;
        let parsed = contents.cache_blocks(sources, &files)?;

        let summary = &mut Arc::make_mut(&mut self.report).summary;
        (summary.parsed, summary.reused) = (parsed, summary.files - parsed);
        for (id, file) in ids.iter().zip(files) {
            let known = &mut contents.files[id.0 as usize];
            if !file.dialect.is_text() {
                summary.uncommitted += usize::from(!file.is_committed());
                summary.uncommitted -= usize::from(!known.is_committed());
            }
            *known = file;
        }

        let has_new_dependencies = contents.follow(&ids)?;
        let saves = Saves::of(&self, &ids, has_new_dependencies)?;
        Arc::get_mut(&mut self.all)?.derived.follow(&saves);
        self.note_problems(&ids);
        Some(self)
    }

    fn has_current_sidecars(&self) -> bool {
        self.overlay().is_current() && self.dependencies().is_unchanged()
    }

    /// `None` unless the list of paths stays as it is.
    fn touch(&self, sources: Sources<'_>, on_disk: &Path) -> Option<Touch> {
        let path = on_disk.strip_prefix(sources.root).ok()?.to_str()?;
        let name = paths::file_name(path);
        let has_one_spelling = sources.repository.is_none_or(|it| it.spelling().is_exact());
        if chooses_files(name) || !has_one_spelling {
            return None;
        }

        let status = on_disk.symlink_metadata();
        let Some(id) = self.find(path).or_else(|| self.find_text(path)) else {
            let is_gone = status.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound);
            let is_left_out =
                status.is_ok_and(|it| it.is_file()) && !may_have_facts(path, sources.grammars);
            let was_noted = self.symlinks().has_named(name) || !self.warnings().is_empty();
            return ((is_gone || is_left_out) && !was_noted).then_some(Touch::Immaterial);
        };

        // A file with further names needs a watch of its own, which a scan sets.
        status.ok().filter(|it| it.is_file() && !Status::from(it).has_other_names)?;
        let known = &self.all.files[id.0 as usize];
        let Origin::Worktree { checksum, .. } = known.origin else { return None };
        let bytes = read_within_limit(on_disk).ok()?;
        if Content::checksum(bytes.as_deref()) == checksum {
            return Some(Touch::Immaterial);
        }

        let hash = sources.repository.map(Repository::hash).unwrap_or_default();
        let content = Content::of(bytes.as_deref(), hash).ok()?;
        let prefix = &path[..path.len() - name.len()];
        let dialect = dialect_of((prefix, name), Some(content), sources.grammars)?;
        let is_readable =
            dialect.number() == known.dialect.number() && dialect.broken_grammar().is_none();
        is_readable.then(|| Touch::Saved(id, known.saved_as(content)))
    }

    fn note_problems(&mut self, saved: &[FileId]) {
        let sources = saved.iter().copied().filter(|&file| !self.dialect(file).is_text());
        let found = self.problems_among(sources);

        if let Some(problems) = Arc::get_mut(&mut self.all).and_then(|it| it.problems.get_mut()) {
            problems.retain(|(file, _)| !saved.contains(file));
            problems.extend(found);
            problems.sort_by_key(|(file, _)| file.0);
        }
    }
}

impl Contents {
    /// Returns how many source files had to be parsed.
    fn cache_blocks(&mut self, sources: Sources<'_>, files: &[File]) -> Option<usize> {
        // An update tells the user of damage.
        if !self.cache.is_intact_or_merged() {
            return None;
        }
        self.cache.reload().ok()?;
        if files.iter().all(|file| self.cache.place(&file.key).is_some()) {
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
    fn follow(&mut self, saved: &[FileId]) -> Option<bool> {
        if self.cache.dropped_damage() {
            return None;
        }
        self.join.follow(&self.cache, &self.files, saved)?;
        self.precise = Overlay::beside(self.cache.location());

        let may_list_dependencies = |file: &FileId| {
            let dialect = self.files[file.0 as usize].dialect;
            dialect.is_manifest() || dialect.is_text()
        };
        let is_renewed =
            saved.iter().any(may_list_dependencies) || !self.dependencies.is_unchanged();
        if is_renewed {
            self.dependencies =
                Dependencies::new(&self.root, self.repository.clone(), self.cache.location());
        }
        Some(is_renewed)
    }
}
