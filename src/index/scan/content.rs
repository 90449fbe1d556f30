//! Tells what a file of the worktree holds.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bstr::ByteSlice;
use xxhash_rust::xxh3::xxh3_64;

use crate::error::Result;
use crate::git::{HashKind, Id};
use crate::lang::{Dialect, MAX_FILE_BYTES};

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
            blob_with_lf: converts
                .then(|| hash.blob_id(&bytes.replace("\r\n", "\n")))
                .transpose()?,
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
