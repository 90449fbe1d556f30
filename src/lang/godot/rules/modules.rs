//! Projects: their autoloads, their global classes, and the paths of their resources.

use crate::facts::{
    Builder, ExprId, Extent, Flags, FrameId, Posting, ProblemKind, Role, Space, SymbolKind,
};
use crate::lang::common::projects;
use crate::lang::godot::extract::sections::{Document, unquoted};
use crate::lang::godot::{Literal, ORIGIN, Operator};
use crate::resolve::*;

pub const FILE_NAME: &str = "project.godot";

const UID: &str = "uid://";

/// A specifier may be a uid and a path, which are tried in that order.
pub const ALTERNATIVES: &str = "\n";

pub fn read(source: &str, facts: &mut Builder) {
    let document = Document::parse(source, facts, ProblemKind::Manifest);
    let autoloads = document.sections.iter().filter(|section| section.kind == "autoload");
    for &(name, value) in autoloads.flat_map(|section| &section.properties) {
        let path = document.literal(unquoted(value).trim_start_matches('*'));
        facts.setting(crate::facts::keys::AUTOLOAD, &format!("{name}={}", path.text));
        let mut extent = Extent::at(document.literal(name).at);
        extent.signature_hash = xxhash_rust::xxh3::xxh3_64(value.as_bytes()) as u32;
        let id = facts.define(FrameId::FILE, name, SymbolKind::Variable, extent);
        facts.within = id;
        let resource = refer_to_resource(facts, path, path.text, Role::Implicit);
        facts.attribute_to(ORIGIN, resource);
        let node = facts.operation(Operator::Instantiate, &[resource]);
        facts.set_value(id, node);
        // The engine makes the node whether or not any script names it.
        facts.flag(id, Flags::IMPLICIT);
    }
}

pub fn declare_uid(facts: &mut Builder, uid: &str) {
    if uid.starts_with(UID) {
        facts.setting(UID, uid);
        facts.post(Posting::Key, uid);
    }
}

/// What loading `specifier` gives. A script is referred to by the name of its file, which `path` ends with.
pub fn refer_to_resource(
    facts: &mut Builder,
    path: Literal<'_>,
    specifier: &str,
    role: Role,
) -> ExprId {
    let name = path.after(path.text.len() - paths::file_name(path.text).len());
    let file = facts.module(specifier);
    let resource = facts.member(file, name.text, Space::Type);
    if paths::has_extension(name.text, &["gd"]) {
        let written = facts.intern(name.text);
        facts.refer(written, name.at, resource, role);
    }
    resource
}

pub fn manifest<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> Option<&'a Source<'a>> {
    r.nearest_file(file.directory(), FILE_NAME)
}

/// The files of `from`'s project that are posted under `key`.
pub fn posted<'a>(r: &Resolver<'a>, key: &str, from: &'a Source<'a>) -> Vec<&'a Source<'a>> {
    r.posted(Posting::Key, key, from)
        .filter(|file| manifest(r, file) == manifest(r, from))
        .collect()
}

/// The uid of a script, which a file beside it holds.
pub fn uid_of<'a>(r: &Resolver<'a>, script: &'a Source<'a>) -> Option<&'a str> {
    r.source_at(&format!("{}.uid", script.path))?.facts.setting(UID)
}

pub fn find<'a>(r: &Resolver<'a>, from: &'a Source<'a>, specifier: &'a str) -> Value<'a> {
    let file = specifier.split(ALTERNATIVES).find_map(|path| {
        if path.starts_with(UID) {
            // A file that was copied outside the editor shares its uid.
            let [only] = posted(r, path, from)[..] else { return None };
            return r.source_at(paths::without_ending(only.path, ".uid").unwrap_or(only.path));
        }
        let at = |directory: &str, path: &str| r.source_at(&paths::follow(directory, path)?);
        match (path.strip_prefix("res://"), manifest(r, from)) {
            (Some(path), Some(project)) => at(project.directory(), path),
            // An add-on is often published without a project around it.
            (Some(path), None) => {
                paths::ancestors(from.directory()).find_map(|root| at(root, path))
            }
            (None, _) => at(from.directory(), path),
        }
    });
    file.map_or(Value::Unknown, projects::as_value)
}

/// Files that say `class_name` with this name.
pub fn class_key(name: &str) -> String {
    format!("class_name:{name}")
}

pub fn autoload<'a>(r: &Resolver<'a>, name: &str, from: &'a Source<'a>) -> Lookup<'a> {
    r.symbols(
        manifest(r, from).into_iter().flat_map(|project| project.defs_named(name)).map(Hit::from),
    )
}

/// A class or an autoload that every script of the project sees.
pub fn global<'a>(r: &Resolver<'a>, query: Query<'a>) -> Lookup<'a> {
    match posted(r, &class_key(query.name), query.from)[..] {
        [] => autoload(r, query.name, query.from),
        [script] => r.symbols(super::members::of_script(script).map(Hit::from)),
        _ => Lookup::Unknown,
    }
}
