//! A shard: a git blob with the facts of a few files of one directory.
//!
//! A shard may come from a teammate, so nothing in it is used before it is checked.

use rkyv::rancor::Failure;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::columns;
use super::listing::ListedFile;
use crate::error::{Context, Result};
use crate::facts::{Damaged, Facts};
use crate::git::{Blob, EntryKind, Id, ObjectWriter, Objects, TreeEntry};
use crate::lang::Dialect;

/// A directory is split until its shards hold at most this many files on average. A commit rewrites
/// a whole shard, and much smaller ones compress badly.
const FILES_PER_SHARD: usize = 16;

/// A larger shard is not even inflated. Linux's headers of registers make one of 79 MB.
const MAX_SHARD_BYTES: u64 = 256 << 20;

/// Hosts refuse a blob of over 100 MB, so a shard that is larger than this is a tree of such pieces.
const PIECE_BYTES: usize = 32 << 20;

/// All that a block of facts depends on, within one version.
#[derive(
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    rkyv::Archive,
    rkyv::Serialize,
    rkyv::Deserialize,
    rkyv::Portable,
    rkyv::bytecheck::CheckBytes,
)]
#[rkyv(as = Self)]
#[bytecheck(crate = rkyv::bytecheck)]
#[repr(C)]
pub struct Key {
    pub blob: Id,
    dialect: u8,
    /// See [`Dialect::grammar_digest`].
    grammar: [u8; 4],
}

impl Key {
    pub fn built_in_dialect(&self) -> Option<Dialect> {
        (self.grammar == [0; 4]).then_some(Dialect::of_number(self.dialect))
    }

    pub fn new(blob: Id, dialect: Dialect) -> Self {
        Self { blob, dialect: dialect.number(), grammar: dialect.grammar_digest().to_le_bytes() }
    }
}

/// In the order of the files' names.
#[derive(rkyv::Archive, rkyv::Serialize)]
struct Shard {
    files: Vec<ShardFile>,
}

#[derive(rkyv::Archive, rkyv::Serialize)]
struct ShardFile {
    key: Key,
    /// The xxh3 of `block`.
    checksum: u64,
    /// As [`columns::encode`] leaves it.
    block: Vec<u8>,
}

/// The files of one directory, shard by shard. A shard may be left with none.
pub(super) fn split(files: &[ListedFile]) -> Vec<Vec<Key>> {
    let mut shards = vec![Vec::new(); files.len().div_ceil(FILES_PER_SHARD).next_power_of_two()];
    let count = shards.len();
    for file in files {
        shards[number_for(&file.name, count)].push(file.key);
    }
    shards
}

/// Which of a directory's `count` shards holds the file of this name.
pub(super) fn number_for(name: &str, count: usize) -> usize {
    (xxh3_64(name.as_bytes()) % count as u64) as usize
}

pub(super) fn encode<'b>(
    keys: &[Key],
    block_of: impl Fn(Key) -> Result<&'b [u8]>,
) -> Result<Vec<u8>> {
    let files = keys.iter().map(|&key| {
        let block = columns::encode(block_of(key)?).cannot(|| "encode a shard")?;
        Ok(ShardFile { key, checksum: xxh3_64(&block), block })
    });
    let shard = Shard { files: files.collect::<Result<_>>()? };

    // A buffer that grows by doubling would hold a large shard up to three times.
    let room = shard.files.iter().map(|file| file.block.len() + size_of::<ArchivedShardFile>());
    let buffer = Vec::with_capacity(room.sum::<usize>() + size_of::<ArchivedShard>());
    rkyv::api::high::to_bytes_in::<_, Failure>(&shard, buffer).cannot(|| "encode a shard")
}

pub(super) fn write(writer: &ObjectWriter<'_>, encoded: &[u8]) -> Result<(EntryKind, Id)> {
    if encoded.len() <= PIECE_BYTES {
        return Ok((EntryKind::File, writer.blob(encoded)?));
    }
    let pieces = encoded.chunks(PIECE_BYTES).enumerate().map(|(number, piece)| {
        let name = format!("{number:03}").into();
        Ok(TreeEntry { name, kind: EntryKind::File, id: writer.blob(piece)? })
    });
    Ok((EntryKind::Directory, writer.tree(pieces.collect::<Result<_>>()?)?))
}

/// The blocks of a shard that should hold exactly the files `expected`, in that order.
pub fn read_shard(
    objects: &Objects,
    id: Id,
    expected: &[Key],
) -> std::result::Result<Vec<Vec<u8>>, Damaged> {
    let (keys, blocks): (Vec<_>, _) = blocks_in(objects, id)?.into_iter().unzip();
    if keys == expected { Ok(blocks) } else { Err(Damaged) }
}

/// The blocks of a shard, each under the key that the shard claims for it.
pub fn blocks_in(objects: &Objects, id: Id) -> std::result::Result<Blocks, Damaged> {
    decode(&bytes_of(objects, id)?.1)
}

/// A shard that somebody else wrote.
pub struct FetchedShard {
    /// `None` if it came in pieces.
    blob: Option<Vec<u8>>,
    /// See [`blocks_in`].
    pub blocks: Blocks,
}

impl FetchedShard {
    pub fn read(objects: &Objects, id: Id) -> std::result::Result<Self, Damaged> {
        let (kind, bytes) = bytes_of(objects, id)?;
        Ok(Self { blocks: decode(&bytes)?, blob: (kind == EntryKind::File).then_some(bytes) })
    }

    pub fn by_key(&self) -> FxHashMap<Key, &[u8]> {
        self.blocks.iter().map(|(key, block)| (*key, block.as_slice())).collect()
    }

    /// Its keys, if we would write its blocks as the very same blob. To tell that takes encoding them again.
    pub fn keys_if_as_ours(&self) -> Option<Vec<Key>> {
        let keys: Vec<_> = self.blocks.iter().map(|&(key, _)| key).collect();
        let (by_key, blob) = (self.by_key(), self.blob.as_ref()?);
        encode(&keys, |key| Ok(by_key[&key])).is_ok_and(|ours| ours == *blob).then_some(keys)
    }
}

type Blocks = Vec<(Key, Vec<u8>)>;

fn bytes_of(objects: &Objects, id: Id) -> std::result::Result<(EntryKind, Vec<u8>), Damaged> {
    match objects.blob(id, PIECE_BYTES as u64) {
        Ok(Blob::Bytes(bytes)) => return Ok((EntryKind::File, bytes)),
        Ok(_) => return Err(Damaged),
        Err(_) => {}
    }

    let mut bytes = Vec::new();
    for piece in objects.tree(id).map_err(|_| Damaged)? {
        let room = MAX_SHARD_BYTES - bytes.len() as u64;
        let Ok(Blob::Bytes(piece)) = objects.blob(piece.id, room) else { return Err(Damaged) };
        bytes.extend(piece);
    }
    Ok((EntryKind::Directory, bytes))
}

pub(super) fn decode(bytes: &[u8]) -> std::result::Result<Blocks, Damaged> {
    let shard = rkyv::access::<ArchivedShard, Failure>(bytes).map_err(|_| Damaged)?;
    let checked = shard.files.iter().map(|file| {
        let block = columns::decode(&file.block)?;
        let is_sound = xxh3_64(&file.block) == file.checksum
            && Dialect::of_number(file.key.dialect).may_give(Facts::open(&block)?);
        if is_sound { Ok((file.key, block)) } else { Err(Damaged) }
    });
    checked.collect()
}

/// The same shard, with each checksum made to fit its block.
#[cfg(any(fuzzing, test))]
pub(super) fn with_checksums(bytes: &[u8]) -> Vec<u8> {
    let mut repaired = bytes.to_vec();
    for file in
        rkyv::access::<ArchivedShard, Failure>(bytes).iter().flat_map(|shard| shard.files.iter())
    {
        let at = (&raw const file.checksum).addr() - bytes.as_ptr().addr();
        repaired[at..at + 8].copy_from_slice(&xxh3_64(&file.block).to_le_bytes());
    }
    repaired
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::git::{Packing, Repository};

    #[test]
    fn a_shard_that_a_host_might_refuse_is_stored_in_pieces() {
        let directory = tempfile::tempdir().unwrap();
        let mut git = std::process::Command::new("git");
        assert!(git.args(["init", "-q"]).current_dir(&directory).status().unwrap().success());
        let repository = Repository::discover(directory.path()).unwrap().unwrap();
        let writer = repository.writer(Packing::Loose).unwrap();

        let mut encoded = vec![0; PIECE_BYTES];
        for kind in [EntryKind::File, EntryKind::Directory] {
            let (written, id) = write(&writer, &encoded).unwrap();
            let read = bytes_of(&repository.objects(), id).ok().unwrap();
            assert!(written == kind && read.0 == kind && read.1 == encoded);
            encoded.push(1);
        }
    }
}
