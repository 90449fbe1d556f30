mod bad_input;
mod members;
mod names;
mod receivers;

use crate::lang::common::syntax::assert_vocabulary_is_known;

#[test]
fn the_grammar_has_the_vocabulary() {
    assert_vocabulary_is_known(&[&super::GRAMMAR]);
}

#[test]
fn the_stubs_parse_cleanly() {
    use crate::resolve::Rules;
    assert_eq!(super::rules::Php.prelude().problems(), []);
}
