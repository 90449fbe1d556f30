//! The crates of `Cargo.lock` in Cargo's home or beside the repository, and `rust-src`.

use toml_edit::{DocumentMut, Item, Table};

use super::rules::cargo;
use crate::lang::common::ecosystem::{Disk, Ecosystem, Environment, Project};
use crate::lang::common::manifest::{toml_at, toml_strings};
use crate::resolve::{Root, paths};

pub struct Cargo;

/// The folder that holds `std`, `core` and `alloc`.
pub const STANDARD: &str = "standard";

/// A note: a package that needs this very version, where the lock has several.
const NEEDED_BY: &str = "needed by";

/// How far below the top of a git checkout its crates are looked for.
const CHECKOUT_DEPTH: usize = 2;

impl Ecosystem for Cargo {
    fn family(&self) -> &'static str {
        "rust"
    }

    fn find(&self, project: &Project<'_>) -> Environment {
        let mut environment = Environment::default();
        let beside = project.manifests.iter().flat_map(|manifest| cargo::paths_of(manifest));
        environment
            .roots
            .extend(beside.filter_map(|(name, path)| outside_by_path(project, name, path)));

        // The members of a workspace use the environment of its root, which has the lock.
        let lock = project.own(&paths::join(project.folder, "Cargo.lock"));
        let lock = lock.and_then(|path| project.disk.read(&path)?.parse::<DocumentMut>().ok());
        let packages: Vec<_> = lock
            .iter()
            .filter_map(|it| it.get("package")?.as_array_of_tables())
            .flatten()
            .collect();
        let home = project.variable_or_home("CARGO_HOME", ".cargo");

        for package in &packages {
            let (name, version, source) =
                (text(package, "name"), text(package, "version"), text(package, "source"));
            let folder = home.as_ref().and_then(|home| match source.split_once('+')? {
                ("git", url) => checked_out(project.disk, home, url, name),
                _ => in_registry(project.disk, home, name, version),
            });
            match folder {
                Some(folder) => environment.roots.push(Root {
                    folder,
                    name: name.to_owned(),
                    version: version.to_owned(),
                    notes: needers(&packages, name, version),
                    ..Root::default()
                }),
                // Most of the others are for other platforms, and are never downloaded.
                None if !source.is_empty() && is_needed_by_member(&packages, name) => {
                    environment.missing.push(name.to_owned())
                }
                None => {}
            }
        }
        environment.places.extend(home.filter(|_| lock.is_some() && !environment.roots.is_empty()));

        let standard = lock.and_then(|_| standard_library(project));
        environment.places.extend(standard.as_ref().map(|root| root.folder.clone()));
        environment.roots.extend(standard);
        environment
    }
}

fn text<'t>(package: &'t Table, key: &str) -> &'t str {
    package.get(key).and_then(Item::as_str).unwrap_or("")
}

fn needers(packages: &[&Table], name: &str, version: &str) -> Vec<(String, String)> {
    if packages.iter().filter(|it| text(it, "name") == name).count() < 2 {
        return Vec::new();
    }
    let needs_it = |package: &&&Table| {
        toml_strings(package.get("dependencies"))
            .any(|it| it.split(' ').take(2).eq([name, version]))
    };
    packages
        .iter()
        .filter(needs_it)
        .map(|it| (NEEDED_BY.to_owned(), text(it, "name").to_owned()))
        .collect()
}

fn is_needed_by_member(packages: &[&Table], name: &str) -> bool {
    let members = packages.iter().filter(|package| !package.contains_key("source"));
    members
        .flat_map(|it| toml_strings(it.get("dependencies")))
        .any(|it| it.split(' ').next() == Some(name))
}

fn inside(disk: &dyn Disk, folder: &str) -> Vec<String> {
    disk.names(folder).iter().map(|name| paths::join(folder, name)).collect()
}

fn in_registry(disk: &dyn Disk, home: &str, name: &str, version: &str) -> Option<String> {
    let own = format!("{name}-{version}");
    let mut registries = inside(disk, &paths::join(home, "registry/src")).into_iter();
    registries
        .find(|it| disk.names(it).binary_search(&own).is_ok())
        .map(|it| paths::join(&it, &own))
}

/// `url` ends with `#` and the commit, whose first digits name the checkout.
fn checked_out(disk: &dyn Disk, home: &str, url: &str, name: &str) -> Option<String> {
    let (_, commit) = url.rsplit_once('#')?;
    let repositories = inside(disk, &paths::join(home, "git/checkouts"));
    let mut folders: Vec<_> = repositories.iter().flat_map(|it| inside(disk, it)).collect();
    folders.retain(|checkout| commit.starts_with(paths::file_name(checkout)));

    for _ in 0..=CHECKOUT_DEPTH {
        if let Some(found) = folders.iter().find(|it| version_at(disk, it, name).is_some()) {
            return Some(found.clone());
        }
        folders = folders.iter().flat_map(|it| inside(disk, it)).collect();
    }
    None
}

/// `None` unless the folder holds the package of this name.
fn version_at(disk: &dyn Disk, folder: &str, name: &str) -> Option<String> {
    let manifest: DocumentMut = disk.read(&paths::join(folder, "Cargo.toml"))?.parse().ok()?;
    let text = |key| toml_at(manifest.as_item(), &["package", key]).and_then(Item::as_str);
    let is_it = text("name")?.replace('-', "_") == name.replace('-', "_");
    is_it.then(|| text("version").unwrap_or("0.0.0").to_owned())
}

/// A manifest could name any folder, so only a crate of the declared name counts.
fn outside_by_path(project: &Project<'_>, name: &str, path: &str) -> Option<Root> {
    let path = if paths::is_absolute(path) {
        path.to_owned()
    } else {
        paths::follow(project.folder, path)?
    };
    let is_outside = |path: &String| paths::below(path, project.repository).is_none();
    let folder = Some(path).filter(is_outside).and_then(|it| project.disk.real(&it))?;

    let version = version_at(project.disk, &folder, name)?;
    Some(Root { folder, name: name.to_owned(), version, ..Root::default() })
}

fn standard_library(project: &Project<'_>) -> Option<Root> {
    let of_toolchain = || {
        let home = project.variable_or_home("RUSTUP_HOME", ".rustup")?;
        let setting = |file: &str, keys: &[&str]| {
            let settings: DocumentMut = project.disk.read(file)?.parse().ok()?;
            Some(toml_at(settings.as_item(), keys)?.as_str()?.to_owned())
        };
        let pinned = project.own(&paths::join(project.folder, "rust-toolchain.toml"));
        let pinned = pinned.and_then(|file| setting(&file, &["toolchain", "channel"]));
        let channel = pinned
            .or_else(|| setting(&paths::join(&home, "settings.toml"), &["default_toolchain"]))?;

        let mut toolchains = inside(project.disk, &paths::join(&home, "toolchains")).into_iter();
        let toolchain = toolchains.find(|it| paths::file_name(it).starts_with(&channel))?;
        let folder = project.disk.real(&paths::join(&toolchain, "lib/rustlib/src/rust/library"))?;
        Some((folder, channel.split('-').next()?.to_owned()))
    };
    let named = project.variable("RUST_SRC_PATH").map(|folder| (folder, "src".to_owned()));

    let (folder, version) = named.or_else(of_toolchain)?;
    Some(Root { kind: STANDARD, folder, name: "rust".to_owned(), version, ..Root::default() })
}
