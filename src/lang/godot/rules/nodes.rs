//! What stands at a path in the tree of a scene.

use super::{Memo, members, modules};
use crate::facts::{ProblemKind, SymbolKind};
use crate::resolve::*;

/// The path of a scene's root.
pub const ROOT: &str = ".";

/// The parameters of a node: its script, the scene that it is an instance of, and its class in the engine.
pub const SCRIPT: &str = "script";
pub const INSTANCE: &str = "instance";
pub const CLASS: &str = "class";

/// A script that more nodes have serves too many layouts to say what its paths mean.
const MAX_ATTACHMENTS: usize = 64;

/// Scenes that attach the script with this file name or uid.
pub fn attachment_key(script: &str) -> String {
    format!("attaches:{script}")
}

/// `None` if it leaves the scene.
pub fn follow(node: &str, relative: &str) -> Option<String> {
    let path = paths::follow(if node == ROOT { "" } else { node }, relative)
        .filter(|_| !relative.starts_with('/'))?;
    Some(if path.is_empty() { ROOT.to_owned() } else { path })
}

fn part<'a>(r: &Resolver<'a>, node: Def<'a>, name: &str) -> Option<Value<'a>> {
    let part = node.parameters().iter().find(|part| node.file.facts.name(part.name) == name)?;
    Some(r.value(node.file, part.value))
}

fn declared<'a>(scene: &'a Source<'a>, path: &str) -> Option<Def<'a>> {
    scene.defs_named(path).find(|def| def.kind() == SymbolKind::Variable)
}

/// The object at `path`. It is `Nothing` if the scene has none there.
pub fn at<'a>(r: &Resolver<'a>, scene: &'a Source<'a>, path: &str) -> Value<'a> {
    // What could not be read may have given any node another script.
    if scene.facts.problems().iter().any(|problem| problem.kind == ProblemKind::Syntax) {
        return Value::Unknown;
    }
    let found = r.memo(Key::text(Memo::Node, scene.path, r.text(path)), || {
        let own = |name| part(r, declared(scene, path)?, name);
        Lookup::Other(match (own(SCRIPT), own(CLASS)) {
            (Some(Value::Nothing), _) => members::without_script(r, "Node"),
            (Some(script), _) => r.instance(script),
            (None, Some(Value::Text(class))) => members::without_script(r, class),
            _ => in_instance(r, scene, path),
        })
    });
    r.value_of(found)
}

/// A node that the nearest instance at or above it brings along.
fn in_instance<'a>(r: &Resolver<'a>, scene: &'a Source<'a>, path: &str) -> Value<'a> {
    let path = if path == ROOT { "" } else { path };
    let found = paths::ancestors(path).find_map(|above| {
        let instance =
            part(r, declared(scene, if above.is_empty() { ROOT } else { above })?, INSTANCE)?;
        let Value::Module(Module::Frame(inner)) = instance else { return Some(Value::Unknown) };
        Some(at(r, inner.file, &follow(ROOT, paths::below(path, above)?)?))
            .filter(|&node| node != Value::Nothing)
    });
    found.unwrap_or(Value::Nothing)
}

/// The object that the engine makes of a script or a scene.
pub fn instantiate<'a>(r: &Resolver<'a>, resource: Value<'a>) -> Value<'a> {
    r.map_choices(resource, |resource| match resource {
        Value::Module(Module::Frame(scene)) => at(r, scene.file, ROOT),
        _ => r.instance(resource),
    })
}

/// The nodes of all scenes that have this script.
fn attachments<'a>(r: &Resolver<'a>, class: Def<'a>) -> impl Iterator<Item = Def<'a>> + Clone {
    r.memo_defs(Key::symbol(Memo::Attachments, class), move || {
        let names =
            [paths::file_name(class.file.path)].into_iter().chain(modules::uid_of(r, class.file));
        let mut scenes: Vec<_> =
            names.flat_map(|name| modules::posted(r, &attachment_key(name), class.file)).collect();
        scenes.sort_by_key(|scene| scene.path);
        scenes.dedup();
        let script = r.type_of(Value::Object(class, &[]));
        let nodes =
            scenes.into_iter().flat_map(|scene| scene.facts.symbols().map(|(id, _)| scene.def(id)));
        nodes
            .filter(|&node| part(r, node, SCRIPT) == Some(script))
            .take(MAX_ATTACHMENTS + 1)
            .collect()
    })
}

/// What `path` leads to from an object, if all the scenes that have its script agree.
pub fn from_object<'a>(
    r: &Resolver<'a>,
    object: Value<'a>,
    path: &str,
    from: &'a Source<'a>,
) -> Value<'a> {
    r.infer();
    if let Some(name) = path.strip_prefix("/root/") {
        return r.value_of(modules::autoload(r, name, from));
    }
    let (Value::Object(class, _) | Value::Parameter(class)) = object else { return Value::Unknown };
    let nodes = attachments(r, class);
    if nodes.clone().count() > MAX_ATTACHMENTS {
        return Value::Unknown;
    }
    let reached = nodes.map(|node| {
        let scene = node.file;
        let target = match path.starts_with('%').then(|| path.split_once('/').unwrap_or((path, "")))
        {
            Some((unique, rest)) => {
                scene.facts.setting(unique).and_then(|start| follow(start, rest))
            }
            None => follow(node.name(), path),
        };
        target.map_or(Value::Unknown, |target| at(r, scene, &target))
    });
    let mut found = reached.filter(|&node| node != Value::Nothing);
    found.next().filter(|&first| found.all(|other| other == first)).unwrap_or(Value::Unknown)
}
