//! A command that saves a file replaces only its own earlier output.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::mcp::{call, connect};
use crate::repo::{BINARY, Outcome, Repo, project};

const NOT_OURS: &str = "is not this command's earlier output";

/// Each command, and the file that it writes.
const COMMANDS: [(&[&str], &str); 4] = [
    (&["export", "scip"], "index.scip"),
    (&["export", "scip", "out.bin"], "out.bin"),
    (&["report", "--html", "map.html"], "map.html"),
    (&["report", "--write"], "GRAPH_REPORT.md"),
];

/// The start of an index by another program.
const FOREIGN_INDEX: &[u8] = b"\x0a\x0b\x12\x09\x0a\x07scip-go";

#[test]
fn a_file_that_we_did_not_write_stays_also_behind_a_link() {
    let repo = project(2);
    for (command, file) in COMMANDS {
        for content in [
            &b"precious = 1\n"[..],
            b"<!doctype html>\n<html lang=\"en\">\n",
            b"# Architecture\n",
            FOREIGN_INDEX,
        ] {
            repo.write(file, content);
            repo.assert_fails(command, 2, NOT_OURS);

            fs::rename(repo.path(file), repo.path("../target")).unwrap();
            symlink("../target", repo.path(file)).unwrap();
            repo.assert_fails(command, 2, NOT_OURS);
            assert_eq!(fs::read(repo.path("../target")).unwrap(), content);

            fs::remove_file(repo.path("../target")).unwrap();
            repo.assert_fails(command, 2, "is a link to nothing");
            assert!(!repo.path("../target").exists());
            fs::remove_file(repo.path(file)).unwrap();
        }
    }
    assert_eq!(repo.git(&["status", "--porcelain"]), "", "no temporary file is left");
}

#[test]
fn earlier_output_and_an_empty_file_are_replaced() {
    let repo = project(2);
    for (number, (command, file)) in COMMANDS.into_iter().enumerate() {
        repo.write(file, "");
        repo.ok(command);
        let first = fs::read(repo.path(file)).unwrap();
        repo.write(&format!("more{number}/a.py"), "def more(): ...\n");
        repo.ok(command);
        assert!(!first.is_empty() && fs::read(repo.path(file)).unwrap() != first, "{command:?}");
    }

    let markdown = fs::read_to_string(repo.path("GRAPH_REPORT.md")).unwrap();
    repo.write("GRAPH_REPORT.md", markdown.replace('\n', "\r\n"));
    repo.ok(&["report", "--write"]);

    repo.write("wide/__init__.py", "");
    repo.assert_fails(&["report", "--html", "wide/__init__.py"], 2, NOT_OURS);
    repo.assert_fails(&["report", "--html", "index.scip"], 2, NOT_OURS);
    repo.assert_fails(&["report", "--html", "wide"], 2, "is not a file");
    assert!(repo.ok(&["report", "--html", "/dev/stdout"]).starts_with("<!doctype html>"));
}

#[tokio::test]
async fn the_tool_spares_the_index_of_a_compiler() {
    let repo = project(2);
    repo.write("index.scip", FOREIGN_INDEX);
    let client = connect(&repo, &["--tools", "admin"]).await;
    assert!(call(&client, "export_scip", json!({})).await.unwrap_err().contains(NOT_OURS));
    assert_eq!(fs::read(repo.path("index.scip")).unwrap(), FOREIGN_INDEX);
}

#[test]
fn the_manual_replaces_only_a_manual() {
    let (repo, page) = (Repo::plain(), "share/man/man1/git-codegraph.1");
    fs::create_dir(repo.path("bin")).unwrap();
    symlink(BINARY, repo.path("bin/git-codegraph")).unwrap();
    let install = || {
        Outcome::of(
            repo.command(BINARY).env("PATH", repo.path("bin")).args(["manual", "--install"]),
        )
    };

    install().success();
    install().success();
    repo.write(page, "my own notes");
    assert!(install().stderr.contains(NOT_OURS));
    assert_eq!(fs::read_to_string(repo.path(page)).unwrap(), "my own notes");
}
