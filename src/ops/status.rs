//! `status`

use super::{Effect, Operation, Tool, ToolSet};
use crate::query::status::status;

pub(super) const OPERATION: Operation = Operation {
    command: "status",
    summary: "Say what is indexed, and which files were skipped or did not parse cleanly",
    details: "It brings the index up to date first.",
    tool: Some(Tool { name: "index_status", set: ToolSet::Admin, effect: Effect::Reads }),
    parameters: &[],
    budget: Some(4000),
    run: |call| call.with_view(|view| call.reply(&status(call.workspace, view))),
};
