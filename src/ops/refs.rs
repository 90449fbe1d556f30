//! `refs`

use super::{AT, Effect, Operation, Parameter, SINCE, SYMBOL, Tool, ToolSet};
use crate::query::refs::{Request, refs};

const ALL: Parameter = Parameter::flag("all", "Examine every file, however common the name");

pub(super) const OPERATION: Operation = Operation {
    command: "refs",
    summary: "Find the uses of a symbol, resolved through imports and types",
    details: "Calls that may reach it through a base or an interface are listed apart, and so are sites where only \
              the name matches. Sites that mean another symbol of that name are counted.",
    tool: Some(Tool { name: "find_references", set: ToolSet::Core, effect: Effect::Reads }),
    parameters: &[SYMBOL, ALL, SINCE, AT],
    budget: Some(3000),
    run: |call| {
        let request = Request {
            symbol: call.arguments.text(SYMBOL),
            all: call.arguments.flag(ALL),
            budget: call.budget(),
        };
        call.with_changes(|view, since| call.reply(&refs(call.workspace, view, &request, since)?))
    },
};
