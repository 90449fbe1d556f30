//! Which files a file loads, as opposed to where the names that it takes are defined.

use super::*;
use crate::facts::{Expr, ExprId};

/// For each file, the other files that its imports name, once for each import.
pub fn imported_files(files: &dyn Files, which: &[FileId]) -> Vec<Vec<FileId>> {
    forward::map_files(files, which, |r, id| {
        let Some(file) = r.source(id) else { return Vec::new() };
        let loaded = file
            .facts
            .imports()
            .iter()
            .filter_map(|import| r.ask(|| r.files_named(file, import.target)));
        loaded.flat_map(|(files, _)| files).filter(|&other| other != id).collect()
    })
}

impl<'a> Resolver<'a> {
    /// The last module on the way of an import, which may have a file for each platform.
    fn files_named(&self, file: &'a Source<'a>, mut expr: ExprId) -> Vec<FileId> {
        loop {
            let of = match file.facts.expr(expr) {
                Expr::Member { of, .. } => Some(of).filter(|&of| of < expr),
                Expr::Module { .. } => None,
                _ => return Vec::new(),
            };
            let value = match self.lookup(file, expr) {
                Lookup::Other(value) => value,
                _ => Value::Unknown,
            };

            // A module that another only passes on is loaded by that one.
            let name = file.facts.last_name(expr).unwrap_or("");
            let is_own = |module: &Source<'_>| {
                of.is_none() || module.path.split(['/', '.']).any(|part| part == name)
            };
            let modules = value.choices().iter().filter_map(|choice| match choice {
                Value::Module(Module::Frame(place)) if is_own(place.file) => Some(place.file.id),
                _ => None,
            });
            let modules: Vec<_> = modules.collect();
            match of {
                Some(of) if modules.is_empty() => expr = of,
                _ => return modules.into_iter().flatten().collect(),
            }
        }
    }
}
