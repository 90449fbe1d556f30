//! The npm package `@colbymchenry/codegraph`, which keeps a tree-sitter graph in SQLite.

use crate::checkout::{Checkout, edit, measure, medians};
use crate::row::Row;
use crate::sources::files_to_edit;

const PACKAGE: &str = "@colbymchenry/codegraph@1.6.1";
const RUNS: usize = 5;

pub fn compare(clone: &Checkout) -> Vec<Row> {
    let home = tempfile::tempdir().expect("a temporary directory");
    measure(
        clone
            .command("npm", &["install", "--silent", "--no-audit", PACKAGE, "--prefix"])
            .arg(home.path()),
    );
    let program = home.path().join("node_modules/.bin/codegraph");
    let peer = |arguments: &[&str]| {
        let mut command = clone.command(program.to_str().unwrap(), arguments);
        command
            .env("HOME", home.path())
            .envs([("DO_NOT_TRACK", "1"), ("CODEGRAPH_NO_DOWNLOAD", "1")]);
        measure(command.stdin(std::process::Stdio::null())).milliseconds
    };
    let [ours] = medians(RUNS, || {
        clone.forget_index();
        [clone.codegraph(&["index"]).milliseconds]
    });
    let cold = [ours, peer(&["init"])];
    let mut files = files_to_edit(clone);
    let update = medians(RUNS, || {
        edit(&files.next().unwrap());
        [clone.codegraph(&["index"]).milliseconds, peer(&["sync"])]
    });
    let symbol = clone.corpus.symbol;
    let name = symbol.rsplit('.').next().unwrap();
    let query = medians(RUNS, || {
        [clone.codegraph(&["refs", symbol]).milliseconds, peer(&["callers", name])]
    });
    vec![
        Row::faster("Cold index, beside the peer", "`codegraph init`", cold, 10.0),
        Row::faster("Update after one edit, beside the peer", "`codegraph sync`", update, 50.0),
        Row::beside("`refs`, beside the peer", "`codegraph callers`", query),
    ]
}
