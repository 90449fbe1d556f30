//! `push`

use serde::Serialize;

use super::{Call, Kind, Operation, Parameter};
use crate::answer::{Answer, Budget, escaped};
use crate::error::{Error, Result};
use crate::git::Direction;
use crate::index::{Transfer, ViewOptions};
use crate::store::{Exchanged, Notes};

pub(super) const REMOTE: Parameter =
    Parameter::operand("remote", "REMOTE", Kind::Text, "A remote or a URL [default: origin]")
        .optional();
const REVISION: Parameter = Parameter::operand(
    "revision",
    "REV",
    Kind::Text,
    "Publish this commit's graph, even if the remote lacks the commit",
)
.optional();
pub(super) const NOTES: Parameter = Parameter::flag("notes", "Also the notes, merging both sides");

pub(super) const OPERATION: Operation = Operation {
    command: "push",
    summary: "Publish the index on a remote, so that other clones need not parse",
    details: "With no REV it publishes the graph of the newest commit of HEAD that the remote already has. Only what \
              changed since the last push is sent.",
    tool: None,
    parameters: &[REMOTE, REVISION, NOTES],
    budget: None,
    run: |call| {
        let (remote, revision) =
            (call.arguments.optional_text(REMOTE), call.arguments.optional_text(REVISION));
        let notes = exchange_notes(call, Direction::Push)?;
        let options = ViewOptions { progress: call.progress, ..Default::default() };
        let pushed = call
            .workspace
            .push(remote, revision, &options)
            .map_err(|error| despite(error, notes.as_ref()))?;
        call.reply(&Pushed {
            transfer: pushed.transfer,
            sent: pushed.is_new,
            remote_lacks_head: pushed.is_behind_head,
            notes,
        })
    },
};

/// Notes go first, since they need no commit on either side and cannot be rebuilt.
pub(super) fn exchange_notes(call: &Call<'_>, direction: Direction) -> Result<Option<Exchanged>> {
    let exchange = || {
        Notes::exchange(
            &*call.workspace.repository()?,
            call.arguments.optional_text(REMOTE),
            direction,
        )
    };
    call.arguments.flag(NOTES).then(exchange).transpose()
}

/// Adds to a failure of the index what became of the notes.
pub(super) fn despite(error: Error, notes: Option<&Exchanged>) -> Error {
    notes.into_iter().fold(error, |error, notes| error.hint(notes_row(Some(notes)).trim_end()))
}

pub(super) fn notes_row(notes: Option<&Exchanged>) -> String {
    notes.map_or(String::new(), |Exchanged { remote, name, received, sent, combined, .. }| {
        format!(
            "notes at {name} on {}: {sent} sent, {received} received, {combined} combined\n",
            escaped(remote)
        )
    })
}

#[derive(Serialize)]
struct Pushed {
    #[serde(flatten)]
    transfer: Transfer,
    sent: bool,
    remote_lacks_head: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    notes: Option<Exchanged>,
}

impl Answer for Pushed {
    fn text(&self, _: Budget) -> Result<String> {
        let Transfer { remote, name, source_commit } = &self.transfer;
        let (remote, commit) = (escaped(remote), source_commit.as_deref().unwrap_or_default());
        let done = if self.sent { "is now" } else { "was already" };
        let why = if self.remote_lacks_head { "; later commits are not there yet" } else { "" };
        Ok(format!(
            "the graph of {commit:.12} {done} at {name} on {remote}{why}\n{}",
            notes_row(self.notes.as_ref())
        ))
    }
}
