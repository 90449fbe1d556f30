//! Repositories as they come, each made by real git.

use std::fs;

use crate::repo::{BINARY, Outcome, Repo, add_modules, function, project};

#[test]
fn other_object_and_ref_formats_work() {
    for format in ["--object-format=sha256", "--ref-format=reftable"] {
        let repo = Repo::plain();
        repo.git(&["init", "-q", format]);
        assert_eq!(
            repo.run(&["export", "symbols"]).stderr.matches("cannot").count(),
            0,
            "{format}"
        );
        add_modules(&repo, 150);
        repo.commit();
        assert_eq!(repo.index(), (150, 0), "{format}");
        repo.write("wide/m0.py", function("edited"));
        repo.commit();
        assert_eq!(repo.index(), (1, 149), "{format}");
        repo.assert_sound(&[]);
        repo.delete_cache();
        assert_eq!(repo.index(), (0, 150), "{format}");

        let remote = repo.cloned(&["--bare"]);
        repo.ok(&["push", remote.root().to_str().unwrap()]);
        assert_eq!(remote.cloned(&["--ref-format=reftable"]).json(&["fetch"])["fetched"], 150);
        for arguments in [&["gc"][..], &["verify"], &["gc", "--all"]] {
            repo.ok(arguments);
            repo.assert_sound(&[]);
        }
        assert_eq!(repo.git(&["for-each-ref", "refs/codegraph"]), "");
    }
}

#[test]
fn a_linked_worktree_shares_the_graph_and_keeps_its_own_edits() {
    let repo = project(6);
    repo.index();
    repo.git(&["worktree", "add", "-q", "linked"]);
    assert_eq!(repo.json(&["-C", "linked", "index"])["parsed"], 0);
    repo.write("linked/extra.py", function("only_there"));
    assert!(repo.ok(&["-C", "linked", "export", "symbols"]).contains("only_there"));
    repo.assert_symbols(&["f0"], &["only_there"]);
    assert_eq!(repo.index(), (0, 6));
}

#[test]
fn bare_and_sparse_clones_read_absent_files_from_blobs() {
    let origin = project(6);
    let (bare, sparse, sparse_index) =
        (origin.cloned(&["--bare"]), origin.cloned(&[]), origin.cloned(&[]));
    sparse.git(&["sparse-checkout", "set", "wide"]);
    sparse_index.git(&["sparse-checkout", "set", "--sparse-index", "wide"]);
    for clone in [&bare, &sparse, &sparse_index] {
        assert!(!clone.path("deep").exists());
        assert_eq!(clone.export(), origin.export());
        for query in [
            &["show", "f1"][..],
            &["show", "deep/d1/m1.py::f1"],
            &["lines", "deep/d1/m1.py", "4", "4"],
        ] {
            assert!(clone.ok(query).contains("f2()"), "{query:?}");
        }
    }
    fs::remove_file(sparse.path("wide/m0.py")).unwrap();
    sparse.assert_symbols(&["f1"], &["f0"]);
}

#[test]
fn a_partial_clone_downloads_nothing_and_says_what_it_lacks() {
    let origin = project(6);
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    let clone = origin.cloned(&["--filter=blob:none", "--sparse"]);
    clone.git(&["sparse-checkout", "set", "wide"]);
    let objects = clone
        .git(&["count-objects", "-v"])
        .lines()
        .find(|line| line.starts_with("in-pack"))
        .unwrap()
        .to_owned();
    let outcome = clone.run(&["export", "symbols"]);
    assert!(
        outcome.stdout.contains("f0") && outcome.stderr.contains("not in this clone"),
        "{outcome:#?}"
    );
    assert!(clone.git(&["count-objects", "-v"]).contains(&objects));
}

#[test]
fn converted_line_endings_are_no_change() {
    let origin = project(6);
    let clone = origin.cloned(&["--config", "core.autocrlf=true"]);
    assert!(fs::read(clone.path("wide/m0.py")).unwrap().contains(&b'\r'));
    assert_eq!(clone.index(), (6, 0));
    assert_eq!((clone.snapshot(), clone.export()), (origin.snapshot(), origin.export()));
}

#[test]
fn a_submodule_has_a_graph_of_its_own() {
    let (library, repo) = (Repo::with(&[("lib.py", &function("inner"))]), project(2));
    repo.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "-q",
        library.root().to_str().unwrap(),
        "sub",
    ]);
    repo.commit();
    repo.assert_symbols(&["f0"], &["inner"]);
    assert_eq!(repo.json(&["-C", "sub", "index"])["snapshot"], library.snapshot());
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn a_shallow_clone_with_a_detached_head_gets_the_same_snapshot() {
    let origin = project(6);
    origin.write("new.py", function("new"));
    origin.commit();
    let clone = origin.cloned(&["--depth=1"]);
    clone.git(&["checkout", "-q", "--detach"]);
    assert_eq!(clone.snapshot(), origin.snapshot());
    clone.ok(&["gc"]);
    clone.assert_sound(&[]);
}

#[test]
fn a_conflicted_merge_is_read_as_it_is_on_disk() {
    let version = |name| function(name) + &"\n".repeat(9) + &function("untouched");
    let repo = Repo::with(&[("a.py", &version("base"))]);
    for (branch, name) in [("side", "theirs"), ("work", "ours")] {
        repo.git(&["checkout", "-qb", branch, "main"]);
        repo.write("a.py", version(name));
        repo.commit();
    }
    assert_eq!(Outcome::of(repo.command("git").args(["merge", "side"])).code, Some(1));
    repo.assert_symbols(&["untouched"], &["base"]);
    assert!(repo.ok(&["status"]).contains("a.py"));
    assert_eq!(repo.git(&["status", "--porcelain"]), "UU a.py\n");
}

#[test]
fn a_file_behind_a_filter_is_read_from_disk_and_the_filter_never_runs() {
    let pointer = format!(
        "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 23\n",
        "a".repeat(64)
    );
    let repo = Repo::with(&[
        ("large.py", &pointer),
        ("a.py", &function("plain")),
        (".gitattributes", "large.py filter=lfs\n"),
    ]);
    for direction in ["clean", "smudge"] {
        repo.git(&["config", &format!("filter.lfs.{direction}"), "touch ../ran; cat"]);
    }
    repo.assert_symbols(&["plain"], &["real"]);
    repo.write("large.py", function("real"));
    repo.assert_symbols(&["plain", "real"], &[]);
    repo.ok(&["gc"]);
    assert!(!repo.path("../ran").exists());
}

#[test]
fn paths_outside_ascii_are_shown_as_they_are() {
    let repo = Repo::with(&[("données/购物车.py", &function("total"))]);
    for clone in [repo.cloned(&[]), repo.cloned(&["--bare"])] {
        assert!(clone.ok(&["search", "total"]).contains("données/购物车.py"));
        assert!(clone.ok(&["lines", "données/购物车.py", "1", "1"]).contains("def total"));
    }
}

#[test]
fn the_variables_that_hooks_inherit_are_honoured() {
    let repo = Repo::with(&[(".gitignore", "forced.py\n"), ("a.py", &function("first"))]);
    repo.git(&["worktree", "add", "-q", "../linked"]);
    repo.write("../linked/forced.py", function("forced"));
    let inherited = |program| {
        let mut command = repo.command(program);
        command.current_dir(repo.path("../linked")).env("GIT_DIR", "../root/.git/worktrees/linked");
        command.env("GIT_INDEX_FILE", "../next-index");
        command
    };
    Outcome::of(inherited("git").args(["add", "-f", "."])).success();
    let symbols = Outcome::of(inherited(BINARY).args(["export", "symbols"])).success();
    assert!(symbols.contains("first") && symbols.contains("forced"), "{symbols}");
    assert!(!repo.ok(&["-C", "../linked", "export", "symbols"]).contains("forced"));
}

#[test]
fn a_git_directory_apart_from_its_worktree_is_found_through_the_environment() {
    let repo = Repo::with(&[("a.py", &function("first"))]);
    fs::rename(repo.path(".git"), repo.path("../elsewhere.git")).unwrap();
    repo.write("b.py", function("second"));
    for variables in [
        &[("GIT_DIR", "../elsewhere.git"), ("GIT_WORK_TREE", ".")][..],
        &[("GIT_DIR", "../elsewhere.git")],
    ] {
        let totals = Outcome::of(repo.command(BINARY).arg("index").envs(variables.iter().copied()))
            .success();
        assert!(
            totals.contains("2 files") && totals.contains("1 uncommitted"),
            "{variables:?}: {totals}"
        );
    }
}
