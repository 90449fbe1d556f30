//! Who may feel it when a file loses wildcard imports.

use rustc_hash::FxHashSet;

use super::*;
use crate::facts::{FrameKind, Import, NameId, Posting, Space};

/// The files that may have found a name through these imports of `file`. `None` if any of its family may have.
pub fn relying_on(files: &dyn Files, file: FileId, wildcards: &[&Import]) -> Option<Vec<FileId>> {
    Resolver::with(files, |r| {
        let file = r.source(file)?;
        file.rules.reached_by_wildcards(r, file).or_else(|| {
            let mut names = r.ask(|| r.names_through(file, wildcards))?.0?;
            names.retain(|name| {
                r.ask(|| r.brings_ours(file, wildcards, name)).is_none_or(|it| it.0)
            });
            Some(spelling(r.files, names))
        })
    })
}

/// The files that spell one of the names, or an alias that an import gives it.
fn spelling<'f>(files: &'f dyn Files, mut names: FxHashSet<&'f str>) -> Vec<FileId> {
    let (mut pending, mut found) = (Vec::from_iter(names.iter().copied()), Vec::new());
    while let Some(name) = pending.pop() {
        for file in files.posted(Posting::Mentions, name) {
            let Some(facts) = files.facts(file) else { continue };
            let taking =
                facts.imports().iter().filter(|it| facts.last_name(it.target) == Some(name));
            pending
                .extend(taking.map(|it| facts.name(it.name)).filter(|&alias| names.insert(alias)));
            found.push(file);
        }
    }
    found
}

impl<'a> Resolver<'a> {
    /// Whether the wildcards may bring in something of the repository under this name. A module need not offer all
    /// that it has, and no use of what is foreign is known to be sound.
    fn brings_ours(&self, file: &'a Source<'a>, wildcards: &[&Import], name: &'a str) -> bool {
        let is_ours = |found: Lookup<'a>| match found {
            Lookup::Missing | Lookup::Other(Value::Foreign(_)) => false,
            Lookup::Symbols(hits) => hits.iter().any(|hit| hit.def.is_ours()),
            Lookup::Other(Value::Module(Module::Frame(place))) => place.file.is_ours(),
            _ => true,
        };

        let spaces = [Space::Any, Space::Value, Space::Type, Space::Call, Space::Macro];
        let mut queries = spaces.into_iter().map(|space| Query { name, space, from: file });
        queries
            .any(|query| wildcards.iter().any(|it| is_ours(self.through_wildcard(file, it, query))))
    }

    /// All names that wildcards may bring in, and perhaps more. `None` unless they lead only to files and out of the repository.
    fn names_through(
        &self,
        file: &'a Source<'a>,
        wildcards: &[&Import],
    ) -> Option<FxHashSet<&'a str>> {
        let (mut names, mut seen) = (FxHashSet::default(), FxHashSet::default());
        let mut pending: Vec<_> = wildcards.iter().map(|it| self.value(file, it.target)).collect();

        while let Some(module) = pending.pop() {
            let place = match module {
                Value::Module(Module::Frame(place)) => place,
                Value::Foreign(_) => continue,
                _ => return None,
            };
            if place.file.is_installed() || !seen.insert(place) {
                continue;
            }

            let facts = place.file.facts;
            let is_here =
                |frame| frame == place.frame || facts.frame(frame).kind == FrameKind::Exports;
            let defined = facts.symbols().filter(|(_, it)| it.frame.some().is_some_and(is_here));
            names.extend(defined.map(|(_, symbol)| facts.name(symbol.name)));

            for import in facts.imports().iter().filter(|import| is_here(import.frame)) {
                match import.name {
                    NameId::NONE => pending.push(self.value(place.file, import.target)),
                    name => _ = names.insert(facts.name(name)),
                }
            }
        }
        Some(names)
    }
}
