//! An immutable file, mapped, whose pages are each checked against a checksum when first read.
//!
//! Layout: the payload, the xxh3 of each of its pages, and the payload's length. Numbers have 64 bits
//! and are little-endian.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memmap2::{Mmap, MmapMut};
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::index::scan::stamp::status_digest;

const PAGE_BYTES: usize = 4096;

/// Seeded by the position, so that a page in the wrong place fails too.
fn checksum(number: usize, page: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(page, number as u64).to_le_bytes()
}

pub struct Pages {
    path: PathBuf,
    /// Of the file when it was mapped. `None` for pages in memory, whose path is empty.
    status: Option<u64>,
    map: Mmap,
    len: usize,
    checked: Box<[AtomicBool]>,
}

impl Pages {
    /// `None` if the file's size does not fit the length that it states.
    pub fn map(file: &File, path: &Path) -> io::Result<Option<Self>> {
        let status = status_digest(&file.metadata()?);
        // SAFETY: these files are published by rename and never written again, so the bytes behind the
        // mapping do not change. Deleting one leaves the mapping intact.
        Ok(Self::of(unsafe { Mmap::map(file) }?, path.to_owned(), Some(status)))
    }

    /// For the bytes of a file that has no place on a disk.
    pub fn in_memory(bytes: &[u8]) -> io::Result<Option<Self>> {
        let mut map = MmapMut::map_anon(bytes.len())?;
        map.copy_from_slice(bytes);
        Ok(Self::of(map.make_read_only()?, PathBuf::new(), None))
    }

    fn of(map: Mmap, path: PathBuf, status: Option<u64>) -> Option<Self> {
        let stated =
            map.last_chunk().and_then(|&len| usize::try_from(u64::from_le_bytes(len)).ok());
        let len = stated
            .filter(|&len| len < map.len() && len + len.div_ceil(PAGE_BYTES) * 8 + 8 == map.len());
        let unchecked =
            |len: usize| (0..len.div_ceil(PAGE_BYTES)).map(|_| AtomicBool::new(false)).collect();
        len.map(|len| Self { path, status, map, len, checked: unchecked(len) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_in_memory(&self) -> bool {
        self.status.is_none()
    }

    /// Whether the file is still there as it was mapped. Reading one that was cut short would end the process.
    pub fn is_intact(&self) -> bool {
        self.status == self.path.metadata().ok().map(|status| status_digest(&status))
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// `None` if the range is damaged or lies outside the payload.
    pub fn get(&self, range: Range<usize>) -> Option<&[u8]> {
        let bytes = self.map[..self.len].get(range.clone())?;
        (range.start / PAGE_BYTES..range.end.div_ceil(PAGE_BYTES))
            .all(|number| self.is_sound(number))
            .then_some(bytes)
    }

    /// Where the bytes that were given to [`PageWriter::append_last`] lie.
    pub fn last_part(&self) -> Option<Range<usize>> {
        let end = self.len.checked_sub(4)?;
        Some(u32::from_le_bytes(*self.get(end..self.len)?.first_chunk()?) as usize..end)
    }

    /// A range that [`Self::get`] has returned before.
    pub fn get_again(&self, range: Range<usize>) -> &[u8] {
        &self.map[range]
    }

    /// Takes them out of this process's memory, as Windows does by itself. They can still be read.
    pub fn release(&self) {
        #[cfg(unix)]
        if !self.is_in_memory() {
            // SAFETY: the pages of a file that never changes come back with the same bytes.
            unsafe { self.map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) }.ok();
        }
    }

    fn is_sound(&self, number: usize) -> bool {
        if self.checked[number].load(Relaxed) {
            return true;
        }
        let page = &self.map[number * PAGE_BYTES..self.len.min((number + 1) * PAGE_BYTES)];
        let is_sound = self.map[self.len + number * 8..][..8] == checksum(number, page);
        self.checked[number].store(is_sound, Relaxed);
        is_sound
    }
}

/// Where pages are written.
pub enum Draft {
    File(NamedTempFile),
    Memory(Vec<u8>),
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.write(bytes),
            Self::Memory(written) => written.write(bytes),
        }
    }

    /// Neither has a buffer.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct PageWriter {
    file: BufWriter<Draft>,
    page: Vec<u8>,
    checksums: Vec<u8>,
    len: usize,
}

impl PageWriter {
    pub fn new(file: Draft) -> Self {
        Self {
            file: BufWriter::with_capacity(64 * PAGE_BYTES, file),
            page: Vec::new(),
            checksums: Vec::new(),
            len: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Returns where the bytes went.
    pub fn append(&mut self, mut bytes: &[u8]) -> io::Result<Range<usize>> {
        self.file.write_all(bytes)?;
        let start = self.len;
        self.len += bytes.len();
        while !bytes.is_empty() {
            let (taken, rest) = bytes.split_at(bytes.len().min(PAGE_BYTES - self.page.len()));
            self.page.extend_from_slice(taken);
            bytes = rest;
            if self.page.len() == PAGE_BYTES {
                self.end_page();
            }
        }
        Ok(start..self.len)
    }

    /// For a table of contents, which a reader must find with no other knowledge.
    pub fn append_last(&mut self, bytes: &[u8]) -> io::Result<()> {
        let start = self.append(bytes)?.start;
        self.append(&(start as u32).to_le_bytes()).map(drop)
    }

    /// Returns the file and a hash of its content.
    pub fn finish(mut self) -> io::Result<(Draft, u64)> {
        if !self.page.is_empty() {
            self.end_page();
        }
        self.file.write_all(&self.checksums)?;
        self.file.write_all(&(self.len as u64).to_le_bytes())?;
        Ok((
            self.file.into_inner().map_err(io::IntoInnerError::into_error)?,
            xxh3_64(&self.checksums),
        ))
    }

    fn end_page(&mut self) {
        self.checksums.extend(checksum(self.checksums.len() / 8, &self.page));
        self.page.clear();
    }
}
