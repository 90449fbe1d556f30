//! Subtypes, implementations and overrides, in both directions.

use std::cell::RefCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::*;
use crate::facts::{Flags, Posting, Space, SymbolKind, Visibility, keys};

/// The supertypes of a type, or the members that a member overrides or implements.
pub fn ancestors(files: &dyn Files, target: Target) -> Ancestry {
    about(files, target, |r, def| {
        let owner = if def.kind().is_type() { Some(def) } else { r.owner_of(def) };
        let related = if def.kind().is_type() { r.supertypes(def) } else { r.overridden(def) };
        let outside = match def.parent().filter(|parent| parent.kind() == SymbolKind::Extension) {
            Some(extension) => r.outside_bases([extension]),
            None => {
                let types = r.supertypes_of(owner).map(|(base, _)| base).chain(owner);
                r.outside_bases(types.flat_map(|def| r.parts(def)))
            }
        };
        Ancestry { relatives: r.relatives(related), outside }
    })
}

/// For each of these types, the part of its ancestry that no earlier one has.
pub fn further_ancestors(files: &dyn Files, types: &[Target]) -> Vec<Ancestry> {
    let walked = RefCell::new(FxHashSet::default());
    about_each(files, types, |r, def| {
        let is_first = !walked.borrow().contains(&r.canonical(def).target());
        let walk = r.closure([def], |current| {
            let is_new = walked.borrow_mut().insert(current.target());
            if is_new { r.direct_supertypes(current) } else { Vec::new() }
        });
        let new: Vec<_> =
            walk.filter(|(base, _)| !walked.borrow().contains(&base.target())).collect();

        let types = new.iter().map(|&(base, _)| base).chain(is_first.then_some(def));
        let outside = r.outside_bases(types.flat_map(|def| r.parts(def)));
        Ancestry { relatives: r.relatives(new), outside }
    })
}

/// For each member, the nearest that it overrides, if these have among them all the bases outside the repository
/// that it has.
pub fn continued(files: &dyn Files, members: &[Target]) -> Vec<Vec<Target>> {
    about_each(files, members, |r, member| {
        let is_plain = member.parent().is_some_and(|holder| holder.kind().is_nominal())
            && member.file.rules.overridden(r, member).is_none();
        if !is_plain {
            return Vec::new();
        }

        let nearest: Vec<_> =
            r.each_overridden(member, Extent::Nearest).map(|(above, _)| above).collect();
        let ends: FxHashSet<_> = nearest.iter().filter_map(|&above| r.owner_of(above)).collect();
        let owner = r.owner_of(member);
        let between = r.closure(owner, |current| {
            r.direct_supertypes(current).into_iter().filter(|base| !ends.contains(base)).collect()
        });

        let types = between.map(|(base, _)| base).chain(owner);
        let parts: Vec<_> = types.flat_map(|def| r.parts(def)).collect();
        if !parts.iter().all(|&part| r.spells_its_bases(part)) || !r.outside_bases(parts).is_empty()
        {
            return Vec::new();
        }
        nearest.into_iter().filter_map(Def::target).collect()
    })
}

/// Whether [`ancestors`] has a member for this one. It looks no further than the first.
pub fn overrides(files: &dyn Files, target: Target) -> bool {
    about(files, target, |r, def| {
        let mut overridden = r.each_overridden(def, Extent::All);
        overridden.any(|(above, _)| r.representative(above).target().is_some())
    })
}

/// The subtypes of a type, or the members that override or implement a member.
pub fn descendants(files: &dyn Files, target: Target) -> Vec<Relative> {
    about(files, target, |r, def| {
        r.relatives(if def.kind().is_type() { r.subtypes(def) } else { r.overriding_any(def) })
    })
}

/// The declarations that are one symbol with `target`, itself included: signatures and their body,
/// a getter and its setter, conditional twins, the parts of a type.
pub fn variants(files: &dyn Files, target: Target) -> Vec<Target> {
    let variants: Vec<_> =
        about(files, target, |r, def| r.variants(def).filter_map(Def::target).collect());
    if variants.is_empty() { vec![target] } else { variants }
}

fn about<T: Default>(
    files: &dyn Files,
    target: Target,
    question: impl for<'r> Fn(&Resolver<'r>, Def<'r>) -> T,
) -> T {
    about_each(files, &[target], question).remove(0)
}

fn about_each<T: Default>(
    files: &dyn Files,
    targets: &[Target],
    question: impl for<'r> Fn(&Resolver<'r>, Def<'r>) -> T,
) -> Vec<T> {
    Resolver::with(files, |r| {
        let answer = |&target| Some(r.def(target).and_then(|def| r.ask(|| question(r, def)))?.0);
        targets.iter().map(|target| answer(target).unwrap_or_default()).collect()
    })
}

/// How far the overrides of a member are followed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    All,
    /// On each way, only to the first type that has one.
    Nearest,
}

/// Symbols, each with its distance.
type Related<'a> = Vec<(Def<'a>, u32)>;

impl<'a> Resolver<'a> {
    fn relatives(&self, related: Related<'a>) -> Vec<Relative> {
        let relative = |(def, distance)| {
            Some(Relative { target: self.representative(def).target()?, distance })
        };
        let mut seen = FxHashSet::default();
        related
            .into_iter()
            .filter_map(relative)
            .filter(|relative| seen.insert(relative.target))
            .collect()
    }

    /// Walks breadth first, so that each symbol gets its least distance, and only as far as is asked.
    fn closure(
        &self,
        starts: impl IntoIterator<Item = Def<'a>>,
        step: impl Fn(Def<'a>) -> Vec<Def<'a>>,
    ) -> impl Iterator<Item = (Def<'a>, u32)> {
        let mut found: Related<'a> = starts.into_iter().map(|it| (self.canonical(it), 0)).collect();
        let mut seen: FxHashSet<_> = found.iter().map(|&(def, _)| def).collect();
        let (mut stepped, mut given) = (0, found.len());

        std::iter::from_fn(move || {
            while given == found.len() {
                let (def, distance) = *found.get(stepped)?;
                stepped += 1;
                let new = step(def).into_iter().filter(|&def| def.is_ours() && seen.insert(def));
                found.extend(new.map(|def| (def, distance + 1)));
            }
            given += 1;
            Some(found[given - 1])
        })
    }

    pub(super) fn supertypes(&self, def: Def<'a>) -> Related<'a> {
        self.supertypes_of([def]).collect()
    }

    /// Those that are not among `types` themselves.
    pub(super) fn supertypes_of(
        &self,
        types: impl IntoIterator<Item = Def<'a>>,
    ) -> impl Iterator<Item = (Def<'a>, u32)> {
        self.closure(types, |current| self.direct_supertypes(current))
    }

    fn direct_supertypes(&self, def: Def<'a>) -> Vec<Def<'a>> {
        let mut bases: Vec<_> = self.parts(def).flat_map(|part| self.named_bases(part)).collect();
        bases.extend(def.file.rules.implicit_supertypes(self, def));
        bases
    }

    pub(super) fn subtypes(&self, def: Def<'a>) -> Related<'a> {
        self.subtypes_of([def]).collect()
    }

    /// Those that are not among `types` themselves.
    pub(super) fn subtypes_of(
        &self,
        types: impl IntoIterator<Item = Def<'a>>,
    ) -> impl Iterator<Item = (Def<'a>, u32)> {
        self.closure(types, |current| self.direct_subtypes(current))
    }

    fn direct_subtypes(&self, def: Def<'a>) -> Vec<Def<'a>> {
        let mut subtypes: Vec<_> =
            self.heirs(def).into_iter().filter_map(|heir| self.type_behind(heir)).collect();
        subtypes.extend(def.file.rules.implicit_subtypes(self, def));
        subtypes
    }

    /// The types and extensions that list `base` among their bases.
    pub fn heirs(&self, base: Def<'a>) -> Vec<Def<'a>> {
        let mut heirs = Vec::new();
        for name in self.names_as_base(base) {
            for file in self.posted(Posting::Key, &keys::inherits(name), base.file) {
                let lists_it = |def: &Def<'a>| {
                    let mut listed = file
                        .facts
                        .list(def.symbol().bases)
                        .iter()
                        .filter(|&&listed| file.facts.last_name(listed) == Some(name));
                    listed.any(|&listed| named_types(self.value(file, listed)).contains(&base))
                };
                heirs.extend(self.types_listing(file, name).filter(lists_it));
            }
        }
        heirs
    }

    /// The spellings of a type, and those of each variable or alias that stands for it.
    fn names_as_base(&self, base: Def<'a>) -> Vec<&'a str> {
        let (mut names, mut next) = (self.spellings(base), 0);
        while let Some(&name) = names.get(next) {
            next += 1;
            for file in self.posted(Posting::Key, &keys::stands_for(name), base.file) {
                let aliases = file.facts.symbols().filter(|(_, it)| {
                    it.may_stand_for_type()
                        && file.facts.last_name(it.value) == Some(name)
                        && named_types(self.instance_or_same(self.value(file, it.value)))
                            .contains(&base)
                });
                for spelling in aliases.flat_map(|(alias, _)| self.spellings(file.def(alias))) {
                    if !names.contains(&spelling) {
                        names.push(spelling);
                    }
                }
            }
        }
        names
    }

    /// Whether it lists each base under that one's own name. Only then is it certain to be among their heirs.
    fn spells_its_bases(&self, def: Def<'a>) -> bool {
        let facts = def.file.facts;
        facts.list(def.symbol().bases).iter().all(|&listed| {
            let bases = named_types(self.value(def.file, listed));
            bases.iter().all(|base| facts.last_name(listed) == Some(base.name()))
        })
    }

    /// The types, modules and extensions of a file that list a base spelled `name`, which is empty for one that has
    /// no name. A file is searched once for all names.
    pub fn types_listing(
        &self,
        file: &'a Source<'a>,
        name: &'a str,
    ) -> impl Iterator<Item = Def<'a>> {
        let sorted = self.memo_values(Key::text(Memo::ListedBases, file.path, ""), || {
            let types = file.facts.symbols().filter(|(_, it)| {
                it.kind.is_nominal()
                    || matches!(it.kind, SymbolKind::Extension | SymbolKind::Module)
            });
            let pairs = types.flat_map(|(id, symbol)| {
                file.facts
                    .list(symbol.bases)
                    .iter()
                    .map(move |&base| (file.facts.last_name(base).unwrap_or(""), id))
            });
            let pairs = BTreeSet::from_iter(pairs).into_iter();
            pairs
                .map(|(name, id)| Value::Named(name, self.alloc(Value::Object(file.def(id), &[]))))
                .collect()
        });
        let first =
            sorted.partition_point(|pair| matches!(*pair, Value::Named(other, _) if other < name));
        sorted[first..].iter().map_while(move |pair| match *pair {
            Value::Named(other, &Value::Object(def, _)) if other == name => Some(def),
            _ => None,
        })
    }

    fn named_bases(&self, def: Def<'a>) -> Vec<Def<'a>> {
        self.declared_bases(def).into_iter().flat_map(named_types).collect()
    }

    /// Sorted, and each once.
    fn outside_bases(&self, holders: impl IntoIterator<Item = Def<'a>>) -> Vec<String> {
        let names = holders.into_iter().flat_map(|holder| self.listed_outside(holder));
        BTreeSet::from_iter(names).into_iter().map(str::to_owned).collect()
    }

    fn listed_outside(&self, def: Def<'a>) -> Vec<&'a str> {
        let facts = def.file.facts;
        let is_outside = |base: &&crate::facts::ExprId| {
            named_types(self.value(def.file, **base)).iter().all(|base| !base.is_ours())
        };
        let names = facts
            .list(def.symbol().bases)
            .iter()
            .filter(is_outside)
            .filter_map(|&base| facts.last_name(base));
        names.filter(|&name| name != def.file.rules.traits().types.root_type).collect()
    }

    /// A type itself, or the type of ours that an extension extends.
    fn type_behind(&self, holder: Def<'a>) -> Option<Def<'a>> {
        match holder.kind() {
            SymbolKind::Extension => {
                named_types(self.this(holder)).into_iter().find(|def| def.is_ours())
            }
            kind => kind.is_nominal().then(|| self.canonical(holder)),
        }
    }

    pub(super) fn owner_of(&self, member: Def<'a>) -> Option<Def<'a>> {
        self.type_behind(member.parent()?)
    }

    /// The members that a member overrides or implements, each with its distance.
    pub fn overridden(&self, member: Def<'a>) -> Related<'a> {
        self.each_overridden(member, Extent::All).collect()
    }

    pub(super) fn each_overridden(
        &self,
        member: Def<'a>,
        extent: Extent,
    ) -> impl Iterator<Item = (Def<'a>, u32)> {
        let by_rules = member.file.rules.overridden(self, member);
        let holder = member.parent().filter(|_| by_rules.is_none() && takes_part(member));

        // An extension that names a trait implements that trait's members and no others.
        let extension = holder.filter(|it| it.kind() == SymbolKind::Extension);
        let named = extension.map(|it| self.named_bases(it)).unwrap_or_default();
        let owner = holder.filter(|_| named.is_empty()).and_then(|_| self.owner_of(member));

        let replaced_in = move |base| {
            let namesakes = self.namesakes_among(self.parts(base), member);
            namesakes.into_iter().filter(move |&found| self.replaces(member, found))
        };
        let supertypes = self.closure(owner, move |current| {
            let is_end = extent == Extent::Nearest
                && Some(current) != owner
                && replaced_in(current).next().is_some();
            if is_end { Vec::new() } else { self.direct_supertypes(current) }
        });

        let bases = named.into_iter().map(|base| (base, 1)).chain(supertypes);
        let replaced =
            bases.flat_map(move |(base, distance)| replaced_in(base).map(move |it| (it, distance)));
        by_rules.into_iter().flatten().map(|def| (def, 1)).chain(replaced)
    }

    /// Another language of the family overrides a member under the names by which it knows it.
    fn overriding_any(&self, member: Def<'a>) -> Related<'a> {
        let bound =
            self.hidden_variants(member).filter(|variant| variant.symbol().frame.some().is_some());
        [member]
            .into_iter()
            .chain(bound)
            .flat_map(|each| self.overriding(each, Extent::All))
            .collect()
    }

    pub(super) fn overriding(&self, member: Def<'a>, extent: Extent) -> Related<'a> {
        if let Some(found) = member.file.rules.overriding(self, member) {
            return found.into_iter().map(|def| (def, 1)).collect();
        }
        let Some(owner) = self.owner_of(member).filter(|_| takes_part(member)) else {
            return Vec::new();
        };
        // Extensions of foreign types implement a trait too, though no subtype of ours stands behind them.
        let extensions = self
            .heirs(owner)
            .into_iter()
            .filter(|heir| heir.kind() == SymbolKind::Extension)
            .map(|heir| (heir, 1));

        let replacing_in = |holder| {
            let namesakes = self.namesakes_among([holder].into_iter(), member);
            namesakes.into_iter().filter(|&found| self.replaces(found, member))
        };
        let subtypes = self.closure([owner], |current| {
            let is_end = extent == Extent::Nearest
                && current != owner
                && self.parts(current).flat_map(replacing_in).next().is_some();
            if is_end { Vec::new() } else { self.direct_subtypes(current) }
        });

        let parts = subtypes
            .flat_map(|(subtype, distance)| self.parts(subtype).map(move |part| (part, distance)));
        extensions
            .chain(parts)
            .flat_map(|(holder, distance)| replacing_in(holder).map(move |it| (it, distance)))
            .collect()
    }

    fn namesakes_among(
        &self,
        holders: impl Iterator<Item = Def<'a>>,
        member: Def<'a>,
    ) -> Vec<Def<'a>> {
        let query = Query { name: member.name(), space: Space::Any, from: member.file };
        holders
            .filter_map(Def::members)
            .flat_map(|members| self.defined_in(members, query))
            .filter(|&found| takes_part(found))
            .collect()
    }

    /// Whether `member`, of a subtype, takes the place of its namesake `inherited`.
    fn replaces(&self, member: Def<'a>, inherited: Def<'a>) -> bool {
        let (traits, base) = (member.file.rules.traits(), self.owner_of(inherited));
        if let Some(extension) =
            member.parent().filter(|holder| holder.kind() == SymbolKind::Extension)
        {
            let named = self.named_bases(extension);
            if traits.types.extensions_name_their_trait || !named.is_empty() {
                return base.is_some_and(|base| named.contains(&base));
            }
        }
        if traits.is_dynamic {
            return !traits.types.has_static_side
                || member.is(Flags::STATIC) == inherited.is(Flags::STATIC);
        }
        let same_parameters = || {
            let generic = base.filter(|&base| self.type_parameters(base).next().is_some());
            let arguments = self.owner_of(member).zip(generic).and_then(|(owner, base)| {
                Some(self.bind(base, self.inherited_arguments(self.generic_object(owner), base)?))
            });
            self.same_parameters(
                member.into(),
                Hit { bindings: self.slice(&arguments.unwrap_or_default()), ..inherited.into() },
            )
        };
        member.kind().is_callable() == inherited.kind().is_callable()
            && (!traits.calls.has_overloads
                || inherited.symbol().visibility != Visibility::Private && same_parameters())
    }
}

fn takes_part(member: Def<'_>) -> bool {
    let is_state = matches!(member.kind(), SymbolKind::Field | SymbolKind::Variant)
        && !member.file.rules.traits().is_dynamic;
    !is_state && !member.is(Flags::ASSIGNED) && member.file.rules.can_override(member)
}

/// The declared types that a base stands for.
fn named_types(base: Value<'_>) -> Vec<Def<'_>> {
    match base {
        Value::Object(def, _) => vec![def],
        Value::Either(parts) | Value::Both(parts) => {
            parts.iter().copied().flat_map(named_types).collect()
        }
        _ => Vec::new(),
    }
}
