//! `push`

use serde::Serialize;

use super::{Kind, Operation, Parameter};
use crate::error::Result;
use crate::index::{Transfer, ViewOptions};
use crate::query::{Answer, Budget, escaped};

pub(super) const REMOTE: Parameter =
    Parameter::operand("remote", "REMOTE", Kind::Text, "A remote or a URL [default: origin]").optional();
const REVISION: Parameter = Parameter::operand(
    "revision",
    "REV",
    Kind::Text,
    "Publish this commit's graph, even if the remote lacks the commit",
)
.optional();

pub(super) const OPERATION: Operation = Operation {
    command: "push",
    summary: "Publish the index on a remote, so that other clones need not parse",
    details: "With no REV it publishes the graph of the newest commit of HEAD that the remote already has. Only what \
              changed since the last push is sent.",
    tool: None,
    parameters: &[REMOTE, REVISION],
    budget: None,
    run: |call| {
        let (remote, revision) = (call.arguments.optional_text(REMOTE), call.arguments.optional_text(REVISION));
        let pushed =
            call.workspace.push(remote, revision, &ViewOptions { progress: call.progress, ..Default::default() })?;
        call.reply(&Pushed { transfer: pushed.transfer, sent: pushed.is_new, remote_lacks_head: pushed.is_behind_head })
    },
};

#[derive(Serialize)]
struct Pushed {
    #[serde(flatten)]
    transfer: Transfer,
    sent: bool,
    remote_lacks_head: bool,
}

impl Answer for Pushed {
    fn text(&self, _: Budget) -> Result<String> {
        let Transfer { remote, name, source_commit } = &self.transfer;
        let (remote, commit) = (escaped(remote), source_commit.as_deref().unwrap_or_default());
        let done = if self.sent { "is now" } else { "was already" };
        let why = if self.remote_lacks_head { "; later commits are not there yet" } else { "" };
        Ok(format!("the graph of {commit:.12} {done} at {name} on {remote}{why}\n"))
    }
}
