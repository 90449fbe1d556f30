//! Moves single refs to and from a remote, through the `git` program, so that credentials and proxies work.
//!
//! Invariant: no other ref moves, whatever the configuration says about tags, pruning or mirrors.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::program::lines_of;
use super::{Id, Repository};
use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Fetch,
    Push,
}

pub struct Remote<'a> {
    repository: &'a Repository,
    /// A remote's name, or a URL that the user gave.
    pub name: String,
    /// What git is given. A push reads and writes the remote's ref, so both must go to the same place.
    target: String,
    is_configured: bool,
}

/// A remote's refs, by full name.
pub type Refs = BTreeMap<String, Id>;

impl Repository {
    /// With no `name`, `origin` or else the only remote.
    pub fn remote(&self, name: Option<&str>, direction: Direction) -> Result<Remote<'_>> {
        let listed = self.git(&["remote"]).text("list the remotes")?;
        let names: Vec<_> = listed.lines().collect();
        let name = match (name, names.as_slice()) {
            (Some(name), _) => name,
            (None, [only]) => only,
            (None, _) if names.contains(&"origin") => "origin",
            (None, []) => {
                return Err(
                    Error::new("this repository has no remote").hint("name a URL, or add a remote")
                );
            }
            (None, _) => {
                return Err(Error::new("there are several remotes")
                    .hint(format!("name one: {}", names.join(", "))));
            }
        };
        if name.starts_with('-') {
            return Err(Error::new(format!("{name:?} is no remote")).hint("name a remote or a URL"));
        }
        let (mut target, mut is_configured) = (name.to_owned(), names.contains(&name));
        if is_configured && direction == Direction::Push {
            let url = |option| {
                self.git(&["remote", "get-url", option, name]).text("read the remote's URL")
            };
            let pushed = url("--push")?;
            if pushed != url("--no-push")? {
                (target, is_configured) = (pushed.trim_end().to_owned(), false);
            }
        }
        Ok(Remote { repository: self, name: name.to_owned(), target, is_configured })
    }
}

impl Remote<'_> {
    /// The branches, the tags and the refs under `prefix`.
    pub fn refs(&self, prefix: &str) -> Result<Refs> {
        let arguments =
            ["ls-remote", &self.target, "refs/heads/*", "refs/tags/*", &format!("{prefix}/*")];
        let listed = self.repository.git(&arguments).text(&format!("reach {}", self.name));
        let listed =
            listed.map_err(|error| error.hint("see whether `git ls-remote` works for it"))?;
        let rows = listed.lines().filter_map(|line| line.split_once('\t'));
        Ok(rows
            .filter_map(|(id, name)| Some((name.to_owned(), Id::from_hex(id.as_bytes())?)))
            .collect())
    }

    /// The newest of `commit` and its first parents that the remote has, given its `refs`.
    pub fn newest_known(&self, commit: Id, refs: &Refs) -> Result<Option<Id>> {
        let objects = self.repository.objects();
        let mut known = Vec::new();
        for (name, &id) in refs {
            match name.strip_prefix("refs/heads/") {
                _ if objects.has(id) => known.push(id),
                // The branch has moved on since the last fetch.
                Some(branch) => {
                    known.extend(
                        self.repository
                            .reference(&format!("refs/remotes/{}/{branch}", self.name))
                            .ok()
                            .flatten(),
                    );
                }
                None => {}
            }
        }
        let input = format!("{commit}\n{}", lines_of(known.iter().map(|id| format!("^{id}"))));
        let mut unknown = FxHashSet::default();
        let walk = self.repository.git(&["rev-list", "--stdin"]).input(input);
        walk.for_each_id("compare with the remote's commits", |id| _ = unknown.insert(id))?;
        Ok(objects.first_parents(commit).find(|id| !unknown.contains(id)))
    }

    /// Downloads what the remote's ref `name` points at. `similar` is a commit that may share much with it.
    pub fn download(&self, name: &str, similar: Option<Id>) -> Result<()> {
        // Our commits share nothing with the branches, so offering those would only take time.
        let negotiation = if similar.is_some() { "default" } else { "noop" };
        let (algorithm, tip) = (
            format!("fetch.negotiationAlgorithm={negotiation}"),
            similar.map(|id| format!("--negotiation-tip={id}")),
        );
        let mut arguments =
            vec!["-c", &algorithm, "-c", "fetch.fsckObjects=true", "fetch", "--quiet", "--refmap="];
        arguments.extend([
            "--no-tags",
            "--no-prune",
            "--no-write-fetch-head",
            "--no-recurse-submodules",
        ]);
        arguments.extend(["--no-filter", "--no-auto-gc", "--no-write-commit-graph"]);
        arguments.extend(tip.as_deref().into_iter().chain([&self.target, name]));
        self.repository.git(&arguments).text(&format!("fetch {name} from {}", self.name)).map(drop)
    }

    /// Points the remote's ref `name` at `commit`, if it still points at `expected`.
    pub fn upload(&self, name: &str, commit: Id, expected: Option<Id>) -> Result<()> {
        let lease = format!(
            "--force-with-lease={name}:{}",
            expected.map(|id| id.to_string()).unwrap_or_default()
        );
        let (no_mirror, refspec) =
            (format!("remote.{}.mirror=false", self.name), format!("{commit}:{name}"));
        let mut arguments = if self.is_configured { vec!["-c", &no_mirror] } else { Vec::new() };
        arguments.extend([
            "push",
            "--quiet",
            "--no-follow-tags",
            "--recurse-submodules=no",
            &lease,
            &self.target,
            &refspec,
        ]);
        self.repository.git(&arguments).text(&format!("push {name} to {}", self.name)).map(drop)
    }
}
