//! Lists every file of the worktree or of a revision, in whatever language, for searches of text.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::Workspace;
use crate::error::Result;
use crate::git::{Blob, Id, Ignores, Repository, Tracked};
use crate::scope::Tier;
use crate::store::{MAX_DEPTH, with_stack};

/// Text is searched in larger files than are parsed.
const LARGEST_FILE: u64 = 64 << 20;

pub struct AllFiles {
    /// From the root, sorted.
    pub paths: Vec<String>,
    /// What could not be listed: a directory that may not be read or lies too deep, or a name that is not UTF-8.
    pub missed: Vec<String>,
    home: Home,
}

enum Home {
    Directory(PathBuf),
    /// With the blob of each path.
    Objects(Arc<Repository>, Vec<Id>),
}

impl Workspace {
    /// The regular files that git tracks, and the others that it does not ignore. `.codegraphignore`
    /// has no say, since a file that is kept out of the graph can still hold a name.
    ///
    /// Under a scope, those that may be read. The others are counted.
    pub fn all_files(&self) -> Result<AllFiles> {
        let mut all = self.list_files()?;
        let Some(screen) = self.screen() else { return Ok(all) };
        let admits = |path: &String| {
            let tier = screen.tier(path);
            if tier < Tier::ReadOnly {
                screen.withhold_file(path, tier);
            }
            tier >= Tier::ReadOnly
        };
        if let Home::Objects(_, blobs) = &mut all.home {
            let mut paths = all.paths.iter();
            blobs.retain(|_| paths.next().is_some_and(admits));
        }
        all.paths.retain(admits);
        all.missed.retain(admits);
        Ok(all)
    }

    fn list_files(&self) -> Result<AllFiles> {
        if let Some(revision) = self.revision()? {
            let files = revision.objects().changed_files(None, revision.tree)?;
            let (paths, blobs) = files.into_iter().filter_map(|(path, blob)| Some((path, blob?))).unzip();
            return Ok(AllFiles { paths, missed: Vec::new(), home: Home::Objects(revision.repository, blobs) });
        }
        let repository = self.discover()?;
        let settings = repository.as_deref().map(Repository::worktree_settings).unwrap_or_default();
        let walk = Walk { root: self.root(), tracked: repository.as_deref().map(Repository::tracked).transpose()? };
        let Found { mut paths, mut missed } =
            walk.directory("", &Ignores::new(&settings.excludes, settings.case), false);
        paths.sort_unstable();
        missed.sort_unstable();
        Ok(AllFiles { paths, missed, home: Home::Directory(self.root().to_owned()) })
    }
}

impl AllFiles {
    /// The bytes of one of the files, none if it has gone since, or `None` if it is too large or cannot be read.
    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        match &self.home {
            Home::Directory(root) => {
                let path = root.join(path);
                let read = |status: fs::Metadata| (status.len() <= LARGEST_FILE).then(|| fs::read(&path)).transpose();
                path.metadata()
                    .and_then(read)
                    .unwrap_or_else(|error| (error.kind() == ErrorKind::NotFound).then(Vec::new))
            }
            Home::Objects(repository, blobs) => {
                let blob = blobs[self.paths.binary_search_by(|other| other.as_str().cmp(path)).ok()?];
                match repository.objects().blob(blob, LARGEST_FILE).ok()? {
                    Blob::Bytes(bytes) => Some(bytes),
                    Blob::TooLarge | Blob::Missing => None,
                }
            }
        }
    }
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
        let text = if has_rules { fs::read(directory.join(".gitignore")).unwrap_or_default() } else { Vec::new() };
        let rules = outer.enter(prefix, &text);
        let is_nested = self.tracked.is_some() && !prefix.is_empty() && entries.iter().any(|(name, _)| name == ".git");

        let (mut all, mut inner) = (Found::default(), Vec::new());
        for (name, kind) in entries.iter().filter(|(name, kind)| name != ".git" && (kind.is_file() || kind.is_dir())) {
            let path = [prefix.as_bytes(), name.as_encoded_bytes()].concat();
            let holds = if kind.is_dir() { Tracked::has_directory } else { Tracked::has_file };
            let is_ignored = is_ignored || is_nested || rules.excludes(&path, kind.is_dir());
            if is_ignored && !self.tracked.as_ref().is_some_and(|tracked| holds(tracked, &path)) {
                continue;
            }
            match String::from_utf8(path) {
                Ok(path) if kind.is_dir() => inner.push((path + "/", is_ignored)),
                Ok(path) => all.paths.push(path),
                Err(error) => all.missed.push(String::from_utf8_lossy(error.as_bytes()).into_owned()),
            }
        }
        let below =
            inner.par_iter().map(|(prefix, is_ignored)| with_stack(|| self.directory(prefix, &rules, *is_ignored)));
        for Found { paths, missed } in below.collect::<Vec<_>>() {
            all.paths.extend(paths);
            all.missed.extend(missed);
        }
        all
    }
}
