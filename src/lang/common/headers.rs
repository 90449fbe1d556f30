//! Where the header of a declaration starts and ends within its lines.
//!
//! Where the end is in doubt, it is taken to be the earlier place.

use crate::facts::{Symbol, SymbolKind};

/// How a language's headers depart from those of C.
pub struct Notation {
    /// Whether its code stands in a page or a schema.
    pub is_markup: bool,
    /// Whether a colon opens a body. `//` is then an operator.
    pub is_indented: bool,
    pub has_hash_comments: bool,
    /// Whether an apostrophe may stand alone, so that it opens no string.
    pub has_lifetimes: bool,
    /// Whether the parentheses after an enumeration's variant declare fields rather than pass values.
    pub has_variant_fields: bool,
    /// Whether a body may follow the parameters with no sign between.
    pub ends_after_parameters: bool,
}

impl Notation {
    pub const MARKUP: Self = Self { is_markup: true, ..Self::BRACES };

    pub const BRACES: Self = Self {
        is_markup: false,
        is_indented: false,
        has_hash_comments: false,
        has_lifetimes: false,
        has_variant_fields: false,
        ends_after_parameters: false,
    };

    pub const INDENTED: Self = Self { is_indented: true, has_hash_comments: true, ..Self::BRACES };
}

/// Where a header starts in the text before its name.
pub fn head(before: &str) -> usize {
    let after_comment = before.rfind("*/").map_or(0, |end| end + 2);
    let start = before.rfind(['{', '}', ';']).map_or(0, |end| end + 1).max(after_comment);
    if before[start..].contains(['=', '"', '`']) { before.len() } else { start }
}

/// Reads on from a name, to the end of its header.
pub struct Scan {
    kind: SymbolKind,
    notation: &'static Notation,
    /// A definition of the preprocessor, whose value follows with no sign.
    is_bare_macro: bool,
    depth: u32,
    has_parameters: bool,
    is_over: bool,
}

impl Scan {
    /// `before` is what precedes the name on its line.
    pub fn new(symbol: &Symbol, notation: &'static Notation, before: &str) -> Self {
        let is_bare_macro = before.trim_start().starts_with('#') && before.contains("define");
        Self {
            kind: symbol.kind,
            notation,
            is_bare_macro,
            depth: 0,
            has_parameters: false,
            is_over: false,
        }
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// How much of this line's `text` is still header.
    pub fn header_bytes(&mut self, text: &str) -> usize {
        let mut quote = None;
        let mut letters = text.char_indices();
        while let Some((at, letter)) = letters.next() {
            let (before, rest) = text.split_at(at);
            match letter {
                '\\' if quote.is_some() => drop(letters.next()),
                _ if quote.is_some() => quote = quote.filter(|&open| open != letter),
                _ if self.starts_comment(rest) => return at,
                _ if self.ends_at(before, rest) => {
                    self.is_over = true;
                    return at;
                }
                _ if self.is_quote(letter) => quote = Some(letter),
                '(' | '[' | '{' => {
                    self.has_parameters |= letter == '(';
                    self.depth += 1;
                }
                ')' | ']' | '}' => self.depth -= 1,
                _ => {}
            }
        }
        text.len()
    }

    fn is_quote(&self, letter: char) -> bool {
        matches!(letter, '"' | '`') || letter == '\'' && !self.notation.has_lifetimes
    }

    fn starts_comment(&self, rest: &str) -> bool {
        rest.starts_with("/*")
            || rest.starts_with("//") && !self.notation.is_indented
            || rest.starts_with('#') && !rest.starts_with("#[") && self.notation.has_hash_comments
    }

    fn ends_at(&self, before: &str, rest: &str) -> bool {
        let (letter, is_data) = (rest.chars().next().unwrap_or(' '), self.kind.is_data());
        let is_alias = self.kind == SymbolKind::TypeAlias;
        match letter {
            _ if is_data && (self.is_quote(letter) || letter == '=') => true,
            _ if self.depth > 0 => false,
            ')' | ']' | '}' | ';' => true,
            _ if self.is_bare_macro => letter != '(' || self.has_parameters,
            _ if self.has_parameters && self.notation.ends_after_parameters => true,
            // Arguments for a base are code.
            '(' if self.kind.is_nominal() => before.contains(':'),
            ':' if self.kind == SymbolKind::Constructor => true,
            '(' => self.kind == SymbolKind::Variant && !self.notation.has_variant_fields,
            ',' => is_data && before.matches('<').count() <= before.matches('>').count(),
            '{' => !is_alias && !before.trim_end().ends_with([':', '<', '|', '&']),
            ':' => self.notation.is_indented && !is_data,
            '=' if is_alias
                || before.matches('<').count() > before.matches('>').count()
                    && !self.has_parameters =>
            {
                false
            }
            '=' => self.has_parameters || !starts_function(&rest[1..]),
            _ => false,
        }
    }
}

/// Whether the value after a `=` opens with a function's parameters.
fn starts_function(value: &str) -> bool {
    let value = value.trim_start();
    let value = value.strip_prefix("async").unwrap_or(value).trim_start();
    let after_bracket = value.strip_prefix('(').map(str::trim_start);
    value.starts_with("function")
        || value.starts_with('<')
        || after_bracket.is_some_and(|rest| {
            !["(", "function", "async "].iter().any(|start| rest.starts_with(start))
        })
}
