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
use crate::facts::{Facts, Flags, FrameKind, Role, Symbol, SymbolId, SymbolKind};
use crate::index::{View, Workspace};
use crate::query::support::doubt::{Doubt, Doubter, Need};
use crate::query::support::facts_of;
use crate::query::support::graph::{lies_within, stored_name, uses_of};
use crate::query::support::listing::Listing;
use crate::query::support::whole::{Region, Whole};
use crate::resolve::{self, FileId, Files, Reach, Target};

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
    Public(Option<String>),
}

struct Usages(FxHashMap<Target, (Usage, bool)>);

impl Usages {
    /// A use of a member is a use of the types around it, unless it lies inside them.
    fn new(whole: &Whole<'_>) -> Result<Self> {
        let mut usages = FxHashMap::default();
        for edge in whole.edges.iter().chain(&whole.withheld) {
            let (facts, is_home) =
                (facts_of(whole.view.unscoped(), edge.to.file)?, edge.from.file == edge.to.file);
            let is_inside = |id| {
                is_home
                    && edge.role != Role::Implicit
                    && lies_within(facts, id, edge.from.symbol, edge.line)
            };
            let around = facts.ancestors(edge.to.symbol).map(|(id, _)| id);
            for symbol in
                std::iter::once(edge.to.symbol).chain(around).take_while(|&id| !is_inside(id))
            {
                let (furthest, is_used) =
                    usages.entry(Target { symbol, ..edge.to }).or_insert((Usage::None, false));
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

pub(super) fn find(workspace: &Workspace, whole: &Whole<'_>, region: &Region) -> Result<Found> {
    let (view, usages) = (whole.view, Usages::new(whole)?);
    let published = resolve::published(view.unscoped(), &region.product);
    let doubter = Doubter::new(view, Need::Verdict);
    let judged = region
        .product
        .par_iter()
        .zip(published)
        .map(|(&file, published)| judge_file(whole, &doubter, &usages, file, &published));
    let mut found = Found::default();
    for (target, verdict) in judged.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        match verdict {
            Verdict::Unused(None) => found.proven.push((target, None)),
            Verdict::Unused(doubt) => found.uncertain.push((target, doubt)),
            Verdict::NeedlessExport => found.exports.push((target, None)),
            Verdict::Public(doubt) => found.public.push((target, doubt)),
        }
    }
    let unused: Vec<_> = found.proven.iter().map(|(target, _)| *target).collect();
    let miscased: FxHashSet<_> =
        resolve::miscased(view.unscoped(), &unused).into_iter().map(|(each, _)| each).collect();
    let respelled = found.proven.extract_if(.., |(target, _)| miscased.contains(target));
    found.uncertain.extend(
        respelled
            .map(|(target, _)| (target, Some("a site has its name in another case".to_owned()))),
    );
    let (mentions, missed) = unexplained(&workspace.unscoped(), view, unused.into_iter())?;
    let mentioned = found.proven.extract_if(.., |(target, _)| mentions.contains_key(target));
    found.uncertain.extend(
        mentioned.map(|(target, _)| {
            (target, Some(format!("its name is also at {}", mentions[&target])))
        }),
    );
    if let Some(Doubt { reason, .. }) = Doubt::missed(&missed) {
        found
            .uncertain
            .extend(found.proven.drain(..).map(|(target, _)| (target, Some(reason.clone()))));
    }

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
    doubter: &Doubter<'_>,
    usages: &Usages,
    file: FileId,
    published: &FxHashMap<SymbolId, bool>,
) -> Result<Vec<(Target, Verdict)>> {
    let (view, facts) = (whole.view.unscoped(), facts_of(whole.view, file)?);
    let (mut verdicts, mut reported) = (Vec::new(), FxHashSet::default());
    let mut followers = FxHashSet::default();
    for (id, symbol) in facts.symbols().filter(|&(id, symbol)| is_judged(facts, id, symbol)) {
        let (target, is_api) = (Target { file, symbol: id }, published.get(&id) == Some(&true));
        let (usage, is_used) = usages.of(target);
        let name = facts.name(symbol.name);
        let is_exported =
            symbol.is(Flags::EXPORTED) && symbol.parent.some().is_none() && !symbol.kind.is_type();
        let is_needless_export =
            usage == Usage::OwnFile && is_exported && !is_api && !whole.doubted.contains(name);
        if is_used && !is_needless_export
            || followers.contains(&target)
            || facts.ancestors(id).any(|(around, _)| reported.contains(&around))
        {
            continue;
        }
        let variants = resolve::variants(view, target);
        if is_used {
            let is_needless = variants.len() == 1 && !doubter.may_be_loaded(target)?;
            verdicts.extend(is_needless.then_some((target, Verdict::NeedlessExport)));
            continue;
        }
        let lead = variants.iter().min_by_key(|variant| {
            view.facts(variant.file).map(|facts| facts.symbol(variant.symbol).is(Flags::BODILESS))
        });
        followers.extend(variants.iter().copied().filter(|variant| Some(variant) != lead));

        let is_member = symbol.parent.some().is_some() && !symbol.kind.is_type();
        if lead != Some(&target)
            || variants.iter().any(|&variant| usages.of(variant).1)
            || symbol.is(Flags::OVERRIDE)
            || is_member && resolve::overrides(view, target)
        {
            continue;
        }
        // What a trait from outside asks for is part of its implementation.
        if is_member
            && facts.symbol(symbol.parent).kind == SymbolKind::Extension
            && !resolve::ancestors(view, target).outside.is_empty()
        {
            continue;
        }
        if doubter.is_entry_point(target)? {
            // A nested class that a framework finds is its settings.
            reported.extend(
                symbol.parent.some().filter(|_| symbol.kind == SymbolKind::Class).map(|_| id),
            );
            continue;
        }

        reported.insert(id);
        let verdict = match published.get(&id) {
            Some(true) => Verdict::Public(None),
            Some(false) => Verdict::Public(Some(
                "no entry point of its package offers it, but its file could be imported"
                    .to_owned(),
            )),
            None => Verdict::Unused(doubt(whole, doubter, target, usage)?),
        };
        verdicts.push((target, verdict));
    }
    Ok(verdicts)
}

/// The rest is run or named by the language, a test runner or a client.
fn is_judged(facts: &Facts, id: SymbolId, symbol: &Symbol) -> bool {
    let name = facts.name(symbol.name);
    let is_of_literal = symbol.parent.some().is_some_and(|parent| {
        facts.symbol(parent).is(Flags::HIDDEN) && facts.symbol(parent).kind.is_nominal()
    });
    symbol.is_listed()
        && !matches!(symbol.kind, SymbolKind::Module | SymbolKind::Constructor | SymbolKind::Route)
        && !symbol.is_named_by_string()
        && !symbol.is(Flags::IMPLICIT | Flags::TEST | Flags::PROVIDER)
        && !facts.is_local(id)
        && !is_of_literal
        // A function that is written as a value may have a name that nothing but itself can use.
        && facts.frame(symbol.frame).kind != FrameKind::Block
        && !matches!(name, "main" | "Main" | "init" | "_")
        && !(name.starts_with("__") && name.ends_with("__"))
}

fn doubt(
    whole: &Whole<'_>,
    doubter: &Doubter<'_>,
    target: Target,
    usage: Usage,
) -> Result<Option<String>> {
    const UNDECIDED: &str = "a site that could not be decided has its name";
    let view = whole.view.unscoped();
    let symbol = facts_of(view, target.file)?.symbol(target.symbol);

    // The names of members are common, so a search for the sites of each would be slow.
    if symbol.parent.some().is_some()
        && whole
            .undecided
            .contains(&(view.dialect(target.file).family(), stored_name(view, target)))
    {
        return Ok(Some(UNDECIDED.to_owned()));
    }
    if usage != Usage::None {
        return Ok(Some("it is imported or exported, though never used".to_owned()));
    }

    let uses = uses_of(view, target, Reach::All);
    let has_site = !uses.uncertain.is_empty() || !uses.indirect.is_empty();
    let is_overridden = || !symbol.kind.is_type() && !resolve::descendants(view, target).is_empty();
    let reason = doubter.first_reason(target, &uses)?;
    Ok(reason
        .or_else(|| has_site.then(|| UNDECIDED.to_owned()))
        .or_else(|| is_overridden().then(|| "a subtype overrides it".to_owned())))
}
