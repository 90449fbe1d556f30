//! Finding modules as the import system would, without knowing `sys.path`.

use super::{Memo, dependencies};
use crate::facts::{Builder, Posting};
use crate::lang::common::manifest::{self, toml_at, toml_strings};
use crate::resolve::{Key, Lookup, Module, Place, Query, Resolver, Source, Value, paths};

/// The key of files that stand at the root of a project.
pub const PROJECT: &str = "python project";
/// A setting: a directory of the project that is on the import path.
const ROOT: &str = "root";
/// A setting: a name in `__all__`.
pub const EXPORTED: &str = "__all__";
/// A setting: `__all__` holds more than literals.
pub const EXPORTS_COMPUTED: &str = "__all__ computed";
/// A setting: the file adds to `sys.path`.
pub const CHANGES_PATH: &str = "changes path";

/// Ends the name of a package that only describes another.
const STUBS: &str = "-stubs";

/// The modules of which the installed text would only mislead, since the language gives them their meaning.
const SPECIAL: [&str; 6] =
    ["typing", "typing_extensions", "collections.abc", "builtins", "abc", "enum"];

/// The modules whose names the prelude describes.
const STUBBED: &[&str] = &[
    "typing",
    "typing_extensions",
    "collections",
    "collections.abc",
    "builtins",
    "abc",
    "enum",
    "copy",
    "contextlib",
    "functools",
    "itertools",
    "dataclasses",
    "weakref",
    "asyncio",
    "queue",
    "contextvars",
];

pub fn read_pyproject(source: &str, facts: &mut Builder) {
    facts.post(Posting::Key, PROJECT);
    let Some(document) = manifest::toml(source, facts) else { return };
    dependencies::read_pyproject(document.as_item(), facts);
    let Some(tool) = document.get("tool") else { return };
    let listed: [&[&str]; 7] = [
        &["setuptools", "packages", "find", "where"],
        &["setuptools", "package-dir", ""],
        &["pytest", "ini_options", "pythonpath"],
        &["maturin", "python-source"],
        &["pdm", "build", "package-dir"],
        &["pyright", "extraPaths"],
        &["mypy", "mypy_path"],
    ];
    let hatch = toml_strings(toml_at(tool, &["hatch", "build", "targets", "wheel", "packages"]))
        .map(paths::parent);
    let poetry = toml_at(tool, &["poetry", "packages"])
        .and_then(|packages| packages.as_array())
        .into_iter()
        .flatten();
    let poetry = poetry.filter_map(|package| package.as_inline_table()?.get("from")?.as_str());
    for root in
        listed.iter().flat_map(|path| toml_strings(toml_at(tool, path))).chain(hatch).chain(poetry)
    {
        facts.setting(ROOT, root);
    }
}

pub fn find<'a>(r: &Resolver<'a>, from: &'a Source<'a>, specifier: &'a str) -> Value<'a> {
    let found = on_usual_path(r, from, specifier);
    if specifier.starts_with('.') || !may_change_path(r, from) {
        return found;
    }

    // Any other module of this name may come first now.
    let has_rival = || importable_as(r, specifier).any(|module| module != found);
    match found {
        Value::Module(Module::Frame(place)) if place.file.is_ours() => {
            if has_rival() {
                r.guess();
            }
            found
        }
        _ if has_rival() => Value::Unknown,
        _ => found,
    }
}

/// Where a module must lie, if the package above it is a regular one of the repository.
pub fn required_path<'a>(
    r: &Resolver<'a>,
    from: &'a Source<'a>,
    specifier: &'a str,
) -> Option<String> {
    let (above, name) = specifier.rsplit_once('.')?;
    let above =
        if above.trim_start_matches('.').is_empty() { &specifier[..=above.len()] } else { above };
    let Value::Module(Module::Frame(package)) = on_usual_path(r, from, above) else { return None };

    let is_package = package.file.is_ours() && paths::file_name(package.file.path) == "__init__.py";
    let moves_path = package.file.facts.is_posted(Posting::Defines, "__path__");
    (is_package && !moves_path).then(|| paths::join(package.file.directory(), name))
}

/// The modules anywhere in the repository that are called like the last name of a specifier.
pub fn possible<'a>(r: &Resolver<'a>, specifier: &str) -> Vec<Value<'a>> {
    let name = specifier.rsplit('.').next().unwrap_or(specifier);
    r.paths_named(name)
        .into_iter()
        .filter_map(|path| regular(r, &paths::join(paths::parent(path), name)))
        .collect()
}

/// Whether the file, or a `conftest.py` that runs before it, seems to change `sys.path`.
fn may_change_path<'a>(r: &Resolver<'a>, from: &'a Source<'a>) -> bool {
    let mut files = [from].into_iter().chain(r.nearest_file(from.directory(), "conftest.py"));
    from.is_ours() && files.any(|file| file.facts.setting(CHANGES_PATH).is_some())
}

/// The modules that a dotted name would mean if the right directory, which is no package, were on the path.
fn importable_as<'a>(r: &Resolver<'a>, dotted: &str) -> impl Iterator<Item = Value<'a>> {
    let first = dotted.split('.').next().unwrap_or(dotted);
    let roots =
        r.paths_named(first).into_iter().map(paths::parent).filter(|root| !is_package(r, root));
    roots.filter_map(|root| regular(r, &paths::join(root, &dotted.replace('.', "/"))))
}

fn is_package(r: &Resolver<'_>, directory: &str) -> bool {
    r.source_at(&paths::join(directory, "__init__.py")).is_some()
}

/// A module that is on none of the repository's paths that we know.
fn unfound<'a>(r: &Resolver<'a>, from: &'a Source<'a>, dotted: &'a str) -> Value<'a> {
    let first = dotted.split('.').next().unwrap_or(dotted);
    let is_outside = from.is_installed() || dependencies::is_standard(first);
    if !is_outside && importable_as(r, dotted).next().is_some() {
        return Value::Unknown;
    }

    match installed(r, from, dotted) {
        Some(module) => module,
        None if is_outside || dependencies::is_required(r, first) => r.foreign(dotted),
        None => Value::Unfollowed,
    }
}

/// A package of stubs stands in front of the one that it describes.
pub fn installed<'a>(r: &Resolver<'a>, from: &'a Source<'a>, dotted: &str) -> Option<Value<'a>> {
    let (first, rest) = dotted.split_once('.').unwrap_or((dotted, ""));
    let relative = [format!("{first}{STUBS}"), first.to_owned()];
    let relative = relative.map(|top| paths::join(&top, &rest.replace('.', "/")));

    let roots = r.installed_roots(from);
    let places =
        || relative.iter().flat_map(|it| roots.iter().map(|root| paths::join(&root.folder, it)));
    places().find_map(|path| regular(r, &path)).or_else(|| places().find_map(|path| at(r, &path)))
}

fn on_usual_path<'a>(r: &Resolver<'a>, from: &'a Source<'a>, specifier: &'a str) -> Value<'a> {
    r.memo_value(Key::text(Memo::Module, from.directory(), specifier), || {
        let dotted = specifier.trim_start_matches('.');
        let (levels, relative) = (specifier.len() - dotted.len(), dotted.replace('.', "/"));
        if levels > 0 {
            let base = paths::ancestors(from.directory())
                .nth(levels - 1)
                .map(|base| paths::join(base, &relative));
            return base.and_then(|base| at(r, &base)).unwrap_or(Value::Unknown);
        }
        let roots = || {
            roots(r, from).iter().filter_map(|root| {
                if let Value::Text(root) = root { Some(paths::join(root, &relative)) } else { None }
            })
        };
        // A directory with no `__init__.py` is a package only if no real one has its name.
        let regular = || roots().find_map(|path| regular(r, &path));
        let stubbed = || {
            STUBBED.contains(&specifier).then(|| {
                let real = (!SPECIAL.contains(&specifier)).then(|| installed(r, from, dotted));
                r.behind_stubs(Value::Module(Module::Frame(r.prelude(from).top())), real.flatten())
            })
        };
        stubbed()
            .or_else(regular)
            .or_else(|| roots().find_map(|path| at(r, &path)))
            .unwrap_or_else(|| unfound(r, from, dotted))
    })
}

/// The directories that absolute imports in `from` may start at, nearest first.
fn roots<'a>(r: &Resolver<'a>, from: &'a Source<'a>) -> &'a [Value<'a>] {
    if from.is_installed() {
        // A submodule is on no path of an environment, and imports itself from above its package.
        let top = paths::ancestors(from.directory()).find(|directory| !is_package(r, directory));
        let is_known = |top: &&str| {
            r.installed_roots(from).iter().any(|root| paths::below(top, &root.folder).is_some())
        };
        return r.collect(top.filter(|top| !is_known(top)).map(Value::Text).into_iter());
    }

    r.memo_values(Key::text(Memo::Roots, from.directory(), ""), || {
        let around = paths::ancestors(from.directory())
            .filter(|directory| !is_package(r, directory) || directory.is_empty());
        let mut roots: Vec<String> = around
            .flat_map(|directory| [directory.to_owned(), paths::join(directory, "src")])
            .collect();
        let mut projects: Vec<_> = r.posted(Posting::Key, PROJECT, from).collect();
        projects.sort_by_key(|project| {
            std::cmp::Reverse(paths::nearness(project.directory(), from.directory()))
        });
        for project in projects {
            roots.extend(
                project
                    .facts
                    .values_of(ROOT)
                    .chain([".", "src", "lib"])
                    .filter_map(|root| paths::follow(project.directory(), root)),
            );
        }
        let mut seen = rustc_hash::FxHashSet::default();
        roots
            .iter()
            .filter(|root| seen.insert(*root) && r.directory_at(root).is_some())
            .map(|root| Value::Text(r.text(root)))
            .collect()
    })
}

/// A package or a module. A stub stands in front of its implementation.
fn regular<'a>(r: &Resolver<'a>, path: &str) -> Option<Value<'a>> {
    let candidates = [
        paths::join(path, "__init__.pyi"),
        paths::join(path, "__init__.py"),
        format!("{path}.pyi"),
        format!("{path}.py"),
    ];
    candidates
        .iter()
        .find_map(|candidate| r.source_at(candidate))
        .map(|file| Value::Module(Module::Frame(file.top())))
}

fn at<'a>(r: &Resolver<'a>, path: &str) -> Option<Value<'a>> {
    regular(r, path)
        .or_else(|| r.directory_at(path).map(|_| Value::Module(Module::Path(r.text(path)))))
}

/// The implementation beside a stub, or the stub beside an implementation.
pub fn counterpart<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> Option<&'a Source<'a>> {
    match paths::without_ending(file.path, ".pyi") {
        Some(stem) => r.source_at(&format!("{}.py", described(stem))),
        None => r.source_at(&format!("{}.pyi", paths::without_ending(file.path, ".py")?)),
    }
}

/// The path that one in an installed package of stubs stands for.
fn described(path: &str) -> String {
    let inside = format!("{STUBS}/");
    if paths::is_absolute(path) { path.replacen(&inside, "/", 1) } else { path.to_owned() }
}

pub fn member<'a>(r: &Resolver<'a>, module: Module<'a>, query: Query<'a>) -> Lookup<'a> {
    match module {
        Module::Path(directory) => in_namespace_package(r, directory, query),

        // One file holds all stubs, so it is `collections.abc` as well as `collections`.
        Module::Frame(place) if place.file.is_stub() && query.name == "abc" => {
            Lookup::Other(Value::Module(module))
        }
        Module::Frame(place) if place.file.is_stub() => {
            r.named_in(place, query).or_else(|| Lookup::Other(r.foreign(query.name)))
        }
        Module::Frame(place) => in_file(r, place, query),
    }
}

fn submodule<'a>(r: &Resolver<'a>, directory: &str, name: &str) -> Lookup<'a> {
    let path = paths::join(directory, name);
    let of_described = || Some(described(&path)).filter(|it| *it != path).and_then(|it| at(r, &it));
    at(r, &path).or_else(of_described).map_or(Lookup::Missing, Lookup::Other)
}

/// Other parts of a namespace package may be installed elsewhere.
fn in_namespace_package<'a>(r: &Resolver<'a>, directory: &'a str, query: Query<'a>) -> Lookup<'a> {
    let name = paths::file_name(directory);
    let is_outside = paths::is_absolute(directory)
        || dependencies::is_standard(name)
        || dependencies::is_required(r, name) && importable_as(r, name).next().is_none();

    match submodule(r, directory, query.name) {
        Lookup::Missing if is_outside => Lookup::Other(r.foreign(query.name)),
        Lookup::Missing => r.unfollowed_member(query),
        found => found,
    }
}

fn in_file<'a>(r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    let file = place.file;
    let is_package = paths::file_name(file.path).starts_with("__init__.");
    let below =
        || if is_package { submodule(r, file.directory(), query.name) } else { Lookup::Missing };

    // `from . import name` in a package means its submodule, not the name that this very import binds.
    let own = if query.from == file { below() } else { Lookup::Missing };
    let found = own
        .or_else(|| r.named_in(place, query))
        .or_else(below)
        .or_else(|| r.through_wildcards(place, query, |_| true));

    // A `.pyi` file may leave out what its implementation has.
    if found == Lookup::Missing && paths::has_extension(file.path, &["pyi"]) {
        return counterpart(r, file).map_or(found, |file| r.bound_in(file.top(), query));
    }
    found
}

/// Whether `from module import *` takes this name.
pub fn exports(file: &Source<'_>, name: &str) -> bool {
    let is_listed = file.facts.values_of(EXPORTED).any(|listed| listed == name);
    let lists_all =
        file.facts.setting(EXPORTED).is_some() && file.facts.setting(EXPORTS_COMPUTED).is_none();
    is_listed || !lists_all && !name.starts_with('_')
}
