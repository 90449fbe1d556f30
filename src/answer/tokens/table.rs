//! The layout of the vocabulary, shared with the build script that writes it.
//!
//! Each slot is a little-endian `u32`: zero if it is free, or else a token's fingerprint above its rank.

pub const SLOTS: usize = 1 << 18;
pub const RANK_BITS: u32 = 17;

/// The slots in which to look for a token, up to the first free one, and its fingerprint.
pub fn locate(token: &[u8]) -> (impl Iterator<Item = usize> + use<>, u32) {
    let hash = xxhash_rust::xxh3::xxh3_64(token);
    let first = hash as usize % SLOTS;
    ((first..SLOTS).chain(0..first), ((hash >> (32 + RANK_BITS)) as u32).max(1))
}
