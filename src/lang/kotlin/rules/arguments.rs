//! Arguments: which parameter takes each, and what they tell of a call's result and of its lambdas.

use super::{members, overloads};
use crate::facts::{Expr, Flags, Parameter, Space, SymbolKind};
use crate::lang::java::rules::interop;
use crate::resolve::*;

#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub passing: Passing<'a>,
    pub value: Value<'a>,
}

pub fn evaluate<'a>(
    r: &Resolver<'a>,
    Arguments { file, exprs }: Arguments<'a>,
) -> Vec<Argument<'a>> {
    let argument = |&expr| {
        let (passing, expr) = match file.facts.expr(expr) {
            Expr::Named { name, value } => (Passing::Named(file.facts.name(name)), value),
            Expr::Spread(inner) if matches!(file.facts.expr(inner), Expr::Function { .. }) => {
                (Passing::Last, inner)
            }
            Expr::Spread(inner) => (Passing::Spread, inner),
            _ => (Passing::InOrder, expr),
        };
        let value = members::as_object(r, r.value(file, expr));
        Argument {
            passing,
            value: if passing == Passing::Spread {
                file.rules.element(r, value, file)
            } else {
                value
            },
        }
    };
    exprs.iter().map(argument).collect()
}

/// `None` if an argument stands where Kotlin allows none. A stub does not name all its parameters,
/// so an argument by a name that it lacks is let through without one.
pub fn pair<'a>(callee: Hit<'a>, arguments: &[Argument<'a>]) -> Option<Pairing<'a>> {
    let pairing = Pairing::new(callee, arguments.iter().map(|argument| argument.passing));
    let is_allowed = |(at, argument): (usize, &Argument<'a>)| {
        let (earlier, own) = (&pairing.indexes()[..at], pairing.indexes()[at]);
        let gathers = pairing.taker(at).map(|parameter| parameter.flags.has(Flags::REST));
        match (argument.passing, gathers) {
            (Passing::Named(_), None) => !callee.def.is_known_in_full(),
            (_, None) | (Passing::Spread, Some(false)) => false,
            (_, Some(true)) => true,
            // Order counts for nothing once a named argument has left it.
            (Passing::InOrder, _) => earlier.iter().all(|&index| index < own),
            _ => !earlier.contains(&own),
        }
    };
    arguments.iter().enumerate().all(is_allowed).then_some(pairing)
}

/// What a parameter gets of an argument. By name, a rest parameter is passed a whole array.
pub fn taken<'a>(
    r: &Resolver<'a>,
    argument: Argument<'a>,
    parameter: &Parameter,
    from: &'a Source<'a>,
) -> Value<'a> {
    let is_whole =
        matches!(argument.passing, Passing::Named(_)) && parameter.flags.has(Flags::REST);
    if is_whole { from.rules.element(r, argument.value, from) } else { argument.value }
}

/// The type that a function is an extension of, and the object that it is called on.
pub fn extended<'a>(r: &Resolver<'a>, hit: Hit<'a>) -> Option<(Value<'a>, Value<'a>)> {
    let receiver = *hit.receiver.filter(|_| interop::is_extension(hit.def))?;
    Some((r.parameter_type(hit, &hit.def.parameters()[0]), receiver))
}

/// A function type as a lambda sees it, whose receiver is not among its parameters.
pub fn without_receiver<'v, 'a>(parameters: &'v [Value<'a>]) -> &'v [Value<'a>] {
    if let [Value::Named(..), rest @ ..] = parameters { rest } else { parameters }
}

/// The receiver of a function type may be passed before the dot or as the first argument.
pub fn takes(parameters: &[Value<'_>], count: usize) -> bool {
    parameters.len() == count || without_receiver(parameters).len() == count
}

/// What the type parameters of `callee` stand for. One that nothing decides is unknown.
pub fn infer<'a>(
    r: &Resolver<'a>,
    callee: Hit<'a>,
    explicit: &[Value<'a>],
    arguments: &[Argument<'a>],
    from: &'a Source<'a>,
) -> Vec<(Def<'a>, Value<'a>)> {
    let generic = callee
        .def
        .parent()
        .filter(|_| callee.def.kind() == SymbolKind::Constructor)
        .unwrap_or(callee.def);
    let mut bindings = callee.bindings.to_vec();
    if generic.type_parameters().next().is_none() {
        return bindings;
    }
    let given = generic.type_parameters().zip(explicit.iter().copied());
    // A type argument that is written `_` is left to inference.
    bindings.extend(
        given.filter(|(_, value)| !matches!(value, Value::Foreign(Foreign { name: "_", .. }))),
    );
    if let Some((declared, receiver)) = extended(r, callee) {
        r.unify(declared, receiver, &mut bindings, from);
    }
    let pairing = pair(callee, arguments);
    let indexes = pairing.as_ref().map_or(&[][..], Pairing::indexes);
    for (index, parameter) in callee.passed_parameters().iter().enumerate() {
        let own = arguments.iter().zip(indexes).filter(|(_, taker)| **taker == Some(index));
        let values: Vec<_> =
            own.map(|(&argument, _)| taken(r, argument, parameter, from)).collect();
        let value = if let [only] = values[..] { only } else { r.common_type(&values, from) };
        let declared = match (r.value(callee.def.file, parameter.value), value) {
            (Value::Function(wanted, result), Value::Function(given, _))
                if given.len() < wanted.len() =>
            {
                Value::Function(without_receiver(wanted), result)
            }
            (declared, _) => declared,
        };
        r.unify(declared, value, &mut bindings, from);
    }
    bindings.extend(generic.type_parameters().map(|parameter| (parameter, Value::Unknown)));
    bindings
}

/// What a function returns or a property holds. The arguments are evaluated only if it is generic.
pub fn result<'a>(
    r: &Resolver<'a>,
    hit: Hit<'a>,
    explicit: &[Value<'a>],
    arguments: Arguments<'a>,
) -> Value<'a> {
    if hit.def.type_parameters().next().is_none() {
        return r.held_by(hit);
    }
    let bindings = infer(r, hit, explicit, &evaluate(r, arguments), arguments.file);
    r.held_by(Hit { bindings: r.slice(&bindings), ..hit })
}

/// The functions that a call of `callee` may run, and the type arguments that they were given.
fn functions<'a>(
    r: &Resolver<'a>,
    callee: Value<'a>,
    arguments: Arguments<'a>,
) -> (Vec<Hit<'a>>, &'a [Value<'a>]) {
    let from = arguments.file;
    let (hits, explicit) = match callee {
        Value::Callable(hits, explicit) => (hits.to_vec(), explicit),
        Value::Type(&object @ Value::Object(class, _)) if !interop::is_singleton(class) => {
            let mut hits = r.own_constructors(object);
            hits.extend(invocations(r, members::as_object(r, callee), from));
            (hits, &[][..])
        }
        _ => (invocations(r, members::as_object(r, callee), from), &[][..]),
    };
    if hits.len() <= 1 {
        return (hits, explicit);
    }
    let chosen = r.aside(|| overloads::choose(r, &hits, Some(&evaluate(r, arguments)), from));
    (chosen.map_or(hits, |choice| choice.hits), explicit)
}

/// The `invoke` operators of an object.
pub fn invocations<'a>(r: &Resolver<'a>, object: Value<'a>, from: &'a Source<'a>) -> Vec<Hit<'a>> {
    let found = members::declared(r, object, Query { name: "invoke", space: Space::Call, from });
    found
        .hits()
        .iter()
        .copied()
        .filter(|hit| hit.def.is(Flags::IMPLICIT) && !interop::is_extension(hit.def))
        .collect()
}

/// The result of a call. `None` for a function outside the repository.
pub fn call<'a>(
    r: &Resolver<'a>,
    callee: Value<'a>,
    arguments: Arguments<'a>,
) -> Option<Value<'a>> {
    let (hits, explicit) = match callee {
        Value::Function(_, result) => return Some(*result),
        Value::Foreign(foreign)
            if foreign.name.starts_with(char::is_uppercase) && !foreign.is_instance =>
        {
            // The class may be generic, and hand back what its constructor is given.
            let keeps_ours = foreign.arguments.is_empty()
                && r.aside(|| evaluate(r, arguments))
                    .iter()
                    .any(|argument| argument.value.may_hold_our_types());
            return Some(r.instance(if keeps_ours {
                r.with_arguments(callee, &[Value::Unknown])
            } else {
                callee
            }));
        }
        Value::Foreign(_) => return None,
        _ => functions(r, callee, arguments),
    };
    let each = |&hit: &Hit<'a>| match r.instance(callee) {
        Value::Object(class, [])
            if hit.def.kind() == SymbolKind::Constructor
                && class.type_parameters().next().is_some() =>
        {
            let bindings = infer(r, hit, &[], &evaluate(r, arguments), arguments.file);
            r.substitute(r.generic_object(hit.def.parent().unwrap_or(class)), &bindings)
        }
        object if hit.def.kind() == SymbolKind::Constructor => object,
        _ => result(r, hit, explicit, arguments),
    };
    Some(if hits.is_empty() { r.instance(callee) } else { Value::agreed(hits.iter().map(each)) })
}

/// What a call expects as its argument at `index`.
pub fn expected<'a>(
    r: &Resolver<'a>,
    callee: Value<'a>,
    arguments: Arguments<'a>,
    index: usize,
) -> Value<'a> {
    let from = arguments.file;
    match callee {
        Value::Function(parameters, _) => {
            let left_out = parameters.len().saturating_sub(arguments.exprs.len());
            return nth(parameters, index + left_out);
        }
        // An interface with one method is made of a lambda.
        Value::Type(&interface @ Value::Object(def, _)) if def.kind() == SymbolKind::Interface => {
            return interface;
        }
        _ => {}
    }
    let ((hits, explicit), given) = (functions(r, callee, arguments), evaluate(r, arguments));
    let each = |&hit: &Hit<'a>| {
        let parameter = pair(hit, &given)?.taker(index)?;
        Some(r.substitute(
            r.value(hit.def.file, parameter.value),
            &infer(r, hit, explicit, &given, from),
        ))
    };
    let wanted: Vec<_> = hits.iter().filter_map(each).collect();
    // Overloads that differ in what the lambda returns still give it the same parameters.
    let without_result = |&value: &Value<'a>| match value {
        Value::Function(parameters, _) if wanted.len() > 1 => {
            Value::Function(parameters, &Value::Unknown)
        }
        _ => value,
    };
    Value::agreed(wanted.iter().map(without_result))
}
