//! Reads a SCIP index against the files as they are now.
//!
//! An index does not say which version of a file it describes. A document is taken for the current one if its
//! names stand where it says that they do.

use std::path::Path;

use protobuf::Message;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use scip::types::{
    Document, Index, Occurrence, PositionEncoding, SymbolRole, occurrence::Typed_range,
};
use serde::Serialize;

use crate::answer::page::counted;
use crate::answer::{Answer, Budget};
use crate::error::{Error, Result};
use crate::facts::{Facts, Flags};
use crate::index::{PreciseSites, View, Workspace};
use crate::lang::text::decode;
use crate::query::support::facts_of;
use crate::resolve::{FileId, Files, Precise, paths};

/// Indexers put a few names at odd places, so one in this many may be wrong.
const TOLERATED_MISFITS: usize = 25;

#[derive(Default, Serialize)]
pub struct Imported {
    indexer: String,
    /// How many documents were applied, and how many of our references they decide.
    files: usize,
    sites: usize,
    /// Documents that were left out: their file has changed, is not indexed, or would lie outside the root.
    changed: usize,
    unknown: usize,
    outside: usize,
}

/// A name's line from 1 and its column in bytes from 0.
type Position = (u32, u32);

/// An occurrence at the place where it stands now.
struct Placed<'i> {
    at: Position,
    symbol: &'i str,
    is_definition: bool,
}

/// What to lay over the graph. An error if that is nothing.
pub fn read(
    workspace: &Workspace,
    view: &View,
    name: &str,
    bytes: &[u8],
) -> Result<(Imported, Vec<(FileId, PreciseSites)>)> {
    // What is imported outlasts the scope, and the answer holds only counts.
    let view = view.unscoped();
    let refusal = |why: String| Error::new(format!("{name} {why}, so nothing was imported"));
    let index = Index::parse_from_bytes(bytes).map_err(|error| {
        refusal(format!("is truncated or no SCIP index ({error})")).hint("run the indexer again")
    })?;
    let indexer = index.metadata.tool_info.name.clone();
    let mut imported = Imported { indexer, ..Imported::default() };

    let documents = indexed_documents(workspace, view, &index, &mut imported);
    let placed = documents.par_iter().map(|&(file, document)| {
        Ok(place(document, &view.source(file)?).map(|placed| (file, placed)))
    });
    let placed: Vec<_> = placed.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    imported.changed = documents.len() - placed.len();

    let meanings =
        Meanings { definitions: definitions(view, &placed)?, own_packages: own_packages(&index) };
    let mut files = Vec::new();
    for (file, occurrences) in &placed {
        let sites = meanings.sites(*file, facts_of(view, *file)?, occurrences);
        imported.sites += sites.len();
        files.push((*file, sites));
    }
    imported.files = files.len();

    if imported.sites == 0 {
        let documents = counted(index.documents.len(), "document");
        let why = format!("decides no reference here ({documents}{})", imported.left_out());
        return Err(
            refusal(why).hint("index this repository as it is now; `providers` lists the indexers")
        );
    }
    Ok((imported, files))
}

/// The documents whose files are indexed here. The others are counted.
fn indexed_documents<'i>(
    workspace: &Workspace,
    view: &View,
    index: &'i Index,
    imported: &mut Imported,
) -> Vec<(FileId, &'i Document)> {
    let folder = project_folder(workspace, view, index);

    let mut documents = Vec::new();
    for document in &index.documents {
        let relative = Some(&document.relative_path).filter(|path| !Path::new(path).has_root());
        match relative.and_then(|path| paths::follow(&folder, path)).map(|path| view.find(&path)) {
            None => imported.outside += 1,
            Some(None) => imported.unknown += 1,
            Some(Some(file)) => documents.push((file, document)),
        }
    }
    documents
}

/// The packages in which the index defines anything.
fn own_packages(index: &Index) -> FxHashSet<&str> {
    let all = index.documents.iter().flat_map(|document| &document.occurrences);
    all.filter(|each| is_definition(each)).filter_map(|each| package(&each.symbol)).collect()
}

/// What the symbols of an index mean here.
struct Meanings<'i> {
    definitions: Definitions<'i>,
    own_packages: FxHashSet<&'i str>,
}

impl<'i> Meanings<'i> {
    /// Those of our references in a file that its occurrences decide.
    fn sites(&self, file: FileId, facts: &Facts, occurrences: &[Placed<'i>]) -> PreciseSites {
        let ours: FxHashSet<_> = facts.references().map(|site| (site.line, site.column)).collect();
        let uses = occurrences.iter().filter(|each| !each.is_definition && ours.contains(&each.at));

        let mut sites = FxHashMap::<Position, Option<Precise>>::default();
        for occurrence in uses {
            let meaning = self.of(occurrence.symbol, file);

            // Where the compiler gives one name several meanings, ours stands.
            let known = sites.entry(occurrence.at).or_insert(meaning);
            if *known != meaning {
                *known = None;
            }
        }
        sites.into_iter().filter_map(|(at, meaning)| Some((at, meaning?))).collect()
    }

    fn of(&self, symbol: &'i str, file: FileId) -> Option<Precise> {
        let key = (symbol, scip::symbol::is_local_symbol(symbol).then_some(file));
        if let Some(&(Some(first), _)) = self.definitions.get(&key) {
            return Some(first);
        }

        // Another package of the same repository may have been indexed as a dependency.
        let package = package(symbol)?;
        (!self.own_packages.contains(package) && is_platform(package)).then_some(Precise::Outside)
    }
}

/// A local symbol is told from its namesakes by its file.
type Definitions<'i> = FxHashMap<(&'i str, Option<FileId>), (Option<Precise>, bool)>;

/// Where each symbol is first defined, and whether that is static. Some indexers give a static member the symbol of
/// the other member of its name, which then decides nothing.
fn definitions<'i>(view: &View, placed: &[(FileId, Vec<Placed<'i>>)]) -> Result<Definitions<'i>> {
    let mut definitions = Definitions::default();
    for &(file, ref occurrences) in placed {
        let statics =
            facts_of(view, file)?.symbols().filter(|(_, symbol)| symbol.is(Flags::STATIC));
        let statics: FxHashSet<_> =
            statics.map(|(_, each)| (each.name_line.get(), each.name_column.get())).collect();
        for &Placed { at, symbol, .. } in
            occurrences.iter().filter(|occurrence| occurrence.is_definition)
        {
            let (place, is_static) =
                (Precise::At { file, line: at.0, column: at.1 }, statics.contains(&at));
            let key = (symbol, scip::symbol::is_local_symbol(symbol).then_some(file));
            let (first, was_static) = definitions.entry(key).or_insert((Some(place), is_static));
            first.take_if(|_| *was_static != is_static);
        }
    }
    Ok(definitions)
}

/// The folder that the paths of the index start at. It may have been made in another checkout.
fn project_folder(workspace: &Workspace, view: &View, index: &Index) -> String {
    let root = index.metadata.project_root.trim_end_matches('/').replace("%20", " ");
    let here = workspace.confine(root.trim_start_matches("file://")).ok();
    let ends = root
        .match_indices('/')
        .map(|(slash, _)| root[slash + 1..].to_owned())
        .filter(|folder| view.has_directory(folder));
    let found = |folder: &String| {
        index
            .documents
            .iter()
            .filter(|document| view.find(&paths::join(folder, &document.relative_path)).is_some())
            .count()
    };
    [String::new()].into_iter().chain(ends).chain(here).max_by_key(found).unwrap_or_default()
}

/// The scheme, the manager and the name of a global symbol's package.
fn package(symbol: &str) -> Option<&str> {
    symbol
        .match_indices(' ')
        .nth(2)
        .map(|(end, _)| &symbol[..end])
        .filter(|_| !scip::symbol::is_local_symbol(symbol))
}

fn is_platform(package: &str) -> bool {
    const STANDARD: [&str; 9] = [
        "typescript",
        "@types/node",
        "python-stdlib",
        "std",
        "core",
        "alloc",
        "jdk",
        "github.com/golang/go/src",
        "System.Runtime",
    ];
    package.rsplit(' ').next().is_some_and(|name| STANDARD.contains(&name))
}

fn is_definition(occurrence: &Occurrence) -> bool {
    occurrence.symbol_roles & SymbolRole::Definition as i32 != 0
}

/// The line from 0 and the two columns of a range that lies on one line.
fn range(occurrence: &Occurrence) -> Option<[usize; 3]> {
    let [line, start, last_line, end] = match (&occurrence.typed_range, &occurrence.range[..]) {
        (Some(Typed_range::SingleLineRange(range)), _) => {
            [range.line, range.start_character, range.line, range.end_character]
        }
        (Some(Typed_range::MultiLineRange(range)), _) => {
            [range.start_line, range.start_character, range.end_line, range.end_character]
        }
        (_, &[line, start, end]) => [line, start, line, end],
        (_, whole) => whole.try_into().ok()?,
    };
    (line == last_line && line >= 0 && 0 <= start && start < end)
        .then_some([line, start, end].map(|number| number as usize))
}

/// `None` if the document describes another version of the file.
fn place<'i>(document: &'i Document, bytes: &[u8]) -> Option<Vec<Placed<'i>>> {
    let text = decode(bytes)?.text;
    let lines: Vec<_> = text.split('\n').collect();
    let encoding = match document.position_encoding.enum_value_or_default() {
        // scip-go does not say that it counts bytes.
        PositionEncoding::UnspecifiedPositionEncoding
            if document.relative_path.ends_with(".go") =>
        {
            PositionEncoding::UTF8CodeUnitOffsetFromLineStart
        }
        said => said,
    };

    let (mut placed, mut misfits, mut is_renamed) = (Vec::new(), 0, false);
    for occurrence in &document.occurrences {
        let Some([number, start, end]) = range(occurrence) else { continue };
        let found = lines.get(number).and_then(|line| name_at(line, start, end, encoding));
        let Some((column, name)) = found else {
            misfits += 1;
            continue;
        };

        // An alias has another name than its symbol, but then the file also spells that name.
        // So a name that was replaced by another of its length decides nothing.
        let is_definition = is_definition(occurrence);
        match last_name(&occurrence.symbol).filter(|own| are_comparable(own, name)) {
            Some(own) if own != name && !text.contains(own) => {
                is_renamed |= is_definition && !own.contains(name);
            }
            _ => {
                let at = (number as u32 + 1, column as u32);
                placed.push(Placed { at, symbol: &occurrence.symbol, is_definition });
            }
        }
    }

    let is_same = if document.text.is_empty() {
        !is_renamed && misfits * TOLERATED_MISFITS <= placed.len()
    } else {
        document.text.lines().eq(text.lines())
    };
    is_same.then_some(placed)
}

/// What stands between two columns, with its offset in bytes. `None` if that cannot be a name.
fn name_at(
    line: &str,
    start: usize,
    end: usize,
    encoding: PositionEncoding,
) -> Option<(usize, &str)> {
    let (start, end) = (offset(line, start, encoding)?, offset(line, end, encoding)?);
    let (before, name, after) = (line.get(..start)?, line.get(start..end)?, line.get(end..)?);

    let is_cut = before.ends_with(is_in_word) && name.starts_with(is_in_word)
        || name.ends_with(is_in_word) && after.starts_with(is_in_word);
    (!is_cut && name.trim() == name).then_some((start, name))
}

/// How many bytes precede a column. `None` if it lies inside a letter.
fn offset(line: &str, column: usize, encoding: PositionEncoding) -> Option<usize> {
    if line.is_ascii() {
        return Some(column);
    }

    let mut before = 0;
    for (at, letter) in line.char_indices() {
        if before == column {
            return Some(at);
        }
        before += match encoding {
            PositionEncoding::UTF8CodeUnitOffsetFromLineStart => letter.len_utf8(),
            PositionEncoding::UTF32CodeUnitOffsetFromLineStart => 1,
            // The other indexers that do not say are written in JavaScript.
            _ => letter.len_utf16(),
        };
    }
    (before == column).then_some(line.len())
}

/// Whether a symbol's own name says what an occurrence of it must spell. Indexers number the names that they make up.
fn are_comparable(own: &str, spelled: &str) -> bool {
    own.chars().chain(spelled.chars()).all(is_in_word) && !own.ends_with(char::is_numeric)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The name in the last descriptor of a global symbol that is no module.
fn last_name(symbol: &str) -> Option<&str> {
    let rest = symbol
        .strip_suffix(").")
        .and_then(|rest| rest.rsplit_once('('))
        .map(|(rest, _)| rest)
        .or_else(|| symbol.strip_suffix(['.', '#', '!']))?;
    rest.rsplit(['/', '#', '.', ':', ' ', ']', ')']).next().filter(|name| !name.is_empty())
}

impl Imported {
    fn left_out(&self) -> String {
        let counts = [
            (self.changed, "changed since"),
            (self.unknown, "not indexed here"),
            (self.outside, "outside the root"),
        ];
        counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, why)| format!(", {count} {why}"))
            .collect()
    }
}

impl Answer for Imported {
    fn text(&self, budget: Budget) -> Result<String> {
        let left_out = Some(self.left_out())
            .filter(|counts| !counts.is_empty())
            .map_or(String::new(), |counts| format!("; left out:{}", &counts[1..]));
        budget.fit(|page| {
            page.row(format_args!(
                "{} decided by {} in {}{left_out}",
                counted(self.sites, "reference"),
                self.indexer,
                counted(self.files, "file")
            ))
        })
    }
}
