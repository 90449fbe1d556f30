//! Virtual environments, their editable installs, and the standard library of their interpreter.

use serde_json::Value as Json;

use super::rules::dependencies::REQUIRES;
use crate::lang::common::ecosystem::{Disk, Ecosystem, Environment, Package, Project};
use crate::resolve::{Root, paths};

pub struct Python;

const SITE: &str = "site-packages";
const USUAL_NAMES: [&str; 4] = [".venv", "venv", "env", ".env"];
const INFO: &str = ".dist-info";

impl Ecosystem for Python {
    fn family(&self) -> &'static str {
        "python"
    }

    fn find(&self, project: &Project<'_>) -> Environment {
        let is_environment = |folder: &String| !sites(project.disk, folder).is_empty();
        let named = project.named.map(str::to_owned);
        let own =
            project.folders().flat_map(|folder| USUAL_NAMES.map(|it| paths::join(folder, it)));
        let own = own.filter_map(|path| project.own(&path));
        let active =
            ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(|it| project.variable(it));
        let home = named.into_iter().chain(own).chain(active).find(is_environment);

        let mut environment = Environment::default();
        let sites = home.iter().flat_map(|home| sites(project.disk, home)).collect::<Vec<_>>();
        environment
            .roots
            .extend(home.as_ref().and_then(|home| standard_library(project.disk, home)));
        for site in &sites {
            environment.roots.push(Root { kind: SITE, folder: site.clone(), ..Root::default() });
            environment.roots.extend(editable_installs(project, site));
        }

        let installed: Vec<_> = sites
            .iter()
            .flat_map(|it| distributions(project.disk, it))
            .map(|it| normal(&it.name))
            .collect();
        let missing = project
            .values_of(REQUIRES)
            .into_iter()
            .filter(|name| !installed.contains(&normal(name)));
        environment.missing = missing.map(str::to_owned).collect();
        environment.places.extend(home);
        environment
    }

    fn package_at(&self, disk: &dyn Disk, root: &Root, path: &str) -> Option<Package> {
        let inside = paths::below(path, &root.folder)?;
        let top = normal(inside.split(['/', '.']).next()?);
        let lists_it = |package: &Package| {
            let record = disk.read(&format!(
                "{}/{}-{}{INFO}/RECORD",
                root.folder, package.name, package.version
            ));
            record.is_some_and(|it| it.lines().any(|line| line.split(',').next() == Some(inside)))
        };

        // Most are named like their module, and the others' records are read only if none is.
        let mut all = distributions(disk, &root.folder);
        all.sort_by_cached_key(|it| (normal(&it.name) != top, !normal(&it.name).contains(&top)));
        let is_namesake = |package: &Package| normal(&package.name) == top;
        all.into_iter().find(|package| is_namesake(package) || lists_it(package))
    }
}

fn normal(name: &str) -> String {
    name.replace(['-', '_', '.'], "").to_ascii_lowercase()
}

/// The folders such as `lib/python3.13`.
fn libraries(disk: &dyn Disk, prefix: &str) -> Vec<String> {
    let lib = paths::join(prefix, "lib");
    let names = disk.names(&lib);
    let versioned =
        names.iter().filter(|name| name.starts_with("python3") || name.starts_with("pypy3"));
    versioned.map(|name| paths::join(&lib, name)).chain([paths::join(prefix, "Lib")]).collect()
}

fn sites(disk: &dyn Disk, home: &str) -> Vec<String> {
    let sites =
        libraries(disk, home).into_iter().filter_map(|it| disk.real(&paths::join(&it, SITE)));
    let mut sites: Vec<_> = sites.filter(|site| paths::below(site, home).is_some()).collect();
    sites.dedup();
    sites
}

fn distributions(disk: &dyn Disk, site: &str) -> Vec<Package> {
    let package = |folder: &String| {
        let (name, version) = folder.strip_suffix(INFO)?.rsplit_once('-')?;
        Some(Package {
            name: name.to_owned(),
            version: version.to_owned(),
            folder: site.to_owned(),
        })
    };
    disk.names(site).iter().filter_map(package).collect()
}

/// A committed `pyvenv.cfg` could name any folder, so only one that looks like the library counts.
fn standard_library(disk: &dyn Disk, home: &str) -> Option<Root> {
    let settings = disk.read(&paths::join(home, "pyvenv.cfg")).unwrap_or_default();
    let setting = |keys: &[&str]| {
        let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
        pairs
            .find(|(key, _)| keys.contains(&key.trim()))
            .map(|(_, value)| value.trim().replace('\\', "/"))
    };

    let programs = setting(&["home"]).unwrap_or(home.to_owned());
    let own = libraries(disk, home).into_iter().next()?;
    let prefixes = [paths::parent(&programs), &programs];
    let mut folders = prefixes
        .into_iter()
        .flat_map(|prefix| libraries(disk, prefix))
        .filter(|it| paths::file_name(it) == paths::file_name(&own));
    let is_library = |folder: &String| {
        ["os.py", "encodings"].iter().all(|it| disk.has(&paths::join(folder, it)))
    };
    let folder = disk.real(&folders.find(is_library)?)?;

    let of_folder = paths::file_name(&own).trim_start_matches(char::is_alphabetic).to_owned();
    let version = setting(&["version", "version_info"]).unwrap_or(of_folder);
    let version = version.split('.').take(3).collect::<Vec<_>>().join(".");
    Some(Root { folder, name: "python".to_owned(), version, ..Root::default() })
}

/// Those that lie outside the repository. The installer's own record must name the project.
fn editable_installs(project: &Project<'_>, site: &str) -> Vec<Root> {
    let disk = project.disk;
    let names = disk.names(site);
    let hooks: Vec<_> =
        names.iter().filter(|it| it.ends_with(".pth")).map(|it| normal(it)).collect();

    let root = |Package { name, version, .. }| {
        hooks.iter().any(|hook| hook.contains(&normal(&name))).then_some(())?;
        let record = format!("{site}/{name}-{version}{INFO}/direct_url.json");
        let origin: Json = serde_json::from_str(&disk.read(&record)?).ok()?;
        let url = origin["url"].as_str().filter(|_| origin["dir_info"]["editable"] == true)?;
        let folder = disk.real(&paths::of_url(url)?)?;

        let is_project =
            ["pyproject.toml", "setup.py"].iter().any(|it| disk.has(&paths::join(&folder, it)));
        let is_outside = paths::below(&folder, project.repository).is_none();
        let sources =
            disk.real(&paths::join(&folder, "src")).filter(|it| paths::parent(it) == folder);
        (is_project && is_outside && !disk.may_be_committed(&record)).then(|| Root {
            folder: sources.unwrap_or(folder),
            name,
            version,
            ..Root::default()
        })
    };
    distributions(disk, site).into_iter().filter_map(root).collect()
}
