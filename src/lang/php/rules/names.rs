//! What the name of a class, a function or a constant means.

use super::modules;
use crate::facts::{Expr, Space};
use crate::lang::common::{namespaces, projects};
use crate::resolve::*;

/// A name with no backslash: an import, or else a name of the namespace. A function or a constant
/// that the namespace lacks is the global one.
pub fn unqualified<'a>(r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    let Some((inside, namespace)) =
        place.chain().find_map(|place| Some((place, namespaces::at(place)?)))
    else {
        return Lookup::Unknown;
    };
    let facts = place.file.facts;
    let mut imports =
        facts.find_name(query.name).into_iter().flat_map(|name| facts.imports_named(name));
    let import = imports.find(|import| {
        import.frame == inside.frame
            && matches!(facts.expr(import.target), Expr::Member { space, .. } if space == query.space)
    });
    match import {
        Some(import) => r.lookup(place.file, import.target).or_else(|| Lookup::Unknown),
        None => declared(r, namespace, query).or_else(|| {
            if query.space == Space::Type { Lookup::Missing } else { declared(r, "", query) }
        }),
    }
}

/// A name inside a namespace that is written out.
pub fn qualified<'a>(r: &Resolver<'a>, namespace: &'a str, query: Query<'a>) -> Lookup<'a> {
    declared(r, namespace, query).or_else(|| {
        if let Some(inner) = namespaces::inner(r, namespace, query.name, query.from) {
            return Lookup::Other(inner);
        }
        // What is missing from one of our namespaces was deleted, or is generated.
        let is_ours =
            !namespace.is_empty() && namespaces::inner(r, "", namespace, query.from).is_some();
        // Comments often name a class that their file forgot to import.
        let may_be_misplaced = || {
            namespace.is_empty()
                && r.defs_named(query.name, query.from).any(|def| def.kind().is_nominal())
        };
        if is_ours {
            Lookup::Missing
        } else {
            Lookup::Other(if may_be_misplaced() { Value::Unknown } else { r.foreign(query.name) })
        }
    })
}

fn declared<'a>(r: &Resolver<'a>, namespace: &'a str, query: Query<'a>) -> Lookup<'a> {
    // The stubs know nothing of the repository.
    let found =
        query.from.id.map(|_| namespaces::definitions(r, namespace, query.name, query.from));
    let mut found = found.unwrap_or_default();
    found.retain(|&def| def.file.rules.accepts(query.space, def));
    match found[..] {
        [] => {
            let is_meant = |def: &Def<'a>| {
                namespaces::at(def.place()) == Some(namespace)
                    && def.file.rules.accepts(query.space, *def)
            };
            let among = |file: &'a Source<'a>| {
                r.symbols(file.defs_named(query.name).filter(is_meant).map(Hit::from))
            };
            let stub = || among(r.prelude(query.from));
            let real = || {
                modules::installed(r, query.from, namespace, query.name)
                    .map_or(Lookup::Missing, among)
            };
            if r.enters_dependencies() { real().or_else(stub) } else { stub().or_else(real) }
        }
        [only] => r.symbols([only.into()]),
        _ => choose(r, &found, query.from),
    }
}

/// The file's own declaration comes first. Within a package, the one that Composer loads comes next.
fn choose<'a>(r: &Resolver<'a>, candidates: &[Def<'a>], from: &'a Source<'a>) -> Lookup<'a> {
    if let Some(&own) = candidates.iter().find(|def| def.file == from) {
        return r.symbols([own.into()]);
    }
    let (loaded, mut others): (Vec<Def<'a>>, Vec<_>) =
        candidates.iter().partition(|&&def| modules::is_autoloaded(r, def));
    let loading: Vec<_> = loaded.iter().map(|def| projects::root(r, def.file)).collect();
    others.retain(|def| !loading.contains(&projects::root(r, def.file)));
    namespaces::choose(r, &[loaded, others].concat(), from)
}
