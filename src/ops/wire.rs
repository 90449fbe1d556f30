//! `wire`

use super::{Kind, Operation, Parameter};
use crate::agent::wire::{CLIENTS, Direction, PROGRAM, Project};

const CLIENT: Parameter =
    Parameter::operand("client", "CLIENT", Kind::Choice(CLIENTS), "The coding agent or editor");
const UNWIRE: Parameter =
    Parameter::flag("unwire", "Take it all out again, and leave each file as it was");
const DRY_RUN: Parameter =
    Parameter::option("dry_run", "dry-run", "", Kind::Flag, "Show the changes, and make none");

pub(super) const OPERATION: Operation = Operation {
    command: "wire",
    summary: "Register the server, the guard and a few workflow rules with a client",
    details: "It edits the project's settings, and the user's only where the client has no others. Comments and layout \
              stay, and if a file cannot be parsed, none is changed. It says what the client will not enforce, and \
              what you still have to approve there.",
    tool: None,
    parameters: &[CLIENT, UNWIRE, DRY_RUN],
    budget: None,
    run: |call| {
        let direction =
            if call.arguments.flag(UNWIRE) { Direction::Unwire } else { Direction::Wire };
        let on_path = super::find_program(PROGRAM);
        let is_missing = direction == Direction::Wire && on_path.is_none();
        let project = Project::new(call.workspace, on_path)?;
        let _lock = crate::disk::lock_for_edit(call.workspace.root());
        let plan = project.plan(call.arguments.text(CLIENT), direction)?;
        let report = if call.arguments.flag(DRY_RUN) { plan.report } else { plan.carry_out()? };
        let warning =
            is_missing.then(|| format!("{PROGRAM} is not on the PATH, where clients look for it"));
        call.warned_reply(&report, warning)
    },
};
