//! The functions that are large, branching, much used and often changed, all at once.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::List;
use crate::error::Result;
use crate::facts::Role;
use crate::index::Workspace;
use crate::query::support::facts_of;
use crate::query::support::listing::Listing;
use crate::query::support::warnings::Warnings;
use crate::query::support::whole::{Region, Whole};
use crate::resolve::{Files, Target};

/// Churn is counted in this many of the latest commits.
const COMMITS: usize = 500;
/// A function with fewer is never a hotspot.
const LEAST_BRANCHES: u8 = 8;

#[derive(Serialize)]
pub(super) struct Hotspot {
    #[serde(flatten)]
    pub symbol: Listing,
    pub score: u32,
    pub lines: u32,
    pub branches: u8,
    pub callers: usize,
    /// That changed its file.
    pub commits: usize,
}

pub(super) fn find(
    workspace: &Workspace,
    whole: &Whole<'_>,
    region: &Region,
    limit: usize,
    warnings: &mut Warnings,
) -> Result<List<Hotspot>> {
    let view = whole.view;
    let churn = workspace
        .churn(COMMITS)
        .inspect_err(|error| warnings.add(format!("hotspots do not count commits: {error}")))
        .unwrap_or_default();
    let mut callers: FxHashMap<Target, FxHashSet<Target>> = FxHashMap::default();
    for edge in whole
        .edges
        .iter()
        .filter(|edge| edge.role == Role::Call && region.has_product(view, edge.from))
    {
        callers.entry(edge.to).or_default().insert(edge.from);
    }
    let mut ranked = Vec::new();
    for &file in &region.product {
        let (facts, commits) =
            (facts_of(view, file)?, churn.get(view.path(file)).copied().unwrap_or(0));
        for (id, symbol) in facts.symbols().filter(|(_, symbol)| {
            symbol.is_listed() && symbol.kind.is_callable() && symbol.branches >= LEAST_BRANCHES
        }) {
            let target = Target { file, symbol: id };
            let (lines, callers) = (
                symbol.end_line.get().saturating_sub(symbol.start_line.get()) + 1,
                callers.get(&target).map_or(0, FxHashSet::len),
            );
            let weight = |count: usize| (count as f64 + 2.0).log2();
            let score = f64::from(symbol.branches)
                * f64::from(lines).sqrt()
                * weight(callers)
                * weight(commits);
            ranked.extend(region.has_product(view, target).then_some((
                score as u32,
                target,
                lines,
                symbol.branches,
                callers,
                commits,
            )));
        }
    }
    ranked.sort_by_key(|&(score, ..)| std::cmp::Reverse(score));
    List::new(ranked, limit, |(score, target, lines, branches, callers, commits)| {
        Ok(Hotspot { symbol: Listing::of(view, target)?, score, lines, branches, callers, commits })
    })
}
