mod bad_input;
mod java;
mod names;
mod receivers;

#[test]
fn the_grammar_knows_the_vocabulary() {
    crate::lang::common::syntax::assert_vocabulary_is_known(&[&super::GRAMMAR]);
}

#[test]
fn the_stubs_parse_cleanly() {
    assert_eq!(super::rules::standard::PRELUDE.facts().problems(), []);
}
