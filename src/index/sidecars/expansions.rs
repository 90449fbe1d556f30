//! The shorthands that renames have written out.
//!
//! `{ sum: total }` does not show whether it was `{ total }` or `{ total: total }`, so only this lets a
//! rename back restore either. Without it the long form stays, which means the same.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::disk::{self, NewFile};
use crate::index::Workspace;
use crate::index::cache::location::{self, Location};

const MOST_KEPT: usize = 5000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Expansion {
    pub path: String,
    pub line: u32,
    /// Where `long` starts.
    pub column: u32,
    pub long: String,
    pub short: String,
    /// The one name of `short`.
    pub name: String,
}

impl Workspace {
    pub fn expansions(&self) -> Vec<Expansion> {
        let bytes = self.expansions_file().and_then(|file| std::fs::read(file).ok());
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn remember_expansions(&self, new: &[Expansion]) {
        let Some(file) = self.expansions_file().filter(|_| !new.is_empty()) else { return };
        let mut all = self.expansions();
        all.retain(|known| !new.contains(known));
        all.extend_from_slice(new);

        let latest = &all[all.len().saturating_sub(MOST_KEPT)..];
        let bytes = serde_json::to_vec(latest).expect("they are plain data");
        disk::replace(&file, &bytes, NewFile::Data).ok();
    }

    fn expansions_file(&self) -> Option<PathBuf> {
        let location = Location::choose(self.root(), self.recall().ok()?.as_deref()).ok()?;
        Some(location.writable()?.join(format!("expansions-{}", location::name_for(self.root()))))
    }
}
