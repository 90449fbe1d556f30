//! The workspaces that a server holds open. None lies outside the root that it serves.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::tools::PROJECT_PATH;
use crate::error::{Error, Result};
use crate::index::{ViewOptions, Workspace};

pub(super) struct Projects {
    /// Opened at the root, since answers give paths from there.
    served: Arc<Workspace>,
    /// By directory: subdirectories and the repositories nested in the served one.
    others: Mutex<FxHashMap<PathBuf, Arc<Workspace>>>,
}

impl Projects {
    pub fn open(directory: &Path) -> Result<Self> {
        let served = Workspace::open(Workspace::open(directory)?.root())?.watching();
        Ok(Self { served: Arc::new(served), others: Mutex::default() })
    }

    /// Some clients start servers in the home directory or in `/`, so only a repository is indexed unasked.
    pub fn index_in_background(&self) {
        if self.served.root().join(".git").exists() {
            let workspace = Arc::clone(&self.served);
            // The first call meets the same failure, and has a client to tell.
            std::thread::spawn(move || workspace.with_view(&ViewOptions::default(), |_| Ok(())).ok());
        }
    }

    pub fn workspace(&self, project_path: Option<Value>) -> Result<Arc<Workspace>> {
        let path = match project_path {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(path)) => self.served.confine(&path)?,
            Some(other) => return Err(Error::new(format!("`{PROJECT_PATH}` must be a string, not {other}"))),
        };
        if path.is_empty() {
            return Ok(Arc::clone(&self.served));
        }
        let directory = self.served.root().join(&path);
        let mut others = self.others.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(workspace) = others.get(&directory) {
            return Ok(Arc::clone(workspace));
        }
        let workspace = Arc::new(Workspace::open(&directory)?);
        // A nested repository may be configured to have its worktree anywhere.
        if !workspace.root().starts_with(self.served.root()) {
            return Err(Error::new(format!("the worktree of {path} is outside the served root")));
        }
        others.insert(directory, Arc::clone(&workspace));
        Ok(workspace)
    }
}
