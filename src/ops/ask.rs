//! `ask`

use super::{AT, Effect, Kind, Operation, PATH_FILTER, Parameter, SINCE, Tool, ToolSet};
use crate::query::ask::{Request, ask};

const QUESTION: Parameter =
    Parameter::operand("question", "QUESTION", Kind::Text, "A question or a bug report").evident();
const MODE: Parameter = Parameter::option(
    "mode",
    "mode",
    "MODE",
    Kind::Choice(&["signatures", "index"]),
    "index: names and places only",
);
const LIMIT: Parameter =
    Parameter::option("limit", "limit", "N", Kind::Count, "Most symbols").default(15).evident();

pub(super) const OPERATION: Operation = Operation {
    command: "ask",
    summary: "Find the symbols that a question or bug report in plain words is about",
    details: "It ranks by names, paths, comments, code and calls, with no model and no network. The first question \
              in a repository reads its source once.",
    tool: Some(Tool { name: "ask", set: ToolSet::Core, effect: Effect::Reads }),
    parameters: &[QUESTION, MODE, PATH_FILTER, LIMIT, SINCE, AT],
    budget: Some(1500),
    run: |call| {
        let request = Request {
            question: call.arguments.text(QUESTION),
            has_signatures: call.arguments.text(MODE) != "index",
            path: call.arguments.optional_text(PATH_FILTER),
            limit: call.arguments.count(LIMIT) as usize,
            budget: call.budget(),
        };
        call.with_changes(|view, since| call.reply(&ask(call.workspace, view, &request, since)?))
    },
};
