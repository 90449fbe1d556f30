//! The doubts that a declaration raises by itself: by its name and place, its annotations and its bases.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::names::is_among;
use super::{Inquiry, Kind, strays};
use crate::facts::{
    Expr, Facts, Flags, FrameKind, Posting, Reference, Role, StrayKey, Symbol, SymbolId, SymbolKind,
};
use crate::query::support::graph::named_by;
use crate::query::support::routes::RouteNames;
use crate::query::support::visible;
use crate::resolve::{self, Convention, Files, Inherited};

/// What the references of a file tell of its declarations.
#[derive(Default)]
pub(super) struct Telling {
    /// Its decorators and annotations, in order.
    marks: Vec<Reference>,
    /// The members that use their namesake in a base.
    calling_overridden: FxHashSet<SymbolId>,
}

impl Telling {
    fn of(facts: &Facts) -> Self {
        let mut telling = Self::default();
        for site in facts.references() {
            if site.role == Role::Decorate {
                telling.marks.push(site);
            }
            if let Expr::Member { of, name, .. } = named_by(facts, site)
                && matches!(facts.expr(of), Expr::Super(_))
                && name == facts.symbol(site.within).name
            {
                telling.calling_overridden.insert(site.within);
            }
        }
        telling
    }
}

impl<'v> Inquiry<'_, 'v> {
    pub(super) fn ask_declaration(&mut self) {
        // The calls of a constructor are listed as those of its type.
        if self.symbol.kind == SymbolKind::Constructor && !self.is_thorough {
            return;
        }

        if self.symbol.is(Flags::IMPLICIT) {
            self.doubt(Kind::Convention, "the language calls it without spelling its name");
        } else if let Some(finder) = self.finder() {
            self.doubt(
                Kind::Convention,
                format_args!("{finder} finds it by its name or its place"),
            );
        }
        if self.symbol.kind == SymbolKind::Route {
            self.ask_paths();
        }
        if self.is_merged() {
            self.doubt(
                Kind::Augmentation,
                "it merges into a declaration elsewhere, whose users use it",
            );
        }
        if self.is_thorough || self.symbol.is(Flags::OVERRIDE) {
            self.ask_bases();
        }
        if self.is_thorough {
            self.ask_marks();
            if let Some((kind, reason)) = self.reason_of_its_kind() {
                self.doubt(kind, reason);
            }
        }
    }

    /// An answer names a route by the first of its paths.
    fn ask_paths(&mut self) {
        let routes = RouteNames::in_file(self.doubter.shown, self.target.file);
        if let Some([_, others @ ..]) = routes.get(self.target).filter(|names| names.len() > 1) {
            self.doubt(
                Kind::Convention,
                format_args!("it is also served as {}", others.join(", ")),
            );
        }
    }

    pub(super) fn finder(&self) -> Option<&'static str> {
        self.finder_of(self.name)
    }

    /// What would find the symbol if it had this name.
    pub(super) fn finder_of(&self, name: &str) -> Option<&'static str> {
        let path = format!("/{}", self.path());
        let holds = |convention: &&Convention| {
            (convention.is_member == self.is_member()
                || convention.is_member && self.is_inheritable())
                && (convention.of)(self.symbol)
                && is_among(convention.names, name)
                && is_among(convention.paths, &path)
                && (convention.packages.is_empty()
                    || convention.packages.split(' ').any(|it| self.is_declared(it)))
        };

        self.unseen
            .conventions
            .iter()
            .filter(|_| self.can_be_named())
            .find(holds)
            .map(|convention| convention.finder)
    }

    /// Whether a manifest of the symbol's language names the package.
    fn is_declared(&self, package: &str) -> bool {
        let files = strays::files_with(self.view, self.target.file, StrayKey::of(package));
        files
            .into_iter()
            .any(|file| self.view.dialect(file).is_manifest() && self.is_of_family(file))
    }

    pub(super) fn is_merged(&self) -> bool {
        let around = self.facts.ancestors(self.target.symbol).map(|(_, outer)| outer);
        let modules: Vec<_> = around.filter(|outer| outer.kind == SymbolKind::Module).collect();
        let is_global = !modules.is_empty() || self.facts.imports().is_empty();

        modules
            .iter()
            .any(|module| is_among(self.unseen.merged_modules, self.facts.name(module.name)))
            || is_global && is_among(self.unseen.merged_files, self.path())
    }

    pub(super) fn ask_bases(&mut self) {
        let kind = self.symbol.kind;
        if matches!(kind, SymbolKind::Class | SymbolKind::Struct) {
            let mut bases = visible::ancestors(self.doubter.shown, self.target).outside;
            bases.retain(|base| !is_among(self.unseen.inert_marks, base));
            if !bases.is_empty() {
                self.doubt(
                    Kind::Convention,
                    format_args!("a framework may find it by its base: {}", bases.join(", ")),
                );
            }
        }

        let is_marked = self.symbol.is(Flags::OVERRIDE);
        let is_in_reach = !self.is_private() || self.unseen.overrides_private;
        let is_overridable =
            self.traits.is_dynamic || is_in_reach && !kind.is_data() && !kind.is_type();
        if !self.is_inheritable()
            || !(is_marked || is_overridable && is_among(self.unseen.overridable, self.name))
        {
            return;
        }

        match resolve::inherited(self.view, self.target) {
            Inherited::Overrides(above) if self.doubter.shown.is_readable(above.file) => {
                let name = self.view.facts(above.file).map(|it| it.qualified_name(above.symbol));
                let (name, path) = (name.unwrap_or_default(), self.view.path(above.file));
                return self.doubt(Kind::Override, format_args!("it overrides {path}::{name}"));
            }
            // A metaclass may collect the fields.
            Inherited::Nothing { may_be_sought: false } if !kind.is_data() => {
                return self.ask_heirs();
            }
            Inherited::Nothing { .. } => {
                let reason =
                    "it overrides nothing, but a base outside the repository may look it up";
                return self.doubt(Kind::Reflection, reason);
            }
            _ => {}
        }

        let mut ancestry = visible::ancestors(self.doubter.shown, self.target);
        ancestry
            .outside
            .retain(|base| self.is_offered() || !is_among(self.unseen.inert_marks, base));
        if !ancestry.outside.is_empty() && (self.is_thorough || ancestry.relatives.is_empty()) {
            let (verb, bases) =
                (if is_marked { "overrides" } else { "may override" }, ancestry.outside.join(", "));
            self.doubt(
                Kind::Override,
                format_args!("it {verb} a member of a base outside the repository: {bases}"),
            );
        } else if is_marked && resolve::ancestors(self.view, self.target).relatives.is_empty() {
            self.doubt(Kind::Override, "it overrides a member of a base outside the repository");
        } else if ancestry.relatives.is_empty() && self.calls_overridden() {
            self.doubt(
                Kind::Override,
                "it calls the member that it overrides, which is out of sight",
            );
        } else if self.is_thorough && self.is_offered() {
            self.ask_heirs();
        }
    }

    /// A module that has methods is a mixin.
    pub(super) fn is_inheritable(&self) -> bool {
        self.is_member() || self.symbol.kind == SymbolKind::Method
    }

    pub(super) fn calls_overridden(&self) -> bool {
        self.telling().calling_overridden.contains(&self.target.symbol)
    }

    fn telling(&self) -> Arc<Telling> {
        self.doubter.telling.get(self.target.file, || Telling::of(self.facts).into())
    }

    /// A mixin's member overrides one of the other bases of the class that takes it in.
    fn ask_heirs(&mut self) {
        let heirs: Vec<_> = self.holders().into_iter().skip(1).collect();
        for (&heir, further) in heirs.iter().zip(resolve::further_ancestors(self.view, &heirs)) {
            if further.outside.iter().all(|base| is_among(self.unseen.inert_marks, base)) {
                continue;
            }

            let bases = visible::ancestors(self.doubter.shown, heir).outside;
            if let Some(base) = bases.iter().find(|base| !is_among(self.unseen.inert_marks, base)) {
                let line = self
                    .view
                    .facts(heir.file)
                    .map_or(0, |facts| facts.symbol(heir.symbol).name_line.get());
                let what = format!(
                    "joins its type with {base}, which is outside the repository and may use it"
                );
                return self.doubt_at(Kind::Override, (heir.file, line), what);
            }
        }
    }

    fn ask_marks(&mut self) {
        if let Some(mark) = self.mark_of(self.symbol) {
            self.doubt(
                Kind::Annotation,
                format_args!("it is decorated with `{mark}`, which may register it"),
            );
        }

        let is_exposed = self.is_member()
            && (self.symbol.kind.is_data() || self.is_offered() && !self.is_private());
        if let Some(mark) =
            self.parent().filter(|_| is_exposed).and_then(|parent| self.mark_of(parent))
        {
            self.doubt(
                Kind::Annotation,
                format_args!("its type is decorated with `{mark}`, which may use it"),
            );
        }
    }

    /// Whether it or its type has an annotation that may generate code.
    pub(super) fn is_marked(&self) -> bool {
        [self.symbol].into_iter().chain(self.parent()).any(|symbol| self.mark_of(symbol).is_some())
    }

    fn mark_of(&self, symbol: &Symbol) -> Option<&'v str> {
        self.marks_of(symbol).next()
    }

    pub(super) fn marks_of(&self, symbol: &Symbol) -> impl Iterator<Item = &'v str> + use<'v> {
        let (facts, unseen) = (self.facts, self.unseen);
        let (start, name) =
            (symbol.start_line.get(), (symbol.name_line.get(), symbol.name_column.get()));
        let telling = self.telling();
        let later = &telling.marks[telling.marks.partition_point(|mark| mark.line < start)..];
        let marks = later.iter().take_while(|mark| (mark.line, mark.column) < name);
        let names: Vec<_> = marks.map(|mark| facts.name(mark.name)).collect();
        names.into_iter().filter(|name| !is_among(unseen.inert_marks, name))
    }

    fn reason_of_its_kind(&self) -> Option<(Kind, &'static str)> {
        let (facts, symbol) = (self.facts, self.symbol);
        let is_of_literal = self.parent().is_some_and(|parent| {
            parent.is(Flags::HIDDEN)
                && parent.kind.is_nominal()
                && facts.list(parent.bases).is_empty()
        });
        let is_in_block =
            symbol.frame.some().is_none() || facts.frame(symbol.frame).kind == FrameKind::Block;

        Some(match symbol.kind {
            SymbolKind::Route => (Kind::Convention, "clients request it by its path"),
            _ if self.is_run_as_test() => (Kind::Convention, "a test runner may call it"),
            _ if is_of_literal => (Kind::Reflection, "whatever is given its object may use it"),
            SymbolKind::Function | SymbolKind::Class if is_in_block && self.is_value() => {
                (Kind::Reflection, "it is written as a value, which may be used under any name")
            }
            SymbolKind::Class
                if self.traits.is_dynamic
                    && self.parent().is_some_and(|it| !facts.list(it.bases).is_empty()) =>
            {
                (Kind::Reflection, "a base of the class around it may read it")
            }
            _ if self.traits.is_dynamic
                && self.is_member()
                && !self.uses.outside.is_empty()
                && self.owner().is_none() =>
            {
                (
                    Kind::Augmentation,
                    "it is added to a type outside the repository, on which its name is used",
                )
            }
            SymbolKind::Module => (Kind::Effects, "loading it may have effects"),
            SymbolKind::Variable | SymbolKind::Constant | SymbolKind::Field if self.has_call() => {
                (Kind::Effects, "computing its value may have effects")
            }
            SymbolKind::Constructor if self.owner().is_some() => {
                (Kind::Reflection, "its type may be made without a call that names it")
            }
            SymbolKind::Macro if self.traits.names.has_unseen_names && self.precedes_import() => {
                (Kind::Convention, "a header that is included later may read it")
            }
            _ if self.shares_name_with_macro() => {
                (Kind::Convention, "a macro of its name may stand for it, or it for one")
            }
            kind if kind.is_nominal()
                && facts.starts_program()
                && self.has_member(|name, _| name.eq_ignore_ascii_case("main")) =>
            {
                (Kind::Convention, "it starts a program")
            }
            _ => return None,
        })
    }

    pub(super) fn is_run_as_test(&self) -> bool {
        let is_run = |symbol: &Symbol| symbol.is(Flags::TEST | Flags::PROVIDER);
        is_run(self.symbol)
            || self.symbol.kind.is_nominal() && self.has_member(|_, member| is_run(member))
    }

    fn has_member(&self, is_wanted: impl Fn(&str, &Symbol) -> bool) -> bool {
        let mut symbols = self
            .facts
            .symbols()
            .filter(|(_, member)| is_wanted(self.facts.name(member.name), member));
        symbols
            .any(|(id, _)| self.facts.ancestors(id).any(|(around, _)| around == self.target.symbol))
    }

    fn is_value(&self) -> bool {
        self.handed(self.target.file, self.facts).has_symbol(self.target.symbol)
    }

    fn has_call(&self) -> bool {
        let lines = self.symbol.start_line.get()..=self.symbol.end_line.get();
        let mut references = self.facts.references().take_while(|each| each.line <= *lines.end());
        references.any(|each| each.role == Role::Call && lines.contains(&each.line))
    }

    fn precedes_import(&self) -> bool {
        self.facts.imports().iter().any(|import| import.start_line > self.symbol.start_line)
    }

    /// A macro takes the place of its namesakes, and the build decides where.
    fn shares_name_with_macro(&self) -> bool {
        if !self.traits.names.has_unseen_names {
            return false;
        }

        let mut kinds = Vec::new();
        for file in self
            .view
            .posted(Posting::Defines, self.name)
            .into_iter()
            .filter(|&file| self.is_of_family(file))
        {
            let named = self
                .view
                .facts(file)
                .and_then(|facts| Some(facts.symbols_named(facts.find_name(self.name)?)));
            kinds.extend(named.into_iter().flatten().map(|(_, symbol)| symbol.kind));
        }
        kinds.len() > 1 && kinds.contains(&SymbolKind::Macro)
    }
}
