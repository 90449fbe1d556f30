//! Resolves the result in memory, and compares its edges with those before.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::counterparts::Counterparts;
use super::family::proved;
use super::{Edited, Family, Subject};
use crate::error::{Error, Result};
use crate::facts::{Expr, Facts, Position, Posting, Reference, Role, is_of_inspection};
use crate::index::Proposed;
use crate::query::support::graph::named_by;
use crate::resolve::{self, FileId, Files, Link, NamedSite, Target};

/// A line whose edge would be lost, though its name stays.
pub(super) struct Lost {
    pub file: FileId,
    pub line: u32,
    /// Whether something derives the name there from the symbol's.
    pub is_derived: bool,
}

/// An edge after the rename, with its targets as they were known before.
struct Edge<'f> {
    name: &'f str,
    /// Whether it may only pass through a key, which meant the same before.
    is_through_key: bool,
    targets: FxHashSet<Target>,
}

struct Proof<'a> {
    subject: &'a Subject<'a>,
    before: &'a Proposed<'a>,
    after: &'a Proposed<'a>,
    family: &'a Family,
    edited: FxHashMap<FileId, &'a Edited<'a>>,
    sites: FxHashMap<FileId, &'a [NamedSite]>,
    counterparts: Counterparts,
}

pub(super) fn prove(
    subject: &Subject<'_>,
    [before, after]: &[Proposed<'_>; 2],
    family: &Family,
    edited: &[Edited<'_>],
) -> Result<Vec<Lost>> {
    let counterparts = Counterparts::of(subject, [before, after], family, edited)?;
    let sites = family.sites.chunk_by(|a, b| a.file == b.file).map(|it| (it[0].file, it)).collect();
    let edited = edited.iter().map(|it| (it.file, it)).collect();
    let proof = Proof { subject, before, after, family, edited, sites, counterparts };
    proof.compare_families()?;

    // Elsewhere, an edge can change only where one of the two names is spelled.
    let names = [subject.old, subject.word(), &subject.new, subject.new_word()];
    let mut files: Vec<_> =
        names.iter().flat_map(|name| before.posted(Posting::Mentions, name)).collect();
    files.extend(proof.edited.keys().chain(proof.sites.keys()));
    files.sort_by_key(|file| file.0);
    files.dedup();

    let of_sites =
        family.sites.iter().filter_map(|it| Some(before.facts(it.file)?.name(it.reference.name)));
    let spelled: FxHashSet<_> = of_sites.chain(names).collect();
    let is_kept = |file, facts: &Facts, reference: &Reference| {
        proof.edited.contains_key(&file) || spelled.contains(facts.name(reference.name))
    };
    let [old, new] = [before, after].map(|view| resolve::chosen_links(view, &files, is_kept));
    let compared = files
        .par_iter()
        .zip(old)
        .zip(new)
        .map(|((&file, old), new)| proof.compare(file, &old, &new));

    let mut lost = Vec::new();
    for of_file in compared.collect::<Vec<_>>() {
        lost.extend(of_file?);
    }
    Ok(lost)
}

impl Proof<'_> {
    /// Under its new name it must override, overload and replace nothing further, and stay in sight of its users.
    fn compare_families(&self) -> Result<()> {
        let (subject, members) = (self.subject, &self.family.members);
        let later: Vec<_> = members.iter().map(|&member| self.counterparts.later(member)).collect();

        let namesakes = resolve::namesakes(self.after, &later).into_iter();
        let mut earlier = namesakes.filter_map(|it| self.counterparts.earlier(it));
        let joined = earlier.find(|&it| !self.family.has(it));
        if let Some(other) = joined {
            return Err(subject.conflict(format_args!(
                "it would override or collide with {}",
                subject.describe(other)
            )));
        }

        let is_hidden = |it: &&&Edited<'_>| {
            !resolve::is_in_sight(self.after, it.file, &later)
                && resolve::is_in_sight(self.before, it.file, members)
        };
        self.edited.values().filter(is_hidden).min_by_key(|it| &it.text.path).map_or(Ok(()), |it| {
            Err(subject.conflict(format_args!(
                "it would be out of sight of {}",
                subject.place(it.file, it.edits[0].line)
            )))
        })
    }

    fn compare(&self, file: FileId, old: &[Link], new: &[Link]) -> Result<Vec<Lost>> {
        let Some((old_facts, new_facts)) = self.before.facts(file).zip(self.after.facts(file))
        else {
            return Ok(Vec::new());
        };

        // Columns move, so the edges of a line are compared as a whole.
        let mut unmatched = BTreeMap::<_, Vec<_>>::new();
        for (link, targets) in new.iter().filter_map(|link| Some((link, proved(&link.meaning)?))) {
            let targets = targets.iter().filter_map(|&it| self.counterparts.earlier(it)).collect();
            let name = new_facts.name(link.reference.name);
            let is_through_key = self.subject.naming.is_structural
                && !self.family.is_of_members
                && matches!(named_by(new_facts, link.reference), Expr::Member { .. });
            unmatched.entry(link.reference.line).or_default().push(Edge {
                name,
                is_through_key,
                targets,
            });
        }

        let mut lost = Vec::new();
        for link in old {
            let on_line = unmatched.entry(link.reference.line).or_default();
            lost.extend(self.match_link(file, old_facts, link, on_line)?);
        }

        let is_captured = |edge: &Edge<'_>| {
            !edge.is_through_key && self.is_new_name(edge.name) && self.has_family(&edge.targets)
        };
        unmatched.iter().find(|(_, edges)| edges.iter().any(is_captured)).map_or(
            Ok(lost),
            |(&line, _)| {
                let place = self.subject.place(file, line);
                Err(self.subject.conflict(format_args!("it would capture that name at {place}")))
            },
        )
    }

    /// Takes from the edges of its line the one that an earlier link has become.
    fn match_link(
        &self,
        file: FileId,
        facts: &Facts,
        link: &Link,
        edges: &mut Vec<Edge<'_>>,
    ) -> Result<Option<Lost>> {
        let (reference, name) = (link.reference, facts.name(link.reference.name));
        let sites = self.sites.get(&file).copied().unwrap_or_default();
        let later = &sites[sites.partition_point(|it| it.reference.line < reference.line)..];
        let mut on_line = later.iter().take_while(|it| it.reference.line == reference.line);
        let site = on_line.find(|it| it.reference == reference);
        let is_edited = site.is_some_and(|site| self.family.is_use(self.subject, site))
            && self.edited.get(&file).is_some_and(|it| {
                facts
                    .reference_columns(&reference)
                    .any(|column| it.covers(Position { line: reference.line, column }))
            });

        let mut take = |is_it: &dyn Fn(&Edge<'_>) -> bool| {
            edges.iter().position(is_it).map(|at| edges.swap_remove(at)).is_some()
        };
        let Some(targets) = proved(&link.meaning) else {
            // What only a compiler's index proved may be proved by us now.
            take(&|edge| is_edited && self.has_family(&edge.targets));
            return Ok(None);
        };

        let wanted: FxHashSet<_> =
            targets.iter().copied().filter(|&it| self.counterparts.is_kept(it)).collect();
        if take(&|edge| edge.targets == wanted)
            || wanted.is_empty() && take(&|edge| edge.name == name)
        {
            return Ok(None);
        }
        if is_edited || self.is_new_name(name) && !wanted.is_empty() {
            return Err(self.diverted(file, reference.line, targets[0], edges));
        }

        // We know a framework by the names in its own source, which is no concern of the program. And the graph
        // follows `{ save }` to the function but `{ save: store }` only to its value, though both run the same.
        let (origin, is_of_family) = (facts.origin(&reference), self.has_family(&wanted));
        let is_ours_alone = wanted.is_empty()
            || origin.is_some_and(|origin| !is_of_family || is_of_inspection(origin))
            || site.is_some_and(|site| self.family.is_through_key(self.subject, site));

        let is_derived = is_of_family
            && (name != self.subject.old || origin.is_some() || reference.role == Role::Implicit);
        Ok((!is_ours_alone).then_some(Lost { file, line: reference.line, is_derived }))
    }

    fn diverted(&self, file: FileId, line: u32, target: Target, edges: &[Edge<'_>]) -> Error {
        let subject = self.subject;
        let (place, own) = (subject.place(file, line), subject.describe(target));
        let other = edges
            .iter()
            .filter(|edge| self.is_new_name(edge.name))
            .flat_map(|edge| &edge.targets)
            .next();

        subject.conflict(match other {
            Some(&other) => {
                format!("{place} would mean {} instead of {own}", subject.describe(other))
            }
            None => format!(
                "{place} would no longer lead to {own}, since the name means something else there"
            ),
        })
    }

    fn is_new_name(&self, name: &str) -> bool {
        name == self.subject.new || name == self.subject.new_word()
    }

    fn has_family(&self, targets: &FxHashSet<Target>) -> bool {
        targets.iter().any(|&target| self.family.has(target))
    }
}
