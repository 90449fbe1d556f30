//! Lines that match a pattern, in every text file, grouped by file and by enclosing symbol.

use std::collections::BTreeMap;

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{Searcher, sinks};
use ignore::overrides::{Override, OverrideBuilder};
use rayon::prelude::*;
use serde::Serialize;

use super::support::listing::Listing;
use super::support::rank::standing;
use super::support::selector::confine;
use super::support::since::Since;
use super::support::source::Source;
use super::support::texts::Texts;
use super::support::warnings::{Warnings, guessed_encoding};
use super::support::{Cancellation, facts_of};
use crate::answer::page::{Page, counted, joined};
use crate::answer::{Answer, Budget};
use crate::answer::{CONTEXT_WIDTH, Line};
use crate::error::{Context, Error, Result};
use crate::facts::SymbolId;
use crate::index::{View, Workspace};
use crate::lang::text::decode;
use crate::resolve::Files;

/// This many matches get their text before the budget is spent on listing the other files.
const SAMPLE: usize = 8;
/// How many directories stand for the files that are cut.
const DIRECTORIES: usize = 5;

pub struct Request<'a> {
    pub pattern: &'a str,
    pub is_literal: bool,
    pub ignores_case: bool,
    pub is_word: bool,
    pub paths: &'a [&'a str],
    /// In the syntax of `.gitignore`, with `!` to exclude.
    pub globs: &'a [&'a str],
    /// Lines either side.
    pub context: u32,
    pub budget: Budget,
    pub cancellation: &'a Cancellation,
}

#[derive(Serialize)]
pub struct Grep {
    /// How many lines match.
    total: usize,
    files: Vec<File>,
    /// Binary files that match.
    binary: Vec<String>,
    warnings: Warnings,
}

#[derive(Serialize)]
struct File {
    path: String,
    matches: Vec<Match>,
}

#[derive(Serialize)]
struct Match {
    line: u32,
    within: Option<Listing>,
    /// The line with its context. Empty if no budget could have shown it.
    source: Vec<Line>,
}

enum Outcome {
    /// The numbers of the lines, each with the symbol around it.
    Lines(Vec<(u32, SymbolId)>),
    /// The same, where the encoding was told from the bytes and may bear on them.
    Guessed(Vec<(u32, SymbolId)>),
    Binary,
    Unreadable,
}

impl Outcome {
    fn of(lines: Vec<(u32, SymbolId)>, is_guessed: bool) -> Self {
        if is_guessed { Self::Guessed(lines) } else { Self::Lines(lines) }
    }
}

pub fn grep(
    workspace: &Workspace,
    view: &View,
    request: &Request<'_>,
    since: Option<&Since<'_>>,
) -> Result<Grep> {
    let matcher = matcher(request)?;
    let texts = Texts::new(workspace, view)?;
    let mut paths = chosen(workspace, texts.paths(), request)?;
    paths.sort_by_cached_key(|path| (standing(path), view.find(path).is_none()));
    let search = |searcher: &mut Searcher, path: &&str| {
        request.cancellation.heed()?;
        let Some(bytes) = texts.read(path)? else { return Ok(Outcome::Unreadable) };
        let decoded = decode(&bytes);
        let mut lines = Vec::new();
        let sink = sinks::Bytes(|line, _| {
            lines.push((line as u32, SymbolId::NONE));
            Ok(decoded.is_some())
        });
        let text = decoded.as_ref().map_or(&bytes[..], |decoded| decoded.text.as_bytes());
        searcher.search_slice(&matcher, text, sink).cannot(|| format!("search {path}"))?;
        let is_guessed = decoded.as_ref().is_some_and(|decoded| decoded.invalid_line.is_some());
        if lines.is_empty() {
            return Ok(Outcome::of(lines, is_guessed && !request.pattern.is_ascii()));
        }
        if let Some(file) = texts.indexed(path) {
            let around = facts_of(view, file)?.enclosing_by_line();
            lines.iter_mut().for_each(|(line, within)| {
                *within = around.get(*line as usize).copied().unwrap_or(SymbolId::NONE)
            });
        }
        if let Some(since) = since {
            let places = since.places(view, path, &bytes)?;
            lines.retain(|&(line, within)| {
                places.as_ref().is_some_and(|places| places.has(line, within))
            });
        }
        Ok(if decoded.is_some() || lines.is_empty() {
            Outcome::of(lines, is_guessed)
        } else {
            Outcome::Binary
        })
    };
    let outcomes: Vec<_> =
        paths.par_iter().map_init(Searcher::new, search).collect::<Result<_>>()?;

    let mut answer =
        Grep { total: 0, files: Vec::new(), binary: Vec::new(), warnings: Warnings::default() };
    let (mut missed, mut most_lines) = (texts.missed().to_vec(), request.budget.most_lines() / 2);
    let mut guessed = Vec::new();
    for (path, outcome) in paths.into_iter().zip(outcomes) {
        guessed.extend(matches!(outcome, Outcome::Guessed(_)).then_some(path));
        match outcome {
            Outcome::Lines(lines) | Outcome::Guessed(lines) if lines.is_empty() => {}
            Outcome::Lines(lines) | Outcome::Guessed(lines) => {
                answer.total += lines.len();
                answer.files.push(describe(
                    view,
                    &texts,
                    path,
                    &lines,
                    request.context,
                    &mut most_lines,
                )?);
            }
            Outcome::Binary => answer.binary.push(path.to_owned()),
            Outcome::Unreadable => missed.push(path.to_owned()),
        }
    }
    if let [first, ..] = &missed[..] {
        answer.warnings.add(format!(
            "{} could not be searched, such as {first}",
            counted(missed.len(), "path")
        ));
    }
    match guessed[..] {
        [] => {}
        [only] => answer.warnings.add(guessed_encoding(only)),
        [first, ref rest @ ..] => {
            answer.warnings.add(format!(
                "{}, as for {}",
                guessed_encoding(first),
                counted(rest.len(), "more file")
            ));
        }
    }
    Ok(answer)
}

fn matcher(request: &Request<'_>) -> Result<RegexMatcher> {
    if request.pattern.is_empty() {
        return Err(Error::new("the pattern is empty").hint("give the text to look for"));
    }
    let mut builder = RegexMatcherBuilder::new();
    builder
        .fixed_strings(request.is_literal)
        .case_insensitive(request.ignores_case)
        .word(request.is_word);
    builder.multi_line(true).line_terminator(Some(b'\n')).build(request.pattern).map_err(|error| {
        // The rest of the message draws an arrow under the pattern.
        let message = error.to_string();
        let cause = message
            .lines()
            .find_map(|line| line.strip_prefix("error: "))
            .or(message.lines().next());
        Error::new(format!("the pattern is no valid regular expression: {}", cause.unwrap_or("")))
            .hint("a match lies within one line; to find the text as it is, add --literal")
    })
}

fn chosen<'p>(
    workspace: &Workspace,
    mut paths: Vec<&'p str>,
    request: &Request<'_>,
) -> Result<Vec<&'p str>> {
    let lies_in = |path: &str, place: &str| std::path::Path::new(path).starts_with(place);
    let mut places = Vec::new();
    for typed in request.paths {
        let place = confine(workspace, typed)?;
        if !paths.iter().any(|path| lies_in(path, &place)) {
            let cause = if workspace.exists(&place) {
                "git ignores everything at"
            } else {
                "there is no file or directory"
            };
            return Err(Error::miss(format!("{cause} {typed}"))
                .hint("`outline` lists a directory, and `lines` reads any file"));
        }
        places.push(place);
    }
    paths.retain(|path| places.is_empty() || places.iter().any(|place| lies_in(path, place)));
    let globs = globs(request.globs)?;
    let is_excluded = |directory: &str| globs.matched(directory, true).is_ignore();
    paths.retain(|path| {
        !globs.matched(path, false).is_ignore()
            && !path.match_indices('/').any(|(end, _)| is_excluded(&path[..end]))
    });
    if paths.is_empty() && !request.globs.is_empty() {
        return Err(Error::miss(format!("no file matches {}", request.globs.join(" and ")))
            .hint("a glob with a slash starts at the root; write `*.py` or `src/**`"));
    }
    Ok(paths)
}

fn globs(globs: &[&str]) -> Result<Override> {
    let mut builder = OverrideBuilder::new("");
    for glob in globs {
        builder
            .add(glob)
            .map_err(|error| Error::new(error.to_string()).hint("write a glob as in .gitignore"))?;
    }
    builder.build().cannot(|| "use the globs")
}

fn describe(
    view: &View,
    texts: &Texts<'_>,
    path: &str,
    lines: &[(u32, SymbolId)],
    context: u32,
    most_lines: &mut usize,
) -> Result<File> {
    let bytes = (*most_lines > 0).then(|| texts.read(path)).transpose()?.flatten();
    let source = bytes.map(|bytes| Source::new(path, &bytes)).transpose()?;
    let facts = texts.indexed(path).map(|file| facts_of(view, file)).transpose()?;
    let matches = lines.iter().map(|&(line, within)| {
        let Some(source) = source.as_ref().filter(|_| *most_lines > 0) else {
            return Match { line, within: None, source: Vec::new() };
        };
        let window = line.saturating_sub(context)..=line.saturating_add(context);
        let source: Vec<_> = source.lines(window, CONTEXT_WIDTH).collect();
        *most_lines = most_lines.saturating_sub(source.len());
        Match {
            line,
            within: facts.zip(within.some()).map(|(facts, id)| Listing::new(path, facts, id)),
            source,
        }
    });
    Ok(File { path: path.to_owned(), matches: matches.collect() })
}

impl Grep {
    fn layout(&self, page: &mut Page) {
        let with_text = self
            .files
            .iter()
            .flat_map(|file| &file.matches)
            .filter(|found| !found.source.is_empty())
            .count();
        let sample = page.take(with_text.min(SAMPLE));
        let listed = page.take(self.files.len());
        let mut numbered = page.take(self.files[..listed].len());
        let mut detailed = sample + page.take(with_text - with_text.min(SAMPLE));

        page.row(format_args!(
            "{} in {}",
            counted(self.total, "matching line"),
            counted(self.files.len(), "file")
        ));
        self.warnings.write(page);
        let (mut shown, mut bare) = (0, 0);
        for (index, file) in self.files.iter().enumerate() {
            if index >= listed && detailed == 0 {
                break;
            }
            let (full, rest) = file.matches.split_at(detailed.min(file.matches.len()));
            file.write(page, full);
            match rest {
                [] => {}
                _ if numbered > 0 => {
                    page.row(format_args!(
                        "{}:{}",
                        file.path,
                        joined(rest.iter().map(|found| found.line), ", ")
                    ));
                }
                _ => page.row(format_args!(
                    "{} ({}{})",
                    file.path,
                    rest.len(),
                    if full.is_empty() { "" } else { " more" }
                )),
            }
            (detailed, numbered) = (detailed - full.len(), numbered.saturating_sub(1));
            (shown, bare) = (index + 1, bare + rest.len());
        }
        if let [first, ..] = &self.binary[..] {
            page.row(format_args!(
                "also in {}, such as {first}",
                counted(self.binary.len(), "binary file")
            ));
        }

        match &self.files[shown..] {
            [] => page.leave_out_part("text", bare, "line"),
            left => {
                let files = counted(left.len(), "file");
                let lines = counted(left.iter().map(|file| file.matches.len()).sum(), "line");
                let places = by_directory(left);
                page.leave_out_described(format_args!("{files} with {lines} ({places})"));
            }
        }
        page.cut("narrow by path or --glob, or raise --budget");
    }
}

impl File {
    fn write(&self, page: &mut Page, matches: &[Match]) {
        if !matches.is_empty() {
            page.row(&self.path);
        }
        let selector =
            |found: &Match| found.within.as_ref().map(|symbol| (symbol.name_line, symbol.end_line));
        for (index, group) in matches.chunk_by(|a, b| selector(a) == selector(b)).enumerate() {
            match &group[0].within {
                Some(symbol) => {
                    page.row(format_args!(" in {} {}", symbol.qualified_name, symbol.span()))
                }
                None if index > 0 => page.row(" at top level"),
                None => {}
            }
            page.source(&self.path, group.iter().flat_map(|found| &found.source));
        }
    }
}

/// `12 in docs/, 3 in src/`
fn by_directory(files: &[File]) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for file in files {
        *counts
            .entry(file.path.find('/').map_or("./", |slash| &file.path[..=slash]))
            .or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    joined(
        counts.iter().take(DIRECTORIES).map(|(directory, count)| format!("{count} in {directory}")),
        ", ",
    )
}

impl Answer for Grep {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| self.layout(page))
    }

    fn is_negative(&self) -> bool {
        self.total == 0 && self.binary.is_empty()
    }
}
