//! Which passages hold a word. Only `ask` needs this, so the first question derives it from the source.
//!
//! Like segments, the volumes of the lexicon hold files by key and know no paths. A question that
//! meets files in no volume adds one for them.
//!
//! The payload of a volume's [`Pages`] is its postings, grouped by term; the terms, sorted, each with
//! the number of its first posting; the passages; and its [`Contents`] with their offset.

use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rkyv::rancor::Failure;
use rustc_hash::FxHashMap;

use super::cache::{files_with_extension, unfinished_file};
use super::pages::{PageWriter, Pages};
use super::passages::{Counted, Occurrence, Passage, Sort, count};
use super::view::View;
use crate::error::{Context, Error, Result};
use crate::facts::{Run, SymbolId};
use crate::lang::text::decode;
use crate::lang::words::{Term, Terms};
use crate::resolve::{FileId, Files};
use crate::store::Key;

pub(super) const EXTENSION: &str = "words";

/// Bounds the memory of a build.
const FULL_FILES: usize = 2048;
/// Beyond this number, the volumes of which a view uses little are dropped and derived again as one.
const MAX_SPARSE_VOLUMES: usize = 8;

const POSTING_BYTES: usize = 6;
const TERM_BYTES: usize = 8;
const PASSAGE_BYTES: usize = 8;

#[derive(rkyv::Archive, rkyv::Serialize)]
struct Contents {
    /// By slot: a file, and where its passages lie.
    files: Vec<(Key, Run)>,
    terms: Run,
}

struct Volume {
    path: PathBuf,
    pages: Pages,
    files: Vec<(Key, Range<usize>)>,
    terms: Range<usize>,
    /// By slot, the number of the first passage of each file of the view that has this content.
    starts: Vec<Vec<u32>>,
}

/// The passages of a view, numbered in the order of paths.
pub struct Lexicon {
    volumes: Vec<Volume>,
    pub passages: Vec<(FileId, Passage)>,
}

impl View {
    /// Runs `query` on the lexicon. It gives `None` if it meets damage, and then runs again on a new one.
    pub fn with_lexicon<T>(&self, query: impl Fn(&Lexicon) -> Option<T>) -> Result<T> {
        for _ in 0..2 {
            if let Some(answer) = Lexicon::open(self)?.as_ref().and_then(&query) {
                return Ok(answer);
            }
            forget(self.cache().directory());
        }
        Err(Error::new("the index of words keeps being damaged").hint("check the disk, then ask again"))
    }
}

pub(super) fn forget(cache: &Path) {
    files_with_extension(cache, EXTENSION).into_iter().for_each(|path| drop(fs::remove_file(path)));
}

impl Lexicon {
    /// The volumes are those of the whole view, so that they do not depend on the scope.
    fn open(shown: &View) -> Result<Option<Self>> {
        let view = shown.unscoped();
        let directory = view.cache().directory();
        let mut files = view.files();
        files.retain(|&file| !view.dialect(file).is_manifest());
        let wanted: FxHashMap<_, _> = files.iter().map(|&file| (view.key(file), file)).collect();

        let mut volumes = Vec::new();
        for path in files_with_extension(directory, EXTENSION) {
            match File::open(&path).and_then(|file| Volume::open(&file, &path)) {
                Ok(Some(volume)) => volumes.push(volume),
                Ok(None) => return Ok(None),
                // Another process has just dropped it.
                Err(_) => {}
            }
        }
        let is_sparse = |volume: &Volume| {
            volume.files.iter().filter(|(key, _)| wanted.contains_key(key)).count()
                < FULL_FILES.min(wanted.len()) / 4 + 1
        };
        if volumes.len() > MAX_SPARSE_VOLUMES
            && volumes.iter().filter(|volume| is_sparse(volume)).count() > MAX_SPARSE_VOLUMES
        {
            volumes.extract_if(.., |volume| is_sparse(volume)).for_each(|volume| drop(fs::remove_file(volume.path)));
        }
        let mut places = FxHashMap::with_capacity_and_hasher(wanted.len(), Default::default());
        let place = |places: &mut FxHashMap<_, _>, number: usize, volume: &Volume| {
            places.extend(volume.files.iter().enumerate().map(|(slot, (key, _))| (*key, (number, slot))));
        };
        volumes.iter().enumerate().for_each(|(number, volume)| place(&mut places, number, volume));
        let is_missing = |&file: &FileId| !places.contains_key(&view.key(file)) && wanted[&view.key(file)] == file;
        for batch in files.iter().copied().filter(is_missing).collect::<Vec<_>>().chunks(FULL_FILES) {
            let Some(volume) = Volume::derive(view, batch)? else { return Ok(None) };
            place(&mut places, volumes.len(), &volume);
            volumes.push(volume);
        }

        let mut passages = Vec::new();
        for file in files.into_iter().filter(|&file| shown.admits(file)) {
            let (number, slot) = places[&view.key(file)];
            let volume = &mut volumes[number];
            volume.starts[slot].push(passages.len() as u32);
            let Some(bytes) = volume.pages.get(volume.files[slot].1.clone()) else { return Ok(None) };
            passages.extend(bytes.as_chunks().0.iter().map(|&bytes| (file, decode_passage(bytes))));
        }
        Ok(Some(Self { volumes, passages }))
    }

    /// The numbers of the passages that hold a term. `None` if a volume is damaged.
    pub fn find(&self, term: Term) -> Option<Vec<(usize, Occurrence)>> {
        let mut found = Vec::new();
        for volume in &self.volumes {
            for &[a, b, c, d, count, flags] in volume.postings(term)?.as_chunks::<POSTING_BYTES>().0 {
                let occurrence = Occurrence { count, in_name: flags & 1 != 0, in_owner: flags & 2 != 0 };
                for start in volume.starts.get(usize::from(u16::from_le_bytes([a, b])))? {
                    let number = *start as usize + usize::from(u16::from_le_bytes([c, d]));
                    found.push((Some(number).filter(|&number| number < self.passages.len())?, occurrence));
                }
            }
        }
        Some(found)
    }
}

impl Volume {
    /// `None` if it is damaged.
    fn open(file: &File, path: &Path) -> io::Result<Option<Self>> {
        Ok(Pages::map(file)?.and_then(|pages| {
            let contents = rkyv::access::<ArchivedContents, Failure>(pages.get(pages.last_part()?)?).ok()?;
            let files: Vec<_> = contents.files.iter().map(|file| (file.0, file.1.range())).collect();
            let (terms, starts) = (contents.terms.range(), vec![Vec::new(); files.len()]);
            Some(Self { path: path.to_owned(), pages, files, terms, starts })
        }))
    }

    fn postings(&self, term: Term) -> Option<&[u8]> {
        let entry = |index: usize| {
            let at = self.terms.start + index * TERM_BYTES;
            let (term, first) = self.pages.get(at..at + TERM_BYTES)?.split_first_chunk()?;
            Some((Term::from_le_bytes(*term), u32::from_le_bytes(*first.first_chunk()?) as usize * POSTING_BYTES))
        };
        // The last entry only marks where the postings end.
        let (mut low, mut high) = (0, (self.terms.len() / TERM_BYTES).checked_sub(1)?);
        while low < high {
            let middle = usize::midpoint(low, high);
            match entry(middle)? {
                (found, start) if found == term => return self.pages.get(start..entry(middle + 1)?.1),
                (found, _) if found < term => low = middle + 1,
                _ => high = middle,
            }
        }
        Some(&[])
    }

    fn derive(view: &View, files: &[FileId]) -> Result<Option<Self>> {
        let count_file = |terms: &mut Terms, file: FileId| {
            let facts = view.facts(file).ok_or_else(|| Error::new("the cache is damaged"))?;
            let bytes = if facts.line_count() == 0 { Vec::new() } else { view.source(file)? };
            Ok(count(facts, &decode(&bytes).map(|decoded| decoded.text).unwrap_or_default(), terms))
        };
        // Few batches, since each has to stem the common words anew.
        let batches = files.par_chunks(files.len().div_ceil(rayon::current_num_threads() * 2));
        let counted = batches.flat_map_iter(|batch| {
            let mut terms = Terms::default();
            batch.iter().map(move |&file| count_file(&mut terms, file))
        });
        let (counted, directory) = (counted.collect::<Result<Vec<_>>>()?, view.cache().directory());
        Self::write(directory, files.iter().map(|&file| view.key(file)), &counted)
            .cannot(|| format!("write to the cache in {}", directory.display()))
    }

    fn write(directory: &Path, keys: impl Iterator<Item = Key>, counted: &[Counted]) -> io::Result<Option<Self>> {
        let mut postings = Vec::with_capacity(counted.iter().map(|file| file.occurrences.len()).sum());
        for (slot, file) in counted.iter().enumerate() {
            postings.extend(file.occurrences.iter().map(|&(term, passage, how)| {
                let ([a, b], [c, d]) = ((slot as u16).to_le_bytes(), passage.to_le_bytes());
                (term, [a, b, c, d, how.count, u8::from(how.in_name) | u8::from(how.in_owner) << 1])
            }));
        }
        postings.par_sort_unstable_by_key(|&(term, _)| term);
        let mut pages = PageWriter::new(unfinished_file(directory)?);
        pages.append(postings.iter().map(|&(_, bytes)| bytes).collect::<Vec<_>>().as_flattened())?;
        let starts = (0..postings.len()).filter(|&index| index == 0 || postings[index - 1].0 != postings[index].0);
        let entries = starts.map(|index| (postings[index].0, index)).chain([(Term::MAX, postings.len())]);
        let table: Vec<_> = entries.flat_map(|(term, first)| [term, first as u32]).flat_map(u32::to_le_bytes).collect();
        let mut contents = Contents { terms: pages.append(&table)?.into(), files: Vec::new() };
        for (key, file) in keys.zip(counted) {
            let bytes: Vec<_> = file.passages.iter().flat_map(encode_passage).collect();
            contents.files.push((key, pages.append(&bytes)?.into()));
        }
        pages.append_last(&rkyv::to_bytes::<Failure>(&contents).map_err(io::Error::other)?)?;

        let (file, hash) = pages.finish()?;
        let path = directory.join(format!("{hash:016x}.{EXTENSION}"));
        let volume = Self::open(file.as_file(), &path)?;
        // A writer of segments may have swept the file away. The mapping still serves this question.
        let _ = file.persist(path);
        Ok(volume)
    }
}

const SORTS: [Sort; 3] = [Sort::Code, Sort::Declaration, Sort::Test];

fn encode_passage(passage: &Passage) -> [u8; PASSAGE_BYTES] {
    let ([a, b, c, d], [e, f]) = (passage.symbol.get().to_le_bytes(), passage.words.to_le_bytes());
    [a, b, c, d, e, f, passage.name_words, passage.sort as u8]
}

fn decode_passage([a, b, c, d, e, f, name_words, sort]: [u8; PASSAGE_BYTES]) -> Passage {
    let (symbol, words) = (SymbolId::new(u32::from_le_bytes([a, b, c, d])), u16::from_le_bytes([e, f]));
    Passage { symbol, words, name_words, sort: SORTS[usize::from(sort) % SORTS.len()] }
}
