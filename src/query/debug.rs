//! The facts of a file, or the steps by which its references resolve, for those who work on this program.

use serde::Serialize;

use super::support::facts_of;
use super::support::graph::qualified_name;
use super::support::selector::{check_range, confine};
use super::support::visible;
use super::support::warnings::Warnings;
use crate::answer::page::{counted, joined, path_word};
use crate::answer::{Answer, Budget};
use crate::error::{Error, Result};
use crate::facts::{
    Facts, Flags, Frame, FrameId, Import, Reference, Registration, Symbol, SymbolId,
};
use crate::index::{View, Workspace};
use crate::resolve::{self, FileId, Files, Link, Meaning};
use crate::secrets::masked;

/// `PATH`, `PATH:LINE` or `PATH:LINE:COLUMN`.
pub struct Request<'a> {
    path: &'a str,
    pub line: Option<u32>,
    /// In bytes from 1, as `export edges` has it.
    column: Option<u32>,
}

impl<'a> Request<'a> {
    pub fn parse(text: &'a str) -> Self {
        let Some((rest, last)) = split_number(text) else {
            return Self { path: text, line: None, column: None };
        };
        match split_number(rest) {
            Some((path, line)) => Self { path, line: Some(line), column: Some(last) },
            None => Self { path: rest, line: Some(last), column: None },
        }
    }

    fn has(&self, facts: &Facts, reference: &Reference) -> bool {
        // A reference whose name is not written there still has its column.
        let written = facts.reference_columns(reference);
        let columns = written.start + 1..=written.end.max(written.start + 1);
        Some(reference.line) == self.line && self.column.is_none_or(|it| columns.contains(&it))
    }
}

fn split_number(text: &str) -> Option<(&str, u32)> {
    let (rest, number) = text.rsplit_once(':')?;
    Some((rest, number.parse().ok()?))
}

#[derive(Serialize)]
pub struct Dump {
    title: String,
    sections: Vec<Section>,
    warnings: Warnings,
}

#[derive(Serialize)]
struct Section {
    heading: String,
    rows: Vec<String>,
}

impl Section {
    /// All text of a dump passes here, and is masked.
    fn new(heading: &str, rows: impl Iterator<Item = String>) -> Self {
        let rows = rows.map(|row| masked(&row).into_owned()).collect();
        Self { heading: masked(heading).into_owned(), rows }
    }
}

/// Parses the file anew, so it needs no index and shows what the extractor does now.
pub fn facts(workspace: &Workspace, request: &Request<'_>) -> Result<Dump> {
    let path = confine(workspace, request.path)?;
    let file = workspace.parse(&path)?.ok_or_else(|| {
        Error::miss(format!("{path} is no file in a supported language"))
            .hint("`languages` lists those")
    })?;
    let facts = file.facts();

    let problems = facts.problems().iter().map(|problem| format!("{problem:?}"));
    let sections = vec![
        Section::new("Symbols", facts.symbols().map(|(id, symbol)| symbol_row(facts, id, symbol))),
        Section::new("Frames", facts.frames().map(|(id, frame)| frame_row(facts, id, frame))),
        Section::new("Imports", facts.imports().iter().map(|import| import_row(facts, import))),
        Section::new("References", facts.references().map(|site| reference_row(facts, &site))),
        Section::new(
            "Registrations",
            facts.registrations().iter().map(|each| registration_row(facts, each)),
        ),
        Section::new("Settings", facts.settings().map(|(key, value)| format!("{key} = {value}"))),
        Section::new("Problems", problems),
    ];

    let symbols = counted(facts.symbols().count(), "symbol");
    let title = format!("{path}: {symbols}, {}", counted(facts.references().count(), "reference"));
    Ok(Dump { title, sections, warnings: Warnings::default() })
}

fn symbol_row(facts: &Facts, id: SymbolId, symbol: &Symbol) -> String {
    let (start, end) = (symbol.start_line.get(), symbol.end_line.get());
    let mut row = format!("{start}-{end} {} {}", symbol.kind.label(), facts.qualified_name(id));

    if let parameters @ [_, ..] = facts.parameters(symbol) {
        let parameters = parameters.iter().map(|each| {
            format!("{}: {}{}", facts.name(each.name), facts.spelled(each.value), flags(each.flags))
        });
        row += &format!("({})", joined(parameters, ", "));
    }
    if let Some(value) = symbol.value.known() {
        row += &format!(" = {}", facts.spelled(value));
    }
    if let bases @ [_, ..] = facts.list(symbol.bases) {
        row += &format!("; bases {}", joined(bases.iter().map(|&base| facts.spelled(base)), ", "));
    }
    if let Some(frame) = symbol.frame.some() {
        row += &format!("; in frame {frame:?}");
    }
    format!("{row}; {:?}{}", symbol.visibility, flags(symbol.flags))
}

fn frame_row(facts: &Facts, id: FrameId, frame: &Frame) -> String {
    let owner = frame.owner.some().map(|owner| format!(" of {}", facts.qualified_name(owner)));
    let parent = frame.parent.some().map(|parent| format!("; in frame {parent:?}"));
    format!("{id:?} {:?}{}{}", frame.kind, owner.unwrap_or_default(), parent.unwrap_or_default())
}

fn import_row(facts: &Facts, import: &Import) -> String {
    let name = Some(facts.name(import.name)).filter(|name| !name.is_empty()).unwrap_or("*");
    let (line, target) = (import.start_line.get(), facts.spelled(import.target));
    let Import { frame, visibility, .. } = import;
    format!("{line} {name} = {target}; in frame {frame:?}; {visibility:?}{}", flags(import.flags))
}

fn reference_row(facts: &Facts, reference: &Reference) -> String {
    let (line, column, role) = (reference.line, reference.column + 1, reference.role.label());
    let (name, expr) = (facts.name(reference.name), facts.spelled(reference.expr));
    let origin = facts.origin(reference).map(|origin| format!("; by {origin}"));
    format!("{line}:{column} {role} {name} = {expr}{}", origin.unwrap_or_default())
}

fn registration_row(facts: &Facts, registration: &Registration) -> String {
    let (line, kind) = (registration.span.start().0, registration.kind);
    let parts = [registration.subject, registration.path, registration.child];
    let [subject, path, child] = parts.map(|part| facts.spelled(part));
    format!("{line} {kind:?} on {subject}; path {path}; child {child}")
}

fn flags(flags: Flags) -> String {
    if flags == Flags::NONE { String::new() } else { format!(" {flags:?}") }
}

/// A section for each reference at the place: its steps, and then what it means.
pub fn steps(workspace: &Workspace, view: &View, request: &Request<'_>) -> Result<Dump> {
    let (path, line) = (confine(workspace, request.path)?, request.line.unwrap_or_default());
    check_range(line, line)?;

    // References lie in bodies, so the scope must let the file be read.
    workspace.read(&path)?;
    let file = view.find(&path).ok_or_else(|| {
        Error::miss(format!("{path} is not indexed"))
            .hint("it is ignored or in no supported language")
    })?;
    let facts = facts_of(view, file)?;

    let links = visible::links(view, file, |reference| request.has(facts, reference));
    if links.is_empty() {
        return Err(Error::miss(format!("there is no reference at that place of {path}"))
            .hint(format!("a local is none; `debug {}` lists them", path_word(&path))));
    }

    let mut warnings = Warnings::default();
    warnings.rest_on(&path, facts);
    if view.is_scoped() {
        warnings.add(
            "under a scope the steps are left out, and a withheld target counts as outside"
                .to_owned(),
        );
    }

    let sections = links.iter().map(|link| resolution(view, file, link)).collect::<Result<_>>()?;
    let title = format!("{path}:{line}: {}", counted(links.len(), "reference"));
    Ok(Dump { title, sections, warnings })
}

fn resolution(view: &View, file: FileId, link: &Link) -> Result<Section> {
    let facts = facts_of(view, file)?;
    let Reference { line, column, expr, .. } = link.reference;

    // Steps pass through any file, and those of a narrower view would not be the true ones.
    let mut rows = if view.is_scoped() {
        Vec::new()
    } else {
        resolve::steps(view, file, |site| {
            (site.line, site.column, site.expr) == (line, column, expr)
        })
    };

    match &link.meaning {
        Meaning::Linked { targets, confidence } => {
            for &target in targets {
                let (path, name) = (view.path(target.file), qualified_name(view, target)?);
                rows.push(format!("=> {path}::{name} ({})", confidence.label()));
            }
        }
        other => rows.push(format!("=> {other:?}")),
    }
    Ok(Section::new(&reference_row(facts, &link.reference), rows.into_iter()))
}

impl Answer for Dump {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            let shown =
                page.share_lists(self.sections.iter().map(|section| &section.rows[..]), "row");

            page.row(&self.title);
            self.warnings.write(page);
            for (section, rows) in self.sections.iter().zip(shown) {
                page.section(section.heading.clone());
                rows.iter().for_each(|row| page.row(row));
            }
        })
    }
}
