//! One state of the worktree: its paths, each joined to a block of the cache.

use std::any::Any;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use rayon::prelude::*;

use super::file::{File, Origin};
use super::join::Join;
use super::listing::read_from_disk;
use super::precise::Overlay;
use super::restriction::{Restriction, WITHHELD};
use super::revision::read_blob;
use super::too_large;
use super::update::Updated;
use crate::error::{Context, Error, Result};
use crate::facts::{Facts, Posting, Problem};
use crate::git::{Repository, submodule_folders};
use crate::index::cache::Cache;
use crate::index::cache::segment::{ArchivedEntry, Segment, Slot};
use crate::index::cache::terms::slots;
use crate::index::cache::trigrams::Clue;
use crate::index::installed::Dependencies;
use crate::index::scan::content::{Content, read_within_limit};
use crate::index::scan::stamp::{Folder, Stamp};
use crate::index::scoped::{Gate, Withheld};
use crate::lang::Dialect;
use crate::resolve::{Derived, FileId, Files, OfPaths, Precise, Rules, Symlinks};
use crate::scope::Tier;
use crate::store::Key;

/// Fewer are searched sooner than another thread wakes.
const GROUPS_FOR_A_THREAD: usize = 128;

type Problems = [(FileId, Problem)];

/// What an update found and did.
#[derive(Clone)]
pub struct Summary {
    pub files: usize,
    /// Includes the committed versions of modified files, if the snapshot needed them.
    pub parsed: usize,
    /// The files of the view that were not parsed.
    pub reused: usize,
    /// How many blocks were taken from a fetched snapshot.
    pub fetched: usize,
    /// How many of its files were parsed only to check it.
    pub checked: usize,
    /// The files of the view that `HEAD` lacks or holds in another version.
    pub uncommitted: usize,
    pub commit: Option<String>,
    /// The id of the git tree that holds the graph of `commit`.
    pub snapshot: Option<String>,
    /// Whether it was not there before this update.
    pub is_snapshot_new: bool,
    pub cache: PathBuf,
    /// How many of the first warnings tell what the view lacks. The others tell only of the index's upkeep.
    pub gaps: usize,
}

/// A [`FileId`] is a position in the order of paths. Under a scope, a view lists only some of them.
///
/// The text files come after all the others, and only [`Self::texts`] and the postings of stray words list them.
pub struct View {
    pub(super) all: Arc<Contents>,
    pub(super) report: Arc<Report>,
    pub(in crate::index) restriction: Option<Box<Restriction>>,
}

/// What the update that gave a view has to tell.
#[derive(Clone)]
pub(super) struct Report {
    pub summary: Summary,
    warnings: Vec<String>,
    /// See [`Updated::lasting_warnings`].
    lasting_warnings: Option<usize>,
}

pub(super) struct Contents {
    pub root: PathBuf,
    pub repository: Option<Arc<Repository>>,
    pub cache: Cache,
    pub files: Vec<File>,
    symlinks: Symlinks,
    /// Where the text files start.
    pub first_text: usize,
    absent: Vec<String>,
    pub join: Join,
    /// Whether a file was read that no longer matches its facts.
    outdated: AtomicBool,
    /// Most answers ask for them, and finding them visits every file.
    pub problems: OnceLock<Vec<(FileId, Problem)>>,
    pub precise: Overlay,
    pub derived: Derived,
    pub dependencies: Dependencies,
}

impl View {
    pub(in crate::index) fn new(
        root: PathBuf,
        repository: Option<Arc<Repository>>,
        updated: Updated,
    ) -> Option<Self> {
        let Updated { cache, mut files, symlinks, absent, summary, warnings, lasting_warnings } =
            updated;
        let texts: Vec<_> = files.extract_if(.., |file| file.dialect.is_text()).collect();
        let first_text = files.len();
        files.extend(texts);

        let contents = Contents {
            join: Join::new(&cache, &files)?,
            precise: Overlay::beside(cache.location()),
            dependencies: Dependencies::new(&root, repository.clone(), cache.location()),
            root,
            repository,
            cache,
            files,
            symlinks,
            first_text,
            absent,
            outdated: AtomicBool::new(false),
            problems: OnceLock::new(),
            derived: Derived::default(),
        };
        let report = Arc::new(Report { summary, warnings, lasting_warnings });
        Some(Self { all: Arc::new(contents), report, restriction: None })
    }

    /// Another handle on all its files.
    pub(super) fn whole(&self) -> Self {
        Self { all: Arc::clone(&self.all), report: Arc::clone(&self.report), restriction: None }
    }

    pub(in crate::index) fn behind(&self, gate: &Arc<Gate>) -> Self {
        let restriction = Restriction::new(self.whole(), Arc::clone(gate));
        Self { restriction: Some(Box::new(restriction)), ..self.whole() }
    }

    /// The view as a second update would give it if nothing changed, unless that one could do better.
    pub(in crate::index) fn reused(&self) -> Option<Self> {
        let mut view = self.whole();
        let Report { summary, warnings, lasting_warnings } = Arc::make_mut(&mut view.report);
        warnings.truncate((*lasting_warnings)?);
        (summary.parsed, summary.fetched, summary.checked) = (0, 0, 0);
        (summary.reused, summary.is_snapshot_new) = (summary.files, false);
        Some(view)
    }

    /// The paths whose content differs between two views, with the file of each that has one, sorted.
    pub fn changes_to<'v>(
        &'v self,
        newer: &'v Self,
    ) -> Vec<(&'v str, Option<FileId>, Option<FileId>)> {
        if let Some(restriction) = &self.restriction {
            let is_shown = |&(path, old, new): &(&str, Option<FileId>, Option<FileId>)| {
                let is_shown = old.is_none_or(|old| restriction.has(old))
                    && new.is_none_or(|new| newer.find(path) == Some(new));
                if !is_shown {
                    self.withhold(Withheld::ChangedFiles, path);
                }
                is_shown
            };
            return restriction
                .whole
                .changes_to(newer.unscoped())
                .into_iter()
                .filter(is_shown)
                .collect();
        }
        let mut changes = Vec::new();
        for (old, file) in self.files().into_iter().zip(&self.all.files) {
            let new = newer.find(&file.path);
            if new.is_none_or(|new| newer.all.files[new.0 as usize].key != file.key) {
                changes.push((file.path.as_str(), Some(old), new));
            }
        }
        let added = newer.files().into_iter().filter(|&new| self.find(newer.path(new)).is_none());
        changes.extend(added.map(|new| (newer.path(new), None, Some(new))));
        changes.sort_by_key(|&(path, ..)| path);
        changes
    }

    /// The bytes that the file's facts describe.
    pub fn source(&self, file: FileId) -> Result<Vec<u8>> {
        if let Some(restriction) = self.restriction.as_ref().filter(|_| !self.is_readable(file)) {
            return Err(restriction.gate.denial(self.path(file), restriction.tier(file)));
        }
        if file.is_installed() {
            return Ok(self.dependencies().file(file).source.clone());
        }

        let File { path, dialect, key, origin, .. } = &self.all.files[file.0 as usize];
        let Origin::Worktree { checksum, .. } = *origin else {
            return read_blob(
                self.all.repository.as_ref().expect("only a repository has blobs"),
                key.blob,
                path,
            );
        };
        let read = read_within_limit(&self.all.root.join(path));
        // A running program may write to a text file without end, and no position in one is trusted unseen.
        if !dialect.is_text()
            && !read.as_ref().is_ok_and(|bytes| Content::checksum(bytes.as_deref()) == checksum)
        {
            self.all.outdated.store(true, Relaxed);
            return Err(Error::new(format!("{path:?} keeps changing while it is read"))
                .hint("ask again once it is saved"));
        }
        read.cannot(|| format!("read {path}"))?.ok_or_else(|| too_large(path))
    }

    /// The size of a file of the worktree that has no facts, and a number that changes with its bytes if there is one.
    pub fn unparsed_status(&self, file: FileId) -> Option<(u64, Option<u64>)> {
        let File { path, origin, .. } = &self.all.files[file.0 as usize];
        let Origin::Worktree { .. } = origin else { return None };

        let now = SystemTime::now();
        let status = Folder::open(&self.all.root).status(path)?;
        Some((status.size, Stamp::of(status, now).vouching()))
    }

    /// The bytes of such a file.
    pub fn unparsed(&self, file: FileId) -> Option<Vec<u8>> {
        read_from_disk(&self.all.root.join(&self.all.files[file.0 as usize].path))
    }

    /// Every file, sorted by path.
    pub fn files(&self) -> Vec<FileId> {
        self.under("")
    }

    /// The files that no language reads but that may name code, sorted by path, whatever the scope.
    pub fn texts(&self) -> impl Iterator<Item = FileId> + use<> {
        (self.all.first_text..self.all.files.len()).map(|index| FileId(index as u32))
    }

    pub fn find_text(&self, path: &str) -> Option<FileId> {
        let found = self.all.files[self.all.first_text..]
            .binary_search_by(|file| file.path.as_str().cmp(path));
        Some(FileId((self.all.first_text + found.ok()?) as u32))
    }

    /// The committed files whose content this clone lacks, sorted, whatever the scope.
    pub fn absent(&self) -> &[String] {
        &self.all.absent
    }

    /// The folders of the submodules, each with a final slash, whatever the scope. None of their files is in the view.
    pub fn submodules(&self) -> Vec<String> {
        let declared =
            self.find_text(".gitmodules").and_then(|file| self.unscoped().source(file).ok());
        let mut folders = declared.map(|text| submodule_folders(&text)).unwrap_or_default();

        // An entry may outlive its submodule.
        folders.retain(|folder| self.start_of(folder.trim_end_matches('/')).is_none());
        folders
    }

    /// Whether a folder, or a file with or without a further extension, lies at a path. Of the worktree, also an ignored one.
    pub fn may_have_entry(&self, path: &str) -> bool {
        let is_at = |other: &str| {
            other.strip_prefix(path).is_some_and(|it| it.is_empty() || it.starts_with(['.', '/']))
        };
        let on_disk = || {
            let folder = crate::resolve::paths::parent(path);
            let names = self.dependencies().disk().names(&self.dependencies().absolute(folder));
            names.iter().any(|name| is_at(&crate::resolve::paths::join(folder, name)))
        };
        self.all.files.iter().any(|file| is_at(&file.path)) || self.is_of_worktree() && on_disk()
    }

    /// The paths of the files that no language reads and that differ between two views, whatever the scope.
    pub fn changed_texts<'v>(&'v self, newer: &'v Self) -> Vec<&'v str> {
        let differing = |one: &'v Self, other: &'v Self| {
            let texts = one.all.files[one.all.first_text..].iter();
            texts.filter(move |it| {
                other.find_text(&it.path).is_none_or(|twin| other.key(twin) != it.key)
            })
        };
        let mut paths: Vec<_> = differing(self, newer)
            .chain(differing(newer, self))
            .map(|it| it.path.as_str())
            .collect();
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    pub fn dialect(&self, file: FileId) -> Dialect {
        if file.is_installed() {
            return self.dependencies().file(file).dialect;
        }
        self.all.files[file.0 as usize].dialect
    }

    /// Each defined name that `keep` admits, with each file that defines it, in no particular order.
    /// `keep` is given a string to work in, and must admit no name that `clue` rules out.
    pub fn defined(
        &self,
        clue: &Clue,
        keep: impl Fn(&str, &mut String) -> bool + Sync,
    ) -> Vec<(&str, FileId)> {
        let groups = self
            .segments()
            .flat_map(|of| of.1.groups(clue).into_iter().map(move |group| (of, group)));
        let groups: Vec<_> = groups.collect();
        let found = groups.par_chunks(GROUPS_FOR_A_THREAD).flat_map_iter(|groups| {
            let (mut found, mut scratch) = (Vec::new(), String::new());
            for &((number, segment), group) in groups {
                segment.for_each_defined(group, clue, |name, posted| {
                    if keep(name, &mut scratch) {
                        let files = slots(posted).flat_map(|it| self.all.join.files_at(number, it));
                        found.extend(files.map(|file| (name, file)));
                    }
                });
            }
            found
        });
        let mut found: Vec<_> = found.collect();
        if let Some(restriction) = &self.restriction {
            found.retain(|&(name, file)| restriction.is_posted(file, Posting::Defines, name));
        }
        found
    }

    /// What `make` derives from this view alone, kept by its type for as long as the view is.
    pub fn derived<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        match self.shared() {
            Some(shared) => shared.get(make),
            None => Arc::new(make()),
        }
    }

    /// The same for what outlasts a save.
    pub fn derived_from_paths<T: OfPaths>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        match self.shared() {
            Some(shared) => shared.of_paths(make),
            None => Arc::new(make()),
        }
    }

    /// One problem for each file that has any, sorted by path: the one that skips it, or else its first.
    pub fn problems(&self) -> &[(FileId, Problem)] {
        if let Some(restriction) = &self.restriction {
            return restriction.problems();
        }
        self.all_problems().0
    }

    /// The same for the text files, whatever the scope.
    pub fn problems_of_texts(&self) -> &[(FileId, Problem)] {
        self.all_problems().1
    }

    fn all_problems(&self) -> (&Problems, &Problems) {
        let files = (0..self.all.files.len() as u32).map(FileId);
        let all = self.all.problems.get_or_init(|| self.problems_among(files));
        all.split_at(all.partition_point(|(file, _)| (file.0 as usize) < self.all.first_text))
    }

    pub(super) fn problems_among(
        &self,
        files: impl IntoIterator<Item = FileId>,
    ) -> Vec<(FileId, Problem)> {
        let problem = |file| Some((file, *self.entry(file).problem.as_ref()?));
        files.into_iter().filter_map(problem).collect()
    }

    /// How many listed symbols the files have.
    pub fn symbol_count(&self) -> usize {
        self.files()
            .into_iter()
            .map(|file| self.entry(file).listed_symbols.to_native() as usize)
            .sum()
    }

    pub fn summary(&self) -> &Summary {
        &self.report.summary
    }

    pub fn warnings(&self) -> &[String] {
        self.restriction.as_ref().map_or(&self.report.warnings, |restriction| &restriction.warnings)
    }

    pub(in crate::index) fn is_outdated(&self) -> bool {
        self.all.outdated.load(Relaxed)
    }

    pub(in crate::index) fn key(&self, file: FileId) -> Key {
        self.all.files[file.0 as usize].key
    }

    pub(in crate::index) fn repository(&self) -> Option<&Repository> {
        self.all.repository.as_deref()
    }

    pub(in crate::index) fn cache(&self) -> &Cache {
        &self.all.cache
    }

    pub(in crate::index) fn dependencies(&self) -> &Dependencies {
        &self.all.dependencies
    }

    pub fn is_of_worktree(&self) -> bool {
        self.all.files.iter().any(|file| matches!(file.origin, Origin::Worktree { .. }))
    }

    pub(in crate::index) fn overlay(&self) -> &Overlay {
        &self.all.precise
    }

    pub(in crate::index) fn block(&self, file: FileId) -> Option<&[u8]> {
        let (segment, slot) = self.place(file);
        segment.block(slot)
    }

    fn entry(&self, file: FileId) -> &ArchivedEntry {
        let (segment, slot) = self.place(file);
        &segment.entries()[usize::from(slot)]
    }

    fn place(&self, file: FileId) -> (&Segment, Slot) {
        let place = self.all.join.place(file);
        (&self.all.cache.segments()[place.segment as usize], place.slot)
    }

    fn segments(&self) -> impl Iterator<Item = (usize, &Segment)> {
        self.all.cache.segments().iter().enumerate()
    }

    fn sources(&self) -> &[File] {
        &self.all.files[..self.all.first_text]
    }

    /// The position of the first file in `directory`, if it has any.
    fn start_of(&self, directory: &str) -> Option<usize> {
        // The paths that start with the directory's name are sorted by the byte that follows it.
        let precedes = |path: &str| match path.strip_prefix(directory) {
            Some(rest) => !directory.is_empty() && rest < "/",
            None => path < directory,
        };
        let start = self.sources().partition_point(|file| precedes(&file.path));
        self.sources().get(start).filter(|file| lies_in(&file.path, directory)).map(|_| start)
    }
}

fn lies_in(path: &str, directory: &str) -> bool {
    directory.is_empty() || path.strip_prefix(directory).is_some_and(|rest| rest.starts_with('/'))
}

impl Files for View {
    fn path(&self, file: FileId) -> &str {
        if self.tier(file) == Tier::Blocked {
            WITHHELD
        } else if file.is_installed() {
            self.dependencies().label(file)
        } else {
            &self.all.files[file.0 as usize].path
        }
    }

    fn facts(&self, file: FileId) -> Option<&Facts> {
        if let Some(restriction) = &self.restriction {
            return restriction.facts(file);
        }
        if file.is_installed() {
            return Some(self.dependencies().facts(file));
        }
        let (segment, slot) = self.place(file);
        segment.facts(slot)
    }

    fn rules(&self, facts: &Facts) -> &'static dyn Rules {
        Dialect::of_facts(facts).rules()
    }

    fn find(&self, path: &str) -> Option<FileId> {
        let index = self.sources().binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        Some(FileId(index as u32)).filter(|&file| self.tier(file) >= Tier::Signatures)
    }

    fn under(&self, directory: &str) -> Vec<FileId> {
        if let Some(restriction) = &self.restriction {
            return restriction
                .whole
                .under(directory)
                .into_iter()
                .filter(|&file| restriction.has(file) || self.admits(file))
                .collect();
        }
        let Some(start) = self.start_of(directory) else { return Vec::new() };
        let count = self.sources()[start..].partition_point(|file| lies_in(&file.path, directory));
        (start..start + count).map(|index| FileId(index as u32)).collect()
    }

    fn listed(&self) -> Vec<FileId> {
        let mut files = self.unscoped().under("");
        files.retain(|&file| {
            self.restriction.as_ref().is_none_or(|restriction| restriction.has(file))
        });
        files
    }

    fn symlinks(&self) -> &Symlinks {
        &self.all.symlinks
    }

    /// Under a scope nothing is kept, since making it counts what the scope withholds.
    fn shared(&self) -> Option<&Derived> {
        self.restriction.is_none().then_some(&self.all.derived)
    }

    fn installed(&self) -> Option<&dyn crate::resolve::Installed> {
        self.dependencies().is_on().then_some(self)
    }

    fn precise(&self, file: FileId, line: u32, column: u32) -> Option<Precise> {
        self.unscoped().precise_at(file, line, column)
    }

    fn has_directory(&self, directory: &str) -> bool {
        match &self.restriction {
            Some(restriction) => {
                restriction.whole.under(directory).into_iter().any(|file| restriction.has(file))
            }
            None => self.start_of(directory).is_some(),
        }
    }

    fn posted(&self, posting: Posting, name: &str) -> Vec<FileId> {
        let mut files = Vec::new();
        for (number, segment) in self.segments() {
            files.extend(
                segment.posted(posting, name).flat_map(|slot| self.all.join.files_at(number, slot)),
            );
        }
        if let Some(restriction) = &self.restriction {
            files.retain(|&file| restriction.is_posted(file, posting, name));
        }
        files.sort_unstable_by_key(|file| file.0);
        files
    }
}
