//! The newest syntax of each language parses cleanly, and loses no definition.

use crate::facts::Facts;
use crate::lang::Dialect;

/// Each source ends with a definition of `last`.
const SOURCES: [(&str, &str); 16] = [
    ("a.ts", "interface A {\n  a: string\n  <T>(x: T): T\n}\nfunction last() {}"),
    ("a.ts", "interface A {\n  a: string\n  in_use?: boolean\n}\nfunction last() {}"),
    ("a.ts", "interface A<in out T, out U> {}\nfunction last() {}"),
    ("a.ts", "export type * from './b'\nimport defer * as c from './c'\nfunction last() {}"),
    ("a.ts", "let a: import('./b').B<string>\nawait using b = a\nfunction last() {}"),
    ("a.tsx", "const a = <a href=\"?a=1&b=2\">Q & A &b</a>\nfunction last() {}"),
    ("a.go", "package a\nvar p, q = new(1 + 2), new(f(3))\nfunc last() {}"),
    ("a.go", "package a\ntype Set[T comparable] = map[T]bool\nfunc last() {}"),
    ("a.py", "class A[T = int, *Ts = *tuple[int]]: ...\ndef last(): ..."),
    ("a.py", "try: a = t'{b}'\nexcept A, B: ...\ndef last(): ..."),
    ("a.kt", "context(log: Logger)\nfun first() {}\nfun last() {}\n"),
    (
        "a.kt",
        "fun first(a: Any) = when (a) {\n is Int if a > 0 -> 1\n else -> 0\n}\nfun last() {}\n",
    ),
    ("A.java", "import module java.base;\nvoid main() {}\nvoid last() {}"),
    (
        "A.java",
        "class A { A() { int a = 1; super(); } void last(Object o) { if (o instanceof P(_, var b)) {} } }",
    ),
    (
        "A.cs",
        "static class A { extension(string text) { public int Size => 1; } static void last() {} }",
    ),
    ("A.cs", "class A { int B { get; set => field = value; } void last(A a) { a?.B = 1; } }"),
];

#[test]
fn current_syntax_parses_cleanly() {
    let is_read = |(path, source): &&(&str, &str)| {
        let block = Dialect::of_path(path).unwrap().extract(source.as_bytes());
        let facts = Facts::open(&block).unwrap();
        facts.problems().is_empty() && facts.symbols().any(|(_, it)| facts.name(it.name) == "last")
    };
    let misread: Vec<_> = SOURCES.iter().filter(|source| !is_read(source)).collect();
    assert!(misread.is_empty(), "{misread:#?}");
}
