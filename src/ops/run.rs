//! `run`

use std::time::Duration;

use super::{Call, Effect, Kind, Operation, Parameter, Reply, Tool, ToolSet};
use crate::agent::run::{Request, run};
use crate::error::{Error, Result};
use crate::index::{ViewOptions, Workspace};
use crate::query::changes;

const COMMAND: Parameter = Parameter::trailing(
    "command",
    "CMD",
    "The program and its arguments, one word each. There is no shell",
)
.optional();
const CHANGED: Parameter =
    Parameter::flag("changed", "In place of CMD, run the tests that `changes` names");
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
    parameters: &[TIMEOUT, CHANGED, COMMAND],
    budget: Some(4000),
    run: |call| {
        let given = call.arguments.texts(COMMAND);
        match (given.is_empty(), call.arguments.flag(CHANGED)) {
            (false, false) => run_one(call, call.workspace, &given),
            (true, true) => run_changed(call),
            _ => Err(Error::new("`run` takes either a command or --changed")
                .hint("as in `run -- pytest -x`")),
        }
    },
};

fn run_one(call: &Call<'_>, workspace: &Workspace, command: &[&str]) -> Result<Reply> {
    let timeout = Duration::from_secs(call.arguments.count(TIMEOUT).into());
    let request = Request { command, timeout, find_program: super::find_program };
    let report = run(workspace, &request, call.cancellation)?;
    Ok(Reply { status: Some(report.status()), ..call.reply(&report)? })
}

/// With tests in several languages, the answer is that of the first runner that fails, or else of the last.
fn run_changed(call: &Call<'_>) -> Result<Reply> {
    let request = changes::Request {
        title: "",
        is_check: false,
        budget: call.budget(),
        cancellation: call.cancellation,
    };
    let (head, options) = (call.workspace.at_head()?, ViewOptions::default());
    let commands = call.workspace.with_view(&options, |new| {
        head.with_view(&options, |old| Ok(changes::changes(old, new, &request)?.test_commands))
    })?;

    let mut last = Err(Error::miss("no test of a known runner reaches what changed since HEAD")
        .hint("give the command, or see `changes`"));
    for command in &commands {
        let words: Vec<_> = command.words.iter().map(String::as_str).collect();
        let reply = run_one(call, &call.workspace.inside(&command.directory), &words)?;
        if reply.status != Some(0) {
            return Ok(reply);
        }
        last = Ok(reply);
    }
    last
}
