//! A whole tree of files: that of a commit, or the one that git's index would commit.

use std::sync::Arc;

use gix::index::entry::{Flags, Stage};
use rustc_hash::FxHashMap;

use super::{EntryKind, HashKind, Id, Objects, Repository, TreeEntry};
use crate::error::{Error, Result};

/// By id, the bytes of objects that are not stored.
pub(super) type Unwritten = FxHashMap<Id, Vec<u8>>;

/// An entry of git's index, with what is left of its path.
struct Staged<'a> {
    path: &'a [u8],
    mode: u32,
    id: Id,
}

impl Repository {
    /// The tree with no file, and this repository, able to read it.
    pub fn empty_tree(&self) -> Result<(Self, Id)> {
        self.tree_in_memory(&[])
    }

    /// What `git write-tree` would write, held in memory: uncommitted content never becomes an object.
    pub fn staged_tree(&self) -> Result<(Self, Id)> {
        if self.is_bare() {
            return Err(Error::new("a bare repository has nothing staged").hint("name a commit"));
        }
        let index = self.tracked()?.0;
        if let Some(entry) =
            index.entries().iter().find(|entry| entry.stage() != Stage::Unconflicted)
        {
            let path = entry.path(&index);
            return Err(Error::new(format!(
                "{path:?} is in conflict, so it has no staged version"
            ))
            .hint("resolve the conflict and `git add` the file"));
        }
        let entries =
            index.entries().iter().filter(|entry| !entry.flags.contains(Flags::INTENT_TO_ADD));
        let staged: Vec<_> = entries
            .map(|entry| Staged {
                path: entry.path(&index),
                mode: entry.mode.bits(),
                id: Id::of(&entry.id),
            })
            .collect();
        self.tree_in_memory(&staged)
    }

    fn tree_in_memory(&self, files: &[Staged<'_>]) -> Result<(Self, Id)> {
        let mut unwritten = Unwritten::default();
        let id = build(files, 0, self.hash, &mut unwritten)?;
        Ok((Self { unwritten: Some(Arc::new(unwritten)), ..self.clone() }, id))
    }
}

/// The paths of `entries` share their first `start` bytes, and the index keeps them in a tree's order.
fn build(
    mut entries: &[Staged<'_>],
    start: usize,
    hash: HashKind,
    unwritten: &mut Unwritten,
) -> Result<Id> {
    const DIRECTORY: u32 = 0o40000;
    let mut bytes = Vec::new();
    while let Some(first) = entries.first() {
        let rest = &first.path[start..];
        let name = &rest[..memchr::memchr(b'/', rest).unwrap_or(rest.len())];
        // A sparse index holds a whole directory as one entry, whose path ends in a slash.
        let (mode, id, count) = if rest.len() <= name.len() + 1 {
            (first.mode, first.id, 1)
        } else {
            let prefix = &first.path[..=start + name.len()];
            let count = entries.iter().take_while(|entry| entry.path.starts_with(prefix)).count();
            let inner = || build(&entries[..count], prefix.len(), hash, unwritten);
            (DIRECTORY, stacker::maybe_grow(64 << 10, 1 << 20, inner)?, count)
        };
        bytes.extend([format!("{mode:o} ").as_bytes(), name, b"\0", id.bytes()].concat());
        entries = &entries[count..];
    }
    let id = hash.object_id(gix::objs::Kind::Tree, &bytes)?;
    unwritten.insert(id, bytes);
    Ok(id)
}

impl Objects {
    /// The regular file or the directory at `path`. The empty path is the tree itself.
    pub fn entry(&self, tree: Id, path: &str) -> Result<Option<TreeEntry>> {
        let mut found = Some(TreeEntry { name: Vec::new(), kind: EntryKind::Directory, id: tree });
        for name in path.split('/').filter(|name| !name.is_empty()) {
            let Some(directory) = found.filter(|entry| entry.kind == EntryKind::Directory) else {
                return Ok(None);
            };
            found =
                self.tree(directory.id)?.into_iter().find(|entry| entry.name == name.as_bytes());
        }
        Ok(found)
    }

    /// The regular files that differ between two trees, sorted. With no `old` one, that is all of `new`.
    pub fn changed_paths(&self, old: Option<Id>, new: Id) -> Result<Vec<String>> {
        Ok(self.changed_files(old, new)?.into_iter().map(|(path, _)| path).collect())
    }

    /// Like [`Self::changed_paths`], each with its blob in `new`.
    pub fn changed_files(&self, old: Option<Id>, new: Id) -> Result<Vec<(String, Option<Id>)>> {
        let mut paths = Vec::new();
        let mut pending = vec![(String::new(), [old, Some(new)])];
        while let Some((prefix, trees)) = pending.pop() {
            let mut pairs = FxHashMap::<_, [Option<Id>; 2]>::default();
            for (side, tree) in trees.into_iter().enumerate() {
                for entry in tree.map(|tree| self.tree(tree)).transpose()?.unwrap_or_default() {
                    pairs.entry((entry.name, entry.kind == EntryKind::Directory)).or_default()
                        [side] = Some(entry.id);
                }
            }
            for ((name, is_directory), ids) in
                pairs.into_iter().filter(|(_, [old, new])| old != new)
            {
                match String::from_utf8(name) {
                    Ok(name) if is_directory => pending.push((format!("{prefix}{name}/"), ids)),
                    Ok(name) => paths.push((format!("{prefix}{name}"), ids[1])),
                    Err(_) => {}
                }
            }
        }
        paths.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(paths)
    }
}
