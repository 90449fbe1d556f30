//! Keeps control characters in names, paths and messages from acting on a terminal or splitting a row.

use std::borrow::Cow;

/// `text` with each control character written as `\t`, `\n`, `\r` or `\u{1b}`.
pub fn escaped(text: &str) -> Cow<'_, str> {
    escape_where(text, char::is_control)
}

pub fn escape_where(text: &str, is_unsafe: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if is_unsafe(character) {
            safe.extend(character.escape_default())
        } else {
            safe.push(character)
        }
    }
    Cow::Owned(safe)
}

/// The reverse of [`escaped`], or `None` if `text` holds no escape.
pub fn unescaped(text: &str) -> Option<String> {
    if !text.contains('\\') {
        return None;
    }
    let controls = ('\0'..='\u{9f}').filter(|character| character.is_control());
    let plain = controls.fold(text.to_owned(), |plain, control| {
        plain.replace(&control.escape_default().to_string(), control.encode_utf8(&mut [0; 4]))
    });
    (plain != text).then_some(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_escaped_path_can_be_read_back() {
        let path = "a\tb\n\u{1b}[31mé.py";
        assert_eq!(escaped(path), r"a\tb\n\u{1b}[31mé.py");
        assert_eq!(unescaped(&escaped(path)).as_deref(), Some(path));
        assert_eq!(unescaped(r"src\lib.py"), None);
    }
}
