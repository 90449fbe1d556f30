//! Each client's payloads and replies, and input that is none.

use super::*;

/// How a client spells a whole read, a ranged read, a write and a shell command.
fn payloads(repo: &Repo, client: &str, path: &str) -> [Value; 4] {
    let (cwd, cat, patch) =
        (repo.root(), format!("cat {path}"), format!("*** Begin Patch\n*** Update File: {path}\n"));
    let (range, path) = (format!("sed -n 1,20p {path}"), repo.path(path));
    let calls = match client {
        "codex" => [
            ("Bash", json!({ "command": cat })),
            ("Bash", json!({ "command": range })),
            ("apply_patch", json!({ "command": patch })),
            ("shell", json!({ "command": ["bash", "-lc", cat] })),
        ],
        "gemini" => [
            ("read_many_files", json!({ "include": [path] })),
            ("read_file", json!({ "file_path": path, "start_line": 1, "end_line": 20 })),
            ("replace", json!({ "file_path": path, "old_string": "a", "new_string": "b" })),
            ("run_shell_command", json!({ "command": cat })),
        ],
        "vscode" => [
            ("read_file", json!({ "filePath": path })),
            ("read_file", json!({ "filePath": path, "startLine": 1, "endLine": 20 })),
            ("multi_replace_string_in_file", json!({ "replacements": [{ "filePath": path }] })),
            ("run_in_terminal", json!({ "command": cat })),
        ],
        "copilot" => [
            ("Read", json!({ "path": path })),
            ("Read", json!({ "path": path, "view_range": [1, 20] })),
            ("Edit", json!(patch)),
            ("Bash", json!({ "command": cat })),
        ],
        "devin" => [
            ("read", json!({ "file_path": path })),
            ("read", json!({ "file_path": path, "offset": 1, "limit": 20 })),
            ("edit", json!({ "file_path": path })),
            ("exec", json!({ "command": cat, "shell_id": "main" })),
        ],
        "windsurf" => [
            ("pre_run_command", json!({ "command_line": cat, "cwd": cwd })),
            ("pre_read_code", json!({ "file_path": path })),
            (
                "pre_write_code",
                json!({ "file_path": path, "edits": [{ "old_string": "a", "new_string": "b" }] }),
            ),
            ("pre_run_command", json!({ "command_line": cat })),
        ],
        "cline" => [
            ("read_file", json!({ "path": path })),
            (
                "read_files",
                json!({ "files": json!([{ "path": path, "start_line": 1, "end_line": 20 }]).to_string() }),
            ),
            ("apply_patch", json!({ "input": patch })),
            ("run_commands", json!({ "commands": json!(["true", cat]).to_string() })),
        ],
        "opencode" => [
            ("read", json!({ "filePath": path })),
            ("read", json!({ "filePath": path, "offset": 1, "limit": 20 })),
            ("apply_patch", json!({ "patchText": patch })),
            ("bash", json!({ "command": cat, "workdir": cwd })),
        ],
        _ => [
            ("Read", json!({ "file_path": path })),
            ("Read", json!({ "file_path": path, "offset": 1, "limit": 20 })),
            ("Write", json!({ "file_path": path, "content": "" })),
            (if client == "cursor" { "Shell" } else { "Bash" }, json!({ "command": cat })),
        ],
    };
    calls.map(|(tool, input)| match client {
        "gemini" => json!({ "hook_event_name": "BeforeTool", "cwd": cwd, "tool_name": tool, "tool_input": input }),
        "cursor" => json!({
            "hook_event_name": "preToolUse", "cursor_version": "3.0", "cwd": "", "workspace_roots": [cwd],
            "tool_name": tool, "tool_input": input,
        }),
        "vscode" => json!({ "hookEventName": "PreToolUse", "cwd": cwd, "tool_name": tool, "tool_input": input }),
        "windsurf" => json!({ "agent_action_name": tool, "trajectory_id": "t", "tool_info": input }),
        "cline" => json!({
            "hookName": "PreToolUse", "workspaceRoots": [cwd], "preToolUse": { "toolName": tool, "parameters": input },
        }),
        "opencode" => json!({ "tool": tool, "args": input, "cwd": cwd }),
        _ => call(repo, tool, input),
    })
}

/// The text that the client shows its model, if it takes the reply for a denial.
fn denial(client: &str, outcome: Outcome) -> Option<String> {
    let (flag, denying, text) = match client {
        _ if outcome.code == Some(0) && outcome.stdout.is_empty() && outcome.stderr.is_empty() => {
            return None;
        }
        "claude" | "codex" | "vscode" | "copilot" => return reason(outcome),
        "devin" => ("decision", json!("block"), "reason"),
        "gemini" => ("decision", json!("deny"), "reason"),
        "cursor" => ("permission", json!("deny"), "agent_message"),
        "cline" if outcome.stdout.contains(r#""cancel":false"#) => return None,
        "cline" => ("cancel", json!(true), "errorMessage"),
        _ => {
            assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(2), ""));
            return Some(outcome.stderr);
        }
    };
    let reply: Value = serde_json::from_str(&outcome.success()).unwrap();
    assert_eq!(reply[flag], denying);
    Some(reply[text].as_str().unwrap().to_owned())
}

#[test]
fn every_client_is_answered_in_its_own_form_named_or_not() {
    let repo = scoped_shop();
    for client in [
        "claude", "codex", "gemini", "cursor", "vscode", "windsurf", "cline", "opencode",
        "pk-agent", "droid", "copilot", "devin",
    ] {
        let named = [client];
        let spellings: &[&[&str]] = if matches!(client, "pk-agent" | "droid" | "devin") {
            &[&named]
        } else {
            &[&named, &[]]
        };
        for arguments in spellings {
            let denied = |path, words| {
                payloads(&repo, client, path).map(|payload| {
                    let text = denial(client, feed(&mut guard(&repo, arguments), &payload));
                    text.inspect(|text| assert!(text.contains(words), "{payload}\n{text}"))
                        .is_some()
                })
            };
            assert_eq!(denied("src/cart.py", ""), [false; 4], "{client}");
            let whole = client != "cline";
            assert_eq!(denied("src/long.py", "301-302"), [whole, false, false, whole], "{client}");
            assert_eq!(
                denied("docs/guide.md", "read-only"),
                [false, false, true, false],
                "{client}"
            );
            assert_eq!(denied("vault/keys.py", "blocks vault/keys.py"), [true; 4], "{client}");
        }
    }
}

#[test]
fn cursor_gets_its_own_form_from_the_hook_in_claudes_settings() {
    let repo = shop();
    let [read, ..] = payloads(&repo, "cursor", "src/long.py");
    assert!(
        denial("cursor", feed(&mut guard(&repo, &["claude"]), format!("\u{feff}{read}\r\n")))
            .is_some()
    );
}

#[test]
fn a_long_read_does_not_end_the_run_of_clines_program() {
    let (repo, line) =
        (shop(), |path| json!({ "files": [{ "path": path, "start_line": 1, "end_line": 1 }] }));
    let calls = [
        (
            "read_files",
            json!({ "files": [{ "path": "src/long.py", "start_line": null }] }),
            line(repo.path("src/long.py")),
        ),
        (
            "run_commands",
            json!([{ "command": "cat", "args": ["src/long.py"] }]),
            json!({ "commands": ["echo"] }),
        ),
    ];
    for (tool, input, emptied) in calls {
        let payload = json!({ "tool_call": { "name": tool, "input": input }, "preToolUse": { "toolName": tool } });
        let reply: Value =
            serde_json::from_str(&feed(&mut guard(&repo, &["cline"]), payload).success()).unwrap();
        assert_eq!((&reply["cancel"], &reply["overrideInput"]), (&json!(false), &emptied));
        assert!(reply["contextModification"].as_str().unwrap().contains("301-302"));
    }
}

#[test]
fn a_long_read_does_not_end_the_task_in_clines_editor() {
    let repo = shop();
    let [read, ..] = payloads(&repo, "cline", "src/long.py");
    let reply: Value =
        serde_json::from_str(&feed(&mut guard(&repo, &["cline"]), read).success()).unwrap();
    assert_eq!(reply["cancel"], false);
    assert!(reply["contextModification"].as_str().unwrap().contains("301-302"));
}

#[test]
fn a_scope_leaves_a_client_its_plans_memory_and_output_but_no_more() {
    let repo = scoped_shop();
    let own = |tool, path: &str| file(&repo, tool, &format!("../home/{path}"));
    for path in
        [".claude/plans/a.md", ".claude/projects/p/memory/a.md", ".gemini/tmp/p/s/plans/a.md"]
    {
        assert_passes(&repo, own("Write", path));
    }
    assert_passes(&repo, own("Read", ".claude/projects/p/s/tool-results/a.txt"));
    assert_denied(&repo, own("Write", ".claude/projects/p/s/tool-results/a.txt"), "read-only");

    for path in [".claude/projects/p/s.jsonl", ".claude/plans/../.credentials.json", "plans/a.md"] {
        assert_denied(&repo, own("Read", path), "outside");
    }
    #[cfg(unix)]
    {
        repo.write("../home/.claude/plans/a.md", "");
        let link = repo.path("../home/.claude/plans/keys.py");
        std::os::unix::fs::symlink(repo.path("vault/keys.py"), link).unwrap();
        assert_denied(&repo, own("Read", ".claude/plans/keys.py"), "blocks");
    }
}

#[cfg(windows)]
#[test]
fn git_bashs_spellings_lead_where_they_do_for_it() {
    let repo = scoped_shop();
    let root = repo.root().to_str().unwrap().replace('\\', "/").replace(':', "");
    assert_passes(&repo, bash(&repo, &format!("cat '/{root}/src/cart.py' >NUL 2>/dev/null")));
    assert_denied(
        &repo,
        bash(&repo, &format!("cat '/{root}/vault/keys.py'")),
        "blocks vault/keys.py",
    );
}

#[test]
fn with_no_scope_no_failure_blocks_a_call() {
    let repo = shop();
    for payload in ["", "{\"tool_name\": ", "[]", "null", "{}", "{\"tool_name\": 7}"] {
        let outcome = feed(&mut guard(&repo, &["windsurf"]), payload);
        assert!(outcome.stderr.contains("let this call through: the hook's input"), "{outcome:?}");
        assert_eq!(outcome.success(), "");
    }
    for input in [
        json!(null),
        json!({ "file_path": 7 }),
        json!({ "file_path": "a\0.py" }),
        json!({ "file_path": "no.py" }),
    ] {
        assert_passes(&repo, call(&repo, "Read", input));
    }
    assert_passes(&repo, bash(&repo, "cat 'src/cart.py; (("));

    let read = file(&repo, "Read", "src/cart.py");
    let unknown = feed(&mut guard(&repo, &["emacs"]), &read);
    assert!(
        unknown.code == Some(1)
            && unknown.stderr.contains("no client `emacs`; the clients are: claude")
    );
    assert_eq!(feed(&mut guard(&repo, &["claude", "--fast"]), &read).code, Some(1));
    assert_eq!(feed(&mut guard(&repo, &["claude", "extra"]), &read).code, Some(1));
    assert_eq!(reason(feed(&mut guard(&repo, &["-C", "missing"]), &read)), None);

    repo.write(".git/config", "[broken");
    assert_passes(&repo, file(&repo, "Read", "src/long.py"));
}
