//! Finds the lines that have a stray word. The index knows only its hash, so each line is looked at.

use std::cmp::Reverse;

use crate::answer::GENERATOR;
use crate::facts::{Posting, Sign, StrayKey};
use crate::index::View;
use crate::lang::common::strays::words::{self, Sort, Word};
use crate::lang::text::decode;
use crate::query::support::rank::{Standing, standing};
use crate::resolve::{FileId, Files, paths};

/// How far into a file the mark of our own report is looked for.
const HEAD_BYTES: usize = 400;

/// The files that may have the word, those that matter most to the code in `home` first.
pub fn files_with(view: &View, home: FileId, key: StrayKey) -> Vec<FileId> {
    let mut files = view.posted(Posting::Strays, key.as_str());
    rank(view, view.path(home), &mut files);
    files
}

pub fn rank(view: &View, home: &str, files: &mut [FileId]) {
    files.sort_by_cached_key(|&file| {
        let path = view.path(file);
        (
            standing(path),
            !view.dialect(file).is_markup(),
            Reverse(paths::nearness(path, home)),
            path,
        )
    });
}

pub fn lines_with(view: &View, file: FileId, key: StrayKey) -> impl Iterator<Item = u32> {
    view.facts(file).into_iter().flat_map(move |facts| facts.stray_lines(key))
}

/// The places in the product's code that show the sign, the nearest to `home` first.
pub fn signs(view: &View, home: FileId, sign: Sign) -> impl Iterator<Item = (FileId, u32)> {
    let (key, home_standing) = (StrayKey::of_sign(sign), standing(view.path(home)));
    let files = files_with(view, home, key).into_iter();
    let files = files.filter(move |&file| {
        [Standing::Product, home_standing].contains(&standing(view.path(file)))
    });
    files.flat_map(move |file| lines_with(view, file, key).map(move |line| (file, line)))
}

pub struct Text {
    text: String,
    starts: Vec<usize>,
}

impl Text {
    /// `None` if it cannot be read.
    pub fn of(view: &View, file: FileId) -> Option<Self> {
        Some(Self::new(&view.source(file).ok()?))
    }

    pub fn new(bytes: &[u8]) -> Self {
        let text = decode(bytes)
            .filter(|_| !is_our_report(bytes))
            .map(|decoded| decoded.text.into_owned());
        let text = text.unwrap_or_default();
        let starts = [0]
            .into_iter()
            .chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1))
            .collect();
        Self { text, starts }
    }

    pub fn lines_from(&self, line: u32) -> impl Iterator<Item = &str> {
        let start = self.starts.get((line as usize).wrapping_sub(1));
        start.map_or("", |&start| &self.text[start..]).lines()
    }

    /// The lines that have these characters.
    pub fn search(&self, word: &str) -> Vec<u32> {
        let offsets = memchr::memmem::find_iter(self.text.as_bytes(), word);
        let mut lines: Vec<_> =
            offsets.map(|at| self.starts.partition_point(|&start| start <= at) as u32).collect();
        lines.dedup();
        lines
    }

    pub fn contains(&self, text: &str) -> bool {
        self.text.contains(text)
    }

    pub fn has_word(&self, word: &str) -> bool {
        let is_end =
            |at: usize| self.text.as_bytes().get(at).is_none_or(|&byte| !words::is_in_word(byte));
        memchr::memmem::find_iter(self.text.as_bytes(), word)
            .any(|at| is_end(at.wrapping_sub(1)) && is_end(at + word.len()))
    }

    pub fn has(&self, line: u32, sort: Sort, wanted: &str) -> bool {
        self.find(line, sort, wanted, |_, _| true)
    }

    /// Whether the line has the word at a place that `accepts`, which is given the line too.
    pub fn find(
        &self,
        line: u32,
        sort: Sort,
        wanted: &str,
        accepts: impl Fn(&str, &Word<'_>) -> bool,
    ) -> bool {
        let (text, mut is_found) = (self.lines_from(line).next().unwrap_or(""), false);
        words::for_each(text, 0..text.len(), |word| {
            let is_of_sort = word.sort == sort || (word.sort, sort) == (Sort::Phrase, Sort::Name);
            is_found |= is_of_sort && word.text == wanted && accepts(text, &word);
        });
        is_found
    }
}

/// It lists every name and uses none.
pub fn is_our_report(bytes: &[u8]) -> bool {
    memchr::memmem::find(&bytes[..bytes.len().min(HEAD_BYTES)], GENERATOR.as_bytes()).is_some()
}

/// Whether a file looks up anything by a computed name.
pub fn looks_up_names(view: &View, file: FileId) -> bool {
    let signs = [Sign::OwnMembers, Sign::AnyMembers, Sign::TopLevel, Sign::Types];
    signs.iter().any(|&sign| lines_with(view, file, StrayKey::of_sign(sign)).next().is_some())
}
