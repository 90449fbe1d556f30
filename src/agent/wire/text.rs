//! Adds a paragraph to the end of a text, and cuts it out again.
//!
//! Invariant: `cut` undoes `append` exactly, with nothing remembered in between.

use std::ops::Range;

/// The line ending that a text uses first.
pub fn newline(text: &str) -> &'static str {
    match text.find('\n') {
        Some(at) if text[..at].ends_with('\r') => "\r\n",
        // A plain one would join the carriage return, and could not be told from it again.
        None if text.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// `paragraph` has plain line endings, and none at its end. A text without a final one stays without.
pub fn append(text: &mut String, paragraph: &str) {
    let added = match text.chars().next_back() {
        None => format!("{paragraph}\n"),
        Some('\n') => format!("\n{paragraph}\n"),
        Some(_) => format!("\n\n{paragraph}"),
    };
    text.push_str(&added.replace('\n', newline(text)));
}

/// Takes out the lines of `paragraph`, and the empty line before them.
pub fn cut(text: &mut String, paragraph: Range<usize>) {
    let newline = newline(text);
    let (before, after) = (&text[..paragraph.start], &text[paragraph.end..]);
    let spaced = before.strip_suffix(newline).filter(|rest| rest.ends_with('\n'));
    let before = match spaced {
        Some(rest) if after.is_empty() => rest.strip_suffix(newline).unwrap_or(rest),
        _ => spaced.unwrap_or(before),
    };
    *text =
        [before, after.strip_prefix("\r\n").or(after.strip_prefix('\n')).unwrap_or(after)].concat();
}

/// From 1.
pub fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cutting_undoes_appending() {
        for original in [
            "", "\n", " ", "a", "a\n", "a\n\n\n", "a\r\n", "a\r\nb", "a\r\nb\n", "a\nb\r\n",
            "a\nb\r", "a\r",
        ] {
            let mut text = original.to_owned();
            append(&mut text, "<\n>");
            let paragraph = text.find('<').unwrap()..text.find('>').unwrap() + 1;
            cut(&mut text, paragraph);
            assert_eq!(text, original);
        }
    }
}
