//! From the directories of a scan to the files of a view.

use rayon::prelude::*;

use super::file::File;
use crate::index::cache::state::State;
use crate::index::scan::{Directory, ScannedFile};
use crate::lang::generic::Grammars;
use crate::store::Listing;

/// One directory in both listings of `HEAD`.
type Head<'a> = [Option<&'a Listing>; 2];

/// Files of one directory that are neighbours in the order of paths.
struct Run<'a> {
    prefix: String,
    files: &'a [ScannedFile],
    head: Head<'a>,
}

impl State {
    /// Sorted by path.
    pub fn worktree_files(&self, grammars: &Grammars) -> Vec<File> {
        let (head, mut runs) = ([&self.head, &self.head_unshared].map(Option::as_ref), Vec::new());
        add_runs(&self.table.root, head, String::new(), &mut runs);
        runs.par_iter()
            .with_min_len(256)
            .flat_map_iter(|run| run.files.iter().filter_map(|file| run.file(file, grammars)))
            .collect()
    }
}

fn add_runs<'a>(directory: &'a Directory, head: Head<'a>, prefix: String, runs: &mut Vec<Run<'a>>) {
    let filled = directory
        .directories
        .iter()
        .filter(|inner| !inner.files.is_empty() || !inner.directories.is_empty());
    // Among paths, a directory stands where its name and a slash do.
    let mut inner: Vec<_> =
        filled.map(|inner| ([prefix.as_str(), &inner.name, "/"].concat(), inner)).collect();
    inner.sort_by(|a, b| a.0.cmp(&b.0));
    let mut rest = &directory.files[..];
    for (path, inner) in inner {
        let count = rest.partition_point(|file| *file.name < path[prefix.len()..]);
        let files = rest.split_off(..count).unwrap_or_default();
        runs.extend((count > 0).then(|| Run { prefix: prefix.clone(), files, head }));
        add_runs(inner, head.map(|head| head?.directory(&inner.name)), path, runs);
    }
    runs.push(Run { prefix, files: rest, head });
}

impl Run<'_> {
    fn file(&self, file: &ScannedFile, grammars: &Grammars) -> Option<File> {
        let (content, dialect) = (file.content?, file.dialect(&self.prefix, grammars)?);
        let in_head = self
            .head
            .iter()
            .find_map(|head| (*head)?.file(&file.name))
            .map(|listed| listed.key.blob);
        Some(File::on_disk([self.prefix.as_str(), &file.name].concat(), dialect, content, in_head))
    }
}
