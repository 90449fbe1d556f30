//! The references that were sound in one view and are not in a later one.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::comparison::Comparison;
use super::matching::Difference;
use crate::error::Result;
use crate::facts::{Facts, Posting, Reference, Role};
use crate::query::facts_of;
use crate::query::graph::qualified_name;
use crate::query::page::Page;
use crate::query::rank::standing;
use crate::query::source::{CONTEXT_WIDTH, Line, Sources};
use crate::resolve::{self, FileId, Files, Health, Target, paths};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Dangling,
    Arguments,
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
    /// The position of the difference that caused it.
    #[serde(skip)]
    pub cause: Option<usize>,
    /// The symbol of the newer view in which it lies.
    #[serde(skip)]
    pub site: Target,
}

/// What the older version of a file made of one name.
#[derive(Default)]
struct Before {
    target: Option<Target>,
    /// The enclosing symbols in which it had each kind of fault already.
    missing: FxHashSet<String>,
    undecided: FxHashSet<String>,
    miscalled: FxHashSet<String>,
}

/// In the order of paths and lines, tests last.
pub fn breaks(comparison: &Comparison<'_>) -> Result<Vec<Break>> {
    let Comparison { old, new, .. } = *comparison;
    let names = affected_names(comparison)?;
    let mut files: Vec<_> = match &names {
        Some(names) => names.iter().flat_map(|name| new.posted(Posting::Mentions, name)).collect(),
        None => new.files(),
    };
    files.extend(comparison.files.iter().filter_map(|file| file.2));
    files.sort_by_cached_key(|&file| (standing(new.path(file)), new.path(file)));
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
        sites.retain(|&(reference, health)| match health {
            Health::Linked(_) => false,
            Health::Outside => reference.role == Role::Import,
            _ => true,
        });
    }
    suspects.retain(|(_, sites)| !sites.is_empty());

    // The older view is asked only about the names that are in doubt now.
    let mut doubted = FxHashMap::<FileId, FxHashSet<&str>>::default();
    for (file, sites) in &suspects {
        let facts = facts_of(new, *file)?;
        if let Some(earlier) = comparison.earlier(*file) {
            doubted.entry(earlier).or_default().extend(sites.iter().map(|(site, _)| facts.name(site.name)));
        }
    }
    let mut earlier: Vec<_> = doubted.keys().copied().collect();
    earlier.sort_by_key(|&file| old.path(file));
    let was = resolve::health(old, &earlier, |file, facts, site| doubted[&file].contains(facts.name(site.name)));
    let was: FxHashMap<_, _> = earlier.into_iter().zip(was).collect();

    let (mut judge, mut breaks) = (Judge::new(comparison)?, Vec::new());
    for (file, sites) in suspects {
        let earlier =
            comparison.earlier(file).map(|earlier| facts_of(old, earlier).map(|facts| (facts, &was[&earlier][..])));
        breaks.extend(judge.file(file, &sites, earlier.transpose()?)?);
    }
    breaks.dedup_by(|a, b| (&a.path, a.line, &a.name) == (&b.path, b.line, &b.name));
    Ok(breaks)
}

/// The names whose meaning may have changed in files that did not. `None` if any may have.
fn affected_names(comparison: &Comparison<'_>) -> Result<Option<FxHashSet<String>>> {
    let Comparison { old, new, .. } = *comparison;
    let mut names = FxHashSet::default();
    for &(path, before, after) in &comparison.files {
        let Some(before) = before else { continue };
        let (was, is) = (facts_of(old, before)?, after.map(|after| facts_of(new, after)).transpose()?);
        let bindings = |facts: &Facts| -> FxHashSet<_> {
            let spelled = |id| facts.last_name(id).unwrap_or("").to_owned();
            facts.imports().iter().map(|import| (facts.name(import.name).to_owned(), spelled(import.target))).collect()
        };
        let wildcards = |facts: &Facts| facts.imports_named(crate::facts::NameId::NONE).count();
        if wildcards(was) > is.map_or(0, wildcards)
            || is.is_none_or(|is| !is.settings().eq(was.settings())) && was.settings().next().is_some()
        {
            return Ok(None);
        }
        names.extend(bindings(was).difference(&is.map(bindings).unwrap_or_default()).map(|(name, _)| name.clone()));
        names.extend(is.is_none().then(|| paths::file_name(path).split('.').next().unwrap_or("").to_owned()));
    }
    for difference in &comparison.differences {
        let Some(target) = difference.old.filter(|_| is_gone(difference) || difference.has_new_signature) else {
            continue;
        };
        names.extend(resolve::spellings(old, target));
        if facts_of(old, target.file)?.symbol(target.symbol).kind.is_nominal() && difference.has_new_signature {
            for base in resolve::ancestors(old, target).relatives {
                let facts = facts_of(old, base.target.file)?;
                let members = facts.symbols().filter(|(_, member)| member.parent == base.target.symbol);
                names.extend(members.map(|(_, member)| facts.name(member.name).to_owned()));
            }
        }
    }
    Ok(Some(names))
}

fn is_gone(difference: &Difference) -> bool {
    difference.new.is_none() || difference.is_renamed || difference.is_moved
}

struct Judge<'c> {
    comparison: &'c Comparison<'c>,
    sources: Sources<'c>,
    /// Positions of differences: by the older symbol, by the newer one, and by a name that is gone.
    by_old: FxHashMap<Target, usize>,
    by_new: FxHashMap<Target, usize>,
    by_name: FxHashMap<(&'static str, &'c str), usize>,
}

impl<'c> Judge<'c> {
    fn new(comparison: &'c Comparison<'c>) -> Result<Self> {
        let (by_old, by_new, by_name) = Default::default();
        let mut judge = Self { comparison, sources: Sources::new(comparison.new), by_old, by_new, by_name };
        for (index, difference) in comparison.differences.iter().enumerate() {
            judge.by_old.extend(difference.old.map(|old| (old, index)));
            judge.by_new.extend(difference.new.map(|new| (new, index)));
            if let Some(old) = difference.old.filter(|_| is_gone(difference)) {
                let facts = facts_of(comparison.old, old.file)?;
                let key = (comparison.old.rules(facts).traits().family, facts.name(facts.symbol(old.symbol).name));
                judge.by_name.entry(key).or_insert(index);
            }
        }
        Ok(judge)
    }

    fn file(
        &mut self,
        file: FileId,
        sites: &[(Reference, Health)],
        earlier: Option<(&Facts, &[(Reference, Health)])>,
    ) -> Result<Vec<Break>> {
        let Comparison { new, differences, .. } = self.comparison;
        let within = |facts: &Facts, site: &Reference| site.within.some().map(|id| facts.qualified_name(id));
        let mut before = FxHashMap::<&str, Before>::default();
        for (facts, (site, health)) in
            earlier.iter().flat_map(|&(facts, sites)| sites.iter().map(move |site| (facts, site)))
        {
            let (before, place) =
                (before.entry(facts.name(site.name)).or_default(), within(facts, site).unwrap_or_default());
            match *health {
                // Of several symbols with one name, the one that changed explains a fault.
                Health::Linked(target) if self.by_old.contains_key(&target) => before.target = Some(target),
                Health::Linked(target) => _ = before.target.get_or_insert(target),
                Health::Missing => _ = before.missing.insert(place),
                Health::Miscalled(_) => _ = before.miscalled.insert(place),
                Health::Undecided | Health::Outside => _ = before.undecided.insert(place),
            }
        }
        let (facts, nothing, mut breaks) = (facts_of(new, file)?, Before::default(), Vec::new());
        let family = new.rules(facts).traits().family;
        for (site, health) in sites {
            let (name, within) = (facts.name(site.name), within(facts, site));
            let (before, place) = (before.get(name).unwrap_or(&nothing), within.as_deref().unwrap_or(""));
            let is_untouched = !self.comparison.has_edited(file, site.line);
            let is_old_fault =
                |places: &FxHashSet<String>| places.contains(place) || is_untouched && before.target.is_none();
            let gone = before
                .target
                .and_then(|target| self.by_old.get(&target).copied())
                .filter(|&index| is_gone(&differences[index]));
            let (fault, cause) = match *health {
                Health::Miscalled(callee) if !before.miscalled.contains(place) => {
                    let cause = self.by_new.get(&callee).copied().filter(|&index| !differences[index].is_implied);
                    let is_resigned = cause.is_some_and(|index| differences[index].has_new_signature);
                    if !is_resigned && (!is_untouched || is_old_fault(&before.undecided)) {
                        continue;
                    }
                    (Fault::Arguments, cause)
                }
                Health::Missing if !is_old_fault(&before.missing) => {
                    let cause =
                        gone.or_else(|| self.by_name.get(&(family, name)).copied().filter(|_| before.target.is_none()));
                    if cause.is_none() && (before.target.is_none() || !is_untouched && !before.missing.is_empty()) {
                        continue;
                    }
                    (Fault::Dangling, cause)
                }
                Health::Undecided | Health::Outside if is_untouched && !is_old_fault(&before.undecided) => {
                    let Some(index) = gone.filter(|&index| self.leaves_nothing(&differences[index], site, *health))
                    else {
                        continue;
                    };
                    (Fault::Dangling, Some(index))
                }
                _ => continue,
            };
            breaks.push(Break {
                path: new.path(file).to_owned(),
                line: site.line,
                name: name.to_owned(),
                fault,
                within,
                reason: self.reason(name, *health, cause)?,
                source: self.sources.get(file)?.lines(site.line..=site.line, CONTEXT_WIDTH).next(),
                cause,
                site: Target { file, symbol: site.within },
            });
        }
        Ok(breaks)
    }

    /// Whether a site that the resolver cannot follow any more is sure to have lost its symbol. One that
    /// was merely removed may now come from outside the repository, through a base or a re-export.
    fn leaves_nothing(&self, difference: &Difference, site: &Reference, health: Health) -> bool {
        let Comparison { old, new, .. } = *self.comparison;
        let lost_its_file = difference.old.is_some_and(|target| new.find(old.path(target.file)).is_none());
        difference.is_renamed && health == Health::Undecided || site.role == Role::Import && lost_its_file
    }

    fn reason(&self, name: &str, health: Health, cause: Option<usize>) -> Result<String> {
        let Comparison { old, new, differences, .. } = self.comparison;
        if let Health::Miscalled(callee) = health {
            return Ok(format!("the arguments no longer fit {}", qualified_name(new, callee)?));
        }
        let Some(Difference { old: Some(was), new: now, is_renamed, .. }) = cause.map(|index| differences[index])
        else {
            return Ok(format!("{name} is no longer found from here"));
        };
        let was = qualified_name(old, was)?;
        Ok(match now {
            None => format!("{was} is removed"),
            Some(now) if is_renamed => format!("{was} is now {}", qualified_name(new, now)?),
            Some(now) => format!("{was} moved to {}::{}", new.path(now.file), qualified_name(new, now)?),
        })
    }
}

/// Writes the first `shown`, of which the first `with_source` have their line.
pub fn write(page: &mut Page, breaks: &[Break], shown: usize, with_source: usize) {
    let mut left = with_source;
    for file in breaks[..shown].chunk_by(|a, b| a.path == b.path) {
        page.row(&file[0].path);
        for group in file.chunk_by(|a, b| (&a.within, &a.reason) == (&b.within, &b.reason)) {
            let Break { path, within, reason, .. } = &group[0];
            let place = within.as_ref().map_or("at top level".to_owned(), |name| format!("in {name}"));
            if left >= group.len() && group.iter().all(|each| !page.has_line(path, each.line)) {
                page.row(format_args!(" {place}: {reason}"));
                page.source(path, group.iter().filter_map(|each| each.source.as_ref()));
            } else {
                let lines = crate::query::page::joined(group.iter().map(|each| each.line), ", ");
                page.row(format_args!(" {place}, line {lines}: {reason}"));
            }
            left = left.saturating_sub(group.len());
        }
    }
}
