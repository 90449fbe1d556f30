//! The symbols of a file, which needs no index, or the contents of a directory.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::listing::{Listing, is_data, structure};
use super::page::{Page, counted, joined, word};
use super::selector::{confine, files_at};
use super::source::{Source, Sources};
use super::warnings::Warnings;
use super::{Answer, Budget, facts_of, require_files};
use crate::error::{Error, Result};
use crate::facts::{Facts, Flags, SymbolKind};
use crate::index::{View, Workspace};
use crate::resolve::{FileId, Files};

/// Fields and constants share a row, this many at most.
const NAMES_IN_A_ROW: usize = 12;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Outline {
    File(FileOutline),
    Directory(DirectoryOutline),
}

#[derive(Serialize)]
pub struct FileOutline {
    path: String,
    file_lines: u32,
    symbols: Vec<Entry>,
    warnings: Warnings,
}

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    symbol: Listing,
    /// How many entries enclose it.
    depth: usize,
    #[serde(skip)]
    is_data: bool,
    /// Whether it belongs to a type that the outline does not show around it.
    #[serde(skip)]
    is_detached: bool,
}

#[derive(Serialize)]
pub struct DirectoryOutline {
    path: String,
    directories: Vec<Directory>,
    files: Vec<File>,
    warnings: Warnings,
}

#[derive(Serialize)]
struct Directory {
    name: String,
    files: usize,
}

#[derive(Serialize)]
struct File {
    name: String,
    file_lines: u32,
    /// The outermost types and functions.
    names: Vec<String>,
}

/// Answers with no index if `path` is a file.
pub fn outline_from_file(workspace: &Workspace, path: &str) -> Result<Option<Outline>> {
    let path = confine(workspace, path)?;
    if !workspace.is_file(&path) {
        return Ok(None);
    }
    let file = workspace.parse(&path)?.ok_or_else(|| {
        Error::new(format!("{path} is in no supported language"))
            .hint(format!("read it with `lines {} 1 200`", word(&path)))
    })?;
    Ok(Some(of_file(&path, file.facts(), &Source::new(&path, file.source())?)))
}

pub fn outline(workspace: &Workspace, view: &View, typed: &str) -> Result<Outline> {
    require_files(view)?;
    let (path, files) = (confine(workspace, typed)?, files_at(workspace, view, typed)?);
    if path.is_empty() || view.has_directory(&path) {
        return of_directory(view, path, &files);
    }
    let [file] = files[..] else {
        let error = Error::new(format!("`{typed}` names {} files; pick one", files.len()));
        return Err(files.iter().take(12).fold(error, |error, &file| error.hint(view.path(file))));
    };
    Ok(of_file(view.path(file), facts_of(view, file)?, &*Sources::new(view).get(file)?))
}

fn of_file(path: &str, facts: &Facts, source: &Source) -> Outline {
    let mut symbols = structure(facts);
    // An assigned field lies in a method's body, but belongs under its type's own line.
    symbols.sort_by_key(|(_, symbol)| {
        if symbol.is(Flags::ASSIGNED) { facts.symbol(symbol.parent).start_line } else { symbol.start_line }
    });
    let mut depths = FxHashMap::default();
    let entries = symbols.into_iter().map(|(id, symbol)| {
        let depth = facts.ancestors(id).find_map(|(around, _)| depths.get(&around)).map_or(0, |depth| depth + 1);
        depths.insert(id, depth);
        let is_detached =
            facts.symbol(symbol.parent).kind == SymbolKind::Extension && !depths.contains_key(&symbol.parent);
        Entry { symbol: Listing::signed(path, facts, id, source), depth, is_data: is_data(symbol.kind), is_detached }
    });
    let mut warnings = Warnings::default();
    warnings.rest_on(path, facts);
    Outline::File(FileOutline {
        path: path.to_owned(),
        file_lines: source.line_count(),
        symbols: entries.collect(),
        warnings,
    })
}

fn of_directory(view: &View, path: String, below: &[FileId]) -> Result<Outline> {
    let mut outline =
        DirectoryOutline { path, directories: Vec::new(), files: Vec::new(), warnings: Warnings::default() };
    for &file in below {
        let name = view.path(file)[outline.path.len()..].trim_start_matches('/');
        match (name.split_once('/'), outline.directories.last_mut()) {
            (Some((name, _)), Some(last)) if last.name == name => last.files += 1,
            (Some((name, _)), _) => outline.directories.push(Directory { name: name.to_owned(), files: 1 }),
            (None, _) => {
                let facts = facts_of(view, file)?;
                outline.warnings.rest_on(view.path(file), facts);
                let is_outermost = |id| facts.ancestors(id).all(|(_, around)| around.kind == SymbolKind::Module);
                let outermost = facts.symbols().filter(|&(id, symbol)| {
                    symbol.is_listed() && symbol.kind != SymbolKind::Module && is_outermost(id)
                });
                let mut names: Vec<_> = outermost
                    .filter(|(_, symbol)| !is_data(symbol.kind))
                    .map(|(_, symbol)| facts.name(symbol.name).to_owned())
                    .collect();
                names.dedup();
                outline.files.push(File { name: name.to_owned(), file_lines: facts.line_count(), names });
            }
        }
    }
    if outline.path.is_empty() {
        outline.path.push('.');
    }
    Ok(Outline::Directory(outline))
}

impl FileOutline {
    fn layout(&self, page: &mut Page, by_importance: &[usize]) {
        let code = self.symbols.iter().filter(|entry| !entry.is_data).count();
        let anchors = page.take(code);
        let anchors = anchors + page.take(self.symbols.len() - code);
        let signatures = page.take(code);
        let (symbols, lines) = (counted(self.symbols.len(), "symbol"), counted(self.file_lines as usize, "line"));
        page.row(format_args!("{}: {symbols} in {lines}", self.path));
        self.warnings.write(page);

        let shown: Vec<_> = self.symbols.iter().zip(by_importance).filter(|&(_, &rank)| rank < anchors).collect();
        for run in shown.chunk_by(|(a, _), (b, _)| a.is_data && b.is_data && a.depth == b.depth) {
            let (Entry { symbol, depth, is_data, is_detached }, &rank) = run[0];
            if *is_data {
                let mut run = run.to_vec();
                run.sort_by_key(|(entry, _)| entry.symbol.start_line);
                for row in run.chunks(NAMES_IN_A_ROW) {
                    let names =
                        row.iter().map(|(entry, _)| format!("{} {}", entry.symbol.start_line, entry.symbol.name));
                    page.row(format_args!("{:depth$}{}", "", joined(names, ", ")));
                }
            } else {
                let name = if *is_detached && rank >= signatures { &symbol.qualified_name } else { &symbol.name };
                page.row(format_args!(
                    "{:depth$}{} {}",
                    "",
                    symbol.span(),
                    symbol.declaration(name, rank < signatures)
                ));
            }
        }
        if anchors < self.symbols.len() {
            page.cut(counted(self.symbols.len() - anchors, "symbol"), "raise --budget");
        } else if signatures < code {
            page.cut(counted(code - signatures, "signature"), "raise --budget");
        }
    }

    /// The rank of each entry: code before data, and the outer before the inner.
    fn importance(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.symbols.len()).collect();
        order.sort_by_key(|&index| (self.symbols[index].is_data, self.symbols[index].depth));
        let mut ranks = vec![0; order.len()];
        order.into_iter().enumerate().for_each(|(rank, index)| ranks[index] = rank);
        ranks
    }
}

impl DirectoryOutline {
    fn layout(&self, page: &mut Page) {
        let (directories, files) = (page.take(self.directories.len()), page.take(self.files.len()));
        let names = page.share(self.files.iter().map(|file| file.names.len()));
        let below: usize = self.directories.iter().map(|directory| directory.files).sum();
        page.row(format_args!("{}/: {}, and {below} in subdirectories", self.path, counted(self.files.len(), "file")));
        self.warnings.write(page);
        for directory in &self.directories[..directories] {
            page.row(format_args!("{}/ {}", directory.name, counted(directory.files, "file")));
        }
        for (file, &names) in self.files[..files].iter().zip(&names) {
            let more = file
                .names
                .len()
                .checked_sub(names)
                .filter(|&more| more > 0 && names > 0)
                .map(|more| format!("+{more}"));
            let names = joined(file.names.iter().take(names).chain(&more), ", ");
            let colon = if names.is_empty() { "" } else { ": " };
            page.row(format_args!("{} {}{colon}{names}", file.name, counted(file.file_lines as usize, "line")));
        }
        let missing = self.directories.len() - directories + self.files.len() - files;
        if missing > 0 {
            page.cut(counted(missing, "row"), "raise --budget");
        } else if let missing @ 1.. = self.files.iter().zip(names).map(|(file, shown)| file.names.len() - shown).sum() {
            page.cut(counted(missing, "name"), "raise --budget, or outline a file");
        }
    }
}

impl Answer for Outline {
    fn text(&self, budget: Budget) -> Result<String> {
        match self {
            Self::File(file) => {
                let importance = file.importance();
                budget.fit(|page| file.layout(page, &importance))
            }
            Self::Directory(directory) => budget.fit(|page| directory.layout(page)),
        }
    }
}
