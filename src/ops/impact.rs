//! `impact`

use super::{AT, Effect, Kind, Operation, Parameter, SYMBOL, Tool, ToolSet};
use crate::query::impact::{Request, impact};

const DEPTH: Parameter =
    Parameter::option("depth", "depth", "N", Kind::Count, "Most calls away").default(2);
const UNCERTAIN: Parameter =
    Parameter::flag("uncertain", "Also follow callers that match only by name");

pub(super) const OPERATION: Operation = Operation {
    command: "impact",
    summary: "Callers, tests and callees of a symbol or of path:START-END, by distance",
    details: "It follows calls through interfaces and overrides. For a range, the callers are those of every symbol \
              that it touches, and the callees are those of its own lines.",
    tool: Some(Tool { name: "get_symbol_impact", set: ToolSet::Core, effect: Effect::Reads }),
    parameters: &[SYMBOL, DEPTH, UNCERTAIN, AT],
    budget: Some(3000),
    run: |call| {
        let request = Request {
            symbol: call.arguments.text(SYMBOL),
            depth: call.arguments.count(DEPTH),
            uncertain: call.arguments.flag(UNCERTAIN),
            budget: call.budget(),
        };
        call.with_view(|view| call.reply(&impact(call.workspace, view, &request)?))
    },
};
