//! Finds the tool, its input and the working directory in any client's payload.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::disk::{locate, resolve};
use crate::error::{Error, Result};

/// Clients set these to where the session began, which no `cd` changes.
const PROJECT_VARIABLES: [&str; 4] =
    ["CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CURSOR_PROJECT_DIR", "DEVIN_PROJECT_DIR"];

/// As much as the server takes in one request.
pub const MAX_PAYLOAD_BYTES: usize = 16 << 20;

const HINT: &str =
    "a client runs the guard with its hook's JSON on stdin, and `git codegraph wire` sets that up";

pub struct Payload {
    pub tool: String,
    pub input: Value,
    pub cwd: PathBuf,
    /// Whether the tool has run already.
    pub is_after: bool,
    /// Whether a read with no range in its input is known to be of the whole file.
    pub tells_ranges: bool,
}

pub fn decode(bytes: &[u8]) -> Result<Value> {
    if bytes.len() > MAX_PAYLOAD_BYTES {
        let limit = MAX_PAYLOAD_BYTES >> 20;
        return Err(Error::new(format!("the hook's input is over the limit of {limit} MiB"))
            .hint("split the call"));
    }
    serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0)
        .map_err(|cause| Error::new(format!("the hook's input is not JSON: {cause}")).hint(HINT))
}

/// The first of these keys that holds a text that is not empty.
pub fn text<'v>(object: &'v Value, keys: &[&str]) -> Option<&'v str> {
    keys.iter().find_map(|key| object[key].as_str().filter(|text| !text.is_empty()))
}

pub fn event(json: &Value) -> &str {
    text(json, &["hook_event_name", "hookEventName", "agent_action_name"]).unwrap_or("PreToolUse")
}

pub fn session(json: &Value) -> Option<&str> {
    text(json, &["session_id", "conversation_id", "sessionID", "sessionId", "taskId"])
}

/// The directories whose scope is the session's. The first is the working directory.
pub fn homes(json: &Value, fallback: &Path) -> Vec<PathBuf> {
    let roots = ["workspace_roots", "workspaceRoots"]
        .into_iter()
        .filter_map(|key| json[key].as_array())
        .flatten();
    let named = text(json, &["cwd"]).into_iter().chain(roots.filter_map(Value::as_str));
    let mut homes: Vec<_> = named.map(|home| resolve(&locate(fallback, home))).collect();
    if homes.is_empty() {
        homes.push(resolve(fallback));
    }
    homes.extend(projects());
    homes.dedup();
    homes
}

/// Where the session began, if the client tells.
pub fn projects() -> impl Iterator<Item = PathBuf> {
    let projects =
        PROJECT_VARIABLES.iter().filter_map(std::env::var_os).filter(|project| !project.is_empty());
    projects.map(|project| resolve(project.as_ref()))
}

impl Payload {
    pub fn of(mut json: Value, cwd: &Path) -> Result<Self> {
        let event = event(&json).to_owned();
        let tells_ranges = !matches!(event.as_str(), "pre_read_code" | "beforeReadFile");
        let (tool, input) = match event.as_str() {
            "pre_read_code" => ("Read".to_owned(), take(&mut json, "/tool_info")),
            "pre_write_code" => ("Write".to_owned(), take(&mut json, "/tool_info")),
            "pre_run_command" => ("Shell".to_owned(), take(&mut json, "/tool_info")),
            "pre_mcp_tool_use" => served(
                &json["tool_info"],
                ["mcp_server_name", "mcp_tool_name", "mcp_tool_arguments"],
            ),
            "beforeReadFile" => ("Read".to_owned(), json!({ "file_path": json["file_path"] })),
            "beforeShellExecution" => ("Shell".to_owned(), json!({ "command": json["command"] })),
            _ => match called(&mut json)? {
                (tool, input) if tool == "use_mcp_tool" => {
                    served(&input, ["server_name", "tool_name", "arguments"])
                }
                other => other,
            },
        };
        let is_after = matches!(event.as_str(), "PostToolUse" | "postToolUse" | "AfterTool");
        Ok(Self { tool, input: unpacked(input), cwd: cwd.to_owned(), is_after, tells_ranges })
    }
}

fn called(json: &mut Value) -> Result<(String, Value)> {
    const PLACES: [(&str, &str); 5] = [
        ("/tool_name", "/tool_input"),
        ("/tool_call/name", "/tool_call/input"),
        ("/preToolUse/toolName", "/preToolUse/parameters"),
        ("/toolName", "/toolArgs"),
        ("/tool", "/args"),
    ];
    let found = PLACES
        .iter()
        .find_map(|&(tool, input)| Some((json.pointer(tool)?.as_str()?.to_owned(), input)));
    let (tool, place) =
        found.ok_or_else(|| Error::new("the hook's input names no tool").hint(HINT))?;
    let mut input = take(json, place);
    // Cline makes a string of every parameter.
    if let Some(parameters) = input.as_object_mut().filter(|_| place.ends_with("parameters")) {
        parameters.values_mut().for_each(|parameter| *parameter = unpacked(parameter.take()));
    }
    Ok((tool, input))
}

/// A call of an MCP tool whose server, name and input lie under these keys.
fn served(call: &Value, [server, tool, input]: [&str; 3]) -> (String, Value) {
    let name = |key| text(call, &[key]).unwrap_or_default();
    (format!("mcp__{}__{}", name(server), name(tool)), call[input].clone())
}

fn take(json: &mut Value, place: &str) -> Value {
    json.pointer_mut(place).map(Value::take).unwrap_or_default()
}

/// The object or list that a string spells, or else the value itself.
fn unpacked(value: Value) -> Value {
    let inner = value.as_str().filter(|text| text.starts_with(['{', '[']));
    inner.and_then(|text| serde_json::from_str(text).ok()).unwrap_or(value)
}
