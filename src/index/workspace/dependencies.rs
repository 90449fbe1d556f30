//! What a view knows of the installed dependencies.

use std::sync::Arc;

use serde::Serialize;

use super::view::View;
use crate::index::installed::{Dependencies, Projects};
use crate::lang::ECOSYSTEMS;
use crate::lang::common::ecosystem::Environment;
use crate::resolve::{FileId, Files, Installed, Root, paths};
use crate::scope::Tier;

/// What was found for one language.
#[derive(Serialize)]
pub struct Installation {
    pub language: &'static str,
    pub environments: Vec<String>,
    /// Declared and not installed.
    pub missing: Vec<String>,
}

impl View {
    fn environments(&self, ecosystem: usize) -> &[(String, Environment)] {
        self.dependencies().environments(ecosystem, || {
            let (whole, mut projects) = (self.unscoped(), Projects::new());
            for file in whole.manifests() {
                let is_own = whole.dialect(file).family() == ECOSYSTEMS[ecosystem].family();
                let facts = whole.facts(file).filter(|_| is_own);
                facts.inspect(|&it| {
                    projects.entry(paths::parent(whole.path(file))).or_default().push(it)
                });
            }
            projects
        })
    }

    /// The manifests, whatever the scope.
    pub fn manifests(&self) -> Vec<FileId> {
        let mut files = self.unscoped().files();
        files.retain(|&file| self.dialect(file).is_manifest());
        files
    }

    /// The positions of the ecosystems of which the repository has a file.
    fn ecosystems(&self) -> impl Iterator<Item = usize> {
        let files = if self.dependencies().is_on() { self.unscoped().files() } else { Vec::new() };
        let is_used = move |&index: &usize| {
            files.iter().any(|&file| self.dialect(file).family() == ECOSYSTEMS[index].family())
        };
        (0..ECOSYSTEMS.len()).filter(is_used)
    }

    /// `None` if the setting turns them off.
    pub fn installations(&self) -> Option<Vec<Installation>> {
        let of_language = |index: usize| {
            let shown = self.environments(index).iter().filter(|(folder, _)| {
                folder.is_empty() || self.tier_at(&format!("{folder}/")) >= Tier::ReadOnly
            });
            let (mut environments, mut missing) = (Vec::new(), Vec::new());
            for (_, environment) in shown {
                let places = environment.places.iter();
                environments.extend(
                    places.map(|it| self.dependencies().relative(it).unwrap_or(it).to_owned()),
                );
                // A manifest's contents are not for a scope to give away.
                missing.extend(environment.missing.iter().filter(|_| !self.is_scoped()).cloned());
            }
            for list in [&mut environments, &mut missing] {
                list.sort();
                list.dedup();
            }
            Installation { language: ECOSYSTEMS[index].family(), environments, missing }
        };

        let all = self.ecosystems().map(of_language);
        let notable = all.filter(|it| !it.environments.is_empty() || !it.missing.is_empty());
        self.dependencies().is_on().then(|| notable.collect())
    }

    /// Changes with every install. `None` while one is going on.
    pub(in crate::index) fn digest_of_installed(&self) -> Option<Vec<(&str, u64)>> {
        let environments = self.ecosystems().flat_map(|index| self.environments(index));
        let roots = environments.flat_map(|(_, it)| &it.roots).chain(self.submodule_roots());
        roots.map(|it| Some((it.folder.as_str(), Dependencies::digest_of(&it.folder)?))).collect()
    }

    /// The installed file that an answer calls so, if the scope shows it.
    pub fn find_installed(&self, label: &str) -> Option<FileId> {
        let of_submodule = || self.open(&self.in_submodule(label)?);
        let of_package = || {
            self.ecosystems().for_each(|index| _ = self.environments(index));
            self.dependencies().labelled(label)
        };

        self.installed()?;
        let found = if label.contains('@') { of_package() } else { None };
        found.or_else(of_submodule).filter(|&file| self.is_readable(file))
    }

    fn submodule_roots(&self) -> &[Root] {
        self.dependencies().submodules(|| self.submodules())
    }
}

impl Installed for View {
    fn roots(&self, family: &str, path: &str) -> &[Root] {
        let Some(ecosystem) = ECOSYSTEMS.iter().position(|it| it.family() == family) else {
            return &[];
        };
        let all = self.environments(ecosystem);
        let holds_it = |root: &Root| paths::below(path, &root.folder).is_some();
        let own = self.dependencies().relative(path).unwrap_or(path);

        let holding =
            all.iter().find(|(_, it)| paths::is_absolute(path) && it.roots.iter().any(holds_it));
        let found = holding.or_else(|| all.iter().rfind(|(it, _)| paths::below(own, it).is_some()));
        found.map_or(&[], |(_, environment)| &environment.roots)
    }

    fn open(&self, path: &str) -> Option<FileId> {
        let is_read = |&file: &FileId| {
            self.dependencies().facts(file).problems().iter().all(|it| !it.kind.skips_file())
        };
        self.dependencies().open(path).filter(is_read)
    }

    fn holds(&self, path: &str, text: &str) -> bool {
        let source = self.dependencies().open(path).map(|it| &self.dependencies().file(it).source);
        source.is_some_and(|source| memchr::memmem::find(source, text.as_bytes()).is_some())
    }

    fn directory(&self, path: &str) -> Option<String> {
        self.dependencies().confined(path, None).filter(|real| !self.names(real).is_empty())
    }

    fn names(&self, directory: &str) -> Arc<[String]> {
        let real = self.dependencies().confined(directory, None);
        real.map(|real| self.dependencies().disk().names(&real)).unwrap_or_default()
    }

    fn real_path(&self, file: FileId) -> &str {
        &self.dependencies().file(file).path
    }

    fn in_submodule(&self, path: &str) -> Option<String> {
        let mut roots = self.submodule_roots().iter().peekable();
        roots.peek()?;
        let path = self.dependencies().absolute(path);
        roots.any(|root| paths::below(&path, &root.folder).is_some()).then_some(path)
    }

    fn is_for_worktree(&self) -> bool {
        self.is_of_worktree()
    }
}
