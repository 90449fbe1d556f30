//! `wire` and `doctor`. Whether the real clients accept what is written is for `tests/check-clients`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use expect_test::expect;
use serde_json::{Value, json};

use crate::repo::{BINARY, Outcome, Repo, function};

const CLIENTS: [&str; 13] = [
    "claude",
    "codex",
    "gemini",
    "cursor",
    "vscode",
    "copilot",
    "devin",
    "windsurf",
    "cline",
    "opencode",
    "claude-desktop",
    "pk-agent",
    "droid",
];

fn project() -> Repo {
    let repo = Repo::with(&[("shop.py", &function("pay"))]);
    fs::create_dir(repo.path("../home")).unwrap();
    repo
}

/// With this binary on the `PATH`, and no variable that moves a client's settings out of the sandbox.
fn run(repo: &Repo, arguments: &[&str]) -> Outcome {
    let others = std::env::var_os("PATH").unwrap();
    let directories = Path::new(BINARY)
        .parent()
        .map(Path::to_owned)
        .into_iter()
        .chain(std::env::split_paths(&others));
    let mut command = repo.command(BINARY);
    command.env("PATH", std::env::join_paths(directories).unwrap());
    Outcome::of(
        command
            .env_remove("CLINE_DIR")
            .env_remove("CLINE_DATA_DIR")
            .env_remove("APPDATA")
            .args(arguments),
    )
}

#[track_caller]
fn wire(repo: &Repo, client: &str) -> String {
    run(repo, &["wire", client]).success()
}

#[track_caller]
fn unwire(repo: &Repo, client: &str) -> String {
    run(repo, &["wire", client, "--unwire"]).success()
}

/// Everything in the project, its git directory and the home directory, with permissions and contents.
fn state(repo: &Repo) -> BTreeMap<PathBuf, String> {
    let describe = |path: PathBuf| {
        let permissions = path.symlink_metadata().unwrap().permissions();
        let content = bstr::BString::from(fs::read(&path).unwrap_or_default());
        let description = format!("{permissions:?} {:?} {content:?}", path.read_link().ok());
        (path, description)
    };
    repo.paths_in("..").into_iter().map(describe).collect()
}

#[track_caller]
fn assert_state(repo: &Repo, expected: &BTreeMap<PathBuf, String>) {
    let now = state(repo);
    let differing =
        now.keys().chain(expected.keys()).filter(|&path| now.get(path) != expected.get(path));
    let differing: Vec<_> =
        differing.map(|path| (path, expected.get(path), now.get(path))).collect();
    assert!(differing.is_empty(), "{differing:#?}");
}

fn text(repo: &Repo, path: &str) -> String {
    String::from_utf8_lossy(&fs::read(repo.path(path)).unwrap()).into_owned()
}

fn settings(repo: &Repo, path: &str) -> Value {
    let options = jsonc_parser::ParseOptions { allow_missing_commas: false, ..Default::default() };
    jsonc_parser::parse_to_serde_value(text(repo, path).trim_start_matches('\u{feff}'), &options)
        .unwrap()
}

fn edit(repo: &Repo, path: &str, old: &str, new: &str) {
    assert!(text(repo, path).contains(old), "{}", text(repo, path));
    repo.write(path, text(repo, path).replacen(old, new, 1));
}

/// Wires twice, checks the result, and unwires.
#[track_caller]
fn round_trip(repo: &Repo, client: &str, check: impl Fn()) {
    let before = state(repo);
    assert!(run(repo, &["wire", client, "--dry-run"]).success().starts_with("would wire"));
    assert_state(repo, &before);
    wire(repo, client);
    check();
    let wired = state(repo);
    assert!(wire(repo, client).contains("already wired"));
    assert!(
        run(repo, &["wire", client, "--unwire", "--dry-run"]).success().starts_with("would unwire")
    );
    assert_state(repo, &wired);
    unwire(repo, client);
    assert_state(repo, &before);
}

#[test]
fn every_client_is_wired_and_unwired_without_a_trace() {
    let repo = project();
    CLIENTS.iter().for_each(|client| round_trip(&repo, client, || {}));
    let before = state(&repo);
    for client in CLIENTS {
        let report = wire(&repo, client);
        assert!(report.contains("\nnot enforced: ") && report.contains("\nnext: "), "{report}");
        let is_for_user = ["windsurf", "cline", "claude-desktop", "droid"].contains(&client);
        assert_eq!(report.contains("outside the project"), is_for_user, "{report}");
    }
    CLIENTS.iter().for_each(|client| drop(unwire(&repo, client)));
    assert_state(&repo, &before);
    assert_eq!(unwire(&repo, "claude"), "claude: nothing to unwire\n");
}

#[test]
fn wiring_without_the_hooks_after_edits_is_upgraded_and_unwired() {
    let repo = project();
    let before = state(&repo);
    for is_upgraded in [true, false] {
        wire(&repo, "claude");
        let whole = settings(&repo, ".claude/settings.json");
        let older = json!({ "hooks": { "PreToolUse": whole["hooks"]["PreToolUse"] } });
        repo.write(".claude/settings.json", serde_json::to_string_pretty(&older).unwrap() + "\n");

        if is_upgraded {
            assert!(wire(&repo, "claude").contains("the hook after edits"));
            assert_eq!(settings(&repo, ".claude/settings.json"), whole);
        }
        unwire(&repo, "claude");
        assert_state(&repo, &before);
    }
}

#[test]
fn hooks_as_the_release_wrote_them_are_upgraded_and_unwired() {
    let repo = project();
    let before = state(&repo);
    let copilot = json!({ "hooks": { "PreToolUse": [{ "type": "command", "command": "git-codegraph guard vscode" }] } });
    let cline = "#!/bin/sh\n# `git codegraph wire cline --unwire` removes this file.\nexec git-codegraph guard cline\n";
    for (client, file, released) in [
        ("vscode", ".github/hooks/codegraph.json", format!("{copilot:#}\n")),
        ("cline", ".clinerules/hooks/PreToolUse", cline.to_owned()),
    ] {
        for is_upgraded in [true, false] {
            wire(&repo, client);
            let current = text(&repo, file);
            repo.write(file, &released);

            if is_upgraded {
                wire(&repo, client);
                assert_eq!(text(&repo, file), current);
            }
            unwire(&repo, client);
            assert_state(&repo, &before);
        }
    }
}

/// Gemini CLI and Copilot deny a call whose hook fails, and the others one whose hook exits with 2.
#[cfg(unix)]
#[test]
fn no_hook_denies_a_call_where_the_program_is_missing() {
    let repo = project();
    let hook = regex::Regex::new(r#""(git-codegraph (?:guard|after-edit) [^"]+)""#).unwrap();
    let status = |script: &str| {
        let outcome =
            Outcome::of(repo.command("/bin/sh").env("PATH", "/none").args(["-c", script]));
        assert_eq!(outcome.stdout, "");
        outcome.code.unwrap()
    };
    for client in ["claude", "gemini", "vscode", "copilot"] {
        let report = run(&repo, &["wire", client, "--dry-run"]).success();
        let statuses: Vec<_> = hook.captures_iter(&report).map(|it| status(&it[1])).collect();
        assert!(
            statuses.len() >= 3 && statuses.iter().all(|&it| it == 0),
            "{client}: {statuses:?}"
        );
    }
    wire(&repo, "cline");
    assert_eq!(status(".clinerules/hooks/PreToolUse && .clinerules/hooks/PostToolUse"), 0);

    // A hook that the user has changed is theirs to mend.
    wire(&repo, "gemini");
    edit(&repo, ".gemini/settings.json", "gemini; exit 0\"", "gemini\", \"timeout\": 5000");
    for command in [&["wire", "gemini"][..], &["doctor"]] {
        assert!(run(&repo, command).success().contains("end its command with `; exit 0`"));
    }
}

#[cfg(unix)]
#[test]
fn doctor_knows_which_git_is_too_old() {
    use std::os::unix::fs::PermissionsExt;
    let repo = Repo::plain();
    for (version, finding) in [
        ("2.32.7", "problem PATH: git version 2.32.7 is too old"),
        ("2.34.1", "note    PATH: git version 2.34.1 is too old for `conflicts`"),
        ("2.39.5 (Apple Git-154)", "ok      PATH: git version 2.39.5"),
        ("3.0.0.windows.1", "ok      PATH: git version 3.0.0"),
    ] {
        repo.write("../bin/git", format!("#!/bin/sh\necho 'git version {version}'\n"));
        fs::set_permissions(repo.path("../bin/git"), fs::Permissions::from_mode(0o755)).unwrap();
        let said = Outcome::of(repo.command(BINARY).env("PATH", repo.path("../bin")).arg("doctor"));
        assert!(said.stdout.contains(finding), "{said:#?}");
    }
}

#[test]
fn each_client_gets_its_own_shape() {
    let repo = project();
    CLIENTS.iter().for_each(|client| drop(wire(&repo, client)));
    for (client, file, pointer) in [
        ("claude", ".claude/settings.json", "/hooks/PreToolUse/0/hooks/0/command"),
        ("codex", ".codex/hooks.json", "/hooks/PreToolUse/0/hooks/0/command"),
        ("gemini", ".gemini/settings.json", "/hooks/BeforeTool/0/hooks/0/command"),
        ("cursor", ".cursor/hooks.json", "/hooks/preToolUse/0/command"),
        ("vscode", ".github/hooks/codegraph.json", "/hooks/PreToolUse/0/command"),
        ("copilot", ".github/hooks/codegraph-cli.json", "/hooks/PreToolUse/0/command"),
        ("devin", ".devin/hooks.v1.json", "/PreToolUse/0/hooks/0/command"),
        ("windsurf", ".windsurf/hooks.json", "/hooks/pre_write_code/0/command"),
        ("pk-agent", ".pk-agent/hooks.json", "/hooks/tool:start/0/command"),
    ] {
        let hook = settings(&repo, file).pointer(pointer).unwrap().as_str().unwrap().to_owned();
        assert_eq!(hook.trim_end_matches("; exit 0"), format!("git-codegraph guard {client}"));
    }
    assert_eq!(settings(&repo, ".cursor/hooks.json")["version"], 1);
    assert_eq!(
        settings(&repo, ".vscode/mcp.json")["servers"]["codegraph"]["args"][4],
        "${workspaceFolder}"
    );
    assert_eq!(
        settings(&repo, "../home/.puzldai/trusted-dirs.json"),
        json!({ "denied": [], "trusted": [repo.root()] })
    );
    let servers = settings(&repo, "../home/.codeium/windsurf/mcp_config.json");
    let server = servers["mcpServers"].as_object().unwrap().values().next().unwrap();
    assert_eq!((&server["command"], &server["args"][4]), (&json!(BINARY), &json!(repo.root())));
    assert!(run(&repo, &["doctor"]).success().contains(
        "ok      wiring: cline has the server, the hook, the hook after edits, the rules"
    ));
}

/// The project has an awkward name, and a program of our name that the `PATH` would find by a relative entry.
#[cfg(unix)]
#[test]
fn each_hook_runs_this_program_and_guards_what_was_wired() {
    use std::os::unix::fs::PermissionsExt;
    let (repo, folder) = (project(), "it's a $shop");
    repo.git(&["init", "-q", folder]);
    let (root, impostor) = (repo.path(folder), repo.path(folder).join("git-codegraph"));
    fs::write(&impostor, "#!/bin/sh\n").unwrap();
    fs::set_permissions(&impostor, fs::Permissions::from_mode(0o755)).unwrap();
    let directory = Path::new(BINARY).parent().unwrap().display();
    let path = format!("{directory}:{}", std::env::var("PATH").unwrap());
    let mut steps = Vec::new();
    for client in CLIENTS {
        let mut command = repo.command(BINARY);
        command
            .env_remove("CLINE_DIR")
            .env_remove("CLINE_DATA_DIR")
            .env("PATH", format!(".:{path}"))
            .current_dir(&root);
        let report: Value =
            serde_json::from_str(&Outcome::of(command.args(["wire", client, "--json"])).success())
                .unwrap();
        steps.extend(report["steps"].as_array().unwrap().iter().cloned());
    }
    steps.retain(|step| ["server", "hook"].contains(&step["part"].as_str().unwrap()));
    let files: Vec<_> =
        steps.iter().map(|step| root.join(step["path"].as_str().unwrap())).collect();
    let texts: String = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    assert!(
        texts.contains(BINARY)
            && !texts.contains("./git-codegraph")
            && !texts.contains("shop/git-codegraph")
    );
    let pattern = regex::Regex::new(r#"git-codegraph guard [^"\n]+"#).unwrap();
    let hooks: std::collections::BTreeSet<_> =
        pattern.find_iter(&texts).filter_map(|hook| hook.as_str().split('`').next()).collect();
    assert_eq!(hooks.len(), 10, "{hooks:?}");

    fs::write(root.join(".consurg.yaml"), "working_set: ['**']\n").unwrap();
    for (hook, file) in hooks.iter().cycle().zip(&files) {
        let payload = json!({ "tool_name": "Write", "tool_input": { "file_path": file } });
        let mut shell = repo.command("sh");
        shell
            .env("PATH", &path)
            .current_dir(&root)
            .args(["-c", &format!(r#"printf %s "$0" | {hook}"#)]);
        let Outcome { stdout, stderr, .. } = Outcome::of(shell.arg(payload.to_string()));
        assert!(
            (stdout + &stderr).contains("Only the user") && !stderr.contains("error"),
            "{hook}: {file:?}: {stderr}"
        );
    }
}

#[cfg_attr(windows, ignore = "its paths are printed with backslashes")]
#[test]
fn additions_follow_the_layout_around_them() {
    let repo = project();
    repo.write(
        ".mcp.json",
        "// Ours.\n{\n\t\"mcpServers\": {\n\t\t\"db\": { \"command\": \"db\" } // keep\n\t}\n}",
    );
    expect![[r#"
        wired claude: 3 files changed
        .mcp.json: added the server
        .claude/settings.json: added the hook
        .claude/settings.json: added the hook after edits
        .claude/settings.json: added the hook at the end of a turn
        CLAUDE.md: added the rules
        warning: a comment keeps the client from loading .mcp.json
        not enforced: files mentioned with @ pass no hook
        not enforced: a session started in a subdirectory does not load the hook
        next: start `claude` in the root, trust the folder, and approve the server codegraph
    "#]]
    .assert_eq(&wire(&repo, "claude"));
    expect![[r#"
        // Ours.
        {
        →"mcpServers": {
        →→"db": { "command": "db" }, // keep
        →→"codegraph": {
        →→→"command": "git-codegraph",
        →→→"args": [
        →→→→"serve",
        →→→→"--tools",
        →→→→"core,workflow"
        →→→]
        →→}
        →}
        }"#]]
    .assert_eq(&text(&repo, ".mcp.json").replace('\t', "→"));
}

/// With either line ending, with and without a byte-order mark.
fn as_saved(forms: &[&str]) -> Vec<String> {
    forms
        .iter()
        .flat_map(|form| [form.to_string(), format!("\u{feff}{}", form.replace('\n', "\r\n"))])
        .collect()
}

#[track_caller]
fn assert_same_style(saved: &str, now: &str) {
    assert_eq!(saved.starts_with('\u{feff}'), now.starts_with('\u{feff}'));
    assert!(
        !saved.contains('\r') || now.matches('\n').count() == now.matches("\r\n").count(),
        "{now:?}"
    );
}

#[test]
fn json_comes_back_in_every_form() {
    let (repo, file) = (project(), ".gemini/settings.json");
    for saved in as_saved(&[
        "",
        " \n",
        "{}",
        "{ }\n",
        "{\n}\n\n",
        "null\n",
        "// nothing yet",
        "/* a */ {} // b\n",
        "{ /* a */ }",
        "{ // a\n}\n",
        r#"{"ui":{"theme":"é"},"mcpServers":{},"hooks":{"BeforeTool":[]}}"#,
        "{\n    \"mcpServers\": null,\n    \"hooks\": {\n    },\n}\n",
        "{\n  \"a\": 1 /* , */ , // b  \n\n  // c\n}",
        "{ \"a\": 1\n, \"b\": [1.50, 1e3]\n}\n",
        "{\n\"mcpServers\": {\"a\": {}},\n\"mcpServers\": {\"b\": {}}}\n",
        "{\n  \"hooks\": {\n    \"BeforeTool\": [{\n      \"hooks\": [{ \"command\": \"lint\" }]\n    }]\n  }\n}\n",
    ]) {
        repo.write(file, &saved);
        round_trip(&repo, "gemini", || {
            let now = settings(&repo, file);
            assert_eq!(now["mcpServers"]["codegraph"]["command"], "git-codegraph", "{saved:?}");
            let group = now["hooks"]["BeforeTool"].as_array().unwrap().last().unwrap();
            assert_eq!(group["hooks"][0]["command"], "git-codegraph guard gemini; exit 0");
            assert_same_style(&saved, &text(&repo, file));
        });
    }
    for saved in ["{}", "{ \"version\": 1 }", "{\"version\":1,\"hooks\":{}}"] {
        repo.write(".cursor/hooks.json", saved);
        round_trip(&repo, "cursor", || {
            assert_eq!(settings(&repo, ".cursor/hooks.json")["version"], 1)
        });
    }
    repo.write("opencode.jsonc", "{} // mine");
    round_trip(&repo, "opencode", || assert!(!repo.path("opencode.json").exists()));
}

#[test]
fn toml_and_markdown_come_back_in_every_form() {
    let (repo, file) = (project(), ".codex/config.toml");
    for saved in as_saved(&[
        "",
        "# only a comment",
        "model = 'x' # é\n\n\n",
        "[mcp_servers]\n",
        "[mcp_servers.db]\ncommand = \"db\"\n\n[features]\nhooks = true\n",
        "mcp_servers.db.command = \"db\"\n",
        "mcp_servers = {}\n",
        "mcp_servers = { db = { command = \"db\" } }\n",
    ]) {
        repo.write(file, &saved);
        repo.write("AGENTS.md", &saved);
        round_trip(&repo, "codex", || {
            let now: toml_edit::DocumentMut = text(&repo, file).parse().unwrap();
            assert_eq!(
                now["mcp_servers"]["codegraph"]["command"].as_str(),
                Some("git-codegraph"),
                "{saved:?}"
            );
            [file, "AGENTS.md"]
                .iter()
                .for_each(|path| assert_same_style(&saved, &text(&repo, path)));
        });
    }
    repo.write("AGENTS.md", b"caf\xe9\n");
    round_trip(&repo, "codex", || {
        assert!(fs::read(repo.path("AGENTS.md")).unwrap().starts_with(b"caf\xe9\n\n<!--"))
    });
}

#[cfg_attr(windows, ignore = "the system words its errors otherwise")]
#[test]
fn a_file_that_cannot_be_used_stops_every_change() {
    for (client, file, saved, complaint) in [
        (
            "claude",
            ".claude/settings.json",
            &b"{\n  \"a\": 1\n  \"b\": 2\n}"[..],
            "this is not JSON",
        ),
        (
            "claude",
            ".claude/settings.json",
            b"{\n\"hooks\": []}",
            "settings.json:2: `hooks` must be an object",
        ),
        ("claude", ".claude/settings.json", b"\xff\xfe{\0}\0", "UTF-16"),
        (
            "claude",
            ".claude/settings.json",
            b"{\n\"a\": \"\xe9\"}",
            "settings.json:2: this is not UTF-8",
        ),
        ("claude", ".claude", b"", "cannot read .claude/settings.json"),
        (
            "claude",
            ".mcp.json",
            br#"{"mcpServers": {"codegraph": {"command": "npx"}}}"#,
            "another program",
        ),
        (
            "claude",
            "CLAUDE.md",
            b"a\n<!-- >>> git-codegraph for codex >>> -->\n",
            "CLAUDE.md:2: our rules start",
        ),
        ("codex", ".codex/config.toml", b"a = 1\n[b\n", "config.toml:2: this is not TOML"),
        ("codex", ".codex/config.toml", b"mcp_servers = 1\n", "must be a table"),
        ("opencode", ".opencode/plugins/codegraph.js", b"export {}\n", "a script of yours"),
    ] {
        let repo = project();
        repo.write(file, saved);
        let before = state(&repo);
        repo.assert_fails(&["wire", client], 2, complaint);
        assert_state(&repo, &before);
    }
    project().assert_fails(&["wire", "clod"], 2, "claude-desktop");
}

#[test]
fn shared_rules_stay_until_the_last_client_goes() {
    let repo = project();
    repo.write("AGENTS.md", "# Ours");
    let before = state(&repo);
    wire(&repo, "opencode");
    let with_one = state(&repo);
    wire(&repo, "claude");
    assert!(!repo.path("CLAUDE.md").exists(), "it would hide AGENTS.md");
    assert_eq!(text(&repo, "AGENTS.md").matches("get_edit_context").count(), 1);
    assert!(unwire(&repo, "claude").contains("AGENTS.md: keeps the rules for other clients"));
    assert_state(&repo, &with_one);

    wire(&repo, "claude");
    repo.write("CLAUDE.md", "# New\n");
    wire(&repo, "claude");
    assert!(text(&repo, "CLAUDE.md").contains("for claude >>>"));
    unwire(&repo, "opencode");
    unwire(&repo, "claude");
    fs::remove_file(repo.path("CLAUDE.md")).unwrap();
    assert_state(&repo, &before);
}

#[test]
fn edits_made_in_between_survive() {
    let repo = project();
    ["claude", "codex", "opencode"].iter().for_each(|client| drop(wire(&repo, client)));
    edit(&repo, ".mcp.json", "    }\n", "    },\n    \"db\": {} // mine\n");
    edit(&repo, ".claude/settings.json", "\"hooks\": [", "\"hooks\": [{ \"command\": \"lint\" },");
    edit(&repo, ".codex/config.toml", "]\n", "]\nstartup_timeout_sec = 5\n");
    let more = "\n[mcp_servers.codegraph.env]\nA = \"1\"\n\n# Mine.\n[features]\n";
    repo.write(
        ".codex/config.toml",
        format!("model = \"x\"\n\n{}{more}", text(&repo, ".codex/config.toml")),
    );
    repo.write("CLAUDE.md", format!("Above.\n\n{}\nBelow.\n", text(&repo, "CLAUDE.md")));
    edit(&repo, ".opencode/plugins/codegraph.js", "DENIED = 2", "DENIED = 3");
    ["claude", "codex", "opencode"].iter().for_each(|client| drop(unwire(&repo, client)));

    assert_eq!(
        text(&repo, ".mcp.json"),
        "{\n  \"mcpServers\": {\n    \"db\": {} // mine\n  }\n}\n"
    );
    let group = json!([{ "matcher": "*", "hooks": [{ "command": "lint" }] }]);
    assert_eq!(settings(&repo, ".claude/settings.json")["hooks"]["PreToolUse"], group);
    assert_eq!(text(&repo, ".codex/config.toml"), "model = \"x\"\n\n# Mine.\n[features]\n");
    assert_eq!(text(&repo, "CLAUDE.md"), "Above.\n\nBelow.\n");
    assert!(text(&repo, ".opencode/plugins/codegraph.js").contains("DENIED = 3"));
}

#[test]
fn what_the_user_had_is_left_alone() {
    let repo = project();
    repo.write(
        ".mcp.json",
        r#"{"mcpServers": {"codegraph": {"command": "git", "args": ["codegraph", "serve"]}}}"#,
    );
    fs::create_dir(repo.path(".claude")).unwrap();
    round_trip(&repo, "claude", || {
        assert!(wire(&repo, "claude").contains("keeps the server, which you wrote"))
    });
    assert!(unwire(&repo, "claude").contains("nothing to unwire"));

    repo.write(
        "../home/.puzldai/trusted-dirs.json",
        json!({ "trusted": [repo.root()], "denied": [] }).to_string(),
    );
    round_trip(&repo, "droid", || {});
    repo.write(".clinerules/hooks/PreToolUse", "#!/bin/sh\nlint\n");
    round_trip(&repo, "cline", || {
        assert!(text(&repo, ".cline/hooks/PreToolUse").contains("guard cline"))
    });
}

#[test]
fn a_clone_can_unwire_what_was_committed() {
    let repo = project();
    ["claude", "codex", "cursor", "opencode"].iter().for_each(|client| drop(wire(&repo, client)));
    repo.commit();
    let clone = repo.cloned(&["--config", "core.autocrlf=true"]);
    ["claude", "codex", "cursor", "opencode"]
        .iter()
        .for_each(|client| drop(unwire(&clone, client)));
    clone.commit();
    assert_eq!(clone.git(&["ls-files"]), "shop.py\n");
}

#[test]
fn two_projects_share_the_settings_of_the_user() {
    let repo = project();
    repo.write("../other/root/a.py", "");
    repo.write("../home/.codeium/windsurf/mcp_config.json", "{ \"mcpServers\": { } }");
    let (before, other) = (state(&repo), ["wire", "windsurf", "-C", "../other/root"]);
    wire(&repo, "windsurf");
    run(&repo, &other).success();
    let count = || {
        settings(&repo, "../home/.codeium/windsurf/mcp_config.json")["mcpServers"]
            .as_object()
            .unwrap()
            .len()
    };
    assert_eq!(count(), 2);
    unwire(&repo, "windsurf");
    assert_eq!(count(), 1);
    run(&repo, &[&other[..], &["--unwire"]].concat()).success();
    assert_state(&repo, &before);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let repo = project();
    let set_mode = |path, mode| {
        fs::set_permissions(repo.path(path), fs::Permissions::from_mode(mode)).unwrap()
    };
    repo.write("../dotfiles/mcp.json", "{}\n");
    set_mode("../dotfiles/mcp.json", 0o600);
    symlink("../dotfiles/mcp.json", repo.path(".mcp.json")).unwrap();
    symlink("AGENTS.md", repo.path("CLAUDE.md")).unwrap();
    round_trip(&repo, "claude", || {
        assert!(
            text(&repo, "../dotfiles/mcp.json").contains("codegraph")
                && repo.path("CLAUDE.md").is_symlink()
        );
        assert_eq!(repo.path(".mcp.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    });

    repo.write("../home/.profile", "umask 022\n");
    symlink("../home/.profile", repo.path("GEMINI.md")).unwrap();
    set_mode("../dotfiles/mcp.json", 0o400);
    let before = state(&repo);
    repo.assert_fails(&["wire", "gemini"], 2, "another kind of file");
    repo.assert_fails(&["wire", "claude"], 2, "read-only");
    assert_state(&repo, &before);
}

#[test]
fn doctor_gives_each_problem_its_fix() {
    let repo = project();
    let assert_problem = |problem: &str, fix: &str| {
        let outcome = run(&repo, &["doctor", "--json"]);
        let diagnosis: Value = serde_json::from_str(&outcome.stdout).unwrap();
        let has = |check: &Value, field: &str, part: &str| {
            check[field].as_str().unwrap_or("").contains(part)
        };
        let mut problems = diagnosis["checks"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|check| check["status"] == "problem");
        assert!(
            problems.any(|check| has(check, "message", problem) && has(check, "fix", fix)),
            "{outcome:#?}"
        );
        assert_eq!(outcome.code, Some(1));
    };
    let fresh = run(&repo, &["doctor"]).success();
    assert!(
        fresh.starts_with("0 problems\nok      index: 1 symbol")
            && fresh.contains("no client is wired"),
        "{fresh}"
    );

    repo.ok(&["install-hooks"]);
    fs::remove_file(repo.path(".git/hooks/post-merge")).unwrap();
    assert_problem("post-merge", "install-hooks");
    repo.ok(&["install-hooks"]);

    wire(&repo, "claude");
    fs::remove_file(repo.path(".mcp.json")).unwrap();
    assert_problem(".mcp.json lacks the server", "wire claude");
    repo.write(".mcp.json", "{");
    assert_problem("claude: .mcp.json:1: this is not JSON", "repair");
    repo.write(".mcp.json", "{\"a\": 1,}");
    assert_problem("a trailing comma keeps the client from loading .mcp.json", "remove");
    repo.write(".mcp.json", "{}");
    repo.write(".claude/settings.local.json", r#"{"disableAllHooks": true}"#);
    assert!(wire(&repo, "claude").contains("warning: `disableAllHooks`"));
    assert_problem("turns hooks off", "remove");
    fs::remove_file(repo.path(".claude/settings.local.json")).unwrap();

    wire(&repo, "windsurf");
    edit(
        &repo,
        "../home/.codeium/windsurf/mcp_config.json",
        "\"command\": \"",
        "\"command\": \"/moved",
    );
    assert_problem("out of date", "wire windsurf");
    wire(&repo, "windsurf");

    repo.write(".consurg.yaml", "version: 1\nworking_set: [\n");
    assert_problem(".consurg.yaml", "");
    repo.write(".consurg.yaml", "version: 1\n");
    assert_problem("blocks every file", "scope add");
    repo.write(".consurg.yaml", "version: 1\nworking_set: [shop.py]\n");
    assert!(run(&repo, &["doctor"]).success().contains("is on, with 1 pattern"));

    let lost = Outcome::of(repo.command(BINARY).env("PATH", "").arg("doctor"));
    assert!(
        lost.code == Some(1) && lost.stdout.contains("problem PATH: git-codegraph is not on it"),
        "{lost:#?}"
    );
}
