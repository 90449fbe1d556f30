//! The directories outside the index that an answer looked into, each with the stamp that it had.
//!
//! An installer adds, removes or renames files, which changes their directory. So a server tells by a
//! few stamps whether anything was installed, and needs no watch on a tree of that size.

use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

use rustc_hash::FxHashMap;

use crate::git::{Repository, Tracked};
use crate::index::scan::content::read_within_limit;
use crate::index::scan::stamp::Stamp;
use crate::lang::common::ecosystem::Disk;
use crate::lang::text::decode;
use crate::resolve::paths;

pub struct Observed {
    root: String,
    repository: Option<Arc<Repository>>,
    tracked: OnceLock<Option<Tracked>>,
    listings: Mutex<FxHashMap<String, Arc<[String]>>>,
    /// `None` for what was not there.
    stamps: Mutex<FxHashMap<String, Option<Stamp>>>,
}

fn stamp(path: &str) -> Option<Stamp> {
    let now = SystemTime::now();
    fs::metadata(path).ok().map(|status| Stamp::of(&status, now))
}

pub fn text_of(path: &Path) -> Option<String> {
    Some(path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}

impl Observed {
    pub fn new(root: String, repository: Option<Arc<Repository>>) -> Self {
        let (tracked, listings, stamps) = Default::default();
        Self { root, repository, tracked, listings, stamps }
    }

    pub fn root(&self) -> &str {
        &self.root
    }

    fn observe(&self, path: &str) {
        let now = stamp(path);
        self.stamps
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(path.to_owned())
            .or_insert(now);
    }

    pub fn is_unchanged(&self) -> bool {
        let stamps = self.stamps.lock().unwrap_or_else(PoisonError::into_inner);
        stamps.iter().all(|(path, then)| match (*then, stamp(path)) {
            (Some(then), Some(now)) => then.vouches_for(now),
            (then, now) => then == now,
        })
    }

    /// `None` if it changed too recently to tell a further change.
    pub fn digest(path: &str) -> Option<u64> {
        stamp(path).map_or(Some(0), Stamp::vouching)
    }

    /// Reading a pipe or a device could block for ever.
    pub fn bytes(path: &str) -> Option<Vec<u8>> {
        fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        read_within_limit(Path::new(path)).ok()?
    }
}

impl Disk for Observed {
    fn names(&self, directory: &str) -> Arc<[String]> {
        let listings = || self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(names) = listings().get(directory) {
            return Arc::clone(names);
        }

        self.observe(directory);
        let entries = fs::read_dir(if directory.is_empty() { "/" } else { directory })
            .into_iter()
            .flatten()
            .flatten();
        let mut names: Vec<_> =
            entries.filter_map(|it| it.file_name().into_string().ok()).collect();
        names.sort_unstable();
        Arc::clone(listings().entry(directory.to_owned()).or_insert(names.into()))
    }

    fn read(&self, file: &str) -> Option<String> {
        self.has(file).then(|| self.observe(file))?;
        Some(decode(&Self::bytes(file)?)?.text.into_owned())
    }

    fn real(&self, path: &str) -> Option<String> {
        // The user's variables have the system's own separator.
        let path = text_of(path.as_ref())?;
        let path = path.trim_end_matches('/');
        self.has(path).then(|| text_of(&crate::disk::canonical(path.as_ref()).ok()?))?
    }

    fn may_be_committed(&self, file: &str) -> bool {
        let tracked = || self.tracked.get_or_init(|| self.repository.as_ref()?.tracked().ok());
        paths::below(file, &self.root)
            .is_some_and(|path| tracked().as_ref().is_none_or(|it| it.has_file(path.as_bytes())))
    }
}
