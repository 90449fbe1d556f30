//! Secrets that no name leads to: arguments, cookies, and the tokens of providers that we do not list.
//!
//! Only text that is shown is read for these. What is stored has wider rules for values.

use std::ops::Range;

use super::looks::{has_variety, is_placeholder, is_random, looks_chosen, runs};
use super::moved;
use super::names::{is_among, words};

/// How many bytes before a value may say what it is for.
const REACH: usize = 160;

/// What is longer is data.
const LONGEST_KEY: usize = 128;

const LOGINS: &str = "auth authenticate connect connection credential credentials login pdo";
const USES_OF_KEYS: &str = "aes api apikey appid authorization cipher client cookie decrypt encrypt hmac jwt \
                            password secret session sign token";

/// These look as random as a key, and open nothing.
const PUBLIC_VALUES: &str = "cert certificate checksum commit digest etag fingerprint hash integrity md nonce pub \
                             public rev revision sha uses";

pub(super) fn secrets(text: &str, part: Range<usize>) -> Vec<Range<usize>> {
    let belongs = |byte: u8| byte.is_ascii_alphanumeric() || b"+/_-".contains(&byte);
    let keys = runs(&text[part.clone()], belongs).map(|word| moved(word, part.start));
    let mut found: Vec<_> = keys.filter(|word| is_key(text, word)).collect();

    let calls = text[part.clone()].match_indices(')');
    found.extend(
        calls
            .filter_map(|(end, _)| last_argument(text, part.start + end))
            .filter(|it| is_password(text, it)),
    );
    found
}

fn is_key(text: &str, word: &Range<usize>) -> bool {
    let spelled = &text[word.clone()];
    if !(20..=LONGEST_KEY).contains(&spelled.len()) || !spelled.split(['_', '-']).any(is_random) {
        return false;
    }

    // A piece of a path, of an address or of a file's name is no whole value.
    let (before, after) = (&text[..word.start], &text[word.end..]);
    let is_whole = (before.is_empty() || before.ends_with(['"', '\'', '`', '=', '[', ' ', '\n']))
        && !spelled.starts_with('/')
        && !after.starts_with(['.', '(', '@']);
    let is_mixed = spelled.contains(char::is_uppercase) && spelled.contains(char::is_lowercase);
    if !is_whole || !is_mixed && spelled.len() < 32 || is_near(text, word.start, PUBLIC_VALUES) {
        return false;
    }

    let is_value = !before.ends_with([' ', '\n']) && (!spelled.contains('/') || is_base64(spelled));
    is_mixed && has_providers_prefix(spelled)
        || is_value
            && (is_near(text, word.start, LOGINS) || is_near(text, word.start, USES_OF_KEYS))
}

/// A path has the same characters, but its pieces are words.
fn is_base64(word: &str) -> bool {
    !word.contains(['_', '-'])
        && word.bytes().filter(u8::is_ascii_uppercase).count() * 5 >= word.len()
}

/// Most providers mark their tokens alike: `acme_live_RANDOM`. The ids of their objects are shorter.
fn has_providers_prefix(word: &str) -> bool {
    word.rsplit_once('_').is_some_and(|(prefix, rest)| {
        let is_mark = (2..=16).contains(&prefix.len()) && !prefix.contains(char::is_uppercase);
        is_mark && !prefix.contains('/') && rest.len() >= 30 && is_random(rest)
    })
}

/// The string before the parenthesis at `end`, if other arguments precede it.
fn last_argument(text: &str, end: usize) -> Option<Range<usize>> {
    let before = &text[text.floor_char_boundary(end.saturating_sub(REACH))..end];
    let quote = before.chars().next_back().filter(|quote| ['"', '\''].contains(quote))?;
    let (others, value) = before.strip_suffix(quote)?.rsplit_once(quote)?;
    others.trim_end().ends_with(',').then(|| end - 1 - value.len()..end - 1)
}

fn is_password(text: &str, argument: &Range<usize>) -> bool {
    let value = &text[argument.clone()];
    let Some((callee, others)) = nearby(text, argument.start).rsplit_once('(') else {
        return false;
    };
    // A host, an address or a version is passed in the same place.
    if value.len() < 8 || is_placeholder(value) || value.contains(['.', ':', '=', '/', ' ']) {
        return false;
    }

    let is_call = callee.ends_with(char::is_alphabetic);
    let is_login = is_call && words(callee).next().is_some_and(|word| is_among(word, LOGINS));
    let follows_user = ["\",", "',"].iter().any(|end| others.contains(end));
    let signs_token = ["jwt.sign", "jwt.verify", "jwt.encode", "jwt.decode"]
        .iter()
        .any(|name| callee.ends_with(name));
    signs_token || is_login && (looks_chosen(value) || follows_user && has_variety(value))
}

fn is_near(text: &str, at: usize, clues: &str) -> bool {
    words(nearby(text, at)).any(|word| is_among(word, clues))
}

/// The line up to `at`, with the one above if that is a comment or goes on here.
fn nearby(text: &str, at: usize) -> &str {
    let before = &text[text.floor_char_boundary(at.saturating_sub(REACH))..at];
    let Some((earlier, line)) = before.rsplit_once('\n') else { return before };
    let above = earlier.rsplit('\n').next().unwrap_or(earlier);

    let is_comment = above.trim_start().starts_with(['#', '/']);
    let goes_on = line.trim_start().len() <= 2 && above.trim_end().ends_with([',', '(']);
    if is_comment || goes_on { &before[earlier.len() - above.len()..] } else { line }
}
