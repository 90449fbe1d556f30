//! Rearranges a block, reversibly, so that git's compression finds what repeats in it.
//!
//! Neighbouring records differ little in each field, but zlib sees only runs of bytes. So each table is
//! stored column by column, and in a gradual one each byte is its difference from the one above it. After
//! the block come the tables' places (start and length in 32 bits, width and graduality in 8) and their number.

use crate::facts::{Damaged, Facts, Table};

/// A shorter table gains less than its place costs.
const FEWEST_ROWS: usize = 8;
const PLACE_BYTES: usize = 10;

pub fn encode(block: &[u8]) -> Result<Vec<u8>, Damaged> {
    let (mut stored, mut count) = (block.to_vec(), 0);
    let tables = Facts::open(block)?
        .tables()
        .into_iter()
        .filter(|table| table.addresses.len() >= FEWEST_ROWS * table.width);
    for Table { addresses: table, width, is_gradual } in tables {
        let (start, rows) = (table.start - block.as_ptr().addr(), table.len() / width);
        let (source, target) =
            (&block[start..start + table.len()], &mut stored[start..start + table.len()]);
        for (column, cells) in target.chunks_mut(rows).enumerate() {
            let mut above = 0;
            for (cell, &byte) in cells.iter_mut().zip(source[column..].iter().step_by(width)) {
                *cell = byte.wrapping_sub(above);
                above = if is_gradual { byte } else { 0 };
            }
        }
        stored.extend(
            [start, table.len()].into_iter().flat_map(|number| (number as u32).to_le_bytes()),
        );
        stored.extend([width as u8, is_gradual.into()]);
        count += 1;
    }
    stored.push(count);
    Ok(stored)
}

/// The result has yet to be checked.
pub fn decode(stored: &[u8]) -> Result<Vec<u8>, Damaged> {
    let (&count, rest) = stored.split_last().ok_or(Damaged)?;
    let (stored, places) =
        rest.split_at(rest.len().checked_sub(usize::from(count) * PLACE_BYTES).ok_or(Damaged)?);
    let mut block = stored.to_vec();
    for &[a, b, c, d, e, f, g, h, width, gradual] in places.as_chunks::<PLACE_BYTES>().0 {
        let [start, len] =
            [[a, b, c, d], [e, f, g, h]].map(|bytes| u32::from_le_bytes(bytes) as usize);
        let (range, width) = (start..start.saturating_add(len), usize::from(width));
        let source = stored
            .get(range.clone())
            .filter(|_| len > 0 && len.is_multiple_of(width))
            .ok_or(Damaged)?;
        for (column, cells) in source.chunks(len / width).enumerate() {
            let mut above = 0u8;
            for (byte, &cell) in block[range.clone()][column..].iter_mut().step_by(width).zip(cells)
            {
                *byte = above.wrapping_add(cell);
                above = if gradual == 1 { *byte } else { 0 };
            }
        }
    }
    Ok(block)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::Dialect;

    #[test]
    fn a_block_comes_back_and_no_damage_panics() {
        let source: String =
            (0..40).map(|n| format!("def f{n}(a, b):\n    return g{n}(a).h(b)\n")).collect();
        let block = Dialect::of_path("a.py").unwrap().extract(source.as_bytes());
        let stored = encode(&block).unwrap();
        assert!(stored[..block.len()] != block[..] && decode(&stored).unwrap() == block);
        for (at, byte) in
            (block.len()..stored.len()).flat_map(|at| [0, 1, 255].map(|byte| (at, byte)))
        {
            let mut damaged = stored.clone();
            damaged[at] = byte;
            assert!(decode(&damaged).ok().is_none_or(|other| other.len() < stored.len()));
        }
    }
}
