//! What a scope lets the client's own tools do.

use super::*;

fn from(mut payload: Value, cwd: impl AsRef<std::path::Path>) -> Value {
    payload["cwd"] = json!(cwd.as_ref());
    payload
}

#[test]
fn the_signature_tier_gives_signatures_and_no_more() {
    let repo = scoped_shop();
    let ranged = call(&repo, "Read", json!({ "file_path": "lib/tax.py", "offset": 1, "limit": 9 }));
    for payload in [file(&repo, "Read", "lib/tax.py"), ranged, bash(&repo, "head lib/tax.py")] {
        let text = assert_denied(&repo, payload, "def rate(country: str) -> float");
        assert!(text.contains("RATE") && text.contains("def brief()"), "{text}");
    }
    repo.write("lib/notes.md", format!("# {SECRET}\n"));
    assert_denied(&repo, file(&repo, "Read", "lib/notes.md"), "no supported language");
    assert!(!repo.path(".git/codegraph").exists());
}

#[test]
fn the_existence_tier_shows_names_and_the_blocked_one_hides_them() {
    let repo = scoped_shop();
    assert_passes(&repo, bash(&repo, "ls assets src; find lib -name '*.py'"));
    assert_passes(&repo, call(&repo, "Glob", json!({ "pattern": "**/*.txt" })));
    assert_denied(
        &repo,
        file(&repo, "Read", "assets/logo.txt"),
        "only that assets/logo.txt exists",
    );
    let listings = [
        (bash(&repo, "ls"), "these:\nassets/\ndocs/\nlib/\nsrc/"),
        (bash(&repo, "find . -name '*.py'"), "these:\nlib/tax.py\nsrc/cart.py\nsrc/long.py"),
        (
            call(&repo, "Glob", json!({ "pattern": "**/*.py" })),
            "these:\nlib/tax.py\nsrc/cart.py\nsrc/long.py",
        ),
        (bash(&repo, "wc v*/*"), "a path that this command covers"),
    ];
    for (payload, words) in listings {
        let text = assert_denied(&repo, payload, words);
        assert!(!text.contains("vault") && !text.contains("keys"), "{text}");
    }
}

#[test]
fn shells_notebooks_language_servers_and_other_servers_are_checked() {
    let repo = scoped_shop();
    let denied = [
        bash(&repo, "cd src && tail ../vault/keys.py"),
        bash(&repo, "echo x >> docs/guide.md"),
        bash(&repo, "git show HEAD:vault/keys.py"),
        bash(&repo, "cp vault/keys.py src/copy.py"),
        bash(&repo, "find assets -type f | xargs cat"),
        bash(&repo, "rm -r docs"),
        call(&repo, "PowerShell", json!({ "command": r"Get-Content vault\keys.py" })),
        call(&repo, "NotebookEdit", json!({ "notebook_path": "docs/a.ipynb", "new_source": "" })),
        call(&repo, "LSP", json!({ "operation": "hover", "filePath": "vault/keys.py" })),
        call(
            &repo,
            "mcp__files__read_multiple_files",
            json!({ "paths": ["src/cart.py", "vault/keys.py"] }),
        ),
        call(
            &repo,
            "mcp__files__move_file",
            json!({ "source": "src/cart.py", "destination": "docs/cart.py" }),
        ),
        call(
            &repo,
            "apply_patch",
            json!({ "command": "*** Update File: src/cart.py\n*** Move to: vault/cart.py\n" }),
        ),
    ];
    denied.into_iter().for_each(|payload| drop(assert_denied(&repo, payload, "The scope `cart`")));
    let allowed = [
        bash(&repo, "pytest -q tests 2>/dev/null | tail; git status; git diff -- src"),
        bash(
            &repo,
            "cp docs/guide.md src/new.py && sed -i s/a/b/ src/cart.py; git codegraph outline lib",
        ),
        call(&repo, "mcp__codegraph__outline", json!({ "path": "lib/tax.py" })),
        call(&repo, "mcp__web__get", json!({ "path": "/no/such/route" })),
        call(&repo, "TodoWrite", json!({ "todos": [] })),
    ];
    allowed.into_iter().for_each(|payload| assert_passes(&repo, payload));
}

#[test]
fn a_search_is_judged_by_the_files_that_it_covers() {
    let repo = scoped_shop();
    let grep = |mut input: Value| {
        input["pattern"] = json!("a b");
        call(&repo, "Grep", input)
    };
    for input in
        [json!({}), json!({ "glob": "*.py" }), json!({ "path": "lib" }), json!({ "type": "py" })]
    {
        assert_denied(&repo, grep(input), "`git codegraph grep 'a b'`");
    }
    for input in [
        json!({ "path": "src" }),
        json!({ "glob": "*.md" }),
        json!({ "glob": "src/*.py" }),
        json!({ "type": "md" }),
    ] {
        assert_passes(&repo, grep(input));
    }
    assert_denied(&repo, grep(json!({ "path": "src", "glob": "../vault/*" })), "The scope");
    assert_denied(
        &repo,
        call(&repo, "Glob", json!({ "path": "src", "pattern": "../vault/*" })),
        "hides",
    );
    assert_denied(&repo, bash(&repo, "rg 'a b'"), "every file in the working directory");
    assert_passes(&repo, bash(&repo, "grep -r 'a b' --include='*.md' .; rg 'a b' src docs"));

    repo.write(".gitignore", "*.log\n");
    repo.write("src/run.log", SECRET);
    assert_passes(&repo, bash(&repo, "rg 'a b' src"));
    assert_denied(&repo, bash(&repo, "grep -r 'a b' src"), "every file in src");
}

#[test]
fn paths_are_resolved_before_they_are_judged() {
    let repo = scoped_shop();
    repo.write("../src/cart.py", SECRET);
    repo.write("vendor/src/cart.py", SECRET);
    for path in ["src/../vault/keys.py", "../src/cart.py", "vendor/src/cart.py", "VAULT/keys.py"] {
        assert_denied(&repo, file(&repo, "Read", path), "blocks");
    }
    assert_passes(&repo, file(&repo, "Edit", "vault/../src/./cart.py"));
    #[cfg(unix)]
    for (link, target) in
        [("src/link.py", "../vault/keys.py"), ("src/dangling.py", "../vault/new.py")]
    {
        std::os::unix::fs::symlink(target, repo.path(link)).unwrap();
        assert_denied(&repo, file(&repo, "Write", link), &format!("blocks {link}"));
    }
}

#[test]
fn the_scope_is_found_wherever_the_agent_stands() {
    let repo = scoped_shop();
    for cwd in ["src", ".."] {
        assert_denied(&repo, from(file(&repo, "Read", "vault/keys.py"), repo.path(cwd)), "blocks");
    }
    assert_denied(
        &repo,
        from(bash(&repo, "git -C root codegraph scope off"), repo.path("..")),
        "only the user",
    );
    assert_denied(
        &repo,
        bash(&repo, "git -C .. codegraph lines root/vault/keys.py 1 2"),
        "where it holds",
    );
    assert_passes(
        &repo,
        bash(
            &repo,
            r#"git codegraph -C src grep a; cd "$(git rev-parse --show-toplevel)"; git codegraph grep a"#,
        ),
    );
    let outside = from(file(&repo, "Write", "../elsewhere.py"), repo.path(".."));
    assert!(
        reason(feed(guard(&repo, &[]).env("CLAUDE_PROJECT_DIR", repo.root()), outside)).is_some()
    );

    repo.write("vault/.consurg.yaml", "version: 1\nworking_set: ['*']\n");
    assert_denied(&repo, file(&repo, "Read", "vault/keys.py"), "`cart` blocks");
}

#[test]
fn an_active_scope_fails_closed() {
    let repo = scoped_shop();
    let malformed = reason(feed(&mut guard(&repo, &["claude"]), "{\"tool_name\": "));
    assert!(malformed.unwrap().contains("not JSON"));
    assert!(
        feed(&mut guard(&repo, &["emacs"]), file(&repo, "Read", "vault/keys.py"))
            .success()
            .contains("deny")
    );
    for (text, line) in
        [("version: 1\nworking_set: [src\n", "line "), ("scope: a\nversion: 9\n", "line 2")]
    {
        repo.write(".consurg.yaml", text);
        assert_denied(&repo, file(&repo, "Read", "src/cart.py"), line);
        assert_denied(&repo, bash(&repo, "make"), "cannot be read");
    }
}

#[test]
fn an_inactive_scope_holds_only_where_it_is_forced_and_an_explorer_reads_all() {
    let repo = shop();
    repo.write(".consurg.yaml", format!("{SCOPE}active: false\n"));
    let read = file(&repo, "Read", "vault/keys.py");
    assert_passes(&repo, read.clone());
    assert!(reason(feed(guard(&repo, &[]).env("CODEGRAPH_SCOPE", "on"), &read)).is_some());

    repo.write(".consurg.yaml", format!("{SCOPE}explorer: true\n"));
    assert_passes(&repo, read);
    assert_passes(&repo, bash(&repo, "grep -r 'a b' ."));
    assert_denied(&repo, file(&repo, "Edit", "vault/keys.py"), "read-only");
}

#[test]
fn the_agent_cannot_lift_its_scope_however_wide_it_is() {
    let repo = shop();
    repo.write(".consurg.yaml", "version: 1\nworking_set: ['**']\n");
    repo.write(".claude/settings.json", "{}");
    repo.write("spare/.codex/hooks.json", "{}");
    let files = [
        ".consurg.yaml",
        "src/.CONSURG.yaml",
        ".claude/settings.json",
        ".claude/settings.local.json",
        ".gemini/settings.json",
        ".opencode/plugins/codegraph.js",
        ".git/config",
        "../home/.claude/settings.json",
    ];
    files
        .into_iter()
        .for_each(|path| drop(assert_denied(&repo, file(&repo, "Write", path), "Only the user")));
    let commands = [
        "git codegraph scope off",
        "cd src && git-codegraph scope add '**'",
        "sh -c 'git codegraph wire claude --unwire'",
        "rm .cons*",
        "rm -rf .",
        "mv .claude elsewhere",
        "cp -r spare/. .",
        "mkdir src/.consurg.yaml",
        "git clean -fdx",
        "git stash -u",
        "sed -i s/1/0/ .consurg.yaml",
        "python3 -c \"import os; os.remove('.consurg.yaml')\"",
    ];
    commands
        .into_iter()
        .for_each(|command| drop(assert_denied(&repo, bash(&repo, command), "nly the user")));
    assert_passes(&repo, bash(&repo, "cat .consurg.yaml; rm -r vault; git codegraph scope status"));
    assert_passes(&repo, file(&repo, "Write", ".claude/commands/review.md"));

    #[cfg(unix)]
    {
        repo.write("dotfiles/claude.json", "{}");
        std::os::unix::fs::symlink(
            "../dotfiles/claude.json",
            repo.path(".claude/settings.local.json"),
        )
        .unwrap();
        assert_denied(&repo, file(&repo, "Write", "dotfiles/claude.json"), "Only the user");
    }
}

#[test]
fn the_directory_of_a_command_of_codex_is_taken_from_its_transcript() {
    let repo = Repo::with(&[("a.py", "x = 1\n"), ("sub/a.py", "y = 1\n")]);
    repo.write(".consurg.yaml", "version: 1\nactive: true\nworking_set: [sub]\n");
    let line = |call: &str, arguments: Value| {
        let item =
            json!({ "type": "function_call", "call_id": call, "arguments": arguments.to_string() });
        format!("{}\n", json!({ "type": "response_item", "payload": item }))
    };
    let lines = [line("inside", json!({ "workdir": "sub" })), line("above", json!({}))];
    repo.write("../rollout.jsonl", lines.concat());

    let payload = |call: &str| {
        let mut payload = bash(&repo, "cat a.py");
        payload["transcript_path"] = json!(repo.path("../rollout.jsonl"));
        (payload["turn_id"], payload["tool_use_id"]) = (json!("1"), json!(call));
        payload
    };
    assert_passes(&repo, payload("inside"));
    assert_denied(&repo, payload("above"), "a.py");
}
