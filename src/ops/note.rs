//! `note`

use super::{AT, Call, Effect, Kind, Operation, Parameter, Reply, Tool, ToolSet};
use crate::answer::page::counted;
use crate::answer::{Answer, Budget, escaped};
use crate::error::{Error, Result};
use crate::query::note::{note, noted_path};
use crate::store::NoteChange;

const ACTION: Parameter = Parameter::operand(
    "action",
    "ACTION",
    Kind::Choice(&["get", "set", "append", "remove"]),
    "What to do, by default get",
)
.optional();
const PATH: Parameter =
    Parameter::operand("path", "PATH", Kind::Text, "A file; with none, the project").optional();
const TEXT: Parameter =
    Parameter::option("text", "text", "TEXT", Kind::Text, "What to set or append").short('m');

pub(super) const OPERATION: Operation = Operation {
    command: "note",
    summary: "Read or write a note on a file's content, or the project's notes",
    details: "A file's note lapses when the file changes, and returns with that content. `outline` and `edit-context` \
              show it. Notes are git notes under refs/notes/codegraph, which `gc` keeps and only `push --notes` \
              publishes.",
    tool: None,
    parameters: &[ACTION, PATH, TEXT, AT],
    budget: Some(4000),
    run,
};

pub(super) const FILE_TOOL: Operation = Operation {
    command: "note ACTION PATH",
    summary: "Keep what you learnt about a file for later sessions. It shows in its outline until the file changes",
    tool: Some(Tool { name: "summary_cache", set: ToolSet::Workflow, effect: Effect::Changes }),
    parameters: &[ACTION, Parameter { is_required: true, ..PATH.evident() }, TEXT],
    ..OPERATION
};

pub(super) const PROJECT_TOOL: Operation = Operation {
    command: "note ACTION",
    summary: "The project's lasting notes: conventions, decisions, commands. Prefer append, since set replaces them all",
    tool: Some(Tool { name: "project_notes", set: ToolSet::Workflow, effect: Effect::Changes }),
    parameters: &[ACTION, TEXT],
    ..OPERATION
};

fn run(call: &Call<'_>) -> Result<Reply> {
    let action = call.arguments.optional_text(ACTION).unwrap_or("get");
    let change =
        match (action, call.arguments.optional_text(TEXT).filter(|text| !text.trim().is_empty())) {
            ("get", None) => None,
            ("remove", None) => Some(NoteChange::Remove),
            ("set", Some(text)) => Some(NoteChange::Set(text)),
            ("append", Some(text)) => Some(NoteChange::Append(text)),
            (_, Some(_)) => {
                return Err(Error::new(format!("`{action}` takes no text"))
                    .hint("the actions `set` and `append` do"));
            }
            (_, None) => {
                return Err(Error::new(format!("`{action}` needs a text"))
                    .hint("give it with --text; the action `remove` deletes a note"));
            }
        };
    let path = noted_path(call.workspace, call.arguments.optional_text(PATH))?;
    let Some(change) = change else {
        return call.reply(&note(call.workspace, path, call.budget())?);
    };
    let [before, after] = call.workspace.change_note(path.as_deref(), change)?;
    let (note_lines, lines_before) = (after.lines().count(), before.lines().count());
    let changed = Changed { path, changed: before != after, note_lines, lines_before };
    // The change is made, so a budget too small for the JSON must not report a failure.
    call.reply(&changed).or_else(|_| {
        Ok(Reply { output: format!("{}\n", serde_json::json!(changed)), ..Reply::default() })
    })
}

#[derive(serde::Serialize)]
struct Changed {
    path: Option<String>,
    changed: bool,
    note_lines: usize,
    lines_before: usize,
}

impl Answer for Changed {
    fn text(&self, _: Budget) -> Result<String> {
        let subject = self
            .path
            .as_ref()
            .map_or("project notes".to_owned(), |path| format!("note on {}", escaped(path)));
        let (now, before) = (counted(self.note_lines, "line"), counted(self.lines_before, "line"));
        Ok(match (self.lines_before, self.note_lines) {
            (0, 0) => format!("{subject}: nothing to remove\n"),
            (_, 0) => format!("{subject}: removed {before}\n"),
            (0, _) => format!("{subject}: saved {now}\n"),
            _ if self.changed => format!("{subject}: saved {now}, was {before}\n"),
            _ => format!("{subject}: unchanged\n"),
        })
    }
}
