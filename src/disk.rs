//! Finds, replaces and locks the user's files, as opposed to our cache's.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::NamedTempFile;

/// As many symlinks as Linux follows.
const MOST_LINKS: usize = 40;

/// An absolute path with no `..` and no symlink, spelled as the disk spells it. Its end need not exist.
pub fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut links_left = MOST_LINKS;
    canonical(&path).unwrap_or_else(|_| follow(PathBuf::new(), &path, &mut links_left))
}

/// Like [`resolve`], for a path that must exist.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    #[expect(clippy::disallowed_methods, reason = "this is what stands in for it")]
    let real = path.canonicalize()?;
    let plain = real.to_str().filter(|_| cfg!(windows)).and_then(without_verbatim_prefix);
    Ok(plain.map_or(real, PathBuf::from))
}

/// Git and the clients do not understand Windows' `\\?\`. It goes from long paths too, so that they still start
/// with their root, and the standard library puts it back where the system needs it.
fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    match rest.strip_prefix(r"UNC\") {
        Some(share) => Some(format!(r"\\{share}")),
        None => (rest.get(1..2) == Some(":")).then(|| rest.to_owned()),
    }
}

/// Where a path leads that an agent or its client wrote in `directory`.
pub fn locate(directory: &Path, written: &str) -> PathBuf {
    let on_drive = Some(written).filter(|_| cfg!(windows)).and_then(with_drive_letter);
    directory.join(on_drive.as_deref().unwrap_or(written))
}

/// Git Bash writes `C:/a` as `/c/a`, and a URI as `/c:/a` or `/c%3A/a`.
fn with_drive_letter(path: &str) -> Option<String> {
    let path = path.strip_prefix('/')?;
    let (first, rest) = path.split_once('/').unwrap_or((path, ""));
    match first.as_bytes() {
        [letter] | [letter, b':'] | [letter, b'%', b'3', b'A'] if letter.is_ascii_alphabetic() => {
            Some(format!("{}:/{rest}", letter.to_ascii_uppercase() as char))
        }
        _ => None,
    }
}

fn follow(mut reached: PathBuf, path: &Path, links_left: &mut usize) -> PathBuf {
    for component in path.components() {
        if component == Component::ParentDir {
            reached.pop();
            continue;
        }
        let next = reached.join(component);
        reached = match (canonical(&next), next.read_link()) {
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
        take_after(new.as_file(), &old)?;
    }
    new.write_all(bytes)?;
    publish(new, file)
}

/// Gives a finished file its name. On Windows `persist` would refuse to replace a file that is being read.
pub fn publish(finished: NamedTempFile, name: &Path) -> io::Result<()> {
    let temporary = finished.into_temp_path().keep()?;
    std::fs::rename(&temporary, name).inspect_err(|_| drop(std::fs::remove_file(&temporary)))
}

/// Tells whether the file was there. Windows may refuse to delete one that is read-only or that some process has
/// mapped, or keep its name taken until then. So there it is renamed first, and may be left under a name that starts with `aside`.
pub fn remove(path: &Path, aside: &str) -> io::Result<bool> {
    let removed = match path.parent().filter(|_| cfg!(windows) && path.exists()) {
        Some(directory) => remove_under_other_name(path, directory, aside),
        None => std::fs::remove_file(path),
    };
    match removed {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        removed => removed.map(|()| true),
    }
}

fn remove_under_other_name(path: &Path, directory: &Path, aside: &str) -> io::Result<()> {
    let unused = tempfile::Builder::new().prefix(aside).tempfile_in(directory)?;
    let unused = unused.into_temp_path().keep()?;
    let moved = std::fs::rename(path, &unused);

    let Ok(mut permissions) = unused.metadata().map(|status| status.permissions()) else {
        return moved;
    };
    #[expect(clippy::permissions_set_readonly_false, reason = "only Windows gets here")]
    permissions.set_readonly(false);
    std::fs::set_permissions(&unused, permissions).and_then(|()| std::fs::remove_file(unused)).ok();
    moved
}

/// Creates a file with the permissions and the owner of another.
pub fn write_like(file: &Path, bytes: &[u8], model: &std::fs::Metadata) -> io::Result<()> {
    let mut new = File::create_new(file)?;
    take_after(&new, model)?;
    new.write_all(bytes)
}

fn take_after(file: &File, model: &std::fs::Metadata) -> io::Result<()> {
    platform::keep_owner(file, model);
    file.set_permissions(model.permissions())
}

/// Makes other commands wait that edit settings in `directory`, so it must be held only briefly.
/// `None` where the file system has no locks.
pub fn lock_for_edit(directory: &Path) -> Option<File> {
    platform::lockable(directory).ok().filter(|file| file.lock().is_ok())
}

/// The file that runs under this name. Beside its `.cmd` or `.bat` for Windows, a package manager puts a shell script
/// with no extension, which Windows cannot start.
pub fn program_at(path: &Path) -> Option<PathBuf> {
    let extensions: &[&str] = if cfg!(windows) { &["exe", "cmd", "bat"] } else { &[""] };
    let is_complete =
        |extension: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension));
    let named = |extension: &&str| match is_complete(extension) {
        true => path.to_owned(),
        false => path.with_added_extension(extension),
    };
    extensions.iter().map(named).find(|program| program.is_file())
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

    pub fn lockable(directory: &std::path::Path) -> std::io::Result<File> {
        File::open(directory)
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

    /// Windows locks only files, and none may be left among the user's.
    pub fn lockable(directory: &std::path::Path) -> std::io::Result<File> {
        let digest = xxhash_rust::xxh3::xxh3_64(directory.as_os_str().as_encoded_bytes());
        let path = std::env::temp_dir().join(format!("{}-{digest:016x}.lock", own_name()));
        File::options().write(true).create(true).truncate(false).open(path)
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_path_of_windows_becomes_the_plain_one() {
        let verbatim = [r"\\?\C:\a", r"\\?\UNC\host\share\a", r"\\?\Volume{1}\a", r"C:\a"];
        assert_eq!(
            verbatim.map(without_verbatim_prefix).each_ref().map(Option::as_deref),
            [Some(r"C:\a"), Some(r"\\host\share\a"), None, None]
        );

        for written in ["/c/a/b", "/C:/a/b", "/c%3A/a/b"] {
            assert_eq!(with_drive_letter(written).as_deref(), Some("C:/a/b"));
        }
        assert_eq!(["/tmp/a", "c/a", "/1/a", "//c/a"].map(with_drive_letter), [const { None }; 4]);
    }

    #[test]
    fn a_file_is_replaced_while_it_is_read() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("settings");
        replace(&path, b"old", NewFile::Data).unwrap();

        let _lock = lock_for_edit(directory.path()).unwrap();
        let reader = File::open(&path).unwrap();
        replace(&path, b"new", NewFile::Data).unwrap();

        assert_eq!(io::read_to_string(reader).unwrap(), "old");
        assert_eq!(std::fs::read_to_string(path).unwrap(), "new");
    }
}
