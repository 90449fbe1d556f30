//! The published graph: a chain of commits on a remote, each with one snapshot as its tree.
//!
//! With shards at stable paths and the last commit as parent, git sends only what changed. The local
//! ref `shared` is a copy of the chain that was last fetched or pushed.

use std::time::Duration;

use super::{ANCESTORS_SEARCHED, REF_PREFIX, VERSION};
use crate::error::{Error, Result};
use crate::git::{Id, Objects, Packing, Reflog, Refs, Remote, Repository};

/// A longer chain starts anew, which bounds what a first fetch downloads.
const CHAIN_LIMIT: usize = 100;

/// How often a transfer is tried while others keep moving the remote's ref.
pub(super) const ATTEMPTS: usize = 20;

/// Lets a rival's push finish, if that is why ours failed.
pub(super) const RIVAL_PAUSE: Duration = Duration::from_millis(100);

const PREFIX_SETTING: &str = "codegraph.remoteRefPrefix";
const SOURCE_COMMIT: &str = "Source-Commit: ";
const SOURCE_TREE: &str = "Source-Tree: ";

pub fn shared_ref() -> String {
    format!("{REF_PREFIX}/v{VERSION}/shared")
}

/// One commit of a chain. What it says of its source is the publisher's word.
pub struct Published {
    pub snapshot: Id,
    pub source_commit: Option<Id>,
    source_tree: Option<Id>,
}

impl Published {
    /// Newest first.
    fn chain(objects: &Objects, tip: Id) -> Vec<Self> {
        let read = |commit| {
            let message = objects.message(commit).ok()?;
            let field = |label| {
                message.lines().find_map(|line| Id::from_hex(line.strip_prefix(label)?.as_bytes()))
            };
            let snapshot = objects.tree_of(commit).ok()?;
            Some(Self {
                snapshot,
                source_commit: field(SOURCE_COMMIT),
                source_tree: field(SOURCE_TREE),
            })
        };
        objects.first_parents(tip).take(CHAIN_LIMIT).map_while(read).collect()
    }

    /// The one of the chain at `tip` that is likely to share the most with `commit`.
    pub fn nearest(objects: &Objects, tip: Id, commit: Option<Id>) -> Option<Self> {
        let chain = Self::chain(objects, tip);
        let ancestors = commit
            .into_iter()
            .flat_map(|commit| objects.first_parents(commit))
            .take(ANCESTORS_SEARCHED);
        let mut trees = ancestors.filter_map(|commit| objects.tree_of(commit).ok());
        let found = trees.find_map(|tree| {
            chain.iter().position(|published| published.source_tree == Some(tree))
        });
        chain.into_iter().nth(found.unwrap_or(0))
    }
}

/// A remote's chain. Its user keeps other transfers and `gc` away.
pub struct Channel<'a> {
    repository: &'a Repository,
    pub remote: Remote<'a>,
    prefix: String,
    /// The chain's ref on the remote.
    pub name: String,
    pub refs: Refs,
}

impl<'a> Channel<'a> {
    pub fn open(repository: &'a Repository, remote: Remote<'a>) -> Result<Self> {
        let prefix = remote_prefix(repository)?;
        let name = format!("{prefix}/v{VERSION}/shared");
        Ok(Self { repository, refs: remote.refs(&prefix)?, remote, prefix, name })
    }

    /// Downloads the chain, and returns its tip.
    pub fn fetch(&mut self) -> Result<Id> {
        self.download()?.ok_or_else(|| {
            let version =
                |name: &str| name.strip_prefix(&self.prefix)?.strip_prefix("/v")?.strip_suffix("/shared")?.parse().ok();
            let remote = &self.remote.name;
            match self.refs.keys().filter_map(|name| version(name)).max() {
                Some::<u32>(older) if older < VERSION => Error::miss(format!(
                    "the index on {remote} has the older format {older}, and this program reads {VERSION}"
                ))
                .hint("queries work without it, by parsing here")
                .hint("publish a new one with `git codegraph push`, and upgrade the job that publishes; older programs keep theirs"),
                Some(other) => Error::miss(format!(
                    "the index on {remote} has format {other}, and this program reads {VERSION}"
                ))
                .hint("use the publisher's version of git-codegraph, or publish this one's with `git codegraph push`"),
                None => Error::miss(format!("{remote} has no published index at {}", self.name))
                    .hint("publish one with `git codegraph push`; queries work without it"),
            }
        })
    }

    /// Adds the snapshot of `source` to the chain. Returns false if it was there.
    pub fn publish(&mut self, source: Id, snapshot: Id) -> Result<bool> {
        let source_tree = self.repository.objects().tree_of(source)?;
        let message = format!(
            "Code graph of {source}\n\n{SOURCE_COMMIT}{source}\n{SOURCE_TREE}{source_tree}"
        );
        for _ in 0..ATTEMPTS {
            let tip = self.download()?;
            let chain = tip
                .map(|tip| Published::chain(&self.repository.objects(), tip))
                .unwrap_or_default();
            let latest = chain.iter().find(|published| published.source_tree == Some(source_tree));
            if latest.is_some_and(|published| published.snapshot == snapshot) {
                return Ok(false);
            }
            let parent = tip.filter(|_| chain.len() < CHAIN_LIMIT);
            let commit =
                self.repository.writer(Packing::Loose)?.dated_commit(snapshot, parent, &message)?;
            self.repository.set_reference(&shared_ref(), commit, Reflog::Extend)?;
            let Err(refusal) = self.remote.upload(&self.name, commit, tip) else { return Ok(true) };
            std::thread::sleep(RIVAL_PAUSE);
            self.refs = self.remote.refs(&self.prefix)?;
            if self.tip() == tip {
                return Err(refused(refusal));
            }
        }
        Err(restless(&self.name, &self.remote))
    }

    fn tip(&self) -> Option<Id> {
        self.refs.get(&self.name).copied()
    }

    /// Makes the local ref a copy of the remote's, if there is one.
    fn download(&mut self) -> Result<Option<Id>> {
        let is_commit = |id: &Id| self.repository.objects().tree_of(*id).is_ok();
        let local = self.repository.reference(&shared_ref())?.filter(is_commit);
        for _ in 0..ATTEMPTS {
            let Some(tip) = self.tip().filter(|&tip| Some(tip) != local) else {
                return Ok(self.tip());
            };
            self.remote.download(&self.name, local)?;
            if is_commit(&tip) {
                self.repository.set_reference(&shared_ref(), tip, Reflog::Extend)?;
                return Ok(Some(tip));
            }
            // The chain may have started anew since it was listed.
            self.refs = self.remote.refs(&self.prefix)?;
            if self.tip() == Some(tip) {
                return Err(Error::new(format!(
                    "{} on {} is not a commit",
                    self.name, self.remote.name
                ))
                .hint("delete that ref there, and run `git codegraph push`"));
            }
        }
        Err(restless(&self.name, &self.remote))
    }
}

/// How the names of our refs on a remote start.
pub(super) fn remote_prefix(repository: &Repository) -> Result<String> {
    let prefix = repository.setting(PREFIX_SETTING).unwrap_or_else(|| REF_PREFIX.to_owned());
    let prefix = prefix.trim_end_matches('/');
    if !Repository::is_ref_name(&format!("{prefix}/shared")) {
        return Err(Error::new(format!(
            "{PREFIX_SETTING} is {prefix:?}, which cannot start a ref's name"
        ))
        .hint("set it to something like refs/heads/codegraph"));
    }
    Ok(prefix.to_owned())
}

/// For a push that failed with no rival.
pub(super) fn refused(refusal: Error) -> Error {
    refusal.hint("check that you may push there").hint(format!(
        "if the host takes only branches, run `git config {PREFIX_SETTING} refs/heads/codegraph` in each clone"
    ))
}

pub(super) fn restless(name: &str, remote: &Remote<'_>) -> Error {
    Error::new(format!("{name} on {} keeps moving", remote.name)).hint("try again")
}
