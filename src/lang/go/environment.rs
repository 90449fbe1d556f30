//! The module cache at the versions of `go.mod`, and `GOROOT`.

use super::rules::modules::{REPLACE, VERSION};
use crate::lang::common::ecosystem::{Ecosystem, Environment, Project};
use crate::resolve::{Root, paths};

pub struct Go;

pub const STANDARD: &str = "standard";

/// A note: the path by which a module is imported, which is not its own if it replaces another.
const IMPORTED_AS: &str = "imported as";

impl Ecosystem for Go {
    fn family(&self) -> &'static str {
        "go"
    }

    fn find(&self, project: &Project<'_>) -> Environment {
        let mut environment = Environment::default();
        if project.manifests.is_empty() {
            return environment;
        }

        let of_path = || {
            let path = project.variable_or_home("GOPATH", "go")?;
            project.disk.real(&paths::join(&path, "pkg/mod"))
        };
        let cache = project.variable("GOMODCACHE").or_else(of_path);
        let is_vendored = project.disk.has(&paths::join(project.folder, "vendor"));
        let local = project.values_of(REPLACE);

        for (imported, name, version) in required(project) {
            let folder =
                cache.as_ref().map(|it| format!("{it}/{}@{}", escaped(name), escaped(version)));
            // A manifest could climb out of the cache.
            let folder = folder.filter(|it| !it.contains("..") && project.disk.has(it));
            match folder {
                _ if is_vendored
                    || local.iter().any(|it| it.split(' ').next() == Some(imported)) => {}
                Some(folder) => environment.roots.push(Root {
                    folder,
                    name: name.to_owned(),
                    version: version.to_owned(),
                    notes: vec![(IMPORTED_AS.to_owned(), imported.to_owned())],
                    ..Root::default()
                }),
                None => environment.missing.push(name.to_owned()),
            }
        }
        environment.places.extend(cache.filter(|_| !environment.roots.is_empty()));

        let standard = standard_library(project);
        environment.places.extend(standard.as_ref().map(|root| root.folder.clone()));
        environment.roots.extend(standard);
        environment
    }
}

/// Each module's import path, with the module and the version that stand in for it.
fn required<'p>(project: &'p Project<'_>) -> Vec<(&'p str, &'p str, &'p str)> {
    let mut required = std::collections::BTreeMap::new();
    for words in project.values_of(VERSION).into_iter().map(|it| Vec::from_iter(it.split(' '))) {
        match words[..] {
            [module, version] => _ = required.entry(module).or_insert((module, version)),
            [module, other, version] => _ = required.insert(module, (other, version)),
            _ => {}
        }
    }
    required.into_iter().map(|(imported, (name, version))| (imported, name, version)).collect()
}

/// The cache must work where file names ignore case.
fn escaped(text: &str) -> String {
    let letter = |it: char| {
        if it.is_ascii_uppercase() {
            format!("!{}", it.to_ascii_lowercase())
        } else {
            it.to_string()
        }
    };
    text.chars().map(letter).collect()
}

fn standard_library(project: &Project<'_>) -> Option<Root> {
    let beside_program = || {
        let path = std::env::var_os("PATH")?;
        let programs = std::env::split_paths(&path)
            .map(|it| it.join(format!("go{}", std::env::consts::EXE_SUFFIX)));
        let program =
            programs.filter(|it| it.is_file()).find_map(|it| project.disk.real(it.to_str()?))?;
        Some(paths::parent(paths::parent(&program)).to_owned())
    };
    let home = if std::env::var_os("GOROOT").is_some() {
        project.variable("GOROOT")
    } else {
        beside_program()
    }?;

    let folder = project
        .disk
        .real(&paths::join(&home, "src"))
        .filter(|it| project.disk.has(&paths::join(it, "runtime")))?;
    let version = project.disk.read(&paths::join(&home, "VERSION")).unwrap_or_default();
    let version = version.lines().next().unwrap_or("").trim_start_matches("go").to_owned();
    Some(Root { kind: STANDARD, folder, name: "go".to_owned(), version, ..Root::default() })
}
