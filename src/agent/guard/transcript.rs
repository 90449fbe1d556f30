//! Finds the directory of a command that Codex leaves out of a hook's payload, but has just written to its transcript.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use bstr::ByteSlice;
use serde_json::Value;

use super::payload::text;

/// The call is among the last lines, behind the output of those that run beside it.
const TAIL_BYTES: u64 = 1 << 20;

/// Puts `workdir` into the tool's input, where the transcript has one.
pub fn restore_directory(fields: &mut Value) {
    if let Some(directory) = directory(fields)
        && let Some(input) = fields["tool_input"].as_object_mut()
    {
        input.entry("workdir").or_insert(directory);
    }
}

fn directory(fields: &Value) -> Option<Value> {
    // Of the clients that send this form, only Codex numbers its turns.
    text(fields, &["turn_id"]).filter(|_| fields["tool_name"] == "Bash")?;
    let (path, call) = (text(fields, &["transcript_path"])?, text(fields, &["tool_use_id"])?);

    // Opening a pipe could block for ever.
    let size = std::fs::metadata(path).ok().filter(|status| status.is_file())?.len();
    let (mut file, mut tail) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(size.saturating_sub(TAIL_BYTES))).ok()?;
    file.read_to_end(&mut tail).ok()?;

    tail.lines().rev().filter(|line| line.contains_str(call)).find_map(|line| {
        let item = serde_json::from_slice::<Value>(line).ok()?.get_mut("payload")?.take();
        let arguments = item["arguments"].as_str().filter(|_| item["call_id"] == call)?;
        serde_json::from_str::<Value>(arguments).ok()?.get("workdir").cloned()
    })
}
