//! The repository: its objects, refs, index file and ignore rules.
//!
//! Invariant: this is the only caller of gix and of the `git` program. It writes objects and the
//! refs that it is given, and never the worktree, git's index or the configuration.

mod history;
mod hooks;
mod id;
mod ignore;
mod notes;
mod objects;
mod pack;
pub mod patch;
mod program;
mod refs;
mod remote;
mod spelling;
mod submodules;
mod sweep;
mod tracked;
mod tree;
mod user_settings;
mod writer;

use std::path::{Path, PathBuf};

use gix::config::Source;
pub use history::Commit;
pub use id::{HashKind, Id};
pub use ignore::{Case, Ignores};
pub use notes::NoteBlobs;
pub use objects::{Blob, EntryKind, Objects, TreeEntry};
pub use refs::Reflog;
pub use remote::{Direction, Refs, Remote};
pub use spelling::Spelling;
pub use submodules::submodule_folders;
pub use sweep::Repack;
pub use tracked::Tracked;
pub use user_settings::user_settings;

pub use writer::{ObjectWriter, Packing};

use crate::disk::canonical;
use crate::error::{Context, Error, Result};

/// The author of our commits, the same in every clone.
const IDENTITY: &str = "git-codegraph <git-codegraph@localhost>";

#[derive(Clone)]
pub struct Repository {
    inner: gix::ThreadSafeRepository,
    root: PathBuf,
    git_directory: PathBuf,
    common_directory: PathBuf,
    index_file: PathBuf,
    hash: HashKind,
    is_bare: bool,
    has_reftable: bool,
    is_trusted: bool,
    /// Objects that can be read as if they were stored.
    unwritten: Option<std::sync::Arc<tree::Unwritten>>,
}

impl Repository {
    /// The repository around `directory`, found as git finds it.
    pub fn discover(directory: &Path) -> Result<Option<Self>> {
        let options = gix::discover::upwards::Options {
            match_ceiling_dir_or_error: false,
            ..Default::default()
        };
        let opening = || format!("open the git repository at {}", directory.display());
        let found = gix::ThreadSafeRepository::discover_with_environment_overrides_opts(
            directory,
            options,
            |open, _| open,
        );
        let inner = match found {
            Ok(inner) => inner,
            Err(error)
                if error.is_not_found()
                    && error.downcast_any_ref::<gix::discover::upwards::Error>().is_some() =>
            {
                return Ok(None);
            }
            Err(error) => {
                return Err(failure(&opening(), &error).hint("see what `git status` says there"));
            }
        };
        let local = inner.to_thread_local();
        // Where nothing else names the worktree of `GIT_DIR`, git takes the current directory.
        let is_here = std::env::var_os("GIT_DIR").is_some()
            && local.config_snapshot().boolean("core.bare") == Some(false);
        let worktree = local.workdir().or(is_here.then_some(directory));
        let root = canonical(worktree.unwrap_or(local.git_dir())).cannot(opening)?;
        Ok(Some(Self {
            root,
            is_bare: worktree.is_none(),
            git_directory: canonical(local.git_dir()).cannot(opening)?,
            common_directory: canonical(local.common_dir()).cannot(opening)?,
            index_file: local.index_path(),
            hash: HashKind(local.object_hash()),
            has_reftable: local
                .config_snapshot()
                .string("extensions.refStorage")
                .is_some_and(|kind| kind == "reftable"),
            is_trusted: local.git_dir_trust() == gix::sec::Trust::Full,
            unwritten: None,
            inner,
        }))
    }

    /// The top of the worktree, or the git directory of a bare repository.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn is_bare(&self) -> bool {
        self.is_bare
    }

    /// Whether it belongs to this user or is named by `safe.directory`. Git itself works in no other.
    pub fn is_trusted(&self) -> bool {
        self.is_trusted
    }

    /// The git directory that all worktrees share.
    pub fn common_directory(&self) -> &Path {
        &self.common_directory
    }

    /// The roots of the repository's other worktrees, as far as they are on disk and lead back to it.
    pub fn other_worktrees(&self) -> Vec<PathBuf> {
        let local = self.inner.to_thread_local();
        let linked = local.worktrees().unwrap_or_default().into_iter().filter_map(|worktree| {
            let root = canonical(&worktree.base().ok()?).ok()?;
            let claimed = gix::discover::path::from_gitdir_file(&root.join(".git")).ok()?;
            same_file::is_same_file(claimed, worktree.git_dir()).ok()?.then_some(root)
        });

        // Git too knows the main worktree only by the name of this directory.
        let main = self.common_directory.parent().filter(|_| {
            self.git_directory != self.common_directory
                && self.common_directory.ends_with(".git")
                && self.switch("core.bare") != Some(true)
        });
        main.map(Path::to_owned)
            .into_iter()
            .chain(linked)
            .filter(|root| *root != self.root)
            .collect()
    }

    pub fn index_file(&self) -> &Path {
        &self.index_file
    }

    pub fn hash(&self) -> HashKind {
        self.hash
    }

    /// The value of a key of `git config`.
    pub fn setting(&self, key: &str) -> Option<String> {
        self.inner.to_thread_local().config_snapshot().string(key).map(|value| value.to_string())
    }

    /// The value of a key of `git config` that is true or false.
    pub fn switch(&self, key: &str) -> Option<bool> {
        self.inner.to_thread_local().config_snapshot().boolean(key)
    }

    /// The files that opening it read or looked for, so that it stays good for reading settings and refs while they
    /// stay as they are. `None` if the settings include other files, which any condition may switch.
    pub fn footing(&self) -> Option<Vec<PathBuf>> {
        let local = self.inner.to_thread_local();
        let config = local.config_snapshot();
        if ["include", "includeIf"].iter().any(|name| {
            config.sections_by_name(name).is_some_and(|mut found| found.next().is_some())
        }) {
            return None;
        }
        let outer = [Source::System, Source::Git, Source::User].into_iter();
        let outer =
            outer.filter_map(|source| source.storage_location(&mut |name| std::env::var_os(name)));
        let common = ["config", "packed-refs"].map(|name| self.common_directory.join(name));
        let pointer = Some(self.root.join(".git")).filter(|path| *path != self.git_directory);
        Some(
            outer
                .chain(common)
                .chain(pointer)
                .chain([self.git_directory.join("config.worktree")])
                .collect(),
        )
    }

    /// The settings that decide which files belong to the worktree.
    pub fn worktree_settings(&self) -> WorktreeSettings {
        let local = self.inner.to_thread_local();
        let config = local.config_snapshot();
        let variable =
            |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let user_excludes = config.trusted_path("core.excludesFile").ok().flatten().or_else(|| {
            Some(
                variable("XDG_CONFIG_HOME")
                    .or_else(|| Some(std::env::home_dir()?.join(".config")))?
                    .join("git/ignore"),
            )
        });
        // Of two rules that match, the later one wins.
        let files = user_excludes.into_iter().chain([self.common_directory.join("info/exclude")]);
        WorktreeSettings {
            excludes: files
                .filter_map(|file| std::fs::read(self.root.join(file)).ok())
                .collect::<Vec<_>>()
                .join(&b'\n'),
            case: if config.boolean("core.ignoreCase") == Some(true) {
                Case::Folded
            } else {
                Case::Exact
            },
            spelling: self.spelling(),
            is_sparse: config.boolean("core.sparseCheckout") == Some(true),
        }
    }
}

#[derive(Default, PartialEq)]
pub struct WorktreeSettings {
    /// The ignore rules that lie outside the worktree.
    pub excludes: Vec<u8>,
    pub case: Case,
    pub spelling: Spelling,
    pub is_sparse: bool,
}

/// The first line of a gix error seldom holds the cause, so this adds it.
fn failure(doing: &str, error: &gix::Error) -> Error {
    let (summary, cause) = (error.to_string(), error.probable_cause().to_string());
    let detail = if summary.contains(&cause) { summary } else { format!("{summary}: {cause}") };
    Error::new(format!("cannot {doing}: {detail}"))
}
