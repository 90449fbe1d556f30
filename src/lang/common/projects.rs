//! Which files can see each other, where a build is made of projects that depend on one another.
//!
//! A project is a folder with a manifest, and holds the files below it that no deeper project holds.

use crate::facts::{Builder, Posting};
use crate::resolve::*;

/// The name by which other projects ask for this one. Its folder's name serves too.
pub const NAME: &str = "name";
/// A dependency, by its name.
pub const NEEDS_NAME: &str = "needs";
/// A dependency, by the path from this manifest to its manifest.
pub const NEEDS_PATH: &str = "needs path";
/// The manifest lists every project whose files this one can see.
pub const IS_COMPLETE: &str = "complete";
/// The name of a file that adds to the manifests below it. Unless it is complete too, they are not.
pub const INHERITS: &str = "inherits";

/// How one file's project stands to another's, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    None,
    /// The manifests do not say.
    Unknown,
    Dependency,
    Same,
}

fn key(family: &str) -> String {
    format!("project:{family}")
}

/// Marks the manifest that is being read as the root of a project.
pub fn declare(facts: &mut Builder, family: &str) {
    facts.post(Posting::Key, &key(family));
}

pub fn as_value<'a>(manifest: &'a Source<'a>) -> Value<'a> {
    Value::Module(Module::Frame(manifest.top()))
}

pub fn as_sources<'a>(values: &'a [Value<'a>]) -> impl Iterator<Item = &'a Source<'a>> + Clone {
    values.iter().filter_map(|value| match value {
        Value::Module(Module::Frame(place)) => Some(place.file),
        _ => None,
    })
}

/// The manifests of the project that holds a file. They share one folder.
pub fn manifests<'a>(
    r: &Resolver<'a>,
    file: &'a Source<'a>,
) -> impl Iterator<Item = &'a Source<'a>> + Clone + use<'a> {
    let (family, directory) = (file.rules.traits().family, file.directory());
    as_sources(r.memo_values(Key::text(Memo::Project, family, directory), || {
        let root = |manifest: &FileId| paths::parent(r.files.path(*manifest));
        let mut above = r.files.posted(Posting::Key, &key(family));
        above.retain(|manifest| paths::below(directory, root(manifest)).is_some());
        let nearest = above.iter().map(root).max();
        above
            .iter()
            .filter(|manifest| Some(root(manifest)) == nearest)
            .filter_map(|&id| r.source(id))
            .map(as_value)
            .collect()
    }))
}

/// The folder of the project that holds a file.
pub fn root<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> Option<&'a str> {
    manifests(r, file).next().map(Source::directory)
}

pub fn reach<'a>(r: &Resolver<'a>, from: &'a Source<'a>, to: &'a Source<'a>) -> Reach {
    let (Some(own), Some(other)) = (root(r, from), root(r, to)) else {
        let is_neighbour = root(r, from) == root(r, to) && from.directory() == to.directory();
        return if is_neighbour { Reach::Same } else { Reach::Unknown };
    };
    if own == other {
        return Reach::Same;
    }
    let needed = r
        .memo_values(Key::text(Memo::Dependencies, from.rules.traits().family, own), || {
            dependencies(r, from)
        });
    if as_sources(needed).any(|manifest| manifest.directory() == other) {
        Reach::Dependency
    } else if needed.contains(&Value::Unknown) {
        Reach::Unknown
    } else {
        Reach::None
    }
}

/// The manifests that a file's project depends on, transitively, with `Unknown` if there may be more.
fn dependencies<'a>(r: &Resolver<'a>, from: &'a Source<'a>) -> Vec<Value<'a>> {
    let (mut found, mut next, mut is_complete) = (manifests(r, from).collect::<Vec<_>>(), 0, true);
    let key = key(from.rules.traits().family);
    while let Some(&manifest) = found.get(next) {
        next += 1;
        let inherited = manifest
            .facts
            .values_of(INHERITS)
            .filter_map(|name| r.nearest_file(manifest.directory(), name));
        is_complete &=
            inherited.chain([manifest]).all(|file| file.facts.setting(IS_COMPLETE).is_some());
        let mut needed = Vec::new();
        for path in manifest.facts.values_of(NEEDS_PATH) {
            let project =
                paths::follow(manifest.directory(), path).and_then(|path| r.source_at(&path));
            is_complete &= project.is_some();
            needed.extend(project);
        }
        for name in manifest.facts.values_of(NEEDS_NAME) {
            let answers = |project: &&Source<'_>| {
                project.facts.setting(NAME).unwrap_or(paths::file_name(project.directory())) == name
            };
            needed.extend(r.posted(Posting::Key, &key, from).filter(answers));
        }
        for project in needed {
            if !found.contains(&project) {
                found.push(project);
            }
        }
    }
    found.into_iter().map(as_value).chain((!is_complete).then_some(Value::Unknown)).collect()
}

crate::resolve::memos! {
    Dependencies,
    Project,
}
