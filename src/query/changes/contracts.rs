//! Types that fulfilled an interface before a change, and no longer do.

use rustc_hash::FxHashSet;

use super::breaks::{Break, Fault};
use super::comparison::Comparison;
use super::orphans::counterpart;
use crate::error::Result;
use crate::facts::{Role, SymbolKind};
use crate::index::View;
use crate::query::support::facts_of;
use crate::query::support::graph::qualified_name;
use crate::query::support::listing::Listing;
use crate::query::support::source::Sources;
use crate::resolve::{self, Files, Reach, Target, Use};

pub fn breaches(comparison: &Comparison<'_>) -> Result<Vec<Break>> {
    let (old, new) = comparison.unscoped();
    let (mut sources, mut breaks, mut seen) = (Sources::new(new), Vec::new(), FxHashSet::default());

    for (cause, difference) in comparison.differences.iter().enumerate() {
        // A rename is told by the members that no longer override.
        let is_reshaped =
            difference.has_new_signature || difference.old.is_none() || difference.new.is_none();
        let Some(owner) =
            owner_before(comparison, cause)?.filter(|_| is_reshaped && !difference.is_renamed)
        else {
            continue;
        };

        let below = resolve::descendants(old, owner).into_iter().map(|it| (it.target, owner));
        let above =
            resolve::ancestors(old, owner).relatives.into_iter().map(|it| (owner, it.target));
        for (was, was_base) in below.chain(above).filter(|&pair| seen.insert(pair)) {
            let Some((own, base)) = now(comparison, was)?.zip(now(comparison, was_base)?) else {
                continue;
            };
            let names = |view: &View, methods: Vec<Target>| -> Result<Vec<String>> {
                methods.into_iter().map(|it| qualified_name(view, it)).collect()
            };
            let before = names(old, resolve::unfulfilled(old, was, was_base))?;
            let unmet = resolve::unfulfilled(new, own, base).into_iter();

            for method in unmet {
                let name = qualified_name(new, method)?;
                if !before.contains(&name) && is_demanded(&mut sources, own, method)? {
                    breaks.push(Break {
                        cause: Some(cause),
                        ..breach(&mut sources, own, base, &name)?
                    });
                }
            }
        }
    }
    Ok(breaks)
}

/// The type, in the older view, of which a difference is a method.
fn owner_before(comparison: &Comparison<'_>, position: usize) -> Result<Option<Target>> {
    let ((old, new), difference) = (comparison.unscoped(), comparison.differences[position]);
    let is_method = |view: &View, it: Target| {
        Ok(facts_of(view, it.file)?.symbol(it.symbol).kind == SymbolKind::Method)
    };
    if let Some(was) = difference.old {
        return is_method(old, was).map(|is_so| resolve::owner(old, was).filter(|_| is_so));
    }

    let Some(added) = difference.new.filter(|&it| is_method(new, it).unwrap_or(false)) else {
        return Ok(None);
    };
    let (facts, earlier) = (facts_of(new, added.file)?, comparison.earlier(added.file));
    let name = facts.qualified_name(facts.symbol(added.symbol).parent);
    Ok(earlier.and_then(|file| {
        let was = old.facts(file)?;
        let mut types = was.symbols().filter(|(_, it)| it.kind.is_nominal());
        types
            .find(|&(id, _)| was.qualified_name(id) == name)
            .map(|(symbol, _)| Target { file, symbol })
    }))
}

fn now(comparison: &Comparison<'_>, was: Target) -> Result<Option<Target>> {
    match comparison.position_of(was) {
        Some(position) => Ok(comparison.differences[position].new),
        None => counterpart(comparison, was),
    }
}

/// An abstract type may leave a method to its subtypes, and any type may leave out an optional one.
fn is_demanded(sources: &mut Sources<'_>, own: Target, method: Target) -> Result<bool> {
    let (view, facts) = (sources.view, facts_of(sources.view, own.file)?);
    let kind = facts.symbol(own.symbol).kind;

    // Where no compiler checks it, a class is abstract by leaving a method out, and only making one fails.
    let is_checked = view.rules(facts).traits().is_checked(view.path(own.file));
    let is_made = || {
        resolve::uses(view, own, Reach::All).direct.iter().any(|it| it.reference.role == Role::Call)
    };
    if !is_checked && !is_made() {
        return Ok(false);
    }

    let (own, method) = (Listing::signed_of(sources, own)?, Listing::signed_of(sources, method)?);
    let header = own.declaration(&own.name, true).to_string();

    let leaves_it =
        header.split(' ').any(|word| matches!(word, "abstract" | "sealed" | "declare" | "by"));
    let is_optional =
        method.declaration(&method.name, true).to_string().contains(&format!("{}?", method.name));
    Ok(!matches!(kind, SymbolKind::Interface | SymbolKind::Trait) && !leaves_it && !is_optional)
}

fn breach(sources: &mut Sources<'_>, own: Target, base: Target, method: &str) -> Result<Break> {
    let view = sources.view;
    let facts = facts_of(view, own.file)?;
    let symbol = facts.symbol(own.symbol);
    let name = facts.name(symbol.name);

    // Where no declaration names the interface, only code that uses the one as the other breaks.
    let is_declared = resolve::ancestors(view, own).relatives.iter().any(|it| it.target == base);
    let stand_together = || {
        // At the top of a file, only a line is one place.
        let places = |target| {
            let sites = resolve::uses(view, target, Reach::All).direct.into_iter();
            sites.map(|Use { file, reference: it, .. }| {
                (file, it.within, it.within.some().is_none().then_some(it.line))
            })
        };
        let of_base: FxHashSet<_> = places(base).collect();
        places(own).any(|place| of_base.contains(&place))
    };
    let is_proven = is_declared || stand_together();

    let reason = format!("it does not implement {method} as that is declared");
    Ok(Break {
        is_proven,
        ..Break::at(sources, own, symbol.name_line.get(), name, Fault::Override, reason)?
    })
}
