//! The types that a value has: its own, its superclasses, and the protocols that these or their extensions list.

use super::Memo;
use crate::facts::{Space, SymbolKind};
use crate::lang::swift::{REFINEMENT, is_capitalized};
use crate::resolve::*;

const MAX_ANCESTORS: usize = 128;

/// The protocols whose stubs list all that they add to a type.
const WHOLLY_STUBBED: [&str; 13] = [
    "AnyObject",
    "CaseIterable",
    "Codable",
    "Comparable",
    "CustomStringConvertible",
    "Decodable",
    "Encodable",
    "Equatable",
    "Error",
    "Hashable",
    "Identifiable",
    "RawRepresentable",
    "Sendable",
];

/// `self` inside a type or an extension. Each has a `Self` of its own, which a `where` clause may narrow.
pub fn own_value<'a>(r: &Resolver<'a>, holder: Def<'a>) -> Value<'a> {
    Value::Parameter(r.canonical(holder))
}

/// The parameters of outer declarations that a `where` clause of `def` narrows.
pub fn refinements(def: Def<'_>) -> impl Iterator<Item = Def<'_>> {
    def.type_parameters().filter(|parameter| parameter.is(REFINEMENT))
}

pub fn is_protocol(value: Value<'_>) -> bool {
    matches!(value, Value::Object(def, _) if def.kind() == SymbolKind::Interface)
}

/// The name of an outside type that no stub describes, given it or one of its values.
pub fn foreign_name(value: Value<'_>) -> Option<&str> {
    match value {
        Value::Foreign(foreign) if is_capitalized(foreign.name) => Some(foreign.name),
        _ => None,
    }
}

/// Whether an ancestor may have members and supertypes that we do not see.
pub fn is_open(ancestor: Value<'_>) -> bool {
    match ancestor {
        Value::Object(def, _) => !def.is_known_in_full() && !WHOLLY_STUBBED.contains(&def.name()),
        Value::Foreign(_) | Value::Unknown => true,
        _ => false,
    }
}

/// The bounds of a type parameter, of an associated type, or of the `Self` of an extension.
pub fn bounds<'a>(r: &Resolver<'a>, def: Def<'a>) -> Vec<Value<'a>> {
    if def.kind() == SymbolKind::Extension {
        let narrowed = refinements(def)
            .filter(|each| each.name() == "Self")
            .flat_map(|each| r.declared_bases(each));
        return [extended(r, def)].into_iter().chain(narrowed).collect();
    }
    let mut bounds = r.declared_bases(def);
    if def.is(REFINEMENT) {
        bounds.extend(r.instance(r.value_of(refined(r, def))).known());
    }
    bounds
}

/// The generic parameter or the associated type that a refinement narrows.
pub fn refined<'a>(r: &Resolver<'a>, refinement: Def<'a>) -> Lookup<'a> {
    let query = Query { name: refinement.name(), space: Space::Type, from: refinement.file };
    let around = std::iter::successors(refinement.parent(), |outer| outer.parent());
    let types = around.filter_map(|outer| match outer.kind() {
        SymbolKind::Extension => Some(match r.this(outer) {
            Value::Object(extended, []) => r.generic_object(extended),
            other => other,
        }),
        kind => kind.is_nominal().then(|| r.generic_object(outer)),
    });
    Lookup::first(types.map(|outer| super::members::declared(r, r.type_of(outer), query)))
}

/// The type that an extension extends, with the arguments that it has in there.
fn extended<'a>(r: &Resolver<'a>, extension: Def<'a>) -> Value<'a> {
    let argument = |parameter: Def<'a>| match refinements(extension)
        .find(|each| each.name() == parameter.name())
    {
        Some(refinement) => r.instance(r.value_of(r.symbols([refinement.into()]))),
        None => Value::Parameter(parameter),
    };
    match r.this(extension) {
        Value::Object(def, []) if def.kind() != SymbolKind::Interface => {
            Value::Object(def, r.slice(&def.type_parameters().map(argument).collect::<Vec<_>>()))
        }
        other => other,
    }
}

/// Some value of the generic argument, the associated type or the nested type of this name.
pub fn member_type<'a>(
    r: &Resolver<'a>,
    owner: Value<'a>,
    name: &'a str,
    from: &'a Source<'a>,
) -> Value<'a> {
    r.instance(r.value_of(super::members::declared(
        r,
        r.type_of(owner),
        Query { name, space: Space::Type, from },
    )))
}

/// The declarations that hold the members of one ancestor.
pub fn parts<'a>(r: &Resolver<'a>, ancestor: Value<'a>, from: &'a Source<'a>) -> Vec<Def<'a>> {
    match (ancestor, foreign_name(ancestor)) {
        (Value::Object(def, _), _) => r.parts(def).collect(),
        (_, Some(name)) => {
            let extends_it =
                |extension: &Def<'a>| matches!(r.aside(|| r.this(*extension)), Value::Foreign(_));
            r.extensions_named(name, from).filter(extends_it).collect()
        }
        _ => Vec::new(),
    }
}

fn bases<'a>(r: &Resolver<'a>, value: Value<'a>, from: &'a Source<'a>) -> Vec<Value<'a>> {
    let listed =
        || parts(r, value, from).into_iter().flat_map(|part| r.declared_bases(part)).collect();
    match value {
        Value::Object(def, arguments) => {
            let (bases, bindings) =
                (r.memo_values(Key::symbol(Memo::Bases, def), listed), r.bind(def, arguments));
            bases.iter().map(|&base| r.substitute(base, &bindings)).collect()
        }
        Value::Foreign(_) => listed(),
        Value::Super(holder) => {
            let class = of(r, own_value(r, holder), from)
                .iter()
                .find(|each| matches!(each, Value::Object(..)));
            class.map_or(vec![Value::Unknown], |&class| {
                bases(r, class, from).into_iter().take(1).collect()
            })
        }
        _ => r.bounds(value).to_vec(),
    }
}

/// The value itself and all its types. Classes come first, and each protocol before those that it refines.
pub fn of<'a>(r: &Resolver<'a>, value: Value<'a>, from: &'a Source<'a>) -> &'a [Value<'a>] {
    let from = r.prelude(from);
    r.memo_values(
        Key::Member(r.alloc(value), r.alloc(Query { name: "", space: Space::Any, from })),
        || {
            let mut order = Vec::new();
            r.aside(|| visit(r, value, from, &mut Vec::new(), &mut order));
            order.reverse();
            order.sort_by_key(|&ancestor| {
                is_protocol(ancestor) || matches!(ancestor, Value::Foreign(_))
            });
            order
        },
    )
}

fn visit<'a>(
    r: &Resolver<'a>,
    value: Value<'a>,
    from: &'a Source<'a>,
    seen: &mut Vec<Value<'a>>,
    order: &mut Vec<Value<'a>>,
) {
    let identity = if let Value::Object(def, _) = value { Value::Object(def, &[]) } else { value };
    if seen.len() == MAX_ANCESTORS {
        order.extend((!order.contains(&Value::Unknown)).then_some(Value::Unknown));
    } else if !seen.contains(&identity) {
        seen.push(identity);
        bases(r, value, from).into_iter().rev().for_each(|base| visit(r, base, from, seen, order));
        order.push(value);
    }
}
