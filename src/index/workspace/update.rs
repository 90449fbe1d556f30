//! Brings the cache and the store up to date with the worktree and `HEAD`.
//!
//! When nothing is missing this takes no lock. Otherwise one process at a time does the work, and
//! those that waited for it find it done.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ViewOptions;
use super::file::{File, Origin};
use super::fill::{self, Parsed, Sources};
use super::import::{Imported, distrust, import};
use super::revision::Revision;
use super::view::Summary;
use crate::error::{Error, Result};
use crate::git::{Blob, Id, Repository};
use crate::index::cache::location::Location;
use crate::index::cache::state::State;
use crate::index::cache::upgrade::drop_older;
use crate::index::cache::{Cache, WriteLock, files_with_extension, segment};
use crate::index::scan::StatTable;
use crate::index::scan::watcher::Watcher;
use crate::lang::generic::Grammars;
use crate::resolve::Symlinks;
use crate::store::{Key, Listing, Snapshot, Store};

pub const REBUILT_CACHE: &str = "the cache was damaged, so it was rebuilt";

/// Fewer are looked up sooner than another thread wakes.
pub const FILES_FOR_A_THREAD: usize = 4096;

pub struct Updated {
    pub cache: Cache,
    /// Sorted by path. The cache has the block of each.
    pub files: Vec<File>,
    pub symlinks: Symlinks,
    /// The files whose content this clone lacks, sorted.
    pub absent: Vec<String>,
    pub summary: Summary,
    pub warnings: Vec<String>,
    /// How many of the first warnings are about the worktree, and so hold while it stays as it is.
    /// `None` if the view lacks files that git may have fetched by the next update.
    pub lasting_warnings: Option<usize>,
}

/// Whose files an update is for.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// The snapshot of `HEAD` is stored on the way.
    Worktree(Option<&'a Watcher>),
    Revision(&'a Revision),
}

/// `parsed` gathers the keys of the files that were parsed.
pub fn update(
    sources: Sources<'_>,
    subject: Subject<'_>,
    options: &ViewOptions<'_>,
    parsed: &mut FxHashSet<Key>,
) -> Result<Updated> {
    let _stage = tracing::debug_span!("update").entered();
    let Sources { root, repository, grammars } = sources;
    let location = Location::choose(root, repository)?;
    let load = || if options.force { State::default() } else { State::load(&location, root) };
    let (mut state, cache) = rayon::join(load, || Cache::at(location.clone()));

    let (mut files, mut warnings) = (Vec::new(), Vec::new());
    let symlinks;
    let (commit, listing) = match subject {
        Subject::Worktree(watcher) => {
            let commit = repository.map(Repository::head).transpose()?.flatten();
            warnings = observe(&mut state, sources, watcher, commit, location.writable())?;
            files = state.worktree_files(grammars);
            for head in state.head.iter().chain(&state.head_unshared) {
                add_absent_files(
                    head,
                    grammars,
                    &state.table,
                    repository.is_some_and(Repository::is_bare),
                    &mut files,
                );
            }
            symlinks = worktree_symlinks(&state, repository.is_some_and(Repository::is_bare));
            (commit, state.head)
        }
        Subject::Revision(revision) => {
            let listing = Listing::of_tree(&revision.objects(), revision.tree, state.head)?;
            let unshared = Listing::of_unshared(
                &revision.objects(),
                revision.tree,
                grammars,
                state.head_unshared,
            )?;
            files.extend(
                [&listing, &unshared]
                    .into_iter()
                    .flat_map(|it| committed_files(it, grammars, |_| true)),
            );
            sort_by_path(&mut files);
            symlinks = Symlinks::new(unshared.symlinks());
            (revision.commit, Some(listing))
        }
    };
    let (found, lasting_warnings) = (files.len(), warnings.len());

    let is_to_store = location.is_in_git
        && !matches!(subject, Subject::Revision(Revision { is_to_store: false, .. }));
    let head = repository.zip(listing.as_ref());
    let head = head.map(|(repository, listing)| Head { repository, commit, listing, is_to_store });
    let store = head.map(|head| Store::open(head.repository));
    let mut snapshot =
        head.zip(store.as_ref()).and_then(|(head, store)| store.snapshot_of(head.listing.tree));
    let is_first_snapshot = is_to_store && store.is_some_and(|store| store.snapshot_count() == 0);
    if let Err(cause) = drop_older(root, &location, repository, is_first_snapshot) {
        warnings.push(format!(
            "an older version's graph, which may hold secrets, is not deleted: {cause}"
        ));
    }

    let mut update = Update {
        sources,
        location: &location,
        options,
        cache: cache?,
        files,
        parsed,
        absent: Vec::new(),
        warnings,
        notices: Vec::new(),
        imported: Imported::default(),
    };
    update.leave_out_unreadable();
    let lacks_snapshot = head.is_some() && is_to_store && snapshot.is_none();
    if options.force || lacks_snapshot || !update.missing(None).is_empty() {
        snapshot = update.write(head)?;
    }

    let Update { cache, files, parsed, absent, mut warnings, notices, imported, .. } = update;
    let gaps = warnings.len();
    warnings.extend(notices);
    warnings.extend(imported.warning);
    warnings.extend(cache.dropped_damage().then(|| REBUILT_CACHE.to_owned()));

    let sources = || files.iter().filter(|file| !file.dialect.is_text());
    let mut unseen = parsed.clone();
    let parsed_files = sources()
        .filter(|file| parsed.contains(&file.key))
        .inspect(|file| _ = unseen.remove(&file.key))
        .count();
    let summary = Summary {
        files: sources().count(),
        parsed: parsed_files + unseen.len(),
        reused: sources().count() - parsed_files,
        fetched: imported.blocks,
        checked: imported.checked,
        is_snapshot_new: lacks_snapshot && snapshot.is_some(),
        uncommitted: sources().filter(|file| !file.is_committed()).count(),
        commit: commit.map(|id| id.to_string()),
        snapshot: snapshot.map(|id| id.to_string()),
        cache: location.directory,
        gaps,
    };
    let lasting_warnings = Some(lasting_warnings).filter(|_| files.len() == found);
    Ok(Updated { cache, files, symlinks, absent, summary, warnings, lasting_warnings })
}

/// Does the part of an update that no snapshot can spare, so that the next one finds it done.
pub fn work_ahead(sources: Sources<'_>, location: &Location) -> Result<()> {
    let commit = sources.repository.map(Repository::head).transpose()?.flatten();
    let mut state = State::load(location, sources.root);
    observe(&mut state, sources, None, commit, location.writable())?;

    // A cache that is in use has the texts, and any damage to it is for the update to report.
    if !files_with_extension(&location.directory, segment::EXTENSION).is_empty() {
        return Ok(());
    }
    let mut cache = Cache::at(location.clone())?;
    let (lock, mut seen) = (cache.lock()?, FxHashSet::default());
    let mut texts = state.worktree_files(sources.grammars);
    texts
        .retain(|it| it.dialect.is_text() && cache.place(&it.key).is_none() && seen.insert(it.key));
    fill::from_source(&mut cache, &lock, sources, &texts, None).map(drop)
}

/// Scans the worktree and lists `HEAD`, at once, and saves what changed. Returns warnings.
fn observe(
    state: &mut State,
    sources: Sources<'_>,
    watcher: Option<&Watcher>,
    commit: Option<Id>,
    cache: Option<&Path>,
) -> Result<Vec<String>> {
    let _stage = tracing::debug_span!("scan").entered();
    let Sources { root, repository, grammars } = sources;
    let trees = |state: &State| {
        [&state.head, &state.head_unshared].map(|listing| listing.as_ref().map(|it| it.tree))
    };
    let (previous_trees, previous, previous_unshared) =
        (trees(state), state.head.take(), state.head_unshared.take());
    let list_head = || {
        let Some((repository, commit)) = repository.zip(commit) else { return Ok((None, None)) };
        let objects = repository.objects();
        let tree = objects.tree_of(commit)?;
        let unshared = Listing::of_unshared(&objects, tree, grammars, previous_unshared)?;
        Ok((Some(Listing::of_tree(&objects, tree, previous)?), Some(unshared)))
    };
    let has_worktree = !repository.is_some_and(Repository::is_bare);
    let (head, scanned) = rayon::join(list_head, || {
        has_worktree.then(|| state.table.refresh(root, repository, grammars, watcher))
    });
    let (changed, mut warnings) =
        scanned.transpose()?.map(|scanned| (scanned.changed, scanned.warnings)).unwrap_or_default();
    match head {
        Ok(head) => (state.head, state.head_unshared) = head,
        // A worktree that holds every file can answer alone.
        Err(error) if has_worktree && !state.table.is_sparse() => warnings.push(not_stored(&error)),
        Err(error) => return Err(error),
    }
    if let Some(cache) = cache.filter(|_| changed || previous_trees != trees(state)) {
        // A failure only makes the next scan slower.
        let _ = state.save(cache, root);
    }
    Ok(warnings)
}

/// See [`Cache::tidy`].
pub fn tidy(cache: &mut Cache, lock: &WriteLock, files: &[File]) -> Result<()> {
    let directory = cache.directory().to_owned();
    cache.tidy(lock, files.len(), || {
        let mut keys = State::keys_in_use(&directory);
        keys.extend(files.iter().map(|file| file.key));
        keys
    })
}

fn not_stored(cause: &Error) -> String {
    format!("the graph of HEAD is not stored in git: {cause}")
}

fn sort_by_path(files: &mut [File]) {
    files.sort_by(|a, b| a.path.cmp(&b.path));
}

/// Adds the committed files that are not meant to be on disk. `files` is sorted, and stays so.
fn add_absent_files(
    head: &Listing,
    grammars: &Grammars,
    table: &StatTable,
    is_bare: bool,
    files: &mut Vec<File>,
) {
    if is_bare || table.is_sparse() {
        let mut absent = committed_files(head, grammars, |_| true);
        absent.retain(|file| {
            (is_bare || table.leaves_out(&file.path))
                && files.binary_search_by(|other| other.path.cmp(&file.path)).is_err()
        });
        files.append(&mut absent);
        sort_by_path(files);
    }
}

/// Those on disk, and the committed ones that are not meant to be there.
fn worktree_symlinks(state: &State, is_bare: bool) -> Symlinks {
    let committed = state.head_unshared.iter().filter(|_| is_bare || state.table.is_sparse());
    let absent = committed
        .flat_map(Listing::symlinks)
        .filter(|(path, _)| is_bare || state.table.leaves_out(path));
    Symlinks::new(state.table.symlinks().into_iter().chain(absent))
}

fn committed_files(
    listing: &Listing,
    grammars: &Grammars,
    mut is_wanted: impl FnMut(&Key) -> bool,
) -> Vec<File> {
    let mut files = Vec::new();
    listing.for_each_file(|prefix, file| {
        if is_wanted(&file.key)
            && let Some(dialect) =
                grammars.dialect_of(&file.name).or_else(|| file.key.built_in_dialect())
        {
            files.push(File::in_git([prefix, &file.name].concat(), dialect, file.key));
        }
    });
    files
}

/// The tree that the view starts from.
#[derive(Clone, Copy)]
struct Head<'a> {
    repository: &'a Repository,
    commit: Option<Id>,
    listing: &'a Listing,
    is_to_store: bool,
}

struct Update<'a> {
    sources: Sources<'a>,
    location: &'a Location,
    options: &'a ViewOptions<'a>,
    cache: Cache,
    files: Vec<File>,
    parsed: &'a mut FxHashSet<Key>,
    absent: Vec<String>,
    imported: Imported,
    warnings: Vec<String>,
    /// Warnings that leave every answer as it is.
    notices: Vec<String>,
}

impl Update<'_> {
    /// Drops the files that would have to be parsed with a grammar that cannot be loaded.
    fn leave_out_unreadable(&mut self) {
        for grammar in self.sources.grammars.all() {
            let is_its = |file: &File| {
                !file.dialect.is_built_in() && file.dialect.language() == grammar.name
            };
            let needs_it = |file: &File| {
                is_its(file) && (self.options.force || self.cache.place(&file.key).is_none())
            };
            if self.files.iter().any(needs_it) && !grammar.can_be_loaded() {
                self.files.retain(|file| !is_its(file));
                self.warnings.push(grammar.complaint());
            }
        }
    }

    /// Fills the cache and stores the snapshot of `HEAD`. Returns that snapshot's id.
    fn write(&mut self, head: Option<Head<'_>>) -> Result<Option<Id>> {
        let lock = self.cache.lock()?;
        if self.options.force {
            self.cache.clear(&lock)?;
        }
        let snapshot = match head {
            Some(head) => self.write_with_store(&lock, head)?,
            None => self.parse(&lock, &self.missing(None)).map(|()| None)?,
        };
        tidy(&mut self.cache, &lock, &self.files)?;
        Ok(snapshot)
    }

    fn write_with_store(&mut self, lock: &WriteLock, head: Head<'_>) -> Result<Option<Id>> {
        let Head { repository, commit, listing, is_to_store } = head;
        let mut store = Store::open(repository);
        if self.options.force {
            store.forget_all();
            distrust(self.location, repository)?;
        }
        let to_store = |store: &Store<'_>| {
            Some(listing).filter(|_| is_to_store && store.snapshot_of(listing.tree).is_none())
        };

        let mut missing = self.missing(to_store(&store));
        let is_needed = to_store(&store).is_some() || missing.iter().any(File::may_be_stored);
        let mut base: Option<Snapshot> =
            is_needed.then(|| store.nearest(&repository.objects(), commit, listing)).flatten();
        if let Some(snapshot) = &base
            && !fill::from_shards(&mut self.cache, lock, repository, snapshot, &missing)?
        {
            self.notices.push(
                "the graph stored in git was damaged, so it was rebuilt from source".to_owned(),
            );
            // Snapshots share shards, so none of them can be trusted.
            store.forget_all();
            base = None;
            missing = self.missing(to_store(&store));
        }
        missing.retain(|file| self.cache.place(&file.key).is_none());
        if missing.iter().any(File::may_be_stored) {
            self.imported = import(&mut self.cache, lock, repository, commit, &missing)?;
        }
        missing.retain(|file| self.cache.place(&file.key).is_none());
        self.parse(lock, &missing)?;

        if to_store(&store).is_some() {
            let _stage = tracing::debug_span!("store").entered();
            let fetched = std::mem::take(&mut self.imported.stored);
            let lacking = committed_files(listing, self.sources.grammars, |key| {
                self.cache.place(key).is_none()
            });
            let stored = match lacking.first() {
                Some(file) => Err(Blob::missing(&file.path)),
                None => store.add(listing, base.as_ref(), fetched, &self.cache),
            };
            self.notices.extend(stored.err().as_ref().map(not_stored));
        }
        Ok(store.snapshot_of(listing.tree))
    }

    /// One file for each key that the cache lacks, of the view and of a tree that is to be stored.
    fn missing(&self, to_store: Option<&Listing>) -> Vec<File> {
        let (is_missing, mut seen) =
            (|key: &Key| self.cache.place(key).is_none(), FxHashSet::default());
        let files = self.files.par_iter().with_min_len(FILES_FOR_A_THREAD);
        let mut missing: Vec<_> = files.filter(|file| is_missing(&file.key)).cloned().collect();
        missing.extend(
            to_store
                .into_iter()
                .flat_map(|listing| committed_files(listing, self.sources.grammars, is_missing)),
        );
        missing.retain(|file| seen.insert(file.key));
        missing
    }

    /// Afterwards the cache has the block of every file that is left in the view.
    fn parse(&mut self, lock: &WriteLock, missing: &[File]) -> Result<()> {
        let mut twins;
        let mut missing = missing;
        while !missing.is_empty() {
            let mut failed = FxHashMap::default();
            for (file, outcome) in fill::from_source(
                &mut self.cache,
                lock,
                self.sources,
                missing,
                self.options.progress,
            )? {
                match outcome {
                    Parsed::Done if file.dialect.is_text() => {}
                    Parsed::Done => _ = self.parsed.insert(file.key),
                    other => _ = failed.insert(file.path.clone(), (file.key, other)),
                }
            }
            if failed.is_empty() {
                break;
            }
            self.files.retain_mut(|file| {
                match failed.get(&file.path).filter(|(key, _)| *key == file.key) {
                    Some((_, Parsed::Changed(now))) => {
                        file.key = Key::new(now.blob, file.dialect);
                        file.origin =
                            Origin::Worktree { checksum: now.checksum, is_committed: false };
                        self.parsed.extend(Some(file.key).filter(|_| !file.dialect.is_text()));
                        true
                    }
                    // Such as an editor's temporary file.
                    Some(_)
                        if !file.is_committed() && !self.sources.root.join(&file.path).exists() =>
                    {
                        false
                    }
                    Some(_) => {
                        self.absent.push(file.path.clone());
                        false
                    }
                    None => true,
                }
            });
            // A file that failed stood in for all with the same content, so now the next of those does.
            twins = self.missing(None);
            missing = &twins;
        }

        self.absent.sort_unstable();
        if let Some(first) = self.absent.first() {
            let count = self.absent.len();
            self.warnings.push(format!(
                "files whose content is not in this clone are left out: {count}, such as {first:?}"
            ));
        }
        Ok(())
    }
}
