use crate::facts::ProblemKind;
use crate::lang::fixture::{Fixture, check_calls};
use crate::resolve::{self, FileId, Meaning};

#[test]
fn what_the_grammar_misreads_is_mended() {
    check_calls(
        r"
=== A.swift
struct Fish { func swim(_ value: Any) {} }
func find() async -> Fish? { nil }
func run(fish: Fish) async {
    fish.swim(()) // => Fish.swim
    fish.swim({ _ in () }) // => Fish.swim
    if fish.isGone {
    } else if let found = await find() { // => find
        found.swim(1) // => Fish.swim
    }
}",
    );
}

#[test]
fn cycles_end() {
    check_calls(
        r"
=== A.swift
typealias X = X
class A: B { func run(x: X) { go(); x.go() } } // => ?go
class B: A {}
protocol P: Q { associatedtype T: P }
protocol Q: P {}
extension P where T == Self, Self: Q { func run(t: T.T.T) { t.go() } } // => ?go
let one = two.go(), two = one.go() // => ?go
class C { func go() {} }",
    );
}

#[test]
fn a_long_chain_is_followed_and_an_endless_one_is_survived() {
    let source = |links| {
        format!(
            "=== A.swift\nclass A {{ func next() -> A {{ self }} }}\nlet a = A(){}",
            ".next()".repeat(links)
        )
    };
    check_calls(&format!("{} // => A.next", source(60)));
    let fixture = Fixture::new(&source(3000));
    assert_eq!(fixture.facts_of(FileId(0)).problems()[0].kind, ProblemKind::TooDeep);
    assert!(!resolve::links(&fixture, FileId(0), |_| true).is_empty());
}

#[test]
fn an_unclosed_bracket_spares_the_rest() {
    let fixture =
        Fixture::new("=== A.swift\nfunc first() {\n    second(1,\n}\n\nfunc second() {}\n");
    assert_eq!(fixture.facts_of(FileId(0)).problems()[0].kind, ProblemKind::Syntax);
    assert_eq!(fixture.outline(), "function first 1-3\nfunction second 5-5\n");
}

#[test]
fn another_language_gives_a_problem_and_no_edge() {
    let fixture =
        Fixture::new("=== A.swift\n<html><body class=\"a\">\n<p>It's (half) {{ done</p></body>\n");
    assert_eq!(fixture.facts_of(FileId(0)).problems()[0].kind, ProblemKind::Syntax);
    let links = resolve::links(&fixture, FileId(0), |_| true);
    assert!(links.iter().all(|link| !matches!(link.meaning, Meaning::Linked { .. })));
}
