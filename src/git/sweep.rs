//! Deletes objects that we wrote and that nothing reaches any more.
//!
//! `git prune` would take the user's unreachable objects too, and `git gc` keeps ours for weeks.
//!
//! Invariant: an object goes only if git, asked for all that the refs, reflogs and indexes reach, does
//! not name it. A pack goes only once all of its other objects are in a new one.

use std::fs;
use std::path::{Path, PathBuf};

use gix::odb::pack::index::File as PackIndex;
use rustc_hash::FxHashSet;

use super::program::lines_of;
use super::{Id, Repository};
use crate::error::{Context, Result};

const LIST_OBJECTS: [&str; 4] =
    ["rev-list", "--objects", "--no-object-names", "--missing=allow-any"];

/// The index comes first, since git sees a pack by it.
const PACK_FILES: [&str; 4] = ["idx", "pack", "rev", "bitmap"];

/// The packs that may be written anew without the dead objects.
#[derive(Clone, Copy, PartialEq)]
pub enum Repack {
    /// Those that hold nothing but our objects, which are small.
    Ours,
    /// Also those into which `git gc` has gathered ours and the user's.
    Mixed,
}

impl Repository {
    /// These commits and all that they reach.
    pub fn objects_below(&self, commits: &[Id]) -> Result<FxHashSet<Id>> {
        let mut ids = FxHashSet::default();
        let walk = self
            .git(&[&LIST_OBJECTS[..], &["--ignore-missing", "--stdin"]].concat())
            .input(lines_of(commits));
        walk.for_each_id("list the graph's objects", |id| _ = ids.insert(id))?;
        Ok(ids)
    }

    /// Those of `ids` that the repository has no use for. It walks all of history.
    pub fn unreachable(&self, mut ids: FxHashSet<Id>) -> Result<FxHashSet<Id>> {
        let roots = ["--all", "--reflog", "--indexed-objects"];
        let walk = self.git(&[&["--no-replace-objects"], &LIST_OBJECTS[..], &roots].concat());
        walk.for_each_id("find the objects in use", |id| _ = ids.remove(&id))?;

        // `git fsck` fails if the commit-graph names a commit that is gone, and calls one that is left dangling.
        if self.in_commit_graph(&ids).is_empty() {
            return Ok(ids);
        }
        self.git(&[
            "--no-replace-objects",
            "commit-graph",
            "write",
            "--reachable",
            "--no-progress",
        ])
        .outcome()?;

        // Git leaves the file as it is while another process writes it, and in a shallow clone.
        Ok(&ids - &self.objects_below(&self.in_commit_graph(&ids))?)
    }

    fn in_commit_graph(&self, ids: &FxHashSet<Id>) -> Vec<Id> {
        let Ok(graph) = self.objects().store.commit_graph() else { return Vec::new() };
        ids.iter().copied().filter(|id| graph.lookup(id.to_gix()).is_some()).collect()
    }

    /// Deletes those of `dead` that are loose or in a pack that may be written anew, and tells how many.
    pub fn delete_objects(
        &self,
        dead: &FxHashSet<Id>,
        ours: &FxHashSet<Id>,
        repack: Repack,
    ) -> Result<usize> {
        // A running `git gc` would trip over what vanishes, and it sees to these objects itself.
        if self.common_directory.join("gc.pid").exists() {
            return Ok(0);
        }
        let directory =
            std::path::absolute(self.inner.objects_dir()).cannot(|| "find the objects")?;
        let mut deleted = FxHashSet::default();
        let (mut packs, mut survivors) = (Vec::new(), Vec::new());
        for (pack, index) in self.free_packs(&directory.join("pack")) {
            let is_ours = || index.iter().all(|entry| ours.contains(&Id::of(&entry.oid)));
            let has_dead = dead.iter().any(|id| index.lookup(id.to_gix()).is_some());
            if has_dead && (repack == Repack::Mixed && self.may_replace(&pack) || is_ours()) {
                let (gone, kept): (Vec<_>, Vec<_>) =
                    in_pack_order(&index).partition(|id| dead.contains(id));
                deleted.extend(gone);
                survivors.extend(kept);
                packs.push(pack);
            }
        }

        // With no window, git copies the deltas that it has and looks for no others.
        if !survivors.is_empty() {
            let pack = self.git(&["pack-objects", "--quiet", "--window=0", "--delta-base-offset"]);
            pack.path(&directory.join("pack/pack"))
                .input(lines_of(&survivors))
                .text("repack the graph")?;
        }

        for pack in packs {
            PACK_FILES
                .iter()
                .try_for_each(|extension| remove(&pack.with_extension(extension)).map(drop))?;
        }
        for id in dead {
            let name = id.to_string();
            deleted.extend(remove(&directory.join(&name[..2]).join(&name[2..]))?.then_some(id));
        }
        Ok(deleted.len())
    }

    /// The packs that nothing else refers to, each by the path of its index.
    fn free_packs(&self, directory: &Path) -> Vec<(PathBuf, PackIndex)> {
        if ["multi-pack-index", "multi-pack-index.d"]
            .iter()
            .any(|name| directory.join(name).exists())
        {
            return Vec::new();
        }

        let paths =
            fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
        let indexes =
            paths.filter(|path| path.extension().is_some_and(|extension| extension == "idx"));
        let is_free = |path: &PathBuf| {
            ["keep", "promisor", "mtimes"].iter().all(|mark| !path.with_extension(mark).exists())
        };
        let opened =
            |path: PathBuf| PackIndex::at(&path, self.hash.0).ok().map(|index| (path, index));
        indexes.filter(is_free).filter_map(opened).collect()
    }

    /// For a pack with objects of the user's. A new one would have no bitmap, which a server needs to be quick.
    fn may_replace(&self, pack: &Path) -> bool {
        !pack.with_extension("bitmap").exists()
            && self.switch("extensions.preciousObjects") != Some(true)
    }
}

/// Git chose that order so that what is read together lies together.
fn in_pack_order(index: &PackIndex) -> impl Iterator<Item = Id> {
    let mut entries: Vec<_> = index.iter().collect();
    entries.sort_unstable_by_key(|entry| entry.pack_offset);
    entries.into_iter().map(|entry| Id::of(&entry.oid))
}

/// Whether the file was there.
fn remove(path: &Path) -> Result<bool> {
    // `git gc` clears away a file with such a name.
    crate::disk::remove(path, "tmp_obj_").cannot(|| format!("remove {}", path.display()))
}
