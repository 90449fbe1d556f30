#[test]
fn the_vocabulary_is_the_grammars() {
    crate::lang::syntax::assert_vocabulary_is_known(&[&super::GRAMMAR]);
}
