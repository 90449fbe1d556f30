//! `fetch`

use serde::Serialize;

use super::Operation;
use super::push::REMOTE;
use crate::error::Result;
use crate::index::Transfer;
use crate::query::status::{Totals, totals};
use crate::query::{Answer, Budget, escaped};

pub(super) const OPERATION: Operation = Operation {
    command: "fetch",
    summary: "Take a published index from a remote instead of parsing",
    details: "Every shard is validated and a random sample of files is parsed to check the publisher. Whatever the \
              published index lacks or has damaged is parsed.",
    tool: None,
    parameters: &[REMOTE],
    budget: None,
    run: |call| {
        let transfer = call.workspace.fetch(call.arguments.optional_text(REMOTE))?;
        call.with_view(|view| {
            let (fetched, checked) = (view.summary().fetched, view.summary().checked);
            call.reply(&Fetched { transfer: &transfer, fetched, checked, totals: totals(view) })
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
}

impl Answer for Fetched<'_> {
    fn text(&self, budget: Budget) -> Result<String> {
        let Self { transfer, fetched, checked, totals } = self;
        let (remote, commit) = (escaped(&transfer.remote), transfer.source_commit.as_deref().unwrap_or("unknown"));
        let totals = totals.text(budget)?;
        Ok(format!(
            "{totals}{fetched} taken from the graph of {commit:.12} on {remote}, {checked} checked by parsing\n"
        ))
    }
}
