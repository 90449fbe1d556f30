//! `edit-context`

use super::{AT, Effect, Operation, SYMBOL, Tool, ToolSet};
use crate::query::edit_context::{Request, edit_context};
use crate::query::note::Noted;

pub(super) const OPERATION: Operation = Operation {
    command: "edit-context",
    summary: "All that is needed to edit a symbol, instead of reading its file: body, callees, callers, overrides, imports",
    details: "A file under 300 lines is given whole where the budget allows. No line is printed twice.",
    tool: Some(Tool { name: "get_edit_context", set: ToolSet::Core, effect: Effect::Reads }),
    parameters: &[SYMBOL, AT],
    budget: Some(4000),
    run: |call| {
        let request = Request { symbol: call.arguments.text(SYMBOL), budget: call.budget() };
        call.with_view(|view| {
            let answer = edit_context(call.workspace, view, &request)?;
            call.reply(&Noted::new(&answer, answer.path(), view.note_in_passing(answer.path())))
        })
    },
};
