//! A segment: blocks of facts, each under its key, and postings from names to those blocks.
//!
//! The payload of its [`Pages`] is the blocks, a [`Table`] for each [`Posting`], the [`trigrams`] and the
//! [`letters`] of the defined names, the [`Contents`], and the offset of the contents.
//!
//! A read that meets damage returns nothing and marks the segment, so that the answer is thrown away.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rkyv::rancor::Failure;

use super::letters;
use super::pages::{Draft, PageWriter, Pages};
use super::terms::{ArchivedTable, Table, TableWriter, slots};
use super::trigrams::{self, Clue, GROUP_NAMES};
use crate::facts::{Facts, Posting, Problem, Run};
use crate::store::Key;

pub const EXTENSION: &str = "segment";

/// A segment is closed at either limit. For each open segment, they bound the memory and what a kill loses.
const FULL_BYTES: usize = 64 << 20;
const FULL_BLOCKS: usize = 16_384;

/// A reader of all blocks gives the segment's pages back whenever it has read this much.
const HELD_BYTES: usize = 4 << 20;

/// The number of a block within its segment.
pub type Slot = u16;

#[derive(rkyv::Archive, rkyv::Serialize)]
struct Contents {
    /// By slot.
    entries: Vec<Entry>,
    tables: [Table; Posting::ALL.len()],
    trigrams: Run,
    letters: Run,
}

/// What is known of a block without opening it.
#[derive(rkyv::Archive, rkyv::Serialize)]
pub struct Entry {
    pub key: Key,
    block: Run,
    pub listed_symbols: u32,
    /// The one that skips the file, or else the first.
    pub problem: Option<Problem>,
}

pub struct Segment {
    pages: Pages,
    contents: Range<usize>,
    /// By slot, whether [`Facts::open`] has accepted the block.
    opened: Box<[AtomicBool]>,
    damaged: AtomicBool,
    /// By [`Self::block_once`].
    bytes_read: AtomicUsize,
}

impl Segment {
    /// `None` if the file is damaged.
    pub fn open(path: &Path) -> io::Result<Option<Self>> {
        Ok(Pages::map(&File::open(path)?, path)?.and_then(Self::of))
    }

    /// `None` if the bytes are damaged.
    pub fn in_memory(bytes: &[u8]) -> io::Result<Option<Self>> {
        Ok(Pages::in_memory(bytes)?.and_then(Self::of))
    }

    fn of(pages: Pages) -> Option<Self> {
        let contents = pages.last_part()?;
        let checked =
            rkyv::access::<ArchivedContents, Failure>(pages.get(contents.clone())?).ok()?;
        let opened = checked.entries.iter().map(|_| AtomicBool::new(false)).collect();
        let (damaged, bytes_read) = Default::default();
        Some(Self { pages, contents, opened, damaged, bytes_read })
    }

    pub fn is_in_memory(&self) -> bool {
        self.pages.is_in_memory()
    }

    pub fn path(&self) -> &Path {
        self.pages.path()
    }

    pub fn bytes(&self) -> usize {
        self.pages.len()
    }

    /// Whether it is too large to gain from being merged with others.
    pub fn is_large(&self) -> bool {
        self.bytes() >= FULL_BYTES / 2 || self.entries().len() >= FULL_BLOCKS / 2
    }

    pub fn is_damaged(&self) -> bool {
        self.damaged.load(Relaxed)
    }

    /// See [`Pages::is_intact`].
    pub fn is_unchanged(&self) -> bool {
        self.pages.is_intact()
    }

    pub fn is_intact(&self) -> bool {
        !self.is_damaged() && self.is_unchanged()
    }

    pub fn entries(&self) -> &[ArchivedEntry] {
        &self.contents().entries
    }

    pub fn block(&self, slot: Slot) -> Option<&[u8]> {
        self.sound(self.pages.get(self.entries()[usize::from(slot)].block.range()))
    }

    pub fn size(&self, slot: Slot) -> usize {
        self.entries()[usize::from(slot)].block.len.index()
    }

    /// For a reader of all blocks, which must not come to hold the whole cache in its memory.
    pub fn block_once(&self, slot: Slot) -> Option<&[u8]> {
        let before = self.bytes_read.fetch_add(self.size(slot), Relaxed);
        if before % HELD_BYTES + self.size(slot) >= HELD_BYTES {
            self.pages.release();
        }
        self.block(slot)
    }

    pub fn facts(&self, slot: Slot) -> Option<&Facts> {
        let opened = &self.opened[usize::from(slot)];
        if opened.load(Relaxed) {
            let block = self.pages.get_again(self.entries()[usize::from(slot)].block.range());
            // SAFETY: `Facts::open` accepted these very bytes below, and a mapping does not change.
            return Some(unsafe { rkyv::access_unchecked::<Facts>(block) });
        }
        let facts = self.sound(Facts::open(self.block(slot)?).ok())?;
        opened.store(true, Relaxed);
        Some(facts)
    }

    pub fn posted(&self, posting: Posting, name: &str) -> impl Iterator<Item = Slot> + use<'_> {
        slots(self.sound(self.table(posting).find(&self.pages, name)).unwrap_or_default())
    }

    /// The groups of defined names that the clue leaves.
    pub fn groups(&self, clue: &Clue) -> Vec<usize> {
        let start = self.contents().trigrams.start.index();
        let read = |range: Range<usize>| self.pages.get(start + range.start..start + range.end);
        self.sound(clue.groups(self.table(Posting::Defines).len(), read)).unwrap_or_default()
    }

    /// Visits the defined names of one group that the clue leaves, each with its [`slots`].
    pub fn for_each_defined<'s>(
        &'s self,
        group: usize,
        clue: &Clue,
        mut visit: impl FnMut(&'s str, &'s [u8]),
    ) {
        let (table, first) = (self.table(Posting::Defines), group * GROUP_NAMES);
        let start = self.contents().letters.start.index() + first * letters::BYTES;
        let len = table.len().saturating_sub(first).min(GROUP_NAMES) * letters::BYTES;
        let sketches = self.sound(self.pages.get(start..start + len)).unwrap_or_default();

        for at in trigrams::ones(clue.admitted(sketches)) {
            let term = table.term(&self.pages, first + at);
            let term = term.and_then(|(name, posted)| Some((str::from_utf8(name).ok()?, posted)));
            let Some((name, posted)) = self.sound(term) else { return };
            visit(name, posted);
        }
    }

    fn contents(&self) -> &ArchivedContents {
        // SAFETY: `open` checked these very bytes, and a mapping does not change.
        unsafe { rkyv::access_unchecked(self.pages.get_again(self.contents.clone())) }
    }

    fn table(&self, posting: Posting) -> &ArchivedTable {
        &self.contents().tables[posting as usize]
    }

    fn sound<T>(&self, read: Option<T>) -> Option<T> {
        if read.is_none() {
            self.damaged.store(true, Relaxed);
        }
        read
    }
}

/// Streams blocks to disk, and holds only their postings in memory.
pub struct SegmentWriter {
    pages: PageWriter,
    entries: Vec<Entry>,
    postings: [TableWriter; Posting::ALL.len()],
}

impl SegmentWriter {
    pub fn new(file: Draft) -> Self {
        Self { pages: PageWriter::new(file), entries: Vec::new(), postings: Default::default() }
    }

    pub fn is_full(&self) -> bool {
        self.pages.len() >= FULL_BYTES || self.entries.len() >= FULL_BLOCKS
    }

    /// `facts` is `block`, opened.
    pub fn add(&mut self, key: Key, block: &[u8], facts: &Facts) -> io::Result<()> {
        let slot = self.entries.len() as Slot;
        for posting in Posting::ALL {
            facts.posted(posting).for_each(|name| self.postings[posting as usize].post(name, slot));
        }
        self.entries.push(Entry {
            key,
            block: self.pages.append(block)?.into(),
            listed_symbols: facts.symbols().filter(|(_, symbol)| symbol.is_listed()).count() as u32,
            problem: facts
                .problems()
                .iter()
                .min_by_key(|problem| !problem.kind.skips_file())
                .copied(),
        });
        Ok(())
    }

    /// Returns the segment, and a name for it that is made of its content.
    pub fn finish(mut self) -> io::Result<(Draft, String)> {
        let mut tables = [Table::default(); Posting::ALL.len()];
        for (table, terms) in tables.iter_mut().zip(&self.postings) {
            *table = terms.finish(&mut self.pages)?;
        }
        let (trigrams, letters) = trigrams::build(self.postings[Posting::Defines as usize].names());
        let trigrams = self.pages.append(&trigrams)?.into();
        let letters = self.pages.append(&letters)?.into();

        let contents = Contents { entries: self.entries, tables, trigrams, letters };
        let contents = rkyv::to_bytes::<Failure>(&contents);
        self.pages.append_last(&contents.map_err(io::Error::other)?)?;
        let (file, hash) = self.pages.finish()?;
        Ok((file, format!("{hash:016x}.{EXTENSION}")))
    }
}
