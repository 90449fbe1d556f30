//! Members that overrode or implemented another before a change, and no longer do.

use super::breaks::{Break, Fault};
use super::comparison::Comparison;
use super::matching::Difference;
use crate::error::Result;
use crate::facts::{Flags, SymbolKind};
use crate::index::View;
use crate::query::support::facts_of;
use crate::query::support::graph::qualified_name;
use crate::query::support::source::Sources;
use crate::resolve::{self, Files, Target};

pub fn orphans(comparison: &Comparison<'_>) -> Result<Vec<Break>> {
    let (old, new) = comparison.unscoped();
    let (mut sources, mut breaks) = (Sources::new(new), Vec::new());

    for (cause, difference) in comparison.differences.iter().enumerate() {
        let Difference { old: Some(was), new: now, is_renamed, .. } = *difference else { continue };
        let kind = facts_of(old, was.file)?.symbol(was.symbol).kind;
        let loses_name = is_renamed || now.is_none();
        if !loses_name || !matches!(kind, SymbolKind::Method | SymbolKind::Property) {
            continue;
        }

        for (member, base) in overrides_at_stake(comparison, was, is_renamed) {
            let Some(orphan) = survivor(comparison, member, was)? else { continue };
            if may_override(new, orphan, is_renamed) {
                continue;
            }

            let fate = match now {
                _ if base != was => String::new(),
                Some(now) => format!(", which is now {}", qualified_name(new, now)?),
                None => ", which is removed".to_owned(),
            };
            let reason =
                format!("it no longer overrides {}{fate}", qualified_name(comparison.old, base)?);
            breaks.push(break_at(&mut sources, orphan, reason, cause)?);
        }
    }
    Ok(breaks)
}

/// Each member of the older view with its base, where one of the two is `was`, which has lost its name.
fn overrides_at_stake(
    comparison: &Comparison<'_>,
    was: Target,
    is_renamed: bool,
) -> Vec<(Target, Target)> {
    let old = comparison.old.unscoped();

    // Without a rename, only a member that says it overrides is sure to need its base.
    let mut pairs = Vec::new();
    for below in resolve::descendants(old, was) {
        if below.distance == 1 && (is_renamed || is_marked(old, below.target, Flags::OVERRIDE)) {
            pairs.push((below.target, was));
        }
    }

    // A member that is renamed alone leaves its own base behind.
    if is_renamed
        && let Some(base) = resolve::ancestors(old, was).relatives.first().map(|base| base.target)
        && comparison.position_of(base).is_none()
        && (is_marked(old, was, Flags::OVERRIDE) || is_marked(old, base, Flags::BODILESS))
    {
        pairs.push((was, base));
    }
    pairs
}

fn is_marked(view: &View, target: Target, flag: Flags) -> bool {
    view.facts(target.file).is_some_and(|facts| facts.symbol(target.symbol).is(flag))
}

/// What a member is in the newer view, unless it is gone or was renamed along with `was`.
fn survivor(comparison: &Comparison<'_>, member: Target, was: Target) -> Result<Option<Target>> {
    match comparison.position_of(member).map(|index| &comparison.differences[index]) {
        Some(other) if other.is_renamed && member != was => Ok(None),
        Some(other) => Ok(other.new),
        None => counterpart(comparison, member),
    }
}

/// A base outside the repository may take the place of a member that was merely removed.
fn may_override(view: &View, member: Target, is_renamed: bool) -> bool {
    let ancestry = resolve::ancestors(view, member);
    !ancestry.relatives.is_empty() || !is_renamed && !ancestry.outside.is_empty()
}

fn break_at(
    sources: &mut Sources<'_>,
    orphan: Target,
    reason: String,
    cause: usize,
) -> Result<Break> {
    let facts = facts_of(sources.view, orphan.file)?;
    let symbol = facts.symbol(orphan.symbol);
    let (line, name) = (symbol.name_line.get(), facts.name(symbol.name));
    Ok(Break {
        cause: Some(cause),
        ..Break::at(sources, orphan, line, name, Fault::Override, reason)?
    })
}

/// What a symbol that did not change is in the newer view.
pub(super) fn counterpart(comparison: &Comparison<'_>, target: Target) -> Result<Option<Target>> {
    let (old, new) = comparison.unscoped();
    let Some(file) = new.find(old.path(target.file)) else { return Ok(None) };
    let (was, is) = (facts_of(old, target.file)?, facts_of(new, file)?);
    let (symbol, name) = (was.symbol(target.symbol), was.qualified_name(target.symbol));
    let mut namesakes =
        is.find_name(was.name(symbol.name)).into_iter().flat_map(|name| is.symbols_named(name));
    let same = namesakes.find(|&(id, other)| {
        other.signature_hash == symbol.signature_hash && is.qualified_name(id) == name
    });
    Ok(same.map(|(symbol, _)| Target { file, symbol }))
}
