//! Workspaces that show a commit or the staged files instead of the worktree.

use std::sync::Arc;

use super::workspace::{Workspace, too_large};
use crate::error::{Error, Result};
use crate::git::{Blob, EntryKind, Id, Objects, Repository, Tree, TreeEntry};
use crate::lang::MAX_FILE_BYTES;

/// Files that come from git's objects, and so never change.
#[derive(Clone)]
pub(super) struct Revision {
    pub repository: Arc<Repository>,
    /// For the staged files, `HEAD`.
    pub commit: Option<Id>,
    pub tree: Tree,
    /// Whether a view also stores the snapshot, which a query has no use for.
    pub is_to_store: bool,
    /// Completes "there is no such file …".
    pub place: String,
}

impl Revision {
    pub fn of_commit(repository: Arc<Repository>, commit: Id) -> Result<Self> {
        let place = format!("in the commit {:.12}", commit.to_string());
        Ok(Self {
            tree: repository.committed_tree(commit)?,
            repository,
            commit: Some(commit),
            is_to_store: false,
            place,
        })
    }

    pub fn objects(&self) -> Objects {
        self.repository.objects_with(&self.tree)
    }

    pub fn entry(&self, path: &str) -> Result<Option<TreeEntry>> {
        self.objects().entry(self.tree.id, path)
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let Some(entry) = self.entry(path)? else {
            return Err(Error::miss(format!("there is no file {path:?} {}", self.place)));
        };
        if entry.kind == EntryKind::Directory {
            return Err(Error::new(format!("{path:?} is a directory")).hint("name a file in it"));
        }
        read_blob(&self.repository, entry.id, path)
    }
}

pub(super) fn read_blob(repository: &Repository, blob: Id, path: &str) -> Result<Vec<u8>> {
    match repository.objects().blob(blob, MAX_FILE_BYTES)? {
        Blob::Bytes(bytes) => Ok(bytes),
        Blob::TooLarge => Err(too_large(path)),
        Blob::Missing => Err(Blob::missing(path)),
    }
}

impl Workspace {
    /// For what makes no sense in a plain directory.
    pub fn repository(&self) -> Result<Arc<Repository>> {
        self.discover()?.ok_or_else(|| {
            Error::new(format!("{} is not in a git repository", self.root().display()))
                .hint("run this in a repository, or name one with -C")
        })
    }

    /// The same directory as it is in `commit`: its paths, its files' text and its views. Nothing is checked out.
    pub fn at(&self, commit: Id) -> Result<Self> {
        Ok(self.showing(Revision::of_commit(self.repository()?, commit)?))
    }

    /// Like [`Self::at`], for what is staged now.
    pub fn staged(&self) -> Result<Self> {
        let repository = self.repository()?;
        let (commit, tree) = (repository.head()?, repository.staged_tree()?);
        Ok(self.showing(Revision {
            repository,
            commit,
            tree,
            is_to_store: false,
            place: "among the staged files".to_owned(),
        }))
    }

    /// Every regular file of a revision, in any language or none, sorted. `None` if the files are those on disk.
    pub fn revision_paths(&self) -> Result<Option<Vec<String>>> {
        let paths = |revision: Revision| revision.objects().changed_paths(None, revision.tree.id);
        self.revision()?.map(paths).transpose()
    }
}
