//! The outline of a file that has no facts: a document's headings, or a guess that says that it is one.

use serde::Serialize;

use super::support::source::Source;
use crate::answer::page::{Page, counted};
use crate::error::Result;
use crate::lang::generic::{language_of, rough};

/// How many bytes are shown of a section's first line.
const TITLE_WIDTH: usize = 100;

#[derive(Serialize)]
pub struct Sections {
    pub(super) path: String,
    file_lines: u32,
    /// False for headings, which are no guess.
    rough: bool,
    /// The grammar that would give the file symbols.
    grammar: Option<&'static str>,
    sections: Vec<Section>,
}

#[derive(Serialize)]
struct Section {
    start_line: u32,
    end_line: u32,
    /// How many sections enclose it.
    depth: usize,
    title: String,
}

impl Sections {
    pub(super) fn of(path: &str, bytes: &[u8]) -> Result<Self> {
        let (source, is_rough) = (Source::new(path, bytes)?, !rough::is_markdown(path));
        let find = if is_rough { rough::guess } else { rough::headings };
        let section = |rough::Section { start_line, end_line, depth }| {
            let line = source.lines(start_line..=start_line, TITLE_WIDTH).next()?;
            let note = line.altered.map_or(String::new(), |altered| format!("  [{altered}]"));
            let title =
                line.text.trim_end_matches(['{', ' ', '\t']).trim_start().replace('\t', " ")
                    + &note;
            Some(Section { start_line, end_line, depth, title })
        };
        let sections = source
            .measure(|lines| find(&lines.collect::<Vec<_>>()))
            .into_iter()
            .filter_map(section)
            .collect();
        Ok(Self {
            path: path.to_owned(),
            file_lines: source.line_count(),
            rough: is_rough,
            grammar: language_of(path),
            sections,
        })
    }

    pub(super) fn layout(&self, page: &mut Page) {
        let deepest = self.sections.iter().map(|section| section.depth + 1).max().unwrap_or(0);
        let mut granted = vec![0; deepest];
        self.sections.iter().for_each(|section| granted[section.depth] += 1);
        let mut room = page.take_items(self.sections.len(), "row");
        // The outer sections come before the inner ones.
        for count in &mut granted {
            *count = room.min(*count);
            room -= *count;
        }
        let found = counted(self.sections.len(), if self.rough { "section" } else { "heading" });
        let how = match (self.rough, self.grammar) {
            (false, _) => String::new(),
            (true, None) => "; rough: guessed from keywords and indentation".to_owned(),
            (true, Some(name)) => {
                format!(
                    "; rough: guessed without a grammar (`git codegraph languages install {name}`)"
                )
            }
        };
        page.row(format_args!(
            "{}: {found} in {}{how}",
            self.path,
            counted(self.file_lines as usize, "line")
        ));
        for Section { start_line, end_line, depth, title } in &self.sections {
            if let Some(left) = granted[*depth].checked_sub(1) {
                granted[*depth] = left;
                page.row(format_args!("{:depth$}{start_line}-{end_line} {title}", ""));
            }
        }
    }
}
