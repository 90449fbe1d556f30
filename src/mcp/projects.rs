//! The workspaces that a server holds open. None lies outside its roots, their worktrees and the folders that its client offers.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::agent::PROJECT_PATH;
use crate::disk::canonical;
use crate::error::{Error, Result};
use crate::index::{Progress, View, ViewOptions, Workspace};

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
    /// Whether the user has named them, and so wants nothing else served.
    are_named: bool,
    /// Other worktrees, subdirectories and nested repositories.
    others: Mutex<FxHashMap<PlaceKey, Arc<Project>>>,
}

/// The directory and the worktree of a [`Place`].
type PlaceKey = (PathBuf, Option<PathBuf>);

impl Projects {
    /// With no `roots`, it serves the repository around `directory`.
    pub fn open(directory: &Path, roots: &[PathBuf]) -> Result<Self> {
        let mut opened = Vec::new();
        for root in roots {
            let (root, workspace) = (directory.join(root), Workspace::open(&directory.join(root))?);
            // The graph of a repository tells of all its files, so a part of one cannot be a boundary.
            if canonical(&root).is_ok_and(|root| root != workspace.root()) {
                let top = workspace.root().display();
                return Err(Error::new(format!(
                    "{} is only a part of the repository {top}",
                    root.display()
                ))
                .hint(format!("serve the whole of it with --root {top}")));
            }
            opened.push(workspace);
        }
        if roots.is_empty() {
            let here = Workspace::open(directory)?;
            opened.push(Workspace::open(here.root())?.governed_like(&here));
        }
        let are_named = !roots.is_empty();
        let roots =
            opened.into_iter().map(|workspace| Project::new(workspace.watching())).collect();
        Ok(Self { roots, are_named, others: Mutex::default() })
    }

    pub fn roots(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.roots.iter().map(|project| project.workspace.root())
    }

    /// Some clients start servers in the home directory or in `/`, so only a repository is indexed unasked.
    fn repositories(&self) -> Vec<Arc<Project>> {
        let is_repository = |it: &&Arc<Project>| it.workspace.root().join(".git").exists();
        self.roots.iter().filter(is_repository).cloned().collect()
    }

    /// Each call does a piece of what the first `ask` would wait for, and tells whether more is left.
    pub fn preparation(&self) -> impl FnMut() -> bool + Send + use<> {
        let projects = self.repositories();
        move || {
            // On a thread of its own, so that a call never queues behind it.
            let Ok(alone) = rayon::ThreadPoolBuilder::new().num_threads(1).build() else {
                return false;
            };
            projects.iter().any(|project| {
                let prepare = |view: &View| alone.install(|| view.prepare_words());
                project.workspace.with_view(&ViewOptions::default(), prepare).unwrap_or(false)
            })
        }
    }

    pub fn index_in_background(&self, worked: Sender<()>) {
        let projects = self.repositories();
        std::thread::spawn(move || {
            for project in projects {
                let options = ViewOptions {
                    progress: Some(&|progress| project.note(progress)),
                    ..ViewOptions::default()
                };
                // The first call meets the same failure, and has a client to tell.
                project.workspace.with_view(&options, |_| Ok(())).ok();
            }
            worked.send(()).ok();
        });
    }

    /// The project that a call is for, and a warning if the caller may mean another worktree.
    ///
    /// An agent can move into a worktree while its server stays where it started, and no call tells of that.
    pub fn project(&self, project_path: Option<Value>) -> Result<(Arc<Project>, Option<String>)> {
        let typed = match project_path {
            None => {
                return Ok((
                    Arc::clone(&self.roots[0]),
                    worktree_warning(&self.roots[0].workspace),
                ));
            }
            Some(Value::String(path)) => path,
            Some(other) => {
                return Err(Error::new(format!("`{PROJECT_PATH}` must be a string, not {other}")));
            }
        };
        let place = self.locate(&typed)?;

        // A relative path starts at the served root, wherever the agent is.
        let is_unsure = place.worktree.is_none() && Path::new(&typed).is_relative();
        let warning = is_unsure.then(|| worktree_warning(&place.served.workspace)).flatten();
        Ok((self.project_at(place)?, warning))
    }

    /// The path, if it is worth asking the client whether it works there.
    pub fn may_be_offered<'p>(&self, project_path: Option<&'p Value>) -> Option<&'p Path> {
        project_path?.as_str().map(Path::new).filter(|path| path.is_absolute() && !self.are_named)
    }

    /// `None` unless all of a repository at `path` lies in one of the client's folders, and no scope holds the agent here.
    /// A plain directory could hold repositories, whose own scopes would not be seen.
    pub fn offered(&self, path: &Path, folders: &[PathBuf]) -> Option<Arc<Project>> {
        let is_offered = |path: &Path| folders.iter().any(|folder| path.starts_with(folder));
        let is_in_git = |path: &Path| path.iter().any(|name| name.eq_ignore_ascii_case(".git"));
        let directory = canonical(path).ok().filter(|it| is_offered(it) && !is_in_git(it))?;

        let workspace = Workspace::open(&directory).ok().filter(|it| is_offered(it.root()))?;
        let is_free = matches!(self.roots[0].workspace.scoped(), Ok(None));
        if !is_free || workspace.repository().is_err() {
            return None;
        }

        let project = || Project::new(workspace.watching());
        let mut others = self.others.lock().unwrap_or_else(PoisonError::into_inner);
        Some(Arc::clone(others.entry((directory, None)).or_insert_with(project)))
    }

    fn project_at(&self, Place { served, worktree, directory }: Place<'_>) -> Result<Arc<Project>> {
        if let Some(root) = self.roots.iter().find(|root| root.workspace.root() == directory) {
            return Ok(Arc::clone(root));
        }

        // Worktrees come and go, and one may take the place of a plain directory.
        let mut others = self.others.lock().unwrap_or_else(PoisonError::into_inner);
        others.retain(|(directory, _), _| directory.is_dir());
        let key = (directory, worktree);
        if let Some(project) = others.get(&key) {
            return Ok(Arc::clone(project));
        }

        let ((directory, worktree), served) = (&key, &served.workspace);
        let workspace = Workspace::open(directory)?;
        // A nested repository may be configured to have its worktree anywhere.
        if !workspace.root().starts_with(worktree.as_deref().unwrap_or(served.root())) {
            return Err(Error::new(format!(
                "the worktree of {} is outside the served root",
                directory.display()
            )));
        }

        let workspace = match worktree {
            Some(worktree) if worktree == directory => {
                workspace.beside(served, worktree).watching()
            }
            Some(worktree) => workspace.beside(served, worktree),
            None => workspace.governed_like(served),
        };
        Ok(Arc::clone(others.entry(key).or_insert(Project::new(workspace))))
    }

    /// A root also answers to its own name.
    fn locate(&self, typed: &str) -> Result<Place<'_>> {
        let mut namesakes = self
            .roots
            .iter()
            .filter(|root| root.workspace.root().file_name() == Some(typed.as_ref()));
        if let (Some(served), None, true) =
            (namesakes.next(), namesakes.next(), self.roots.len() > 1)
        {
            return Ok(Place {
                served,
                worktree: None,
                directory: served.workspace.root().to_owned(),
            });
        }

        let mut places = self
            .roots
            .iter()
            .filter_map(|root| in_other_worktree(root, typed).or_else(|| inside(root, typed)));
        places.next().ok_or_else(|| {
            let error = Error::new(format!(
                "{typed:?} names no one directory, or is outside the served roots"
            ));
            self.roots().fold(error, |error, root| {
                error.hint(format!("served, with its worktrees: {}", root.display()))
            })
        })
    }
}

/// A directory that may be asked about.
struct Place<'p> {
    served: &'p Project,
    /// The root of the worktree around it, unless that is the served one.
    worktree: Option<PathBuf>,
    directory: PathBuf,
}

fn inside<'p>(served: &'p Project, typed: &str) -> Option<Place<'p>> {
    let path =
        served.workspace.confine(typed).ok().filter(|path| served.workspace.is_directory(path))?;
    Some(Place { served, worktree: None, directory: served.workspace.root().join(path) })
}

fn in_other_worktree<'p>(served: &'p Project, typed: &str) -> Option<Place<'p>> {
    let root = served.workspace.root();
    let directory = canonical(&root.join(typed)).ok().filter(|directory| directory.is_dir())?;

    // Worktrees may lie in each other, and the innermost counts.
    let worktrees = served.workspace.other_worktrees().into_iter().chain([root.to_owned()]);
    let worktree = worktrees
        .filter(|it| directory.starts_with(it))
        .max()
        .filter(|innermost| innermost != root)?;

    let is_in_git = directory
        .strip_prefix(&worktree)
        .ok()?
        .iter()
        .any(|name| name.eq_ignore_ascii_case(".git"));
    (!is_in_git).then_some(Place { served, worktree: Some(worktree), directory })
}

fn worktree_warning(served: &Workspace) -> Option<String> {
    let root = served.root().display();
    (!served.other_worktrees().is_empty())
        .then(|| format!("this is the worktree {root}; if you work in another, pass its full path as {PROJECT_PATH}"))
}
