//! The hooks and `watch` index ahead of queries, and leave the user's hooks working.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use crate::repo::{BINARY, Outcome, Repo, function, project};

/// Runs git where its hooks find the binary.
fn git(repo: &Repo, arguments: &[&str]) {
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    Outcome::of(repo.command("git").env("PATH", path).args(arguments)).success();
}

fn commit(repo: &Repo, name: &str) {
    repo.write(&format!("{name}.py"), function(name));
    repo.git(&["add", "-A"]);
    git(repo, &["commit", "-qm", name, &format!("{name}.py")]);
}

/// Waits, without running the binary, until the graph of `revision` is stored.
#[track_caller]
fn await_snapshot(repo: &Repo, revision: &str) {
    let tree = repo.git(&["rev-parse", &format!("{revision}^{{tree}}")]);
    let is_stored = || {
        Outcome::of(repo.command("git").args(["ls-tree", &repo.local_ref()]))
            .stdout
            .contains(tree.trim())
    };
    assert!(eventually(is_stored), "{revision} was not indexed");
}

fn eventually(holds: impl Fn() -> bool) -> bool {
    (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        holds()
    })
}

fn script(repo: &Repo, path: &str, text: &str, mode: u32) {
    repo.write(path, text);
    fs::set_permissions(repo.path(path), Permissions::from_mode(mode)).unwrap();
}

#[test]
fn each_kind_of_change_to_head_is_indexed_unasked() {
    let repo = project(6);
    repo.ok(&["install-hooks"]);
    git(&repo, &["checkout", "-qb", "side"]);
    await_snapshot(&repo, "HEAD");
    ["a", "b", "c"].iter().for_each(|name| commit(&repo, name));
    await_snapshot(&repo, "HEAD");
    git(&repo, &["worktree", "add", "-q", "../linked", "main"]);
    repo.write("../linked/d.py", function("d"));
    repo.git(&["-C", "../linked", "add", "-A"]);
    git(&repo, &["-C", "../linked", "commit", "-qm", "d"]);
    await_snapshot(&repo, "main");
    git(&repo, &["-C", "../linked", "merge", "-q", "--no-edit", "side~2"]);
    await_snapshot(&repo, "main");
    git(&repo, &["rebase", "-q", "main"]);
    await_snapshot(&repo, "HEAD");
    assert_eq!(repo.index(), (0, 10));
}

#[test]
fn hooks_hand_over_to_the_run_at_work_and_the_last_commit_is_not_lost() {
    let repo = project(2);
    repo.index();
    repo.ok(&["install-hooks"]);
    let cache = repo.cache_files("segment")[0].parent().unwrap().to_owned();
    let writer = fs::File::open(cache.join("lock")).unwrap();
    writer.lock().unwrap();
    commit(&repo, "first");
    // Once it has taken its marker, the first run is at work, and it cannot finish.
    assert!(eventually(
        || !repo.cache_files("lock").is_empty() && repo.cache_files("pending").is_empty()
    ));
    repo.write("last.py", function("last"));
    repo.git(&["-c", "core.hooksPath=/dev/null", "add", "-A"]);
    repo.git(&["-c", "core.hooksPath=/dev/null", "commit", "-qm", "last"]);
    assert_eq!(repo.json(&["watch", "--once"])["handed_over"], true);
    drop(writer);
    await_snapshot(&repo, "HEAD");
}

#[test]
fn catching_up_collects_now_and_then() {
    let repo = project(2);
    for number in 0..50 {
        repo.write("wide/m0.py", function(&format!("version_{number}")));
        repo.commit();
        repo.ok(&["watch", "--once"]);
    }
    assert_eq!(repo.git(&["ls-tree", &repo.local_ref()]).lines().count(), 17);
    repo.assert_sound(&[]);
}

#[test]
fn existing_hooks_keep_working_and_are_restored_byte_for_byte() {
    let repo = project(2);
    let log = "echo \"${0##*/} $(cat \"${0%/*}/helper\") $#\" >>../log\n";
    repo.write(".git/hooks/helper", "ran");
    script(
        &repo,
        ".git/hooks/post-commit",
        &format!("#!/usr/bin/env sh\nset -eu\n{log}exit 0"),
        0o750,
    );
    script(&repo, "../dispatcher", &format!("#!/bin/sh\n{log}"), 0o755);
    symlink("../../../dispatcher", repo.path(".git/hooks/post-checkout")).unwrap();
    script(&repo, ".git/hooks/post-rewrite", &format!("{log}wc -l | tr -d ' ' >>../log\n"), 0o755);
    script(&repo, ".git/hooks/post-merge", &format!("#!/bin/sh\n{log}"), 0o644);
    let hooks = || {
        let paths = repo
            .paths_in(".git")
            .into_iter()
            .filter(|path| path.to_str().unwrap().contains(".git/hooks"));
        let state = |path: &Path| {
            (fs::read_link(path).ok(), fs::read(path).ok(), path.metadata().unwrap().permissions())
        };
        paths.map(|path| (state(&path), path)).collect::<Vec<_>>()
    };
    let before = hooks();

    assert_eq!(repo.json(&["install-hooks"])["changed"].as_array().unwrap().len(), 4);
    assert!(repo.ok(&["install-hooks"]).contains("already"));
    // The binary is not on this PATH, and git does not notice.
    for arguments in [&["commit", "-q", "--amend", "-m", "new"][..], &["checkout", "-qb", "side"]] {
        let Outcome { code, stdout, stderr } =
            Outcome::of(repo.command("git").env("PATH", "/usr/bin:/bin").args(arguments));
        assert_eq!((code, stdout + &stderr), (Some(0), String::new()));
    }
    Outcome::of(&mut repo.command(repo.path(".git/hooks/post-merge").to_str().unwrap())).success();
    let expected = "post-commit ran 0\npost-rewrite ran 1\n1\npost-checkout ran 3\n";
    assert_eq!(fs::read_to_string(repo.path("../log")).unwrap(), expected);

    repo.ok(&["install-hooks", "--uninstall"]);
    assert_eq!(hooks(), before);
}

#[test]
fn the_hooks_path_is_honoured_and_lines_added_later_are_kept() {
    let repo = project(2);
    repo.git(&["config", "core.hooksPath", ".githooks"]);
    repo.ok(&["-C", "wide", "install-hooks"]);
    commit(&repo, "new");
    await_snapshot(&repo, "HEAD");
    let hook = repo.path(".githooks/post-merge");
    fs::write(&hook, fs::read_to_string(&hook).unwrap() + "echo mine\n").unwrap();
    repo.ok(&["install-hooks", "--uninstall"]);
    let left = fs::read_to_string(&hook).unwrap();
    assert!(left.ends_with("echo mine\n") && !left.contains("watch"), "{left}");
    assert_eq!(repo.paths_in(".githooks"), [hook]);

    repo.git(&["config", "core.hooksPath", "new.py"]);
    repo.assert_fails(&["install-hooks"], 2, "core.hooksPath");
}

#[test]
fn watch_follows_edits_and_commits_and_ends_with_its_directory() {
    let repo = project(2);
    let mut watch = repo.command(BINARY).arg("watch").stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(watch.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(log.next().unwrap().contains("2 parsed"));
    repo.write("new.py", function("new"));
    assert!(log.next().unwrap().contains("1 parsed"));
    repo.commit();
    await_snapshot(&repo, "HEAD");
    fs::rename(repo.root(), repo.path("../moved")).unwrap();
    assert_eq!(watch.wait().unwrap().code(), Some(2));
}
