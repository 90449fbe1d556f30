//! The handlers that a framework picks by the type or the text of a message.

use super::*;
use crate::facts::{Expr, ExprId, Facts, Posting, Reference, RegistrationKind, SymbolKind, keys};

impl<'a> Resolver<'a> {
    /// A message that nothing here handles is for a handler outside the repository.
    pub(super) fn handlers(&self, file: &'a Source<'a>, message: ExprId) -> Lookup<'a> {
        let kinds = match self.value(file, message) {
            text @ Value::Text(_) => vec![text],
            object => self.ancestors_of(object),
        };

        let found = kinds.into_iter().flat_map(|kind| self.handlers_of(kind));
        self.several(found.map(|handler| self.symbols([handler.into()])))
            .or_else(|| Lookup::Other(self.foreign("")))
    }

    fn handlers_of(&self, kind: Value<'a>) -> Vec<Def<'a>> {
        let name = match kind {
            Value::Text(text) => text,
            Value::Object(def, _) if def.is_ours() => def.name(),
            _ => return Vec::new(),
        };
        let is_same = |handled: Value<'a>| match (handled, kind) {
            (Value::Object(one, _), Value::Object(other, _)) => one == other,
            _ => handled == kind,
        };

        let mut handlers = Vec::new();
        let files = self.posted_ids(Posting::Key, &keys::handles(name));
        for file in files.iter().filter_map(|&file| self.source(file)) {
            let own = file.facts.registrations().iter().filter(|each| {
                each.kind == RegistrationKind::Handler && is_same(self.value(file, each.subject))
            });
            handlers.extend(own.map(|each| file.def(each.symbol)));
        }
        handlers
    }
}

/// Whether a site may lead to it that does not spell its name.
pub(super) fn is_receiver(def: Def<'_>) -> bool {
    let mut registrations = def.file.facts.registrations().iter();
    def.kind() == SymbolKind::Route
        || registrations.any(|each| each.kind == RegistrationKind::Handler && each.symbol == def.id)
}

pub(super) fn is_request(facts: &Facts, reference: &Reference) -> bool {
    matches!(facts.expr(reference.expr), Expr::Request { .. })
}

/// Whether a site may lead to a symbol whose name it does not spell.
pub fn is_sent(facts: &Facts, reference: &Reference) -> bool {
    matches!(facts.expr(reference.expr), Expr::Request { .. } | Expr::Dispatch(_))
}
