//! `report`

use super::call::Written;
use super::{AT, Call, Effect, Kind, Operation, Parameter, Tool, ToolSet};
use crate::error::Result;
use crate::index::{Reads, View};
use crate::query::audit::{self, audit};
use crate::query::report::{html, is_our_markdown, is_our_page, report};
use crate::query::savings::savings;
use crate::query::support::whole::{Region, Whole};

const MARKDOWN_FILE: &str = "GRAPH_REPORT.md";
/// How many rows of each list the page holds.
const PAGE_ROWS: usize = 100;

pub(super) const PATH: Parameter =
    Parameter::operand("path", "PATH", Kind::Text, "Only this directory").optional().evident();
const TOP: Parameter =
    Parameter::option("top", "top", "N", Kind::Count, "Most hubs; other lists get a third")
        .default(15)
        .evident();
const WRITE: Parameter =
    Parameter::flag("write", "Save it as GRAPH_REPORT.md in the root").never_in_tools();
const HTML: Parameter = Parameter::option(
    "html",
    "html",
    "FILE",
    Kind::Text,
    "Save a page with a map, the audit and a search",
)
.never_in_tools();

pub(super) const OPERATION: Operation = Operation {
    command: "report",
    summary: "The architecture: modules, clusters, hubs, cycles, routes",
    details: "Tests and generated or vendored code are left out. Each cycle comes with edges whose removal would break it. \
              The saved Markdown has no line numbers and rounds its sizes, so that it seldom changes. \
              A file that is not an earlier report is never replaced.",
    tool: Some(Tool { name: "get_architecture_map", set: ToolSet::Core, effect: Effect::Reads }),
    parameters: &[PATH, TOP, WRITE, HTML, AT],
    budget: Some(2500),
    run: |call| {
        let (top, page) = (call.arguments.count(TOP) as usize, call.arguments.optional_text(HTML));
        if page.is_none() && !call.arguments.flag(WRITE) {
            let answer = |view: &View| {
                call.reply(&report(
                    &Whole::new(view, call.cancellation)?,
                    &region(call, view)?,
                    top,
                )?)
            };
            return call.with_view(|view| call.remembered(view, Reads::Graph, || answer(view)));
        }
        call.with_view(|view| {
            let (whole, region) = (Whole::new(view, call.cancellation)?, region(call, view)?);
            let mut written = Vec::new();
            if call.arguments.flag(WRITE) {
                let path = call.workspace.root().join(MARKDOWN_FILE).display().to_string();
                written.push(call.write(
                    &path,
                    report(&whole, &region, top)?.markdown().as_bytes(),
                    is_our_markdown,
                )?);
            }
            if let Some(path) = page {
                let title = call.workspace.root().file_name().unwrap_or_default().to_string_lossy();
                let audit = audit(
                    call.workspace,
                    &whole,
                    &region,
                    &audit::Request { only: None, limit: PAGE_ROWS },
                )?;
                let parts = (
                    &report(&whole, &region, top.max(PAGE_ROWS))?,
                    &audit,
                    &savings(call.workspace, view, super::savings::budget_of)?,
                );
                written.push(call.write(
                    path,
                    html(&whole, &region, &title, parts)?.as_bytes(),
                    is_our_page,
                )?);
            }
            call.reply(&Written { written })
        })
    },
};

pub(super) fn region(call: &Call<'_>, view: &View) -> Result<Region> {
    Region::new(call.workspace, view, call.arguments.optional_text(PATH))
}
