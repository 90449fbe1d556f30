//! The five degrees of access.

use std::fmt;

/// How much of a file a task may use. A greater tier allows all that a lesser one does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tier {
    /// Not even its name is shown.
    Blocked,
    /// Only its path is shown.
    Existence,
    /// Its declarations are shown without their bodies.
    Signatures,
    /// It may be read.
    ReadOnly,
    /// It may be read, changed, created and deleted.
    ReadWrite,
}

impl Tier {
    /// Those that have a list in the file, highest first.
    pub(crate) const LISTED: [Self; 4] =
        [Self::ReadWrite, Self::ReadOnly, Self::Signatures, Self::Existence];

    pub(crate) const fn label(self) -> &'static str {
        match self {
            Self::Blocked => "blocked",
            Self::Existence => "existence",
            Self::Signatures => "signatures",
            Self::ReadOnly => "read-only",
            Self::ReadWrite => "read-write",
        }
    }

    pub(crate) fn named(label: &str) -> Option<Self> {
        Self::LISTED.into_iter().chain([Self::Blocked]).find(|tier| tier.label() == label)
    }

    /// The key of its list in the file.
    pub(crate) fn key(self) -> Option<&'static str> {
        match self {
            Self::Blocked => None,
            Self::Existence => Some("visible"),
            Self::Signatures => Some("signatures"),
            Self::ReadOnly => Some("reference"),
            Self::ReadWrite => Some("working_set"),
        }
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.label())
    }
}
