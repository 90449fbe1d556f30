//! The standard library: its types are Java's under other names, and its functions have stubs of their own.

use crate::facts::Space;
use crate::lang::Prelude;
use crate::lang::common::namespaces;
use crate::lang::java::ARRAY;
use crate::lang::java::rules::conversions;
use crate::resolve::*;

pub static PRELUDE: Prelude = Prelude::new("prelude.kt", include_str!("prelude.kt"));

const PRIMITIVES: [(&str, &str); 8] = [
    ("Boolean", "boolean"),
    ("Byte", "byte"),
    ("Short", "short"),
    ("Char", "char"),
    ("Int", "int"),
    ("Long", "long"),
    ("Float", "float"),
    ("Double", "double"),
];

/// Java's name for a primitive type.
pub fn primitive(name: &str) -> Option<&'static str> {
    PRIMITIVES.iter().find(|(own, _)| *own == name).map(|&(_, java)| java)
}

pub fn is_primitive(java_name: &str) -> bool {
    PRIMITIVES.iter().any(|&(_, java)| java == java_name)
}

pub fn stubs<'a>(r: &Resolver<'a>) -> &'a Source<'a> {
    r.stubs(PRELUDE.facts())
}

pub fn boxed<'a>(r: &Resolver<'a>, value: Value<'a>) -> Value<'a> {
    conversions::boxed(r, value, stubs(r))
}

/// What needs no import.
pub fn named<'a>(r: &Resolver<'a>, query: Query<'a>) -> Lookup<'a> {
    let own = namespaces::of_file(stubs(r)).map_or(Lookup::Missing, |top| r.named_in(top, query));
    if matches!(query.space, Space::Type | Space::Any) {
        own.or_else(|| java_type(r, query))
    } else {
        own
    }
}

fn java_type<'a>(r: &Resolver<'a>, query: Query<'a>) -> Lookup<'a> {
    if let Some(name) = primitive(query.name) {
        return Lookup::Other(r.foreign(name));
    }
    if let Some(element) = query.name.strip_suffix("Array").and_then(primitive) {
        return Lookup::Other(r.type_of(r.builtin(
            query.from,
            ARRAY,
            &[r.instance(r.foreign(element))],
        )));
    }
    let name = match query.name {
        "Unit" => return Lookup::Other(r.foreign("void")),
        "Nothing" => return Lookup::Other(Value::Nothing),
        "Any" => "Object",
        "Array" => ARRAY,
        name => name.strip_prefix("Mutable").unwrap_or(name),
    };
    r.in_prelude(Query { name, space: Space::Type, ..query })
}

/// An object of one of the classes that only Kotlin has.
pub fn object<'a>(r: &Resolver<'a>, name: &'a str, arguments: &[Value<'a>]) -> Value<'a> {
    let class = r.value_of(named(r, Query { name, space: Space::Type, from: stubs(r) }));
    r.instance(r.with_arguments(class, r.slice(arguments)))
}

/// Arrays, sequences, maps and strings have the functions of a list, which the stubs declare only once.
pub fn as_list<'a>(r: &Resolver<'a>, value: Value<'a>) -> Option<Value<'a>> {
    let element = r.ancestors_of(value).into_iter().find_map(|ancestor| {
        match (ancestor.builtin_name()?, ancestor) {
            (ARRAY | "Sequence" | "Iterator", Value::Object(_, arguments)) => {
                Some(nth(arguments, 0))
            }
            ("CharSequence", _) => Some(r.instance(r.foreign("char"))),
            ("Map", Value::Object(_, arguments)) => {
                let entry = r.member(
                    r.type_of(ancestor),
                    Query { name: "Entry", space: Space::Type, from: stubs(r) },
                );
                Some(Value::Object(entry.hits().first()?.def, arguments))
            }
            _ => None,
        }
    })?;
    Some(r.builtin(stubs(r), "List", &[element]))
}

/// Whether numbers have members of this name, which come before any extension.
pub fn is_numeric_operator(name: &str) -> bool {
    is_bitwise(name)
        || is_shift(name)
        || matches!(name, "plus" | "minus" | "times" | "div" | "rem" | "unaryMinus" | "unaryPlus")
}

fn is_bitwise(name: &str) -> bool {
    matches!(name, "and" | "or" | "xor")
}

fn is_shift(name: &str) -> bool {
    matches!(name, "shl" | "shr" | "ushr")
}

/// The result of such a member, if one takes these operands.
pub fn arithmetic<'a>(r: &Resolver<'a>, name: &str, operands: &[Value<'a>]) -> Option<Value<'a>> {
    let boxes: Option<Vec<_>> =
        operands.iter().map(|&operand| conversions::box_name(operand)).collect();
    Some(match boxes?[..] {
        [left @ ("Integer" | "Long" | "Boolean"), right]
            if is_bitwise(name) && (left == right || left == "Long") =>
        {
            operands[0]
        }
        ["Integer" | "Long", _] if is_shift(name) => operands[0],
        _ if is_bitwise(name) || is_shift(name) => return None,
        ["Character", "Integer"] => operands[0],
        _ => conversions::arithmetic(r, operands, stubs(r)),
    })
}
