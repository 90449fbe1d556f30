//! `ask` through a server, in a repository with a long history.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::checkout::{Checkout, WARM_RUNS, measure, median, medians};
use crate::row::Row;
use crate::server::Server;
use crate::sources::files_to_edit;

/// Behind a heading, and each after a line of `=====`.
const ISSUES: &str = include_str!("django.issues.txt");
/// As many as `ask` reads.
const COMMITS: usize = 3000;

pub fn calls(clone: &Checkout) -> Vec<Row> {
    add_history(clone);
    let ask = |server: &mut Server, text: &str| server.call("ask", json!({ "question": text })).1;

    let first = medians(clone.corpus.cold_runs, || {
        clone.forget_index();
        let index = clone.codegraph(&["index"]).milliseconds;
        let mut server = Server::start(clone);
        let first = ask(&mut server, "where is a password checked");
        server.stop();
        [first, index]
    });

    let mut server = Server::start(clone);
    let questions = clone.corpus.questions().cycle().take(WARM_RUNS);
    let question = median(questions.map(|text| ask(&mut server, text)));
    let issues = ISSUES.split("\n=====\n").skip(1).cycle().take(WARM_RUNS);
    let issue = median(issues.map(|text| ask(&mut server, text)));
    server.stop();

    vec![
        Row::ratio("With history: the first `ask`", "cold index", first, "ms", 0.25),
        Row::at_most("With history: a question, median", question, "ms", clone.corpus.targets.ask),
        Row::at_most("With history: an issue, median", issue, "ms", 100.0),
    ]
}

/// A package has no history, so this makes one up: each commit adds a line to three files.
fn add_history(clone: &Checkout) {
    let mut files = files_to_edit(clone);
    let mut import = clone.git(&["fast-import", "--quiet"]).stdin(Stdio::piped()).spawn().unwrap();
    let mut stream = import.stdin.take().unwrap();

    for (number, message) in clone.corpus.questions().cycle().take(COMMITS).enumerate() {
        let committer = format!("Bench <bench@example.invalid> {number} +0000");
        let start = if number == 0 { "from HEAD^0\n" } else { "" };
        let data = format!("data {}\n{message}", message.len());
        write!(stream, "commit refs/heads/long\ncommitter {committer}\n{data}\n{start}").unwrap();
        for file in files.by_ref().take(3) {
            let path = file.strip_prefix(clone.root()).unwrap().display();
            let text = format!("{}# {number}\n", fs::read_to_string(&file).unwrap());
            write!(stream, "M 100644 inline {path}\ndata {}\n{text}\n", text.len()).unwrap();
        }
    }

    drop(stream);
    assert!(import.wait().unwrap().success());
    measure(&mut clone.git(&["checkout", "-q", "long"]));
    measure(&mut clone.git(&["repack", "-qad"]));
}
