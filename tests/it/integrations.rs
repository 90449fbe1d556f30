//! What other programs take from this repository: the plugins, the hook for pre-commit and the GitHub Action.
//! Whether the clients accept the plugins is for `tests/check-clients`.

use std::fs;
use std::path::{Path, PathBuf};

use expect_test::expect_file;
use serde_json::{Value, json};

use crate::repo::{Repo, function};

fn own(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn json_in(path: PathBuf) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// `UPDATE_EXPECT=1` writes the hooks and the skills.
#[test]
fn the_plugins_hold_what_wire_writes() {
    let repo = Repo::with(&[("shop.py", &function("pay"))]);
    for (client, settings, manifest, hooks) in [
        (
            "claude",
            ".claude/settings.json",
            "plugin/.claude-plugin/plugin.json",
            "plugin/hooks/claude.json",
        ),
        (
            "codex",
            ".codex/hooks.json",
            "plugin/.codex-plugin/plugin.json",
            "plugin/hooks/codex.json",
        ),
        ("gemini", ".gemini/settings.json", "gemini-extension.json", "hooks/hooks.json"),
    ] {
        repo.ok(&["wire", client]);
        let wired = json!({ "hooks": json_in(repo.path(settings))["hooks"] });
        expect_file![own(hooks)].assert_eq(&format!("{wired:#}\n"));

        let (manifest, servers) = (json_in(own(manifest)), json_in(repo.path(".mcp.json")));
        for field in ["/mcpServers/codegraph/command", "/mcpServers/codegraph/args"] {
            assert_eq!(manifest.pointer(field), servers.pointer(field), "{client}");
        }
        assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"), "{client}");
    }

    let purpose = "Find code, get what an edit needs and see what it broke, in few tokens. \
                   Use it before you read, search, edit, rename or delete source code in a git repository.";
    let rules = include_str!("../../src/agent/wire/rules.md");
    let skill = format!("---\nname: codegraph\ndescription: {purpose}\n---\n\n{rules}");
    for path in ["plugin/skills/codegraph/SKILL.md", "skills/codegraph/SKILL.md"] {
        expect_file![own(path)].assert_eq(&skill);
    }
}

#[cfg(unix)]
mod checks {
    use super::*;
    use crate::repo::{BINARY, Outcome};

    const CALLER: &str = "from shop import pay\n\npay()\n";

    fn run(repo: &Repo, program: &str, arguments: &[&str]) -> Outcome {
        let directory = Path::new(BINARY).parent().unwrap().display();
        let path = format!("{directory}:{}", std::env::var("PATH").unwrap());
        Outcome::of(repo.command(program).env("PATH", path).args(arguments))
    }

    #[test]
    fn the_command_for_pre_commit_refuses_only_a_commit_that_breaks() {
        let repo = Repo::with(&[("shop.py", &function("pay")), ("till.py", CALLER)]);
        let hooks = fs::read_to_string(own(".pre-commit-hooks.yaml")).unwrap();
        let entry = hooks.lines().find_map(|line| line.strip_prefix("  entry: ")).unwrap();
        repo.write(".git/hooks/pre-commit", format!("#!/bin/sh\n{entry}\n"));
        run(&repo, "chmod", &["+x", ".git/hooks/pre-commit"]).success();

        // With `--all`, git stages into a file of its own.
        repo.write("shop.py", function("settle"));
        let refused = run(&repo, "git", &["commit", "--all", "-m", "Rename"]);
        assert!(refused.code == Some(1) && refused.stderr.contains("till.py"), "{refused:#?}");

        repo.write("till.py", CALLER.replace("pay", "settle"));
        run(&repo, "git", &["commit", "--all", "-m", "Rename"]).success();
    }

    #[test]
    fn the_action_annotates_each_broken_line_and_obeys_no_file_name() {
        let repo = Repo::with(&[("shop.py", &function("pay")), ("50%,\n::stop.py", CALLER)]);
        let annotate = |base| run(&repo, own(".github/annotate").to_str().unwrap(), &[base]);
        repo.write("shop.py", "def pay(cents):\n    pass\n");
        repo.commit();

        assert_eq!(annotate("HEAD").success(), "");
        let Outcome { code, stdout, .. } = annotate("HEAD~");
        let start = "::error file=50%25%2C%0A%3A%3Astop.py,line=3,title=Broken::";
        assert!(
            code == Some(1) && stdout.starts_with(start) && stdout.lines().count() == 1,
            "{stdout}"
        );

        for (base, hint) in [("000000", "Set the input `base`"), ("--help", "fetch-depth: 0")] {
            let Outcome { code, stdout, .. } = annotate(base);
            assert!(
                code == Some(2) && stdout.contains(hint) && stdout.lines().count() == 1,
                "{stdout}"
            );
        }
    }
}
