//! The graph in git: what is written, that git accepts it, and that no blob is parsed twice.

use std::fs;

use crate::repo::{BINARY, Outcome, Repo, function, project};

#[test]
fn indexing_leaves_the_repository_clean_and_sound() {
    // Few objects are written loose, and many as one pack.
    for (count, new_packs) in [(4, 0), (150, 1)] {
        let repo = project(count);
        let git_files =
            || [".git/index", ".git/config"].map(|path| fs::read(repo.path(path)).unwrap());
        let before = git_files();
        assert_eq!(repo.index(), (count as u64, 0));
        assert_eq!(git_files(), before);
        assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
        assert_eq!(fs::read_dir(repo.path(".git/objects/pack")).unwrap().count(), 2 * new_packs);
        repo.assert_sound(&[]);
        let refs = repo.git(&[
            "for-each-ref",
            "--format=%(objecttype) %(refname:lstrip=-1)",
            "refs/codegraph",
        ]);
        assert_eq!(refs, "commit local\n");
        assert_eq!(repo.index(), (0, count as u64));
    }
}

#[test]
fn a_snapshot_depends_on_neither_threads_nor_uncommitted_work() {
    let origin = project(150);
    let snapshot_with = |repo: &Repo, threads: &str| {
        Outcome::of(repo.command(BINARY).arg("index").env("RAYON_NUM_THREADS", threads)).success();
        repo.snapshot()
    };
    let busy = origin.cloned(&[]);
    busy.write("wide/m0.py", function("edited"));
    busy.write("untracked.py", function("untracked"));
    busy.write(".codegraphignore", "deep\n");
    assert_eq!(snapshot_with(&origin.cloned(&[]), "1"), snapshot_with(&busy, "7"));
}

#[test]
fn uncommitted_content_never_becomes_an_object() {
    let repo = project(2);
    repo.write("wide/m0.py", function("confidential"));
    repo.assert_symbols(&["confidential"], &[]);
    let objects = repo.git(&["cat-file", "--batch-all-objects", "--batch"]);
    assert!(objects.contains(".facts") && !objects.contains("confidential"));
}

#[test]
fn the_cache_is_rebuilt_from_git_without_parsing() {
    let repo = project(150);
    let before = repo.export();
    repo.delete_cache();
    repo.git(&["gc", "-q", "--prune=now"]);
    assert_eq!(repo.index(), (0, 150));
    assert_eq!(repo.export(), before);
}

#[test]
fn a_commit_parses_only_its_new_blobs_and_an_old_one_nothing() {
    let repo = project(40);
    repo.index();
    repo.write("wide/m0.py", function("edited"));
    repo.git(&["mv", "deep/d1", "moved"]);
    repo.commit();
    assert_eq!(repo.index(), (1, 39));
    for revision in ["HEAD~", "main"] {
        repo.git(&["checkout", "-q", revision]);
        assert_eq!(repo.index(), (0, 40));
        repo.delete_cache();
        assert_eq!(repo.index(), (0, 40));
    }
    repo.assert_symbols(&["edited"], &["f0"]);
}

#[test]
fn with_no_cache_a_new_commit_starts_from_the_nearest_snapshot() {
    let repo = project(40);
    repo.index();
    repo.delete_cache();
    repo.write("wide/m0.py", function("edited"));
    repo.git(&["mv", "deep/d1", "moved"]);
    repo.commit();
    assert_eq!(repo.index(), (1, 39));
    assert_eq!(repo.snapshot(), repo.cloned(&[]).snapshot());
}

#[test]
fn a_one_file_commit_rewrites_one_shard() {
    let repo = project(150);
    let before = repo.snapshot();
    repo.write("wide/m0.py", function("edited"));
    assert_eq!(repo.index(), (1, 149));
    repo.commit();
    assert_eq!(repo.index(), (0, 150), "the edit was parsed before it was committed");
    let changed = repo.git(&["diff-tree", "-r", "--name-only", &before, &repo.snapshot()]);
    assert!(changed.starts_with("wide.d/") && changed.lines().count() == 1, "{changed}");
}

#[test]
fn force_parses_everything_to_the_same_snapshot() {
    let repo = project(6);
    let before = repo.snapshot();
    let forced = repo.json(&["index", "--force"]);
    assert_eq!(
        (forced["parsed"].as_u64(), forced["snapshot"].as_str()),
        (Some(6), Some(before.as_str()))
    );
}

#[test]
fn names_that_git_treats_specially_do_not_upset_it() {
    let paths = ["a.py", "a/b.py", "a.b/c.py", "0.facts/d.py", "a.d/e.py", "sp ace/é.py"];
    let repo = Repo::with(&paths.map(|path| (path, "x = 1\n")));
    assert_eq!(repo.index(), (6, 0));
    repo.assert_sound(&[]);
    repo.delete_cache();
    assert_eq!(repo.index(), (0, 6));
}
