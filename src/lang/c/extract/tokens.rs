//! The preprocessor's view of a file: tokens, before any macro is expanded.

use crate::facts::{Passage, Position};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Word,
    /// A character literal too.
    Number,
    Text,
    /// One character of punctuation, or one of `::`, `->` and `...`.
    Mark,
}

#[derive(Clone, Copy)]
pub struct Token<'s> {
    pub text: &'s str,
    pub start: usize,
    pub at: Position,
    pub class: Class,
    /// Lines that a backslash joins count as one.
    pub starts_line: bool,
    /// The first line of the comment directly above it, or else its own.
    pub comment_line: u32,
}

/// The part that a reserved word plays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    Type,
    Tag,
    Specifier,
    /// Takes parentheses, and says nothing about what is declared.
    Attribute,
    Statement,
    Operator,
}

impl Token<'_> {
    pub const END: Self = Self {
        text: "",
        start: 0,
        at: Position { line: 0, column: 0 },
        class: Class::Mark,
        starts_line: true,
        comment_line: 0,
    };

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn keyword(&self, is_cpp: bool) -> Option<Keyword> {
        use Keyword::*;
        Some(match self.text {
            _ if self.class != Class::Word => return None,
            "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed"
            | "unsigned" => Type,
            "struct" | "union" | "enum" => Tag,
            "const" | "volatile" | "static" | "extern" | "inline" | "typedef" | "register" => {
                Specifier
            }
            "__attribute__" | "__attribute" | "__declspec" | "alignas" | "_Alignas" | "_Pragma"
            | "__pragma" | "asm" | "__asm" | "__asm__" => Attribute,
            "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default" | "return"
            | "goto" | "break" | "continue" => Statement,
            "sizeof" | "_Alignof" | "alignof" | "__alignof__" | "_Generic" => Operator,
            _ if !is_cpp => return None,
            "bool" | "auto" | "decltype" => Type,
            "class" => Tag,
            "virtual" | "explicit" | "friend" | "mutable" | "constexpr" | "consteval"
            | "constinit" | "typename" | "thread_local" | "noexcept" | "override" | "final" => {
                Specifier
            }
            "namespace" | "using" | "template" | "public" | "protected" | "private" | "try"
            | "catch" | "concept" | "static_assert" | "co_return" | "co_yield" => Statement,
            "new" | "delete" | "throw" | "this" | "operator" | "typeid" | "requires"
            | "co_await" | "and" | "or" | "not" | "xor" | "bitand" | "bitor" | "compl"
            | "not_eq" => Operator,
            _ => return None,
        })
    }

    pub fn is_name(&self, is_cpp: bool) -> bool {
        self.class == Class::Word && self.keyword(is_cpp).is_none()
    }

    /// Whether it is spelled as macros are by custom: `API`, `__init`, `_In_`, `Py_UNUSED`.
    pub fn looks_like_macro(&self) -> bool {
        let unprefixed =
            self.text.split_once('_').filter(|(prefix, rest)| prefix.len() <= 3 && rest.len() > 3);
        self.class == Class::Word
            && (is_in_capitals(unprefixed.map_or(self.text, |(_, rest)| rest))
                || matches!(self.text.as_bytes(), [b'_', b'_' | b'A'..=b'Z', ..]))
    }
}

pub fn is_in_capitals(word: &str) -> bool {
    word.len() > 1
        && word.bytes().any(|byte| byte.is_ascii_uppercase())
        && !word.bytes().any(|byte| byte.is_ascii_lowercase())
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

pub fn lex(source: &str) -> Vec<Token<'_>> {
    let (bytes, mut tokens) = (source.as_bytes(), Vec::with_capacity(source.len() / 6));
    let (mut start, mut line, mut line_start, mut starts_line) = (0, 1, 0, true);
    // The first and the last line of the latest comments that stand on lines of their own.
    let mut comments: Option<(u32, u32)> = None;
    while let rest @ [first, ..] = &bytes[start..] {
        let (class, len) = match rest {
            [b' ' | b'\t' | b'\r' | 0x0b | 0x0c, ..] => {
                start += 1;
                continue;
            }
            [b'\n', ..] => (None, 1),
            [b'\\', b'\n', ..] => (None, 2),
            [b'\\', b'\r', b'\n', ..] => (None, 3),
            [b'/', b'/', ..] => (None, quoted_len(rest, b'\n')),
            [b'/', b'*', after @ ..] => {
                (None, memchr::memmem::find(after, b"*/").map_or(rest.len(), |end| end + 4))
            }
            _ => {
                let (class, len) = measure(rest);
                (Some(class), len)
            }
        };
        let at = Position { line, column: (start - line_start) as u32 };
        if !matches!(class, Some(Class::Word | Class::Mark)) {
            for offset in memchr::memchr_iter(b'\n', &rest[..len]) {
                (line, line_start) = (line + 1, start + offset + 1);
            }
        }
        let comment_line =
            comments.filter(|&(_, last)| last + 1 >= at.line).map_or(at.line, |(first, _)| first);
        match class {
            Some(class) => {
                tokens.push(Token {
                    text: &source[start..start + len],
                    start,
                    at,
                    class,
                    starts_line,
                    comment_line,
                });
                (starts_line, comments) = (false, None);
            }
            None if *first == b'/' && starts_line => comments = Some((comment_line, line)),
            None => starts_line |= *first == b'\n',
        }
        start += len;
    }
    tokens
}

fn measure(rest: &[u8]) -> (Class, usize) {
    match rest {
        [b'"', ..] => (Class::Text, quoted_len(rest, b'"')),
        [b'\'', ..] => (Class::Number, quoted_len(rest, b'\'')),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let goes_on = |pair: &[u8]| match *pair {
                [b'e' | b'E' | b'p' | b'P', b'+' | b'-'] => true,
                [_, next] => is_in_word(next) || matches!(next, b'.' | b'\''),
                _ => false,
            };
            (Class::Number, 1 + rest.windows(2).take_while(|pair| goes_on(pair)).count())
        }
        [first, ..] if is_in_word(*first) => {
            let len = rest.iter().take_while(|&&byte| is_in_word(byte)).count();
            match (&rest[..len], &rest[len..]) {
                (b"R" | b"LR" | b"uR" | b"UR" | b"u8R", [b'"', after @ ..]) => {
                    (Class::Text, len + 1 + raw_len(after))
                }
                (b"L" | b"u" | b"U" | b"u8", literal @ [b'"' | b'\'', ..]) => {
                    let (class, more) = measure(literal);
                    (class, len + more)
                }
                _ => (Class::Word, len),
            }
        }
        [b'.', b'.', b'.', ..] => (Class::Mark, 3),
        [b':', b':', ..] | [b'-', b'>', ..] => (Class::Mark, 2),
        _ => (Class::Mark, 1),
    }
}

/// Up to and with the closing quote. One that is left open, as in `#error don't`, ends before the line break.
fn quoted_len(rest: &[u8], quote: u8) -> usize {
    let mut len = 1;
    loop {
        match &rest[len..] {
            [] | [b'\n', ..] => return len,
            [b'\\', b'\r', b'\n', ..] => len += 3,
            [b'\\', _, ..] => len += 2,
            [byte, ..] if *byte == quote => return len + 1,
            _ => len += 1,
        }
    }
}

/// What follows the opening quote of a raw string.
fn raw_len(rest: &[u8]) -> usize {
    const MAX_DELIMITER: usize = 16;
    let Some(open) = rest.iter().take(MAX_DELIMITER + 1).position(|&byte| byte == b'(') else {
        return 0;
    };
    let closer = [b")", &rest[..open], b"\""].concat();
    memchr::memmem::find(rest, &closer).map_or(rest.len(), |end| end + closer.len())
}

/// Whether the code has something that only C++ allows.
pub fn shows_cpp(code: &[Token<'_>]) -> bool {
    code.windows(3).any(|three| {
        let is_name = |index: usize| three[index].is_name(false);
        match (three[0].text, three[1].text, three[2].text) {
            (_, "::", _) => is_name(0) && is_name(2) && three[0].end() == three[1].start,
            ("namespace" | "class", _, "{" | ":" | ";" | "::")
            | ("using", _, "=")
            | ("enum", _, ":") => is_name(1),
            ("class" | "virtual", ..) => is_name(1) && is_name(2) || three[1].text == "~",
            ("template", "<", "typename" | "class" | "int" | ">")
            | ("using", "namespace", _)
            | ("const", _, "&")
            | ("enum", "class", _)
            | ("namespace", "{", _)
            | (")", "const", "{" | ";") => true,
            _ => false,
        }
    })
}

/// Fills in what stands at each offset. Between tokens there is nothing but white space and comments.
pub fn answer(tokens: &[Token<'_>], probes: &mut [(usize, Passage)]) {
    for (offset, passage) in probes {
        let index = tokens.partition_point(|token| token.end() <= *offset);
        *passage = match tokens.get(index).filter(|token| token.start <= *offset) {
            Some(token) if token.class == Class::Text => Passage::String,
            Some(_) => Passage::Code,
            None => Passage::Comment,
        };
    }
}
