//! What only a caller inside the process can see or time exactly.

use crate::index::*;
use crate::resolve::Files;

/// A repository keeps its cache to itself, which a plain directory would not.
pub(super) fn workspace(paths: &[&str]) -> (tempfile::TempDir, Workspace) {
    let directory = tempfile::tempdir().unwrap();
    let git =
        std::process::Command::new("git").args(["init", "-q"]).current_dir(&directory).status();
    assert!(git.unwrap().success());
    for path in paths.iter().map(|path| directory.path().join(path)) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, "old = 1\n").unwrap();
    }
    let workspace = Workspace::open(directory.path()).unwrap();
    (directory, workspace)
}

#[test]
fn a_directory_is_not_confused_with_names_that_start_like_it() {
    let (_directory, workspace) =
        workspace(&["a-b/x.py", "a.py", "a/b/y.py", "a/x.py", "a0/x.py", "ab.py"]);
    let checked = workspace.with_view(&ViewOptions::default(), |view| {
        let under = |directory| {
            view.under(directory).into_iter().map(|file| view.path(file)).collect::<Vec<_>>()
        };
        assert_eq!(under("a"), ["a/b/y.py", "a/x.py"]);
        assert_eq!(under("").len(), 6);
        assert_eq!(
            ["a/b", "a.py", "ab", "z"].map(|path| view.has_directory(path)),
            [true, false, false, false]
        );
        Ok(())
    });
    checked.unwrap();
}

#[test]
fn a_query_starts_over_if_a_file_changes_under_it() {
    let (directory, workspace) = workspace(&["a.py"]);
    let mut runs = 0;
    let source = workspace.with_view(&ViewOptions::default(), |view| {
        runs += 1;
        std::fs::write(directory.path().join("a.py"), "new = 1\n").unwrap();
        view.source(view.find("a.py").unwrap())
    });
    assert_eq!((source.unwrap().as_slice(), runs), (&b"new = 1\n"[..], 2));
}

#[test]
fn a_cache_that_is_deleted_while_it_is_written_is_written_again() {
    let (directory, workspace) = workspace(&["a.py"]);
    let once = std::sync::Once::new();
    let delete = |_: Progress| {
        once.call_once(|| std::fs::remove_dir_all(directory.path().join(".git/codegraph")).unwrap())
    };
    let options = ViewOptions { progress: Some(&delete), ..ViewOptions::default() };
    assert!(workspace.with_view(&options, |view| Ok(view.find("a.py").is_some())).unwrap());
    assert!(once.is_completed());
}

#[test]
fn files_that_change_between_the_scan_and_the_parser_get_their_own_facts() {
    let (directory, workspace) = workspace(&[]);
    let paths: Vec<_> =
        (0..40).map(|number| directory.path().join(format!("m{number}.py"))).collect();
    let write_all = |lines: usize| {
        for (number, path) in paths.iter().enumerate() {
            std::fs::write(path, format!("x = {}\n", number / 2).repeat(lines)).unwrap();
        }
    };
    write_all(1);
    let first = std::sync::Once::new();
    let progress = |_| first.call_once(|| write_all(9));
    let counts = |view: &View| {
        Ok(view.files().iter().map(|&file| view.facts(file).unwrap().line_count()).collect())
    };
    let options = ViewOptions { force: false, progress: Some(&progress) };
    assert_eq!(workspace.with_view::<Vec<_>>(&options, counts).unwrap().len(), 40);
    for lines in [9, 1] {
        write_all(lines);
        let counts: Vec<u32> = workspace.with_view(&ViewOptions::default(), counts).unwrap();
        assert!(counts.iter().all(|&count| count.abs_diff(lines as u32) <= 1), "{counts:?}");
    }
}

#[test]
fn a_file_that_is_deleted_between_the_scan_and_the_parser_needs_no_warning() {
    let (_directory, workspace) = workspace(&[]);
    let paths: Vec<_> = (0..200).map(|number| format!("m{number}.py")).collect();
    paths.iter().for_each(|path| write(&workspace, path, &format!("# {path}\n")));

    let first = std::sync::Once::new();
    let delete = |path: &String| std::fs::remove_file(workspace.root().join(path)).unwrap();
    let progress = |_| first.call_once(|| paths.iter().for_each(delete));
    let options = ViewOptions { force: false, progress: Some(&progress) };

    let found =
        workspace.with_view(&options, |view| Ok((view.files().len(), view.warnings().len())));
    assert!(matches!(found.unwrap(), (..200, 0)));
}

pub(super) fn git(workspace: &Workspace, arguments: &[&str]) -> String {
    let mut git = std::process::Command::new("git");
    git.args([
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgSign=false",
    ]);
    let output = git.args(arguments).current_dir(workspace.root()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

pub(super) fn write(workspace: &Workspace, path: &str, content: &str) {
    let path = workspace.root().join(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, content).unwrap();
}

/// Each file with its number of lines, from the facts alone, so that nothing but the view is tested.
fn listed(workspace: &Workspace) -> String {
    let row = |view: &View, file| {
        format!("{}:{}", view.path(file), view.facts(file).unwrap().line_count())
    };
    let rows = |view: &View| {
        Ok(view.files().into_iter().map(|file| row(view, file)).collect::<Vec<_>>().join(" "))
    };
    workspace.with_view(&ViewOptions::default(), rows).unwrap()
}

#[test]
#[cfg(unix)]
fn a_repository_is_kept_open_only_while_its_settings_stay() {
    use std::sync::Arc;
    use std::time::Duration;

    let (_directory, workspace) = workspace(&[]);
    let settled = || {
        // A file that has just changed vouches for nothing.
        let twice = || [(); 2].map(|()| workspace.recall().unwrap().unwrap());
        let mut tries = std::iter::repeat_with(twice)
            .inspect(|_| std::thread::sleep(Duration::from_millis(20)))
            .take(150);
        tries
            .find(|[first, second]| Arc::ptr_eq(first, second))
            .map(|[kept, _]| kept.setting("a.b"))
    };
    assert_eq!(settled(), Some(None));
    git(&workspace, &["config", "a.b", "own"]);
    assert_eq!(workspace.recall().unwrap().unwrap().setting("a.b").as_deref(), Some("own"));
    git(&workspace, &["config", "include.path", "later"]);
    assert_eq!(settled(), None);
}

#[test]
fn a_commit_and_the_staged_files_are_seen_without_a_checkout() {
    let (_directory, worktree) = workspace(&["a.py", "d/b.py", "d.txt"]);
    git(&worktree, &["add", "-A"]);
    git(&worktree, &["commit", "-qm", "first"]);
    write(&worktree, "a.py", "staged = 1\n\n");
    git(&worktree, &["mv", "d", "e"]);
    git(&worktree, &["add", "-A"]);
    write(&worktree, "a.py", "edited = 1\n\n\n");

    let repository = worktree.repository().unwrap();
    let (committed, staged) =
        (worktree.at(repository.resolve(":/first").unwrap()).unwrap(), worktree.staged().unwrap());
    assert_eq!(
        [&committed, &staged, &worktree].map(listed),
        ["a.py:1 d/b.py:1", "a.py:2 e/b.py:1", "a.py:3 e/b.py:1"]
    );
    assert_eq!(staged.read("a.py").unwrap(), b"staged = 1\n\n");
    assert!(committed.is_directory("d") && committed.is_file("d.txt") && !committed.exists("e"));
    assert!(
        committed.read("e/b.py").unwrap_err().is_miss() && committed.confine("../a.py").is_err()
    );
    assert_eq!(committed.all_files().unwrap().paths, ["a.py", "d.txt", "d/b.py"]);
    assert_eq!(repository.staged_tree().unwrap().1.to_string(), git(&worktree, &["write-tree"]));
    assert!(
        ["absent", "--all", "HEAD:a.py", "HEAD..HEAD"]
            .iter()
            .all(|text| repository.resolve(text).is_err())
    );

    let options = ViewOptions::default();
    let sides = |(path, old, new): (&str, Option<_>, Option<_>)| {
        format!("{path} {} {}", old.is_some(), new.is_some())
    };
    let changes = committed.with_view(&options, |old| {
        staged.with_view(&options, |new| {
            Ok(old.changes_to(new).into_iter().map(sides).collect::<Vec<_>>())
        })
    });
    assert_eq!(changes.unwrap(), ["a.py true true", "d/b.py true false", "e/b.py false true"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_watching_workspace_does_not_scan_for_single_files() {
    let (_directory, workspace) = workspace(&["d/a.py"]);
    let workspace = workspace.watching();
    // Every scan saves a stat table if there is none.
    let scans = || {
        let cache = workspace
            .with_view(&ViewOptions::default(), |view| Ok(view.summary().cache.clone()))
            .unwrap();
        cache::files_with_extension(&cache, "worktree").pop().map(std::fs::remove_file).is_some()
    };
    assert_eq!([scans(), scans()], [true, false]);
    write(&workspace, "d/build.log", "text");
    assert!(!scans());
    write(&workspace, "d/a.py", "new = 1\n");
    assert!(!scans());
    write(&workspace, "d/b.py", "new = 1\n");
    assert!(!scans());
    std::fs::remove_file(workspace.root().join("d/a.py")).unwrap();
    assert!(!scans());
    write(&workspace, "e/b.py", "new = 1\n");
    assert_eq!([scans(), scans()], [true, false]);
}

#[test]
fn a_watching_workspace_sees_every_kind_of_change() {
    let (directory, scanning) = workspace(&["d/e/a.py", "linked.py"]);
    let (outside, watching) =
        (tempfile::tempdir().unwrap(), Workspace::open(directory.path()).unwrap().watching());
    let path = |path: &str| directory.path().join(path);
    std::fs::hard_link(path("linked.py"), outside.path().join("link")).unwrap();
    let replace_directory = || {
        std::fs::rename(path("d"), outside.path().join("d")).unwrap();
        write(&scanning, "d/e/b.py", "\n");
    };
    let flood = || {
        (0..10_000).for_each(|number| {
            std::fs::write(path(["d/0.log", "d/1.log"][number % 2]), "").unwrap()
        });
        write(&scanning, "d/late.py", "\n");
    };
    let changes: [&dyn Fn(); 11] = [
        &|| write(&scanning, "d/e/a.py", "\n\n"),
        &|| write(&scanning, "d/new/inner/c.py", "\n"),
        &|| write(&scanning, "d/new/inner/c.py", "\n\n"),
        &replace_directory,
        &|| write(&scanning, "d/e/b.py", "\n\n"),
        &|| std::fs::write(outside.path().join("link"), "\n\n\n").unwrap(),
        &|| write(&scanning, "d/.gitignore", "e\n"),
        &|| drop(git(&scanning, &["add", "-f", "d/e/b.py"])),
        &|| write(&scanning, "d/e/b.py", "\n\n\n"),
        &|| write(&scanning, ".git/info/exclude", "linked.py\n"),
        &flood,
    ];
    let mut before = listed(&watching);
    for (number, change) in changes.iter().enumerate() {
        change();
        let after = listed(&watching);
        assert!(
            after != before && after == listed(&scanning),
            "change {number}: {before} became {after}"
        );
        before = after;
    }
    for segment in cache::files_with_extension(
        &path(".git/codegraph").read_dir().unwrap().next().unwrap().unwrap().path(),
        "segment",
    ) {
        std::fs::write(segment, "").unwrap();
    }
    assert_eq!(listed(&watching), before);
}
