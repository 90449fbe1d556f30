//! The scope that a task needs, found through the graph.
//!
//! What is to be edited is read-write. What that uses, and what uses it, is read-only. What the used
//! definitions use in turn gives its signatures.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::map::{Group, Map};
use crate::answer::page::counted;
use crate::error::{Error, Result};
use crate::facts::{Facts, Symbol, SymbolId, SymbolKind};
use crate::index::{View, Workspace};
use crate::lang::text::decode;
use crate::query::support::graph::uses_of;
use crate::query::support::selector::{confine, select};
use crate::query::support::{Since, facts_of};
use crate::resolve::{self, FileId, Files, Meaning, Reach, Target, paths};
use crate::scope::Tier;

/// By path from the root of the workspace.
#[derive(Default)]
pub struct Proposal(pub BTreeMap<String, Tier>);

/// The lines whose references are followed.
type Spans = FxHashMap<FileId, Vec<RangeInclusive<u32>>>;

#[derive(Default)]
struct Edited {
    symbols: Vec<Target>,
    spans: Spans,
}

/// Each of `starts` is a file, a directory or a symbol.
pub fn trace(workspace: &Workspace, view: &View, starts: &[&str], depth: u32) -> Result<Proposal> {
    let (mut proposal, mut edited) = (Proposal::default(), Edited::default());
    for start in starts {
        let path = confine(workspace, start)?;
        if !workspace.exists(&path) {
            for target in select(workspace, view, start)?.variants {
                let facts = facts_of(view, target.file)?;
                let is_part = |id| {
                    id == target.symbol
                        || facts.ancestors(id).any(|(outer, _)| outer == target.symbol)
                };
                proposal.raise(view.path(target.file), Tier::ReadWrite);
                edited.add(target.file, facts, |id, _| is_part(id));
            }
            continue;
        }
        for file in view.find(&path).map_or_else(|| view.under(&path), |file| vec![file]) {
            edited.add(file, facts_of(view, file)?, |_, _| true);
            edited.spans.insert(file, vec![0..=u32::MAX]);
        }
        proposal.raise(&path, Tier::ReadWrite);
    }
    proposal.surround(view, edited, depth)
}

/// From all that differs between `earlier`, whose view is `old`, and the worktree.
pub fn diff(
    workspace: &Workspace,
    view: &View,
    earlier: &Workspace,
    old: &View,
    depth: u32,
) -> Result<Proposal> {
    let (mut proposal, mut edited, since) =
        (Proposal::default(), Edited::default(), Since::new(earlier, old, view)?);
    for (path, _, file) in old.changes_to(view) {
        proposal.raise(path, Tier::ReadWrite);
        let Some(file) = file else { continue };
        // A type differs whenever one of its members does, and those are followed by themselves.
        let is_changed = |id, symbol: &Symbol| {
            let holds_others = symbol.kind.is_nominal() || symbol.kind == SymbolKind::Module;
            !holds_others && since.has_symbol(Target { file, symbol: id })
        };
        edited.add(file, facts_of(view, file)?, is_changed);
    }
    let sides = [earlier.all_files()?, workspace.all_files()?];
    let mut others: Vec<_> = sides.iter().flat_map(|side| &side.paths).collect();
    others.retain(|path| view.find(path).is_none() && old.find(path).is_none());
    others.sort();
    others.dedup();
    let differs = |path: &&String| {
        let read = |side: usize| {
            sides[side].paths.binary_search(path).ok().map(|_| sides[side].read(path))
        };
        match (read(0), read(1)) {
            // Git may convert the ends of lines.
            (Some(Some(a)), Some(Some(b))) => {
                a != b && decode(&a).zip(decode(&b)).is_none_or(|(a, b)| a.text != b.text)
            }
            (before, after) => before != after && (workspace.is_file(path) == after.is_some()),
        }
    };
    for path in others.into_par_iter().filter(differs).collect::<Vec<_>>() {
        if paths::file_name(path) != crate::scope::FILE_NAME {
            proposal.raise(path, Tier::ReadWrite);
        }
    }
    if proposal.0.is_empty() {
        return Err(Error::miss("nothing has changed since the merge base")
            .hint("name another base, or use `scope trace`"));
    }
    proposal.surround(view, edited, depth)
}

impl Edited {
    fn add(&mut self, file: FileId, facts: &Facts, is_edited: impl Fn(SymbolId, &Symbol) -> bool) {
        for (id, symbol) in facts.symbols() {
            if symbol.is_listed() && !facts.is_local(id) && is_edited(id, symbol) {
                self.symbols.push(Target { file, symbol: id });
                self.spans
                    .entry(file)
                    .or_default()
                    .push(symbol.start_line.get()..=symbol.end_line.get());
            }
        }
    }
}

impl Proposal {
    /// A read-write directory speaks for the files in it.
    fn raise(&mut self, path: &str, tier: Tier) {
        if !paths::ancestors(paths::parent(path)).any(|directory| self.0.contains_key(directory)) {
            let known = self.0.entry(path.to_owned()).or_insert(tier);
            *known = tier.max(*known);
        }
    }

    fn surround(
        mut self,
        view: &View,
        Edited { symbols, mut spans }: Edited,
        depth: u32,
    ) -> Result<Self> {
        let users = |&target: &Target| {
            let uses = uses_of(view, target, Reach::All);
            let overrides =
                resolve::descendants(view, target).into_iter().map(|relative| relative.target.file);
            uses.direct.into_iter().map(|site| site.file).chain(overrides).collect::<FxHashSet<_>>()
        };
        for file in symbols.par_iter().flat_map_iter(users).collect::<FxHashSet<_>>() {
            self.raise(view.path(file), Tier::ReadOnly);
        }
        let mut seen = FxHashSet::default();
        for distance in 1..=depth {
            let links = spans.par_iter().flat_map_iter(|(&file, spans)| {
                resolve::links(view, file, |reference| {
                    spans.iter().any(|span| span.contains(&reference.line))
                })
            });
            let links: Vec<_> = links.collect();
            spans.clear();
            for link in links {
                let Meaning::Linked { targets, .. } = link.meaning else { continue };
                for target in targets.into_iter().filter(|&target| seen.insert(target)) {
                    self.raise(
                        view.path(target.file),
                        if distance == 1 { Tier::ReadOnly } else { Tier::Signatures },
                    );
                    let symbol = facts_of(view, target.file)?.symbol(target.symbol);
                    // To use a type is not to use all of its members.
                    let last = if symbol.kind.is_nominal() {
                        symbol.signature_end_line
                    } else {
                        symbol.end_line
                    };
                    spans
                        .entry(target.file)
                        .or_default()
                        .push(symbol.start_line.get()..=last.get());
                }
            }
            if spans.is_empty() {
                break;
            }
        }
        Ok(self)
    }

    /// It names only the files that the scope of `shown` does not block.
    pub fn answer(&self, title: &str, shown: &Workspace) -> Map {
        let group = |tier: Tier| {
            let own = self.0.iter().filter(|&(_, &other)| other == tier).map(|(path, _)| path);
            let named = own.clone().filter(|path| shown.tier(path) > Tier::Blocked);
            let row = |path: &String| {
                if shown.is_directory(path) { format!("{path}/") } else { path.clone() }
            };
            Group { tier, files: own.count(), paths: named.map(row).collect() }
        };
        let tiers: Vec<_> = [Tier::ReadWrite, Tier::ReadOnly, Tier::Signatures].map(group).into();
        let unnamed = tiers.iter().map(|group| group.files - group.paths.len()).sum();
        let warning = format!(
            "the scope that is on blocks {}; after `scope off` all are named",
            counted(unnamed, "file")
        );
        Map {
            title: title.to_owned(),
            tiers,
            warnings: (unnamed > 0).then_some(warning).into_iter().collect(),
        }
    }
}
