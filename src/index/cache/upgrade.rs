//! Lets go of the snapshots and caches of older versions.
//!
//! They may hold the text of a secret, and a ref keeps that alive after the user has purged it from history. So this
//! does not wait for `gc`. What cannot be rebuilt from source lies elsewhere, and stays.

use std::path::{Path, PathBuf};

use super::location::{Location, WRITE_LOCK, lock, older_versions_in, remove_directory};
use crate::error::Result;
use crate::git::{Repack, Repository};
use crate::store::Store;

/// Listing refs starts a program, so that is done only beside an older cache, or if `is_first_snapshot`.
pub fn drop_older(
    root: &Path,
    location: &Location,
    repository: Option<&Repository>,
    is_first_snapshot: bool,
) -> Result<()> {
    let caches: Vec<PathBuf> = location.older_versions().filter(|cache| cache.is_dir()).collect();
    if location.writable().is_none() || caches.is_empty() && !is_first_snapshot {
        return Ok(());
    }

    // The caches go last, so that the next run finishes the work of one that was killed.
    if let Some(repository) = repository.filter(|_| location.is_in_git) {
        drop_snapshots(location, repository, &caches)?;
    }
    caches.iter().try_for_each(|cache| remove_directory(cache))?;

    // A run in a sandbox may have left one in the user's own directories, which another sandbox may not let us write.
    for cache in Location::all(root, None).flat_map(|versions| older_versions_in(&versions)) {
        remove_directory(&cache).ok();
    }
    Ok(())
}

fn drop_snapshots(
    location: &Location,
    repository: &Repository,
    older_caches: &[PathBuf],
) -> Result<()> {
    let transfer = location.try_lock_for_transfer()?;
    let _writers = lock(&location.directory, WRITE_LOCK)?;
    // A server of the older version may still be running.
    let still_there = older_caches.iter().filter(|cache| cache.exists());
    let _older_writers =
        still_there.map(|cache| lock(cache, WRITE_LOCK)).collect::<Result<Vec<_>>>()?;

    // A transfer may rely on any object. Then they are left to git, for which they are garbage now.
    if let Some(litter) = Store::release_older(repository)?.filter(|_| transfer.is_some()) {
        litter.spare_used(repository)?.delete(repository, Repack::Ours)?;
    }
    Ok(())
}
