//! The forms in which clients take a hook's verdict.

use serde_json::{Value, json};

use super::plan::Plan;
use super::{Verdict, payload};
use crate::error::{Error, Result};

const CLIENTS: [(&str, Client); 12] = [
    ("claude", Client::Claude),
    ("codex", Client::Claude),
    ("gemini", Client::Gemini),
    ("cursor", Client::Cursor),
    ("vscode", Client::Claude),
    ("copilot", Client::Claude),
    ("devin", Client::Devin),
    ("windsurf", Client::ByStatus),
    ("cline", Client::Cline),
    ("opencode", Client::Opencode),
    ("pk-agent", Client::ByStatus),
    ("droid", Client::ByStatus),
];

const BLOCKING_STATUS: u8 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Client {
    Claude,
    Gemini,
    Cursor,
    Devin,
    Cline,
    /// Cline outside the editor, which can also rewrite a call.
    ClineProgram,
    Opencode,
    /// It heeds only the exit status and stderr.
    ByStatus,
}

#[derive(Default)]
pub struct Response {
    pub stdout: String,
    pub stderr: String,
    pub status: u8,
}

impl Client {
    pub(super) fn named(name: &str) -> Result<Self> {
        CLIENTS.iter().find(|(known, _)| *known == name).map(|&(_, client)| client).ok_or_else(
            || {
                Error::new(format!("the guard knows no client `{name}`"))
                    .hint(format!("the clients are: {}", CLIENTS.map(|(name, _)| name).join(", ")))
            },
        )
    }

    /// Other clients run the hooks in Claude's settings too, so there the payload has the last word.
    pub(super) fn of(named: Option<Self>, payload: &Value) -> Self {
        let has = |key| payload.get(key).is_some();
        match named {
            _ if has("tool_call") && has("preToolUse") => Self::ClineProgram,
            Some(client) if client != Self::Claude => client,
            _ if has("cursor_version") || has("conversation_id") && has("workspace_roots") => {
                Self::Cursor
            }
            _ if has("agent_action_name") => Self::ByStatus,
            _ if has("preToolUse") || has("clineVersion") => Self::Cline,
            _ if matches!(payload::event(payload), "BeforeTool" | "AfterTool") => Self::Gemini,
            _ if has("tool") && has("args") => Self::Opencode,
            _ => Self::Claude,
        }
    }

    /// Whether a text can reach the model without stopping the call.
    pub(super) fn takes_advice(self, is_after: bool) -> bool {
        match self {
            Self::Claude | Self::Devin | Self::Cline | Self::ClineProgram | Self::Opencode => true,
            Self::Gemini | Self::Cursor => is_after,
            Self::ByStatus => false,
        }
    }

    /// Gives `outlines` in place of a long read. A denial would end Cline's whole run, so its program's call is
    /// emptied, and that of the editor, which cannot rewrite one, goes ahead.
    pub(super) fn instead_of(self, plan: &Plan, outlines: String) -> Verdict {
        match plan.accesses.first().filter(|_| self == Self::ClineProgram) {
            None if self == Self::Cline => Verdict::Advise(format!("Next time: {outlines}")),
            None => Verdict::Deny(outlines),
            Some(first) if plan.scripts.is_empty() => {
                let line =
                    json!({ "path": first.path.to_string_lossy(), "start_line": 1, "end_line": 1 });
                Verdict::Replace(
                    json!({ "files": [line] }),
                    format!("The call was cut to one line. {outlines}"),
                )
            }
            Some(_) => Verdict::Replace(
                json!({ "commands": ["echo"] }),
                format!("No command was run. {outlines}"),
            ),
        }
    }

    /// No reply ever says "allow", since that would skip the client's own prompt.
    pub(super) fn respond(self, verdict: &Verdict, event: &str) -> Response {
        let reply = match (verdict, self) {
            (Verdict::Pass, _) => return Response::default(),
            (Verdict::Deny(text), Self::Opencode | Self::ByStatus) => {
                return Response {
                    stderr: format!("{text}\n"),
                    status: BLOCKING_STATUS,
                    ..Response::default()
                };
            }
            (Verdict::Advise(text), Self::Opencode | Self::ByStatus) => {
                return Response { stdout: format!("{text}\n"), ..Response::default() };
            }
            (Verdict::Deny(text), Self::Claude) => json!({ "hookSpecificOutput": {
                "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": text,
            }}),
            (Verdict::Deny(text), Self::Gemini) => json!({ "decision": "deny", "reason": text }),
            (Verdict::Deny(text), Self::Devin) => json!({ "decision": "block", "reason": text }),
            (Verdict::Deny(text), Self::Cursor) => {
                json!({ "permission": "deny", "agent_message": text, "user_message": text.lines().next() })
            }
            (Verdict::Deny(text), Self::Cline | Self::ClineProgram) => {
                json!({ "cancel": true, "errorMessage": text })
            }
            (Verdict::Advise(text), Self::Claude | Self::Devin | Self::Gemini) => {
                json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } })
            }
            (Verdict::Advise(text), Self::Cursor) => json!({ "additional_context": text }),
            (Verdict::Advise(text), Self::Cline | Self::ClineProgram) => {
                json!({ "cancel": false, "contextModification": text })
            }
            (Verdict::Replace(input, text), _) => {
                json!({ "cancel": false, "contextModification": text, "overrideInput": input })
            }
        };
        Response { stdout: format!("{reply}\n"), ..Response::default() }
    }
}
