//! Symbols that nothing uses.
//!
//! One is proven unused only if every place that spells its name, in any file but a document, is proven to mean
//! something else, and nothing could reach it without its name.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::mentions::unexplained;
use crate::error::Result;
use crate::facts::{Facts, Flags, Posting, Role, ScopeKind, Symbol, SymbolId, SymbolKind, Visibility};
use crate::index::{View, Workspace};
use crate::query::check::hidden_callers;
use crate::query::facts_of;
use crate::query::listing::Listing;
use crate::query::page::counted;
use crate::query::visible;
use crate::query::warnings::Warnings;
use crate::query::whole::{Region, Whole};
use crate::resolve::{self, FileId, Files, Target};

#[derive(Serialize)]
pub(super) struct Finding {
    #[serde(flatten)]
    pub symbol: Listing,
    /// Why it may be in use after all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
}

type Candidate = (Target, Option<String>);

impl Finding {
    pub fn new(view: &View, (target, doubt): Candidate) -> Result<Self> {
        Ok(Self { symbol: Listing::of(view, target)?, doubt })
    }
}

/// In each list, the longest are first.
#[derive(Default)]
pub(super) struct Found {
    pub proven: Vec<Candidate>,
    pub uncertain: Vec<Candidate>,
    pub exports: Vec<Candidate>,
    pub public: Vec<Candidate>,
}

/// How far away the furthest use of a symbol is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    None,
    OwnFile,
    Imported,
    Elsewhere,
}

enum Verdict {
    Unused(Option<String>),
    NeedlessExport,
    Public,
}

struct Usages(FxHashMap<Target, (Usage, bool)>);

impl Usages {
    /// A use of a member is a use of the types around it, unless it lies inside them.
    fn new(whole: &Whole<'_>) -> Result<Self> {
        let mut usages = FxHashMap::default();
        for edge in whole.edges.iter().chain(&whole.withheld) {
            let (facts, is_home) = (facts_of(whole.view.unscoped(), edge.to.file)?, edge.from.file == edge.to.file);
            let is_inside = |id: SymbolId| {
                let symbol = facts.symbol(id);
                let is_on_its_lines = !symbol.is(Flags::ASSIGNED)
                    && symbol.start_line.get() < edge.line
                    && edge.line <= symbol.end_line.get();
                is_home && edge.role != Role::Implicit && (edge.from.symbol == id || is_on_its_lines)
            };
            let around = facts.ancestors(edge.to.symbol).map(|(id, _)| id);
            for symbol in std::iter::once(edge.to.symbol).chain(around).take_while(|&id| !is_inside(id)) {
                let (furthest, is_used) = usages.entry(Target { symbol, ..edge.to }).or_insert((Usage::None, false));
                let usage = match (is_home, edge.role) {
                    (true, Role::Implicit) => Usage::Elsewhere,
                    (true, _) => Usage::OwnFile,
                    (false, Role::Import) => Usage::Imported,
                    (false, _) => Usage::Elsewhere,
                };
                *furthest = usage.max(*furthest);
                *is_used |= edge.role != Role::Import;
            }
        }
        Ok(Self(usages))
    }

    /// With whether any use is more than an import or an export.
    fn of(&self, target: Target) -> (Usage, bool) {
        self.0.get(&target).copied().unwrap_or((Usage::None, false))
    }
}

pub(super) fn find(
    workspace: &Workspace,
    whole: &Whole<'_>,
    region: &Region,
    warnings: &mut Warnings,
) -> Result<Found> {
    let (view, usages) = (whole.view, Usages::new(whole)?);
    let published = resolve::published(view.unscoped(), &region.product);
    let judged =
        region.product.par_iter().zip(published).map(|(&file, published)| judge_file(whole, &usages, file, &published));
    let mut found = Found::default();
    for (target, verdict) in judged.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        match verdict {
            Verdict::Unused(None) => found.proven.push((target, None)),
            Verdict::Unused(doubt) => found.uncertain.push((target, doubt)),
            Verdict::NeedlessExport => found.exports.push((target, None)),
            Verdict::Public => found.public.push((target, None)),
        }
    }
    let unused: Vec<_> = found.proven.iter().map(|(target, _)| *target).collect();
    let miscased: FxHashSet<_> =
        resolve::miscased(view.unscoped(), &unused).into_iter().map(|(each, _)| each).collect();
    let respelled = found.proven.extract_if(.., |(target, _)| miscased.contains(target));
    found
        .uncertain
        .extend(respelled.map(|(target, _)| (target, Some("a site has its name in another case".to_owned()))));
    let (mentions, missed) = unexplained(&workspace.unscoped(), view, unused.into_iter())?;
    if let Some(first) = missed.first() {
        warnings.add(format!("{} could not be searched for names, such as {first}", counted(missed.len(), "path")));
    }
    let mentioned = found.proven.extract_if(.., |(target, _)| mentions.contains_key(target));
    found
        .uncertain
        .extend(mentioned.map(|(target, _)| (target, Some(format!("its name is also at {}", mentions[&target])))));
    let height = |target: Target| {
        view.facts(target.file)
            .map(|facts| facts.symbol(target.symbol))
            .map(|symbol| symbol.end_line.get().saturating_sub(symbol.start_line.get()))
    };
    for list in [&mut found.proven, &mut found.uncertain, &mut found.exports, &mut found.public] {
        list.sort_by_key(|&(target, _)| (Reverse(height(target)), target.file.0, target.symbol));
    }
    Ok(found)
}

fn judge_file(
    whole: &Whole<'_>,
    usages: &Usages,
    file: FileId,
    published: &FxHashMap<SymbolId, bool>,
) -> Result<Vec<(Target, Verdict)>> {
    let (view, facts) = (whole.view.unscoped(), facts_of(whole.view, file)?);
    let (mut verdicts, mut reported) = (Vec::new(), FxHashSet::default());
    for (id, symbol) in facts.symbols().filter(|&(id, symbol)| is_judged(facts, id, symbol)) {
        let (target, is_api) = (Target { file, symbol: id }, published.get(&id) == Some(&true));
        let (usage, is_used) = usages.of(target);
        let name = facts.name(symbol.name);
        let is_exported = symbol.is(Flags::GLOBAL) && symbol.parent.some().is_none() && !symbol.kind.is_type();
        let is_needless_export = usage == Usage::OwnFile && is_exported && !is_api && !whole.doubted.contains(name);
        if is_used && !is_needless_export || facts.ancestors(id).any(|(around, _)| reported.contains(&around)) {
            continue;
        }
        let variants = resolve::variants(view, target);
        if is_used {
            verdicts.extend((variants.len() == 1).then_some((target, Verdict::NeedlessExport)));
            continue;
        }
        let is_lead = variants.iter().min_by_key(|variant| {
            view.facts(variant.file).map(|facts| facts.symbol(variant.symbol).is(Flags::BODILESS))
        }) == Some(&target);
        let is_member = symbol.parent.some().is_some() && !symbol.kind.is_type();
        let ancestry = if is_member { resolve::ancestors(view, target) } else { resolve::Ancestry::default() };
        if !is_lead
            || variants.iter().any(|&variant| usages.of(variant).1)
            || !ancestry.relatives.is_empty()
            || symbol.is(Flags::OVERRIDE)
        {
            continue;
        }
        // What a trait from outside asks for is part of its implementation.
        if facts.symbol(symbol.parent).kind == SymbolKind::Extension && !ancestry.outside.is_empty() {
            continue;
        }
        reported.insert(id);
        let is_shown = ancestry.outside.is_empty() || !whole.view.is_scoped();
        let outside = if is_shown { ancestry.outside } else { visible::ancestors(whole.view, target).outside };
        verdicts.push((
            target,
            if is_api {
                Verdict::Public
            } else if published.contains_key(&id) {
                Verdict::Unused(Some(
                    "no entry point of its package offers it, but its file could be imported".to_owned(),
                ))
            } else {
                Verdict::Unused(doubt(whole, target, facts, usage, &outside, variants.len()))
            },
        ));
    }
    Ok(verdicts)
}

/// The rest is run or named by the language, a test runner or a client.
fn is_judged(facts: &Facts, id: SymbolId, symbol: &Symbol) -> bool {
    let name = facts.name(symbol.name);
    let is_of_literal = symbol
        .parent
        .some()
        .is_some_and(|parent| facts.symbol(parent).is(Flags::HIDDEN) && facts.symbol(parent).kind.is_nominal());
    symbol.is_listed()
        && !matches!(symbol.kind, SymbolKind::Module | SymbolKind::Constructor | SymbolKind::Route)
        && !symbol.is_wiring()
        && !symbol.is(Flags::IMPLICIT | Flags::TEST | Flags::PROVIDER)
        && !facts.is_local(id)
        && !is_of_literal
        // A function that is written as a value may have a name that nothing but itself can use.
        && facts.scope(symbol.scope).kind != ScopeKind::Block
        && !matches!(name, "main" | "Main" | "init" | "_")
        && !(name.starts_with("__") && name.ends_with("__"))
}

fn doubt(
    whole: &Whole<'_>,
    target: Target,
    facts: &Facts,
    usage: Usage,
    outside_bases: &[String],
    variants: usize,
) -> Option<String> {
    let (view, symbol) = (whole.view, facts.symbol(target.symbol));
    let (name, traits) = (facts.name(symbol.name), view.rules(facts).traits());
    let is_dynamic = traits.is_dynamic;
    let precedes_import = || facts.imports().iter().any(|import| import.start_line > symbol.start_line);
    let lines = symbol.start_line.get()..=symbol.end_line.get();
    let has_call =
        || facts.references().any(|reference| reference.role == Role::Call && lines.contains(&reference.line));
    let has_callback = || {
        facts.symbols().any(|(id, member)| {
            member.is(Flags::TEST | Flags::PROVIDER) && facts.ancestors(id).any(|(around, _)| around == target.symbol)
        })
    };
    let starts_here = symbol.kind.is_nominal() && facts.starts_program();
    let reason = match symbol.kind {
        _ if whole.doubted.contains(name) => "a site that could not be decided has its name",
        _ if usage != Usage::None => "it is imported or exported, though never used",
        _ if !facts.problems().is_empty() => "its file could not be read in full",
        _ if variants > 1 || shares_name_with_macro(view.unscoped(), target, name) => "it is declared more than once",
        SymbolKind::Macro if traits.has_unseen_names && precedes_import() => {
            "a header that is included later may read it"
        }
        SymbolKind::Field | SymbolKind::Variant | SymbolKind::Event => "data may be read or made without its name",
        SymbolKind::Variable | SymbolKind::Constant if has_call() => "computing its value may have effects",
        SymbolKind::Variable | SymbolKind::Constant
            if is_dynamic && (symbol.visibility == Visibility::Public || name.starts_with("__")) =>
        {
            "it may be a setting that is read by reflection"
        }
        _ if symbol.kind.is_nominal() && (!facts.list(symbol.bases).is_empty() || has_callback() || starts_here) => {
            "a framework may find it by its base or its members"
        }
        _ if is_dynamic && symbol.kind.is_nominal() && facts.symbol(symbol.parent).kind.is_nominal() => {
            "a base or a decorator of the class around it may read it"
        }
        SymbolKind::Method | SymbolKind::Property if !resolve::descendants(view.unscoped(), target).is_empty() => {
            "a subtype overrides it"
        }
        SymbolKind::Method | SymbolKind::Property if is_dynamic || symbol.visibility == Visibility::Public => {
            return hidden_callers(facts, symbol, outside_bases)
                .into_iter()
                .next()
                .or_else(|| Some("it may be called by a name that is built at run time".to_owned()));
        }
        _ if is_dynamic && symbol.visibility == Visibility::Public && !whole.used_files.contains(&target.file) => {
            "nothing here uses its file, so something may load that by its path"
        }
        SymbolKind::Property => "data may be read or made without its name",
        _ => return hidden_callers(facts, symbol, outside_bases).into_iter().next().or_else(|| marked(facts, symbol)),
    };
    Some(reason.to_owned())
}

/// A macro takes the place of its namesakes, and the build decides where.
fn shares_name_with_macro(view: &View, target: Target, name: &str) -> bool {
    let mut namesakes = Vec::new();
    for file in view.posted(Posting::Defines, name) {
        let facts = view.facts(file).filter(|_| view.dialect(file).family() == view.dialect(target.file).family());
        let named = facts.and_then(|facts| Some(facts.symbols_named(facts.find_name(name)?)));
        namesakes.extend(named.into_iter().flatten().map(|(_, symbol)| symbol.kind));
    }
    namesakes.len() > 1 && namesakes.contains(&SymbolKind::Macro)
}

/// Even a mark of the language's own may have it run, as `no_mangle` does.
fn marked(facts: &Facts, symbol: &Symbol) -> Option<String> {
    let header = symbol.start_line.get()..=symbol.name_line.get();
    let mark = facts.references().find(|each| each.role == Role::Decorate && header.contains(&each.line))?;
    Some(format!("it is marked with `{}`, which may have it used", facts.name(mark.name)))
}
