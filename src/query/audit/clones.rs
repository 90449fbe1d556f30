//! Functions with the same body, as written or once names and literals are left aside.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::List;
use crate::error::Result;
use crate::facts::{Posting, Symbol, keys};
use crate::index::View;
use crate::query::support::facts_of;
use crate::query::support::listing::Listing;
use crate::query::support::rank::standing;
use crate::query::support::source::Sources;
use crate::query::support::whole::Region;
use crate::resolve::{Files, Target};

#[derive(Serialize)]
pub(super) struct Group {
    /// Whether they differ in nothing but white space.
    pub exact: bool,
    /// Of the first.
    pub lines: u32,
    pub symbols: Vec<Listing>,
}

fn height(symbol: &Symbol) -> u32 {
    symbol.end_line.get().saturating_sub(symbol.start_line.get()) + 1
}

/// The groups that repeat the most lines are first.
pub(super) fn groups(view: &View, region: &Region, limit: usize) -> Result<List<Group>> {
    let mut by_shape: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for &file in &region.product {
        for (id, symbol) in facts_of(view, file)?.symbols().filter(|(_, symbol)| symbol.has_shape())
        {
            let target = Target { file, symbol: id };
            if region.has_product(view, target) {
                by_shape
                    .entry((symbol.shape_hash, view.dialect(file).family()))
                    .or_default()
                    .push((target, symbol));
            }
        }
    }
    let mut groups: Vec<_> = by_shape.into_values().filter(|group| group.len() > 1).collect();
    groups.sort_by_key(|group| {
        (
            Reverse(height(group[0].1) as usize * (group.len() - 1)),
            group[0].0.file.0,
            group[0].0.symbol,
        )
    });
    let mut sources = Sources::new(view);
    List::new(groups, limit, |group| {
        let mut bodies = Vec::new();
        for (target, symbol) in &group {
            let (header, end) = (symbol.signature_end_line.index(), symbol.end_line.index());
            let words = |lines: std::str::Lines<'_>| {
                lines.take(end).skip(header).flat_map(str::split_whitespace).collect::<String>()
            };
            bodies.push(sources.get(target.file)?.measure(words));
        }
        let symbols =
            group.iter().map(|&(target, _)| Listing::of(view, target)).collect::<Result<_>>()?;
        Ok(Group {
            exact: bodies.iter().all(|body| *body == bodies[0]),
            lines: height(group[0].1),
            symbols,
        })
    })
}

/// The other functions with the shape of this one, those of the product first.
pub(in crate::query) fn clones_of(view: &View, target: Target) -> Result<Vec<Target>> {
    let own = facts_of(view, target.file)?.symbol(target.symbol);
    let mut clones = Vec::new();
    let files = if own.has_shape() {
        view.posted(Posting::Key, &keys::shape(own.shape_hash.get()))
    } else {
        Vec::new()
    };
    for file in files
        .into_iter()
        .filter(|&file| view.dialect(file).family() == view.dialect(target.file).family())
    {
        let same = facts_of(view, file)?
            .symbols()
            .filter(|(_, other)| other.has_shape() && other.shape_hash == own.shape_hash);
        clones.extend(
            same.map(|(symbol, _)| Target { file, symbol }).filter(|&other| other != target),
        );
    }
    clones.sort_by_key(|clone| standing(view.path(clone.file)));
    Ok(clones)
}
