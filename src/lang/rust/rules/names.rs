//! Names in scopes and modules: items, imports, globs, crates and macros.

use super::modules::{self, as_place, as_value};
use super::{Memo, cargo, standard};
use crate::facts::{Expr, Flags, FrameKind, Import, NameId, Posting, Space, SymbolKind};
use crate::lang::rust::{
    CONDITIONAL, EXTERN_CRATE, INCLUDE, LIFTS_MACROS, UNUSUAL, is_capitalised,
};
use crate::resolve::{Def, Hit, Lookup, Module, Place, Query, Resolver, Source, Value};

/// A setting: a crate whose macros `#[macro_use] extern crate` brings in.
pub const MACRO_USE: &str = "macro_use";
/// The name under which `use Trait as _` is bound.
pub fn anonymous(name: &str) -> String {
    format!("{name} as _")
}

/// Calls are looked up among values, and an import names whatever has its name in any namespace.
fn in_namespaces<'a>(
    r: &Resolver<'a>,
    query: Query<'a>,
    find: impl Fn(Query<'a>) -> Lookup<'a>,
) -> Lookup<'a> {
    match query.space {
        Space::Any => {
            let found = [Space::Type, Space::Value, Space::Macro]
                .map(|space| find(Query { space, ..query }));
            let ours = r.several(found.into_iter().filter(|found| is_ours(*found)));
            ours.or_else(|| Lookup::first(found))
        }
        Space::Call => find(Query { space: Space::Value, ..query }),
        _ => find(query),
    }
}

fn is_ours(found: Lookup<'_>) -> bool {
    match found {
        Lookup::Several(twins) => twins.iter().copied().any(is_ours),
        _ => found.hits().iter().any(|hit| hit.def.is_ours()),
    }
}

/// A name at the start of a path.
pub fn bare<'a>(r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    match query.name {
        "crate" => return Lookup::Other(as_value(modules::root(r, place.file).top())),
        "self" => return Lookup::Other(as_value(modules::around(place))),
        "super" => return member(r, Module::Frame(modules::around(place)), query),
        _ => {}
    }
    in_namespaces(r, query, |query| {
        let module = modules::around(place);
        let blocks = place
            .chain()
            .take_while(|&frame| frame != module)
            .filter(|frame| frame.kind() == FrameKind::Block);
        Lookup::first(blocks.map(|block| {
            named(r, block, query, Asker::Itself).or_else(|| globbed(r, block, query))
        }))
        .or_else(|| bare_in_module(r, module, query))
    })
}

fn bare_in_module<'a>(r: &Resolver<'a>, module: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    r.memo_inside(Memo::Name, Module::Frame(module), query, || {
        let included = || match modules::included_at(r, module.file)
            .filter(|_| module.kind() == FrameKind::File)
        {
            Some(place) => bare(r, place, query),
            None => Lookup::Missing,
        };
        let textual = || {
            if query.space == Space::Macro {
                textual_macro(r, module, query)
            } else {
                Lookup::Missing
            }
        };
        // Crates come before globs, whose own paths may start with a crate.
        named(r, module, query, Asker::Itself)
            .or_else(textual)
            .or_else(|| external(r, module.file, query))
            .or_else(|| globbed(r, module, query))
            .or_else(|| standard::unqualified(r, query))
            .or_else(included)
            .or_else(|| from_root(r, module.file, query))
            .or_else(|| behind_foreign_glob(r, module, query))
    })
}

fn external<'a>(r: &Resolver<'a>, file: &'a Source<'a>, query: Query<'a>) -> Lookup<'a> {
    if query.space != Space::Type || is_capitalised(query.name) {
        return Lookup::Missing;
    }
    match modules::external_crate(r, file, query.name) {
        // A library does not know itself by its name.
        Some(found)
            if as_place(found).is_none_or(|library| library.file != modules::root(r, file)) =>
        {
            Lookup::Other(found)
        }
        _ => Lookup::Missing,
    }
}

/// What the root of a crate gives to all of its modules.
fn from_root<'a>(r: &Resolver<'a>, file: &'a Source<'a>, query: Query<'a>) -> Lookup<'a> {
    let root = modules::root(r, file);
    if query.space == Space::Macro {
        let crates = root
            .facts
            .values_of(MACRO_USE)
            .filter_map(|name| modules::external_crate(r, root, name));
        let exported =
            Lookup::first(crates.filter_map(as_place).map(|library| in_module(r, library, query)));
        // Any other macro is foreign, unless one of the repository's could be meant.
        let is_defined =
            || r.defs_named(query.name, file).any(|def| def.kind() == SymbolKind::Macro);
        return exported.or_else(|| {
            if is_defined() { Lookup::Missing } else { Lookup::Other(r.foreign(query.name)) }
        });
    }
    let named = root
        .facts
        .find_name(query.name)
        .into_iter()
        .flat_map(|name| root.facts.imports_named(name));
    let crates =
        named.filter(|import| import.flags.has(EXTERN_CRATE) && query.space == Space::Type);
    r.several(crates.map(|import| r.lookup(root, import.target))).or_else(|| {
        match cargo::is_first_edition(r, file) {
            true => in_module(r, root.top(), query),
            false => Lookup::Missing,
        }
    })
}

fn behind_foreign_glob<'a>(r: &Resolver<'a>, module: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    let mut found = Lookup::Missing;
    walk_globs(r, module, query, |_, source| {
        found = found.or_else(|| match source {
            Value::Module(Module::Path(_)) | Value::Foreign(_) | Value::Unfollowed => {
                standard::behind_glob(r, source, query)
            }
            _ => Lookup::Missing,
        });
        Lookup::Missing
    });
    found
}

/// A name behind a module's path.
pub fn member<'a>(r: &Resolver<'a>, module: Module<'a>, query: Query<'a>) -> Lookup<'a> {
    match module {
        Module::Path(modules::CRATES) => {
            let in_root = || member(r, Module::Frame(modules::root(r, query.from).top()), query);
            let external = modules::external_crate(r, query.from, query.name).map(Lookup::Other);
            external.unwrap_or_else(|| {
                in_root().or_else(|| Lookup::Other(modules::undeclared_crate(r, query.name)))
            })
        }
        Module::Path(path) => standard::member(r, path, query),
        Module::Frame(place) if query.name == "super" => modules::parent(r, place)
            .map_or(Lookup::Unknown, |parent| Lookup::Other(as_value(parent))),
        Module::Frame(place) => in_namespaces(r, query, |query| in_module(r, place, query))
            .or_else(|| behind_foreign_glob(r, place, query)),
    }
}

fn in_module<'a>(r: &Resolver<'a>, module: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    let query = Query { from: module.file, ..query };
    r.memo_inside(Memo::Member, Module::Frame(module), query, || {
        named(r, module, query, Asker::Path).or_else(|| globbed(r, module, query))
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Asker<'a> {
    /// A bare name in the scope itself.
    Itself,
    Path,
    /// A glob import and the scope that asks through it. It takes only what both may see.
    Glob(Place<'a>, Place<'a>),
}

/// What a scope defines or imports by name, with all its `cfg` twins.
fn named<'a>(r: &Resolver<'a>, place: Place<'a>, query: Query<'a>, asker: Asker<'a>) -> Lookup<'a> {
    let facts = place.file.facts;
    let sees = |visibility| match asker {
        Asker::Glob(importer, start) => [importer, start]
            .into_iter()
            .all(|from| modules::is_visible(r, visibility, place, from)),
        _ => true,
    };
    let defs: Vec<_> =
        r.defined_in(place, query).filter(|def| sees(def.symbol().visibility)).collect();
    // Twins of a module or an alias differ in all that lies behind them.
    let defined = match defs.first().map(|def| def.kind()) {
        Some(SymbolKind::Module | SymbolKind::TypeAlias) => {
            r.several(defs.iter().map(|&def| r.symbols([def.into()])))
        }
        _ => r.symbols(defs.iter().copied().map(Hit::from)),
    };
    let imports =
        facts.find_name(query.name).into_iter().flat_map(|name| facts.imports_named(name));
    let imports = imports.filter(|import| import.frame == place.frame && sees(import.visibility));
    let imported = imports
        .filter(|import| defs.is_empty() || import.flags.has(CONDITIONAL))
        .filter(|import| !needs_itself(place.file, import, query.space, asker, !defs.is_empty()))
        .map(|import| (import.flags, r.lookup_as(place.file, import.target, query.space)))
        .map(|(flags, found)| {
            (
                flags,
                match found {
                    Lookup::Other(Value::Module(_)) if query.space != Space::Type => {
                        Lookup::Missing
                    }
                    // The target is no name to look up, but a path that was cut at `self`.
                    Lookup::Symbols([hit, ..])
                        if !place.file.rules.accepts(query.space, hit.def) =>
                    {
                        Lookup::Missing
                    }
                    found => found,
                },
            )
        });
    twins(r, [(Flags::NONE, defined)].into_iter().chain(imported).collect())
        .or_else(|| exported_macro(r, place, query))
}

/// Joins the meanings that `cfg` chooses between, each with the flags of the imports that led to it.
/// One that an ordinary build lacks is of interest only if it is the repository's.
fn twins<'a>(r: &Resolver<'a>, meanings: Vec<(Flags, Lookup<'a>)>) -> Lookup<'a> {
    let has_usual =
        meanings.iter().any(|&(flags, found)| !flags.has(UNUSUAL) && found != Lookup::Missing);
    let counts = |&(flags, found): &(Flags, Lookup<'a>)| {
        !has_usual
            || !flags.has(UNUSUAL)
            || is_ours(found)
            || matches!(found, Lookup::Other(value) if as_place(value).is_some())
    };
    r.several(meanings.into_iter().filter(counts).map(|(_, found)| found))
}

/// Whether an import's own path passes through the name that it binds, as in `use read::read`.
fn needs_itself(
    file: &Source<'_>,
    import: &Import,
    space: Space,
    asker: Asker<'_>,
    is_defined: bool,
) -> bool {
    let mut step = import.target;
    loop {
        let is_last = step == import.target;
        match file.facts.expr(step) {
            Expr::Name { name, .. } if is_last => {
                return name == import.name && asker == Asker::Itself;
            }
            Expr::Name { name, .. } => return name == import.name && space == Space::Type,
            Expr::Member { name, .. } if !is_last && name == import.name && is_defined => {
                return true;
            }
            Expr::Member { of, .. } if of < step => step = of,
            _ => return false,
        }
    }
}

/// What the glob imports of a scope bring in.
fn globbed<'a>(r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    walk_globs(r, place, query, |importer, source| match source {
        Value::Module(Module::Frame(module)) => named(r, module, query, importer),
        Value::Type(&Value::Object(owner, _)) if owner.kind() == SymbolKind::Enum => r.symbols(
            owner
                .members()
                .into_iter()
                .flat_map(|variants| r.defined_in(variants, query))
                .map(Hit::from),
        ),
        _ => Lookup::Missing,
    })
}

/// Asks `look` about each source that globs lead to from `start`, and goes on through the globs of
/// those that lack the name. Modules often import all of each other, so this is one walk and not a
/// recursion.
fn walk_globs<'a>(
    r: &Resolver<'a>,
    start: Place<'a>,
    query: Query<'a>,
    mut look: impl FnMut(Asker<'a>, Value<'a>) -> Lookup<'a>,
) -> Lookup<'a> {
    // Each module with the one that imports it, and the flags of the imports on the way there.
    let (mut queue, mut next, mut found) = (vec![(start, start, Flags::NONE)], 0, Vec::new());
    while let Some(&(place, importer, flags)) = queue.get(next) {
        next += 1;
        for glob in
            place.file.facts.imports_named(NameId::NONE).filter(|glob| glob.frame == place.frame)
        {
            let is_seen =
                |from| from == place || modules::is_visible(r, glob.visibility, place, from);
            if !is_seen(importer)
                || !is_seen(start)
                || query.space == Space::Type && starts_with(place, glob, query.name)
            {
                continue;
            }
            let flags = flags | glob.flags;
            let sources = r.value(place.file, glob.target);
            for &source in sources.choices().iter().filter(|&&source| source != as_value(start)) {
                match look(
                    if glob.flags.has(INCLUDE) { Asker::Path } else { Asker::Glob(place, start) },
                    source,
                ) {
                    Lookup::Missing => {
                        let module = as_place(source)
                            .filter(|&module| queue.iter().all(|queued| queued.0 != module));
                        queue.extend(module.map(|module| (module, place, flags)));
                    }
                    result if !flags.has(CONDITIONAL) && sources == source && found.is_empty() => {
                        return result;
                    }
                    result => found.push((flags, result)),
                }
            }
        }
    }
    twins(r, found)
}

/// A glob cannot bring in the name that its own path starts with.
fn starts_with(place: Place<'_>, glob: &Import, name: &str) -> bool {
    let mut step = glob.target;
    while let Expr::Member { of, .. } = place.file.facts.expr(step)
        && of < step
    {
        step = of;
    }
    place.file.facts.last_name(step) == Some(name)
}

fn macros_named<'a>(r: &Resolver<'a>, query: Query<'a>) -> impl Iterator<Item = Def<'a>> {
    r.defs_named(query.name, query.from).filter(|def| def.kind() == SymbolKind::Macro)
}

/// `#[macro_export]` puts a macro at the root of its crate, wherever it is defined.
fn exported_macro<'a>(r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    if query.space != Space::Macro || place != modules::root(r, place.file).top() {
        return Lookup::Missing;
    }
    let is_exported =
        |def: &Def<'a>| def.is(Flags::EXPORTED) && modules::root(r, def.file) == place.file;
    r.symbols(macros_named(r, query).filter(is_exported).map(Hit::from))
}

/// A `macro_rules!` is known in the modules inside its own, and `#[macro_use]` lifts it one further out.
fn textual_macro<'a>(r: &Resolver<'a>, module: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    let reach = |def: Def<'a>| {
        let is_lifted = |module: &Place<'a>| {
            let declared = || {
                modules::declaration_in(r, modules::declared_at(r, module.file)?.file, module.file)
            };
            module.owner().or_else(declared).is_some_and(|declaration| declaration.is(LIFTS_MACROS))
        };
        let is_in_block = def.place().kind() == FrameKind::Block;
        modules::ancestors(r, def.place())
            .filter(|_| !is_in_block)
            .find(|module| !is_lifted(module))
    };
    let macros: Vec<_> = macros_named(r, query).map(|def| (def, reach(def))).collect();
    if macros.is_empty() {
        return Lookup::Missing;
    }
    Lookup::first(modules::ancestors(r, module).map(|module| {
        r.symbols(
            macros.iter().filter(|(_, reach)| *reach == Some(module)).map(|&(def, _)| def.into()),
        )
    }))
}

/// Whether a file can call the methods of a trait of this name: it spells it, or a glob brings it in.
pub fn is_trait_in_scope<'a>(r: &Resolver<'a>, file: &'a Source<'a>, name: &'a str) -> bool {
    let spells = |posting| file.facts.is_posted(posting, name);
    if standard::is_in_prelude(name)
        || [Posting::Mentions, Posting::Defines].into_iter().any(spells)
    {
        return true;
    }
    let query = Query { name, space: Space::Type, from: file };
    let found = r.memo_inside(Memo::TraitInScope, Module::Frame(file.top()), query, || {
        let mut frames: Vec<_> =
            file.facts.imports_named(NameId::NONE).map(|glob| glob.frame).collect();
        frames.dedup();
        let names = [name, r.text(&anonymous(name))];
        let in_frame = |frame| {
            Lookup::first(
                names.map(|name| globbed(r, Place { file, frame }, Query { name, ..query })),
            )
        };
        Lookup::first(frames.into_iter().map(in_frame))
    });
    found != Lookup::Missing
}
