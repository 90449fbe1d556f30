//! Finds, replaces and locks the user's files, as opposed to our cache's.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

/// As many symlinks as Linux follows.
const MOST_LINKS: usize = 40;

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

/// What a file is created as, if there is none to replace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NewFile {
    Data,
    Program,
}

/// By rename, since another program may be reading the file. One that exists keeps its permissions and its owner.
pub fn replace(file: &Path, bytes: &[u8], new_file: NewFile) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    if let Some(permissions) = platform::permissions_of(new_file) {
        builder.permissions(permissions);
    }
    let mut new = builder.tempfile_in(file.parent().unwrap_or(file))?;
    if let Ok(old) = file.metadata() {
        platform::keep_owner(new.as_file(), &old);
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(bytes)?;
    new.persist(file)?;
    Ok(())
}

/// Creates a file with the permissions and the owner of another.
pub fn write_like(file: &Path, bytes: &[u8], model: &std::fs::Metadata) -> io::Result<()> {
    let mut new = File::create_new(file)?;
    platform::keep_owner(&new, model);
    new.set_permissions(model.permissions())?;
    new.write_all(bytes)
}

/// Makes other commands wait that edit settings in `directory`, so it must be held only briefly.
/// `None` where the system cannot lock a directory.
pub fn lock_for_edit(directory: &Path) -> Option<File> {
    File::open(directory).ok().filter(|directory| directory.lock().is_ok())
}

/// A name in a directory that all users share, such as `/tmp`. Anybody may have taken it, so see [`is_private`].
pub fn own_directory_in(shared: &Path) -> PathBuf {
    shared.join(platform::own_name())
}

/// Creates a directory that only this user can enter, unless something has that name.
pub fn create_private(directory: &Path) -> io::Result<()> {
    match platform::create_private(directory) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        created => created,
    }
}

/// Whether it is a directory, and no link to one, in which no other user can have put anything.
pub fn is_private(directory: &Path) -> bool {
    directory
        .symlink_metadata()
        .is_ok_and(|status| status.is_dir() && platform::is_private(&status))
}

/// Whether only this user and the superuser can change what it holds.
pub fn is_guarded(directory: &Path) -> bool {
    directory.metadata().is_ok_and(|status| platform::is_guarded(&status))
}

pub fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|status| platform::is_executable(&status))
}

#[cfg(unix)]
mod platform {
    use std::fs::{DirBuilder, File, Metadata, Permissions};
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, fchown};

    use super::NewFile;

    pub fn permissions_of(new_file: NewFile) -> Option<Permissions> {
        Some(Permissions::from_mode(if new_file == NewFile::Program { 0o777 } else { 0o666 }))
    }

    /// Only the superuser may give a file away, and for anybody else it is their own already.
    pub fn keep_owner(file: &File, old: &Metadata) {
        fchown(file, Some(old.uid()), Some(old.gid())).ok();
    }

    pub fn is_executable(status: &Metadata) -> bool {
        status.mode() & 0o100 != 0
    }

    pub fn own_name() -> String {
        format!("git-codegraph-{}", rustix::process::geteuid().as_raw())
    }

    pub fn create_private(directory: &std::path::Path) -> std::io::Result<()> {
        DirBuilder::new().mode(0o700).create(directory)
    }

    pub fn is_private(status: &Metadata) -> bool {
        status.uid() == rustix::process::geteuid().as_raw() && status.mode() & 0o077 == 0
    }

    pub fn is_guarded(status: &Metadata) -> bool {
        [0, rustix::process::geteuid().as_raw()].contains(&status.uid())
            && status.mode() & 0o022 == 0
    }
}

#[cfg(not(unix))]
mod platform {
    use std::fs::{File, Metadata, Permissions};

    pub fn permissions_of(_: super::NewFile) -> Option<Permissions> {
        None
    }

    pub fn keep_owner(_: &File, _: &Metadata) {}

    pub fn is_executable(_: &Metadata) -> bool {
        true
    }

    pub fn own_name() -> String {
        "git-codegraph".to_owned()
    }

    pub fn create_private(directory: &std::path::Path) -> std::io::Result<()> {
        std::fs::create_dir(directory)
    }

    /// Here each user has a temporary directory of their own.
    pub fn is_private(_: &Metadata) -> bool {
        true
    }

    /// And a cache of their own.
    pub fn is_guarded(_: &Metadata) -> bool {
        true
    }
}
