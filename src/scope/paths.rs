//! From a path as it was typed to the file that the system would open, and the files below a directory.

use std::path::{Component, Path, PathBuf};

use super::{FILE_NAME, Scope, Tier};

/// As many symlinks as Linux follows.
const MOST_LINKS: usize = 40;

/// Whether a walk takes the files that git ignores, and the git directory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ignored {
    /// As `rg` and `git grep` do.
    Skipped,
    /// As `grep -r` and `rm -r` do.
    Included,
}

/// An absolute path with no `..` and no symlink, spelled as the disk spells it. Its end need not exist.
pub fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut links_left = MOST_LINKS;
    path.canonicalize().unwrap_or_else(|_| follow(PathBuf::new(), &path, &mut links_left))
}

fn follow(mut reached: PathBuf, path: &Path, links_left: &mut usize) -> PathBuf {
    for component in path.components() {
        if component == Component::ParentDir {
            reached.pop();
            continue;
        }
        let next = reached.join(component);
        reached = match (next.canonicalize(), next.read_link()) {
            (Ok(real), _) => real,
            // A write through a dangling link creates its target.
            (_, Ok(target)) if *links_left > 0 => {
                *links_left -= 1;
                follow(reached, &target, links_left)
            }
            _ => next,
        };
    }
    reached
}

/// Nearest first. One that is a dangling link or a directory counts, so that it denies.
pub(super) fn scope_files(target: &Path) -> impl Iterator<Item = PathBuf> {
    let directories = std::iter::successors(Some(resolve(target)), |path| path.parent().map(Path::to_owned));
    directories.map(|directory| directory.join(FILE_NAME)).filter(|file| file.symlink_metadata().is_ok())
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
        let names: Vec<_> = resolved.strip_prefix(&self.root).ok()?.iter().map(|name| name.to_string_lossy()).collect();
        Some(names.join("/"))
    }

    /// Some file at or below `path` whose tier is less than `tier`. If there is none, a search or a
    /// removal that needs `tier` may cover the whole directory.
    pub(crate) fn first_below(&self, path: &Path, tier: Tier, ignored: Ignored) -> Option<PathBuf> {
        let path = resolve(&self.root.join(path));
        let own = self.tier(&path);
        if !path.is_dir() || self.inside(&path).is_none() && own < tier {
            return (own < tier).then_some(path);
        }
        // A directory passes its tier on, and only writing has exceptions.
        if own >= tier && tier < Tier::ReadWrite {
            return None;
        }
        files_below(&path, ignored).find(|file| self.inside(file).is_none_or(|file| self.tier_of(&file) < tier))
    }
}

/// Symlinks are listed and not followed.
pub(super) fn files_below(directory: &Path, ignored: Ignored) -> impl Iterator<Item = PathBuf> + use<> {
    let skips = ignored == Ignored::Skipped;
    let mut walk = ignore::WalkBuilder::new(directory);
    walk.standard_filters(skips).hidden(false).ignore(false).sort_by_file_name(Ord::cmp);
    let entries = walk.filter_entry(move |entry| !skips || entry.file_name() != ".git").build().flatten();
    entries.filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir())).map(ignore::DirEntry::into_path)
}
