//! Files that would exhaust the parser are refused, and those that only look like it are read.

use crate::facts::{Facts, Passage};
use crate::lang::Dialect;
use crate::lang::fixture::Fixture;
use crate::resolve::{self, FileId, Files, Link, Meaning};

/// Each symbol with its line, and then each problem.
fn read(name: &str, source: &str) -> String {
    let block = Dialect::of_path(name).unwrap().extract(source.as_bytes());
    let facts = Facts::open(&block).unwrap();

    let listed = facts.symbols().filter(|(_, symbol)| symbol.is_listed());
    let symbols = listed.map(|(_, it)| format!("{}:{}", facts.name(it.name), it.name_line.get()));
    let problems = facts.problems().iter().map(|problem| format!("{:?}", problem.kind));
    symbols.chain(problems).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_file_that_the_lexer_reads_again_and_again_is_skipped() {
    assert_eq!(read("a.java", &"/* ".repeat(300_000)), "TooComplex");
    assert_eq!(read("a.java", &format!("/* {} */ class A {{}}", "größe ".repeat(300_000))), "A:1");
}

#[test]
fn a_file_whose_tree_would_be_too_large_is_skipped() {
    assert_eq!(read("a.py", &"a,".repeat(3_000_000)), "TooComplex");
}

#[test]
fn a_chain_of_open_type_arguments_is_a_syntax_error() {
    for name in ["a.java", "a.cs", "a.cpp"] {
        let found = read(name, &format!("class A {{}};\n{}", "a<".repeat(24_000)));
        assert!(found.starts_with("A:1") && found.contains("Syntax"), "{name}: {found}");
    }
}

#[test]
fn what_follows_a_table_that_would_take_too_many_steps_is_read() {
    let table = format!("x = [{}]\ndef f(): ...\n", "1,".repeat(3_900_000));
    assert_eq!(read("a.py", &table), "x:1 f:2");

    let rows = format!("int x[][2] = {{\n{}}};\nvoid f(void) {{}}\n", "{0x1, -2},\n".repeat(1000));
    assert_eq!(read("a.c", &rows), "x:1 f:1003");
}

#[test]
fn a_long_block_of_comments_changes_no_line() {
    let comments = "    # a line of code that somebody did not dare to delete\n".repeat(5000);
    let source = format!("class A:\n{comments}    def f(self, a):\n        b = a\n");
    assert_eq!(read("a.py", &source), "A:1 f:5002");

    let python = Dialect::of_path("a.py").unwrap();
    assert!(python.passages(&source, &[source.len() / 2]) == [Passage::Comment]);
    assert!(python.moves(&source).iter().any(|it| it.line == 5003));
}

#[test]
fn each_of_many_overloads_is_found_by_its_argument() {
    let each = |line: fn(usize) -> String| (0..60).map(line).collect::<String>();
    let source = format!(
        "=== A.java\n{}class Sub extends T7 {{}}\nclass A {{\n{}void f(T1 a, long b) {{}} void f(Object a, int b) {{}}\nvoid g() {{\n{}f(new Sub());\n}} }}",
        each(|n| format!("class T{n} {{}} ")),
        each(|n| format!("void f(T{n} a) {{}}\n")),
        each(|n| format!("f(new T{n}());\n")),
    );

    let fixture = Fixture::new(&source);
    let facts = fixture.facts(FileId(0)).unwrap();
    let links = resolve::links(&fixture, FileId(0), |it| facts.name(it.name) == "f");
    let line = |link: &Link| match &link.meaning {
        Meaning::Linked { targets, .. } => facts.symbol(targets[0].symbol).name_line.get() - 3,
        other => panic!("{other:?}"),
    };
    assert_eq!(links.iter().map(line).collect::<Vec<_>>(), (0..60).chain([7]).collect::<Vec<_>>());
}

#[test]
fn a_nearer_method_hides_many_overloads_where_the_language_says_so() {
    let each = |line: fn(usize) -> String| (0..60).map(line).collect::<String>();
    let fixture = Fixture::new(&format!(
        "=== A.cs\nclass Near : Far {{ public void F(Node a) {{}} void G(T3 a) {{ F(a); }} }}\nclass Node {{}} {} class Far {{ {} }}",
        each(|n| format!("class T{n} : Node {{}} ")),
        each(|n| format!("public void F(T{n} a) {{}} ")),
    ));

    let facts = fixture.facts(FileId(0)).unwrap();
    let links = resolve::links(&fixture, FileId(0), |it| facts.name(it.name) == "F");
    let Meaning::Linked { targets, .. } = &links[0].meaning else { panic!("{links:?}") };
    assert_eq!(facts.qualified_name(targets[0].symbol), "Near.F");
}

#[test]
fn a_file_of_errors_is_refused_and_one_with_hundreds_is_read() {
    assert_eq!(read("a.cs", &"{a ".repeat(30_000)), "TooComplex");
    assert!(!read("a.cs", &"class A { void F() { a b c; } }\n".repeat(900)).contains("TooComplex"));
}
