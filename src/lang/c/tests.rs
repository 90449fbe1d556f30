use super::{C_GRAMMAR, CPP_GRAMMAR};
use crate::lang::syntax::assert_vocabulary_is_known;

#[test]
fn the_vocabulary_is_the_grammars() {
    assert_vocabulary_is_known(&[&C_GRAMMAR, &CPP_GRAMMAR]);
}
