//! `debug`

use super::{AT, Kind, Operation, Parameter};
use crate::query::debug::{Request, facts, steps};

const PLACE: Parameter =
    Parameter::operand("place", "PATH[:LINE[:COLUMN]]", Kind::Text, "A file, or a place in it");

pub(super) const OPERATION: Operation = Operation {
    command: "debug",
    summary: "Print a file's facts, or the steps by which the references at a place resolve",
    details: "It is for those who work on this program, and may change in any version. Columns count bytes from 1. \
              Each step follows those that it rests on, and the row with `=>` is the result.",
    tool: None,
    parameters: &[PLACE, AT],
    budget: Some(20_000),
    run: |call| {
        let request = Request::parse(call.arguments.text(PLACE));
        if request.line.is_none() {
            return call.reply(&facts(call.workspace, &request)?);
        }
        call.with_view(|view| call.reply(&steps(call.workspace, view, &request)?))
    },
};
