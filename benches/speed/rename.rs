//! A rename with many sites, from the first search to the last file written.

use crate::checkout::{Checkout, medians};
use crate::row::Row;

/// It is imported or raised in more than 500 places.
const FILE: &str = "django/core/exceptions.py";
const NAMES: [&str; 2] = ["ValidationError", "InvalidValue"];

pub fn many_sites(clone: &Checkout) -> Vec<Row> {
    let rename = |[old, new]: [&str; 2]| {
        let started = std::time::Instant::now();
        let mut command = clone.command(
            crate::checkout::BINARY,
            &["rename", "--json", &format!("{FILE}::{old}"), new],
        );

        // What it leaves in Django's strings may be a use, so the status tells nothing.
        let answer: serde_json::Value =
            serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
        (started.elapsed().as_secs_f64() * 1e3, answer["places"].as_f64().unwrap())
    };

    let [time, cold, places] = medians(clone.corpus.cold_runs, || {
        clone.forget_index();
        let cold = clone.codegraph(&["index"]).milliseconds;
        let (time, places) = rename(NAMES);
        rename([NAMES[1], NAMES[0]]);
        [time, cold, places]
    });
    vec![Row::ratio(
        &format!("`rename` in {places} places"),
        "cold index",
        [time, cold],
        "ms",
        1.0 / 3.0,
    )]
}
