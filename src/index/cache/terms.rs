//! A table from names to the slots that they are posted for.
//!
//! It is the terms, then the offset of each and of their end, then a directory. A term is the length of its name,
//! the name, and its slots. The directory is a hash table with linear probing: an entry is the position of a term
//! plus one, below the top byte of its name's hash. Slots have 16 bits, the other numbers 32, all little-endian.

use std::io;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::pages::{PageWriter, Pages};
use super::segment::Slot;
use crate::facts::Run;

/// A segment is closed long before it has this many names.
const POSITION_BITS: u32 = 24;

#[derive(Clone, Copy, Default, rkyv::Archive, rkyv::Serialize)]
pub struct Table {
    offsets: Run,
    directory: Run,
}

/// The entries to try, and the mark of the name.
fn probes(hash: u64, entries: usize) -> (impl Iterator<Item = usize>, u32) {
    let first = (((hash & u64::from(u32::MAX)) * entries as u64) >> 32) as usize;
    ((first..entries).chain(0..first), (hash >> 56) as u32)
}

fn number_at(pages: &Pages, at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*pages.get(at..at + 4)?.first_chunk()?))
}

pub fn slots(bytes: &[u8]) -> impl Iterator<Item = Slot> {
    bytes.as_chunks().0.iter().map(|&slot| Slot::from_le_bytes(slot))
}

/// Each read gives `None` if it meets damage.
impl ArchivedTable {
    pub fn len(&self) -> usize {
        (self.offsets.len.index() / 4).saturating_sub(1)
    }

    /// A name and its [`slots`].
    pub fn term<'p>(&self, pages: &'p Pages, position: usize) -> Option<(&'p [u8], &'p [u8])> {
        let at = self.offsets.start.index() + position * 4;
        let term = pages.get(number_at(pages, at)? as usize..number_at(pages, at + 4)? as usize)?;
        let (length, rest) = term.split_first_chunk()?;
        rest.split_at_checked(u32::from_le_bytes(*length) as usize)
    }

    /// The [`slots`] of a name.
    pub fn find<'p>(&self, pages: &'p Pages, name: &str) -> Option<&'p [u8]> {
        let (probes, mark) = probes(xxh3_64(name.as_bytes()), self.directory.len.index() / 4);
        for probe in probes {
            let entry = number_at(pages, self.directory.start.index() + probe * 4)?;
            let Some(position) = (entry % (1 << POSITION_BITS)).checked_sub(1) else { break };
            if entry >> POSITION_BITS == mark
                && let (found, slots) = self.term(pages, position as usize)?
                && found == name.as_bytes()
            {
                return Some(slots);
            }
        }
        Some(&[])
    }
}

/// Allocates nothing for a single name, since a segment has half a million.
#[derive(Default)]
pub struct TableWriter {
    names: String,
    terms: Vec<Term>,
    /// By the hash of a name, or by the next free number if another name has that hash.
    positions: FxHashMap<u64, u32>,
    postings: Vec<(u32, Slot)>,
}

struct Term {
    start: u32,
    end: u32,
    slots: u32,
}

impl TableWriter {
    fn name(&self, position: u32) -> &str {
        let term = &self.terms[position as usize];
        &self.names[term.start as usize..term.end as usize]
    }

    pub fn post(&mut self, name: &str, slot: Slot) {
        let mut key = xxh3_64(name.as_bytes());
        let position = loop {
            let position = *self.positions.entry(key).or_insert_with(|| {
                let start = self.names.len() as u32;
                self.names.push_str(name);
                self.terms.push(Term { start, end: self.names.len() as u32, slots: 0 });
                self.terms.len() as u32 - 1
            });
            if self.name(position) == name {
                break position;
            }
            key = key.wrapping_add(1);
        };
        self.terms[position as usize].slots += 1;
        self.postings.push((position, slot));
    }

    /// In the order of the table. The names of one file are neighbours, and sorted, unless an earlier file had them.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.terms.len() as u32).map(|position| self.name(position))
    }

    pub fn finish(&self, pages: &mut PageWriter) -> io::Result<Table> {
        let (mut bytes, mut offsets, mut next_slots) = (Vec::new(), Vec::new(), Vec::new());
        let mut directory = vec![0u32; self.terms.len() * 3 / 2 + 1];
        for (number, (name, term)) in (1..).zip(self.names().zip(&self.terms)) {
            offsets.extend(((pages.len() + bytes.len()) as u32).to_le_bytes());
            bytes.extend((name.len() as u32).to_le_bytes());
            bytes.extend_from_slice(name.as_bytes());
            next_slots.push(bytes.len());
            bytes.resize(bytes.len() + term.slots as usize * size_of::<Slot>(), 0);
            let (mut probes, mark) = probes(xxh3_64(name.as_bytes()), directory.len());
            let free = probes
                .find(|&probe| directory[probe] == 0)
                .expect("there are more entries than terms");
            directory[free] = mark << POSITION_BITS | number;
        }
        for &(position, slot) in &self.postings {
            let next = &mut next_slots[position as usize];
            bytes[*next..][..size_of::<Slot>()].copy_from_slice(&slot.to_le_bytes());
            *next += size_of::<Slot>();
        }
        offsets.extend((pages.append(&bytes)?.end as u32).to_le_bytes());
        let directory: Vec<_> = directory.into_iter().flat_map(u32::to_le_bytes).collect();
        Ok(Table {
            offsets: pages.append(&offsets)?.into(),
            directory: pages.append(&directory)?.into(),
        })
    }
}
