//! Saves what a command made. It replaces nothing but what the same command made earlier.

use std::fs::{self, File, FileType};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use crate::disk::{self, NewFile};
use crate::error::{Context, Error, Result};
use crate::lang::Dialect;

/// Each of our formats says within so many bytes who wrote it.
const HEAD_BYTES: u64 = 16 << 10;

/// `is_ours` is given the start of the file that is there.
pub fn write(path: &Path, bytes: &[u8], is_ours: fn(&[u8]) -> bool) -> Result<()> {
    let writing = || format!("write {}", path.display());
    let refuse = |what: &str| {
        Err(Error::new(format!("{} {what}, so it is left as it is", path.display()))
            .hint("name another file, or delete that one first"))
    };

    match path.metadata() {
        // A cloned repository could otherwise have us create a file anywhere.
        Err(error) if error.kind() == ErrorKind::NotFound && path.is_symlink() => {
            refuse("is a link to nothing")
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {
            disk::replace(path, bytes, NewFile::Data).cannot(writing)
        }
        Err(error) => Err(error).cannot(writing),
        Ok(status) if is_stream(status.file_type()) => fs::write(path, bytes).cannot(writing),
        Ok(status) if !status.is_file() => refuse("is not a file"),
        Ok(_) if !is_replaceable(path, is_ours).cannot(writing)? => {
            refuse("is not this command's earlier output")
        }
        // The link stays. It may be `/dev/stdout`, of which the shell holds the file open.
        Ok(_) if path.is_symlink() => fs::write(path, bytes).cannot(writing),
        Ok(_) => disk::replace(path, bytes, NewFile::Data).cannot(writing),
    }
}

fn is_replaceable(path: &Path, is_ours: fn(&[u8]) -> bool) -> io::Result<bool> {
    let mut head = Vec::new();
    File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;

    // `mktemp` makes an empty file to be filled. An empty `__init__.py` is source all the same.
    let dialect = || Dialect::of_path(&disk::resolve(path).to_string_lossy());
    let is_source = || dialect().is_some_and(|dialect| !dialect.is_markup());
    Ok(if head.is_empty() { !is_source() } else { is_ours(&head) })
}

/// A pipe or a terminal holds nothing that could be lost.
#[cfg(unix)]
fn is_stream(kind: FileType) -> bool {
    use std::os::unix::fs::FileTypeExt;

    kind.is_fifo() || kind.is_char_device()
}

#[cfg(not(unix))]
fn is_stream(_: FileType) -> bool {
    false
}
