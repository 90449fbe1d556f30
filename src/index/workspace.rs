//! The directory tree that is served: confines paths to it, reads its files, and opens views of it.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::content::read_within_limit;
use super::fill::{Progress, Sources, extract};
use super::update::{REBUILT_CACHE, update};
use super::view::View;
use crate::error::{Context, Error, Result};
use crate::facts::Facts;
use crate::git::Repository;
use crate::lang::{Dialect, MAX_FILE_BYTES};

/// How often a query starts over because the cache was damaged or a file changed under it. Each
/// round finds the damage in some segments only, so there are several.
const ATTEMPTS: usize = 8;

/// Holds nothing that can go stale, so a server may keep it for ever.
pub struct Workspace {
    root: PathBuf,
    /// Where relative paths start.
    directory: PathBuf,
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
}

pub(super) fn too_large(path: &str) -> Error {
    Error::new(format!("{path:?} is over the size limit of {} MiB", MAX_FILE_BYTES >> 20))
        .hint("read it with another tool")
}

impl Workspace {
    /// The repository around `directory`, or the directory itself if there is none.
    pub fn open(directory: &Path) -> Result<Self> {
        let directory = directory.canonicalize().cannot(|| format!("open {}", directory.display()))?;
        if !directory.is_dir() {
            return Err(
                Error::new(format!("{} is not a directory", directory.display())).hint("name the project's directory")
            );
        }
        let root = Repository::discover(&directory)?.map_or_else(|| directory.clone(), |found| found.root().to_owned());
        Ok(Self { root, directory })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Turns a user's path into one from the root, with symlinks resolved. It need not exist.
    ///
    /// A relative path starts at the directory that was opened, or, if only the root has it, there.
    pub fn confine(&self, path: &str) -> Result<String> {
        let nearby = self.directory.join(path);
        let climbs = Path::new(path).starts_with(Component::ParentDir);
        self.relative(path, &if climbs || nearby.exists() { nearby } else { self.root.join(path) })
    }

    /// `path` starts at the root.
    pub fn is_directory(&self, path: &str) -> bool {
        self.root.join(path).is_dir()
    }

    /// `path` starts at the root.
    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let file = self.root.join(self.relative(path, &self.root.join(path))?);
        match file.metadata() {
            Ok(status) if status.is_dir() => {
                Err(Error::new(format!("{path:?} is a directory")).hint("name a file in it"))
            }
            // Reading a pipe or a device could block for ever.
            Ok(status) if !status.is_file() => Err(Error::new(format!("{path:?} is not a regular file"))),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                Err(Error::miss(format!("there is no file {path:?}"))
                    .hint(format!("paths start at {}", self.root.display())))
            }
            _ => read_within_limit(&file).cannot(|| format!("read {path:?}"))?.ok_or_else(|| too_large(path)),
        }
    }

    /// `None` for a kind of file that has no facts.
    pub fn parse(&self, path: &str) -> Result<Option<ParsedFile>> {
        let Some(dialect) = Dialect::of_path(path) else { return Ok(None) };
        let source = self.read(path)?;
        Ok(Some(ParsedFile { block: extract(dialect, Some(&source)), source }))
    }

    /// Brings the index up to date and runs `query` on it.
    ///
    /// If the query meets damage in the cache, or a file that changed after the scan, its result is
    /// thrown away and it runs again on a new view. So it must have no other effect.
    pub fn with_view<T>(&self, options: &ViewOptions<'_>, mut query: impl FnMut(&View) -> Result<T>) -> Result<T> {
        // Opened anew, since the configuration and the packs change under a server.
        let repository = Repository::discover(&self.directory)?.filter(|found| found.root() == self.root).map(Arc::new);
        let sources = Sources { root: &self.root, repository: repository.as_deref() };
        let mut parsed = FxHashSet::default();
        let mut was_damaged = false;
        for attempt in 1..=ATTEMPTS {
            let options = ViewOptions { force: options.force && attempt == 1, ..*options };
            let mut updated = update(sources, &options, &mut parsed)?;
            if updated.cache.discard_damaged()? {
                was_damaged = true;
                continue;
            }
            if was_damaged && !updated.cache.dropped_damage() {
                updated.warnings.push(REBUILT_CACHE.to_owned());
            }
            // There is no view if the cache was deleted during the update.
            let Some(view) = View::new(self.root.clone(), repository.clone(), updated) else { continue };
            let answer = query(&view);
            if view.cache().discard_damaged()? {
                was_damaged = true;
            } else if !view.is_outdated() || attempt == ATTEMPTS && answer.is_err() {
                return answer;
            }
        }
        Err(Error::new("the files or the cache keep changing during the query")
            .hint("ask again; if it stays so, run `git codegraph index --force`"))
    }

    /// `shown` is the user's spelling of `path`.
    fn relative(&self, shown: &str, path: &Path) -> Result<String> {
        let resolved = resolve(path);
        let inside = resolved.strip_prefix(&self.root).map_err(|_| {
            Error::new(format!("{shown:?} is outside the root")).hint(format!("name a path in {}", self.root.display()))
        })?;
        let names: Option<Vec<_>> = inside.iter().map(|name| name.to_str()).collect();
        let names = names.ok_or_else(|| Error::new(format!("{shown:?} leads to a path that is not UTF-8")))?;
        if names.iter().any(|name| name.eq_ignore_ascii_case(".git")) {
            return Err(Error::new(format!("{shown:?} is inside a git directory")).hint("name a file of the worktree"));
        }
        Ok(names.join("/"))
    }
}

/// Like `canonicalize`, for an absolute path of which some parts may not exist.
fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        path.components().fold(PathBuf::new(), |mut resolved, component| {
            if component == Component::ParentDir {
                resolved.pop();
            } else {
                resolved.push(component);
            }
            resolved.canonicalize().unwrap_or(resolved)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::resolve::Files;

    /// A repository keeps its cache to itself, which a plain directory would not.
    fn workspace(paths: &[&str]) -> (tempfile::TempDir, Workspace) {
        let directory = tempfile::tempdir().unwrap();
        let git = std::process::Command::new("git").args(["init", "-q"]).current_dir(&directory).status();
        assert!(git.unwrap().success());
        for path in paths.iter().map(|path| directory.path().join(path)) {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "old = 1\n").unwrap();
        }
        let workspace = Workspace::open(directory.path()).unwrap();
        (directory, workspace)
    }

    #[test]
    fn a_directory_is_not_confused_with_names_that_start_like_it() {
        let (_directory, workspace) = workspace(&["a-b/x.py", "a.py", "a/b/y.py", "a/x.py", "a0/x.py", "ab.py"]);
        let checked = workspace.with_view(&ViewOptions::default(), |view| {
            let under = |directory| view.under(directory).into_iter().map(|file| view.path(file)).collect::<Vec<_>>();
            assert_eq!(under("a"), ["a/b/y.py", "a/x.py"]);
            assert_eq!(under("").len(), 6);
            assert_eq!(["a/b", "a.py", "ab", "z"].map(|path| view.has_directory(path)), [true, false, false, false]);
            Ok(())
        });
        checked.unwrap();
    }

    #[test]
    fn a_query_starts_over_if_a_file_changes_under_it() {
        let (directory, workspace) = workspace(&["a.py"]);
        let mut runs = 0;
        let source = workspace.with_view(&ViewOptions::default(), |view| {
            runs += 1;
            std::fs::write(directory.path().join("a.py"), "new = 1\n").unwrap();
            view.source(view.find("a.py").unwrap())
        });
        assert_eq!((source.unwrap().as_slice(), runs), (&b"new = 1\n"[..], 2));
    }

    #[test]
    fn files_that_change_between_the_scan_and_the_parser_get_their_own_facts() {
        let (directory, workspace) = workspace(&[]);
        let paths: Vec<_> = (0..40).map(|number| directory.path().join(format!("m{number}.py"))).collect();
        let write_all = |lines: usize| {
            for (number, path) in paths.iter().enumerate() {
                std::fs::write(path, format!("x = {}\n", number / 2).repeat(lines)).unwrap();
            }
        };
        write_all(1);
        let first = std::sync::Once::new();
        let progress = |_| first.call_once(|| write_all(9));
        let counts =
            |view: &View| Ok(view.files().iter().map(|&file| view.facts(file).unwrap().line_count()).collect());
        let options = ViewOptions { force: false, progress: Some(&progress) };
        assert_eq!(workspace.with_view::<Vec<_>>(&options, counts).unwrap().len(), 40);
        for lines in [9, 1] {
            write_all(lines);
            let counts: Vec<u32> = workspace.with_view(&ViewOptions::default(), counts).unwrap();
            assert!(counts.iter().all(|&count| count.abs_diff(lines as u32) <= 1), "{counts:?}");
        }
    }
}
