//! Composer's `vendor`.

use serde_json::Value as Json;

use crate::lang::common::ecosystem::{Ecosystem, Environment, Project};
use crate::lang::common::projects::NEEDS_NAME;
use crate::resolve::{Root, paths};

pub struct Composer;

impl Ecosystem for Composer {
    fn family(&self) -> &'static str {
        super::FAMILY
    }

    fn find(&self, project: &Project<'_>) -> Environment {
        let vendor = project.own(&paths::join(project.folder, "vendor"));
        let record =
            vendor.as_ref().and_then(|it| project.own(&paths::join(it, "composer/installed.json")));
        let record: Option<Json> =
            record.and_then(|it| serde_json::from_str(&project.disk.read(&it)?).ok());
        let packages = record.iter().filter_map(|it| it["packages"].as_array()).flatten();
        let roots: Vec<_> =
            packages.filter_map(|package| root(vendor.as_ref()?, package)).collect();

        // A name with no slash is PHP itself or an extension of it.
        let is_missing =
            |name: &&str| name.contains('/') && roots.iter().all(|it| it.name != *name);
        let missing = project.values_of(NEEDS_NAME).into_iter().filter(is_missing);
        Environment {
            missing: missing.map(str::to_owned).collect(),
            places: vendor.filter(|_| !roots.is_empty()).into_iter().collect(),
            roots,
        }
    }
}

/// Its notes are the dotted prefixes of its classes, each with its folder.
fn root(vendor: &str, package: &Json) -> Option<Root> {
    let name = package["name"].as_str().filter(|name| !name.contains(".."))?;
    let mut notes = Vec::new();
    for (prefix, folders) in package["autoload"]["psr-4"].as_object().into_iter().flatten() {
        let folders = folders.as_array().map_or(std::slice::from_ref(folders), Vec::as_slice);
        let folders = folders.iter().filter_map(Json::as_str);
        notes.extend(folders.map(|folder| (prefix.replace('\\', "."), folder.to_owned())));
    }

    let version = package["version"].as_str().unwrap_or("").to_owned();
    Some(Root {
        folder: paths::join(vendor, name),
        name: name.to_owned(),
        version,
        notes,
        ..Root::default()
    })
}
