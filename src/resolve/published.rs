//! What code outside the repository may use.

use rustc_hash::FxHashMap;

use super::*;
use crate::facts::{Posting, RegistrationKind, SymbolId, SymbolKind, Visibility, keys};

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

/// Whether a file is part of a program, so that no code elsewhere uses what it makes public.
pub fn is_in_application(files: &dyn Files, file: FileId) -> bool {
    Resolver::with(files, |r| {
        let judge = |file| r.ask(|| r.has_program("", file) && !file.rules.is_in_library(r, file));
        r.source(file).and_then(judge).is_some_and(|(is_so, _)| is_so)
    })
}

/// For each file, whether a tool wrote it.
pub fn generated(files: &dyn Files, which: &[FileId]) -> Vec<bool> {
    forward::map_files(files, which, |r, id| {
        r.source(id).is_some_and(|file| {
            file.facts.is_posted(Posting::Key, keys::MACHINE_WRITTEN)
                || r.ask(|| file.rules.is_generated(r, file)).is_some_and(|(is_so, _)| is_so)
        })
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
                let under = |key| {
                    self.posted(Posting::Key, key, from).filter(|file| {
                        paths::below(file.path, folder).is_some_and(|rest| !is_aside(rest))
                    })
                };
                // A file may only look like one that its framework serves.
                let is_served = |file: &Source<'a>| {
                    routes(self.files, file.id.as_slice()).iter().any(|it| !it.names.is_empty())
                };
                let is_there = under(keys::PROGRAM).next().is_some()
                    || under(RegistrationKind::Route.key()).any(is_served);
                if is_there { Value::Nothing } else { Value::Unknown }
            });
        found == Value::Nothing
    }
}
