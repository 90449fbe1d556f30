//! Which passages hold a word. Only `ask` needs this, so it is derived from the source in idle time, or
//! else by the first question.
//!
//! Like segments, the volumes of the lexicon hold files by key and know no paths. A question that
//! meets files in no volume adds one for them.
//!
//! The payload of a volume's [`Pages`] is its postings, grouped by term; the terms, sorted, each with
//! the number of its first posting; the passages; and its [`Contents`] with their offset.

pub mod history;
pub mod passages;

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rkyv::rancor::Failure;
use rustc_hash::FxHashMap;

use super::cache::Cache;
use super::cache::LEXICON_EXTENSION;
use super::cache::location::unwritten;
use super::cache::pages::{Draft, PageWriter, Pages};
use super::workspace::view::View;
use crate::error::{Error, Result};
use crate::facts::{Run, SymbolId};
use crate::lang::common::words::{Term, Terms};
use crate::lang::text::decode;
use crate::resolve::{FileId, Files};
use crate::store::Key;
use passages::{Counted, Occurrence, Passage, Sort, count};

/// Bounds the memory of a build.
const FULL_FILES: usize = 2048;
/// A question derives the words of fewer in a moment, and a volume for each edit would have to be merged.
const FEW_FILES: usize = 64;
/// Beyond this number, the volumes of which a view uses little are dropped and derived again as one.
const MAX_SPARSE_VOLUMES: usize = 8;

/// Changes with the way in which words are counted, so that older volumes are derived again.
const FORMAT: u64 = u64::from_le_bytes(*b"words 02");

const POSTING_BYTES: usize = 6;
const TERM_BYTES: usize = 8;
const PASSAGE_BYTES: usize = 8;

#[derive(rkyv::Archive, rkyv::Serialize)]
struct Contents {
    /// By slot: a file, where its passages lie, and their lengths.
    files: Vec<(Key, Run, [u32; 3])>,
    terms: Run,
    format: u64,
}

struct Volume {
    pages: Pages,
    files: Vec<(Key, Range<usize>, Lengths)>,
    terms: Range<usize>,
}

/// The passages of a view, in parts that can be searched side by side.
pub struct Lexicon {
    pub parts: Vec<Part>,
    /// The number of each file's part, and its position there.
    places: FxHashMap<FileId, (usize, usize)>,
}

/// The files of a view that one volume holds.
pub struct Part {
    volume: Volume,
    pub files: Vec<Held>,
    /// By slot, the positions in `files` of those with that content.
    by_slot: Vec<Range<usize>>,
}

pub struct Held {
    pub file: FileId,
    /// The numbers of its passages within the part.
    pub passages: Range<usize>,
    pub lengths: Lengths,
    bytes: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct Lengths {
    pub words: u32,
    /// Of the passages that are no tests.
    pub product_words: u32,
    pub product_passages: u32,
}

/// What a view keeps of its lexicon: nothing, until one is opened.
type Kept = Mutex<Option<Arc<Lexicon>>>;

impl View {
    /// Does one short piece of the work that the next question would wait for. Returns whether more is left.
    pub fn prepare_words(&self) -> Result<bool> {
        let view = self.unscoped();
        let shelf = view.cache().location().writable().and_then(|_| Shelf::open(view));
        let Some(Shelf { missing, .. }) = shelf else { return Ok(false) };
        if missing.len() < FEW_FILES {
            return Ok(false);
        }

        let (batch, rest) = missing.split_at(missing.len().min(FULL_FILES));
        let is_kept = Volume::derive(view, batch)?.is_some_and(|it| !it.pages.is_in_memory());
        if rest.len() < FEW_FILES {
            view.history();
        }
        Ok(is_kept && rest.len() >= FEW_FILES)
    }

    /// Runs `query` on the lexicon. It gives `None` if it meets damage, and then runs again on a new one.
    pub fn with_lexicon<T>(&self, query: impl Fn(&Lexicon) -> Option<T>) -> Result<T> {
        let kept = self.derived(Kept::default);
        let lock = || kept.lock().unwrap_or_else(PoisonError::into_inner);
        for _ in 0..2 {
            let known = lock()
                .clone()
                .filter(|lexicon| lexicon.parts.iter().all(|part| part.volume.pages.is_intact()));
            let lexicon = if known.is_some() { known } else { Lexicon::open(self)?.map(Arc::new) };
            let answer = lexicon.as_deref().and_then(&query);
            *lock() = lexicon.filter(|_| answer.is_some());
            if let Some(answer) = answer {
                return Ok(answer);
            }
            self.cache().forget_words();
        }
        Err(Error::new("the index of words keeps being damaged")
            .hint("check the disk, then ask again"))
    }
}

/// The volumes of a cache, as far as a view needs them.
struct Shelf {
    volumes: Vec<Volume>,
    /// The number of the volume that holds a key, and its slot there.
    places: FxHashMap<Key, (usize, usize)>,
    /// All that have words.
    files: Vec<FileId>,
    /// One of them for each key that no volume holds.
    missing: Vec<FileId>,
}

impl Shelf {
    /// `None` if a volume is damaged.
    fn open(view: &View) -> Option<Self> {
        let mut files = view.files();
        files.retain(|&file| !view.dialect(file).is_manifest());
        let wanted: FxHashMap<_, _> = files.iter().map(|&file| (view.key(file), file)).collect();

        let mut volumes = Vec::new();
        let paths = view.cache().files(LEXICON_EXTENSION).into_iter();
        for path in paths.filter(|path| !history::lies_at(path)) {
            // Another process may have just dropped it.
            if let Ok(volume) = File::open(&path).and_then(|file| Volume::open(&file, &path)) {
                volumes.push(volume?);
            }
        }

        let is_sparse = |volume: &Volume| {
            let used = volume.files.iter().filter(|(key, ..)| wanted.contains_key(key));
            view.cache().location().owns(volume.pages.path())
                && used.count() <= FULL_FILES.min(wanted.len()) / 4
        };
        if volumes.len() > MAX_SPARSE_VOLUMES
            && volumes.iter().filter(|volume| is_sparse(volume)).count() > MAX_SPARSE_VOLUMES
        {
            volumes
                .extract_if(.., |volume| is_sparse(volume))
                .for_each(|volume| drop(fs::remove_file(volume.pages.path())));
        }

        let places = FxHashMap::with_capacity_and_hasher(wanted.len(), Default::default());
        let mut shelf = Self { volumes: Vec::new(), places, files, missing: Vec::new() };
        volumes.into_iter().for_each(|volume| shelf.add(volume));
        let is_missing = |&file: &FileId| {
            !shelf.places.contains_key(&view.key(file)) && wanted[&view.key(file)] == file
        };
        let missing = shelf.files.iter().copied().filter(is_missing).collect();
        Some(Self { missing, ..shelf })
    }

    fn add(&mut self, volume: Volume) {
        let slots = volume.files.iter().enumerate();
        self.places.extend(slots.map(|(slot, (key, ..))| (*key, (self.volumes.len(), slot))));
        self.volumes.push(volume);
    }
}

impl Lexicon {
    /// The volumes are those of the whole view, so that they do not depend on the scope.
    fn open(shown: &View) -> Result<Option<Self>> {
        let view = shown.unscoped();
        let Some(mut shelf) = Shelf::open(view) else { return Ok(None) };
        for batch in std::mem::take(&mut shelf.missing).chunks(FULL_FILES) {
            let Some(volume) = Volume::derive(view, batch)? else { return Ok(None) };
            shelf.add(volume);
        }

        let Shelf { volumes, places, files, .. } = shelf;
        let mut held = vec![Vec::new(); volumes.len()];
        for file in files.into_iter().filter(|&file| shown.admits(file)) {
            let (number, slot) = places[&view.key(file)];
            held[number].push((slot, file));
        }
        let parts = volumes.into_iter().zip(held).filter(|(_, held)| !held.is_empty());
        Ok(Some(Self::of(parts.map(|(volume, held)| Part::new(volume, held)).collect())))
    }

    fn of(parts: Vec<Part>) -> Self {
        let mut places = FxHashMap::default();
        for (number, part) in parts.iter().enumerate() {
            places
                .extend(part.files.iter().enumerate().map(|(at, held)| (held.file, (number, at))));
        }
        Self { parts, places }
    }

    /// The number of a file's part and its position there, unless it is withheld or a manifest.
    pub fn place(&self, file: FileId) -> Option<(usize, usize)> {
        self.places.get(&file).copied()
    }
}

impl Part {
    fn new(volume: Volume, mut held: Vec<(usize, FileId)>) -> Self {
        held.sort_by_key(|&(slot, _)| slot);
        let (mut files, mut by_slot) = (Vec::<Held>::new(), vec![0..0; volume.files.len()]);
        for twins in held.chunk_by(|a, b| a.0 == b.0) {
            by_slot[twins[0].0] = files.len()..files.len() + twins.len();
            for &(slot, file) in twins {
                let (_, bytes, lengths) = volume.files[slot].clone();
                let start = files.last().map_or(0, |last| last.passages.end);
                files.push(Held {
                    file,
                    passages: start..start + bytes.len() / PASSAGE_BYTES,
                    lengths,
                    bytes,
                });
            }
        }
        Self { volume, files, by_slot }
    }

    pub fn passage_count(&self) -> usize {
        self.files.last().map_or(0, |last| last.passages.end)
    }

    /// `None` if the volume is damaged.
    pub fn passages(&self, held: &Held) -> Option<impl Iterator<Item = Passage>> {
        Some(
            self.volume
                .pages
                .get(held.bytes.clone())?
                .as_chunks()
                .0
                .iter()
                .map(|&bytes| decode_passage(bytes)),
        )
    }

    /// The passage of this number, which is one of `held`. `None` if the volume is damaged.
    pub fn passage(&self, held: &Held, number: usize) -> Option<Passage> {
        let at = held.bytes.start + (number - held.passages.start) * PASSAGE_BYTES;
        Some(decode_passage(*self.volume.pages.get(at..at + PASSAGE_BYTES)?.first_chunk()?))
    }

    /// Visits the passages that hold a term, each as the position of its file and its number.
    /// `None` if the volume is damaged, or if `visit` says so.
    pub fn find(
        &self,
        term: Term,
        mut visit: impl FnMut(usize, usize, Occurrence) -> Option<()>,
    ) -> Option<()> {
        for &[a, b, c, d, count, flags] in
            self.volume.postings(term)?.as_chunks::<POSTING_BYTES>().0
        {
            let occurrence =
                Occurrence { count, in_name: flags & 1 != 0, in_owner: flags & 2 != 0 };
            for position in self.by_slot.get(usize::from(u16::from_le_bytes([a, b])))?.clone() {
                visit(
                    position,
                    self.files[position].passages.clone().nth(u16::from_le_bytes([c, d]).into())?,
                    occurrence,
                )?;
            }
        }
        Some(())
    }
}

impl Volume {
    /// `None` if it is damaged.
    fn open(file: &File, path: &Path) -> io::Result<Option<Self>> {
        Ok(Pages::map(file, path)?.and_then(Self::of))
    }

    fn of(pages: Pages) -> Option<Self> {
        let contents = rkyv::access::<ArchivedContents, Failure>(pages.get(pages.last_part()?)?)
            .ok()
            .filter(|contents| contents.format == FORMAT)?;
        let files = contents.files.iter().map(|file| {
            let [words, product_words, product_passages] = file.2.map(|length| length.to_native());
            (file.0, file.1.range(), Lengths { words, product_words, product_passages })
        });
        let (files, terms) = (files.collect(), contents.terms.range());
        Some(Self { pages, files, terms })
    }

    fn postings(&self, term: Term) -> Option<&[u8]> {
        let entry = |index: usize| {
            let at = self.terms.start + index * TERM_BYTES;
            let (term, first) = self.pages.get(at..at + TERM_BYTES)?.split_first_chunk()?;
            Some((
                Term::from_le_bytes(*term),
                u32::from_le_bytes(*first.first_chunk()?) as usize * POSTING_BYTES,
            ))
        };
        // The last entry only marks where the postings end.
        let (mut low, mut high) = (0, (self.terms.len() / TERM_BYTES).checked_sub(1)?);
        while low < high {
            let middle = usize::midpoint(low, high);
            match entry(middle)? {
                (found, start) if found == term => {
                    return self.pages.get(start..entry(middle + 1)?.1);
                }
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
        let (counted, cache) = (counted.collect::<Result<Vec<_>>>()?, view.cache());
        Self::write(cache, files.iter().map(|&file| view.key(file)), &counted)
            .map_err(|cause| unwritten(cache.directory(), cause))
    }

    fn write(
        cache: &Cache,
        keys: impl Iterator<Item = Key>,
        counted: &[Counted],
    ) -> io::Result<Option<Self>> {
        let mut postings =
            Vec::with_capacity(counted.iter().map(|file| file.occurrences.len()).sum());
        for (slot, file) in counted.iter().enumerate() {
            postings.extend(file.occurrences.iter().map(|&(term, passage, how)| {
                let ([a, b], [c, d]) = ((slot as u16).to_le_bytes(), passage.to_le_bytes());
                (term, [a, b, c, d, how.count, u8::from(how.in_name) | u8::from(how.in_owner) << 1])
            }));
        }
        // A stable sort keeps the postings of a term in the order of files, in which they are read fastest.
        postings.par_sort_by_key(|&(term, _)| term);
        let mut pages = PageWriter::new(cache.draft()?);
        pages
            .append(postings.iter().map(|&(_, bytes)| bytes).collect::<Vec<_>>().as_flattened())?;
        let starts = (0..postings.len())
            .filter(|&index| index == 0 || postings[index - 1].0 != postings[index].0);
        let entries =
            starts.map(|index| (postings[index].0, index)).chain([(Term::MAX, postings.len())]);
        let table: Vec<_> = entries
            .flat_map(|(term, first)| [term, first as u32])
            .flat_map(u32::to_le_bytes)
            .collect();
        let mut contents =
            Contents { terms: pages.append(&table)?.into(), files: Vec::new(), format: FORMAT };
        for (key, file) in keys.zip(counted) {
            let bytes: Vec<_> = file.passages.iter().flat_map(encode_passage).collect();
            let words = |passage: &Passage| u32::from(passage.words);
            let product = file.passages.iter().filter(|passage| passage.sort != Sort::Test);
            let lengths = [
                file.passages.iter().map(words).sum(),
                product.clone().map(words).sum(),
                product.count() as u32,
            ];
            contents.files.push((key, pages.append(&bytes)?.into(), lengths));
        }
        pages.append_last(&rkyv::to_bytes::<Failure>(&contents).map_err(io::Error::other)?)?;

        let (draft, hash) = pages.finish()?;
        Ok(publish(cache, draft, &format!("{hash:016x}"))?.and_then(Self::of))
    }
}

/// Gives a finished file its name in the cache, and maps it.
fn publish(cache: &Cache, draft: Draft, stem: &str) -> io::Result<Option<Pages>> {
    match draft {
        Draft::File(file) => {
            let path = cache.directory().join(format!("{stem}.{LEXICON_EXTENSION}"));
            match file.persist(&path) {
                Ok(file) => Pages::map(&file, &path),
                // A writer of segments has swept it away, or Windows keeps a twin that another process has mapped.
                Err(mut refused) => {
                    let mut bytes = Vec::new();
                    refused.file.rewind().and_then(|()| refused.file.read_to_end(&mut bytes))?;
                    Pages::in_memory(&bytes)
                }
            }
        }
        Draft::Memory(bytes) => Pages::in_memory(&bytes),
    }
}

const SORTS: [Sort; 3] = [Sort::Code, Sort::Declaration, Sort::Test];

fn encode_passage(passage: &Passage) -> [u8; PASSAGE_BYTES] {
    let ([a, b, c, d], [e, f]) = (passage.symbol.get().to_le_bytes(), passage.words.to_le_bytes());
    [a, b, c, d, e, f, passage.name_words, passage.sort as u8]
}

fn decode_passage([a, b, c, d, e, f, name_words, sort]: [u8; PASSAGE_BYTES]) -> Passage {
    let (symbol, words) =
        (SymbolId::new(u32::from_le_bytes([a, b, c, d])), u16::from_le_bytes([e, f]));
    Passage { symbol, words, name_words, sort: SORTS[usize::from(sort) % SORTS.len()] }
}
