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

fn java_chain(count: usize) -> String {
    let heirs = lines(count, |it| format!("class C{} extends C{it} {{ void run() {{}} }}", it + 1));
    format!("class C0 {{ void run() {{}} }}\n{heirs}")
}

fn subclasses(count: usize) -> String {
    let heir = |it| format!("class K{it}(C0):\n    def run(self): pass\nK{it}().run()");
    format!("class C0:\n    def run(self): pass\n{}", lines(count, heir))
}

fn ruby_subclasses(count: usize) -> String {
    let heirs = lines(count, |it| format!("class K{it} < C0\n  def run; end\nend"));
    format!("class C0\n  def run; end\nend\n{heirs}")
}

fn implementers(count: usize) -> String {
    let types = lines(count, |it| format!("type K{it} struct{{}}\nfunc (k K{it}) Run() {{}}"));
    format!("package m\ntype I interface {{ Run() }}\n{types}")
}

fn signatures(count: usize) -> String {
    let declared = lines(count, |it| format!("export function f(x: {it}): void;"));
    let calls = lines(count, |it| format!("f({it});"));
    format!("{declared}export function f(x: any) {{}}\n{calls}")
}

fn namesake(number: usize) -> (String, String) {
    let text = format!("class K{number}:\n    def run(self): pass\ndef use(x):\n    x.run()\n");
    (format!("m{number}.py"), text)
}

fn reexport(number: usize) -> (String, String) {
    let text = match number.checked_sub(1) {
        Some(last) => format!(
            "export * from './m{last}';\nimport {{ f }} from './m{last}';\nexport function g{number}() {{ f() }}\n"
        ),
        None => "export function f() {}\n".to_owned(),
    };
    (format!("m{number}.ts"), text)
}

/// Each is called once, and the first stands on line 2.
fn overloads(count: usize) -> String {
    let declared = lines(count, |it| format!("void f(T{it} a) {{}}"));
    let calls = lines(count, |it| format!("void g{it}() {{ f(new T{it}()); }}"));
    format!("class A {{\n{declared}{calls}}}\n{}", lines(count, |it| format!("class T{it} {{}}")))
}

fn growth(clone: &Checkout) -> Vec<Row> {
    let in_file = |count: usize, name, text: fn(usize) -> String| {
        [count, count / 10].map(|count| of_file(clone, name, text(count)))
    };
    let in_files = |count: usize, file: fn(usize) -> (String, String)| {
        [count, count / 10].map(|count| {
            committed(clone, |write| {
                (0..count).map(file).for_each(|(name, text)| write(&name, text))
            })
        })
    };

    // Each has a symbol, and the commands that are timed.
    let shapes = [
        (
            "on a chain of 1,500 overriding subclasses",
            in_file(1500, "a.py", chain),
            "C0.run",
            "audit check rename dataflow",
        ),
        ("on such a chain in Java", in_file(1500, "A.java", java_chain), "C0.run", "audit rename"),
        (
            "among 5,000 overloads",
            in_file(5000, "A.java", overloads),
            "A.java:2",
            "audit check rename",
        ),
        ("among as many in C#", in_file(5000, "A.cs", overloads), "A.cs:2", "audit rename"),
        (
            "among 5,000 subclasses in one file",
            in_file(5000, "a.py", subclasses),
            "C0.run",
            "audit check rename",
        ),
        ("among 3,000 of them in Ruby", in_file(3000, "a.rb", ruby_subclasses), "C0.run", "rename"),
        ("among 3,000 implementers in Go", in_file(3000, "a.go", implementers), "I.Run", "rename"),
        ("among 3,000 signatures", in_file(3000, "a.ts", signatures), "f", "audit check rename"),
        ("among 3,000 namesakes", in_files(3000, namesake), "K0.run", "rename"),
        ("on a chain of 1,500 `export *`", in_files(1500, reexport), "f", "audit rename"),
    ];

    let mut rows = Vec::new();
    for (place, repositories, symbol, commands) in shapes {
        for command in commands.split(' ') {
            let arguments: &[&str] = match command {
                "audit" => &[command],
                "rename" => &[command, symbol, "Other", "--dry-run"],
                _ => &[command, symbol],
            };
            let times =
                medians(RUNS, || repositories.each_ref().map(|it| answering(it, arguments)));
            rows.push(Row::ratio(&format!("`{command}` {place}"), "a tenth", times, "ms", GROWTH));
        }
    }
    rows
}

/// With an index, and with no answer that is kept. A verdict against the symbol is an answer too.
fn answering(repository: &Checkout, arguments: &[&str]) -> f64 {
    cold(repository, &["index"]);
    let mut command = repository.command(BINARY, arguments);

    let started = Instant::now();
    assert!(matches!(command.output().unwrap().status.code(), Some(0 | 1)), "{command:?} failed");
    started.elapsed().as_secs_f64() * 1e3
}
