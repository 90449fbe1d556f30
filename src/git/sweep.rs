//! Deletes objects that we wrote and that nothing reaches any more.
//!
//! `git prune` would take the user's unreachable objects too, and `git gc` keeps ours for weeks.
//!
//! Invariant: an object goes only if git, asked for all that the refs, reflogs and indexes reach, does
//! not name it. A pack goes only if all of its objects are ours.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::program::lines_of;
use super::{Id, Repository};
use crate::error::{Context, Result};

const LIST_OBJECTS: [&str; 4] = ["rev-list", "--objects", "--no-object-names", "--missing=allow-any"];

/// The index comes first, since git sees a pack by it.
const PACK_FILES: [&str; 4] = ["idx", "pack", "rev", "bitmap"];

impl Repository {
    /// These commits and all that they reach.
    pub fn objects_below(&self, commits: &[Id]) -> Result<FxHashSet<Id>> {
        let mut ids = FxHashSet::default();
        let walk = self.git(&[&LIST_OBJECTS[..], &["--ignore-missing", "--stdin"]].concat()).input(lines_of(commits));
        walk.for_each_id("list the graph's objects", |id| _ = ids.insert(id))?;
        Ok(ids)
    }

    /// Those of `ids` that the repository has no use for. It walks all of history.
    pub fn unreachable(&self, mut ids: FxHashSet<Id>) -> Result<FxHashSet<Id>> {
        // `git fsck` fails if the commit-graph names a commit that is gone.
        let graph = self.objects().store.commit_graph().ok();
        let graphed = ids.iter().filter(|id| graph.as_ref().is_some_and(|graph| graph.lookup(id.to_gix()).is_some()));
        let roots = ["--all", "--reflog", "--indexed-objects", "--stdin"];
        let walk = self.git(&[&["--no-replace-objects"], &LIST_OBJECTS[..], &roots].concat()).input(lines_of(graphed));
        walk.for_each_id("find the objects in use", |id| _ = ids.remove(&id))?;
        Ok(ids)
    }

    /// Deletes those of `dead` that are loose or in a pack of nothing but `ours`, and tells how many.
    pub fn delete_objects(&self, dead: &FxHashSet<Id>, ours: &FxHashSet<Id>) -> Result<usize> {
        // A running `git gc` would trip over what vanishes, and it sees to these objects itself.
        if self.common_directory.join("gc.pid").exists() {
            return Ok(0);
        }
        let directory = std::path::absolute(self.inner.objects_dir()).cannot(|| "find the objects")?;
        let mut deleted = FxHashSet::default();
        let (mut packs, mut survivors) = (Vec::new(), FxHashSet::default());
        for (pack, ids) in self.packs_of(&directory.join("pack"), ours) {
            if ids.iter().any(|id| dead.contains(id)) {
                ids.into_iter()
                    .for_each(|id| _ = if dead.contains(&id) { &mut deleted } else { &mut survivors }.insert(id));
                packs.push(pack);
            }
        }
        if !survivors.is_empty() {
            let repack = self.git(&["pack-objects", "--quiet", "--window=0"]).path(&directory.join("pack/pack"));
            repack.input(lines_of(&survivors)).text("repack the graph")?;
        }
        for pack in packs {
            PACK_FILES.iter().try_for_each(|extension| remove(&pack.with_extension(extension)).map(drop))?;
        }
        for id in dead {
            let name = id.to_string();
            deleted.extend(remove(&directory.join(&name[..2]).join(&name[2..]))?.then_some(id));
        }
        Ok(deleted.len())
    }

    /// The packs that hold nothing but `ours` and that nothing else refers to, with their objects.
    fn packs_of(&self, directory: &Path, ours: &FxHashSet<Id>) -> Vec<(PathBuf, Vec<Id>)> {
        if ["multi-pack-index", "multi-pack-index.d"].iter().any(|name| directory.join(name).exists()) {
            return Vec::new();
        }
        let paths = fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
        let indexes = paths.filter(|path| path.extension().is_some_and(|extension| extension == "idx"));
        let is_free =
            |path: &PathBuf| ["keep", "promisor", "mtimes"].iter().all(|mark| !path.with_extension(mark).exists());
        let contents = |path: PathBuf| {
            let index = gix::odb::pack::index::File::at(&path, self.hash.0).ok()?;
            let ids = index.iter().map(|entry| Some(Id::of(&entry.oid)).filter(|id| ours.contains(id)));
            Some((path, ids.collect::<Option<_>>()?))
        };
        indexes.filter(is_free).filter_map(contents).collect()
    }
}

/// Whether the file was there.
fn remove(path: &Path) -> Result<bool> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        removed => removed.map(|()| true).cannot(|| format!("remove {}", path.display())),
    }
}
