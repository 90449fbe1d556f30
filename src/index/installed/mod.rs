//! The dependencies that are installed for a view, opened as imports lead to them.
//!
//! Invariant: a file is read only if it is source of the root's own language and, with all symlinks
//! followed, lies inside that root. Answers call it `package@version/path`, which is the same on every machine.

pub mod blocks;
mod disk;

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::cache::location::Location;
use crate::facts::Facts;
use crate::git::Repository;
use crate::lang::common::ecosystem::{Disk, Environment, Package, Project};
use crate::lang::{Dialect, ECOSYSTEMS};
use crate::resolve::{FileId, Root, paths};
use blocks::Blocks;
use disk::{Observed, text_of};

pub const SETTING: &str = "codegraph.dependencies";

/// The manifests of one language, by their folder from the root.
pub type Projects<'v> = std::collections::BTreeMap<&'v str, Vec<&'v Facts>>;

/// A source file inside a root.
pub struct File {
    pub path: String,
    pub dialect: Dialect,
    pub source: Vec<u8>,
    block: OnceLock<Vec<u8>>,
    label: OnceLock<String>,
}

pub struct Dependencies {
    disk: Observed,
    blocks: Blocks,
    is_on: bool,
    named: Option<String>,
    /// For each of [`ECOSYSTEMS`], by the folder of a project.
    environments: [OnceLock<Vec<(String, Environment)>>; ECOSYSTEMS.len()],
    submodules: OnceLock<Vec<Root>>,
    files: boxcar::Vec<File>,
    /// By each path that was asked for.
    found: Mutex<FxHashMap<String, Option<FileId>>>,
}

impl Dependencies {
    pub fn new(root: &Path, repository: Option<Arc<Repository>>, location: &Location) -> Self {
        let setting = repository.as_ref().and_then(|repository| repository.setting(SETTING));
        let is_off = matches!(setting.as_deref(), Some("off" | "false" | "no" | "0"));
        let named =
            setting.and_then(|path| text_of(&crate::disk::canonical(&root.join(path)).ok()?));
        let folder = text_of(root);

        let (environments, submodules, files, found) = Default::default();
        Self {
            is_on: !is_off && folder.is_some(),
            disk: Observed::new(folder.unwrap_or_default(), repository),
            blocks: Blocks::at(location),
            named,
            environments,
            submodules,
            files,
            found,
        }
    }

    pub fn is_on(&self) -> bool {
        self.is_on
    }

    pub fn disk(&self) -> &dyn Disk {
        &self.disk
    }

    pub fn is_unchanged(&self) -> bool {
        self.disk.is_unchanged()
    }

    pub fn digest_of(path: &str) -> Option<u64> {
        Observed::digest(path)
    }

    /// `path` starts at the root.
    pub fn absolute(&self, path: &str) -> String {
        paths::join(self.disk.root(), path)
    }

    /// The reverse, for what lies in the repository's folder.
    pub fn relative<'p>(&self, path: &'p str) -> Option<&'p str> {
        paths::below(path, self.disk.root())
    }

    /// A project that has nothing of its own installed uses what the one above it has.
    pub fn environments<'v>(
        &self,
        ecosystem: usize,
        projects: impl FnOnce() -> Projects<'v>,
    ) -> &[(String, Environment)] {
        self.environments[ecosystem].get_or_init(|| {
            let mut projects = projects();
            projects.entry("").or_default();

            let mut found: Vec<(String, Environment)> = Vec::new();
            for (folder, manifests) in projects {
                let mut environment = ECOSYSTEMS[ecosystem].find(&Project {
                    disk: &self.disk,
                    folder: &self.absolute(folder),
                    repository: self.disk.root(),
                    manifests: &manifests,
                    named: self.named.as_deref(),
                });
                if environment.places.is_empty() {
                    let above =
                        found.iter().rfind(|(above, _)| paths::below(folder, above).is_some());
                    environment
                        .roots
                        .extend(above.into_iter().flat_map(|(_, it)| it.roots.clone()));
                }
                found.push((folder.to_owned(), environment));
            }
            found
        })
    }

    pub fn submodules(&self, folders: impl FnOnce() -> Vec<String>) -> &[Root] {
        self.submodules.get_or_init(|| {
            let root = |folder: String| {
                let path = self.absolute(folder.trim_end_matches('/'));
                let folder = self.disk.real(&path).filter(|real| *real == path)?;
                Some(Root { folder, ..Root::default() })
            };
            folders().into_iter().filter_map(root).collect()
        })
    }

    /// The roots of the languages that have been looked for, each with the position of its ecosystem.
    fn roots(&self) -> impl Iterator<Item = (usize, &Root)> {
        self.environments.iter().enumerate().flat_map(|(ecosystem, found)| {
            let roots = found.get().into_iter().flatten().flat_map(|(_, it)| &it.roots);
            roots.map(move |root| (ecosystem, root))
        })
    }

    fn root_of(&self, path: &str, family: Option<&str>) -> Option<(usize, &Root)> {
        let around = self.roots().filter(|(ecosystem, root)| {
            paths::below(path, &root.folder).is_some()
                && family.is_none_or(|it| it == ECOSYSTEMS[*ecosystem].family())
        });
        around.max_by_key(|(_, root)| root.folder.len())
    }

    fn is_inside(&self, path: &str, family: Option<&str>) -> bool {
        let mut submodules = self.submodules.get().into_iter().flatten();
        self.root_of(path, family).is_some()
            || submodules.any(|it| paths::below(path, &it.folder).is_some())
    }

    /// The real path of what lies inside a root, by a path that does too.
    pub fn confined(&self, path: &str, family: Option<&str>) -> Option<String> {
        self.is_inside(path, family)
            .then(|| self.disk.real(path))?
            .filter(|it| self.is_inside(it, family))
    }

    /// Reads a file, and does not parse it yet.
    pub fn open(&self, path: &str) -> Option<FileId> {
        let found = || self.found.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&known) = found().get(path) {
            return known;
        }

        let family = Dialect::of_path(path).map(Dialect::family);
        let file = match family.and_then(|_| self.confined(path, family)) {
            Some(real) if real != path => self.open(&real),
            Some(real) => {
                Dialect::of_path(&real).zip(Observed::bytes(&real)).map(|(dialect, source)| {
                    let (block, label) = Default::default();
                    let index = self.files.push(File { path: real, dialect, source, block, label });
                    FileId(FileId::FIRST_INSTALLED + index as u32)
                })
            }
            None => None,
        };
        *found().entry(path.to_owned()).or_insert(file)
    }

    pub fn file(&self, id: FileId) -> &File {
        &self.files[(id.0 - FileId::FIRST_INSTALLED) as usize]
    }

    pub fn facts(&self, id: FileId) -> &Facts {
        let File { block, dialect, source, .. } = self.file(id);
        let block = block.get_or_init(|| self.blocks.of(*dialect, source));
        // SAFETY: the block is the extractor's own, or `Facts::open` accepted it, and it does not change.
        unsafe { rkyv::access_unchecked::<Facts>(block) }
    }

    fn package_of(&self, path: &str) -> Option<Package> {
        let (ecosystem, root) = self.root_of(path, Dialect::of_path(path).map(Dialect::family))?;
        let Root { name, version, folder, .. } = root.clone();
        let listed =
            name.is_empty().then(|| ECOSYSTEMS[ecosystem].package_at(&self.disk, root, path));
        let name = if name.is_empty() { paths::file_name(&folder).to_owned() } else { name };
        Some(listed.flatten().unwrap_or(Package { name, version, folder }))
    }

    /// What answers call it. A file of a submodule keeps its path.
    pub fn label(&self, id: FileId) -> &str {
        let File { path, label, .. } = self.file(id);
        label.get_or_init(|| match self.package_of(path) {
            Some(Package { name, version, folder }) => {
                format!("{name}@{version}{}", &path[folder.len()..])
            }
            None => self.relative(path).unwrap_or(path).to_owned(),
        })
    }

    /// The reverse of [`Self::label`], among the environments that have been looked for.
    pub fn labelled(&self, label: &str) -> Option<FileId> {
        let at = label.get(1..)?.find('@')? + 1;
        let (name, (_, rest)) = (&label[..at], label[at..].split_once('/')?);

        let folders = self.roots().flat_map(|(ecosystem, root)| match root.name.as_str() {
            "" => ECOSYSTEMS[ecosystem].folders_of(&self.disk, root, name),
            own if own == name => vec![root.folder.clone()],
            _ => Vec::new(),
        });
        let mut files = folders.filter_map(|folder| self.open(&paths::follow(&folder, rest)?));
        files.find(|&file| self.label(file) == label)
    }
}
