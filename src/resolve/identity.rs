//! Which object an expression stands for, as opposed to its type.

use super::*;
use crate::facts::{Expr, ExprId, Space};

/// A longer chain of variables and imports is a cycle.
const MAX_STEPS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Identity<'a> {
    /// What carries this note of a file.
    Noted(&'a Source<'a>, ExprId),
    Text(&'a str),
    /// A definition, or a variable whose value leads no further.
    Symbol(Def<'a>),
    File(&'a Source<'a>),
    /// The result of a call that no variable of the repository holds.
    Made(&'a Source<'a>, ExprId),
}

impl<'a> Resolver<'a> {
    /// Follows variables, imports and the results of the repository's functions.
    pub(super) fn identity(
        &self,
        mut file: &'a Source<'a>,
        mut expr: ExprId,
    ) -> Option<Identity<'a>> {
        let mut last = None;
        for _ in 0..MAX_STEPS {
            let (found, is_called) = match file.facts.expr(expr) {
                Expr::Text(text) => return Some(Identity::Text(file.facts.name(text))),
                Expr::Noted { note, .. } if matches!(file.facts.expr(note), Expr::Tuple(_)) => {
                    return Some(Identity::Noted(file, note));
                }
                Expr::Noted { note: inner, .. }
                | Expr::Inferred(inner)
                | Expr::Assigned { value: inner, .. }
                | Expr::Narrowed { value: inner, .. }
                | Expr::Named { value: inner, .. } => {
                    expr = inner;
                    continue;
                }
                Expr::Module { specifier } if file.facts.name(specifier).is_empty() => {
                    return Some(Identity::File(file));
                }
                Expr::Call { callee, .. } | Expr::Construct { class: callee, .. } => {
                    last = last.or(Some(Identity::Made(file, expr)));
                    (self.lookup_as(file, callee, Space::Value), true)
                }
                Expr::Name { .. }
                | Expr::Member { .. }
                | Expr::Symbol(_)
                | Expr::Module { .. }
                | Expr::Operation { .. } => (self.lookup_as(file, expr, Space::Value), false),
                _ => break,
            };
            let def = match found {
                Lookup::Other(Value::Module(Module::Frame(place))) if !is_called => {
                    return Some(Identity::File(place.file));
                }
                Lookup::Other(Value::Text(text)) if !is_called => {
                    return Some(Identity::Text(text));
                }
                Lookup::Symbols([hit, ..]) if hit.def.is_ours() => self.representative(hit.def),
                _ => break,
            };
            if !is_called {
                last = Some(Identity::Symbol(def));
            }
            if !if is_called { def.kind().is_callable() } else { def.kind().is_data() } {
                break;
            }
            (file, expr) = (def.file, def.symbol().value);
        }
        last
    }
}
