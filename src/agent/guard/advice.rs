//! What an agent gets in place of a long file, and beside a search. None of it waits for an index.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::enforce::Scopes;
use super::plan::{Plan, shown};
use crate::answer::page::{counted, path_word, word};
use crate::answer::{Answer, Budget, escaped};
use crate::disk::resolve;
use crate::error::{Error, Result};
use crate::index::{ParsedFile, Workspace};
use crate::lang::generic::Grammars;
use crate::lang::text::line_count;
use crate::lang::{Dialect, MAX_FILE_BYTES};
use crate::query::outline::{self, Request, outline_from_file};
use crate::query::support::rank::standing;
use crate::scope::Tier;

const LIMIT_SETTING: &str = "codegraph.guardLines";
const DEFAULT_LIMIT: usize = 300;

/// Claude Code swaps a reason of over 10,000 characters for a preview.
const ROOM_BYTES: usize = 8500;
const ROOM_TOKENS: usize = 2400;

const MOST_OUTLINES: usize = 3;
const MOST_NAMES: usize = 4;
const MOST_DEFINITIONS: usize = 6;

/// Words that searches for a definition put before its name.
const KEYWORDS: &[&str] = &[
    "def",
    "class",
    "fn",
    "func",
    "function",
    "struct",
    "enum",
    "trait",
    "interface",
    "type",
    "impl",
    "const",
    "let",
    "var",
    "pub",
    "async",
    "export",
    "static",
    "public",
    "private",
    "module",
    "fun",
    "void",
];

/// The denial of a call that would read long source files whole. A file that cannot be outlined may be read.
pub fn outlines(plan: &Plan, cwd: &Path) -> Option<String> {
    let whole = plan.accesses.iter().filter(|access| access.is_whole);
    let long: Vec<_> =
        whole.filter_map(|access| LongFile::at(&access.path, cwd)).take(MOST_OUTLINES).collect();
    let texts: Vec<_> = long.iter().filter_map(|file| file.denial(cwd, long.len()).ok()).collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
}

struct LongFile {
    path: PathBuf,
    /// Its repository, or else the working directory.
    workspace: Workspace,
    lines: usize,
    limit: usize,
    /// The setting, if it is no number.
    unusable: Option<String>,
}

impl LongFile {
    fn at(path: &Path, cwd: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let dialect = Dialect::of_path(name).or_else(|| Grammars::installed().dialect_of(name))?;
        path.metadata().ok().filter(|status| {
            status.is_file() && status.len() <= MAX_FILE_BYTES && !dialect.is_manifest()
        })?;
        let (path, bytes) = (resolve(path), std::fs::read(path).ok()?);
        let lines = Some(line_count(&bytes)).filter(|&count| count > 0)?;

        let around = Workspace::open_once(path.parent()?).ok()?;
        let (workspace, setting) = match around.repository() {
            Ok(repository) => (around, repository.setting(LIMIT_SETTING)),
            Err(_) => (Workspace::open_once(cwd).ok()?, None),
        };
        let number = setting.as_ref().and_then(|setting| setting.trim().parse().ok());
        let (limit, unusable) =
            (number.unwrap_or(DEFAULT_LIMIT), setting.filter(|_| number.is_none()));

        let is_long = path.starts_with(workspace.root()) && limit > 0 && lines > limit;
        is_long.then_some(Self { path, workspace, lines, limit, unusable })
    }

    /// It is one of `among` that share the room.
    fn denial(&self, cwd: &Path, among: usize) -> Result<String> {
        let (workspace, path) = (&self.workspace, self.path.to_string_lossy());
        let outline = outline_from_file(workspace, &Request { path: &path, signatures: false })?;
        let outline = fitted(among, &outline.ok_or_else(|| Error::new("it is gone"))?)?;

        let command = command_in(workspace, cwd);
        let (path, lines, limit) = (workspace.confine(&path)?, self.lines, self.limit);
        let (path, symbol) = (path_word(&path), format!("{path}::NAME"));
        let mut text = format!(
            "{path} has {lines} lines, over the {limit} that are read whole. Read a range of its lines instead, or run \
             `{command} show {}` or `{command} lines {path} START END`.",
            path_word(&symbol)
        );
        if outline.contains("\ncut: ") {
            text += &format!(" `{command} outline {path}` has more of this outline.");
        }
        if let Some(setting) = &self.unusable {
            text += &format!(" ({LIMIT_SETTING} is ignored: `{setting}` is no whole number.)");
        }
        Ok(format!("{}\n{}", escaped(&text), outline.trim_end()))
    }
}

/// How to call us for this workspace from `cwd`.
fn command_in(workspace: &Workspace, cwd: &Path) -> String {
    match workspace.root() {
        root if cwd.starts_with(root) => "git codegraph".to_owned(),
        root => format!("git codegraph -C {}", word(&root.to_string_lossy())),
    }
}

fn fitted(among: usize, answer: &impl Answer) -> Result<String> {
    let mut tokens = ROOM_TOKENS / among;
    loop {
        let text = answer.text(Budget::of_tokens(tokens))?;
        if text.len() <= ROOM_BYTES / among {
            return Ok(text);
        }
        tokens = tokens * 3 / 4;
    }
}

/// The declarations of a file, with no body, value or comment.
pub fn signatures(file: &Path) -> Result<String> {
    let workspace = Workspace::open_once(file.parent().unwrap_or(file))?;
    let path = workspace.confine(&file.to_string_lossy())?;
    let declarations = workspace.parse(&path)?.and_then(ParsedFile::declarations);
    let none = || Error::new("It has none, since it is in no supported language.");
    fitted(1, &outline::signatures(&path, &declarations.ok_or_else(none)?)?)
}

/// Where the symbols are defined whose names are searched for, as far as the scope shows them.
pub fn coordinates(plan: &Plan, cwd: &Path, scopes: &mut Scopes) -> Option<String> {
    let alternatives = plan.patterns.iter().flat_map(|pattern| pattern.split('|'));
    let mut names: Vec<_> = alternatives.filter_map(symbol_name).take(MOST_NAMES).collect();
    names.dedup();
    let place = &plan.accesses.first().filter(|_| !names.is_empty())?.path;
    let workspace = Workspace::open_once(place.ancestors().find(|place| place.is_dir())?).ok()?;
    let (last_indexed, command) = (workspace.last_indexed()?, command_in(&workspace, cwd));

    let mut text = String::new();
    for name in &names {
        let own = name.rsplit('.').next()?;
        let mut files = last_indexed.defining(own);
        files.retain(|file| scopes.tier(&workspace.root().join(&file.path)) >= Tier::Signatures);
        // The files that the search covers come first.
        let is_searched =
            |path: &Path| plan.accesses.iter().any(|access| path.starts_with(&access.path));
        files.sort_by_key(|file| {
            (!is_searched(&workspace.root().join(&file.path)), standing(&file.path))
        });
        let rows = files.iter().flat_map(|file| {
            let path = shown(&workspace.root().join(&file.path), cwd);
            last_indexed.with_facts(file, |facts| {
                let symbols =
                    facts.find_name(own).into_iter().flat_map(|id| facts.symbols_named(id));
                let named = symbols
                    .filter(|(_, it)| it.is_listed())
                    .map(|(id, it)| (facts.qualified_name(id), it));
                let wanted =
                    named.filter(|(full, _)| format!(".{full}").ends_with(&format!(".{name}")));
                let row = |(full, symbol): (String, &crate::facts::Symbol)| {
                    format!(
                        "{path}:{}-{} {} {full}",
                        symbol.start_line.get(),
                        symbol.end_line.get(),
                        symbol.kind.label()
                    )
                };
                wanted.map(row).collect::<Vec<_>>()
            })
        });
        let rows: Vec<_> = rows.flatten().take(MOST_DEFINITIONS + 1).collect();
        if !rows.is_empty() {
            writeln!(text, "`{name}` is defined here, and `{command} refs {name}` lists its uses:")
                .ok()?;
            rows.iter()
                .take(MOST_DEFINITIONS)
                .try_for_each(|row| writeln!(text, "{}", escaped(row)))
                .ok()?;
        }
        if rows.len() > MOST_DEFINITIONS {
            writeln!(
                text,
                "more: `{command} search {own}` lists those of {}",
                counted(files.len(), "file")
            )
            .ok()?;
        }
    }
    (!text.is_empty()).then(|| text.trim_end().to_owned())
}

/// The name, with dots after its owners, if a regular expression asks for no more than that.
fn symbol_name(pattern: &str) -> Option<String> {
    let spaces = [r"\s+", r"\s*", r"\s", r"\b", r"\<", r"\>"];
    let plain = spaces.iter().fold(pattern.to_owned(), |text, space| text.replace(space, " "));
    let plain = plain.replace('\\', "").replace("::", ".");
    let mut words =
        plain.trim_matches([' ', '^', '$', '(', ')', ':', '.', '<', '{', '=']).split_whitespace();
    let name = words.next_back()?;
    let is_identifier = |part: &str| {
        part.starts_with(|first: char| !first.is_ascii_digit())
            && part.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    };
    (name.split('.').all(is_identifier) && words.all(|word| KEYWORDS.contains(&word)))
        .then(|| name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_told_from_a_phrase_or_a_pattern() {
        for pattern in [
            "total",
            r"\btotal\b",
            r"^\s*def total\(",
            r"pub\s+fn total<",
            r"\.total(",
            "class total:",
        ] {
            assert_eq!(symbol_name(pattern).as_deref(), Some("total"), "{pattern}");
        }
        assert_eq!(symbol_name("Cart::total").as_deref(), Some("Cart.total"));
        for pattern in ["", "the total", "tot.*l", "total[0-9]", "404", r"total\w+"] {
            assert_eq!(symbol_name(pattern), None, "{pattern}");
        }
    }
}
