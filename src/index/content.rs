//! Tells what a file of the worktree holds, and whether that can have changed.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use bstr::ByteSlice;
use xxhash_rust::xxh3::xxh3_64;

use crate::error::Result;
use crate::git::{HashKind, Id};
use crate::lang::{Dialect, MAX_FILE_BYTES};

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
    pub fn of(status: &Metadata, now: SystemTime) -> Self {
        let changed = change_time_and_inode(status).map_or_else(|| status.modified().unwrap_or(now), |(time, _)| time);
        let tick = if nanoseconds(changed).is_multiple_of(1_000_000_000) { COARSE_TICK } else { FINE_TICK };
        if now.duration_since(changed).is_ok_and(|age| age > tick) {
            Self(status_digest(status))
        } else {
            Self::default()
        }
    }

    pub fn vouching(self) -> Option<u64> {
        (self != Self::default()).then_some(self.0)
    }

    /// Whether nothing changed between this stamp and the later one.
    pub fn vouches_for(self, later: Self) -> bool {
        self == later && self != Self::default()
    }
}

/// A digest of the size, the inode and the times.
pub fn status_digest(status: &Metadata) -> u64 {
    let modified = status.modified().unwrap_or(UNIX_EPOCH);
    let (changed, inode) = change_time_and_inode(status).unwrap_or((modified, 0));
    let fields = [nanoseconds(modified), nanoseconds(changed), inode, status.len()];
    xxh3_64(fields.map(u64::to_le_bytes).as_flattened())
}

fn nanoseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}

/// Whether the file can be changed through a name in another directory.
#[cfg(unix)]
pub fn has_other_names(status: &Metadata) -> bool {
    status.is_file() && std::os::unix::fs::MetadataExt::nlink(status) > 1
}

#[cfg(not(unix))]
pub fn has_other_names(_: &Metadata) -> bool {
    false
}

/// Unlike the time of modification, no program can set this time back.
#[cfg(unix)]
fn change_time_and_inode(status: &Metadata) -> Option<(SystemTime, u64)> {
    use std::os::unix::fs::MetadataExt;
    let since = Duration::new(status.ctime().try_into().ok()?, status.ctime_nsec().try_into().ok()?);
    Some((UNIX_EPOCH.checked_add(since)?, status.ino()))
}

#[cfg(not(unix))]
fn change_time_and_inode(_: &Metadata) -> Option<(SystemTime, u64)> {
    None
}

/// The bytes of a file; `None` if it is over the size limit.
pub fn read_within_limit(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let file = File::open(path)?;
    let len = file.metadata()?.len();
    if len > MAX_FILE_BYTES {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(len as usize + 1);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(Some(bytes).filter(|bytes| bytes.len() as u64 <= MAX_FILE_BYTES))
}

/// Identifies the bytes of a file. The default stands for every file over the size limit.
#[derive(Clone, Copy, Default, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Content {
    /// See [`Self::checksum`].
    pub checksum: u64,
    pub blob: Id,
    /// The blob that git stores if it turns CRLF into LF. Both have the same facts.
    blob_with_lf: Option<Id>,
    /// The number of the dialect that its shebang names.
    pub script: Option<u8>,
}

impl Content {
    pub fn of(bytes: Option<&[u8]>, hash: HashKind) -> Result<Self> {
        let Some(bytes) = bytes else { return Ok(Self::default()) };
        // Git converts no file with a lone CR or a NUL, and there the lines could differ.
        let converts = bytes.contains(&b'\r')
            && !bytes.contains(&0)
            && memchr::memchr_iter(b'\r', bytes).all(|at| bytes.get(at + 1) == Some(&b'\n'));
        Ok(Self {
            checksum: Self::checksum(Some(bytes)),
            blob: hash.blob_id(bytes)?,
            blob_with_lf: converts.then(|| hash.blob_id(&bytes.replace("\r\n", "\n"))).transpose()?,
            script: Dialect::of_script(bytes).map(Dialect::number),
        })
    }

    /// Tells whether a file still holds the same bytes, far faster than its blob id does.
    pub fn checksum(bytes: Option<&[u8]>) -> u64 {
        bytes.map_or(0, xxh3_64)
    }

    pub fn is_too_large(&self) -> bool {
        *self == Self::default()
    }

    /// The blobs of which these bytes can be a checkout, their own first.
    pub fn blobs(self) -> impl Iterator<Item = Id> {
        std::iter::once(self.blob).chain(self.blob_with_lf)
    }

    /// Whether a checkout of `blob` can have written these bytes.
    pub fn is_checkout_of(&self, blob: Id) -> bool {
        self.blob == blob || self.blob_with_lf == Some(blob)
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
    fn only_a_conversion_that_keeps_the_lines_counts_as_a_checkout() {
        let hash = HashKind::default();
        let is_checkout = |file: &[u8], blob: &[u8]| {
            Content::of(Some(file), hash).unwrap().is_checkout_of(hash.blob_id(blob).unwrap())
        };
        assert!(is_checkout(b"a\r\nb\n", b"a\nb\n"));
        assert!(is_checkout(b"a\r\n", b"a\r\n"));
        assert!(!is_checkout(b"a\r\r\n", b"a\r\n"));
    }
}
