//! The graph in git: shards, the snapshots made of them, and the ref that keeps those alive.
//!
//! Invariant: a snapshot depends on its source tree and on [`VERSION`], and on nothing else. Only
//! committed content is ever written.

mod columns;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod listing;
mod notes;
mod retention;
mod shard;
mod shared;
mod snapshot;

use std::collections::BTreeMap;

pub use listing::{IGNORE_FILE, Listing, MAX_DEPTH, own_rules};
pub use notes::{Exchanged, NoteChange, Notes};
pub use retention::Keep;
use rustc_hash::{FxHashMap, FxHashSet};
pub use shard::{FetchedShard, Key, blocks_in, read_shard};
pub use shared::{Channel, Published, shared_ref};
pub use snapshot::{BlockSource, ShardFinder, Snapshot};

use crate::error::Result;
use crate::git::{EntryKind, Id, ObjectWriter, Objects, Packing, Reflog, Repository, TreeEntry};
use crate::lang::EXTRACTOR_VERSION;

/// How often the layout of shards and snapshots has changed.
const LAYOUT_CHANGES: u32 = 0;

/// Names the refs and the cache, so that versions which store different bytes never meet.
pub const VERSION: u32 = EXTRACTOR_VERSION + LAYOUT_CHANGES;

/// Runs one level of a parallel walk of directories. Rayon's threads have small stacks, and nest the
/// work that they steal.
pub fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, level)
}

/// How many first parents are searched for a snapshot to start from.
const ANCESTORS_SEARCHED: usize = 200;

/// Git's own threshold: a transfer of fewer objects is stored loose.
const LOOSE_OBJECT_LIMIT: usize = 100;

/// The snapshots that this repository retains.
pub struct Store<'a> {
    repository: &'a Repository,
    /// From a source tree to its snapshot.
    retained: BTreeMap<Id, Id>,
}

/// What a new snapshot need not write, since the fetched ref keeps it alive.
#[derive(Default)]
pub struct Fetched {
    /// Those that were found sound.
    pub objects: FxHashSet<Id>,
    /// By their files, the shards of which the cache took every block.
    pub shards: FxHashMap<Vec<Key>, Id>,
}

const REF_PREFIX: &str = "refs/codegraph";

fn local_ref() -> String {
    format!("{REF_PREFIX}/v{VERSION}/local")
}

impl<'a> Store<'a> {
    /// A ref that cannot be read retains nothing, and the next snapshot replaces it.
    pub fn open(repository: &'a Repository) -> Self {
        let objects = repository.objects();
        let commit = repository.reference(&local_ref()).ok().flatten();
        let entries = commit
            .and_then(|commit| objects.tree(objects.tree_of(commit).ok()?).ok())
            .unwrap_or_default();
        let snapshots = entries.iter().filter(|entry| entry.kind == EntryKind::Directory);
        Self {
            repository,
            retained: snapshots
                .filter_map(|entry| Some((Id::from_hex(&entry.name)?, entry.id)))
                .collect(),
        }
    }

    /// The id of the snapshot of a source tree.
    pub fn snapshot_of(&self, source_tree: Id) -> Option<Id> {
        self.retained.get(&source_tree).copied()
    }

    /// A retained snapshot that is likely to share the most with `commit`, whose files are `listing`.
    pub fn nearest(
        &self,
        objects: &Objects,
        commit: Option<Id>,
        listing: &Listing,
    ) -> Option<Snapshot> {
        if self.retained.is_empty() {
            return None;
        }
        let ancestors = commit
            .into_iter()
            .flat_map(|commit| objects.first_parents(commit))
            .take(ANCESTORS_SEARCHED);
        let trees = ancestors.filter_map(|commit| objects.tree_of(commit).ok());
        trees.chain(self.retained.keys().copied()).find_map(|tree| {
            let id = self.snapshot_of(tree)?;
            Some(Snapshot {
                id,
                listing: Listing::of_tree(objects, tree, Some(listing.clone())).ok()?,
            })
        })
    }

    /// Lets go of every snapshot. It takes effect in git with the next [`Self::add`].
    pub fn forget_all(&mut self) {
        self.retained.clear();
    }

    /// Writes and retains the snapshot of `listing`, sharing with `base` whatever did not change.
    ///
    /// The caller keeps other writers away from [`Self::open`] on. The ref moves last, so a kill
    /// leaves only unreachable objects.
    pub fn add(
        &mut self,
        listing: &Listing,
        base: Option<&Snapshot>,
        fetched: Fetched,
        blocks: &dyn BlockSource,
    ) -> Result<()> {
        let plan = snapshot::Plan::new(&self.repository.objects(), listing, base);
        let packing =
            if plan.object_count() < LOOSE_OBJECT_LIMIT { Packing::Loose } else { Packing::Pack };
        let writer = self.repository.writer(packing)?.skipping(fetched.objects);
        // What was forgotten may be damaged, so the reflog must not keep it either.
        let reflog = if self.retained.is_empty() { Reflog::Restart } else { Reflog::Extend };
        if self.retained.len() >= retention::MAX_SNAPSHOTS {
            self.forget_old()?;
        }
        let mut retained = self.retained.clone();
        let (_, snapshot) = plan.write(&writer, &fetched.shards, blocks)?;
        retained.insert(listing.tree, snapshot);
        self.save(writer, retained, reflog)
    }

    fn save(
        &mut self,
        writer: ObjectWriter<'_>,
        retained: BTreeMap<Id, Id>,
        reflog: Reflog,
    ) -> Result<()> {
        let entry = |(source, &id): (&Id, &Id)| TreeEntry {
            name: source.to_string().into(),
            kind: EntryKind::Directory,
            id,
        };
        let tree = writer.tree(retained.iter().map(entry).collect())?;
        let commit = writer.root_commit(tree, "Snapshots of the code graph, by source tree")?;
        writer.finish()?;
        self.repository.set_reference(&local_ref(), commit, reflog)?;
        self.retained = retained;
        Ok(())
    }
}
