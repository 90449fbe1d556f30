//! What code outside the repository may use.

use rustc_hash::FxHashMap;

use super::*;
use crate::facts::{SymbolId, SymbolKind, Visibility};

/// For each file, the public symbols of a library, each with whether the library's entry points offer it.
pub fn published(files: &dyn Files, which: &[FileId]) -> Vec<FxHashMap<SymbolId, bool>> {
    forward::map_files(files, which, |r, id| {
        let Some(file) = r.source(id) else { return FxHashMap::default() };
        let is_open = |def: Def<'_>| {
            matches!(def.symbol().visibility, Visibility::Public | Visibility::Protected)
                || def.kind() == SymbolKind::Module
                || !def.symbol().is_listed()
        };
        let is_library =
            r.ask(|| file.rules.is_in_library(r, file)).is_none_or(|(is_library, _)| is_library);
        let listed = file.facts.symbols().filter(|(_, symbol)| is_library && symbol.is_listed());
        let is_offered = |id| {
            r.ask(|| file.rules.is_offered(r, file.def(id)))
                .is_none_or(|(is_offered, _)| is_offered)
        };
        listed
            .filter(|&(id, _)| is_open(file.def(id)))
            .map(|(id, _)| (id, is_offered(id)))
            .collect()
    })
}

impl<'a> Resolver<'a> {
    /// Whether a file of `from`'s family below `folder`, tests and examples aside, starts a program or has routes.
    pub fn has_program(&self, folder: &'a str, from: &'a Source<'a>) -> bool {
        let is_aside = |path: &str| {
            // Below this folder lie the names of a package, which say nothing.
            let name = path.split_once("src/main/").map_or(path, |(module, _)| module);
            ["test", "example", "sample", "bench", "demo", "tool", "script"]
                .iter()
                .any(|start| name.to_lowercase().contains(start))
        };
        let found =
            self.memo_value(Key::text(Memo::Program, from.rules.traits().family, folder), || {
                let keys = [
                    (crate::facts::Posting::Key, crate::facts::keys::PROGRAM),
                    (crate::facts::Posting::Key, crate::facts::RegistrationKind::Route.key()),
                ];
                let mut files =
                    keys.into_iter().flat_map(|(posting, key)| self.posted(posting, key, from));
                let is_there = files.any(|file| {
                    paths::below(file.path, folder).is_some_and(|rest| !is_aside(rest))
                });
                if is_there { Value::Nothing } else { Value::Unknown }
            });
        found == Value::Nothing
    }
}
