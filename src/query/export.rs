//! The whole graph as tables, for other programs. They are never cut.

use std::borrow::Cow;
use std::fmt::Write;

use rayon::prelude::*;
use serde::Serialize;

use super::support::facts_of;
use super::support::installed;
use super::support::routes::RouteNames;
use super::support::visible;
use crate::answer::escape::escaped;
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::facts::{NameId, Role};
use crate::index::View;
use crate::resolve::{self, Confidence, FileId, Files, Link, Meaning, Target};

#[derive(Serialize)]
pub struct Symbols<'v> {
    symbols: Vec<SymbolRow<'v>>,
}

#[derive(Serialize)]
struct SymbolRow<'v> {
    path: &'v str,
    name: Cow<'v, str>,
    kind: &'static str,
    name_line: u32,
    start_line: u32,
    end_line: u32,
    qualified_name: String,
}

#[derive(Serialize)]
pub struct Edges<'v> {
    edges: Vec<EdgeRow<'v>>,
}

/// An undecided site has no definition and no kind.
#[derive(Serialize)]
struct EdgeRow<'v> {
    ref_path: &'v str,
    ref_line: u32,
    name: &'v str,
    def_path: Option<&'v str>,
    def_line: Option<u32>,
    kind: Option<&'static str>,
    confidence: &'static str,
    role: &'static str,
    /// In bytes of UTF-8, from 1.
    ref_column: u32,
    /// The framework or mechanism that makes the edge.
    origin: Option<&'v str>,
}

pub fn symbols(view: &View) -> Result<Symbols<'_>> {
    let routes = RouteNames::of(view, &resolve::files_with_routes(view));
    let rows_of = |file| -> Result<Vec<_>> {
        let facts = facts_of(view, file)?;
        let mut rows = Vec::new();
        for (id, symbol) in facts.symbols().filter(|(_, symbol)| symbol.is_listed()) {
            let row = |name, qualified_name| SymbolRow {
                path: view.path(file),
                name,
                kind: symbol.kind.label(),
                name_line: symbol.name_line.get(),
                start_line: symbol.start_line.get(),
                end_line: symbol.end_line.get(),
                qualified_name,
            };
            match routes.get(Target { file, symbol: id }) {
                Some(names) => {
                    rows.extend(names.iter().map(|name| row(name.clone().into(), name.clone())))
                }
                None => rows.push(row(facts.name(symbol.name).into(), facts.qualified_name(id))),
            }
        }
        Ok(rows)
    };
    Ok(Symbols { symbols: flatten(view.files().into_par_iter().map(rows_of).collect())? })
}

pub fn edges(view: &View) -> Result<Edges<'_>> {
    Ok(Edges {
        edges: flatten(visible::map_links(view, &view.files(), |file, links| {
            edge_rows(view, file, links)
        }))?,
    })
}

/// Only the edges that lead into installed dependencies.
pub fn dependencies(view: &View) -> Result<Edges<'_>> {
    let files = view.files();
    let links = installed::links(view, &files, |_| true);
    let rows = files.into_iter().zip(links).map(|(file, links)| edge_rows(view, file, links));
    Ok(Edges { edges: flatten(rows.collect())? })
}

fn edge_rows(view: &View, file: FileId, links: Vec<Link>) -> Result<Vec<EdgeRow<'_>>> {
    let facts = facts_of(view, file)?;
    let mut rows = Vec::new();
    let is_shown = |link: &Link| {
        link.reference.role != Role::Implicit || link.reference.origin != NameId::NONE
    };
    for Link { reference, meaning } in links.into_iter().filter(is_shown) {
        let undecided = EdgeRow {
            ref_path: view.path(file),
            ref_line: reference.line,
            name: facts.name(reference.name),
            def_path: None,
            def_line: None,
            kind: None,
            confidence: Confidence::NameOnly.label(),
            role: reference.role.label(),
            ref_column: reference.column + 1,
            origin: facts.origin(&reference),
        };
        match meaning {
            Meaning::Linked { targets, confidence } => {
                for target in targets {
                    let symbol = facts_of(view, target.file)?.symbol(target.symbol);
                    rows.push(EdgeRow {
                        def_path: Some(view.path(target.file)),
                        def_line: Some(symbol.name_line.get()),
                        kind: Some(symbol.kind.label()),
                        confidence: confidence.label(),
                        ..undecided
                    });
                }
            }
            Meaning::NameOnly => rows.push(undecided),
            Meaning::Dangling | Meaning::Outside => {}
        }
    }
    Ok(rows)
}

fn flatten<T>(files: Vec<Result<Vec<T>>>) -> Result<Vec<T>> {
    let mut rows = Vec::with_capacity(files.iter().flatten().map(Vec::len).sum());
    for file in files {
        rows.extend(file?);
    }
    Ok(rows)
}

fn table<T: Sync>(
    columns: &str,
    rows: &[T],
    write_row: impl Fn(&mut String, &T) -> std::fmt::Result + Sync,
) -> String {
    let write_chunk = |chunk: &[T]| {
        let mut text = String::new();
        chunk
            .iter()
            .try_for_each(|row| write_row(&mut text, row))
            .expect("writing to a string cannot fail");
        text
    };
    let mut text = columns.replace(' ', "\t") + "\n";
    text.par_extend(rows.par_chunks(4096).map(write_chunk));
    text
}

impl Answer for Symbols<'_> {
    fn is_data(&self) -> bool {
        true
    }

    fn text(&self, _: Budget) -> Result<String> {
        Ok(table(
            "path name kind name_line start_line end_line qualified_name",
            &self.symbols,
            |text, row| {
                let SymbolRow { kind, name_line, start_line, end_line, .. } = row;
                let (path, name, qualified_name) =
                    (escaped(row.path), escaped(&row.name), escaped(&row.qualified_name));
                writeln!(
                    text,
                    "{path}\t{name}\t{kind}\t{name_line}\t{start_line}\t{end_line}\t{qualified_name}"
                )
            },
        ))
    }
}

impl Answer for Edges<'_> {
    fn is_data(&self) -> bool {
        true
    }

    fn text(&self, _: Budget) -> Result<String> {
        let columns =
            "ref_path ref_line name def_path def_line kind confidence role ref_column origin";
        Ok(table(columns, &self.edges, |text, row| {
            let EdgeRow { ref_line, confidence, role, ref_column, .. } = row;
            let (ref_path, name) = (escaped(row.ref_path), escaped(row.name));
            let (def_path, def_line, kind) = (
                escaped(row.def_path.unwrap_or("-")),
                row.def_line.unwrap_or(0),
                row.kind.unwrap_or("-"),
            );
            writeln!(
                text,
                "{ref_path}\t{ref_line}\t{name}\t{def_path}\t{def_line}\t{kind}\t{confidence}\t{role}\t{ref_column}\t{}",
                escaped(row.origin.unwrap_or("-"))
            )
        }))
    }
}
