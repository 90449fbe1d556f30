//! What earlier versions wrote, frozen in `fixtures/formats`, is opened by this one. Never write those files again.

use std::fs;

use expect_test::expect;

use crate::repo::Repo;

/// The versions of the graph's refs that have a bundle.
const VERSIONS: [u32; 2] = [1, 2];

/// How many files of a bundle's `main` each version reads.
const SOURCES: u64 = 4;

fn fixture(name: &str) -> String {
    format!("{}/fixtures/formats/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A repository with these refs of a bundle, and its `main` checked out.
fn unbundled(version: u32, refs: &[&str]) -> Repo {
    let (repo, bundle) = (Repo::empty(), fixture(&format!("v{version}.bundle")));
    for name in refs.iter().chain(&["refs/heads/*"]) {
        repo.git(&["fetch", "-q", "--update-head-ok", &bundle, &format!("{name}:{name}")]);
    }
    repo.git(&["reset", "-q", "--hard"]);
    repo
}

fn restore(repo: &Repo, name: &str, path: &str) {
    repo.write(path, fs::read(fixture(name)).unwrap());
}

/// The version that this program writes, and the graph that it makes of a bundle's source with no help.
fn fresh(version: u32) -> (u32, String) {
    let repo = unbundled(version, &[]);
    let graph = repo.export();
    let own = repo.local_ref().split('/').nth(2).unwrap()[1..].parse().unwrap();
    (own, graph)
}

const MOVED_ON: &str =
    "the same version stores other bytes now: raise EXTRACTOR_VERSION or LAYOUT_CHANGES";

#[test]
fn a_local_snapshot_is_used_by_its_own_version_and_rebuilt_unasked_by_later_ones() {
    for version in VERSIONS {
        let (repo, (own, graph)) = (unbundled(version, &["refs/codegraph/*"]), fresh(version));
        let stored = || repo.git(&["for-each-ref", &format!("refs/codegraph/v{version}/local")]);
        let (before, first) = (stored(), repo.run(&["index", "--json"]));
        assert_eq!(first.stderr, "", "{MOVED_ON}");
        let totals: serde_json::Value = serde_json::from_str(&first.success()).unwrap();
        assert_eq!(totals["parsed"], if version == own { 0 } else { SOURCES }, "{MOVED_ON}");
        assert_eq!(repo.run(&["verify", "--all"]).code, Some(0), "{MOVED_ON}");
        assert_eq!(
            (repo.export(), stored()),
            (graph, if version == own { before } else { String::new() })
        );
    }
}

#[test]
fn a_published_chain_is_fetched_by_its_own_version_and_passed_over_by_later_ones() {
    for version in VERSIONS {
        let (remote, (own, graph)) = (unbundled(version, &["refs/codegraph/*"]), fresh(version));
        let clone = remote.cloned(&[]);
        if version == own {
            assert_eq!(clone.json(&["fetch"])["fetched"], SOURCES, "{MOVED_ON}");
        } else {
            clone.assert_fails(&["fetch"], 1, &format!("has the older format {version}"));
        }
        assert_eq!(clone.export(), graph);
    }
}

#[test]
fn notes_are_read_and_added_to() {
    let repo = unbundled(2, &["refs/notes/*"]);
    repo.ok(&["note", "append", "-m", "Später."]);
    expect![[r#"
        tax.py: a note of 1 line
        > Prices are whole cents.
        project notes: 2 lines
        > Run the tests with make check.
        > Später.
    "#]]
    .assert_eq(&(repo.ok(&["note", "get", "tax.py"]) + &repo.ok(&["note"])));
}

#[test]
fn imported_edges_still_apply() {
    let repo = unbundled(2, &[]);
    restore(&repo, "precise", ".git/codegraph/precise");
    let edges = repo.ok(&["export", "edges"]);
    let precise: Vec<_> = edges.lines().filter(|row| row.contains("precise")).collect();
    let places =
        precise.iter().map(|row| row.split('\t').take(5).collect::<Vec<_>>().join(" ") + "\n");
    expect![[r#"
        checkout.py 1 Invoice invoice.py 4
        checkout.py 4 Invoice invoice.py 4
        checkout.py 5 amount_due invoice.py 5
        guess.ts 2 Disc guess.ts 1
        guess.ts 2 area guess.ts 1
        invoice.py 1 tax_on tax.py 4
        invoice.py 6 tax_on tax.py 4
        tax.py 6 RATES tax.py 1
    "#]]
    .assert_eq(&places.collect::<String>());
}

#[test]
fn the_log_of_savings_is_summed_up() {
    let repo = unbundled(2, &[]);
    restore(&repo, "savings.log", ".git/codegraph/savings.log");
    let savings = repo.json(&["savings"]);
    let row = |row: &serde_json::Value| {
        format!("{} {} {} {}\n", row["operation"], row["calls"], row["served"], row["baseline"])
    };
    expect![[r#"
        "show" 2 82 82
        "refs" 1 52 null
    "#]]
    .assert_eq(&savings["operations"].as_array().unwrap().iter().map(row).collect::<String>());
}

#[test]
fn a_scope_file_gives_the_same_tiers() {
    let repo = unbundled(2, &[]);
    restore(&repo, "scope.yaml", ".consurg.yaml");
    let why = repo.run(&[
        "scope",
        "why",
        "--json",
        "tax.py",
        "invoice.py",
        "checkout.py",
        "guess.ts",
        "other.py",
    ]);
    let why: serde_json::Value = serde_json::from_str(&why.stdout).unwrap();
    let tiers: Vec<_> = why["paths"]
        .as_array()
        .unwrap()
        .iter()
        .map(|path| path["tier"].as_str().unwrap())
        .collect();
    assert_eq!(tiers, ["read-write", "read-only", "signatures", "existence", "blocked"]);
    assert_eq!(why["active"], true);
}

#[test]
fn settings_still_take_effect() {
    let remote = unbundled(2, &[]);
    let repo = remote.cloned(&[]);
    restore(&repo, "settings.gitconfig", "../home/.gitconfig");
    assert!(repo.json(&["push"])["ref"].as_str().unwrap().starts_with("refs/heads/graph/"));
    assert!(repo.ok(&["run", "--", "git", "version"]).contains("git version"));
    assert!(!repo.path(".git/codegraph/savings.log").exists());

    let read = serde_json::json!({ "tool_name": "Read", "tool_input": { "file_path": repo.path("tax.py") } });
    repo.write("../call.json", read.to_string());
    let mut guard = repo.command(crate::repo::BINARY);
    let denial = guard
        .args(["guard", "claude"])
        .stdin(fs::File::open(repo.path("../call.json")).unwrap())
        .output();
    assert!(
        String::from_utf8_lossy(&denial.unwrap().stdout).contains("over the 5 that are read whole")
    );
}

#[test]
fn wiring_is_upgraded_and_can_then_be_taken_out() {
    let repo = unbundled(2, &[]);
    repo.git(&["checkout", "-q", "wired"]);
    restore(&repo, "wiring.json", ".git/codegraph-wiring.json");
    for (client, file, current) in [
        ("claude", ".claude/settings.json", "guard claude; exit 0"),
        ("codex", ".codex/hooks.json", "after-edit codex"),
        ("opencode", ".opencode/plugins/codegraph.js", "export default"),
    ] {
        repo.ok(&["wire", client]);
        let text = fs::read_to_string(repo.path(file)).unwrap();
        assert!(text.contains(current) && text.matches("guard c").count() <= 1, "{text}");
        repo.ok(&["wire", client, "--unwire"]);
    }
    repo.commit();
    assert_eq!(repo.git(&["diff", "HEAD~2", "HEAD"]), "");
}

#[test]
fn wiring_and_hooks_are_taken_out_without_a_trace() {
    let repo = unbundled(2, &[]);
    repo.git(&["checkout", "-q", "wired"]);
    restore(&repo, "wiring.json", ".git/codegraph-wiring.json");
    for client in ["claude", "codex", "opencode"] {
        repo.ok(&["wire", client, "--unwire"]);
    }
    repo.commit();
    assert_eq!(repo.git(&["diff", "HEAD~2", "HEAD"]), "");
    assert!(!repo.path(".git/codegraph-wiring.json").exists());

    restore(&repo, "post-commit", ".git/hooks/post-commit");
    repo.ok(&["install-hooks", "--uninstall"]);
    assert_eq!(
        fs::read_to_string(repo.path(".git/hooks/post-commit")).unwrap(),
        "#!/bin/sh\necho committed\n"
    );
}
