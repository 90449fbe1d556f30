//! What the compilers and frameworks around components provide with no import.

use std::sync::LazyLock;

use super::template::pascal_case;
use crate::facts::{Flags, Posting, Space};
use crate::lang::Prelude;
use crate::lang::javascript::extract::manifests::DEPENDENCY;
use crate::lang::javascript::rules::{JavaScript, Memo};
use crate::resolve::*;

/// Every component is posted under this key.
pub(super) const COMPONENT_KEY: &str = "component";

/// No real specifier holds a NUL.
pub(super) const STUBS_SPECIFIER: &str = "\0stubs";
/// Stands for a module of all that a framework imports for a file.
pub(super) const IMPLICIT_SPECIFIER: &str = "\0implicit";
const TAG_PREFIX: &str = "\0tag:";

/// Packages that import a project's components and functions for it, and the folders that they take functions from.
const AUTO_IMPORTERS: &[&str] = &["nuxt", "unplugin-auto-import", "unplugin-vue-components"];
const AUTO_IMPORTED_FOLDERS: &[&str] = &["composables", "utils", "stores"];

static STUBS: Prelude = Prelude::new("stubs.d.ts", include_str!("stubs.d.ts"));

/// Stands for the module of a tag that its file neither imports nor registers.
pub(super) fn tag_specifier(name: &str) -> String {
    format!("{TAG_PREFIX}{name}")
}

fn as_module<'a>(file: &'a Source<'a>) -> Value<'a> {
    Value::Module(Module::Frame(file.top()))
}

fn stubs() -> &'static Source<'static> {
    static SOURCE: LazyLock<Source<'static>> = LazyLock::new(|| Source {
        id: None,
        origin: Origin::Stub,
        path: "",
        facts: STUBS.facts(),
        rules: &JavaScript,
    });
    &SOURCE
}

/// The module of a specifier that names no file, if it is one of these.
pub fn module<'a>(r: &Resolver<'a>, from: &'a Source<'a>, specifier: &'a str) -> Option<Value<'a>> {
    match specifier.strip_prefix(TAG_PREFIX) {
        Some(name) => {
            let (root, imports_itself) = package(r, from);
            Some(r.memo_value(Key::text(Memo::Tag, root, name), || {
                component_named(r, root, imports_itself, name)
            }))
        }
        None if specifier == IMPLICIT_SPECIFIER => Some(Value::Module(Module::Path(specifier))),
        None => (specifier == STUBS_SPECIFIER).then(|| as_module(stubs())),
    }
}

/// What the stubs declare of a package.
pub fn package_stub<'a>(
    r: &Resolver<'a>,
    from: &'a Source<'a>,
    name: &'a str,
) -> Option<Place<'a>> {
    let found = name
        .contains("svelte/")
        .then(|| r.named_in(stubs().top(), Query { name, space: Space::Any, from }))?;
    found.hits().first()?.def.members()
}

/// The folder of the file's package, and whether that package has its imports written for it.
fn package<'a>(r: &Resolver<'a>, from: &'a Source<'a>) -> (&'a str, bool) {
    let Some(package) = r.nearest_file(from.directory(), "package.json") else {
        return ("", false);
    };
    let depends = |name: &&str| {
        package.facts.find_name(name).is_some()
            && package.facts.values_of(DEPENDENCY).any(|other| other == *name)
    };
    (package.directory(), AUTO_IMPORTERS.iter().any(depends))
}

/// The only component below a `components` folder that bears this name, alone or behind those of its folders.
fn component_named<'a>(
    r: &Resolver<'a>,
    root: &str,
    imports_itself: bool,
    name: &str,
) -> Value<'a> {
    // Libraries register names of one word too, so there it takes a tool that is known to go by files.
    if !imports_itself && name.matches(char::is_uppercase).count() < 2 {
        return Value::Unknown;
    }
    let wanted = name
        .strip_prefix("Lazy")
        .filter(|rest| imports_itself && rest.starts_with(char::is_uppercase));
    let is_named = |file: &FileId| {
        let path = paths::below(r.files.path(*file), root)
            .and_then(|path| paths::without_ending(path, ".vue"));
        let Some((_, path)) = path.and_then(|path| path.rsplit_once("components/")) else {
            return false;
        };
        let path = path.split('.').next().unwrap_or(path);
        let path = path.strip_suffix("/index").unwrap_or(path);
        let may_fit = paths::file_name(path)
            .bytes()
            .last()
            .zip(name.bytes().last())
            .is_some_and(|(a, b)| a.eq_ignore_ascii_case(&b));
        may_fit
            && names_of(path, imports_itself).any(|own| own == name || Some(own.as_str()) == wanted)
    };
    let found: Vec<_> =
        r.files.posted(Posting::Key, COMPONENT_KEY).into_iter().filter(is_named).collect();
    let [only] = found[..] else { return Value::Unknown };
    r.infer();
    r.source(only).map_or(Value::Unknown, as_module)
}

/// `user/card` is `Card` or `UserCard`, and `user/UserCard` does not repeat its folder.
fn names_of(path: &str, with_folders: bool) -> impl Iterator<Item = String> {
    let mut parts = path.rsplit('/').map(pascal_case);
    let own = parts.next().unwrap_or_default();
    let whole = with_folders.then(|| {
        parts.fold(
            own.clone(),
            |name, folder| if name.starts_with(&folder) { name } else { folder + &name },
        )
    });
    [own].into_iter().chain(whole)
}

/// A name that nothing declares or imports: a macro of a compiler, or what a framework imports for the file.
pub fn implicit<'a>(r: &Resolver<'a>, query: Query<'a>) -> Lookup<'a> {
    if query.name.starts_with('$') && query.from.path.to_ascii_lowercase().contains(".svelte")
        || query.name == "defineModel"
    {
        return r.named_in(stubs().top(), query);
    }
    let (root, imports_itself) = package(r, query.from);
    if !imports_itself || query.from.is_stub() {
        return Lookup::Missing;
    }
    let is_offered = |def: &Def<'a>| {
        let mut folders =
            paths::below(def.file.directory(), root).into_iter().flat_map(|below| below.split('/'));
        def.is(Flags::EXPORTED)
            && def.place() == def.file.top()
            && def.file.rules.accepts(query.space, *def)
            && folders.any(|folder| AUTO_IMPORTED_FOLDERS.contains(&folder))
    };
    let offered: Vec<_> = r.defs_named(query.name, query.from).filter(is_offered).collect();
    match offered.first() {
        Some(first) if offered.iter().all(|def| def.file == first.file) => {
            r.infer();
            r.symbols(offered.into_iter().map(Hit::from))
        }
        Some(_) => Lookup::Unknown,
        None => {
            let vue = r.prelude(query.from).defs_named("\"vue\"").find_map(Def::members);
            vue.map_or(Lookup::Missing, |vue| r.named_in(vue, query))
        }
    }
}
