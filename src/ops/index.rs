//! `index`

use super::{Effect, Operation, Parameter, Tool, ToolSet};
use crate::index::ViewOptions;
use crate::query::status::totals;

const FORCE: Parameter = Parameter::flag("force", "Parse every file again");

pub(super) const OPERATION: Operation = Operation {
    command: "index",
    summary: "Bring the index up to date now",
    details: "Every query does this by itself, so running it only moves the wait.",
    tool: Some(Tool { name: "index_project", set: ToolSet::Admin, effect: Effect::Rebuilds }),
    parameters: &[FORCE],
    budget: Some(200),
    run: |call| {
        let options = ViewOptions { force: call.arguments.flag(FORCE), ..ViewOptions::default() };
        call.with_view_as(call.workspace, options, |view| call.reply(&totals(view)))
    },
};
