//! The workspaces that a server holds open. None lies outside the roots that it serves.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::tools::PROJECT_PATH;
use crate::error::{Error, Result};
use crate::index::{Progress, ViewOptions, Workspace};

pub(super) struct Project {
    pub workspace: Workspace,
    /// Of the indexing that runs now, whichever call started it: the others wait for the same work.
    progress: Mutex<Option<Progress>>,
}

impl Project {
    fn new(workspace: Workspace) -> Arc<Self> {
        Arc::new(Self { workspace, progress: Mutex::default() })
    }

    pub fn note(&self, progress: Progress) {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) =
            (progress.done < progress.total).then_some(progress);
    }

    pub fn progress(&self) -> Option<Progress> {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Projects {
    /// The first answers the calls that name none.
    roots: Vec<Arc<Project>>,
    /// By directory: subdirectories and the repositories nested in the roots.
    others: Mutex<FxHashMap<PathBuf, Arc<Project>>>,
}

impl Projects {
    /// With no `roots`, it serves the repository around `directory`.
    pub fn open(directory: &Path, roots: &[PathBuf]) -> Result<Self> {
        let mut opened = Vec::new();
        for root in roots {
            let (root, workspace) = (directory.join(root), Workspace::open(&directory.join(root))?);
            // The graph of a repository tells of all its files, so a part of one cannot be a boundary.
            if root.canonicalize().is_ok_and(|root| root != workspace.root()) {
                let top = workspace.root().display();
                return Err(Error::new(format!("{} is only a part of the repository {top}", root.display()))
                    .hint(format!("serve the whole of it with --root {top}")));
            }
            opened.push(workspace);
        }
        if roots.is_empty() {
            let here = Workspace::open(directory)?;
            opened.push(Workspace::open(here.root())?.governed_like(&here));
        }
        let roots = opened.into_iter().map(|workspace| Project::new(workspace.watching())).collect();
        Ok(Self { roots, others: Mutex::default() })
    }

    pub fn roots(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.roots.iter().map(|project| project.workspace.root())
    }

    /// Some clients start servers in the home directory or in `/`, so only a repository is indexed unasked.
    pub fn index_in_background(&self, worked: Sender<()>) {
        let mut projects = self.roots.clone();
        projects.retain(|project| project.workspace.root().join(".git").exists());
        std::thread::spawn(move || {
            for project in projects {
                let options =
                    ViewOptions { progress: Some(&|progress| project.note(progress)), ..ViewOptions::default() };
                // The first call meets the same failure, and has a client to tell.
                project.workspace.with_view(&options, |_| Ok(())).ok();
            }
            worked.send(()).ok();
        });
    }

    pub fn project(&self, project_path: Option<Value>) -> Result<Arc<Project>> {
        let typed = match project_path {
            None => return Ok(Arc::clone(&self.roots[0])),
            Some(Value::String(path)) => path,
            Some(other) => return Err(Error::new(format!("`{PROJECT_PATH}` must be a string, not {other}"))),
        };
        let (root, path) = self.locate(&typed)?;
        let directory = root.workspace.root().join(&path);
        if let Some(served) = self.roots.iter().find(|served| served.workspace.root() == directory) {
            return Ok(Arc::clone(served));
        }
        let mut others = self.others.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(project) = others.get(&directory) {
            return Ok(Arc::clone(project));
        }
        let workspace = Workspace::open(&directory)?.governed_like(&root.workspace);
        // A nested repository may be configured to have its worktree anywhere.
        if !workspace.root().starts_with(root.workspace.root()) {
            return Err(Error::new(format!("the worktree of {path} is outside the served root")));
        }
        Ok(Arc::clone(others.entry(directory).or_insert(Project::new(workspace))))
    }

    /// The root that holds a directory, and the path from there. A root also answers to its own name.
    fn locate(&self, typed: &str) -> Result<(&Arc<Project>, String)> {
        let mut namesakes = self.roots.iter().filter(|root| root.workspace.root().file_name() == Some(typed.as_ref()));
        if let (Some(root), None, true) = (namesakes.next(), namesakes.next(), self.roots.len() > 1) {
            return Ok((root, String::new()));
        }
        let inside = |root: &'_ Arc<Project>| {
            root.workspace.confine(typed).ok().filter(|path| root.workspace.is_directory(path))
        };
        self.roots.iter().find_map(|root| Some((root, inside(root)?))).ok_or_else(|| {
            let error = Error::new(format!("{typed:?} names no one directory, or is outside the served roots"));
            self.roots().fold(error, |error, root| error.hint(format!("served: {}", root.display())))
        })
    }
}
