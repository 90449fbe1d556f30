//! The text that the parser is given, and what was taken out of it.
//!
//! The grammars know nothing of a project's macros, so whatever only a macro could make legal is
//! blanked, and the names in it are read apart. No position moves, and a file is parsed once.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::tokens::{Class, Keyword, Token};

/// Stands for a name or an expression that was blanked.
pub const PLACEHOLDER: &str = "$";

/// How far the place of a blanked name tells what it means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Code,
    /// In the condition of a directive.
    Condition,
    /// In a branch that was left out, where it may as well be declared as used.
    Doubtful,
    /// In the arguments of a macro that stands for a function's header: a type or a parameter.
    Header,
    /// After a type in a macro's arguments, where it may be a field of that type.
    Field,
}

/// A name that the parser does not see.
#[derive(Clone, Copy)]
pub struct Loose<'s> {
    pub token: Token<'s>,
    /// The token before it.
    pub after: &'s str,
    /// The token after it.
    pub before: &'s str,
    /// Whether it is a member of the name before it.
    pub is_chained: bool,
    pub reading: Reading,
}

/// A function whose header is a macro's call, as in `TEST(Cart, Totals) { ... }`.
pub struct Generated {
    pub name: String,
    pub is_test: bool,
    /// The class whose members its body may name.
    pub fixture: Option<String>,
}

pub struct Draft<'s> {
    text: Vec<u8>,
    pub is_cpp: bool,
    pub loose: Vec<Loose<'s>>,
    /// The line and a hash of each blanked piece, so that an edit to one is an edit to the symbol around it.
    pub hashes: Vec<(u32, u32)>,
    /// By line.
    pub generated: FxHashMap<u32, Generated>,
    /// The lines of the attributes that hand a function to the linker or the loader.
    pub handed_over: Vec<u32>,
}

impl<'s> Draft<'s> {
    pub fn new(source: &str, is_cpp: bool) -> Self {
        let (loose, hashes, generated, handed_over) = Default::default();
        Self { text: source.into(), is_cpp, loose, hashes, generated, handed_over }
    }

    /// Blanks the tokens and what lies between them.
    pub fn blank(&mut self, tokens: &[Token<'s>]) {
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return };
        let bytes = &mut self.text[first.start..last.end()];
        self.hashes.push((first.at.line, xxh3_64_with_seed(bytes, 0) as u32));
        bytes.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }

    /// Blanks the tokens, and keeps their names.
    pub fn loosen(&mut self, tokens: &[Token<'s>], reading: Reading) {
        self.blank(tokens);
        self.loose.extend(names(tokens, reading, self.is_cpp));
    }

    /// Writes over the start of a token that was blanked, if it is long enough.
    pub fn write(&mut self, over: Token<'s>, text: &str) {
        if text.len() <= over.text.len() {
            self.text[over.start..over.start + text.len()].copy_from_slice(text.as_bytes());
        }
    }

    pub fn finish(&mut self) -> String {
        self.loose.sort_by_key(|loose| loose.token.start);
        self.hashes.sort_unstable();
        String::from_utf8(std::mem::take(&mut self.text))
            .expect("only whole tokens are replaced, and by ASCII")
    }
}

pub fn names<'s>(
    tokens: &[Token<'s>],
    reading: Reading,
    is_cpp: bool,
) -> impl Iterator<Item = Loose<'s>> {
    let at = |index: usize| tokens.get(index).unwrap_or(&Token::END);
    (0..tokens.len()).filter(move |&index| at(index).is_name(is_cpp)).map(move |index| {
        let (after, receiver) = (at(index.wrapping_sub(1)), at(index.wrapping_sub(2)));
        let is_spelled = after.class == Class::Mark || after.keyword(is_cpp) == Some(Keyword::Tag);
        Loose {
            token: *at(index),
            after: if is_spelled { after.text } else { "" },
            before: at(index + 1).text,
            is_chained: receiver.is_name(is_cpp),
            reading,
        }
    })
}
