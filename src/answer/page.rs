//! The text of one answer while it is laid out.
//!
//! Whatever is written as a row has its control characters escaped, and no line of source is
//! written twice.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::Line;
use super::cut::Missing;
use super::escape::escaped;

const INFALLIBLE: &str = "writing to a string cannot fail";

pub struct Page<'a> {
    text: String,
    /// What the first stages are granted, and what each later one is.
    limits: &'a [usize],
    beyond: usize,
    wanted: Vec<usize>,
    pub(super) missing: Vec<Missing>,
    heading: Option<Cow<'static, str>>,
    /// The hash of a path, and a line.
    printed: FxHashSet<(u64, u32)>,
}

impl<'a> Page<'a> {
    pub fn new(limits: &'a [usize], beyond: usize) -> Self {
        Self {
            text: String::new(),
            limits,
            beyond,
            wanted: Vec::new(),
            missing: Vec::new(),
            heading: None,
            printed: FxHashSet::default(),
        }
    }

    /// The text, and how much each stage asked for.
    pub fn finish(mut self) -> (String, Vec<usize>) {
        self.tell_cuts();
        (self.text, self.wanted)
    }

    /// Opens the next stage: how many of `wanted` items may be shown. A layout must open the same
    /// stages in the same order every time, most important first. Prefer [`Self::take_list`] and its kin,
    /// which also count what is left out.
    pub fn take(&mut self, wanted: usize) -> usize {
        let limit = self.limits.get(self.wanted.len()).copied().unwrap_or(self.beyond);
        self.wanted.push(wanted);
        wanted.min(limit)
    }

    /// One stage for several lists, which grow together: how many of each may be shown.
    pub fn share(&mut self, wanted: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let wanted: Vec<_> = wanted.into_iter().collect();
        let mut left = self.take(wanted.iter().sum());
        let mut granted = vec![0; wanted.len()];
        while left > 0 {
            let open =
                wanted.iter().zip(&granted).filter(|(wanted, granted)| granted < wanted).count();
            let each = (left / open).max(1);
            for (granted, wanted) in granted.iter_mut().zip(&wanted) {
                let more = each.min(wanted - *granted).min(left);
                *granted += more;
                left -= more;
            }
        }
        granted
    }

    /// Starts a section. The heading appears only if something is written under it.
    pub fn section(&mut self, heading: impl Into<Cow<'static, str>>) {
        self.heading = Some(heading.into());
    }

    pub fn end_section(&mut self) {
        self.heading = None;
    }

    fn write_heading(&mut self) {
        if let Some(heading) = self.heading.take() {
            writeln!(self.text, "## {}", escaped(&heading)).expect(INFALLIBLE);
        }
    }

    pub fn row(&mut self, row: impl Display) {
        self.write_heading();
        let start = self.text.len();
        write!(self.text, "{row}").expect(INFALLIBLE);
        if let Cow::Owned(safe) = escaped(&self.text[start..]) {
            self.text.replace_range(start.., &safe);
        }
        self.text.push('\n');
    }

    /// Writes those of `lines` that are not on the page yet, each behind its number and a tab.
    pub fn source<'l>(&mut self, path: &str, lines: impl IntoIterator<Item = &'l Line>) {
        let file = xxh3_64(path.as_bytes());
        for line in lines {
            if self.printed.insert((file, line.line)) {
                self.write_heading();
                write!(self.text, "{}\t{}", line.line, line.text).expect(INFALLIBLE);
                if let Some(altered) = &line.altered {
                    write!(self.text, "  [{altered}]").expect(INFALLIBLE);
                }
                self.text.push('\n');
            }
        }
    }

    pub fn has_line(&self, path: &str, line: u32) -> bool {
        self.printed.contains(&(xxh3_64(path.as_bytes()), line))
    }
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{count} {noun}{}", if count == 1 { "" } else { "s" }))
}

pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        write!(text, "{}{item}", if index == 0 { "" } else { separator }).expect(INFALLIBLE);
    }
    text
}

/// An argument of a suggested call, quoted if a shell would split, expand or drop it.
pub fn word(argument: &str) -> Cow<'_, str> {
    let is_plain = |character: char| character.is_alphanumeric() || "_-./:@+,#".contains(character);
    if !argument.is_empty() && !argument.starts_with('#') && argument.chars().all(is_plain) {
        return Cow::Borrowed(argument);
    }
    Cow::Owned(format!("'{}'", argument.replace('\'', r"'\''")))
}

/// A path, or a selector that starts with one, so spelled that it is taken for neither an option nor a comment.
pub fn anchored(path: &str) -> Cow<'_, str> {
    if path.starts_with(['-', '#']) { format!("./{path}").into() } else { path.into() }
}

/// The [`word`] for a path, or for a selector that starts with one.
pub fn path_word(path: &str) -> String {
    word(&anchored(path)).into_owned()
}

/// The [`word`] for a name or a pattern. It must end the call, since no option can follow it.
pub fn last_word(argument: &str) -> String {
    format!("{}{}", if argument.starts_with('-') { "-- " } else { "" }, word(argument))
}
