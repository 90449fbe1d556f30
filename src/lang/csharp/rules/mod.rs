//! C#'s rules of lookup.

mod absence;
pub mod conversions;
pub mod extensions;
pub mod names;
mod naming;
pub mod operations;
pub mod unseen;

use super::frameworks::{events, mvc, razor};
use super::{ARRAY, EXPLICIT_IMPLEMENTATION, FAMILY, INDEXER, Operator};
use crate::facts::{ExprId, Facts, Flags, Space, SymbolKind};
use crate::lang::Prelude;
use crate::resolve::*;

pub struct CSharp;

static PRELUDE: Prelude = Prelude::new("prelude.cs", include_str!("prelude.cs"));

impl Rules for CSharp {
    fn traits(&self) -> &'static Traits {
        &Traits {
            family: FAMILY,
            names: NameTraits { stand_ins: &["this", "base", "new"], ..NameTraits::PLAIN },
            types: TypeTraits { string_type: "String", root_type: "Object", ..TypeTraits::PLAIN },
            calls: CallTraits {
                has_overloads: true,
                infers_before_selecting: true,
                ..CallTraits::PLAIN
            },
            unseen: &unseen::UNSEEN,
            naming: &naming::NAMING,
            ..Traits::PLAIN
        }
    }

    fn prelude(&self) -> &'static Facts {
        PRELUDE.facts()
    }

    fn module<'a>(&self, _: &Resolver<'a>, _: &'a Source<'a>, specifier: &'a str) -> Value<'a> {
        Value::Module(Module::Path(specifier))
    }

    fn module_member<'a>(
        &self,
        r: &Resolver<'a>,
        module: Module<'a>,
        query: Query<'a>,
    ) -> Lookup<'a> {
        match module {
            Module::Path(path) => {
                names::spelled(r, query, |query| names::qualified(r, path, query))
            }
            Module::Frame(place) => r.named_in(place, query),
        }
    }

    fn element<'a>(
        &self,
        r: &Resolver<'a>,
        sequence: Value<'a>,
        from: &'a Source<'a>,
    ) -> Value<'a> {
        operations::element(r, sequence, from)
    }

    fn operate<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
        match Operator::from(operation.operator) {
            Operator::ActionPath => mvc::path(r, operation),
            Operator::CodeBehind => razor::code_behind(r, operation.file),
            _ => operations::value(r, operation),
        }
    }
}

impl NameRules for CSharp {
    fn absence(&self) -> &'static Absence {
        &absence::ABSENCE
    }

    fn accepts(&self, space: Space, def: Def<'_>) -> bool {
        let is_generic = def.symbol().type_parameters.len.get() > 0;
        let is_explicit_implementation = def.is(EXPLICIT_IMPLEMENTATION) && def.name() != INDEXER;
        match (def.kind(), space) {
            (SymbolKind::Constructor, _) => false,
            (_, Space::Any) => true,
            (kind, Space::Macro) => kind.is_type(),
            (kind, Space::Generic) => kind.is_type() && is_generic,
            (kind, _) if kind.is_type() => space != Space::Call && !is_generic,
            _ => space != Space::Type && !is_explicit_implementation,
        }
    }

    fn is_accessible<'a>(&self, r: &Resolver<'a>, member: Def<'a>, from: &'a Source<'a>) -> bool {
        names::is_accessible(r, member, from) || razor::is_behind(member.file, from)
    }

    fn short_name<'a>(&self, def: Def<'a>) -> Option<&'a str> {
        def.name()
            .strip_suffix("Attribute")
            .filter(|short| def.kind().is_type() && !short.is_empty())
    }

    fn name<'a>(&self, r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
        // The stubs know nothing of the repository, whatever it puts in the global namespace.
        if place.file.is_stub() {
            return Lookup::first(place.chain().map(|place| r.named_in(place, query)));
        }
        match names::spelled(r, query, |query| names::simple(r, place, query)) {
            // Called by its bare name, an extension method takes its receiver as an argument.
            Lookup::Symbols(hits)
                if hits
                    .iter()
                    .all(|hit| hit.def.is(Flags::STATIC) && hit.def.kind().is_callable()) =>
            {
                r.symbols(hits.iter().map(|&hit| Hit { receiver: None, ..hit }))
            }
            found => found,
        }
    }

    fn member<'a>(&self, r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        let declared = match receiver {
            Value::Tuple(parts) => match operations::tuple_part(parts, query.name) {
                Some(part) => return Lookup::Other(part),
                None => Lookup::Other(Value::Unknown),
            },
            _ => names::spelled(r, query, |query| names::declared_member(r, receiver, query)),
        };
        // What is read from a foreign type is far more often its property than a method group of ours.
        let may_be_extension = match declared {
            Lookup::Symbols(_) => false,
            Lookup::Missing => true,
            _ => query.space == Space::Call,
        };
        if may_be_extension {
            r.symbols(extensions::applicable(r, receiver, query)).or_else(|| declared)
        } else {
            declared
        }
    }

    fn unfound_member<'a>(
        &self,
        r: &Resolver<'a>,
        _: ExprId,
        query: Query<'a>,
    ) -> Option<Lookup<'a>> {
        extensions::of_unknown_receiver(r, query).filter(|_| query.space == Space::Call)
    }

    fn variants<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        if def.is(Flags::PARTIAL) {
            names::partial_declarations(r, def)
        } else {
            r.namesakes_in_scope(def)
        }
    }

    fn look_up<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Option<Lookup<'a>> {
        if operation.operator == Operator::ByName {
            Some(events::by_name(r, operation))
        } else {
            operations::symbols(r, operation)
        }
    }
}

impl TypeRules for CSharp {
    fn bounds<'a>(&self, r: &Resolver<'a>, parameter: Def<'a>) -> Vec<Value<'a>> {
        r.bounds_or_root(parameter)
    }
}

impl CallRules for CSharp {
    fn further_overloads<'a>(
        &self,
        r: &Resolver<'a>,
        receiver: Value<'a>,
        query: Query<'a>,
    ) -> Vec<Hit<'a>> {
        extensions::applicable(r, receiver, query)
    }

    /// A method that fits hides all those of its type's bases. An override counts as the base's.
    fn prefers<'a>(&self, r: &Resolver<'a>, one: Hit<'a>, other: Hit<'a>) -> Option<bool> {
        let (mine, theirs) = (r.canonical(one.def.parent()?), r.canonical(other.def.parent()?));
        let derives =
            |class, base| r.inherited_arguments(Value::Object(class, &[]), base).is_some();
        match (mine != theirs, one.def.is(Flags::OVERRIDE), other.def.is(Flags::OVERRIDE)) {
            (true, false, _) if derives(mine, theirs) => Some(true),
            (true, _, false) if derives(theirs, mine) => Some(false),
            _ => None,
        }
    }

    fn constructors<'a>(&self, r: &Resolver<'a>, object: Value<'a>) -> Vec<Hit<'a>> {
        r.own_constructors(object)
    }

    /// The `Invoke` that a delegate is given. An expression tree stands for its delegate.
    fn call_signatures<'a>(
        &self,
        r: &Resolver<'a>,
        object: Value<'a>,
        from: &'a Source<'a>,
    ) -> Lookup<'a> {
        let delegate = conversions::unwrapped(object, "Expression");
        let invoke =
            r.own_member(delegate, delegate, Query { name: "Invoke", space: Space::Call, from });
        r.symbols(invoke.hits().iter().copied().filter(|hit| hit.def.is(Flags::HIDDEN)))
    }

    fn conversion<'a>(
        &self,
        r: &Resolver<'a>,
        argument: Value<'a>,
        parameter: Value<'a>,
    ) -> Option<Fit> {
        conversions::fit(r, argument, parameter)
    }

    fn gathered<'a>(
        &self,
        r: &Resolver<'a>,
        element: Value<'a>,
        from: &'a Source<'a>,
    ) -> Option<Value<'a>> {
        Some(r.builtin(from, ARRAY, &[element]))
    }
}

impl HierarchyRules for CSharp {
    fn can_override(&self, def: Def<'_>) -> bool {
        let is_of_interface =
            def.parent().is_some_and(|owner| owner.kind() == SymbolKind::Interface);
        matches!(def.kind(), SymbolKind::Method | SymbolKind::Property | SymbolKind::Event)
            && (!def.is(Flags::STATIC) || is_of_interface)
    }
}

impl PackageRules for CSharp {}

crate::resolve::memos! {
    ExtensionMembers,
    GlobalUsings,
    Namespace,
    OpenedNamespaces,
}
