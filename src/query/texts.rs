//! Every file that a search of text must cover, in whatever language.

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::index::{AllFiles, View, Workspace};
use crate::resolve::{FileId, Files};

pub(super) struct Texts<'v> {
    view: &'v View,
    all: AllFiles,
    /// Those of the view that have no facts.
    skipped: FxHashSet<FileId>,
}

impl<'v> Texts<'v> {
    pub fn new(workspace: &Workspace, view: &'v View) -> Result<Self> {
        let skipped = view.problems().iter().copied().filter(|(_, problem)| problem.kind.skips_file());
        Ok(Self { view, all: workspace.all_files()?, skipped: skipped.map(|(file, _)| file).collect() })
    }

    /// Sorted.
    pub fn paths(&self) -> Vec<&str> {
        // A sparse checkout has source files that are not on the disk.
        let indexed =
            self.view.files().into_iter().filter(|&file| self.view.admits(file)).map(|file| self.view.path(file));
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
        Ok(self.indexed(path).map(|file| self.view.source(file)).transpose()?.or_else(|| self.all.read(path)))
    }
}
