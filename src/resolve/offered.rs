//! From a dotted name that a user types to what a dependency offers under it.

use rustc_hash::FxHashSet;

use super::*;
use crate::facts::{FrameKind, NameId, Posting, Space, Visibility};

/// So many files are tried as the place from which a name is meant.
const MOST_IMPORTERS: usize = 16;

/// A module that passes on more modules than this is listed in part.
const MOST_MODULES: usize = 200;

#[derive(Default)]
pub struct Offered {
    /// Empty for a module that is no symbol.
    pub symbols: Vec<Target>,
    /// What a module exports, or the members of a type.
    pub inside: Vec<Target>,
}

/// `manifests` stand for the projects whose dependencies count. Members are listed only if `lists`.
pub fn offered(
    files: &dyn Files,
    manifests: &[FileId],
    text: &str,
    lists: bool,
) -> Option<Offered> {
    Resolver::with(files, |r| {
        r.enter_dependencies();
        let text = r.text(text);
        let (found, from) =
            r.ask(|| r.by_package(manifests, text).or_else(|| r.as_imported(text)))?.0?;

        let symbols = found.hits().iter().filter_map(|hit| r.target_of(hit.def)).collect();
        let inside = lists.then(|| r.ask(|| r.inside(r.value_of(found), from))).flatten();
        let inside = inside.into_iter().flat_map(|(defs, _)| defs);
        let mut seen = FxHashSet::default();
        let inside = inside.filter(|&def| def.file.is_installed() && seen.insert(def));
        Some(Offered { symbols, inside: inside.filter_map(|def| r.target_of(def)).collect() })
    })
}

type Found<'a> = (Lookup<'a>, &'a Source<'a>);

impl<'a> Resolver<'a> {
    /// `httpx.Client.get`, `net/http.Client`. A package's own name may hold dots.
    fn by_package(&self, manifests: &[FileId], text: &'a str) -> Option<Found<'a>> {
        let ends = || text.match_indices('.').map(|(dot, _)| dot).chain([text.len()]);
        let mut importers = manifests.iter().filter_map(|&file| self.source(file));

        importers.find_map(|from| {
            ends().find_map(|end| {
                let package = from.rules.package(self, from, &text[..end]);
                self.descend(Lookup::Other(package), &text[end..], from)
            })
        })
    }

    /// `echo.Context`, `useQuery`: as a file of ours that spells the name means it.
    fn as_imported(&self, text: &'a str) -> Option<Found<'a>> {
        let (name, rest) = text.split_at(text.find('.').unwrap_or(text.len()));
        let spelling =
            text.split('.').take(2).flat_map(|it| self.posted_ids(Posting::Mentions, it));
        let mut files: Vec<_> = spelling.filter_map(|&file| self.source(file)).collect();
        files.sort_by_key(|file| {
            file.facts
                .find_name(name)
                .is_none_or(|it| file.facts.imports_named(it).next().is_none())
        });

        files.into_iter().take(MOST_IMPORTERS).find_map(|from| {
            let spaces = [Space::Any, Space::Type, Space::Value].into_iter();
            let mut meanings =
                spaces.map(|space| from.rules.name(self, from.top(), Query { name, space, from }));
            meanings.find_map(|start| self.descend(start, rest, from))
        })
    }

    fn descend(&self, start: Lookup<'a>, rest: &'a str, from: &'a Source<'a>) -> Option<Found<'a>> {
        let found = rest.split('.').skip(1).try_fold(start, |outer, name| {
            let owner = self.value_of(outer);
            let spaces = [Space::Any, Space::Type, Space::Call, Space::Value, Space::Macro];
            let tries = spaces.into_iter().flat_map(|space| {
                [owner, self.instance(owner)].map(|it| self.member(it, Query { name, space, from }))
            });
            Lookup::best(tries).found()
        })?;

        let is_installed = match found {
            Lookup::Symbols([hit, ..]) => hit.def.file.is_installed(),
            Lookup::Other(Value::Module(Module::Frame(place))) => place.file.is_installed(),
            Lookup::Other(Value::Module(Module::Path(path))) => {
                !from.rules.files_of_package(self, from, path).is_empty()
            }
            _ => false,
        };
        is_installed.then_some((found, from))
    }

    fn inside(&self, value: Value<'a>, from: &'a Source<'a>) -> Vec<Def<'a>> {
        let mut places: Vec<_> = match self.instance_or_same(value) {
            Value::Module(Module::Frame(place)) => vec![place],
            Value::Module(Module::Path(path)) => {
                let files = from.rules.files_of_package(self, from, path);
                files.iter().filter_map(|path| self.source_at(path)).map(Source::top).collect()
            }
            Value::Object(def, _) => {
                let parts = self.parts(def).flat_map(Def::member_defs);
                let methods = def.file.rules.methods_apart(self, def);
                return parts.chain(methods).filter(|&def| is_open(def)).collect();
            }
            _ => Vec::new(),
        };

        let (mut defs, mut next, own) = (Vec::new(), 0, places.len());
        while let Some(&place) = places.get(next).filter(|_| next < MOST_MODULES) {
            next += 1;
            let mut found = Vec::new();
            let passed_on = self.exports_of(place, &mut found);
            // A wildcard does not take all that its module has.
            let is_taken = |def: &Def<'a>| {
                let query = Query { name: def.name(), space: Space::Any, from };
                next <= own || self.leads_to(self.member(value, query), *def)
            };
            defs.extend(found.into_iter().filter(is_taken));
            for module in passed_on {
                places.extend(Some(module).filter(|module| !places.contains(module)));
            }
        }
        defs
    }

    /// Adds what a module defines or passes on by name, and returns those that it passes on whole.
    fn exports_of(&self, place: Place<'a>, defs: &mut Vec<Def<'a>>) -> Vec<Place<'a>> {
        let file = place.file;
        let is_here = |frame| {
            frame == place.frame
                || place == file.top() && file.facts.frame(frame).kind == FrameKind::Exports
        };
        let own =
            file.facts.symbols().filter(|(_, symbol)| symbol.frame.some().is_some_and(is_here));
        defs.extend(own.map(|(id, _)| file.def(id)).filter(|&def| is_open(def)));

        let mut modules = Vec::new();
        for import in file.facts.imports().iter().filter(|import| is_here(import.frame)) {
            if !file.rules.passes_on(file, import) {
                continue;
            }
            let found = self.lookup(file, import.target);
            match self.value_of(found) {
                Value::Module(Module::Frame(module)) if import.name == NameId::NONE => {
                    modules.push(module)
                }
                _ => defs.extend(found.hits().first().map(|hit| hit.def)),
            }
        }
        modules
    }
}

fn is_open(def: Def<'_>) -> bool {
    matches!(def.symbol().visibility, Visibility::Public | Visibility::Protected)
}
