//! The pre-tool hook, in a clone that has no index.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::checkout::{BINARY, Checkout, WARM_RUNS, measure, medians, output};
use crate::row::Row;

const PASSING: f64 = 5.0;
const DENYING: f64 = 20.0;

const SHORT: &str = "django/utils/timezone.py";
const LONG: &str = "django/forms/forms.py";
const LONGEST: &str = "django/db/models/query.py";

const SCOPE: &str =
    "version: 1\nworking_set: [django/forms]\nreference: ['django/**/*.py']\nsignatures: [tests]\n";

pub fn hook(clone: &Checkout) -> Vec<Row> {
    let payload = tempfile::NamedTempFile::new().expect("a temporary file");
    let row = |name: &str, tool: &str, input: Value, limit: f64| {
        let call = json!({ "hook_event_name": "PreToolUse", "cwd": clone.root(), "tool_name": tool, "tool_input": input });
        fs::write(&payload, call.to_string()).unwrap();
        let guard = || {
            let mut guard = clone.command(BINARY, &["guard", "claude"]);
            guard.stdin(File::open(&payload).unwrap());
            guard
        };
        let reply = String::from_utf8(output(&mut guard())).unwrap();
        assert!(
            if limit == DENYING { reply.contains(" symbols in ") } else { reply.is_empty() },
            "{name}: {reply}"
        );
        let round = || {
            [measure(&mut guard()), clone.codegraph(&["--version"])].map(|cost| cost.milliseconds)
        };
        Row::excess(&format!("`guard`: {name}"), "`--version`", medians(WARM_RUNS, round), limit)
    };
    let file = |path: &str| json!({ "file_path": clone.root().join(path) });
    let pipeline = json!({ "command": format!("cd django && grep -rn save_model contrib | head; sed -n 1,80p ../{LONG}") });
    let mut rows = vec![
        row("passes a short file", "Read", file(SHORT), PASSING),
        row(
            "passes a range",
            "Read",
            json!({ "file_path": LONGEST, "offset": 100, "limit": 50 }),
            PASSING,
        ),
        row("passes a shell command", "Bash", pipeline, PASSING),
        row(&format!("outlines `{LONG}`"), "Read", file(LONG), DENYING),
        row(&format!("outlines `{LONGEST}`"), "Read", file(LONGEST), DENYING),
    ];
    fs::write(clone.root().join(".consurg.yaml"), SCOPE).unwrap();
    rows.push(row("passes an edit under a scope", "Edit", file(LONG), PASSING));
    assert!(!clone.root().join(".git/codegraph").exists(), "the guard made an index");
    rows
}
