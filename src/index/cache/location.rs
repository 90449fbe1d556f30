//! Where the cache lives, and the locks in it, which die with their process.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::disk::{create_private, is_private, own_directory_in};
use crate::error::{Context, Error, Result};
use crate::git::Repository;
use crate::store::VERSION;

/// Changes with the layout of any file of the cache.
const LAYOUT: u32 = 4;

/// Held to change the cache or the local ref.
pub const WRITE_LOCK: &str = "lock";

/// Held to change the shared ref or to delete objects, and taken before [`WRITE_LOCK`]. Queries never wait for it.
const TRANSFER_LOCK: &str = "transfer.lock";

/// A sandbox may leave the repository and the home directory read-only. What earlier runs left there is then
/// borrowed, so that only what has changed since is written elsewhere.
#[derive(Clone)]
pub struct Location {
    pub directory: PathBuf,
    /// If not, there is no repository that may be written to.
    pub is_in_git: bool,
    /// If not, nothing at all may be written to, and what is new stays in memory.
    is_writable: bool,
    /// The caches that are only read, in the order in which they were preferred.
    borrowed: Vec<PathBuf>,
    /// Whether the system may clear `directory` away.
    is_temporary: bool,
}

impl Location {
    pub fn choose(root: &Path, repository: Option<&Repository>) -> Result<Self> {
        if let Some(Ok(location)) = repository.map(Self::in_git) {
            return Ok(location);
        }

        // Another user's cache could say anything about the source.
        let in_git = repository.filter(|repository| repository.is_trusted()).map(versions_in_git);
        let mut borrowed: Vec<_> =
            in_git.iter().map(|versions| current_version(versions)).collect();
        if let Some(versions) = versions_of_user(root) {
            match Self::create(&versions) {
                Ok(location) => return Ok(Self { borrowed, ..location }),
                Err(_) => borrowed.push(current_version(&versions)),
            }
        }

        if let Some(location) = Self::temporary(root) {
            return Ok(Self { borrowed, ..location });
        }

        let directory = borrowed.first().ok_or_else(|| {
            Error::new("there is no place for the cache")
                .hint("set XDG_CACHE_HOME to a directory that you can write to")
        })?;
        let unwritable = Self { is_writable: false, ..Self::at(directory) };
        Ok(Self { borrowed, ..unwritable })
    }

    fn temporary(root: &Path) -> Option<Self> {
        let private =
            temporary_directory().filter(|it| create_private(it).is_ok() && is_private(it))?;
        Some(Self { is_temporary: true, ..Self::create(&private.join(name_for(root))).ok()? })
    }

    /// That directory alone.
    pub fn at(directory: &Path) -> Self {
        let directory = directory.to_owned();
        Self {
            directory,
            is_in_git: false,
            is_writable: true,
            borrowed: Vec::new(),
            is_temporary: false,
        }
    }

    /// For what must write to the repository.
    pub fn in_git(repository: &Repository) -> Result<Self> {
        if !repository.is_trusted() {
            return Err(Error::new(format!(
                "{} belongs to another user",
                repository.root().display()
            ))
            .hint("add it to git's safe.directory if you trust it"));
        }
        let location = Self::create(&versions_in_git(repository));
        Ok(Self {
            is_in_git: true,
            ..location.map_err(|error| error.hint("use a clone that you can write to"))?
        })
    }

    fn create(versions: &Path) -> Result<Self> {
        let directory = current_version(versions);
        open_lock(&directory, WRITE_LOCK).cannot(|| format!("write to {}", directory.display()))?;
        Ok(Self::at(&directory))
    }

    /// The directories that may hold caches of this workspace, of any version.
    pub fn all(root: &Path, repository: Option<&Repository>) -> impl Iterator<Item = PathBuf> {
        let private = temporary_directory().filter(|directory| is_private(directory));
        let temporary = private.map(|directory| directory.join(name_for(root)));
        repository.map(versions_in_git).into_iter().chain(versions_of_user(root)).chain(temporary)
    }

    /// Where files are read from. Our own directory comes last.
    pub fn readable(&self) -> impl Iterator<Item = &Path> {
        self.borrowed.iter().map(PathBuf::as_path).chain(self.writable())
    }

    pub fn writable(&self) -> Option<&Path> {
        self.is_writable.then_some(&self.directory)
    }

    /// Whether a file of a cache is ours to delete.
    pub fn owns(&self, file: &Path) -> bool {
        self.is_writable && file.parent() == Some(&self.directory)
    }

    /// A file beside the caches of all versions, for what cannot be derived from the source. Its place is never a
    /// temporary one while there is another, even if that cannot be written.
    pub fn lasting(&self, name: &str) -> PathBuf {
        self.borrowed
            .first()
            .filter(|_| self.is_temporary)
            .unwrap_or(&self.directory)
            .with_file_name(name)
    }

    /// Like [`Self::lasting`], or a borrowed one if only that exists.
    pub fn lasting_or_borrowed(&self, name: &str) -> PathBuf {
        let own = self.lasting(name);
        let mut borrowed = self.borrowed.iter().map(|directory| directory.with_file_name(name));
        borrowed.find(|path| !own.exists() && path.exists()).unwrap_or(own)
    }

    /// The caches beside this one that earlier versions left.
    pub fn older_versions(&self) -> impl Iterator<Item = PathBuf> {
        self.directory.parent().into_iter().flat_map(older_versions_in)
    }

    pub fn lock_for_transfer(&self) -> Result<File> {
        lock(&self.directory, TRANSFER_LOCK)
    }

    /// `None` during a transfer, even one of this process.
    pub fn try_lock_for_transfer(&self) -> Result<Option<File>> {
        try_lock(&self.directory, TRANSFER_LOCK).map_err(|cause| unwritten(&self.directory, cause))
    }
}

/// The caches that earlier versions left in one of [`Location::all`].
pub fn older_versions_in(versions: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let numbers = |path: &Path| {
        let (version, layout) = path.file_name()?.to_str()?.strip_prefix('v')?.split_once('.')?;
        version.parse().ok().zip(layout.parse().ok())
    };
    let paths = fs::read_dir(versions).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(move |path| numbers(path).is_some_and(|found| found < (VERSION, LAYOUT)))
}

fn current_version(versions: &Path) -> PathBuf {
    versions.join(format!("v{VERSION}.{LAYOUT}"))
}

fn versions_in_git(repository: &Repository) -> PathBuf {
    repository.common_directory().join("codegraph")
}

fn versions_of_user(root: &Path) -> Option<PathBuf> {
    let variable =
        |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let caches = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA"));
    Some(
        caches
            .or_else(|| Some(std::env::home_dir()?.join(".cache")))?
            .join("git-codegraph")
            .join(name_for(root)),
    )
}

/// Its name is fixed, so that the next process finds the work of this one. It is not yet known to be private.
fn temporary_directory() -> Option<PathBuf> {
    Some(std::env::temp_dir())
        .filter(|shared| shared.is_absolute())
        .map(|shared| own_directory_in(&shared))
}

/// A file name that stands for a directory.
pub fn name_for(root: &Path) -> String {
    format!("{:016x}", xxh3_64(root.as_os_str().as_encoded_bytes()))
}

/// Why the cache in `directory` could not be written.
pub fn unwritten(directory: &Path, cause: io::Error) -> Error {
    let message = format!("cannot write to the cache in {}: {cause}", directory.display());
    match cause.kind() {
        // It was deleted meanwhile.
        ErrorKind::NotFound => Error::transient(message),
        ErrorKind::StorageFull => Error::new(message).hint("free some space, then ask again"),
        _ => Error::new(message),
    }
}

/// Waits for the lock, which lasts while the file is open.
pub fn lock(directory: &Path, name: &str) -> Result<File> {
    let take = || loop {
        let file = open_lock(directory, name)?;
        file.lock()?;
        // If the cache was deleted during the wait, later processes lock another file.
        if !is_deleted(&file.metadata()?) {
            return io::Result::Ok(file);
        }
    };
    take().map_err(|cause| unwritten(directory, cause))
}

/// `None` if another process has the lock.
pub fn try_lock(directory: &Path, name: &str) -> io::Result<Option<File>> {
    let file = open_lock(directory, name)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

fn open_lock(directory: &Path, name: &str) -> io::Result<File> {
    // Windows does not lock a file that is open only for appending.
    let open = || File::options().read(true).append(true).create(true).open(directory.join(name));
    open().or_else(|_| fs::create_dir_all(directory).and_then(|()| open()))
}

#[cfg(unix)]
fn is_deleted(status: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(status) == 0
}

#[cfg(not(unix))]
fn is_deleted(_: &fs::Metadata) -> bool {
    false
}

pub(in crate::index) fn remove_directory(directory: &Path) -> Result<()> {
    match fs::remove_dir_all(directory) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(())
        }
        removed => removed.cannot(|| format!("remove {}", directory.display())),
    }
}
