//! Turns the bytes of a file into text whose lines are the ones that an editor shows.

mod splices;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::facts::Position;
pub use splices::{Splice, spliced, splices};

/// Git looks at the same number of bytes to tell text from binary.
const BINARY_PROBE_BYTES: usize = 8000;

/// The detector weighs each byte in every encoding, so of a huge file it sees this much beyond the first that is no UTF-8.
const DETECTOR_BYTES: usize = 1 << 20;

pub struct Decoded<'a> {
    /// UTF-8 with no byte-order mark, every line ending turned into `\n`.
    pub text: Cow<'a, str>,
    /// The first line that is not UTF-8, if the file declares no encoding, so that it was told from the bytes.
    pub invalid_line: Option<u32>,
    encoding: &'static Encoding,
}

/// As `lines` counts them, in a fraction of the time.
pub fn line_count(bytes: &[u8]) -> usize {
    let is_last_open = bytes.last().is_some_and(|&last| last != b'\n');
    memchr::memchr_iter(b'\n', bytes).count() + usize::from(is_last_open)
}

/// The offset at which each line of a text starts.
pub struct LineStarts(Vec<usize>);

impl LineStarts {
    pub fn of(text: &str) -> Self {
        let after_ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
        Self([0].into_iter().chain(after_ends).collect())
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.0.partition_point(|&start| start <= offset);
        Position { line: line as u32, column: (offset - self.0[line - 1]) as u32 }
    }

    /// The reverse, for a line that exists.
    pub fn offset(&self, at: Position) -> Option<usize> {
        Some(self.0.get((at.line as usize).checked_sub(1)?)? + at.column as usize)
    }
}

/// `None` for a binary file. Line numbers in facts refer to this text.
pub fn decode(bytes: &[u8]) -> Option<Decoded<'_>> {
    let (mut invalid_line, mut encoding) = (None, encoding_rs::UTF_8);
    let text = if let Some((marked, mark)) = Encoding::for_bom(bytes) {
        encoding = marked;
        encoding.decode_without_bom_handling(&bytes[mark..]).0
    } else if memchr::memchr(0, &bytes[..bytes.len().min(BINARY_PROBE_BYTES)]).is_some() {
        return None;
    } else {
        match std::str::from_utf8(bytes) {
            Ok(text) => Cow::Borrowed(text),
            Err(error) => {
                let declared = declared_encoding(bytes);
                let line = memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count() + 1;
                invalid_line = declared.is_none().then_some(line as u32);
                encoding =
                    declared.unwrap_or_else(|| detected_encoding(bytes, error.valid_up_to()));
                encoding.decode_without_bom_handling(bytes).0
            }
        }
    };
    let has_returns = memchr::memchr(b'\r', text.as_bytes()).is_some();
    let text =
        if has_returns { Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")) } else { text };
    Some(Decoded { text, invalid_line, encoding })
}

/// The likeliest encoding of bytes of which only the first `valid` are UTF-8.
pub fn detected_encoding(bytes: &[u8], valid: usize) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(valid + DETECTOR_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    detector.guess(None, Utf8Detection::Deny)
}

/// The encoding of a `coding: NAME` comment in the first two lines, as Python, Ruby and Emacs read it.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    bytes.split(|&byte| byte == b'\n').take(2).find_map(|line| {
        let after = &line[memchr::memmem::find(line, b"coding")? + "coding".len()..];
        let label = after.strip_prefix(b":").or(after.strip_prefix(b"="))?.trim_ascii_start();
        let end =
            label.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b"-_".contains(byte));
        let label = String::from_utf8_lossy(&label[..end.unwrap_or(label.len())]);
        // The same encoding is spelled `latin-1` and `latin1`, `euc_jp` and `euc-jp`.
        let spellings = [label.to_string(), label.replace('_', "-"), label.replace(['-', '_'], "")];
        let encoding =
            spellings.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
        encoding.filter(|&encoding| encoding != encoding_rs::UTF_8)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Option<(String, Option<u32>)> {
        decode(bytes).map(|decoded| (decoded.text.into_owned(), decoded.invalid_line))
    }

    #[test]
    fn marks_and_line_endings_leave_the_same_text() {
        let expected = Some(("a\né\n".to_owned(), None));
        assert_eq!(read("\u{feff}a\r\né\r".as_bytes()), expected);
        assert_eq!(read(b"\xff\xfea\0\n\0\xe9\0\n\0"), expected);
    }

    #[test]
    fn an_undeclared_encoding_is_a_guess_and_says_so() {
        assert_eq!(read(b"a\ncaf\xe9 noir"), Some(("a\ncafé noir".to_owned(), Some(2))));
        assert_eq!(read(b"# coding: koi8_r\n\xc4"), Some(("# coding: koi8_r\nд".to_owned(), None)));
    }

    #[test]
    fn a_nul_byte_means_binary() {
        assert_eq!(read(b"a\0b"), None);
    }
}
