//! `inspect`

use super::{AT, Effect, Operation, SYMBOL, Tool, ToolSet};
use crate::query::inspect::inspect;

pub(super) const OPERATION: Operation = Operation {
    command: "inspect",
    summary: "A briefing on a symbol: signature, doc, and the counts and first rows of its relations",
    details: "Each preview has five rows, and names the call that gives the rest.",
    tool: Some(Tool { name: "inspect_symbol", set: ToolSet::Analysis, effect: Effect::Reads }),
    parameters: &[SYMBOL, AT],
    budget: Some(1500),
    run: |call| {
        call.with_view(|view| {
            let name = call.arguments.text(SYMBOL);
            let reply = inspect(call.workspace, view, name).and_then(|it| call.reply(&it));
            call.or_package(view, name, reply)
        })
    },
};
