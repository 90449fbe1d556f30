//! The places that use a symbol, grouped by file and by enclosing symbol.

use std::fmt::Display;

use serde::Serialize;

use super::facts_of;
use super::graph::qualified_name;
use super::listing::Listing;
use super::rank::standing;
use super::source::Sources;
use super::warnings::Warnings;
use crate::answer::page::{Page, counted, joined, path_word};
use crate::answer::{CONTEXT_WIDTH, Line};
use crate::error::Result;
use crate::facts::{Role, SymbolKind};
use crate::index::View;
use crate::resolve::{Confidence, FileId, Files, Reach, Target, UNKNOWN_PIECE, Use, Uses};

/// How far a search for uses goes unless all are asked for.
pub const INTERACTIVE_REACH: Reach = Reach::Nearest(400);

#[derive(Serialize)]
pub struct Site<'v> {
    #[serde(skip)]
    file: FileId,
    path: &'v str,
    line: u32,
    /// In bytes of UTF-8, from 1.
    column: u32,
    role: &'static str,
    confidence: &'static str,
    /// The qualified name of the enclosing symbol.
    within: Option<String>,
    /// The symbol that an indirect use is linked to.
    #[serde(skip_serializing_if = "Option::is_none")]
    through: Option<String>,
    /// The framework or mechanism that makes the edge.
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<&'v str>,
    /// Empty if no budget could have shown it.
    source: Vec<Line>,
}

#[derive(Serialize)]
pub struct Sites<'v>(Vec<Site<'v>>);

/// How many sites are shown at all, and how many of those with their source.
#[derive(Clone, Copy)]
pub struct Shown {
    pub anchors: usize,
    pub sources: usize,
}

impl<'v> Sites<'v> {
    /// Those in `home` come first and those in tests last. Each has `context` lines either side,
    /// within its enclosing symbol, until `most_lines` are read.
    pub fn new(
        sources: &mut Sources<'v>,
        home: FileId,
        uses: impl IntoIterator<Item = (Use, Option<Target>)>,
        context: u32,
        mut most_lines: usize,
    ) -> Result<Self> {
        let view = sources.view;
        let mut uses: Vec<_> = uses.into_iter().collect();
        uses.sort_by_cached_key(|(site, _)| {
            let path = view.path(site.file);
            (site.file != home, standing(path), path, site.reference.line, site.reference.column)
        });
        let mut sites = Vec::with_capacity(uses.len());
        for (Use { file, reference, confidence }, through) in uses {
            let facts = facts_of(view, file)?;
            let mut source = Vec::new();
            if most_lines > 0 {
                let around = reference.within.some().map(|within| facts.symbol(within));
                let (first, last) = around.map_or((1, u32::MAX), |around| {
                    (around.start_line.get(), around.end_line.get())
                });
                let window = reference.line.saturating_sub(context).max(first).min(reference.line)
                    ..=(reference.line + context).min(last).max(reference.line);
                source.extend(sources.get(file)?.lines(window, CONTEXT_WIDTH));
                let is_blank = |line: &&Line| line.text.trim().is_empty();
                source.truncate(source.len() - source.iter().rev().take_while(is_blank).count());
                source.drain(..source.iter().take_while(is_blank).count());
                most_lines = most_lines.saturating_sub(source.len());
            }
            let name_of = |target: Target| qualified_name(view, target);
            sites.push(Site {
                file,
                path: view.path(file),
                line: reference.line,
                column: reference.column + 1,
                role: reference.role.label(),
                confidence: confidence.label(),
                within: reference
                    .within
                    .some()
                    .map(|symbol| name_of(Target { file, symbol }))
                    .transpose()?,
                origin: facts.origin(&reference),
                through: through.map(name_of).transpose()?,
                source,
            });
        }
        Ok(Self(sites))
    }

    pub fn truncated(mut self, count: usize) -> Self {
        self.0.truncate(count);
        self
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.0.chunk_by(|a, b| a.file == b.file).map(|sites| sites[0].file)
    }

    /// `3 uses in 2 files`
    pub fn totals(&self, noun: &str) -> String {
        match self.files().count() {
            0 | 1 => counted(self.len(), noun).to_string(),
            files => format!("{} in {files} files", counted(self.len(), noun)),
        }
    }

    pub fn write(&self, page: &mut Page, shown: Shown) {
        let with_source = self
            .0
            .iter()
            .take(shown.sources.min(shown.anchors))
            .take_while(|site| !site.source.is_empty());
        let (detailed, bare) = self.0[..shown.anchors].split_at(with_source.count());
        for file in detailed.chunk_by(|a, b| a.file == b.file) {
            page.row(file[0].path);
            for group in file.chunk_by(|a, b| {
                (&a.within, a.mark(), &a.through) == (&b.within, b.mark(), &b.through)
            }) {
                let first = &group[0];
                let is_evident = group
                    .iter()
                    .all(|site| site.source.len() == 1 && !page.has_line(site.path, site.line));
                let place = first
                    .within
                    .as_ref()
                    .map_or("at top level".to_owned(), |name| format!("in {name}"));
                let lines = if is_evident {
                    String::new()
                } else {
                    format!(", line {}", line_numbers(group, |_| ""))
                };
                let through = first
                    .through
                    .as_ref()
                    .map_or(String::new(), |name| format!(", through {name}"));
                page.row(format_args!(" {place}{lines}{through}{}", first.mark()));
                page.source(first.path, group.iter().flat_map(|site| &site.source));
            }
        }
        for file in bare.chunk_by(|a, b| a.file == b.file) {
            page.row(format_args!("{}:{}", file[0].path, line_numbers(file, Site::mark)));
        }
    }
}

impl Site<'_> {
    /// Undecided sites need no mark, since they have a section of their own.
    fn mark(&self) -> String {
        let role =
            [Role::Emit, Role::Listen].map(Role::label).into_iter().find(|role| *role == self.role);
        let doubt = Some(self.confidence).filter(|confidence| Confidence::is_marked(confidence));
        let marks = joined(role.or(self.origin).into_iter().chain(doubt), ", ");
        if marks.is_empty() { marks } else { format!(" ({marks})") }
    }
}

fn line_numbers<'v, T: Display>(sites: &[Site<'v>], mark: impl Fn(&Site<'v>) -> T) -> String {
    let lines = sites
        .chunk_by(|a, b| a.line == b.line)
        .map(|line| format!("{}{}", line[0].line, mark(&line[0])));
    joined(lines, ", ")
}

/// How many lines import the symbol. One that renames it spells it twice.
pub fn import_lines(uses: &Uses) -> usize {
    let imports = uses.direct.iter().filter(|site| site.reference.role == Role::Import);
    imports.map(|site| (site.file, site.reference.line)).collect::<rustc_hash::FxHashSet<_>>().len()
}

/// Says why `uses` may not be all that reaches the symbol.
pub fn warn_of_gaps(
    warnings: &mut Warnings,
    view: &View,
    target: Target,
    uses: &Uses,
) -> Result<()> {
    let facts = facts_of(view, target.file)?;
    warnings.rest_on(view.path(target.file), facts);
    warnings.rest_on_manifests(view, target.file);
    if uses.files_left > 0 {
        let (files, selector) =
            (counted(uses.files_left, "more file"), Listing::of(view, target)?.selector);
        warnings.add(format!(
            "{files} with this name were not examined; see `refs {} --all`",
            path_word(&selector)
        ));
    }
    if facts.symbol(target.symbol).kind == SymbolKind::Route
        && qualified_name(view, target)?.contains(UNKNOWN_PIECE)
    {
        warnings.add(format!("the {UNKNOWN_PIECE} in its path is built at run time"));
    }
    Ok(())
}
