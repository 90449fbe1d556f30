//! Which snapshots are kept, and the removal of the others' objects.

use rustc_hash::FxHashSet;

use super::{REF_PREFIX, Store, VERSION, local_ref};
use crate::error::Result;
use crate::git::{Id, Packing, Reflog, Repack, Repository};

/// How many commits of each worktree, and how many branches, count as recent.
const RECENT: usize = 16;

/// With more snapshots than this, storing another lets go of those that are not recent.
pub(super) const MAX_SNAPSHOTS: usize = 64;

/// After this many new snapshots a collection is worth its walk of history.
const SNAPSHOTS_PER_COLLECTION: usize = 48;

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Recent,
    Nothing,
}

/// The objects of the graph as it was before some of it was let go.
pub struct Litter {
    ours: FxHashSet<Id>,
    dropped: FxHashSet<Id>,
}

/// Our refs, each with its version.
fn our_refs(repository: &Repository) -> Result<Vec<(String, u32, Id)>> {
    let version = |name: &str| {
        let (version, kind) = name.strip_prefix(REF_PREFIX)?.strip_prefix("/v")?.split_once('/')?;
        version.parse().ok().filter(|_| ["local", "shared"].contains(&kind))
    };
    let refs = repository.references(REF_PREFIX)?.into_iter();
    Ok(refs.filter_map(|(name, id)| version(&name).map(|version| (name, version, id))).collect())
}

/// What our refs and their reflogs reach.
fn our_objects(repository: &Repository) -> Result<FxHashSet<Id>> {
    let mut commits = Vec::new();
    for (name, _, tip) in our_refs(repository)? {
        commits.push(tip);
        commits.extend(repository.logged(&name));
    }
    repository.objects_below(&commits)
}

impl Store<'_> {
    /// Deletes the refs of older versions. `None` if there are none. The caller keeps other writers away.
    pub fn release_older(repository: &Repository) -> Result<Option<Litter>> {
        let mut older = our_refs(repository)?;
        older.retain(|&(_, version, _)| version < VERSION);
        if older.is_empty() {
            return Ok(None);
        }

        // A graph that cannot be walked is let go all the same, and its objects are left to git.
        let ours = our_objects(repository).unwrap_or_default();
        older.iter().try_for_each(|(name, ..)| repository.delete_reference(name))?;
        Ok(Some(Litter { dropped: &ours - &our_objects(repository)?, ours }))
    }

    pub fn is_collection_due(repository: &Repository) -> bool {
        repository.logged(&local_ref()).len() > SNAPSHOTS_PER_COLLECTION
    }

    pub fn snapshot_count(&self) -> usize {
        self.retained.len()
    }

    /// Forgets the snapshots of all but the worktrees' last commits and the newest branches.
    pub(super) fn forget_old(&mut self) -> Result<()> {
        let objects = self.repository.objects();
        let mut recent = self.repository.newest_branches(RECENT)?;
        for head in self.repository.worktree_heads()? {
            recent.extend(objects.first_parents(head).take(RECENT));
        }
        let trees: FxHashSet<_> =
            recent.into_iter().filter_map(|commit| objects.tree_of(commit).ok()).collect();
        self.retained.retain(|tree, _| trees.contains(tree));
        Ok(())
    }

    /// Lets go of snapshots, of the reflogs, and of the refs of older versions. The caller keeps other
    /// writers away from [`Self::open`] on.
    pub fn release(&mut self, keep: Keep) -> Result<Litter> {
        let (repository, before) = (self.repository, self.retained.len());
        if keep == Keep::Nothing {
            self.forget_all();
        } else {
            self.forget_old()?;
            if self.retained.len() < before {
                self.save(
                    repository.writer(Packing::Loose)?,
                    self.retained.clone(),
                    Reflog::Extend,
                )?;
            }
        }
        let ours = our_objects(repository)?;
        for (name, version, tip) in our_refs(repository)? {
            if keep == Keep::Nothing || version < VERSION {
                repository.delete_reference(&name)?;
            } else if version == VERSION {
                repository.set_reference(&name, tip, Reflog::Restart)?;
            }
        }
        let dropped = &ours - &our_objects(repository)?;
        Ok(Litter { ours, dropped })
    }
}

impl Litter {
    /// Spares what the rest of the repository uses. That takes long, so writers may go on meanwhile.
    pub fn spare_used(self, repository: &Repository) -> Result<Self> {
        if self.dropped.is_empty() {
            return Ok(self);
        }
        Ok(Self { dropped: repository.unreachable(self.dropped)?, ..self })
    }

    /// Returns how many objects were deleted. The caller keeps other writers away.
    pub fn delete(self, repository: &Repository, repack: Repack) -> Result<usize> {
        repository.delete_objects(&(&self.dropped - &our_objects(repository)?), &self.ours, repack)
    }
}
