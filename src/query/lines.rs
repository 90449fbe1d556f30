//! The source of a range of any text file. It needs no index.

use serde::Serialize;

use super::support::selector::{check_range, confine};
use super::support::source::Source;
use super::support::warnings::guessed_encoding;
use crate::answer::Line;
use crate::answer::page::{Page, counted, path_word};
use crate::answer::{Answer, Budget};
use crate::error::{Error, Result};
use crate::index::{View, Workspace};

pub struct Request<'a> {
    pub path: &'a str,
    pub start: u32,
    pub end: u32,
    pub budget: Budget,
}

#[derive(Serialize)]
pub struct Lines {
    pub(super) path: String,
    pub(super) start_line: u32,
    pub(super) end_line: u32,
    pub(super) file_lines: u32,
    pub(super) source: Vec<Line>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) warnings: Vec<String>,
    /// Before `end_line` if the scope shows only signatures.
    #[serde(skip)]
    last_line: u32,
    #[serde(skip)]
    pub(super) file_tokens: usize,
}

pub fn lines(workspace: &Workspace, request: &Request<'_>) -> Result<Lines> {
    check_range(request.start, request.end)?;
    let path = confine(workspace, request.path)?;
    if workspace.is_directory(&path) {
        return Err(Error::new(format!("{} is a directory", request.path))
            .hint("`outline` lists its files"));
    }
    let source = Source::at(workspace, &path)?;
    range_of(path, &source, request)
}

/// `None` unless the path is that of a dependency's file.
pub fn installed_lines(view: &View, request: &Request<'_>) -> Result<Option<Lines>> {
    let Some(file) = view.find_installed(request.path) else { return Ok(None) };
    range_of(request.path.to_owned(), &Source::of(view, file)?, request).map(Some)
}

fn range_of(path: String, source: &Source, request: &Request<'_>) -> Result<Lines> {
    if request.start > source.line_count() {
        return Err(Error::new(format!("{path} has no line {}", request.start))
            .hint(format!("it ends at line {}", source.line_count())));
    }

    let mut lines = Lines::new(path, source, request.start, request.end, request.budget);
    if source.is_guessed && lines.source.iter().any(|line| !line.text.is_ascii()) {
        lines.warnings.push(guessed_encoding(&lines.path));
    }
    Ok(lines)
}

impl Lines {
    pub(super) fn new(path: String, source: &Source, start: u32, end: u32, budget: Budget) -> Self {
        Self {
            path,
            start_line: start,
            end_line: end.min(source.line_count()),
            file_lines: source.line_count(),
            warnings: Vec::new(),
            last_line: source.last_line_to(end),
            file_tokens: source.tokens(),
            source: source
                .lines(start..=end, budget.widest_line())
                .take(budget.most_lines())
                .collect(),
        }
    }

    /// Writes the first `count` lines, and the call that returns the rest.
    pub(super) fn write(&self, page: &mut Page, count: usize) {
        page.source(&self.path, &self.source[..count]);
        let (next, end) = (
            self.source[..count].last().map_or(self.start_line, |last| last.line + 1),
            self.last_line,
        );
        if next <= end {
            page.leave_out((end - next + 1) as usize, "line");
            page.cut(format_args!("see `lines {} {next} {end}`", path_word(&self.path)));
        }
    }

    pub(super) fn title(&self) -> String {
        format!(
            "{}:{}-{} of {}",
            self.path,
            self.start_line,
            self.end_line,
            counted(self.file_lines as usize, "line")
        )
    }
}

impl Answer for Lines {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            let count = page.take(self.source.len());
            page.row(self.title());
            self.warnings.iter().for_each(|warning| page.row(format_args!("warning: {warning}")));
            self.write(page, count);
        })
    }
}
