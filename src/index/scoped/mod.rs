//! The scope as one call meets it, and the count of what it kept from that call's answer.
//!
//! A screened workspace and its views know only what the scope shows, so a query that never thinks
//! of the scope cannot disclose anything. What must look further says so by calling `unscoped`.

mod declarations;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashSet};

pub(super) use declarations::declarations;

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

pub struct Gate {
    pub scope: Scope,
    /// Of the workspace. The scope's may lie above or below it.
    root: PathBuf,
    /// For a worktree that a server reaches from another: the root of that one. The scope was written for its paths.
    served_root: Option<PathBuf>,
    /// The scope of such a worktree itself, which holds as well.
    own_scope: Option<Scope>,
    /// Hashes, so that a query that runs twice, or meets a thing in two views, counts it once.
    withheld: Mutex<BTreeMap<Withheld, FxHashSet<u64>>>,
}

impl Gate {
    pub(in crate::index) fn new(scope: Scope, root: PathBuf) -> Self {
        Self { scope, root, served_root: None, own_scope: None, withheld: Mutex::default() }
    }

    pub(in crate::index) fn reached_from(
        self,
        served_root: PathBuf,
        own_scope: Option<Scope>,
    ) -> Self {
        let own_scope = own_scope.filter(|own| own.root() != self.scope.root());
        Self { served_root: Some(served_root), own_scope, ..self }
    }

    /// All that the tiers depend on.
    pub(in crate::index) fn rules(&self) -> String {
        let scopes = [&self.scope].into_iter().chain(&self.own_scope);
        format!(
            "{:?} {:?}",
            self.served_root,
            scopes.map(|scope| (scope.root(), scope.to_yaml())).collect::<Vec<_>>()
        )
    }

    /// `path` starts at the root of the workspace.
    pub(in crate::index) fn tier(&self, path: &str) -> Tier {
        let mut tier = tier_under(&self.scope, &self.root, path);
        if let Some(served_root) = &self.served_root {
            tier = tier.max(tier_under(&self.scope, served_root, path));
        }
        self.own_scope.as_ref().map_or(tier, |own| tier.min(tier_under(own, &self.root, path)))
    }

    pub(in crate::index) fn withhold(&self, sort: Withheld, identity: impl Hash) {
        let mut withheld = self.withheld.lock().unwrap_or_else(PoisonError::into_inner);
        withheld.entry(sort).or_default().insert(FxBuildHasher.hash_one(identity));
    }

    /// Counts a file that is less than readable.
    pub(in crate::index) fn withhold_file(&self, path: &str, tier: Tier) {
        self.withhold(
            if tier == Tier::Signatures { Withheld::FileBodies } else { Withheld::Files },
            path,
        );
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
            Tier::ReadOnly | Tier::ReadWrite => {
                format!("the scope `{name}` does not let {shown} be written")
            }
        });
        error.hint("if the task needs more, tell the user which file and why")
    }
}

/// `path` starts at `root`.
fn tier_under(scope: &Scope, root: &Path, path: &str) -> Tier {
    if root.as_os_str() == scope.root().as_os_str() {
        return scope.tier_of(path);
    }
    scope.inside(&root.join(path)).map_or(scope.least_tier(), |path| scope.tier_of(&path))
}
