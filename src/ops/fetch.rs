//! `fetch`

use serde::Serialize;

use super::Operation;
use super::push::{NOTES, REMOTE, despite, exchange_notes, notes_row};
use crate::answer::{Answer, Budget, escaped};
use crate::error::Result;
use crate::git::Direction;
use crate::index::Transfer;
use crate::query::status::{Totals, totals};
use crate::store::Exchanged;

pub(super) const OPERATION: Operation = Operation {
    command: "fetch",
    summary: "Take a published index from a remote instead of parsing",
    details: "Every shard is validated and a random sample of files is parsed to check the publisher. Whatever the \
              published index lacks or has damaged is parsed.",
    tool: None,
    parameters: &[REMOTE, NOTES],
    budget: None,
    run: |call| {
        let exchanged = exchange_notes(call, Direction::Fetch)?;
        let notes = exchanged.as_ref();
        let transfer = match call.workspace.fetch(call.arguments.optional_text(REMOTE)) {
            Err(miss) if miss.is_miss() && notes.is_some_and(|notes| notes.remote_had_notes) => {
                return call.warned_reply(&NotesAlone { notes }, Some(miss.message().to_owned()));
            }
            fetched => fetched.map_err(|error| despite(error, notes))?,
        };
        call.with_view(|view| {
            let (fetched, checked) = (view.summary().fetched, view.summary().checked);
            call.reply(&Fetched {
                transfer: &transfer,
                fetched,
                checked,
                totals: totals(view),
                notes,
            })
        })
    },
};

#[derive(Serialize)]
struct Fetched<'a> {
    #[serde(flatten)]
    transfer: &'a Transfer,
    fetched: usize,
    checked: usize,
    #[serde(flatten)]
    totals: Totals<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    notes: Option<&'a Exchanged>,
}

impl Answer for Fetched<'_> {
    fn text(&self, budget: Budget) -> Result<String> {
        let Self { transfer, fetched, checked, totals, notes } = self;
        let (remote, commit) =
            (escaped(&transfer.remote), transfer.source_commit.as_deref().unwrap_or("unknown"));
        let (totals, notes) = (totals.text(budget)?, notes_row(*notes));
        Ok(format!(
            "{totals}{fetched} taken from the graph of {commit:.12} on {remote}, {checked} checked by parsing\n{notes}"
        ))
    }
}

#[derive(Serialize)]
struct NotesAlone<'a> {
    notes: Option<&'a Exchanged>,
}

impl Answer for NotesAlone<'_> {
    fn text(&self, _: Budget) -> Result<String> {
        Ok(notes_row(self.notes))
    }
}
