//! Sketches a folded name in one word, so that a search rules out most names without reading them.
//!
//! From the lowest bit: the letters and classes of digits that it holds, those that it holds again, its first byte
//! and its length. An edit sets one of the bits for letters at most, and clears one at most.

pub const BYTES: usize = 8;

const CLASSES: u32 = 29;
const REPEATED_CLASSES: u32 = 24;
const FIRST_SHIFT: u32 = CLASSES + REPEATED_CLASSES;
const LENGTH_SHIFT: u32 = FIRST_SHIFT + 5;
const LONGEST: usize = 63;

const BAG: u64 = (1 << FIRST_SHIFT) - 1;
const FIRST: u64 = 31 << FIRST_SHIFT;

#[derive(Clone, Copy, PartialEq)]
pub struct Letters(u64);

impl Letters {
    pub fn of(folded: &str) -> Self {
        let (mut once, mut again) = (0u64, 0u64);
        for byte in folded.bytes().filter(u8::is_ascii) {
            let class = if byte.is_ascii_lowercase() { byte - b'a' } else { 26 + byte % 3 };
            again |= once & 1 << class;
            once |= 1 << class;
        }

        let again = (again | again >> REPEATED_CLASSES) % (1 << REPEATED_CLASSES);
        let first = u64::from(folded.bytes().next().unwrap_or(0)) << FIRST_SHIFT & FIRST;
        Self(once | again << CLASSES | first | (folded.len().min(LONGEST) as u64) << LENGTH_SHIFT)
    }

    pub fn from_bytes(bytes: [u8; BYTES]) -> Self {
        Self(u64::from_le_bytes(bytes))
    }

    pub fn to_bytes(self) -> [u8; BYTES] {
        self.0.to_le_bytes()
    }

    /// Whether the name may have all bytes of `part`.
    pub fn may_hold(self, part: Self) -> bool {
        (part.0 & !self.0 & BAG == 0) & (self.len() >= part.len())
    }

    pub fn may_start_like(self, other: Self) -> bool {
        (self.0 ^ other.0) & FIRST == 0
    }

    pub fn is_about_as_long(self, edits: usize, other: Self) -> bool {
        self.len().abs_diff(other.len()) <= edits
    }

    pub fn may_be_within(self, edits: usize, other: Self) -> bool {
        let is_few = |bits: u64| (bits & BAG).count_ones() as usize <= edits;
        is_few(self.0 & !other.0) && is_few(other.0 & !self.0)
    }

    fn len(self) -> usize {
        (self.0 >> LENGTH_SHIFT) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_near_name_and_no_longer_name_is_ruled_out() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut name = || -> String {
            (0..random.usize(1..9))
                .flat_map(|_| random.choice(['a', 'b', 'y', '0', 'z', '3', '$', 'é']))
                .collect()
        };

        let mut ruled_out = 0;
        for _ in 0..20_000 {
            let (one, other) = (name(), name());
            let [own, others] = [&one, &other].map(|it| Letters::of(it));
            let edits = strsim::osa_distance(&one, &other).max(one.len().abs_diff(other.len()));
            assert!(
                own.is_about_as_long(edits, others) && own.may_be_within(edits, others),
                "{one} {other}"
            );
            assert!(Letters::of(&format!("{other}{one}").repeat(9)).may_hold(own), "{one} {other}");
            ruled_out += usize::from(!own.may_be_within(1, others));
        }
        assert!(ruled_out > 15_000, "{ruled_out}");
    }
}
