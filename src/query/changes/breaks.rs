//! The references that were sound in one view and are not in a later one.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::comparison::Comparison;
use super::exposure::Exposure;
use super::judge::Judge;
use super::orphans::orphans;
use super::{contracts, files, shapes};
use crate::answer::page::{Page, joined};
use crate::answer::{CONTEXT_WIDTH, Line};
use crate::error::Result;
use crate::index::{View, Withheld};
use crate::query::support::facts_of;
use crate::query::support::graph::qualified_name;
use crate::query::support::rank::{Standing, standing};
use crate::query::support::source::Sources;
use crate::resolve::{self, FileId, Files, Health, Target};
use crate::scope::Tier;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Dangling,
    Arguments,
    Override,
    Syntax,
    Visibility,
    /// What a call gives is no longer what its caller takes it for.
    Result,
}

#[derive(Serialize)]
pub struct Break {
    pub path: String,
    pub line: u32,
    pub name: String,
    pub fault: Fault,
    /// The qualified name of the enclosing symbol.
    pub within: Option<String>,
    pub reason: String,
    pub source: Option<Line>,
    /// If not, it is only a doubt.
    #[serde(skip)]
    pub is_proven: bool,
    /// The file whose change caused it, if that is another.
    #[serde(skip)]
    pub cause_path: Option<String>,
    /// The position of the difference that caused it.
    #[serde(skip)]
    pub cause: Option<usize>,
    /// The symbol of the newer view in which it lies.
    #[serde(skip)]
    pub site: Target,
}

impl Break {
    /// Whether a text names the file that it lies in, or the one that caused it.
    pub fn involves(&self, text: &str) -> bool {
        [&self.path].into_iter().chain(&self.cause_path).any(|path| text.contains(path))
    }

    /// A proven one at a line of the newer view, inside `site`.
    pub(super) fn at(
        sources: &mut Sources<'_>,
        site: Target,
        line: u32,
        name: &str,
        fault: Fault,
        reason: String,
    ) -> Result<Self> {
        let view = sources.view;
        Ok(Self {
            path: view.path(site.file).to_owned(),
            line,
            name: name.to_owned(),
            fault,
            within: site.symbol.some().map(|_| qualified_name(view, site)).transpose()?,
            reason,
            source: sources.get(site.file)?.lines(line..=line, CONTEXT_WIDTH).next(),
            is_proven: true,
            cause_path: None,
            cause: None,
            site,
        })
    }
}

/// Those of [`findings`] that are proven.
pub fn breaks(comparison: &Comparison<'_>) -> Result<Vec<Break>> {
    Ok(findings(comparison)?.into_iter().filter(|each| each.is_proven).collect())
}

/// In the order of paths and lines, tests last. They must pass [`withhold`] before they are shown.
pub fn findings(comparison: &Comparison<'_>) -> Result<Vec<Break>> {
    let (old, new) = comparison.unscoped();
    let exposure = Exposure::of(comparison)?;
    let mut files = exposure.files(new);
    // Nobody mends vendored or generated code by hand, and minified names mean nothing from one version to the next.
    files.retain(|&file| standing(new.path(file)) != Standing::Foreign);
    files.sort_by_key(|&file| new.path(file));
    files.dedup();

    let mut suspects: Vec<_> = files
        .iter()
        .copied()
        .zip(resolve::health(new, &files, |file, facts, reference| {
            exposure.has(file, facts, reference)
        }))
        .collect();
    for (_, sites) in &mut suspects {
        sites.retain(|(_, health)| !matches!(health, Health::Linked(..)));
    }
    suspects.retain(|(_, sites)| !sites.is_empty());

    // The older view is asked only about the names that are in doubt now.
    let mut doubted = FxHashMap::<FileId, FxHashSet<&str>>::default();
    for (file, sites) in &suspects {
        let facts = facts_of(new, *file)?;
        if let Some(earlier) = comparison.earlier(*file) {
            doubted
                .entry(earlier)
                .or_default()
                .extend(sites.iter().map(|(site, _)| facts.name(site.name)));
        }
    }
    let mut earlier: Vec<_> = doubted.keys().copied().collect();
    earlier.sort_by_key(|&file| old.path(file));
    let was = resolve::health(old, &earlier, |file, facts, site| {
        doubted[&file].contains(facts.name(site.name))
    });
    let was: FxHashMap<_, _> = earlier.into_iter().zip(was).collect();

    let (mut judge, mut breaks) = (Judge::new(comparison)?, Vec::new());
    for (file, sites) in suspects {
        let earlier = comparison
            .earlier(file)
            .map(|earlier| facts_of(old, earlier).map(|facts| (facts, &was[&earlier][..])));
        breaks.extend(judge.file(file, &sites, earlier.transpose()?)?);
    }
    breaks.extend(orphans(comparison)?);
    // A lost module goes without saying on a line that imports a lost name.
    let told: FxHashSet<_> =
        breaks.iter().filter(|it| it.is_proven).map(|it| (it.path.clone(), it.line)).collect();
    breaks.extend(files::slips(comparison)?.into_iter().filter(|it| {
        matches!(it.fault, Fault::Syntax) || !told.contains(&(it.path.clone(), it.line))
    }));
    breaks.extend(contracts::breaches(comparison)?);
    breaks.extend(shapes::misfits(comparison)?);
    for each in &mut breaks {
        let was = each.cause.and_then(|cause| comparison.differences[cause].old);
        each.cause_path = was.map(|was| old.path(was.file).to_owned());
    }
    breaks.sort_by_cached_key(|each| {
        (standing(&each.path), each.path.clone(), each.line, each.name.clone(), !each.is_proven)
    });
    breaks.dedup_by(|a, b| (&a.path, a.line, &a.name) == (&b.path, b.line, &b.name));
    Ok(breaks)
}

/// Takes out and counts those that lie where the scope of `view` does not let one read. Returns whether any did.
pub fn withhold(view: &View, breaks: &mut Vec<Break>) -> bool {
    let withheld = breaks.extract_if(.., |each| view.tier_at(&each.path) < Tier::ReadOnly);
    withheld
        .map(|each| view.withhold(Withheld::BrokenReferences, (each.path, each.line, each.name)))
        .count()
        > 0
}

/// Writes the first `shown`, of which the first `with_source` have their line.
pub fn write(page: &mut Page, breaks: &[Break], shown: usize, with_source: usize) {
    let mut left = with_source;
    for file in breaks[..shown].chunk_by(|a, b| a.path == b.path) {
        page.row(&file[0].path);
        for group in file.chunk_by(|a, b| (&a.within, &a.reason) == (&b.within, &b.reason)) {
            let Break { path, within, reason, .. } = &group[0];
            let place =
                within.as_ref().map_or("at top level".to_owned(), |name| format!("in {name}"));
            if left >= group.len() && group.iter().all(|each| !page.has_line(path, each.line)) {
                page.row(format_args!(" {place}: {reason}"));
                page.source(path, group.iter().filter_map(|each| each.source.as_ref()));
            } else {
                let lines = joined(group.iter().map(|each| each.line), ", ");
                page.row(format_args!(" {place}, line {lines}: {reason}"));
            }
            left = left.saturating_sub(group.len());
        }
    }
}
