//! What a name means: in a block, in a class, and among the namespaces of the files that are included.

use super::{Memo, includes, linkage, members, standard};
use crate::facts::{Expr, Flags, FrameKind, NameId, Posting, Space, SymbolKind};
use crate::lang::c::extract::macros;
use crate::lang::c::{IS_CPP, QUALIFIER, TAG, TAG_ONLY};
use crate::lang::common::namespaces;
use crate::resolve::*;

/// Files with a `using namespace`.
pub const USES_NAMESPACE: &str = "c:using namespace";

const STANDARD: &str = "std";

/// The path of a namespace that only a macro opens.
const UNSEEN: &str = "?";

/// How many files up a header may rely on what its includers include.
const MAX_INCLUDERS: usize = 4;

/// Files that declare `name` without defining it: by a `using`, or as a type that is completed elsewhere.
pub fn declares_key(name: &str) -> String {
    format!("declares:{name}")
}

pub fn is_cpp(file: &Source<'_>) -> bool {
    file.facts.setting(IS_CPP).is_some()
}

pub fn takes_arguments(definition: Def<'_>) -> bool {
    matches!(definition.file.facts.expr(definition.symbol().value), Expr::Function { .. })
}

pub fn accepts(space: Space, def: Def<'_>) -> bool {
    match (space, def.kind()) {
        (_, SymbolKind::Constructor | SymbolKind::Extension | SymbolKind::Module) => false,
        (Space::Macro, kind) => kind == SymbolKind::Macro,
        (TAG, kind) => kind.is_nominal(),
        (Space::Type | QUALIFIER, kind) => kind.is_type() || kind == SymbolKind::Macro,
        (Space::Value, SymbolKind::Macro) => {
            !takes_arguments(def) || crate::lang::c::extract::tokens::is_in_capitals(def.name())
        }
        _ => true,
    }
}

/// In C, a tag is no name without its keyword.
fn can_mean<'a>(query: Query<'a>, def: Def<'a>) -> bool {
    accepts(query.space, def) && (query.space == TAG || !def.is(TAG_ONLY) || is_cpp(query.from))
}

/// The namespace and those around it, ending with the global one.
fn outwards(path: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::successors(Some(path), |path| {
        (!path.is_empty()).then(|| path.rsplit_once('.').map_or("", |(outer, _)| outer))
    })
}

pub fn unqualified<'a>(r: &Resolver<'a>, start: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    if start.file.is_stub() {
        return Lookup::first(start.chain().map(|place| r.named_in(place, query)));
    }

    // Blocks and classes come first. A member that is defined elsewhere sees its class's namespace.
    let (mut path, mut has_unseen_base) = (namespaces::around(start), false);
    for place in start.chain().filter(|place| namespaces::at(*place).is_none()) {
        if place.kind() != FrameKind::Members {
            match in_block(r, place, query) {
                Lookup::Missing => continue,
                found => return found,
            }
        }

        let Some(owner) = place.owner().filter(|_| is_cpp(place.file)) else { continue };
        for object in members::classes_around(r, owner, &mut path) {
            match r.member(members::as_seen_from(r, object, start), query) {
                found @ Lookup::Symbols(_) => return found,
                Lookup::Missing => {}
                _ => has_unseen_base |= !owner.is(Flags::HIDDEN),
            }
        }
    }

    let outward = |from| {
        Lookup::first(outwards(path).map(|path| in_namespace(r, path, Query { from, ..query })))
    };
    match outward(query.from) {
        Lookup::Missing => used_by_blocks(r, start, query)
            .or_else(|| not_included(r, path, query, has_unseen_base, outward)),

        // What `using namespace std` may hold yields to what we can see.
        found @ Lookup::Other(Value::Foreign(_)) => {
            Lookup::best([found, used_by_blocks(r, start, query)])
        }
        found => found,
    }
}

fn in_block<'a>(r: &Resolver<'a>, block: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    let found = r.named_in(block, query);
    if !found.hits().iter().any(|hit| hit.def.kind().is_type()) {
        return found;
    }

    let hits = found.hits().iter().copied();
    r.symbols(hits.filter(|hit| can_mean(query, hit.def) && !linkage::is_promise(hit.def)))
}

/// A name in the namespaces that the blocks around `place` use.
fn used_by_blocks<'a>(r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    let blocks = place.chain().filter(|place| place.kind() == FrameKind::Block);
    let used: Vec<_> = blocks.flat_map(|block| used_in(r, block, &[])).collect();
    merged(r, used.into_iter().map(|path| in_namespace(r, path, query)))
}

/// A name that nothing declares as far as the includes were followed.
fn not_included<'a>(
    r: &Resolver<'a>,
    path: &'a str,
    query: Query<'a>,
    has_unseen_base: bool,
    look: impl Fn(&'a Source<'a>) -> Lookup<'a>,
) -> Lookup<'a> {
    let from = query.from;
    let definers = includes::few_posted(r, Posting::Defines, query.name, from);
    let is_defined = definers.clone().is_none_or(|mut files| files.next().is_some());
    if !is_defined && query.space != QUALIFIER {
        return if standard::provides(query.name) {
            Lookup::Other(r.foreign(query.name))
        } else {
            Lookup::Missing
        };
    }

    // A header may rely on what its includers have included, and C on the linker alone.
    let includers =
        std::iter::successors(includes::includer(r, from), |file| includes::includer(r, file));
    let may_be_linked = matches!(query.space, Space::Call | Space::Value) && !is_cpp(from);
    let guess = Lookup::first(includers.take(MAX_INCLUDERS).map(look))
        .or_else(|| if may_be_linked { linkage::only_external(r, query) } else { Lookup::Missing })
        .or_else(|| in_only_header(r, definers.into_iter().flatten(), path, query));

    match guess {
        Lookup::Symbols(_) if has_unseen_base && query.space == Space::Call => Lookup::Unknown,
        Lookup::Missing if is_defined => Lookup::Unknown,

        // A qualifier that nothing defines may be a namespace that a macro opens.
        Lookup::Missing
            if includes::visible(r, Posting::Key, macros::OPENS_NAMESPACE, from).is_empty() =>
        {
            guess
        }
        Lookup::Missing => Lookup::Other(Value::Module(Module::Path(UNSEEN))),
        _ => {
            r.infer();
            guess
        }
    }
}

/// The name as the one header among `definers` has it, which an unfollowed include may lead to.
fn in_only_header<'a>(
    r: &Resolver<'a>,
    definers: impl Iterator<Item = &'a Source<'a>>,
    path: &'a str,
    query: Query<'a>,
) -> Lookup<'a> {
    let headers = definers.filter(|file| includes::is_header(file.path));
    let mut defs: Vec<_> = headers.flat_map(|file| defined_in(file, query.name)).collect();
    defs.retain(|&def| can_mean(query, def));

    let is_in_reach =
        |def: &Def<'a>| outwards(path).any(|it| namespaces::at(def.place()) == Some(it));
    let is_only = defs.iter().all(|def| def.file == defs[0].file && is_in_reach(def));
    if is_only && !defs.is_empty() && includes::is_open(r, query.from) {
        linkage::choose(r, defs, query)
    } else {
        Lookup::Missing
    }
}

/// The macro that stands in the place of a member, as after `#define state common.state`.
pub fn member_macro<'a>(r: &Resolver<'a>, query: Query<'a>) -> Option<Lookup<'a>> {
    let found = in_namespace(r, "", Query { space: Space::Macro, ..query });
    found.hits().iter().any(|hit| !takes_arguments(hit.def)).then_some(found)
}

/// What a file defines under this name directly in any namespace.
pub fn defined_in<'a>(file: &'a Source<'a>, name: &str) -> impl Iterator<Item = Def<'a>> + use<'a> {
    file.defs_named(name).filter(|def| namespaces::at(def.place()).is_some())
}

/// A name after `namespace::`.
pub fn qualified<'a>(r: &Resolver<'a>, path: &'a str, query: Query<'a>) -> Lookup<'a> {
    let look = |from| in_namespace(r, path, Query { from, ..query });
    let behind_macro = || {
        let found =
            Lookup::first(outwards(path).skip(1).map(|outer| in_namespace(r, outer, query)));
        let opens_one =
            |hit: &Hit<'a>| hit.def.file.facts.is_posted(Posting::Key, macros::OPENS_NAMESPACE);
        if !found.hits().iter().any(opens_one)
            && (path != UNSEEN || !matches!(found, Lookup::Other(Value::Module(_))))
        {
            return Lookup::Missing;
        }
        r.infer();
        found
    };
    look(query.from).or_else(behind_macro).or_else(|| not_included(r, path, query, false, look))
}

/// A name in a namespace, or in those that it uses.
fn in_namespace<'a>(r: &Resolver<'a>, path: &'a str, query: Query<'a>) -> Lookup<'a> {
    r.memo_inside(Memo::Namespace, Module::Path(path), query, || {
        let own = declared_in(r, path, query);
        let is_overloaded = own.hits().first().is_some_and(|hit| hit.def.kind().is_callable());
        if !is_cpp(query.from) || own != Lookup::Missing && !is_overloaded {
            return own;
        }
        let used = used_by(r, path, query.from)
            .iter()
            .filter_map(|used| if let Value::Text(used) = *used { Some(used) } else { None });
        merged(r, [own].into_iter().chain(used.map(|used| declared_in(r, used, query))))
    })
}

/// The overloads of all the results, or else the best of them.
fn merged<'a>(r: &Resolver<'a>, results: impl Iterator<Item = Lookup<'a>>) -> Lookup<'a> {
    let results: Vec<_> = results.collect();
    let mut overloads = Vec::new();
    for hit in
        results.iter().flat_map(|result| result.hits()).filter(|hit| hit.def.kind().is_callable())
    {
        if !overloads.contains(hit) {
            overloads.push(*hit);
        }
    }
    match Lookup::best(results) {
        Lookup::Symbols(hits) if hits[0].def.kind().is_callable() => r.symbols(overloads),
        best => best,
    }
}

fn declared_in<'a>(r: &Resolver<'a>, path: &'a str, query: Query<'a>) -> Lookup<'a> {
    let Query { name, from, .. } = query;
    let is_wanted =
        |def: &Def<'a>| namespaces::at(def.place()) == Some(path) && can_mean(query, *def);
    let is_defined = |def: &Def<'a>| is_wanted(def) && def.symbol().is_listed();
    let may_be_overloaded = |def: &Def<'a>| def.kind().is_callable() && is_cpp(from);

    // Only overloads add up. Anything else that the file has spares a look at its headers.
    let mut defs: Vec<_> = from.defs_named(name).filter(is_defined).collect();
    if defs.first().is_none_or(may_be_overloaded) {
        let visible = includes::visible(r, Posting::Defines, name, from);
        let headers = visible.into_iter().filter(|&file| file != from);
        defs.extend(headers.flat_map(|file| file.defs_named(name)).filter(is_defined));
    }
    if !defs.first().is_none_or(may_be_overloaded) {
        return linkage::choose(r, defs, query);
    }

    let declaring = includes::visible(r, Posting::Key, &declares_key(name), from);
    let used = declaring.iter().flat_map(|&file| brought_into(r, file, path, query));
    if let Some(found) =
        merged(r, [linkage::choose(r, defs, query)].into_iter().chain(used)).found()
    {
        return found;
    }

    // A type that is only promised here is completed elsewhere.
    let mut declared = declaring.iter().flat_map(|file| file.defs_named(name));
    if declared.any(|def| is_wanted(&def) && linkage::is_promise(def))
        && let Some(found) = linkage::completed(r, path, query).found()
    {
        return found;
    }

    inner_namespace(r, path, query)
        .or_else(|| if path == STANDARD { r.in_prelude(query) } else { Lookup::Missing })
}

/// What the `using` declarations of a file bring into a namespace under this name.
fn brought_into<'a>(
    r: &Resolver<'a>,
    file: &'a Source<'a>,
    path: &'a str,
    query: Query<'a>,
) -> Vec<Lookup<'a>> {
    let Some(name) = file.facts.find_name(query.name) else { return Vec::new() };
    file.facts
        .imports_named(name)
        .filter(|import| namespaces::at(Place { file, frame: import.frame }) == Some(path))
        .map(|import| r.imported(file, import, query.space))
        .collect()
}

fn inner_namespace<'a>(r: &Resolver<'a>, path: &'a str, query: Query<'a>) -> Lookup<'a> {
    if query.space != QUALIFIER {
        return Lookup::Missing;
    }
    if path.is_empty() && query.name == STANDARD {
        return Lookup::Other(Value::Module(Module::Path(STANDARD)));
    }
    namespaces::inner(r, path, query.name, query.from).map_or(Lookup::Missing, Lookup::Other)
}

/// A name after `std::`, which is foreign unless the repository adds it.
pub fn standard<'a>(r: &Resolver<'a>, query: Query<'a>) -> Lookup<'a> {
    declared_in(r, STANDARD, query).or_else(|| {
        Lookup::Other(match (query.space, query.name) {
            (QUALIFIER, _) => Value::Module(Module::Path(STANDARD)),
            // What a trait of the library computes may be any type.
            (_, "type") => Value::Unknown,
            _ => r.foreign(query.name),
        })
    })
}

pub fn is_standard(path: &str) -> bool {
    outwards(path).any(|outer| outer == STANDARD)
}

/// The namespaces, as texts, that `using namespace` makes visible in `path`, and those that they use.
fn used_by<'a>(r: &Resolver<'a>, path: &'a str, from: &'a Source<'a>) -> &'a [Value<'a>] {
    r.memo_values(Key::text(Memo::UsedNamespaces, from.path, path), || {
        let files = includes::visible(r, Posting::Key, USES_NAMESPACE, from);
        let (mut found, mut next) = (vec![path], 0);
        while let Some(&user) = found.get(next) {
            next += 1;
            let places = files
                .iter()
                .flat_map(|&file| file.facts.frames().map(move |(frame, _)| Place { file, frame }));
            for place in places.filter(|place| namespaces::at(*place) == Some(user)) {
                let new: Vec<_> = used_in(r, place, &found)
                    .into_iter()
                    .filter(|used| !found.contains(used))
                    .collect();
                found.extend(new);
            }
        }
        found[1..].iter().map(|used| Value::Text(used)).collect()
    })
}

/// The namespaces that one scope uses. Each may be named from inside one that was used `earlier`.
fn used_in<'a>(r: &Resolver<'a>, place: Place<'a>, earlier: &[&'a str]) -> Vec<&'a str> {
    let (facts, mut used) = (place.file.facts, Vec::new());
    for import in facts.imports_named(NameId::NONE).filter(|import| import.frame == place.frame) {
        let Expr::Module { specifier } = facts.expr(import.target) else { continue };
        let written = facts.name(specifier);
        if includes::is_include(written) {
            continue;
        }
        let mut starts =
            outwards(namespaces::around(place)).chain(earlier.iter().chain(&used).copied());
        match starts.find_map(|start| namespaces::inner(r, start, written, place.file)) {
            Some(Value::Module(Module::Path(path))) => used.push(path),
            _ => used.extend(is_standard(written).then_some(STANDARD)),
        }
    }
    used
}
