//! Where scope files lie, and where a path lies for a scope.

use std::path::{Path, PathBuf};

use super::{FILE_NAME, Scope};
use crate::disk::resolve;

/// Nearest first. One that is a dangling link or a directory counts, so that it denies.
pub(super) fn scope_files(target: &Path) -> impl Iterator<Item = PathBuf> {
    let directories =
        std::iter::successors(Some(resolve(target)), |path| path.parent().map(Path::to_owned));
    directories
        .map(|directory| directory.join(FILE_NAME))
        .filter(|file| file.symlink_metadata().is_ok())
}

pub(super) fn root_of(file: &Path) -> PathBuf {
    resolve(file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new(".")))
}

impl Scope {
    /// The path from the root, with `/` between its names, of what `path` leads to. `None` outside the root.
    ///
    /// A relative `path` starts at the root.
    pub(crate) fn relative(&self, path: &Path) -> Option<String> {
        self.inside(&resolve(&self.root.join(path)))
    }

    /// Like [`Self::relative`] for a path that is resolved already.
    pub(crate) fn inside(&self, resolved: &Path) -> Option<String> {
        let names: Vec<_> = resolved
            .strip_prefix(&self.root)
            .ok()?
            .iter()
            .map(|name| name.to_string_lossy())
            .collect();
        Some(names.join("/"))
    }
}

/// Those that git does not ignore. Symlinks are listed and not followed.
pub(super) fn files_below(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut walk = ignore::WalkBuilder::new(directory);
    walk.hidden(false).ignore(false).sort_by_file_name(Ord::cmp);
    let entries = walk.filter_entry(|entry| entry.file_name() != ".git").build().flatten();
    entries
        .filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()))
        .map(ignore::DirEntry::into_path)
}
