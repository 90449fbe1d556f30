//! What a merge would break although neither side is broken and git sees no conflict.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::changes::breaks::{self, Break};
use super::changes::comparison::Comparison;
use super::support::listing::Listing;
use super::support::warnings::Warnings;
use super::support::{Cancellation, facts_of};
use crate::answer::page::counted;
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::facts::{Facts, Flags, SymbolId, SymbolKind};
use crate::index::{View, Withheld};
use crate::resolve::{FileId, Files, Target};
use crate::scope::Tier;

pub struct Request<'a> {
    /// As the user named them.
    pub sides: [&'a str; 2],
    /// The files in which git itself finds a conflict.
    pub textual: &'a [String],
    pub cancellation: &'a Cancellation,
}

#[derive(Serialize)]
pub struct Conflicts {
    sides: [String; 2],
    /// Their lines are those of the merged files.
    broken: Vec<Break>,
    /// Symbols that each side defines once and the merge twice.
    duplicates: Vec<Listing>,
    textual: Vec<String>,
    warnings: Warnings,
    /// Whether the scope withholds a fault.
    #[serde(skip)]
    is_withheld: bool,
}

pub fn conflicts(
    base: &View,
    sides: [&View; 2],
    merged: &View,
    request: &Request<'_>,
) -> Result<Conflicts> {
    let identity = |each: &Break| (each.path.clone(), each.within.clone(), each.name.clone());
    // What a side broke by itself is no fault of the merge.
    let mut known = FxHashSet::default();
    let (mut broken, mut warnings) = (Vec::new(), Warnings::default());
    for side in sides {
        request.cancellation.heed()?;
        known.extend(breaks::breaks(&Comparison::new(base, side)?)?.iter().map(identity));
        broken.extend(breaks::breaks(&Comparison::new(side, merged)?)?);
    }
    broken.retain(|each| !known.contains(&identity(each)) && !request.textual.contains(&each.path));
    broken.sort_by(|a, b| {
        (&a.path, a.line, &a.name, a.cause.is_none()).cmp(&(
            &b.path,
            b.line,
            &b.name,
            b.cause.is_none(),
        ))
    });
    broken.dedup_by(|a, b| (&a.path, a.line, &a.name) == (&b.path, b.line, &b.name));
    let (mut textual, breaks_unseen) =
        (request.textual.to_vec(), breaks::withhold(merged, &mut broken));
    let blocked = textual.extract_if(.., |path| merged.tier_at(path) == Tier::Blocked);
    let is_withheld =
        blocked.map(|path| merged.withhold(Withheld::Files, path)).count() > 0 || breaks_unseen;

    let mut duplicates = Vec::new();
    for (path, _, file) in sides[0].changes_to(merged) {
        if let Some(file) = file.filter(|_| !request.textual.iter().any(|other| other == path)) {
            warnings.rest_on_files(merged, [file]);
            duplicates.extend(duplicated(sides, merged, file)?);
        }
    }
    Ok(Conflicts {
        sides: request.sides.map(str::to_owned),
        broken,
        duplicates,
        textual,
        is_withheld,
        warnings,
    })
}

fn duplicated(sides: [&View; 2], merged: &View, file: FileId) -> Result<Vec<Listing>> {
    let facts = facts_of(merged, file)?;
    let has_overloads = merged.rules(facts).traits().calls.has_overloads;
    let mut all = definitions(facts, has_overloads);
    for side in sides {
        let Some(own) = side.find(merged.path(file)) else { return Ok(Vec::new()) };
        let own = definitions(facts_of(side, own)?, has_overloads);
        all.retain(|key, symbols| {
            own.get(key).is_some_and(|own| own.len() == 1) && symbols.len() > 1
        });
    }
    let mut symbols: Vec<_> = all.into_values().flatten().collect();
    symbols.sort();
    symbols.into_iter().map(|symbol| Listing::of(merged, Target { file, symbol })).collect()
}

/// By qualified name and, where overloads exist, by signature.
fn definitions(facts: &Facts, has_overloads: bool) -> FxHashMap<(String, u32), Vec<SymbolId>> {
    let mut all = FxHashMap::<_, Vec<_>>::default();
    for (id, symbol) in facts.symbols() {
        let may_repeat = symbol.is(Flags::ASSIGNED | Flags::PARTIAL | Flags::BODILESS)
            || symbol.kind == SymbolKind::Module;
        if symbol.is_listed() && !may_repeat && !facts.is_local(id) {
            let signature = if has_overloads && symbol.kind.is_callable() {
                symbol.signature_hash.get()
            } else {
                0
            };
            all.entry((facts.qualified_name(id), signature)).or_default().push(id);
        }
    }
    all
}

impl Answer for Conflicts {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            let lengths = [self.broken.len(), self.duplicates.len(), self.textual.len()];
            let shown = page.share(lengths);
            page.leave_out(lengths[0] - shown[0], "broken reference");
            page.leave_out(lengths[1] - shown[1], "definition");
            page.leave_out(lengths[2] - shown[2], "file");
            let sources = page.take_details(shown[0], "line");

            page.row(format_args!(
                "merging {} and {}: {} broken, {}, {} in conflict for git",
                self.sides[0],
                self.sides[1],
                counted(lengths[0], "reference"),
                counted(lengths[1], "duplicate definition"),
                counted(lengths[2], "file"),
            ));
            self.warnings.write(page);
            page.section("Broken, at the lines of the merged files");
            breaks::write(page, &self.broken, shown[0], sources);
            page.section("Defined by both sides");
            self.duplicates[..shown[1]].iter().for_each(|symbol| page.row(symbol.anchor()));
            page.section("In conflict for git, and not examined");
            self.textual[..shown[2]].iter().for_each(|path| page.row(path));
        })
    }

    fn is_negative(&self) -> bool {
        self.is_withheld
            || !(self.broken.is_empty() && self.duplicates.is_empty() && self.textual.is_empty())
    }
}
