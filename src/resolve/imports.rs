//! Which files a file loads, as opposed to where the names that it takes are defined.

use super::*;
use crate::facts::{Expr, ExprId};

/// For each file, the other files that its imports name, once for each import.
pub fn imported_files(files: &dyn Files, which: &[FileId]) -> Vec<Vec<FileId>> {
    forward::map_files(files, which, |r, id| {
        let Some(file) = r.source(id) else { return Vec::new() };
        let loaded = file.facts.imports().iter().filter_map(|import| r.ask(|| r.file_named(file, import.target))?.0);
        loaded.filter(|&other| other != id).collect()
    })
}

impl<'a> Resolver<'a> {
    /// The last module on the way of an import.
    fn file_named(&self, file: &'a Source<'a>, mut expr: ExprId) -> Option<FileId> {
        loop {
            let of = match file.facts.expr(expr) {
                Expr::Member { of, .. } => Some(of).filter(|&of| of < expr),
                Expr::Module { .. } => None,
                _ => return None,
            };
            let as_file = |expr| match self.lookup(file, expr) {
                Lookup::Other(Value::Module(Module::Scope(place))) => Some(place.file),
                _ => None,
            };
            // A module that another only passes on is loaded by that one.
            let is_own = |module: &&Source<'_>| {
                let name = file.facts.last_name(expr).unwrap_or("");
                of.is_none_or(|_| module.path.split(['/', '.']).any(|part| part == name))
            };
            match as_file(expr).filter(is_own) {
                Some(module) => return module.id,
                None => expr = of?,
            }
        }
    }
}
