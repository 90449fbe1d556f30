//! Turns one blob into facts.

pub mod text;

use crate::facts::{Builder, Facts, ProblemKind};
use crate::resolve::Rules;

/// Changes whenever the same bytes may give other facts: a new layout, grammar or extraction rule.
pub const EXTRACTOR_VERSION: u32 = 1;

/// A larger file is skipped.
pub const MAX_FILE_BYTES: u64 = 8 << 20;

/// One way of reading a file: `.ts` is not `.tsx`, and `Cargo.toml` is not any TOML file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect(u8);

struct Pending;
impl Rules for Pending {}

impl Dialect {
    /// `None` for a file that has no facts. Only the file's own name matters.
    pub fn of_path(path: &str) -> Option<Self> {
        [".py", ".js", ".ts"].iter().position(|end| path.ends_with(end)).map(|index| Self(index as u8))
    }

    pub fn of_facts(facts: &Facts) -> Self {
        Self(facts.dialect())
    }

    /// What [`Facts::dialect`] returns for this dialect.
    pub fn number(self) -> u8 {
        self.0
    }

    /// The name that users know the language by, in lower case.
    pub fn language(self) -> &'static str {
        "python"
    }

    pub fn is_manifest(self) -> bool {
        false
    }

    pub fn rules(self) -> &'static dyn Rules {
        &Pending
    }

    /// Returns a block for [`Facts::open`]. It cannot fail: bad input gives fewer facts and a problem.
    pub fn extract(self, bytes: &[u8]) -> Vec<u8> {
        Builder::new(self.0, bytes.split(|&byte| byte == b'\n').count() as u32).finish()
    }

    /// The block of a file that is not read, such as one over [`MAX_FILE_BYTES`].
    pub fn skipped(self, reason: ProblemKind) -> Vec<u8> {
        let mut facts = Builder::new(self.0, 0);
        facts.problem(reason, 0);
        facts.finish()
    }
}
