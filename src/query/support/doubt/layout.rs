//! The text of the doubts, which several answers share.

use super::{Doubts, Spelled};
use crate::answer::page::{Page, counted, joined};

/// Text gives this many reasons and counts the rest.
const SHOWN: usize = 3;

impl Doubts {
    /// What the totals of an answer add to their count of uses.
    pub fn total(&self) -> Option<String> {
        let more = if self.spelled_files_left > 0 { " or more" } else { "" };
        (!self.spelled.is_empty())
            .then(|| format!("spelled on {}{more}", counted(self.spelled.len(), "other line")))
    }

    pub fn write_reasons(&self, page: &mut Page) {
        write_notes(page, self.unseen.iter().map(|doubt| doubt.reason.as_str()));
    }

    /// The first `anchors` lines, of which the first `sources` have their text.
    pub fn write_spelled(&self, page: &mut Page, anchors: usize, sources: usize) {
        page.section("Spelled in strings, templates or settings, or under a derived name");
        let (detailed, bare) = self.spelled[..anchors].split_at(sources.min(anchors));

        for file in detailed.chunk_by(|a, b| a.path == b.path) {
            let is_new =
                |line: &Spelled| line.source.is_some() && !page.has_line(&line.path, line.line);
            if file.iter().all(is_new) {
                page.row(&file[0].path);
                page.source(&file[0].path, file.iter().flat_map(|line| &line.source));
            } else {
                page.row(places(file));
            }
        }
        bare.chunk_by(|a, b| a.path == b.path).for_each(|file| page.row(places(file)));
    }

    /// Says what an answer that shows `shown` lines leaves to `refs`.
    pub fn write_rest(&self, page: &mut Page, shown: usize, selector: &str) {
        if shown < self.spelled.len() {
            page.more(
                counted(self.spelled.len() - shown, "spelled line"),
                format_args!("see `refs {selector}`"),
            );
        }
    }
}

pub fn write_notes<'r>(page: &mut Page, reasons: impl ExactSizeIterator<Item = &'r str>) {
    let rest = reasons.len().saturating_sub(SHOWN);
    reasons.take(SHOWN).for_each(|reason| page.row(format_args!("note: {reason}")));
    if rest > 0 {
        page.row(format_args!("note: --json has {}", counted(rest, "more reason")));
    }
}

/// `a.html:3, 8; b.xml:2`
pub fn places(lines: &[Spelled]) -> String {
    let files = lines.chunk_by(|a, b| a.path == b.path);
    joined(
        files.map(|file| {
            format!("{}:{}", file[0].path, joined(file.iter().map(|line| line.line), ", "))
        }),
        "; ",
    )
}
