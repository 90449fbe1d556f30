//! One state of the worktree: its paths, each joined to a block of the cache.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::cache::{Cache, Place};
use super::content::{Content, read_within_limit};
use super::location::lasting;
use super::precise::Overlay;
use super::revision::read_blob;
use super::segment::{ArchivedEntry, Segment, Slot};
use super::update::Updated;
use super::workspace::too_large;
use crate::error::{Context, Error, Result};
use crate::facts::{Facts, Posting, Problem};
use crate::git::Repository;
use crate::lang::Dialect;
use crate::resolve::{FileId, Files, Precise, Rules};
use crate::store::Key;

/// What an update found and did.
pub struct Summary {
    pub files: usize,
    /// Includes the committed versions of modified files, if the snapshot needed them.
    pub parsed: usize,
    /// The files of the view that were not parsed.
    pub reused: usize,
    /// How many blocks were taken from a fetched snapshot.
    pub fetched: usize,
    /// How many of its files were parsed only to check it.
    pub checked: usize,
    /// The files of the view that `HEAD` lacks or holds in another version.
    pub uncommitted: usize,
    pub commit: Option<String>,
    /// The id of the git tree that holds the graph of `commit`.
    pub snapshot: Option<String>,
    /// Whether it was not there before this update.
    pub is_snapshot_new: bool,
    pub cache: PathBuf,
}

#[derive(Clone)]
pub(super) struct File {
    pub path: String,
    pub dialect: Dialect,
    pub key: Key,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub(super) enum Origin {
    Worktree { checksum: u64, is_committed: bool },
    Blob,
}

impl File {
    pub fn is_committed(&self) -> bool {
        !matches!(self.origin, Origin::Worktree { is_committed: false, .. })
    }

    /// Whether some snapshot may have its block.
    pub fn may_be_stored(&self) -> bool {
        self.is_committed() && Dialect::of_path(&self.path).is_some()
    }
}

/// A [`FileId`] is a position in the order of paths.
pub struct View {
    root: PathBuf,
    repository: Option<Arc<Repository>>,
    cache: Cache,
    files: Vec<File>,
    places: Vec<Place>,
    /// By segment and slot, the first file with that block. Other branches' blocks have none.
    first_file: Vec<Vec<Option<FileId>>>,
    /// By file, the next one with the same block.
    next_twin: Vec<Option<FileId>>,
    summary: Summary,
    warnings: Vec<String>,
    /// See [`Updated::lasting_warnings`].
    lasting_warnings: Option<usize>,
    /// Whether a file was read that no longer matches its facts.
    outdated: AtomicBool,
    /// Most answers ask for them, and finding them visits every file.
    problems: OnceLock<Vec<(FileId, Problem)>>,
    pub(super) precise: Overlay,
}

impl View {
    pub(super) fn new(root: PathBuf, repository: Option<Arc<Repository>>, updated: Updated) -> Option<Self> {
        let Updated { cache, files, summary, warnings, lasting_warnings } = updated;
        let places: Vec<_> = files.iter().map(|file| cache.place(&file.key)).collect::<Option<_>>()?;
        let mut first_file: Vec<_> =
            cache.segments().iter().map(|segment| vec![None; segment.entries().len()]).collect();
        let mut next_twin = vec![None; files.len()];
        for (index, place) in places.iter().enumerate().rev() {
            next_twin[index] =
                first_file[place.segment as usize][usize::from(place.slot)].replace(FileId(index as u32));
        }
        let outdated = AtomicBool::new(false);
        let precise = Overlay::at(lasting(cache.directory(), "precise"));
        Some(Self {
            root,
            repository,
            cache,
            files,
            places,
            first_file,
            next_twin,
            summary,
            warnings,
            lasting_warnings,
            outdated,
            problems: OnceLock::new(),
            precise,
        })
    }

    /// The view as a second update would give it if nothing changed, unless that one could do better.
    pub(super) fn reused(mut self) -> Option<Self> {
        self.warnings.truncate(self.lasting_warnings?);
        self.summary = Summary {
            parsed: 0,
            reused: self.summary.files,
            fetched: 0,
            checked: 0,
            is_snapshot_new: false,
            ..self.summary
        };
        Some(self)
    }

    /// The paths whose content differs between two views, with the file of each that has one, sorted.
    pub fn changes_to<'v>(&'v self, newer: &'v Self) -> Vec<(&'v str, Option<FileId>, Option<FileId>)> {
        let mut changes = Vec::new();
        for (old, file) in self.files().into_iter().zip(&self.files) {
            let new = newer.find(&file.path);
            if new.is_none_or(|new| newer.files[new.0 as usize].key != file.key) {
                changes.push((file.path.as_str(), Some(old), new));
            }
        }
        let added = newer.files().into_iter().filter(|&new| self.find(newer.path(new)).is_none());
        changes.extend(added.map(|new| (newer.path(new), None, Some(new))));
        changes.sort_by_key(|&(path, ..)| path);
        changes
    }

    /// The bytes that the file's facts describe.
    pub fn source(&self, file: FileId) -> Result<Vec<u8>> {
        let File { path, key, origin, .. } = &self.files[file.0 as usize];
        let Origin::Worktree { checksum, .. } = *origin else {
            return read_blob(self.repository.as_ref().expect("only a repository has blobs"), key.blob, path);
        };
        let read = read_within_limit(&self.root.join(path));
        if !read.as_ref().is_ok_and(|bytes| Content::checksum(bytes.as_deref()) == checksum) {
            self.outdated.store(true, Relaxed);
            return Err(
                Error::new(format!("{path:?} keeps changing while it is read")).hint("ask again once it is saved")
            );
        }
        read.cannot(|| format!("read {path}"))?.ok_or_else(|| too_large(path))
    }

    /// Every file, sorted by path.
    pub fn files(&self) -> Vec<FileId> {
        self.under("")
    }

    pub fn dialect(&self, file: FileId) -> Dialect {
        self.files[file.0 as usize].dialect
    }

    /// The names for which [`Files::posted`] lists a file, sorted.
    pub fn names(&self, posting: Posting) -> Vec<&str> {
        let mut names = Vec::new();
        for (segment, first_file) in self.segments() {
            names.extend(segment.terms(posting).filter_map(|(name, mut slots)| {
                slots.any(|slot| self.files_with(first_file, slot).next().is_some()).then_some(name)
            }));
        }
        // A stable sort merges the sorted runs.
        names.sort();
        names.dedup();
        names
    }

    /// One problem for each file that has any, sorted by path: the one that skips it, or else its first.
    pub fn problems(&self) -> &[(FileId, Problem)] {
        let problem = |file| Some((file, *self.entry(file).problem.as_ref()?));
        self.problems.get_or_init(|| self.files().into_iter().filter_map(problem).collect())
    }

    /// How many listed symbols the files have.
    pub fn symbol_count(&self) -> usize {
        self.files().into_iter().map(|file| self.entry(file).listed_symbols.to_native() as usize).sum()
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(super) fn is_outdated(&self) -> bool {
        self.outdated.load(Relaxed)
    }

    pub(super) fn key(&self, file: FileId) -> Key {
        self.files[file.0 as usize].key
    }

    pub(super) fn cache(&self) -> &Cache {
        &self.cache
    }

    fn entry(&self, file: FileId) -> &ArchivedEntry {
        let place = self.places[file.0 as usize];
        &self.cache.segments()[place.segment as usize].entries()[usize::from(place.slot)]
    }

    fn segments(&self) -> impl Iterator<Item = (&Segment, &Vec<Option<FileId>>)> {
        self.cache.segments().iter().zip(&self.first_file)
    }

    fn files_with(&self, first_file: &[Option<FileId>], slot: Slot) -> impl Iterator<Item = FileId> {
        let first = first_file.get(usize::from(slot)).copied().flatten();
        std::iter::successors(first, |file| self.next_twin[file.0 as usize])
    }

    /// The position of the first file in `directory`, if it has any.
    fn start_of(&self, directory: &str) -> Option<usize> {
        // The paths that start with the directory's name are sorted by the byte that follows it.
        let precedes = |path: &str| match path.strip_prefix(directory) {
            Some(rest) => !directory.is_empty() && rest < "/",
            None => path < directory,
        };
        let start = self.files.partition_point(|file| precedes(&file.path));
        self.files.get(start).filter(|file| lies_in(&file.path, directory)).map(|_| start)
    }
}

fn lies_in(path: &str, directory: &str) -> bool {
    directory.is_empty() || path.strip_prefix(directory).is_some_and(|rest| rest.starts_with('/'))
}

impl Files for View {
    fn path(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].path
    }

    fn facts(&self, file: FileId) -> Option<&Facts> {
        let place = self.places[file.0 as usize];
        self.cache.segments()[place.segment as usize].facts(place.slot)
    }

    fn rules(&self, facts: &Facts) -> &'static dyn Rules {
        Dialect::of_facts(facts).rules()
    }

    fn find(&self, path: &str) -> Option<FileId> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|index| FileId(index as u32))
    }

    fn under(&self, directory: &str) -> Vec<FileId> {
        let Some(start) = self.start_of(directory) else { return Vec::new() };
        let count = self.files[start..].partition_point(|file| lies_in(&file.path, directory));
        (start..start + count).map(|index| FileId(index as u32)).collect()
    }

    fn precise(&self, file: FileId, line: u32, column: u32) -> Option<Precise> {
        self.precise_at(file, line, column)
    }

    fn has_directory(&self, directory: &str) -> bool {
        self.start_of(directory).is_some()
    }

    fn posted(&self, posting: Posting, name: &str) -> Vec<FileId> {
        let mut files = Vec::new();
        for (segment, first_file) in self.segments() {
            files.extend(segment.posted(posting, name).flat_map(|slot| self.files_with(first_file, slot)));
        }
        files.sort_unstable_by_key(|file| file.0);
        files
    }
}
