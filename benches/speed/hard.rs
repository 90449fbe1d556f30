//! Input that is made to be hard: tables, junk, long chains and many overloads.

use std::time::Instant;

use crate::checkout::{BINARY, Checkout, measure, medians};
use crate::growth::{cold, committed};
use crate::row::Row;

const RUNS: usize = 3;

/// What ten times the input may cost.
const GROWTH: f64 = 15.0;

pub fn inputs(clone: &Checkout) -> Vec<Row> {
    [memory(clone), refusals(clone), growth(clone)].into_iter().flatten().collect()
}

fn of_file(like: &Checkout, name: &str, text: String) -> Checkout {
    committed(like, |write| write(name, text))
}

fn memory(clone: &Checkout) -> Vec<Row> {
    let table = of_file(clone, "a.py", format!("x=[{}]\n", "1,".repeat(3_900_000)));
    let table = cold(&table, &["index"]);

    // Names are not abridged, so each of these makes the largest tree that is allowed.
    let lists = committed(clone, |write| {
        (0..8).for_each(|it| {
            write(&format!("a{it}.py"), format!("x{it}=[{}]\n", "a,".repeat(1_500_000)))
        })
    });
    let peaks = ["16", "2"].map(|threads| {
        lists.forget_index();
        let mut index = lists.command(BINARY, &["index"]);
        measure(index.env("RAYON_NUM_THREADS", threads)).peak_megabytes
    });

    vec![
        Row::at_most(
            "A table of 7.8 MB of numbers: peak memory",
            table.peak_megabytes,
            "MB",
            400.0,
        ),
        Row::at_most("Its index", table.milliseconds, "ms", 2000.0),
        Row::ratio(
            "Eight files that exhaust the parser: peak memory with 16 threads",
            "with 2",
            peaks,
            "MB",
            1.5,
        ),
    ]
}

fn refusals(clone: &Checkout) -> Vec<Row> {
    let junk = [
        ("a.go", "/* ", 48_000),
        ("a.java", "/* ", 8_000_000),
        ("a.cs", "a<", 48_000),
        ("a.java", "a<", 48_000),
        ("a.cpp", "a<(", 1_000_000),
        ("a.py", "a,", 8_000_000),
        ("a.cs", "{a ", 3_000_000),
        ("a.kt", "a?", 3_000_000),
    ];
    let rows = junk.map(|(name, piece, bytes)| {
        let repository = of_file(clone, name, piece.repeat(bytes / piece.len()));
        let [time] = medians(RUNS, || [cold(&repository, &["index"]).milliseconds]);
        Row::at_most(&format!("{} kB of `{piece}` in `{name}`", bytes / 1000), time, "ms", 2000.0)
    });
    rows.into()
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

fn chain(count: usize) -> String {
    let heirs = lines(count, |it| format!("class C{}(C{it}):\n    def run(self): pass", it + 1));
    format!("class C0:\n    def run(self): pass\n{heirs}")
}

/// Each is called once, and the first stands on line 2.
fn overloads(count: usize) -> String {
    let declared = lines(count, |it| format!("void f(T{it} a) {{}}"));
    let calls = lines(count, |it| format!("void g{it}() {{ f(new T{it}()); }}"));
    format!("class A {{\n{declared}{calls}}}\n{}", lines(count, |it| format!("class T{it} {{}}")))
}

fn growth(clone: &Checkout) -> Vec<Row> {
    let chains = [1500, 150].map(|count| of_file(clone, "a.py", chain(count)));
    let overloads = [5000, 500].map(|count| of_file(clone, "A.java", overloads(count)));

    let (on_chain, among_overloads) =
        ("on a chain of 1,500 overriding subclasses", "among 5,000 overloads");
    let questions: [(_, _, &[&str]); 4] = [
        (&chains, on_chain, &["audit"]),
        (&chains, on_chain, &["check", "a.py::C0.run"]),
        (&overloads, among_overloads, &["audit"]),
        (&overloads, among_overloads, &["check", "A.java:2"]),
    ];
    let rows = questions.map(|(repositories, place, arguments)| {
        let times = medians(RUNS, || repositories.each_ref().map(|it| answering(it, arguments)));
        Row::ratio(&format!("`{}` {place}", arguments[0]), "a tenth", times, "ms", GROWTH)
    });
    rows.into()
}

/// With an index, and with no answer that is kept. A verdict against the symbol is an answer too.
fn answering(repository: &Checkout, arguments: &[&str]) -> f64 {
    cold(repository, &["index"]);
    let mut command = repository.command(BINARY, arguments);

    let started = Instant::now();
    assert!(matches!(command.output().unwrap().status.code(), Some(0 | 1)), "{command:?} failed");
    started.elapsed().as_secs_f64() * 1e3
}
