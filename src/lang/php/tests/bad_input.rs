use crate::lang::fixture::{Fixture, check_calls, check_edges};

#[test]
fn cycles_end() {
    check_edges(
        r"
=== a.php
<?php
/** @mixin B */
class A extends B { use T; function again() { return $this->again(); } } // => B, T, A.again
/** @mixin A */
class B extends A {} // => A
trait T { use T; function call() { $this->go(); } } // => T, ?go
class C { function go() {} }
(new A)->again()->go(); // => A, A.again, ?go",
    );
}

#[test]
fn a_long_chain_keeps_its_type() {
    let chain = "->next()".repeat(150);
    check_calls(&format!(
        "=== a.php\n<?php class A {{ function next(): static {{}} function end() {{}} }}\n(new A){chain}->end(); // => A.next, A.end"
    ));
}

#[test]
fn an_unclosed_bracket_spares_the_rest_of_the_file() {
    let source = "=== a.php\n<?php\nclass A {\n    function one() {\n        call(1;\n    }\n    function two() {}\n}\nfunction three() {}";
    let outline = Fixture::new(source).outline();
    assert!(
        outline.contains("method A.two 6-6") && outline.contains("function three 8-8"),
        "{outline}"
    );
}

#[test]
fn another_language_defines_nothing() {
    assert_eq!(Fixture::new("=== a.php\nclass A:\n    def run(self): pass").outline(), "");
}

#[test]
fn broken_doc_comments_give_no_type() {
    let deep = "array<".repeat(5000);
    check_calls(&format!(
        "=== a.php\n<?php class A {{ function run() {{}} }}
/** @template @param {deep} $a @param A<é $b @param array{{ $c @param callable(A $d @return ( @method ( */
function work($a, $b, $c, $d) {{ $a[0]->run($b->run(), $c->run(), $d()->run()); }} // => ?run"
    ));
}
