//! How the cost grows with the input: each shape at one size, and at ten times that size.

use std::fs;

use crate::checkout::{Checkout, Cost, function, measure, medians};
use crate::row::Row;
use crate::sources::source_files;

const RUNS: usize = 3;

/// Ten times the input, with room for the logarithm of sorting.
const LINEAR: f64 = 12.0;

pub fn shapes(clone: &Checkout) -> Vec<Row> {
    let repositories = [10, 1].map(|count| copies(clone, count));
    let [ten, one, ten_peak, one_peak] = medians(RUNS, || {
        let [ten, one] = repositories.each_ref().map(|repository| cold(repository, &["index"]));
        [ten.milliseconds, one.milliseconds, ten.peak_megabytes, one.peak_megabytes]
    });
    let mut rows = vec![
        Row::ratio("Cold index of ten differing copies", "one", [ten, one], "ms", LINEAR),
        Row::ratio("Its peak memory", "one", [ten_peak, one_peak], "MB", 10.0),
    ];
    let mut add = |name: &str, size: usize, time: &dyn Fn(usize) -> f64| {
        rows.push(Row::ratio(name, "a tenth", [size, size / 10].map(time), "ms", LINEAR));
    };
    add("Cold `refs` in one directory of 50,000 files", 50_000, &|files| {
        let repository = committed(clone, |write| {
            write("base.py", "def base():\n    pass\n".to_owned());
            (0..files).for_each(|number| {
                write(
                    &format!("part_{number}.py"),
                    format!("from base import base\n{}", caller(number)),
                )
            });
        });
        medians(RUNS, || [cold(&repository, &["refs", "--all", "base.py::base"]).milliseconds])[0]
    });
    add("Cold `refs` in one file of 100,000 lines", 100_000, &|lines| {
        let callers: String = (0..lines / 4).map(caller).collect();
        let repository =
            committed(clone, |write| write("long.py", format!("def base():\n    pass\n{callers}")));
        medians(RUNS, || [cold(&repository, &["refs", "--all", "long.py::base"]).milliseconds])[0]
    });
    add("`changes` with 5,000 dirty files", 5000, &|files| {
        let module = |number: usize| format!("group_{}/part_{number}.py", number / 50);
        let repository = committed(clone, |write| {
            (0..files).for_each(|number| write(&module(number), caller(number)))
        });
        repository.codegraph(&["index"]);
        let mut round = 0;
        medians(RUNS, || {
            round += files;
            for number in 0..files {
                fs::write(repository.root().join(module(number)), caller(number + round)).unwrap();
            }
            [repository.codegraph(&["changes"]).milliseconds]
        })[0]
    });
    rows
}

/// Four lines.
fn caller(number: usize) -> String {
    format!("\ndef caller_{number}():\n    total = base()\n    return total + {number}\n")
}

pub fn cold(repository: &Checkout, arguments: &[&str]) -> Cost {
    repository.forget_index();
    repository.codegraph(arguments)
}

/// Each file of each copy ends in a function of its own, so that no blob is parsed for another.
fn copies(clone: &Checkout, count: usize) -> Checkout {
    committed(clone, |write| {
        for (path, _) in source_files(clone.root()) {
            let source = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
            for copy in 0..count {
                let place =
                    format!("copy_{copy}/{}", path.strip_prefix(clone.root()).unwrap().display());
                write(&place, source.clone() + &function(&path, &format!("of_copy_{copy}")));
            }
        }
    })
}

/// A repository with one commit of the files that `fill` writes.
pub fn committed(like: &Checkout, fill: impl FnOnce(&dyn Fn(&str, String))) -> Checkout {
    let repository = Checkout::empty(like.corpus);
    fill(&|path, text| {
        let path = repository.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    });
    // Git streams files over this threshold into one pack, which is far quicker than loose objects.
    let add = ["-c", "core.bigFileThreshold=1", "-c", "core.compression=1", "add", "-A"];
    for arguments in [&["init", "-q"][..], &add, &["commit", "-qm", "Start"]] {
        measure(&mut repository.git(arguments));
    }
    repository.settled()
}
