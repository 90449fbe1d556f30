//! Every answer describes the worktree as it is now, and which files count as part of it.

use std::fs;

use crate::repo::{Repo, function, project};

#[test]
fn an_edit_of_the_same_size_and_time_is_in_the_next_answer() {
    let repo = Repo::with(&[("a.py", &function("name_0"))]);
    let time = fs::metadata(repo.path("a.py")).unwrap().modified().unwrap();
    for round in 1..=6 {
        // The stat table trusts the file in some rounds, and has only just seen it change in others.
        if round % 2 == 0 {
            repo.settle();
        }
        repo.write("a.py", function(&format!("name_{round}")));
        fs::File::options()
            .write(true)
            .open(repo.path("a.py"))
            .unwrap()
            .set_modified(time)
            .unwrap();
        repo.assert_symbols(&[&format!("name_{round}")], &[&format!("name_{}", round - 1)]);
    }
}

#[test]
fn modified_staged_deleted_and_untracked_files_count_as_they_are_on_disk() {
    let repo = project(6);
    repo.settle();
    repo.write("wide/m0.py", function("staged"));
    repo.write("wide/m2.py", function("staged_then_replaced"));
    repo.git(&["add", "-A"]);
    repo.write("wide/m2.py", function("modified"));
    repo.write("deep/d1/new/untracked.py", function("untracked"));
    fs::remove_file(repo.path("wide/m4.py")).unwrap();
    repo.git(&["update-index", "--assume-unchanged", "deep/d3/m3.py"]);
    repo.write("deep/d3/m3.py", function("assumed"));
    assert_eq!(repo.index(), (4, 2));
    repo.assert_symbols(
        &["staged", "modified", "untracked", "assumed"],
        &["staged_then_replaced", "f0", "f4"],
    );
    assert_eq!(repo.index(), (0, 6));
}

#[test]
fn touching_files_parses_nothing() {
    let repo = project(6);
    repo.settle();
    repo.write("wide/m0.py", fs::read(repo.path("wide/m0.py")).unwrap());
    assert_eq!(repo.index(), (0, 6));
}

#[test]
fn a_change_to_any_ignore_rules_takes_effect() {
    let files = [
        ".gitignore",
        "a/.gitignore",
        ".git/info/exclude",
        "../home/config/git/ignore",
        "a/.codegraphignore",
    ];
    let repo = project(2);
    repo.write("a/b/c/hidden.py", function("hidden"));
    for rules in files {
        repo.write(rules, "# nothing\n");
        repo.settle();
        repo.write(rules, "hidden.py\n");
        repo.assert_symbols(&["f0"], &["hidden"]);
        repo.settle();
        fs::remove_file(repo.path(rules)).unwrap();
        repo.assert_symbols(&["hidden"], &[]);
    }
}

#[test]
fn inner_rules_override_outer_ones() {
    let repo = Repo::with(&[(".gitignore", "*.py\n"), ("a/.gitignore", "!/kept.py\n")]);
    repo.write("a/kept.py", function("kept"));
    repo.write("a/b/kept.py", function("anchored_elsewhere"));
    repo.assert_symbols(&["kept"], &["anchored_elsewhere"]);
}

#[test]
fn an_ignored_file_counts_while_it_is_tracked() {
    let repo = Repo::with(&[(".gitignore", "build/\n"), ("a.py", "x = 1\n")]);
    repo.write("build/out/forced.py", function("forced"));
    repo.write("build/out/other.py", function("other"));
    repo.settle();
    repo.git(&["add", "-f", "build/out/forced.py"]);
    repo.assert_symbols(&["forced"], &["other"]);
    repo.settle();
    repo.git(&["rm", "-q", "--cached", "build/out/forced.py"]);
    repo.assert_symbols(&[], &["forced", "other"]);
}

#[test]
fn codegraphignore_leaves_tracked_files_out_of_the_view_and_the_snapshot() {
    let repo = project(6);
    repo.write(".codegraphignore", "/deep/\n");
    repo.commit();
    assert_eq!(repo.index(), (3, 0));
    assert_eq!(repo.git(&["ls-tree", "--name-only", &repo.snapshot()]), "wide.d\n");
    repo.write(".codegraphignore", "");
    repo.assert_symbols(&["f0", "f1"], &[]);
}

#[test]
fn a_directory_that_is_no_repository_is_indexed_and_left_as_it_is() {
    let directory = Repo::plain();
    directory.write("a.py", function("first"));
    directory.write("ignored.py", function("ignored"));
    directory.write(".gitignore", "ignored.py\n");
    assert_eq!(directory.index(), (1, 0));
    directory.write("b.py", function("second"));
    assert_eq!(directory.index(), (1, 1));
    directory.assert_symbols(&["first", "second"], &["ignored"]);
    assert_eq!(fs::read_dir(directory.root()).unwrap().count(), 4);
}

#[test]
fn files_are_found_before_the_first_commit() {
    let repo = Repo::empty();
    repo.write("a.py", function("early"));
    repo.assert_symbols(&["early"], &[]);
    assert_eq!(repo.git(&["for-each-ref"]), "");
}

#[test]
fn equal_files_are_each_in_the_answer() {
    let twin = function("twin");
    let repo = Repo::with(&[("a/x.py", &twin), ("b/x.py", &twin), ("c/x.py", &twin)]);
    let found = repo.ok(&["search", "twin"]);
    assert!(["a/x.py", "b/x.py", "c/x.py"].iter().all(|path| found.contains(path)), "{found}");
}

#[cfg(unix)]
#[test]
fn symlinks_are_not_followed_and_paths_stay_in_the_root() {
    let repo = project(2);
    repo.write("../outside/secret.py", function("secret"));
    std::os::unix::fs::symlink("../outside", repo.path("door")).unwrap();
    std::os::unix::fs::symlink("../outside/secret.py", repo.path("link.py")).unwrap();
    repo.commit();
    repo.assert_symbols(&["f0"], &["secret"]);
    for path in ["../outside/secret.py", "door/secret.py", "link.py", "absent/../door/secret.py"] {
        let outcome = repo.run(&["lines", path, "1", "2"]);
        assert!(
            outcome.code == Some(2) && outcome.stderr.contains("outside the root"),
            "{outcome:#?}"
        );
    }
    assert!(
        repo.run(&["lines", ".git/config", "1", "2"]).stderr.contains("inside a git directory")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_is_reported_each_time() {
    use std::os::unix::ffi::OsStrExt;
    let repo = project(2);
    fs::write(repo.root().join(std::ffi::OsStr::from_bytes(b"caf\xe9.py")), "x = 1\n").unwrap();
    repo.commit();
    repo.settle();
    let outcome = repo.run(&["export", "symbols"]);
    assert!(
        outcome.stdout.contains("f0") && outcome.stderr.contains("its name is not UTF-8"),
        "{outcome:#?}"
    );
}

#[test]
fn status_lists_what_was_skipped_or_parsed_badly() {
    let repo = project(2);
    repo.write("binary.py", b"\0\x01\x02");
    repo.write("large.py", "x = 1\n".repeat(1_500_000));
    repo.write("latin.py", b"def latin():\n    return '\xe9'\n");
    repo.write("broken.py", format!("x = (\n\n{}", function("after_the_bracket")));
    repo.write("nested.py", format!("x = {}{}\n", "[".repeat(100_000), "]".repeat(100_000)));
    let check = || {
        let status = repo.ok(&["status"]);
        for (path, reason) in [
            ("binary.py", "is binary"),
            ("large.py", "over the size limit"),
            ("latin.py", "not UTF-8"),
            ("broken.py", "did not parse cleanly"),
            ("nested.py", "too"),
        ] {
            assert!(
                status.lines().any(|line| line.contains(path) && line.contains(reason)),
                "{path}:\n{status}"
            );
        }
        repo.assert_symbols(&["f0", "latin", "after_the_bracket"], &[]);
    };
    check();
    repo.commit();
    check();
    repo.delete_cache();
    check();
}

#[cfg_attr(windows, ignore = "git leaves out a path that is so long")]
#[test]
fn a_directory_past_the_depth_limit_is_reported() {
    let file_at = |depth: usize| format!("{}m.py", "d/".repeat(depth));
    let repo = Repo::with(&[
        (&file_at(200), &function("deepest")),
        (&file_at(201), &function("too_deep")),
    ]);
    assert!(repo.run(&["index"]).stderr.contains("it lies too deep"));
    repo.assert_symbols(&["deepest"], &["too_deep"]);
    repo.delete_cache();
    assert_eq!(repo.index(), (0, 1));
}

#[cfg(unix)]
#[test]
fn an_import_follows_a_symlink_as_the_worktree_or_the_revision_has_it() {
    let main = "from lib.ropes import coil\ncoil()\n";
    let repo = Repo::with(&[
        ("old/ropes.py", &function("coil")),
        ("new/ropes.py", &function("coil")),
        ("rig/a.py", main),
    ]);
    std::os::unix::fs::symlink("../old", repo.path("rig/lib")).unwrap();
    repo.commit();
    repo.settle();
    let edges = |options: &[&str]| repo.ok(&[&["export", "edges"], options].concat());
    assert!(edges(&[]).contains("coil\told/ropes.py"));

    fs::remove_file(repo.path("rig/lib")).unwrap();
    std::os::unix::fs::symlink("../new", repo.path("rig/lib")).unwrap();
    assert!(edges(&[]).contains("coil\tnew/ropes.py"));
    assert!(edges(&["--at", "HEAD"]).contains("coil\told/ropes.py"));
}

/// Only macOS and Windows open a file by another spelling. Elsewhere the same renames are real changes, whatever
/// git's settings claim.
#[test]
fn a_name_that_only_the_disk_spells_otherwise_is_no_change() {
    for (in_git, on_disk) in [("Cart.py", "cart.py"), ("caf\u{e9}.py", "cafe\u{301}.py")] {
        let repo = Repo::with(&[(in_git, &function("total")), (".gitignore", "")]);
        repo.git(&["config", "core.ignoreCase", "true"]);
        repo.git(&["config", "core.precomposeUnicode", "true"]);
        repo.settle();
        fs::rename(repo.path(in_git), repo.path(on_disk)).unwrap();

        let is_same = repo.path(in_git).exists();
        let shown = if is_same { in_git } else { on_disk };
        assert_eq!(repo.ok(&["changes"]).contains("0 symbols changed"), is_same, "{on_disk}");
        assert!(repo.ok(&["edit-context", &format!("{on_disk}::total")]).starts_with(shown));

        repo.write(".gitignore", "*.py\n");
        assert_eq!(repo.ok(&["export", "symbols"]).contains("total"), is_same, "{on_disk}");
    }
}
