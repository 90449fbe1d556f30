//! Finds credentials in text that is about to be shown or stored.
//!
//! A mask costs the reader an exact line, so each rule asks for more than a telling name: a
//! provider's own format, a place that only a credential has, or a value that looks like one.

mod files;
mod formats;
mod looks;
mod named;
mod names;
pub mod stored;
mod unnamed;

use std::borrow::Cow;
use std::ops::Range;

use named::Syntax;

pub const MASK: &str = "<masked>";

/// What must be known of a whole text to find the secrets in a part of it.
pub struct Secrets {
    syntax: Syntax,
    /// Those that the kind of file or a long block gives away. They are sorted and apart.
    placed: Vec<Range<usize>>,
}

impl Secrets {
    pub fn of_file(path: &str, text: &str) -> Self {
        let path = path.to_ascii_lowercase();
        let placed = [files::secrets(&path, text), formats::key_material(text)].concat();
        Self { syntax: files::syntax(&path), placed: merged(placed) }
    }

    /// For what is no file, such as a program's output.
    pub fn of_text(text: &str) -> Self {
        Self::of_file("", text)
    }

    /// The secrets in a part of the text that this was made of. They are sorted and apart, and none spans a line break.
    pub fn within(&self, text: &str, part: Range<usize>) -> Vec<Range<usize>> {
        self.together_with(unnamed::secrets(text, part.clone()), text, part)
    }

    /// Adds to `found` what a place, a format or a name gives away.
    fn together_with(
        &self,
        mut found: Vec<Range<usize>>,
        text: &str,
        part: Range<usize>,
    ) -> Vec<Range<usize>> {
        let later = &self.placed[self.placed.partition_point(|secret| secret.end <= part.start)..];
        found.extend(later.iter().take_while(|secret| secret.start < part.end).cloned());

        if text[part.clone()].bytes().any(|byte| byte.is_ascii_alphanumeric()) {
            found.extend(
                formats::secrets(&text[part.clone()])
                    .into_iter()
                    .map(|secret| moved(secret, part.start)),
            );
            found.extend(named::secrets(text, part.clone(), self.syntax));
        }

        let inside =
            found.into_iter().map(|secret| secret.start.max(part.start)..secret.end.min(part.end));
        merged(
            inside
                .filter(|secret| !secret.is_empty())
                .flat_map(|secret| trimmed_lines(text, secret))
                .collect(),
        )
    }
}

/// `text` with each secret replaced by [`MASK`].
pub fn masked(text: &str) -> Cow<'_, str> {
    let whole = 0..text.len();
    without(text, whole.clone(), &Secrets::of_text(text).within(text, whole))
}

/// A part of `text` with these secrets in it replaced by [`MASK`]. It is borrowed only if there are none.
pub fn without<'t>(text: &'t str, part: Range<usize>, secrets: &[Range<usize>]) -> Cow<'t, str> {
    if secrets.is_empty() {
        return Cow::Borrowed(&text[part]);
    }
    let (mut shown, mut done) = (String::new(), part.start);
    for secret in secrets {
        shown.extend([&text[done..secret.start], MASK]);
        done = secret.end;
    }
    Cow::Owned(shown + &text[done..part.end])
}

fn moved(range: Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}

/// The lines in a part of `text` that are not blank, without the space around them.
fn trimmed_lines(text: &str, part: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let lines = looks::runs(&text[part.clone()], |byte| byte != b'\n')
        .map(move |line| moved(line, part.start));
    lines.filter_map(|line| {
        let start = line.end - text[line.clone()].trim_start().len();
        Some(start..line.start + text[line].trim_end().len()).filter(|line| !line.is_empty())
    })
}

fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}

#[cfg(test)]
mod tests;
