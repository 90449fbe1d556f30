//! `watch`

use std::io::Write;

use super::{Operation, Parameter};
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::index::Workspace;
use crate::query::status::totals;

const ONCE: Parameter =
    Parameter::flag("once", "Catch up and exit, or leave that to a run that is at work; for hooks");

pub(super) const OPERATION: Operation = Operation {
    command: "watch",
    summary: "Keep the index up to date at low priority, until interrupted",
    details: "It prints a line to stderr for each update. Answers are the same without it.",
    tool: None,
    parameters: &[ONCE],
    budget: None,
    run: |call| {
        if call.arguments.flag(ONCE) {
            return call.reply(&CaughtUp { handed_over: !call.workspace.catch_up()? });
        }
        Err(Workspace::open(call.workspace.root())?.watch(|view| {
            // A closed log is no reason to stop.
            call.reply(&totals(view))
                .map(|reply| std::io::stderr().write_all(reply.output.as_bytes()))
                .ok();
        }))
    },
};

#[derive(serde::Serialize)]
struct CaughtUp {
    handed_over: bool,
}

impl Answer for CaughtUp {
    fn text(&self, _: Budget) -> Result<String> {
        Ok(if self.handed_over {
            "another run is catching up\n"
        } else {
            "the index is up to date\n"
        }
        .to_owned())
    }
}
