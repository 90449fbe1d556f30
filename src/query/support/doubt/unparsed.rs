//! Searches the files that have no facts. They are megabytes long, so a view remembers what they cannot hold.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::index::View;
use crate::resolve::{FileId, OfPaths};

const GRAM_BYTES: usize = 4;
const SKETCH_BITS: u32 = 20;

pub(super) struct Unparsed {
    pub file: FileId,
    /// No save is reported for a file over the size limit, so what is remembered of it goes by this.
    stamp: Option<u64>,
    bytes: OnceLock<Option<Vec<u8>>>,
}

/// A bit for the hash of each run of bytes in a file.
struct Sketch(Vec<u64>);

/// Empty after the first search, which is quicker than making a sketch and may be a process's only one.
type Slot = Arc<OnceLock<Option<Sketch>>>;

#[derive(Default)]
struct Sketches(Mutex<FxHashMap<FileId, (u64, Slot)>>);

impl OfPaths for Sketches {}

fn bits(bytes: &[u8]) -> impl Iterator<Item = usize> {
    const ODD: u32 = 0x9e37_79b1;
    let grams = bytes.array_windows::<GRAM_BYTES>().map(|&gram| u32::from_le_bytes(gram));
    grams.map(|gram| (gram.wrapping_mul(ODD) >> (u32::BITS - SKETCH_BITS)) as usize)
}

impl Sketch {
    fn of(bytes: &[u8]) -> Self {
        let mut words = vec![0; (1 << SKETCH_BITS) / 64];
        bits(bytes).for_each(|bit| words[bit / 64] |= 1 << (bit % 64));
        Self(words)
    }

    fn may_hold(&self, word: &str) -> bool {
        bits(word.as_bytes()).all(|bit| self.0[bit / 64] >> (bit % 64) & 1 == 1)
    }
}

impl Unparsed {
    pub fn new(file: FileId, stamp: Option<u64>) -> Self {
        Self { file, stamp, bytes: OnceLock::new() }
    }

    pub fn bytes(&self, view: &View) -> Option<&[u8]> {
        self.bytes.get_or_init(|| view.unparsed(self.file)).as_deref()
    }

    pub fn holds(&self, view: &View, word: &str) -> bool {
        let slot = self.slot(view);
        let sketch = slot
            .as_ref()
            .and_then(|slot| slot.get_or_init(|| self.bytes(view).map(Sketch::of)).as_ref());

        sketch.is_none_or(|sketch| sketch.may_hold(word))
            && self
                .bytes(view)
                .is_some_and(|it| memchr::memmem::find(it, word.as_bytes()).is_some())
    }

    /// `None` unless an earlier answer has searched this very content, and this one has yet to read it.
    fn slot(&self, view: &View) -> Option<Slot> {
        let stamp = self.stamp.filter(|_| self.bytes.get().is_none())?;
        let sketches = view.derived_from_paths(Sketches::default);
        let mut known = sketches.0.lock().unwrap_or_else(PoisonError::into_inner);

        let slot = known.get(&self.file).filter(|(then, _)| *then == stamp).map(|it| it.1.clone());
        if slot.is_none() {
            known.insert(self.file, (stamp, Slot::default()));
        }
        slot
    }
}
