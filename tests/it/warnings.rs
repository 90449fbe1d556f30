//! A warning that bears on an answer stands in that answer.

use serde_json::{Value, json};

use crate::mcp::{call, connect};
use crate::repo::{BINARY, Outcome, Repo};

const LEFT_OUT: &str = "files whose content is not in this clone are left out";

const QUERIES: [&str; 17] = [
    "edit-context f",
    "check f",
    "search f",
    "ask core",
    "outline core",
    "show f",
    "grep def",
    "refs f",
    "refs f --at HEAD",
    "impact f",
    "changes",
    "report",
    "inspect f",
    "flow g f",
    "audit",
    "conflicts HEAD HEAD",
    "index",
];

/// A clone that lacks the one file outside `core`.
fn partial_clone() -> Repo {
    let origin = Repo::with(&[
        ("core/a.py", "def f(): ...\ndef g(): f()\n"),
        ("far/b.py", "def unseen(): ...\n"),
    ]);
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    let clone = origin.cloned(&["--sparse", "--filter=blob:none"]);
    let fetching = Outcome::of(clone.command("git").args(["sparse-checkout", "set", "core"]));
    assert_eq!(fetching.code, Some(0), "{fetching:#?}");
    clone
}

fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

fn warnings_of(repo: &Repo, command: &str) -> String {
    let outcome = repo.run(&words(&format!("{command} --json")));
    serde_json::from_str::<Value>(&outcome.stdout).expect(&outcome.stderr)["warnings"].to_string()
}

#[test]
fn every_query_says_once_what_its_view_lacks() {
    let repo = partial_clone();
    for command in QUERIES.into_iter().chain(["status"]) {
        let outcome = repo.run(&words(command));
        assert_eq!(
            outcome.stdout.matches(&format!("\nwarning: {LEFT_OUT}")).count(),
            1,
            "{command}: {outcome:#?}"
        );
        assert_eq!(warnings_of(&repo, command).matches(LEFT_OUT).count(), 1, "{command}");
    }
    repo.assert_fails(&["refs", "unseen"], 1, &format!("hint: {LEFT_OUT}"));

    let merged = Outcome::of(repo.command("sh").args(["-c", r#""$0" search f 2>&1"#, BINARY]));
    assert_eq!(merged.success().matches(&format!("warning: {LEFT_OUT}")).count(), 1);
}

#[test]
fn a_table_stays_a_table() {
    let repo = partial_clone();
    let table = repo.run(&["export", "symbols"]);
    assert!(!table.stdout.contains("warning") && table.stderr.contains(LEFT_OUT), "{table:#?}");
    assert!(warnings_of(&repo, "export symbols").contains(LEFT_OUT));
}

#[tokio::test]
async fn tools_warn_too() {
    let repo = partial_clone();
    let client = connect(&repo, &[]).await;
    for tool in ["search_symbols", "get_architecture_map", "analyze_changes", "search_symbols"] {
        let answer = call(&client, tool, json!({})).await.unwrap();
        assert!(answer.contains(LEFT_OUT), "{tool}: {answer}");
    }
}

#[test]
fn no_budget_is_exceeded_and_none_hides_the_warning() {
    let repo = partial_clone();
    for format in ["", " --json"] {
        let mut answered = 0;
        for budget in (10..200).step_by(12) {
            let Outcome { code, stdout, stderr } =
                repo.run(&words(&format!("search f --budget {budget}{format}")));
            if code == Some(2) {
                assert!(
                    answered == 0 && stderr.contains(&format!("a budget of {budget} is too small")),
                    "{stderr}"
                );
                continue;
            }
            answered += 1;
            assert!(
                stdout.contains(LEFT_OUT) || stdout.contains("warning: 1 warning not shown"),
                "{stdout}"
            );
            assert!(
                tiktoken_rs::cl100k_base_singleton().count_ordinary(&stdout) <= budget,
                "{stdout}"
            );
        }
        assert!(answered > 5, "{answered}");
    }
}

#[test]
fn a_broken_manifest_is_named_by_whatever_follows_edges() {
    let source = "export class A {}\nexport function f(x) {}\nexport function g() { f(1); }\n";
    let repo = Repo::with(&[("tsconfig.json", "{ \"compilerOptions\": "), ("a.ts", source)]);
    for command in
        ["report", "audit", "changes", "flow g f", "impls A", "conflicts HEAD HEAD", "refs f"]
    {
        let outcome = repo.run(&words(command));
        assert_eq!(
            outcome.stdout.matches("warning: tsconfig.json is a broken").count(),
            1,
            "{command}: {outcome:#?}"
        );
        assert!(warnings_of(&repo, command).contains("tsconfig.json is a broken"), "{command}");
    }
}

#[test]
fn a_repair_leaves_the_answer_as_it_was() {
    let repo = Repo::with(&[("a.py", "def f(): ...\n")]);
    let before = repo.ok(&["search", "f"]);
    repo.cache_files("segment")
        .iter()
        .for_each(|segment| std::fs::write(segment, "damaged").unwrap());

    let after = repo.run(&["search", "f"]);
    assert!(after.stdout == before && after.stderr.contains("the cache was damaged"), "{after:#?}");
}
