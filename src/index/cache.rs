//! The directory of segments: finds a block by its key, takes new blocks, and merges.
//!
//! Readers take no lock. A segment that vanishes under a reader is only a miss, and a miss is looked
//! at again under the writers' lock, which dies with its process.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use tempfile::NamedTempFile;

use super::location::{WRITE_LOCK, lock, unwritten};
use super::segment::{EXTENSION, Segment, SegmentWriter, Slot};
use crate::error::{Context, Result};
use crate::facts::Facts;
use crate::store::Key;

const UNFINISHED_PREFIX: &str = "unfinished-";

/// Every lookup of a name visits every segment, so small ones are merged beyond this number.
const MAX_SMALL_SEGMENTS: usize = 8;

/// A large build writes several segments side by side, so that its threads seldom wait for each other.
const MAX_LANES: usize = 4;
const BLOCKS_FOR_A_LANE: usize = 1024;

/// Blocks that no worktree uses are kept until they outnumber the used ones by this many.
const SPARE_BLOCKS: usize = 256;

/// A file that is deleted unless it is published by a rename.
pub fn unfinished_file(directory: &Path) -> io::Result<NamedTempFile> {
    // Unlike the default, these permissions follow the umask, as those of git's own files do.
    tempfile::Builder::new().prefix(UNFINISHED_PREFIX).make_in(directory, |path| File::create_new(path))
}

/// The paths in `directory` that have this extension, sorted.
pub fn files_with_extension(directory: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    paths.sort();
    paths
}

/// The right to change the cache and the store.
pub struct WriteLock {
    _file: File,
}

/// Where a block lies.
#[derive(Clone, Copy)]
pub struct Place {
    pub segment: u32,
    pub slot: Slot,
}

pub struct Cache {
    directory: PathBuf,
    segments: Vec<Segment>,
    places: FxHashMap<Key, Place>,
    /// Whether a segment was dropped because it could not be opened.
    dropped_damage: bool,
}

impl Cache {
    pub fn open(directory: &Path) -> Result<Self> {
        let mut cache = Self {
            directory: directory.to_owned(),
            segments: Vec::new(),
            places: FxHashMap::default(),
            dropped_damage: false,
        };
        cache.reload()?;
        Ok(cache)
    }

    /// Catches up with the directory. Segments that are still there stay mapped.
    pub fn reload(&mut self) -> Result<()> {
        let (paths, count) = (files_with_extension(&self.directory, EXTENSION), self.segments.len());
        self.segments.retain(|segment| paths.iter().any(|path| path == segment.path()));
        let (kept, mut placed) = (self.segments.len(), count);
        if kept < count {
            self.places.clear();
            placed = 0;
        }
        for path in paths {
            if self.segments[..kept].iter().any(|segment| segment.path() == path) {
                continue;
            }
            match Segment::open(&path) {
                Ok(Some(segment)) => self.segments.push(segment),
                Ok(None) => {
                    self.dropped_damage = true;
                    remove(&path)?;
                }
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(error).cannot(|| format!("read {}", path.display())),
            }
        }
        self.places.reserve(self.block_count() - self.places.len());
        for (number, segment) in self.segments.iter().enumerate().skip(placed) {
            let place = |slot| Place { segment: number as u32, slot: slot as Slot };
            self.places.extend(segment.entries().iter().enumerate().map(|(slot, entry)| (entry.key, place(slot))));
        }
        Ok(())
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    pub fn place(&self, key: &Key) -> Option<Place> {
        self.places.get(key).copied()
    }

    pub fn block(&self, key: &Key) -> Option<&[u8]> {
        self.place(key).and_then(|place| self.segments[place.segment as usize].block(place.slot))
    }

    pub fn dropped_damage(&self) -> bool {
        self.dropped_damage
    }

    pub fn is_intact(&self) -> bool {
        self.segments.iter().all(Segment::is_intact)
    }

    /// Deletes the segments in which a read has met damage, and tells whether there were any.
    pub fn discard_damaged(&self) -> Result<bool> {
        let damaged: Vec<_> = self.segments.iter().filter(|segment| segment.is_damaged()).collect();
        damaged.iter().try_for_each(|segment| remove(segment.path()))?;
        Ok(!damaged.is_empty())
    }

    /// Waits for other writers, and catches up with what they wrote.
    pub fn lock(&mut self) -> Result<WriteLock> {
        let file = lock(&self.directory, WRITE_LOCK)?;
        // These belong to killed processes, or to one that saves its stat table and can do without.
        for entry in fs::read_dir(&self.directory).into_iter().flatten().flatten() {
            if entry.file_name().as_encoded_bytes().starts_with(UNFINISHED_PREFIX.as_bytes()) {
                let _ = fs::remove_file(entry.path());
            }
        }
        self.reload()?;
        Ok(WriteLock { _file: file })
    }

    pub fn clear(&mut self, _: &WriteLock) -> Result<()> {
        self.segments.iter().try_for_each(|segment| remove(segment.path()))?;
        super::lexicon::forget(&self.directory);
        self.reload()
    }

    /// For about so many `blocks`, which several threads add.
    pub fn appender(&self, _: &WriteLock, blocks: usize) -> Appender<'_> {
        let lanes = (blocks / BLOCKS_FOR_A_LANE).clamp(1, MAX_LANES).min(rayon::current_num_threads());
        let lanes = (0..lanes).map(|_| Mutex::new(None)).collect();
        Appender { directory: &self.directory, lanes, published: Mutex::new(Vec::new()) }
    }

    /// Keeps the segments few, and the unused blocks in proportion to the `files` of this worktree.
    /// `in_use` gives the keys of all worktrees.
    pub fn tidy(&mut self, lock: &WriteLock, files: usize, in_use: impl FnOnce() -> FxHashSet<Key>) -> Result<()> {
        let is_wasteful = |used: usize| self.block_count() > 2 * used + SPARE_BLOCKS;
        if let Some(used) = is_wasteful(files).then(in_use).filter(|used| is_wasteful(used.len())) {
            return self.keep_only(lock, &used);
        }
        let mut small: Vec<_> = self.segments.iter().filter(|segment| !segment.is_large()).collect();
        if small.len() <= MAX_SMALL_SEGMENTS {
            return Ok(());
        }
        // A larger segment joins only when the smaller ones together match it, so a block is copied
        // a logarithmic number of times.
        small.sort_by_key(|segment| segment.bytes());
        let (mut count, mut bytes) = (0, 0);
        while count < small.len() && (count < MAX_SMALL_SEGMENTS / 2 || small[count].bytes() <= bytes) {
            bytes += small[count].bytes();
            count += 1;
        }
        self.merge(lock, &small[..count], |_| true)?;
        self.reload()
    }

    /// Drops all other blocks.
    pub fn keep_only(&mut self, lock: &WriteLock, used: &FxHashSet<Key>) -> Result<()> {
        let has_unused = |segment: &&Segment| segment.entries().iter().any(|entry| !used.contains(&entry.key));
        self.merge(lock, &self.segments.iter().filter(has_unused).collect::<Vec<_>>(), |key| used.contains(key))?;
        self.reload()
    }

    fn merge(&self, lock: &WriteLock, segments: &[&Segment], is_kept: impl Fn(&Key) -> bool) -> Result<()> {
        let appender = self.appender(lock, 0);
        let mut copied = FxHashSet::default();
        for segment in segments {
            for (slot, entry) in segment.entries().iter().enumerate() {
                if is_kept(&entry.key) && copied.insert(entry.key) {
                    // The segment is now marked as damaged, and whoever opened the cache discards it.
                    let Some(block) = segment.block(slot as Slot) else { return Ok(()) };
                    appender.add(entry.key, block)?;
                }
            }
        }
        let published = appender.finish()?;
        let replaced = segments.iter().map(|segment| segment.path());
        replaced.filter(|&path| !published.iter().any(|new| new == path)).try_for_each(remove)
    }

    fn block_count(&self) -> usize {
        self.segments.iter().map(|segment| segment.entries().len()).sum()
    }
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.cannot(|| format!("remove {}", path.display())),
    }
}

/// Takes blocks from any number of threads, and publishes each segment as it fills.
pub struct Appender<'a> {
    directory: &'a Path,
    lanes: Vec<Mutex<Option<SegmentWriter>>>,
    published: Mutex<Vec<PathBuf>>,
}

impl Appender<'_> {
    pub fn add(&self, key: Key, block: &[u8]) -> Result<()> {
        let facts = Facts::open(block).cannot(|| format!("cache the facts of the blob {}", key.blob))?;
        let append = || {
            let lane = &self.lanes[rayon::current_thread_index().unwrap_or(0) % self.lanes.len()];
            let mut open = lane.lock().unwrap_or_else(PoisonError::into_inner);
            let writer = match &mut *open {
                Some(writer) => writer,
                None => open.insert(SegmentWriter::new(unfinished_file(self.directory)?)),
            };
            writer.add(key, block, facts)?;
            let full = open.take_if(|writer| writer.is_full());
            drop(open);
            self.publish(full)
        };
        append().map_err(|cause| unwritten(self.directory, cause))
    }

    /// Returns the paths of the new segments.
    pub fn finish(self) -> Result<Vec<PathBuf>> {
        let last = |lane: &Mutex<Option<_>>| lane.lock().unwrap_or_else(PoisonError::into_inner).take();
        let published = self.lanes.par_iter().try_for_each(|lane| self.publish(last(lane)));
        published.map_err(|cause| unwritten(self.directory, cause))?;
        Ok(self.published.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn publish(&self, writer: Option<SegmentWriter>) -> io::Result<()> {
        let path = writer.map(|writer| writer.finish(self.directory)).transpose()?;
        self.published.lock().unwrap_or_else(PoisonError::into_inner).extend(path);
        Ok(())
    }
}
