//! `status`

use super::{Effect, Operation, Tool, ToolSet};
use crate::index::ViewOptions;
use crate::query::status::status;

pub(super) const OPERATION: Operation = Operation {
    command: "status",
    summary: "Say what is indexed, and which files were skipped or did not parse cleanly",
    details: "It brings the index up to date first.",
    tool: Some(Tool { name: "index_status", set: ToolSet::Admin, effect: Effect::Reads }),
    parameters: &[],
    budget: Some(4000),
    // It lists every warning of the view itself, so the call has none to add.
    run: |call| {
        let options = ViewOptions { progress: call.progress, ..ViewOptions::default() };
        call.workspace.with_view(&options, |view| call.reply(&status(call.workspace, view)))
    },
};
