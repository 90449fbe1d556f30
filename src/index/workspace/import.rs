//! Takes blocks from a fetched snapshot, which is untrusted input.
//!
//! Only blocks of blobs that the tree at hand names are taken, each is validated, and a random sample
//! must equal what parsing gives. The local snapshot is then made as always, so nothing of a fetched tree's
//! structure is relied on. It takes over only a shard that is byte for byte what it would itself write.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::file::File;
use super::fill::extract_blob;
use crate::error::{Context, Result};
use crate::git::{Id, Repository};
use crate::index::cache::location::Location;
use crate::index::cache::{Cache, WriteLock};
use crate::store::{Fetched, FetchedShard, Published, ShardFinder, shared_ref};

/// How many files are parsed to check a publisher.
const SAMPLE: usize = 8;

#[derive(Default)]
pub struct Imported {
    pub blocks: usize,
    /// How many of the blocks were compared with their source.
    pub checked: usize,
    pub stored: Fetched,
    pub warning: Option<String>,
}

/// Holds the id of a chain that is not to be used.
fn distrust_file(cache: &Path) -> PathBuf {
    cache.join("distrusted")
}

/// Leaves the chain that is here now unused.
pub fn distrust(location: &Location, repository: &Repository) -> Result<()> {
    let Some(cache) = location.writable() else { return Ok(()) };
    let tip = repository.reference(&shared_ref()).ok().flatten();
    tip.map_or(Ok(()), |tip| fs::write(distrust_file(cache), tip.to_string()))
        .cannot(|| "write to the cache")
}

/// Gives the chain another chance.
pub fn forget_distrust(cache: &Path) {
    let _ = fs::remove_file(distrust_file(cache));
}

/// Copies the blocks of `missing` files of `commit` that the fetched chain has.
pub fn import(
    cache: &mut Cache,
    lock: &WriteLock,
    repository: &Repository,
    commit: Option<Id>,
    missing: &[File],
) -> Result<Imported> {
    let _stage = tracing::debug_span!("import", files = missing.len()).entered();
    let objects = repository.objects();
    let distrusted = cache
        .location()
        .readable()
        .filter_map(|cache| Id::from_hex(&fs::read(distrust_file(cache)).ok()?));
    let distrusted: Vec<_> = distrusted.collect();
    let tip =
        repository.reference(&shared_ref()).ok().flatten().filter(|tip| !distrusted.contains(tip));
    let Some(published) = tip.and_then(|tip| Published::nearest(&objects, tip, commit)) else {
        return Ok(Imported::default());
    };
    let mut finder = ShardFinder::new(&objects, published.snapshot);
    // This map's order is random, so a publisher cannot tell which files will be the sample.
    let mut wanted = HashMap::<Id, Vec<&File>>::new();
    for file in missing.iter().filter(|file| file.may_be_stored()) {
        finder
            .shard_for(&file.path)
            .into_iter()
            .for_each(|shard| wanted.entry(shard).or_default().push(file));
    }

    let per_shard = SAMPLE.div_ceil(wanted.len().max(1));
    let offered = wanted.iter().flat_map(|(&shard, files)| {
        let fetched = FetchedShard::read(&objects, shard).ok();
        let found = fetched.iter().flat_map(|fetched| blocks_of(files, fetched));
        let by_path: HashMap<_, _> =
            found.map(|(file, block)| (&file.path, (file, block.to_vec()))).collect();
        by_path.into_values().filter(|(file, _)| objects.has(file.key.blob)).take(per_shard)
    });
    let sample: Vec<_> = offered.take(SAMPLE).collect();
    let differs = |(file, block): &&(&File, Vec<u8>)| {
        extract_blob(&repository.objects(), file.dialect, file.key.blob)
            .is_ok_and(|own| own.is_some_and(|own| own != *block))
    };
    if let Some((file, _)) = sample.par_iter().find_first(differs) {
        distrust(cache.location(), repository)?;
        let warning =
            format!("the fetched index is wrong about {:?}, so none of it is used", file.path);
        return Ok(Imported {
            checked: sample.len(),
            warning: Some(warning),
            ..Imported::default()
        });
    }

    let appender = cache.appender(lock, missing.len());
    let copied = wanted.par_iter().map_init(
        || repository.objects(),
        |objects, (&shard, files)| {
            let Ok(fetched) = FetchedShard::read(objects, shard) else { return Ok(None) };
            let found = blocks_of(files, &fetched);
            found.iter().try_for_each(|(file, block)| appender.add(file.key, block))?;

            // Only a shard that is taken whole can stand in the local snapshot.
            let is_whole = found.len() == fetched.blocks.len();
            Ok(Some((shard, found.len(), is_whole.then(|| fetched.keys_if_as_ours()).flatten())))
        },
    );
    let sound: Vec<_> = copied.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    appender.finish()?;
    cache.reload()?;
    let damaged = wanted.len() - sound.len();
    Ok(Imported {
        blocks: sound.iter().map(|(_, taken, _)| taken).sum(),
        checked: sample.len(),
        stored: Fetched {
            objects: sound.iter().map(|&(shard, ..)| shard).chain(finder.trees_read()).collect(),
            shards: sound.into_iter().filter_map(|(id, _, keys)| Some((keys?, id))).collect(),
        },
        warning: (damaged > 0).then(|| {
            format!("damaged shards of the fetched index were rebuilt from source: {damaged}")
        }),
    })
}

/// Those of `files` that the shard holds, each with its block.
fn blocks_of<'f, 's>(files: &[&'f File], shard: &'s FetchedShard) -> Vec<(&'f File, &'s [u8])> {
    let mut blocks = shard.by_key();
    files.iter().filter_map(|&file| Some((file, blocks.remove(&file.key)?))).collect()
}
