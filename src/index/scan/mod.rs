//! Finds the files of the worktree that have facts, and what each holds.
//!
//! The stat table mirrors the worktree. A scan asks for the status of each directory and each such
//! file, in parallel, and reads only those whose stamp no longer vouches for them. A directory's stamp
//! changes with its list of names, which is how new files are found without listing it.
//!
//! Invariant: the result equals that of a scan that starts from an empty table.

pub mod content;
pub mod rules;
pub mod stamp;
pub mod watcher;

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::git::{HashKind, Repository, Spelling, Tracked};
use crate::lang::Dialect;
use crate::lang::common::strays::is_document;
use crate::lang::generic::Grammars;
use crate::store::{IGNORE_FILE, MAX_DEPTH, own_rules, with_stack};
use content::{Content, read_within_limit};
use rules::{GIT_IGNORE_FILE, Rules};
use stamp::{Folder, Stamp};
use watcher::Watcher;

#[derive(Default, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct StatTable {
    pub root: Directory,
    git_index: Stamp,
    /// The [`Tracked::digest`] under which all entries were chosen, if one is known.
    tracked_paths: Option<u64>,
    /// See [`Tracked::left_out`]. `None` unless the checkout is sparse.
    left_out: Option<Vec<String>>,
}

/// The lists are sorted by name.
#[derive(Default, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
#[rkyv(serialize_bounds(__S: rkyv::ser::Writer + rkyv::ser::Allocator, __S::Error: rkyv::rancor::Source))]
#[rkyv(deserialize_bounds(__D::Error: rkyv::rancor::Source))]
#[rkyv(bytecheck(bounds(__C: rkyv::validation::ArchiveContext, __C::Error: rkyv::rancor::Source)))]
pub struct Directory {
    pub name: String,
    stamp: Stamp,
    /// A digest of the rules under which the entries were chosen.
    rules: u64,
    /// Git ignores it, so only its tracked files count.
    is_ignored: bool,
    /// It has ignored entries, or the disk may spell them otherwise, so the choice rests on what git's index tracks.
    rests_on_git_index: bool,
    git_ignore: Option<Box<RuleFile>>,
    own_ignore: Option<Box<RuleFile>>,
    pub files: Vec<ScannedFile>,
    /// Each name with its target. A link cannot be changed, only replaced, so the directory's stamp vouches for them.
    symlinks: Vec<(String, String)>,
    #[rkyv(omit_bounds)]
    pub directories: Vec<Directory>,
}

#[derive(Default, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct ScannedFile {
    pub name: String,
    stamp: Stamp,
    /// `None` if it could not be read.
    pub content: Option<Content>,
}

impl Directory {
    fn add_symlinks(&self, prefix: &mut String, found: &mut Vec<(String, String)>) {
        found.extend(
            self.symlinks.iter().map(|(name, target)| (format!("{prefix}{name}"), target.clone())),
        );
        for inner in &self.directories {
            let length = prefix.len();
            prefix.extend([inner.name.as_str(), "/"]);
            inner.add_symlinks(prefix, found);
            prefix.truncate(length);
        }
    }
}

impl ScannedFile {
    /// `None` for a file that has no extension, is no script, and is only read by people.
    pub fn dialect(&self, prefix: &str, grammars: &Grammars) -> Option<Dialect> {
        dialect_of((prefix, &self.name), self.content, grammars)
    }
}

/// A path is given as its folder, with a final slash, and its name.
pub fn dialect_of(
    (prefix, name): (&str, &str),
    content: Option<Content>,
    grammars: &Grammars,
) -> Option<Dialect> {
    let of_script =
        || content?.script.filter(|_| Dialect::may_be_script(name)).map(Dialect::BuiltIn);
    grammars
        .dialect_of(name)
        .or_else(of_script)
        .or_else(|| Dialect::of_text(&[prefix, name].concat()))
}

#[derive(Default, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
struct RuleFile {
    stamp: Stamp,
    text: Vec<u8>,
}

/// Whether a file of this name can affect a scan.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "there is no watcher to ask"))]
pub fn matters(name: &[u8], grammars: &Grammars) -> bool {
    let name = String::from_utf8_lossy(name);

    // Whether a document is a template depends on its folder.
    chooses_files(&name) || is_document(&name) || may_have_facts(&name, grammars)
}

/// Whether a file of this name decides which others belong in the graph.
pub fn chooses_files(name: &str) -> bool {
    [GIT_IGNORE_FILE, IGNORE_FILE, ".git"].contains(&name)
}

pub fn may_have_facts(path: &str, grammars: &Grammars) -> bool {
    Dialect::of_text(path).is_some()
        || Dialect::may_be_script(path)
        || grammars.dialect_of(path).is_some()
}

pub struct Scanned {
    /// Whether the table is worth saving.
    pub changed: bool,
    pub warnings: Vec<String>,
}

impl StatTable {
    /// Afterwards `watcher` watches all that the scan looked at.
    pub fn refresh(
        &mut self,
        root: &Path,
        repository: Option<&Repository>,
        grammars: &Grammars,
        watcher: Option<&Watcher>,
    ) -> Result<Scanned> {
        let now = SystemTime::now();
        let settings = repository.map(Repository::worktree_settings).unwrap_or_default();
        let index_status =
            repository.and_then(|repository| fs::metadata(repository.index_file()).ok());
        let git_index = index_status.map(|status| Stamp::of(&status, now)).unwrap_or_default();
        let scan = Scan {
            root,
            repository,
            grammars,
            watcher,
            hash: repository.map(Repository::hash).unwrap_or_default(),
            spelling: settings.spelling,
            now,
            git_index_changed: repository.is_some() && !self.git_index.vouches_for(git_index),
            tracked: OnceLock::new(),
            tracked_paths_before: self.tracked_paths.take(),
            tracked_paths: OnceLock::new(),
            changed: AtomicBool::new(self.git_index != git_index),
            warnings: Mutex::new(Vec::new()),
        };
        self.git_index = git_index;
        scan.directory(&mut self.root, "", &Rules::new(&settings))?;

        if settings.is_sparse != self.left_out.is_some()
            || settings.is_sparse && scan.git_index_changed
        {
            let tracked = if settings.is_sparse { scan.tracked()? } else { None };
            self.left_out = tracked.map(|tracked| tracked.left_out().map(str::to_owned).collect());
            scan.changed.store(true, Relaxed);
        }
        let before = scan.tracked_paths_before;
        self.tracked_paths = match (scan.tracked.get(), scan.git_index_changed) {
            (Some(_), true) => scan.tracked_paths()?,
            // If git's index was replaced just after its stamp was taken, the entries rest on two versions of it.
            (Some(_), false) => scan.tracked_paths()?.filter(|&now| before == Some(now)),
            (None, is_changed) => before.filter(|_| !is_changed),
        };
        let mut warnings = scan.warnings.into_inner().unwrap_or_else(PoisonError::into_inner);
        warnings.sort();
        Ok(Scanned { changed: scan.changed.into_inner(), warnings })
    }

    /// The path of every symlink, with its target as it is written.
    pub fn symlinks(&self) -> Vec<(String, String)> {
        let mut found = Vec::new();
        self.root.add_symlinks(&mut String::new(), &mut found);
        found
    }

    pub fn is_sparse(&self) -> bool {
        self.left_out.is_some()
    }

    /// Whether a sparse checkout leaves this file out.
    pub fn leaves_out(&self, path: &str) -> bool {
        let left_out = self.left_out.as_deref().unwrap_or_default();
        let nearest = left_out[..left_out.partition_point(|other| other.as_str() <= path)].last();
        nearest
            .is_some_and(|other| other == path || other.ends_with('/') && path.starts_with(other))
    }
}

struct Scan<'a> {
    root: &'a Path,
    repository: Option<&'a Repository>,
    grammars: &'a Grammars,
    watcher: Option<&'a Watcher>,
    hash: HashKind,
    spelling: Spelling,
    now: SystemTime,
    git_index_changed: bool,
    /// Read only if an entry raises the question.
    tracked: OnceLock<Result<Tracked>>,
    /// See [`StatTable::tracked_paths`].
    tracked_paths_before: Option<u64>,
    /// The digest of `tracked`.
    tracked_paths: OnceLock<u64>,
    changed: AtomicBool,
    warnings: Mutex<Vec<String>>,
}

/// A regular file, a directory or a symlink, of which only the target's name is read.
struct Entry {
    name: Vec<u8>,
    is_directory: bool,
    is_symlink: bool,
}

impl Scan<'_> {
    /// `prefix` is the directory's path: empty, or ending in a slash.
    fn directory(&self, directory: &mut Directory, prefix: &str, outer: &Rules<'_>) -> Result<()> {
        let path = self.root.join(prefix);
        if let Some(watcher) = self.watcher {
            watcher.watch(&path);
        }
        let folder = Folder::open(&path);
        let stamp = self.stamp(&folder, "");
        let mut entries = (!directory.stamp.vouches_for(stamp)).then(|| self.list(prefix));
        let rule_files = [
            (&mut directory.git_ignore, GIT_IGNORE_FILE),
            (&mut directory.own_ignore, IGNORE_FILE),
        ];
        for (rule_file, name) in rule_files {
            if let Some(entries) = &entries {
                let is_there = entries.iter().flatten().any(|entry| {
                    entry.name == name.as_bytes() && !entry.is_directory && !entry.is_symlink
                });
                *rule_file = is_there.then(|| rule_file.take().unwrap_or_default());
            }
            if let Some(rule_file) = rule_file {
                self.rule_file(rule_file, &format!("{prefix}{name}"), self.stamp(&folder, name));
            }
        }

        // The rules borrow their text while the rest of the directory changes.
        let (git_ignore, own_ignore) = (directory.git_ignore.take(), directory.own_ignore.take());
        let [git, own] =
            [&git_ignore, &own_ignore].map(|file| file.as_ref().map_or(&[][..], |it| &it.text));
        let rules = outer.enter(prefix, git, own);
        let digest = rules.git.digest()
            ^ rules.own.digest().rotate_left(1)
            ^ u64::from(directory.is_ignored)
            ^ self.spelling.digest()
            ^ self.grammars.digest();
        // Most commits change git's index and leave its paths as they are.
        let is_unsettled = directory.rests_on_git_index && self.git_index_changed;
        if directory.rules != digest
            || is_unsettled && self.tracked_paths()? != self.tracked_paths_before
        {
            entries.get_or_insert_with(|| self.list(prefix));
        }
        if let Some(entries) = entries {
            let is_readable = entries.is_some();
            let is_complete =
                self.choose(directory, prefix, entries.unwrap_or_default(), &rules)? && is_readable;
            // What could not be taken in is met again by the next scan, and so is its warning.
            let stamp = if is_complete { stamp } else { Stamp::default() };
            self.note_change(directory.stamp != stamp || stamp != Stamp::default());
            (directory.stamp, directory.rules) = (stamp, digest);
        }

        let files = directory.files.par_iter_mut().with_min_len(32);
        files.try_for_each(|file| self.file(file, &folder, prefix))?;
        #[cfg_attr(
            not(target_os = "linux"),
            expect(clippy::drop_non_drop, reason = "it holds no handle")
        )]
        drop(folder);
        let directories = directory.directories.par_iter_mut();
        directories.try_for_each(|inner| {
            with_stack(|| self.directory(inner, &[prefix, &inner.name, "/"].concat(), &rules))
        })?;
        (directory.git_ignore, directory.own_ignore) = (git_ignore, own_ignore);
        Ok(())
    }

    /// Keeps the entries that belong in the graph, with what the table knew of them. Returns whether
    /// all of those could be kept. It must keep all that [`rules::is_plainly_chosen`] admits.
    fn choose(
        &self,
        directory: &mut Directory,
        prefix: &str,
        mut entries: Vec<Entry>,
        rules: &Rules<'_>,
    ) -> Result<bool> {
        directory.rests_on_git_index = !self.spelling.is_exact();
        if directory.rests_on_git_index {
            self.respell(prefix, &mut entries)?;
        }

        // A submodule or another nested repository has an index of its own.
        let is_nested = self.repository.is_some()
            && !prefix.is_empty()
            && entries.iter().any(|entry| entry.name == b".git");
        let counts = |directory: &Directory| (directory.files.len(), directory.directories.len());
        let old_counts = counts(directory);
        let mut old_files = std::mem::take(&mut directory.files).into_iter().peekable();
        let mut old_directories = std::mem::take(&mut directory.directories).into_iter().peekable();
        let mut is_complete = true;
        let old_symlinks = std::mem::take(&mut directory.symlinks);

        for Entry { name, is_directory, is_symlink } in entries {
            let path = [prefix.as_bytes(), &name].concat();
            if name == b".git"
                || !is_directory
                    && !is_symlink
                    && !may_have_facts(&String::from_utf8_lossy(&path), self.grammars)
            {
                continue;
            }
            if rules.own.excludes(&path, is_directory) {
                continue;
            }
            let is_ignored =
                directory.is_ignored || is_nested || rules.git.excludes(&path, is_directory);
            if is_ignored {
                directory.rests_on_git_index = true;
                let holds = if is_directory { Tracked::has_directory } else { Tracked::has_file };
                if !self.tracked()?.is_some_and(|tracked| holds(tracked, &path)) {
                    continue;
                }
            }
            match String::from_utf8(name) {
                Ok(name) if is_symlink => {
                    let path = [prefix, &name].concat();
                    match self.report(&path, fs::read_link(self.root.join(&path))) {
                        Some(target) => {
                            directory.symlinks.push((name, target.to_string_lossy().into_owned()))
                        }
                        None => is_complete = false,
                    }
                }
                Ok(name) if !is_directory => {
                    while old_files.next_if(|old| old.name < name).is_some() {}
                    let known = old_files.next_if(|old| old.name == name).unwrap_or_default();
                    directory.files.push(ScannedFile { name, ..known });
                }
                Ok(name) if rules.depth <= MAX_DEPTH => {
                    while old_directories.next_if(|old| old.name < name).is_some() {}
                    let known = old_directories.next_if(|old| old.name == name).unwrap_or_default();
                    directory.directories.push(Directory { name, is_ignored, ..known });
                }
                refused => {
                    let reason =
                        if refused.is_ok() { "it lies too deep" } else { "its name is not UTF-8" };
                    self.warn(&String::from_utf8_lossy(&path), &reason);
                    is_complete = false;
                }
            }
        }
        self.note_change(counts(directory) != old_counts || directory.symlinks != old_symlinks);
        Ok(is_complete)
    }

    /// Gives the entries git's names for them, where the disk opens those too.
    fn respell(&self, prefix: &str, entries: &mut [Entry]) -> Result<()> {
        let Some(tracked) = self.tracked()? else { return Ok(()) };
        let names: Vec<_> = entries.iter().flat_map(|entry| str::from_utf8(&entry.name)).collect();
        let opens = |name: &str| self.root.join(prefix).join(name).symlink_metadata().is_ok();
        let mut respellings: FxHashMap<_, _> = (self.spelling.respellings(tracked, prefix, &names))
            .into_iter()
            .filter(|(_, in_git)| opens(in_git))
            .map(|(on_disk, in_git)| (on_disk.as_bytes().to_vec(), in_git.into_bytes()))
            .collect();

        for entry in entries.iter_mut() {
            if let Some(in_git) = respellings.remove(&entry.name) {
                entry.name = in_git;
            }
        }
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(())
    }

    fn file(&self, file: &mut ScannedFile, folder: &Folder<'_>, prefix: &str) -> Result<()> {
        let stamp = self.stamp(folder, &file.name);
        if file.content.is_some() && file.stamp.vouches_for(stamp) {
            return Ok(());
        }
        let path = [prefix, &file.name].concat();
        let content = match self.report(&path, read_within_limit(&self.root.join(&path))) {
            Some(bytes) => match file
                .content
                .filter(|known| known.checksum == Content::checksum(bytes.as_deref()))
            {
                Some(known) => Some(known),
                None => Some(Content::of(bytes.as_deref(), self.hash)?),
            },
            None => None,
        };
        self.note_change((file.stamp, file.content) != (stamp, content));
        (file.stamp, file.content) = (stamp, content);
        Ok(())
    }

    fn rule_file(&self, file: &mut RuleFile, path: &str, stamp: Stamp) {
        if !file.stamp.vouches_for(stamp) {
            let read = self.report(path, read_within_limit(&self.root.join(path)));
            let stamp = if read.is_some() { stamp } else { Stamp::default() };
            self.note_change(file.stamp != stamp);
            let saved = read.flatten().unwrap_or_default();
            *file = RuleFile {
                stamp,
                text: if path.ends_with(IGNORE_FILE) { own_rules(&saved) } else { saved },
            };
        }
    }

    /// Sorted by name.
    fn list(&self, prefix: &str) -> Option<Vec<Entry>> {
        let list = || {
            let mut entries = Vec::new();
            for entry in fs::read_dir(self.root.join(prefix))? {
                let entry = entry?;
                if let Some(kind) = entry
                    .file_type()
                    .ok()
                    .filter(|kind| kind.is_file() || kind.is_dir() || kind.is_symlink())
                {
                    let name = entry.file_name().into_encoded_bytes();
                    entries.push(Entry {
                        name,
                        is_directory: kind.is_dir(),
                        is_symlink: kind.is_symlink(),
                    });
                }
            }
            entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
            Ok(entries)
        };
        self.report(if prefix.is_empty() { "." } else { prefix }, list())
    }

    fn stamp(&self, folder: &Folder<'_>, name: &str) -> Stamp {
        let mut status = folder.status(name);
        if let Some(watcher) =
            self.watcher.filter(|_| status.is_some_and(|status| status.has_other_names))
        {
            watcher.watch(&folder.path.join(name));
            status = folder.status(name);
        }
        status.map(|status| Stamp::of(status, self.now)).unwrap_or_default()
    }

    fn tracked(&self) -> Result<Option<&Tracked>> {
        let tracked = self
            .repository
            .map(|repository| self.tracked.get_or_init(|| repository.tracked()).as_ref());
        tracked
            .transpose()
            .map_err(|error| Error::new(error.message()).hint("see what `git status` says"))
    }

    fn tracked_paths(&self) -> Result<Option<u64>> {
        Ok(self.tracked()?.map(|tracked| *self.tracked_paths.get_or_init(|| tracked.digest())))
    }

    /// What was deleted during the scan needs no warning.
    fn report<T>(&self, path: &str, read: io::Result<T>) -> Option<T> {
        if let Some(error) = read.as_ref().err().filter(|error| error.kind() != ErrorKind::NotFound)
        {
            self.warn(path, error);
        }
        read.ok()
    }

    fn warn(&self, path: &str, reason: &dyn std::fmt::Display) {
        self.warnings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(format!("{path:?} is left out: {reason}"));
    }

    fn note_change(&self, changed: bool) {
        if changed {
            self.changed.store(true, Relaxed);
        }
    }
}
