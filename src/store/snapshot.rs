//! A snapshot: a git tree of shards that mirrors a source tree.
//!
//! The directory `NAME` becomes the tree `NAME.d`, and its files go to the shards `0.facts`,
//! `1.facts` and so on. The suffixes keep the two apart, and away from names that git treats specially.

use std::collections::hash_map::Entry;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Key, Listing, shard, with_stack};
use crate::error::Result;
use crate::facts::Damaged;
use crate::git::{EntryKind, Id, ObjectWriter, Objects, TreeEntry};
use crate::ration::Ration;

pub struct Snapshot {
    pub id: Id,
    /// The files of the source tree.
    pub listing: Listing,
}

/// The blocks that a new snapshot is made of.
pub trait BlockSource: Sync {
    fn size(&self, key: &Key) -> usize;

    fn read(&self, key: &Key) -> Result<&[u8]>;
}

/// In bytes of blocks.
static ENCODING: Ration = Ration::new(32 << 20);

const SHARD_SUFFIX: &str = ".facts";

fn shard_name(number: usize) -> Vec<u8> {
    format!("{number}{SHARD_SUFFIX}").into()
}

fn tree_name(directory: &str) -> Vec<u8> {
    format!("{directory}.d").into()
}

type Entries = FxHashMap<Vec<u8>, (EntryKind, Id)>;

fn entries_by_name(objects: &Objects, tree: Id) -> Option<Entries> {
    let entries = objects.tree(tree).ok()?.into_iter();
    Some(entries.map(|entry| (entry.name, (entry.kind, entry.id))).collect())
}

impl Snapshot {
    /// The shards that hold a wanted file, each with all the files that it should hold.
    pub fn shards_with(
        &self,
        objects: &Objects,
        is_wanted: &dyn Fn(&Key) -> bool,
    ) -> std::result::Result<Vec<(Id, Vec<Key>)>, Damaged> {
        fn holds_any(listing: &Listing, is_wanted: &dyn Fn(&Key) -> bool) -> bool {
            listing.files.iter().any(|file| is_wanted(&file.key))
                || listing.directories.iter().any(|inner| holds_any(inner, is_wanted))
        }
        let mut shards = Vec::new();
        let mut pending = vec![(self.id, &self.listing)];
        while let Some((tree, listing)) = pending.pop() {
            let entries = entries_by_name(objects, tree).ok_or(Damaged)?;
            for (number, keys) in shard::split(&listing.files).into_iter().enumerate() {
                if keys.iter().any(is_wanted) {
                    shards.push((entries.get(&shard_name(number)).ok_or(Damaged)?.1, keys));
                }
            }
            for inner in listing.directories.iter().filter(|inner| holds_any(inner, is_wanted)) {
                pending.push((entries.get(&tree_name(&inner.name)).ok_or(Damaged)?.1, inner));
            }
        }
        Ok(shards)
    }
}

/// Finds shards by the paths of their files, in a snapshot whose source tree need not be here.
pub struct ShardFinder<'a> {
    objects: &'a Objects,
    snapshot: Id,
    /// By tree, its entries and the number of shards that its directory is split into.
    trees: FxHashMap<Id, (Entries, usize)>,
}

impl<'a> ShardFinder<'a> {
    pub fn new(objects: &'a Objects, snapshot: Id) -> Self {
        Self { objects, snapshot, trees: FxHashMap::default() }
    }

    /// The shard that holds the file at `path`, if the snapshot has such a file.
    pub fn shard_for(&mut self, path: &str) -> Option<Id> {
        let (directory, name) = path.rsplit_once('/').unwrap_or(("", path));
        let mut tree = self.snapshot;
        for inner in directory.split('/').filter(|inner| !inner.is_empty()) {
            tree = self.tree(tree)?.0.get(&tree_name(inner))?.1;
        }
        let (entries, count) = self.tree(tree)?;
        entries.get(&shard_name(shard::number_for(name, *count))).map(|&(_, id)| id)
    }

    pub fn trees_read(&self) -> impl Iterator<Item = Id> {
        self.trees.keys().copied()
    }

    fn tree(&mut self, id: Id) -> Option<&(Entries, usize)> {
        if let Entry::Vacant(vacant) = self.trees.entry(id) {
            let entries = entries_by_name(self.objects, id)?;
            let number = |name: &[u8]| {
                str::from_utf8(name).ok()?.strip_suffix(SHARD_SUFFIX)?.parse::<u16>().ok()
            };
            // Empty shards are left out. If that hides the upper half, half the count picks the same shards.
            let last = entries.keys().filter_map(|name| number(name)).max().unwrap_or(0);
            vacant.insert((entries, (usize::from(last) + 1).next_power_of_two()));
        }
        self.trees.get(&id)
    }
}

/// What it takes to make one object of a new snapshot.
pub(super) enum Plan {
    Reuse(EntryKind, Id),
    Shard(Vec<Key>),
    Tree(Vec<(Vec<u8>, Plan)>),
}

impl Plan {
    pub fn new(objects: &Objects, listing: &Listing, base: Option<&Snapshot>) -> Self {
        Self::of_directory(objects, listing, base.map(|base| (base.id, &base.listing)))
    }

    fn of_directory(objects: &Objects, listing: &Listing, base: Option<(Id, &Listing)>) -> Self {
        if let Some((id, _)) = base.filter(|(_, before)| before.is_same(listing)) {
            return Self::Reuse(EntryKind::Directory, id);
        }
        let old_entries = base.and_then(|(id, _)| entries_by_name(objects, id)).unwrap_or_default();
        let old_shards = base.map(|(_, before)| shard::split(&before.files)).unwrap_or_default();
        let mut entries = Vec::new();
        for (number, keys) in shard::split(&listing.files)
            .into_iter()
            .enumerate()
            .filter(|(_, keys)| !keys.is_empty())
        {
            let name = shard_name(number);
            let unchanged =
                old_entries.get(&name).filter(|_| old_shards.get(number) == Some(&keys));
            let plan = unchanged.map_or(Self::Shard(keys), |&(kind, id)| Self::Reuse(kind, id));
            entries.push((name, plan));
        }
        for inner in listing.directories.iter().filter(|inner| !inner.is_empty()) {
            let name = tree_name(&inner.name);
            let before = old_entries
                .get(&name)
                .map(|&(_, id)| id)
                .zip(base.and_then(|(_, before)| before.directory(&inner.name)));
            entries.push((name, Self::of_directory(objects, inner, before)));
        }
        Self::Tree(entries)
    }

    pub fn object_count(&self) -> usize {
        match self {
            Self::Reuse(..) => 0,
            Self::Shard(_) => 1,
            Self::Tree(entries) => {
                1 + entries.iter().map(|(_, plan)| plan.object_count()).sum::<usize>()
            }
        }
    }

    pub fn write(
        self,
        writer: &ObjectWriter<'_>,
        fetched: &FxHashMap<Vec<Key>, Id>,
        blocks: &dyn BlockSource,
    ) -> Result<(EntryKind, Id)> {
        match self {
            Self::Reuse(kind, id) => Ok((kind, id)),
            Self::Shard(keys) if fetched.contains_key(&keys) => {
                Ok((EntryKind::File, fetched[&keys]))
            }
            Self::Shard(keys) => ENCODING
                .run(keys.iter().map(|key| blocks.size(key)).sum(), || {
                    shard::write(writer, &shard::encode(&keys, |key| blocks.read(&key))?)
                }),
            Self::Tree(entries) => {
                let write = |(name, plan): (_, Self)| {
                    let (kind, id) = with_stack(|| plan.write(writer, fetched, blocks))?;
                    Ok(TreeEntry { name, kind, id })
                };
                let entries = entries.into_par_iter().map(write).collect::<Result<_>>()?;
                Ok((EntryKind::Directory, writer.tree(entries)?))
            }
        }
    }
}
