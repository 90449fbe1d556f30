//! Work that no query waits for: indexing ahead of time, and collecting what is no longer used.

use std::fs;
use std::io::ErrorKind;
use std::time::Duration;

use crate::error::{Context, Error, Result};
use crate::git::{Repack, Repository};
use crate::index::cache::Cache;
use crate::index::cache::location::{Location, name_for, remove_directory, try_lock};
use crate::index::cache::state::State;
use crate::index::workspace::view::View;
use crate::index::workspace::{ViewOptions, Workspace};
use crate::store::{Keep, Store};

/// Lets a burst of changes, such as a rebase or a checkout, pass before the next update.
const SETTLING: Duration = Duration::from_millis(100);

/// How often `watch` looks at what no event reports: `HEAD`, and the worktree where it has no watches.
const POLLING: Duration = Duration::from_secs(1);

#[derive(Default, serde::Serialize)]
pub struct Collected {
    pub kept_snapshots: usize,
    pub dropped_snapshots: usize,
    pub deleted_objects: usize,
}

impl Workspace {
    /// Brings the index up to date at low priority. If another process is doing that for this worktree,
    /// it is made to go round once more instead, and this returns false at once.
    pub fn catch_up(&self) -> Result<bool> {
        lower_priority();
        let cache = Location::choose(self.root(), self.discover()?.as_deref())?.directory;
        let (marker, lock) = (
            cache.join(format!("{}.pending", name_for(self.root()))),
            format!("{}.lock", name_for(self.root())),
        );
        fs::write(&marker, "").cannot(|| format!("write to {}", cache.display()))?;
        let mut has_worked = false;
        // The holder looks for the marker after it unlocks, so none that was left meanwhile is missed.
        while marker.exists() {
            let Some(_turn) =
                try_lock(&cache, &lock).cannot(|| format!("lock {}", cache.display()))?
            else {
                break;
            };
            if has_worked {
                std::thread::sleep(SETTLING);
            }
            match fs::remove_file(&marker) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                removed => removed.cannot(|| format!("remove {}", marker.display()))?,
            }
            self.keep_up(|_| true)?;
            has_worked = true;
        }
        Ok(has_worked)
    }

    /// Keeps the index up to date until it fails. `report` sees each view in which something is new.
    pub fn watch(self, report: impl Fn(&View)) -> Error {
        lower_priority();
        let workspace = self.watching();
        let watcher = &workspace.warm.as_ref().expect("it is watching").watcher;
        let mut last = None;
        loop {
            let updated = workspace.keep_up(|view| {
                let summary = view.summary();
                let state = Some((summary.commit.clone(), summary.files, summary.uncommitted));
                let is_news = std::mem::replace(&mut last, state) != last || summary.parsed > 0;
                if is_news {
                    report(view);
                }
                is_news
            });
            if let Err(error) = updated {
                return error;
            }
            watcher.wait(POLLING);
            std::thread::sleep(SETTLING);
        }
    }

    /// `is_news` sees each view, and tells whether it may differ from the last.
    fn keep_up(&self, mut is_news: impl FnMut(&View) -> bool) -> Result<()> {
        if !self.root().is_dir() {
            return Err(Error::new(format!("{} is gone", self.root().display())));
        }
        let stored_snapshot = self.with_view(&ViewOptions::default(), |view| {
            if is_news(view) {
                // A question meets the same failure, and has somebody to tell.
                while view.prepare_words().unwrap_or(false) {}
            }
            Ok(view.summary().is_snapshot_new)
        })?;
        match self.discover()? {
            Some(repository) if stored_snapshot && Store::is_collection_due(&repository) => {
                collect_store(&repository, Keep::Recent, Repack::Ours).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Drops old snapshots with their objects, older versions' data, and the blocks that no worktree uses.
    pub fn collect(&self) -> Result<Collected> {
        let repository = self.discover()?;
        let location = Location::choose(self.root(), repository.as_deref())?;
        let writable = repository.filter(|_| location.is_in_git);
        let collected = writable
            .map(|repository| collect_store(&repository, Keep::Recent, Repack::Mixed))
            .transpose()?;
        let mut cache = Cache::open(&location.directory)?;
        let lock = cache.lock()?;
        cache.keep_only(&lock, &State::keys_in_use(&location.directory))?;
        cache.discard_damaged()?;
        cache.forget_words();
        remove_directory(&location.directory.join(crate::index::installed::blocks::FOLDER))?;
        location.older_versions().try_for_each(|directory| remove_directory(&directory))?;
        Ok(collected.unwrap_or_default())
    }

    /// Removes the refs, the objects and the caches of all versions.
    pub fn collect_all(&self) -> Result<Collected> {
        let repository = self.discover()?;
        let writable =
            repository.as_deref().filter(|repository| Location::in_git(repository).is_ok());
        let collected = writable
            .map(|repository| collect_store(repository, Keep::Nothing, Repack::Mixed))
            .transpose()?;
        Location::all(self.root(), writable)
            .try_for_each(|directory| remove_directory(&directory))?;
        Ok(collected.unwrap_or_default())
    }
}

fn collect_store(repository: &Repository, keep: Keep, repack: Repack) -> Result<Collected> {
    let location = Location::in_git(repository)?;
    let _transfer = location.lock_for_transfer()?;
    let mut cache = Cache::open(&location.directory)?;
    let lock = cache.lock()?;
    let mut store = Store::open(repository);
    let before = store.snapshot_count();
    let litter = store.release(keep)?;
    drop(lock);
    let litter = litter.spare_used(repository)?;
    let _lock = cache.lock()?;
    let kept_snapshots = store.snapshot_count();
    Ok(Collected {
        kept_snapshots,
        dropped_snapshots: before - kept_snapshots,
        deleted_objects: litter.delete(repository, repack)?,
    })
}

/// Not the very lowest, since a query may come to wait for the lock that this process holds. On Linux it
/// affects only threads that start later, so it must precede all parallel work.
fn lower_priority() {
    #[cfg(unix)]
    let _ = rustix::process::nice(10);
}
