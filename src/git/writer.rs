//! Writes objects, from any number of threads.

use std::time::UNIX_EPOCH;

use gix::objs::{Kind, Write};
use rustc_hash::FxHashSet;

use super::pack::PackWriter;
use super::{EntryKind, IDENTITY, Id, Repository, TreeEntry, failure};
use crate::error::{Context, Result};

#[derive(Clone, Copy)]
pub enum Packing {
    Loose,
    /// One pack, whose objects appear together when the writer finishes.
    Pack,
}

pub struct ObjectWriter<'a> {
    repository: &'a Repository,
    pack: Option<PackWriter>,
    stored: FxHashSet<Id>,
}

impl Repository {
    /// The caller keeps other writers of this program away until it has finished.
    pub fn writer(&self, packing: Packing) -> Result<ObjectWriter<'_>> {
        let pack = match packing {
            Packing::Loose => None,
            Packing::Pack => {
                let directory = self.inner.objects_dir().join("pack");
                Some(PackWriter::create(directory, self.hash).cannot(|| "write a pack")?)
            }
        };
        Ok(ObjectWriter { repository: self, pack, stored: FxHashSet::default() })
    }
}

impl ObjectWriter<'_> {
    /// Leaves out these objects, which a ref is known to reach.
    pub fn skipping(self, stored: FxHashSet<Id>) -> Self {
        Self { stored, ..self }
    }

    pub fn blob(&self, bytes: &[u8]) -> Result<Id> {
        self.write(Kind::Blob, bytes)
    }

    pub fn tree(&self, mut entries: Vec<TreeEntry>) -> Result<Id> {
        // Git sorts a directory as if its name ended in a slash.
        entries.sort_by_cached_key(|entry| match entry.kind {
            EntryKind::File => entry.name.clone(),
            EntryKind::Directory => [&entry.name, &b"/"[..]].concat(),
        });
        let mut bytes = Vec::new();
        for entry in entries {
            let mode: &[u8] = if entry.kind == EntryKind::File { b"100644 " } else { b"40000 " };
            bytes.extend([mode, &entry.name, b"\0", entry.id.bytes()].concat());
        }
        self.write(Kind::Tree, &bytes)
    }

    /// A commit with no parent, whose id depends on nothing but its tree and message.
    pub fn root_commit(&self, tree: Id, message: &str) -> Result<Id> {
        self.commit(tree, None, 0, message)
    }

    /// A commit of this moment.
    pub fn dated_commit(
        &self,
        tree: Id,
        parents: impl IntoIterator<Item = Id>,
        message: &str,
    ) -> Result<Id> {
        self.commit(tree, parents, UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(), message)
    }

    fn commit(
        &self,
        tree: Id,
        parents: impl IntoIterator<Item = Id>,
        seconds: u64,
        message: &str,
    ) -> Result<Id> {
        let parents: String =
            parents.into_iter().map(|parent| format!("parent {parent}\n")).collect();
        let identity = format!("{IDENTITY} {seconds} +0000");
        let text =
            format!("tree {tree}\n{parents}author {identity}\ncommitter {identity}\n\n{message}\n");
        self.write(Kind::Commit, text.as_bytes())
    }

    pub fn finish(self) -> Result<()> {
        self.pack.map_or(Ok(()), PackWriter::finish).cannot(|| "write a pack")
    }

    fn write(&self, kind: Kind, bytes: &[u8]) -> Result<Id> {
        let id = self.repository.hash.object_id(kind, bytes)?;
        match &self.pack {
            _ if self.stored.contains(&id) => {}
            Some(pack) => pack.add(id, kind, bytes).cannot(|| "write a pack")?,
            None => {
                // Written even if it exists: an unreachable copy may be old enough for git to prune.
                let written = self.repository.inner.objects.to_handle().write_buf_with_known_id(
                    kind,
                    bytes,
                    id.to_gix(),
                );
                written.map_err(|error| failure("write an object", &error))?;
            }
        }
        Ok(id)
    }
}
