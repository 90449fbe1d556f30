//! Swift's rules of lookup.

pub mod calls;
pub mod conversions;
pub mod hierarchy;
pub mod members;
pub mod modules;
pub mod names;
mod naming;
pub mod operations;
pub mod overloads;
pub mod overrides;
pub mod unseen;

use crate::facts::{ExprId, Facts, Space, SymbolKind};
use crate::lang::Prelude;
use crate::resolve::*;

pub struct Swift;

static PRELUDE: Prelude = Prelude::new(
    "prelude.swift",
    concat!(include_str!("prelude/standard.swift"), include_str!("prelude/platform.swift")),
);

impl Rules for Swift {
    fn traits(&self) -> &'static Traits {
        &Traits {
            family: "swift",
            types: TypeTraits { has_extensions: true, ..TypeTraits::PLAIN },
            calls: CallTraits {
                returns_last_value: true,
                has_overloads: true,
                chooses_overloads: true,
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
            Module::Path(name) => names::qualified(r, name, query),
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
        operations::value(r, operation)
    }
}

impl NameRules for Swift {
    fn accepts(&self, space: Space, def: Def<'_>) -> bool {
        match space {
            Space::Type => def.kind().is_type(),
            _ => (space == Space::Macro) == (def.kind() == SymbolKind::Macro),
        }
    }

    fn is_accessible<'a>(&self, r: &Resolver<'a>, member: Def<'a>, from: &'a Source<'a>) -> bool {
        modules::is_member_visible(r, member, from)
    }

    fn name<'a>(&self, r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
        names::simple(r, place, query)
    }

    fn member<'a>(&self, r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        members::member(r, receiver, query)
    }

    fn unfound_member<'a>(
        &self,
        r: &Resolver<'a>,
        receiver: ExprId,
        query: Query<'a>,
    ) -> Option<Lookup<'a>> {
        (r.value(query.from, receiver) == Value::Unknown)
            .then(|| members::of_unknown(r, receiver, query))?
    }

    fn refine<'a>(&self, r: &Resolver<'a>, found: Lookup<'a>, site: Site<'a>) -> Lookup<'a> {
        calls::meant(r, found, site)
    }

    fn variants<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        overrides::twins(r, def)
    }

    fn look_up<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Option<Lookup<'a>> {
        operations::symbols(r, operation)
    }
}

impl TypeRules for Swift {
    fn symbol_value<'a>(&self, r: &Resolver<'a>, hit: Hit<'a>) -> Option<Value<'a>> {
        match hit.def.kind() {
            SymbolKind::TypeParameter => {
                hit.def.symbol().value.known().map(|_| r.type_of(r.held_by(hit)))
            }
            SymbolKind::Variant | SymbolKind::Macro if overloads::takes_arguments(hit.def) => {
                Some(Value::Callable(r.slice(&[hit]), &[]))
            }
            _ => None,
        }
    }

    fn bounds<'a>(&self, r: &Resolver<'a>, parameter: Def<'a>) -> Vec<Value<'a>> {
        hierarchy::bounds(r, parameter)
    }

    fn upcast<'a>(
        &self,
        r: &Resolver<'a>,
        value: Value<'a>,
        ancestor: Def<'a>,
    ) -> Option<&'a [Value<'a>]> {
        conversions::upcast(r, value, ancestor)
    }
}

impl CallRules for Swift {
    fn call<'a>(
        &self,
        r: &Resolver<'a>,
        callee: Value<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        Some(calls::result(r, callee, arguments))
    }

    fn refuses<'a>(
        &self,
        r: &Resolver<'a>,
        callee: Hit<'a>,
        arguments: Arguments<'a>,
    ) -> Option<bool> {
        // A class may have an initialiser without parameters that nothing declares.
        let may_be_generated = callee.def.kind() == SymbolKind::Constructor
            && overloads::written(arguments).exprs.is_empty();
        Some(
            !may_be_generated
                && !calls::may_have_unseen_overloads(r, callee)
                && overloads::pair(r, callee, arguments).is_none(),
        )
    }

    fn constructors<'a>(&self, r: &Resolver<'a>, object: Value<'a>) -> Vec<Hit<'a>> {
        let Value::Object(def, _) = object else { return Vec::new() };
        calls::initializers(r, object, r.prelude(def.file)).hits().to_vec()
    }

    fn call_signatures<'a>(
        &self,
        r: &Resolver<'a>,
        object: Value<'a>,
        from: &'a Source<'a>,
    ) -> Lookup<'a> {
        match conversions::as_function(r, object) {
            Some(function) => Lookup::Other(function),
            None => r.member(object, Query { name: "callAsFunction", space: Space::Call, from }),
        }
    }
}

impl HierarchyRules for Swift {
    fn overridden<'a>(&self, r: &Resolver<'a>, member: Def<'a>) -> Option<Vec<Def<'a>>> {
        Some(overrides::overridden(r, member))
    }

    fn overriding<'a>(&self, r: &Resolver<'a>, member: Def<'a>) -> Option<Vec<Def<'a>>> {
        Some(overrides::overriding(r, member))
    }
}

impl PackageRules for Swift {}

crate::resolve::memos! {
    Adopters,
    Bases,
    Global,
    Importers,
    Labels,
    Module,
}
