//! The facts of installed files, cached by content. They never enter a segment or a snapshot.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::facts::Facts;
use crate::index::cache::location::Location;
use crate::index::cache::unfinished_file;
use crate::lang::Dialect;

pub const FOLDER: &str = "installed";

pub struct Blocks {
    readable: Vec<PathBuf>,
    writable: Option<PathBuf>,
}

impl Blocks {
    pub fn at(location: &Location) -> Self {
        let readable = location.readable().map(|it| it.join(FOLDER)).collect();
        Self { readable, writable: location.writable().map(|it| it.join(FOLDER)) }
    }

    /// A block that [`Facts::open`] accepts.
    pub fn of(&self, dialect: Dialect, source: &[u8]) -> Vec<u8> {
        let name = format!("{:032x}.{}", xxh3_128(source), dialect.number());
        self.readable.iter().find_map(|folder| read(&folder.join(&name))).unwrap_or_else(|| {
            let block = dialect.extract(source);
            // One that cannot be kept is only slower next time.
            self.writable.as_ref().and_then(|folder| write(folder, &name, &block));
            block
        })
    }
}

/// `None` if it is missing or damaged.
fn read(path: &Path) -> Option<Vec<u8>> {
    let mut block = fs::read(path).ok()?;
    let checksum = u64::from_le_bytes(*block.last_chunk()?);
    block.truncate(block.len() - size_of::<u64>());
    (checksum == xxh3_64(&block) && Facts::open(&block).is_ok()).then_some(block)
}

fn write(folder: &Path, name: &str, block: &[u8]) -> Option<()> {
    fs::create_dir_all(folder).ok()?;
    let mut file = unfinished_file(folder).ok()?;
    file.write_all(&[block, &xxh3_64(block).to_le_bytes()].concat()).ok()?;
    file.persist(folder.join(name)).ok().map(drop)
}
