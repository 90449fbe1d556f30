//! Reads objects. Nothing is ever downloaded: what a partial clone lacks is reported as missing.

use std::sync::Arc;

use gix::objs::tree::EntryKind as Mode;

use super::tree::Unwritten;
use super::{Id, Repository, failure};
use crate::error::{Error, Result};

/// One thread's access to the object store.
pub struct Objects {
    pub(super) store: gix::Repository,
    pub(super) unwritten: Option<Arc<Unwritten>>,
}

pub enum Blob {
    Bytes(Vec<u8>),
    TooLarge,
    Missing,
}

impl Blob {
    /// The error for a file whose blob is [`Self::Missing`].
    pub fn missing(path: &str) -> Error {
        Error::new(format!("this clone lacks the committed content of {path}"))
            .hint("check that file out, so that git fetches it")
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Directory,
}

pub struct TreeEntry {
    pub name: Vec<u8>,
    pub kind: EntryKind,
    pub id: Id,
}

impl Repository {
    pub fn objects(&self) -> Objects {
        let mut local = self.inner.to_thread_local();
        // Facts are keyed by id, so an id must mean the same bytes in every clone.
        local.objects.ignore_replacements = true;
        Objects { store: local, unwritten: self.unwritten.clone() }
    }
}

impl Objects {
    /// Reads a blob unless it has more than `limit` bytes.
    pub fn blob(&self, id: Id, limit: u64) -> Result<Blob> {
        if let Some(bytes) = self.unwritten.as_ref().and_then(|unwritten| unwritten.get(&id)) {
            return Ok(if bytes.len() as u64 > limit {
                Blob::TooLarge
            } else {
                Blob::Bytes(bytes.clone())
            });
        }
        let failed = |error| failure(&format!("read the blob {id}"), &error);
        Ok(match self.store.try_find_header(id.to_gix()).map_err(failed)? {
            None => Blob::Missing,
            Some(header) if header.size() > limit => Blob::TooLarge,
            Some(_) => Blob::Bytes(self.store.find_blob(id.to_gix()).map_err(failed)?.take_data()),
        })
    }

    /// The regular files and the directories of a tree: no symlinks and no submodules.
    pub fn tree(&self, id: Id) -> Result<Vec<TreeEntry>> {
        Ok(self.tree_and_symlinks(id)?.0)
    }

    /// Also gives the symlinks, each as a file that holds its target.
    pub fn tree_and_symlinks(&self, id: Id) -> Result<(Vec<TreeEntry>, Vec<TreeEntry>)> {
        let failed = |error| failure(&format!("read the tree {id}"), &error);
        let stored;
        let bytes = match self.unwritten.as_ref().and_then(|unwritten| unwritten.get(&id)) {
            Some(bytes) => bytes,
            None => {
                stored = self.store.find_tree(id.to_gix()).map_err(failed)?;
                &stored.data
            }
        };
        let decoded =
            gix::objs::TreeRef::from_bytes(bytes, self.store.object_hash()).map_err(failed)?;

        let (mut entries, mut symlinks) = (Vec::new(), Vec::new());
        for entry in &decoded.entries {
            let (list, kind) = match entry.mode.kind() {
                Mode::Blob | Mode::BlobExecutable => (&mut entries, EntryKind::File),
                Mode::Tree => (&mut entries, EntryKind::Directory),
                Mode::Link => (&mut symlinks, EntryKind::File),
                Mode::Commit => continue,
            };
            list.push(TreeEntry { name: entry.filename.to_vec(), kind, id: Id::of(entry.oid) });
        }
        Ok((entries, symlinks))
    }

    pub fn tree_of(&self, commit: Id) -> Result<Id> {
        let tree = self.commit(commit)?.tree_id();
        tree.map(|tree| Id::of(&tree))
            .map_err(|_| Error::new(format!("the commit {commit} is damaged")))
    }

    pub fn has(&self, id: Id) -> bool {
        self.store.has_object(id.to_gix())
    }

    pub fn message(&self, commit: Id) -> Result<String> {
        Ok(self.commit(commit)?.message_raw_sloppy().to_string())
    }

    /// `commit` and its first parents, as far back as this clone has them.
    pub fn first_parents(&self, commit: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(commit), |&id| {
            Some(Id::of(&self.commit(id).ok()?.parent_ids().next()?))
        })
    }

    /// Those that this clone has.
    pub(super) fn parents(&self, commit: Id) -> Vec<Id> {
        let all = self
            .commit(commit)
            .map(|commit| commit.parent_ids().map(|id| Id::of(&id)).collect::<Vec<_>>());
        all.into_iter().flatten().filter(|&parent| self.has(parent)).collect()
    }

    fn commit(&self, id: Id) -> Result<gix::Commit<'_>> {
        self.store
            .find_commit(id.to_gix())
            .map_err(|error| failure(&format!("read the commit {id}"), &error))
    }
}
