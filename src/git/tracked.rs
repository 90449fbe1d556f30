//! Tells which paths git's index holds.

use gix::index::entry::Flags;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Repository, failure};
use crate::error::Result;

pub struct Tracked(pub(super) gix::index::State);

impl Repository {
    pub fn tracked(&self) -> Result<Tracked> {
        if !self.index_file.exists() {
            return Ok(Tracked(gix::index::State::new(self.hash.0)));
        }
        // Git does not verify the checksum on reading either.
        let index = gix::index::File::at(&self.index_file, self.hash.0, true, Default::default());
        Ok(Tracked(index.map_err(|error| failure("read git's index", &error))?.into()))
    }
}

impl Tracked {
    pub fn has_file(&self, path: &[u8]) -> bool {
        self.first_from(path) == Some(path)
    }

    pub fn has_directory(&self, path: &[u8]) -> bool {
        let prefix = [path, b"/"].concat();
        self.first_from(&prefix).is_some_and(|first| first.starts_with(&prefix))
    }

    /// The files and directories in the directory `prefix`, which is empty or ends in a slash.
    pub fn names_in(&self, prefix: &str) -> FxHashSet<&str> {
        let (prefix, mut names) = (prefix.as_bytes(), FxHashSet::default());
        let mut next = self.first_from(prefix);
        while let Some(below) = next.and_then(|path| path.strip_prefix(prefix)) {
            let name = below.split(|&byte| byte == b'/').next().unwrap_or(below);
            names.extend(str::from_utf8(name));

            // `0` follows the slash, so this skips all that a directory holds.
            let end: &[u8] = if name == below && !name.is_empty() { b"\0" } else { b"0" };
            next = self.first_from(&[prefix, name, end].concat());
        }
        names
    }

    /// Of the paths, whatever their content.
    pub fn digest(&self) -> u64 {
        self.0
            .entries()
            .iter()
            .fold(0, |digest, entry| xxh3_64_with_seed(entry.path(&self.0), digest))
    }

    /// What a sparse checkout leaves out, sorted: files, and directories with a final slash.
    pub fn left_out(&self) -> impl Iterator<Item = &str> {
        let entries =
            self.0.entries().iter().filter(|entry| entry.flags.contains(Flags::SKIP_WORKTREE));
        entries.filter_map(|entry| str::from_utf8(entry.path(&self.0)).ok())
    }

    pub fn submodules(&self) -> impl Iterator<Item = &str> {
        let entries = self.0.entries().iter().filter(|entry| entry.mode.is_submodule());
        entries.filter_map(|entry| str::from_utf8(entry.path(&self.0)).ok())
    }

    fn first_from(&self, path: &[u8]) -> Option<&[u8]> {
        let entries = self.0.entries();
        let first = entries.partition_point(|entry| **entry.path(&self.0) < *path);
        entries.get(first).map(|entry| &**entry.path(&self.0))
    }
}
