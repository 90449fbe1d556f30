//! Who feels a change: the callers that it did not touch.

use super::comparison::Comparison;
use crate::error::Result;
use crate::facts::Role;
use crate::index::View;
use crate::query::support::doubt::Doubts;
use crate::query::support::graph::uses_of;
use crate::query::support::sites::INTERACTIVE_REACH;
use crate::resolve::{Files, Target, Use, Uses};

#[derive(Default)]
pub struct Reach {
    /// The uses on lines that the change did not touch.
    pub untouched: Vec<Use>,
    /// How many more uses the scope withholds.
    pub withheld: usize,
    /// How many more sites on such lines may be uses.
    pub uncertain: usize,
    /// What else may use it, or still goes by its old name.
    pub doubts: Doubts,
}

fn calls(uses: &Uses) -> impl Iterator<Item = Use> {
    let all = uses.direct.iter().copied().chain(uses.indirect.iter().map(|&(site, _)| site));
    all.filter(|site| site.reference.role != Role::Import)
}

fn caller(site: Use) -> Target {
    Target { file: site.file, symbol: site.reference.within }
}

/// Of a symbol of the newer view. What used it unseen is only at risk if the way to use it has changed.
pub fn reach(
    comparison: &Comparison<'_>,
    target: Target,
    has_new_interface: bool,
) -> Result<Reach> {
    let uses = uses_of(comparison.new, target, INTERACTIVE_REACH);
    let is_untouched = |site: &Use| {
        !comparison.has_edited(site.file, site.reference.line) && caller(*site) != target
    };
    let in_all = |view: &View| calls(&uses_of(view.unscoped(), target, INTERACTIVE_REACH)).count();

    let doubts =
        has_new_interface.then(|| Doubts::beside(comparison.new, target, &uses, INTERACTIVE_REACH));
    Ok(Reach {
        doubts: doubts.transpose()?.unwrap_or_default(),
        withheld: if comparison.new.is_scoped() {
            in_all(comparison.new) - calls(&uses).count()
        } else {
            0
        },
        untouched: calls(&uses).filter(is_untouched).collect(),
        uncertain: uses.uncertain.iter().filter(|site| is_untouched(site)).count(),
    })
}

/// What a symbol of the older view leaves behind when its name goes: how many of its sites were undecided, in files
/// that are still as they were, and its doubts, with the lines of the newer view that spell it.
pub fn left_behind(comparison: &Comparison<'_>, target: Target) -> Result<(usize, Doubts)> {
    let (old, new) = comparison.unscoped();
    let is_left =
        |site: &&Use| new.find(old.path(site.file)).is_some_and(|file| !comparison.has_file(file));
    let uses = uses_of(old, target, INTERACTIVE_REACH);

    let undecided: Vec<_> = uses.uncertain.iter().filter(is_left).collect();

    let mut doubts =
        Doubts::left_behind(comparison.old, target, &uses, comparison.new, INTERACTIVE_REACH)?;
    for site in &undecided {
        if comparison.old.is_readable(site.file) {
            doubts.add_line(old.path(site.file), site.reference.line);
        }
    }
    Ok((undecided.len(), doubts))
}
