//! The text of a check: the verdict, the count of each group, and its lines as the budget allows.

use super::occurrences::Occurrence;
use super::{Check, Group, Lines, Verdict};
use crate::answer::page::{Page, counted, joined};
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::query::support::doubt::write_notes;

/// Each group has this many lines served early, so that a long one cannot starve the others.
const FEW: usize = 10;

impl Group {
    /// The words for it in the totals, and its heading.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Definition => ("defining it", "Definitions"),
            Self::Above => ("overridden by it", "Overrides"),
            Self::Below => ("overriding it", "Overridden by"),
            Self::Use => ("using it", "Uses"),
            Self::Related => {
                ("using a relative", "Uses of a base, an override, its type or its event")
            }
            Self::Import => ("importing it", "Imports and re-exports"),
            Self::Recursion => ("in its own body", "In its own body"),
            Self::Unresolved => ("unresolved", "Unresolved: only the name matches"),
            Self::Derived => ("under a derived name", "Under a name derived from it"),
            Self::String => ("in strings", "In strings"),
            Self::Configuration => {
                ("in other files", "In templates, schemas, configuration and other files")
            }
            Self::Unlinked => ("unlinked", "Unlinked: locals, keys, keyword arguments"),
            Self::Comment => ("in comments or documents", "In comments and documents"),
            Self::Other => ("of other symbols", "Other symbols of this name"),
            Self::Binary => ("in binary files", "Binary files"),
        }
    }

    /// Whether the reader must see a line's text in order to change it or to judge it.
    fn needs_source(self) -> bool {
        !matches!(self, Self::Above | Self::Below | Self::Other | Self::Binary)
    }
}

impl Answer for Check {
    /// The lines that it has read stand for the others in how many bytes make a token.
    fn baseline(&self) -> Option<usize> {
        let lines = || self.groups.iter().flat_map(|lines| &lines.lines);
        let sample: String = lines()
            .filter_map(|line| line.source.as_ref())
            .take(100)
            .flat_map(|line| [line.text.as_str(), "\n"])
            .collect();
        Some(
            lines().map(|line| line.grep_bytes).sum::<usize>()
                * crate::answer::tokens::roughly(&sample)
                / sample.len().max(1),
        )
    }

    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| self.layout(page))
    }

    fn is_negative(&self) -> bool {
        self.verdict >= Verdict::Uncertain
    }
}

impl Check {
    fn layout(&self, page: &mut Page) {
        // The first line has named a sole definition.
        let is_listed = |lines: &&Lines| lines.group != Group::Definition || lines.lines.len() > 1;
        let groups: Vec<_> = self.groups.iter().filter(is_listed).collect();
        let matters = |lines: &Lines| lines.group.verdict() >= Verdict::Uncertain;
        // Raises what each group shows toward what is `wanted` of it.
        let grow = |page: &mut Page, shown: &mut Vec<usize>, wanted: &dyn Fn(&Lines) -> usize| {
            let more = page.share(
                groups
                    .iter()
                    .zip(&*shown)
                    .map(|(lines, &shown)| wanted(lines).saturating_sub(shown)),
            );
            shown.iter_mut().zip(more).for_each(|(shown, more)| *shown += more);
        };
        let count_if =
            |lines: &Lines, condition: bool| if condition { lines.lines.len() } else { 0 };
        let (mut anchors, mut sources) = (vec![0; groups.len()], vec![0; groups.len()]);
        grow(page, &mut anchors, &|lines| lines.lines.len().min(FEW));
        grow(page, &mut sources, &|lines| count_if(lines, lines.group.needs_source()).min(FEW));
        grow(page, &mut anchors, &|lines| count_if(lines, matters(lines)));
        grow(page, &mut sources, &|lines| {
            count_if(lines, matters(lines) && lines.group.needs_source())
        });
        grow(page, &mut anchors, &|lines| lines.lines.len());

        page.row(format_args!("{}: {}", self.symbol.anchor(), self.conclusion()));
        page.row(self.totals());
        write_notes(page, self.doubts.iter().map(String::as_str));
        self.warnings.write(page);
        let mut bare = 0;
        for ((lines, anchors), sources) in groups.iter().zip(anchors).zip(sources) {
            let sources = sources.min(anchors);
            page.section(lines.group.words().1);
            write(page, &lines.lines[..sources], &lines.lines[sources..anchors]);
            if let missing @ 1.. = lines.lines.len() - anchors {
                page.leave_out_described(format_args!("{missing} {}", lines.group.words().0));
            }
            bare +=
                if matters(lines) && lines.group.needs_source() { anchors - sources } else { 0 };
        }
        page.leave_out_part("text", bare, "line");
    }

    fn conclusion(&self) -> String {
        let verdict = match self.verdict {
            Verdict::Safe => "safe to rename or delete in this repository",
            Verdict::Mentioned => "no code here uses it, but comments or documents mention it",
            Verdict::Uncertain => "uncertain, no use is proven but some may exist",
            Verdict::InUse => "in use",
        };
        format!(
            "{verdict}{}",
            if self.public { "; it is public, so code elsewhere may use it" } else { "" }
        )
    }

    fn totals(&self) -> String {
        let spelled = self.groups.iter().filter(|lines| lines.word_lines > 0);
        let counts = joined(
            spelled.map(|lines| format!("{} {}", lines.word_lines, lines.group.words().0)),
            ", ",
        );
        let renamed = match self
            .groups
            .iter()
            .map(|lines| lines.lines.len() - lines.word_lines)
            .sum::<usize>()
        {
            0 => String::new(),
            count => format!("; it is also used without the word on {}", counted(count, "line")),
        };
        let colon = if counts.is_empty() { "" } else { ": " };
        format!("the word is on {}{colon}{counts}{renamed}", counted(self.word_lines, "line"))
    }
}

fn write(page: &mut Page, detailed: &[Occurrence], bare: &[Occurrence]) {
    for file in detailed.chunk_by(|a, b| a.path == b.path) {
        page.row(&file[0].path);
        page.source(&file[0].path, file.iter().flat_map(|line| &line.source));
    }
    for file in bare.chunk_by(|a, b| a.path == b.path) {
        let place = |line: &Occurrence| {
            line.defines
                .as_ref()
                .map_or(line.line.to_string(), |name| format!("{} {name}", line.line))
        };
        match file[0].line {
            0 => page.row(&file[0].path),
            _ => {
                page.row(format_args!("{}:{}", file[0].path, joined(file.iter().map(place), ", ")))
            }
        }
    }
}
