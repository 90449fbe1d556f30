//! Narrows an answer to what changed since an earlier state of the repository, down to the symbol.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::Edits;
use super::facts_of;
use crate::error::Result;
use crate::facts::{Facts, Symbol, SymbolId, SymbolKind};
use crate::index::{View, Workspace};
use crate::resolve::{FileId, Files, Target, Use, Uses};

pub struct Since<'a> {
    earlier: &'a Workspace,
    /// For each file that differs, the symbols that are new in it or have another text.
    changed: FxHashMap<FileId, FxHashSet<SymbolId>>,
}

/// The changed places of one file.
pub struct Places<'a> {
    edits: Edits,
    symbols: Option<(&'a Facts, &'a FxHashSet<SymbolId>)>,
}

impl<'a> Since<'a> {
    /// `old` is the view of `earlier`.
    pub fn new(earlier: &'a Workspace, old: &View, new: &View) -> Result<Self> {
        let identity = |facts: &Facts, id, symbol: &Symbol| {
            (facts.qualified_name(id), symbol.signature_hash.get(), symbol.body_hash.get())
        };
        let mut changed = FxHashMap::default();
        for (_, before, after) in old.changes_to(new) {
            let Some(file) = after else { continue };
            let mut known = FxHashSet::default();
            if let Some(facts) = before.map(|file| facts_of(old, file)).transpose()? {
                known.extend(facts.symbols().map(|(id, symbol)| identity(facts, id, symbol)));
            }
            let facts = facts_of(new, file)?;
            let differing = facts
                .symbols()
                .filter(|&(id, symbol)| !known.contains(&identity(facts, id, symbol)));
            changed.insert(file, differing.map(|(id, _)| id).collect());
        }
        Ok(Self { earlier, changed })
    }

    pub fn has_file(&self, file: FileId) -> bool {
        self.changed.contains_key(&file)
    }

    pub fn has_symbol(&self, target: Target) -> bool {
        self.changed.get(&target.file).is_some_and(|symbols| symbols.contains(&target.symbol))
    }

    /// Keeps the sites that lie in changed places.
    pub fn narrow(&self, view: &View, uses: &mut Uses) -> Result<()> {
        let paired = uses.indirect.iter().chain(&uses.others).map(|(site, _)| site);
        let sites = uses.direct.iter().chain(&uses.uncertain).chain(&uses.outside).chain(paired);
        let files: FxHashSet<_> =
            sites.map(|site| site.file).filter(|&file| self.has_file(file)).collect();
        let mut places = FxHashMap::default();
        for file in files {
            places.extend(
                self.places(view, view.path(file), &view.source(file)?)?
                    .map(|changed| (file, changed)),
            );
        }
        let is_kept = |site: &Use| {
            places
                .get(&site.file)
                .is_some_and(|places| places.has(site.reference.line, site.reference.within))
        };
        [&mut uses.direct, &mut uses.uncertain, &mut uses.outside]
            .into_iter()
            .for_each(|sites| sites.retain(is_kept));
        [&mut uses.indirect, &mut uses.others]
            .into_iter()
            .for_each(|sites| sites.retain(|(site, _)| is_kept(site)));
        Ok(())
    }

    /// `None` for a file of the view that is as it was. `bytes` are those of `path` now.
    pub fn places<'s>(
        &'s self,
        view: &'s View,
        path: &str,
        bytes: &[u8],
    ) -> Result<Option<Places<'s>>> {
        let symbols = match view.find(path).map(|file| (file, self.changed.get(&file))) {
            Some((_, None)) => return Ok(None),
            Some((file, Some(symbols))) => Some((facts_of(view, file)?, symbols)),
            None => None,
        };
        let old = if self.earlier.is_file(path) { self.earlier.read(path)? } else { Vec::new() };
        Ok(Some(Places { edits: Edits::between(&old, bytes), symbols }))
    }
}

impl Places<'_> {
    /// Whether the line changed, or the symbol that it lies in. A type does not change for its other members' sake.
    pub fn has(&self, line: u32, within: SymbolId) -> bool {
        self.edits.has_line(line)
            || self.symbols.is_some_and(|(facts, changed)| {
                let kind = facts.symbol(within).kind;
                changed.contains(&within)
                    && !kind.is_nominal()
                    && !matches!(kind, SymbolKind::Module | SymbolKind::Extension)
            })
    }
}
