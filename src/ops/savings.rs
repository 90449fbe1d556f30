//! `savings`

use super::{OPERATIONS, Operation, Parameter};
use crate::answer::Budget;
use crate::query::savings::savings;

const RESET: Parameter = Parameter::flag("reset", "Delete the log first");

pub(super) const OPERATION: Operation = Operation {
    command: "savings",
    summary: "Tokens served against what would have been read instead, by operation",
    details: "The log holds only counts, and `git config codegraph.savingsLog false` turns it off. With nothing logged, \
              it measures a sample of the repository.",
    tool: None,
    parameters: &[RESET],
    budget: Some(2000),
    run: |call| {
        if call.arguments.flag(RESET) {
            call.workspace.usage_log()?.clear()?;
        }
        call.with_view(|view| call.reply(&savings(call.workspace, view, budget_of)?))
    },
};

pub(super) fn budget_of(command: &str) -> Budget {
    let operation = OPERATIONS.iter().find(|operation| operation.command == command);
    operation
        .and_then(|operation| operation.budget)
        .map_or(Budget::UNLIMITED, |tokens| Budget::of_tokens(tokens as usize))
}
