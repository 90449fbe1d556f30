//! Publishes snapshots, fetches them, and checks a stored one against its source.

use std::collections::HashMap;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::git::{Direction, Id, Repository};
use crate::index::cache::location::Location;
use crate::index::workspace::fill::{Sources, extract_blob};
use crate::index::workspace::import::forget_distrust;
use crate::index::workspace::update::work_ahead;
use crate::index::workspace::{ViewOptions, Workspace};
use crate::lang::Dialect;
use crate::lang::generic::Grammars;
use crate::scope::Tier;
use crate::store::{Channel, Listing, Published, ShardFinder, blocks_in};

/// How many shards a quick verification parses again.
const SAMPLED_SHARDS: usize = 32;

#[derive(serde::Serialize)]
pub struct Transfer {
    pub remote: String,
    #[serde(rename = "ref")]
    pub name: String,
    /// The commit whose graph was sent, or the fetched one that is nearest to `HEAD`.
    pub source_commit: Option<String>,
}

pub struct Pushed {
    pub transfer: Transfer,
    pub is_new: bool,
    /// Whether `HEAD` was passed over because the remote lacks it.
    pub is_behind_head: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Coverage {
    Sample,
    All,
}

#[derive(serde::Serialize)]
pub struct Verified {
    pub commit: String,
    pub shards: usize,
    pub checked_shards: usize,
    /// Files of the checked shards whose blobs this clone lacks.
    pub unchecked_files: usize,
    /// Sorted by their first files.
    pub differing: Vec<DifferingShard>,
}

#[derive(serde::Serialize)]
pub struct DifferingShard {
    /// `None` if the snapshot has no shard for these files.
    pub shard: Option<String>,
    pub files: Vec<String>,
}

fn head_of(repository: &Repository) -> Result<Id> {
    repository.head()?.ok_or_else(|| {
        Error::new("there is no commit yet").hint("only committed files are stored in git")
    })
}

impl Workspace {
    /// Publishes the graph of `revision`, or else of the newest commit of `HEAD` that the remote has.
    pub fn push(
        &self,
        remote: Option<&str>,
        revision: Option<&str>,
        options: &ViewOptions<'_>,
    ) -> Result<Pushed> {
        let repository = self.repository()?;
        let _transfer = Location::in_git(&repository)?.lock_for_transfer()?;
        let wanted = revision
            .map_or_else(|| head_of(&repository), |revision| repository.resolve(revision))?;
        let mut channel = Channel::open(&repository, repository.remote(remote, Direction::Push)?)?;
        let commit = if revision.is_some() {
            Some(wanted)
        } else {
            channel.remote.newest_known(wanted, &channel.refs)?
        };
        let commit = commit.ok_or_else(|| {
            Error::new(format!(
                "{} has none of the commits of HEAD, and a graph discloses their names",
                channel.remote.name
            ))
            .hint("push the branch first, or name the commit: `git codegraph push REMOTE HEAD`")
        })?;
        let is_new = channel.publish(commit, self.store_snapshot(commit, options)?)?;
        let transfer = Transfer {
            remote: channel.remote.name,
            name: channel.name,
            source_commit: Some(commit.to_string()),
        };
        Ok(Pushed { transfer, is_new, is_behind_head: commit != wanted })
    }

    /// Downloads the published graph. Updates then take from it what they would have to parse.
    pub fn fetch(&self, remote: Option<&str>) -> Result<Transfer> {
        let repository = self.repository()?;
        let location = Location::in_git(&repository)?;
        let _transfer = location.lock_for_transfer()?;
        let mut channel = Channel::open(&repository, repository.remote(remote, Direction::Fetch)?)?;
        let sources = Sources {
            root: self.root(),
            repository: Some(&repository),
            grammars: &Grammars::installed(),
        };
        let tip = std::thread::scope(|threads| {
            // The update that follows meets the same failure, and reports it.
            threads.spawn(|| work_ahead(sources, &location).ok());
            channel.fetch()
        })?;
        let nearest = Published::nearest(&repository.objects(), tip, repository.head()?);
        forget_distrust(&location.directory);
        let source_commit =
            nearest.and_then(|published| published.source_commit).map(|id| id.to_string());
        Ok(Transfer { remote: channel.remote.name, name: channel.name, source_commit })
    }

    /// Parses files of `HEAD` again, and compares the result with its stored snapshot.
    pub fn verify(&self, coverage: Coverage, options: &ViewOptions<'_>) -> Result<Verified> {
        let repository = self.repository()?;
        let (commit, objects) = (head_of(&repository)?, repository.objects());
        let mut finder = ShardFinder::new(&objects, self.store_snapshot(commit, options)?);
        // This map's order is random, so each run takes another sample.
        let mut shards = HashMap::<_, Vec<_>>::new();
        Listing::of_tree(&objects, objects.tree_of(commit)?, None)?.for_each_file(
            |prefix, file| {
                let path = [prefix, &file.name].concat();
                shards.entry(finder.shard_for(&path)).or_default().push((path, file.key));
            },
        );
        let limit = if coverage == Coverage::All { shards.len() } else { SAMPLED_SHARDS };
        let chosen: Vec<_> = shards.iter().take(limit).collect();
        let compared = chosen.par_iter().map(|&(shard, files)| {
            let objects = repository.objects();
            let stored =
                shard.and_then(|shard| blocks_in(&objects, shard).ok()).unwrap_or_default();
            let (mut differing, mut unchecked) = (Vec::new(), 0);
            for (path, key) in files {
                let dialect = Dialect::of_path(path).expect("only files with a dialect are listed");
                match extract_blob(&objects, dialect, key.blob)? {
                    Some(own)
                        if stored.iter().any(|(other, block)| other == key && *block == own) => {}
                    Some(_) if self.tier(path) == Tier::Blocked => {
                        differing.push(crate::index::WITHHELD.to_owned())
                    }
                    Some(_) => differing.push(path.clone()),
                    None => unchecked += 1,
                }
            }
            differing.sort();
            Ok((
                DifferingShard { shard: shard.map(|id| id.to_string()), files: differing },
                unchecked,
            ))
        });
        let (mut differing, unchecked): (Vec<_>, Vec<usize>) =
            compared.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        differing.retain(|shard| !shard.files.is_empty());
        differing.sort_by(|a, b| a.files.cmp(&b.files));
        Ok(Verified {
            commit: commit.to_string(),
            shards: shards.len(),
            checked_shards: chosen.len(),
            unchecked_files: unchecked.into_iter().sum(),
            differing,
        })
    }

    /// The id of the commit's snapshot, which is made if it is not retained.
    fn store_snapshot(&self, commit: Id, options: &ViewOptions<'_>) -> Result<Id> {
        self.at(commit)?.storing().with_view(options, |view| {
            view.summary()
                .snapshot
                .as_ref()
                .and_then(|hex| Id::from_hex(hex.as_bytes()))
                .ok_or_else(|| {
                    let error = Error::new(format!(
                        "the graph of the commit {commit} cannot be stored in git"
                    ));
                    view.warnings()
                        .iter()
                        .fold(error, Error::hint)
                        .hint("it takes a clone that you own, with that commit's files")
                })
        })
    }
}
