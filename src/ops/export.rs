//! `export`

use super::{AT, Kind, Operation, Parameter};
use crate::query::export::{edges, symbols};
use crate::query::manifest_warnings;

const WHAT: Parameter = Parameter::operand("what", "WHAT", Kind::Choice(&["symbols", "edges"]), "The table to print");

pub(super) const OPERATION: Operation = Operation {
    command: "export",
    summary: "Print every symbol or every edge, separated by tabs under a header row",
    details: "The columns of `symbols` are `path name kind name_line start_line end_line qualified_name`. Those of \
              `edges` are `ref_path ref_line name def_path def_line kind confidence role ref_column origin`, where `kind` is \
              the definition's, the column counts bytes from 1, and `origin` is `-` or the framework that makes the edge. \
              An undecided site is one row with the confidence \
              `name_only` and the `def_path` `-`. A site that is local, built in or outside the repository has no row.",
    tool: None,
    parameters: &[WHAT, AT],
    budget: None,
    run: |call| {
        call.with_view(|view| match call.arguments.text(WHAT) {
            "symbols" => call.reply(&symbols(view)?),
            _ => Ok(call.reply(&edges(view)?)?.with_warnings(manifest_warnings(view))),
        })
    },
};
