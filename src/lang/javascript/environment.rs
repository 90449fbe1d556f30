//! `node_modules`, as npm and pnpm lay it out.

use serde_json::Value as Json;

use super::extract::manifests::{DEPENDENCY, OPTIONAL, REDIRECTED};
use super::rules::specifiers::package_name;
use crate::lang::common::ecosystem::{Disk, Ecosystem, Environment, Package, Project};
use crate::resolve::{Root, paths};

pub struct Node;

pub const MODULES: &str = "node_modules";

impl Ecosystem for Node {
    fn family(&self) -> &'static str {
        "javascript"
    }

    fn find(&self, project: &Project<'_>) -> Environment {
        let named = project.named.filter(|it| paths::file_name(it) == MODULES).map(str::to_owned);
        let own = project.folders().filter_map(|folder| project.own(&paths::join(folder, MODULES)));
        let places: Vec<_> = named.into_iter().chain(own).collect();

        let local = project.values_of(REDIRECTED);
        let excused: Vec<_> = local
            .iter()
            .filter_map(|it| it.split(' ').next())
            .chain(project.values_of(OPTIONAL))
            .collect();
        let is_there = |name: &&str| {
            excused.contains(name)
                || places.iter().any(|it| project.disk.has(&paths::join(it, name)))
        };
        let missing = project.values_of(DEPENDENCY).into_iter().filter(|name| !is_there(name));
        Environment {
            missing: missing.map(str::to_owned).collect(),
            roots: places.iter().map(|it| Root { folder: it.clone(), ..Root::default() }).collect(),
            places,
        }
    }

    fn package_at(&self, disk: &dyn Disk, _: &Root, path: &str) -> Option<Package> {
        let folder = package_folder(path)?;
        let manifest = disk.read(&paths::join(folder, "package.json"));
        let manifest: Option<Json> = manifest.and_then(|text| serde_json::from_str(&text).ok());
        Some(Package {
            name: folder.rsplit_once("/node_modules/")?.1.to_owned(),
            version: manifest
                .as_ref()
                .and_then(|it| it["version"].as_str())
                .unwrap_or("")
                .to_owned(),
            folder: folder.to_owned(),
        })
    }

    fn folders_of(&self, disk: &dyn Disk, root: &Root, name: &str) -> Vec<String> {
        // Another version lies in pnpm's store, or inside the package that needs it.
        let store = paths::join(&root.folder, ".pnpm");
        let start = format!("{}@", name.replace('/', "+"));
        let (stored, others) = (disk.names(&store), disk.names(&root.folder));
        let stored =
            stored.iter().filter(|it| it.starts_with(&start)).map(|it| paths::join(&store, it));
        let holders = stored.chain(others.iter().map(|it| paths::join(&root.folder, it)));

        let nested = holders.map(|holder| format!("{holder}/{MODULES}/{name}"));
        [paths::join(&root.folder, name)].into_iter().chain(nested).collect()
    }
}

/// The folder of the package in which an installed file lies.
pub fn package_folder(path: &str) -> Option<&str> {
    let (_, inside) = path.rsplit_once("/node_modules/")?;
    Some(&path[..path.len() - inside.len() + package_name(inside).len()])
}
