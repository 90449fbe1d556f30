//! `impls`

use super::{AT, Effect, Operation, SYMBOL, Tool, ToolSet};
use crate::query::impls::impls;

pub(super) const OPERATION: Operation = Operation {
    command: "impls",
    summary: "Find a type's supertypes and subtypes, or what a member overrides and what overrides it",
    details: "Both directions are transitive, and implementing an interface or a trait counts. Bases outside the \
              repository are named as written.",
    tool: Some(Tool {
        name: "find_implementations",
        set: ToolSet::Analysis,
        effect: Effect::Reads,
    }),
    parameters: &[SYMBOL, AT],
    budget: Some(2000),
    run: |call| {
        call.with_view(|view| {
            call.reply(&impls(call.workspace, view, call.arguments.text(SYMBOL))?)
        })
    },
};
