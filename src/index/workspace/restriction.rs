//! What a scope leaves of a view.
//!
//! Files keep their ids and symbols theirs, so that what the resolver finds in the whole view can be
//! sorted into what is shown and what is counted.

use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use super::view::View;
use crate::facts::{Facts, Posting, Problem};
use crate::index::scoped::declarations;
use crate::index::scoped::{Gate, Withheld};
use crate::resolve::{FileId, Files, Rules, Target};
use crate::scope::Tier;

/// Stands for a name that may not be shown.
pub const WITHHELD: &str = "(withheld)";

pub(in crate::index) struct Restriction {
    pub whole: View,
    pub gate: Arc<Gate>,
    /// By file.
    pub tiers: Vec<Tier>,
    /// By file, for those that give only signatures.
    declarations: Vec<OnceLock<Option<Vec<u8>>>>,
    problems: OnceLock<Vec<(FileId, Problem)>>,
    pub warnings: Vec<String>,
}

impl Restriction {
    pub fn new(whole: View, gate: Arc<Gate>) -> Self {
        let tier = |file| match gate.tier(whole.path(file)) {
            // All that a manifest holds is values.
            Tier::Signatures if whole.dialect(file).is_manifest() => Tier::Existence,
            tier => tier,
        };
        let tiers: Vec<_> = whole.files().into_iter().chain(whole.texts()).map(tier).collect();
        // A warning puts the path that it is about in quotes.
        let shown = |warning: &String| match warning.split('"').nth(1) {
            Some(path) if gate.tier(path) == Tier::Blocked => {
                "a file outside the scope is left out".to_owned()
            }
            _ => warning.clone(),
        };
        let warnings = whole.warnings().iter().map(shown).collect();
        let declarations = tiers.iter().map(|_| OnceLock::new()).collect();
        Self { whole, gate, tiers, declarations, problems: OnceLock::new(), warnings }
    }

    pub fn tier(&self, file: FileId) -> Tier {
        if !file.is_installed() {
            return self.tiers[file.0 as usize];
        }

        // A scope speaks only of the repository's folder. What it shows there in part is not shown.
        let dependencies = self.whole.dependencies();
        match dependencies.relative(&dependencies.file(file).path).map(|path| self.gate.tier(path))
        {
            None | Some(Tier::ReadOnly | Tier::ReadWrite) => Tier::ReadOnly,
            Some(_) => Tier::Blocked,
        }
    }

    pub fn has(&self, file: FileId) -> bool {
        self.tier(file) >= Tier::Signatures
    }

    pub fn facts(&self, file: FileId) -> Option<&Facts> {
        match self.tier(file) {
            Tier::ReadOnly | Tier::ReadWrite => self.whole.facts(file),
            Tier::Signatures => {
                let block = self.declarations[file.0 as usize]
                    .get_or_init(|| declarations(self.whole.block(file)?));
                // SAFETY: `Facts::open` accepted these very bytes in `declarations`, and they do not change.
                block.as_deref().map(|block| unsafe { rkyv::access_unchecked::<Facts>(block) })
            }
            Tier::Existence | Tier::Blocked => None,
        }
    }

    pub fn problems(&self) -> &[(FileId, Problem)] {
        self.problems.get_or_init(|| {
            self.whole.problems().iter().copied().filter(|&(file, _)| self.has(file)).collect()
        })
    }

    /// Whether a file that is posted under `name` is so for something that is shown.
    pub fn is_posted(&self, file: FileId, posting: Posting, name: &str) -> bool {
        let defines = |facts: &Facts| {
            facts
                .find_name(name)
                .is_some_and(|name| facts.symbols_named(name).any(|(_, symbol)| symbol.is_listed()))
        };
        self.tier(file) >= Tier::ReadOnly
            || posting == Posting::Defines && self.facts(file).is_some_and(defines)
    }
}

impl View {
    /// Every file, whatever the scope. Nothing that is found there may reach an answer unchecked.
    pub fn unscoped(&self) -> &Self {
        self.restriction.as_ref().map_or(self, |restriction| &restriction.whole)
    }

    pub fn is_scoped(&self) -> bool {
        self.restriction.is_some()
    }

    pub fn tier(&self, file: FileId) -> Tier {
        self.restriction.as_ref().map_or(Tier::ReadWrite, |restriction| restriction.tier(file))
    }

    /// Of any path, also one that is not indexed.
    pub fn tier_at(&self, path: &str) -> Tier {
        self.restriction.as_ref().map_or(Tier::ReadWrite, |restriction| restriction.gate.tier(path))
    }

    pub fn is_readable(&self, file: FileId) -> bool {
        self.tier(file) >= Tier::ReadOnly
    }

    /// Whether an answer may name the symbol.
    pub fn shows(&self, target: Target) -> bool {
        self.is_readable(target.file)
            || self.tier(target.file) == Tier::Signatures
                && self
                    .facts(target.file)
                    .is_some_and(|facts| facts.symbol(target.symbol).is_listed())
    }

    /// Counts something that the answer leaves out. `identity` tells it from the others of its sort.
    pub fn withhold(&self, sort: Withheld, identity: impl Hash) {
        if let Some(restriction) = &self.restriction {
            restriction.gate.withhold(sort, identity);
        }
    }

    /// Whether the file may be read. If not, it is counted.
    pub fn admits(&self, file: FileId) -> bool {
        let Some(restriction) = self.restriction.as_ref().filter(|_| !self.is_readable(file))
        else {
            return true;
        };
        restriction.gate.withhold_file(restriction.whole.path(file), restriction.tier(file));
        false
    }

    /// Only the files that may be read, for a resolution whose result quotes them.
    pub fn readable(&self) -> impl Files {
        Readable(self)
    }
}

struct Readable<'v>(&'v View);

impl Files for Readable<'_> {
    fn path(&self, file: FileId) -> &str {
        self.0.path(file)
    }

    fn facts(&self, file: FileId) -> Option<&Facts> {
        self.0.is_readable(file).then(|| self.0.facts(file)).flatten()
    }

    fn rules(&self, facts: &Facts) -> &'static dyn Rules {
        self.0.rules(facts)
    }

    fn find(&self, path: &str) -> Option<FileId> {
        self.0.unscoped().find(path)
    }

    fn under(&self, directory: &str) -> Vec<FileId> {
        self.0.unscoped().under(directory)
    }

    fn has_directory(&self, directory: &str) -> bool {
        self.0.unscoped().has_directory(directory)
    }

    fn posted(&self, posting: Posting, name: &str) -> Vec<FileId> {
        self.0.posted(posting, name)
    }

    fn symlinks(&self) -> &crate::resolve::Symlinks {
        self.0.symlinks()
    }

    fn precise(&self, file: FileId, line: u32, column: u32) -> Option<crate::resolve::Precise> {
        self.0.precise(file, line, column)
    }
}
