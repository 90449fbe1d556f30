//! What lies above and below a symbol: supertypes and subtypes, or overridden and overriding members.

use serde::Serialize;

use super::support::facts_of;
use super::support::installed::select_anywhere;
use super::support::listing::Listing;
use super::support::rank::standing;
use super::support::visible;
use super::support::warnings::Warnings;
use crate::answer::page::{Page, counted};
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::index::{View, Workspace};
use crate::resolve::{self, Files, Target};

#[derive(Serialize)]
pub struct Impls {
    symbol: Listing,
    #[serde(flatten)]
    family: Family,
    warnings: Warnings,
}

#[derive(Serialize)]
pub(super) struct Family {
    #[serde(skip)]
    is_type: bool,
    above: Vec<Relative>,
    /// The bases that are not in the repository, as written.
    outside: Vec<String>,
    below: Vec<Relative>,
}

#[derive(Serialize)]
struct Relative {
    #[serde(flatten)]
    symbol: Listing,
    distance: u32,
}

pub fn impls(workspace: &Workspace, view: &View, symbol: &str) -> Result<Impls> {
    let target = select_anywhere(workspace, view, symbol)?.target;
    let mut warnings = Warnings::default();
    warnings.rest_on_files(view, [target.file]);
    Ok(Impls {
        symbol: Listing::of(view, target)?,
        family: Family::of(view, target, &mut warnings)?,
        warnings,
    })
}

/// Those in the product first, then those in tests.
pub(super) fn nearest_descendants(view: &View, target: Target) -> Vec<resolve::Relative> {
    let mut descendants = visible::descendants(view, target);
    descendants.sort_by_cached_key(|relative| {
        let path = view.path(relative.target.file);
        (standing(path), relative.distance, path, relative.target.symbol)
    });
    descendants
}

impl Family {
    pub fn of(view: &View, target: Target, warnings: &mut Warnings) -> Result<Self> {
        let ancestry = visible::ancestors(view, target);
        let descendants = nearest_descendants(view, target);
        warnings.rest_on_files(
            view,
            ancestry.relatives.iter().chain(&descendants).map(|relative| relative.target.file),
        );
        let list = |relatives: Vec<resolve::Relative>| {
            let listed = relatives.into_iter().map(|resolve::Relative { target, distance }| {
                Ok(Relative { symbol: Listing::of(view, target)?, distance })
            });
            listed.collect::<Result<_>>()
        };
        Ok(Self {
            is_type: Some(facts_of(view, target.file)?.symbol(target.symbol).kind)
                .is_some_and(|kind| kind.is_type() || kind == crate::facts::SymbolKind::Module),
            above: list(ancestry.relatives)?,
            outside: ancestry.outside,
            below: list(descendants)?,
        })
    }

    pub fn len(&self) -> usize {
        self.above.len() + self.below.len()
    }

    pub fn totals(&self) -> String {
        let (above, below) = (self.above.len(), self.below.len());
        if self.is_type {
            format!("{}, {}", counted(above, "supertype"), counted(below, "subtype"))
        } else {
            format!("overrides {above}, overridden by {below}")
        }
    }

    /// Writes the first `count` relatives, those above first.
    pub fn write(&self, page: &mut Page, count: usize) {
        let list = |page: &mut Page, relatives: &[Relative], count| {
            for Relative { symbol, distance } in relatives.iter().take(count) {
                match distance {
                    ..=1 => page.row(symbol.anchor()),
                    _ => page.row(format_args!("{} (distance {distance})", symbol.anchor())),
                }
            }
        };
        page.section(if self.is_type { "Supertypes" } else { "Overrides" });
        list(page, &self.above, count);
        if !self.outside.is_empty() {
            let lead = if self.is_type {
                "outside the repository"
            } else {
                "perhaps a member of a base outside the repository"
            };
            page.row(format_args!("{lead}: {}", self.outside.join(", ")));
        }
        page.section(if self.is_type { "Subtypes" } else { "Overridden by" });
        list(page, &self.below, count.saturating_sub(self.above.len()));
    }
}

impl Answer for Impls {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            let shown = page.take_items(self.family.len(), "symbol");
            page.row(format_args!("{}: {}", self.symbol.anchor(), self.family.totals()));
            self.warnings.write(page);
            self.family.write(page, shown);
        })
    }
}
