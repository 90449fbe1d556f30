//! The doubts that come from code which reaches symbols without spelling their names.

use super::strays::{self, Text};
use super::{Inquiry, Kind, names};
use crate::answer::page::counted;
use crate::facts::{Expr, Flags, Posting, Role, Sign, StrayKey, SymbolKind};
use crate::lang::common::strays::lookups;
use crate::lang::common::strays::words::Sort;
use crate::query::support::graph::named_by;
use crate::query::support::rank::{Standing, standing};
use crate::query::support::sites::INTERACTIVE_REACH;
use crate::query::support::visible;
use crate::resolve::{self, Confidence, FileId, Files, Target, Use};

/// Of the files that may have something, this many are looked into.
const MOST_READ: usize = 16;

impl Inquiry<'_, '_> {
    pub(super) fn ask_reflection(&mut self) {
        self.ask_built_names();
        if self.is_thorough && self.is_member() {
            self.ask_duck_typing();
        }

        // The rest hold for many symbols alike, and add nothing to a reason that is this one's own.
        if !self.is_thorough || !self.found.is_empty() {
            return;
        }

        if self.traits.names.has_unseen_names && self.is_given_in_pieces() {
            self.doubt(Kind::BuiltName, "its file gives the pieces of its name to a macro");
        }

        let kind = self.symbol.kind;
        let is_state = kind.is_data() && (kind != SymbolKind::Constant || self.traits.is_dynamic);
        if self.is_member() && (is_state || kind == SymbolKind::Property) {
            self.ask_serialisation();
        }
        if self.is_member() {
            self.ask_lookups();
        } else if let Some(place) = self.sign(Sign::TopLevel, |file, _| file == self.target.file) {
            self.doubt_at(Kind::Reflection, place, "looks up the names of its file at run time");
        }

        let is_numbered =
            |file, line| file == self.target.file && line <= self.symbol.name_line.get();
        if let Some(place) = (kind == SymbolKind::Constant)
            .then(|| self.sign(Sign::Numbering, is_numbered))
            .flatten()
        {
            self.doubt_at(
                Kind::Effects,
                place,
                "numbers constants by their order, which it may be part of",
            );
        }
        if let Some(place) =
            kind.is_nominal().then(|| self.sign(Sign::Types, |_, _| true)).flatten()
        {
            self.doubt_at(Kind::Reflection, place, "looks up types by a computed name");
        }

        let has_base = kind.is_nominal() && !self.facts.list(self.symbol.bases).is_empty();
        if let Some(place) = has_base.then(|| self.sign(Sign::Subtypes, |_, _| true)).flatten() {
            self.doubt_at(Kind::Reflection, place, "may find it among the subtypes of its base");
        }
    }

    pub(super) fn sign(
        &self,
        sign: Sign,
        accepts: impl Fn(FileId, u32) -> bool,
    ) -> Option<(FileId, u32)> {
        strays::signs(self.view, self.target.file, sign)
            .find(|&(file, line)| self.is_of_family(file) && accepts(file, line))
    }

    pub(super) fn is_in_kin(&self, file: FileId, line: u32) -> bool {
        let Some(facts) = self.view.facts(file) else { return false };
        let holds = |part: Target| {
            let symbol = facts.symbol(part.symbol);
            part.file == file && (symbol.start_line.get()..=symbol.end_line.get()).contains(&line)
        };
        self.kin().iter().copied().any(holds)
    }

    pub(super) fn ask_built_names(&mut self) {
        let view = self.view;
        for pattern in names::patterns(self.name) {
            let key = StrayKey::of(&pattern);
            let mut files = strays::files_with(view, self.target.file, key);
            files.retain(|&file| {
                self.is_of_family(file)
                    && (self.is_thorough || standing(view.path(file)) == Standing::Product)
            });

            for file in files.into_iter().take(MOST_READ) {
                let text = Text::of(view, file);
                let builds_it = |&line: &u32| {
                    text.as_ref().is_none_or(|text| self.is_built_at(file, line, text, &pattern))
                };
                if let Some(line) = strays::lines_with(view, file, key).find(builds_it) {
                    return self.doubt_at(
                        Kind::BuiltName,
                        (file, line),
                        format_args!("puts together names like `{pattern}`"),
                    );
                }
            }
        }
    }

    fn is_built_at(&self, file: FileId, line: u32, text: &Text, pattern: &str) -> bool {
        if !text.has(line, Sort::Built, pattern) {
            return false;
        }

        let reaches = |lookup: &Sign| match lookup {
            Sign::OwnMembers => self.is_member() && self.is_in_kin(file, line),
            Sign::TopLevel => !self.is_member(),
            Sign::Types => self.symbol.kind.is_nominal(),
            _ if self.is_in_macro(file, line) => self.has_piece_for(pattern),
            _ => {
                self.traits.is_dynamic
                    || !self.is_private()
                    || self.is_member()
                    || file == self.target.file
            }
        };
        match lookups(self.view.dialect(file), line, |first| text.lines_from(first)).as_slice() {
            // The name may be looked up further on, or be no name at all.
            [] => self.is_thorough && strays::looks_up_names(self.view, file),
            lookups => lookups.iter().any(reaches),
        }
    }

    fn is_in_macro(&self, file: FileId, line: u32) -> bool {
        let mut symbols = self.view.facts(file).into_iter().flat_map(|facts| facts.symbols());
        symbols.any(|(_, it)| {
            it.kind == SymbolKind::Macro
                && (it.start_line.get()..=it.end_line.get()).contains(&line)
        })
    }

    /// A macro pastes only what it is given, so the rest of the name must be spelled where the symbol is in sight.
    fn has_piece_for(&self, pattern: &str) -> bool {
        let Some(stem) = names::stem(pattern, self.name) else { return false };
        let is_spelled_elsewhere = || {
            [Posting::Mentions, Posting::Defines]
                .iter()
                .any(|&posting| !self.view.posted(posting, stem).is_empty())
        };

        // A macro may paste again, or change the case.
        let is_here = || {
            let words = stem.split('_').chain([stem]).filter(|word| !word.is_empty());
            let mut pieces = words.flat_map(|word| [word.to_owned(), word.to_lowercase()]);
            Text::of(self.view, self.target.file)
                .is_none_or(|text| pieces.any(|piece| text.has_word(&piece)))
        };
        !self.is_private() && (self.is_thorough || is_spelled_elsewhere()) || is_here()
    }

    /// As in `CAT(net, _init)`, where the macro itself has no word.
    fn is_given_in_pieces(&self) -> bool {
        let mut calls =
            self.name.match_indices('_').filter(|&(at, _)| at > 0).flat_map(|(at, _)| {
                let (start, end) = (&self.name[..at], &self.name[at + 1..]);
                [", ", ",", ", _", ",_", "_, ", "_,"].map(|joint| format!("({start}{joint}{end})"))
            });
        self.name.contains('_')
            && Text::of(self.view, self.target.file)
                .is_some_and(|text| calls.any(|call| text.contains(&call)))
    }

    fn ask_serialisation(&mut self) {
        let is_by_position =
            self.unseen.has_positional_fields && self.symbol.kind == SymbolKind::Field;
        if !self.is_private() || self.symbol.kind == SymbolKind::Variant || is_by_position {
            return self.doubt(Kind::Serialisation, "data may be read or made without its name");
        }
        let Some(owner) = self.owner().filter(|_| !self.symbol.is(Flags::STATIC)) else { return };

        let mut bases = visible::ancestors(self.doubter.shown, owner).outside;
        bases.retain(|base| !names::is_among(self.unseen.inert_marks, base));
        if let Some(base) = bases.first() {
            return self.doubt(
                Kind::Serialisation,
                format_args!("{base}, a base of its type, may read or fill it"),
            );
        }

        // An object of a type that stays in its file cannot come into the hands of another.
        let uses = resolve::uses(self.view, owner, INTERACTIVE_REACH);
        let is_shared =
            uses.direct.iter().any(|site| site.file != owner.file) || !uses.uncertain.is_empty();
        if let Some(place) = self.sign(Sign::Fields, |file, _| is_shared || file == owner.file) {
            self.doubt_at(
                Kind::Serialisation,
                place,
                "reads or fills the fields of objects without their names",
            );
        }
    }

    fn ask_lookups(&mut self) {
        if let Some(place) = self.sign(Sign::OwnMembers, |file, line| self.is_in_kin(file, line)) {
            return self.doubt_at(
                Kind::Reflection,
                place,
                "looks up the members of its type by a computed name",
            );
        }

        // Data that is not private is in doubt already.
        if self.is_private()
            || !self.is_offered()
            || self.symbol.kind.is_data()
            || !self.unseen.finds_methods
        {
            return;
        }
        if let Some(place) = self.sign(Sign::AnyMembers, |_, _| true) {
            return self.doubt_at(Kind::Reflection, place, "looks up members by a computed name");
        }
        if let Some((place, what)) =
            self.holders().into_iter().take(MOST_READ).find_map(|it| self.escape_of(it))
        {
            self.doubt_at(Kind::Reflection, place, what);
        }
    }

    /// Where a type comes into the hands of code that we do not see.
    pub(super) fn escape_of(&self, holder: Target) -> Option<((FileId, u32), &'static str)> {
        let (view, facts) = (self.view, self.view.facts(holder.file)?);
        let symbol = facts.symbol(holder.symbol);
        let name = facts.name(symbol.name);

        let loads = "names its type, and what loads that may call it";
        for file in
            strays::files_with(view, holder.file, StrayKey::of(name)).into_iter().take(MOST_READ)
        {
            let text = Text::of(view, file);
            let is_there =
                |&line: &u32| text.as_ref().is_none_or(|text| text.has(line, Sort::Name, name));
            if let Some(line) = strays::lines_with(view, file, StrayKey::of(name)).find(is_there) {
                return Some(((file, line), loads));
            }
        }

        // A framework's setting spells it in a string, which the graph has linked.
        let sites = resolve::uses(view, holder, INTERACTIVE_REACH).direct;
        let is_in_text = |site: &&Use| {
            site.reference.role == Role::Read
                && view.facts(site.file).is_some_and(|it| it.origin(&site.reference).is_some())
        };
        if let Some(site) = sites.iter().find(is_in_text) {
            return Some(((site.file, site.reference.line), loads));
        }

        let what = "hands on its type, so code outside the repository may call it";
        if self.handed(holder.file, facts).has_this(holder.symbol)
            && resolve::imports_from_outside(view, holder.file)
        {
            return Some(((holder.file, symbol.name_line.get()), what));
        }
        let mut by_file = sites.chunk_by(|a, b| a.file == b.file);
        by_file
            .find_map(|sites| self.handing(sites))
            .map(|site| ((site.file, site.reference.line), what))
    }

    /// The sites are those of one file.
    fn handing(&self, sites: &[Use]) -> Option<Use> {
        let (file, facts) = (sites[0].file, self.view.facts(sites[0].file)?);
        let handed = self.handed(file, facts);

        // What a function returns goes on to its callers.
        let reaches_outside = |site: &&Use| {
            let around =
                site.reference.within.some().map(|within| facts.name(facts.symbol(within).name));
            let further =
                around.into_iter().flat_map(|name| self.view.posted(Posting::Mentions, name));
            [file]
                .into_iter()
                .chain(further)
                .take(MOST_READ)
                .any(|file| resolve::imports_from_outside(self.view, file))
        };
        let is_handed =
            |site: &&Use| self.unseen.conforms_implicitly || handed.has(&site.reference);
        let mut handing = sites
            .iter()
            .filter(|site| !matches!(site.reference.role, Role::Import | Role::Inherit))
            .filter(is_handed);
        handing.find(reaches_outside).copied()
    }

    /// In a dynamic language, a use of another type's member may get an object of this one's type at run time,
    /// unless a class is declared for it.
    fn ask_duck_typing(&mut self) {
        if !self.traits.is_dynamic || !self.parent().is_some_and(|parent| parent.kind.is_nominal())
        {
            return;
        }

        let sites: Vec<_> = self
            .uses
            .others
            .iter()
            .filter(|&&(site, linked)| self.is_loosely_tied(site, linked))
            .collect();
        if let Some((first, _)) = sites.first() {
            let (count, path, line) =
                (counted(sites.len(), "use"), self.view.path(first.file), first.reference.line);
            let reason = format!(
                "only an inferred or structural type ties {count} to another symbol, such as {path}:{line}"
            );
            self.doubt_in(Kind::DuckTyping, path, Some(line), reason);
        }
    }

    fn is_loosely_tied(&self, site: Use, linked: Target) -> bool {
        let Some((here, there)) = self.view.facts(site.file).zip(self.view.facts(linked.file))
        else {
            return true;
        };
        let Some(owner) =
            there.symbol(linked.symbol).parent.some().map(|owner| there.symbol(owner))
        else {
            return false;
        };

        let is_structural = owner.kind == SymbolKind::Interface
            || owner.is(Flags::HIDDEN)
            || there
                .list(owner.bases)
                .iter()
                .any(|&base| there.last_name(base) == Some(self.traits.types.protocol_base));
        let is_own = matches!(named_by(here, site.reference), Expr::Member { of, .. }
            if matches!(here.expr(of), Expr::This(_) | Expr::Super(_)));
        !is_own && (is_structural || site.confidence == Confidence::Scoped)
    }
}
