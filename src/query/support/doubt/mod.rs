//! Whether something that the graph does not show may use a symbol.
//!
//! Invariant: every answer that counts a symbol's uses, or says that it has none, asks here. A doubt is
//! specific: it has a reason and, where there is one, a place.

mod declaration;
mod files;
mod layout;
mod names;
mod reflection;
mod renaming;
mod sight;
mod spelled;
mod strays;
mod unparsed;

use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::facts_of;
use super::graph::is_recursion;
use crate::answer::page::counted;
use crate::error::Result;
use crate::facts::{Facts, Role, Symbol, SymbolKind, Visibility};
use crate::index::View;
use crate::resolve::{
    self, FileId, Files, Handed, Reach, Remembered, Target, Traits, Unseen, Uses,
};
use crate::scope::Tier;
pub use files::FILE_IS_UNUSED;
pub use layout::{places, write_notes};
pub use names::in_case;
pub use renaming::{Leads, leads};
pub use spelled::Spelled;
pub use strays::{is_our_report, looks_up_names};

/// The most telling are first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Convention,
    Augmentation,
    BuiltName,
    WholeModule,
    LoadedByPath,
    FailedImport,
    Override,
    Annotation,
    Serialisation,
    Reflection,
    DuckTyping,
    Effects,
    OutOfSight,
}

#[derive(Clone, Debug, Serialize)]
pub struct Doubt {
    pub kind: Kind,
    /// A sentence, which names the place too.
    pub reason: String,
    pub path: Option<String>,
    pub line: Option<u32>,
}

#[derive(Default, Serialize)]
pub struct Doubts {
    pub unseen: Vec<Doubt>,
    /// The lines that spell its name, or one derived from it, and that no edge leads from. The likeliest are first.
    pub spelled: Vec<Spelled>,
    /// How many more files may have such lines.
    pub spelled_files_left: usize,
}

/// What an answer wants to know.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// What a list of uses may lack. If it has some, the reasons that hold for most symbols of a sort are left out.
    Gaps(Reach),
    /// The same, for an answer that shows only a few lines.
    Glimpse,
    /// Every reason, for an answer that searches all files for the name itself.
    Verdict,
}

impl Need {
    /// How many files are read for spelled lines. A name that more of them spell is a common word.
    fn most_files(self) -> usize {
        match self {
            Self::Glimpse => 8,
            Self::Gaps(Reach::Nearest(_)) => 24,
            Self::Gaps(Reach::All) | Self::Verdict => usize::MAX,
        }
    }

    /// How many of those lines get their text.
    fn most_sources(self) -> usize {
        if self == Self::Glimpse { 5 } else { usize::MAX }
    }
}

/// Finds the doubts of any number of symbols of one view.
pub struct Doubter<'v> {
    shown: &'v View,
    need: Need,
    /// For the inquiries that are not thorough, and for those that are.
    out_of_sight: [OnceLock<sight::OutOfSight>; 2],
    has_settings: OnceLock<bool>,
    /// What takes a pass over all references of a file.
    telling: Remembered<FileId, declaration::Telling>,
    handed: Remembered<FileId, Handed>,
}

/// The symbol in question, and the reasons so far.
struct Inquiry<'a, 'v> {
    doubter: &'a Doubter<'v>,
    /// With every file, whatever the scope.
    view: &'v View,
    target: Target,
    facts: &'v Facts,
    symbol: &'v Symbol,
    name: &'v str,
    traits: &'static Traits,
    unseen: &'static Unseen,
    uses: &'a Uses,
    /// Whether the weaker reasons are wanted too.
    is_thorough: bool,
    /// How many of the types that have the member are looked into.
    most_kin: usize,
    kin: OnceLock<Vec<Target>>,
    found: Vec<Doubt>,
}

impl<'v> Doubter<'v> {
    pub fn new(shown: &'v View, need: Need) -> Self {
        let (out_of_sight, has_settings, telling, handed) = Default::default();
        Self { shown, need, out_of_sight, has_settings, telling, handed }
    }

    pub fn doubts(&self, target: Target, uses: &Uses) -> Result<Doubts> {
        // Nobody deletes a dependency's symbol for having no use here.
        if target.file.is_installed() {
            return Ok(Doubts::default());
        }

        let inquiry = self.inquire(target, uses, self.wants_all(target, uses)?)?;
        let search = inquiry.search_in(self, Some(target.file));

        let linked = uses
            .direct
            .iter()
            .chain(&uses.uncertain)
            .chain(&uses.closers)
            .chain(uses.indirect.iter().map(|(site, _)| site));
        Ok(search.run(inquiry.found, linked.map(|site| (site.file, site.reference.line)).collect()))
    }

    /// The most telling doubt, as a sentence.
    pub fn first_reason(&self, target: Target, uses: &Uses) -> Result<Option<String>> {
        let inquiry = self.inquire(target, uses, true)?;
        let best = inquiry.found.iter().min_by_key(|doubt| doubt.kind);

        let is_telling = best.is_some_and(|doubt| doubt.kind <= Kind::Annotation);
        let spelled =
            if is_telling { None } else { inquiry.search_in(self, Some(target.file)).first() };
        Ok(spelled.or_else(|| Some(best?.reason.clone())))
    }

    /// Whether a framework or a tool is known to find it by its name or its place.
    pub fn is_entry_point(&self, target: Target) -> Result<bool> {
        Ok(self.inquiry(target, &Uses::default(), false)?.finder().is_some())
    }

    /// Whether something unseen may take the symbol from its file.
    pub fn may_be_loaded(&self, target: Target) -> Result<bool> {
        let found = self.inquire(target, &Uses::default(), false)?.found;
        Ok(found.iter().any(|doubt| doubt.kind <= Kind::LoadedByPath))
    }

    fn wants_all(&self, target: Target, uses: &Uses) -> Result<bool> {
        Ok(self.need == Need::Verdict
            || !is_used(facts_of(self.shown.unscoped(), target.file)?, target, uses))
    }

    fn inquiry<'a>(
        &'a self,
        target: Target,
        uses: &'a Uses,
        is_thorough: bool,
    ) -> Result<Inquiry<'a, 'v>> {
        let view = self.shown.unscoped();
        let facts = facts_of(view, target.file)?;
        let (symbol, traits) = (facts.symbol(target.symbol), view.rules(facts).traits());
        Ok(Inquiry {
            doubter: self,
            view,
            target,
            facts,
            symbol,
            name: facts.name(symbol.name),
            traits,
            unseen: traits.unseen,
            uses,
            is_thorough,
            most_kin: MOST_KIN,
            kin: OnceLock::new(),
            found: Vec::new(),
        })
    }

    fn inquire<'a>(
        &'a self,
        target: Target,
        uses: &'a Uses,
        is_thorough: bool,
    ) -> Result<Inquiry<'a, 'v>> {
        let mut inquiry = self.inquiry(target, uses, is_thorough)?;
        inquiry.ask_declaration();
        if inquiry.can_be_named() {
            inquiry.ask_files();
            inquiry.ask_reflection();
            inquiry.ask_sight();
        }
        Ok(inquiry)
    }
}

fn is_used(facts: &Facts, target: Target, uses: &Uses) -> bool {
    let mut direct = uses.direct.iter();
    !uses.indirect.is_empty()
        || direct
            .any(|site| site.reference.role != Role::Import && !is_recursion(facts, target, site))
}

impl Doubt {
    pub fn withheld() -> Self {
        let reason = "a file that the scope withholds may use it".to_owned();
        Self { kind: Kind::OutOfSight, reason, path: None, line: None }
    }

    /// Itself, unless the scope withholds its file.
    pub fn gated(self, shown: &View) -> Self {
        let is_shown = self.path.as_ref().is_none_or(|path| shown.tier_at(path) >= Tier::ReadOnly);
        if is_shown { self } else { Self::withheld() }
    }

    /// For the paths that a search of all files could not read. `None` if none of them could have used a symbol.
    pub fn missed(paths: &[String]) -> Option<Self> {
        let paths: Vec<_> = paths.iter().filter(|path| sight::matters_if_missed(path)).collect();
        let reason = format!(
            "{} could not be searched, such as {}",
            counted(paths.len(), "path"),
            paths.first()?
        );
        Some(Self { kind: Kind::OutOfSight, reason, path: Some(paths[0].clone()), line: None })
    }
}

impl Doubts {
    /// For a list of uses that was made with this reach.
    pub fn beside(view: &View, target: Target, uses: &Uses, reach: Reach) -> Result<Self> {
        Doubter::new(view, Need::Gaps(reach)).doubts(target, uses)
    }

    pub fn glimpse(view: &View, target: Target, uses: &Uses) -> Result<Self> {
        Doubter::new(view, Need::Glimpse).doubts(target, uses)
    }

    /// Adds a line of which the graph knows only that it had the name.
    pub fn add_line(&mut self, path: &str, line: u32) {
        if !self.spelled.iter().any(|known| known.path == path && known.line == line) {
            self.spelled.push(Spelled { path: path.to_owned(), line, derived: None, source: None });
        }
    }

    /// For a symbol of `old` whose name is gone from `new`, where the lines are looked for.
    pub fn left_behind(
        old: &View,
        target: Target,
        uses: &Uses,
        new: &View,
        reach: Reach,
    ) -> Result<Self> {
        let [before, after] = [old, new].map(|view| Doubter::new(view, Need::Gaps(reach)));
        let inquiry = before.inquire(target, uses, before.wants_all(target, uses)?)?;
        Ok(inquiry.search_in(&after, None).run(inquiry.found, Default::default()))
    }

    /// Where these are about several symbols, `name` says which the others are about.
    pub fn add(&mut self, mut others: Self, name: Option<&str>) {
        if let Some(name) = name {
            others
                .unseen
                .iter_mut()
                .for_each(|doubt| doubt.reason = format!("{name}: {}", doubt.reason));
        }

        self.unseen.append(&mut others.unseen);
        self.spelled.append(&mut others.spelled);
        self.spelled_files_left += others.spelled_files_left;
    }
}

/// More subtypes than this are not looked into.
const MOST_KIN: usize = 50;

impl<'v> Inquiry<'_, 'v> {
    /// For a reason that lies in the symbol's own declaration.
    fn doubt(&mut self, kind: Kind, reason: impl Display) {
        let (path, line) = (Some(self.path().to_owned()), Some(self.symbol.name_line.get()));
        self.found.push(Doubt { kind, reason: reason.to_string(), path, line });
    }

    /// The sentence is the place, and then `what`.
    fn doubt_at(&mut self, kind: Kind, (file, line): (FileId, u32), what: impl Display) {
        let path = self.view.path(file);
        self.doubt_in(kind, path, Some(line), format!("{path}:{line} {what}"));
    }

    fn doubt_in(&mut self, kind: Kind, path: &str, line: Option<u32>, reason: String) {
        let doubt = Doubt { kind, reason, path: Some(path.to_owned()), line };
        self.found.push(doubt.gated(self.doubter.shown));
    }

    fn path(&self) -> &'v str {
        self.view.path(self.target.file)
    }

    fn parent(&self) -> Option<&'v Symbol> {
        self.symbol.parent.some().map(|parent| self.facts.symbol(parent))
    }

    /// Whether code outside its function could spell its name.
    fn can_be_named(&self) -> bool {
        !self.symbol.is_named_by_string() && !self.facts.is_confined(self.target.symbol)
    }

    fn is_member(&self) -> bool {
        self.parent().is_some_and(|parent| parent.kind != SymbolKind::Module)
    }

    fn is_private(&self) -> bool {
        self.symbol.visibility == Visibility::Private
    }

    /// Whether code that is no part of the project can reach it.
    fn is_offered(&self) -> bool {
        self.traits.is_dynamic
            || matches!(self.symbol.visibility, Visibility::Public | Visibility::Protected)
    }

    fn is_of_family(&self, file: FileId) -> bool {
        self.view.dialect(file).family() == self.traits.family
    }

    fn handed(&self, file: FileId, facts: &Facts) -> Arc<Handed> {
        self.doubter.handed.get(file, || Handed::of(facts).into())
    }

    fn owner(&self) -> Option<Target> {
        resolve::owner(self.view, self.target)
    }

    /// The types whose code may run on an object that has this member: its own, its subtypes, and all their bases.
    fn kin(&self) -> &[Target] {
        self.kin.get_or_init(|| {
            let mut kin = self.holders();
            let bases = resolve::further_ancestors(self.view, &kin).into_iter();
            kin.extend(bases.flat_map(|it| it.relatives).map(|base| base.target));
            kin
        })
    }

    /// The types that have this member: its own, and then its subtypes.
    fn holders(&self) -> Vec<Target> {
        let mixin = Target { symbol: self.symbol.parent, ..self.target };
        let mixin = Some(mixin).filter(|_| self.is_inheritable() && self.parent().is_some());
        let Some(owner) = self.owner().or(mixin).filter(|_| self.most_kin > 0) else {
            return Vec::new();
        };
        let subtypes =
            resolve::descendants(self.view, owner).into_iter().map(|subtype| subtype.target);
        [owner].into_iter().chain(subtypes).take(self.most_kin).collect()
    }
}
