//! What holds for every dialect.

use super::*;

#[test]
fn preludes_parse_cleanly() {
    for reader in readers() {
        assert_eq!(reader.rules.prelude().problems(), [], "{}", reader.language);
    }
}
