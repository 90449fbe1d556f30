//! Which declarations share a name by necessity, and what a new name would meet.

use rustc_hash::{FxHashMap, FxHashSet};

use super::hierarchy::Extent;
use super::members::MAX_ANCESTORS;
use super::named_sites::is_double;
use super::*;
use crate::facts::{Flags, FrameKind, Space, SymbolKind, Visibility};

const SPACES: [Space; 4] = [Space::Type, Space::Value, Space::Call, Space::Macro];

/// These declarations, and then all that must be called as they are.
pub fn namesakes(files: &dyn Files, targets: &[Target]) -> Vec<Target> {
    Resolver::with(files, |r| {
        let (mut found, mut known, mut lists) = <(Vec<_>, FxHashSet<_>, FxHashSet<_>)>::default();
        let mut joining = targets.to_vec();

        while !joining.is_empty() {
            joining.retain(|&it| known.insert(it));
            found.extend(&joining);

            let defs: Vec<_> = joining.iter().filter_map(|&it| r.def(it)).collect();
            joining = r.next_namesakes(&defs, &mut lists);
        }
        found
    })
}

/// A symbol that could not stand beside `target` if that were called `name`.
pub fn rival(files: &dyn Files, target: Target, name: &str) -> Option<Target> {
    Resolver::with(files, |r| r.ask(|| r.rival(r.def(target)?, r.text(name))?.target())?.0)
}

/// The qualified name of a member outside the repository that `target` would override if it were called `name`.
pub fn overridden_outside(files: &dyn Files, target: Target, name: &str) -> Option<String> {
    Resolver::with(files, |r| {
        let above = r.ask(|| r.overridden_outside(r.def(target)?, r.text(name)))?.0?;
        Some(above.file.facts.qualified_name(above.id))
    })
}

/// The members of the same name in other types, where a value may be of two types without saying so.
pub fn lookalikes(files: &dyn Files, family: &[Target]) -> Vec<Target> {
    Resolver::with(files, |r| {
        let own: Vec<_> =
            family.iter().filter_map(|&it| r.def(it)).filter(|it| is_open_member(*it)).collect();
        let Some(first) = own.first() else { return Vec::new() };

        // Where neither of two types is structural, it matters only whether each is a double.
        let (mut few, mut sorts) = (own.clone(), FxHashSet::default());
        few.retain(|&def| {
            is_shaped(def) || sorts.insert(def.parent().map(|it| is_double(it.name())))
        });

        let family = FxHashSet::from_iter(family);
        let others = r.defs_named(first.name(), first.file).filter(|it| is_open_member(*it));
        let others = others.filter(|other| other.target().is_some_and(|it| !family.contains(&it)));
        let alike = others.filter(|&other| {
            let own = if is_shaped(other) { &own } else { &few };
            own.iter().any(|&def| r.ask(|| r.may_pass_for(def, other)).is_none_or(|it| it.0))
        });
        alike.filter_map(Def::target).collect()
    })
}

/// Whether every base outside the repository, of the member's type and of its subtypes, is known to lack its name.
pub fn inherits_nothing_called_so(files: &dyn Files, target: Target) -> bool {
    let judge = |r: &Resolver<'_>| {
        let member = r.def(target)?;
        let (owner, rules) = (r.owner_of(member)?, member.file.rules);
        let lacks_it = |base: &str| (rules.absence().of_inherited)(owner, base, member.name());

        let is_without = |&base: &Value<'_>| match base {
            Value::Object(def, _) if def.is_ours() || rules.is_inert_base(def) => true,
            Value::Object(def, _) => def.is_stub() && lacks_it(def.name()),
            Value::Foreign(base) => lacks_it(base.name),
            _ => false,
        };

        // Any base may stand in the part of a line that was cut.
        let holders = r.subtypes(owner).into_iter().map(|(subtype, _)| subtype).chain([owner]);
        let mut lines = holders.map(|holder| r.ancestors_of(Value::Object(holder, &[])));
        Some(lines.all(|line| line.len() <= MAX_ANCESTORS && line.iter().all(is_without)))
    };
    Resolver::with(files, |r| r.ask(|| judge(r)).and_then(|(lacks, _)| lacks)) == Some(true)
}

fn is_open_member(def: Def<'_>) -> bool {
    def.file.facts.is_member(def.id)
        && def.symbol().visibility != Visibility::Private
        && !def.is(Flags::STATIC)
}

/// Whether the other members of its type bear on what it may pass for.
fn is_shaped(member: Def<'_>) -> bool {
    member.file.rules.traits().unseen.conforms_implicitly && member.kind().is_data()
        || member.parent().is_some_and(is_structural)
}

/// Whether any value with its members is of this type.
fn is_structural(holder: Def<'_>) -> bool {
    let (facts, traits) = (holder.file.facts, holder.file.rules.traits());
    let is_protocol = |&base| facts.last_name(base) == Some(traits.types.protocol_base);
    traits.naming.is_structural && !matches!(holder.kind(), SymbolKind::Class | SymbolKind::Enum)
        || facts.list(holder.symbol().bases).iter().any(is_protocol)
}

/// Whether the same word can mean both symbols in the same position.
fn shares_space(one: Def<'_>, other: Def<'_>) -> bool {
    let rules = one.file.rules;
    let has_sides = rules.traits().types.has_static_side;
    SPACES.iter().any(|&space| rules.accepts(space, one) && rules.accepts(space, other))
        && (!has_sides || one.is(Flags::STATIC) == other.is(Flags::STATIC))
}

/// Whether subtypes have the member too.
fn is_inherited(member: Def<'_>, rules: &dyn Rules) -> bool {
    let is_enforced = rules.absence().enforces_privacy || member.name().starts_with("__");
    member.symbol().visibility != Visibility::Private || !is_enforced
}

impl<'a> Resolver<'a> {
    fn may_pass_for(&self, one: Def<'a>, other: Def<'a>) -> bool {
        let Some((holder, other_holder)) = one.parent().zip(other.parent()) else { return false };
        let traits = one.file.rules.traits();
        if traits.unseen.conforms_implicitly {
            // A struct converts to any other with the same fields.
            let fields = |holder: Def<'a>| {
                holder.member_defs().filter(|it| it.kind().is_data()).map(Def::name)
            };
            let is_likely =
                fields(holder).count() > 1 || one.file.directory() == other.file.directory();
            return one.kind().is_data()
                && other.kind().is_data()
                && fields(holder).eq(fields(other_holder))
                && is_likely;
        }
        // The members of a literal are asked about as its keys.
        if other_holder.kind() == SymbolKind::Struct {
            return false;
        }
        if traits.is_dynamic && is_double(holder.name()) != is_double(other_holder.name()) {
            return true;
        }

        let has_all = |holder: Def<'a>, wanted: Def<'a>| {
            let object = Value::Object(holder, &[]);
            let mut required = wanted
                .member_defs()
                .filter(|it| it.symbol().is_listed() && !it.is(Flags::OPTIONAL));
            required.all(|it| {
                self.member(object, Query { name: it.name(), space: Space::Any, from: it.file })
                    != Lookup::Missing
            })
        };

        // A spread takes single members along, but not the methods of a class.
        let stays = |member: Def<'a>, holder: Def<'a>| {
            member.kind().is_callable() && !is_structural(holder)
        };
        match (stays(one, holder), stays(other, other_holder)) {
            _ if !is_structural(holder) && !is_structural(other_holder) => false,
            (false, false) => true,
            _ => has_all(holder, other_holder) || has_all(other_holder, holder),
        }
    }

    /// What is tied to one of `defs` directly. The rest is found from there, so that no long chain is walked twice.
    ///
    /// `lists` has the addresses of the lists of variants that were given before.
    fn next_namesakes(&self, defs: &[Def<'a>], lists: &mut FxHashSet<usize>) -> Vec<Target> {
        let (mut found, mut sorts) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for &def in defs {
            let tied = self.ask(|| {
                let is_new = lists.insert(self.variant_list(def).as_ptr().addr());
                let mut tied = if is_new { self.tied_to_variants(def) } else { Vec::new() };
                tied.extend(self.tied_by_name(def));
                (tied, self.owner_of(def))
            });
            let Some(((tied, owner), _)) = tied else { continue };
            found.extend(tied);

            if !def.kind().is_type() && def.kind() != SymbolKind::Constructor {
                let (rules, is_member) = (def.file.rules, owner.is_some());
                let sort = (
                    (std::ptr::from_ref(rules.traits()), def.name(), def.kind().is_callable()),
                    SPACES.map(|space| rules.accepts(space, def)),
                    [def.is(Flags::STATIC), is_inherited(def, rules), is_member],
                );
                sorts.entry(sort).or_default().push(def);
            }
        }

        // The order of a table would depend on addresses.
        let mut sorts: Vec<_> = sorts.into_values().collect();
        sorts.sort_by_key(|alike| (alike[0].file.path, alike[0].id));
        let in_kin = sorts.iter().filter_map(|alike| self.ask(|| self.tied_in_kin(alike)));
        found.into_iter().chain(in_kin.flat_map(|it| it.0)).filter_map(Def::target).collect()
    }

    /// Its variants. A generated getter among them may implement a method that is written out, or be overridden by one.
    fn tied_to_variants(&self, def: Def<'a>) -> Vec<Def<'a>> {
        let mut tied: Vec<_> = self.variants(def).collect();
        for twin in self.hidden_variants(def) {
            let is_bound = twin.symbol().frame.some().is_some();
            let below = is_bound.then(|| self.overriding(twin, Extent::Nearest));
            let above = self.each_overridden(twin, Extent::Nearest);
            tied.extend(above.chain(below.into_iter().flatten()).map(|(it, _)| it));
        }
        tied
    }

    /// The nearest overrides in both directions, and what joins a type with its constructors.
    fn tied_by_name(&self, def: Def<'a>) -> Vec<Def<'a>> {
        let traits = def.file.rules.traits();
        let overrides = || {
            let above = self.each_overridden(def, Extent::Nearest);
            above.chain(self.overriding(def, Extent::Nearest)).map(|(it, _)| it)
        };

        if def.kind() == SymbolKind::TypeAlias && traits.types.extensions_name_their_trait {
            return overrides().collect();
        }
        if def.kind().is_type() {
            let is_named_after = |member: &Def<'a>| {
                member.kind().is_callable() && member.name().trim_start_matches('~') == def.name()
            };
            let members = self.parts(def).flat_map(Def::member_defs);
            return members.filter(is_named_after).filter(|_| traits.calls.has_overloads).collect();
        }

        let is_made = |owner: &Def<'a>| {
            def.kind() == SymbolKind::Constructor
                && owner.name() == def.name().trim_start_matches('~')
        };
        let made = self.owner_of(def).filter(is_made);
        overrides().map(|it| self.representative(it)).chain(made).collect()
    }

    /// Overloads, and the members that one object may have from different types. `alike` differ only in their places.
    fn tied_in_kin(&self, alike: &[Def<'a>]) -> Vec<Def<'a>> {
        let (def, rules) = (alike[0], alike[0].file.rules);
        let owners: FxHashSet<_> = alike.iter().filter_map(|&it| self.owner_of(it)).collect();
        let is_overloaded = rules.traits().calls.has_overloads && def.kind().is_callable();
        let is_attribute = rules.traits().is_dynamic && !owners.is_empty();
        if !is_overloaded && !is_attribute {
            return Vec::new();
        }

        let mut kin = owners.clone();
        kin.extend(self.subtypes_of(owners.iter().copied()).map(|(subtype, _)| subtype));
        let bases: Vec<_> = self.supertypes_of(kin.iter().copied()).collect();
        kin.extend(bases.into_iter().map(|(base, _)| base));

        let places: FxHashSet<_> = alike.iter().map(|it| it.place()).collect();
        let is_tied = |&other: &Def<'a>| {
            let is_related = |it: Def<'a>| {
                owners.contains(&it)
                    || kin.contains(&it) && is_inherited(def, rules) && is_inherited(other, rules)
            };
            (is_attribute || other.kind().is_callable())
                && shares_space(def, other)
                && (places.contains(&other.place()) || self.owner_of(other).is_some_and(is_related))
        };
        self.defs_named(def.name(), def.file).filter(is_tied).collect()
    }

    fn rival(&self, def: Def<'a>, name: &'a str) -> Option<Def<'a>> {
        def.symbol().frame.some()?;
        let owner = self.owner_of(def);
        // Where each block names its trait, only the blocks that name none share their names.
        let is_apart = |member: Def<'a>| {
            let holder = member.parent().filter(|it| it.kind() == SymbolKind::Extension);
            def.file.rules.traits().types.extensions_name_their_trait
                && holder.is_none_or(|it| !it.file.facts.list(it.symbol().bases).is_empty())
        };
        let is_beside = |other: &Def<'a>| {
            other.place() == def.place()
                || owner.is_some()
                    && self.owner_of(*other) == owner
                    && !is_apart(def)
                    && !is_apart(*other)
        };

        // A package or a namespace may span files, so its own rules say what the name means in it already.
        let is_outermost = matches!(def.place().kind(), FrameKind::File | FrameKind::Module);
        let query = Query { name, space: Space::Any, from: def.file };
        let meant = is_outermost.then(|| def.file.rules.name(self, def.place(), query));
        let is_of_package = |other: &Def<'a>| {
            let is_imported =
                def.file.facts.imports().iter().any(|it| def.file.facts.name(it.name) == name);
            other.is_ours()
                && other.name() == name
                && !is_imported
                && def.file.rules.traits().naming.spans_files
        };
        let in_package =
            meant.iter().flat_map(|found| found.hits()).map(|hit| hit.def).filter(is_of_package);

        // The linker takes all that the files of a program make public for one scope.
        let traits = def.file.rules.traits();
        let is_linked = |it: Def<'a>| {
            traits.names.has_unseen_names
                && it.parent().is_none()
                && it.symbol().visibility == Visibility::Public
                && matches!(it.kind(), SymbolKind::Function | SymbolKind::Variable)
                && it.file.directory() == def.file.directory()
        };
        let beside = self
            .defs_named(name, def.file)
            .filter(|it| is_beside(it) || is_linked(def) && is_linked(*it));

        let siblings =
            def.parent().filter(|_| traits.names.ignores_case && def.kind().is_callable());
        let miscased = siblings
            .into_iter()
            .flat_map(Def::member_defs)
            .filter(|it| it.name().eq_ignore_ascii_case(name));
        beside
            .chain(in_package)
            .chain(miscased)
            .find(|&other| other != def && shares_space(def, other))
    }

    fn overridden_outside(&self, def: Def<'a>, name: &'a str) -> Option<Def<'a>> {
        let traits = def.file.rules.traits();
        if traits.types.extensions_name_their_trait || !traits.is_dynamic && def.kind().is_data() {
            return None;
        }

        let receiver = Value::Object(self.owner_of(def)?, &[]);
        let query = Query { name, space: Space::Any, from: def.file };
        let is_outside =
            |base: &Value<'a>| matches!(base, Value::Object(base, _) if !base.is_ours());
        let bases = self.ancestors_of(receiver).into_iter().filter(is_outside);
        let mut members =
            bases.flat_map(|base| self.own_member(base, receiver, query).hits().to_vec());
        let is_replaced = |above: &Hit<'a>| {
            above.def.name() == name
                && (!traits.calls.has_overloads
                    || above.def.parameters().len() == def.parameters().len())
        };
        members.find(is_replaced).map(|hit| hit.def)
    }
}
