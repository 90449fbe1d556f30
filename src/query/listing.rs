//! How one symbol is named in an answer: as a selector, as an anchor, or with its signature.

use std::fmt::{self, Display};

use serde::Serialize;

use super::facts_of;
use super::source::{CONTEXT_WIDTH, Source, Sources};
use crate::error::Result;
use crate::facts::{Facts, Flags, NameId, Symbol, SymbolId, SymbolKind};
use crate::index::View;
use crate::resolve::{Files, Target};

/// A longer signature is clipped, in bytes. A value says less than a list of parameters.
const SIGNATURE_WIDTH: usize = 200;
const VALUE_WIDTH: usize = 60;
const SIGNATURE_LINES: u32 = 24;

#[derive(Debug, Serialize)]
pub(super) struct Listing {
    /// Names this symbol and no other.
    pub selector: String,
    pub path: String,
    pub name: String,
    pub qualified_name: String,
    pub kind: &'static str,
    pub start_line: u32,
    pub name_line: u32,
    pub end_line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    signature: Option<Signature>,
}

/// A declaration on one line, split at its name so that the name can be qualified.
#[derive(Debug)]
struct Signature {
    text: String,
    name_at: usize,
}

impl Serialize for Signature {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl Listing {
    pub fn new(path: &str, facts: &Facts, id: SymbolId) -> Self {
        let symbol = facts.symbol(id);
        Self {
            selector: selector(path, facts, id),
            path: path.to_owned(),
            name: facts.name(symbol.name).to_owned(),
            qualified_name: facts.qualified_name(id),
            kind: symbol.kind.label(),
            start_line: symbol.start_line.get(),
            name_line: symbol.name_line.get(),
            end_line: symbol.end_line.get(),
            signature: None,
        }
    }

    pub fn of(view: &View, target: Target) -> Result<Self> {
        Ok(Self::new(view.path(target.file), facts_of(view, target.file)?, target.symbol))
    }

    pub fn signed(path: &str, facts: &Facts, id: SymbolId, source: &Source) -> Self {
        let symbol = facts.symbol(id);
        Self { signature: signature(symbol, facts.name(symbol.name), source), ..Self::new(path, facts, id) }
    }

    pub fn signed_of(sources: &mut Sources<'_>, target: Target) -> Result<Self> {
        let (view, source) = (sources.view, sources.get(target.file)?);
        Ok(Self::signed(view.path(target.file), facts_of(view, target.file)?, target.symbol, &source))
    }

    /// What qualifies its name, with the last dot.
    pub fn owner(&self) -> &str {
        &self.qualified_name[..self.qualified_name.len() - self.name.len()]
    }

    pub fn span(&self) -> impl Display {
        fmt::from_fn(|f| write!(f, "{}-{}", self.start_line, self.end_line))
    }

    /// `shop/cart.py:10-14 method Cart.total`
    pub fn anchor(&self) -> impl Display {
        self.row(false)
    }

    /// The anchor or, if `signed`, `shop/cart.py:10-14 def Cart.total(self)`.
    pub fn row(&self, signed: bool) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "{}:{} {}", self.path, self.span(), self.declaration(&self.qualified_name, signed))
        })
    }

    /// The signature, or else the kind, around `name`.
    pub fn declaration(&self, name: &str, signed: bool) -> impl Display {
        fmt::from_fn(move |f| match self.signature.as_ref().filter(|_| signed) {
            Some(Signature { text, name_at }) => {
                // A receiver before the name has said whose member it is.
                let (head, owner) = (text[..*name_at].trim_end(), self.owner().trim_end_matches('.'));
                let name = if head.ends_with(')') && head.contains(owner) { &self.name } else { name };
                write!(f, "{}{name}{}", &text[..*name_at], &text[name_at + self.name.len()..])
            }
            None => write!(f, "{} {name}", self.kind),
        })
    }
}

/// Whether it holds a value, as opposed to declaring code or a type.
pub(super) fn is_data(kind: SymbolKind) -> bool {
    matches!(kind, SymbolKind::Field | SymbolKind::Variant | SymbolKind::Constant | SymbolKind::Variable)
}

/// Whether it is declared inside a function, where no other code can name it.
pub(super) fn is_local(facts: &Facts, id: SymbolId) -> bool {
    facts.ancestors(id).any(|(_, around)| around.kind.is_callable() || around.kind == SymbolKind::Property)
}

/// The symbols that make up a file's structure, in the order of the source: the listed ones, and
/// the extensions that are more than a wrapper around one member.
pub(super) fn structure(facts: &Facts) -> Vec<(SymbolId, &Symbol)> {
    let span = |symbol: &Symbol| (symbol.start_line, symbol.end_line);
    let wraps = |(_, child): (SymbolId, &Symbol)| {
        child.parent.some().filter(|&parent| child.is_listed() && span(facts.symbol(parent)) == span(child))
    };
    let wrappers: rustc_hash::FxHashSet<_> = facts.symbols().filter_map(wraps).collect();
    let shown = |id, symbol: &Symbol| symbol.is_listed() || !(symbol.is(Flags::HIDDEN) || wrappers.contains(&id));
    let mut symbols: Vec<_> = facts.symbols().filter(|&(id, symbol)| shown(id, symbol)).collect();
    symbols.sort_by_key(|&(id, symbol)| (symbol.start_line, id));
    symbols
}

/// By line, the innermost definition around it, with its comment. A value on one line does not count.
pub(super) fn enclosing(facts: &Facts) -> Vec<SymbolId> {
    let mut around = vec![SymbolId::NONE; facts.line_count() as usize + 1];
    for (id, symbol) in structure(facts) {
        let is_detail = is_data(symbol.kind) && (is_local(facts, id) || symbol.start_line == symbol.end_line);
        if !is_detail && !symbol.is(Flags::ASSIGNED) {
            let end = symbol.end_line.index().min(around.len() - 1);
            around.get_mut(symbol.comment_line.index()..=end).into_iter().for_each(|lines| lines.fill(id));
        }
    }
    around
}

fn qualifiers(facts: &Facts, id: SymbolId) -> impl Iterator<Item = NameId> {
    facts.ancestors(id).filter(|(_, around)| !around.is(Flags::HIDDEN)).map(|(_, around)| around.name)
}

fn selector(path: &str, facts: &Facts, id: SymbolId) -> String {
    let (symbol, name) = (facts.symbol(id), facts.qualified_name(id));
    let is_twin = |(other_id, other): (SymbolId, &Symbol)| {
        other_id != id && other.is_listed() && qualifiers(facts, other_id).eq(qualifiers(facts, id))
    };
    if facts.symbols_named(symbol.name).any(is_twin) {
        format!("{path}::{name}@{}", symbol.name_line.get())
    } else {
        format!("{path}::{name}")
    }
}

fn signature(symbol: &Symbol, name: &str, source: &Source) -> Option<Signature> {
    let first = symbol.name_line.get();
    let holds_value = is_data(symbol.kind);
    let last = if holds_value { first } else { symbol.signature_end_line.get().clamp(first, first + SIGNATURE_LINES) };
    let mut lines = source.lines(first..=last, CONTEXT_WIDTH);
    let line = lines.next()?.text;
    let column = symbol.name_column.index();
    let column = if line.get(column..).is_some_and(|rest| rest.starts_with(name)) { column } else { line.find(name)? };

    let mut text = match line[..column].trim_start() {
        _ if holds_value => format!("{} ", symbol.kind.label()),
        // Whatever precedes a brace or a semicolon belongs to another declaration.
        head => head.rsplit(['{', ';']).next().unwrap_or(head).trim_start().to_owned(),
    };
    let name_at = text.len();
    let mut tail = line[column + name.len()..].trim_end().to_owned();
    for line in lines {
        let part = line.text.trim();
        if ["#", "//", "/*", "* ", "*/"].iter().any(|comment| part.starts_with(comment)) {
            continue;
        }
        if part.starts_with([')', ']', '>']) {
            tail.truncate(tail.trim_end_matches(',').len());
        } else if !tail.ends_with(['(', '[', '<']) {
            tail.push(' ');
        }
        tail.push_str(part);
    }
    let tail = tail.replace('\t', " ");
    let tail = tail.trim_end_matches(['{', ':', ';', ',', ' ']);
    let kept = tail.floor_char_boundary(if holds_value { VALUE_WIDTH } else { SIGNATURE_WIDTH });
    let is_clipped = kept < tail.len() || holds_value && symbol.end_line.get() > first;
    text.extend([name, &tail[..kept], if is_clipped { "…" } else { "" }]);
    Some(Signature { text, name_at })
}
