//! The member of a component that an attribute sets.

use super::Operator;
use crate::facts::Space;
use crate::resolve::{Lookup, Operation, Query, Resolver, Value};

pub fn look_up<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Lookup<'a> {
    let (from, Value::Text(name)) = (operation.file, operation.operand(r, 1)) else {
        return Lookup::Unknown;
    };
    let member = |object, name| r.member(object, Query { name, space: Space::Value, from });
    let is_binding = operation.operator == Operator::Binding;

    let holder = match operation.operand(r, 0) {
        Value::Unknown => return Lookup::Unknown,
        Value::Type(&object) if is_binding => object,
        Value::Type(&object) => r.value_of(member(object, "props")),
        function => r
            .signature(function, from)
            .map_or(Value::Unknown, |(given, _)| crate::resolve::nth(given, 0)),
    };
    // Where no type of ours declares the props, none of them is a symbol.
    match member(holder, name) {
        found @ (Lookup::Symbols(_) | Lookup::Several(_)) => found,
        Lookup::Missing if !is_binding => Lookup::Missing,
        _ => Lookup::Other(Value::Unknown),
    }
}
