//! What is stored in place of text that may be a secret.
//!
//! What is stored outlives its source and may be published, while a mask in it costs little. So these rules take more
//! than those for what is shown. Where they only suspect a secret, the mask holds a short hash: equal texts stay equal,
//! and different ones apart, so an event or a route that was mistaken for a secret is still followed.

use std::borrow::Cow;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::looks::{is_phrase, is_random, is_uuid, looks_chosen, looks_generated, runs};
use super::named::{self, Syntax};
use super::{MASK, Secrets, formats, merged, without};

/// No rule takes a shorter text.
const SHORTEST: usize = 6;

/// A string that ends further on is none that facts hold.
const LONGEST_STRING: usize = 1024;

/// Where a text came from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// The code spells it as a name.
    Code,
    /// It leads to a file or a package.
    Location,
    /// A string that serves as a name, or something made of one: the key of an object, the name of a route.
    QuotedName,
    /// A string that is only a value.
    Value,
    /// A value that is [`given_away`].
    Secret,
}

/// What lies between each quote and the next of its kind on the line. So it has every string, and the gaps between them.
pub fn strings(source: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = source.as_bytes();
    memchr::memchr3_iter(b'"', b'\'', b'`', bytes).filter_map(|quote| {
        let rest = &bytes[quote + 1..bytes.len().min(quote + LONGEST_STRING)];
        let mut ends = memchr::memchr2_iter(bytes[quote], b'\n', rest);
        let length = ends.find(|&end| !rest[..end].ends_with(b"\\"))?;
        (length >= SHORTEST && rest[length] != b'\n').then(|| quote + 1..quote + 1 + length)
    })
}

/// Those of `strings`, which are in order, of which a name nearby says that they are secrets.
pub fn given_away(source: &str, strings: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    // The text between neighbours is read once.
    for near in strings.chunk_by(|string, next| next.start < string.end + named::REACH) {
        let mut secrets =
            named::secrets(source, near[0].start..near[near.len() - 1].end, Syntax::Code);
        secrets.retain(|secret| {
            near.binary_search_by_key(&secret.start, |string| string.start).is_ok()
        });
        found.append(&mut secrets);
    }
    found
}

pub fn harmless(text: &str, origin: Origin) -> Cow<'_, str> {
    if text.len() < SHORTEST {
        return Cow::Borrowed(text);
    }
    match origin {
        // No hash of it is kept, since a password could be guessed from one.
        Origin::Secret => Cow::Borrowed(MASK),
        Origin::Code if formats::secrets(text).is_empty() => Cow::Borrowed(text),
        Origin::Code | Origin::Location => masked(text),
        Origin::Value if is_suspect(text) => Cow::Owned(stand_in(text)),
        Origin::Value | Origin::QuotedName => without_random_words(masked(text)),
    }
}

/// A key with no name is left to the rules below, which keep equal texts equal.
fn masked(text: &str) -> Cow<'_, str> {
    let secrets = Secrets { syntax: Syntax::Code, placed: merged(formats::key_material(text)) };
    without(text, 0..text.len(), &secrets.together_with(Vec::new(), text, 0..text.len()))
}

fn is_suspect(value: &str) -> bool {
    let is_base64 = value.len() >= 20
        && !value.starts_with('/')
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
        && is_random(value);
    let is_generated =
        value.len() >= 16 && !value.contains(['/', '\\', ' ']) && looks_generated(value);
    // Events and options are named so: `status:404`, `x.y2024`.
    let is_compound_name = value.contains([':', '.', '_']) && is_phrase(value);
    is_base64 || is_generated && !is_pattern(value) || looks_chosen(value) && !is_compound_name
}

/// Whether it may be a route with parameters.
fn is_pattern(value: &str) -> bool {
    ["(?", "<int:", "[0-9]", "[a-z"].iter().any(|mark| value.contains(mark))
}

fn without_random_words(text: Cow<'_, str>) -> Cow<'_, str> {
    let words = runs(&text, |byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    let is_secret = |word: &str| is_uuid(word) || word.split(['_', '-']).any(is_random);
    let random: Vec<_> = words.filter(|word| is_secret(&text[word.clone()])).collect();
    if random.is_empty() {
        return text;
    }

    let mut text = text.into_owned();
    for word in random.into_iter().rev() {
        text.replace_range(word.clone(), &stand_in(&text[word]));
    }
    Cow::Owned(text)
}

/// It has no angle brackets, which would make it a parameter of a route. The hash is so short that countless
/// texts fit it.
fn stand_in(text: &str) -> String {
    format!("masked~{:04x}", xxh3_64(text.as_bytes()) as u16)
}
