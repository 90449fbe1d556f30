//! Fuzzes the reader of shards.

use super::shard::{self, Key};
use crate::facts::Facts;
use crate::lang;

/// The checksums are repaired first, as whoever forges a shard would.
pub fn shard(input: &[u8]) {
    for (_, block) in shard::decode(&shard::with_checksums(input)).unwrap_or_default() {
        let facts = Facts::open(&block).expect("a shard's blocks are checked");
        let stored = super::columns::encode(&block).expect("what was fetched can be stored");
        assert!(super::columns::decode(&stored).is_ok());
        lang::fuzz::resolve_all(facts);
    }
}

pub fn seed(key: Key, block: &[u8]) -> Vec<u8> {
    shard::encode(&[key], |_| Ok(block)).expect("the block is sound")
}
