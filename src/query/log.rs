//! The commits that changed a symbol, followed across moves and renames.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::support::listing::Listing;
use super::support::selector::select;
use super::support::warnings::Warnings;
use super::support::{Cancellation, facts_of};
use crate::answer::page::counted;
use crate::answer::{Answer, Budget};
use crate::error::{Error, Result};
use crate::facts::{Facts, SymbolId, SymbolKind};
use crate::git::{Commit, Id, Repository};
use crate::index::{ParsedFile, View, Withheld, Workspace};
use crate::lang::Dialect;
use crate::resolve::Files;
use crate::scope::Tier;
use crate::secrets::masked;

pub struct Request<'a> {
    pub symbol: &'a str,
    pub limit: usize,
    pub cancellation: &'a Cancellation,
}

#[derive(Serialize)]
pub struct Log {
    symbol: Listing,
    /// The newest first.
    commits: Vec<Entry>,
    /// Whether there are older ones.
    has_more: bool,
    warnings: Warnings,
}

#[derive(Serialize)]
struct Entry {
    /// `None` for what is not committed yet.
    commit: Option<String>,
    date: String,
    author: String,
    subject: String,
    /// `added`, or any of `renamed`, `moved`, `signature` and `body`.
    kinds: Vec<&'static str>,
    /// Its selector before it was moved or renamed.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<String>,
}

/// A symbol as one commit has it.
#[derive(Clone, PartialEq)]
struct Version {
    path: String,
    qualified_name: String,
    name: String,
    kind: SymbolKind,
    signature: u32,
    body: u32,
    lines: u32,
}

impl Version {
    fn of(path: &str, facts: &Facts, id: SymbolId) -> Self {
        let symbol = facts.symbol(id);
        Self {
            path: path.to_owned(),
            qualified_name: facts.qualified_name(id),
            name: facts.name(symbol.name).to_owned(),
            kind: symbol.kind,
            signature: symbol.signature_hash.get(),
            body: symbol.body_hash.get(),
            lines: symbol.end_line.get().saturating_sub(symbol.start_line.get()) + 1,
        }
    }

    fn kinds_since(&self, before: Option<&Self>) -> Vec<&'static str> {
        let Some(before) = before else { return vec!["added"] };
        let owner = |version: &Self| version.qualified_name.len() - version.name.len();
        let is_same_owner =
            self.qualified_name[..owner(self)] == before.qualified_name[..owner(before)];
        let kinds = [
            ("renamed", self.name != before.name),
            ("moved", self.path != before.path || !is_same_owner),
            ("signature", self.signature != before.signature),
            ("body", self.body != before.body),
        ];
        kinds.into_iter().filter_map(|(kind, holds)| holds.then_some(kind)).collect()
    }

    fn is_namesake(&self, other: &Self) -> bool {
        (&self.path, &self.qualified_name) == (&other.path, &other.qualified_name)
    }
}

/// Reads files of past commits, each blob once.
struct Past<'a> {
    workspace: &'a Workspace,
    view: &'a View,
    repository: &'a Repository,
    symbols: FxHashMap<(Id, String), Rc<[Version]>>,
}

pub fn log(workspace: &Workspace, view: &View, request: &Request<'_>) -> Result<Log> {
    let repository = workspace.repository()?;
    let target = select(workspace, view, request.symbol)?.target;
    let head = view.summary().commit.as_deref().and_then(|commit| Id::from_hex(commit.as_bytes()));
    let head = head.ok_or_else(|| Error::miss("there is no commit yet").hint("commit first"))?;
    let mut log = Log {
        symbol: Listing::of(view, target)?,
        commits: Vec::new(),
        has_more: false,
        warnings: Warnings::default(),
    };
    let mut past = Past { workspace, view, repository: &repository, symbols: FxHashMap::default() };

    let now = Version::of(view.path(target.file), facts_of(view, target.file)?, target.symbol);
    let committed = past.before_worktree(&now, head)?;
    let (date, author, subject) = Default::default();
    log.add(
        Entry { commit: None, date, author, subject, kinds: Vec::new(), from: None },
        &now,
        committed.as_ref(),
    );

    // The walk starts again wherever the symbol came from another file.
    let mut next = committed.map(|version| (head, version));
    while let Some((start, mut version)) = next.take() {
        for commit in repository.commits_touching(start, &version.path)? {
            request.cancellation.heed()?;
            let step = match past.step(&commit, &version) {
                Ok(step) => step,
                Err(error) => {
                    log.warnings
                        .add(format!("the history ends at {:.12}: {error}", commit.id.to_string()));
                    break;
                }
            };
            let Some((after, before)) = step else { continue };
            if log.commits.len() == request.limit {
                log.has_more = true;
                break;
            }
            if commit.parents.is_empty() && repository.is_shallow() {
                log.warnings.add(
                    "this clone is shallow, so the history ends early; run `git fetch --unshallow`"
                        .to_owned(),
                );
                break;
            }
            let Commit { id, date, author, subject, parents } = commit;
            let subject = masked(&subject).into_owned();
            let entry = Entry {
                commit: Some(id.to_string()),
                date,
                author,
                subject,
                kinds: Vec::new(),
                from: None,
            };
            log.add(entry, &after, before.as_ref());
            match before {
                Some(before) if before.path == after.path => version = before,
                before => {
                    next = parents.first().copied().zip(before);
                    break;
                }
            }
        }
    }
    Ok(log)
}

impl Log {
    fn add(&mut self, entry: Entry, after: &Version, before: Option<&Version>) {
        let kinds = after.kinds_since(before);
        let from = before.filter(|before| !before.is_namesake(after));
        let from = from.map(|before| format!("{}::{}", before.path, before.qualified_name));
        self.commits.extend((!kinds.is_empty()).then_some(Entry { kinds, from, ..entry }));
    }
}

impl Past<'_> {
    fn symbols(&mut self, commit: Id, path: &str) -> Result<Rc<[Version]>> {
        let objects = self.repository.objects();
        let Some(entry) = objects.entry(objects.tree_of(commit)?, path)? else {
            return Ok(Rc::default());
        };
        let key = (entry.id, path.to_owned());
        if !self.symbols.contains_key(&key) {
            let workspace = self.workspace.at(commit)?;
            let parsed = workspace
                .parse_declarations(path)?
                .map_or_else(|| workspace.parse(path), |file| Ok(Some(file)))?;
            self.symbols.insert(
                key.clone(),
                parsed
                    .as_ref()
                    .map(ParsedFile::facts)
                    .map(|facts| versions(path, facts))
                    .unwrap_or_default(),
            );
        }
        Ok(Rc::clone(&self.symbols[&key]))
    }

    /// The symbol in a commit and in its first parent, unless that commit did not change it.
    fn step(
        &mut self,
        commit: &Commit,
        later: &Version,
    ) -> Result<Option<(Version, Option<Version>)>> {
        let own = self.symbols(commit.id, &later.path)?;
        let Some(after) = closest(&own, later).cloned() else { return Ok(None) };
        let is_same = |other: &Version| after.kinds_since(Some(other)).is_empty();
        for &parent in &commit.parents {
            if self.symbols(parent, &after.path)?.iter().any(is_same) {
                return Ok(None);
            }
        }
        let Some(&parent) = commit.parents.first() else { return Ok(Some((after, None))) };
        let mut lost = lost(&self.symbols(parent, &after.path)?, &own);
        if closest(&lost, &after).is_none() {
            let objects = self.repository.objects();
            let paths = objects
                .changed_paths(Some(objects.tree_of(parent)?), objects.tree_of(commit.id)?)?;
            let earlier = self.workspace.at(parent)?;
            let language = |path: &str| Dialect::of_path(path).map(Dialect::family);
            for path in paths
                .iter()
                .filter(|path| **path != after.path && language(path) == language(&after.path))
            {
                if self.workspace.tier(path) < Tier::ReadOnly {
                    self.view.withhold(Withheld::ChangedFiles, path);
                    continue;
                }
                // Parsing is spared for the many files that cannot have held it.
                let spells_it =
                    |bytes: Vec<u8>| memchr::memmem::find(&bytes, after.name.as_bytes()).is_some();
                if earlier.is_file(path)
                    && (paths.len() < 20 || earlier.read(path).map_or(true, spells_it))
                {
                    lost.extend(self::lost(
                        &self.symbols(parent, path)?,
                        &self.symbols(commit.id, path)?,
                    ));
                }
            }
        }
        let before = origin(&lost, &after);
        Ok(Some((after, before)))
    }

    /// What the symbol is in `head`.
    fn before_worktree(&mut self, now: &Version, head: Id) -> Result<Option<Version>> {
        let view = self.view;
        let committed = self.symbols(head, &now.path)?;
        if let Some(same) = closest(&committed, now) {
            return Ok(Some(same.clone()));
        }
        self.workspace.at(head)?.with_view(&Default::default(), |old| {
            let mut all = Vec::new();
            for (path, before, after) in old.changes_to(view) {
                let [before, after] = [(old, before), (view, after)].map(|(view, file)| {
                    file.map_or(Ok(Rc::default()), |file| {
                        facts_of(view, file).map(|facts| versions(path, facts))
                    })
                });
                all.extend(lost(&before?, &after?));
            }
            Ok(origin(&all, now))
        })
    }
}

fn versions(path: &str, facts: &Facts) -> Rc<[Version]> {
    let is_followed = |id| {
        !facts.is_local(id)
            || facts.symbol(id).kind.is_callable()
            || facts.symbol(id).kind.is_type()
    };
    let listed = facts.symbols().filter(|&(id, symbol)| symbol.is_listed() && is_followed(id));
    listed.map(|(id, _)| Version::of(path, facts, id)).collect()
}

/// Those of `before` that have another signature or body in `after`, or are not there.
fn lost(before: &[Version], after: &[Version]) -> Vec<Version> {
    let key = |version: &Version| (version.qualified_name.clone(), version.signature, version.body);
    let kept: rustc_hash::FxHashSet<_> = after.iter().map(key).collect();
    before.iter().filter(|version| !kept.contains(&key(version))).cloned().collect()
}

/// Of the overloads with its name, the one that has most in common with it.
fn closest<'v>(versions: &'v [Version], wanted: &Version) -> Option<&'v Version> {
    let namesakes = versions.iter().filter(|version| version.is_namesake(wanted));
    namesakes.min_by_key(|version| {
        (
            version.signature != wanted.signature,
            version.body != wanted.body,
            version.lines.abs_diff(wanted.lines),
        )
    })
}

/// Which of the symbols that a commit took away became `after`.
fn origin(lost: &[Version], after: &Version) -> Option<Version> {
    let only = |is_like: &dyn Fn(&Version) -> bool| {
        let mut alike =
            lost.iter().filter(|version| version.kind == after.kind && is_like(version));
        alike.next().filter(|_| alike.next().is_none())
    };
    let has_its_text =
        |version: &Version| (version.signature, version.body) == (after.signature, after.body);
    closest(lost, after)
        .or_else(|| only(&|version| version.name == after.name && has_its_text(version)))
        .or_else(|| only(&|version| version.qualified_name == after.qualified_name))
        .or_else(|| {
            only(&|version| {
                has_its_text(version) && (version.path == after.path || version.lines > 2)
            })
        })
        .cloned()
}

impl Answer for Log {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            let shown = page.take_list(&self.commits, "commit");
            let count = self.commits.iter().filter(|entry| entry.commit.is_some()).count();
            page.row(format_args!("{}: {}", self.symbol.anchor(), counted(count, "commit")));
            self.warnings.write(page);
            for Entry { commit, date, author, subject, kinds, from } in shown {
                let what = kinds.join(", ")
                    + &from.as_ref().map_or(String::new(), |from| format!("; was {from}"));
                match commit {
                    Some(commit) => {
                        page.row(format_args!("{commit:.10} {date} {author}: {subject} [{what}]"))
                    }
                    None => page.row(format_args!("not committed [{what}]")),
                }
            }
            if self.has_more && !page.is_cut() {
                page.more("older commits", "raise --limit");
            }
        })
    }
}
