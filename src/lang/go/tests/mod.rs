mod bad_input;
mod interfaces;
mod packages;
mod selectors;

use crate::lang::fixture::{Fixture, check_calls, check_edges};

#[test]
fn the_grammar_has_the_vocabulary() {
    crate::lang::common::syntax::assert_vocabulary_is_known(&[&super::GRAMMAR]);
}

#[test]
fn methods_are_named_after_their_receivers() {
    let fixture = Fixture::new(
        r"
=== a.go
package a
const (
    Low, High = 1, 2
)
var _ = 3
type Hash []byte
type Tree[T any] struct {
    left, right *Tree[T]
    sync.Mutex
}
type Walker interface {
    Walk()
}
func (t *Tree[T]) Walk() {
    type step struct{}
    local := 1
}
",
    );
    let expected = "constant Low 3-3\nconstant High 3-3\ntype Hash 6-6\nstruct Tree 7-10\nfield Tree.left 8-8\n\
        field Tree.right 8-8\nfield Tree.Mutex 9-9\ninterface Walker 11-13\nmethod Walker.Walk 12-12\n\
        method Tree.Walk 14-17\nstruct Tree.Walk.step 15-15\n";
    assert_eq!(fixture.outline(), expected);
}
