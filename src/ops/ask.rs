//! `ask`

use super::{AT, Call, Effect, Kind, Operation, PATH_FILTER, Parameter, SINCE, Tool, ToolSet};
use crate::query::ask::measured::measure;
use crate::query::ask::{Detail, Request, ask};

const QUESTION: Parameter = Parameter::operand(
    "question",
    "QUESTION",
    Kind::Text,
    "A question, an issue or a log. Without it, or with `-`, stdin",
)
.evident()
.whole_text();
const MODE: Parameter = Parameter::option(
    "mode",
    "mode",
    "MODE",
    Kind::Choice(&["source", "signatures", "index"]),
    "Default: the best with source",
);
const LIMIT: Parameter =
    Parameter::option("limit", "limit", "N", Kind::Count, "Most symbols").default(15).evident();

pub(super) const OPERATION: Operation = Operation {
    command: "ask",
    summary: "Find the code that a question, a whole issue or a stack trace is about",
    details: "It ranks by words, the names and frames that the text spells, calls and past commits, with no model and no \
              network. Each row says why it is there. The first question reads the source once, unless a hook or an idle server has.",
    tool: Some(Tool { name: "ask", set: ToolSet::Core, effect: Effect::Reads }),
    parameters: &[QUESTION, MODE, PATH_FILTER, LIMIT, SINCE, AT],
    budget: Some(1500),
    run: |call| {
        call.with_changes(|view, since| {
            call.reply(&ask(call.workspace, view, &request(call), since)?)
        })
    },
};

pub(super) const SIGNALS: Operation = Operation {
    command: "debug-ask",
    summary: "Print the candidates of `ask` with their signals",
    details: "It is for fitting the weights, and may change in any version.",
    tool: None,
    parameters: &[QUESTION, AT],
    budget: None,
    run: |call| call.with_view(|view| call.reply(&measure(call.workspace, view, &request(call))?)),
};

fn request<'c>(call: &'c Call<'_>) -> Request<'c> {
    Request {
        question: call.arguments.text(QUESTION),
        detail: match call.arguments.text(MODE) {
            "index" => Detail::Index,
            "signatures" => Detail::Signatures,
            _ => Detail::Source,
        },
        path: call.arguments.optional_text(PATH_FILTER),
        limit: call.arguments.count(LIMIT) as usize,
        budget: call.budget(),
    }
}
