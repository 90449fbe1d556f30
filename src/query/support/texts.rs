//! Every file that a search of text must cover, in whatever language.

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::index::{AllFiles, View, Workspace};
use crate::resolve::{FileId, Files};
use crate::scope::Tier;

pub struct Texts<'v> {
    view: &'v View,
    all: AllFiles,
    /// Those of the view that have no facts.
    skipped: FxHashSet<FileId>,
}

impl<'v> Texts<'v> {
    pub fn new(workspace: &Workspace, view: &'v View) -> Result<Self> {
        let skipped =
            view.problems().iter().copied().filter(|(_, problem)| problem.kind.skips_file());
        let mut all = workspace.searched_files()?;

        // Git's index knows the submodules of the worktree, but not those of a revision.
        for folder in
            view.submodules().into_iter().filter(|folder| view.tier_at(folder) >= Tier::ReadOnly)
        {
            if !all.paths.iter().chain(&all.missed).any(|path| path.starts_with(&folder)) {
                all.missed.push(folder);
            }
        }
        Ok(Self { view, all, skipped: skipped.map(|(file, _)| file).collect() })
    }

    /// Sorted.
    pub fn paths(&self) -> Vec<&str> {
        // The view is older than the listing, and may have files that have gone since.
        let indexed = self
            .view
            .files()
            .into_iter()
            .filter(|&file| self.view.admits(file))
            .map(|file| self.view.path(file));
        let mut paths: Vec<_> = self.all.paths.iter().map(String::as_str).chain(indexed).collect();
        paths.sort();
        paths.dedup();
        paths
    }

    /// What could not be listed.
    pub fn missed(&self) -> &[String] {
        &self.all.missed
    }

    /// The file at `path`, if it has facts.
    pub fn indexed(&self, path: &str) -> Option<FileId> {
        self.view.find(path).filter(|file| !self.skipped.contains(file))
    }

    /// `None` if the file is too large or cannot be read.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        // A clone may have the facts of a file and lack its blob.
        let on_disk = self.indexed(path).filter(|_| !self.all.is_stored(path));
        Ok(on_disk.map(|file| self.view.source(file)).transpose()?.or_else(|| self.all.read(path)))
    }
}

/// A quick test that spares most files their decoding.
pub fn may_hold(bytes: &[u8], word: &str) -> bool {
    let is_ascii_compatible = word.is_ascii() && !matches!(bytes.first(), Some(0xfe | 0xff));
    !is_ascii_compatible || memchr::memmem::find(bytes, word.as_bytes()).is_some()
}
