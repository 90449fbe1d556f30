//! `dataflow`

use super::{AT, Effect, Kind, Operation, Parameter, Tool, ToolSet};
use crate::query::dataflow::{Request, dataflow};

const SOURCE: Parameter = Parameter::operand(
    "source",
    "SOURCE",
    Kind::Text,
    "function.parameter, function.local, function.return, or a field or variable",
);
const SINK: Parameter =
    Parameter::operand("sink", "SINK", Kind::Text, "Only the ways to this holder or function")
        .optional();
const BACK: Parameter = Parameter::flag("back", "Where it comes from");
const DEPTH: Parameter =
    Parameter::option("depth", "depth", "N", Kind::Count, "Most hops in a row").default(8);

pub(super) const OPERATION: Operation = Operation {
    command: "dataflow",
    summary: "Follow a value through assignments, arguments, returns and fields",
    details: "Each hop has its site, and each end says why tracking stopped. The order of statements is ignored, and all \
              objects of a type count as one. SINK may also be a function outside the repository. The exit status is 1 \
              if SINK is not reached.",
    tool: Some(Tool { name: "trace_dataflow", set: ToolSet::Analysis, effect: Effect::Reads }),
    parameters: &[SOURCE, SINK, BACK, DEPTH, AT],
    budget: Some(2500),
    run: |call| {
        let request = Request {
            source: call.arguments.text(SOURCE),
            sink: call.arguments.optional_text(SINK),
            is_backward: call.arguments.flag(BACK),
            depth: call.arguments.count(DEPTH),
            cancellation: call.cancellation,
        };
        call.with_view(|view| call.reply(&dataflow(call.workspace, view, &request)?))
    },
};
