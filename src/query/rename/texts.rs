//! The files that hold the old name, and what stands at each place where they do.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Subject;
use crate::error::{Error, Result};
use crate::facts::{Facts, Inspection, Passage, Position, Shorthand};
use crate::index::Workspace;
use crate::lang::text::{LineStarts, decode};
use crate::query::support::texts::{Texts, may_hold};
use crate::resolve::{FileId, Files, Naming};

pub(super) struct Text {
    pub path: String,
    /// If it is source that has facts.
    pub file: Option<FileId>,
    pub bytes: Vec<u8>,
    pub text: String,
    pub lines: LineStarts,
    pub spots: Vec<Spot>,
    pub inspection: Option<Inspection>,
}

/// Where the word stands.
pub(super) struct Spot {
    pub at: Position,
    /// Whether a definition or a reference stands there.
    pub is_known: bool,
    /// In a file whose every spot is known, nobody asks.
    pub passage: Passage,
}

#[derive(Default)]
pub(super) struct Holders {
    /// By path.
    pub texts: BTreeMap<String, Text>,
    pub binaries: Vec<String>,
    /// The paths that could not be searched.
    pub missed: Vec<String>,
}

enum Found {
    Text(Box<Text>),
    Binary,
    Missed,
    Nothing,
}

impl Holders {
    pub fn find(workspace: &Workspace, subject: &Subject<'_>) -> Result<Self> {
        let all = Texts::new(workspace, subject.view)?;
        let search = |path: &&str| {
            let Some(bytes) = all.read(path)? else { return Ok(Found::Missed) };
            if !may_hold(&bytes, subject.word()) {
                return Ok(Found::Nothing);
            }

            let file = all.indexed(path).filter(|&file| !subject.view.dialect(file).is_manifest());
            let is_there = memchr::memmem::find(&bytes, subject.word().as_bytes()).is_some();
            Ok(match Text::new(subject, path, file, bytes) {
                Some(text) if !text.spots.is_empty() => Found::Text(text.into()),
                None if is_there => Found::Binary,
                _ => Found::Nothing,
            })
        };

        let paths = all.paths();
        let mut holders = Self { missed: all.missed().to_vec(), ..Self::default() };
        for (&path, found) in
            paths.iter().zip(paths.par_iter().map(search).collect::<Result<Vec<_>>>()?)
        {
            match found {
                Found::Text(text) => drop(holders.texts.insert(path.to_owned(), *text)),
                Found::Binary => holders.binaries.push(path.to_owned()),
                Found::Missed => holders.missed.push(path.to_owned()),
                Found::Nothing => {}
            }
        }
        Ok(holders)
    }

    /// Reads again the files whose facts may not tell all about the word, and returns their fuller blocks.
    pub fn inspect(&mut self, subject: &Subject<'_>) -> Vec<(FileId, Vec<u8>)> {
        self.texts.par_iter_mut().filter_map(|(_, text)| text.inspect(subject)).collect()
    }

    /// Adds a file that uses the symbol under another word.
    pub fn load(&mut self, subject: &Subject<'_>, file: FileId) -> Result<&Text> {
        let path = subject.view.path(file);
        if !self.texts.contains_key(path) {
            let text = Text::new(subject, path, Some(file), subject.view.source(file)?);
            self.texts.insert(
                path.to_owned(),
                text.ok_or_else(|| Error::new(format!("{path} is binary")))?,
            );
        }
        Ok(&self.texts[path])
    }

    pub fn of(&self, subject: &Subject<'_>, file: FileId) -> Option<&Text> {
        self.texts.get(subject.view.path(file))
    }
}

impl Text {
    fn new(
        subject: &Subject<'_>,
        path: &str,
        file: Option<FileId>,
        bytes: Vec<u8>,
    ) -> Option<Self> {
        let text = decode(&bytes)?.text.into_owned();
        let lines = LineStarts::of(&text);

        let known = file
            .and_then(|file| subject.view.facts(file))
            .map(|it| written_names(it, subject.word()));
        let spot = |offset| {
            let at = lines.position(offset);
            let mut on_line = known.iter().flat_map(|known| known.get(&at.line)).flatten();
            Spot {
                at,
                is_known: on_line.any(|columns| columns.contains(&at.column)),
                passage: Passage::String,
            }
        };
        let spots = offsets(&text, subject.word(), subject.naming).map(spot).collect();
        Some(Self { path: path.to_owned(), file, bytes, text, lines, spots, inspection: None })
    }

    fn inspect(&mut self, subject: &Subject<'_>) -> Option<(FileId, Vec<u8>)> {
        let (file, dialect) = self.file.map(|file| (file, subject.view.dialect(file)))?;
        if self.spots.iter().any(|spot| !spot.is_known) {
            let offsets: Vec<_> = self.spots.iter().map(|spot| self.offset(spot.at)).collect();
            let passages = dialect.passages(&self.text, &offsets);
            self.spots.iter_mut().zip(passages).for_each(|(spot, passage)| spot.passage = passage);
        }

        let asks_more = |spot: &Spot| match spot.passage {
            Passage::Code | Passage::Label if !spot.is_known => true,
            Passage::Comment if !spot.is_known => false,
            _ => subject.naming.has_shorthands,
        };
        if dialect.family() != subject.traits.family || !self.spots.iter().any(asks_more) {
            return None;
        }
        let (block, mut inspection) = dialect.inspect(&decode(&self.bytes)?, subject.word());
        inspection.shorthands.sort_by_key(|it| (it.name.line, it.name.column));
        self.inspection = Some(inspection);
        Some((file, block))
    }

    pub fn offset(&self, at: Position) -> usize {
        self.lines.offset(at).unwrap_or(self.text.len())
    }

    pub fn line(&self, line: u32) -> &str {
        let rest = &self.text[self.offset(Position { line, column: 0 })..];
        rest.split('\n').next().unwrap_or(rest)
    }

    /// Empty where the line has no such columns.
    pub fn written(&self, line: u32, columns: Range<u32>) -> &str {
        self.line(line).get(columns.start as usize..columns.end as usize).unwrap_or("")
    }

    /// The line before and after a word of this length.
    pub fn around(&self, at: Position, length: usize) -> (&str, &str) {
        let (before, rest) = self.line(at.line).split_at(at.column as usize);
        (before, &rest[length..])
    }

    pub fn shorthand_at(&self, at: Position) -> Option<&Shorthand> {
        let all = &self.inspection.as_ref()?.shorthands;
        let first = all.partition_point(|it| (it.name.line, it.name.column) < (at.line, at.column));
        all.get(first).filter(|shorthand| shorthand.name == at)
    }

    /// The lines of each function around this one that has a local variable of the name.
    pub fn locals_around(&self, line: u32) -> impl Iterator<Item = &std::ops::RangeInclusive<u32>> {
        self.inspection.iter().flat_map(|it| &it.locals).filter(move |lines| lines.contains(&line))
    }
}

/// Where a word stands by itself. A sigil such as PHP's is no part of it.
pub(super) fn offsets<'t>(
    text: &'t str,
    word: &'t str,
    naming: &'t Naming,
) -> impl Iterator<Item = usize> {
    let is_whole = move |&at: &usize| {
        let is_in_name = |letter| naming.is_in_name(letter);
        // The letter of an escape, as in `"\nrun()"`, is no part of the next word.
        let is_after_escape = text[..at].ends_with("\\n") || text[..at].ends_with("\\t");
        (!text[..at].ends_with(is_in_name) || is_after_escape)
            && !text[at + word.len()..].starts_with(is_in_name)
    };
    text.match_indices(word).map(|(at, _)| at).filter(is_whole)
}

/// By line, the columns of the definitions and the references whose names hold the word.
fn written_names(facts: &Facts, word: &str) -> FxHashMap<u32, Vec<Range<u32>>> {
    let symbols = facts
        .symbols()
        .filter(|(_, it)| !it.is_named_by_string() && facts.name(it.name).contains(word));
    let definitions = symbols.map(|(id, symbol)| {
        // A hidden one, such as a type parameter, is not measured.
        let (columns, start) = (facts.name_columns(id), symbol.name_column.get());
        let is_parameter = symbol.kind == crate::facts::SymbolKind::TypeParameter;
        (symbol.name_line.get(), if is_parameter { start..start + 1 } else { columns })
    });
    let references = facts.references().filter(|it| facts.name(it.name).contains(word));
    let references =
        references.map(|reference| (reference.line, facts.reference_columns(&reference)));

    let mut by_line = FxHashMap::<_, Vec<_>>::default();
    definitions
        .chain(references)
        .for_each(|(line, columns)| by_line.entry(line).or_default().push(columns));
    by_line
}

/// Whether what follows this text is a member of something, and so no variable.
pub(super) fn is_selected(before: &str) -> bool {
    before.ends_with('.') && !before.ends_with("..")
        || before.ends_with("->")
        || before.ends_with("::")
}
