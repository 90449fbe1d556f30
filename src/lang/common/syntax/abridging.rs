//! Spares the parser the middle of long, monotonous stretches, which cost it most and tell nothing.
//!
//! It is shown a copy of the same length, and nodes keep the text of the original.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;

/// How many items of a table the parser sees, besides the last.
const SHOWN_ITEMS: usize = 256;
const DEEPEST_ROW: usize = 4;

/// Where each `<` may open type arguments, a parser keeps all readings, and one of its steps can take minutes.
const SHOWN_OPENINGS: usize = 64;

const SHOWN_COMMENTS: usize = 64;

/// Without the middle of each table of numbers, and the rest of each chain such as `a<a<a<` or `a<(a<(`.
pub fn abridged(source: &[u8]) -> Cow<'_, [u8]> {
    let (mut shown, mut at) = (Cow::Borrowed(source), 0);
    while let Some(found) = memchr::memchr2(b',', b'<', &source[at..]) {
        let start = at + found + 1;
        let hidden;
        (hidden, at) = match source[start - 1] {
            b',' => repeats(start, SHOWN_ITEMS, |at| after_item(source, at)),
            _ => repeats(start, SHOWN_OPENINGS, |at| after_opening(source, at)),
        };

        if !hidden.is_empty() {
            blank(&mut shown.to_mut()[hidden]);
        }
    }
    shown
}

fn blank(bytes: &mut [u8]) {
    bytes.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}

/// The repeats beyond the first `shown`, and the end of them all.
fn repeats(
    start: usize,
    shown: usize,
    after: impl Fn(usize) -> Option<usize>,
) -> (Range<usize>, usize) {
    let mut ends = std::iter::successors(Some(start), |&at| after(at));
    let last_shown = ends.by_ref().take(shown + 1).last().unwrap_or(start);
    let end = ends.last().unwrap_or(last_shown);
    (last_shown..end, end)
}

fn skip(source: &[u8], at: usize, is_skipped: impl Fn(&u8) -> bool) -> usize {
    at + source[at..].iter().take_while(|byte| is_skipped(byte)).count()
}

fn after_mark(source: &[u8], at: usize, mark: u8) -> Option<usize> {
    let at = skip(source, at, u8::is_ascii_whitespace);
    (source.get(at) == Some(&mark)).then_some(at + 1)
}

fn after_opening(source: &[u8], at: usize) -> Option<usize> {
    let name = skip(source, at, |byte| byte.is_ascii_whitespace() || b"([{".contains(byte));
    let end = skip(source, name, |byte| byte.is_ascii_alphanumeric() || b"_.:".contains(byte));
    after_mark(source, end, b'<').filter(|_| end > name)
}

/// An item ends in its comma.
fn after_item(source: &[u8], at: usize) -> Option<usize> {
    after_mark(source, after_value(source, at, DEEPEST_ROW)?, b',')
}

/// A number, or a row of values in brackets.
fn after_value(source: &[u8], at: usize, depth: usize) -> Option<usize> {
    let start = skip(source, at, u8::is_ascii_whitespace);
    let closer = match source[start..] {
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => return Some(after_number(source, start)),
        [b'(', ..] => b')',
        [b'[', ..] => b']',
        [b'{', ..] => b'}',
        _ => return None,
    };

    let (mut at, depth) = (start + 1, depth.checked_sub(1)?);
    while let Some(end) = after_value(source, at, depth) {
        let Some(next) = after_mark(source, end, b',') else {
            return after_mark(source, end, closer);
        };
        at = next;
    }
    after_mark(source, at, closer)
}

/// A name after a dot or a sign, as in `1.day` or `2-count`, is no part of it.
fn after_number(source: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    loop {
        match source[at..] {
            [b'.' | b'+' | b'-', b'0'..=b'9', ..] => at += 2,
            [byte, ..] if byte.is_ascii_alphanumeric() || byte == b'_' => at += 1,
            _ => return at,
        }
    }
}

/// What becomes of the comments that are not shown one by one.
#[derive(Clone, Copy)]
pub enum Surplus {
    /// They stay comments, but the parser's numbers of lines are off.
    Joined,
    Blanked,
}

/// For a lexer that reads a block of `#` comments to its end again from each of its lines.
pub fn abridge_comments(shown: &mut Cow<'_, [u8]>, surplus: Surplus) {
    let (mut lines, mut start, mut count, mut last_end) = (Vec::new(), 0, 0, 0);
    for line in shown.lines_with_terminator() {
        let text = line.trim_ascii();
        if text.starts_with(b"#") {
            let end = start + line.trim_ascii_end().len();
            count += 1;
            lines.extend((count > SHOWN_COMMENTS).then_some(last_end..end));
            last_end = end;
        } else if !text.is_empty() {
            count = 0;
        }
        start += line.len();
    }

    for line in lines {
        let line = &mut shown.to_mut()[line];
        match surplus {
            Surplus::Joined => {
                line.iter_mut().take_while(|it| **it != b'#').for_each(|it| *it = b' ')
            }
            // It may lie in a string, and end that.
            Surplus::Blanked if line.find_byteset("\"'").is_some() => {}
            Surplus::Blanked => blank(line),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_items_without_a_name_are_hidden() {
        for (item, is_hidden) in [
            ("0x1Fu8", true),
            ("-1.5e-3", true),
            ("{1, {2, 3},}", true),
            ("1.day", false),
            ("2-count", false),
            ("(1, count)", false),
            ("[1, 2", false),
        ] {
            let table = |count| format!("{item},\n").repeat(count);
            let source = format!("x = [{}last]", table(SHOWN_ITEMS + 3));
            let shown = String::from_utf8(abridged(source.as_bytes()).into()).unwrap();

            let gap = format!("{}\n", " ".repeat(item.len() + 1)).repeat(2);
            let hidden = format!("x = [{}{gap}last]", table(SHOWN_ITEMS + 1));
            assert_eq!(shown, if is_hidden { hidden } else { source }, "{item}");
        }
    }
}
