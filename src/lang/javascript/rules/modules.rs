//! Modules as values: what they export, and the names that are global.

use super::specifiers::{self, Finder};
use super::{Memo, installed, platforms};
use crate::facts::{Flags, FrameKind, Posting, Space, SymbolKind};
use crate::lang::javascript::components::conventions;
use crate::lang::javascript::{EXPORTS, WHOLE_EXPORT};
use crate::resolve::*;

/// The setting of a file that neither imports nor exports.
pub const SCRIPT: &str = "script";

/// Imports of these are assets, whose names are never symbols.
const ASSETS: &[&str] = &[
    "json", "css", "scss", "sass", "less", "svg", "png", "jpg", "jpeg", "gif", "webp", "node",
    "wasm",
];

pub fn global_key(name: &str) -> String {
    format!("global:{name}")
}

/// The name of the symbol that `declare module "specifier"` defines.
pub fn ambient_name(specifier: &str) -> String {
    format!("\"{specifier}\"")
}

pub fn is_typed(file: &Source<'_>) -> bool {
    !paths::has_extension(file.path, &["js", "jsx", "mjs", "cjs"])
}

/// The empty specifier is the importing file itself.
pub fn find<'a>(r: &Resolver<'a>, from: &'a Source<'a>, specifier: &'a str) -> Value<'a> {
    if specifier.is_empty() {
        return Value::Module(Module::Frame(from.top()));
    }
    if let Some(provided) = conventions::module(r, from, specifier) {
        return provided;
    }
    let finder = Finder { r, from, is_typed: is_typed(from) };
    let what = if finder.is_typed { Memo::TypedModule } else { Memo::UntypedModule };
    r.memo_value(Key::text(what, from.directory(), specifier), || {
        // Bundlers take options after a question mark.
        let path = specifier.split('?').next().unwrap_or(specifier);
        let module = |file| platforms::module(r, file, path);
        if let Some(file) = finder.find(path) {
            return module(file);
        }
        let name = r.text(&ambient_name(path));
        let ambient =
            r.prelude(from).defs_named(name).chain(r.defs_named(name, from)).find_map(Def::members);
        let ambient = ambient.or_else(|| conventions::package_stub(r, from, name));
        let installed =
            || (!finder.may_lead_inside(path)).then(|| installed::module(r, from, path))?;
        if paths::has_extension(path, ASSETS) {
            r.foreign(specifier)
        } else if specifiers::is_relative(path) {
            Value::Unknown
        } else if let Some(place) = ambient.filter(|place| place.file.is_stub()) {
            r.behind_stubs(Value::Module(Module::Frame(place)), installed())
        } else if let Some(place) = ambient {
            // Our declaration may only add to what is installed.
            let real = installed().filter(|_| from.is_installed() || r.enters_dependencies());
            real.unwrap_or(Value::Module(Module::Frame(place)))
        } else if specifiers::is_customary_alias(path) {
            finder.by_custom(path).map_or(Value::Unknown, module)
        } else if let Some(module) = installed() {
            module
        } else if from.is_installed() || finder.is_outside(path) {
            r.foreign(specifier)
        } else {
            Value::Unknown
        }
    })
}

/// What an alias that we cannot read may lead to.
pub fn possible<'a>(r: &Resolver<'a>, from: &'a Source<'a>, specifier: &str) -> Vec<Value<'a>> {
    let path = specifier.split('?').next().unwrap_or(specifier);
    let files = Finder { r, from, is_typed: is_typed(from) }.possible(path);
    files
        .into_iter()
        .flat_map(|file| platforms::with_twins(r, file))
        .map(|file| Value::Module(Module::Frame(file.top())))
        .collect()
}

/// Whether an entry point of its package exports it. That is assumed where they cannot all be found.
pub fn is_offered<'a>(r: &Resolver<'a>, def: Def<'a>) -> bool {
    let entries = Finder { r, from: def.file, is_typed: is_typed(def.file) }.entry_points();
    let names = [r.spellings(def), vec!["default"]].concat();
    let offers = |entry: &'a Source<'a>| {
        let exported = |name| {
            member(r, Module::Frame(entry.top()), Query { name, space: Space::Any, from: entry })
        };
        entry == def.file || names.iter().any(|&name| r.leads_to(exported(name), def))
    };
    entries.is_none_or(|entries| {
        entries.into_iter().flat_map(|entry| platforms::with_twins(r, entry)).any(offers)
    })
}

pub fn member<'a>(r: &Resolver<'a>, module: Module<'a>, query: Query<'a>) -> Lookup<'a> {
    let Module::Frame(place) = module else { return conventions::implicit(r, query) };
    // What a module exports is the same for every importer.
    let query = Query { from: place.file, ..query };
    r.memo_inside(Memo::Export, module, query, || {
        let own = |query| {
            if place.kind() == FrameKind::File {
                export(r, place, query)
            } else {
                in_namespace(r, place, query)
            }
        };
        own(query).or_else(|| {
            let whole = own(Query { name: WHOLE_EXPORT, ..query })
                .or_else(|| own(Query { name: WHOLE_EXPORT, space: Space::Any, ..query }));
            let is_ambient = place.owner().is_some_and(|owner| owner.name().starts_with('"'));
            match query.name {
                // Each system of modules takes the other's module as a whole.
                WHOLE_EXPORT | "default" => whole.or_else(|| Lookup::Other(Value::Module(module))),
                _ if whole != Lookup::Missing => r.member(r.value_of(whole), query),
                // A declaration of a package may well describe only a part of it.
                name if is_ambient => Lookup::Other(r.foreign(name)),
                _ => Lookup::Missing,
            }
        })
    })
}

fn export<'a>(r: &Resolver<'a>, top: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    let exports = Place { frame: EXPORTS, ..top };
    let declared =
        r.symbols(r.defined_in(top, query).filter(|def| def.is(Flags::EXPORTED)).map(Hit::from));
    declared.or_else(|| r.named_in(exports, query)).or_else(|| match query.name {
        "default" | WHOLE_EXPORT => Lookup::Missing,
        _ => r.through_wildcards(exports, query, |_| true),
    })
}

/// A name in any of the declarations of a namespace.
pub fn in_namespace<'a>(r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    r.bound_in(place, query).or_else(|| {
        place.owner().map_or(Lookup::Missing, |owner| in_merged_namespace(r, owner, query))
    })
}

/// A name in the namespaces that share the name of a class, a function or another namespace.
pub fn in_merged_namespace<'a>(r: &Resolver<'a>, def: Def<'a>, query: Query<'a>) -> Lookup<'a> {
    let namesakes =
        r.defined_in(def.place(), Query { name: def.name(), space: Space::Any, ..query });
    let namespaces = namesakes.filter(|other| other.kind() == SymbolKind::Module && *other != def);
    Lookup::first(namespaces.filter_map(Def::members).map(|members| r.bound_in(members, query)))
}

/// A name that a script or a `declare global` block of another file defines.
pub fn global<'a>(r: &Resolver<'a>, query: Query<'a>) -> Lookup<'a> {
    let is_script = |file: &Source<'a>| file.facts.setting(SCRIPT).is_some();
    let is_global = |def: &Def<'a>| match def.place().owner() {
        Some(block) => block.name() == "global" && def.place().kind() == FrameKind::Module,
        // Which untyped scripts share a page is unknown, and no module counts on them.
        None => {
            def.place() == def.file.top()
                && is_script(def.file)
                && (is_typed(def.file) || is_script(query.from))
        }
    };
    let files = r.posted(Posting::Key, &global_key(query.name), query.from);
    let found: Vec<_> =
        files.flat_map(|file| file.defs_named(query.name)).filter(is_global).collect();
    let found: Vec<_> =
        found.into_iter().filter(|&def| def.file.rules.accepts(query.space, def)).collect();
    let installed = || {
        let module = Module::Frame(query.from.top());
        r.memo_inside(Memo::Global, module, query, || installed::global(r, query))
    };
    // A namespace of ours may only add types to a dependency's value.
    let only_adds = found.iter().all(|def| def.kind() == SymbolKind::Module);
    if !found.is_empty()
        && only_adds
        && query.space == Space::Value
        && let Some(real) = installed().found()
    {
        return real;
    }

    if found.iter().any(|def| def.file != found[0].file) {
        return Lookup::Unknown;
    }
    if found.is_empty() {
        let implicit = if query.from.is_installed() {
            Lookup::Missing
        } else {
            conventions::implicit(r, query)
        };
        return implicit.or_else(installed);
    }
    r.infer();
    r.symbols(found.into_iter().map(Hit::from))
}
