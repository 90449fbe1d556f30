//! What a rename asks: which declarations share a name by necessity, and what a new name would meet.

use rustc_hash::FxHashSet;

use super::*;
use crate::facts::{Expr, Flags, FrameKind, Posting, Reference, Space, SymbolKind, Visibility};

/// A reference that spells one of the names in question.
pub struct NamedSite {
    pub file: FileId,
    pub reference: Reference,
    pub meaning: Meaning,
    /// Whether its receiver may as well be of a type outside the repository, which keeps its names.
    pub is_shared: bool,
    /// Whether it is a member of a value, as opposed to a module or a type.
    pub is_of_value: bool,
    /// Whether it is known to mean something that has no symbol: a parameter, or a dependency's definition.
    pub is_explained: bool,
    /// Whether its receiver is a library's stand-in for any object.
    pub is_of_double: bool,
}

/// In the files of a family, in the order of their paths.
pub fn sites_named(files: &dyn Files, family: &str, names: &[&str]) -> Vec<NamedSite> {
    let mut which: Vec<_> =
        names.iter().flat_map(|name| files.posted(Posting::Mentions, name)).collect();
    which.sort_by_key(|file| file.0);
    which.dedup();

    let found = forward::map_files(files, &which, |r, id| {
        let Some(file) = r.source(id).filter(|file| file.rules.traits().family == family) else {
            return Vec::new();
        };
        let named = file.facts.references().filter(|it| names.contains(&file.facts.name(it.name)));
        named.map(|reference| r.named_site(id, file, reference)).collect()
    });
    found.into_iter().flatten().collect()
}

/// The declarations that must be called as `target` is, itself included. Each of them may have further ones.
pub fn namesakes(files: &dyn Files, target: Target) -> Vec<Target> {
    let mut found = variants(files, target);
    Resolver::with(files, |r| {
        let Some(def) = r.def(target) else { return };
        let tied = r.ask(|| r.tied_by_name(def)).map(|(tied, _)| tied);
        found.extend(tied.into_iter().flatten().filter_map(Def::target));
    });

    let is_type =
        files.facts(target.file).is_some_and(|it| it.symbol(target.symbol).kind.is_type());
    if !is_type {
        let relatives =
            ancestors(files, target).relatives.into_iter().chain(descendants(files, target));
        found.extend(relatives.map(|relative| relative.target));
    }
    found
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

        let others = r.defs_named(first.name(), first.file).filter(|it| is_open_member(*it));
        let others = others.filter(|other| other.target().is_some_and(|it| !family.contains(&it)));
        let alike = others.filter(|&other| {
            own.iter().any(|&def| r.ask(|| r.may_pass_for(def, other)).is_none_or(|it| it.0))
        });
        alike.filter_map(Def::target).collect()
    })
}

/// Whether code in a file can name one of these symbols.
pub fn is_in_sight(files: &dyn Files, from: FileId, family: &[Target]) -> bool {
    Resolver::with(files, |r| {
        let Some(file) = r.source(from) else { return true };
        let sees = |def: Def<'_>| def.file.id == file.id || !def.file.facts.is_confined(def.id);
        let mut defs = family.iter().filter_map(|&target| r.def(target)).filter(|&def| sees(def));
        defs.any(|def| {
            def.file == file || r.ask(|| def.file.rules.may_see(r, def, file)).is_none_or(|it| it.0)
        })
    })
}

/// Whether the position of an undecided site admits one of these symbols, as that of a call may not admit a field.
pub fn may_be_meant(files: &dyn Files, site: &NamedSite, family: &[Target]) -> bool {
    Resolver::with(files, |r| {
        let Some(file) = r.source(site.file) else { return true };
        let named = r.ask(|| file.facts.expr(r.named(file, site.reference).callee));
        let Some((Expr::Name { space, .. } | Expr::Member { space, .. }, _)) = named else {
            return true;
        };

        family.iter().filter_map(|&target| r.def(target)).any(|def| {
            let is_plain = std::ptr::eq(file.rules.traits(), def.file.rules.traits())
                && def.name() == file.facts.name(site.reference.name)
                && !def.kind().is_type()
                && def.kind() != SymbolKind::Constructor;
            let is_selected = site.is_of_value
                && def.file.facts.is_confined(def.id)
                && !def.file.facts.is_member(def.id);
            !is_selected && (!is_plain || space == Space::Any || file.rules.accepts(space, def))
        })
    })
}

/// Whether every base outside the repository, of the member's type and of its subtypes, is known to lack its name.
pub fn inherits_nothing_called_so(files: &dyn Files, target: Target) -> bool {
    let judge = |r: &Resolver<'_>| {
        let member = r.def(target)?;
        let (owner, rules) = (r.owner_of(member)?, member.file.rules);
        let lacks_it = |base: &str| (rules.absence().of_inherited)(owner, base, member.name());

        let holders = r.subtypes(owner).into_iter().map(|(subtype, _)| subtype).chain([owner]);
        let mut bases = holders.flat_map(|holder| r.ancestors_of(Value::Object(holder, &[])));
        Some(bases.all(|base| match base {
            Value::Object(def, _) if def.is_ours() || rules.is_inert_base(def) => true,
            Value::Object(def, _) => def.is_stub() && lacks_it(def.name()),
            Value::Foreign(base) => lacks_it(base.name),
            _ => false,
        }))
    };
    Resolver::with(files, |r| r.ask(|| judge(r)).and_then(|(lacks, _)| lacks)) == Some(true)
}

/// Whether a type of this name is likely to stand in for another in a test.
fn is_double(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["mock", "fake", "stub", "dummy", "spy", "patch", "autospec"].iter().any(|it| name.contains(it))
}

fn is_open_member(def: Def<'_>) -> bool {
    def.file.facts.is_member(def.id)
        && def.symbol().visibility != Visibility::Private
        && !def.is(Flags::STATIC)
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
    let (rules, spaces) = (one.file.rules, [Space::Type, Space::Value, Space::Call, Space::Macro]);
    let has_sides = rules.traits().types.has_static_side;
    spaces.iter().any(|&space| rules.accepts(space, one) && rules.accepts(space, other))
        && (!has_sides || one.is(Flags::STATIC) == other.is(Flags::STATIC))
}

impl<'a> Resolver<'a> {
    fn named_site(&self, id: FileId, file: &'a Source<'a>, reference: Reference) -> NamedSite {
        let meaning = self.meaning(file, reference);
        let judged = self.ask(|| {
            let Named { found, callee, .. } = self.named(file, reference);
            let is_outside = |result: &Lookup<'a>| {
                matches!(result, Lookup::Other(Value::Foreign(_)))
                    || result.hits().first().is_some_and(|hit| !hit.def.is_ours())
            };
            let is_shared =
                matches!(found, Lookup::Several(results) if results.iter().any(is_outside));

            let is_holder = |it: &Value<'a>| matches!(it, Value::Module(_) | Value::Type(_));
            let is_of_value = matches!(file.facts.expr(callee), Expr::Member { of, .. }
                if !self.value(file, of).choices().iter().any(is_holder));

            let is_explained = found == Lookup::Other(Value::Nothing)
                || found.hits().first().is_some_and(|hit| hit.def.file.is_installed());
            let is_of_double = matches!(file.facts.expr(callee), Expr::Member { of, .. }
                if matches!(self.value(file, of), Value::Foreign(it) if is_double(it.name)));
            [is_shared, is_of_value, is_explained, is_of_double]
        });

        let [is_shared, is_of_value, is_explained, is_of_double] =
            judged.map(|(it, _)| it).unwrap_or_default();
        NamedSite {
            file: id,
            reference,
            meaning,
            is_shared,
            is_of_value,
            is_explained,
            is_of_double,
        }
    }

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

    /// Overloads, constructors, and the members that one object may have from different types.
    fn tied_by_name(&self, def: Def<'a>) -> Vec<Def<'a>> {
        let traits = def.file.rules.traits();
        if def.kind() == SymbolKind::TypeAlias && traits.types.extensions_name_their_trait {
            return self
                .overridden(def)
                .into_iter()
                .chain(self.overriding(def))
                .map(|(it, _)| it)
                .collect();
        }
        if def.kind().is_type() {
            let is_named_after = |member: &Def<'a>| {
                member.kind().is_callable() && member.name().trim_start_matches('~') == def.name()
            };
            let members = self.parts(def).flat_map(Def::member_defs);
            return members.filter(is_named_after).filter(|_| traits.calls.has_overloads).collect();
        }
        if def.kind() == SymbolKind::Constructor {
            let owner = self.owner_of(def);
            return Vec::from_iter(
                owner.filter(|it| it.name() == def.name().trim_start_matches('~')),
            );
        }

        let (owner, mut kin) = (self.owner_of(def), FxHashSet::default());
        if let Some(owner) = owner.filter(|_| traits.is_dynamic || traits.calls.has_overloads) {
            let holders =
                self.subtypes(owner).into_iter().map(|(subtype, _)| subtype).chain([owner]);
            for holder in holders {
                kin.extend(
                    self.supertypes(holder).into_iter().map(|(base, _)| base).chain([holder]),
                );
            }
        }

        let is_inherited = |member: Def<'a>| {
            let is_enforced =
                def.file.rules.absence().enforces_privacy || member.name().starts_with("__");
            member.symbol().visibility != Visibility::Private || !is_enforced
        };
        let is_tied = |other: &Def<'a>| {
            let is_overload = traits.calls.has_overloads
                && def.kind().is_callable()
                && other.kind().is_callable();
            let is_attribute = traits.is_dynamic && owner.is_some();
            let is_related = |it: Def<'a>| {
                Some(it) == owner || kin.contains(&it) && is_inherited(def) && is_inherited(*other)
            };
            (is_overload || is_attribute)
                && shares_space(def, *other)
                && (other.place() == def.place() || self.owner_of(*other).is_some_and(is_related))
        };

        // A generated getter may implement a method that is written out.
        let implemented =
            self.hidden_variants(def).flat_map(|it| self.overridden(it)).map(|(it, _)| it);
        self.defs_named(def.name(), def.file).filter(is_tied).chain(implemented).collect()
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

    /// What a keyword argument sets: the field of its name, unless it is a mere parameter.
    pub(super) fn taker_of_keyword(&self, operation: Operation<'a>) -> Lookup<'a> {
        let (from, Value::Text(name)) = (operation.file, operation.operand(self, 1)) else {
            return Lookup::Unknown;
        };
        let takes_it = |hit: &Hit<'a>| {
            let is_called_so = |it| hit.def.file.facts.name(it).trim_start_matches('$') == name;
            hit.def
                .parameters()
                .iter()
                .any(|it| is_called_so(it.name) && !it.flags.has(Flags::REST))
        };
        let parameter = Lookup::Other(Value::Nothing);

        let object = match operation.operand(self, 0) {
            Value::Callable(hits, _) if hits.iter().any(takes_it) => return parameter,
            class @ Value::Type(_) => self.instance(class),
            _ => return Lookup::Unknown,
        };
        let field = self.member(object, Query { name, space: Space::Value, from });
        let declared = field.hits().first().map(|hit| hit.def).filter(|it| !it.is(Flags::ASSIGNED));

        let constructors = from.rules.constructors(self, object);
        let Some(constructor) = constructors.iter().find(|hit| takes_it(hit)).map(|hit| hit.def)
        else {
            return declared
                .filter(|it| !it.kind().is_callable())
                .map_or(Lookup::Unknown, |_| field);
        };
        let header = constructor.symbol().start_line..=constructor.symbol().signature_end_line;
        let is_in_header =
            |it: Def<'a>| it.file == constructor.file && header.contains(&it.symbol().name_line);
        if declared.is_some_and(is_in_header) { field } else { parameter }
    }
}
