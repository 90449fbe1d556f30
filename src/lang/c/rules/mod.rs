//! The rules of lookup that C and C++ share, and the operations that their extractor writes.

pub mod conversions;
pub mod headers;
pub mod includes;
pub mod linkage;
pub mod members;
pub mod names;
mod naming;
pub mod standard;
pub mod unseen;

use super::{CONST, Operator};
use crate::facts::{Calculation, Expr, ExprId, Facts, Flags, Space, SymbolKind};
use crate::lang::Prelude;
use crate::resolve::*;
use conversions::{constant, is_constant, plain, pointee};

pub struct C;

static PRELUDE: Prelude = Prelude::new("prelude.hpp", include_str!("prelude.hpp"));

impl Rules for C {
    fn traits(&self) -> &'static Traits {
        &Traits {
            family: "c",
            names: NameTraits { has_unseen_names: true, ..NameTraits::PLAIN },
            calls: CallTraits {
                call_member: "operator()",
                has_overloads: true,
                selects_in_phases: true,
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

    fn module<'a>(&self, r: &Resolver<'a>, from: &'a Source<'a>, specifier: &'a str) -> Value<'a> {
        if includes::is_include(specifier) {
            includes::find(r, from, specifier)
        } else {
            Value::Module(Module::Path(specifier))
        }
    }

    fn module_member<'a>(
        &self,
        r: &Resolver<'a>,
        module: Module<'a>,
        query: Query<'a>,
    ) -> Lookup<'a> {
        match module {
            Module::Path(path) if names::is_standard(path) => names::standard(r, query),
            Module::Path(path) => names::qualified(r, path, query),
            Module::Frame(place) => r.named_in(place, query),
        }
    }

    fn element<'a>(
        &self,
        r: &Resolver<'a>,
        sequence: Value<'a>,
        from: &'a Source<'a>,
    ) -> Value<'a> {
        pointee(sequence).unwrap_or_else(|| {
            dereferenced(r, r.call_member(sequence, "begin", Arguments::none(from)), from)
        })
    }

    fn operate<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
        let file = operation.file;
        match Operator::from(operation.operator) {
            Operator::FieldOrName => {
                r.value_of(self.look_up(r, operation).unwrap_or(Lookup::Unknown))
            }
            Operator::OneOf => match operation.values(r)[..] {
                [one, other] if plain(one) == plain(other) || other == Value::Nothing => one,
                [Value::Nothing, other] => other,
                ref both => conversions::arithmetic(r, both, file)
                    .unwrap_or_else(|| r.common_type(both, file)),
            },
            operator => r.map_choices(operation.operand(r, 0), |first| match operator {
                Operator::Const => constant(r, first, file),
                Operator::Copy => plain(first),
                Operator::Mutable => first,
                Operator::Arrow => members::arrow(r, first, file),
                Operator::Dereference => dereferenced(r, first, file),
                Operator::Index => pointee(first).unwrap_or_else(|| {
                    let any_index = Arguments { file, exprs: &[ExprId::UNKNOWN] };
                    r.call_member(first, "operator[]", any_index)
                }),
                Operator::Element => self.element(r, first, file),
                Operator::Part => part(r, first, operation),
                Operator::Calculation(calculation) => calculated(r, calculation, first, operation),
                _ => Value::Unknown,
            }),
        }
    }
}

impl NameRules for C {
    fn reached_by_wildcards<'a>(
        &self,
        r: &Resolver<'a>,
        file: &'a Source<'a>,
    ) -> Option<Vec<FileId>> {
        includes::reached_by(r, file.id?)
    }

    fn accepts(&self, space: Space, def: Def<'_>) -> bool {
        names::accepts(space, def)
    }

    fn name<'a>(&self, r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
        names::unqualified(r, place, query)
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
        match r.value(query.from, receiver) {
            Value::Unknown if !names::is_cpp(query.from) && receiver.known().is_some() => {
                members::only_field(r, query)
            }
            object @ Value::Object(..) if r.member(object, query) == Lookup::Missing => {
                names::member_macro(r, query)
            }
            _ => None,
        }
    }

    fn refine<'a>(&self, r: &Resolver<'a>, found: Lookup<'a>, site: Site<'a>) -> Lookup<'a> {
        if may_be_platform_overload(found, site) {
            return Lookup::Unknown;
        }
        linkage::in_force(r, found, site).map_or(found, |def| r.symbols([def.into()]))
    }

    fn variants<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        linkage::variants(r, def)
    }

    fn look_up<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Option<Lookup<'a>> {
        let each = operation.operands.iter().map(|&operand| r.lookup(operation.file, operand));
        (operation.operator == Operator::FieldOrName).then(|| Lookup::best(each))
    }
}

impl TypeRules for C {
    /// The fields of a constant are constants.
    fn symbol_value<'a>(&self, r: &Resolver<'a>, hit: Hit<'a>) -> Option<Value<'a>> {
        let (def, facts) = (hit.def, hit.def.file.facts);
        let is_mutable = || matches!(facts.expr(def.symbol().value), Expr::Operation { operator, .. } if operator == Operator::Mutable);
        let is_of_constant = def.kind() == SymbolKind::Field
            && !def.is(Flags::STATIC)
            && is_constant(*hit.receiver?);
        (is_of_constant && !is_mutable()).then(|| constant(r, r.held_by(hit), def.file))
    }

    fn upcast<'a>(
        &self,
        r: &Resolver<'a>,
        value: Value<'a>,
        ancestor: Def<'a>,
    ) -> Option<&'a [Value<'a>]> {
        if ancestor.is_builtin(CONST) {
            Some(r.slice(&[plain(value)]))
        } else {
            r.inherited_arguments(plain(value), ancestor)
        }
    }
}

impl CallRules for C {
    fn call<'a>(
        &self,
        r: &Resolver<'a>,
        callee: Value<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        match (pointee(callee), plain(callee)) {
            (Some(Value::Function(_, result)), _) | (_, Value::Function(_, result)) => {
                Some(*result)
            }
            (_, Value::Foreign(Foreign { name: "", is_instance: true, .. })) => Some(callee),
            (_, Value::Type(_)) if is_constant(callee) => {
                Some(r.construct(plain(callee), arguments))
            }
            _ => None,
        }
    }

    fn constructors<'a>(&self, r: &Resolver<'a>, object: Value<'a>) -> Vec<Hit<'a>> {
        r.own_constructors(object)
    }

    fn conversion<'a>(
        &self,
        r: &Resolver<'a>,
        argument: Value<'a>,
        parameter: Value<'a>,
    ) -> Option<Fit> {
        conversions::fit(r, argument, parameter)
    }
}

impl HierarchyRules for C {
    fn overridden<'a>(&self, r: &Resolver<'a>, member: Def<'a>) -> Option<Vec<Def<'a>>> {
        Some(members::overridden(r, member))
    }

    fn overriding<'a>(&self, r: &Resolver<'a>, member: Def<'a>) -> Option<Vec<Def<'a>>> {
        Some(members::overriding(r, member))
    }
}

impl PackageRules for C {}

/// Whether a call such as `::open(path, mode)` has more or fewer arguments than any function of ours takes.
fn may_be_platform_overload(found: Lookup<'_>, site: Site<'_>) -> bool {
    let facts = site.file.facts;
    let (Expr::Member { of, .. }, Some(arguments)) = (facts.expr(site.named), site.arguments)
    else {
        return false;
    };
    let refuses = |hit: &Hit<'_>| {
        let is_fixed =
            hit.def.parameters().iter().all(|each| !each.flags.has(Flags::OPTIONAL | Flags::REST));
        hit.def.kind().is_callable()
            && is_fixed
            && hit.def.parameters().len() != arguments.exprs.len()
    };
    matches!(facts.expr(of), Expr::Module { .. })
        && !found.hits().is_empty()
        && found.hits().iter().all(refuses)
}

fn dereferenced<'a>(r: &Resolver<'a>, value: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    match value {
        Value::Function(..) | Value::Callable(..) => value,
        _ => pointee(value)
            .unwrap_or_else(|| r.call_member(value, "operator*", Arguments::none(from))),
    }
}

/// What stands at a position of an initialiser or of a structured binding.
fn part<'a>(r: &Resolver<'a>, whole: Value<'a>, operation: Operation<'a>) -> Value<'a> {
    let Value::Text(position) = operation.operand(r, 1) else { return Value::Unknown };
    let index = position.parse().unwrap_or(0);
    let of_tuple = || plain(whole).builtin_arguments("tuple").map(|types| nth(types, index));
    pointee(whole)
        .or_else(of_tuple)
        .unwrap_or_else(|| members::nth_field(r, whole, index, operation.file))
}

/// The value of a unary or a binary operator.
fn calculated<'a>(
    r: &Resolver<'a>,
    calculation: Calculation,
    first: Value<'a>,
    operation: Operation<'a>,
) -> Value<'a> {
    let (operands, file) = (operation.values(r), operation.file);
    let counted =
        if calculation.is_shift() { &operands[..operands.len().min(1)] } else { &operands };
    if let Some(number) = conversions::arithmetic(r, counted, file) {
        return number;
    }
    let second = nth(&operands, 1);
    match (pointee(first), pointee(second)) {
        (Some(_), Some(_)) => r.builtin(file, "ptrdiff_t", &[]),
        _ if calculation == Calculation::Add
            && operands.iter().any(|&operand| plain(operand).builtin_name() == Some("string")) =>
        {
            r.builtin(file, "string", &[])
        }
        (Some(_), None)
            if matches!(calculation, Calculation::Add | Calculation::Subtract)
                && !matches!(plain(second), Value::Object(def, _) if def.kind() != SymbolKind::Enum) =>
        {
            first
        }
        _ => {
            let name = format!("operator{}", calculation.sign());
            r.call_member(first, r.text(&name), operation.arguments(1))
        }
    }
}

crate::resolve::memos! {
    CompleteTypes,
    Conversions,
    DefiningFiles,
    Externals,
    Fields,
    Includer,
    KeyedFiles,
    Namespace,
    UsedNamespaces,
}
