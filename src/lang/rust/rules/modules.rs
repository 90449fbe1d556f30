//! The tree of modules: from a `mod` declaration to its file, and back up to the root of the crate.

use std::cmp::Reverse;

use super::{Memo, cargo, standard};
use crate::facts::{Expr, FrameKind, NameId, Posting, SymbolKind, Visibility};
use crate::lang::rust::{INCLUDE, environment};
use crate::resolve::{Def, Key, Module, Place, Resolver, Source, Value, paths};

/// The specifier of what a leading `::` stands for. Followed by a name, it is that crate.
pub const CRATES: &str = "::";
/// Marks a specifier that is a file's path. Any other is a module's path without its ending.
const FILE: &str = "file:";
/// The same, inside an inline module, where it starts at the directory of the submodules.
const NESTED_FILE: &str = "nested file:";

/// `#[path]` can make a module its own ancestor.
const MAX_NESTING: usize = 64;

/// Files and folders of one crate.
const MOST_INSTALLED: usize = 2000;

pub fn specifier_of_path(directory: &str, path: &str) -> String {
    if directory.is_empty() {
        format!("{FILE}{path}")
    } else {
        format!("{NESTED_FILE}{directory}/{path}")
    }
}

/// The key of the files that declare a module at a specifier or a path like this one.
pub fn declares_key(path: &str) -> String {
    let stem = paths::without_ending(path, "/mod.rs")
        .or(paths::without_ending(path, ".rs"))
        .unwrap_or(path);
    format!("mod:{}", stem.rsplit(['/', ':']).next().unwrap_or(stem))
}

pub fn as_value(place: Place<'_>) -> Value<'_> {
    Value::Module(Module::Frame(place))
}

pub fn as_place(value: Value<'_>) -> Option<Place<'_>> {
    match value {
        Value::Module(Module::Frame(place)) => Some(place),
        _ => None,
    }
}

pub fn find<'a>(r: &Resolver<'a>, from: &'a Source<'a>, specifier: &'a str) -> Value<'a> {
    match specifier.strip_prefix(CRATES) {
        Some("") => Value::Module(Module::Path(CRATES)),
        Some(name) => external_crate(r, from, name).unwrap_or_else(|| undeclared_crate(r, name)),
        None => file_at(r, from, specifier).map_or(Value::Unknown, |file| as_value(file.top())),
    }
}

pub fn external_crate<'a>(
    r: &Resolver<'a>,
    from: &'a Source<'a>,
    name: &'a str,
) -> Option<Value<'a>> {
    let stubs = standard::library(name);
    let real =
        stubs.filter(|_| r.enters_dependencies()).and_then(|_| standard_sources(r, from, name));
    real.or(stubs).or_else(|| cargo::crate_named(r, from, name))
}

fn standard_sources<'a>(r: &Resolver<'a>, from: &Source<'a>, name: &str) -> Option<Value<'a>> {
    let root = r.installed_roots(from).iter().find(|root| root.kind == environment::STANDARD)?;
    r.source_at(&format!("{}/{name}/src/lib.rs", root.folder)).map(|file| as_value(file.top()))
}

/// The sources of an installed crate. None of one that is too large to search, as generated bindings are.
pub fn installed_files(r: &Resolver<'_>, folder: &str) -> Vec<String> {
    let (mut files, mut pending) = (Vec::new(), r.installed_in(folder));
    for _ in 0..MOST_INSTALLED {
        let Some(path) = pending.pop() else { return files };
        match paths::file_name(&path) {
            "tests" | "benches" | "examples" | "target" | "tests.rs" => {}
            name if name.ends_with(".rs") => files.push(path),
            name if !name.contains('.') => pending.extend(r.installed_in(&path)),
            _ => {}
        }
    }
    Vec::new()
}

/// What a path starts with that neither the crate nor its manifest declares.
pub fn undeclared_crate<'a>(r: &Resolver<'a>, name: &'a str) -> Value<'a> {
    let comes_with_compiler =
        matches!(name, "proc_macro" | "test" | "clippy" | "rustfmt" | "diagnostic");
    if comes_with_compiler { r.foreign(name) } else { Value::Unfollowed }
}

fn file_at<'a>(r: &Resolver<'a>, from: &'a Source<'a>, specifier: &str) -> Option<&'a Source<'a>> {
    let at = |directory: &str, path: &str| r.source_at(&paths::follow(directory, path)?);
    if let Some(path) = specifier.strip_prefix(FILE) {
        return at(from.directory(), path);
    }
    // The submodules of `a.rs` are in `a/`, unless it is the root of a crate or was named by `#[path]`.
    let is_index = matches!(
        paths::without_ending(paths::file_name(from.path), ".rs"),
        Some("mod" | "lib" | "main")
    );
    let own = paths::without_ending(from.path, ".rs").filter(|_| !is_index);
    own.into_iter().chain([from.directory()]).find_map(|directory| {
        match specifier.strip_prefix(NESTED_FILE) {
            Some(path) => at(directory, path),
            None => at(directory, &format!("{specifier}.rs"))
                .filter(|&file| file != from)
                .or_else(|| at(directory, &format!("{specifier}/mod.rs"))),
        }
    })
}

/// The `mod` in `file` that declares `child`.
pub fn declaration_in<'a>(
    r: &Resolver<'a>,
    file: &'a Source<'a>,
    child: &'a Source<'a>,
) -> Option<Def<'a>> {
    r.memo_defs(Key::text(Memo::Declaration, file.path, child.path), || {
        let key = declares_key(child.path);
        let leads_there = |expr| match file.facts.expr(expr) {
            Expr::Module { specifier } => {
                let specifier = file.facts.name(specifier);
                declares_key(specifier) == key && file_at(r, file, specifier) == Some(child)
            }
            _ => false,
        };
        let mut modules =
            file.facts.symbols().filter(|(_, symbol)| symbol.kind == SymbolKind::Module);
        let found = modules.find(|(_, symbol)| match file.facts.expr(symbol.value) {
            Expr::Either(files) => file.facts.list(files).iter().copied().any(leads_there),
            _ => leads_there(symbol.value),
        });
        found.map(|(id, _)| file.def(id)).into_iter().collect()
    })
    .next()
}

/// The scope in which `file` has an `include!` of `child`.
fn inclusion_in<'a>(
    r: &Resolver<'a>,
    file: &'a Source<'a>,
    child: &'a Source<'a>,
) -> Option<Place<'a>> {
    let mut includes =
        file.facts.imports_named(NameId::NONE).filter(|import| import.flags.has(INCLUDE));
    let found = includes.find(|import| r.value(file, import.target) == as_value(child.top()));
    found.map(|import| Place { file, frame: import.frame })
}

/// The scope that declares a file as a module or includes it.
pub fn declared_at<'a>(r: &Resolver<'a>, child: &'a Source<'a>) -> Option<Place<'a>> {
    child.id?;
    as_place(r.memo_value(Key::text(Memo::Parent, child.path, ""), || {
        let key = declares_key(child.path);
        let is_index = paths::without_ending(paths::file_name(child.path), ".rs") == Some("mod");
        let directory = if is_index { paths::parent(child.directory()) } else { child.directory() };
        let usual = ["mod.rs", "lib.rs"].map(|name| paths::join(directory, name));
        let usual = usual
            .into_iter()
            .chain([format!("{directory}.rs")])
            .filter_map(|path| r.source_at(&path));
        let elsewhere = std::iter::once_with(|| {
            if child.is_installed() {
                return r
                    .posted(Posting::Key, &key, child)
                    .filter(|it| it.is_installed())
                    .collect();
            }

            let mut files = r.files.posted(Posting::Key, &key);
            files.sort_by_cached_key(|&file| {
                Reverse(paths::nearness(r.files.path(file), child.path))
            });
            files.into_iter().filter_map(|file| r.source(file)).collect::<Vec<_>>()
        });
        let mut candidates = usual
            .chain(elsewhere.flatten())
            .filter(|&file| file != child && file.facts.is_posted(Posting::Key, &key));
        let place = candidates.find_map(|file| {
            declaration_in(r, file, child).map(Def::place).or_else(|| inclusion_in(r, file, child))
        });
        place.map_or(Value::Nothing, as_value)
    }))
}

/// The scope into which a file is pasted by `include!`.
pub fn included_at<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> Option<Place<'a>> {
    declared_at(r, file).filter(|place| inclusion_in(r, place.file, file).is_some())
}

/// The module that a scope lies in.
pub fn around(place: Place<'_>) -> Place<'_> {
    place
        .chain()
        .find(|place| matches!(place.kind(), FrameKind::File | FrameKind::Module))
        .unwrap_or(place.file.top())
}

pub fn parent<'a>(r: &Resolver<'a>, module: Place<'a>) -> Option<Place<'a>> {
    module.chain().nth(1).or_else(|| declared_at(r, module.file)).map(around)
}

/// The module around a scope and the modules around that, innermost first.
pub fn ancestors<'a>(r: &Resolver<'a>, place: Place<'a>) -> impl Iterator<Item = Place<'a>> {
    std::iter::successors(Some(around(place)), move |&module| parent(r, module)).take(MAX_NESTING)
}

/// The file that `crate` stands for.
pub fn root<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> &'a Source<'a> {
    let found = r.memo_value(Key::text(Memo::Root, file.path, ""), || {
        let top = ancestors(r, file.top()).last().map_or(file, |module| module.file);
        as_value(adopting(r, top).unwrap_or(top).top())
    });
    as_place(found).map_or(file, |place| place.file)
}

/// The library among whose sources a file lies that no `mod` declares, as when a macro does so.
fn adopting<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> Option<&'a Source<'a>> {
    let manifest = cargo::manifest_of(r, file)?;
    let inside = paths::below(file.path, &paths::join(manifest.directory(), "src"))?;
    let is_program =
        inside.starts_with("bin/") || file.defs_named("main").any(|main| main.parent().is_none());
    cargo::library(r, manifest).filter(|_| !is_program)
}

/// Whether code at `from` may name what `holder` binds with this visibility.
pub fn is_visible<'a>(
    r: &Resolver<'a>,
    visibility: Visibility,
    holder: Place<'a>,
    from: Place<'a>,
) -> bool {
    match visibility {
        Visibility::Public => true,
        Visibility::Private => {
            let holder = around(holder);
            ancestors(r, from).any(|module| module == holder)
        }
        _ => {
            holder.file == from.file
                || cargo::manifest_of(r, holder.file) == cargo::manifest_of(r, from.file)
        }
    }
}
