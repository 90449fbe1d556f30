//! Streams objects into one pack, and writes its index.
//!
//! The gix writers start from objects that are already stored, or read a finished pack back to index
//! it. Here each object is hashed and compressed once, on the thread that made it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use gix::objs::Kind;
use gix::odb::pack::data::{Version, entry::Header, header};
use gix::zlib::{Compression, stream::deflate};

use super::{HashKind, Id};

/// `git gc` clears away names that start like these. Being fixed, they cannot pile up after kills.
const UNFINISHED_PACK: &str = "tmp_pack_codegraph";
const UNFINISHED_INDEX: &str = "tmp_idx_codegraph";

/// In an index, an offset with this bit is a position in the table of 64-bit offsets.
const LARGE_OFFSET: u32 = 1 << 31;

pub struct PackWriter {
    directory: PathBuf,
    hash: HashKind,
    body: Mutex<Body>,
}

struct Body {
    file: File,
    len: u64,
    placed: BTreeMap<Id, Placed>,
}

struct Placed {
    offset: u64,
    crc: u32,
}

impl PackWriter {
    pub fn create(directory: PathBuf, hash: HashKind) -> io::Result<Self> {
        fs::create_dir_all(&directory)?;
        let mut file = replace(&directory.join(UNFINISHED_PACK))?;
        let header = header::encode(Version::V2, 0);
        file.write_all(&header)?;
        Ok(Self {
            directory,
            hash,
            body: Mutex::new(Body { file, len: header.len() as u64, placed: BTreeMap::new() }),
        })
    }

    pub fn add(&self, id: Id, kind: Kind, bytes: &[u8]) -> io::Result<()> {
        let header = match kind {
            Kind::Blob => Header::Blob,
            Kind::Tree => Header::Tree,
            Kind::Commit => Header::Commit,
            Kind::Tag => Header::Tag,
        };
        let mut entry = Vec::new();
        header.write_to(bytes.len() as u64, &mut entry)?;
        let mut compressor = deflate::Write::new(entry, Compression::BEST_SPEED);
        compressor.write_all(bytes)?;
        compressor.flush()?;
        let entry = compressor.into_inner();
        let crc = crc32fast::hash(&entry);

        let body = &mut *self.body.lock().unwrap_or_else(PoisonError::into_inner);
        if let Entry::Vacant(vacant) = body.placed.entry(id) {
            body.file.write_all(&entry)?;
            vacant.insert(Placed { offset: body.len, crc });
            body.len += entry.len() as u64;
        }
        Ok(())
    }

    /// Git sees a pack once its index is there, so that is renamed last.
    pub fn finish(self) -> io::Result<()> {
        let body = &mut *self.body.lock().unwrap_or_else(PoisonError::into_inner);
        body.file.rewind()?;
        body.file.write_all(&header::encode(Version::V2, body.placed.len() as u32))?;
        body.file.rewind()?;
        let checksum = self.digest(&body.file)?;
        body.file.write_all(checksum.bytes())?;
        body.file.sync_data()?;

        let index = encode_index(&body.placed, checksum);
        let mut index_file = replace(&self.directory.join(UNFINISHED_INDEX))?;
        index_file.write_all(&index)?;
        index_file.write_all(self.digest(index.as_slice())?.bytes())?;
        index_file.sync_data()?;

        for (unfinished, extension) in [(UNFINISHED_PACK, "pack"), (UNFINISHED_INDEX, "idx")] {
            fs::rename(
                self.directory.join(unfinished),
                self.directory.join(format!("pack-{checksum}.{extension}")),
            )?;
        }
        Ok(())
    }

    fn digest(&self, mut bytes: impl Read) -> io::Result<Id> {
        let mut hasher = gix::hash::hasher(self.hash.0);
        let mut buffer = vec![0; 1 << 16];
        loop {
            match bytes.read(&mut buffer)? {
                0 => {
                    return Ok(Id::of(
                        &hasher
                            .try_finalize()
                            .map_err(|error| io::Error::other(error.to_string()))?,
                    ));
                }
                len => hasher.update(&buffer[..len]),
            }
        }
    }
}

impl Drop for PackWriter {
    fn drop(&mut self) {
        for unfinished in [UNFINISHED_PACK, UNFINISHED_INDEX] {
            // After a success there is nothing to remove.
            let _ = fs::remove_file(self.directory.join(unfinished));
        }
    }
}

fn replace(path: &Path) -> io::Result<File> {
    let _ = fs::remove_file(path);
    File::create_new(path)
}

/// Version 2 of the pack index, less its own checksum.
fn encode_index(placed: &BTreeMap<Id, Placed>, pack_checksum: Id) -> Vec<u8> {
    let mut index = b"\xfftOc\0\0\0\x02".to_vec();
    let first_bytes: Vec<u8> = placed.keys().map(|id| id.bytes()[0]).collect();
    for byte in 0..=u8::MAX {
        index.extend((first_bytes.partition_point(|&first| first <= byte) as u32).to_be_bytes());
    }
    index.extend(placed.keys().flat_map(Id::bytes));
    index.extend(placed.values().flat_map(|object| object.crc.to_be_bytes()));
    let mut large_offsets = Vec::new();
    for object in placed.values() {
        let small = u32::try_from(object.offset).ok().filter(|&offset| offset < LARGE_OFFSET);
        let field = small.unwrap_or_else(|| {
            large_offsets.push(object.offset);
            LARGE_OFFSET | (large_offsets.len() as u32 - 1)
        });
        index.extend(field.to_be_bytes());
    }
    index.extend(large_offsets.iter().flat_map(|offset| offset.to_be_bytes()));
    index.extend(pack_checksum.bytes());
    index
}
