//! `gc` frees what is ours and old, and nothing else.

use std::fs;

use crate::repo::{Repo, function, project};

fn commit_and_index(repo: &Repo, count: usize) {
    for number in 0..count {
        repo.write("wide/m0.py", function(&format!("version_{number}")));
        repo.commit();
        repo.index();
    }
}

fn objects(repo: &Repo) -> String {
    repo.git(&["cat-file", "--batch-all-objects", "--batch-check"])
}

#[test]
fn gc_keeps_recent_commits_and_worktree_heads_and_deletes_the_rest() {
    let repo = project(150);
    let first = repo.snapshot();
    commit_and_index(&repo, 1);
    repo.git(&[
        "worktree",
        "add",
        "-q",
        "--detach",
        "../linked",
        &repo.git(&["commit-tree", "-m", "root", "HEAD^{tree}"])[..40],
    ]);
    repo.write("wide/m2.py", function("later"));
    commit_and_index(&repo, 18);
    repo.write("../draft", "the user's own unreachable blob");
    let draft = repo.git(&["hash-object", "-w", "../draft"]);
    let expected = repo.export();

    let collected = repo.json(&["gc"]);
    assert_eq!([&collected["kept_snapshots"], &collected["dropped_snapshots"]], [17, 3]);
    assert!(!objects(&repo).contains(&first), "it lay in a pack of ours");
    assert_eq!(repo.git(&["fsck", "--strict", "--no-progress"]), format!("dangling blob {draft}"));
    for directory in [".", "../linked"] {
        repo.delete_cache();
        assert_eq!(repo.json(&["-C", directory, "index"])["parsed"], 0);
    }
    assert_eq!(repo.export(), expected);
}

#[test]
fn snapshots_stay_few_without_any_gc() {
    let repo = project(2);
    commit_and_index(&repo, 66);
    assert_eq!(repo.git(&["ls-tree", &repo.local_ref()]).lines().count(), 17);
    repo.assert_sound(&[]);
}

#[test]
fn gc_all_leaves_no_trace() {
    let remote = project(150).cloned(&["--bare"]);
    remote.cloned(&[]).ok(&["push"]);
    let repo = remote.cloned(&[]);
    let before = (objects(&repo), repo.paths_in(".git"));
    for command in ["fetch", "install-hooks"] {
        repo.ok(&[command]);
    }
    repo.ok(&["gc", "--all"]);
    // Git makes this file whenever it deletes a ref, and keeps the directories of loose objects.
    let paths = repo
        .paths_in(".git")
        .into_iter()
        .filter(|path| !before.1.contains(path) && !path.ends_with("packed-refs"));
    let left: Vec<_> = paths
        .filter(|path| path.is_file() || !path.starts_with(repo.path(".git/objects")))
        .collect();
    assert_eq!((objects(&repo), left), (before.0, Vec::new()));
    repo.assert_sound(&[]);
    assert_eq!(repo.index(), (150, 0));
}

#[test]
fn objects_that_the_user_has_a_use_for_are_spared() {
    let repo = project(6);
    let snapshot = repo.snapshot();
    repo.write("committed.bin", repo.blob(&format!("{snapshot}:wide.d/0.facts")));
    repo.commit();
    repo.write("staged.bin", repo.blob(&format!("{snapshot}:deep.d/d1.d/0.facts")));
    repo.git(&["add", "-A"]);
    assert_ne!(repo.json(&["gc", "--all"])["deleted_objects"], 0);
    repo.assert_sound(&[]);
}

#[test]
fn fsck_is_silent_after_gc_however_the_commit_graph_was_written() {
    let writers: [&[&str]; 3] = [
        &["commit-graph", "write", "--reachable"],
        &["commit-graph", "write", "--reachable", "--split"],
        &["gc", "-q"],
    ];
    for writer in writers {
        let repo = project(6);
        repo.index();
        repo.git(writer);
        commit_and_index(&repo, 2);
        let users = repo.git(&["rev-list", "--objects", "--branches"]).lines().count();

        repo.ok(&["gc"]);
        repo.assert_sound(&[]);

        repo.git(writer);
        repo.ok(&["gc", "--all"]);
        repo.assert_sound(&[]);
        assert_eq!(objects(&repo).lines().count(), users, "{writer:?}");
        assert!(repo.path(".git/objects/info/commit-graph").exists());
    }
}

#[test]
fn a_commit_stays_while_the_commit_graph_cannot_be_rid_of_it() {
    let repo = project(6);
    repo.index();
    repo.git(&["commit-graph", "write", "--reachable"]);
    repo.write(".git/objects/info/commit-graph.lock", "");
    repo.ok(&["gc", "--all"]);
    repo.assert_sound(&["--no-dangling"]);
}

#[test]
fn a_pack_that_is_copied_keeps_what_the_user_no_longer_reaches() {
    let repo = project(6);
    repo.index();
    let abandoned = repo.git(&["commit-tree", "-m", "abandoned", "HEAD^{tree}"]);
    repo.git(&["repack", "-qad", "--keep-unreachable"]);
    repo.ok(&["gc", "--all"]);
    assert_eq!(
        repo.git(&["fsck", "--strict", "--no-progress"]),
        format!("dangling commit {abandoned}")
    );
}

#[test]
fn a_pack_that_git_has_listed_elsewhere_stays() {
    let repo = project(150);
    repo.index();
    repo.git(&["multi-pack-index", "write"]);
    repo.ok(&["gc", "--all"]);
    repo.assert_sound(&["--no-dangling"]);
}

#[test]
fn gc_forgets_uncommitted_edits_and_older_versions() {
    let repo = project(2);
    repo.write("draft.py", function("confidential"));
    repo.index();
    fs::remove_file(repo.path("draft.py")).unwrap();
    repo.index();
    repo.write(".git/codegraph/v0.1/lock", "");
    repo.git(&["update-ref", "refs/codegraph/v0/local", &repo.local_ref()]);
    let is_cached = || {
        repo.cache_files("segment")
            .iter()
            .any(|path| String::from_utf8_lossy(&fs::read(path).unwrap()).contains("confidential"))
    };
    assert!(is_cached());
    repo.ok(&["gc"]);
    assert!(!is_cached() && !repo.path(".git/codegraph/v0.1").exists());
    assert_eq!(
        (repo.git(&["for-each-ref", "refs/codegraph"]).lines().count(), repo.index()),
        (1, (0, 2))
    );
}

#[test]
fn what_the_first_release_left_is_rebuilt_and_reclaimed_by_the_first_query() {
    let repo = project(6);
    let expected = (repo.snapshot(), repo.export());
    let cache = repo.json(&["status"])["cache"].as_str().unwrap().to_owned();
    repo.replace_shard("wide.d/0.facts", b"a shard in the first format");
    let (own, old_shard) = (repo.local_ref(), repo.git(&["hash-object", "../blob"]));
    for old in ["refs/codegraph/v1/local", "refs/codegraph/v1/shared"] {
        repo.git(&["update-ref", old, &own]);
    }
    repo.git(&["update-ref", "-d", &own]);
    fs::rename(cache, repo.path(".git/codegraph/v1.1")).unwrap();
    let old_refs = || repo.git(&["for-each-ref", "refs/codegraph/v1"]);

    let rebuilt = repo.run(&["search", "f0"]);
    assert!(rebuilt.stdout.contains("wide/m0.py") && rebuilt.stderr.is_empty(), "{rebuilt:?}");
    assert!(old_refs().is_empty() && !repo.path(".git/codegraph/v1.1").exists());
    assert!(!objects(&repo).contains(old_shard.trim()));
    assert_eq!((repo.snapshot(), repo.export()), expected);
    repo.delete_cache();
    assert_eq!(repo.index(), (0, 6));
    repo.assert_sound(&["--no-dangling"]);
}

#[test]
fn an_upgrade_spares_what_the_user_stored_and_what_later_versions_did() {
    let repo = project(2);
    repo.ok(&["note", "append", "-m", "Prices are cents."]);
    repo.git(&["config", "codegraph.remoteRefPrefix", "refs/heads/codegraph"]);
    repo.index();
    for name in ["refs/codegraph/v1/local", "refs/codegraph/v999/local", "refs/codegraph/v1/mine"] {
        repo.git(&["update-ref", name, "HEAD"]);
    }
    let precise =
        fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/formats/precise")).unwrap();
    repo.write(".git/codegraph/precise", &precise);
    repo.write(".git/codegraph/v1.1/lock", "");
    repo.write(".git/codegraph/v999.1/lock", "");
    let others =
        || repo.git(&["for-each-ref"]).lines().filter(|line| !line.ends_with("v1/local")).count();
    let before = (others(), repo.git(&["config", "--list"]), repo.ok(&["note"]));

    repo.index();
    assert_eq!(repo.git(&["for-each-ref", "refs/codegraph/v1/local"]), "");
    assert!(
        !repo.path(".git/codegraph/v1.1").exists() && repo.path(".git/codegraph/v999.1").exists()
    );
    assert_eq!((others(), repo.git(&["config", "--list"]), repo.ok(&["note"])), before);
    assert_eq!(fs::read(repo.path(".git/codegraph/precise")).unwrap(), precise);
    repo.assert_sound(&[]);
}

#[test]
fn a_killed_gc_leaves_git_sound_and_the_next_answer_right() {
    let origin = project(150);
    let expected = (origin.snapshot(), origin.export());
    origin.git(&["checkout", "-q", "--orphan", "old"]);
    commit_and_index(&origin, 1);
    let with_litter = || {
        let clone = origin.cloned(&[]);
        clone.index();
        clone.git(&["checkout", "-q", "main"]);
        clone.git(&["branch", "-qD", "old"]);
        clone.index();
        clone
    };
    Repo::kill_at_many_points(&["gc"], with_litter, |clone| {
        clone.delete_cache();
        assert_eq!(clone.index(), (0, 150));
        assert_eq!((clone.snapshot(), clone.export()), expected);
    });
}
