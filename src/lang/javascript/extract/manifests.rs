//! What `package.json` and `tsconfig.json` say about where modules are.

use serde_json::Value as Json;

use crate::facts::{Builder, Posting};
use crate::lang::common::manifest;

/// Settings whose key starts so map the pattern behind it to a target.
pub const EXPORT: &str = "export:";
pub const IMPORT: &str = "import:";
pub const PATH: &str = "path:";

/// The same for the one target that TypeScript takes of an installed package.
pub const TYPED: &str = "typed:";

pub const OPTIONAL: &str = "optional";
pub const ENTRY: &str = "entry";
pub const PRIVATE: &str = "private";
pub const DEPENDENCY: &str = "dependency";
/// A dependency that is a folder or another package under a new name, as its name, a space and its version.
pub const REDIRECTED: &str = "redirected";
pub const EXTENDS: &str = "extends";
pub const REFERENCE: &str = "reference";
/// A package whose globals are in sight.
pub const TYPES: &str = "types";
pub const BASE_URL: &str = "baseUrl";

pub fn package_key(name: &str) -> String {
    format!("package:{name}")
}

pub fn read_package(source: &str, facts: &mut Builder) {
    let Some(package) = manifest::json(source, facts) else { return };
    if let Some(name) = package["name"].as_str() {
        facts.post(Posting::Key, &package_key(name));
    }
    for key in ["source", "main", "module", "types", "typings"] {
        add_strings(facts, ENTRY, &package[key]);
    }
    if package["private"] == true {
        facts.setting(PRIVATE, "");
    }
    add_exports(facts, &package["exports"]);
    add_patterns(facts, IMPORT, &package["imports"]);
    add_typed(facts, &package);
    for key in ["peerDependencies", "optionalDependencies"] {
        entries(&package[key]).for_each(|(name, _)| facts.setting(OPTIONAL, name));
    }
    for key in ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"] {
        for (name, version) in entries(&package[key]) {
            facts.setting(DEPENDENCY, name);
            if let Some(version) = version.as_str().filter(|version| is_redirection(version)) {
                facts.setting(REDIRECTED, &format!("{name} {version}"));
            }
        }
    }
}

fn add_exports(facts: &mut Builder, exports: &Json) {
    if entries(exports).any(|(key, _)| key.starts_with('.')) {
        add_patterns(facts, EXPORT, exports);
    } else {
        add_strings(facts, &format!("{EXPORT}."), exports);
    }
}

fn add_typed(facts: &mut Builder, package: &Json) {
    let exports = &package["exports"];
    let subpaths = entries(exports).filter(|(key, _)| key.starts_with('.'));
    for (subpath, target) in subpaths.map(|(key, it)| (key.as_str(), it)).chain([(".", exports)]) {
        chosen(target).inspect(|target| facts.setting(&format!("{TYPED}{subpath}"), target));
    }
    for key in ["types", "typings", "main"] {
        add_strings(facts, &format!("{TYPED}."), &package[key]);
    }
}

/// The target under the conditions of an `import` in TypeScript.
fn chosen(target: &Json) -> Option<&str> {
    match target {
        Json::String(path) => Some(path),
        Json::Array(fallbacks) => fallbacks.iter().find_map(chosen),
        _ => ["types", "import", "default", "node", "require"]
            .iter()
            .find_map(|it| chosen(target.get(it)?)),
    }
}

pub const DENO_FILES: [&str; 3] = ["deno.json", "deno.jsonc", "import_map.json"];

/// An import map is read as the `paths` of a configuration, and as dependencies where it leads to a registry.
pub fn read_deno(source: &str, facts: &mut Builder) {
    let Some(config) = manifest::json(source, facts) else { return };
    if let Some(name) = config["name"].as_str() {
        facts.post(Posting::Key, &package_key(name));
    }
    add_exports(facts, &config["exports"]);

    for (name, target) in entries(&config["imports"]) {
        let (target, rest) =
            (target.as_str().unwrap_or(""), if name.ends_with('/') { "*" } else { "" });
        if target.starts_with('.') {
            facts.setting(&format!("{PATH}{name}{rest}"), &format!("{target}{rest}"));
        } else {
            facts.setting(DEPENDENCY, name.trim_end_matches('/'));
        }
    }
}

fn is_redirection(version: &str) -> bool {
    ["workspace:", "file:", "link:", "portal:", "npm:", "."]
        .iter()
        .any(|start| version.starts_with(start))
}

pub fn read_config(source: &str, facts: &mut Builder) {
    let Some(config) = manifest::json(source, facts) else { return };
    add_strings(facts, EXTENDS, &config["extends"]);
    for reference in config["references"].as_array().into_iter().flatten() {
        add_strings(facts, REFERENCE, &reference["path"]);
    }
    add_strings(facts, TYPES, &config["compilerOptions"]["types"]);
    add_strings(facts, BASE_URL, &config["compilerOptions"]["baseUrl"]);
    add_patterns(facts, PATH, &config["compilerOptions"]["paths"]);
}

fn entries(object: &Json) -> impl Iterator<Item = (&String, &Json)> {
    object.as_object().into_iter().flatten()
}

fn add_patterns(facts: &mut Builder, prefix: &str, patterns: &Json) {
    entries(patterns)
        .for_each(|(pattern, targets)| add_strings(facts, &format!("{prefix}{pattern}"), targets));
}

/// Every string inside `value`: all conditions of an export lead to the same source.
fn add_strings(facts: &mut Builder, key: &str, value: &Json) {
    match value {
        Json::String(text) => facts.setting(key, text),
        Json::Array(items) => items.iter().for_each(|item| add_strings(facts, key, item)),
        _ => entries(value).for_each(|(_, item)| add_strings(facts, key, item)),
    }
}
