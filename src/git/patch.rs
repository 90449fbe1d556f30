//! Patches in the formats that `git apply` takes.

use std::fmt::Write as _;
use std::io::Write as _;
use std::ops::Range;

use gix::zlib::{Compression, stream::deflate};

use super::HashKind;
use crate::error::{Context, Result};
use crate::lang::text::{Splice, spliced};

/// Git's own default, with which a patch still applies after the lines have moved.
const CONTEXT: usize = 3;

const BASE_85: &[u8; 85] =
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";

/// The lines, from 0, that each hunk shows of two texts with the same number of lines.
pub fn hunks(before: &str, after: &str) -> Vec<Range<usize>> {
    let (count, mut hunks) = (before.split_inclusive('\n').count(), Vec::<Range<usize>>::new());
    let pairs = before.split_inclusive('\n').zip(after.split_inclusive('\n')).enumerate();

    for (line, _) in pairs.filter(|(_, (old, new))| old != new) {
        let shown = line.saturating_sub(CONTEXT)..count.min(line + CONTEXT + 1);
        match hunks.last_mut().filter(|last| last.end >= shown.start) {
            Some(last) => last.end = shown.end,
            None => hunks.push(shown),
        }
    }
    hunks
}

pub fn of_lines(path: &str, before: &str, after: &str) -> String {
    let [a, b] = sides(path);
    let mut patch = format!("diff --git {a} {b}\n--- {a}\n+++ {b}\n");
    let [old, new] = [before, after].map(|text| Vec::from_iter(text.split_inclusive('\n')));

    for hunk in hunks(before, after) {
        let place = format!("{},{}", hunk.start + 1, hunk.len());
        writeln!(patch, "@@ -{place} +{place} @@").ok();

        for line in hunk {
            let marked: &[_] = if old[line] == new[line] {
                &[(' ', old[line])]
            } else {
                &[('-', old[line]), ('+', new[line])]
            };
            for (mark, text) in marked {
                let end =
                    if text.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
                write!(patch, "{mark}{text}{end}").ok();
            }
        }
    }
    patch
}

/// A binary patch, which holds the new bytes and nothing else of the file.
pub fn of_bytes(path: &str, hash: HashKind, before: &[u8], splices: &[Splice]) -> Result<String> {
    let ([a, b], after) = (sides(path), spliced(before, splices));
    let (old, new) = (hash.blob_id(before)?, hash.blob_id(&after)?);
    let delta = delta(before.len(), after.len(), splices);

    let mut compressor = deflate::Write::new(Vec::new(), Compression::BEST_SPEED);
    compressor.write_all(&delta).and_then(|()| compressor.flush()).cannot(|| "compress a patch")?;

    let mut patch = format!(
        "diff --git {a} {b}\nindex {old}..{new}\nGIT binary patch\ndelta {}\n",
        delta.len()
    );
    for line in compressor.into_inner().chunks(52) {
        // The first letter of a line says how many bytes it holds: A to Z, and then a to z.
        patch.push(BASE_85[9 + line.len()].into());
        for group in line.chunks(4) {
            let number = (0..4)
                .fold(0_u32, |number, at| number << 8 | u32::from(*group.get(at).unwrap_or(&0)));
            patch.extend(
                (0..5)
                    .rev()
                    .map(|place| char::from(BASE_85[(number / 85_u32.pow(place) % 85) as usize])),
            );
        }
        patch.push('\n');
    }
    Ok(patch + "\n")
}

/// Both sizes, and then orders to copy from the old file and to insert.
fn delta(old_size: usize, new_size: usize, splices: &[Splice]) -> Vec<u8> {
    let mut delta = Vec::new();
    for mut size in [old_size, new_size] {
        while size >= 0x80 {
            delta.push(size as u8 | 0x80);
            size >>= 7;
        }
        delta.push(size as u8);
    }

    let (end, mut done) = (Splice { offset: old_size, ..Splice::default() }, 0);
    for splice in splices.iter().chain([&end]) {
        // Three bytes of length suffice for a file within the size limit.
        if splice.offset > done {
            delta.push(0xff);
            delta.extend((done as u32).to_le_bytes());
            delta.extend(&((splice.offset - done) as u32).to_le_bytes()[..3]);
        }
        for piece in splice.new.chunks(0x7f) {
            delta.push(piece.len() as u8);
            delta.extend(piece);
        }
        done = splice.offset + splice.old.len();
    }
    delta
}

/// The two names of a header, quoted as git quotes them.
fn sides(path: &str) -> [String; 2] {
    let is_plain = |letter: char| !letter.is_control() && !" \"\\".contains(letter);
    ["a", "b"].map(|side| {
        if path.chars().all(is_plain) {
            return format!("{side}/{path}");
        }

        let quoted = path.chars().map(|letter| match letter {
            _ if letter == ' ' || is_plain(letter) => letter.to_string(),
            _ => letter.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
        });
        format!("\"{side}/{}\"", quoted.collect::<String>())
    })
}
