//! Keeps the last few answers about the whole graph, each under a digest of all that it depends on.

use std::fs;
use std::io::Write;
use std::path::Path;

use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::error::Result;
use crate::index::cache::{files_with_extension, unfinished_file};
use crate::index::scan::stamp::Stamp;
use crate::index::scoped::Gate;
use crate::index::{View, Workspace};
use crate::resolve::Files;

const EXTENSION: &str = "answer";
const MOST_KEPT: usize = 12;

/// What an answer reads beside the view.
#[derive(Clone, Copy, PartialEq)]
pub enum Reads {
    Graph,
    /// The other files, and the history.
    Everything,
}

/// `None` if it is missing or damaged.
fn read(path: &Path) -> Option<String> {
    let stored = fs::read(path).ok()?;
    let (checksum, text) = stored.split_first_chunk()?;
    (u64::from_le_bytes(*checksum) == xxh3_64(text))
        .then(|| String::from_utf8_lossy(text).into_owned())
}

impl View {
    /// What `answer` gives. `question` must tell it from every other answer about the same files.
    pub fn remembered(
        &self,
        workspace: &Workspace,
        question: &str,
        reads: Reads,
        answer: impl FnOnce() -> Result<String>,
    ) -> Result<String> {
        let location = self.cache().location();
        let whole = self.unscoped();
        // What is withheld changes an answer too, and so does the tier of a file that is not indexed.
        let scope = workspace.gate().map(Gate::rules);
        let question = format!("{scope:?} {question}");
        let Some(digest) = whole.digest(&workspace.unscoped(), &question, reads)? else {
            return answer();
        };
        let name = format!("{digest:032x}.{EXTENSION}");
        if let Some(text) = location.readable().find_map(|directory| read(&directory.join(&name))) {
            return Ok(text);
        }

        let text = answer()?;
        let Some(directory) = location.writable() else { return Ok(text) };
        let mut kept = files_with_extension(directory, EXTENSION);
        kept.sort_by_cached_key(|path| {
            std::cmp::Reverse(path.metadata().and_then(|status| status.modified()).ok())
        });
        kept.iter().skip(MOST_KEPT).for_each(|path| drop(fs::remove_file(path)));
        // An answer that rests on damage is about to be made again. One that cannot be kept is only slower next time.
        if !self.is_outdated()
            && whole.files().into_iter().all(|file| whole.facts(file).is_some())
            && let Ok(mut file) = unfinished_file(directory)
        {
            let written = file
                .write_all(&[&xxh3_64(text.as_bytes()).to_le_bytes(), text.as_bytes()].concat());
            written.ok().and_then(|()| file.persist(directory.join(name)).ok());
        }
        Ok(text)
    }

    /// `None` if a file changed too recently to tell a further change.
    fn digest(&self, workspace: &Workspace, question: &str, reads: Reads) -> Result<Option<u128>> {
        let mut digest = Xxh3::new();
        let program = std::env::current_exe()
            .and_then(fs::metadata)
            .map(|status| crate::index::scan::stamp::status_digest(&status))
            .ok();
        let Some(installed) = self.digest_of_installed() else { return Ok(None) };
        let overlay = self.overlay().stamp();
        digest.update(format!("{program:?} {overlay:?} {installed:?} {question}").as_bytes());
        for file in self.files() {
            digest.update(self.path(file).as_bytes());
            digest.update(self.key(file).blob.bytes());
            digest.update(&self.dialect(file).grammar_digest().to_le_bytes());
        }
        if reads == Reads::Everything {
            digest.update(format!("{:?}", self.summary().commit).as_bytes());
            if workspace.revision()?.is_none() {
                let (now, paths) =
                    (std::time::SystemTime::now(), workspace.searched_files()?.paths);
                let others = paths.par_iter().filter(|path| self.find(path).is_none());
                let stamps: Vec<_> = others
                    .map(|path| {
                        (
                            path,
                            workspace
                                .root()
                                .join(path)
                                .metadata()
                                .map(|status| Stamp::of(&status, now))
                                .unwrap_or_default(),
                        )
                    })
                    .collect();
                for (path, stamp) in stamps {
                    let Some(stamp) = stamp.vouching() else { return Ok(None) };
                    digest.update(path.as_bytes());
                    digest.update(&stamp.to_le_bytes());
                }
            }
        }
        Ok(Some(digest.digest128()))
    }
}
