//! What a simple or a qualified name means.

use super::Memo;
use crate::facts::{Flags, FrameKind, Import, NameId, Posting, Space, Visibility};
use crate::lang::common::namespaces;
use crate::lang::common::projects::{self, Reach};
use crate::lang::csharp::{GLOBAL_USINGS, USING_GLOBAL, USING_STATIC};
use crate::resolve::*;

/// The namespaces whose types the prelude describes, and those on the way to them.
const STUBBED: [&str; 11] = [
    "System",
    "System.Collections",
    "System.Collections.Concurrent",
    "System.Collections.Generic",
    "System.Collections.Immutable",
    "System.Collections.ObjectModel",
    "System.Linq",
    "System.Linq.Expressions",
    "System.Text",
    "System.Threading",
    "System.Threading.Tasks",
];

/// A using directive, with the file that wrote it.
pub type Using<'a> = (&'a Source<'a>, &'a Import);

/// Looks a name up under each spelling that its position allows.
pub fn spelled<'a>(
    r: &Resolver<'a>,
    query: Query<'a>,
    find: impl Fn(Query<'a>) -> Lookup<'a>,
) -> Lookup<'a> {
    let other = match query.space {
        Space::Macro => Query { name: r.text(&format!("{}Attribute", query.name)), ..query },
        // `Parse<int>` with no call after it may be a method group.
        Space::Generic => {
            return Lookup::best(
                [query, Query { space: Space::Call, ..query }].into_iter().map(find),
            );
        }
        _ => return find(query),
    };
    Lookup::best([other, query].into_iter().map(find))
}

pub fn simple<'a>(r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    // A base or a namespace that we cannot see into may hold any name, but what we can see comes first.
    let mut unseen = Lookup::Missing;
    let found = Lookup::first(place.chain().map(|place| in_frame(r, place, query, &mut unseen)));
    let may_be_out_of_reach = || {
        r.defs_named(query.name, query.from).next().is_some()
            && namespaces_in_sight(r, place).any(|path| is_out_of_reach(r, path, query))
    };
    found.or_else(|| r.in_prelude(query)).or_else(|| match unseen {
        Lookup::Other(_) if may_be_out_of_reach() => Lookup::Unknown,
        Lookup::Other(_) => Lookup::Other(r.foreign(query.name)),
        _ => unseen,
    })
}

/// The namespaces around a scope, and those that it uses.
fn namespaces_in_sight<'a>(r: &Resolver<'a>, place: Place<'a>) -> impl Iterator<Item = &'a str> {
    let around = place.chain().filter(|&place| namespaces::at(place).is_some());
    let usings = around
        .flat_map(|place| usings_at(r, place))
        .filter(|(_, import)| import.name == NameId::NONE);
    let used = usings.filter_map(|(file, import)| match r.value(file, import.target) {
        Value::Module(Module::Path(path)) => Some(path),
        _ => None,
    });
    place.chain().filter_map(namespaces::at).chain(used)
}

/// Whether a project that the manifests do not lead to has a type of this very name. It may come as a package.
fn is_out_of_reach<'a>(r: &Resolver<'a>, path: &'a str, query: Query<'a>) -> bool {
    namespaces::definitions(r, path, query.name, query.from).into_iter().any(|def| {
        def.symbol().visibility == Visibility::Public
            && query.from.rules.accepts(query.space, def)
            && projects::reach(r, query.from, def.file) == Reach::None
    })
}

fn in_frame<'a>(
    r: &Resolver<'a>,
    place: Place<'a>,
    query: Query<'a>,
    unseen: &mut Lookup<'a>,
) -> Lookup<'a> {
    if let Some(path) = namespaces::at(place) {
        let usings = || usings_at(r, place);
        return in_namespace(r, path, query)
            .or_else(|| aliased(r, &usings(), query))
            .or_else(|| imported(r, &usings(), query, unseen));
    }
    let Some(class) = place.owner().filter(|_| place.kind() == FrameKind::Members) else {
        return r.named_in(place, query);
    };
    match declared_member(r, r.this(class), query) {
        found @ Lookup::Symbols(_) => found,
        other => {
            *unseen = unseen.or_else(|| other);
            Lookup::Missing
        }
    }
}

/// A member that a type declares or inherits, and that the asking file may use.
pub fn declared_member<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let is_usable = |hit: &Hit<'a>| {
        // `items.Count()` passes over the property `Count`.
        let cannot_be_called = || {
            let held = r.aside(|| r.held_by(*hit));
            matches!(held, Value::Object(..)) && r.signature(held, query.from).is_none()
        };
        is_accessible(r, hit.def, query.from)
            && !(query.space == Space::Call && !hit.def.kind().is_callable() && cannot_be_called())
    };
    match r.inherited_member(receiver, query) {
        Lookup::Symbols(hits) => r.symbols(hits.iter().copied().filter(is_usable)),
        // A type that a foreign type holds is as foreign, whatever the arguments of that type.
        Lookup::Other(_) if query.space == Space::Type => Lookup::Other(r.foreign(query.name)),
        other => other,
    }
}

/// The directives of one namespace body. A file's outermost also has the global ones of its project.
pub fn usings_at<'a>(r: &Resolver<'a>, place: Place<'a>) -> Vec<Using<'a>> {
    let file = place.file;
    let own = file.facts.imports().iter().filter(|import| import.frame == place.frame);
    let mut usings: Vec<_> = own.map(|import| (file, import)).collect();
    if place.kind() == FrameKind::Module && place.owner().is_none() {
        for other in global_files(r, file).filter(|&other| other != file) {
            let global =
                other.facts.imports().iter().filter(|import| import.flags.has(USING_GLOBAL));
            usings.extend(global.map(|import| (other, import)));
        }
    }
    usings
}

fn global_files<'a>(
    r: &Resolver<'a>,
    file: &'a Source<'a>,
) -> impl Iterator<Item = &'a Source<'a>> {
    let root = projects::root(r, file);
    projects::as_sources(r.memo_values(Key::text(Memo::GlobalUsings, "", file.directory()), || {
        let applies = |other: &&'a Source<'a>| {
            let is_shared = crate::lang::csharp::extract::manifests::SHARED
                .contains(&paths::file_name(other.path));
            if is_shared {
                paths::below(file.path, other.directory()).is_some()
            } else {
                projects::root(r, other) == root
            }
        };
        r.posted(Posting::Key, GLOBAL_USINGS, file)
            .filter(applies)
            .map(projects::as_value)
            .collect()
    }))
}

fn aliased<'a>(r: &Resolver<'a>, usings: &[Using<'a>], query: Query<'a>) -> Lookup<'a> {
    let may_be_alias = !matches!(query.space, Space::Call | Space::Generic);
    let alias = usings
        .iter()
        .find(|(file, import)| may_be_alias && file.facts.name(import.name) == query.name);
    alias.map_or(Lookup::Missing, |&(file, import)| {
        r.lookup(file, import.target).or_else(|| Lookup::Other(r.foreign(query.name)))
    })
}

/// The types of the namespaces that are used, and the static members of the types that are.
fn imported<'a>(
    r: &Resolver<'a>,
    usings: &[Using<'a>],
    query: Query<'a>,
    unseen: &mut Lookup<'a>,
) -> Lookup<'a> {
    let mut hits = Vec::<Hit<'a>>::new();
    for &(file, import) in usings.iter().filter(|(_, import)| import.name == NameId::NONE) {
        let foreign = || Lookup::Other(r.foreign(query.name));
        let found = match r.value(file, import.target) {
            class if import.flags.has(USING_STATIC) => declared_member(r, class, query),
            _ if query.space == Space::Call => Lookup::Missing,
            Value::Module(Module::Path(path)) if STUBBED.contains(&path) => {
                types_in(r, path, query).or_else(foreign)
            }
            Value::Module(Module::Path(path)) => types_in(r, path, query),
            _ => foreign(),
        };
        let new: Vec<_> =
            found.hits().iter().filter(|hit| hits.iter().all(|seen| seen.def != hit.def)).collect();
        hits.extend(new);
        if found.hits().is_empty() {
            *unseen = unseen.or_else(|| found);
        }
    }
    r.symbols(hits)
}

/// Types of one name may differ in the number of their parameters, and there is one of each number.
fn types_in<'a>(r: &Resolver<'a>, path: &'a str, query: Query<'a>) -> Lookup<'a> {
    if query.space == Space::Call {
        return Lookup::Missing;
    }
    let arity = |def: &Def<'a>| def.symbol().type_parameters.len.get();
    let mut types = namespaces::definitions(r, path, query.name, query.from);
    types.retain(|&def| {
        let is_file_local = def.symbol().visibility == Visibility::Private;
        query.from.rules.accepts(query.space, def) && (!is_file_local || def.file == query.from)
    });
    types.sort_by_key(arity);
    let each = types
        .chunk_by(|one, other| arity(one) == arity(other))
        .map(|same| namespaces::choose(r, same, query.from));
    let each: Vec<_> = each.collect();
    r.symbols(each.iter().flat_map(|chosen| chosen.hits()).copied()).or_else(|| Lookup::first(each))
}

/// A type or a namespace that the repository declares directly in `path`.
fn in_namespace<'a>(r: &Resolver<'a>, path: &'a str, query: Query<'a>) -> Lookup<'a> {
    r.memo_inside(Memo::Namespace, Module::Path(path), query, || {
        types_in(r, path, query).or_else(|| {
            if !matches!(query.space, Space::Type | Space::Value | Space::Any) {
                return Lookup::Missing;
            }
            let joined = namespaces::join(path, query.name);
            let stubbed = STUBBED
                .iter()
                .find(|&&stubbed| stubbed == joined)
                .map(|path| Value::Module(Module::Path(path)));
            stubbed
                .or_else(|| namespaces::inner(r, path, query.name, query.from))
                .map_or(Lookup::Missing, Lookup::Other)
        })
    })
}

/// What follows the name of a namespace. Other assemblies may add to any namespace.
pub fn qualified<'a>(r: &Resolver<'a>, path: &'a str, query: Query<'a>) -> Lookup<'a> {
    in_namespace(r, path, query)
        .or_else(|| if STUBBED.contains(&path) { r.in_prelude(query) } else { Lookup::Missing })
        .or_else(|| {
            if is_out_of_reach(r, path, query) {
                Lookup::Unknown
            } else {
                Lookup::Other(r.foreign(query.name))
            }
        })
}

/// A protected member is taken for a public one, since a file may hold any subclass, and an internal
/// one too, since an assembly may name its friends.
pub fn is_accessible<'a>(r: &Resolver<'a>, member: Def<'a>, from: &'a Source<'a>) -> bool {
    let mut owners = std::iter::successors(member.parent(), |owner| owner.parent());
    member.symbol().visibility != Visibility::Private
        || member.is_stub()
        || member.file == from
        || owners.any(|owner| {
            owner.is(Flags::PARTIAL) && r.variants(owner).any(|part| part.file == from)
        })
}

/// The declarations of a partial type or member, which all lie in one project.
pub fn partial_declarations<'a>(r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
    let mut namesakes = match (namespaces::at(def.place()), def.parent()) {
        (Some(path), _) => namespaces::definitions(r, path, def.name(), def.file),
        (None, Some(owner)) => {
            let query = Query { name: def.name(), space: Space::Any, from: def.file };
            r.variants(owner)
                .filter_map(Def::members)
                .flat_map(|members| r.defined_in(members, query))
                .collect()
        }
        (None, None) => Vec::new(),
    };
    let shape =
        |def: Def<'a>| (def.kind(), def.symbol().type_parameters.len, def.parameters().len());
    namesakes.retain(|&other| {
        let is_in_project = projects::reach(r, def.file, other.file) == Reach::Same
            || projects::root(r, def.file).is_none() && projects::root(r, other.file).is_none();
        other.is(Flags::PARTIAL) && shape(other) == shape(def) && is_in_project
    });
    if namesakes.is_empty() { vec![def] } else { namesakes }
}
