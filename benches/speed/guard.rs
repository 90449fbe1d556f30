//! The hook before a tool, in a clone that has no index, and the one after an edit.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::checkout::{BINARY, Checkout, WARM_RUNS, edit, measure, medians, output};
use crate::row::Row;

const PASSING: f64 = 5.0;
const DENYING: f64 = 20.0;
const AFTER_EDIT: f64 = 50.0;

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

/// Each round adds a function to one file, so that each has something new to judge.
pub fn after_edit(clone: &Checkout) -> Vec<Row> {
    let (payload, path) = (tempfile::NamedTempFile::new().unwrap(), clone.root().join(LONG));
    let call = json!({
        "hook_event_name": "PostToolUse", "session_id": "s", "cwd": clone.root(), "tool_input": { "file_path": path },
    });
    fs::write(&payload, call.to_string()).unwrap();
    let hook = || {
        let mut hook = clone.command(BINARY, &["after-edit", "claude"]);
        hook.stdin(File::open(&payload).unwrap());
        hook
    };
    clone.codegraph(&["index"]);

    let slip = "\ndef slip():\n    no_such_function()\n";
    fs::write(&path, fs::read_to_string(&path).unwrap() + slip).unwrap();
    assert!(String::from_utf8(output(&mut hook())).unwrap().contains("no_such_function"));

    let round = || {
        edit(&path);
        [measure(&mut hook()), clone.status()].map(|cost| cost.milliseconds)
    };
    vec![Row::excess(
        "`after-edit`, one file",
        "`git status`",
        medians(WARM_RUNS, round),
        AFTER_EDIT,
    )]
}
