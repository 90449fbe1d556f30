//! What the cache remembers of one worktree: its stat table, and the files of its last `HEAD`.
//!
//! The file is the state in rkyv and then its xxh3. Any version of it is a sound start for a scan, so
//! it is replaced without a lock, and one that is lost or damaged only costs time.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use rkyv::rancor::Failure;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::location::{Location, name_for};
use super::{files_with_extension, unfinished_file};
use crate::index::scan::StatTable;
use crate::lang::generic::Grammars;
use crate::store::{Key, Listing};

const EXTENSION: &str = "worktree";

#[derive(Default, rkyv::Archive, rkyv::Serialize)]
pub struct State {
    /// `None` if the path is not UTF-8.
    root: Option<String>,
    pub table: StatTable,
    pub head: Option<Listing>,
    /// See [`Listing::of_unshared`].
    pub head_unshared: Option<Listing>,
}

fn path_for(cache: &Path, root: &Path) -> PathBuf {
    cache.join(name_for(root)).with_extension(EXTENSION)
}

impl State {
    /// The latest one, whether it is our own or borrowed.
    pub fn load(location: &Location, root: &Path) -> Self {
        let paths = location.readable().map(|cache| path_for(cache, root));
        let latest =
            paths.max_by_key(|path| path.metadata().and_then(|status| status.modified()).ok());
        latest.and_then(|path| Self::read(&path)).unwrap_or_default()
    }

    fn read(path: &Path) -> Option<Self> {
        // SAFETY: the file is published by rename and never written again.
        let bytes = unsafe { Mmap::map(&fs::File::open(path).ok()?) }.ok()?;
        let (state, _) = bytes
            .split_last_chunk()
            .filter(|(state, checksum)| xxh3_64(state).to_le_bytes() == **checksum)?;
        let state = rkyv::access::<ArchivedState, Failure>(state).ok()?;
        let listing = |head| rkyv::deserialize::<Option<Listing>, Failure>(head).ok();
        let (table, head) = rayon::join(
            || rkyv::deserialize::<StatTable, Failure>(&state.table).ok(),
            || listing(&state.head),
        );
        let root = state.root.as_deref().map(str::to_owned);
        Some(Self {
            root,
            table: table?,
            head: head?,
            head_unshared: listing(&state.head_unshared)?,
        })
    }

    pub fn save(&mut self, cache: &Path, root: &Path) -> io::Result<()> {
        self.root = root.to_str().map(str::to_owned);
        // A buffer that grows to the size of a large state costs more than the rest of the saving.
        let room =
            path_for(cache, root).metadata().map_or(0, |last| last.len().min(64 << 20) as usize);
        let bytes =
            rkyv::api::high::to_bytes_in::<_, Failure>(self, Vec::with_capacity(room + room / 16));
        let (bytes, mut file) = (bytes.map_err(io::Error::other)?, unfinished_file(cache)?);
        file.write_all(&bytes)?;
        file.write_all(&xxh3_64(&bytes).to_le_bytes())?;
        crate::disk::publish(file, &path_for(cache, root))
    }

    /// The keys that the worktrees of a cache last used. Worktrees that are gone are forgotten.
    pub fn keys_in_use(cache: &Path) -> FxHashSet<Key> {
        let (mut keys, grammars) = (FxHashSet::default(), Grammars::installed());
        for path in files_with_extension(cache, EXTENSION) {
            match Self::read(&path)
                .filter(|state| state.root.as_ref().is_none_or(|root| Path::new(root).exists()))
            {
                Some(state) => state.add_keys(&grammars, &mut keys),
                None => drop(fs::remove_file(path)),
            }
        }
        keys
    }

    fn add_keys(&self, grammars: &Grammars, keys: &mut FxHashSet<Key>) {
        for head in self.head.iter().chain(&self.head_unshared) {
            head.for_each_file(|_, file| keys.extend([file.key]));
        }

        let mut pending = vec![(String::new(), &self.table.root)];
        while let Some((prefix, directory)) = pending.pop() {
            let files = directory.files.iter();
            keys.extend(files.filter_map(|file| {
                Some(Key::new(file.content?.blob, file.dialect(&prefix, grammars)?))
            }));
            pending.extend(
                directory
                    .directories
                    .iter()
                    .map(|inner| (format!("{prefix}{}/", inner.name), inner)),
            );
        }
    }
}
