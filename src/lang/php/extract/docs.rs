//! The tags of a doc comment.

use crate::facts::Position;
use crate::lang::php::Node;

#[derive(Default)]
pub struct Doc {
    /// The comment with its asterisks turned into spaces, so that offsets are those of the source.
    text: String,
    line: u32,
    column: u32,
}

impl Doc {
    pub fn new(comment: &str, at: Position) -> Self {
        let mut text = String::with_capacity(comment.len());
        for line in comment.strip_suffix("*/").unwrap_or(comment).split_inclusive('\n') {
            let rest = line.trim_start_matches([' ', '\t', '/', '*']);
            text.extend(std::iter::repeat_n(' ', line.len() - rest.len()));
            text.push_str(rest);
        }
        Self { text, line: at.line, column: at.column }
    }

    /// The doc comment of a declaration. It is empty if there is none.
    pub fn above(node: Node<'_>) -> Self {
        let found = node.comments_above().find(|(text, _)| text.starts_with("/**"));
        found
            .filter(|(text, _)| text.contains('@'))
            .map_or_else(Self::default, |(text, at)| Self::new(text, at))
    }

    /// What follows each tag with one of these names. Those that are meant for an analyser, as
    /// `@phpstan-return` is, say more and come first.
    pub fn tags(&self, names: &[&str]) -> Vec<&str> {
        let (mut precise, mut plain) = (Vec::new(), Vec::new());
        for tag in self.text.split(" @").skip(1) {
            let (name, rest) = tag.split_at(tag.find(char::is_whitespace).unwrap_or(tag.len()));
            let bare = ["phpstan-", "psalm-"].into_iter().find_map(|tool| name.strip_prefix(tool));
            if names.contains(&bare.unwrap_or(name)) {
                if bare.is_some() { &mut precise } else { &mut plain }.push(rest.trim());
            }
        }
        precise.extend(plain);
        precise
    }

    /// Where a piece of one of this comment's tags stands in the file.
    pub fn position(&self, piece: &str) -> Position {
        let offset = piece.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        let before = self.text.get(..offset).unwrap_or("");
        match before.rfind('\n') {
            None => Position { line: self.line, column: self.column + before.len() as u32 },
            Some(end) => Position {
                line: self.line + memchr::memchr_iter(b'\n', before.as_bytes()).count() as u32,
                column: (before.len() - end - 1) as u32,
            },
        }
    }
}

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || !character.is_ascii()
}

/// The identifier that a text starts with, and what follows it.
pub fn identifier(text: &str) -> (&str, &str) {
    text.split_at(text.find(|character| !is_name_character(character)).unwrap_or(text.len()))
}

/// The `$name` that a text starts with, apart from the marks of a reference and of a rest parameter.
pub fn variable(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(|character: char| {
        character.is_whitespace() || "&.".contains(character)
    });
    let (name, _) = identifier(text.strip_prefix('$')?);
    Some(&text[..=name.len()])
}
