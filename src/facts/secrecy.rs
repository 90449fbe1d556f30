//! Keeps the text of secrets out of a block. All of its text is in the table of names, so this is the one place.

use std::borrow::Cow;

use super::expr::Operand;
use super::*;
use crate::secrets::stored::{self, Origin};

/// What the source shows of a name that it has as a whole string.
#[derive(Clone, Copy)]
pub(super) enum Written {
    Plainly,
    AsSecret,
}

impl Builder {
    /// Notes which names are strings in the source that was just read.
    pub fn note_strings(&mut self, source: &str) {
        let mut is_text = vec![false; self.names.len()];
        for expr in &self.exprs {
            if let Expr::Text(name) = expr {
                is_text[name.index()] = true;
            }
        }

        let mut values = Vec::new();
        for string in stored::strings(source) {
            let Some(name) = self.names.find(&source[string.clone()]) else { continue };
            self.strings.insert(name, Written::Plainly);
            values.extend(is_text[name.index()].then_some(string));
        }

        for secret in stored::given_away(source, &values) {
            self.strings
                .extend(self.names.find(&source[secret]).map(|name| (name, Written::AsSecret)));
        }
    }
}

/// What the names of a block are used for.
pub(super) struct Uses {
    origins: Vec<Origin>,
}

impl Uses {
    /// The names in `facts` and `references` are still the builder's.
    pub fn of(builder: &Builder, facts: &FileFacts, references: &[Reference]) -> Self {
        let mut origins = vec![Origin::Value; builder.names.len()];
        let mut locations: Vec<_> =
            facts.settings.iter().flat_map(|setting| [setting.key, setting.value]).collect();
        let mut code: Vec<_> = references.iter().map(|reference| reference.name).collect();
        code.extend(facts.symbols.iter().map(|symbol| symbol.name));
        code.extend(facts.parameters.iter().map(|parameter| parameter.name));
        code.extend(facts.imports.iter().map(|import| import.name));
        code.extend(references.iter().map(|reference| reference.origin));
        code.extend(builder.posted.iter().map(|&(name, _)| name));

        for mut expr in facts.exprs.iter().copied() {
            match expr {
                Expr::Text(_) => {}
                Expr::Module { specifier } => locations.push(specifier),
                _ => expr.for_each_operand(|operand| {
                    if let Operand::Name(name) = operand {
                        code.push(*name);
                    }
                }),
            }
        }

        // The pieces of a route's path are shown, so they are held to the rules for names.
        for registration in &facts.registrations {
            let Some(&Expr::Tuple(pieces)) = facts.exprs.get(registration.path.index()) else {
                continue;
            };
            for piece in list_at(&facts.lists, pieces) {
                if let Expr::Text(name) = facts.exprs[piece.index()] {
                    code.push(name);
                }
            }
        }

        code.into_iter().for_each(|name| origins[name.index()] = Origin::Code);
        locations.into_iter().for_each(|name| origins[name.index()] = Origin::Location);
        Self { origins }
    }

    /// What is stored for a name.
    pub fn text<'b>(&self, builder: &'b Builder, name: NameId) -> Cow<'b, str> {
        let (text, written) = (builder.text(name), builder.strings.get(&name));
        let origin = match (self.origins[name.index()], written) {
            (Origin::Value, Some(Written::AsSecret)) => Origin::Secret,
            // An extractor's own notes are texts too, such as a signature in C.
            (Origin::Value, None) | (Origin::Code, Some(_)) => Origin::QuotedName,
            (Origin::Code, None) if text.contains([' ', '/']) => Origin::QuotedName,
            (origin, _) => origin,
        };
        stored::harmless(text, origin)
    }
}
