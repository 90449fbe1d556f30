//! The pre-tool hook, fed with the payloads of real clients.

mod after;
mod clients;
mod limits;
mod reads;
mod scopes;
#[cfg(unix)]
mod screen;
mod worktrees;

use std::io::Write;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::repo::{BINARY, Outcome, Repo};

/// What only a body, a value or a comment holds.
const SECRET: &str = "swordfish";

const SCOPE: &str = "\
version: 1
scope: cart
working_set: ['src/*.py']
reference: [docs]
signatures: [lib]
visible: [assets]
";

/// A Python file of this many lines, with a function in every two.
fn module(lines: usize) -> String {
    (0..lines)
        .map(|n| {
            if n % 2 == 0 { format!("def step_{n}(cart):\n") } else { "    return 1\n".to_owned() }
        })
        .collect()
}

fn shop() -> Repo {
    let tax = format!(
        "RATE = '{SECRET}'\n\ndef rate(country: str) -> float:  # {SECRET}\n    return '{SECRET}'\n\ndef brief(): return '{SECRET}'\n"
    );
    Repo::with(&[
        ("src/cart.py", "class Cart:\n    def total(self):\n        return 0\n"),
        ("src/long.py", &module(302)),
        ("docs/guide.md", "# Guide\n"),
        ("lib/tax.py", &tax),
        ("assets/logo.txt", SECRET),
        ("vault/keys.py", &format!("def unlock():\n    return '{SECRET}'\n")),
    ])
}

fn scoped_shop() -> Repo {
    let repo = shop();
    repo.write(".consurg.yaml", SCOPE);
    repo
}

fn guard(repo: &Repo, arguments: &[&str]) -> Command {
    let mut command = repo.command(BINARY);
    for variable in [
        "CLAUDE_PROJECT_DIR",
        "GEMINI_PROJECT_DIR",
        "CURSOR_PROJECT_DIR",
        "CLAUDE_CONFIG_DIR",
        "CODEGRAPH_SCOPE",
    ] {
        command.env_remove(variable);
    }
    command.arg("guard").args(arguments);
    command
}

fn start(command: &mut Command, payload: impl ToString) -> Child {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A usage error ends it before it reads.
    child.stdin.take().unwrap().write_all(payload.to_string().as_bytes()).ok();
    child
}

fn finish(child: Child) -> Outcome {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn feed(command: &mut Command, payload: impl ToString) -> Outcome {
    finish(start(command, payload))
}

fn call(repo: &Repo, tool: &str, input: Value) -> Value {
    json!({ "session_id": "s", "hook_event_name": "PreToolUse", "cwd": repo.root(), "tool_name": tool, "tool_input": input })
}

fn file(repo: &Repo, tool: &str, path: &str) -> Value {
    call(repo, tool, json!({ "file_path": repo.path(path) }))
}

fn bash(repo: &Repo, command: &str) -> Value {
    call(repo, "Bash", json!({ "command": command }))
}

/// The reason in a reply for Claude Code, if it is a denial.
#[track_caller]
fn reason(outcome: Outcome) -> Option<String> {
    assert_eq!(outcome.stderr, "");
    let reply: Value =
        serde_json::from_str(&Some(outcome.success()).filter(|reply| !reply.is_empty())?).unwrap();
    let reply = &reply["hookSpecificOutput"];
    assert_eq!(
        (&reply["hookEventName"], &reply["permissionDecision"]),
        (&json!("PreToolUse"), &json!("deny")),
        "{reply}"
    );
    Some(reply["permissionDecisionReason"].as_str().unwrap().to_owned())
}

/// Asserts that the hook prints nothing.
#[track_caller]
fn assert_passes(repo: &Repo, payload: Value) {
    assert_eq!(reason(feed(&mut guard(repo, &["claude"]), &payload)), None, "{payload}");
}

/// Asserts that the reason has `words` and no secret, and returns it.
#[track_caller]
fn assert_denied(repo: &Repo, payload: Value, words: &str) -> String {
    let reason = reason(feed(&mut guard(repo, &["claude"]), &payload)).unwrap_or_default();
    assert!(reason.contains(words) && !reason.contains(SECRET), "{payload}\n{reason}");
    reason
}
