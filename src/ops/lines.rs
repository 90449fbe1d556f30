//! `lines`

use super::{AT, Effect, Kind, Operation, Parameter, Tool, ToolSet};
use crate::query::lines::{Request, installed_lines, lines};

const PATH: Parameter = Parameter::operand("path", "PATH", Kind::Text, "Any text file");
const START: Parameter =
    Parameter::operand("start_line", "START", Kind::Count, "First line, from 1");
const END: Parameter = Parameter::operand("end_line", "END", Kind::Count, "Last line, inclusive");

pub(super) const OPERATION: Operation = Operation {
    command: "lines",
    summary: "Read a range of lines",
    details: "A range that runs past the end of the file stops there. It needs no index.",
    tool: Some(Tool { name: "get_lines", set: ToolSet::Core, effect: Effect::Reads }),
    parameters: &[PATH, START, END, AT],
    budget: Some(8000),
    run: |call| {
        let (path, start, end) =
            (call.arguments.text(PATH), call.arguments.count(START), call.arguments.count(END));
        let request = Request { path, start, end, budget: call.budget() };
        match lines(call.workspace, &request) {
            Err(error) if error.is_miss() && path.contains('@') => call.with_view(|view| {
                let found = installed_lines(view, &request)?;
                call.reply(&found.map_or_else(|| lines(call.workspace, &request), Ok)?)
            }),
            found => call.reply(&found?),
        }
    },
};
