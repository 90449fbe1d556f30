//! Database models, whose managers and relations a metaclass makes at run time.
//!
//! A query is `Both` the class that declares its methods, which takes the edges, and the prelude's
//! `_Query`, which knows the model that comes out of it. The library may be in the repository or not.

use crate::facts::{Expr, Space, SymbolKind};
use crate::lang::python::Operator;
use crate::resolve::*;

const QUERY: &str = "_Query";

/// The base of this name, whether it is ours or not.
fn base_named<'a>(r: &Resolver<'a>, object: Value<'a>, name: &str) -> Option<Value<'a>> {
    r.ancestors_of(object).into_iter().rfind(|base| match *base {
        Value::Object(def, _) => def.name() == name,
        Value::Foreign(foreign) => foreign.name == name,
        _ => false,
    })
}

/// An object of a class that the module of a model's base knows by this name.
fn library_class<'a>(r: &Resolver<'a>, model: Value<'a>, name: &'a str) -> Option<Value<'a>> {
    let Value::Object(base, _) = base_named(r, model, "Model")? else { return None };
    let class = r.bound_in(base.file.top(), Query { name, space: Space::Value, from: base.file });
    Some(r.instance(r.value_of(class))).filter(|object| matches!(object, Value::Object(..)))
}

fn query_of<'a>(
    r: &Resolver<'a>,
    class: Option<Value<'a>>,
    model: Value<'a>,
    from: &'a Source<'a>,
) -> Value<'a> {
    r.infer();
    Value::Both(r.slice(&Vec::from_iter(class.into_iter().chain([r.builtin(
        from,
        QUERY,
        &[model],
    )]))))
}

/// A member of a model that no class declares.
pub fn implicit_member<'a>(
    r: &Resolver<'a>,
    receiver: Value<'a>,
    query: Query<'a>,
) -> Option<Value<'a>> {
    let model = r.instance_or_same(receiver);
    let manager = |of| {
        let class = library_class(r, model, "Manager");
        let is_outside = || matches!(base_named(r, model, "Model"), Some(Value::Foreign(_)));
        (class.is_some() || is_outside()).then(|| query_of(r, class, of, query.from))
    };
    match query.name {
        "objects" | "_default_manager" | "_base_manager" => manager(model),
        "_meta" => library_class(r, model, "Options").inspect(|_| r.infer()),
        name if name.ends_with("_set") => manager(Value::Unknown),
        _ => None,
    }
}

/// What a field in a model's body gives when it is read.
pub fn field<'a>(r: &Resolver<'a>, hit: Hit<'a>, held: Value<'a>) -> Option<Value<'a>> {
    let (file, receiver) = (hit.def.file, *hit.receiver?);
    let Expr::Call { callee, arguments } = file.facts.expr(hit.def.symbol().value) else {
        return None;
    };
    let model = r.instance_or_same(receiver);
    base_named(r, model, "Model")?;
    let related = || {
        let first = *file.facts.list(arguments).first()?;
        let target = match file.facts.expr(first) {
            Expr::Named { name, value } if file.facts.name(name) == "to" => value,
            _ => first,
        };
        match r.value(file, target) {
            Value::Text("self") => Some(model),
            Value::Text(name) => {
                let name = name.rsplit('.').next()?;
                Some(r.instance(r.value_of(
                    r.bound_in(file.top(), Query { name, space: Space::Value, from: file }),
                )))
            }
            class => Some(r.instance(class)),
        }
    };
    let related = || related().unwrap_or(Value::Unknown);
    match (file.facts.last_name(callee)?, file.facts.expr(callee)) {
        ("as_manager", Expr::Member { of, .. }) => {
            Some(query_of(r, Some(r.instance(r.value(file, of))), model, file))
        }
        _ if base_named(r, held, "Manager").is_some() => Some(query_of(r, Some(held), model, file)),
        ("ForeignKey" | "OneToOneField", _) if receiver == model => Some(related()),
        ("ManyToManyField", _) if receiver == model => {
            Some(query_of(r, library_class(r, model, "Manager"), related(), file))
        }
        // The attribute holds the column's value or a descriptor, never the field.
        (name, _) if name.ends_with("Field") || name.ends_with("Key") => Some(Value::Unknown),
        _ => None,
    }
}

/// The field that one step of a lookup names. Anything else there is a comparison, a reverse relation or an annotation.
pub fn named_field<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Lookup<'a> {
    let (from, Value::Text(name)) = (operation.file, operation.operand(r, 1)) else {
        return Lookup::Unknown;
    };
    let model = match operation.operand(r, 0) {
        Value::Both([.., stub]) => stub.builtin_arguments(QUERY).map_or(*stub, |it| nth(it, 0)),
        // Stubs of the library give a query its model as an argument.
        Value::Object(query, arguments) if query.file.is_installed() => nth(arguments, 0),
        other => r.instance_or_same(other),
    };
    let fields = |name| {
        let found = r.member(model, Query { name, space: Space::Value, from }).hits().iter();
        r.symbols(found.copied().filter(|hit| hit.def.kind() == SymbolKind::Field))
    };

    let is_first = !matches!(operation.operands.first().map(|&it| from.facts.expr(it)),
        Some(Expr::Operation { operator, .. }) if operator == Operator::ModelField);
    match model {
        Value::Unknown if is_first => Lookup::Unknown,
        _ if base_named(r, model, "Model").is_none() => Lookup::Other(Value::Unknown),
        _ => fields(name).or_else(|| Lookup::Other(Value::Unknown)),
    }
}

/// The result of calling one of a query's standard methods.
pub fn call<'a>(r: &Resolver<'a>, callee: Value<'a>, from: &'a Source<'a>) -> Option<Value<'a>> {
    let Value::Callable([hit, ..], _) = callee else { return None };
    let Value::Both([.., stub]) = *hit.receiver? else { return None };
    let model = nth(stub.builtin_arguments(QUERY)?, 0);
    let query = Query { name: hit.def.name(), space: Space::Call, from };
    let result = r.held_by(*r.own_member(*stub, *stub, query).hits().first()?);
    let Some(&[found]) = result.builtin_arguments(QUERY) else { return Some(result) };
    // A manager hands its calls on to a set of results, whose class is among its bases.
    let is_set = |class: &Value<'a>| {
        base_named(r, *class, "QuerySet").is_some() && base_named(r, *class, "Manager").is_none()
    };
    let class = r.ancestors_of(*hit.receiver?).into_iter().find(is_set);
    Some(query_of(r, class, if found == model { model } else { Value::Unknown }, from))
}
