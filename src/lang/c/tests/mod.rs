mod bad_input;
mod classes;
mod linkage;
mod macros;

use super::{C_GRAMMAR, CPP_GRAMMAR};
use crate::lang::common::syntax::assert_vocabulary_is_known;

#[test]
fn the_grammars_know_the_vocabulary() {
    assert_vocabulary_is_known(&[&C_GRAMMAR, &CPP_GRAMMAR]);
}
