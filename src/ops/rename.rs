//! `rename`

use std::cell::RefCell;

use super::{Call, Effect, Kind, Operation, Parameter, Reply, SYMBOL, Tool, ToolSet};
use crate::error::{Error, Result};
use crate::query::rename::plan;

const NEW_NAME: Parameter =
    Parameter::operand("new_name", "NEW", Kind::Text, "The new name").evident();
const DRY_RUN: Parameter = Parameter::option(
    "dry_run",
    "dry-run",
    "",
    Kind::Flag,
    "Change nothing, and give a patch for `git apply`",
);

pub(super) const OPERATION: Operation = Operation {
    command: "rename",
    summary: "Rename a symbol in every file, with its overrides, imports and uses. Lists what it could not prove",
    details: "It changes all files or none, and never git's index. A name that is invalid, or would collide with or \
              capture another, is refused with the exit status 2. The status is 1 if something that is left may be a \
              use. A file that must be renamed too is named and not moved.",
    tool: Some(Tool { name: "rename_symbol", set: ToolSet::Workflow, effect: Effect::Changes }),
    parameters: &[SYMBOL, NEW_NAME, DRY_RUN],
    budget: Some(2000),
    run,
};

fn run(call: &Call<'_>) -> Result<Reply> {
    if call.workspace.repository().is_ok_and(|repository| repository.is_bare()) {
        return Err(
            Error::new("a bare repository has no files to change").hint("run it in a clone")
        );
    }
    let is_dry = call.arguments.flag(DRY_RUN);
    let journal = (!is_dry).then(|| call.workspace.journal()).transpose()?;
    let recovery = journal.as_ref().map(|journal| journal.recover()).transpose()?.flatten();

    // The query may run twice, so its last plan is carried out only after it. By then the answer fits its budget.
    let last = RefCell::new(None);
    let (selector, name) = (call.arguments.text(SYMBOL), call.arguments.text(NEW_NAME));
    let planned = call.with_view(|view| {
        let plan = plan(call.workspace, view, selector, name, is_dry)?;
        let reply = call.warned_reply(&plan.answer, recovery.clone());
        last.replace(Some(plan));
        reply
    });

    let carried_out = planned.and_then(|reply| {
        let plan = last.take().expect("a reply has a plan");
        call.cancellation.heed()?;
        journal.as_ref().map(|it| it.write(&plan.answer.subject(), &plan.rewrites)).transpose()?;
        call.workspace.remember_expansions(&plan.expansions);
        Ok(reply)
    });
    carried_out.map_err(|error| recovery.iter().fold(error, Error::hint))
}
