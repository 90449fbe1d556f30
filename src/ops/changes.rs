//! `changes`

use super::{Call, Effect, Kind, Operation, Parameter, SINCE, Tool, ToolSet};
use crate::error::{Error, Result};
use crate::index::Workspace;
use crate::query::changes::{Request, changes};

const RANGE: Parameter = Parameter::operand(
    "range",
    "BASE[..HEAD]",
    Kind::Text,
    "BASE, or BASE..HEAD; default: uncommitted work",
)
.optional();
const STAGED: Parameter =
    Parameter::flag("staged", "Compare what is staged, not the worktree").evident();
const CHECK: Parameter = Parameter::flag("check", "Exit with 1 if something broke").for_commands();

pub(super) const OPERATION: Operation = Operation {
    command: "changes",
    summary: "After an edit or for review: changed symbols by risk, references they broke, untouched callers, tests to run",
    details: "It compares as `git diff` does: the worktree with `HEAD` or BASE, `BASE..HEAD` two commits, and \
              `BASE...HEAD` the latter with their merge base. `--since REV` compares the worktree with its merge base \
              with REV. Broken is what a compiler would refuse, where that can be proved: a name that does not exist, a \
              call that does not fit, a syntax error.",
    tool: Some(Tool { name: "analyze_changes", set: ToolSet::Core, effect: Effect::Reads }),
    parameters: &[RANGE, STAGED, CHECK, SINCE],
    budget: Some(3000),
    run: |call| {
        let Sides { old, new, title } = sides(call)?;
        let request = Request {
            title: &title,
            is_check: call.arguments.flag(CHECK),
            budget: call.budget(),
            cancellation: call.cancellation,
        };
        call.with_view_of(new.as_ref().unwrap_or(call.workspace), |new| {
            call.with_view_of(&old, |old| call.reply(&changes(old, new, &request)?))
        })
    },
};

struct Sides {
    old: Workspace,
    /// `None` for the worktree.
    new: Option<Workspace>,
    title: String,
}

fn sides(call: &Call<'_>) -> Result<Sides> {
    let (workspace, repository) = (call.workspace, call.workspace.repository()?);
    let (range, since) = (call.arguments.optional_text(RANGE), call.arguments.optional_text(SINCE));
    let (is_staged, ends) =
        (call.arguments.flag(STAGED), range.and_then(|range| range.split_once("..")));
    if range.is_some() && since.is_some() || ends.is_some() && is_staged {
        return Err(Error::new("these arguments name more than two things to compare")
            .hint("give BASE..HEAD alone, or one of BASE and --since, with or without --staged"));
    }
    if let Some((base, head)) = ends {
        let resolve = |revision: &str| {
            repository.resolve(if revision.is_empty() { "HEAD" } else { revision })
        };
        let (base, new) = (resolve(base)?, resolve(head.strip_prefix('.').unwrap_or(head))?);
        let old = if head.starts_with('.') { repository.merge_base(base, new)? } else { base };
        return Ok(Sides {
            old: workspace.at(old)?,
            new: Some(workspace.at(new)?),
            title: call.arguments.text(RANGE).to_owned(),
        });
    }
    let (old, base) = match (range, since) {
        (Some(base), _) => (workspace.at(repository.resolve(base)?)?, base.to_owned()),
        (_, Some(other)) => {
            (workspace.at_merge_base(other)?, format!("its merge base with {other}"))
        }
        _ => (workspace.at_head()?, "HEAD".to_owned()),
    };
    let title = format!("{} against {base}", if is_staged { "staged" } else { "worktree" });
    Ok(Sides { old, new: is_staged.then(|| workspace.staged()).transpose()?, title })
}
