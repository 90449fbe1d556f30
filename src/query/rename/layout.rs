//! The text of a rename: what was done, what is to be done, and what is left.

use super::Rename;
use super::left::{Group, Left};
use crate::answer::page::{Page, counted, joined, path_word};
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::query::support::doubt::write_notes;

/// So many changed files, other symbols, and lines that are no uses keep the usual answer short.
const MOST_FILES: usize = 5;
const MOST_OTHERS: usize = 3;
const MOST_MENTIONS: usize = 12;

impl Answer for Rename {
    /// `git apply` skips what stands before a patch, and could not use one that is cut.
    fn text(&self, budget: Budget) -> Result<String> {
        Ok(budget.fit(|page| self.layout(page))? + self.patch.as_deref().unwrap_or(""))
    }

    fn is_negative(&self) -> bool {
        !self.complete
    }
}

impl Rename {
    /// As in "the rename of total to sum".
    pub fn subject(&self) -> String {
        format!("the rename of {} to {}", self.symbol.name, self.new_name)
    }

    fn layout(&self, page: &mut Page) {
        let (uses, mentions) =
            self.left.split_at(self.left.partition_point(|line| line.may_be_use));
        let (named, mentions) =
            mentions.split_at(mentions.partition_point(|it| it.group == Group::File));
        let anchors = page.take(uses.len());
        let sources = page.take(anchors);
        let files =
            page.take(if self.patch.is_some() { 0 } else { self.files.len().min(MOST_FILES) });
        let mentioned = page.take(mentions.len().min(MOST_MENTIONS));

        page.row(format_args!("{}; {}", self.totals(), self.conclusion(uses.len())));
        for moved in &self.moves {
            page.row(format_args!(
                "to do: git mv {} {}",
                path_word(&moved.from),
                path_word(&moved.to)
            ));
        }
        if !named.is_empty() {
            let places = named.iter().map(|line| format!("{}:{}", line.path, line.line));
            page.row(format_args!(
                "to do: change the file's name at {}",
                joined(places.take(MOST_MENTIONS), ", ")
            ));
        }
        let reasons = self.unseen.iter().map(|doubt| &doubt.reason).chain(&self.cautions);
        write_notes(page, Vec::from_iter(reasons.map(String::as_str)).into_iter());
        if files > 0 {
            let rest = self.files.len() - files;
            let more = if rest > 0 { format!(" and {rest} more") } else { String::new() };
            page.row(format_args!(
                "changed {}{more}",
                joined(self.files[..files].iter().map(|it| &it.path), ", ")
            ));
        }

        let mut shown = 0;
        for lines in uses[..anchors]
            .chunk_by(|a, b| (a.group == Group::Lookalike) == (b.group == Group::Lookalike))
        {
            page.section(match lines[0].group {
                Group::Lookalike => "Left, in other types that a value of its own may pass for",
                _ => "Left, and may be uses",
            });
            write(page, lines, sources.saturating_sub(shown));
            shown += lines.len();
        }
        page.section("Left in comments and other text");
        write(page, &mentions[..mentioned], 0);

        page.end_section();
        if let missing @ 1.. =
            self.left.len() - anchors - mentioned - named.len().min(MOST_MENTIONS)
        {
            page.more(counted(missing, "line"), format_args!("see `grep -w {}`", self.symbol.name));
        }
    }

    fn totals(&self) -> String {
        let verb = if self.written { "renamed" } else { "would rename" };
        let others = match self.others.len() {
            0 => String::new(),
            1..=MOST_OTHERS => format!(", with {}", joined(&self.others, ", ")),
            count => format!(
                ", with {} and {} more",
                joined(&self.others[..MOST_OTHERS], ", "),
                count - MOST_OTHERS
            ),
        };
        format!(
            "{verb} {} {} to {}: {} in {}{others}",
            self.symbol.kind,
            self.symbol.qualified_name,
            self.new_name,
            counted(self.places, "place"),
            counted(self.files.len(), "file"),
        )
    }

    fn conclusion(&self, uses: usize) -> String {
        let verdict = match uses {
            0 if !self.complete => "incomplete: something unseen may use the old name".to_owned(),
            0 if !self.moves.is_empty() => "complete once its file is moved".to_owned(),
            0 => "complete".to_owned(),
            _ => format!("incomplete: {} may still use the old name", counted(uses, "line")),
        };
        verdict + if self.public { "; it is public, so code elsewhere may use it" } else { "" }
    }
}

/// The first `sources` lines have their text.
fn write(page: &mut Page, lines: &[Left], sources: usize) {
    let (detailed, bare) = lines.split_at(sources.min(lines.len()));
    for file in detailed.chunk_by(|a, b| a.path == b.path) {
        page.row(&file[0].path);
        page.source(&file[0].path, file.iter().flat_map(|line| &line.source));
    }

    for file in bare.chunk_by(|a, b| a.path == b.path) {
        match file[0].line {
            0 => page.row(&file[0].path),
            _ => page.row(format_args!(
                "{}:{}",
                file[0].path,
                joined(file.iter().map(|it| it.line), ", ")
            )),
        }
    }
}
