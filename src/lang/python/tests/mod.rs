mod bad_input;
mod frames;
mod members;
mod modules;
mod receivers;

use crate::lang::fixture::{Fixture, check_calls, check_edges};

#[test]
fn the_grammar_has_the_vocabulary() {
    crate::lang::common::syntax::assert_vocabulary_is_known(&[&super::GRAMMAR]);
}

#[test]
fn symbols_span_their_decorators_and_not_the_comments_after_them() {
    let fixture = Fixture::new(
        r"
=== a.py
LIMIT = 3
type Pair[T] = tuple[T, T]
@final
class Cart:
    size: int
    def __init__(self):
        self.items = [
        ]
        # trailing
    @property
    def total(self):
        def add(): ...
        local = 1

# about the next
async def main(): ...
",
    );
    let expected = "constant LIMIT 1-1\ntype Pair 2-2\nclass Cart 3-13\nfield Cart.size 5-5\n\
        constructor Cart.__init__ 6-8\nfield Cart.items 7-8\nproperty Cart.total 10-13\n\
        function Cart.total.add 12-12\nfunction main 16-16\n";
    assert_eq!(fixture.outline(), expected);
}
