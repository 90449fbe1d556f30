//! The architecture at a glance: modules, clusters, hubs, cycles, coupling and the ways in.

mod dot;
mod entries;
mod layout;
mod page;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

pub use dot::{modules_as_dot, neighbourhood_as_dot};
pub use layout::is_our_markdown;
pub use page::{html, is_our_page};

use super::support::facts_of;
use super::support::listing::Listing;
use super::support::warnings::Warnings;
use super::support::whole::cycles::tangles;
use super::support::whole::units::{Units, lines_of};
use super::support::whole::{Region, Whole};
use crate::error::Result;
use crate::facts::{Role, SymbolKind};
use crate::index::View;
use crate::resolve::{self, FileId, Files, Target, paths};
use entries::Entries;

#[derive(Serialize)]
pub struct Report<'v> {
    path: String,
    /// How many rows the text gives of the hubs. The other lists get a part of it.
    #[serde(skip)]
    top: usize,
    /// The folder that the text leaves out of paths, with its slash.
    #[serde(skip)]
    stem: &'v str,
    /// These three are of the product alone.
    files: usize,
    lines: usize,
    symbols: usize,
    /// Tests, and generated and vendored files.
    other_files: usize,
    languages: Vec<Language>,
    modules: Vec<Module<'v>>,
    units: Vec<Unit>,
    dependencies: Vec<Dependency>,
    hubs: Vec<Hub>,
    /// Among files, by their imports.
    import_cycles: Vec<Cycle>,
    /// Among units, by their references.
    unit_cycles: Vec<Cycle>,
    #[serde(flatten)]
    entries: Entries,
    warnings: Warnings,
}

#[derive(Serialize)]
struct Language {
    name: &'static str,
    lines: usize,
}

/// A folder with a manifest, without the deeper ones.
#[derive(Serialize)]
struct Module<'v> {
    path: &'v str,
    manifests: Vec<&'v str>,
    files: usize,
    lines: usize,
}

#[derive(Serialize)]
struct Unit {
    name: String,
    files: usize,
    lines: usize,
    /// From 0, the largest first.
    cluster: usize,
    /// How many units use it, and how many it uses.
    used_by: usize,
    uses: usize,
}

#[derive(Clone, Serialize)]
struct Dependency {
    from: String,
    to: String,
    /// Of references, or of imported names.
    count: usize,
}

#[derive(Serialize)]
struct Hub {
    #[serde(flatten)]
    symbol: Listing,
    /// From other files of the product. A type counts those of its members too.
    uses: usize,
    files: usize,
}

#[derive(Serialize)]
struct Cycle {
    members: Vec<String>,
    /// Without these there is no cycle.
    breaks: Vec<Dependency>,
}

pub fn report<'v>(whole: &Whole<'v>, region: &Region, top: usize) -> Result<Report<'v>> {
    let view = whole.view;
    let units = Units::new(whole, region);
    let mut languages = BTreeMap::new();
    let mut symbols = 0;
    for &file in &region.product {
        *languages.entry(view.dialect(file).language()).or_default() += lines_of(view, file);
        symbols += facts_of(view, file)?
            .symbols()
            .filter(|(_, symbol)| symbol.is_listed() && !symbol.is_named_by_string())
            .count();
    }
    let mut languages: Vec<_> =
        languages.into_iter().map(|(name, lines)| Language { name, lines }).collect();
    languages.sort_by_key(|language| Reverse(language.lines));
    let mut warnings = Warnings::default();
    if let broken @ 1.. =
        view.problems().iter().filter(|(file, _)| region.has_product_file(*file)).count()
    {
        warnings.add(format!(
            "{} could not be read in full; see `status`",
            crate::answer::page::counted(broken, "file")
        ));
    }
    let unit_name = |unit: usize| units.all[unit].name.clone();
    let mut dependencies: Vec<_> = units
        .weights
        .iter()
        .map(|(&edge, &count)| Dependency::new(edge, count, unit_name))
        .collect();
    dependencies.sort_by_key(|dependency| Reverse(dependency.count));
    Ok(Report {
        path: region.title().to_owned(),
        top,
        stem: stem(view, region),
        files: region.product.len(),
        lines: languages.iter().map(|language| language.lines).sum(),
        symbols,
        other_files: region.sources.len() - region.product.len(),
        languages,
        modules: modules(view, region),
        units: describe(&units),
        dependencies,
        hubs: hubs(whole, region, top)?,
        import_cycles: cycles(&import_weights(view, region), |file| {
            view.path(FileId(file as u32)).to_owned()
        }),
        unit_cycles: cycles(&units.weights, unit_name),
        entries: Entries::new(whole, region)?,
        warnings,
    })
}

/// The folder of four fifths of the product, if that lies so deep that it would fill most of each row.
fn stem<'v>(view: &'v View, region: &Region) -> &'v str {
    let paths: Vec<_> = region.product.iter().map(|&file| view.path(file)).collect();
    let Some(&middle) = paths.get(paths.len() / 2) else { return "" };
    let holds_most = |folder: &&str| {
        paths.iter().filter(|path| path.starts_with(folder)).count() * 5 >= paths.len() * 4
    };
    middle
        .match_indices('/')
        .skip(2)
        .map(|(slash, _)| &middle[..=slash])
        .take_while(holds_most)
        .last()
        .unwrap_or("")
}

impl Dependency {
    fn new((from, to): (usize, usize), count: usize, name: impl Fn(usize) -> String) -> Self {
        Self { from: name(from), to: name(to), count }
    }
}

fn modules<'v>(view: &'v View, region: &Region) -> Vec<Module<'v>> {
    let mut modules: BTreeMap<&str, Module<'v>> = BTreeMap::new();
    let manifests = view.files().into_iter().filter(|&file| view.dialect(file).is_manifest());
    // One that is named after a source file, as `player.gd.uid` is, describes that file alone.
    let is_of_file = |path: &str| {
        let source = path.rsplit_once('.').and_then(|(stem, _)| view.unscoped().find(stem));
        source.is_some_and(|source| !view.unscoped().dialect(source).is_manifest())
    };
    for manifest in manifests.map(|file| view.path(file)).filter(|path| !is_of_file(path)) {
        let path = paths::parent(manifest);
        let module = modules.entry(path).or_insert(Module {
            path: if path.is_empty() { "." } else { path },
            manifests: Vec::new(),
            files: 0,
            lines: 0,
        });
        module.manifests.push(paths::file_name(manifest));
    }
    for &file in &region.product {
        let nearest = paths::ancestors(paths::parent(view.path(file)))
            .find(|folder| modules.contains_key(folder));
        if let Some(module) = nearest.and_then(|folder| modules.get_mut(folder)) {
            module.files += 1;
            module.lines += lines_of(view, file);
        }
    }
    let mut modules: Vec<_> = modules.into_values().filter(|module| module.files > 0).collect();
    modules.sort_by_key(|module| Reverse(module.lines));
    modules
}

/// By cluster.
fn describe(units: &Units) -> Vec<Unit> {
    let members = units
        .clusters()
        .into_iter()
        .enumerate()
        .flat_map(|(cluster, members)| members.into_iter().map(move |unit| (cluster, unit)));
    let describe = |(cluster, index): (usize, usize)| {
        let unit = &units.all[index];
        Unit {
            name: unit.name.clone(),
            files: unit.files.len(),
            lines: unit.lines,
            cluster,
            used_by: units.weights.keys().filter(|(_, to)| *to == index).count(),
            uses: units.weights.keys().filter(|(from, _)| *from == index).count(),
        }
    };
    members.map(describe).collect()
}

/// The types and functions that most other files of the product use.
fn hubs(whole: &Whole<'_>, region: &Region, top: usize) -> Result<Vec<Hub>> {
    let view = whole.view;
    let mut users: FxHashMap<Target, (usize, FxHashSet<FileId>)> = FxHashMap::default();
    for edge in whole
        .edges
        .iter()
        .filter(|edge| edge.role != Role::Import && edge.from.file != edge.to.file)
    {
        if !region.has_product(view, edge.from) || !region.has_product(view, edge.to) {
            continue;
        }
        let facts = facts_of(view, edge.to.file)?;
        let own = facts.symbol(edge.to.symbol);
        let owner = own.parent.some().filter(|&owner| {
            facts.symbol(owner).kind.is_nominal() && facts.symbol(owner).is_listed()
        });
        let is_code = own.kind != SymbolKind::Module && !own.kind.is_data();
        if let Some(symbol) = owner.or(is_code.then_some(edge.to.symbol)) {
            let (uses, files) = users.entry(Target { symbol, ..edge.to }).or_default();
            *uses += 1;
            files.insert(edge.from.file);
        }
    }
    let mut ranked: Vec<_> =
        users.into_iter().map(|(target, (uses, files))| (files.len(), uses, target)).collect();
    ranked.sort_by_key(|&(files, uses, target)| {
        (Reverse((files, uses)), target.file.0, target.symbol)
    });
    ranked
        .into_iter()
        .take(top)
        .map(|(files, uses, target)| Ok(Hub { symbol: Listing::of(view, target)?, uses, files }))
        .collect()
}

fn import_weights(view: &View, region: &Region) -> BTreeMap<(usize, usize), usize> {
    let mut weights = BTreeMap::new();
    for (from, imported) in
        region.product.iter().zip(resolve::imported_files(view.unscoped(), &region.product))
    {
        for to in imported
            .into_iter()
            .filter(|&to| view.is_readable(*from) && region.has_product_file(to))
        {
            *weights.entry((from.0 as usize, to.0 as usize)).or_default() += 1;
        }
    }
    weights
}

fn cycles(
    weights: &BTreeMap<(usize, usize), usize>,
    name: impl Fn(usize) -> String + Copy,
) -> Vec<Cycle> {
    let cycle = |tangle: super::support::whole::cycles::Tangle| Cycle {
        members: tangle.members.into_iter().map(name).collect(),
        breaks: tangle
            .breaks
            .into_iter()
            .map(|edge| Dependency::new(edge, weights[&edge], name))
            .collect(),
    };
    tangles(weights).into_iter().map(cycle).collect()
}
