//! `log`

use super::{AT, Effect, Kind, Operation, Parameter, SYMBOL, Tool, ToolSet};
use crate::query::log::{Request, log};

const LIMIT: Parameter =
    Parameter::option("limit", "limit", "N", Kind::Count, "Most commits").default(20);

pub(super) const OPERATION: Operation = Operation {
    command: "log",
    summary: "List the commits that changed a symbol's signature or body",
    details: "It follows the symbol to other files, and through a rename that left the rest of its text as it was.",
    tool: Some(Tool { name: "symbol_history", set: ToolSet::Analysis, effect: Effect::Reads }),
    parameters: &[SYMBOL, LIMIT, AT],
    budget: Some(2000),
    run: |call| {
        let (symbol, limit) = (call.arguments.text(SYMBOL), call.arguments.count(LIMIT) as usize);
        let request = Request { symbol, limit, cancellation: call.cancellation };
        call.with_view(|view| call.reply(&log(call.workspace, view, &request)?))
    },
};
