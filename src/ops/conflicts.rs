//! `conflicts`

use super::{Effect, Kind, Operation, Parameter, Tool, ToolSet};
use crate::query::conflicts::{Request, conflicts};

const OURS: Parameter = Parameter::operand("ours", "A", Kind::Text, "A branch or commit");
const THEIRS: Parameter = Parameter::operand("theirs", "B", Kind::Text, "The one to merge with it");

pub(super) const OPERATION: Operation = Operation {
    command: "conflicts",
    summary: "What merging two commits would break, even where git finds no conflict",
    details: "It finds references that only the merge leaves dangling, calls whose arguments it makes wrong, and \
              symbols that both sides add to one file. Nothing is checked out or written. The exit status is 1 if it \
              finds any, or if git itself finds a conflict.",
    tool: Some(Tool { name: "find_conflicts", set: ToolSet::Analysis, effect: Effect::Reads }),
    parameters: &[OURS, THEIRS],
    budget: Some(3000),
    run: |call| {
        let (workspace, repository) = (call.workspace, call.workspace.repository()?);
        let sides = [OURS, THEIRS].map(|side| call.arguments.text(side));
        let (ours, theirs) = (repository.resolve(sides[0])?, repository.resolve(sides[1])?);
        let base = workspace.at(repository.merge_base(ours, theirs)?)?;
        let (merged, textual) = workspace.merged(ours, theirs)?;
        let (ours, theirs) = (workspace.at(ours)?, workspace.at(theirs)?);
        let request = Request { sides, textual: &textual, cancellation: call.cancellation };
        call.with_view_of(&ours, |ours| {
            call.with_view_of(&theirs, |theirs| {
                call.with_view_of(&base, |base| {
                    call.with_view_of(&merged, |merged| {
                        call.reply(&conflicts(base, [ours, theirs], merged, &request)?)
                    })
                })
            })
        })
    },
};
