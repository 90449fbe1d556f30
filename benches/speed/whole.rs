//! The answers about the whole graph.

use std::fs;

use crate::checkout::{Checkout, WARM_RUNS, medians};
use crate::row::Row;

pub fn answers(clone: &Checkout) -> Vec<Row> {
    let [index, report, audit, edges] = medians(clone.corpus.cold_runs, || {
        clone.forget_index();
        [&["index"][..], &["report"], &["audit"], &["export", "edges"]]
            .map(|words| clone.codegraph(words).milliseconds)
    });
    let repeated = |command| {
        let times = medians(WARM_RUNS, || {
            [clone.codegraph(&[command]), clone.status()].map(|cost| cost.milliseconds)
        });
        Row::excess(&format!("`{command}` again"), "`git status`", times, 30.0)
    };
    let mut rows = vec![
        Row::ratio("`report`", "cold index", [report, index], "ms", 1.0),
        Row::ratio("`audit`", "cold index", [audit, index], "ms", 1.0),
        Row::ratio("`export edges`", "cold index", [edges, index], "ms", 1.0),
        repeated("report"),
        repeated("audit"),
    ];
    clone.codegraph(&["report", "--html", "page.html"]);
    let bytes = fs::metadata(clone.root().join("page.html")).unwrap().len();
    rows.push(Row::at_most("The page of `report --html`", bytes as f64 / 1e6, "MB", 3.0));
    rows
}
