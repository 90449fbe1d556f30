//! The operations that the extractor writes.

use super::conversions::{self, unwrapped};
use crate::facts::{Calculation, Flags, Space, SymbolKind};
use crate::lang::csharp::{ARRAY, INDEXER, NULLABLE, Operator, POINTER, REFERENCE};
use crate::resolve::*;

pub fn value<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
    let (file, first) = (operation.file, || operation.operand(r, 0));
    match Operator::from(operation.operator) {
        Operator::Never => Value::Nothing,
        Operator::Element => element(r, first(), file),
        Operator::Index => match first() {
            sequence if matches!(sequence.builtin_name(), Some(ARRAY | POINTER)) => {
                element(r, sequence, file)
            }
            container => r.call_member(container, INDEXER, operation.arguments(1)),
        },
        Operator::Nullable => match first() {
            value
                if conversions::is_value_type(value) && value.builtin_name() != Some(NULLABLE) =>
            {
                r.builtin(file, NULLABLE, &[value])
            }
            value => value,
        },
        Operator::Present => unwrapped(first(), NULLABLE),
        Operator::Referent => unwrapped(first(), REFERENCE),
        Operator::TypeOf => r.type_of(unwrapped(first(), NULLABLE)),
        Operator::OneOf => r.common_type(&operation.values(r), file),
        Operator::Result => r.signature(first(), file).map_or(Value::Unknown, |(_, result)| result),
        Operator::Await => {
            let awaiter = r.call_member(first(), "GetAwaiter", Arguments::none(file));
            r.call_member(awaiter, "GetResult", Arguments::none(file))
        }
        Operator::Task => task(r, first(), file),
        Operator::Deconstruct => deconstructed(r, first(), file),
        Operator::Calculation(calculation) => calculated(r, calculation, operation),
        _ => r.value_of(symbols(r, operation).unwrap_or(Lookup::Unknown)),
    }
}

pub fn symbols<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Option<Lookup<'a>> {
    let meaning = |index| {
        operation
            .operands
            .get(index)
            .map_or(Lookup::Unknown, |&name| r.lookup(operation.file, name))
    };
    Some(match Operator::from(operation.operator) {
        Operator::Constructors => r.delegated_constructors(operation.operand(r, 0)),
        Operator::TypeOf => match unwrapped(operation.operand(r, 0), NULLABLE) {
            Value::Object(def, _) => r.symbols([def.into()]),
            _ => Lookup::Unknown,
        },
        Operator::TypeOrConstant => match meaning(1) {
            constant @ Lookup::Symbols([hit, ..]) if hit.def.kind() == SymbolKind::Constant => {
                constant
            }
            value => Lookup::best([meaning(0), value]),
        },
        Operator::Qualifier => qualifier(r, meaning(0), operation),
        _ => return None,
    })
}

/// A member that is named after its type gives way to that type before a static member.
fn qualifier<'a>(r: &Resolver<'a>, found: Lookup<'a>, operation: Operation<'a>) -> Lookup<'a> {
    let [hit, ..] = found.hits() else { return found };
    let (Value::Text(name), false) = (operation.operand(r, 1), hit.def.kind().is_type()) else {
        return found;
    };
    match r.held_by(*hit) {
        object @ Value::Object(class, _) if class.name() == hit.def.name() => {
            let members = r
                .inherited_member(object, Query { name, space: Space::Any, from: operation.file })
                .hits();
            let is_static =
                |member: &Hit<'a>| member.def.is(Flags::STATIC) || member.def.kind().is_type();
            if !members.is_empty() && members.iter().all(is_static) {
                r.symbols([class.into()])
            } else {
                found
            }
        }
        _ => found,
    }
}

pub fn element<'a>(r: &Resolver<'a>, sequence: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    if let Some(items) = sequence.builtin_arguments(ARRAY).or(sequence.builtin_arguments(POINTER)) {
        return nth(items, 0);
    }
    let ancestors = r.ancestors_of(sequence);
    let items = |name| {
        ancestors.iter().find_map(|ancestor| ancestor.builtin_arguments(name)?.first().copied())
    };
    items("IEnumerable").or_else(|| items("IAsyncEnumerable")).unwrap_or_else(|| {
        let enumerator = r.call_member(sequence, "GetEnumerator", Arguments::none(from));
        r.value_of(r.member(enumerator, Query { name: "Current", space: Space::Value, from }))
    })
}

/// What an `async` closure gives.
fn task<'a>(r: &Resolver<'a>, result: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    if result.is_void() {
        return r.builtin(from, "Task", &[]);
    }
    let generic = r.in_prelude(Query { name: "Task", space: Space::Generic, from }).hits().first();
    generic.map_or(Value::Unknown, |task| Value::Object(task.def, r.slice(&[result])))
}

/// A tuple of what a value is taken apart into.
fn deconstructed<'a>(r: &Resolver<'a>, whole: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    if let Value::Tuple(parts) = whole {
        return Value::Tuple(r.collect(parts.iter().map(|&part| unnamed(part))));
    }
    let written = r.member(whole, Query { name: "Deconstruct", space: Space::Call, from }).hits();
    let positional = || r.own_constructors(whole).into_iter().find(|hit| hit.def.is(Flags::HIDDEN));
    let method = if let [only] = written { Some(*only) } else { positional() };
    method.map_or(Value::Unknown, |method| {
        let parts = method
            .passed_parameters()
            .iter()
            .map(|part| unwrapped(r.parameter_type(method, part), REFERENCE));
        Value::Tuple(r.collect(parts))
    })
}

fn unnamed(part: Value<'_>) -> Value<'_> {
    if let Value::Named(_, value) = part { *value } else { part }
}

/// A part of a tuple or of an anonymous object, by its name or as `Item1`.
pub fn tuple_part<'a>(parts: &'a [Value<'a>], name: &str) -> Option<Value<'a>> {
    let named = parts.iter().find(|part| matches!(part, Value::Named(own, _) if *own == name));
    let numbered = || parts.get(name.strip_prefix("Item")?.parse::<usize>().ok()?.checked_sub(1)?);
    named.or_else(numbered).map(|&part| unnamed(part))
}

fn calculated<'a>(
    r: &Resolver<'a>,
    calculation: Calculation,
    operation: Operation<'a>,
) -> Value<'a> {
    let (from, operands) = (operation.file, operation.values(r));
    let name = r.text(&format!("operator{}", calculation.sign()));
    let query = Query { name, space: Space::Call, from };
    let declared = operands.iter().map(|&operand| r.inherited_member(r.type_of(operand), query));
    match Lookup::best(declared) {
        found @ Lookup::Symbols(_) => r.call(r.value_of(found), operation.arguments(0)),
        _ if calculation.is_shift() => conversions::arithmetic(r, &[nth(&operands, 0)], from),
        _ => conversions::arithmetic(r, &operands, from),
    }
}
