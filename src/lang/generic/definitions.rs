//! Tells the nodes that define something, by what most grammars have in common.

use super::extract::Nodes;
use super::keywords::{announced_by, defined_by_calling};
use crate::facts::SymbolKind;

/// The last words of kinds such as `function_definition`.
const DEFINING: &[&str] = &[
    "definition",
    "declaration",
    "def",
    "decl",
    "item",
    "statement",
    "binding",
    "signature",
    "clause",
];

/// Kinds with one of these words mention or call what other nodes define.
const MENTIONING: &[&str] =
    &["call", "import", "export", "parameter", "argument", "use", "return", "forward", "end"];

/// Kinds that are one word, and still more often a use than a definition.
const AMBIGUOUS: &[&str] = &[
    "type",
    "variable",
    "value",
    "constant",
    "constructor",
    "field",
    "object",
    "table",
    "record",
    "modifier",
];

/// A name stands within this many nodes of the start of its definition.
const HEADER_NODES: usize = 48;

/// Indexes of nodes.
pub(super) struct Definition {
    pub kind: SymbolKind,
    pub name: usize,
    /// The `M` of `function M.name`.
    pub owner: Option<usize>,
    pub first: usize,
    pub last: usize,
}

impl Nodes<'_> {
    pub(super) fn definition(&self, index: usize) -> Option<Definition> {
        if self.is_leaf(index) || self.all[index].kind.is_empty() {
            return None;
        }
        let (kind, named) = self.by_keyword(index).or_else(|| self.by_kind(index))?;
        let (name, owner) = self.last_name(named)?;
        let next = self.all[index].after;
        // Some grammars put a body beside its signature.
        let has_body = self.all.get(next).is_some_and(|next| next.kind.ends_with("function_body"));
        let assigned =
            self.assigned_value(index, named).and_then(|value| kind_of_value(self.all[value].kind));
        Some(Definition {
            kind: assigned.unwrap_or(kind),
            name,
            owner,
            first: index,
            last: if has_body { next } else { index },
        })
    }

    /// `defmodule Cart do` and `(defn total [cart] …)`.
    fn by_keyword(&self, index: usize) -> Option<(SymbolKind, usize)> {
        let mut named = self.children(index).filter(|&child| !self.all[child].kind.is_empty());
        let kind = defined_by_calling(self.text(named.next()?))?;
        let rest = named
            .next()
            .filter(|_| ["call", "list"].iter().any(|word| self.all[index].kind.contains(word)))?;
        Some((kind, self.first_name(rest)?))
    }

    fn by_kind(&self, index: usize) -> Option<(SymbolKind, usize)> {
        let kind = self.all[index].kind;
        let words = || kind.split('_');
        if words().any(|word| MENTIONING.contains(&word)) {
            return None;
        }
        if let Some(target) = self.assignment_of_definition(index) {
            return Some((SymbolKind::Variable, target));
        }
        let announced = words().rev().find_map(announced_by)?;
        let is_defining =
            words().count() > 1 && words().next_back().is_some_and(|last| DEFINING.contains(&last));
        let is_bare =
            words().all(|word| announced_by(word).is_some()) && !AMBIGUOUS.contains(&kind);
        let is_type_of_something =
            kind.ends_with("_type") && kind != "data_type" || self.all[index].field == "type";
        // Haskell's grammar calls the name in an import a `module`, and the type `A -> B` a `function`.
        let is_mention = || {
            !self.text(index).contains(char::is_whitespace)
                || self.header(index).any(|child| self.text(child) == "->")
        };
        if !is_defining && (!is_bare || is_type_of_something || is_mention()) {
            return None;
        }
        let has_parameters =
            || self.header(index).any(|child| self.all[child].kind.starts_with("parameter"));
        Some((
            if announced.is_data() && has_parameters() { SymbolKind::Function } else { announced },
            self.name_of(index)?,
        ))
    }

    /// The target of `name = function …`, whatever the node is called.
    fn assignment_of_definition(&self, index: usize) -> Option<usize> {
        let target = self.header(index).find(|&child| !self.all[child].kind.is_empty())?;
        let is_bare_field = self.all[index].kind == "field" && !self.text(index).contains('\n');
        kind_of_value(self.all[self.assigned_value(index, target)?].kind)
            .filter(|_| !is_bare_field)
            .map(|_| target)
    }

    /// What follows the sign of assignment that follows `target`, without the lists of one item around it.
    fn assigned_value(&self, index: usize, target: usize) -> Option<usize> {
        let sign = Some(self.all[target].after).filter(|&sign| sign + 1 < self.all[index].after)?;
        let mut value = Some(sign + 1).filter(|_| ["=", "<-", ":="].contains(&self.text(sign)))?;
        while !self.is_leaf(value) && self.all[value + 1].after == self.all[value].after {
            value += 1;
        }
        Some(value)
    }

    /// The children before the body.
    fn header(&self, index: usize) -> impl Iterator<Item = usize> + Clone {
        self.children(index).take_while(move |&child| {
            let node = &self.all[child];
            child < index + HEADER_NODES
                && node.field != "body"
                && !node.kind.contains("body")
                && node.kind != "block"
        })
    }

    fn name_of(&self, mut index: usize) -> Option<usize> {
        for _ in 0..3 {
            let before_value = self
                .header(index)
                .take_while(|&child| !["=", "(", "{", "->"].contains(&self.text(child)));
            let named = before_value.filter(|&child| !self.all[child].kind.is_empty());
            let by_field = |field| self.header(index).find(|&child| self.all[child].field == field);
            let is_name = |&child: &usize| {
                let kind = self.all[child].kind;
                self.is_name(child) && !kind.ends_with("type")
                    || kind.ends_with("name")
                    || kind.ends_with("identifier")
            };
            if let Some(name) = by_field("name").or_else(|| named.clone().find(is_name)) {
                return Some(name);
            }
            let wraps = |&child: &usize| {
                let words = [
                    "declarator",
                    "signature",
                    "binding",
                    "assignment",
                    "variable",
                    "target",
                    "head",
                ];
                words.iter().any(|word| self.all[child].kind.contains(word))
            };
            index = named.clone().find(wraps)?;
        }
        None
    }

    fn first_name(&self, index: usize) -> Option<usize> {
        (index..self.all[index].after).take(HEADER_NODES).find(|&inner| self.is_name(inner))
    }

    /// The last name of `a.b.c`, and the one before it. Anything else that holds several names is a pattern.
    fn last_name(&self, index: usize) -> Option<(usize, Option<usize>)> {
        let inside =
            Some(index..self.all[index].after).filter(|inside| inside.len() <= HEADER_NODES)?;
        if self.text(index).contains([' ', ',', '(', '[', '"']) {
            return None;
        }
        let mut names = inside.rev().filter(|&inner| self.is_name(inner));
        Some((names.next()?, names.next()))
    }
}

/// What an anonymous function or type makes of the variable that it is assigned to.
fn kind_of_value(kind: &str) -> Option<SymbolKind> {
    let (first, rest) = kind.split_once('_').unwrap_or((kind, ""));
    match (first, rest) {
        ("lambda" | "closure", "" | "expression") | ("anonymous" | "arrow", "function") => {
            Some(SymbolKind::Function)
        }
        ("function" | "fun", "definition" | "expression" | "literal") => Some(SymbolKind::Function),
        (_, "declaration") => announced_by(first).filter(|kind| kind.is_nominal()),
        _ => None,
    }
}
