//! `run`

use std::time::Duration;

use super::{Effect, Kind, Operation, Parameter, Reply, Tool, ToolSet};
use crate::agent::run::{Request, run};

const COMMAND: Parameter = Parameter::trailing(
    "command",
    "CMD",
    "The program and its arguments, one word each. There is no shell",
);
const TIMEOUT: Parameter = Parameter::option(
    "timeout_seconds",
    "timeout",
    "SECONDS",
    Kind::Count,
    "Stop it after this long",
)
.default(300)
.evident();

pub(super) const OPERATION: Operation = Operation {
    command: "run",
    summary: "Run tests, a build or a linter, and get only the failures, each with its symbol",
    details: "It reads pytest, vitest, jest, PHPUnit, Pest, tsc, eslint, go and cargo, and gives the head and tail of \
              anything else. The whole output goes to a private file. The exit status is the command's, or 124 if it \
              was stopped. To allow another command: `git config --global --add codegraph.runAllow 'make test'`.",
    tool: Some(Tool { name: "run_compact", set: ToolSet::Workflow, effect: Effect::Changes }),
    parameters: &[TIMEOUT, COMMAND],
    budget: Some(4000),
    run: |call| {
        let request = Request {
            command: &call.arguments.texts(COMMAND),
            timeout: Duration::from_secs(call.arguments.count(TIMEOUT).into()),
            find_program: super::find_program,
        };
        let report = run(call.workspace, &request, call.cancellation)?;
        Ok(Reply { status: Some(report.status()), ..call.reply(&report)? })
    },
};
