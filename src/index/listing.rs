//! Lists every file of the worktree, in whatever language, for searches of text.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use rayon::prelude::*;

use super::Workspace;
use crate::error::Result;
use crate::git::{Ignores, Repository, Tracked};
use crate::store::{MAX_DEPTH, with_stack};

/// Text is searched in larger files than are parsed.
const LARGEST_FILE: u64 = 64 << 20;

#[derive(Default)]
pub struct AllFiles {
    /// From the root, sorted.
    pub paths: Vec<String>,
    /// What could not be listed: a directory that may not be read or lies too deep, or a name that is not UTF-8.
    pub missed: Vec<String>,
}

impl Workspace {
    /// The regular files that git tracks, and the others that it does not ignore. `.codegraphignore`
    /// has no say, since a file that is kept out of the graph can still hold a name.
    pub fn all_files(&self) -> Result<AllFiles> {
        let repository = Repository::discover(self.root())?.filter(|found| found.root() == self.root());
        if repository.as_ref().is_some_and(Repository::is_bare) {
            return Ok(AllFiles::default());
        }
        let settings = repository.as_ref().map(Repository::worktree_settings).unwrap_or_default();
        let walk = Walk { root: self.root(), tracked: repository.as_ref().map(Repository::tracked).transpose()? };
        let mut all = walk.directory("", &Ignores::new(&settings.excludes, settings.case), false);
        all.paths.sort_unstable();
        all.missed.sort_unstable();
        Ok(all)
    }

    /// The bytes of a file that [`Self::all_files`] gave, none if it has gone since, or `None` if it is
    /// too large or cannot be read.
    pub fn read_listed(&self, path: &str) -> Option<Vec<u8>> {
        let path = self.root().join(path);
        let read =
            path.metadata().and_then(|status| (status.len() <= LARGEST_FILE).then(|| fs::read(&path)).transpose());
        read.unwrap_or_else(|error| (error.kind() == ErrorKind::NotFound).then(Vec::new))
    }
}

struct Walk<'a> {
    root: &'a Path,
    tracked: Option<Tracked>,
}

impl Walk<'_> {
    /// `prefix` is empty or ends in a slash.
    fn directory(&self, prefix: &str, outer: &Ignores<'_>, is_ignored: bool) -> AllFiles {
        let directory = self.root.join(prefix);
        let list = || {
            fs::read_dir(&directory)?
                .map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?))))
                .collect()
        };
        let entries: Vec<_> = match list() {
            Ok(entries) if prefix.matches('/').count() <= MAX_DEPTH => entries,
            std::io::Result::Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            _ => return AllFiles { paths: Vec::new(), missed: vec![prefix.to_owned()] },
        };
        let has_rules = entries.iter().any(|(name, kind)| name == ".gitignore" && kind.is_file());
        let text = if has_rules { fs::read(directory.join(".gitignore")).unwrap_or_default() } else { Vec::new() };
        let rules = outer.enter(prefix, &text);
        let is_nested = self.tracked.is_some() && !prefix.is_empty() && entries.iter().any(|(name, _)| name == ".git");

        let (mut all, mut inner) = (AllFiles::default(), Vec::new());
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
        for AllFiles { paths, missed } in below.collect::<Vec<_>>() {
            all.paths.extend(paths);
            all.missed.extend(missed);
        }
        all
    }
}
