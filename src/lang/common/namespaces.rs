//! Packages and namespaces: modules that are spread over any number of files.
//!
//! Each file says which namespace it is in, so its folder means nothing. It is posted under the full
//! name of each thing that it adds to one, which makes a lookup one posting whatever the namespace's size.
//! A namespace is a [`Module::Path`] of its dotted name; the global one has the empty name.

use std::cmp::Reverse;

use super::projects::{self, Reach};
use crate::facts::{
    Builder, Extent, Flags, FrameId, FrameKind, Position, Posting, SymbolId, SymbolKind,
};
use crate::resolve::*;

fn namespace_key(path: &str) -> String {
    format!("namespace:{path}")
}

fn member_key(path: &str, name: &str) -> String {
    format!("in:{path}:{name}")
}

pub fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}

/// Opens a scope, inside the current one, whose definitions belong to the namespace `path`.
pub fn enter(facts: &mut Builder, path: &str, at: Position) {
    let owner = facts.define(FrameId::NONE, path, SymbolKind::Module, Extent::at(at));
    facts.flag(owner, Flags::HIDDEN);
    facts.frame = facts.new_frame(FrameKind::Module, facts.frame, owner);
    for (end, _) in path.match_indices('.').chain([(path.len(), "")]) {
        facts.post(Posting::Key, &namespace_key(&path[..end]));
    }
}

/// The name of the innermost namespace around what is being read.
pub fn current(facts: &Builder) -> &str {
    let frames = std::iter::successors(facts.frame.some(), |&id| facts.frame_at(id).parent.some());
    let namespace =
        frames.map(|id| facts.frame_at(id)).find(|frame| frame.kind == FrameKind::Module);
    namespace
        .and_then(|frame| frame.owner.some())
        .map_or("", |owner| facts.text(facts.symbol(owner).name))
}

/// Lets other files find a symbol, if it is defined directly in a namespace.
pub fn publish(facts: &mut Builder, id: SymbolId) {
    if facts.symbol(id).frame.some().is_some_and(|frame| is_namespace(facts.frame_at(frame).kind)) {
        let key = member_key(current(facts), facts.text(facts.symbol(id).name));
        facts.post(Posting::Key, &key);
    }
}

fn is_namespace(kind: FrameKind) -> bool {
    matches!(kind, FrameKind::File | FrameKind::Module)
}

/// The namespace that a scope is the inside of, if it is one.
pub fn at(place: Place<'_>) -> Option<&str> {
    is_namespace(place.kind()).then(|| place.owner().map_or("", Def::name))
}

/// The inside of the first namespace that a file enters.
pub fn of_file<'a>(file: &'a Source<'a>) -> Option<Place<'a>> {
    file.facts.frames().nth(1).map(|(frame, _)| Place { file, frame })
}

/// The innermost namespace around a scope.
pub fn around(place: Place<'_>) -> &str {
    place.chain().find_map(at).unwrap_or("")
}

/// The namespace `name` inside `path`, if any file of the repository declares it or one below it.
pub fn inner<'a>(
    r: &Resolver<'a>,
    path: &str,
    name: &str,
    from: &'a Source<'a>,
) -> Option<Value<'a>> {
    let inner = join(path, name);
    let is_declared = r.posted(Posting::Key, &namespace_key(&inner), from).next().is_some();
    is_declared.then(|| Value::Module(Module::Path(r.text(&inner))))
}

/// Everything called `name` that any file of the repository defines directly in a namespace.
pub fn definitions<'a>(
    r: &Resolver<'a>,
    path: &str,
    name: &str,
    from: &'a Source<'a>,
) -> Vec<Def<'a>> {
    let named = r
        .posted(Posting::Key, &member_key(path, name), from)
        .flat_map(|file| file.defs_named(name));
    named.filter(|def| at(def.place()) == Some(path)).collect()
}

/// The one that `from` means among types of one name: its own project's, then one of a project that it
/// depends on, then the one in the nearest folder.
pub fn choose<'a>(r: &Resolver<'a>, candidates: &[Def<'a>], from: &'a Source<'a>) -> Lookup<'a> {
    let mut ranked: Vec<_> = candidates
        .iter()
        .map(|&def| {
            let reach = projects::reach(r, from, def.file);
            // Where several projects answer to the name of a dependency, the deeper ones are flavours of it.
            let depth =
                if reach == Reach::Dependency { def.file.path.matches('/').count() } else { 0 };
            ((reach, paths::nearness(from.path, def.file.path), Reverse(depth)), def)
        })
        .filter(|((reach, ..), _)| *reach != Reach::None)
        .collect();
    ranked.sort_by_key(|&(rank, _)| Reverse(rank));
    let Some(&(rank, best)) = ranked.first() else { return Lookup::Missing };
    let rival =
        ranked[1..].iter().find(|(_, other)| r.variants(best).all(|variant| variant != *other));
    match rival {
        Some((rival, _)) if *rival == rank => return Lookup::Unknown,
        Some(((reach, ..), _)) if *reach == rank.0 => r.infer(),
        _ => {}
    }
    r.symbols([best.into()])
}
