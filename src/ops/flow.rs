//! `flow`

use super::{AT, Effect, Kind, Operation, Parameter, Tool, ToolSet};
use crate::query::flow::{Request, flow};

const FROM: Parameter =
    Parameter::operand("from", "A", Kind::Text, "The symbol that starts the calls");
const TO: Parameter = Parameter::operand("to", "B", Kind::Text, "The symbol to reach");
const DEPTH: Parameter =
    Parameter::option("depth", "depth", "N", Kind::Count, "Most calls in a path").default(8);

pub(super) const OPERATION: Operation = Operation {
    command: "flow",
    summary: "Find the shortest chains of calls from one symbol to another",
    details: "Each hop has its site and its confidence. A call may reach an override, but one in a test only if A or B \
              is in a test. A type stands for all its members. The exit status is 1 if no path is found.",
    tool: Some(Tool { name: "find_flow", set: ToolSet::Analysis, effect: Effect::Reads }),
    parameters: &[FROM, TO, DEPTH, AT],
    budget: Some(2000),
    run: |call| {
        let request = Request {
            from: call.arguments.text(FROM),
            to: call.arguments.text(TO),
            depth: call.arguments.count(DEPTH),
        };
        call.with_view(|view| call.reply(&flow(call.workspace, view, &request)?))
    },
};
