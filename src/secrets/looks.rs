//! What a piece of text looks like: a name, a placeholder, or something that was generated.

use std::ops::Range;

pub(super) fn runs(text: &str, belongs: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|&byte| belongs(byte))?;
        at = start + bytes[start..].iter().take_while(|&&byte| belongs(byte)).count();
        Some(start..at)
    })
}

/// Whether it could be a variable, or a member of one.
pub(super) fn is_path(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte))
        && is_phrase(text)
}

/// Whether it has more than the letters and separators of a name.
pub(super) fn has_variety(text: &str) -> bool {
    let is_odd = |byte: u8| byte.is_ascii_digit() || b"!@#$%^&*+".contains(&byte);
    text.len() >= 6
        && text.bytes().any(|byte| byte.is_ascii_alphabetic())
        && text.bytes().any(is_odd)
        || text.len() >= 16 && !is_phrase(text)
}

pub(super) fn looks_generated(text: &str) -> bool {
    let mut seen = [false; 256];
    text.bytes().for_each(|byte| seen[usize::from(byte)] = true);
    seen.iter().filter(|&&seen| seen).count() >= 9
        && (!is_phrase(text) || has_scattered_symbols(text))
}

/// As the few random keys have whose case changes as seldom as a name's.
pub(super) fn has_many_capitals(text: &str) -> bool {
    let count = |class: fn(&u8) -> bool| text.bytes().filter(class).count();
    text.len() >= 20
        && count(u8::is_ascii_alphanumeric) == text.len()
        && count(u8::is_ascii_uppercase) * 4 >= text.len()
        && count(u8::is_ascii_lowercase) * 6 >= text.len()
}

/// As keys from a large alphabet have, and no name, path or sentence.
fn has_scattered_symbols(text: &str) -> bool {
    let kinds = "!@#$%^&*()=+".chars().filter(|&symbol| text.contains(symbol)).count();
    text.len() >= 32
        && kinds >= 2
        && text.bytes().filter(u8::is_ascii_digit).count() >= 2
        && !text.contains(['/', '\\', '[', '.'])
}

/// Whether it reads as words: letters, digits and case change no more often than they do in a name.
pub(super) fn is_phrase(text: &str) -> bool {
    let is_break = |pair: &[u8]| {
        let (before, after) = (pair[0], pair[1]);
        before.is_ascii_alphanumeric()
            && after.is_ascii_alphanumeric()
            && (before.is_ascii_digit() != after.is_ascii_digit()
                || before.is_ascii_lowercase() && after.is_ascii_uppercase())
    };
    let breaks = text.as_bytes().windows(2).filter(|pair| is_break(pair)).count();
    let longest =
        runs(text, |byte| byte.is_ascii_alphanumeric()).map(|run| run.len()).max().unwrap_or(0);
    let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
    breaks * if has_digit { 6 } else { 4 } < text.len()
        && !(longest >= 24 && has_digit && breaks >= 3)
}

/// Whether it stands for a secret that is elsewhere.
pub(super) fn is_placeholder(text: &str) -> bool {
    const WORDS: [&str; 8] = ["", "pass", "passwd", "password", "pw", "pwd", "secret", "token"];
    let is_wrapped = |open: &str, close: char| {
        text.split_once(open).is_some_and(|(_, rest)| rest.contains(close))
    };
    // A form asks for `password1` and `password2`.
    let unnumbered = text.strip_suffix(['1', '2']).unwrap_or(text);
    WORDS.iter().any(|word| unnumbered.eq_ignore_ascii_case(word))
        || text.bytes().all(|byte| b"*xX.".contains(&byte))
        || text.strip_prefix('$').is_some_and(|name| {
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') && is_phrase(name)
        })
        || ["%s", "%v"].contains(&text)
        || text.starts_with(['{', '[', '<']) && !has_scattered_symbols(text)
        || is_wrapped("#{", '}')
        || is_wrapped("${", '}')
        || is_wrapped("{{", '}')
        || (text.starts_with("%(") || text.starts_with("$(")) && !has_scattered_symbols(text)
}

/// Whether these letters and digits are too mixed for any name, even `convertUtf8ToBase64Url`.
pub(super) fn is_random(run: &str) -> bool {
    if run.len() < 20 {
        return false;
    }
    let bytes = run.as_bytes();
    let digit_changes = bytes
        .windows(2)
        .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
        .count();
    let is_hexadecimal = digit_changes >= 2 && bytes.iter().all(u8::is_ascii_hexdigit);

    let syllables =
        runs(run, |byte| byte.is_ascii_lowercase()).filter(|letters| letters.len() >= 3);
    let in_syllables: usize = syllables.map(|letters| letters.len()).sum();
    let capitals = bytes.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    let is_unspeakable = in_syllables * 3 < run.len() || capitals * 10 >= run.len() * 3;
    is_hexadecimal || digit_changes >= 6 || !is_phrase(run) && is_unspeakable
}

pub(super) fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

/// Whether it has the digits or the symbols that people are made to put into a password: `Winter24`, `K3strel!`.
pub(super) fn looks_chosen(text: &str) -> bool {
    let has = |class: fn(&u8) -> bool| text.as_bytes().iter().any(class);
    let has_symbol = has(|byte| b"!#$%&*+?@^".contains(byte));
    let last_digits = text.bytes().rev().take_while(u8::is_ascii_digit).count();
    text.len() >= 8
        && has(u8::is_ascii_alphabetic)
        && !has(|byte| byte.is_ascii_whitespace() || b"/\\<[{(".contains(byte))
        && (has(u8::is_ascii_digit) && (has_symbol || last_digits >= 2 || !is_phrase(text))
            || text.ends_with('!'))
}
