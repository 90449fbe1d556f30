//! Members that overrode or implemented another before a change, and no longer do.

use super::breaks::{Break, Fault};
use super::comparison::Comparison;
use super::matching::Difference;
use crate::answer::CONTEXT_WIDTH;
use crate::error::Result;
use crate::facts::{Flags, SymbolKind};
use crate::query::support::facts_of;
use crate::query::support::graph::qualified_name;
use crate::query::support::source::Sources;
use crate::resolve::{self, Files, Target};

pub fn orphans(comparison: &Comparison<'_>) -> Result<Vec<Break>> {
    let ((old, new), differences) = (comparison.unscoped(), &comparison.differences);

    let is_marked = |target: Target, flag| {
        old.facts(target.file).is_some_and(|facts| facts.symbol(target.symbol).is(flag))
    };
    let (mut sources, mut breaks) = (Sources::new(new), Vec::new());
    for (cause, difference) in differences.iter().enumerate() {
        let Difference { old: Some(was), new: now, is_renamed, .. } = *difference else { continue };
        let is_member = matches!(
            facts_of(old, was.file)?.symbol(was.symbol).kind,
            SymbolKind::Method | SymbolKind::Property
        );
        if !is_member || !is_renamed && now.is_some() {
            continue;
        }
        // Without a rename, only a member that says it overrides is sure to need its base.
        let below = resolve::descendants(old, was)
            .into_iter()
            .filter(|each| each.distance == 1)
            .map(|each| each.target);
        let mut pairs: Vec<_> = below
            .filter(|&each| is_renamed || is_marked(each, Flags::OVERRIDE))
            .map(|each| (each, was))
            .collect();
        if is_renamed {
            let base = resolve::ancestors(old, was).relatives.first().map(|base| base.target);
            let is_needed = |&base: &Target| {
                comparison.position_of(base).is_none()
                    && (is_marked(was, Flags::OVERRIDE) || is_marked(base, Flags::BODILESS))
            };
            pairs.extend(base.filter(is_needed).map(|base| (was, base)));
        }
        for (member, base) in pairs {
            let now = match comparison.position_of(member).map(|index| &differences[index]) {
                Some(other) if other.is_renamed && member != was => None,
                Some(other) => other.new,
                None => counterpart(comparison, member)?,
            };
            let Some(orphan) = now else { continue };
            let ancestry = resolve::ancestors(new, orphan);
            if !ancestry.relatives.is_empty() || !is_renamed && !ancestry.outside.is_empty() {
                continue;
            }
            let facts = facts_of(new, orphan.file)?;
            let (symbol, line) =
                (facts.symbol(orphan.symbol), facts.symbol(orphan.symbol).name_line.get());
            let fate = match difference.new {
                _ if base != was => String::new(),
                Some(now) => format!(", which is now {}", qualified_name(new, now)?),
                None => ", which is removed".to_owned(),
            };
            breaks.push(Break {
                path: new.path(orphan.file).to_owned(),
                line,
                name: facts.name(symbol.name).to_owned(),
                fault: Fault::Override,
                within: Some(facts.qualified_name(orphan.symbol)),
                reason: format!(
                    "it no longer overrides {}{fate}",
                    qualified_name(comparison.old, base)?
                ),
                source: sources.get(orphan.file)?.lines(line..=line, CONTEXT_WIDTH).next(),
                cause: Some(cause),
                site: orphan,
            });
        }
    }
    Ok(breaks)
}

/// What a symbol that did not change is in the newer view.
fn counterpart(comparison: &Comparison<'_>, target: Target) -> Result<Option<Target>> {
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
