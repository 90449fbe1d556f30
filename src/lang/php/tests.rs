use crate::lang::syntax::assert_vocabulary_is_known;

#[test]
fn the_grammar_has_the_vocabulary() {
    assert_vocabulary_is_known(&[&super::GRAMMAR]);
}
