//! Takes edits of a decoded text back to the bytes of its file, of which all others stay as they are.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use serde::{Deserialize, Serialize};

use super::{declared_encoding, decode};

/// In a list, they are in the order of their offsets and do not overlap.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Splice {
    pub offset: usize,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

impl Splice {
    /// Those that undo these.
    pub fn reversed(splices: &[Self]) -> Vec<Self> {
        let (mut added, mut removed) = (0, 0);
        let reverse = |Self { offset, old, new }: &Self| {
            let offset = offset + added - removed;
            (added, removed) = (added + new.len(), removed + old.len());
            Self { offset, old: new.clone(), new: old.clone() }
        };
        splices.iter().map(reverse).collect()
    }
}

pub fn spliced(bytes: &[u8], splices: &[Splice]) -> Vec<u8> {
    let (mut result, mut done) = (Vec::with_capacity(bytes.len()), 0);
    for splice in splices {
        result.extend([&bytes[done..splice.offset], &splice.new].concat());
        done = splice.offset + splice.old.len();
    }
    result.extend(&bytes[done..]);
    result
}

/// `edits` are sorted ranges of the decoded text, each with what replaces it. `None` if the
/// file's encoding cannot hold the result.
pub fn splices(bytes: &[u8], edits: &[(Range<usize>, &str)]) -> Option<Vec<Splice>> {
    let decoded = decode(bytes)?;
    let declared = declared_encoding(bytes).filter(|_| bytes.is_ascii());
    let (text, encoding) = (&*decoded.text, declared.unwrap_or(decoded.encoding));
    let pair = encoded("\r\n", encoding)?;

    let mut offset = Encoding::for_bom(bytes).map_or(0, |(_, mark)| mark);
    let (mut splices, mut wanted, mut done) = (Vec::new(), String::new(), 0);
    for (range, new) in edits {
        for piece in text.get(done..range.start)?.split_inclusive('\n') {
            offset += encoded(piece.trim_end_matches('\n'), encoding)?.len();
            if piece.ends_with('\n') {
                offset += if bytes.get(offset..)?.starts_with(&pair) {
                    pair.len()
                } else {
                    pair.len() / 2
                };
            }
        }

        let old = encoded(text.get(range.clone())?, encoding)?;
        bytes.get(offset..).filter(|rest| rest.starts_with(&old))?;
        let end = offset + old.len();
        splices.push(Splice { offset, old, new: encoded(new, encoding)? });

        wanted.extend([&text[done..range.start], new]);
        (offset, done) = (end, range.end);
    }

    // New letters may make a file look like one of another encoding.
    let after = spliced(bytes, &splices);
    (decode(&after)?.text == wanted + &text[done..]).then_some(splices)
}

fn encoded(text: &str, encoding: &'static Encoding) -> Option<Vec<u8>> {
    // The library writes UTF-8 where it is asked for UTF-16.
    if encoding == UTF_16LE || encoding == UTF_16BE {
        let order = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Some(text.encode_utf16().flat_map(order).collect());
    }

    let (bytes, _, has_errors) = encoding.encode(text);
    (!has_errors).then(|| bytes.into_owned())
}
