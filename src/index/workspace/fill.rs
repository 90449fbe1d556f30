//! Puts missing blocks into the cache: from shards where a snapshot has them, else by parsing.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::file::{File, Origin};
use crate::error::Result;
use crate::facts::ProblemKind;
use crate::git::{Blob, Id, Objects, Repository};
use crate::index::cache::{Cache, WriteLock};
use crate::index::scan::content::{Content, read_within_limit};
use crate::lang::generic::Grammars;
use crate::lang::{Dialect, MAX_FILE_BYTES};
use crate::ration::Ration;
use crate::store::{Key, Snapshot, read_shard};

/// How far a long update has come, in files.
#[derive(Clone, Copy)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

/// In bytes of source. Dense code of this size makes the largest tree that the parser's limits allow.
static PARSING: Ration = Ration::new(2 << 20);

/// `None` stands for a file over the size limit.
pub fn extract(dialect: Dialect, bytes: Option<&[u8]>) -> Vec<u8> {
    match bytes {
        Some(bytes) => PARSING.run(bytes.len(), || dialect.extract(bytes)),
        None => dialect.skipped(ProblemKind::TooLarge),
    }
}

/// `None` if this clone lacks the blob.
pub fn extract_blob(objects: &Objects, dialect: Dialect, blob: Id) -> Result<Option<Vec<u8>>> {
    Ok(match objects.blob(blob, MAX_FILE_BYTES)? {
        Blob::Bytes(bytes) => Some(extract(dialect, Some(&bytes))),
        Blob::TooLarge => Some(extract(dialect, None)),
        Blob::Missing => None,
    })
}

/// Copies the blocks of `wanted` files that `snapshot` has. Returns whether all that it read was sound.
pub fn from_shards(
    cache: &mut Cache,
    lock: &WriteLock,
    repository: &Repository,
    snapshot: &Snapshot,
    wanted: &[File],
) -> Result<bool> {
    let count = wanted.len();
    let mut wanted: FxHashSet<Key> = wanted.iter().map(|file| file.key).collect();
    let Ok(shards) = snapshot.shards_with(&repository.objects(), &|key| wanted.contains(key))
    else {
        return Ok(false);
    };
    // Equal files lie in many shards, and only the first gives the block.
    let claim = |(id, keys): (_, Vec<Key>)| {
        (id, keys.iter().map(|key| wanted.remove(key)).collect::<Vec<_>>(), keys)
    };
    let shards: Vec<_> = shards.into_iter().map(claim).collect();

    let appender = cache.appender(lock, count);
    let copied = shards.par_iter().map_init(
        || repository.objects(),
        |objects, (id, claimed, keys)| {
            let Ok(blocks) = read_shard(objects, *id, keys) else { return Ok(false) };
            let mut taken = keys.iter().zip(blocks).zip(claimed).filter(|(_, claimed)| **claimed);
            taken.try_for_each(|((&key, block), _)| appender.add(key, &block)).map(|()| true)
        },
    );
    let is_sound = copied.try_reduce(|| true, |a, b| Ok(a && b))?;
    appender.finish()?;
    cache.reload()?;
    Ok(is_sound)
}

/// Where the bytes of files come from, and what can read them.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub root: &'a Path,
    pub repository: Option<&'a Repository>,
    pub grammars: &'a Grammars,
}

/// What became of a file that had to be parsed.
pub enum Parsed {
    Done,
    /// It changed after the scan, and the cache has the facts of what it holds now.
    Changed(Content),
    /// It vanished after the scan, or this clone lacks its blob.
    Unavailable,
}

/// Parses the files, and tells what became of each.
pub fn from_source<'a>(
    cache: &mut Cache,
    lock: &WriteLock,
    sources: Sources<'_>,
    files: &'a [File],
    progress: Option<&(dyn Fn(Progress) + Sync)>,
) -> Result<Vec<(&'a File, Parsed)>> {
    let _stage = tracing::debug_span!("parse", files = files.len()).entered();
    let appender = cache.appender(lock, files.len());
    let done = AtomicUsize::new(0);
    let parse = |objects: &mut Option<Objects>, file: &'a File| {
        let (outcome, bytes) = read(sources, objects, file)?;
        match &outcome {
            Parsed::Done => appender.add(file.key, &extract(file.dialect, bytes.as_deref()))?,
            Parsed::Changed(now) => appender
                .add(Key::new(now.blob, file.dialect), &extract(file.dialect, bytes.as_deref()))?,
            Parsed::Unavailable => {}
        }
        if let Some(progress) = progress {
            progress(Progress { done: done.fetch_add(1, Relaxed) + 1, total: files.len() });
        }
        Ok((file, outcome))
    };
    let outcomes = match files {
        // Waking another thread takes about as long as parsing.
        [saved] => vec![parse(&mut None, saved)?],
        // Files differ in size a thousandfold, so each thread takes one at a time.
        _ => files.iter().par_bridge().map_init(|| None, parse).collect::<Result<_>>()?,
    };
    appender.finish()?;
    cache.reload()?;
    Ok(outcomes)
}

/// Prefers the worktree, which needs no inflating. A committed block is made from the very bytes of its blob.
fn read(
    sources: Sources<'_>,
    objects: &mut Option<Objects>,
    file: &File,
) -> Result<(Parsed, Option<Vec<u8>>)> {
    if let Origin::Worktree { checksum, .. } = file.origin {
        let is_committed = file.is_committed();
        match read_within_limit(&sources.root.join(&file.path)) {
            Ok(bytes) if Content::checksum(bytes.as_deref()) == checksum => {
                let may_be_converted =
                    is_committed && bytes.as_ref().is_some_and(|bytes| bytes.contains(&b'\r'));
                if !may_be_converted {
                    return Ok((Parsed::Done, bytes));
                }
            }
            Ok(bytes) if !is_committed => {
                let hash = sources.repository.map(Repository::hash).unwrap_or_default();
                return Ok((Parsed::Changed(Content::of(bytes.as_deref(), hash)?), bytes));
            }
            Err(_) if !is_committed => return Ok((Parsed::Unavailable, None)),
            _ => {}
        }
    }
    let objects =
        sources.repository.map(|repository| objects.get_or_insert_with(|| repository.objects()));
    Ok(match objects.map(|objects| objects.blob(file.key.blob, MAX_FILE_BYTES)).transpose()? {
        Some(Blob::Bytes(bytes)) => (Parsed::Done, Some(bytes)),
        Some(Blob::TooLarge) => (Parsed::Done, None),
        Some(Blob::Missing) | None => (Parsed::Unavailable, None),
    })
}
