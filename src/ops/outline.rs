//! `outline`

use super::{Effect, Kind, Operation, Parameter, Tool, ToolSet};
use crate::query::outline::{outline, outline_from_file};

const PATH: Parameter = Parameter::operand("path", "PATH", Kind::Text, "A file or directory").optional();

pub(super) const OPERATION: Operation = Operation {
    command: "outline",
    summary: "List a file's symbols with their lines and signatures, or what a directory holds",
    details: "Members are indented under their type, and fields and constants share a row. The default is the current \
              directory. A file needs no index.",
    tool: Some(Tool { name: "outline", set: ToolSet::Core, effect: Effect::Reads }),
    parameters: &[PATH],
    budget: Some(4000),
    run: |call| {
        let path = call.arguments.optional_text(PATH).unwrap_or(".");
        match outline_from_file(call.workspace, path)? {
            Some(answer) => call.reply(&answer),
            None => call.with_view(|view| call.reply(&outline(call.workspace, view, path)?)),
        }
    },
};
