//! Keeps a repository open for reading its settings and refs, since opening one costs as much as a small query.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use crate::error::Result;
use crate::git::Repository;
use crate::index::scan::stamp::Stamp;

pub enum Opened {
    /// For one question, during which nothing is expected to change the settings.
    Once(Option<Arc<Repository>>),
    /// Anew whenever it is asked for.
    Anew(Mutex<Option<Kept>>),
}

pub struct Kept {
    repository: Arc<Repository>,
    /// See [`Repository::footing`]. A file that is not there has no stamp.
    footing: Vec<(PathBuf, Option<Stamp>)>,
}

fn stamp(path: &Path, now: SystemTime) -> Option<Stamp> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        status => Some(status.map(|status| Stamp::of(&status, now)).unwrap_or_default()),
    }
}

impl Opened {
    /// The repository around `directory`, which is kept.
    pub fn open(&self, directory: &Path) -> Result<Option<Arc<Repository>>> {
        let kept = match self {
            Self::Once(repository) => return Ok(repository.clone()),
            Self::Anew(kept) => kept,
        };

        let now = SystemTime::now();
        let repository = Repository::discover(directory)?.map(Arc::new);
        // Elsewhere git could not delete a pack that is held open.
        let to_keep = repository.clone().filter(|_| cfg!(unix));
        *kept.lock().unwrap_or_else(PoisonError::into_inner) = to_keep.and_then(|repository| {
            let stamped = |path: PathBuf| (path.clone(), stamp(&path, now));
            // A repository may be made in any directory on the way up.
            let nested = directory.ancestors().take_while(|&above| above != repository.root());
            let paths =
                repository.footing()?.into_iter().chain(nested.map(|above| above.join(".git")));
            Some(Kept { footing: paths.map(stamped).collect(), repository })
        });
        Ok(repository)
    }

    /// The one that was opened last, if opening it again would give the same settings.
    pub fn kept(&self) -> Option<Arc<Repository>> {
        let kept = match self {
            Self::Once(repository) => return repository.clone(),
            Self::Anew(kept) => kept.lock().unwrap_or_else(PoisonError::into_inner),
        };

        let now = SystemTime::now();
        let holds = |(path, then): &(PathBuf, Option<Stamp>)| match (*then, stamp(path, now)) {
            (Some(then), Some(now)) => then.vouches_for(now),
            (then, now) => then == now,
        };
        kept.as_ref()
            .filter(|kept| kept.footing.iter().all(holds))
            .map(|kept| Arc::clone(&kept.repository))
    }
}
