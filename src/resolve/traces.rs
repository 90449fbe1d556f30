//! Keeps costly results across the saves that cannot have changed them, by noting what each has read.

use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::derived::OfPaths;
use super::{Derived, FileId, Files, Installed, Precise, Remembered, Rules, Symlinks};
use crate::facts::{Facts, Posting};

/// The files that have other facts, while all paths are as they were.
pub struct Saves {
    pub files: Vec<FileId>,
    /// All that they are posted under now.
    postings: FxHashSet<u64>,
    /// Whether the installed dependencies are read anew.
    has_new_dependencies: bool,
}

fn digest(posting: Posting, name: &str) -> u64 {
    xxh3_64_with_seed(name.as_bytes(), posting as u64)
}

impl Saves {
    /// `None` if a block is damaged.
    pub fn of(view: &dyn Files, files: &[FileId], has_new_dependencies: bool) -> Option<Self> {
        let mut postings = FxHashSet::default();
        for &file in files {
            let facts = view.facts(file)?;
            for posting in Posting::ALL {
                postings.extend(facts.posted(posting).map(|name| digest(posting, name)));
            }
        }
        Some(Self { files: files.to_vec(), postings, has_new_dependencies })
    }
}

#[derive(Default)]
struct Trace {
    /// Those whose facts were read, and those that a posting gave.
    files: FxHashSet<FileId>,
    postings: FxHashSet<u64>,
    has_dependencies: bool,
    /// Whether it took something of which the sources are not known.
    is_open: bool,
}

impl Trace {
    fn outlasts(&self, saves: &Saves) -> bool {
        !(self.is_open
            || self.has_dependencies && saves.has_new_dependencies
            || saves.files.iter().any(|file| self.files.contains(file))
            || !self.postings.is_disjoint(&saves.postings))
    }
}

/// One value for each key.
pub struct Traced<K, V>(Remembered<K, (V, Trace)>);

impl<K, V> Default for Traced<K, V> {
    fn default() -> Self {
        Self(Remembered::default())
    }
}

impl<K: Eq + Hash, V: Clone> Traced<K, V> {
    /// `make` must learn of the repository only through the files that it is given.
    pub fn get(&self, key: K, files: &dyn Files, make: impl FnOnce(&dyn Files) -> V) -> V {
        let known = self.0.get(key, || {
            let tracer = Tracer { files, trace: Mutex::default() };
            let value = make(&tracer);
            Arc::new((value, tracer.trace.into_inner().unwrap_or_else(PoisonError::into_inner)))
        });
        known.0.clone()
    }
}

impl<K: Send + Sync + 'static, V: Send + Sync + 'static> OfPaths for Traced<K, V> {
    fn follow(&mut self, saves: &Saves) {
        self.0.retain(|(_, trace)| trace.outlasts(saves));
    }
}

struct Tracer<'f> {
    files: &'f dyn Files,
    trace: Mutex<Trace>,
}

impl Tracer<'_> {
    fn note(&self, change: impl FnOnce(&mut Trace)) {
        change(&mut self.trace.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

impl Files for Tracer<'_> {
    fn path(&self, file: FileId) -> &str {
        self.files.path(file)
    }

    fn facts(&self, file: FileId) -> Option<&Facts> {
        self.note(|trace| _ = trace.files.insert(file));
        self.files.facts(file)
    }

    fn rules(&self, facts: &Facts) -> &'static dyn Rules {
        self.files.rules(facts)
    }

    fn find(&self, path: &str) -> Option<FileId> {
        self.files.find(path)
    }

    fn under(&self, directory: &str) -> Vec<FileId> {
        self.files.under(directory)
    }

    fn listed(&self) -> Vec<FileId> {
        self.files.listed()
    }

    fn has_directory(&self, directory: &str) -> bool {
        self.files.has_directory(directory)
    }

    fn posted(&self, posting: Posting, name: &str) -> Vec<FileId> {
        let posted = self.files.posted(posting, name);
        self.note(|trace| {
            trace.postings.insert(digest(posting, name));
            trace.files.extend(&posted);
        });
        posted
    }

    fn symlinks(&self) -> &Symlinks {
        self.files.symlinks()
    }

    fn shared(&self) -> Option<&Derived> {
        self.files.shared().inspect(|_| self.note(|trace| trace.is_open = true))
    }

    fn shared_by_paths(&self) -> Option<&Derived> {
        self.files.shared_by_paths()
    }

    fn installed(&self) -> Option<&dyn Installed> {
        self.files.installed().inspect(|_| self.note(|trace| trace.has_dependencies = true))
    }

    fn precise(&self, file: FileId, line: u32, column: u32) -> Option<Precise> {
        self.note(|trace| trace.is_open = true);
        self.files.precise(file, line, column)
    }
}
