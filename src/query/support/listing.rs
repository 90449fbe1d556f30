//! How one symbol is named in an answer: as a selector, as an anchor, or with its signature.

use std::fmt::{self, Display};

use serde::Serialize;

use super::facts_of;
use super::graph::qualified_name;
use super::source::{Source, Sources};
use crate::answer::CONTEXT_WIDTH;
use crate::error::Result;
use crate::facts::{Facts, Flags, NameId, Symbol, SymbolId, SymbolKind};
use crate::index::View;
use crate::resolve::{Files, Target};

/// A longer signature is clipped, in bytes. A value says less than a list of parameters.
const SIGNATURE_WIDTH: usize = 200;
const VALUE_WIDTH: usize = 60;
const SIGNATURE_LINES: u32 = 24;

#[derive(Debug, Serialize)]
pub struct Listing {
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
    fn serialize<S: serde::Serializer>(
        &self,
        serializer: S,
    ) -> std::result::Result<S::Ok, S::Error> {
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

    /// For the code of a file that lies in no symbol.
    pub fn of_file(path: &str, facts: &Facts) -> Self {
        let (name, end_line) = ("(top level)".to_owned(), facts.line_count());
        let (selector, path) = (format!("{path}:1-{end_line}"), path.to_owned());
        Self {
            selector,
            path,
            qualified_name: name.clone(),
            name,
            kind: "file",
            start_line: 1,
            name_line: 1,
            end_line,
            signature: None,
        }
    }

    pub fn of(view: &View, target: Target) -> Result<Self> {
        Self::new(view.path(target.file), facts_of(view, target.file)?, target.symbol)
            .in_full(view, target)
    }

    fn in_full(self, view: &View, target: Target) -> Result<Self> {
        let is_route = self.kind == SymbolKind::Route.label();
        Ok(if is_route { self.called(&qualified_name(view, target)?) } else { self })
    }

    /// A route under one of its full names.
    pub fn called(self, name: &str) -> Self {
        let twin =
            self.selector.strip_prefix(&format!("{}::{}", self.path, self.name)).unwrap_or("");
        let selector = format!("{}::{name}{twin}", self.path);
        Self { selector, name: name.to_owned(), qualified_name: name.to_owned(), ..self }
    }

    pub fn signed(path: &str, facts: &Facts, id: SymbolId, source: &Source) -> Self {
        let symbol = facts.symbol(id);
        Self {
            signature: signature(symbol, facts.name(symbol.name), source),
            ..Self::new(path, facts, id)
        }
    }

    pub fn signed_of(sources: &mut Sources<'_>, target: Target) -> Result<Self> {
        let (view, source) = (sources.view, sources.get(target.file)?);
        Self::signed(view.path(target.file), facts_of(view, target.file)?, target.symbol, &source)
            .in_full(view, target)
    }

    /// What qualifies its name, with the last dot.
    pub fn owner(&self) -> &str {
        &self.qualified_name[..self.qualified_name.len() - self.name.len()]
    }

    /// The start of a dependency's path: `httpx@0.28.1`. All of a submodule's.
    pub fn package(&self) -> &str {
        let version = self.path.get(1..).and_then(|rest| rest.find('@')).map(|at| at + 1);
        version
            .and_then(|at| Some(&self.path[..at + self.path[at..].find('/')?]))
            .unwrap_or(&self.path)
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
            write!(
                f,
                "{}:{} {}",
                self.path,
                self.span(),
                self.declaration(&self.qualified_name, signed)
            )
        })
    }

    /// The signature, or else the kind, around `name`.
    pub fn declaration(&self, name: &str, signed: bool) -> impl Display {
        fmt::from_fn(move |f| match self.signature.as_ref().filter(|_| signed) {
            Some(Signature { text, name_at }) => {
                // A receiver before the name has said whose member it is.
                let (head, owner) =
                    (text[..*name_at].trim_end(), self.owner().trim_end_matches('.'));
                let is_qualified = head.ends_with(['.', ':'])
                    && head.trim_end_matches(['.', ':']).ends_with(owner);
                let name = if is_qualified || head.ends_with(')') && head.contains(owner) {
                    &self.name
                } else {
                    name
                };
                write!(f, "{}{name}{}", &text[..*name_at], &text[name_at + self.name.len()..])
            }
            None => write!(f, "{} {name}", self.kind),
        })
    }
}

fn qualifiers(facts: &Facts, id: SymbolId) -> impl Iterator<Item = NameId> {
    facts
        .ancestors(id)
        .filter(|(_, around)| !around.is(Flags::HIDDEN))
        .map(|(_, around)| around.name)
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
    if symbol.is_named_by_string() {
        return None;
    }
    let first = symbol.name_line.get();
    let holds_value = symbol.kind.is_data();
    let last = if holds_value {
        first
    } else {
        symbol.signature_end_line.get().clamp(first, first + SIGNATURE_LINES)
    };
    let mut lines = source.lines(first..=last, CONTEXT_WIDTH);
    let line = lines.next()?.text;
    let column = symbol.name_column.index();
    let column = if line.get(column..).is_some_and(|rest| rest.starts_with(name)) {
        column
    } else {
        line.find(name)?
    };

    let mut text = match line[..column].trim_start() {
        _ if holds_value => format!("{} ", symbol.kind.label()),
        // Whatever precedes a brace or a semicolon belongs to another declaration.
        head => head.rsplit(['{', ';']).next().unwrap_or(head).trim_start().to_owned(),
    };
    // One call may declare several members, as `attr_reader :a, :b` does.
    let is_argument =
        symbol.kind == SymbolKind::Property && text.ends_with(':') && !text.ends_with("::");
    if is_argument {
        text = format!("{} :", text.split([' ', '(', ':']).next().filter(|call| !call.is_empty())?);
    }
    let (name_at, mut tail) = (text.len(), line[column + name.len()..].trim_end().to_owned());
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
    while is_argument && let Some(next) = tail.strip_prefix(", :") {
        tail = next.trim_start_matches(|letter: char| letter != ',').to_owned();
    }
    let tail = tail.replace('\t', " ");
    let is_one_line = symbol.start_line == symbol.end_line
        && (!holds_value || symbol.kind == SymbolKind::Variant);
    let tail = if is_one_line { own_part(&tail, symbol.kind) } else { &tail };
    let tail = tail.trim_end_matches(['{', ':', ';', ',', ' ']);
    let kept = tail.floor_char_boundary(if holds_value { VALUE_WIDTH } else { SIGNATURE_WIDTH });
    let is_clipped = kept < tail.len() || holds_value && symbol.end_line.get() > first;
    text.extend([name, &tail[..kept], if is_clipped { "…" } else { "" }]);
    Some(Signature { text, name_at })
}

/// What follows a name on a line that it may share with its body and its neighbours, up to the end of its header.
fn own_part(tail: &str, kind: SymbolKind) -> &str {
    let mut depth = 0;
    let end = tail.char_indices().find(|&(at, character)| {
        let starts_body = character == '{'
            && kind != SymbolKind::TypeAlias
            && kind != SymbolKind::Variant
            && !tail[..at].trim_end().ends_with([':', '<', '|', '&']);
        let is_end = depth == 0
            && (starts_body
                || character == ',' && kind == SymbolKind::Variant
                || ")]};".contains(character));
        depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
        is_end
    });
    end.map_or(tail, |(at, _)| &tail[..at])
}
