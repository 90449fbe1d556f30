//! Finding a name in a file's scopes, its package and its imports.

use super::Memo;
use super::modules::{self, OUTSIDE};
use crate::facts::{FrameKind, NameId, Posting, SymbolKind};
use crate::lang::go::extract::builds;
use crate::lang::go::{GUESSED_NAME, is_exported};
use crate::resolve::*;

/// A setting: the name in the package clause.
pub const NAME: &str = "package";

/// The key of the files whose package has this name.
pub fn key(name: &str) -> String {
    format!("package:{name}")
}

fn package_of<'a>(file: &Source<'a>) -> &'a str {
    file.facts.setting(NAME).unwrap_or("")
}

fn is_test(file: &Source<'_>) -> bool {
    paths::without_ending(file.path, "_test.go").is_some()
}

/// The files directly in `directory` that are posted under `name`. No other file is opened.
fn posted_in<'a>(
    r: &Resolver<'a>,
    directory: &str,
    posting: Posting,
    name: &str,
) -> Vec<&'a Source<'a>> {
    if paths::is_absolute(directory) {
        let word = name.rsplit(':').next().unwrap_or(name);
        let files = installed_files(r, directory)
            .into_iter()
            .filter_map(|it| r.source_holding(&it, &[word]));
        return files.filter(|file| file.facts.is_posted(posting, name)).collect();
    }

    let mut files = r.files.posted(posting, name);
    let linked: Vec<_> = r.files.symlinks().targets_in(directory).collect();
    files.retain(|&file| {
        let path = r.files.path(file);
        (paths::parent(path) == directory || linked.iter().any(|it| it == path))
            && paths::has_extension(path, &["go"])
    });
    files.into_iter().filter_map(|file| r.source(file)).collect()
}

pub fn installed_files(r: &Resolver<'_>, directory: &str) -> Vec<String> {
    let mut files = r.installed_in(directory);
    files.retain(|path| path.ends_with(".go") && !path.ends_with("_test.go"));
    files
}

/// Whether importing `directory` gives a package of this name.
pub fn is_named(r: &Resolver<'_>, directory: &str, name: &str) -> bool {
    posted_in(r, directory, Posting::Key, &key(name)).iter().any(|file| !builds::is_ignored(file))
}

/// The package-level symbols and the methods of this name in the files of a directory.
pub fn declared<'a>(
    r: &Resolver<'a>,
    directory: &'a str,
    name: &'a str,
) -> impl Iterator<Item = Def<'a>> + Clone {
    r.memo_defs(Key::text(Memo::Declarations, directory, name), move || {
        let named = posted_in(r, directory, Posting::Defines, name)
            .into_iter()
            .flat_map(|file| file.defs_named(name));
        named.filter(|&def| is_package_level(def) || extension_of(def).is_some()).collect()
    })
}

fn is_package_level(def: Def<'_>) -> bool {
    def.place().kind() == FrameKind::File
}

/// The extension that holds a method, unless the method is an interface's.
pub fn extension_of(method: Def<'_>) -> Option<Def<'_>> {
    method.parent().filter(|parent| parent.kind() == SymbolKind::Extension)
}

/// Of a package's declarations of one name, the one that a build of `from` has.
pub fn choose<'a>(
    candidates: impl Iterator<Item = Def<'a>>,
    from: &'a Source<'a>,
) -> Option<Def<'a>> {
    let is_visible = |def: &Def<'a>| {
        (!is_test(def.file) || is_test(from) && def.file.directory() == from.directory())
            && (!builds::is_ignored(def.file)
                || builds::is_ignored(from) && def.file.directory() == from.directory())
    };
    match &Vec::from_iter(candidates.filter(is_visible))[..] {
        [only] => Some(*only),
        several => several
            .iter()
            .copied()
            .min_by_key(|def| (def.file != from, builds::distance(def.file, from))),
    }
}

pub fn name<'a>(r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    let file = place.file;
    let in_file = place.chain().find_map(|place| r.defined_in(place, query).next());
    r.symbols(in_file.map(Hit::from)).or_else(|| match file.id {
        Some(_) => r.memo_inside(Memo::Name, Module::Frame(file.top()), query, || {
            beyond_file(r, file, query)
        }),
        None => Lookup::Missing,
    })
}

fn beyond_file<'a>(r: &Resolver<'a>, file: &'a Source<'a>, query: Query<'a>) -> Lookup<'a> {
    let siblings = declared(r, file.directory(), query.name)
        .filter(|def| is_package_level(*def) && package_of(def.file) == package_of(file));
    let dot_imports = || {
        let imports = file.facts.imports_named(NameId::NONE).filter(|_| is_exported(query.name));
        Lookup::best(imports.map(|import| r.member(r.value(file, import.target), query)))
    };
    r.symbols(choose(siblings, file).map(Hit::from))
        .or_else(|| import_named(r, file, query.name))
        .or_else(dot_imports)
        .or_else(|| r.in_prelude(query))
        .or_else(|| import_named_otherwise(r, file, query.name))
}

fn directory_of(package: Value<'_>) -> Option<&str> {
    match package {
        Value::Module(Module::Path(directory)) if !directory.starts_with(OUTSIDE) => {
            Some(directory)
        }
        _ => None,
    }
}

/// The import that is given this name, or whose path rightly suggests it.
fn import_named<'a>(r: &Resolver<'a>, file: &'a Source<'a>, name: &str) -> Lookup<'a> {
    let imports =
        file.facts.find_name(name).into_iter().flat_map(|name| file.facts.imports_named(name));
    let mut packages = imports
        .map(|import| (import.flags.has(GUESSED_NAME), r.value(file, import.target)))
        .collect::<Vec<_>>();
    packages
        .sort_by_key(|&(is_suggested, package)| (is_suggested, directory_of(package).is_none()));
    let is_right = |&(is_suggested, package): &(bool, Value<'a>)| {
        !is_suggested || directory_of(package).is_none_or(|directory| is_named(r, directory, name))
    };
    packages
        .into_iter()
        .find(is_right)
        .map_or(Lookup::Missing, |(_, package)| Lookup::Other(package))
}

/// The import whose package has this name although its path suggests another.
fn import_named_otherwise<'a>(r: &Resolver<'a>, file: &'a Source<'a>, name: &'a str) -> Lookup<'a> {
    let unnamed = || file.facts.imports().iter().filter(|import| import.flags.has(GUESSED_NAME));
    let package = |import: &crate::facts::Import| r.aside(|| r.value(file, import.target));
    let ours = unnamed().find(|import| {
        directory_of(package(import)).is_some_and(|directory| is_named(r, directory, name))
    });
    // Go rejects an unused import, so one whose suggested name is never mentioned goes by another.
    let outside = || {
        unnamed().find(|import| {
            directory_of(package(import)).is_none()
                && !is_exported(name)
                && !file.facts.is_posted(Posting::Mentions, file.facts.name(import.name))
        })
    };
    ours.or_else(outside)
        .map_or(Lookup::Missing, |import| Lookup::Other(r.value(file, import.target)))
}

/// `package.Name`.
pub fn member<'a>(r: &Resolver<'a>, path: &'a str, query: Query<'a>) -> Lookup<'a> {
    if let Some(outside) = path.strip_prefix(OUTSIDE) {
        let stub = r.text(&format!("{}_{}", outside.replace('/', "_"), query.name));
        let foreign = || Lookup::Other(r.foreign(r.text(&format!("{outside}.{}", query.name))));
        let real = || {
            modules::installed(r, query.from, outside)
                .map_or(Lookup::Missing, |it| member(r, it, query))
        };
        let stub = || r.in_prelude(Query { name: stub, ..query });
        let found =
            if r.enters_dependencies() { real().or_else(stub) } else { stub().or_else(real) };
        return found.or_else(foreign);
    }
    let is_importable = |def: &Def<'a>| {
        is_package_level(*def) && !(is_test(def.file) && package_of(def.file).ends_with("_test"))
    };
    r.symbols(
        choose(declared(r, path, query.name).filter(is_importable), query.from).map(Hit::from),
    )
}

/// The declarations of one symbol that build constraints choose between, the commonest platform's first.
pub fn twins<'a>(r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
    let is_optional =
        |file: &Source<'a>| builds::platforms(file).is_some() && !builds::is_ignored(file);
    if !is_optional(def.file) {
        return vec![def];
    }
    let query = Query { name: def.name(), space: crate::facts::Space::Any, from: def.file };
    if let Some(owner) = def.parent().filter(|owner| owner.kind().is_nominal()) {
        return r
            .variants(owner)
            .filter_map(|twin| r.defined_in(twin.members()?, query).next())
            .collect();
    }
    let receiver = |def| extension_of(def).map(Def::name);
    let is_twin = |other: &Def<'a>| {
        is_optional(other.file)
            && package_of(other.file) == package_of(def.file)
            && receiver(*other) == receiver(def)
    };
    let mut twins: Vec<_> = declared(r, def.file.directory(), def.name()).filter(is_twin).collect();
    twins.sort_by_key(|twin| builds::platforms(twin.file).map(u32::trailing_zeros));
    if twins.contains(&def) { twins } else { vec![def] }
}
