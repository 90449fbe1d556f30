//! A note as an answer of its own, and as one row of an answer about its file.
//!
//! Invariant: a row that holds a note's text starts with a mark of ours, so no note can pass for source,
//! a heading or a warning.

use std::borrow::Cow;

use serde::Serialize;

use super::support::selector::confine;
use super::support::source::Source;
use crate::answer::Line;
use crate::answer::escape::escape_where;
use crate::answer::page::{counted, joined, path_word};
use crate::answer::{Answer, Budget, escaped};
use crate::error::Result;
use crate::index::Workspace;

/// How many bytes of a note an answer about its file shows.
const EXCERPT_BYTES: usize = 400;

/// An excerpt takes at most one part in this many of a budget.
const EXCERPT_SHARE: usize = 3;

#[derive(Serialize)]
pub struct Note {
    /// `None` for the project.
    path: Option<String>,
    note_lines: u32,
    lines: Vec<Line>,
}

/// The path from the root of the file that a user named.
pub fn noted_path(workspace: &Workspace, typed: Option<&str>) -> Result<Option<String>> {
    typed.map(|typed| confine(workspace, typed)).transpose()
}

pub fn note(workspace: &Workspace, path: Option<String>, budget: Budget) -> Result<Note> {
    let source = Source::new("the note", workspace.note(path.as_deref())?.as_bytes())?;
    let lines = source.lines(1..=u32::MAX, budget.widest_line()).collect();
    Ok(Note { path, note_lines: source.line_count(), lines })
}

impl Answer for Note {
    fn is_negative(&self) -> bool {
        self.lines.is_empty()
    }

    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            let shown = page.take_list(&self.lines, "line");
            let size = counted(self.lines.len(), "line");
            page.row(match (&self.path, self.lines.is_empty()) {
                (Some(path), true) => format!("{path}: no note on this content"),
                (Some(path), false) => format!("{path}: a note of {size}"),
                (None, true) => "project notes: none".to_owned(),
                (None, false) => format!("project notes: {size}"),
            });
            shown
                .iter()
                .for_each(|line| page.row(format!("> {}", unbroken(&marked(line))).trim_end()));
        })
    }
}

/// An answer about a file, with the start of that file's note under its totals.
#[derive(Serialize)]
pub struct Noted<'a, A> {
    #[serde(flatten)]
    answer: &'a A,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<Excerpt>,
    #[serde(skip)]
    path: &'a str,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Excerpt {
    Read { text: String, clipped: bool },
    Failed { error: String },
}

impl<'a, A> Noted<'a, A> {
    /// Notes that cannot be read are admitted, and do not fail the answer.
    pub fn new(answer: &'a A, path: &'a str, note: Result<String>) -> Self {
        let note = note.and_then(|text| excerpt(&text));
        Self {
            answer,
            path,
            note: note.unwrap_or_else(|error| Some(Excerpt::Failed { error: error.to_string() })),
        }
    }
}

fn excerpt(note: &str) -> Result<Option<Excerpt>> {
    if note.is_empty() {
        return Ok(None);
    }
    let source = Source::new("the note", note.as_bytes())?;
    let (mut lines, mut room, mut clipped) = (Vec::new(), EXCERPT_BYTES, false);
    for number in 1..=source.line_count() {
        let Some(line) = source.lines(number..=number, room).next().filter(|_| room > 0) else {
            clipped = true;
            break;
        };
        clipped |= line.altered.as_ref().is_some_and(|altered| altered.contains("clipped"));
        room = if clipped { 0 } else { room.saturating_sub(line.text.len() + 1) };
        lines.push(line);
    }
    Ok(Some(Excerpt::Read { text: joined(lines.iter().map(marked), "\n"), clipped }))
}

impl<A: Answer> Answer for Noted<'_, A> {
    fn baseline(&self) -> Option<usize> {
        self.answer.baseline()
    }

    fn is_negative(&self) -> bool {
        self.answer.is_negative()
    }

    fn text(&self, budget: Budget) -> Result<String> {
        let Some(note) = &self.note else { return self.answer.text(budget) };
        let remedy = format!("see `note get {}`", escaped(&path_word(self.path)));
        let with = |rows: &str| -> Result<String> {
            let mut text = self.answer.text(budget.less(rows))?;
            text.insert_str(text.find('\n').map_or(0, |end| end + 1), rows);
            Ok(text)
        };
        let Excerpt::Read { text, clipped } = note else {
            return with(&format!("warning: the notes cannot be read; {remedy}\n"));
        };
        let more = if *clipped {
            format!("more: the rest of the note; {remedy}\n")
        } else {
            String::new()
        };
        let rows = format!("note: {}\n{more}", unbroken(text));
        let shown = budget
            .holds_whole(|page| page.row(rows.repeat(EXCERPT_SHARE)))
            .then(|| with(&rows).ok());
        shown.flatten().map_or_else(|| with(&format!("cut: the file's note; {remedy}\n")), Ok)
    }
}

fn marked(line: &Line) -> String {
    line.altered
        .as_ref()
        .map_or_else(|| line.text.clone(), |altered| format!("{}  [{altered}]", line.text))
}

/// Some readers also start a new line at Unicode's separators.
fn unbroken(text: &str) -> Cow<'_, str> {
    escape_where(text, |character| {
        character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
    })
}
