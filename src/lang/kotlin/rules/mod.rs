//! Kotlin's rules of lookup, and the operations that its extractor writes.

pub mod arguments;
pub mod calls;
pub mod conversions;
pub mod members;
pub mod names;
mod naming;
pub mod overloads;
pub mod standard;

use super::Operator;
use crate::facts::{Expr, Facts, Flags, Space, SymbolKind};
use crate::lang::common::namespaces;
use crate::lang::java::rules::interop;
use crate::lang::java::{self, FAMILY, Java};
use crate::resolve::*;
use arguments::without_receiver;
use calls::{Mode, UNTOLD, Usage};

pub struct Kotlin;

impl Rules for Kotlin {
    fn traits(&self) -> &'static Traits {
        &Traits {
            family: FAMILY,
            names: NameTraits { stand_ins: &["this", "super", "new"], ..NameTraits::PLAIN },
            types: TypeTraits { string_type: "String", root_type: "Object", ..TypeTraits::PLAIN },
            calls: CallTraits { has_overloads: true, ..CallTraits::PLAIN },
            unseen: &crate::lang::java::rules::unseen::UNSEEN,
            naming: &naming::NAMING,
            ..Traits::PLAIN
        }
    }

    /// Values pass between the two languages, so both use the same stubs for their types.
    fn prelude(&self) -> &'static Facts {
        Java.prelude()
    }

    fn module<'a>(&self, r: &Resolver<'a>, from: &'a Source<'a>, specifier: &'a str) -> Value<'a> {
        Java.module(r, from, specifier)
    }

    fn module_member<'a>(
        &self,
        r: &Resolver<'a>,
        module: Module<'a>,
        query: Query<'a>,
    ) -> Lookup<'a> {
        match module {
            Module::Path(package) => names::in_package(r, package, query),
            Module::Frame(place) => r.named_in(place, query),
        }
    }

    fn element<'a>(
        &self,
        r: &Resolver<'a>,
        sequence: Value<'a>,
        from: &'a Source<'a>,
    ) -> Value<'a> {
        Java.element(r, standard::as_list(r, sequence).unwrap_or(sequence), from)
    }

    fn operate<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
        if let Some(usage) = Usage::of(operation) {
            return used_value(r, usage);
        }
        let (file, first) = (operation.file, operation.operand(r, 0));
        let number = |index| match operation.operand(r, index) {
            Value::Text(digits) => digits.parse().unwrap_or(usize::MAX),
            _ => usize::MAX,
        };
        match Operator::from(operation.operator) {
            Operator::Element => self.element(r, first, file),
            Operator::Component => {
                members::component(r, first, number(1), file).unwrap_or(Value::Unknown)
            }
            Operator::OneOf => r.common_type(&operation.values(r), file),
            Operator::Delegate if matches!(first, Value::Object(..)) => first,
            Operator::Delegate => operation.operand(r, 1),
            Operator::Boxed => standard::boxed(r, first),
            Operator::Cast => cast(r, first, operation.operand(r, 1), file),
            Operator::Class => {
                standard::object(r, "KClass", &[r.instance(first).known().unwrap_or(first)])
            }
            Operator::Constructors => r.value_of(r.delegated_constructors(first)),
            Operator::Expected => {
                let exprs = calls::listed(file, operation.operands.get(1).copied());
                arguments::expected(r, first, Arguments { file, exprs }, number(2).min(exprs.len()))
            }
            Operator::This => {
                let receivers =
                    (0..operation.operands.len()).map(|index| operation.operand(r, index));
                let mut present =
                    receivers.inspect(|&receiver| _ = (receiver == UNTOLD).then(|| r.infer()));
                present
                    .find(|&receiver| receiver != Value::Nothing && receiver != UNTOLD)
                    .unwrap_or(Value::Unknown)
            }
            _ => of_lambda(r, operation, first),
        }
    }
}

impl NameRules for Kotlin {
    fn absence(&self) -> &'static Absence {
        &Absence::COMPILED
    }

    fn accepts(&self, space: Space, def: Def<'_>) -> bool {
        match def.kind() {
            SymbolKind::Constructor => false,
            kind if kind.is_callable() => space == Space::Call,
            kind if kind.is_type() => space == Space::Type,
            _ => space == Space::Value,
        }
    }

    fn is_accessible<'a>(&self, _: &Resolver<'a>, member: Def<'a>, from: &'a Source<'a>) -> bool {
        java::is_accessible(member, from)
    }

    fn name<'a>(&self, r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
        names::simple_type(r, place, query)
    }

    fn member<'a>(&self, r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        match receiver {
            Value::Type(_) | Value::Foreign(Foreign { is_instance: false, .. }) => {
                members::exported(r, receiver, query)
            }
            _ => members::declared(r, receiver, query),
        }
    }

    /// In `fun flush() = with(stream) { flush() }`, the stream's own member is likelier than recursion.
    fn refine<'a>(
        &self,
        r: &Resolver<'a>,
        found: Lookup<'a>,
        Site { file, named, within, .. }: Site<'a>,
    ) -> Lookup<'a> {
        let Expr::Operation { operator, operands } = file.facts.expr(named) else { return found };
        let usage = || Usage::of(Operation { operator, file, operands: file.facts.list(operands) });
        let is_recursive = found.hits().iter().any(|hit| Some(hit.def) == within);
        if is_recursive && usage().is_some_and(|usage| usage.may_be_of_foreign_receiver(r)) {
            Lookup::Unknown
        } else {
            found
        }
    }

    fn variants<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        let def = interop::original(def).unwrap_or(def);
        let declarations =
            if def.is(Flags::PARTIAL) { platform_declarations(r, def) } else { vec![def] };
        declarations
            .iter()
            .copied()
            .chain(declarations.iter().copied().flat_map(interop::twins))
            .collect()
    }

    fn look_up<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Option<Lookup<'a>> {
        match Operator::from(operation.operator) {
            Operator::Constructors => Some(r.delegated_constructors(operation.operand(r, 0))),
            Operator::FilledProperty => {
                Some(filled_property(r, operation).unwrap_or(Lookup::Unknown))
            }
            _ => Usage::of(operation).map(|usage| usage.look_up(r)),
        }
    }
}

impl TypeRules for Kotlin {
    fn apply<'a>(
        &self,
        r: &Resolver<'a>,
        generic: Def<'a>,
        arguments: &'a [Value<'a>],
    ) -> Option<Value<'a>> {
        Java.apply(r, r.canonical(generic), arguments)
    }

    fn bounds<'a>(&self, r: &Resolver<'a>, parameter: Def<'a>) -> Vec<Value<'a>> {
        r.bounds_or_root(parameter)
    }
}

impl CallRules for Kotlin {
    fn call<'a>(
        &self,
        r: &Resolver<'a>,
        callee: Value<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        arguments::call(r, callee, arguments)
    }

    /// A class whose companion can be invoked takes other arguments than its constructors do.
    fn constructors<'a>(&self, r: &Resolver<'a>, object: Value<'a>) -> Vec<Hit<'a>> {
        let invocations =
            arguments::invocations(r, members::as_object(r, r.type_of(object)), standard::stubs(r));
        r.own_constructors(object).into_iter().chain(invocations).collect()
    }

    fn call_signatures<'a>(
        &self,
        r: &Resolver<'a>,
        object: Value<'a>,
        from: &'a Source<'a>,
    ) -> Lookup<'a> {
        Java.call_signatures(r, object, from)
    }

    fn conversion<'a>(
        &self,
        r: &Resolver<'a>,
        argument: Value<'a>,
        parameter: Value<'a>,
    ) -> Option<Fit> {
        conversions::conversion(r, argument, parameter)
    }

    fn gathered<'a>(
        &self,
        r: &Resolver<'a>,
        element: Value<'a>,
        from: &'a Source<'a>,
    ) -> Option<Value<'a>> {
        Java.gathered(r, element, from)
    }
}

impl HierarchyRules for Kotlin {
    fn can_override(&self, def: Def<'_>) -> bool {
        Java.can_override(def)
    }
}

impl PackageRules for Kotlin {}

/// What a lambda learns from the type that is expected of it.
fn of_lambda<'a>(r: &Resolver<'a>, operation: Operation<'a>, expected: Value<'a>) -> Value<'a> {
    let method = || Java.call_signatures(r, expected, operation.file).hits().first().copied();
    let Some((parameters, result)) = r.signature(expected, operation.file) else {
        return if operation.operator == Operator::Receiver { UNTOLD } else { Value::Unknown };
    };
    match (Operator::from(operation.operator), parameters) {
        (Operator::Receiver, [Value::Named(_, receiver), ..]) => **receiver,
        // The one method of an interface may be an extension.
        (Operator::Receiver, _) => method()
            .and_then(|method| arguments::extended(r, method))
            .map_or(Value::Nothing, |it| it.0),
        (Operator::WithoutReceiver, _) => {
            Value::Function(without_receiver(parameters), r.alloc(result))
        }
        (Operator::It, []) => operation.operand(r, 1),
        (Operator::It, &[only]) => {
            r.infer();
            only
        }
        (Operator::Result, _) => result,
        _ => Value::Unknown,
    }
}

fn used_value<'a>(r: &Resolver<'a>, usage: Usage<'a>) -> Value<'a> {
    let (found, file) = (usage.look_up(r), usage.arguments.file);
    let held = |hit| arguments::result(r, hit, &[], Arguments::none(file));
    let hit = match found {
        // A name that nothing binds is the platform's.
        Lookup::Missing if usage.explicit.is_none() => return r.foreign(usage.name),
        Lookup::Symbols(&[hit, ..]) => hit,
        _ if usage.mode == Mode::Reference => return Value::Unknown,
        _ => return r.value_of(found),
    };
    let kind = hit.def.kind();
    match (usage.mode, r.value_of(found)) {
        (Mode::Reference, value) => {
            let expected =
                r.signature(usage.arguments.value(r, 0), file).filter(|_| found.hits().len() == 1);
            let result = || if kind.is_type() { r.instance(value) } else { held(hit) };
            expected.map_or(Value::Unknown, |(parameters, _)| {
                Value::Function(parameters, r.alloc(result()))
            })
        }
        (Mode::Call, callee) if kind.is_callable() || kind.is_type() => callee,
        // The component of a record is its accessor too.
        (Mode::Call, component) if !interop::is_kotlin(hit.def) => {
            Value::Function(&[], r.alloc(component))
        }
        (_, Value::Type(&object @ Value::Object(class, _))) if interop::is_singleton(class) => {
            object
        }
        (_, class) if kind.is_type() => class,
        (Mode::Write, _) if let [assigned] = hit.passed_parameters() => {
            r.parameter_type(hit, assigned)
        }
        _ if found.hits().len() > 1 && kind.is_callable() => Value::Unknown,
        _ => held(hit),
    }
}

/// A value that a test has shown to be a `to` keeps the type that it had.
fn cast<'a>(r: &Resolver<'a>, value: Value<'a>, to: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    match (value, to) {
        (Value::Unknown | Value::Nothing, _) | (_, Value::Unknown) => to,
        _ if r.fit(to, value, from) > Fit::Maybe => to,
        _ if r.fit(value, to, from) > Fit::Maybe => value,
        (Value::Both(parts), _) => Value::Both(r.slice(&[&[to], parts].concat())),
        _ => Value::Both(r.slice(&[to, value])),
    }
}

/// The property that an argument of a primary constructor or of `copy` is named after.
fn filled_property<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Option<Lookup<'a>> {
    let class = match operation.operand(r, 0) {
        Value::Type(&Value::Object(class, _)) => class,
        Value::Callable([copy], _) if copy.def.is(Flags::HIDDEN) => copy.def.parent()?,
        _ => return None,
    };
    let Value::Text(name) = operation.operand(r, 1) else { return None };
    let mut properties =
        r.defined_in(class.members()?, Query { name, space: Space::Value, from: operation.file });
    let in_header = properties
        .find(|property| property.symbol().name_line <= class.symbol().signature_end_line)?;
    Some(r.symbols([in_header.into()]))
}

/// An `expect` declaration, and then its `actual` ones.
fn platform_declarations<'a>(r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
    let mut namesakes = match (namespaces::at(def.place()), def.parent()) {
        (Some(package), _) => namespaces::definitions(r, package, def.name(), def.file),
        (None, Some(owner)) => r
            .variants(owner)
            .flat_map(Def::member_defs)
            .filter(|it| it.name() == def.name())
            .collect(),
        (None, None) => Vec::new(),
    };
    let sort =
        |def: Def<'a>| (def.kind().is_type(), def.kind().is_callable(), interop::is_extension(def));
    // Functions of one file that look alike differ in what is not modelled, such as nullability.
    let is_same =
        |other: Def<'a>| other.file != def.file && r.same_parameters(other.into(), def.into());
    namesakes.retain(|&other| {
        other == def
            || other.is(Flags::PARTIAL)
                && interop::original(other).is_none()
                && sort(other) == sort(def)
                && is_same(other)
    });
    namesakes.sort_by_key(|other| !other.is(java::EXPECTED));
    if namesakes.contains(&def) { namesakes } else { vec![def] }
}

crate::resolve::memos! {
    ImportedOnDemand,
    MemberExtension,
    Package,
}
