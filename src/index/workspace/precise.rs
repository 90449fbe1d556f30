//! Edges that a compiler's index gave, each valid for as long as the two files that it joins are unchanged.
//!
//! They are kept beside the caches, in one file that is replaced whole: a line that names its format, a
//! checksum, and [`Stored`] in rkyv. It speaks of positions and blob ids, so it outlives any extractor.

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rkyv::rancor::Failure;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Context, Error, Result};
use crate::index::View;
use crate::index::cache::location::{Location, lock};
use crate::index::scan::stamp::status_digest;
use crate::resolve::{FileId, Files, Precise};

const FORMAT: &[u8] = b"git-codegraph precise 1\n";

#[derive(Default, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
struct Stored {
    /// Each version of a file that a site lies in or leads to: its path, its blob id, and its sites.
    files: Vec<(String, String, Vec<Site>)>,
}

/// A line and a column, then the file, the line and the column of the definition. Sorted.
type Site = [u32; 5];

/// The file of a definition that is outside the repository.
const OUTSIDE: u32 = u32::MAX;

pub(in crate::index) struct Overlay {
    path: PathBuf,
    stamp: Option<u64>,
    loaded: OnceLock<Option<Loaded>>,
}

struct Loaded {
    stored: Stored,
    /// For each stored file, the view's file if it is still the same.
    current: Vec<Option<FileId>>,
    positions: FxHashMap<FileId, usize>,
}

/// The sites of one file, each with its position.
pub type Sites = Vec<((u32, u32), Precise)>;

impl Overlay {
    pub fn beside(cache: &Location) -> Self {
        let path = cache.lasting_or_borrowed("precise");
        Self { stamp: stamp_of(&path), path, loaded: OnceLock::new() }
    }

    pub fn stamp(&self) -> Option<u64> {
        self.stamp
    }

    pub fn is_current(&self) -> bool {
        self.stamp == stamp_of(&self.path)
    }

    fn read(&self) -> Option<Stored> {
        let bytes = fs::read(&self.path).ok()?;
        let (checksum, payload) = bytes.strip_prefix(FORMAT)?.split_first_chunk()?;
        rkyv::from_bytes::<_, Failure>(payload)
            .ok()
            .filter(|_| u64::from_le_bytes(*checksum) == xxh3_64(payload))
    }
}

fn stamp_of(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|status| status_digest(&status))
}

impl View {
    fn loaded(&self) -> Option<&Loaded> {
        let load = || {
            let stored = self.overlay().read()?;
            let is_same = |(path, blob, _): &(String, String, _)| {
                self.unscoped().find(path).filter(|&file| self.key(file).blob.to_string() == *blob)
            };
            let current: Vec<_> = stored.files.iter().map(is_same).collect();
            let with_sites =
                current.iter().enumerate().filter(|(index, _)| !stored.files[*index].2.is_empty());
            let positions =
                with_sites.filter_map(|(index, file)| Some(((*file)?, index))).collect();
            Some(Loaded { stored, current, positions })
        };
        self.overlay().stamp.and_then(|_| self.overlay().loaded.get_or_init(load).as_ref())
    }

    pub(in crate::index) fn precise_at(
        &self,
        file: FileId,
        line: u32,
        column: u32,
    ) -> Option<Precise> {
        let loaded = self.loaded()?;
        let sites = &loaded.stored.files[*loaded.positions.get(&file)?].2;
        match sites[sites.binary_search_by_key(&(line, column), |site| (site[0], site[1])).ok()?] {
            [_, _, OUTSIDE, ..] => Some(Precise::Outside),
            [_, _, file, line, column] => {
                Some(Precise::At { file: (*loaded.current.get(file as usize)?)?, line, column })
            }
        }
    }

    /// How many files have imported edges, and how many of them are unchanged since. An error if they cannot be read.
    pub fn precise_files(&self) -> Result<(usize, usize)> {
        match self.loaded() {
            Some(loaded) => Ok((
                loaded.stored.files.iter().filter(|(.., sites)| !sites.is_empty()).count(),
                loaded.positions.len(),
            )),
            None if self.overlay().stamp.is_none() => Ok((0, 0)),
            None => Err(Error::new(format!(
                "{} is damaged or from a newer version, so it is not used",
                self.overlay().path.display()
            ))
            .hint("import the index again, or run `import --drop`")),
        }
    }

    /// Replaces the imported edges of these files. Those of other files stay.
    pub fn add_precise(&self, files: Vec<(FileId, Sites)>) -> Result<()> {
        let directory = self.overlay().path.parent().unwrap_or(Path::new("."));
        let _writing = lock(directory, "precise.lock")?;
        let earlier = self.overlay().read().unwrap_or_default();
        let version =
            |file: FileId| (self.unscoped().path(file).to_owned(), self.key(file).blob.to_string());
        let (mut stored, mut numbers) = (Stored::default(), BTreeMap::new());
        let mut number = |stored: &mut Stored, (path, blob): (String, String)| {
            *numbers.entry((path.clone(), blob.clone())).or_insert_with(|| {
                stored.files.push((path, blob, Vec::new()));
                stored.files.len() as u32 - 1
            })
        };
        let replaced: rustc_hash::FxHashSet<_> =
            files.iter().map(|(file, _)| self.unscoped().path(*file)).collect();
        for (path, blob, sites) in earlier
            .files
            .iter()
            .filter(|(path, _, sites)| !sites.is_empty() && !replaced.contains(path.as_str()))
        {
            let mut renumbered = |file: u32| {
                earlier.files.get(file as usize).map_or(OUTSIDE, |(path, blob, _)| {
                    number(&mut stored, (path.clone(), blob.clone()))
                })
            };
            let sites = sites
                .iter()
                .map(|&[line, column, file, to_line, to_column]| {
                    [line, column, renumbered(file), to_line, to_column]
                })
                .collect();
            let own = number(&mut stored, (path.clone(), blob.clone()));
            stored.files[own as usize].2 = sites;
        }
        for (file, sites) in &files {
            let site = |&((line, column), meaning): &((u32, u32), Precise)| match meaning {
                Precise::Outside => [line, column, OUTSIDE, 0, 0],
                Precise::At { file, line: to_line, column: to_column } => {
                    [line, column, number(&mut stored, version(file)), to_line, to_column]
                }
            };
            let mut sites: Vec<_> = sites.iter().map(site).collect();
            sites.sort_unstable();
            let own = number(&mut stored, version(*file));
            stored.files[own as usize].2 = sites;
        }
        let write = || {
            let payload = rkyv::to_bytes::<Failure>(&stored).map_err(std::io::Error::other)?;
            let mut file = tempfile::NamedTempFile::new_in(directory)?;
            file.write_all(&[FORMAT, &xxh3_64(&payload).to_le_bytes(), &payload].concat())?;
            crate::disk::publish(file, &self.overlay().path)
        };
        write().cannot(|| format!("write {}", self.overlay().path.display()))
    }

    /// Returns whether there were any.
    pub fn drop_precise(&self) -> Result<bool> {
        match fs::remove_file(&self.overlay().path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            removed => removed
                .map(|()| true)
                .cannot(|| format!("delete {}", self.overlay().path.display())),
        }
    }
}
