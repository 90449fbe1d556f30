use super::*;
use crate::facts::ProblemKind;
use crate::resolve::{self, FileId, Meaning};

#[test]
fn cycles_end() {
    let text = r"
=== a.go
package a
type A struct{ *B }
type B struct{ *A }
type C D
type D C
type E = F
type F = E
type I interface{ I; Run() }
type G[T any] struct{ *G[[]T] }
func (B) Run() {}
var x, y = y, x
func f(a A, c C, e E, g G[int]) {
    a.Run() // => B.Run
    a.Missing()
    c.Run() // => ?Run
    e.Run() // => ?Run
    x.Run() // => ?Run
    g.Missing()
}
";
    check_calls(text);
    assert_eq!(Fixture::new(text).descendants("I"), ["B", "A"]);
}

#[test]
fn a_type_that_embeds_ever_larger_forms_of_itself_is_searched_once() {
    check_calls(
        r"
=== a.go
package a
type G[T any] struct{ *G[[]T]; *G[*T]; H[T] }
type H[T any] struct{ *G[map[int]T] }
func (H[T]) Run() {}
func f(g G[int]) {
    g.Run() // => H.Run
    g.Missing()
}
",
    );
}

#[test]
fn a_chain_of_ten_thousand_calls_ends() {
    let chain: String =
        (0..10_000).map(|link| format!("var v{} = v{link}.Run()\n", link + 1)).collect();
    let fixture = Fixture::new(&format!(
        "=== a.go\npackage a\ntype A int\nfunc (A) Run() A\nvar v0 A\n{chain}var _ = v0{}\n",
        ".Run()".repeat(10_000)
    ));
    let links = resolve::links(&fixture, FileId(0), |reference| reference.line == 10_004);
    assert_eq!(links.last().unwrap().meaning, Meaning::NameOnly);
    assert_eq!(fixture.facts_of(FileId(0)).problems()[0].kind, ProblemKind::TooDeep);
}

#[test]
fn definitions_after_an_unclosed_bracket_are_found() {
    let fixture = Fixture::new(
        "=== a.go\npackage a\nfunc one() {\n\tif x {\n\t\tcall(1,\n}\n\nfunc two() {\n}\n",
    );
    assert!(fixture.outline().ends_with("\nfunction two 7-8\n"), "{}", fixture.outline());
    assert_eq!(fixture.facts_of(FileId(0)).problems()[0].kind, ProblemKind::Syntax);
}

#[test]
fn imports_resolve_without_a_broken_manifest() {
    let fixture = Fixture::new(
        "=== a.go\npackage a\nimport \"host.io/me/tool/b\"\nvar _ = b.F\n=== b/b.go\npackage b\nfunc F()\n\
         === go.mod\nmodule host.io/me/tool\nrequire (\n",
    );
    assert_eq!(fixture.facts_of(FileId(2)).problems()[0].kind, ProblemKind::Manifest);
    assert_eq!(resolve::uses(&fixture, fixture.target("F"), resolve::Reach::All).direct.len(), 1);
}
