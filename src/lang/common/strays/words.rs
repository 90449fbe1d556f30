//! Finds the words in a piece of text that could name a symbol, a file or a folder.
//!
//! Every rule looks only at the bytes around a word. So a query that is handed one line finds the
//! same words there as the extractor did in the whole file.

use std::borrow::Cow;
use std::ops::Range;

/// A longer run of letters is data.
const LONGEST_WORD: usize = 100;

/// How far a hole, or the template tag around a word, is looked for.
const FURTHEST: usize = 120;

/// In words.
const SHORT_SENTENCE: usize = 3;
const LONG_RUN: usize = 7;

const QUOTES: &[u8] = b"\"'`";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// A name as it stands, or a piece of one that `__` joins, as in `owner__name`.
    Name,
    /// An ordinary word beside others, but in no sentence: prose in a string, and often code in another file.
    Phrase,
    /// The fixed ends of a name that is put together, around a `*`: `get_*_display`.
    Built,
    /// The last two pieces of a file's or a module's name: `worker.js`, `shop.urls`.
    Dotted,
    /// A folder with anything below it: `levels/*`.
    Folder,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Word<'t> {
    pub sort: Sort,
    pub text: Cow<'t, str>,
    /// Where the first word of it stands.
    pub range: Range<usize>,
}

pub fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Visits the words that start within `range`, in order.
pub fn for_each<'t>(text: &'t str, range: Range<usize>, mut visit: impl FnMut(Word<'t>)) {
    let bytes = text.as_bytes();
    let (mut at, limit) = (range.start, range.end.min(bytes.len()));

    while let Some(skipped) =
        bytes.get(at..limit).and_then(|rest| rest.iter().position(|&byte| is_in_word(byte)))
    {
        let start = at + skipped;
        at = word_end(bytes, start);

        if at - start <= LONGEST_WORD && text.is_char_boundary(start) {
            describe(text, start..at, &mut visit);
        }
    }
}

/// A hyphen between letters joins them, as in a tag or a class of a style sheet.
fn word_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        match bytes[at..] {
            [byte, ..] if is_in_word(byte) => at += 1,
            [b'-', next, ..] if next.is_ascii_alphabetic() => at += 2,
            _ => return at,
        }
    }
}

fn describe<'t>(text: &'t str, range: Range<usize>, visit: &mut impl FnMut(Word<'t>)) {
    let (word, bytes) = (&text[range.clone()], text.as_bytes());
    let (before, after) = (&bytes[..range.start], &bytes[range.end..]);
    let mut emit = |sort, text| visit(Word { sort, text, range: range.clone() });

    if let Some(extension) = last_dotted_piece(after) {
        emit(Sort::Dotted, text[range.start..range.end + extension].into());
    }
    if opens_folder(after) {
        emit(Sort::Folder, format!("{word}/*").into());
    }
    if word.starts_with(|letter: char| letter.is_ascii_digit()) {
        return;
    }

    if !is_among_words(before, word, after) {
        emit(Sort::Name, word.into());
    } else if !is_in_sentence(bytes, range.start) {
        emit(Sort::Phrase, word.into());
    }
    // In `"a\nrun()"`, the first letter belongs to the escape.
    if let Some(rest) =
        word.strip_prefix(['n', 't']).filter(|rest| before.ends_with(b"\\") && !rest.is_empty())
    {
        emit(Sort::Name, rest.into());
    }
    if word.trim_matches('_').contains("__") {
        word.split("__")
            .filter(|piece| !piece.is_empty())
            .for_each(|piece| emit(Sort::Name, piece.into()));
    }
    if let Some(pattern) = built(before, word, after) {
        emit(Sort::Built, pattern.into());
    }
}

/// Whether the run of words around `at` reads as a sentence: it is long, or has a capital at its start.
fn is_in_sentence(bytes: &[u8], at: usize) -> bool {
    let is_in_run = |byte: &&u8| is_in_word(**byte) || matches!(byte, b' ' | b',' | b'.' | b'\'');
    let start = at - bytes[..at].iter().rev().take(FURTHEST).take_while(is_in_run).count();
    if matches!(bytes[..start], [.., b'{' | b'@' | b'(']) {
        return false;
    }

    let run = bytes[start..bytes.len().min(at + FURTHEST)].iter().take_while(is_in_run);
    let pairs = b" ".iter().chain(run.clone()).zip(run.clone());
    let words = pairs.filter(|&(&before, &byte)| before == b' ' && byte != b' ');
    let has_capital =
        run.clone().find(|&&byte| is_in_word(byte)).is_some_and(u8::is_ascii_uppercase);

    let needed = if has_capital { SHORT_SENTENCE } else { LONG_RUN };
    words.take(needed).count() == needed
}

/// Whether an ordinary word has only other words around it.
fn is_among_words(before: &[u8], word: &str, after: &[u8]) -> bool {
    if word.bytes().skip(1).any(|byte| byte == b'_' || byte.is_ascii_uppercase())
        || word.starts_with('_')
    {
        return false;
    }

    let follows_word = matches!(before, [.., letter, b' '] | [.., letter, b',' | b'.', b' '] if is_in_word(*letter));
    let precedes_word = matches!(after, [b' ', letter, ..] | [b',' | b'.', b' ', letter, ..] if is_in_word(*letter));
    let may_start = follows_word
        || matches!(before, [] | [.., b'"' | b'\'' | b'`' | b'>' | b' ' | b'\t' | b'\n']);
    let may_end = precedes_word
        || matches!(after, [] | [b'"' | b'\'' | b'`' | b'<' | b'\n' | b'!' | b'?' | b':', ..])
        || matches!(after, [b'.' | b',', rest @ ..] if !rest.first().is_some_and(|&next| is_in_word(next)));

    (follows_word || precedes_word) && may_start && may_end && !is_in_tag(before)
}

/// Whether `{{`, `{%` or `<%` is open on this line.
fn is_in_tag(before: &[u8]) -> bool {
    let near = &before[before.len().saturating_sub(FURTHEST)..];
    let last_mark = near.iter().rposition(|byte| matches!(byte, b'{' | b'}' | b'%' | b'\n'));
    last_mark
        .is_some_and(|last| matches!(near[..=last], [.., b'{', b'{' | b'%'] | [.., b'<', b'%']))
}

/// The length of `.js` in `.js"`, but none in `.test.js`.
fn last_dotted_piece(after: &[u8]) -> Option<usize> {
    after.strip_prefix(b".")?.first().filter(|first| first.is_ascii_alphabetic())?;
    let end = word_end(after, 1);
    let goes_on = matches!(after[end..], [b'.', next, ..] if is_in_word(next))
        || after[end..].starts_with(b"(");
    (!goes_on && end <= LONGEST_WORD).then_some(end)
}

fn opens_folder(after: &[u8]) -> bool {
    matches!(after, [b'/' | b'.', rest @ ..] if rest.starts_with(b"*") || is_open(rest))
}

/// The length of the placeholder with which `rest` starts.
fn hole(rest: &[u8]) -> Option<usize> {
    let near = &rest[..rest.len().min(FURTHEST)];
    let up_to = |closer: u8| {
        Some(near.iter().take_while(|&&byte| byte != b'\n').position(|&byte| byte == closer)? + 1)
    };
    match near {
        [b'{', ..] | [b'$' | b'#', b'{', ..] => up_to(b'}'),
        [b'\\', b'(', ..] => up_to(b')'),
        [b'%', b'(', ..] => up_to(b')').map(|end| (end + 1).min(rest.len())),
        [b'%', b's' | b'v' | b'd' | b'@', ..] => Some(2),
        [b'$', letter, ..] if letter.is_ascii_alphabetic() => Some(word_end(rest, 1)),
        _ => None,
    }
}

/// Whether more is put on at the start of `rest`: by a placeholder, by joining strings, or by pasting tokens.
fn is_open(rest: &[u8]) -> bool {
    let is_joined = |operator: &[u8]| matches!(operator, [b'+' | b'.', ..] | [b'<', b'<', ..]);
    hole(rest).is_some()
        || without_spaces(rest).starts_with(b"##")
        || matches!(rest, [quote, rest @ ..] if QUOTES.contains(quote) && is_joined(without_spaces(rest)))
}

fn without_spaces(rest: &[u8]) -> &[u8] {
    &rest[rest.iter().take_while(|&&byte| byte == b' ').count()..]
}

/// Whether something is put before a word that follows `before`.
fn is_closed(before: &[u8]) -> bool {
    let trimmed = |bytes: &'_ [u8]| {
        bytes.len() - bytes.iter().rev().take_while(|&&byte| byte == b' ').count()
    };
    match before {
        [.., b'}'] => true,
        [rest @ .., quote] if QUOTES.contains(quote) => {
            matches!(rest[..trimmed(rest)], [.., b'+' | b'.'])
        }
        _ => before[..trimmed(before)].ends_with(b"##") || follows_variable(before),
    }
}

/// A macro's variable and a space, as in `[<$name:upper _MAX>]`.
fn follows_variable(before: &[u8]) -> bool {
    let Some(rest) = before.strip_suffix(b" ") else { return false };
    rest.iter().rev().find(|&&byte| !is_in_word(byte) && byte != b':') == Some(&b'$')
}

/// The pattern of the names that a word is the start or the end of.
fn built(before: &[u8], word: &str, after: &[u8]) -> Option<String> {
    // In `%s_changed`, the first letter belongs to the placeholder.
    if before.ends_with(b"%") {
        return word
            .strip_prefix(['s', 'v'])
            .filter(|end| end.len() > 1)
            .map(|end| format!("*{end}"));
    }
    if word.trim_matches('_').len() < 2 || matches!(before, [.., b'$' | b'{']) {
        return None;
    }

    // Nobody ends a whole name in an underscore and then quotes it, or follows it with a macro's variable.
    let is_prefix = word.ends_with('_')
        && !word.ends_with("__")
        && matches!(after, [b'"' | b'\'', ..] | [b' ', b'$', ..]);
    if is_prefix || is_open(after) {
        let rest = hole(after).map_or(&[][..], |len| &after[len..]);
        let end = &rest[..rest.iter().take_while(|&&byte| is_in_word(byte)).count()];
        let is_last = hole(&rest[end.len()..]).is_none();
        return Some(format!("{word}*{}", if is_last { str::from_utf8(end).ok()? } else { "" }));
    }
    (is_closed(before) && !continues_a_start(before)).then(|| format!("*{word}"))
}

/// Whether `before` ends in a hole that follows a word, whose pattern then has this end too.
fn continues_a_start(before: &[u8]) -> bool {
    let near = &before[before.len().saturating_sub(FURTHEST)..];
    let Some(open) = near.iter().rposition(|&byte| byte == b'{').filter(|_| near.ends_with(b"}"))
    else {
        return false;
    };
    let start = near[..open]
        .strip_suffix(b"$")
        .or(near[..open].strip_suffix(b"#"))
        .unwrap_or(&near[..open]);
    matches!(start, [.., a, b] if is_in_word(*a) && is_in_word(*b))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(sort: Sort, text: &str) -> String {
        let mut words = Vec::new();
        for_each(text, 0..text.len(), |word| {
            words.extend((word.sort == sort).then_some(word.text))
        });
        words.join(" ")
    }

    #[test]
    fn a_word_of_a_sentence_is_no_name() {
        assert_eq!(found(Sort::Name, "\"Pay the total now, or call retry_later.\""), "retry_later");
        assert_eq!(
            found(Sort::Name, "<b>Your total</b> {% if cart and total %}"),
            "b b if cart and total"
        );
        assert_eq!(
            found(Sort::Name, "\"docks#moor\" seal__gte <my-button>"),
            "docks moor seal__gte seal gte my-button"
        );
    }

    #[test]
    fn a_few_words_with_no_capital_may_be_code() {
        assert_eq!(found(Sort::Phrase, "run: invoke reload\nThey sweep well"), "invoke reload");
        assert_eq!(found(Sort::Phrase, "{Binding Title, Mode=OneWay}"), "Title");
    }

    #[test]
    fn a_name_that_is_put_together_gives_its_fixed_ends() {
        for (text, patterns) in [
            ("f\"_on_{event}\"", "_on_*"),
            ("'get_%s_display' % name", "get_*_display *_display"),
            ("`on${name}Changed`", "on*Changed"),
            ("\"#{field}_changed\"", "*_changed"),
            ("'visit' + kind", "visit*"),
            ("kind + 'Handler'", "*Handler"),
            ("handle_ ## x", "handle_*"),
            ("PREFIX = 'do_'", "do_*"),
            ("'plain', \"{name}\"", ""),
        ] {
            assert_eq!(found(Sort::Built, text), patterns, "{text}");
        }
    }

    #[test]
    fn paths_give_their_file_or_their_folder() {
        assert_eq!(
            found(Sort::Dotted, "'../a/work.er.js' 'shop.urls' cart.total()"),
            "er.js shop.urls"
        );
        assert_eq!(
            found(Sort::Folder, "'./levels/*.js' `./texts/${a}` f'tools.{b}' 'a/b'"),
            "levels/* texts/* tools/*"
        );
    }
}
