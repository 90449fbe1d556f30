//! Java's rules of lookup, and the operations that its extractor writes.

mod absence;
pub mod conversions;
pub mod interop;
pub mod names;
mod naming;
pub mod unseen;

use super::{ARRAY, FAMILY, Operator};
use crate::facts::{Facts, Flags, Space, SymbolKind};
use crate::lang::Prelude;
use crate::resolve::*;

pub struct Java;

static PRELUDE: Prelude = Prelude::new("prelude.java", include_str!("prelude.java"));

impl Rules for Java {
    fn traits(&self) -> &'static Traits {
        &Traits {
            family: FAMILY,
            names: NameTraits { stand_ins: &["this", "super", "new"], ..NameTraits::PLAIN },
            types: TypeTraits { string_type: "String", root_type: "Object", ..TypeTraits::PLAIN },
            calls: CallTraits { has_overloads: true, selects_in_phases: true, ..CallTraits::PLAIN },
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
        let ancestors = r.ancestors_of(sequence);
        let items = |name| ancestors.iter().find_map(|ancestor| ancestor.builtin_arguments(name));
        items(ARRAY).or_else(|| items("Iterable")).map_or_else(
            || {
                r.call_member(
                    r.call_member(sequence, "iterator", Arguments::none(from)),
                    "next",
                    Arguments::none(from),
                )
            },
            |arguments| nth(arguments, 0),
        )
    }

    fn operate<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
        let (file, first) = (operation.file, operation.operand(r, 0));

        match Operator::from(operation.operator) {
            Operator::Element => self.element(r, first, file),
            Operator::Arithmetic => conversions::arithmetic(r, &operation.values(r), file),
            Operator::OneOf => r.common_type(&operation.values(r), file),
            Operator::Result => {
                r.signature(first, file).map_or(Value::Unknown, |(_, result)| result)
            }
            Operator::Component => {
                component(r, first, operation.operand(r, 1)).unwrap_or(Value::Unknown)
            }
            Operator::MethodReference => {
                referenced_function(r, operation).unwrap_or(Value::Unknown)
            }
            Operator::Super => match r.instance(first) {
                Value::Object(class, _) if class.kind() != SymbolKind::Interface => {
                    Value::Super(class)
                }
                interface => interface,
            },
            _ => r.value_of(self.look_up(r, operation).unwrap_or(Lookup::Unknown)),
        }
    }
}

impl NameRules for Java {
    fn absence(&self) -> &'static Absence {
        &absence::ABSENCE
    }

    fn accepts(&self, space: Space, def: Def<'_>) -> bool {
        match def.kind() {
            SymbolKind::Constructor => false,
            SymbolKind::Method => space == Space::Call,
            SymbolKind::Property => space != Space::Type,
            kind if kind.is_type() => space == Space::Type,
            _ => space == Space::Value,
        }
    }

    fn is_accessible<'a>(&self, _: &Resolver<'a>, member: Def<'a>, from: &'a Source<'a>) -> bool {
        names::is_accessible(member, from)
    }

    fn name<'a>(&self, r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
        // The stubs know nothing of the repository, whatever it puts in the unnamed package.
        if place.file.is_stub() {
            return Lookup::first(place.chain().map(|place| r.named_in(place, query)));
        }
        names::simple(r, place, query)
    }

    fn member<'a>(&self, r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        // A lambda gets the receiver of a Kotlin function type as its first parameter.
        let receiver = if let Value::Named(_, inner) = receiver { *inner } else { receiver };
        let receiver = conversions::boxed(r, receiver, query.from);
        match query.space {
            Space::Any => {
                let spaces = [Space::Value, Space::Type, Space::Call];
                Lookup::best(
                    spaces
                        .into_iter()
                        .map(|space| self.member(r, receiver, Query { space, ..query })),
                )
            }
            _ => match interop::as_java_sees(r, r.inherited_member(receiver, query)) {
                found
                    if found.hits().is_empty()
                        && let Some(found) = interop::static_member(r, receiver, query) =>
                {
                    found
                }
                // An accessor that is written out takes the place of the component's own.
                Lookup::Symbols(hits)
                    if hits.len() > 1 && hits[0].def.kind() == SymbolKind::Property =>
                {
                    let written = hits[1..].iter().any(|hit| hit.def.parameters().is_empty());
                    if written { Lookup::Symbols(&hits[1..]) } else { Lookup::Unknown }
                }
                // A type that a foreign type holds is as foreign, whatever the arguments of that type.
                Lookup::Other(_) if query.space == Space::Type => {
                    Lookup::Other(r.foreign(query.name))
                }
                found => found,
            },
        }
    }

    fn variants<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        interop::variants(r, def)
    }

    fn look_up<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Option<Lookup<'a>> {
        Some(match Operator::from(operation.operator) {
            Operator::Case => case_label(r, operation),
            Operator::Constructors => r.delegated_constructors(operation.operand(r, 0)),
            Operator::MethodReference => referenced_methods(r, operation),
            _ => return None,
        })
    }
}

impl TypeRules for Java {
    /// `?` stands for its type parameter, and so has its bounds.
    fn apply<'a>(
        &self,
        r: &Resolver<'a>,
        generic: Def<'a>,
        arguments: &'a [Value<'a>],
    ) -> Option<Value<'a>> {
        (generic.kind().is_nominal() && arguments.contains(&Value::Nothing)).then(|| {
            let captured =
                arguments.iter().zip(generic.type_parameters()).map(|(&argument, parameter)| {
                    if argument == Value::Nothing { Value::Parameter(parameter) } else { argument }
                });
            r.type_of(Value::Object(generic, r.slice(&captured.collect::<Vec<_>>())))
        })
    }

    fn bounds<'a>(&self, r: &Resolver<'a>, parameter: Def<'a>) -> Vec<Value<'a>> {
        r.bounds_or_root(parameter)
    }
}

impl CallRules for Java {
    /// Only methods are called, so any other callee is a record's component.
    fn call<'a>(&self, _: &Resolver<'a>, callee: Value<'a>, _: Arguments<'a>) -> Option<Value<'a>> {
        let is_method = matches!(
            callee,
            Value::Callable(..) | Value::Foreign(Foreign { is_instance: false, .. })
        );
        (!is_method).then_some(callee)
    }

    fn constructors<'a>(&self, r: &Resolver<'a>, object: Value<'a>) -> Vec<Hit<'a>> {
        r.own_constructors(object)
    }

    /// The one abstract method of a functional interface.
    fn call_signatures<'a>(
        &self,
        r: &Resolver<'a>,
        object: Value<'a>,
        from: &'a Source<'a>,
    ) -> Lookup<'a> {
        let Value::Object(interface, _) = object else { return Lookup::Missing };
        let mut method = r.memo_defs(Key::symbol(Memo::FunctionalMethod, interface), || {
            functional_method(r, interface)
        });
        method.next().map_or(Lookup::Missing, |method| {
            let overloads =
                r.member(object, Query { name: method.name(), space: Space::Call, from });
            r.symbols(overloads.hits().iter().copied().filter(|hit| hit.def == method))
        })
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

impl HierarchyRules for Java {
    fn can_override(&self, def: Def<'_>) -> bool {
        matches!(def.kind(), SymbolKind::Method | SymbolKind::Property) && !def.is(Flags::STATIC)
    }
}

impl PackageRules for Java {
    fn is_generated<'a>(&self, r: &Resolver<'a>, file: &'a Source<'a>) -> bool {
        super::frameworks::mybatis::is_generated(r, file)
    }
}

fn functional_method<'a>(r: &Resolver<'a>, interface: Def<'a>) -> Vec<Def<'a>> {
    if interface.kind() != SymbolKind::Interface {
        return Vec::new();
    }
    let (mut seen, mut abstracts) = (Vec::<Def<'a>>::new(), Vec::new());
    for ancestor in r.ancestors_of(Value::Object(interface, &[])) {
        let Value::Object(ancestor, _) = ancestor else { continue };
        for method in ancestor.member_defs().filter(|member| member.kind() == SymbolKind::Method) {
            let replaces = |nearer: &Def<'a>| {
                nearer.name() == method.name()
                    && nearer.parameters().len() == method.parameters().len()
            };
            let is_of_object = ancestor.is_builtin("Object")
                || matches!(method.name(), "equals" | "hashCode" | "toString");
            if method.is(Flags::BODILESS)
                && !method.is(Flags::STATIC)
                && !is_of_object
                && !seen.iter().any(replaces)
            {
                abstracts.push(method);
            }
            seen.push(method);
        }
    }
    if abstracts.len() == 1 { abstracts } else { Vec::new() }
}

fn case_label<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Lookup<'a> {
    let (from, subject) = (operation.file, operation.operand(r, 0));
    let Some(&label) = operation.operands.get(1) else { return Lookup::Unknown };
    let query =
        Query { name: from.facts.last_name(label).unwrap_or(""), space: Space::Value, from };
    match conversions::boxed(r, subject, from) {
        Value::Object(def, _) if def.is_stub() => r.lookup(from, label),
        // The subject may as well be a number as an enumeration.
        Value::Unknown | Value::Foreign(Foreign { is_instance: false, .. }) => {
            match r.lookup(from, label) {
                found @ Lookup::Symbols(_) => {
                    r.infer();
                    found
                }
                _ => r.member(subject, query),
            }
        }
        _ => r.member(subject, query),
    }
}

fn component<'a>(r: &Resolver<'a>, record: Value<'a>, position: Value<'a>) -> Option<Value<'a>> {
    let (Value::Object(def, arguments), Value::Text(position)) = (record, position) else {
        return None;
    };
    let component = def
        .member_defs()
        .filter(|member| member.kind() == SymbolKind::Property)
        .nth(position.parse().ok()?)?;
    Some(r.substitute(r.held_by(component.into()), &r.bind(def, arguments)))
}

/// The overloads that `receiver::name` may mean, given the functional interface that it is used as.
fn referenced_methods<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Lookup<'a> {
    let (from, receiver) = (operation.file, operation.operand(r, 0));
    let Value::Text(name) = operation.operand(r, 1) else { return Lookup::Unknown };
    let found = match name {
        "new" => r.symbols(r.own_constructors(r.instance(receiver))),
        _ => r.member(receiver, Query { name, space: Space::Call, from }),
    };
    let hits = found.hits();
    let Some((given, _)) =
        (hits.len() > 1).then(|| r.signature(operation.operand(r, 2), from)).flatten()
    else {
        return found;
    };
    let (unbound, bound): (Vec<_>, Vec<_>) =
        hits.iter().partition(|hit| takes_receiver(**hit, receiver));
    let mut chosen = r.select_by_signature(&bound, given, from);
    if let Some((&object, rest)) = given.split_first()
        && r.fit(object, r.instance(receiver), from) != Fit::No
    {
        chosen.extend(r.select_by_signature(&unbound, rest, from));
    }
    r.symbols(chosen).or_else(|| found)
}

/// Whether it is an instance method that is named through its class, so that the first argument is the object.
fn takes_receiver(method: Hit<'_>, receiver: Value<'_>) -> bool {
    matches!(receiver, Value::Type(_))
        && !method.def.is(Flags::STATIC)
        && method.def.kind() != SymbolKind::Constructor
}

fn referenced_function<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Option<Value<'a>> {
    let (from, receiver) = (operation.file, operation.operand(r, 0));
    let given = r.signature(operation.operand(r, 2), from).map_or(&[][..], |(given, _)| given);
    let is_constructor = operation.operand(r, 1) == Value::Text("new");
    let method = match referenced_methods(r, operation).hits() {
        &[method]
            if !method
                .def
                .parameters()
                .iter()
                .any(|parameter| parameter.flags.has(Flags::REST)) =>
        {
            method
        }
        _ => return is_constructor.then(|| Value::Function(given, r.alloc(r.instance(receiver)))),
    };
    let mut bindings = method.bindings.to_vec();
    let object = takes_receiver(method, receiver).then(|| r.instance(receiver));
    if let (Some(_), Some(owner)) = (object, method.def.parent()) {
        r.unify(r.generic_object(owner), nth(given, 0), &mut bindings, from);
    }
    let declared =
        method.def.parameters().iter().map(|parameter| r.parameter_type(method, parameter));
    let parameters: Vec<_> = object.into_iter().chain(declared).collect();
    parameters
        .iter()
        .zip(given)
        .for_each(|(&parameter, &given)| r.unify(parameter, given, &mut bindings, from));
    let result = if is_constructor {
        r.instance(receiver)
    } else {
        r.held_by(Hit { bindings: r.slice(&bindings), ..method })
    };
    Some(Value::Function(r.slice(&parameters), r.alloc(result)))
}

crate::resolve::memos! {
    Companion,
    FunctionalMethod,
}
