//! The symbols of a file, which needs no index, or the contents of a directory.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::rough::Sections;
use super::support::listing::Listing;
use super::support::selector::{confine, files_at};
use super::support::source::Source;
use super::support::warnings::Warnings;
use super::support::{Since, facts_of, require_files};
use crate::answer::cut::first_of;
use crate::answer::page::{Page, counted, joined};
use crate::answer::{Answer, Budget};
use crate::error::{Error, Result};
use crate::facts::{Facts, Flags, Symbol, SymbolId, SymbolKind};
use crate::index::{ParsedFile, View, Workspace};
use crate::resolve::{FileId, Files, Target, UNKNOWN_PIECE};
use crate::scope::Tier;

/// How many fields and constants share a row, and how many names a directory's map gives of each entry.
const NAMES_IN_A_ROW: usize = 12;

/// Unless they are asked for, a longer file's signatures are given only where the outline stays under
/// a tenth of the file: one token for this many bytes.
const SHORT_FILE_LINES: u32 = 300;
const FILE_BYTES_PER_TOKEN: usize = 44;

pub struct Request<'a> {
    pub path: &'a str,
    /// Give signatures, however long the outline gets.
    pub signatures: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Outline {
    File(FileOutline),
    Sections(Sections),
    Directory(DirectoryOutline),
}

#[derive(Serialize)]
pub struct FileOutline {
    path: String,
    file_lines: u32,
    symbols: Vec<Entry>,
    warnings: Warnings,
    /// What the text may cost with signatures.
    #[serde(skip)]
    allowance: Budget,
    #[serde(skip)]
    file_tokens: usize,
}

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    symbol: Listing,
    /// How many entries enclose it.
    depth: usize,
    #[serde(skip)]
    is_data: bool,
    #[serde(skip)]
    is_callable: bool,
    /// Whether it belongs to a type that the outline does not show around it.
    #[serde(skip)]
    is_detached: bool,
}

#[derive(Serialize)]
pub struct DirectoryOutline {
    path: String,
    directories: Vec<Directory>,
    files: Vec<File>,
    /// The source files of which the scope shows only the path, and the directories that hold such files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    existence: Vec<String>,
    warnings: Warnings,
}

#[derive(Serialize)]
struct Directory {
    name: String,
    files: usize,
    /// Its own subdirectories, each with a slash, and then its files.
    names: Vec<String>,
}

#[derive(Serialize)]
struct File {
    name: String,
    file_lines: u32,
    /// The outermost types and functions.
    names: Vec<String>,
}

/// Answers with no index if `path` is a file.
pub fn outline_from_file(workspace: &Workspace, request: &Request<'_>) -> Result<Option<Outline>> {
    let path = confine(workspace, request.path)?;
    if !workspace.is_file(&path) {
        return Ok(None);
    }
    if let Some(file) = workspace.parse_declarations(&path)? {
        return signatures(&path, &file).map(Some);
    }
    let Some(file) = workspace.parse(&path)? else {
        return Ok(Some(Outline::Sections(Sections::of(&path, &workspace.read(&path)?)?)));
    };
    Ok(Some(of_file(&path, file.facts(), &Source::new(&path, file.source())?, request, |_| true)))
}

/// With no body, value or comment. `file` is what [`ParsedFile::declarations`] gave.
pub fn signatures(path: &str, file: &ParsedFile) -> Result<Outline> {
    let source = Source::new(path, file.source())?.signatures(file.facts())?;
    Ok(of_file(path, file.facts(), &source, &Request { path, signatures: true }, |_| true))
}

pub fn outline(
    workspace: &Workspace,
    view: &View,
    request: &Request<'_>,
    since: Option<&Since<'_>>,
) -> Result<Outline> {
    let typed = request.path;
    require_files(view)?;
    if let Some(file) = view.find_installed(typed) {
        let source = Source::of(view, file)?;
        return Ok(of_file(view.path(file), facts_of(view, file)?, &source, request, |_| true));
    }

    let (path, mut files) = (confine(workspace, typed)?, files_at(workspace, view, typed)?);
    let is_wanted = |target| since.is_none_or(|since| since.has_symbol(target));
    if path.is_empty() || view.has_directory(&path) {
        files.retain(|&file| since.is_none_or(|since| since.has_file(file)));
        return of_directory(view, path, &files, is_wanted);
    }
    let [file] = files[..] else {
        let error = Error::new(format!("`{typed}` names {} files; pick one", files.len()));
        return Err(files.iter().take(12).fold(error, |error, &file| error.hint(view.path(file))));
    };
    Ok(of_file(
        view.path(file),
        facts_of(view, file)?,
        &Source::of(view, file)?,
        request,
        |symbol| is_wanted(Target { file, symbol }),
    ))
}

fn of_file(
    path: &str,
    facts: &Facts,
    source: &Source,
    request: &Request<'_>,
    is_wanted: impl Fn(SymbolId) -> bool,
) -> Outline {
    let (mut symbols, bare) = (facts.structure(), format!(" /{UNKNOWN_PIECE}"));
    // An event that is only a string is not declared here, and a route that is all prefix says nothing.
    let is_mention = |symbol: &Symbol| {
        symbol.is_named_channel()
            || symbol.is_named_by_string() && facts.name(symbol.name).ends_with(&bare)
    };
    symbols.retain(|&(id, symbol)| is_wanted(id) && !is_mention(symbol));
    // An assigned field lies in a method's body, but belongs under its type's own line.
    symbols.sort_by_key(|(_, symbol)| {
        if symbol.is(Flags::ASSIGNED) && !symbol.is_named_by_string() {
            facts.symbol(symbol.parent).start_line
        } else {
            symbol.start_line
        }
    });
    let mut depths = FxHashMap::default();
    let entries = symbols.into_iter().map(|(id, symbol)| {
        let depth = facts
            .ancestors(id)
            .find_map(|(around, _)| depths.get(&around))
            .map_or(0, |depth| depth + 1);
        depths.insert(id, depth);
        let is_detached = facts.symbol(symbol.parent).kind == SymbolKind::Extension
            && !depths.contains_key(&symbol.parent);
        Entry {
            symbol: Listing::signed(path, facts, id, source),
            depth,
            is_data: symbol.kind.is_data(),
            is_callable: symbol.kind.is_callable(),
            is_detached,
        }
    });
    let mut warnings = Warnings::default();
    warnings.rest_on(path, facts);
    let is_generous =
        request.signatures || source.is_signatures() || source.line_count() <= SHORT_FILE_LINES;
    Outline::File(FileOutline {
        path: path.to_owned(),
        file_lines: source.line_count(),
        symbols: entries.collect(),
        warnings,
        file_tokens: source.tokens(),
        allowance: if is_generous {
            Budget::UNLIMITED
        } else {
            Budget::of_tokens(source.bytes() / FILE_BYTES_PER_TOKEN)
        },
    })
}

fn of_directory(
    view: &View,
    path: String,
    below: &[FileId],
    is_wanted: impl Fn(Target) -> bool,
) -> Result<Outline> {
    let (mut directories, mut files, mut warnings) = (Vec::new(), Vec::new(), Warnings::default());
    for &file in below {
        let name = path_within(view, file, &path);
        if let Some((directory, rest)) = name.split_once('/') {
            count_file(&mut directories, directory, rest);
            continue;
        }

        let facts = facts_of(view, file)?;
        warnings.rest_on(view.path(file), facts);
        let names = outermost_names(facts, |symbol| is_wanted(Target { file, symbol }));
        files.push(File { name: name.to_owned(), file_lines: facts.line_count(), names });
    }
    for directory in &mut directories {
        directory.names.sort_by_key(|name| !name.ends_with('/'));
    }

    let existence = unread_entries(view, &path);
    let path = if path.is_empty() { ".".to_owned() } else { path };
    Ok(Outline::Directory(DirectoryOutline { path, directories, files, existence, warnings }))
}

fn path_within<'v>(view: &'v View, file: FileId, directory: &str) -> &'v str {
    view.path(file)[directory.len()..].trim_start_matches('/')
}

/// The first name of a path, with its slash if more follows.
fn first_entry(path: &str) -> &str {
    path.split_inclusive('/').next().unwrap_or(path)
}

/// Adds the file that lies at `rest` in the directory `name`. Files come in the order of their paths.
fn count_file(directories: &mut Vec<Directory>, name: &str, rest: &str) {
    let entry = first_entry(rest);
    let Some(directory) = directories.last_mut().filter(|last| last.name == name) else {
        directories.push(Directory {
            name: name.to_owned(),
            files: 1,
            names: vec![entry.to_owned()],
        });
        return;
    };

    directory.files += 1;
    if directory.names.last().is_none_or(|last| last != entry) {
        directory.names.push(entry.to_owned());
    }
}

/// The types and functions that lie in nothing but modules.
fn outermost_names(facts: &Facts, is_wanted: impl Fn(SymbolId) -> bool) -> Vec<String> {
    let mut names = Vec::new();
    for (id, symbol) in facts.symbols() {
        let is_code = symbol.kind != SymbolKind::Module
            && !symbol.kind.is_data()
            && !symbol.is_named_by_string();
        if symbol.is_listed()
            && is_code
            && facts.ancestors(id).all(|(_, around)| around.kind == SymbolKind::Module)
            && is_wanted(id)
        {
            names.push(facts.name(symbol.name).to_owned());
        }
    }

    names.dedup();
    names
}

/// See [`DirectoryOutline::existence`].
fn unread_entries(view: &View, directory: &str) -> Vec<String> {
    let mut files = view.unscoped().under(directory);
    files.retain(|&file| view.tier(file) == Tier::Existence);

    let entries = files.into_iter().map(|file| first_entry(path_within(view, file, directory)));
    let mut entries: Vec<_> =
        entries.filter(|entry| !entry.is_empty()).map(str::to_owned).collect();
    entries.dedup();
    entries
}

impl Outline {
    /// The path, unless it is a directory's.
    pub fn file(&self) -> Option<&str> {
        match self {
            Self::File(FileOutline { path, .. }) | Self::Sections(Sections { path, .. }) => {
                Some(path)
            }
            Self::Directory(_) => None,
        }
    }
}

impl FileOutline {
    fn layout(&self, page: &mut Page, by_importance: &[usize], is_signed: bool) {
        let code = self.symbols.iter().filter(|entry| !entry.is_data).count();
        let anchors = page.take_items(code, "symbol");
        let anchors = anchors + page.take_items(self.symbols.len() - code, "symbol");
        let signatures = page.take_details(if is_signed { code } else { 0 }, "signature");

        let (symbols, lines) =
            (counted(self.symbols.len(), "symbol"), counted(self.file_lines as usize, "line"));
        page.row(format_args!(
            "{}: {symbols} in {lines}{}",
            self.path,
            if is_signed { "" } else { ", without --signatures" }
        ));
        self.warnings.write(page);

        let shown: Vec<_> =
            self.symbols.iter().zip(by_importance).filter(|&(_, &rank)| rank < anchors).collect();
        for run in shown.chunk_by(|(a, _), (b, _)| a.is_data && b.is_data && a.depth == b.depth) {
            let (Entry { symbol, depth, is_data, is_callable, is_detached }, &rank) = run[0];
            if *is_data {
                let mut run = run.to_vec();
                run.sort_by_key(|(entry, _)| entry.symbol.start_line);
                for row in run.chunks(NAMES_IN_A_ROW) {
                    let names = row.iter().map(|(entry, _)| {
                        format!("{} {}", entry.symbol.start_line, entry.symbol.name)
                    });
                    page.row(format_args!("{:depth$}{}", "", joined(names, ", ")));
                }
            } else {
                let name = if *is_detached && rank >= signatures {
                    &symbol.qualified_name
                } else {
                    &symbol.name
                };
                if *is_callable && rank >= signatures {
                    page.row(format_args!("{:depth$}{} {name}()", "", symbol.span()));
                } else {
                    page.row(format_args!(
                        "{:depth$}{} {}",
                        "",
                        symbol.span(),
                        symbol.declaration(name, rank < signatures)
                    ));
                }
            }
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
        let directories = self
            .directories
            .iter()
            .map(|inner| (&inner.name, "/", counted(inner.files, "file"), &inner.names));
        let files = self
            .files
            .iter()
            .map(|file| (&file.name, "", counted(file.file_lines as usize, "line"), &file.names));
        let rows: Vec<_> = directories.chain(files).collect();
        let shown = page.take_list(&rows, "row");
        let wanted = rows.iter().map(|(.., names)| names.len().min(NAMES_IN_A_ROW));
        let granted = page.share(wanted.clone());
        let unread = page.take_list(&self.existence, "row");

        let below: usize = self.directories.iter().map(|directory| directory.files).sum();
        page.row(format_args!(
            "{}/: {}, and {below} in subdirectories",
            self.path,
            counted(self.files.len(), "file")
        ));
        self.warnings.write(page);
        for ((name, slash, size, names), &count) in shown.iter().zip(&granted) {
            match count {
                0 => page.row(format_args!("{name}{slash} {size}")),
                _ => page
                    .row(format_args!("{name}{slash} {size}: {}", first_of(names.iter(), count))),
            }
        }
        for name in unread {
            let what = if name.ends_with('/') {
                "has files of which only the paths are"
            } else {
                "exists; no more is"
            };
            page.row(format_args!("{name} {what} shown"));
        }

        if !page.is_cut() {
            page.leave_out(wanted.sum::<usize>() - granted.iter().sum::<usize>(), "name");
            page.cut("raise --budget, or outline one of these");
        }
    }
}

impl Answer for Outline {
    fn baseline(&self) -> Option<usize> {
        if let Self::File(file) = self { Some(file.file_tokens) } else { None }
    }

    fn text(&self, budget: Budget) -> Result<String> {
        match self {
            Self::File(file) => {
                let importance = file.importance();
                let is_signed =
                    file.allowance.holds_whole(|page| file.layout(page, &importance, true));
                budget.fit(|page| file.layout(page, &importance, is_signed))
            }
            Self::Sections(sections) => budget.fit(|page| sections.layout(page)),
            Self::Directory(directory) => budget.fit(|page| directory.layout(page)),
        }
    }
}
