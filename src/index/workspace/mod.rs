//! The directory tree that is served: confines paths to it, reads its files, and opens views of it.

pub mod dependencies;
pub mod file;
pub mod fill;
pub mod import;
pub mod join;
pub mod last_indexed;
pub mod listing;
pub mod opened;
pub mod precise;
pub mod proposed;
pub mod restriction;
pub mod revision;
mod saves;
#[cfg(test)]
mod tests;
pub mod update;
pub mod view;
pub mod warm;
pub mod worktree;

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashSet;

use super::scan::content::read_within_limit;
use super::scoped::Gate;
use super::scoped::declarations;
use crate::disk::{canonical, resolve};
use crate::error::{Context, Error, Result};
use crate::facts::Facts;
use crate::git::{EntryKind, Repository};
use crate::lang::generic::Grammars;
use crate::lang::{Dialect, MAX_FILE_BYTES};
use crate::scope::{Scope, Tier};
use fill::{Progress, Sources, extract};
use opened::Opened;
use revision::Revision;
use update::{REBUILT_CACHE, Subject, update};
use view::View;
use warm::Warm;

/// How often a query starts over because the cache was damaged or a file changed under it. Each
/// round finds the damage in some segments only, so there are several.
const ATTEMPTS: usize = 8;

/// Never answers from anything stale, so a server may keep one from [`Workspace::open`] for ever.
#[derive(Clone)]
pub struct Workspace {
    root: PathBuf,
    /// Where relative paths start.
    directory: PathBuf,
    is_bare: bool,
    opened: Arc<Opened>,
    /// `None` for the worktree.
    revision: Option<Revision>,
    pub(in crate::index) warm: Option<Arc<Warm>>,
    /// Where a server was started, if that is not `directory`. A scope there governs too.
    origin: Option<PathBuf>,
    /// If it lies in another worktree than the served one: where its root would lie in that.
    served_root: Option<PathBuf>,
    gate: Option<Arc<Gate>>,
}

#[derive(Default)]
pub struct ViewOptions<'a> {
    /// Trust neither the cache nor the store: read and parse every file again.
    pub force: bool,
    /// Called after each parsed file, from any thread.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

/// A file with its facts, made without the index.
pub struct ParsedFile {
    source: Vec<u8>,
    block: Vec<u8>,
}

impl ParsedFile {
    pub fn source(&self) -> &[u8] {
        &self.source
    }

    pub fn facts(&self) -> &Facts {
        Facts::open(&self.block).expect("the extractor writes sound blocks")
    }

    /// With facts that list nothing in a body. The source is still whole. `None` for a manifest, which is all values.
    pub fn declarations(self) -> Option<Self> {
        let block =
            declarations(&self.block).filter(|_| !Dialect::of_facts(self.facts()).is_manifest())?;
        Some(Self { block, ..self })
    }
}

pub(in crate::index) fn too_large(path: &str) -> Error {
    Error::new(format!("{path:?} is over the size limit of {} MiB", MAX_FILE_BYTES >> 20))
        .hint("read it with another tool")
}

impl Workspace {
    /// The repository around `directory`, or the directory itself if there is none.
    pub fn open(directory: &Path) -> Result<Self> {
        Self::open_with(directory, |_| Ok(Opened::Anew(Mutex::default())))
    }

    /// Like [`Self::open`], for one question. The repository is opened once, so later changes of its settings are not seen.
    pub fn open_once(directory: &Path) -> Result<Self> {
        Self::open_with(directory, |directory| {
            Ok(Opened::Once(Repository::discover(directory)?.map(Arc::new)))
        })
    }

    fn open_with(directory: &Path, opener: fn(&Path) -> Result<Opened>) -> Result<Self> {
        let directory = canonical(directory).cannot(|| format!("open {}", directory.display()))?;
        if !directory.is_dir() {
            return Err(Error::new(format!("{} is not a directory", directory.display()))
                .hint("name the project's directory"));
        }

        let opened = Arc::new(opener(&directory)?);
        let repository = opened.open(&directory)?;
        let root =
            repository.as_ref().map_or_else(|| directory.clone(), |found| found.root().to_owned());
        let is_bare = repository.as_deref().is_some_and(Repository::is_bare);
        Ok(Self {
            root,
            directory,
            is_bare,
            opened,
            revision: None,
            warm: None,
            origin: None,
            served_root: None,
            gate: None,
        })
    }

    /// For a workspace that answers many queries: it watches the worktree from its first scan until it
    /// is dropped, and follows the changes of single files with no scan. Where it cannot watch, every query scans.
    pub fn watching(self) -> Self {
        Self { warm: Some(Arc::new(Warm::start())), ..self }
    }

    pub(in crate::index) fn showing(&self, revision: Revision) -> Self {
        Self { revision: Some(revision), warm: None, ..self.clone() }
    }

    /// Puts it under the scope that governs `other`, whenever there is one.
    pub fn governed_like(self, other: &Self) -> Self {
        Self { origin: Some(other.origin.as_ref().unwrap_or(&other.directory).clone()), ..self }
    }

    /// For one that lies in `worktree`, which is another worktree of the repository of `served`. The scope of
    /// `served` holds for the same paths here.
    pub fn beside(self, served: &Self, worktree: &Path) -> Self {
        let served_root =
            self.root.strip_prefix(worktree).ok().map(|nested| served.root.join(nested));
        Self { served_root, ..self.governed_like(served) }
    }

    /// See [`Repository::other_worktrees`].
    pub fn other_worktrees(&self) -> Vec<PathBuf> {
        self.recall()
            .ok()
            .flatten()
            .map(|repository| repository.other_worktrees())
            .unwrap_or_default()
    }

    /// Where its scope is looked for, in this order.
    pub fn scope_directories(&self) -> impl Iterator<Item = &Path> {
        self.origin.as_deref().into_iter().chain([self.directory.as_path()])
    }

    /// What the scope that is enforced now leaves of it, for one call. `None` if no scope is.
    pub fn scoped(&self) -> Result<Option<Self>> {
        let scope = self
            .scope_directories()
            .find_map(|directory| Scope::enforced(directory).transpose())
            .transpose()?;
        let own = if self.served_root.is_some() { Scope::enforced(&self.directory)? } else { None };
        Ok(scope.map(|scope| self.under_both(scope, own)))
    }

    /// What a scope leaves of it, for one call.
    pub fn under(&self, scope: Scope) -> Self {
        self.under_both(scope, None)
    }

    fn under_both(&self, scope: Scope, own: Option<Scope>) -> Self {
        let is_served = self.origin.as_ref().is_some_and(|origin| origin.starts_with(scope.root()));
        let mut gate = Gate::new(scope, self.root.clone());
        if let Some(served_root) = self.served_root.clone().filter(|_| is_served) {
            gate = gate.reached_from(served_root, own);
        }
        Self { gate: Some(Arc::new(gate)), ..self.clone() }
    }

    /// Every file, whatever the scope. Nothing that is found there may reach an answer unchecked.
    pub fn unscoped(&self) -> Self {
        Self { gate: None, ..self.clone() }
    }

    pub fn gate(&self) -> Option<&Gate> {
        self.gate.as_deref()
    }

    /// `path` starts at the root.
    pub fn tier(&self, path: &str) -> Tier {
        self.gate().map_or(Tier::ReadWrite, |gate| gate.tier(path))
    }

    /// `shown` is the user's spelling of `path`.
    fn require(&self, least: Tier, shown: &str, path: &str) -> Result<()> {
        self.gate()
            .filter(|_| self.tier(path) < least)
            .map_or(Ok(()), |gate| Err(gate.denial(shown, self.tier(path))))
    }

    /// Makes the views of a commit store its snapshot.
    pub(in crate::index) fn storing(self) -> Self {
        Self {
            revision: self.revision.map(|revision| Revision { is_to_store: true, ..revision }),
            ..self
        }
    }

    /// The same, as if it had been opened in one of its folders.
    pub fn inside(&self, folder: &str) -> Self {
        let directory = self.root.join(folder).components().collect();
        Self { directory, ..self.clone().governed_like(self) }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where a path that was typed on the command line leads. It may lie anywhere.
    pub fn locate(&self, path: &str) -> PathBuf {
        self.directory.join(path)
    }

    /// By path, how many of the latest commits changed a file. Empty where there is no history.
    pub fn churn(&self, commits: usize) -> Result<rustc_hash::FxHashMap<String, usize>> {
        let Some(repository) = self.discover()? else { return Ok(Default::default()) };
        let tip = self
            .revision
            .as_ref()
            .map_or_else(|| repository.head(), |revision| Ok(revision.commit))?;
        tip.map_or(Ok(Default::default()), |tip| repository.churn(tip, commits))
    }

    /// Turns a user's path into one from the root, with symlinks resolved. It need not exist.
    ///
    /// A relative path starts at the directory that was opened, or, if only the root has it, there.
    pub fn confine(&self, path: &str) -> Result<String> {
        let nearby = self.directory.join(path);
        let is_nearby = self.directory == self.root
            || Path::new(path).starts_with(Component::ParentDir)
            || self
                .relative(path, &nearby)
                .map_or_else(|_| nearby.exists(), |nearby| self.exists(&nearby));
        let inside = self.relative(path, &if is_nearby { nearby } else { self.root.join(path) })?;
        if self.tier(&inside) < Tier::Signatures && self.is_file(&inside) {
            self.require(Tier::Signatures, path, &inside)?;
        }
        Ok(inside)
    }

    /// `path` starts at the root.
    pub fn is_directory(&self, path: &str) -> bool {
        self.kind(path) == Some(EntryKind::Directory)
    }

    /// `path` starts at the root.
    pub fn is_file(&self, path: &str) -> bool {
        self.kind(path) == Some(EntryKind::File)
    }

    /// `path` starts at the root.
    pub fn exists(&self, path: &str) -> bool {
        self.kind(path).is_some()
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        if let Some(revision) = self.revision_with(path).ok()? {
            return Some(revision.entry(path).ok()??.kind);
        }
        let status = self.root.join(path).metadata().ok()?;
        if status.is_dir() {
            Some(EntryKind::Directory)
        } else {
            status.is_file().then_some(EntryKind::File)
        }
    }

    /// Opened anew unless it is for one question, since the configuration and the packs change under a server.
    pub(in crate::index) fn discover(&self) -> Result<Option<Arc<Repository>>> {
        match &self.revision {
            Some(revision) => Ok(Some(Arc::clone(&revision.repository))),
            None => {
                Ok(self.opened.open(&self.directory)?.filter(|found| found.root() == self.root))
            }
        }
    }

    /// Quicker than [`Self::discover`], and good for settings and refs. It may still see objects that are gone.
    pub(in crate::index) fn recall(&self) -> Result<Option<Arc<Repository>>> {
        self.opened
            .kept()
            .filter(|kept| kept.root() == self.root)
            .map_or_else(|| self.discover(), |kept| Ok(Some(kept)))
    }

    /// What stands in for the worktree: the revision that was asked for, or `HEAD` of a bare repository.
    pub(in crate::index) fn revision(&self) -> Result<Option<Revision>> {
        if self.revision.is_some() || !self.is_bare {
            return Ok(self.revision.clone());
        }
        let repository = self.repository()?;
        let head = repository.head()?.ok_or_else(|| {
            Error::miss("HEAD of this bare repository names no commit")
                .hint("push a commit to its default branch")
        })?;
        Revision::of_commit(repository, head).map(Some)
    }

    /// Like [`Self::revision`], and `HEAD` for a path that a sparse checkout leaves out.
    fn revision_with(&self, path: &str) -> Result<Option<Revision>> {
        if self.revision.is_some() || self.is_bare || self.root.join(path).exists() {
            return self.revision();
        }
        let Some(repository) = self.discover()?.filter(|found| found.worktree_settings().is_sparse)
        else {
            return Ok(None);
        };
        let is_left_out = repository.tracked()?.left_out().any(|other| {
            let other = Path::new(other);
            other.starts_with(path) || Path::new(path).starts_with(other)
        });
        repository
            .head()?
            .filter(|_| is_left_out)
            .map(|head| Revision::of_commit(repository, head))
            .transpose()
    }

    /// `path` starts at the root.
    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let inside = self.relative(path, &self.root.join(path))?;
        self.require(Tier::ReadOnly, path, &inside)?;
        if let Some(revision) = self.revision_with(&inside)? {
            return revision.read(&inside);
        }
        let file = self.root.join(inside);
        match file.metadata() {
            Ok(status) if status.is_dir() => {
                Err(Error::new(format!("{path:?} is a directory")).hint("name a file in it"))
            }
            // Reading a pipe or a device could block for ever.
            Ok(status) if !status.is_file() => {
                Err(Error::new(format!("{path:?} is not a regular file")))
            }
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Err(Error::miss(format!("there is no file {path:?}"))
                    .hint(format!("paths start at {}", self.root.display())))
            }
            _ => read_within_limit(&file)
                .cannot(|| format!("read {path:?}"))?
                .ok_or_else(|| too_large(path)),
        }
    }

    /// `None` for a kind of file that has no facts.
    pub fn parse(&self, path: &str) -> Result<Option<ParsedFile>> {
        let of_script =
            || Dialect::may_be_script(path).then(|| Dialect::of_script(&self.read(path).ok()?))?;
        let of_name = Dialect::of_path(path).or_else(|| Grammars::installed().dialect_of(path));
        let Some(dialect) = of_name.or_else(of_script) else { return Ok(None) };
        if let Some(grammar) = dialect.broken_grammar() {
            return Err(Error::new(grammar.complaint()));
        }
        let source = self.read(path)?;
        Ok(Some(ParsedFile { block: extract(dialect, Some(&source)), source }))
    }

    /// For a file of which the scope shows only signatures, see [`ParsedFile::declarations`]. `None` for any other.
    pub fn parse_declarations(&self, path: &str) -> Result<Option<ParsedFile>> {
        let Some(gate) = self.gate().filter(|_| self.tier(path) == Tier::Signatures) else {
            return Ok(None);
        };
        gate.withhold_file(path, Tier::Signatures);
        Ok(self.unscoped().parse(path)?.and_then(ParsedFile::declarations))
    }

    /// Brings the index up to date and runs `query` on it.
    ///
    /// If the query meets damage in the cache, or a file that changed after the scan, its result is
    /// thrown away and it runs again on a new view. So it must have no other effect.
    pub fn with_view<T>(
        &self,
        options: &ViewOptions<'_>,
        mut query: impl FnMut(&View) -> Result<T>,
    ) -> Result<T> {
        let mut query = |view: &View| match &self.gate {
            Some(gate) => query(&view.behind(gate)),
            None => query(view),
        };
        let (warm, grammars) = (self.warm.as_ref(), &Grammars::installed());
        let sources = |repository| Sources { root: &self.root, repository, grammars };
        let mut was_damaged = false;
        let recalled = warm.map(|_| self.recall()).transpose()?.flatten();
        if let Some(warm) = warm.filter(|_| !options.force)
            && let Some(view) = warm.view(sources(recalled.as_deref()))?
        {
            let answer = query(&view);
            was_damaged = view.cache().discard_damaged()?;
            if !was_damaged
                && !view.is_outdated()
                && !answer.as_ref().is_err_and(Error::is_transient)
            {
                return answer;
            }
        }
        let repository = self.discover()?;
        let sources = sources(repository.as_deref());
        let subject = self
            .revision
            .as_ref()
            .map_or(Subject::Worktree(warm.map(|warm| &warm.watcher)), Subject::Revision);
        let mut parsed = FxHashSet::default();
        for attempt in 1..=ATTEMPTS {
            let options = ViewOptions { force: options.force && attempt == 1, ..*options };
            let now = warm.map(|warm| warm.moment(sources)).transpose()?.flatten();
            let may_pass = |error: &Error| error.is_transient() && attempt < ATTEMPTS;
            let mut updated = match update(sources, subject, &options, &mut parsed) {
                Err(error) if may_pass(&error) => continue,
                updated => updated?,
            };
            if updated.cache.discard_damaged()? {
                was_damaged = true;
                continue;
            }
            if was_damaged && !updated.cache.dropped_damage() {
                updated.warnings.push(REBUILT_CACHE.to_owned());
            }
            // There is no view if the cache was deleted during the update.
            let Some(view) = View::new(self.root.clone(), repository.clone(), updated) else {
                continue;
            };
            let answer = query(&view);
            if answer.as_ref().is_err_and(may_pass) {
                continue;
            }
            if view.cache().discard_damaged()? {
                was_damaged = true;
            } else if !view.is_outdated() || attempt == ATTEMPTS && answer.is_err() {
                if let Some((warm, before_scan)) = warm.zip(now) {
                    warm.keep(before_scan, &view);
                }
                return answer;
            }
        }
        Err(Error::new("the files or the cache keep changing during the query")
            .hint("ask again; if it stays so, run `git codegraph index --force`"))
    }

    /// `shown` is the user's spelling of `path`.
    fn relative(&self, shown: &str, path: &Path) -> Result<String> {
        // A revision has no symlinks, whatever the worktree has.
        let written = Some(without_dots(path))
            .filter(|path| self.revision.is_some() && path.starts_with(&self.root));
        let resolved = written.unwrap_or_else(|| resolve(path));
        let inside = resolved.strip_prefix(&self.root).map_err(|_| {
            Error::new(format!("{shown:?} is outside the root"))
                .hint(format!("name a path in {}", self.root.display()))
        })?;
        let names: Option<Vec<_>> = inside.iter().map(|name| name.to_str()).collect();
        let names = names
            .ok_or_else(|| Error::new(format!("{shown:?} leads to a path that is not UTF-8")))?;
        if names.iter().any(|name| name.eq_ignore_ascii_case(".git")) {
            return Err(Error::new(format!("{shown:?} is inside a git directory"))
                .hint("name a file of the worktree"));
        }
        Ok(self.as_in_git(&names))
    }

    /// The path that a view has for these names of the disk.
    fn as_in_git(&self, names: &[&str]) -> String {
        let repository = self.recall().ok().flatten().filter(|_| self.revision.is_none());
        let spelling = repository.as_deref().map(Repository::spelling).unwrap_or_default();
        let tracked = repository.filter(|_| !spelling.is_exact()).and_then(|it| it.tracked().ok());
        let Some(tracked) = tracked else { return names.join("/") };

        let mut path = String::new();
        for name in names {
            if !path.is_empty() {
                path.push('/');
            }
            let directory = self.root.join(&path);
            let is_same = |other: &String| {
                same_file::is_same_file(directory.join(name), directory.join(other))
                    .unwrap_or(false)
            };
            let in_git = spelling.respellings(&tracked, &path, &[name]).pop().map(|(_, it)| it);
            path.push_str(in_git.filter(is_same).as_deref().unwrap_or(name));
        }
        path
    }
}

/// Takes each `..` as written, whatever the names before it lead to.
fn without_dots(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut reached, component| {
        if component == Component::ParentDir {
            reached.pop();
        } else {
            reached.push(component);
        }
        reached
    })
}
