//! What a diff did to symbols, what it broke, and who may feel it.

mod advice;
pub mod breaks;
pub mod comparison;
mod contracts;
mod exposure;
mod files;
mod formatting;
mod judge;
mod layout;
pub(super) mod matching;
mod orphans;
mod reach;
mod shapes;
mod suite;

use std::cmp::Reverse;

use rayon::prelude::*;
use serde::Serialize;

use super::support::doubt::Doubts;
use super::support::graph::is_test;
use super::support::listing::Listing;
use super::support::rank::{Standing, standing};
use super::support::source::Sources;
use super::support::warnings::Warnings;
use super::support::{Cancellation, facts_of};
use crate::answer::Budget;
use crate::answer::page::counted;
use crate::error::Result;
use crate::facts::{Flags, Parameter, Visibility};
use crate::index::View;
use crate::resolve::{Files, Target};
use crate::scope::Tier;
use breaks::Break;
use comparison::Comparison;
use matching::Difference;
use reach::Reach;
use suite::{TestCommand, Tests};

/// Callers are looked for of this many symbols, the riskiest first. What broke is found for all.
const MOST_EXAMINED: usize = 200;

/// A command for more tests than this runs their whole files.
const MOST_NAMED: usize = 12;

pub struct Request<'a> {
    /// How the answer names what is compared.
    pub title: &'a str,
    /// Whether the answer is negative if something broke.
    pub is_check: bool,
    pub budget: Budget,
    pub cancellation: &'a Cancellation,
}

#[derive(Serialize)]
pub struct Changes {
    compared: String,
    /// How many source files differ.
    files: usize,
    broken: Vec<Break>,
    /// What may be broken, and cannot be proven to be.
    doubtful: Vec<Break>,
    /// The riskiest first.
    changes: Vec<Change>,
    /// The nearest first.
    tests: Vec<Tests>,
    pub test_commands: Vec<TestCommand>,
    /// Whether they lie in most of the files that have tests.
    reaches_most_tests: bool,
    /// The changed files in which no symbol changed.
    other_files: Vec<String>,
    warnings: Warnings,
    #[serde(skip)]
    fails_check: bool,
}

#[derive(Serialize)]
struct Change {
    /// `added`, `removed`, or any of `renamed`, `moved`, `signature` and `body`.
    kinds: Vec<&'static str>,
    before: Option<Listing>,
    after: Option<Listing>,
    risk: Risk,
    reason: String,
    removes_public_api: bool,
    /// How many references it broke.
    broken: usize,
    /// `None` if they were not looked for.
    untouched_callers: Option<Vec<Caller>>,
    /// How many more sites have only its name in common with it.
    uncertain: usize,
    /// Of a symbol that is removed or renamed, the lines are those that still spell its old name.
    #[serde(flatten)]
    doubts: Doubts,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Risk {
    High,
    Medium,
    Low,
}

#[derive(Serialize)]
struct Caller {
    path: String,
    line: u32,
    within: Option<String>,
}

/// A difference with what its rank rests on.
struct Weighed {
    difference: Difference,
    broken: usize,
    removes_public_api: bool,
    is_test: bool,
    is_compatible: bool,
    reach: Option<Reach>,
}

pub fn changes(old: &View, new: &View, request: &Request<'_>) -> Result<Changes> {
    let comparison = Comparison::new(old, new)?;
    request.cancellation.heed()?;
    let mut broken = breaks::findings(&comparison)?;
    let mut doubtful: Vec<_> = broken.extract_if(.., |each| !each.is_proven).collect();
    doubtful.retain(|each| new.tier_at(&each.path) >= Tier::ReadOnly);
    let mut weighed = weigh(&comparison, &broken)?;
    let is_broken = breaks::withhold(new, &mut broken) || !broken.is_empty();
    weighed.sort_by_key(Weighed::rank);
    let has_past = |each: &&mut Weighed| each.difference.old.is_some();
    let mut wanted: Vec<_> = weighed.iter_mut().filter(has_past).collect();
    let unexamined = wanted.len().saturating_sub(MOST_EXAMINED);
    wanted.truncate(MOST_EXAMINED);
    wanted.into_par_iter().try_for_each(|each| {
        request.cancellation.heed().and_then(|()| each.examine(&comparison))
    })?;
    weighed.sort_by_key(Weighed::rank);

    let mut other_files = old.changed_texts(new);
    other_files.retain(|path| new.tier_at(path) >= Tier::ReadOnly);
    let mut seeds: Vec<_> = broken.iter().map(|each| each.site).collect();
    seeds.extend(weighed.iter().filter_map(|each| each.difference.new));
    seeds.extend(suite::changed_tops(&comparison));
    seeds.extend(suite::redirected(&comparison));
    seeds.extend(other_files.iter().flat_map(|path| suite::readers_of(new, path)));
    let (tests, is_cut) = suite::reaching(new, seeds, request.cancellation)?;

    let has_change = |old_file, new_file| {
        comparison.differences.iter().any(|it| {
            it.old.is_some_and(|it| Some(it.file) == old_file)
                || it.new.is_some_and(|it| Some(it.file) == new_file)
        })
    };
    other_files.extend(comparison.files.iter().filter(|it| !has_change(it.1, it.2)).map(|it| it.0));

    let mut warnings = Warnings::default();
    if unexamined > 0 {
        let symbols = counted(unexamined, "less risky symbol");
        warnings.add(format!(
            "the callers of {symbols} were not looked for; `impact` gives those of one"
        ));
    }
    if is_cut {
        warnings
            .add("the change reaches too far to follow every caller, so run all tests".to_owned());
    }
    warnings.rest_on_files(new, comparison.files.iter().filter_map(|file| file.2));
    let mut sources = [Sources::new(old), Sources::new(new)];
    let signed = request.budget.most_lines() / 4;
    let changes = weighed
        .into_iter()
        .enumerate()
        .map(|(index, each)| each.describe(&mut sources, index < signed));
    Ok(Changes {
        compared: request.title.to_owned(),
        files: comparison.files.len(),
        changes: changes.collect::<Result<_>>()?,
        broken,
        doubtful,
        test_commands: suite::commands(
            new,
            &tests,
            tests.iter().map(|it| it.names.len()).sum::<usize>() > MOST_NAMED,
        ),
        reaches_most_tests: is_most(new, &tests),
        tests,
        other_files: other_files.into_iter().map(str::to_owned).collect(),
        warnings,
        fails_check: request.is_check && is_broken,
    })
}

fn weigh(comparison: &Comparison<'_>, broken: &[Break]) -> Result<Vec<Weighed>> {
    let Comparison { old, new, differences, .. } = comparison;
    let mut counts = vec![0; differences.len()];
    broken.iter().filter_map(|each| each.cause).for_each(|cause| counts[cause] += 1);
    let mut weighed = Vec::new();
    for (&difference, broken) in
        differences.iter().zip(counts).filter(|(each, broken)| !each.is_implied || *broken > 0)
    {
        let was_public =
            difference.old.map(|target| is_public(old, target)).transpose()? == Some(true);
        let is_public =
            difference.new.map(|target| is_public(new, target)).transpose()? == Some(true);
        weighed.push(Weighed {
            difference,
            broken,
            removes_public_api: was_public && (!is_public || difference.is_renamed),
            is_test: difference.new.map_or_else(
                || difference.old.is_some_and(|was| is_test(old, was)),
                |now| is_test(new, now),
            ),
            is_compatible: only_gains_options(comparison, difference) == Some(true),
            reach: None,
        });
    }
    Ok(weighed)
}

fn is_public(view: &View, target: Target) -> Result<bool> {
    let facts = facts_of(view, target.file)?;
    let mut nest = std::iter::once(facts.symbol(target.symbol)).chain(
        facts
            .ancestors(target.symbol)
            .map(|(_, outer)| outer)
            .filter(|outer| outer.kind.is_nominal()),
    );
    Ok(nest.all(|symbol| symbol.visibility == Visibility::Public)
        && standing(view.path(target.file)) == Standing::Product
        && !is_test(view, target)
        && !crate::resolve::is_in_application(view, target.file))
}

impl Weighed {
    fn examine(&mut self, comparison: &Comparison<'_>) -> Result<()> {
        let Difference { old, new, has_new_signature, is_moved, .. } = self.difference;
        let has_new_interface = (has_new_signature || is_moved) && !self.loses_name();
        let reach = new.map(|target| reach::reach(comparison, target, has_new_interface));
        let mut reach = reach.transpose()?.unwrap_or_default();

        if let Some(target) = old.filter(|_| self.loses_name()) {
            (reach.uncertain, reach.doubts) = reach::left_behind(comparison, target)?;
        }
        self.reach = Some(reach);
        Ok(())
    }

    fn loses_name(&self) -> bool {
        self.difference.new.is_none() || self.difference.is_renamed
    }

    fn spelled(&self) -> usize {
        self.reach.as_ref().map_or(0, |reach| reach.doubts.spelled.len())
    }

    fn is_doubted(&self) -> bool {
        self.spelled() > 0
            || self.reach.as_ref().is_some_and(|reach| !reach.doubts.unseen.is_empty())
    }

    fn untouched(&self) -> usize {
        self.reach.as_ref().map_or(0, |reach| reach.untouched.len() + reach.withheld)
    }

    fn uncertain(&self) -> usize {
        self.reach.as_ref().map_or(0, |reach| reach.uncertain)
    }

    fn risk(&self) -> Risk {
        let has_new_signature = self.difference.has_new_signature && !self.is_compatible;
        if self.broken > 0
            || self.removes_public_api
            || has_new_signature && self.untouched() > 0 && !self.is_test
        {
            Risk::High
        } else if self.untouched() > 0 && !self.is_test
            || self.uncertain() > 0 && (self.loses_name() || has_new_signature)
            || self.is_doubted() && !self.is_test
        {
            Risk::Medium
        } else {
            Risk::Low
        }
    }

    fn rank(&self) -> impl Ord + use<> {
        let Difference { old, has_new_signature, .. } = self.difference;
        let weight = (self.broken, self.removes_public_api, has_new_signature, self.untouched());
        (self.risk(), self.is_test && self.broken == 0, old.is_none(), Reverse(weight))
    }

    fn reason(&self) -> String {
        let mut reasons = Vec::new();
        reasons.extend(
            (self.broken > 0).then(|| format!("breaks {}", counted(self.broken, "reference"))),
        );
        reasons.extend(self.removes_public_api.then(|| "removes public API".to_owned()));
        reasons.extend(
            (self.untouched() > 0)
                .then(|| format!("{} not touched", counted(self.untouched(), "use"))),
        );
        reasons.extend(
            (self.uncertain() > 0).then(|| counted(self.uncertain(), "uncertain site").to_string()),
        );
        let name =
            if self.loses_name() { "the old name still stands" } else { "its name is spelled" };
        reasons.extend(
            (self.spelled() > 0).then(|| format!("{name} on {}", counted(self.spelled(), "line"))),
        );
        reasons.join(", ")
    }

    fn describe(self, [old, new]: &mut [Sources<'_>; 2], may_be_signed: bool) -> Result<Change> {
        let difference = self.difference;
        let kinds = [
            ("added", difference.old.is_none()),
            ("removed", difference.new.is_none()),
            ("renamed", difference.is_renamed),
            ("moved", difference.is_moved),
            ("signature", difference.has_new_signature),
            ("body", difference.has_new_body),
        ];
        let is_signed = may_be_signed && difference.has_new_signature;
        let list = |sources: &mut Sources<'_>, target| {
            if is_signed {
                Listing::signed_of(sources, target)
            } else {
                Listing::of(sources.view, target)
            }
        };
        let view = new.view;
        let callers = self.reach.as_ref().map(|reach| {
            let mut sites = reach.untouched.clone();
            sites.sort_by_cached_key(|site| {
                (standing(view.path(site.file)), view.path(site.file), site.reference.line)
            });
            sites.dedup_by_key(|site| (site.file, site.reference.line));
            let callers = sites.into_iter().map(|site| {
                let facts = facts_of(view, site.file)?;
                let within = facts.name_around(&site.reference);
                Ok(Caller {
                    path: view.path(site.file).to_owned(),
                    line: site.reference.line,
                    within,
                })
            });
            callers.collect::<Result<_>>()
        });
        Ok(Change {
            kinds: kinds.into_iter().filter_map(|(kind, holds)| holds.then_some(kind)).collect(),
            before: difference.old.map(|target| list(old, target)).transpose()?,
            after: difference.new.map(|target| list(new, target)).transpose()?,
            risk: self.risk(),
            reason: self.reason(),
            removes_public_api: self.removes_public_api,
            broken: self.broken,
            untouched_callers: callers.transpose()?,
            uncertain: self.uncertain(),
            doubts: self.reach.map(|reach| reach.doubts).unwrap_or_default(),
        })
    }
}

/// A project with fewer files of tests is quick to run either way.
const FEW_TEST_FILES: usize = 5;

fn is_most(view: &View, tests: &[Tests]) -> bool {
    let all = || {
        view.files().into_iter().filter(|&file| {
            standing(view.path(file)) == Standing::Test && suite::has_tests(view, file)
        })
    };
    tests.len() > FEW_TEST_FILES && tests.len() * 2 > all().count()
}

/// Whether every call that fitted a function still does: all it has gained is parameters that may be left out.
fn only_gains_options(comparison: &Comparison<'_>, difference: Difference) -> Option<bool> {
    let (was, now) = difference.old.zip(difference.new)?;
    let (old, new) = (comparison.old.facts(was.file)?, comparison.new.facts(now.file)?);
    let (was, now) = (old.symbol(was.symbol), new.symbol(now.symbol));
    let (before, after) = (old.parameters(was), new.parameters(now));

    let is_kept = |(was, now): (&Parameter, &Parameter)| {
        was.flags == now.flags
            && old.name(was.name) == new.name(now.name)
            && old.last_name(was.value) == new.last_name(now.value)
    };
    let added = after.get(before.len()..).filter(|added| !added.is_empty())?;
    Some(
        was.flags == now.flags
            && before.iter().zip(after).all(is_kept)
            && added.iter().all(|it| it.flags.has(Flags::OPTIONAL | Flags::REST)),
    )
}
