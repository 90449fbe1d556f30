//! The semicolon that the grammar wants after the last member of a class that is written on one line.

use std::borrow::Cow;

const DECLARING: [&str; 7] = ["fun", "val", "var", "class", "interface", "object", "init"];

/// Puts it in place of the space before the closing brace, so that no position moves. In a block,
/// a string or a comment, it does no harm.
pub fn supply(source: &str) -> Cow<'_, str> {
    let mut supplied = Cow::Borrowed(source);
    // For each brace that this line has opened, whether it holds a declaration.
    let mut open = Vec::new();
    let mut word_start = 0;
    for (offset, character) in source.char_indices().filter(|&(_, each)| !each.is_alphanumeric() && each != '_') {
        if let Some(declares) = open.last_mut() {
            *declares |= character == ' ' && DECLARING.contains(&&source[word_start..offset]);
        }
        word_start = offset + character.len_utf8();
        match character {
            '\n' => open.clear(),
            '{' => open.push(false),
            '}' if open.pop() == Some(true) && lacks_separator(&source[..offset]) => {
                supplied.to_mut().replace_range(offset - 1..offset, ";");
            }
            _ => {}
        }
    }
    supplied
}

fn lacks_separator(before: &str) -> bool {
    before.ends_with(' ') && !before.trim_end().ends_with(';')
}
