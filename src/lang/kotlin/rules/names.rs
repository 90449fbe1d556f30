//! Packages, imports, and the names of types.

use super::{Memo, members, standard};
use crate::facts::{FrameKind, NameId, Space, Visibility};
use crate::lang::common::namespaces;
use crate::lang::common::projects::{self, Reach};
use crate::lang::java;
use crate::lang::java::rules::interop;
use crate::resolve::*;

/// Where a file finds what is in no class or function around a use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    ImportedByName,
    Package,
    ImportedOnDemand,
    Standard,
}

impl Level {
    /// Each comes before the next.
    pub const ALL: [Self; 4] =
        [Self::ImportedByName, Self::Package, Self::ImportedOnDemand, Self::Standard];

    pub fn find<'a>(self, r: &Resolver<'a>, query: Query<'a>) -> Lookup<'a> {
        let file = query.from;
        let Some(top) = namespaces::of_file(file) else { return Lookup::Missing };
        let remembered = |what: Memo, find: &dyn Fn() -> Lookup<'a>| {
            r.memo_inside(what, Module::Frame(top), query, find)
        };
        match self {
            Self::ImportedByName => {
                let imports = file
                    .facts
                    .find_name(query.name)
                    .into_iter()
                    .flat_map(|name| file.facts.imports_named(name));
                java::merged(r, imports.map(|import| r.imported(file, import, query.space)))
            }
            // The stubs know nothing of the repository, whatever it puts in the unnamed package.
            Self::Package if file.is_stub() => Lookup::Missing,
            Self::Package => {
                remembered(Memo::Package, &|| defined(r, namespaces::around(top), query))
            }
            Self::ImportedOnDemand => remembered(Memo::ImportedOnDemand, &|| on_demand(r, query)),
            Self::Standard => standard::named(r, query),
        }
    }
}

fn on_demand<'a>(r: &Resolver<'a>, query: Query<'a>) -> Lookup<'a> {
    let file = query.from;
    let each =
        file.facts.imports_named(NameId::NONE).map(|import| match r.value(file, import.target) {
            Value::Module(Module::Path(path)) => {
                defined(r, path, query).or_else(|| java::unseen_in(r, path, query))
            }
            class => r.member(class, query),
        });
    java::merged(r, each)
}

/// What the repository defines directly in a package.
fn defined<'a>(r: &Resolver<'a>, package: &'a str, query: Query<'a>) -> Lookup<'a> {
    let mut found = namespaces::definitions(r, package, query.name, query.from);
    found.retain(|&def| {
        (query.space == Space::Any || def.file.rules.accepts(query.space, def))
            && interop::original(def).is_none()
            && (def.symbol().visibility != Visibility::Private || def.file == query.from)
            && projects::reach(r, query.from, def.file) != Reach::None
    });
    let (types, others): (Vec<_>, Vec<_>) = found.into_iter().partition(|def| def.kind().is_type());
    let class = match types.iter().find(|def| def.file == query.from) {
        Some(&own) => r.symbols([own.into()]),
        None => namespaces::choose(r, &types, query.from),
    };
    r.symbols(class.hits().iter().copied().chain(others.into_iter().map(Hit::from)))
        .or_else(|| class)
}

pub fn in_package<'a>(r: &Resolver<'a>, package: &'a str, query: Query<'a>) -> Lookup<'a> {
    defined(r, package, query).or_else(|| {
        let is_in_other_space =
            defined(r, package, Query { space: Space::Any, ..query }) != Lookup::Missing;
        if is_in_other_space {
            return Lookup::Missing;
        }
        let root = package.split('.').next().unwrap_or(package);
        if matches!(root, "kotlin" | "kotlinx")
            && standard::named(r, Query { space: Space::Any, ..query }) != Lookup::Missing
        {
            return standard::named(r, query);
        }
        let may_be_package =
            query.space == Space::Type || is_standard_root(root) && query.space == Space::Value;
        if query.name.starts_with(char::is_uppercase) {
            java::in_package(r, package, query)
        } else if let Some(inner) = namespaces::inner(r, package, query.name, query.from) {
            Lookup::Other(inner)
        } else if may_be_package {
            Lookup::Other(Value::Module(Module::Path(
                r.text(&namespaces::join(package, query.name)),
            )))
        } else {
            java::absent_from(r, package, query)
        }
    })
}

fn is_standard_root(name: &str) -> bool {
    matches!(name, "java" | "javax" | "kotlin" | "kotlinx")
}

pub fn root_package<'a>(r: &Resolver<'a>, query: Query<'a>) -> Lookup<'a> {
    let standard = is_standard_root(query.name).then_some(Value::Module(Module::Path(query.name)));
    standard
        .or_else(|| namespaces::inner(r, "", query.name, query.from))
        .map_or(Lookup::Missing, Lookup::Other)
}

/// The name of a type. A base or a package that we cannot see into may hold it, but what we can see comes first.
pub fn simple_type<'a>(r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    let mut unseen = Lookup::Missing;
    let in_frame = |place: Place<'a>| match (place.kind(), place.owner()) {
        (FrameKind::Members, Some(class)) => {
            let found =
                members::exported(r, r.type_of(Value::Object(r.canonical(class), &[])), query);
            r.symbols(
                found.hits().iter().copied().filter(|hit| java::is_accessible(hit.def, query.from)),
            )
        }
        (FrameKind::Block, _) => r.named_in(place, query),
        _ => Lookup::Missing,
    };
    let at_level = |level: Level| match level.find(r, query) {
        found @ Lookup::Other(_) if level == Level::ImportedOnDemand => {
            unseen = found;
            Lookup::Missing
        }
        found => found,
    };
    Lookup::first(place.chain().map(in_frame))
        .or_else(|| Lookup::first(Level::ALL.into_iter().map(at_level)))
        .or_else(|| root_package(r, query))
        .or_else(|| unseen)
}
