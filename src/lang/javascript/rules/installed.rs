//! Installed packages as TypeScript sees them: their declarations, `@types`, and its own `lib` files.

use super::Memo;
use super::modules::{ambient_name, global_key};
use super::specifiers::{self, Finder, package_name};
use crate::facts::{FrameKind, Posting};
use crate::lang::javascript::environment::MODULES;
use crate::lang::javascript::extract::manifests::{TYPED, TYPES};
use crate::resolve::*;

const DECLARATIONS: [&str; 3] = [".d.ts", ".d.mts", ".d.cts"];

pub fn module<'a>(r: &Resolver<'a>, from: &'a Source<'a>, specifier: &str) -> Option<Value<'a>> {
    if r.installed_roots(from).is_empty() {
        return None;
    }

    let entry = |package: &str, subpath: &str| entry(r, &folder(r, from, package)?, subpath, from);
    let file = if specifiers::is_of_node(specifier) {
        entry("@types/node", &format!("./{}", specifier.trim_start_matches("node:")))?
    } else {
        let name = package_name(specifier);
        let subpath = format!(".{}", &specifier[name.len()..]);
        let types = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
        let own = entry(name, &subpath);
        own.filter(|file| super::modules::is_typed(file))
            .or_else(|| entry(&types, &subpath))
            .or(own)?
    };

    let ambient = file.defs_named(&ambient_name(specifier)).find_map(Def::members);
    let is_whole =
        specifiers::is_of_node(specifier) || file.facts.setting(super::modules::SCRIPT).is_some();
    Some(Value::Module(Module::Frame(ambient.filter(|_| is_whole).unwrap_or(file.top()))))
}

/// An installed file looks in the `node_modules` above itself, which is how pnpm gives it its own versions.
fn folder<'a>(r: &Resolver<'a>, from: &Source<'a>, package: &str) -> Option<String> {
    let above = paths::ancestors(from.directory()).filter(|_| from.is_installed());
    let above =
        above.take_while(|it| it.contains(MODULES)).map(|folder| match paths::file_name(folder) {
            MODULES => folder.to_owned(),
            _ => paths::join(folder, MODULES),
        });
    let roots = r.installed_roots(from).iter().map(|root| root.folder.clone());
    above.chain(roots).find_map(|modules| r.directory_at(&paths::join(&modules, package)))
}

fn entry<'a>(
    r: &Resolver<'a>,
    folder: &str,
    subpath: &str,
    from: &'a Source<'a>,
) -> Option<&'a Source<'a>> {
    let manifest = r.source_at(&paths::join(folder, "package.json"));
    let mut targets =
        manifest.map(|it| specifiers::targets(it, TYPED, subpath)).unwrap_or_default();

    // Before `exports`, a subpath was a folder with a manifest of its own.
    let own = paths::follow(folder, subpath).filter(|_| subpath != ".");
    let nested = own.and_then(|it| r.source_at(&paths::join(&it, "package.json")));
    let nested = nested.into_iter().flat_map(|it| specifiers::targets(it, TYPED, "."));
    targets.extend(nested.map(|it| format!("{subpath}/{it}")));
    targets.push(if subpath == "." { "index" } else { subpath }.to_owned());

    let finder = Finder { r, from, is_typed: true };
    let declared = |target: &String| {
        let stem = target
            .rsplit_once('.')
            .filter(|it| it.1.ends_with("js"))
            .map_or(&target[..], |it| it.0);
        let path = paths::follow(folder, stem)?;
        let is_there = DECLARATIONS.iter().any(|it| {
            target.ends_with(it) || r.source_holding(&format!("{path}{it}"), &[""]).is_some()
        });
        is_there.then(|| finder.module_at(folder, target))?
    };
    targets
        .iter()
        .find_map(declared)
        .or_else(|| targets.iter().find_map(|it| finder.module_at(folder, it)))
}

/// A name of the platform: the language's, the browser's or Node's.
pub fn global<'a>(r: &Resolver<'a>, query: Query<'a>) -> Lookup<'a> {
    if r.installed_roots(query.from).is_empty() {
        return Lookup::Missing;
    }

    let config = r.nearest_file(query.from.directory(), "tsconfig.json").filter(|it| it.is_ours());
    let files = r.memo_values(Key::text(Memo::GlobalFiles, query.from.directory(), ""), || {
        let files = files_of_globals(r, query.from, config);
        files.iter().map(|path| Value::Text(r.text(path))).collect()
    });

    let heads = ["interface", "var", "const", "function", "type", "namespace"]
        .map(|word| format!("{word} {}", query.name));
    let heads = heads.each_ref().map(String::as_str);
    let is_global = |def: &Def<'a>| match def.place().owner() {
        Some(block) => block.name() == "global" && def.place().kind() == FrameKind::Module,
        None => def.place() == def.file.top(),
    };
    let files = files.iter().filter_map(|path| match path {
        Value::Text(path) => r.source_holding(path, &heads),
        _ => None,
    });
    Lookup::first(files.filter(|it| it.facts.is_posted(Posting::Key, &global_key(query.name))).map(
        |file| {
            let named = file.defs_named(query.name).filter(is_global);
            r.symbols(named.filter(|&def| file.rules.accepts(query.space, def)).map(Hit::from))
        },
    ))
}

fn files_of_globals<'a>(
    r: &Resolver<'a>,
    from: &'a Source<'a>,
    config: Option<&'a Source<'a>>,
) -> Vec<String> {
    let library = folder(r, from, "typescript").map(|it| paths::join(&it, "lib"));
    let mut files: Vec<_> = library.iter().flat_map(|it| r.installed_in(it)).collect();
    files.retain(|it| {
        ["lib.es", "lib.dom."].iter().any(|start| paths::file_name(it).starts_with(start))
    });
    // The oldest edition has the declaration, to which the later ones only add.
    files.sort_by_key(|it| (!it.ends_with("lib.es5.d.ts"), !it.ends_with("lib.dom.d.ts")));

    let of_node = folder(r, from, "@types/node");
    let names = ["globals.d.ts", "buffer.d.ts", "process.d.ts"];
    files.extend(of_node.iter().flat_map(|it| names.map(|name| paths::join(it, name))));

    // A package's entry refers to the files beside it, which declare its globals.
    let named =
        config.into_iter().flat_map(|it| it.facts.values_of(TYPES)).filter(|it| *it != "node");
    for package in named.filter_map(|name| module(r, from, name)) {
        let Value::Module(Module::Frame(entry)) = package else { continue };
        files.extend(
            r.installed_in(entry.file.directory()).into_iter().filter(|it| it.ends_with(".d.ts")),
        );
    }
    files
}
