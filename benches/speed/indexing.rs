//! Building the index: from nothing, from git's objects, and after a commit.

use std::fs;
use std::process::Command;

use crate::checkout::{Checkout, Cost, WARM_RUNS, measure, medians, output};
use crate::row::Row;
use crate::sources::{PARSE_ONLY, files_to_edit};

pub fn cold(clone: &Checkout) -> Vec<Row> {
    let mut peak_megabytes = 0.0_f64;
    let [index, parse, restore] = medians(clone.corpus.cold_runs, || {
        clone.forget_index();
        let parse = parse(clone);
        let index = clone.codegraph(&["index"]);
        peak_megabytes = peak_megabytes.max(index.peak_megabytes);
        fs::remove_dir_all(clone.root().join(".git/codegraph")).unwrap();
        [index, parse, clone.codegraph(&["index"])].map(|cost| cost.milliseconds)
    });
    clone.cold_index.set(Some(index));
    vec![
        Row::ratio("Cold index", "bare parsing", [index, parse], "ms", 1.3),
        Row::at_most("Largest blob", largest_blob_mebibytes(clone), "MiB", 32.0),
        Row::at_most(
            "Peak memory of the cold index",
            peak_megabytes,
            "MB",
            clone.corpus.targets.peak_memory,
        ),
        Row::ratio(
            "Rebuilding the cache from git",
            "cold index",
            [restore, index],
            "ms",
            1.0 / 3.0,
        ),
    ]
}

fn parse(clone: &Checkout) -> Cost {
    measure(
        Command::new(std::env::current_exe().unwrap()).arg(PARSE_ONLY).current_dir(clone.root()),
    )
}

/// Of the blobs that the graph has in git.
fn largest_blob_mebibytes(clone: &Checkout) -> f64 {
    let script = "git rev-list --objects --no-object-names --glob='refs/codegraph/*' \
                  | git cat-file --batch-check='%(objectsize)'";
    let sizes = String::from_utf8(output(&mut clone.command("sh", &["-c", script]))).unwrap();
    sizes.lines().map(|size| size.parse().unwrap()).fold(0.0, f64::max) / f64::from(1 << 20)
}

pub fn commit(clone: &Checkout) -> Vec<Row> {
    clone.codegraph(&["index"]);
    let mut files = files_to_edit(clone);
    // Git hashes the files that are as new as its index, so its time is taken before the edits.
    let [status] = medians(WARM_RUNS, || [clone.status().milliseconds]);
    let [index] = medians(WARM_RUNS, || {
        clone.commit_edit(&files.next().unwrap(), &[]);
        [clone.codegraph(&["index"]).milliseconds]
    });
    vec![Row::excess(
        "Indexing a one-file commit",
        "`git status`",
        [index, status],
        clone.corpus.targets.commit,
    )]
}
