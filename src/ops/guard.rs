//! `guard` and `after-edit`

use std::io::{IsTerminal, Read};
use std::path::Path;

use super::{Arguments, Kind, OPERATIONS, Operation, Parameter, Reply};
use crate::agent::guard::{self, MAX_PAYLOAD_BYTES, MISUSED, Request, Response};

const CLIENT: Parameter = Parameter::operand(
    "client",
    "CLIENT",
    Kind::Text,
    "Whose hook it is, as `wire` names it; default: told from the input",
)
.optional();
const INTERACTIVE: Parameter = Parameter::flag(
    "interactive",
    "Show the calls as they come, and ask before a scope denies one",
)
.short('i');

pub const OPERATION: Operation = Operation {
    command: "guard",
    summary: "Judge an agent's tool call, as the hook that `wire` installs",
    details: "It reads the hook's JSON on stdin, and prints nothing if it has no objection. A whole read of a source \
              file of over 300 lines (`codegraph.guardLines`) is denied with the file's outline, a search for a \
              symbol's name is told where it is defined, and an active scope is enforced. With no scope, a failure \
              lets the call through. It is a guard rail, not a sandbox.",
    tool: None,
    parameters: &[CLIENT, INTERACTIVE],
    budget: None,
    run: |call| guard::watch(call.workspace).map(|()| Reply::default()),
};

pub const AFTER_EDIT: Operation = Operation {
    command: "after-edit",
    summary: "Tell an agent what its edits have newly broken, as the hook that `wire` installs",
    details: "It reads the hook's JSON on stdin, after an edit or at the end of a turn. It speaks once of each break, in \
              under 300 tokens, and otherwise prints nothing. It waits for no first index, and its exit status is always 0.",
    tool: None,
    parameters: &[CLIENT],
    budget: None,
    run: |_| Ok(Reply::default()),
};

pub fn is_hook(command: &str) -> bool {
    [OPERATION.command, AFTER_EDIT.command].contains(&command)
}

/// The run as a hook, which must not depend on a workspace. `None` if the screen is asked for.
pub fn hook(command: &str, arguments: &Arguments, directory: &Path) -> Option<Response> {
    let is_after = command == AFTER_EDIT.command;
    if !is_after && arguments.flag(INTERACTIVE) {
        return None;
    }
    if std::io::stdin().is_terminal() {
        let hint = if is_after {
            "`changes` tells what is broken"
        } else {
            "`guard -i` shows what the hooks decide"
        };
        let stderr = format!("error: `{command}` reads a hook's JSON on stdin\nhint: {hint}\n");
        return Some(Response { stderr, status: MISUSED, ..Response::default() });
    }
    let mut payload = Vec::new();
    // What is cut short is no JSON, and fails as such.
    std::io::stdin().take(MAX_PAYLOAD_BYTES as u64 + 1).read_to_end(&mut payload).ok();
    // A client that cannot write all of it may take the hook for broken, and ignore its verdict.
    std::io::copy(&mut std::io::stdin(), &mut std::io::sink()).ok();
    let own_tools: Vec<_> =
        OPERATIONS.iter().filter_map(|operation| Some(operation.tool.as_ref()?.name)).collect();
    let client = arguments.optional_text(CLIENT);
    let request = Request { client, payload: &payload, directory, own_tools: &own_tools };
    Some(if is_after { guard::after::hook(&request) } else { guard::hook(&request) })
}
