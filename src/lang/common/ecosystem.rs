//! Where a language's package manager puts things. Nothing is run to find that out.

use std::sync::Arc;

use crate::facts::Facts;
use crate::resolve::{Root, paths};

/// Remembers what it was asked, so that an install is noticed. Paths are absolute.
pub trait Disk: Sync {
    /// Sorted, and empty for what is no directory.
    fn names(&self, directory: &str) -> Arc<[String]>;

    fn read(&self, file: &str) -> Option<String>;

    /// Without symlinks. `None` if there is nothing.
    fn real(&self, path: &str) -> Option<String>;

    /// Whether the file may have come with the repository, and so says nothing of what its user wants.
    fn may_be_committed(&self, file: &str) -> bool;

    fn has(&self, path: &str) -> bool {
        let name = paths::file_name(path);
        self.names(paths::parent(path)).binary_search_by(|it| it.as_str().cmp(name)).is_ok()
    }
}

/// A folder of the repository that has a manifest, or its root.
pub struct Project<'p> {
    pub disk: &'p dyn Disk,
    pub folder: &'p str,
    pub repository: &'p str,
    /// Those of this language in the folder.
    pub manifests: &'p [&'p Facts],
    /// The environment that the user's setting names.
    pub named: Option<&'p str>,
}

impl Project<'_> {
    /// Its folder and those above it, as far as the root of the repository.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        paths::ancestors(self.folder).take_while(|it| paths::below(it, self.repository).is_some())
    }

    /// The real path of something in the repository, unless a symlink leads out of that.
    pub fn own(&self, path: &str) -> Option<String> {
        self.disk.real(path).filter(|real| paths::below(real, self.repository).is_some())
    }

    /// The real path of what one of the user's variables names.
    pub fn variable(&self, name: &str) -> Option<String> {
        self.disk.real(&std::env::var(name).ok()?)
    }

    /// The same, or else of a folder in the user's home.
    pub fn variable_or_home(&self, name: &str, in_home: &str) -> Option<String> {
        let usual = || self.disk.real(std::env::home_dir()?.join(in_home).to_str()?);
        self.variable(name).or_else(usual)
    }

    pub fn values_of(&self, key: &str) -> Vec<&str> {
        self.manifests.iter().flat_map(|manifest| manifest.values_of(key)).collect()
    }
}

#[derive(Default)]
pub struct Environment {
    pub roots: Vec<Root>,
    /// The folders to tell the user of.
    pub places: Vec<String>,
    /// What is declared and not installed.
    pub missing: Vec<String>,
}

pub struct Package {
    pub name: String,
    pub version: String,
    pub folder: String,
}

pub trait Ecosystem: Sync {
    fn family(&self) -> &'static str;

    fn find(&self, project: &Project<'_>) -> Environment;

    /// The package of a file, in a root that holds many.
    fn package_at(&self, _: &dyn Disk, _: &Root, _path: &str) -> Option<Package> {
        None
    }

    /// The folders of such a root in which the package of this name may lie.
    fn folders_of(&self, _: &dyn Disk, root: &Root, _name: &str) -> Vec<String> {
        vec![root.folder.clone()]
    }
}
