//! Workspaces that show a commit or the staged files instead of the worktree.

use std::sync::Arc;

use super::{Workspace, too_large};
use crate::error::{Error, Result};
use crate::git::{Blob, EntryKind, Id, Objects, Repository, TreeEntry};
use crate::lang::MAX_FILE_BYTES;

/// Files that come from git's objects, and so never change.
#[derive(Clone)]
pub(in crate::index) struct Revision {
    pub repository: Arc<Repository>,
    /// For the staged files, `HEAD`.
    pub commit: Option<Id>,
    pub tree: Id,
    /// Whether a view also stores the snapshot, which a query has no use for.
    pub is_to_store: bool,
    /// Completes "there is no such file …".
    pub place: String,
}

impl Revision {
    pub fn of_commit(repository: Arc<Repository>, commit: Id) -> Result<Self> {
        let place = format!("in the commit {:.12}", commit.to_string());
        Ok(Self {
            tree: repository.objects().tree_of(commit)?,
            repository,
            commit: Some(commit),
            is_to_store: false,
            place,
        })
    }

    pub fn objects(&self) -> Objects {
        self.repository.objects()
    }

    pub fn entry(&self, path: &str) -> Result<Option<TreeEntry>> {
        self.objects().entry(self.tree, path)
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

pub(in crate::index) fn read_blob(
    repository: &Repository,
    blob: Id,
    path: &str,
) -> Result<Vec<u8>> {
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

    /// Before the first commit it has no file.
    pub fn at_head(&self) -> Result<Self> {
        let repository = self.repository()?;
        match repository.head()? {
            Some(head) => self.at(head),
            None => Ok(self.in_memory(repository.empty_tree()?, None, "before the first commit")),
        }
    }

    /// At the merge base of a user's revision and the commit that this workspace shows or has checked out.
    pub fn at_merge_base(&self, revision: &str) -> Result<Self> {
        let repository = self.repository()?;
        let other = repository.resolve(revision)?;
        let own = self
            .revision()?
            .and_then(|shown| shown.commit)
            .map_or_else(|| repository.resolve("HEAD"), Ok)?;
        self.at(repository.merge_base(own, other)?)
    }

    /// Like [`Self::at`], for what is staged now.
    pub fn staged(&self) -> Result<Self> {
        let repository = self.repository()?;
        Ok(self.in_memory(repository.staged_tree()?, repository.head()?, "among the staged files"))
    }

    /// What merging two commits would give, and the files in which git finds a conflict.
    pub fn merged(&self, ours: Id, theirs: Id) -> Result<(Self, Vec<String>)> {
        let merge = self.repository()?.merge(ours, theirs)?;
        Ok((
            self.in_memory((merge.repository, merge.tree), Some(ours), "in the merge"),
            merge.conflicts,
        ))
    }

    fn in_memory(
        &self,
        (repository, tree): (Repository, Id),
        commit: Option<Id>,
        place: &str,
    ) -> Self {
        let (repository, place) = (Arc::new(repository), place.to_owned());
        self.showing(Revision { repository, commit, tree, is_to_store: false, place })
    }
}
