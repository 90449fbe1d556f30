//! The files of a source tree that have facts.
//!
//! Invariant: a listing depends on the tree alone, unless it is of the unshared files. One made from another reads
//! only the trees that differ.

use super::Key;
use crate::error::Result;
use crate::git::{Blob, Case, EntryKind, Id, Ignores, Objects};
use crate::lang::generic::Grammars;
use crate::lang::{Dialect, MAX_FILE_BYTES};

/// Names what is left out of the graph, in the syntax of `.gitignore`.
pub const IGNORE_FILE: &str = ".codegraphignore";

/// Unlike git, we read our ignore file in any encoding and with any line endings.
pub fn own_rules(saved: &[u8]) -> Vec<u8> {
    crate::lang::text::decode(saved)
        .map_or(Vec::new(), |decoded| decoded.text.into_owned().into_bytes())
}

/// Deeper directories are left out, which bounds the recursion of every walk.
pub const MAX_DEPTH: usize = 200;

/// One directory. Both lists are sorted by name.
#[derive(Clone, Default, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
#[rkyv(serialize_bounds(__S: rkyv::ser::Writer + rkyv::ser::Allocator, __S::Error: rkyv::rancor::Source))]
#[rkyv(deserialize_bounds(__D::Error: rkyv::rancor::Source))]
#[rkyv(bytecheck(bounds(__C: rkyv::validation::ArchiveContext, __C::Error: rkyv::rancor::Source)))]
pub struct Listing {
    pub name: String,
    pub tree: Id,
    /// The digest of the ignore rules of the directories around this one, and of the [`Choice`].
    outer_rules: u64,
    pub files: Vec<ListedFile>,
    /// Each name with its target. Only a listing of the unshared files has them.
    symlinks: Vec<(String, String)>,
    /// Empty if no file lies below. A directory with no files is itself kept, so that it is not read again.
    #[rkyv(omit_bounds)]
    pub directories: Vec<Listing>,
}

#[derive(Clone, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct ListedFile {
    pub name: String,
    pub key: Key,
}

/// Which files a listing holds.
#[derive(Clone, Copy)]
enum Choice<'a> {
    Shared,
    Unshared(&'a Grammars),
}

/// Stands for the rules of a listing that lacks a blob, so that it is read again.
const INCOMPLETE: u64 = u64::MAX;

impl Choice<'_> {
    fn dialect_of(self, path: &str) -> Option<Dialect> {
        match self {
            Self::Shared => Dialect::of_path(path),
            Self::Unshared(grammars) => grammars
                .dialect_of(path)
                .or_else(|| Dialect::of_text(path))
                .filter(|dialect| !dialect.is_built_in()),
        }
    }

    fn takes_as_script(self, name: &str) -> bool {
        matches!(self, Self::Unshared(grammars) if Dialect::may_be_script(name) && grammars.dialect_of(name).is_none())
    }

    fn digest(self) -> u64 {
        if let Self::Unshared(grammars) = self { grammars.digest() } else { 0 }
    }
}

impl Listing {
    /// The files that a snapshot holds.
    pub fn of_tree(objects: &Objects, tree: Id, similar: Option<Self>) -> Result<Self> {
        Self::read(
            objects,
            Choice::Shared,
            "",
            tree,
            &Ignores::new(b"", Case::Exact),
            similar.unwrap_or_default(),
        )
    }

    /// The files that no snapshot may hold, since not every clone can tell them: those that only installed grammars
    /// read, and scripts, which are known by their content. Also the text files, which are quick to read again and
    /// are where secrets are kept.
    pub fn of_unshared(
        objects: &Objects,
        tree: Id,
        grammars: &Grammars,
        similar: Option<Self>,
    ) -> Result<Self> {
        let (choice, rules) = (Choice::Unshared(grammars), Ignores::new(b"", Case::Exact));
        Self::read(objects, choice, "", tree, &rules, similar.unwrap_or_default())
    }

    fn read(
        objects: &Objects,
        choice: Choice<'_>,
        prefix: &str,
        tree: Id,
        outer: &Ignores<'_>,
        mut similar: Self,
    ) -> Result<Self> {
        let outer_rules = outer.digest() ^ choice.digest();
        if similar.tree == tree && similar.outer_rules == outer_rules {
            return Ok(similar);
        }
        let (mut entries, symlinks) = objects.tree_and_symlinks(tree)?;
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries.dedup_by(|a, b| a.name == b.name);
        let ignore_file = entries
            .iter()
            .find(|entry| entry.kind == EntryKind::File && entry.name == IGNORE_FILE.as_bytes());
        let rules = match ignore_file
            .map(|entry| objects.blob(entry.id, MAX_FILE_BYTES))
            .transpose()?
        {
            Some(Blob::Bytes(rules)) => own_rules(&rules),
            Some(Blob::Missing) => return Err(Blob::missing(&format!("{prefix}{IGNORE_FILE}"))),
            Some(Blob::TooLarge) | None => Vec::new(),
        };
        let ignores = outer.enter(prefix, &rules);

        let mut listing = Self { tree, outer_rules, ..Self::default() };
        for link in symlinks.into_iter().filter(|_| matches!(choice, Choice::Unshared(_))) {
            let Ok(name) = String::from_utf8(link.name) else { continue };
            match objects.blob(link.id, MAX_FILE_BYTES)? {
                _ if ignores.excludes(format!("{prefix}{name}").as_bytes(), false) => {}
                Blob::Bytes(target) => {
                    listing.symlinks.extend(String::from_utf8(target).ok().map(|to| (name, to)))
                }
                Blob::Missing => listing.outer_rules = INCOMPLETE,
                Blob::TooLarge => {}
            }
        }
        for entry in entries {
            let Ok(name) = String::from_utf8(entry.name) else { continue };
            let (path, is_directory) =
                (format!("{prefix}{name}"), entry.kind == EntryKind::Directory);
            let is_listed = || !ignores.excludes(path.as_bytes(), is_directory);
            if !is_directory {
                let mut dialect = choice.dialect_of(&path).filter(|_| is_listed());
                if choice.takes_as_script(&name) && is_listed() {
                    match objects.blob(entry.id, MAX_FILE_BYTES)? {
                        Blob::Bytes(bytes) => dialect = Dialect::of_script(&bytes).or(dialect),
                        Blob::Missing => listing.outer_rules = INCOMPLETE,
                        Blob::TooLarge => {}
                    }
                }
                listing.files.extend(
                    dialect.map(|dialect| ListedFile { name, key: Key::new(entry.id, dialect) }),
                );
            } else if prefix.matches('/').count() < MAX_DEPTH && is_listed() {
                let found = similar.directories.binary_search_by(|other| other.name.cmp(&name));
                let before = found
                    .map(|index| similar.directories[index].take_contents())
                    .unwrap_or_default();
                let inner =
                    Self::read(objects, choice, &format!("{path}/"), entry.id, &ignores, before)?;
                if inner.outer_rules == INCOMPLETE {
                    listing.outer_rules = INCOMPLETE;
                }
                listing.directories.push(Self { name, ..inner });
            }
        }
        if listing.directories.iter().all(Self::is_empty) {
            listing.directories.clear();
        }
        Ok(listing)
    }

    /// Leaves the name in place, so that the list around it stays sorted.
    fn take_contents(&mut self) -> Self {
        let emptied = Self { name: self.name.clone(), ..Self::default() };
        std::mem::replace(self, emptied)
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.symlinks.is_empty() && self.directories.is_empty()
    }

    /// Whether both list the same files, given that they stand at the same path.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.tree == other.tree && self.outer_rules == other.outer_rules
    }

    pub fn file(&self, name: &str) -> Option<&ListedFile> {
        self.files
            .binary_search_by(|file| file.name.as_str().cmp(name))
            .ok()
            .map(|index| &self.files[index])
    }

    pub fn directory(&self, name: &str) -> Option<&Self> {
        let found =
            self.directories.binary_search_by(|directory| directory.name.as_str().cmp(name));
        found.ok().map(|index| &self.directories[index])
    }

    /// Visits every file below, with the path of its directory: empty, or ending in a slash.
    pub fn for_each_file(&self, mut visit: impl FnMut(&str, &ListedFile)) {
        self.for_each_directory(|prefix, listing| {
            listing.files.iter().for_each(|file| visit(prefix, file))
        });
    }

    /// The path of every symlink below, with its target as it is written.
    pub fn symlinks(&self) -> Vec<(String, String)> {
        let mut found = Vec::new();
        self.for_each_directory(|prefix, listing| {
            found.extend(
                listing
                    .symlinks
                    .iter()
                    .map(|(name, target)| ([prefix, name].concat(), target.clone())),
            );
        });
        found
    }

    fn for_each_directory(&self, mut visit: impl FnMut(&str, &Self)) {
        let mut pending = vec![(String::new(), self)];
        while let Some((prefix, listing)) = pending.pop() {
            visit(&prefix, listing);
            let inner = listing.directories.iter().filter(|inner| !inner.is_empty());
            pending.extend(inner.map(|inner| (format!("{prefix}{}/", inner.name), inner)));
        }
    }
}
