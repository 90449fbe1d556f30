//! The ignore rules that hold in a directory.

use std::io::ErrorKind;
use std::path::Path;

use super::content::read_within_limit;
use crate::git::{Case, Ignores, WorktreeSettings};
use crate::store::{IGNORE_FILE, own_rules};

pub(super) const GIT_IGNORE_FILE: &str = ".gitignore";

pub(super) struct Rules<'a> {
    pub git: Ignores<'a>,
    pub own: Ignores<'a>,
    pub depth: usize,
}

impl<'a> Rules<'a> {
    /// Those around the root.
    pub fn new(settings: &'a WorktreeSettings) -> Self {
        let git = Ignores::new(&settings.excludes, settings.case);
        Self { git, own: Ignores::new(b"", Case::Exact), depth: 0 }
    }

    /// `prefix` is the directory's path: empty, or ending in a slash.
    pub fn enter<'b>(&'b self, prefix: &str, git: &'b [u8], own: &'b [u8]) -> Rules<'b> {
        let (git, own) = (self.git.enter(prefix, git), self.own.enter(prefix, own));
        Rules { git, own, depth: self.depth + 1 }
    }

    /// Whether nothing from the directory `prefix` down to the file is ignored or in another repository.
    fn pass(&self, root: &Path, prefix: &str, path: &str) -> bool {
        let text = |name| rule_file(&root.join(prefix).join(name));
        let Some((git, own)) = text(GIT_IGNORE_FILE).zip(text(IGNORE_FILE)) else { return false };
        let own = own_rules(&own);
        let rules = self.enter(prefix, &git, &own);

        let is_kept = |entry: &str, is_directory| {
            [&rules.git, &rules.own].iter().all(|it| !it.excludes(entry.as_bytes(), is_directory))
        };
        let Some(slash) = path[prefix.len()..].find('/').map(|at| prefix.len() + at) else {
            return is_kept(path, false);
        };
        let is_nested = root.join(&path[..slash]).join(".git").symlink_metadata().is_ok();
        is_kept(&path[..slash], true) && !is_nested && rules.pass(root, &path[..=slash], path)
    }
}

fn rule_file(path: &Path) -> Option<Vec<u8>> {
    match path.symlink_metadata() {
        Ok(status) if status.is_file() => read_within_limit(path).ok()?,
        Err(error) if error.kind() == ErrorKind::NotFound => Some(Vec::new()),
        _ => None,
    }
}

/// Whether a scan takes a file whatever git's index holds.
pub fn is_plainly_chosen(root: &Path, settings: &WorktreeSettings, path: &str) -> bool {
    Rules::new(settings).pass(root, "", path)
}
