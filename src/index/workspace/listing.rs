//! Lists every file of the worktree or of a revision, in whatever language, for searches of text.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::git::{Blob, Id, Ignores, Objects, Repository, Tracked};
use crate::index::Workspace;
use crate::resolve::paths;
use crate::scope::Tier;
use crate::store::{MAX_DEPTH, with_stack};

/// Text is searched in larger files than are parsed.
const LARGEST_FILE: u64 = 64 << 20;

pub struct AllFiles {
    /// From the root, sorted.
    pub paths: Vec<String>,
    /// What could not be listed: a directory that may not be read or lies too deep, or a name that is not UTF-8.
    pub missed: Vec<String>,
    root: PathBuf,
    repository: Option<Arc<Repository>>,
    /// Of the files that are not read from the disk.
    blobs: FxHashMap<String, Id>,
}

#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Checkout,
    /// Also what a sparse checkout leaves out, and the submodules that are checked out.
    Project,
}

impl Workspace {
    /// The regular files that git tracks, and the others that it does not ignore. `.codegraphignore`
    /// has no say, since a file that is kept out of the graph can still hold a name.
    ///
    /// Under a scope, those that may be read. The others are counted.
    pub fn all_files(&self) -> Result<AllFiles> {
        self.list_files(Extent::Checkout).map(|all| self.admitted(all))
    }

    /// Like [`Self::all_files`], with those that a sparse checkout leaves out and those of checked-out submodules.
    pub fn searched_files(&self) -> Result<AllFiles> {
        self.list_files(Extent::Project).map(|all| self.admitted(all))
    }

    fn admitted(&self, mut all: AllFiles) -> AllFiles {
        let Some(gate) = self.gate() else { return all };
        let admits = |path: &String| {
            let tier = gate.tier(path);
            if tier < Tier::ReadOnly {
                gate.withhold_file(path, tier);
            }
            tier >= Tier::ReadOnly
        };

        all.paths.retain(admits);
        all.missed.retain(admits);
        all
    }

    fn list_files(&self, extent: Extent) -> Result<AllFiles> {
        let (root, repository) = (self.root().to_owned(), self.discover()?);
        let (mut found, blobs) = match self.revision()? {
            Some(revision) => (Found::default(), blobs_of(&revision.objects(), revision.tree)?),
            None if extent == Extent::Project => (
                on_disk(&root, repository.as_deref(), extent)?,
                left_out(&root, repository.as_deref())?,
            ),
            None => (on_disk(&root, repository.as_deref(), extent)?, FxHashMap::default()),
        };

        found.paths.extend(blobs.keys().cloned());
        found.paths.sort_unstable();
        found.missed.sort_unstable();
        Ok(AllFiles { paths: found.paths, missed: found.missed, root, repository, blobs })
    }
}

fn blobs_of(objects: &Objects, tree: Id) -> Result<FxHashMap<String, Id>> {
    Ok(objects
        .changed_files(None, tree)?
        .into_iter()
        .filter_map(|(path, blob)| Some((path, blob?)))
        .collect())
}

/// The committed files that a sparse checkout keeps off the disk.
fn left_out(root: &Path, repository: Option<&Repository>) -> Result<FxHashMap<String, Id>> {
    let Some(repository) = repository.filter(|it| it.worktree_settings().is_sparse) else {
        return Ok(Default::default());
    };
    let Some(head) = repository.head()? else { return Ok(Default::default()) };
    let (objects, tracked) = (repository.objects(), repository.tracked()?);
    let entries: FxHashSet<_> =
        tracked.left_out().map(|entry| entry.trim_end_matches('/')).collect();

    let mut blobs = blobs_of(&objects, objects.tree_of(head)?)?;
    blobs.retain(|path, _| {
        paths::ancestors(path).any(|entry| entries.contains(entry)) && !root.join(path).exists()
    });
    Ok(blobs)
}

fn on_disk(root: &Path, repository: Option<&Repository>, extent: Extent) -> Result<Found> {
    let settings = repository.map(Repository::worktree_settings).unwrap_or_default();
    let walk = Walk { root, tracked: repository.map(Repository::tracked).transpose()? };
    let mut found = walk.directory("", &Ignores::new(&settings.excludes, settings.case), false);

    for folder in
        walk.tracked.iter().filter(|_| extent == Extent::Project).flat_map(Tracked::submodules)
    {
        let inner = root.join(folder);
        let Some(submodule) =
            Repository::discover(&inner).ok().flatten().filter(|it| it.root() == inner)
        else {
            found.missed.push(format!("{folder}/"));
            continue;
        };

        let Found { paths, missed } = on_disk(&inner, Some(&submodule), extent)?;
        found.paths.extend(paths.iter().map(|path| format!("{folder}/{path}")));
        found.missed.extend(missed.iter().map(|path| format!("{folder}/{path}")));
    }
    Ok(found)
}

impl AllFiles {
    /// Whether the file is read from git's objects.
    pub fn is_stored(&self, path: &str) -> bool {
        self.blobs.contains_key(path)
    }

    /// The bytes of one of the files, none if it has gone since, or `None` if it is too large or cannot be read.
    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        if let Some((repository, &blob)) = self.repository.as_ref().zip(self.blobs.get(path)) {
            let Blob::Bytes(bytes) = repository.objects().blob(blob, LARGEST_FILE).ok()? else {
                return None;
            };
            return Some(bytes);
        }

        read_from_disk(&self.root.join(path))
    }
}

pub(in crate::index) fn read_from_disk(path: &Path) -> Option<Vec<u8>> {
    let read =
        |status: fs::Metadata| (status.len() <= LARGEST_FILE).then(|| fs::read(path)).transpose();
    path.metadata()
        .and_then(read)
        .unwrap_or_else(|error| (error.kind() == ErrorKind::NotFound).then(Vec::new))
}

#[derive(Default)]
struct Found {
    paths: Vec<String>,
    missed: Vec<String>,
}

struct Walk<'a> {
    root: &'a Path,
    tracked: Option<Tracked>,
}

impl Walk<'_> {
    /// `prefix` is empty or ends in a slash.
    fn directory(&self, prefix: &str, outer: &Ignores<'_>, is_ignored: bool) -> Found {
        let directory = self.root.join(prefix);
        let list = || {
            fs::read_dir(&directory)?
                .map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?))))
                .collect()
        };
        let entries: Vec<_> = match list() {
            Ok(entries) if prefix.matches('/').count() <= MAX_DEPTH => entries,
            std::io::Result::Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            _ => return Found { paths: Vec::new(), missed: vec![prefix.to_owned()] },
        };
        let has_rules = entries.iter().any(|(name, kind)| name == ".gitignore" && kind.is_file());
        let text = if has_rules {
            fs::read(directory.join(".gitignore")).unwrap_or_default()
        } else {
            Vec::new()
        };
        let rules = outer.enter(prefix, &text);
        let is_nested = self.tracked.is_some()
            && !prefix.is_empty()
            && entries.iter().any(|(name, _)| name == ".git");

        let (mut all, mut inner) = (Found::default(), Vec::new());
        for (name, kind) in entries
            .iter()
            .filter(|(name, kind)| name != ".git" && (kind.is_file() || kind.is_dir()))
        {
            let path = [prefix.as_bytes(), name.as_encoded_bytes()].concat();
            let holds = if kind.is_dir() { Tracked::has_directory } else { Tracked::has_file };
            let is_ignored = is_ignored || is_nested || rules.excludes(&path, kind.is_dir());
            if is_ignored && !self.tracked.as_ref().is_some_and(|tracked| holds(tracked, &path)) {
                continue;
            }
            match String::from_utf8(path) {
                Ok(path) if kind.is_dir() => inner.push((path + "/", is_ignored)),
                Ok(path) => all.paths.push(path),
                Err(error) => {
                    all.missed.push(String::from_utf8_lossy(error.as_bytes()).into_owned())
                }
            }
        }
        let below = inner
            .par_iter()
            .map(|(prefix, is_ignored)| with_stack(|| self.directory(prefix, &rules, *is_ignored)));
        for Found { paths, missed } in below.collect::<Vec<_>>() {
            all.paths.extend(paths);
            all.missed.extend(missed);
        }
        all
    }
}
