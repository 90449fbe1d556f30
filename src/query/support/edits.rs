//! Which lines of a file differ from an older version of it.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::lang::text::decode;

/// Sorted ranges of the newer version's lines, from 1.
pub struct Edits(Vec<Range<u32>>);

impl Edits {
    /// Line endings and encodings do not count, since git may convert them.
    pub fn between(old: &[u8], new: &[u8]) -> Self {
        let [old, new] =
            [old, new].map(|bytes| decode(bytes).map(|decoded| decoded.text).unwrap_or_default());
        let input = InternedInput::new(&*old, &*new);
        let mut diff = Diff::compute(Algorithm::Histogram, &input);
        diff.postprocess_lines(&input);
        Self(diff.hunks().map(|hunk| hunk.after.start + 1..hunk.after.end + 1).collect())
    }

    pub fn has_line(&self, line: u32) -> bool {
        self.0
            .get(self.0.partition_point(|edit| edit.end <= line))
            .is_some_and(|edit| edit.contains(&line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_added_and_changed_lines_count() {
        let edits = Edits::between(b"a\r\nb\r\nc\r\nd\r\ne\r\n", b"a\nB\nc\ne\nf\n");
        assert_eq!((1..=6).filter(|&line| edits.has_line(line)).collect::<Vec<_>>(), [2, 5]);
    }
}
