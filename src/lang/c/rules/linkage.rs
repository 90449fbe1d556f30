//! Which declarations are one thing: a prototype and its definition, the twins that `#if` chooses
//! between, a tag and its `typedef`.
//!
//! Nothing says which files are linked together. Where several define one name, those that include
//! the same prototype are taken for one function's versions for different platforms.

use std::cmp::Reverse;

use super::{Memo, includes, members, names};
use crate::facts::{Flags, FrameKind, Posting, Space, SymbolKind, Visibility};
use crate::lang::c::extract::functions::{is_const, signature};
use crate::lang::c::extract::macros;
use crate::lang::common::namespaces;
use crate::resolve::*;

/// A name that more files than this define for the linker belongs to separate programs.
const MAX_DEFINITIONS: usize = 48;

/// More visible definitions of one name than this say nothing about which is meant.
const MAX_TWINS: usize = 4;

/// Files that define `name` behind a qualifier that ends with `owner`.
pub fn member_key(owner: &str, name: &str) -> String {
    format!("member:{owner}:{name}")
}

/// Files with a `typedef` that gives a tag its own name.
pub fn typedef_key(name: &str) -> String {
    format!("typedef:{name}")
}

/// Whether it only says that a type of its name exists.
pub fn is_promise(def: Def<'_>) -> bool {
    def.kind().is_nominal() && def.is(Flags::BODILESS)
}

fn has_body(def: &Def<'_>) -> bool {
    !def.is(Flags::BODILESS)
}

fn is_alike<'a>(one: Def<'a>, other: Def<'a>) -> bool {
    let class = |kind: SymbolKind| (kind.is_callable(), kind.is_data(), kind.is_type());
    class(one.kind()) == class(other.kind()) && other.symbol().is_listed()
}

/// The definitions that are nearest to `from`. An included header is nearer than any other file.
fn nearest<'a>(r: &Resolver<'a>, defs: &[Def<'a>], from: &'a Source<'a>) -> Vec<Def<'a>> {
    let rank = |def: &Def<'a>| {
        (
            def.file == from,
            includes::includes_directly(r, from, def.file),
            paths::nearness(from.path, def.file.path),
            includes::is_header(def.file.path) && includes::serves(def.file.path, from.directory()),
        )
    };
    let best = defs.iter().map(rank).max();
    defs.iter().copied().filter(|def| Some(rank(def)) == best).collect()
}

fn is_one_file(defs: &[Def<'_>]) -> bool {
    defs.iter().all(|def| def.file == defs[0].file)
}

/// What a name means, given all its visible declarations in one namespace.
pub fn choose<'a>(r: &Resolver<'a>, mut defs: Vec<Def<'a>>, query: Query<'a>) -> Lookup<'a> {
    // A function or a variable hides a tag, and a macro is as a rule the fallback for one that a build lacks.
    let rank = |def: &Def<'a>| match def.kind() {
        SymbolKind::Macro => 0,
        kind if kind.is_nominal() => 1,
        SymbolKind::TypeAlias => 2,
        _ => 3,
    };
    let best = defs.iter().map(rank).max();
    defs.retain(|def| Some(rank(def)) == best);
    let Some(first) = defs.first() else { return Lookup::Missing };
    if first.kind().is_callable() {
        let hits = overloads(r, defs.into_iter().map(Hit::from).collect(), query.from);
        let kept: Vec<_> = hits.iter().map(|hit| hit.def).collect();
        if is_one_file(&kept) || kept.iter().any(|&def| signature(def) != signature(kept[0])) {
            return r.symbols(hits);
        }
        // Headers that `#if` chooses between each have their version.
        r.infer();
        let file = nearest(r, &kept, query.from)[0].file;
        return r.symbols(hits.into_iter().filter(|hit| hit.def.file == file));
    }
    if !is_one_file(&defs)
        && !defs.iter().all(|&def| r.variants(defs[0]).any(|variant| variant == def))
    {
        r.infer();
        defs = nearest(r, &defs, query.from);
        defs.dedup_by_key(|def| def.file);
        if defs.len() > MAX_TWINS {
            return Lookup::Unknown;
        }
        return r.several(defs.into_iter().map(|def| r.symbols([def.into()])));
    }
    r.symbols(overloads(r, vec![defs[0].into()], query.from))
}

/// The definition that last precedes a use, where the using file defines a name that is a macro in some place.
pub fn in_force<'a>(r: &Resolver<'a>, found: Lookup<'a>, site: Site<'a>) -> Option<Def<'a>> {
    let (file, line) = (site.file, site.within?.symbol().end_line.get());
    let first = found
        .hits()
        .first()
        .map(|hit| hit.def)
        .filter(|def| def.file == file && def.place().kind() == FrameKind::File)?;
    if first.kind() != SymbolKind::Macro && first.kind() != SymbolKind::TypeAlias {
        return None;
    }
    let is_rival = |def: &Def<'a>| {
        def.kind() == SymbolKind::Macro
            && names::takes_arguments(*def) == names::takes_arguments(first)
            || *def == first
    };
    let own = file
        .defs_named(first.name())
        .filter(is_rival)
        .map(|def| (def.symbol().name_line.get(), def));
    let later = includes::after_line(r, file, first.symbol().name_line.get());
    let included = later.flat_map(|(line, header)| {
        header.defs_named(first.name()).filter(is_rival).map(move |def| (line, def))
    });
    // Without an `#undef`, a header only offers a default.
    let replaces = |(_, def): &(u32, Def<'a>)| {
        def.file.facts.values_of(macros::UNDEFINES).any(|name| name == def.name())
    };
    own.chain(included.filter(replaces))
        .filter(|&(defined, _)| defined <= line)
        .max_by_key(|&(defined, _)| defined)
        .map(|(_, def)| def)
}

/// The declarations by which calls are judged. A prototype has the default arguments, so it stands
/// for its definition, unless there are several of those and one is nearest.
pub fn overloads<'a>(
    r: &Resolver<'a>,
    mut hits: Vec<Hit<'a>>,
    from: &'a Source<'a>,
) -> Vec<Hit<'a>> {
    let has_defaults = |hit: &Hit<'a>| {
        hit.def.parameters().iter().any(|parameter| parameter.flags.has(Flags::OPTIONAL))
    };
    hits.sort_by_key(|hit| {
        (
            has_body(&hit.def),
            !has_defaults(hit),
            Reverse(paths::nearness(from.path, hit.def.file.path)),
            !includes::serves(hit.def.file.path, from.directory()),
        )
    });
    let (mut kept, mut covered) = (Vec::new(), Vec::new());
    for hit in hits {
        let bodies: Vec<_> = r.variants(hit.def).filter(has_body).collect();

        if covered.contains(&hit.def) {
            continue;
        }
        if is_one_file(&bodies) || has_defaults(&hit) {
            kept.push(hit);
            covered.extend(r.variants(hit.def).filter(|other| {
                other.file != hit.def.file || has_body(other) != has_body(&hit.def)
            }));
        } else {
            let near = nearest(r, &bodies, from);
            if near[0].file != from {
                r.infer();
            }
            kept.extend(
                near.iter().filter(|def| def.file == near[0].file).map(|&def| Hit::from(def)),
            );
            covered.extend(r.variants(hit.def));
        }
    }
    kept
}

/// The definition of a type that the asking file only knows to exist.
pub fn completed<'a>(r: &Resolver<'a>, path: &'a str, query: Query<'a>) -> Lookup<'a> {
    let all = r.memo_defs(Key::text(Memo::CompleteTypes, path, query.name), || {
        let defining = r.posted(Posting::Key, &complete_key(query.name), query.from);
        let defs = defining
            .flat_map(|file| file.defs_named(query.name))
            .filter(|def| namespaces::at(def.place()) == Some(path));
        defs.filter(|def| def.kind().is_nominal() && def.symbol().is_listed()).collect()
    });
    let mut all: Vec<_> =
        all.filter(|def| def.symbol().visibility != Visibility::Private).collect();
    if !is_one_file(&all) && all.iter().any(|def| includes::is_header(def.file.path)) {
        r.infer();
        all.retain(|def| includes::is_header(def.file.path));
    }
    let near = nearest(r, &all, query.from);
    match near.first() {
        Some(&first) if is_one_file(&near) => {
            if !is_one_file(&all) {
                r.infer();
            }
            r.symbols([first.into()])
        }
        Some(_) => Lookup::Unknown,
        // A template may have nothing but specialisations.
        None if r
            .posted(Posting::Key, &members::specialised_key(query.name), query.from)
            .next()
            .is_some() =>
        {
            Lookup::Unknown
        }
        None => Lookup::Other(r.foreign(query.name)),
    }
}

/// Files that define a type with the tag `name`.
pub fn complete_key(name: &str) -> String {
    format!("tag:{name}")
}

/// What the linker would find for a name that has no visible prototype.
pub fn only_external<'a>(r: &Resolver<'a>, query: Query<'a>) -> Lookup<'a> {
    let bodies: Vec<_> = externals(r, "", query.name, query.from).filter(has_body).collect();
    let is_plausible = |def: &Def<'a>| def.kind().is_callable() == (query.space == Space::Call);
    r.symbols(
        bodies
            .iter()
            .filter(|def| is_one_file(&bodies) && is_plausible(def))
            .map(|&def| def.into()),
    )
}

/// The declarations of a function or a variable of a namespace that other files can link to.
fn externals<'a>(
    r: &Resolver<'a>,
    path: &'a str,
    name: &'a str,
    from: &'a Source<'a>,
) -> impl Iterator<Item = Def<'a>> + Clone {
    r.memo_defs(Key::text(Memo::Externals, path, name), move || {
        let mut defs = namespaces::definitions(r, path, name, from);
        defs.retain(|def| {
            def.symbol().visibility != Visibility::Private
                && def.kind() != SymbolKind::Variant
                && (def.kind().is_callable() || def.kind().is_data())
        });
        if !path.is_empty() {
            let owner = path.rsplit('.').next().unwrap_or(path);
            defs.extend(out_of_line(r, owner, name, from).filter(|&def| {
                def.parent().and_then(|owner| members::namespace_of(r, owner)) == Some(path)
            }));
        }
        defs
    })
}

/// The definitions that are written `owner::name`.
pub fn out_of_line<'a, 'r>(
    r: &'r Resolver<'a>,
    owner: &'a str,
    name: &'a str,
    from: &'a Source<'a>,
) -> impl Iterator<Item = Def<'a>> + use<'a, 'r> {
    let defs = r
        .posted(Posting::Key, &member_key(owner, name), from)
        .flat_map(move |file| file.defs_named(name));
    defs.filter(move |def| {
        def.symbol().is_listed()
            && def.parent().is_some_and(|parent| {
                parent.kind() == SymbolKind::Extension && parent.name() == owner
            })
    })
}

/// The class whose member this is, wherever it is defined.
pub fn class_of<'a>(r: &Resolver<'a>, member: Def<'a>) -> Option<Def<'a>> {
    let owner = member.place().owner().filter(|_| member.place().kind() == FrameKind::Members)?;
    match r.this(owner) {
        Value::Object(class, _) | Value::Parameter(class) => {
            Some(class).filter(|class| class.kind().is_nominal())
        }
        _ => None,
    }
}

fn namesakes<'a>(def: Def<'a>, place: Place<'a>) -> impl Iterator<Item = Def<'a>> {
    place
        .file
        .defs_named(def.name())
        .filter(move |&other| other.symbol().frame == place.frame && is_alike(def, other))
}

/// The declarations that are one symbol with `def`. Those of its own file come first, so that an edge
/// leads to the version that the lookup chose.
pub fn variants<'a>(r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
    if !def.is_ours() || !def.symbol().is_listed() || def.symbol().frame.some().is_none() {
        return vec![def];
    }
    let mut all = match def.kind() {
        SymbolKind::Macro | SymbolKind::Variant => {
            namesakes(def, def.place()).filter(|other| other.kind() == def.kind()).collect()
        }
        kind if kind.is_type() => tag_and_typedefs(r, def),
        _ => {
            let candidates = declarations(r, def);
            let twins: Vec<_> = candidates
                .iter()
                .copied()
                .filter(|&other| has_same_signature(r, def, other, &candidates))
                .collect();
            of_one_program(r, def, twins)
        }
    };
    if !all.contains(&def) {
        all.push(def);
    }
    if def.kind() == SymbolKind::Macro {
        all.sort_by_key(|&other| other != def);
    } else if !def.kind().is_type() {
        all.sort_by_key(|other| (has_body(other) != has_body(&def), other.file != def.file));
    }
    all
}

fn tag_and_typedefs<'a>(r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
    let tag_of = |alias: Def<'a>| match r.value(alias.file, alias.symbol().value) {
        Value::Object(tag, _) if tag.name() == alias.name() && tag.symbol().is_listed() => {
            Some(tag)
        }
        _ => None,
    };
    let has_tag = def.kind() == SymbolKind::TypeAlias
        && def.file.facts.is_posted(Posting::Key, &typedef_key(def.name()));
    let main = has_tag.then(|| tag_of(def)).flatten().unwrap_or(def);
    let mut all: Vec<_> = namesakes(main, main.place())
        .filter(|other| other.kind().is_nominal() == main.kind().is_nominal())
        .collect();
    if main.kind().is_nominal() {
        let aliases = r
            .posted(Posting::Key, &typedef_key(def.name()), def.file)
            .flat_map(|file| file.defs_named(def.name()));
        let aliases: Vec<_> = aliases
            .filter(|&alias| {
                alias.kind() == SymbolKind::TypeAlias
                    && tag_of(alias).is_some_and(|tag| all.contains(&tag))
            })
            .collect();
        all.extend(aliases);
    }
    all
}

/// Every function or variable that has the qualified name and the linkage of `def`.
fn declarations<'a>(r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
    let (name, place) = (def.name(), def.place());
    if let Some(class) = class_of(r, def) {
        let is_defined_inside = def.parent() == Some(class) && has_body(&def);
        let outside = (!is_defined_inside)
            .then(|| out_of_line(r, class.name(), name, def.file))
            .into_iter()
            .flatten();
        let outside =
            outside.filter(|&other| is_alike(def, other) && class_of(r, other) == Some(class));
        return class
            .members()
            .into_iter()
            .flat_map(|members| namesakes(def, members))
            .chain(outside)
            .collect();
    }
    let Some(path) = namespaces::at(place).or_else(|| members::namespace_of(r, place.owner()?))
    else {
        return vec![def];
    };
    let is_linked = def.symbol().visibility != Visibility::Private && name != "main";
    let mut all: Vec<_> = match is_linked {
        true => externals(r, path, name, def.file).collect(),
        false => def
            .file
            .defs_named(name)
            .filter(|other| namespaces::at(other.place()) == Some(path))
            .collect(),
    };
    all.retain(|&other| is_alike(def, other) && other.kind() != SymbolKind::Variant);
    all
}

/// Whether two of the `overloads` of one name declare the same function.
fn has_same_signature<'a>(
    r: &Resolver<'a>,
    one: Def<'a>,
    other: Def<'a>,
    overloads: &[Def<'a>],
) -> bool {
    if is_spelled_alike(one, other, overloads) {
        return true;
    }

    // A prototype and its definition may spell a type in different ways.
    if !could_pair(one, other, overloads) {
        return false;
    }

    // A member must be declared in its class, so the only one that could be its prototype is.
    let is_member = |def: Def<'a>| def.place().kind() == FrameKind::Members;
    let mut thirds = overloads.iter().copied().filter(|&third| third != one && third != other);
    let is_only_match = is_member(one)
        && is_member(other)
        && !thirds.any(|it| could_pair(one, it, overloads) || could_pair(it, other, overloads));
    is_only_match || r.same_parameters(one.into(), other.into())
}

fn is_spelled_alike<'a>(one: Def<'a>, other: Def<'a>, overloads: &[Def<'a>]) -> bool {
    match (signature(one), signature(other)) {
        (Some(mine), Some(theirs)) => mine == theirs,
        _ => {
            one.parameters().len() == other.parameters().len()
                || !overloads.iter().any(|&def| names::is_cpp(def.file))
        }
    }
}

/// Whether they are a prototype and a definition of one shape, neither of which has a closer match.
fn could_pair<'a>(one: Def<'a>, other: Def<'a>, overloads: &[Def<'a>]) -> bool {
    let is_paired = |def: Def<'a>| {
        let mut counterparts = overloads.iter().filter(|&twin| has_body(twin) != has_body(&def));
        counterparts.any(|&twin| is_spelled_alike(def, twin, overloads))
    };

    has_body(&one) != has_body(&other)
        && one.parameters().len() == other.parameters().len()
        && is_const(one) == is_const(other)
        && !is_paired(one)
        && !is_paired(other)
}

/// Those of `twins` that belong with `def`, where more than one file has a body.
fn of_one_program<'a>(r: &Resolver<'a>, def: Def<'a>, mut twins: Vec<Def<'a>>) -> Vec<Def<'a>> {
    let bodies: Vec<_> = twins.iter().copied().filter(has_body).collect();
    if is_one_file(&bodies)
        || def.place().kind() == FrameKind::Members && class_of(r, def).is_some()
    {
        return twins;
    }
    if bodies.len() > MAX_DEFINITIONS {
        twins.retain(|twin| twin.file == def.file);
        return twins;
    }
    let prototypes: Vec<_> = twins
        .iter()
        .filter(|twin| !has_body(twin) && includes::is_header(twin.file.path))
        .map(|twin| twin.file)
        .collect();
    let anchor_of_body = |body: &Def<'a>| {
        prototypes
            .iter()
            .copied()
            .find(|header| includes::sees(r, body.file, header))
            .unwrap_or(body.file)
    };
    let anchors: Vec<_> = bodies.iter().map(anchor_of_body).collect();
    let anchor = |twin: Def<'a>| {
        let near = nearest(r, &bodies, twin.file);
        let mut near = bodies
            .iter()
            .zip(&anchors)
            .filter(|(body, _)| near.contains(body))
            .map(|(_, &anchor)| anchor);
        let first = near.next().filter(|&first| near.all(|other| other == first));
        first.filter(|_| has_body(&twin) || !anchors.contains(&twin.file)).unwrap_or(twin.file)
    };
    let own = anchor(def);
    twins.retain(|&twin| anchor(twin) == own);
    twins
}
