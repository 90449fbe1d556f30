//! The directory of segments: finds a block by its key, takes new blocks, and merges.
//!
//! Readers take no lock. A segment that vanishes under a reader is only a miss, and a miss is looked
//! at again under the writers' lock, which dies with its process.
//!
//! Borrowed segments are read like our own, and never merged or deleted.

#[cfg(any(fuzzing, test))]
pub mod fuzz;
pub mod letters;
pub mod location;
pub mod pages;
pub mod segment;
pub mod state;
pub mod terms;
pub mod trigrams;
pub mod upgrade;

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use tempfile::NamedTempFile;

use crate::disk;
use crate::error::{Context, Error, Result};
use crate::facts::Facts;
use crate::store::{BlockSource, Key};
use location::{Location, WRITE_LOCK, lock, unwritten};
use pages::Draft;
use segment::{EXTENSION, Segment, SegmentWriter, Slot};

pub(in crate::index) const LEXICON_EXTENSION: &str = "words";

const UNFINISHED_PREFIX: &str = "unfinished-";

/// Every lookup of a name visits every segment, so small ones are merged beyond this number.
const MAX_SMALL_SEGMENTS: usize = 8;

/// A large build writes several segments side by side, so that its threads seldom wait for each other.
const MAX_LANES: usize = 4;
const BLOCKS_FOR_A_LANE: usize = 1024;

/// Blocks that no worktree uses are kept until they outnumber the used ones by this many.
const SPARE_BLOCKS: usize = 256;

/// The borrowed files that this process would have deleted, had they been its own.
static SHUNNED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file that is deleted unless it is published by a rename.
pub fn unfinished_file(directory: &Path) -> io::Result<NamedTempFile> {
    // Unlike the default, these permissions follow the umask, as those of git's own files do.
    tempfile::Builder::new()
        .prefix(UNFINISHED_PREFIX)
        .make_in(directory, |path| File::create_new(path))
}

/// The paths in `directory` that have this extension, sorted.
pub fn files_with_extension(directory: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    paths.sort();
    paths
}

/// The right to change the cache and the store.
pub struct WriteLock {
    /// `None` where nothing can be written.
    _file: Option<File>,
}

/// Where a block lies.
#[derive(Clone, Copy)]
pub struct Place {
    pub segment: u32,
    pub slot: Slot,
}

pub struct Cache {
    location: Location,
    segments: Vec<Segment>,
    /// Those that were made in memory since the last reload.
    unplaced: Mutex<Vec<Segment>>,
    places: FxHashMap<Key, Place>,
    /// Whether a segment was dropped because it could not be opened.
    dropped_damage: bool,
}

impl Cache {
    pub fn open(directory: &Path) -> Result<Self> {
        Self::at(Location::at(directory))
    }

    pub fn at(location: Location) -> Result<Self> {
        let mut cache = Self {
            location,
            segments: Vec::new(),
            unplaced: Mutex::default(),
            places: FxHashMap::default(),
            dropped_damage: false,
        };
        cache.reload()?;
        Ok(cache)
    }

    /// Catches up with the directory. Segments that are still there stay mapped.
    pub fn reload(&mut self) -> Result<()> {
        let paths = self.files(EXTENSION);
        let is_there = |segment: &Segment| {
            segment.is_in_memory()
                || paths.iter().any(|path| path == segment.path()) && segment.is_unchanged()
        };

        // Those before the first that is gone keep their positions.
        let placed = self.segments.iter().take_while(|segment| is_there(segment)).count();
        if placed < self.segments.len() {
            // Their own lists must not be read, since a file that is gone may have been cut short before.
            self.places.retain(|_, place| (place.segment as usize) < placed);
        }
        let later = self.segments.split_off(placed);
        self.segments.extend(later.into_iter().filter(is_there));

        let kept = self.segments.len();
        for path in paths {
            if self.segments[..kept].iter().any(|segment| segment.path() == path) {
                continue;
            }
            match Segment::open(&path) {
                Ok(Some(segment)) => self.segments.push(segment),
                Ok(None) => {
                    self.dropped_damage = true;
                    self.discard(&path)?;
                }
                Err(error) if error.kind() == ErrorKind::NotFound || !self.location.owns(&path) => {
                }
                Err(error) => return Err(error).cannot(|| format!("read {}", path.display())),
            }
        }
        self.segments.append(self.unplaced.get_mut().unwrap_or_else(PoisonError::into_inner));

        // Merging takes the smallest, so few blocks move if those are last.
        self.segments[placed..].sort_by_key(|segment| Reverse(segment.bytes()));
        self.places.reserve(block_count(self.segments[placed..].iter()));
        for (number, segment) in self.segments.iter().enumerate().skip(placed) {
            for (slot, entry) in segment.entries().iter().enumerate() {
                let place = Place { segment: number as u32, slot: slot as Slot };
                self.places.entry(entry.key).or_insert(place);
            }
        }
        Ok(())
    }

    pub fn directory(&self) -> &Path {
        &self.location.directory
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The files with this extension: the borrowed ones, and then our own.
    pub fn files(&self, extension: &str) -> Vec<PathBuf> {
        let mut paths: Vec<_> = self
            .location
            .readable()
            .flat_map(|directory| files_with_extension(directory, extension))
            .collect();
        let shunned = SHUNNED.lock().unwrap_or_else(PoisonError::into_inner);
        paths.retain(|path| !shunned.contains(path));
        paths
    }

    /// Takes a file out of [`Self::files`].
    pub fn discard(&self, path: &Path) -> Result<()> {
        if self.location.owns(path) {
            return remove(path);
        }
        SHUNNED.lock().unwrap_or_else(PoisonError::into_inner).push(path.to_owned());
        Ok(())
    }

    /// Where a new file of pages is written.
    pub fn draft(&self) -> io::Result<Draft> {
        match self.location.writable() {
            Some(directory) => unfinished_file(directory).map(Draft::File),
            None => Ok(Draft::Memory(Vec::new())),
        }
    }

    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The first, if several segments have the block.
    pub fn place(&self, key: &Key) -> Option<Place> {
        self.places.get(key).copied()
    }

    pub fn dropped_damage(&self) -> bool {
        self.dropped_damage
    }

    pub fn is_intact(&self) -> bool {
        self.segments.iter().all(Segment::is_intact)
    }

    /// Like [`Self::is_intact`], but a segment may be gone, as it is after another process has merged it.
    pub fn is_intact_or_merged(&self) -> bool {
        self.segments.iter().all(|segment| segment.is_intact() || !segment.path().exists())
    }

    /// Deletes the segments in which a read has met damage, and tells whether there were any.
    pub fn discard_damaged(&self) -> Result<bool> {
        let damaged: Vec<_> = self.segments.iter().filter(|segment| segment.is_damaged()).collect();
        damaged.iter().try_for_each(|segment| self.discard(segment.path()))?;
        Ok(!damaged.is_empty())
    }

    /// Waits for other writers, and catches up with what they wrote.
    pub fn lock(&mut self) -> Result<WriteLock> {
        let Some(directory) = self.location.writable() else {
            return Ok(WriteLock { _file: None });
        };
        let file = lock(directory, WRITE_LOCK)?;
        // These belong to killed processes, or to one that saves its stat table and can do without.
        for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
            if entry.file_name().as_encoded_bytes().starts_with(UNFINISHED_PREFIX.as_bytes()) {
                let _ = fs::remove_file(entry.path());
            }
        }
        self.reload()?;
        Ok(WriteLock { _file: Some(file) })
    }

    pub fn clear(&mut self, _: &WriteLock) -> Result<()> {
        self.segments.iter().try_for_each(|segment| self.discard(segment.path()))?;
        self.forget_words();
        self.reload()
    }

    /// The next question derives the lexicon again.
    pub fn forget_words(&self) {
        self.files(LEXICON_EXTENSION).iter().for_each(|path| drop(self.discard(path)));
    }

    /// For about so many `blocks`, which several threads add.
    pub fn appender(&self, _: &WriteLock, blocks: usize) -> Appender<'_> {
        let lanes =
            (blocks / BLOCKS_FOR_A_LANE).clamp(1, MAX_LANES).min(rayon::current_num_threads());
        let lanes = (0..lanes).map(|_| Mutex::new(None)).collect();
        Appender { cache: self, lanes, published: Mutex::new(Vec::new()) }
    }

    /// Keeps the segments few, and the unused blocks in proportion to the `files` of this worktree.
    /// `in_use` gives the keys of all worktrees.
    pub fn tidy(
        &mut self,
        lock: &WriteLock,
        files: usize,
        in_use: impl FnOnce() -> FxHashSet<Key>,
    ) -> Result<()> {
        let is_wasteful = |used: usize| block_count(self.own_segments()) > 2 * used + SPARE_BLOCKS;
        if let Some(used) = is_wasteful(files).then(in_use).filter(|used| is_wasteful(used.len())) {
            return self.keep_only(lock, &used);
        }
        let mut small: Vec<_> = self.own_segments().filter(|segment| !segment.is_large()).collect();
        if small.len() <= MAX_SMALL_SEGMENTS {
            return Ok(());
        }
        // A larger segment joins only when the smaller ones together match it, so a block is copied
        // a logarithmic number of times.
        small.sort_by_key(|segment| segment.bytes());
        let (mut count, mut bytes) = (0, 0);
        while count < small.len()
            && (count < MAX_SMALL_SEGMENTS / 2 || small[count].bytes() <= bytes)
        {
            bytes += small[count].bytes();
            count += 1;
        }
        self.merge(lock, &small[..count], |_| true)?;
        self.reload()
    }

    /// Drops all other blocks.
    pub fn keep_only(&mut self, lock: &WriteLock, used: &FxHashSet<Key>) -> Result<()> {
        let has_unused =
            |segment: &&Segment| segment.entries().iter().any(|entry| !used.contains(&entry.key));
        self.merge(lock, &self.own_segments().filter(has_unused).collect::<Vec<_>>(), |key| {
            used.contains(key)
        })?;
        self.reload()
    }

    fn merge(
        &self,
        lock: &WriteLock,
        segments: &[&Segment],
        is_kept: impl Fn(&Key) -> bool,
    ) -> Result<()> {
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

    fn own_segments(&self) -> impl Iterator<Item = &Segment> {
        self.segments.iter().filter(|segment| self.location.owns(segment.path()))
    }
}

impl BlockSource for Cache {
    fn size(&self, key: &Key) -> usize {
        let place = self.place(key);
        place.map_or(0, |place| self.segments[place.segment as usize].size(place.slot))
    }

    fn read(&self, key: &Key) -> Result<&[u8]> {
        let place = self.place(key);
        let block = place.and_then(|it| self.segments[it.segment as usize].block_once(it.slot));
        block.ok_or_else(|| Error::new("the cache is damaged"))
    }
}

fn block_count<'s>(segments: impl Iterator<Item = &'s Segment>) -> usize {
    segments.map(|segment| segment.entries().len()).sum()
}

fn remove(path: &Path) -> Result<()> {
    // A later writer deletes what is set aside.
    disk::remove(path, UNFINISHED_PREFIX).map(drop).cannot(|| format!("remove {}", path.display()))
}

/// Takes blocks from any number of threads, and publishes each segment as it fills.
pub struct Appender<'a> {
    cache: &'a Cache,
    lanes: Vec<Mutex<Option<SegmentWriter>>>,
    published: Mutex<Vec<PathBuf>>,
}

impl Appender<'_> {
    pub fn add(&self, key: Key, block: &[u8]) -> Result<()> {
        let facts =
            Facts::open(block).cannot(|| format!("cache the facts of the blob {}", key.blob))?;
        let append = || {
            let lane = &self.lanes[rayon::current_thread_index().unwrap_or(0) % self.lanes.len()];
            let mut open = lane.lock().unwrap_or_else(PoisonError::into_inner);
            let writer = match &mut *open {
                Some(writer) => writer,
                None => open.insert(SegmentWriter::new(self.cache.draft()?)),
            };
            writer.add(key, block, facts)?;
            let full = open.take_if(|writer| writer.is_full());
            drop(open);
            self.publish(full)
        };
        append().map_err(|cause| unwritten(self.cache.directory(), cause))
    }

    /// Returns the paths of the new segments.
    pub fn finish(self) -> Result<Vec<PathBuf>> {
        let last =
            |lane: &Mutex<Option<_>>| lane.lock().unwrap_or_else(PoisonError::into_inner).take();
        let published = self.lanes.par_iter().try_for_each(|lane| self.publish(last(lane)));
        published.map_err(|cause| unwritten(self.cache.directory(), cause))?;
        Ok(self.published.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn publish(&self, writer: Option<SegmentWriter>) -> io::Result<()> {
        match writer.map(SegmentWriter::finish).transpose()? {
            Some((Draft::File(file), name)) => {
                let path = self.cache.directory().join(name);
                // A segment is named by its content, so a server may have mapped one of this name.
                if cfg!(windows) {
                    remove(&path).map_err(io::Error::other)?;
                }
                disk::publish(file, &path)?;
                self.published.lock().unwrap_or_else(PoisonError::into_inner).push(path);
            }
            Some((Draft::Memory(bytes), _)) => {
                let segment = Segment::in_memory(&bytes)?;
                self.cache.unplaced.lock().unwrap_or_else(PoisonError::into_inner).extend(segment);
            }
            None => {}
        }
        Ok(())
    }
}
