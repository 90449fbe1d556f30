//! Two views side by side: the files, the lines and the symbols in which they differ.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::formatting;
use super::matching::{Difference, differences};
use crate::error::Result;
use crate::index::View;
use crate::query::support::edits::Edits;
use crate::query::support::source::Sources;
use crate::resolve::{FileId, Files, Target};

pub struct Comparison<'v> {
    pub old: &'v View,
    pub new: &'v View,
    pub files: Vec<(&'v str, Option<FileId>, Option<FileId>)>,
    pub differences: Vec<Difference>,
    /// For each file of the newer view that differs: its older version, under whatever path, and its edits.
    versions: FxHashMap<FileId, (Option<FileId>, Edits)>,
    by_old: FxHashMap<Target, usize>,
}

impl<'v> Comparison<'v> {
    pub fn new(old: &'v View, new: &'v View) -> Result<Self> {
        let files = old.changes_to(new);
        let mut differences = differences(old, new, &files)?;
        let mut sources = [Sources::new(old), Sources::new(new)];
        differences.retain(|difference| !is_only_layout(&mut sources, difference));
        let mut origins = FxHashMap::default();
        for (from, to) in
            differences.iter().filter_map(|difference| difference.old.zip(difference.new))
        {
            if new.find(old.path(from.file)).is_none() {
                origins.entry(to.file).or_insert(from.file);
            }
        }
        let version = |&(_, before, after): &(_, Option<FileId>, Option<FileId>)| {
            let (after, before) = (after?, before.or_else(|| origins.get(&after?).copied()));
            let edits = || Ok(Edits::between(&text(old, before)?, &text(new, Some(after))?));
            Some(edits().map(|edits| (after, (before, edits))))
        };
        let versions = files.par_iter().filter_map(version).collect::<Result<_>>()?;
        let by_old = differences
            .iter()
            .enumerate()
            .filter_map(|(index, each)| Some((each.old?, index)))
            .collect();
        Ok(Self { old, new, files, differences, versions, by_old })
    }

    /// The older and the newer view in full, since what a shown change breaks may lie anywhere.
    pub fn unscoped(&self) -> (&'v View, &'v View) {
        (self.old.unscoped(), self.new.unscoped())
    }

    /// The position of the difference that a symbol of the older view is part of.
    pub fn position_of(&self, old: Target) -> Option<usize> {
        self.by_old.get(&old).copied()
    }

    /// Whether a file of the newer view differs.
    pub fn has_file(&self, file: FileId) -> bool {
        self.versions.contains_key(&file)
    }

    pub fn has_edited(&self, file: FileId, line: u32) -> bool {
        self.versions.get(&file).is_some_and(|(_, edits)| edits.has_line(line))
    }

    /// What a file of the newer view was in the older one.
    pub fn earlier(&self, file: FileId) -> Option<FileId> {
        self.versions.get(&file).map_or_else(
            || self.old.unscoped().find(self.new.unscoped().path(file)),
            |(earlier, _)| *earlier,
        )
    }
}

/// Empty for a file that is skipped, which has no references to judge.
fn text(view: &View, file: Option<FileId>) -> Result<Vec<u8>> {
    let has_lines = |file: &FileId| view.facts(*file).is_some_and(|facts| facts.line_count() > 0);
    file.filter(has_lines).map_or(Ok(Vec::new()), |file| view.unscoped().source(file))
}

fn is_only_layout([old, new]: &mut [Sources<'_>; 2], difference: &Difference) -> bool {
    let essence = |sources: &mut Sources<'_>, target: Target| {
        let facts =
            sources.view.facts(target.file).filter(|_| sources.view.is_readable(target.file))?;
        let (symbol, source) = (facts.symbol(target.symbol), sources.get(target.file).ok()?);
        let lines = source.lines(symbol.start_line.get()..=symbol.end_line.get(), usize::MAX);
        let lines: Vec<_> = lines.map(|line| line.text).collect();
        // Two secrets look alike once they are masked.
        Some(lines.join("\n"))
            .filter(|text| !text.contains("<masked>"))
            .map(|text| formatting::essence(&text))
    };

    let Some((was, now)) = difference.old.zip(difference.new) else { return false };
    !difference.is_moved
        && !difference.is_renamed
        && essence(old, was).is_some_and(|it| Some(it) == essence(new, now))
}
