//! Takes the secrets out of a run's output, in a bounded amount of memory.

use std::io::{BufRead, Read, Write};
use std::ops::Range;

use super::log::without_terminal_codes;
use crate::error::{Context, Result};
use crate::query::support::Cancellation;
use crate::secrets::{self, Secrets};

/// About so much is examined at once. A longer line is taken in pieces.
const BATCH_BYTES: usize = 1 << 20;

/// So much of a batch is kept for the next, which may go on with a private key.
const CONTEXT_BYTES: usize = 32 << 10;

/// A line with no secret is copied byte for byte. Any other loses its colours too.
pub(super) fn copy(
    mut output: impl BufRead,
    log: &mut impl Write,
    cancellation: &Cancellation,
) -> Result<()> {
    let mut text = String::new();
    loop {
        cancellation.heed()?;
        let batch = read_batch(&mut output).cannot(|| "read the log")?;
        if batch.is_empty() {
            return Ok(());
        }

        text.drain(..text.floor_char_boundary(text.len().saturating_sub(CONTEXT_BYTES)));
        let first = text.len();
        let lines: Vec<_> = lines_of(&batch).map(|line| (line, append(&mut text, line))).collect();
        let found = Secrets::of_text(&text).within(&text, first..text.len());

        let mut rest = &found[..];
        for (bytes, line) in lines {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|secret| secret.start < line.end));
            let masked = secrets::without(&text, line, own);
            log.write_all(if own.is_empty() { bytes } else { masked.as_bytes() })
                .cannot(|| "write the log")?;
        }
    }
}

fn read_batch(output: &mut impl BufRead) -> std::io::Result<Vec<u8>> {
    let mut batch = Vec::new();
    output.take(BATCH_BYTES as u64).read_to_end(&mut batch)?;
    output.take(BATCH_BYTES as u64).read_until(b'\n', &mut batch)?;
    Ok(batch)
}

fn lines_of(batch: &[u8]) -> impl Iterator<Item = &[u8]> {
    bstr::ByteSlice::lines_with_terminator(batch)
}

/// Adds a line as a reader sees it, and tells where it lies.
fn append(text: &mut String, line: &[u8]) -> Range<usize> {
    let start = text.len();
    text.push_str(&without_terminal_codes(&String::from_utf8_lossy(line)));
    start..text.len()
}
