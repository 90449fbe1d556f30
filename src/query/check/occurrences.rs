//! Finds a word in every file of the worktree, and says what each line that holds it is.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use memchr::memmem::Finder;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{Group, Known, Verdict};
use crate::answer::Line;
use crate::error::Result;
use crate::facts::{Facts, Passage};
use crate::index::{View, Withheld, Workspace};
use crate::lang::common::strays::is_document;
use crate::lang::text::decode;
use crate::query::support::doubt::Spelled;
use crate::query::support::facts_of;
use crate::query::support::source::Source;
use crate::query::support::texts::{Texts, may_hold};
use crate::resolve::{FileId, Files};
use crate::scope::Tier;

/// How many bytes are shown of a line. A rename needs the place more than the text.
const WIDTH: usize = 160;

/// Lines either side in the search that a check is compared with.
const GREP_CONTEXT: usize = 2;

#[derive(Serialize)]
pub(super) struct Occurrence {
    #[serde(skip)]
    pub group: Group,
    #[serde(skip)]
    pub has_word: bool,
    /// What a search with context would print for this line, beyond what it has printed for the one before.
    #[serde(skip)]
    pub grep_bytes: usize,
    pub path: String,
    /// 0 for a binary file.
    pub line: u32,
    /// The qualified name of the override that is defined here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub defines: Option<String>,
    pub source: Option<Line>,
}

pub(super) struct Found {
    /// In the order of paths and lines.
    pub lines: Vec<Occurrence>,
    /// The paths that could not be searched.
    pub missed: Vec<String>,
}

impl Found {
    /// Adds the lines that the search did not find, or did not take for a use.
    pub fn add(&mut self, spelled: Vec<Spelled>) {
        let known: FxHashMap<_, _> = self
            .lines
            .iter()
            .enumerate()
            .map(|(index, line)| ((line.path.clone(), line.line), index))
            .collect();

        for Spelled { path, line, derived, source } in spelled {
            let group = if derived.is_some() { Group::Derived } else { Group::Unlinked };
            match known.get(&(path.clone(), line)).map(|&index| &mut self.lines[index]) {
                Some(found) if found.group.verdict() < group.verdict() => found.group = group,
                Some(_) => {}
                None => self.lines.push(Occurrence {
                    group: Group::Derived,
                    has_word: false,
                    grep_bytes: 0,
                    path,
                    line,
                    defines: None,
                    source,
                }),
            }
        }
    }

    /// Counts the lines that the scope of `view` withholds. Returns whether such a file could not be read in full.
    pub fn gate(&mut self, view: &View) -> bool {
        let (whole, is_withheld) =
            (view.unscoped(), |path: &str| view.tier_at(path) < Tier::ReadOnly);
        let mut is_partial = self.missed.extract_if(.., |path| is_withheld(path)).count() > 0;
        for Occurrence { group, path, line, .. } in
            self.lines.extract_if(.., |line| is_withheld(&line.path))
        {
            let facts = whole.find(&path).and_then(|file| whole.facts(file));
            is_partial |= facts.is_some_and(|facts| !facts.problems().is_empty());
            let is_use = matches!(group, Group::Use | Group::Related | Group::Import);
            view.withhold(if is_use { Withheld::Uses } else { Withheld::Lines }, (path, line));
        }
        is_partial
    }
}

/// Where the word stands in a text.
#[derive(Clone, Copy)]
struct Spot {
    offset: usize,
    /// The line from 1 and the column from 0.
    position: (u32, u32),
}

struct Search<'a> {
    texts: &'a Texts<'a>,
    view: &'a View,
    word: &'a str,
    finder: Finder<'a>,
    known: &'a Known,
}

pub(super) fn search(
    workspace: &Workspace,
    view: &View,
    word: &str,
    known: &Known,
) -> Result<Found> {
    let texts = Texts::new(workspace, view)?;
    let paths = texts.paths();
    let search = Search { texts: &texts, view, word, finder: Finder::new(word), known };
    let results = paths.par_iter().map(|path| search.file(path));
    let mut found = Found { lines: Vec::new(), missed: texts.missed().to_vec() };
    for (path, lines) in paths.iter().zip(results.collect::<Result<Vec<_>>>()?) {
        match lines {
            Some(lines) => found.lines.extend(lines),
            None => found.missed.push((*path).to_owned()),
        }
    }
    Ok(found)
}

impl Search<'_> {
    /// `None` if the file cannot be read.
    fn file(&self, path: &str) -> Result<Option<Vec<Occurrence>>> {
        let Some(bytes) = self.texts.read(path)? else { return Ok(None) };
        let file = self.texts.indexed(path);
        let known = file.and_then(|file| self.known.get(&file));
        // Where words end shows only in the decoded text, since the last byte of a character may be an ASCII letter.
        if known.is_none() && !may_hold(&bytes, self.word) {
            return Ok(Some(Vec::new()));
        }
        let occurrence = |group, has_word, line, defines, source| Occurrence {
            group,
            has_word,
            grep_bytes: 0,
            path: path.to_owned(),
            line,
            defines,
            source,
        };
        let Some(decoded) = decode(&bytes) else {
            return Ok(Some(
                self.offsets(&bytes)
                    .take(1)
                    .map(|_| occurrence(Group::Binary, true, 0, None, None))
                    .collect(),
            ));
        };
        let mut spots = self.spots(&decoded.text);
        let word_lines: FxHashSet<_> = spots.iter().map(|spot| spot.position.0).collect();
        let mut lines = BTreeMap::new();
        let mut add = |line: u32, what: (Group, Option<String>)| {
            let best = lines.entry(line).or_insert_with(|| what.clone());
            if rank(what.0) < rank(best.0) {
                *best = what;
            }
        };
        known.into_iter().flatten().for_each(|(&(line, _), what)| add(line, what.clone()));
        spots.retain(|spot| known.is_none_or(|known| !known.contains_key(&spot.position)));
        let groups = match file.filter(|&file| !self.view.dialect(file).is_manifest()) {
            Some(file) => self.sort_source(file, &decoded.text, &spots)?,
            None => vec![
                if is_document(path) { Group::Comment } else { Group::Configuration };
                spots.len()
            ],
        };
        // A definition may repeat its own name, as in `self.size = size` or `SMALL = "SMALL"`.
        let declaring = known
            .into_iter()
            .flatten()
            .filter(|(_, (group, _))| matches!(group, Group::Definition | Group::Recursion));
        let own_lines: FxHashSet<_> = declaring.map(|(&(line, _), _)| line).collect();
        let others =
            spots.iter().zip(groups).filter(|(spot, _)| !own_lines.contains(&spot.position.0));
        others.for_each(|(spot, group)| add(spot.position.0, (group, None)));

        let source = Source::new(path, &bytes)?;
        let (lengths, mut printed) = (decoded.text.lines().map(str::len).collect::<Vec<_>>(), 0);
        let lines = lines.into_iter().map(|(line, (group, defines))| {
            let (has_word, end) = (word_lines.contains(&line), line as usize + GREP_CONTEXT);
            let start = (line as usize).saturating_sub(GREP_CONTEXT + 1).max(printed);
            printed = if has_word { end } else { printed };
            let grep_bytes = lengths.iter().take(printed).skip(start).map(|len| len + 1).sum();
            Occurrence {
                grep_bytes,
                ..occurrence(
                    group,
                    has_word,
                    line,
                    defines,
                    source.lines(line..=line, WIDTH).next(),
                )
            }
        });
        Ok(Some(lines.collect()))
    }

    /// Words end where they do for git.
    fn offsets(&self, bytes: &[u8]) -> impl Iterator<Item = usize> {
        let is_boundary = |at: usize| {
            bytes.get(at).is_none_or(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_')
        };
        self.finder
            .find_iter(bytes)
            .filter(move |&at| is_boundary(at.wrapping_sub(1)) && is_boundary(at + self.word.len()))
    }

    fn spots(&self, text: &str) -> Vec<Spot> {
        let (mut line, mut line_start) = (1, 0);
        let mut line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).peekable();
        let spot = |offset| {
            while let Some(end) = line_ends.next_if(|&end| end < offset) {
                (line, line_start) = (line + 1, end + 1);
            }
            Spot { offset, position: (line, (offset - line_start) as u32) }
        };
        self.offsets(text.as_bytes()).map(spot).collect()
    }

    /// The groups of spots in a source file that do not mean the symbol, as far as the graph knows.
    fn sort_source(&self, file: FileId, text: &str, spots: &[Spot]) -> Result<Vec<Group>> {
        let mut others = namesakes(facts_of(self.view, file)?, self.word);
        // An installed grammar resolves nothing, so it cannot show that a name means something else.
        others.retain(|_| self.view.dialect(file).is_built_in());
        let unexplained: Vec<_> = spots
            .iter()
            .filter(|spot| !others.contains(&spot.position))
            .map(|spot| spot.offset)
            .collect();
        let mut passages = self.view.dialect(file).passages(text, &unexplained).into_iter();
        let group = |spot: &Spot| match (!others.contains(&spot.position))
            .then(|| passages.next())
            .flatten()
        {
            None => Group::Other,
            Some(Passage::Code | Passage::Label) => Group::Unlinked,
            Some(Passage::String) if self.view.dialect(file).is_markup() => Group::Configuration,
            Some(Passage::String) => Group::String,
            Some(Passage::Comment) => Group::Comment,
        };
        Ok(spots.iter().map(group).collect())
    }
}

/// A line counts as the least of its groups, so that a use is not lost beside a definition.
fn rank(group: Group) -> impl Ord {
    (Reverse(group.verdict().max(Verdict::Mentioned)), group)
}

/// The positions of all definitions of the word and of all references to it.
fn namesakes(facts: &Facts, word: &str) -> FxHashSet<(u32, u32)> {
    let Some(name) = facts.find_name(word) else { return FxHashSet::default() };
    let definitions = facts
        .symbols_named(name)
        .map(|(_, symbol)| (symbol.name_line.get(), symbol.name_column.get()));
    let references = facts.references().filter(|reference| reference.name == name);
    definitions.chain(references.map(|reference| (reference.line, reference.column))).collect()
}
