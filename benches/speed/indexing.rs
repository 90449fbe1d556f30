//! Building the index: from nothing, from git's objects, and after a commit.

use std::fs;
use std::process::Command;

use crate::checkout::{Checkout, Cost, WARM_RUNS, measure, medians};
use crate::row::Row;
use crate::sources::{PARSE_ONLY, WITH_OUR_ALLOCATOR, files_to_edit};

pub fn cold(clone: &Checkout) -> Vec<Row> {
    let mut peak_megabytes = 0.0_f64;
    let [index, parse, restore] = medians(clone.corpus.cold_runs, || {
        clone.forget_index();
        let parse = parse(clone, &[]);
        let index = clone.codegraph(&["index"]);
        peak_megabytes = peak_megabytes.max(index.peak_megabytes);
        fs::remove_dir_all(clone.root().join(".git/codegraph")).unwrap();
        [index, parse, clone.codegraph(&["index"])].map(|cost| cost.milliseconds)
    });
    clone.cold_index.set(Some(index));
    vec![
        Row::ratio("Cold index", "bare parsing", [index, parse], "ms", 1.5),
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

/// The index gives the parser a faster allocator, which bare parsing could have too.
pub fn allocator(clone: &Checkout) -> Vec<Row> {
    let times = medians(clone.corpus.cold_runs, || {
        clone.forget_index();
        [clone.codegraph(&["index"]), parse(clone, &[WITH_OUR_ALLOCATOR])]
            .map(|cost| cost.milliseconds)
    });
    vec![Row::ratio("Cold index", "bare parsing with mimalloc", times, "ms", 1.5).without_target()]
}

fn parse(clone: &Checkout, options: &[&str]) -> Cost {
    measure(
        Command::new(std::env::current_exe().unwrap())
            .arg(PARSE_ONLY)
            .args(options)
            .current_dir(clone.root()),
    )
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
