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

/// Whether a file is part of a server, so that no code elsewhere uses what it makes public.
/// A mere program proves less, since libraries have scripts and commands too.
pub fn is_in_application(files: &dyn Files, file: FileId) -> bool {
    Resolver::with(files, |r| {
        let Some(file) = r.source(file) else { return false };
        let judged = r.ask(|| !file.rules.is_in_library(r, file) && r.serves_routes("", file));
        judged.is_some_and(|(is_so, _)| is_so)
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
        let found =
            self.memo_value(Key::text(Memo::Program, from.rules.traits().family, folder), || {
                let is_there = self.in_product(keys::PROGRAM, folder, from).next().is_some()
                    || self.serves_routes(folder, from);
                if is_there { Value::Nothing } else { Value::Unknown }
            });
        found == Value::Nothing
    }

    fn serves_routes(&self, folder: &'a str, from: &'a Source<'a>) -> bool {
        let files = self.in_product(RegistrationKind::Route.key(), folder, from);
        // A file may only look like one that its framework serves.
        let routes = routes(self.files, &Vec::from_iter(files.filter_map(|file| file.id)));
        routes.iter().any(|route| !route.names.is_empty())
    }

    fn in_product(
        &self,
        key: &'a str,
        folder: &'a str,
        from: &'a Source<'a>,
    ) -> impl Iterator<Item = &'a Source<'a>> {
        let is_aside = |path: &str| {
            // Below this folder lie the names of a package, which say nothing.
            let name = path.split_once("src/main/").map_or(path, |(module, _)| module);
            ["test", "example", "sample", "bench", "demo", "tool", "script"]
                .iter()
                .any(|start| name.to_lowercase().contains(start))
        };
        let files = self.posted(Posting::Key, key, from);
        files.filter(move |file| paths::below(file.path, folder).is_some_and(|it| !is_aside(it)))
    }
}
