//! Which files a task may see and change.
//!
//! A scope lists patterns by tier. The highest tier that matches a path is its tier, and a path that
//! none matches is blocked. This module only decides: the queries and the guard enforce.

mod conflicts;
mod document;
mod edit;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod narrow;
mod paths;
mod pattern;
#[cfg(test)]
mod tests;
mod tier;

use std::path::{Path, PathBuf};

pub use conflicts::{WriteConflict, write_conflicts};
pub use edit::Editor;
pub use pattern::literal;
pub use tier::Tier;

use crate::error::{Error, Result};
use document::Document;
use pattern::Patterns;

pub const FILE_NAME: &str = ".consurg.yaml";

/// With this name and value in the environment, a scope is enforced even if it is not active.
pub const FORCING_VARIABLE: (&str, &str) = ("CODEGRAPH_SCOPE", "on");

/// The files that a task may see and change, as a `.consurg.yaml` lists them.
#[derive(Clone, Debug)]
pub struct Scope {
    /// Where patterns start. Absolute, with symlinks resolved.
    root: PathBuf,
    /// Where the scope file leads from the root, if it is a symlink.
    linked_file: Option<String>,
    pub(crate) name: String,
    pub(crate) reason: String,
    pub(crate) is_active: bool,
    /// Everything may be read.
    pub(crate) is_explorer: bool,
    /// How many patterns it had at first.
    pub(crate) original_count: Option<usize>,
    /// The keys of the file that have no effect here.
    pub(crate) unused_keys: Vec<String>,
    /// In the order of [`Tier::LISTED`].
    lists: [Patterns; 4],
}

/// Why a path has its tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause<'s> {
    Pattern(&'s str),
    /// A pattern would let it be written, but it governs the scope or the repository.
    Protected,
    Explorer,
    Unlisted,
}

impl Scope {
    /// Reads a scope file. Its patterns start at the directory that holds it.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or is no valid scope. The message says which line is wrong.
    pub fn load(file: impl AsRef<Path>) -> Result<Self> {
        let file = file.as_ref();
        Document::read(file)?.scope(&paths::root_of(file))
    }

    /// The tier of a path, which is absolute or starts at the scope's directory, and need not exist.
    ///
    /// `..` and symlinks are resolved first. Whether the scope is active makes no difference.
    pub fn tier(&self, path: impl AsRef<Path>) -> Tier {
        self.relative(path.as_ref()).map_or(self.least_tier(), |path| self.tier_of(&path))
    }

    /// The nearest scope file in or above `target`, which need not exist.
    pub(crate) fn find(target: &Path) -> Option<PathBuf> {
        paths::scope_files(target).next()
    }

    /// The scope that governs `target`: the nearest in or above it that is active, or forced by the environment.
    ///
    /// An error means that such a scope cannot be read, and the caller must deny.
    pub(crate) fn enforced(target: &Path) -> Result<Option<Self>> {
        for file in paths::scope_files(target) {
            let closed = |error: Error| {
                error.hint("nothing is allowed until the user repairs or removes the scope")
            };
            let document = Document::read(&file).map_err(closed)?;
            if document.is_blank() {
                continue;
            }
            match document.scope(&paths::root_of(&file)) {
                Ok(scope) if scope.is_enforced() => return Ok(Some(scope)),
                Err(error) if is_forced() || !document.is_plainly_inactive() => {
                    return Err(closed(error));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    pub(crate) fn is_enforced(&self) -> bool {
        self.is_active || is_forced()
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// As they are written. [`Tier::Blocked`] has none.
    pub(crate) fn patterns(&self, tier: Tier) -> impl Iterator<Item = &str> {
        self.listed()
            .filter(move |&(other, _)| other == tier)
            .flat_map(|(_, patterns)| patterns.texts())
    }

    pub(crate) fn pattern_count(&self) -> usize {
        self.lists.iter().map(|patterns| patterns.texts().count()).sum()
    }

    /// The tier of what no pattern matches, also outside the root.
    pub(crate) fn least_tier(&self) -> Tier {
        if self.is_explorer { Tier::ReadOnly } else { Tier::Blocked }
    }

    /// Like [`Self::tier`] for what [`Self::relative`] gave. It does not touch the disk.
    pub(crate) fn tier_of(&self, path: &str) -> Tier {
        self.decide(path).0
    }

    /// `path` is what [`Self::relative`] gave.
    pub(crate) fn decide(&self, path: &str) -> (Tier, Cause<'_>) {
        match self.listed().find_map(|(tier, patterns)| Some((tier, patterns.matching(path)?))) {
            Some((Tier::ReadWrite, _)) if self.protects(path) => (Tier::ReadOnly, Cause::Protected),
            Some((tier, pattern)) if tier >= self.least_tier() => (tier, Cause::Pattern(pattern)),
            _ if self.is_explorer => (Tier::ReadOnly, Cause::Explorer),
            _ => (Tier::Blocked, Cause::Unlisted),
        }
    }

    /// Whether no pattern can make `path` writable: a scope file at any depth, or a git directory.
    /// Letter case is ignored, since on some disks another spelling would create the same file.
    pub(crate) fn protects(&self, path: &str) -> bool {
        self.linked_file.as_deref() == Some(path)
            || path.split('/').any(|name| {
                name.eq_ignore_ascii_case(FILE_NAME) || name.eq_ignore_ascii_case(".git")
            })
    }

    fn listed(&self) -> impl Iterator<Item = (Tier, &Patterns)> {
        Tier::LISTED.into_iter().zip(&self.lists)
    }
}

/// See [`FORCING_VARIABLE`].
pub fn is_forced() -> bool {
    std::env::var_os(FORCING_VARIABLE.0).is_some_and(|value| value == FORCING_VARIABLE.1)
}
