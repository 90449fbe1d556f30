//! The scope as one call meets it, and the count of what it kept from that call's answer.
//!
//! A screened workspace and its views know only what the scope shows, so a query that never thinks
//! of the scope cannot disclose anything. What must look further says so by calling `unscoped`.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::error::Error;
use crate::scope::{Scope, Tier};

/// The sorts of things that an answer counts in place of showing them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Withheld {
    BrokenReferences,
    Uses,
    /// What the shown code calls or refers to, and other declarations of a shown symbol.
    Definitions,
    /// Supertypes, subtypes and overrides.
    Relatives,
    Lines,
    ChangedFiles,
    Files,
    /// Those of which the answer has only signatures.
    FileBodies,
}

impl Withheld {
    pub fn noun(self) -> &'static str {
        match self {
            Self::BrokenReferences => "broken reference",
            Self::Uses => "use",
            Self::Definitions => "definition",
            Self::Relatives => "relative",
            Self::Lines => "line",
            Self::ChangedFiles => "changed file",
            Self::FileBodies | Self::Files => "file",
        }
    }
}

pub struct Screen {
    pub scope: Scope,
    /// Of the workspace. The scope's may lie above or below it.
    root: PathBuf,
    /// Hashes, so that a query that runs twice, or meets a thing in two views, counts it once.
    withheld: Mutex<BTreeMap<Withheld, FxHashSet<u64>>>,
}

impl Screen {
    pub(super) fn new(scope: Scope, root: PathBuf) -> Self {
        Self { scope, root, withheld: Mutex::default() }
    }

    /// `path` starts at the root of the workspace.
    pub(super) fn tier(&self, path: &str) -> Tier {
        if self.root.as_os_str() == self.scope.root().as_os_str() {
            return self.scope.tier_of(path);
        }
        self.scope.inside(&self.root.join(path)).map_or(self.scope.least_tier(), |path| self.scope.tier_of(&path))
    }

    pub(super) fn withhold(&self, sort: Withheld, identity: impl Hash) {
        let mut withheld = self.withheld.lock().unwrap_or_else(PoisonError::into_inner);
        withheld.entry(sort).or_default().insert(FxBuildHasher.hash_one(identity));
    }

    /// Counts a file that is less than readable.
    pub(super) fn withhold_file(&self, path: &str, tier: Tier) {
        self.withhold(if tier == Tier::Signatures { Withheld::FileBodies } else { Withheld::Files }, path);
    }

    pub fn withheld(&self) -> BTreeMap<Withheld, usize> {
        let withheld = self.withheld.lock().unwrap_or_else(PoisonError::into_inner);
        withheld.iter().map(|(&sort, all)| (sort, all.len())).collect()
    }

    /// `shown` is the path as the user typed it, since what it leads to may be a secret.
    pub fn denial(&self, shown: &str, tier: Tier) -> Error {
        let name = &self.scope.name;
        let error = Error::new(match tier {
            Tier::Blocked => format!("the scope `{name}` blocks {shown}"),
            Tier::Existence => format!("the scope `{name}` shows only that {shown} exists"),
            Tier::Signatures => format!("the scope `{name}` shows only the signatures of {shown}"),
            Tier::ReadOnly | Tier::ReadWrite => format!("the scope `{name}` does not let {shown} be written"),
        });
        error.hint("if the task needs more, tell the user which file and why")
    }
}
