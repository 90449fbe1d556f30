//! Gathers the inputs that fuzzing starts from, so that a new test is a new seed too.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::git::Id;
use crate::lang::Dialect;
use crate::store::Key;
use crate::{index, store};

/// Of a longer seed, a mutation rarely hits the byte that matters.
const LONGEST: usize = 4096;

/// The path and text of each file at or below `place` in the project.
fn files(place: &str) -> Vec<(PathBuf, String)> {
    let mut walk = ignore::WalkBuilder::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(place));
    let paths = walk
        .standard_filters(false)
        .sort_by_file_name(Ord::cmp)
        .build()
        .flatten()
        .map(|it| it.into_path());
    paths.filter_map(|path| Some((path.clone(), std::fs::read_to_string(path).ok()?))).collect()
}

fn pieces(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().chunks(LONGEST)
}

/// The files of the repositories that tests write inline, the fixtures, and the preludes.
pub fn sources() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    let mut add = |path: &str, source: &str| {
        if let Some(dialect) = Dialect::of_path(path) {
            seeds.extend(pieces(source).map(|piece| [&[dialect.number()], piece].concat()));
        }
    };
    for (path, text) in ["src/lang", "tests", "fixtures"].into_iter().flat_map(files) {
        let path = path.to_string_lossy();
        if !path.ends_with(".rs") || path.contains("prelude") {
            add(&path, &text);
        }
        for (path, rest) in text.split("\n=== ").skip(1).filter_map(|file| file.split_once('\n')) {
            add(path, rest.split("\n\"").next().unwrap_or(rest));
        }
    }
    seeds
}

fn blocks() -> impl Iterator<Item = (Key, Vec<u8>)> {
    let blob = Id::from_hex(&[b'a'; 40]).expect("it is an id");
    sources().into_iter().filter(|seed| seed.len() < LONGEST / 4).step_by(4).map(move |seed| {
        let dialect = Dialect::BuiltIn(seed[0]);
        (Key::new(blob, dialect), dialect.extract(&seed[1..]))
    })
}

pub fn shards() -> Vec<Vec<u8>> {
    blocks().map(|(key, block)| store::fuzz::seed(key, &block)).collect()
}

pub fn segments() -> Vec<Vec<u8>> {
    blocks().step_by(8).map(|(key, block)| index::fuzz::seed(key, &block)).collect()
}

/// The string literals without a quote in them that stand in the files at `place`.
fn literals(place: &str, is_wanted: fn(&str) -> bool) -> Vec<Vec<u8>> {
    let files = files(place);
    let texts = files.iter().flat_map(|(_, text)| text.split('"').skip(1).step_by(2));
    texts
        .filter(|text| is_wanted(text))
        .map(|text| text.replace("\\n", "\n").replace("\\r", "\r").into())
        .collect()
}

pub fn selectors() -> Vec<Vec<u8>> {
    let is_selector = |text: &str| text.contains([':', '.', '@']) && !text.contains([' ', '\n']);
    [literals("src/query/selector.rs", is_selector), literals("tests/it/answers", is_selector)]
        .concat()
}

pub fn scope_files() -> Vec<Vec<u8>> {
    let is_scope = |text: &str| text.contains("working_set:") || text.contains("version:");
    [literals("src/scope", is_scope), literals("tests/it", is_scope)].concat()
}

pub fn commands() -> Vec<Vec<u8>> {
    let files = files("src/agent/guard/shell/tests.rs");
    let rows =
        files.iter().flat_map(|(_, text)| text.lines()).filter_map(|row| row.rsplit_once("  =>"));
    rows.map(|(script, _)| script.trim().replace('¶', "\n").into()).collect()
}

pub fn payloads() -> Vec<Vec<u8>> {
    let calls = [
        ("Read", json!({ "file_path": "a.py", "offset": 1 })),
        ("read_many_files", json!({ "include": ["src/*.py"] })),
        ("multi_replace_string_in_file", json!({ "replacements": [{ "filePath": "b.py" }] })),
        ("apply_patch", json!({ "input": "*** Update File: a.py\n--- a/b.py\n+++ b/b.py\n" })),
        (
            "Grep",
            json!({ "pattern": r"def total\(", "path": "src", "glob": "*.{py,rs}", "type": "py" }),
        ),
        ("Glob", json!({ "pattern": "src/**/*.py" })),
        ("list_files", json!({ "path": "src", "recursive": true })),
        ("shell", json!({ "command": ["bash", "-lc", "cat a.py"], "workdir": "src" })),
        (
            "use_mcp_tool",
            json!({ "server_name": "files", "tool_name": "write", "arguments": { "path": "a.py" } }),
        ),
    ];
    let envelopes = calls.into_iter().flat_map(|(tool, input)| {
        [
            json!({ "hook_event_name": "PreToolUse", "cwd": "src", "tool_name": tool, "tool_input": input }),
            json!({ "hook_event_name": "AfterTool", "workspace_roots": ["."], "tool_name": tool, "tool_input": input }),
            json!({ "agent_action_name": "pre_read_code", "tool_info": input }),
            json!({ "tool_call": {}, "preToolUse": { "toolName": tool, "parameters": input } }),
            json!({ "tool": tool, "args": input.to_string() }),
        ]
    });
    envelopes.map(|payload| payload.to_string().into()).collect()
}

pub fn outputs() -> Vec<Vec<u8>> {
    let files = [files("fixtures/run/output"), files("fixtures/run/written")].concat();
    files.iter().flat_map(|(_, text)| pieces(text)).map(<[u8]>::to_vec).collect()
}
