//! The doubts that bear on a symbol's name, as opposed to its existence.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{self, is_among};
use super::strays::Text;
use super::{Doubt, Doubter, Inquiry, Kind, MOST_KIN, Spelled};
use crate::error::Result;
use crate::facts::{Flags, KEY, Posting, Role, Sign, Symbol, SymbolKind, Visibility};
use crate::index::View;
use crate::query::support::graph::is_test;
use crate::query::support::rank::standing;
use crate::query::support::visible;
use crate::resolve::{
    self, FileId, Files, Inherited, Meaning, NamedSite, Reach, Target, Use, Uses,
};

#[derive(Default)]
pub struct Renaming {
    pub doubts: Vec<Doubt>,
    /// How the name may be known outside the repository.
    pub cautions: Vec<String>,
    /// Whether a decorator or an annotation may read the name.
    pub is_marked: bool,
}

/// The members of a family that are asked about their bases and their subtypes, each with whether it speaks for others.
pub type Leads = FxHashMap<Target, bool>;

/// One that only overrides its like has no base outside the repository, and no subtype, that the other lacks.
pub fn leads(view: &View, family: &[Target]) -> Leads {
    let nature = |it: Target| {
        let symbol = view.facts(it.file)?.symbol(it.symbol);
        let place = (view.dialect(it.file).language(), standing(view.path(it.file)));
        Some((symbol.kind, symbol.visibility, symbol.is(Flags::STATIC), place))
    };
    let known = FxHashSet::from_iter(family);
    let is_led = |member: Target, above: &[Target]| {
        !above.is_empty()
            && above.iter().all(|it| known.contains(it) && nature(*it) == nature(member))
    };

    let mut followers = FxHashMap::<_, Vec<_>>::default();
    let mut leads = Vec::new();
    for (&member, above) in family.iter().zip(resolve::continued(view, family)) {
        match is_led(member, &above) {
            true => followers.entry(above[0]).or_default().push(member),
            false => leads.push(member),
        }
    }

    let mut take_followers = |lead| {
        let (has_any, mut pending) = (followers.contains_key(&lead), vec![lead]);
        while let Some(member) = pending.pop() {
            pending.extend(followers.remove(&member).into_iter().flatten());
        }
        (lead, has_any)
    };
    let mut leads: Leads = leads.into_iter().map(&mut take_followers).collect();

    // Types that extend each other have none above them all.
    leads.extend(followers.into_values().flatten().map(|member| (member, false)));
    // An answer speaks of the one that was asked for, where it can.
    leads.entry(family[0]).or_insert(false);
    leads
}

/// What the sites that spell a symbol's name show of it.
struct Sites {
    /// The lines of its uses.
    used: FxHashSet<(FileId, u32)>,
    /// Whether some use gives it a value.
    is_set: bool,
    /// Whether some site means something outside the repository, and whether one means a member of a value there.
    has_outside: bool,
    has_outside_member: bool,
}

impl Sites {
    /// They are references of the facts in `files`.
    fn new(uses: &[&NamedSite], all: &[NamedSite], files: &dyn Files) -> Self {
        let sets = |site: &&NamedSite| {
            let origin = files.facts(site.file).and_then(|facts| facts.origin(&site.reference));
            site.reference.role == Role::Write || origin == Some(KEY)
        };
        let outside = || all.iter().filter(|site| site.meaning == Meaning::Outside);

        Self {
            used: uses.iter().map(|site| (site.file, site.reference.line)).collect(),
            is_set: uses.iter().any(sets),
            has_outside: outside().next().is_some(),
            has_outside_member: outside().any(|site| site.is_of_value),
        }
    }
}

impl Doubter<'_> {
    /// What outside the repository the symbol is known to override.
    pub fn overridden_outside(&self, target: Target) -> Result<Option<String>> {
        Ok(self.inquiry(target, &Uses::default(), true)?.overridden_outside())
    }

    /// Every line that spells the symbol's name or a derived one where no edge starts.
    pub fn spelled(&self, target: Target) -> Result<Vec<Spelled>> {
        let uses = Uses::default();
        let inquiry = self.inquiry(target, &uses, true)?;

        // Where names are looked up at run time, a symbol's own code may do that too.
        let home = Some(target.file).filter(|_| !inquiry.traits.is_dynamic);
        Ok(inquiry.search_in(self, home).run(Vec::new(), Default::default()).spelled)
    }

    /// `uses` are the sites that get the new name, among `all` that spell the old one in `files`.
    pub fn of_renaming(
        &self,
        family: &[Target],
        leads: &Leads,
        new: &str,
        uses: &[&NamedSite],
        all: &[NamedSite],
        files: &dyn Files,
    ) -> Result<Renaming> {
        let as_use = |site: &&NamedSite| Use {
            file: site.file,
            reference: site.reference,
            confidence: resolve::Confidence::Exact,
        };
        let known = Uses { direct: uses.iter().map(as_use).collect(), ..Uses::default() };
        let has_body = |it: &Target| {
            files.facts(it.file).is_some_and(|facts| !facts.symbol(it.symbol).is(Flags::BODILESS))
        };
        let (sites, mut found) = (Sites::new(uses, all, files), Renaming::default());

        for (index, &member) in family.iter().enumerate() {
            // The types of its followers may stand anywhere among its subtypes.
            let most_kin = match leads.get(&member) {
                Some(true) => usize::MAX,
                Some(false) => MOST_KIN,
                None => 0,
            };
            let mut inquiry = Inquiry { most_kin, ..self.inquiry(member, &known, true)? };
            // What makes and ends an object goes by the name of its type.
            if inquiry.symbol.kind == SymbolKind::Constructor || inquiry.name.starts_with('~') {
                continue;
            }

            inquiry.ask_finders(new);
            inquiry.ask_named_marks(&mut found);
            if most_kin > 0 {
                inquiry.ask_bases_by_name();
            }
            if index == 0 && !family.iter().any(has_body) {
                inquiry.ask_body(&sites);
            }
            if inquiry.can_be_named() {
                inquiry.ask_lookups_by_name();
                inquiry.ask_callers_outside(&sites);
                inquiry.ask_data(&sites);
                inquiry.ask_sight();
            }
            if resolve::generated(inquiry.view, &[member.file])[0] {
                inquiry.doubt(
                    Kind::Convention,
                    "a tool writes its file, and will write the old name again",
                );
            }
            found.doubts.extend(inquiry.found.into_iter().map(|doubt| doubt.gated(self.shown)));
        }
        Ok(found)
    }
}

impl<'v> Inquiry<'_, 'v> {
    fn overridden_outside(&self) -> Option<String> {
        if !self.is_inheritable() || self.symbol.kind == SymbolKind::Constructor {
            return None;
        }
        if let Inherited::Overrides(above) = resolve::inherited(self.view, self.target) {
            return Some(self.view.facts(above.file)?.qualified_name(above.symbol));
        }

        let outside = || visible::ancestors(self.doubter.shown, self.target).outside;
        let is_of_trait = self.traits.types.extensions_name_their_trait
            && self.parent().is_some_and(|it| it.kind == SymbolKind::Extension)
            && !outside().is_empty();
        let is_overriding = self.symbol.is(Flags::OVERRIDE) || self.calls_overridden();
        let is_ours = || {
            self.symbol.kind.is_type()
                || !resolve::ancestors(self.view, self.target).relatives.is_empty()
        };

        (is_of_trait || is_overriding && !is_ours()).then(|| match &outside()[..] {
            [] => "a member of a base".to_owned(),
            bases => format!("a member of {}", bases.join(" or ")),
        })
    }

    /// A test runner wants only a name of some pattern. Any other finder wants the very name.
    fn ask_finders(&mut self, new: &str) {
        let (now, then) = (self.finder_of(self.name), self.finder_of(new));
        let is_of_tests = is_test(self.view, self.target);
        let is_patterned =
            |name: &str| name.get(..4).is_some_and(|it| it.eq_ignore_ascii_case("test"));

        match (now, then) {
            (Some(_), Some(_)) if is_of_tests && is_patterned(self.name) && is_patterned(new) => {}
            (Some(finder), _) => {
                self.doubt(Kind::Convention, format_args!("{finder} finds it by its name"))
            }
            (None, Some(finder)) => {
                self.doubt(Kind::Convention, format_args!("{finder} would find it by its new name"))
            }
            (None, None) => {}
        }
        if self.is_merged() {
            self.doubt(
                Kind::Augmentation,
                "it describes something that is defined elsewhere, and keeps its name there",
            );
        }
    }

    /// A published name that this repository uses is among its strings. Stored data is not.
    fn ask_named_marks(&mut self, found: &mut Renaming) {
        let naming = self.traits.naming;
        let is_named = |mark: &&str| !is_among(naming.nameless_marks, mark);
        let is_foreign = |mark: &&str| {
            self.view.posted(Posting::Defines, mark).into_iter().all(|it| !self.is_of_family(it))
        };

        let holder = self.parent().filter(|_| self.is_member() && self.symbol.kind.is_data());
        let own: Vec<_> = self.marks_of(self.symbol).filter(is_named).collect();
        let of_type =
            holder.into_iter().flat_map(|it| self.marks_of(it)).filter(is_named).find(is_foreign);
        let mark = own.iter().copied().find(is_foreign);
        found.is_marked |=
            !own.is_empty() && !self.symbol.kind.is_type() || mark.or(of_type).is_some();

        match (mark, of_type) {
            (Some(mark), _)
                if self.symbol.kind.is_data() || is_among(naming.stored_types, mark) =>
            {
                self.doubt(
                    Kind::Annotation,
                    format_args!("`{mark}` may store, send or look it up under its name"),
                );
            }
            (Some(mark), _)
                if found.cautions.is_empty()
                    && self.doubter.shown.is_readable(self.target.file) =>
            {
                found.cautions.push(format!(
                    "`{mark}` may publish its name, as that of a command or an endpoint"
                ));
            }
            (_, Some(mark)) => {
                self.doubt(
                    Kind::Annotation,
                    format_args!("`{mark}` on its type may store or send it under its name"),
                );
            }
            _ => {}
        }
    }

    fn ask_bases_by_name(&mut self) {
        let bases = || visible::ancestors(self.doubter.shown, self.target).outside;
        if !self.symbol.kind.is_type() {
            // A metaclass collects only the fields that a class declares, and no base looks for a private name.
            let is_apart = match resolve::inherited(self.view, self.target) {
                Inherited::Nothing { may_be_sought } => {
                    self.name.starts_with('_') || !may_be_sought && self.symbol.is(Flags::ASSIGNED)
                }
                _ => false,
            };
            let are_inert = |bases: Vec<String>| {
                !bases.is_empty() && bases.iter().all(|it| is_among(self.unseen.inert_marks, it))
            };
            let is_own = is_apart
                || self.symbol.kind.is_data() && are_inert(bases())
                || resolve::inherits_nothing_called_so(self.view, self.target);
            if !is_own {
                self.ask_bases();
            }
        } else if let Some(base) =
            bases().iter().find(|base| is_among(self.traits.naming.stored_types, base))
        {
            self.doubt(Kind::Convention, format_args!("its base {base} may name a table after it"));
        }
    }

    fn is_for_others(&self) -> bool {
        resolve::published(self.view, &[self.target.file])[0].contains_key(&self.target.symbol)
    }

    /// For a function or a method that is only declared.
    fn ask_body(&mut self, sites: &Sites) {
        // A library's plain interface is there for its users to implement.
        let is_plain = |it: &Symbol| {
            matches!(it.kind, SymbolKind::Interface | SymbolKind::Trait)
                && self.facts.list(it.bases).is_empty()
        };
        let is_for_users = self.parent().is_some_and(is_plain)
            && !self.is_marked()
            && !self.unseen.conforms_implicitly
            && self.is_for_others();

        if self.symbol.kind.is_callable() && !sites.is_set && !is_for_users {
            self.doubt(
                Kind::Convention,
                "no code here implements it, and what does keeps the old name",
            );
        }
    }

    fn ask_lookups_by_name(&mut self) {
        self.ask_built_names();
        if self.is_member() {
            if let Some(place) =
                self.sign(Sign::OwnMembers, |file, line| self.is_in_kin(file, line))
            {
                self.doubt_at(
                    Kind::Reflection,
                    place,
                    "looks up the members of its type by a computed name",
                );
            }
        } else if let Some(place) = self.sign(Sign::TopLevel, |file, _| file == self.target.file) {
            self.doubt_at(Kind::Reflection, place, "looks up the names of its file at run time");
        }

        if self.traits.is_dynamic
            && !self.is_member()
            && self.symbol.visibility == Visibility::Public
        {
            self.ask_loaders_by_name();
        }
    }

    /// Code outside the repository calls a method by a name that it knows, which its own types have too.
    fn ask_callers_outside(&mut self, sites: &Sites) {
        if !self.is_member() || self.is_private() {
            return;
        }

        let own_key = (self.target.file, self.symbol.name_line.get());
        let is_of_literal =
            self.parent().is_some_and(|it| it.is(Flags::HIDDEN) && it.kind == SymbolKind::Struct);
        if is_of_literal && self.traits.naming.is_structural && !sites.used.contains(&own_key) {
            return self
                .doubt(Kind::Reflection, "whatever is given its object may use it by its name");
        }

        let finds_methods = self.unseen.conforms_implicitly
            || self.traits.is_dynamic
            || !self.traits.naming.protocols.is_empty();
        if !self.symbol.kind.is_callable()
            || !finds_methods
            || !self.is_offered()
            || self.symbol.is(Flags::STATIC)
        {
            return;
        }
        // Where the language itself calls it, the object need go nowhere.
        let is_protocol = is_among(self.traits.naming.protocols, self.name);
        if is_protocol && (self.unseen.conforms_implicitly || !self.traits.is_dynamic) {
            return self.doubt(
                Kind::Convention,
                "the standard library calls methods of this name on any object",
            );
        }

        // Where any object will do, it may stand in for a module too, as a serialiser does for `json`.
        let is_foreign = sites.has_outside_member || sites.has_outside && self.traits.is_dynamic;
        let takes_any = !self.traits.is_checked(self.path()) || self.unseen.conforms_implicitly;
        let is_known_outside = takes_any && is_foreign;
        if is_known_outside && self.symbol.is(Flags::BODILESS) {
            let reason =
                "a type outside the repository has a method of this name, and may implement it";
            return self.doubt(Kind::DuckTyping, reason);
        }

        // Where another member speaks for the subtypes, only the own type is left.
        let holders = || match self.most_kin {
            0 => Vec::from_iter(self.owner()),
            _ => self.holders(),
        };
        if self.unseen.finds_methods
            && (is_protocol || is_known_outside || sites.used.is_empty())
            && !self.is_run_as_test()
            && self.finder().is_none()
            && let Some((place, what)) = holders().into_iter().find_map(|it| self.escape_of(it))
        {
            self.doubt_at(Kind::Reflection, place, what);
        }
    }

    /// Data that is stored or sent keeps the old name.
    fn ask_data(&mut self, sites: &Sites) {
        // An annotation may give a private field its getter.
        let is_reflected = self.is_offered() || !self.unseen.conforms_implicitly;
        let is_open = is_reflected && !self.is_private() || self.is_marked();
        let is_getter = !self.traits.is_dynamic
            && names::stem("get*", self.name).is_some()
            && self.facts.parameters(self.symbol).is_empty();
        let kind = self.symbol.kind;
        let is_of_object = matches!(kind, SymbolKind::Field | SymbolKind::Property) || is_getter;
        let is_datum =
            is_of_object && !self.symbol.is(Flags::STATIC) || kind == SymbolKind::Variant;
        let Some(parent) = self.parent().filter(|_| is_open && is_datum) else { return };

        let mut bases =
            self.facts.list(parent.bases).iter().filter_map(|&base| self.facts.last_name(base));
        if let Some(base) = bases.find(|base| is_among(self.traits.naming.stored_types, base)) {
            return self.doubt(
                Kind::Serialisation,
                format_args!("{base}, a base of its type, may store it under its name"),
            );
        }

        let is_declared_only = self.traits.naming.is_structural
            && matches!(parent.kind, SymbolKind::Interface | SymbolKind::TypeAlias);
        if is_declared_only && !sites.is_set && !self.is_for_others() {
            let reason =
                "nothing here sets it, so its values may come from outside under the old name";
            return self.doubt(Kind::Serialisation, reason);
        }

        let users = self
            .owner()
            .map(|owner| resolve::uses(self.view, owner, Reach::All).direct)
            .unwrap_or_default();
        if let Some(place) = users.iter().find_map(|site| self.serialiser_near(site)) {
            self.doubt_at(
                Kind::Serialisation,
                place,
                "may read or write its type as data, by the names of the members",
            );
        }
    }

    /// In the declaration around a use of a type, or else on its line.
    fn serialiser_near(&self, site: &Use) -> Option<(FileId, u32)> {
        let around = site
            .reference
            .within
            .some()
            .map(|id| self.view.facts(site.file).map(|facts| facts.symbol(id)));
        let lines = match around.flatten().filter(|it| !it.kind.is_type()) {
            Some(around) => around.start_line.get()..=around.end_line.get(),
            None => site.reference.line..=site.reference.line,
        };

        let text =
            Text::of(self.view, site.file).filter(|_| site.reference.role != Role::Import)?;
        let serialises = |line: &str| {
            self.traits.naming.serialisers.split_whitespace().any(|it| line.contains(it))
        };
        text.lines_from(*lines.start())
            .zip(lines)
            .find(|(line, _)| serialises(line))
            .map(|(_, line)| (site.file, line))
    }
}
