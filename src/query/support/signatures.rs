//! Cuts a file's text down to the headers of its declarations.
//!
//! Facts give the lines of a header, but a body, a value or a comment may share them. Where the end of
//! a header is in doubt, it is taken to be the earlier place.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::facts::{Facts, Symbol, SymbolKind};
use crate::lang::Dialect;

/// By line from 1, the parts of it that belong to a header, as sorted ranges of bytes.
pub fn headers(lines: &[&str], facts: &Facts) -> BTreeMap<u32, Vec<Range<usize>>> {
    let (language, mut kept) = (Dialect::of_facts(facts).language(), BTreeMap::<_, Vec<_>>::new());
    for (_, symbol) in facts.structure() {
        let (first, name) = (symbol.name_line.get(), facts.name(symbol.name));
        let line_at = |number: u32| lines.get(number.checked_sub(1)? as usize).copied();
        let Some(line) = line_at(first) else { continue };
        let column = Some(symbol.name_column.index());
        let column =
            column.filter(|&column| line.get(column..).is_some_and(|rest| rest.starts_with(name)));
        let Some(column) = column.or_else(|| line.find(name)) else { continue };
        let mut scan = Scan::new(symbol, language, &line[..column]);
        let last =
            if symbol.kind.is_data() { first } else { symbol.signature_end_line.get().max(first) };
        for (number, line) in (first..=last).map_while(|number| Some((number, line_at(number)?))) {
            let (start, from) =
                if number == first { (head(&line[..column]), column + name.len()) } else { (0, 0) };
            let end = from + scan.header_bytes(&line[from..]);
            kept.entry(number).or_default().push(start..end);
            if scan.is_over {
                break;
            }
        }
    }
    kept.values_mut().for_each(|parts| parts.sort_by_key(|part| part.start));
    kept
}

/// The parts of a line, at its own indentation.
pub fn joined(line: &str, parts: &[Range<usize>]) -> String {
    let mut done = line.len() - line.trim_start().len();
    let mut text = line[..done].to_owned();
    for part in parts {
        let Some(new) = line.get(part.start.max(done)..part.end) else { continue };
        if part.start > done && !text.trim().is_empty() {
            text.truncate(text.trim_end().len());
            text.push_str("; ");
        }
        text.push_str(if part.start > done { new.trim_start() } else { new });
        done = part.end;
    }
    text.trim_end().to_owned()
}

/// Where a header starts in the text before its name.
fn head(before: &str) -> usize {
    let after_comment = before.rfind("*/").map_or(0, |end| end + 2);
    let start = before.rfind(['{', '}', ';']).map_or(0, |end| end + 1).max(after_comment);
    if before[start..].contains(['=', '"', '`']) { before.len() } else { start }
}

/// Reads on from a name, to the end of its header.
struct Scan<'a> {
    kind: SymbolKind,
    language: &'a str,
    /// A definition of the preprocessor, whose value follows with no sign.
    is_bare_macro: bool,
    depth: u32,
    has_parameters: bool,
    is_over: bool,
}

impl<'a> Scan<'a> {
    fn new(symbol: &Symbol, language: &'a str, before: &str) -> Self {
        let is_bare_macro = before.trim_start().starts_with('#') && before.contains("define");
        Self {
            kind: symbol.kind,
            language,
            is_bare_macro,
            depth: 0,
            has_parameters: false,
            is_over: false,
        }
    }

    /// How much of this line's `text` is still header.
    fn header_bytes(&mut self, text: &str) -> usize {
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

    fn is_indented(&self) -> bool {
        matches!(self.language, "python" | "gdscript")
    }

    fn is_quote(&self, letter: char) -> bool {
        matches!(letter, '"' | '`') || letter == '\'' && self.language != "rust"
    }

    fn starts_comment(&self, rest: &str) -> bool {
        let has_hashes = self.is_indented() || matches!(self.language, "ruby" | "php");
        rest.starts_with("/*")
            || rest.starts_with("//") && !self.is_indented()
            || rest.starts_with('#') && !rest.starts_with("#[") && has_hashes
    }

    fn ends_at(&self, before: &str, rest: &str) -> bool {
        let (letter, is_data) = (rest.chars().next().unwrap_or(' '), self.kind.is_data());
        let is_alias = self.kind == SymbolKind::TypeAlias;
        match letter {
            _ if is_data && (self.is_quote(letter) || letter == '=') => true,
            _ if self.depth > 0 => false,
            ')' | ']' | '}' | ';' => true,
            _ if self.is_bare_macro => letter != '(' || self.has_parameters,
            _ if self.has_parameters && self.language == "ruby" => true,
            // Arguments for a base are code.
            '(' if self.kind.is_nominal() => before.contains(':'),
            ':' if self.kind == SymbolKind::Constructor => true,
            '(' => self.kind == SymbolKind::Variant && self.language != "rust",
            ',' => is_data && before.matches('<').count() <= before.matches('>').count(),
            '{' => !is_alias && !before.trim_end().ends_with([':', '<', '|', '&']),
            ':' => self.is_indented() && !is_data,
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
