//! The aliases that the configuration of Vite, webpack or Babel defines.
//!
//! A configuration is a program, which is not run: a target is taken to be its strings, joined.

use crate::facts::{Builder, Posting};
use crate::lang::common::manifest;
use crate::lang::javascript::{Kind, Node};
use crate::resolve::{Resolver, Source, paths};

/// Starts a setting's key, before the alias. The value is the strings of its target, joined by slashes.
const ALIAS: &str = "alias:";

/// Reads `alias: { name: target }` and `alias: [{ find: name, replacement: target }]`.
pub fn read(root: Node<'_>, facts: &mut Builder) {
    let is_table = |pair: &Node<'_>| pair.is(Kind::Pair) && key_of(*pair) == "alias";
    for table in root.descendants().filter(is_table).filter_map(Node::last) {
        for entry in table.children() {
            let value_of =
                |key| entry.children().find(|&pair| key_of(pair) == key).and_then(Node::last);
            let (name, target) = match entry.kind() {
                Kind::Pair => (key_of(entry), entry.last()),
                _ => (value_of("find").map_or("", unquoted), value_of("replacement")),
            };
            note(facts, name.trim_end_matches(['$', '/']), target);
        }
    }
}

/// The aliases among the options of Babel's plugins.
pub fn read_babel(source: &str, facts: &mut Builder) {
    let Some(config) = manifest::json(source, facts) else { return };
    let plugins = config["plugins"].as_array().into_iter().flatten();
    for (name, target) in plugins.filter_map(|plugin| plugin[1]["alias"].as_object()).flatten() {
        facts.post(Posting::Key, &key(name));
        facts.setting(&key(name), target.as_str().unwrap_or(""));
    }
}

fn note(facts: &mut Builder, name: &str, target: Option<Node<'_>>) {
    let strings =
        target.into_iter().flat_map(Node::descendants).filter(|node| node.is(Kind::String));
    let pieces: Vec<_> = strings.map(unquoted).collect();
    if !name.is_empty() && !pieces.is_empty() {
        facts.post(Posting::Key, &key(name));
        facts.setting(&key(name), &pieces.join("/"));
    }
}

fn key(name: &str) -> String {
    format!("{ALIAS}{name}")
}

fn key_of(pair: Node<'_>) -> &str {
    pair.first().map_or("", unquoted)
}

fn unquoted(node: Node<'_>) -> &str {
    node.text().trim_matches(['"', '\''])
}

/// The paths from the root that aliases may turn a specifier into, each with whether its
/// configuration is that of the importer's package.
pub fn paths_for<'a>(
    r: &Resolver<'a>,
    from: &'a Source<'a>,
    specifier: &str,
) -> Vec<(String, bool)> {
    let mut found = Vec::new();
    for name in paths::ancestors(specifier).filter(|name| !name.is_empty()) {
        let (key, rest) = (key(name), &specifier[name.len()..]);
        for config in r.posted(Posting::Key, &key, from) {
            let package =
                r.nearest_file(config.directory(), "package.json").map_or("", Source::directory);
            for target in config.facts.values_of(&key) {
                let starts = [config.directory(), package].into_iter();
                let is_own = paths::below(from.path, package).is_some();
                let paths =
                    starts.filter_map(|start| paths::follow(start, &[target, rest].concat()));
                found.extend(paths.map(|path| (path, is_own)));
            }
        }
    }
    found
}
