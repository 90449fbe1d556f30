//! The references that were sound in one view and are not in a later one.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::comparison::Comparison;
use super::judge::Judge;
use super::matching::Difference;
use super::orphans::orphans;
use super::{contracts, files, shapes};
use crate::answer::page::{Page, joined};
use crate::answer::{CONTEXT_WIDTH, Line};
use crate::error::Result;
use crate::facts::{Facts, NameId, Posting, Reference, SymbolKind};
use crate::index::{View, Withheld};
use crate::query::support::facts_of;
use crate::query::support::graph::qualified_name;
use crate::query::support::rank::{Standing, standing};
use crate::query::support::source::Sources;
use crate::resolve::{self, FileId, Files, Health, Target, paths};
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
    let names = affected_names(comparison)?;
    let mut files: Vec<_> = match &names {
        Some(names) => names.iter().flat_map(|name| new.posted(Posting::Mentions, name)).collect(),
        None => new.files(),
    };
    files.extend(comparison.files.iter().filter_map(|file| file.2));
    // Nobody mends vendored or generated code by hand, and minified names mean nothing from one version to the next.
    files.retain(|&file| standing(new.path(file)) != Standing::Foreign);
    files.sort_by_key(|&file| new.path(file));
    files.dedup();

    let is_affected = |facts: &Facts, reference: &Reference| {
        names.as_ref().is_none_or(|names| names.contains(facts.name(reference.name)))
    };
    let mut suspects: Vec<_> = files
        .iter()
        .copied()
        .zip(resolve::health(new, &files, |file, facts, reference| {
            comparison.has_file(file) || is_affected(facts, reference)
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

/// The names whose meaning may have changed in files that did not. `None` if any may have.
fn affected_names(comparison: &Comparison<'_>) -> Result<Option<FxHashSet<String>>> {
    let (old, new) = comparison.unscoped();
    let mut names = FxHashSet::default();

    for &(path, before, after) in &comparison.files {
        let Some(before) = before else { continue };
        let (was, is) =
            (facts_of(old, before)?, after.map(|after| facts_of(new, after)).transpose()?);
        if may_hide_any_name(was, is) || is.is_none() && old.dialect(before).is_manifest() {
            return Ok(None);
        }

        for &(bound, spelled) in bindings(was).difference(&is.map(bindings).unwrap_or_default()) {
            // A default export is used under names of the importer's choice.
            if bound == "default" {
                return Ok(None);
            }
            names.extend([bound, spelled].map(str::to_owned));
        }

        // A file that is gone was a module of its name.
        if is.is_none() {
            names.extend(paths::file_name(path).split('.').next().map(str::to_owned));
        }
    }

    for difference in &comparison.differences {
        names.extend(names_affected_by(difference, old, new)?);
    }
    Ok(Some(names))
}

/// Whether a file has lost a wildcard import, a module or a setting, through which any name may have been found.
fn may_hide_any_name(was: &Facts, is: Option<&Facts>) -> bool {
    let wildcards = |facts: &Facts| facts.imports_named(NameId::NONE).count();
    wildcards(was) > is.map_or(0, wildcards)
        || is.is_some_and(|is| !module_structure(was).is_subset(&module_structure(is)))
}

/// For each import, the name that it binds and the last name of what it leads to.
fn bindings(facts: &Facts) -> FxHashSet<(&str, &str)> {
    let imports = facts.imports().iter();
    imports
        .map(|import| (facts.name(import.name), facts.last_name(import.target).unwrap_or("")))
        .collect()
}

fn names_affected_by(difference: &Difference, old: &View, new: &View) -> Result<Vec<String>> {
    let mut names = Vec::new();

    // A first constructor takes the place of the implicit one.
    if let Difference { old: None, new: Some(added), .. } = *difference
        && facts_of(new, added.file)?.symbol(added.symbol).kind == SymbolKind::Constructor
    {
        names.extend(resolve::spellings(new, added));
    }

    let has_new_interface = difference.is_gone() || difference.has_new_signature;
    let Some(was) = difference.old.filter(|_| has_new_interface) else { return Ok(names) };
    names.extend(resolve::spellings(old, was));

    // A type with another header may have lost a base, and all members of that.
    if difference.has_new_signature && facts_of(old, was.file)?.symbol(was.symbol).kind.is_nominal()
    {
        for base in resolve::ancestors(old, was).relatives {
            let facts = facts_of(old, base.target.file)?;
            let members = facts.symbols().filter(|(_, member)| member.parent == base.target.symbol);
            names.extend(members.map(|(_, member)| facts.name(member.name).to_owned()));
        }
    }
    Ok(names)
}

/// What a file says of where names are found, apart from the names themselves.
fn module_structure(facts: &Facts) -> FxHashSet<(&str, &str)> {
    let modules = facts.symbols().filter(|(_, symbol)| symbol.kind == SymbolKind::Module);
    modules.map(|(_, module)| ("", facts.name(module.name))).chain(facts.settings()).collect()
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
