//! `show`

use super::{AT, Effect, Kind, Operation, Parameter, SYMBOL, Tool, ToolSet};
use crate::query::show::{Request, show, show_from_files};

const SYMBOLS: Parameter = Parameter::operand("symbols", "SYM", Kind::Texts, SYMBOL.help);

pub(super) const OPERATION: Operation = Operation {
    command: "show",
    summary: "Read the source of one or more symbols",
    details: "Each comes with the comment above it. `path:START-END` gives just those lines. A selector that names a \
              file and one symbol in it needs no index.",
    tool: Some(Tool { name: "read_symbol", set: ToolSet::Core, effect: Effect::Reads }),
    parameters: &[SYMBOLS, AT],
    budget: Some(8000),
    run: |call| {
        let request = Request { symbols: &call.arguments.texts(SYMBOLS), budget: call.budget() };
        match show_from_files(call.workspace, &request)? {
            Some(answer) => call.reply(&answer),
            None => call.with_view(|view| {
                let reply = show(call.workspace, view, &request).and_then(|it| call.reply(&it));
                call.or_package(view, &request.symbols.join(" "), reply)
            }),
        }
    },
};
