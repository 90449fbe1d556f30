//! `Cargo.toml`: which crate a name at the start of a path means.

use toml_edit::Item;

use super::Memo;
use crate::facts::{Builder, Facts, Posting};
use crate::lang::common::manifest::{self, toml_at, toml_entries};
use crate::resolve::{Key, Module, Resolver, Source, Value, paths};

const FILE: &str = "Cargo.toml";

/// Settings of the package.
const PACKAGE: &str = "package";
const LIBRARY_NAME: &str = "library name";
const LIBRARY_PATH: &str = "library path";
const FIRST_EDITION: &str = "edition 2015";
/// A setting of a manifest that is the root of a workspace.
const WORKSPACE: &str = "workspace";

/// A table of dependencies. Each entry is a setting under the table's name and its own, whose value
/// says where it comes from.
const DEPENDENCY: &str = "dependency";
const SHARED: &str = "shared";
const PATCH: &str = "patch";

const FROM_PATH: &str = "path ";
const FROM_REGISTRY: &str = "package ";
const FROM_WORKSPACE: &str = "workspace";

fn as_identifier(name: &str) -> String {
    name.replace('-', "_")
}

/// The key of the manifest whose package or library has this name.
fn crate_key(name: &str) -> String {
    format!("crate:{name}")
}

pub fn read(source: &str, facts: &mut Builder) {
    let Some(document) = manifest::toml(source, facts) else { return };
    let root = document.as_item();
    let text = |path: &[&str]| toml_at(root, path).and_then(Item::as_str);
    if let Some(package) = text(&["package", "name"]).map(as_identifier) {
        let library = text(&["lib", "name"]).unwrap_or(&package);
        facts.setting(PACKAGE, &package);
        facts.setting(LIBRARY_NAME, library);
        facts.setting(LIBRARY_PATH, text(&["lib", "path"]).unwrap_or("src/lib.rs"));
        facts.post(Posting::Key, &crate_key(&package));
        facts.post(Posting::Key, &crate_key(library));
        if toml_at(root, &["package", "edition"])
            .is_none_or(|edition| edition.as_str() == Some("2015"))
        {
            facts.setting(FIRST_EDITION, "");
        }
    }
    if root.get("workspace").is_some() {
        facts.setting(WORKSPACE, "");
    }
    for holder in toml_entries(root.get("target")).map(|(_, target)| target).chain([root]) {
        for table in ["dependencies", "dev-dependencies", "build-dependencies"] {
            read_dependencies(facts, DEPENDENCY, holder.get(table));
        }
    }
    read_dependencies(facts, SHARED, toml_at(root, &["workspace", "dependencies"]));
    toml_entries(root.get("patch"))
        .for_each(|(_, registry)| read_dependencies(facts, PATCH, Some(registry)));
}

fn read_dependencies(facts: &mut Builder, table: &str, dependencies: Option<&Item>) {
    for (name, dependency) in toml_entries(dependencies) {
        let text = |key| dependency.get(key).and_then(Item::as_str);
        let origin = match text("path") {
            Some(path) => format!("{FROM_PATH}{path}"),
            None if dependency.get("workspace").is_some() => FROM_WORKSPACE.to_owned(),
            None => format!("{FROM_REGISTRY}{}", as_identifier(text("package").unwrap_or(name))),
        };
        facts.setting(&format!("{table} {}", as_identifier(name)), &origin);
    }
}

/// The dependencies that are given by a path, each with its name.
pub fn paths_of(manifest: &Facts) -> impl Iterator<Item = (&str, &str)> {
    manifest
        .settings()
        .filter_map(|(key, origin)| Some((key.split_once(' ')?.1, origin.strip_prefix(FROM_PATH)?)))
}

/// The root of the installed crate that a package knows by a name.
pub fn installed<'a>(
    r: &Resolver<'a>,
    manifest: &'a Source<'a>,
    name: &str,
) -> Option<&'a Source<'a>> {
    let origin = manifest.facts.setting(&format!("{DEPENDENCY} {name}")).unwrap_or("");
    let package = origin.strip_prefix(FROM_REGISTRY).unwrap_or(name);
    let mut versions: Vec<_> = r
        .installed_roots(manifest)
        .iter()
        .filter(|it| as_identifier(&it.name) == package)
        .collect();

    let own = manifest.facts.setting(PACKAGE).unwrap_or("");
    if versions.len() > 1 {
        versions.retain(|root| root.notes.iter().any(|(_, needer)| as_identifier(needer) == own));
    }
    let [root] = versions[..] else { return None };
    library(r, r.source_at(&paths::join(&root.folder, FILE))?)
}

pub fn manifest_of<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> Option<&'a Source<'a>> {
    file.id.and_then(|_| r.nearest_file(file.directory(), FILE))
}

pub fn library<'a>(r: &Resolver<'a>, manifest: &'a Source<'a>) -> Option<&'a Source<'a>> {
    r.source_at(&paths::follow(
        manifest.directory(),
        manifest.facts.setting(LIBRARY_PATH).unwrap_or("src/lib.rs"),
    )?)
}

/// Whether the paths of `use` start at the root of the crate.
pub fn is_first_edition<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> bool {
    manifest_of(r, file).is_some_and(|manifest| manifest.facts.setting(FIRST_EDITION).is_some())
}

/// The crate that the package around `from` knows by this name, its own library included.
pub fn crate_named<'a>(r: &Resolver<'a>, from: &'a Source<'a>, name: &'a str) -> Option<Value<'a>> {
    let manifest = manifest_of(r, from)?;
    let found = r.memo_value(Key::text(Memo::Crate, manifest.path, name), || {
        let provider = match manifest.facts.setting(&format!("{DEPENDENCY} {name}")) {
            Some(_) if manifest.is_installed() => None,
            Some(_) => provider(r, manifest, DEPENDENCY, name),
            None if manifest.facts.setting(LIBRARY_NAME) == Some(name) => Some(manifest),
            None => match by_library_name(r, manifest, name) {
                None => return Value::Unknown,
                found => found,
            },
        };
        match provider.and_then(|provider| library(r, provider)) {
            Some(root) => Value::Module(Module::Frame(root.top())),
            None if manifest.is_ours()
                && (provider.is_some() || may_lead_back(r, manifest, name)) =>
            {
                Value::Unfollowed
            }
            None => installed(r, manifest, name)
                .map_or_else(|| r.foreign(name), |root| Value::Module(Module::Frame(root.top()))),
        }
    });
    found.known()
}

/// Whether the package of one file is that of the other, or may depend on it at any depth.
pub fn may_depend_on<'a>(r: &Resolver<'a>, from: &'a Source<'a>, to: &'a Source<'a>) -> bool {
    let Some((own, wanted)) = manifest_of(r, from).zip(manifest_of(r, to)) else { return true };
    let (mut found, mut next) = (vec![own], 0);

    while let Some(&manifest) = found.get(next) {
        next += 1;
        let keys = manifest.facts.settings().filter_map(|(key, _)| key.split_once(' '));
        for (_, name) in keys.filter(|&(table, _)| table == DEPENDENCY) {
            match provider(r, manifest, DEPENDENCY, name) {
                Some(needed) if !found.contains(&needed) => found.push(needed),
                None if may_lead_back(r, manifest, name) => return true,
                _ => {}
            }
        }
    }
    found.contains(&wanted)
}

/// Whether a dependency whose manifest was not found may still be part of the repository.
fn may_lead_back<'a>(r: &Resolver<'a>, manifest: &'a Source<'a>, name: &str) -> bool {
    let origin = manifest.facts.setting(&format!("{DEPENDENCY} {name}")).unwrap_or("");
    match origin.strip_prefix(FROM_PATH) {
        Some(path) => paths::follow(manifest.directory(), path).is_some(),
        None => {
            let package = origin.strip_prefix(FROM_REGISTRY).unwrap_or(name);
            r.posted(Posting::Key, &crate_key(package), manifest).any(|other| other != manifest)
        }
    }
}

/// A dependency whose library is not called like its package.
fn by_library_name<'a>(
    r: &Resolver<'a>,
    manifest: &'a Source<'a>,
    name: &'a str,
) -> Option<&'a Source<'a>> {
    r.posted(Posting::Key, &crate_key(name), manifest).find(|&other| {
        other
            .facts
            .setting(PACKAGE)
            .is_some_and(|package| provider(r, manifest, DEPENDENCY, package) == Some(other))
    })
}

/// The manifest of the repository that an entry of a table leads to.
fn provider<'a>(
    r: &Resolver<'a>,
    manifest: &'a Source<'a>,
    table: &str,
    name: &str,
) -> Option<&'a Source<'a>> {
    let origin = manifest.facts.setting(&format!("{table} {name}"))?;
    if let Some(path) = origin.strip_prefix(FROM_PATH) {
        return r.source_at(&paths::join(&paths::follow(manifest.directory(), path)?, FILE));
    }
    let mut above = paths::ancestors(manifest.directory())
        .filter_map(|above| r.source_at(&paths::join(above, FILE)));
    let root = above.find(|above| above.facts.setting(WORKSPACE).is_some()).unwrap_or(manifest);
    match (origin.strip_prefix(FROM_REGISTRY), table) {
        (None, DEPENDENCY) => provider(r, root, SHARED, name),
        (None, _) | (_, PATCH) => None,
        (Some(package), _) => {
            provider(r, root, PATCH, package).or_else(|| published_from_here(r, manifest, package))
        }
    }
}

/// The repository's only package of the name that a registry is asked for, unless it is the one
/// that asks, which then wants another release of itself.
fn published_from_here<'a>(
    r: &Resolver<'a>,
    manifest: &'a Source<'a>,
    package: &str,
) -> Option<&'a Source<'a>> {
    let mut namesakes = r.posted(Posting::Key, &crate_key(package), manifest);
    let only = namesakes.next().filter(|&found| found != manifest && namesakes.next().is_none())?;
    r.infer();
    Some(only)
}
