//! `export`

use super::call::Written;
use super::{AT, Call, Effect, Kind, Operation, Parameter, Reply, Tool, ToolSet};
use crate::error::{Error, Result};
use crate::query::export::{dependencies, edges, symbols};
use crate::query::report::{modules_as_dot, neighbourhood_as_dot};
use crate::query::scip;
use crate::query::support::whole::{Region, Whole};

const SCIP_FILE: &str = "index.scip";

const WHAT: Parameter = Parameter::operand(
    "what",
    "WHAT",
    Kind::Choice(&["symbols", "edges", "dependencies", "scip", "dot"]),
    "A table, an index or a drawing",
);
const SUBJECT: Parameter = Parameter::operand(
    "subject",
    "FILE|SYM",
    Kind::Text,
    "For scip, the file to write; for dot, a symbol or a directory",
)
.optional();
const FILE: Parameter =
    Parameter::operand("file", "FILE", Kind::Text, "Ends in .scip; default: index.scip").optional();

pub(super) const OPERATION: Operation = Operation {
    command: "export",
    summary: "Give the graph to other programs: as tables, as a SCIP index or for Graphviz",
    details: "Tables are separated by tabs under a header row. The columns of `symbols` are \
              `path name kind name_line start_line end_line qualified_name`. Those of `edges` are \
              `ref_path ref_line name def_path def_line kind confidence role ref_column origin`, where `kind` is the \
              definition's, the column counts bytes from 1, and `origin` is `-` or the framework that makes the edge. \
              An undecided site is one row with the confidence `name_only` and the `def_path` `-`. A site that is local, \
              built in or outside the repository has no row. `dependencies` has the same columns, for the edges into installed packages. `scip` writes `index.scip`, and replaces only an index that it wrote. \
              `dot` prints the parts of the \
              product, or what uses a symbol and what it calls.",
    tool: None,
    parameters: &[WHAT, SUBJECT, AT],
    budget: None,
    run: |call| match (call.arguments.text(WHAT), call.arguments.optional_text(SUBJECT)) {
        ("scip", file) => write_scip(call, file.unwrap_or(SCIP_FILE)),
        ("dot", subject) => call.with_view(|view| {
            let is_directory = |path: &&str| {
                call.workspace.confine(path).is_ok_and(|path| call.workspace.is_directory(&path))
            };
            match subject.filter(|subject| !is_directory(subject)) {
                Some(symbol) => call.reply(&neighbourhood_as_dot(call.workspace, view, symbol)?),
                None => call.reply(&modules_as_dot(
                    &Whole::new(view, call.cancellation)?,
                    &Region::new(call.workspace, view, subject)?,
                )),
            }
        }),
        (table, Some(_)) => Err(Error::new(format!("`export {table}` takes no further argument"))
            .hint("it prints the whole table")),
        ("symbols", None) => call.with_view(|view| call.reply(&symbols(view)?)),
        ("dependencies", None) => call.with_view(|view| call.reply(&dependencies(view)?)),
        (_, None) => call.with_view(|view| call.reply(&edges(view)?)),
    },
};

pub(super) const SCIP_TOOL: Operation = Operation {
    command: "export scip",
    summary: "Write the graph to a file as a SCIP index",
    details: "",
    tool: Some(Tool { name: "export_scip", set: ToolSet::Admin, effect: Effect::Rebuilds }),
    parameters: &[FILE, AT],
    budget: None,
    run: |call| {
        let file = call.arguments.optional_text(FILE).unwrap_or(SCIP_FILE);
        if call.file(file)?.extension().is_none_or(|extension| extension != "scip") {
            return Err(Error::new(format!("{file:?} does not end in .scip"))
                .hint("this tool replaces no other kind of file"));
        }
        write_scip(call, file)
    },
};

fn write_scip(call: &Call<'_>, file: &str) -> Result<Reply> {
    call.with_view(|view| {
        call.reply(&Written {
            written: vec![call.write(file, &scip::export(call.workspace, view)?, scip::is_ours)?],
        })
    })
}
