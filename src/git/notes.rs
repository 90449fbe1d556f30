//! Git's format for notes: a commit whose tree has a blob for each object, named by that object's id.
//!
//! The name may be split into directories of two digits, to any depth. The object need not exist.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{EntryKind, Id, ObjectWriter, Objects, Packing, Repository, TreeEntry};
use crate::error::{Context, Error, Result};

/// A tree can name another many times over, so a few fetched objects could otherwise list without end.
const MOST_ENTRIES: usize = 1_000_000;

/// By the object that it is about, the blob of each note.
pub type NoteBlobs = BTreeMap<Id, Id>;

impl Objects {
    /// The blob of the note that `commit` has on `object`.
    pub fn note(&self, commit: Id, object: Id) -> Result<Option<Id>> {
        let name = object.to_string();
        let (mut tree, mut rest) = (self.tree_of(commit)?, name.as_bytes());
        loop {
            let entries = self.tree(tree)?;
            let find = |name: &[u8], kind| {
                entries.iter().find(|entry| entry.kind == kind && entry.name == name)
            };
            if let Some(note) = find(rest, EntryKind::File) {
                return Ok(Some(note.id));
            }
            let Some(inner) = rest.get(..2).and_then(|start| find(start, EntryKind::Directory))
            else {
                return Ok(None);
            };
            (tree, rest) = (inner.id, &rest[2..]);
        }
    }

    pub fn notes(&self, commit: Id) -> Result<NoteBlobs> {
        let (mut notes, mut seen) = (NoteBlobs::new(), 0);
        let mut pending = vec![(Vec::new(), self.tree_of(commit)?)];
        while let Some((start, tree)) = pending.pop() {
            for entry in self.tree(tree)? {
                let name = [start.as_slice(), &entry.name].concat();
                match entry.kind {
                    EntryKind::File => {
                        notes.extend(Id::from_hex(&name).map(|object| (object, entry.id)))
                    }
                    EntryKind::Directory if entry.name.len() == 2 => pending.push((name, entry.id)),
                    EntryKind::Directory => {}
                }
                seen += 1;
            }
            if seen > MOST_ENTRIES {
                return Err(Error::new(format!(
                    "the commit {commit} lists over {MOST_ENTRIES} notes"
                )));
            }
        }
        Ok(notes)
    }
}

impl Repository {
    /// Writes a commit of these notes, whose blobs are stored.
    pub fn commit_notes(&self, notes: &NoteBlobs, parents: &[Id], message: &str) -> Result<Id> {
        let (objects, mut stored) = (self.objects(), FxHashSet::default());
        for &parent in parents {
            stored
                .extend(objects.tree(objects.tree_of(parent)?)?.into_iter().map(|entry| entry.id));
        }
        let writer = self.writer(Packing::Loose)?.skipping(stored);
        writer.dated_commit(write_tree(&writer, notes)?, parents.iter().copied(), message)
    }

    /// Points a ref at `commit` if it still points at `expected`, and tells whether it did.
    pub fn swap_reference(&self, name: &str, expected: Option<Id>, commit: Id) -> Result<bool> {
        let (new, old) =
            (commit.to_string(), expected.map(|id| id.to_string()).unwrap_or_default());
        let patience = ["-c", "core.filesRefLockTimeout=2000", "-c", "reftable.lockTimeout=2000"];
        match self
            .git(&[&patience[..], &["update-ref", name, &new, &old]].concat())
            .text(&format!("update {name}"))
        {
            Ok(_) => Ok(true),
            Err(_) if self.reference(name)? != expected => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Both sides' changes to `base`. Where they clash, the lines of `first` come before those of `second`.
    pub fn unite_lines(&self, first: &str, base: &str, second: &str) -> Result<String> {
        let directory = tempfile::tempdir_in(&self.common_directory)
            .cannot(|| "make a directory for a merge")?;
        let mut merge = self.git(&["merge-file", "--union", "--stdout"]);
        for (name, text) in [("first", first), ("base", base), ("second", second)] {
            let path = directory.path().join(name);
            std::fs::write(&path, text).cannot(|| format!("write {}", path.display()))?;
            merge = merge.path(&path);
        }
        merge.text("merge two notes")
    }
}

/// With one level of directories, a change rewrites little and a look-up reads little.
fn write_tree(writer: &ObjectWriter<'_>, notes: &NoteBlobs) -> Result<Id> {
    let mut directories = BTreeMap::<_, Vec<_>>::new();
    for (object, &id) in notes {
        let mut start = object.to_string().into_bytes();
        let name = start.split_off(2);
        directories.entry(start).or_default().push(TreeEntry { name, kind: EntryKind::File, id });
    }
    let directory =
        |(name, files)| Ok(TreeEntry { name, kind: EntryKind::Directory, id: writer.tree(files)? });
    writer.tree(directories.into_iter().map(directory).collect::<Result<_>>()?)
}
