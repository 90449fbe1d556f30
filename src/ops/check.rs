//! `check`

use super::{AT, Effect, Operation, SYMBOL, Tool, ToolSet};
use crate::query::check::check;

pub(super) const OPERATION: Operation = Operation {
    command: "check",
    summary: "Everything that renaming or deleting a symbol would break, strings, templates and documents included",
    details: "Each line that holds the word is in exactly one group, so the totals add up to what `git grep -w` finds. \
              The exit status is 1 if something uses the symbol or may use it.",
    tool: Some(Tool { name: "check_rename_or_delete", set: ToolSet::Core, effect: Effect::Reads }),
    parameters: &[SYMBOL, AT],
    budget: Some(3000),
    run: |call| {
        call.with_view(|view| {
            call.reply(&check(call.workspace, view, call.arguments.text(SYMBOL))?)
        })
    },
};
