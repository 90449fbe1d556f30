//! The resolver's only window on a repository.

use super::{Derived, Installed, Rules, Symlinks};
use crate::facts::{Facts, Posting};

/// A file of one view. The numbers are small, mean nothing in another view, and say nothing about order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(pub u32);

impl FileId {
    /// The files of dependencies are numbered from here, as they are opened.
    pub const FIRST_INSTALLED: u32 = 1 << 31;

    pub fn is_installed(self) -> bool {
        self.0 >= Self::FIRST_INSTALLED
    }
}

/// What a compiler says that a name means.
#[derive(Clone, Copy, PartialEq)]
pub enum Precise {
    /// The definition whose name stands there.
    At {
        file: FileId,
        line: u32,
        column: u32,
    },
    Outside,
}

/// The files that have facts: source files and manifests.
///
/// Paths are relative to the root and separated by `/`; the root itself is the empty path. Every
/// list is sorted by path, so that no answer depends on how the view was put together.
pub trait Files: Sync {
    fn path(&self, file: FileId) -> &str;

    /// `None` if the stored block is damaged.
    fn facts(&self, file: FileId) -> Option<&Facts>;

    /// The rules of the language that wrote these facts.
    fn rules(&self, facts: &Facts) -> &'static dyn Rules;

    fn find(&self, path: &str) -> Option<FileId>;

    /// The files in `directory` and in all directories below it.
    fn under(&self, directory: &str) -> Vec<FileId>;

    /// Every file, for building an index. Unlike [`Self::under`], it counts none as withheld from an answer.
    fn listed(&self) -> Vec<FileId> {
        self.under("")
    }

    /// Whether [`Self::under`] would list anything.
    fn has_directory(&self, directory: &str) -> bool;

    /// The files whose [`Facts::posted`] lists `name`.
    fn posted(&self, posting: Posting, name: &str) -> Vec<FileId>;

    /// No other method knows of them.
    fn symlinks(&self) -> &Symlinks {
        Symlinks::none()
    }

    /// Where all resolvers of these files may keep what depends on nothing else.
    fn shared(&self) -> Option<&Derived> {
        None
    }

    /// The same, for what reads no facts at all.
    fn shared_by_paths(&self) -> Option<&Derived> {
        self.shared()
    }

    /// No list of files and no posting holds theirs.
    fn installed(&self) -> Option<&dyn Installed> {
        None
    }

    /// What an imported index says of the name at this place.
    fn precise(&self, _file: FileId, _line: u32, _column: u32) -> Option<Precise> {
        None
    }
}
