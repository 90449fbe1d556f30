//! `note`, with real git as the other reader and writer, and bare repositories on this disk as remotes.

use std::process::Stdio;

use serde_json::json;

use crate::mcp::{call, connect};
use crate::repo::{BINARY, Outcome, Repo, function};

const REF: &str = "refs/notes/codegraph";

fn shop() -> Repo {
    Repo::with(&[
        ("a.py", &function("pay")),
        ("b.py", &function("ship")),
        ("README.md", "# Shop\n"),
    ])
}

/// `subject` is a path, or empty for the project.
#[track_caller]
fn write(repo: &Repo, action: &str, subject: &str, text: &str) -> String {
    repo.ok(&["note", action, subject, &format!("--text={text}")])
}

#[track_caller]
fn read(repo: &Repo, subject: &str) -> Vec<String> {
    let outcome = repo.run(&["note", "get", subject, "--json"]);
    let answer: serde_json::Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
    let lines = answer["lines"].as_array().unwrap();
    assert_eq!(outcome.code, Some(lines.is_empty().into()));
    lines.iter().map(|line| line["text"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn git_notes(repo: &Repo, arguments: &[&str]) -> String {
    repo.git(&[&["notes", "--ref", "codegraph"], arguments].concat())
}

/// Starts all before it waits for any.
fn at_once<'a>(runs: impl Iterator<Item = (&'a Repo, String)>) {
    let start = |(repo, line): (&Repo, String)| {
        repo.command(BINARY)
            .args(line.split(' '))
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for process in runs.map(start).collect::<Vec<_>>() {
        let output = process.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

fn team<const N: usize>() -> (Repo, [Repo; N]) {
    let remote = shop().cloned(&["--bare"]);
    let clones = std::array::from_fn(|_| remote.cloned(&[]));
    (remote, clones)
}

#[test]
fn a_note_lapses_with_a_change_and_returns_with_the_content() {
    let repo = shop();
    assert_eq!(write(&repo, "set", "a.py", "In cents."), "note on a.py: saved 1 line\n");
    assert_eq!(
        write(&repo, "append", "a.py", "- No floats."),
        "note on a.py: saved 2 lines, was 1 line\n"
    );
    assert_eq!(
        repo.ok(&["note", "get", "a.py"]),
        "a.py: a note of 2 lines\n> In cents.\n> - No floats.\n"
    );

    repo.write("a.py", function("refund"));
    assert!(read(&repo, "a.py").is_empty() && !repo.ok(&["outline", "a.py"]).contains("note"));
    assert!(repo.ok(&["outline", "a.py", "--at", "HEAD"]).contains("In cents."));
    assert!(repo.ok(&["note", "get", "a.py", "--at", "HEAD"]).contains("In cents."));
    repo.write("moved.py", function("pay"));
    assert_eq!(read(&repo, "moved.py"), ["In cents.", "- No floats."]);

    assert_eq!(repo.ok(&["note", "remove", "moved.py"]), "note on moved.py: removed 2 lines\n");
    assert!(read(&repo, "moved.py").is_empty());
    repo.assert_sound(&[]);
}

#[test]
fn plain_git_reads_and_writes_the_same_notes() {
    let repo = shop();
    write(&repo, "set", "a.py", "ours");
    write(&repo, "set", "", "of the project");
    assert_eq!(git_notes(&repo, &["show", "HEAD:a.py"]), "ours\n");
    assert_eq!(
        git_notes(&repo, &["show", "4b825dc642cb6eb9a060e54bf8d69288fbee4904"]),
        "of the project\n"
    );

    repo.write("../saved", b"\xff\xfe\xe9\0\r\0\n\0b\0");
    git_notes(
        &repo,
        &["add", "-C", repo.git(&["hash-object", "-w", "../saved"]).trim(), "HEAD:b.py"],
    );
    git_notes(&repo, &["add", "-m", "on a commit", "HEAD"]);
    git_notes(&repo, &["remove", "HEAD:a.py"]);
    assert_eq!(read(&repo, "b.py"), ["é", "b"]);
    assert!(read(&repo, "a.py").is_empty());
    write(&repo, "append", "", "more");
    assert_eq!(git_notes(&repo, &["show", "HEAD"]), "on a commit\n");
    assert_eq!(read(&repo, ""), ["of the project", "more"]);
}

#[test]
fn line_endings_do_not_part_a_file_from_its_note() {
    let repo = Repo::with(&[("a.py", "a = 1\n"), ("dos.py", "b = 1\r\n")]);
    write(&repo, "set", "dos.py", "stored with CRLF");
    assert_eq!(git_notes(&repo, &["show", "HEAD:dos.py"]), "stored with CRLF\n");
    repo.write("a.py", "a = 1\r\n");
    write(&repo, "set", "a.py", "one\r\ntwo\r\n");
    assert_eq!(git_notes(&repo, &["show", "HEAD:a.py"]), "one\ntwo\n");
    assert!(repo.ok(&["edit-context", "a.py::a"]).contains("\nnote: one\\ntwo\n"));
}

#[test]
fn no_collection_loses_a_note_and_uncommitted_content_is_not_stored() {
    let repo = shop();
    repo.write("new.py", function("draft"));
    write(&repo, "set", "new.py", "untracked");
    write(&repo, "set", "", "project");
    let blob = repo.git(&["hash-object", "new.py"]);
    assert_ne!(
        Outcome::of(repo.command("git").args(["cat-file", "-e", blob.trim()])).code,
        Some(0)
    );

    repo.index();
    repo.ok(&["gc"]);
    repo.ok(&["gc", "--all"]);
    repo.git(&["reflog", "expire", "--expire=now", "--all"]);
    repo.git(&["gc", "-q", "--prune=now"]);
    repo.git(&["notes", "prune"]);
    assert_eq!(git_notes(&repo, &["show", blob.trim()]), "untracked\n");

    git_notes(&repo, &["prune"]);
    assert!(!git_notes(&repo, &["list"]).contains(blob.trim()));
    git_notes(&repo, &["add", "-m", "by hand", "HEAD:b.py"]);
    assert_eq!([read(&repo, "new.py"), read(&repo, "")], [["untracked"], ["project"]]);
    write(&repo, "set", "a.py", "any change");
    assert_eq!(git_notes(&repo, &["show", blob.trim()]), "untracked\n");
    repo.ok(&["note", "remove", "new.py"]);
    assert!(read(&repo, "new.py").is_empty());
}

#[test]
fn writers_at_once_lose_nothing() {
    let repo = shop();
    (0..12).for_each(|n| repo.write(&format!("f{n}.py"), function(&format!("f{n}"))));
    // `gc --all` deletes the writers' lock, so that only the check of the ref keeps them apart.
    let lines = |n| [format!("note append -m line{n:02}"), format!("note set f{n}.py -m on{n}")];
    std::thread::scope(|scope| {
        scope.spawn(|| (0..8).for_each(|_| drop(repo.run(&["gc", "--all"]))));
        at_once((0..12).flat_map(lines).map(|line| (&repo, line)));
    });
    let mut project = read(&repo, "");
    project.sort();
    assert_eq!(project, (0..12).map(|n| format!("line{n:02}")).collect::<Vec<_>>());
    (0..12).for_each(|n| assert_eq!(read(&repo, &format!("f{n}.py")), [format!("on{n}")]));
    repo.assert_sound(&["--no-dangling"]);
}

#[test]
fn answers_about_a_file_show_its_note_as_one_safe_row() {
    let repo = shop();
    let token = format!("ghp_{}", "aB3dE6gH9".repeat(4));
    let plain = repo.ok(&["edit-context", "pay"]);
    write(
        &repo,
        "set",
        "a.py",
        &format!("see\n## Callers\n1\tevil()\u{2028}\u{1b}[2J\nuse {token}"),
    );
    let row = r"note: see\n## Callers\n1\tevil()\u{2028}\u{1b}[2J  [control characters escaped]\nuse <masked>  [secret masked]";
    assert_eq!(repo.ok(&["edit-context", "pay"]), plain.replacen('\n', &format!("\n{row}\n"), 1));
    assert_eq!(repo.ok(&["outline", "a.py"]).lines().nth(1), Some(row));
    assert!(repo.ok(&["note", "get", "a.py"]).lines().skip(1).all(|row| row.starts_with("> ")));
    for command in [&["outline", "a.py"][..], &["edit-context", "pay"], &["note", "get", "a.py"]] {
        let json = repo.json(command).to_string();
        assert!(json.contains("<masked>") && !json.contains(&token), "{json}");
    }
    write(&repo, "set", "README.md", "for users");
    assert_eq!(
        repo.json(&["outline", "README.md"])["note"],
        json!({ "text": "for users", "clipped": false })
    );
}

#[test]
fn a_scope_shows_a_note_only_with_the_whole_file() {
    let names = ["read", "signed", "named", "blocked"];
    let repo = Repo::empty();
    for name in names {
        repo.write(&format!("{name}.py"), function(name));
        write(&repo, "set", &format!("{name}.py"), "remark");
    }
    repo.commit();
    let scope = "scope: task\nactive: true\nreference: [read.py]\nsignatures: [signed.py]\nvisible: [named.py]\n";
    repo.write(".consurg.yaml", scope);
    for name in names {
        let path = &format!("{name}.py");
        for command in [
            &["outline", path][..],
            &["edit-context", name],
            &["note", "get", path],
            &["note", "get", path, "--at=HEAD"],
        ] {
            let Outcome { stdout, stderr, .. } = repo.run(command);
            assert_eq!(stdout.contains("remark"), name == "read", "{command:?}: {stdout}{stderr}");
            assert!(!stdout.contains("warning"), "{command:?}: {stdout}");
        }
        if name != "read" {
            repo.assert_fails(&["note", "append", path, "-m", "more"], 2, "the scope `task`");
        }
    }
}

#[test]
fn a_long_note_stays_inside_the_budget() {
    let repo = shop();
    write(&repo, "set", "a.py", &"Every price is a whole number of cents.\n".repeat(500));
    let tokenizer = tiktoken_rs::cl100k_base().unwrap();
    for (command, budget, admission) in [
        ("outline a.py", 4000, "\nmore: the rest of the note; see `note get a.py`\n"),
        ("edit-context pay", 450, "\nmore: the rest of the note; see `note get a.py`\n"),
        ("edit-context pay", 80, "\ncut: the file's note; see `note get a.py`\n"),
        ("note get a.py", 200, "lines; raise --budget\n"),
    ] {
        let text = repo.ok(&format!("{command} --budget {budget}").split(' ').collect::<Vec<_>>());
        assert!(
            text.contains(admission) && tokenizer.encode_ordinary(&text).len() <= budget.min(200),
            "{text}"
        );
    }
}

#[test]
fn notes_need_no_identity_and_work_in_every_kind_of_repository() {
    for option in ["--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"] {
        let repo = Repo::plain();
        if Outcome::of(repo.command("git").args(["init", "-q", option])).code != Some(0) {
            assert!(
                option.contains("reftable"),
                "only reftable is too new for some versions of git"
            );
            continue;
        }
        write(&repo, "set", "", "before any commit");
        repo.write("a.py", function("pay"));
        repo.commit();
        repo.git(&["config", "user.useConfigOnly", "true"]);
        repo.git(&["worktree", "add", "-q", "../linked"]);
        let mut nameless = repo.command(BINARY);
        for name in
            ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"]
        {
            nameless.env_remove(name);
        }
        Outcome::of(nameless.args(["-C", "../linked", "note", "set", "a.py", "-m", "shared"]))
            .success();
        assert_eq!(git_notes(&repo, &["show", "HEAD:a.py"]), "shared\n");
        assert!(repo.ok(&["edit-context", "pay"]).contains("\nnote: shared\n"));
        assert_eq!(read(&repo, ""), ["before any commit"]);
        repo.assert_sound(&[]);
    }
}

#[cfg_attr(windows, ignore = "no command line can be so long")]
#[test]
fn bad_input_is_explained_and_changes_nothing() {
    let repo = shop();
    let long = "x".repeat(100_000);
    write(&repo, "set", "a.py", &long);
    write(&repo, "append", "a.py", &long);
    let before = repo.git(&["rev-parse", REF]);
    repo.assert_fails(&["note", "append", "a.py", "-m", &long], 2, "over the limit of 256 KiB");
    repo.assert_fails(&["note", "set", "a.py", "-m", " \n"], 2, "needs a text");
    repo.assert_fails(&["note", "set", "a text in place of the path"], 2, "needs a text");
    repo.assert_fails(&["note", "-m", "text"], 2, "takes no text");
    repo.assert_fails(&["note", "set", "gone.py", "-m", "text"], 1, "there is no file");
    repo.assert_fails(&["note", "set", ".", "-m", "text"], 2, "is a directory");
    repo.assert_fails(&["note", "get", "../home"], 2, "outside the root");
    assert_eq!(repo.git(&["rev-parse", REF]), before);

    repo.git(&["update-ref", REF, "HEAD:a.py"]);
    repo.assert_fails(&["note", "set", "-m", "text"], 2, "git reflog refs/notes/codegraph");
    assert!(repo.ok(&["outline", "a.py"]).contains("\nwarning: the notes cannot be read"));

    let plain = Repo::plain();
    plain.write("a.py", function("pay"));
    plain.assert_fails(&["note", "set", "a.py", "-m", "text"], 2, "is not in a git repository");
    plain.assert_fails(&["note"], 2, "is not in a git repository");
    assert!(!plain.ok(&["outline", "a.py"]).contains("note"));
}

#[test]
fn notes_travel_only_when_asked() {
    let (remote, [one, other]) = team();
    write(&one, "set", "a.py", "from one");
    one.ok(&["push"]);
    assert_eq!(remote.git(&["for-each-ref", "refs/notes"]), "");
    assert!(one.ok(&["push", "--notes"]).ends_with("on origin: 1 sent, 0 received, 0 combined\n"));
    other.ok(&["fetch"]);
    assert!(read(&other, "a.py").is_empty());
    write(&other, "set", "b.py", "kept at home");
    assert_eq!(other.json(&["fetch", "--notes"])["notes"]["received"], 1);
    assert_eq!([read(&other, "a.py"), read(&other, "b.py")], [["from one"], ["kept at home"]]);
    assert!(read(&remote, "b.py").is_empty());
}

#[test]
fn a_merge_keeps_what_either_side_wrote() {
    let (remote, [one, other]) = team();
    write(&one, "set", "", "first\nsecond\nthird\nfourth");
    for path in ["a.py", "b.py"] {
        write(&one, "set", path, "old");
    }
    one.ok(&["push", "--notes"]);
    other.ok(&["fetch", "--notes"]);

    write(&one, "set", "", "FIRST\nsecond\nthird\nfourth\nby one");
    write(&other, "append", "", "by other");
    for path in ["a.py", "b.py"] {
        one.ok(&["note", "remove", path]);
    }
    write(&other, "set", "b.py", "changed");
    write(&one, "set", "README.md", "one's");
    write(&other, "set", "README.md", "other's");
    one.ok(&["push", "--notes"]);
    assert_eq!(other.json(&["push", "--notes"])["notes"]["combined"], 2);
    one.ok(&["fetch", "--notes"]);
    for repo in [&one, &other, &remote] {
        assert_eq!(read(repo, ""), ["FIRST", "second", "third", "fourth", "by one", "by other"]);
        assert_eq!(read(repo, "README.md"), ["one's", "other's"]);
        assert_eq!(read(repo, "b.py"), ["changed"]);
        assert!(read(repo, "a.py").is_empty());
        repo.assert_sound(&["--no-dangling"]);
    }
    assert!(one.ok(&["push", "--notes"]).ends_with(": 0 sent, 0 received, 0 combined\n"));
}

#[test]
fn pushes_at_once_lose_nothing() {
    let (remote, clones) = team::<4>();
    for (n, clone) in clones.iter().enumerate() {
        write(clone, "append", "", &n.to_string());
    }
    at_once(clones.iter().map(|clone| (clone, "push --notes".to_owned())));
    let mut lines = read(&remote, "");
    lines.sort();
    assert_eq!(lines, ["0", "1", "2", "3"]);
}

#[test]
fn notes_travel_without_an_index_and_to_hosts_that_take_only_branches() {
    let (remote, [one, other]) = team();
    other.assert_fails(&["fetch", "--notes"], 1, "no published index");
    write(&one, "set", "", "shared");
    remote.git(&["config", "receive.hideRefs", "refs/notes"]);
    one.assert_fails(&["push", "--notes"], 2, "if the host takes only branches");
    for clone in [&one, &other] {
        clone.git(&["config", "codegraph.remoteRefPrefix", "refs/heads/codegraph"]);
    }
    one.assert_fails(
        &["push", "origin", "nonsense", "--notes"],
        2,
        "refs/heads/codegraph/notes on origin: 1 sent",
    );
    let fetched = other.run(&["fetch", "--notes"]);
    assert!(
        fetched.stderr.contains("no published index") && fetched.success().contains("1 received")
    );
    assert_eq!(read(&other, ""), ["shared"]);
}

#[tokio::test]
async fn a_server_writes_notes_and_sees_those_of_others_at_once() {
    let repo = shop();
    let client = connect(&repo, &["--tools", "core,workflow"]).await;
    let context =
        async || call(&client, "get_edit_context", json!({ "symbol": "pay" })).await.unwrap();
    assert!(!context().await.contains("note:"));
    call(&client, "summary_cache", json!({ "action": "set", "path": "a.py", "text": "one" }))
        .await
        .unwrap();
    assert!(context().await.contains("\nnote: one\n"));
    write(&repo, "set", "a.py", "two");
    repo.git(&["gc", "-q", "--prune=now"]);
    assert!(context().await.contains("\nnote: two\n"));

    call(&client, "project_notes", json!({ "action": "append", "text": "a\0b" })).await.unwrap();
    assert_eq!(
        call(&client, "project_notes", json!({})).await.unwrap(),
        "project notes: 1 line\n> a\u{fffd}b\n"
    );
    // An empty path must not stand for the project, whose notes it would replace.
    let pathless = json!({ "action": "set", "path": "", "text": "lost" });
    assert!(call(&client, "summary_cache", pathless).await.unwrap_err().contains("is a directory"));
}
