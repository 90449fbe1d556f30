//! `audit`

use super::report::{PATH, region};
use super::{AT, Effect, Kind, Operation, Parameter, Tool, ToolSet};
use crate::index::{Reads, View};
use crate::query::audit::{PARTS, Request, audit};
use crate::query::support::whole::Whole;

const ONLY: Parameter =
    Parameter::option("only", "only", "PART", Kind::Choice(PARTS), "Only this list");
const LIMIT: Parameter =
    Parameter::option("limit", "limit", "N", Kind::Count, "Most rows of each list").default(10);

pub(super) const OPERATION: Operation = Operation {
    command: "audit",
    summary: "Unused symbols, proven and uncertain; hotspots; clones",
    details: "Entry points, a library's public API, overrides and what a framework runs are never called unused. \
              `unused` stands for `proven`, `uncertain` and `exports`.",
    tool: Some(Tool { name: "audit_workspace", set: ToolSet::Analysis, effect: Effect::Reads }),
    parameters: &[PATH, ONLY, LIMIT, AT],
    budget: Some(3000),
    run: |call| {
        let request = Request {
            only: call.arguments.optional_text(ONLY),
            limit: call.arguments.count(LIMIT) as usize,
        };
        let answer = |view: &View| {
            call.reply(&audit(
                call.workspace,
                &Whole::new(view, call.cancellation)?,
                &region(call, view)?,
                &request,
            )?)
        };
        call.with_view(|view| call.remembered(view, Reads::Everything, || answer(view)))
    },
};
