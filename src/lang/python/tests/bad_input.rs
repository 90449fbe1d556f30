use super::*;
use crate::facts::ProblemKind;
use crate::resolve::{self, FileId, Meaning};

#[test]
fn cycles_end() {
    check_calls(
        r"
=== a.py
from b import *
from b import B, loop  # => ?loop
class A(B):
    def run(self): return self.run()  # => A.run
type Tree = list[Tree] | Tree
def f(tree: Tree):
    B().run().missing()  # => A.run
    tree[0][0].missing()
=== b.py
from a import *
from a import A, loop  # => ?loop
class B(A): ...
=== c.py
def loop(): ...
",
    );
}

#[test]
fn a_chain_of_ten_thousand_calls_ends() {
    let chain: String =
        (0..10_000).map(|link| format!("def f{link}(): return f{}()\n", link + 1)).collect();
    let fixture = Fixture::new(&format!(
        "=== a.py\nclass A:\n    def run(self): return self\n{chain}def f10000(): return A()\nf0().run()\nA(){}",
        ".run()".repeat(10_000)
    ));
    let links = resolve::links(&fixture, FileId(0), |_| true);
    let last = links.iter().rfind(|link| link.reference.line == 10_004).unwrap();
    assert_eq!(last.meaning, Meaning::NameOnly);
    assert_eq!(fixture.facts_of(FileId(0)).problems()[0].kind, ProblemKind::TooDeep);
}

#[test]
fn definitions_after_an_unclosed_bracket_are_found() {
    let fixture = Fixture::new(
        "=== a.py\ndef one():\n    call(1,\n\nclass Two:\n    def three(self):\n        pass\n",
    );
    assert_eq!(fixture.outline(), "function one 1-2\nclass Two 4-6\nmethod Two.three 5-6\n");
    assert_eq!(fixture.facts_of(FileId(0)).problems()[0].kind, ProblemKind::Syntax);
}

#[test]
fn imports_resolve_without_a_broken_manifest() {
    let fixture = Fixture::new(
        "=== a.py\nfrom b import f\n=== pyproject.toml\n[tool\n=== src/b.py\ndef f(): ...",
    );
    assert_eq!(fixture.facts_of(FileId(1)).problems()[0].kind, ProblemKind::Manifest);
    assert_eq!(resolve::uses(&fixture, fixture.target("f"), resolve::Reach::All).direct.len(), 1);
}
