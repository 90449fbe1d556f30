//! Runs tree-sitter within limits. They count steps, errors and bytes, which unlike time are the same on every machine.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use super::internals::WatchedParser;

/// The parser reports its progress this often.
const STEPS_FOR_A_REPORT: usize = 100;

/// Minified code needs under two steps for each byte. Far more are spent on error recovery that has gone quadratic.
const FREE_STEPS: usize = 200_000;
const STEPS_FOR_A_BYTE: usize = 4;

/// A tree takes up to 80 bytes for each step, and the stack of junk that never closes three times that.
const MOST_STEPS: usize = 5_000_000;

/// Recovering from an error takes as long as hundreds of steps. The worst real files, such as the headers of C++'s library read as
/// C, cost 3 million.
const MOST_ERROR_COST: u32 = 8_000_000;

/// One step may read to the end of the file, as each of many unclosed comments does, so the lexer is handed
/// chunks and those are counted.
const FREE_LEXED_BYTES: usize = 48 << 20;
const PASSES: usize = 4;
const CHUNK_BYTES: usize = 1024;

thread_local! {
    static PARSER: RefCell<WatchedParser> = RefCell::new(WatchedParser::new());
}

/// `None` if the parser runs out of steps or meets too many errors, or the lexer runs out of bytes.
pub fn run_parser(language: &tree_sitter::Language, source: &[u8]) -> Option<tree_sitter::Tree> {
    PARSER.with_borrow_mut(|parser| run(parser, language, source))
}

fn run(
    parser: &mut WatchedParser,
    language: &tree_sitter::Language,
    source: &[u8],
) -> Option<tree_sitter::Tree> {
    let (parser, error_cost) = parser.split();
    let chunks_left = Cell::new((FREE_LEXED_BYTES + source.len() * PASSES) / CHUNK_BYTES);
    let (mut steps, mut reached) = (0, 0);
    let mut count = |state: &tree_sitter::ParseState| {
        steps += STEPS_FOR_A_REPORT;
        reached = state.current_byte_offset().max(reached);

        let earned = (FREE_STEPS + reached * STEPS_FOR_A_BYTE).min(MOST_STEPS);
        if steps > earned || error_cost() > MOST_ERROR_COST || chunks_left.get() == 0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };

    let mut chunk_end = 0;
    let mut read = |offset: usize, _| {
        // A jump back reads nothing yet. A character that is cut in two is asked for again.
        if offset + char::MAX_LEN_UTF8 > chunk_end {
            chunks_left.update(|left| left.saturating_sub(1));
        }
        chunk_end = offset + CHUNK_BYTES;
        let chunk = source.get(offset..chunk_end.min(source.len()));
        chunk.filter(|_| chunks_left.get() > 0).unwrap_or(&[])
    };

    parser.set_language(language).ok()?;
    let options = tree_sitter::ParseOptions::new().progress_callback(&mut count);
    let tree = parser.parse_with_options(&mut read, None, Some(options));

    // A stopped parser holds all that it has built.
    parser.reset();
    tree.filter(|_| chunks_left.get() > 0)
}
