//! The latest commits before a view, each as the words of its message and the files that it changed.
//!
//! Only first parents are followed, so a merge stands for its branch. The cache holds hashes of words and of paths,
//! and no text.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rkyv::rancor::Failure;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::publish;
use crate::git::{EntryKind, Id, Objects, Repository, TreeEntry};
use crate::index::cache::pages::{PageWriter, Pages};
use crate::index::cache::{Cache, LEXICON_EXTENSION};
use crate::index::workspace::view::View;
use crate::lang::common::words::{Term, Terms};
use crate::resolve::{FileId, Files, OfPaths};
use crate::secrets::masked;

/// The name of the cache's file, before the extension that it shares with the volumes.
const STEM: &str = "history";

const MOST_COMMITS: usize = 3000;
/// The cache also keeps commits of other branches, up to this many in all.
const MOST_KEPT: usize = 2 * MOST_COMMITS;
/// A commit that changes more files says little about each, and comparing its trees is given up.
const MOST_FILES: usize = 30;
const MOST_MESSAGE_BYTES: usize = 400;
/// Neighbouring commits share most trees, so one thread reads them.
const COMMITS_FOR_A_THREAD: usize = 128;

/// The latest first.
#[derive(Default)]
pub struct History {
    pub commits: Vec<PastCommit>,
}

pub struct PastCommit {
    pub id: Id,
    /// Each once.
    pub terms: Vec<Term>,
    /// Those of its files that the view has and may read. There is at least one.
    pub files: Vec<FileId>,
}

#[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
struct Record {
    id: Id,
    parent: Option<Id>,
    terms: Vec<Term>,
    paths: Vec<u64>,
}

impl View {
    /// Empty in a plain directory, and in a shallow clone, where it would depend on the depth.
    pub fn history(&self) -> Arc<History> {
        let commit = self.summary().commit.as_ref().and_then(|hex| Id::from_hex(hex.as_bytes()));
        match self.repository().filter(|repository| !repository.is_shallow()).zip(commit) {
            Some((repository, commit)) => self.derived_from_paths(|| {
                History::of(self, records(repository, self.cache(), commit))
            }),
            None => Arc::default(),
        }
    }
}

impl OfPaths for History {}

impl History {
    fn of(view: &View, records: Vec<Record>) -> Self {
        let readable = view.unscoped().files().into_iter().filter(|&file| view.is_readable(file));
        let by_path: FxHashMap<_, _> =
            readable.map(|file| (xxh3_64(view.path(file).as_bytes()), file)).collect();

        let commits = records.into_iter().filter_map(|Record { id, terms, paths, .. }| {
            let files: Vec<_> =
                paths.iter().filter_map(|path| by_path.get(path).copied()).collect();
            (!files.is_empty()).then_some(PastCommit { id, terms, files })
        });
        Self { commits: commits.collect() }
    }
}

/// From `start` back. Those that the cache lacks are read from git, and added to it.
fn records(repository: &Repository, cache: &Cache, start: Id) -> Vec<Record> {
    let _stage = tracing::debug_span!("history").entered();
    let stored = load(cache);
    let order: Vec<_> = stored.iter().map(|record| record.id).collect();
    let mut known: FxHashMap<_, _> = stored.into_iter().map(|record| (record.id, record)).collect();

    let chain = chain(&repository.objects(), &known, start);
    let with_parent = chain.iter().enumerate().map(|(at, &id)| (id, chain.get(at + 1).copied()));
    let missing = with_parent.take(MOST_COMMITS).filter(|(id, _)| !known.contains_key(id));
    let missing: Vec<_> = missing.collect();

    let read = missing.par_chunks(COMMITS_FOR_A_THREAD).flat_map_iter(|commits| {
        let mut reader = Reader::new(repository);
        commits.iter().filter_map(move |&(commit, parent)| reader.record(commit, parent))
    });
    let read: Vec<_> = read.collect();
    let is_news = !read.is_empty();
    tracing::debug!(read = read.len(), "commits");
    known.extend(read.into_iter().map(|record| (record.id, record)));

    let mut records: Vec<_> =
        chain.iter().take(MOST_COMMITS).filter_map(|id| known.remove(id)).collect();
    if is_news {
        let count = records.len();
        records.extend(order.iter().filter_map(|id| known.remove(id)).take(MOST_KEPT - count));
        // A history that cannot be kept is only slower next time.
        store(cache, &records).ok();
        records.truncate(count);
    }
    records
}

/// `start` and its first parents, one more than are read. Git is asked only for those that are not known.
fn chain(objects: &Objects, known: &FxHashMap<Id, Record>, start: Id) -> Vec<Id> {
    let (mut chain, mut walk) = (vec![start], None);
    while let Some(&last) = chain.last().filter(|_| chain.len() <= MOST_COMMITS) {
        let parent = match known.get(&last) {
            Some(record) => {
                walk = None;
                record.parent
            }
            None => walk.get_or_insert_with(|| objects.first_parents(last).skip(1)).next(),
        };
        let Some(parent) = parent else { break };
        chain.push(parent);
    }
    chain
}

pub(super) fn lies_at(path: &Path) -> bool {
    path.file_stem() == Some(STEM.as_ref())
}

/// Empty if there is no sound file.
fn load(cache: &Cache) -> Vec<Record> {
    let mut paths = cache.files(LEXICON_EXTENSION).into_iter().rev();
    let loaded = paths.find(|path| lies_at(path)).and_then(|path| {
        let pages = Pages::map(&File::open(&path).ok()?, &path).ok()??;
        rkyv::from_bytes::<Vec<Record>, Failure>(pages.get(0..pages.len())?).ok()
    });
    loaded.unwrap_or_default()
}

fn store(cache: &Cache, records: &Vec<Record>) -> io::Result<()> {
    let mut pages = PageWriter::new(cache.draft()?);
    pages.append(&rkyv::to_bytes::<Failure>(records).map_err(io::Error::other)?)?;
    publish(cache, pages.finish()?.0, STEM).map(drop)
}

struct Reader {
    objects: Objects,
    terms: Terms,
    /// By folder, the tree that was last read as the older one. An earlier commit has it as the newer.
    trees: FxHashMap<Vec<u8>, (Id, Vec<TreeEntry>)>,
}

impl Reader {
    fn new(repository: &Repository) -> Self {
        Self { objects: repository.objects(), terms: Terms::default(), trees: FxHashMap::default() }
    }

    /// `None` if this clone lacks the commit or a tree of it.
    fn record(&mut self, id: Id, parent: Option<Id>) -> Option<Record> {
        let old = parent.map(|parent| self.objects.tree_of(parent)).transpose().ok()?;
        let paths = self.changed_paths(old, self.objects.tree_of(id).ok()?)?;
        if paths.len() > MOST_FILES {
            return Some(Record { id, parent, terms: Vec::new(), paths: Vec::new() });
        }

        let (message, mut terms) = (self.objects.message(id).ok()?, Vec::new());
        let message = masked(&message);
        let start = &message[..message.floor_char_boundary(MOST_MESSAGE_BYTES)];
        self.terms.for_each_in(start, |term| terms.push(term));
        terms.sort_unstable();
        terms.dedup();
        Some(Record { id, parent, terms, paths })
    }

    /// The files that are new or changed in `new`. It stops once there are too many.
    fn changed_paths(&mut self, old: Option<Id>, new: Id) -> Option<Vec<u64>> {
        let (mut paths, mut pending) = (Vec::new(), vec![(Vec::new(), old, new)]);
        while let Some((folder, old, new)) = pending.pop().filter(|_| paths.len() <= MOST_FILES) {
            let after = match self.trees.remove(&folder) {
                Some((id, entries)) if id == new => entries,
                _ => self.objects.tree(new).ok()?,
            };
            let before =
                old.map(|old| self.objects.tree(old)).transpose().ok()?.unwrap_or_default();

            let (earlier, later) = without_common_ends(&before, &after);
            let ids: FxHashMap<_, _> =
                earlier.iter().map(|it| (&it.name, (it.id, it.kind))).collect();
            for entry in later {
                let was = ids.get(&entry.name).filter(|was| was.1 == entry.kind).map(|was| was.0);
                match entry.kind {
                    _ if was == Some(entry.id) => {}
                    EntryKind::File => paths.push(xxh3_64(&[&folder[..], &entry.name].concat())),
                    EntryKind::Directory => {
                        pending.push(([&folder[..], &entry.name, b"/"].concat(), was, entry.id));
                    }
                }
            }
            self.trees.extend(old.map(|old| (folder, (old, before))));
        }
        Some(paths)
    }
}

/// Most commits change one entry of a folder, which this finds without a table.
fn without_common_ends<'t>(
    one: &'t [TreeEntry],
    other: &'t [TreeEntry],
) -> (&'t [TreeEntry], &'t [TreeEntry]) {
    let is_same = |(a, b): &(&TreeEntry, &TreeEntry)| a.id == b.id && a.name == b.name;
    let start = one.iter().zip(other).take_while(is_same).count();
    let (one, other) = (&one[start..], &other[start..]);
    let end = one.iter().rev().zip(other.iter().rev()).take_while(is_same).count();
    (&one[..one.len() - end], &other[..other.len() - end])
}
