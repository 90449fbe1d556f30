//! What a call means, gives and expects.

use super::conversions::{as_function, unwrapped};
use super::overloads::{self, Choice, free_parameters, takes_arguments};
use super::{Memo, hierarchy, members, modules, names, overrides};
use crate::facts::{Expr, Flags, Space, SymbolKind};
use crate::lang::swift::{INITIALIZER, LEADING_DOT, REFINEMENT, TRAILING};
use crate::resolve::*;

pub fn initializers<'a>(r: &Resolver<'a>, object: Value<'a>, from: &'a Source<'a>) -> Lookup<'a> {
    members::declared(r, r.type_of(object), Query { name: INITIALIZER, space: Space::Call, from })
}

/// Whether outside code, or the compiler, may declare another function of this name.
pub fn may_have_unseen_overloads<'a>(r: &Resolver<'a>, hit: Hit<'a>) -> bool {
    let Some(&receiver) = hit.receiver else { return !hit.def.is_known_in_full() };
    hierarchy::of(r, members::sides(r, receiver).0, hit.def.file)
        .iter()
        .copied()
        .any(hierarchy::is_open)
}

/// The functions among `hits` that a call may run. It is empty if the call runs an outside one, or a property.
fn candidates<'a>(r: &Resolver<'a>, hits: &[Hit<'a>], arguments: Arguments<'a>) -> Vec<Hit<'a>> {
    let Choice { best, is_misfit } = overloads::choose(r, hits, arguments);
    let is_outside = |hit: &Hit<'a>| hit.def.is_ours() && may_have_unseen_overloads(r, *hit);
    let is_of_outside_type = |hit: &Hit<'a>| {
        hit.def.parent().is_some_and(|holder| {
            holder.kind() == SymbolKind::Extension && !r.this(holder).may_hold_our_types()
        })
    };
    if is_misfit && best.iter().all(|hit| is_outside(hit) && is_of_outside_type(hit)) {
        Vec::new()
    } else {
        best
    }
}

fn labels(arguments: Arguments<'_>) -> impl Iterator<Item = &str> {
    (0..overloads::written(arguments).exprs.len())
        .map(move |index| arguments.name(index).unwrap_or(""))
}

/// Whether anything that the repository calls `name` could take arguments with these labels.
fn may_be_ours<'a>(r: &Resolver<'a>, name: &'a str, arguments: Arguments<'a>) -> bool {
    let spelled = r.text(&labels(arguments).map(|label| format!("{label}:")).collect::<String>());
    let takes_them = |&def: &Def<'a>| match takes_arguments(def) {
        true => overloads::pair(r, def.into(), arguments).is_some(),
        false => def.kind().is_type() || may_be_called(r, def.into()),
    };
    let find = || r.symbols(r.defs_named(name, arguments.file).find(takes_them).map(Hit::from));
    r.memo(Key::text(Memo::Labels, name, spelled), find) != Lookup::Missing
}

fn property<'a>(hits: &[Hit<'a>], arguments: Arguments<'a>) -> Option<Hit<'a>> {
    let is_unlabelled = labels(arguments).all(|label| matches!(label, "" | TRAILING));
    hits.last()
        .copied()
        .filter(|hit| !takes_arguments(hit.def) && (is_unlabelled || hits.len() == 1))
}

/// The symbols that a reference means, among those that bear its name.
pub fn meant<'a>(r: &Resolver<'a>, found: Lookup<'a>, site: Site<'a>) -> Lookup<'a> {
    let Some(arguments) = site.arguments else { return mentioned(r, found, site) };
    let facts = site.file.facts;

    // The initialisers that the type's name does not lead to: inherited ones, and those that
    // cannot be told apart.
    if let Expr::Member { space: Space::Provided, of, .. } = facts.expr(site.named) {
        let run = initializers_run(r, r.value(site.file, of), arguments);
        if run.is_empty() || named_initializer(&run, facts.last_name(of)).is_some() {
            return Lookup::Other(Value::Unknown);
        }
        return r.symbols(run);
    }

    let name = facts.last_name(site.named);
    if found == Lookup::Unknown && name.is_some_and(|name| !may_be_ours(r, name, arguments)) {
        return Lookup::Other(Value::Unknown);
    }

    let first = found.hits().first().copied();
    if first.is_some_and(|hit| !hit.def.kind().is_type()) {
        return called(r, found, site, arguments);
    }

    // A call of a type means the type and its initialiser.
    let class = r.value(site.file, site.named);
    if standard_namesake(r, class, arguments).is_some() {
        return Lookup::Other(Value::Unknown);
    }
    let initializer = named_initializer(&initializers_run(r, class, arguments), name);
    r.symbols(first.into_iter().chain(initializer)).or_else(|| found)
}

/// What a name means that is not called.
fn mentioned<'a>(r: &Resolver<'a>, found: Lookup<'a>, site: Site<'a>) -> Lookup<'a> {
    let (hits, from) = (found.hits(), site.file);
    if let [hit] = hits
        && hit.def.kind() == SymbolKind::TypeParameter
        && hit.def.is(REFINEMENT)
    {
        return hierarchy::refined(r, hit.def).or_else(|| found);
    }

    if let Lookup::Other(_) = found
        && let Expr::Member { space: Space::Type, name, of } = from.facts.expr(site.named)
    {
        let query = Query { name: from.facts.name(name), space: Space::Type, from };
        return members::associated_type(r, r.value(from, of), query).or_else(|| found);
    }

    // With no arguments, nothing tells overloads apart.
    let Some((&first, others)) = hits.split_first() else { return found };
    let is_overloaded = others.iter().any(|&hit| !overrides::has_same_signature(r, first, hit));
    if is_overloaded && hits.iter().any(|hit| hit.def.is_ours()) {
        Lookup::Unknown
    } else {
        r.symbols([first])
    }
}

/// Which of the functions and properties that were found a call means.
fn called<'a>(
    r: &Resolver<'a>,
    found: Lookup<'a>,
    site: Site<'a>,
    arguments: Arguments<'a>,
) -> Lookup<'a> {
    let hits = found.hits();
    let (first, is_only) = (hits[0], hits.len() == 1);
    let property = property(hits, arguments);

    // A bare name that fits no member may be a global function's.
    let mut best = candidates(r, hits, arguments);
    let is_bare = matches!(site.file.facts.expr(site.named), Expr::Name { .. });
    if best.is_empty() && property.is_none() && is_bare {
        let query = Query { name: first.def.name(), space: Space::Call, from: site.file };
        best = candidates(r, names::global(r, query).hits(), arguments);
    }

    let outside = || Lookup::Other(r.foreign(""));
    match (&best[..], property) {
        ([], Some(property)) if is_only && is_hidden_by_method(r, property) => outside(),
        ([], Some(only)) | (&[only], _) => r.symbols([only]),
        ([], None) if may_have_unseen_overloads(r, first) => outside(),
        ([], None) if first.receiver.is_none() && !is_only => outside(),

        // A call that fits nothing still means the only function of its name, whose signature has changed.
        ([], None)
            if is_only
                && (first.def.name() != INITIALIZER || labels(arguments).next().is_some()) =>
        {
            found
        }
        ([_, ..], _) if best.iter().all(|hit| !hit.def.is_ours()) => r.symbols([best[0]]),
        _ => Lookup::Unknown,
    }
}

fn may_be_called<'a>(r: &Resolver<'a>, property: Hit<'a>) -> bool {
    let held = unwrapped(r, r.aside(|| r.held_by(property)));
    !matches!(held, Value::Object(..)) || r.aside(|| r.signature(held, property.def.file)).is_some()
}

/// A property that cannot be called leaves its name to a method of an outside base, as `font` does in a view.
fn is_hidden_by_method<'a>(r: &Resolver<'a>, property: Hit<'a>) -> bool {
    !may_be_called(r, property) && may_have_unseen_overloads(r, property)
}

/// Two imported types of one name offer their initialisers together. If ours has none that fits, the stub is meant.
fn standard_namesake<'a>(
    r: &Resolver<'a>,
    class: Value<'a>,
    arguments: Arguments<'a>,
) -> Option<Value<'a>> {
    let Value::Type(&Value::Object(def, _)) = class else { return None };
    let stub = r.builtin(arguments.file, def.name(), &[]);
    let is_imported =
        !def.is_stub() && def.parent().is_none() && !modules::is_same(r, def.file, arguments.file);
    (is_imported
        && stub.builtin_name().is_some()
        && initializers_run(r, class, arguments).is_empty())
    .then(|| r.type_of(stub))
}

fn initializers_run<'a>(
    r: &Resolver<'a>,
    class: Value<'a>,
    arguments: Arguments<'a>,
) -> Vec<Hit<'a>> {
    match members::sides(r, class) {
        (object, true) => candidates(r, initializers(r, object, arguments.file).hits(), arguments),
        _ => Vec::new(),
    }
}

/// The initialiser that is run, if the type or extension that holds it is spelled as the call is.
fn named_initializer<'a>(run: &[Hit<'a>], written: Option<&str>) -> Option<Hit<'a>> {
    run.first().copied().filter(|hit| run.len() == 1 && hit.def.parent().map(Def::name) == written)
}

/// What a callee comes to, given its arguments.
enum Callee<'a> {
    Declared(Vec<Hit<'a>>),
    /// A value that is called, such as a closure or an outside function.
    Value(Value<'a>),
}

fn callee<'a>(r: &Resolver<'a>, value: Value<'a>, arguments: Arguments<'a>) -> Callee<'a> {
    let (from, value) = (arguments.file, standard_namesake(r, value, arguments).unwrap_or(value));
    let hits = match (members::sides(r, value), value) {
        ((object, true), _) => initializers(r, object, from).hits(),
        (_, Value::Callable(hits, _)) => hits,
        _ => match as_function(r, value) {
            Some(function) => return Callee::Value(function),
            None => members::declared(
                r,
                value,
                Query { name: "callAsFunction", space: Space::Call, from },
            )
            .hits(),
        },
    };
    let mut best = candidates(r, hits, arguments);
    // The stubs list the likeliest overload first.
    if best.len() > 1 && best.iter().all(|hit| hit.def.is_stub()) {
        r.infer();
        best.truncate(1);
    }
    match (hits.first(), property(hits, arguments)) {
        _ if !best.is_empty() => Callee::Declared(best),
        (_, Some(property)) => Callee::Value(unwrapped(r, r.held_by(property))),
        (Some(hit), _) if matches!(value, Value::Callable(..)) => {
            Callee::Value(match hit.receiver {
                Some(&receiver) if hit.def.name() == INITIALIZER => {
                    r.type_of(members::sides(r, receiver).0)
                }
                Some(&receiver) if may_have_unseen_overloads(r, *hit) => members::outside_value(
                    r,
                    receiver,
                    Query { name: hit.def.name(), space: Space::Call, from },
                ),
                _ => Value::Unknown,
            })
        }
        _ => Callee::Value(value),
    }
}

/// What the callee's generic parameters stand for in this call, as far as its arguments tell.
fn inferred<'a>(
    r: &Resolver<'a>,
    hit: Hit<'a>,
    arguments: Arguments<'a>,
) -> Vec<(Def<'a>, Value<'a>)> {
    let mut bindings = hit.bindings.to_vec();
    let pairing = overloads::pair(r, hit, arguments);
    for (index, parameter) in pairing.iter().flat_map(Pairing::takers).flatten().enumerate() {
        let (pattern, given) = (r.value(hit.def.file, parameter.value), arguments.value(r, index));
        let is_untyped = matches!(given, Value::Foreign(foreign) if foreign.name.is_empty());
        if given.builtin_name() != Some(LEADING_DOT) && !is_untyped {
            r.unify(pattern, given, &mut bindings, arguments.file);
        }
    }
    bindings
}

fn is_given_ours<'a>(
    r: &Resolver<'a>,
    arguments: Arguments<'a>,
    counts: impl Fn(Value<'a>) -> bool,
) -> bool {
    (0..overloads::written(arguments).exprs.len())
        .map(|index| arguments.value(r, index))
        .any(|given| counts(given) && given.may_hold_our_types())
}

pub fn result<'a>(r: &Resolver<'a>, value: Value<'a>, arguments: Arguments<'a>) -> Value<'a> {
    match callee(r, value, arguments) {
        Callee::Declared(hits) => {
            Value::agreed(hits.into_iter().map(|hit| declared_result(r, hit, arguments)))
        }
        Callee::Value(Value::Function(_, result)) => *result,
        Callee::Value(value) => match members::sides(r, value) {
            (Value::Foreign(foreign), true)
                if foreign.arguments.is_empty() && is_given_ours(r, arguments, |_| true) =>
            {
                Value::Foreign(r.alloc(Foreign { arguments: &[Value::Unknown], ..*foreign }))
            }
            (object, true) => object,
            (Value::Foreign(_), _)
                if !value.may_hold_our_types() && !is_given_ours(r, arguments, |_| true) =>
            {
                r.foreign("")
            }
            _ => Value::Unknown,
        },
    }
}

/// What a function gives or an initialiser makes, in terms of the generic parameters that a call settles.
fn generic_result<'a>(r: &Resolver<'a>, hit: Hit<'a>, from: &'a Source<'a>) -> Value<'a> {
    let declared = r.held_by(Hit { bindings: &[], ..hit });
    let is_made = matches!(hit.def.kind(), SymbolKind::Constructor | SymbolKind::Variant);
    let made = match hit.receiver.filter(|_| is_made).map(|&receiver| members::sides(r, receiver).0)
    {
        Some(Value::Object(def, [])) => r.generic_object(def),
        Some(object) => object,
        None => return declared,
    };
    if declared.builtin_name() == Some("Optional") {
        r.builtin(from, "Optional", &[made])
    } else {
        made
    }
}

fn declared_result<'a>(r: &Resolver<'a>, hit: Hit<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let declared = generic_result(r, hit, arguments.file);
    if matches!(declared, Value::Object(_, []) | Value::Tuple([])) {
        return declared;
    }
    let mut bindings = inferred(r, hit, arguments);
    let fixed = |parameter: Def<'a>| {
        let mut refinements =
            [hit.def].into_iter().chain(hit.def.parent()).flat_map(hierarchy::refinements);
        refinements
            .find(|each| each.name() == parameter.name())
            .map_or(Value::Unknown, |each| r.held_by(each.into()))
    };
    bindings.extend(free_parameters(hit).map(|parameter| (parameter, fixed(parameter))));
    r.substitute(declared, &bindings)
}

/// What a call expects as its argument at `index`.
pub fn expected<'a>(
    r: &Resolver<'a>,
    value: Value<'a>,
    arguments: Arguments<'a>,
    index: usize,
) -> Value<'a> {
    match callee(r, value, arguments) {
        Callee::Declared(hits) => {
            let each = hits.into_iter().filter_map(|hit| {
                let parameter = overloads::pair(r, hit, arguments)?.taker(index)?;
                let mut bindings = inferred(r, hit, arguments);
                let wanted = unwrapped(r, overloads::wanted(r, arguments));
                if matches!(wanted, Value::Object(..)) {
                    r.unify(
                        unwrapped(r, generic_result(r, hit, arguments.file)),
                        wanted,
                        &mut bindings,
                        arguments.file,
                    );
                }
                // A parameter that is still free says something only by its bounds.
                let declared = r.value(hit.def.file, parameter.value);
                let free = free_parameters(hit)
                    .filter(|&each| unwrapped(r, declared) != Value::Parameter(each));
                bindings.extend(free.map(|each| (each, Value::Unknown)));
                Some(r.substitute(declared, &bindings))
            });
            let each: Vec<_> = each.map(|expected| unwrapped(r, expected)).collect();
            Value::agreed(each.iter().copied())
                .known()
                .unwrap_or_else(|| shared_parameters(r, &each))
        }
        Callee::Value(Value::Function(parameters, _)) if index < parameters.len() => {
            parameters[index]
        }
        Callee::Value(value @ (Value::Foreign(_) | Value::Function(..) | Value::Type(_))) => {
            // Outside code can ask for one of our types only by way of a generic parameter.
            let is_typed = |given| !matches!(given, Value::Function(..));
            let holds_ours = !matches!(value, Value::Function(..)) && value.may_hold_our_types();
            if holds_ours || is_given_ours(r, arguments, is_typed) {
                Value::Unknown
            } else {
                r.foreign("")
            }
        }
        Callee::Value(_) => Value::Unknown,
    }
}

/// Overloads that want different results of a closure may still agree on its parameters.
fn shared_parameters<'a>(r: &Resolver<'a>, expected: &[Value<'a>]) -> Value<'a> {
    Value::agreed(expected.iter().map(|each| match each {
        Value::Function(parameters, _) => Value::Function(parameters, r.alloc(Value::Unknown)),
        _ => Value::Unknown,
    }))
}

/// The property that the label of an argument fills, in a call of a struct's memberwise initialiser.
pub fn filled_property<'a>(
    r: &Resolver<'a>,
    value: Value<'a>,
    arguments: Arguments<'a>,
    label: &'a str,
) -> Lookup<'a> {
    let Callee::Declared(hits) = callee(r, value, arguments) else { return Lookup::Missing };
    let memberwise = hits.iter().filter(|hit| hit.def.is(Flags::HIDDEN)).map(|hit| hit.def.place());
    let query = Query { name: label, space: Space::Value, from: arguments.file };
    let named = memberwise.flat_map(|members| r.defined_in(members, query));
    r.symbols(
        named
            .filter(|def| def.kind() == SymbolKind::Field && !def.is(Flags::STATIC))
            .map(Hit::from),
    )
}
