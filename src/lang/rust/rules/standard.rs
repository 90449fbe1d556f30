//! The standard library, and the foreign types that are shaped like its own.
//!
//! The stubs have one flat list of types, so `std::sync::Arc` and `alloc::sync::Arc` are one. A stub
//! module holds only what a real module names differently from the others.

use crate::facts::{Calculation, Space};
use crate::lang::rust::is_capitalised;
use crate::resolve::{Foreign, Hit, Lookup, Module, Query, Resolver, Source, Value};

/// The types, traits, functions and macros that every module knows. `Option`'s and `Result`'s
/// variants are found apart.
const PRELUDE: &str = "AsMut AsRef Box Clone Copy Debug Default DoubleEndedIterator Drop Eq Err ExactSizeIterator \
    Extend Fn FnMut FnOnce From FromIterator Hash Into IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd \
    Result Self Send Sized Some String Sync ToOwned ToString TryFrom TryInto Unpin Vec assert assert_eq assert_ne bool \
    char concat debug_assert drop f32 f64 format i128 i16 i32 i64 i8 isize matches panic print println str stringify \
    u128 u16 u32 u64 u8 unreachable usize vec write writeln";

pub fn is_in_prelude(name: &str) -> bool {
    static NAMES: std::sync::LazyLock<rustc_hash::FxHashSet<&str>> =
        std::sync::LazyLock::new(|| PRELUDE.split(' ').collect());
    NAMES.contains(name)
}

/// The binary operators, each with its trait.
pub const OPERATORS: &[(Calculation, &str)] = &[
    (Calculation::Add, "Add"),
    (Calculation::Subtract, "Sub"),
    (Calculation::Multiply, "Mul"),
    (Calculation::Divide, "Div"),
    (Calculation::Remainder, "Rem"),
    (Calculation::BitAnd, "BitAnd"),
    (Calculation::BitOr, "BitOr"),
    (Calculation::BitXor, "BitXor"),
    (Calculation::ShiftLeft, "Shl"),
    (Calculation::ShiftRight, "Shr"),
];

/// Whether the language calls the methods of this trait without spelling their names.
pub fn is_operator_trait(name: &str) -> bool {
    let binary = name.strip_suffix("Assign").unwrap_or(name);
    OPERATORS.iter().any(|(_, operator)| *operator == binary)
        || matches!(name.strip_suffix("Mut").unwrap_or(name), "Deref" | "Index")
        || matches!(
            name,
            "Drop"
                | "Neg"
                | "Not"
                | "PartialEq"
                | "PartialOrd"
                | "Future"
                | "IntoIterator"
                | "From"
        )
}

/// Whether a foreign trait adds no methods to a type beyond those that its `impl` spells.
pub fn adds_no_methods(name: &str) -> bool {
    is_marker(name)
        || is_operator_trait(name) && !matches!(name, "Future" | "PartialEq" | "PartialOrd")
        || matches!(
            name,
            "Debug" | "Display" | "Default" | "Clone" | "AsRef" | "AsMut" | "TryFrom" | "FromStr"
        )
}

/// Whether the compiler implements a trait by itself.
pub fn is_marker(name: &str) -> bool {
    matches!(
        name,
        "Sized" | "Send" | "Sync" | "Unpin" | "Copy" | "Eq" | "UnwindSafe" | "RefUnwindSafe"
    )
}

pub fn library(name: &str) -> Option<Value<'static>> {
    matches!(name, "std" | "core" | "alloc").then_some(Value::Module(Module::Path("std")))
}

fn stub<'a>(r: &Resolver<'a>, query: Query<'a>) -> Lookup<'a> {
    r.symbols(r.defined_in(r.prelude(query.from).top(), query).map(Hit::from))
}

/// A bare name that nothing else binds.
pub fn unqualified<'a>(r: &Resolver<'a>, query: Query<'a>) -> Lookup<'a> {
    let variant_of = |owner| {
        let found = stub(r, Query { name: owner, space: Space::Type, ..query });
        let variants = found.hits().iter().filter_map(|hit| hit.def.members());
        r.symbols(variants.flat_map(|variants| r.defined_in(variants, query)).map(Hit::from))
    };
    match query.name {
        "Some" | "None" => variant_of("Option"),
        "Ok" | "Err" => variant_of("Result"),
        "Foreign" if query.from.is_stub() => Lookup::Other(r.type_of(r.foreign(""))),
        name if query.from.is_stub() || is_in_prelude(name) => {
            stub(r, query).or_else(|| Lookup::Other(r.foreign(name)))
        }
        _ => Lookup::Missing,
    }
}

/// A name inside the standard library's module that is called `module`.
pub fn member<'a>(r: &Resolver<'a>, module: &'a str, query: Query<'a>) -> Lookup<'a> {
    let own = r.prelude(query.from).defs_named(module).filter_map(|def| def.members());
    let own = r.symbols(own.flat_map(|members| r.defined_in(members, query)).map(Hit::from));
    own.or_else(|| match is_capitalised(query.name) {
        true => stub(r, query),
        false if query.space == Space::Type => {
            Lookup::Other(Value::Module(Module::Path(query.name)))
        }
        false => Lookup::Missing,
    })
    .or_else(|| Lookup::Other(r.foreign(query.name)))
}

/// A name that a glob of foreign code may have brought in.
pub fn behind_glob<'a>(r: &Resolver<'a>, source: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    match source {
        // A macro may have defined an item of ours where we cannot see it.
        _ if r.defs_named(query.name, query.from).next().is_some() => Lookup::Missing,
        Value::Module(Module::Path(module)) if is_capitalised(query.name) => {
            member(r, module, query)
        }
        _ => Lookup::Other(r.foreign(query.name)),
    }
}

/// The stub that stands in for another crate's container, going by its name: `anyhow::Result`,
/// `FxHashMap`, `parking_lot::Mutex`.
pub fn lookalike<'a>(
    r: &Resolver<'a>,
    value: Value<'a>,
    from: &'a Source<'a>,
) -> Option<Value<'a>> {
    let Value::Foreign(&Foreign { name, arguments, .. }) = value else { return None };
    let stub = match name {
        "SmallVec" | "TinyVec" => {
            let element = arguments.first().and_then(|array| array.builtin_arguments("array"));
            return element.map(|element| r.builtin(from, "Vec", element)).inspect(|_| r.infer());
        }
        "Arc" | "Rc" | "Weak" | "OnceCell" => name,
        "Mutex" | "RwLock" => "AnyLock",
        "Lazy" | "CachePadded" => "LazyLock",
        "BoxFuture" | "LocalBoxFuture" => "Ready",
        "IndexMap" | "FxIndexMap" => "HashMap",
        "IndexSet" | "FxIndexSet" => "HashSet",
        "ArrayVec" | "ThinVec" => "Vec",
        _ if name.ends_with("Guard") => "Guard",
        _ => ["Result", "HashMap", "HashSet"].into_iter().find(|stub| name.ends_with(stub))?,
    };
    r.infer();
    Some(r.builtin(from, stub, arguments))
}
