//! Gathers the inputs that fuzzing starts from, so that a new test is a new seed too.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use serde_json::json;

use crate::git::Id;
use crate::lang::Dialect;
use crate::lang::fuzz::{MANIFESTS, NOTEBOOKS};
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

/// Those of [`sources`] that are read like one of `names`, each behind the position of that name.
pub fn named(names: &[&str]) -> Vec<Vec<u8>> {
    let seeds = sources().into_iter().filter_map(|mut seed| {
        let is_alike =
            |name: &&str| Dialect::of_path(name).is_some_and(|it| it.number() == seed[0]);
        let position = names.iter().position(is_alike)?;
        let is_code = names[position].ends_with(".ts") || names[position].ends_with(".js");
        seed[0] = position as u8;
        (!is_code || seed.contains_str("alias")).then_some(seed)
    });
    seeds.collect()
}

/// Python's own seeds are made cells, some with the lines that only a notebook allows.
pub fn notebooks() -> Vec<Vec<u8>> {
    let lines = ["", "%time a = 1\n", "!ls $a\n", "%%bash\n", "a?\n"].into_iter().cycle();
    let notebooks = named(&["a.py"]).into_iter().step_by(8).zip(lines).map(|(seed, line)| {
        let source = String::from_utf8_lossy(&seed[1..]);
        let lines: Vec<_> = [line].into_iter().chain(source.split_inclusive('\n')).collect();
        let cells =
            [("markdown", json!("# größe")), ("code", json!(lines)), ("code", json!(source))];
        let cells = cells.map(|(kind, source)| json!({ "cell_type": kind, "source": source }));
        format!("\0{:#}", json!({ "cells": cells, "nbformat": 4 })).into_bytes()
    });
    notebooks.chain(named(&NOTEBOOKS)).collect()
}

pub fn metadata() -> Vec<Vec<u8>> {
    let written = [
        "\0home = /usr/bin\nversion = 3.13.1\ntax/rates.py,sha256=a,1\n",
        "\0{\"url\": \"file:///work/a%20b\", \"dir_info\": {\"editable\": true}}",
        "\x03[[package]]\nname = 'cart'\nversion = '1.0.0'\nsource = 'registry+a'\ndependencies = ['tax 1.0']\n",
        "\x03[[package]]\nname = 'cart'\nversion = '1.0.0'\nsource = 'git+a?rev=b#0123456789'\n",
        "\x04{\"packages\": [{\"name\": \"a/b\", \"autoload\": {\"psr-4\": {\"A\\\\\": [\"src\"]}}}]}",
    ];
    named(&MANIFESTS).into_iter().chain(written.map(Vec::from)).collect()
}

pub fn issues() -> Vec<Vec<u8>> {
    let issues = files("benches/speed/django.issues.txt");
    let issues = issues.iter().flat_map(|(_, text)| text.split("\n=====\n")).map(Vec::from);
    let traces = literals("tests/it/answers/ask.rs", |text| text.contains(' '));
    issues.chain(outputs()).chain(traces).filter(|seed| !seed.is_empty()).collect()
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
    [
        literals("src/query/support/selector.rs", is_selector),
        literals("tests/it/answers", is_selector),
    ]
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
            json!({ "hook_event_name": "Stop", "session_id": "a", "loop_count": 0, "tool_input": input }),
            json!({ "tool": tool, "args": input.to_string() }),
        ]
    });
    envelopes.map(|payload| payload.to_string().into()).collect()
}

pub fn outputs() -> Vec<Vec<u8>> {
    let files = [files("fixtures/run/output"), files("fixtures/run/written")].concat();
    files.iter().flat_map(|(_, text)| pieces(text)).map(<[u8]>::to_vec).collect()
}
