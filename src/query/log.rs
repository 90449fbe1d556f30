//! The commits that changed a symbol, followed across moves and renames.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::support::listing::Listing;
use super::support::pairing::{Pairing, Partners, Version};
use super::support::selector::select;
use super::support::warnings::Warnings;
use super::support::{Cancellation, facts_of};
use crate::answer::page::counted;
use crate::answer::{Answer, Budget};
use crate::error::{Error, Result};
use crate::facts::Facts;
use crate::git::{Commit, Id, Repository};
use crate::index::{ParsedFile, View, Withheld, Workspace};
use crate::lang::Dialect;
use crate::resolve::Files;
use crate::scope::Tier;
use crate::secrets::masked;

/// In a commit that changed this many files, only those that spell the name are parsed.
const MANY_FILES: usize = 20;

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

    let path = Rc::from(view.path(target.file));
    let now = Version::of(&path, facts_of(view, target.file)?, target.symbol);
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
        let kinds = kinds(before, after);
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

        // A merge that takes it from one side has not changed it.
        for &parent in &commit.parents {
            let earlier = self.symbols(parent, &after.path)?;
            if earlier.iter().any(|other| kinds(Some(other), &after).is_empty()) {
                return Ok(None);
            }
        }
        let Some(&parent) = commit.parents.first() else { return Ok(Some((after, None))) };

        let mut lost = lost(&self.symbols(parent, &after.path)?, &own);
        if closest(&lost, &after).is_none() {
            lost.extend(self.lost_elsewhere(parent, commit.id, &after)?);
        }
        let before = origin(&lost, &after);
        Ok(Some((after, before)))
    }

    /// What a commit took from the other files from which `after` may have come.
    fn lost_elsewhere(&mut self, parent: Id, commit: Id, after: &Version) -> Result<Vec<Version>> {
        let objects = self.repository.objects();
        let paths =
            objects.changed_paths(Some(objects.tree_of(parent)?), objects.tree_of(commit)?)?;
        let earlier = self.workspace.at(parent)?;

        let mut all = Vec::new();
        for path in paths.iter().map(String::as_str) {
            if path == &*after.path || family(path) != family(&after.path) {
                continue;
            }
            if self.workspace.tier(path) < Tier::ReadOnly {
                self.view.withhold(Withheld::ChangedFiles, path);
                continue;
            }

            if earlier.is_file(path)
                && (paths.len() < MANY_FILES || may_spell(&earlier, path, after.name()))
            {
                all.extend(lost(&self.symbols(parent, path)?, &self.symbols(commit, path)?));
            }
        }
        Ok(all)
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

fn family(path: &str) -> Option<&'static str> {
    Dialect::of_path(path).map(Dialect::family)
}

fn may_spell(workspace: &Workspace, path: &str, name: &str) -> bool {
    workspace
        .read(path)
        .map_or(true, |bytes| memchr::memmem::find(&bytes, name.as_bytes()).is_some())
}

fn versions(path: &str, facts: &Facts) -> Rc<[Version]> {
    let path = Rc::from(path);
    let followed = facts.symbols().filter(|&(id, symbol)| {
        symbol.is_listed()
            && (!facts.is_local(id) || symbol.kind.is_callable() || symbol.kind.is_type())
    });
    followed.map(|(id, _)| Version::of(&path, facts, id)).collect()
}

fn kinds(before: Option<&Version>, after: &Version) -> Vec<&'static str> {
    let Some(before) = before else { return vec!["added"] };
    let kinds = [
        ("renamed", after.is_renamed_from(before)),
        ("moved", after.is_moved_from(before)),
        ("signature", after.hashes().0 != before.hashes().0),
        ("body", after.hashes().1 != before.hashes().1),
    ];
    kinds.into_iter().filter_map(|(kind, holds)| holds.then_some(kind)).collect()
}

/// Those of `before` that have another signature or body in `after`, or are not there.
fn lost(before: &[Version], after: &[Version]) -> Vec<Version> {
    let kept: FxHashSet<_> = after.iter().map(|it| (&it.qualified_name, it.hashes())).collect();
    before.iter().filter(|it| !kept.contains(&(&it.qualified_name, it.hashes()))).cloned().collect()
}

/// Of the overloads with its name, the one that has most in common with it.
fn closest<'v>(versions: &'v [Version], wanted: &Version) -> Option<&'v Version> {
    let (signature, body) = wanted.hashes();
    let namesakes = versions.iter().filter(|version| version.is_namesake(wanted));
    namesakes.min_by_key(|version| {
        let hashes = version.hashes();
        (hashes.0 != signature, hashes.1 != body, version.lines().abs_diff(wanted.lines()))
    })
}

/// Which of the symbols that a commit took away became `after`.
fn origin(lost: &[Version], after: &Version) -> Option<Version> {
    if let Some(namesake) = closest(lost, after) {
        return Some(namesake.clone());
    }

    let sides = [lost, std::slice::from_ref(after)];
    let mut partners = Partners::among(sides);
    partners.pair(sides, Pairing::Unique, |it| Some((it.symbol.kind, it.name(), it.hashes())));
    partners.pair(sides, Pairing::Unique, |it| Some((it.symbol.kind, &it.qualified_name)));
    partners.pair(sides, Pairing::Unique, |it| {
        (it.path == after.path || it.is_distinctive()).then_some((it.symbol.kind, it.hashes()))
    });
    partners.of_new[0].map(|index| lost[index].clone())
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
