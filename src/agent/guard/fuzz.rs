//! Fuzzes the hooks, in a small project under a scope. It looks at whatever paths the input names.

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{BUG, Request, after, hook};

thread_local! {
    static PROJECT: TempDir = {
        let directory = tempfile::tempdir().unwrap();
        std::fs::create_dir(directory.path().join("src")).unwrap();
        for file in ["a.py", "b.py", "my file.py", "src/c.py", ".env"] {
            std::fs::write(directory.path().join(file), "def total(): ...\n").unwrap();
        }
        let scope = "working_set: [a.py]\nreference: [src]\nvisible: [b.py]\n";
        std::fs::write(directory.path().join(crate::scope::FILE_NAME), scope).unwrap();
        directory
    };
}

pub fn payload(payload: &[u8]) {
    let judge = |project: &TempDir| {
        let request =
            Request { client: None, payload, directory: project.path(), own_tools: &["show"] };
        after::hook(&request);
        hook(&request)
    };
    let response = PROJECT.with(judge);
    // The hook contains its panics. The fuzzer sees them anyway, and would learn to have these words echoed.
    assert!(cfg!(fuzzing) || !response.stdout.contains(BUG) && !response.stderr.contains(BUG));
    assert!(
        !response.stdout.starts_with('{')
            || serde_json::from_str::<Value>(&response.stdout).is_ok()
    );
}

pub fn command(script: &[u8]) {
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": String::from_utf8_lossy(script) } });
    payload(call.to_string().as_bytes());
}
