//! The only way by which source text reaches an answer.
//!
//! A [`Line`] is exactly what the file holds, or says how it differs. Signatures are cut from such
//! lines, so whatever must never be shown is withheld in one place: [`Source::line`].

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::ops::RangeInclusive;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{facts_of, signatures};
use crate::answer::Line;
use crate::answer::escape::escape_where;
use crate::error::{Error, Result};
use crate::facts::Facts;
use crate::index::{View, Workspace};
use crate::lang::text::decode;
use crate::resolve::{FileId, Files};
use crate::scope::Tier;
use crate::secrets::{self, Secrets};

const LONGEST_SECRET: usize = 1024;

pub struct Source {
    text: String,
    /// Whether the file is not UTF-8 and declares no encoding.
    pub is_guessed: bool,
    /// Where each line ends, before its line feed.
    ends: Vec<usize>,
    /// Whether the file's own lines end in CR LF. Those of `text` never do.
    pub is_crlf: bool,
    secrets: Secrets,
    /// Where the scope shows only signatures: the lines that have one, and whether that is all of the line.
    signed: Option<BTreeMap<u32, bool>>,
}

impl Source {
    pub fn new(path: &str, bytes: &[u8]) -> Result<Self> {
        let decoded = decode(bytes).ok_or_else(|| Error::new(format!("{path} is binary")))?;
        let (text, is_guessed) = (decoded.text.into_owned(), decoded.invalid_line.is_some());
        let mut ends: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        if !text.is_empty() && !text.ends_with('\n') {
            ends.push(text.len());
        }
        let is_crlf = memchr::memchr(b'\n', bytes).is_some_and(|end| bytes[..end].ends_with(b"\r"));
        Ok(Self {
            secrets: Secrets::of_file(path, &text),
            text,
            is_guessed,
            ends,
            is_crlf,
            signed: None,
        })
    }

    /// As much of a file as the scope shows.
    pub fn of(view: &View, file: FileId) -> Result<Self> {
        if view.tier(file) != Tier::Signatures {
            return Self::new(view.path(file), &view.source(file)?);
        }
        view.admits(file);
        Self::new(view.path(file), &view.unscoped().source(file)?)?
            .signatures(facts_of(view, file)?)
    }

    /// Like [`Self::of`], with no index.
    pub fn at(workspace: &Workspace, path: &str) -> Result<Self> {
        match workspace.parse_declarations(path)? {
            Some(file) => Self::new(path, file.source())?.signatures(file.facts()),
            None => Self::new(path, &workspace.read(path)?),
        }
    }

    /// The same lines, with nothing left on them but the headers of the listed symbols.
    pub fn signatures(&self, facts: &Facts) -> Result<Self> {
        let lines: Vec<_> = self.text.lines().collect();
        let (headers, mut signed, mut text) =
            (signatures::headers(&lines, facts), BTreeMap::new(), String::new());
        for (number, line) in (1..).zip(lines) {
            let kept = headers
                .get(&number)
                .map(|parts| signatures::joined(line, parts))
                .unwrap_or_default();
            if !kept.is_empty() {
                let is_whole = line
                    .strip_prefix(&kept)
                    .is_some_and(|rest| matches!(rest.trim(), "" | ":" | "{" | ";" | ","));
                text.push_str(if is_whole { line } else { &kept });
                signed.insert(number, is_whole);
            }
            text.push('\n');
        }
        Ok(Self {
            signed: Some(signed),
            is_crlf: self.is_crlf,
            ..Self::new("the file", text.as_bytes())?
        })
    }

    /// The last line up to `line` that can be shown.
    pub fn last_line_to(&self, line: u32) -> u32 {
        let last_signed = |signed: &BTreeMap<u32, bool>| {
            signed.range(..=line).next_back().map_or(0, |(&last, _)| last)
        };
        self.signed.as_ref().map_or(line.min(self.line_count()), last_signed)
    }

    /// About how many tokens the whole file has.
    pub fn tokens(&self) -> usize {
        crate::answer::tokens::roughly(&self.text)
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn is_signatures(&self) -> bool {
        self.signed.is_some()
    }

    pub fn line_count(&self) -> u32 {
        self.ends.len() as u32
    }

    /// Those of the lines `range` that exist, each clipped to `width` bytes.
    pub fn lines(&self, range: RangeInclusive<u32>, width: usize) -> impl Iterator<Item = Line> {
        let is_shown =
            |number: &u32| self.signed.as_ref().is_none_or(|signed| signed.contains_key(number));
        let numbers = (*range.start()).max(1)..=self.line_count().min(*range.end());
        numbers.filter(is_shown).map(move |number| self.line(number, width))
    }

    fn line(&self, number: u32, width: usize) -> Line {
        let index = number as usize - 1;
        let start = index.checked_sub(1).map_or(0, |above| self.ends[above] + 1);
        let end = self.ends[index];

        // A secret is found before the line is clipped, so that no part of one is left.
        let examined =
            start + self.text[start..end].floor_char_boundary(width.saturating_add(LONGEST_SECRET));
        let secrets = self.secrets.within(&self.text, start..examined);
        let safe = secrets::without(&self.text, start..examined, &secrets);

        let kept = &safe[..safe.floor_char_boundary(width)];
        let text = escape_where(kept, |character| character.is_control() && character != '\t');
        let clipped = end - examined + safe.len() - kept.len();
        let notes = [
            (!secrets.is_empty()).then(|| "secret masked".to_owned()),
            matches!(text, Cow::Owned(_))
                .then(|| "control characters escaped".to_owned())
                .filter(|_| clipped == 0),
            (clipped > 0).then(|| format!("clipped: {clipped} more bytes")),
            self.signed
                .as_ref()
                .filter(|signed| !signed[&number])
                .map(|_| "signature only".to_owned()),
        ];
        let altered = notes.into_iter().flatten().reduce(|all, note| format!("{all}; {note}"));
        Line { line: number, text: text.into_owned(), altered }
    }

    /// Gives the lines to something that only takes statistics of them.
    pub fn measure<T>(&self, statistics: impl FnOnce(std::str::Lines<'_>) -> T) -> T {
        statistics(self.text.lines())
    }
}

/// Reads each file of a view at most once for an answer.
pub struct Sources<'v> {
    pub view: &'v View,
    read: FxHashMap<FileId, Rc<Source>>,
}

impl<'v> Sources<'v> {
    pub fn new(view: &'v View) -> Self {
        Self { view, read: FxHashMap::default() }
    }

    pub fn get(&mut self, file: FileId) -> Result<Rc<Source>> {
        Ok(Rc::clone(match self.read.entry(file) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Rc::new(Source::of(self.view, file)?)),
        }))
    }
}
