//! Tells from its status whether a file or a directory can have changed.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use xxhash_rust::xxh3::xxh3_64;

/// A file system's clock ticks at least this often if its times have fractions of a second.
const FINE_TICK: Duration = Duration::from_millis(50);

/// FAT rounds times to two seconds.
const COARSE_TICK: Duration = Duration::from_millis(2100);

/// A digest of a file's or a directory's status. The default vouches for nothing.
#[derive(Clone, Copy, Default, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Stamp(u64);

impl Stamp {
    /// `now` must precede the call that gave `status`, and the content must be read after it.
    ///
    /// A second change within the same tick of the clock would leave the status as it is, so a file
    /// that changed just now gets a stamp that vouches for nothing.
    pub fn of(status: impl Into<Status>, now: SystemTime) -> Self {
        let status = status.into();
        let tick =
            if status.changed.is_multiple_of(1_000_000_000) { COARSE_TICK } else { FINE_TICK };
        let age = Duration::from_nanos(nanoseconds(now).saturating_sub(status.changed));
        if age > tick { Self(status.digest()) } else { Self::default() }
    }

    pub fn vouching(self) -> Option<u64> {
        (self != Self::default()).then_some(self.0)
    }

    /// Whether nothing changed between this stamp and the later one.
    pub fn vouches_for(self, later: Self) -> bool {
        self == later && self != Self::default()
    }
}

/// Times are nanoseconds.
#[derive(Clone, Copy)]
pub struct Status {
    modified: u64,
    /// Unlike the time of modification, no program can set this time back.
    changed: u64,
    inode: u64,
    pub size: u64,
    /// Whether it is a file that can be changed through a name in another directory.
    pub has_other_names: bool,
}

impl Status {
    fn digest(self) -> u64 {
        xxh3_64(
            [self.modified, self.changed, self.inode, self.size]
                .map(u64::to_le_bytes)
                .as_flattened(),
        )
    }
}

/// A digest of the size, the inode and the times.
pub fn status_digest(status: &Metadata) -> u64 {
    Status::from(status).digest()
}

/// Tells a directory from another that took its place, whatever happens inside it.
pub fn identity(status: &Metadata) -> (u64, Option<SystemTime>) {
    (Status::from(status).inode, status.created().ok())
}

fn nanoseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}

#[cfg(unix)]
fn joined(seconds: impl Into<i128>, nanoseconds: impl Into<i128>) -> u64 {
    (seconds.into() * 1_000_000_000 + nanoseconds.into()) as u64
}

impl From<&Metadata> for Status {
    #[cfg(unix)]
    fn from(status: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self {
            modified: joined(status.mtime(), status.mtime_nsec()),
            changed: joined(status.ctime(), status.ctime_nsec()),
            inode: status.ino(),
            size: status.len(),
            has_other_names: status.is_file() && status.nlink() > 1,
        }
    }

    #[cfg(not(unix))]
    fn from(status: &Metadata) -> Self {
        let modified = status.modified().map_or(u64::MAX, nanoseconds);
        let inode = status.created().map_or(0, nanoseconds);
        Self { modified, changed: modified, inode, size: status.len(), has_other_names: false }
    }
}

#[cfg(not(windows))]
fn status_of(path: &Path) -> Option<Status> {
    Some(Status::from(&path.symlink_metadata().ok()?))
}

/// NTFS too keeps a time of change, which the standard library does not give.
#[cfg(windows)]
fn status_of(path: &Path) -> Option<Status> {
    use std::os::windows::{fs::OpenOptionsExt, io::AsRawHandle};

    use windows_sys::Win32::Storage::FileSystem::{
        FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT,
        FILE_READ_ATTRIBUTES, FileBasicInfo, GetFileInformationByHandleEx,
    };

    /// Windows counts tenths of microseconds since 1601.
    const TICKS_BEFORE_1970: i64 = 116_444_736_000_000_000;

    let mut options = std::fs::File::options();
    options.access_mode(FILE_READ_ATTRIBUTES);
    options.custom_flags(FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT);
    let file = options.open(path).ok()?;
    let status = Status::from(&file.metadata().ok()?);

    let mut times = FILE_BASIC_INFO::default();
    // SAFETY: the handle is open, and the buffer has the type and the size that this class asks for.
    unsafe {
        let (buffer, size) = ((&raw mut times).cast(), size_of::<FILE_BASIC_INFO>() as u32);
        GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, buffer, size);
    }

    // It stays 0 on FAT, and if the call fails.
    let ticks = u64::try_from(times.ChangeTime.saturating_sub(TICKS_BEFORE_1970)).ok();
    Some(Status { changed: ticks.map_or(status.changed, |it| it.saturating_mul(100)), ..status })
}

/// A directory in which statuses are asked. Held open, it spares the system a walk of the whole path for each.
pub struct Folder<'p> {
    pub path: &'p Path,
    #[cfg(target_os = "linux")]
    handle: Option<std::os::fd::OwnedFd>,
}

impl<'p> Folder<'p> {
    pub fn open(path: &'p Path) -> Self {
        Self {
            path,
            #[cfg(target_os = "linux")]
            handle: {
                use rustix::fs::{Mode, OFlags, open};
                open(path, OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty()).ok()
            },
        }
    }

    /// Of an entry, or with an empty name of the directory itself. Symlinks are not followed.
    pub fn status(&self, name: &str) -> Option<Status> {
        #[cfg(target_os = "linux")]
        if let Some(handle) = &self.handle {
            use rustix::fs::{AtFlags, FileType, statat};
            let status =
                statat(handle, name, AtFlags::SYMLINK_NOFOLLOW | AtFlags::EMPTY_PATH).ok()?;
            return Some(Status {
                modified: joined(status.st_mtime, status.st_mtime_nsec),
                changed: joined(status.st_ctime, status.st_ctime_nsec),
                inode: status.st_ino,
                size: status.st_size as u64,
                has_other_names: FileType::from_raw_mode(status.st_mode).is_file()
                    && status.st_nlink > 1,
            });
        }
        status_of(&self.path.join(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_vouches_only_once_the_clock_has_moved_on() {
        let status = tempfile::tempfile().unwrap().metadata().unwrap();
        let written = status.modified().unwrap();
        let vouches_at = |now| Stamp::of(&status, now).vouches_for(Stamp::of(&status, now));
        assert!(!vouches_at(written - COARSE_TICK));
        assert!(!vouches_at(written + FINE_TICK / 2));
        assert!(vouches_at(written + 2 * COARSE_TICK));
    }

    #[test]
    fn a_rewrite_that_keeps_the_size_and_the_time_changes_the_status() {
        let directory = tempfile::tempdir().unwrap();
        let (path, folder) = (directory.path().join("a"), Folder::open(directory.path()));
        let digest_with = |text| {
            std::thread::sleep(FINE_TICK);
            std::fs::write(&path, text).unwrap();
            let file = std::fs::File::options().write(true).open(&path).unwrap();
            file.set_modified(UNIX_EPOCH + Duration::from_secs(1 << 30)).unwrap();
            drop(file);
            folder.status("a").unwrap().digest()
        };
        assert_ne!(digest_with("old"), digest_with("new"));
    }

    #[cfg(unix)]
    #[test]
    fn an_open_directory_gives_the_same_status() {
        let directory = tempfile::tempdir().unwrap();
        std::fs::write(directory.path().join("a"), "text").unwrap();
        for name in ["", "a"] {
            let status = Folder::open(directory.path()).status(name).unwrap();
            assert_eq!(
                status.digest(),
                status_digest(&directory.path().join(name).metadata().unwrap())
            );
        }
    }
}
