use crate::lang::fixture::{Fixture, check_calls, check_edges};
use crate::resolve::{self, FileId, Meaning};

#[test]
fn cycles_end() {
    check_edges(
        r"
=== a.kt
open class A : B() // => B
open class B : A() // => A
typealias X = Y // => Y
typealias Y = X // => X
class C { fun go() {} }
fun ping() = pong() // => pong
fun pong() = ping() // => ping
fun <T : U, U : T> use(t: T) {
    t.go() // => ?go
    ping().go() // => ping, ?go
}",
    );
}

#[test]
fn a_long_chain_keeps_its_type() {
    let chain = ".next().let { it }".repeat(20);
    check_calls(&format!(
        "=== a.kt\nclass A {{ fun next() = this; fun end() {{}} }}\nval a = A(){chain}.end() // => A.next, A.end"
    ));
}

#[test]
fn a_chain_that_is_too_long_is_given_up() {
    let fixture = Fixture::new(&format!(
        "=== a.kt\nclass A {{ fun next() = this }}\nval a = A(){}",
        ".next()".repeat(900)
    ));
    let links = resolve::links(&fixture, FileId(0), |_| true);
    assert!(matches!(links[1].meaning, Meaning::Linked { .. }));
    assert!(
        links.iter().all(|link| matches!(link.meaning, Meaning::Linked { .. } | Meaning::NameOnly))
    );
}

#[test]
fn an_unclosed_bracket_spares_the_next_function() {
    let fixture = Fixture::new("=== a.kt\nfun first() {\n    listOf(1,\n}\n\nfun second() {}\n");
    assert!(!fixture.facts_of(FileId(0)).problems().is_empty());
    assert_eq!(fixture.outline(), "function first 1-3\nfunction second 5-5\n");
}

#[test]
fn layouts_that_the_grammar_misreads_keep_their_symbols() {
    check_calls(
        r"
=== a.kt
actual open class Timer {
    actual companion object {
        fun stopped() = 0
    }
}
actual open class Bytes
// Trusted.
internal actual constructor(size: Int) {
    fun cut() = listOf(this).map { each
        ->
        each.cut() + Timer.stopped() // => Bytes.cut, Timer.stopped
    }
}",
    );
}

#[test]
fn another_language_and_a_cut_file_are_problems() {
    for source in ["def go(self):\n    return [x for x in self]\n", "class A { val x = 1\n@Cut"] {
        let fixture = Fixture::new(&format!("=== a.kt\n{source}"));
        assert!(!fixture.facts_of(FileId(0)).problems().is_empty());
        assert!(
            resolve::links(&fixture, FileId(0), |_| true)
                .iter()
                .all(|link| !matches!(link.meaning, Meaning::Linked { .. }))
        );
    }
}
