//! Questions just after a file was saved.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::checkout::{Checkout, function, medians};
use crate::row::Row;
use crate::server::Server;
use crate::sources::{files_to_edit, parsing};

const SAVES: usize = 101;
const CHANGES: usize = 5;

/// What resolving a few more files may add to `changes`.
const PROPORTION: f64 = 2.0;

/// Measures while a file, or a copy of it, ends in a further text.
type Change = fn(&Path, &str, &mut dyn FnMut(&Path) -> [f64; 2]) -> [f64; 2];

pub fn queries(clone: &Checkout) -> Vec<Row> {
    clone.codegraph(&["index"]);

    // Debian's source of Linux ignores every new file.
    let mut rows = match clone.root().join(".gitignore") {
        rules if rules.exists() => while_edited(&rules, |_| String::new(), || calls(clone)),
        _ => calls(clone),
    };
    rows.extend(changes(clone));
    rows
}

/// Each save is of another file, and the answer is about what it added.
fn calls(clone: &Checkout) -> Vec<Row> {
    let mut server = Server::start(clone);
    server.await_rest();

    let mut files = files_to_edit(clone).enumerate();
    let cases: [(_, _, _, Change); 3] = [
        ("`search` just after a save", "search_symbols", "query", while_extended),
        ("`edit-context` just after a save", "get_edit_context", "symbol", while_extended),
        ("`search` just after a file is made", "search_symbols", "query", while_copied),
    ];
    let rows = cases.map(|(case, tool, argument, change)| {
        let times = medians(SAVES, || {
            let (number, path) = files.next().unwrap();
            let name = format!("saved_{number:04}");

            change(&path, &function(&path, &name), &mut |changed| {
                let (answer, milliseconds) = server.call(tool, json!({ argument: name }));
                assert!(answer.contains(&format!(" {name}(")), "it misses the save: {answer}");
                [milliseconds, parsing(changed)]
            })
        });
        let limit = clone.corpus.targets.after_save;
        Row::excess(&format!("Server: {case}"), "parsing that file", times, limit)
    });

    server.stop();
    rows.into()
}

fn changes(clone: &Checkout) -> Vec<Row> {
    let wildcard = clone.corpus.wildcard;
    let has_wildcard = |path: &_| fs::read_to_string(path).is_ok_and(|it| it.contains(wildcard));
    let (path, manifest) = (
        files_to_edit(clone).find(has_wildcard).unwrap(),
        clone.root().join(clone.corpus.manifest),
    );

    let without_wildcard = |source: &str| {
        source.split_inclusive('\n').filter(|line| !line.starts_with(wildcard)).collect()
    };
    let time = || clone.codegraph(&["changes"]).milliseconds;
    let [plain, wildcard, manifest] = medians(CHANGES, || {
        [
            while_edited(&path, |source| source.to_owned() + &function(&path, "added"), time),
            while_edited(&path, without_wildcard, time),
            while_edited(&manifest, |_| String::new(), time),
        ]
    });

    let row = |name, time| Row::ratio(name, "after a plain edit", [time, plain], "ms", PROPORTION);
    vec![
        row("`changes` after wildcard imports are deleted", wildcard),
        row("`changes` after a manifest is emptied", manifest),
    ]
}

fn while_extended<T>(path: &Path, text: &str, measure: &mut dyn FnMut(&Path) -> T) -> T {
    while_edited(path, |source| source.to_owned() + text, || measure(path))
}

fn while_copied<T>(path: &Path, text: &str, measure: &mut dyn FnMut(&Path) -> T) -> T {
    let copy = path.with_file_name(format!("copy_{}", path.file_name().unwrap().display()));
    fs::write(&copy, [&fs::read(path).unwrap(), text.as_bytes()].concat()).unwrap();
    let measured = measure(&copy);
    fs::remove_file(copy).unwrap();
    measured
}

fn while_edited<T>(path: &Path, edit: impl Fn(&str) -> String, measure: impl FnOnce() -> T) -> T {
    let source = fs::read(path).unwrap();
    fs::write(path, edit(&String::from_utf8_lossy(&source))).unwrap();
    let measured = measure();
    fs::write(path, source).unwrap();
    measured
}
