//! What `x.name` selects: a field or a method, at the shallowest depth of embedding that has one.

use super::Memo;
use super::names;
use crate::facts::SymbolKind;
use crate::lang::go::extract::builds;
use crate::lang::go::is_exported;
use crate::resolve::*;

/// Types may be defined as each other, or embed each other, without end.
const MAX_DEFINITIONS: usize = 32;
const MAX_EMBEDDED: usize = 500;

/// Whether it declares a type of its own from another, as `type Hash []byte` does.
pub fn is_defined_type(def: Def<'_>) -> bool {
    def.kind() == SymbolKind::TypeAlias && def.members().is_some()
}

/// The struct, interface, collection or function that a value's type is defined as.
pub fn underlying<'a>(r: &Resolver<'a>, value: Value<'a>) -> Value<'a> {
    follow(value, |value| match value {
        Value::Object(def, arguments) if is_defined_type(def) => {
            Some(definition(r, def, arguments))
        }
        _ => None,
    })
}

/// The same, looking through a type parameter to the one shape that its constraint allows.
pub fn shape<'a>(r: &Resolver<'a>, value: Value<'a>) -> Value<'a> {
    follow(value, |value| match value {
        Value::Parameter(_) => r.bounds(value).first().copied(),
        Value::Object(def, arguments) if def.symbol().value.known().is_some() => {
            Some(definition(r, def, arguments))
        }
        _ => None,
    })
}

fn follow<'a>(value: Value<'a>, step: impl Fn(Value<'a>) -> Option<Value<'a>>) -> Value<'a> {
    let steps =
        std::iter::successors(Some(value), |&value| step(value)).take(MAX_DEFINITIONS).enumerate();
    steps
        .last()
        .filter(|(index, _)| index + 1 < MAX_DEFINITIONS)
        .map_or(Value::Unknown, |(_, last)| last)
}

fn definition<'a>(r: &Resolver<'a>, def: Def<'a>, arguments: &[Value<'a>]) -> Value<'a> {
    r.substitute(r.value(def.file, def.symbol().value), &r.bind(def, arguments))
}

/// The type of `value` and all that it embeds, shallowest first, each with its depth.
pub fn embedding<'a>(r: &Resolver<'a>, value: Value<'a>) -> impl Iterator<Item = (Value<'a>, u32)> {
    let first = match value {
        Value::Parameter(_) => r.bounds(value).first().copied().unwrap_or(Value::Unknown),
        _ => value,
    };
    let (mut found, mut next) = (vec![(first, 0)], 0_usize);
    let levels = std::iter::from_fn(move || {
        // What a type embeds is evaluated only once the search has passed the type itself.
        if let Some(&(previous, depth)) = found.get(next.wrapping_sub(1))
            && let Value::Object(def, arguments) = underlying(r, previous)
        {
            let bindings = r.bind(def, arguments);
            for base in r.declared_bases(def) {
                let base = r.substitute(base, &bindings);
                // A generic type has the same names whatever its arguments, which may grow with each level.
                let is_same = |seen: Value<'a>| match (seen, base) {
                    (Value::Object(seen, _), Value::Object(base, _)) if !base.is_stub() => {
                        seen == base
                    }
                    _ => seen == base,
                };
                if !found.iter().any(|&(seen, _)| is_same(seen)) {
                    found.push((base, depth + 1));
                }
            }
        }
        next += 1;
        found.get(next - 1).copied()
    });
    levels.take(MAX_EMBEDDED)
}

pub fn select<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let (mut otherwise, mut opaque_depth) = (Lookup::Missing, u32::MAX);
    for (holder, depth) in embedding(r, r.instance_or_same(receiver)) {
        let inside = underlying(r, holder);
        let is_visible = |hit: &Hit<'a>| {
            is_exported(query.name) || hit.def.file.directory() == query.from.directory()
        };
        // A field of one twin may be a method of another.
        let found = match (listed_member(r, inside, query), method(r, holder, query)) {
            (Some(field), Some(method)) => [method, field]
                .into_iter()
                .min_by_key(|hit| builds::distance(hit.def.file, query.from)),
            (field, method) => field.or(method),
        };
        if let Some(hit) = found.filter(is_visible) {
            // A shallower type that we cannot see into might have the name too.
            if opaque_depth < depth {
                r.infer();
            }
            return r.symbols([hit]);
        }
        let unseen = match inside {
            Value::Unknown => Lookup::Unknown,
            Value::Foreign(_) if depth == 0 || is_exported(query.name) => {
                r.foreign_member(inside, query.name)
            }
            _ => continue,
        };
        opaque_depth = opaque_depth.min(depth);
        otherwise = if otherwise == Lookup::Unknown { otherwise } else { unseen };
    }
    otherwise
}

/// A method that is declared on the type of `object`.
fn method<'a>(r: &Resolver<'a>, object: Value<'a>, query: Query<'a>) -> Option<Hit<'a>> {
    let Value::Object(def, arguments) = object else { return None };
    if def.is_stub() || def.kind() == SymbolKind::Interface {
        return None;
    }
    let is_its_own = |method: &Def<'a>| {
        owner(r, *method).is_some_and(|owner| {
            owner == def || owner.name() == def.name() && r.variants(def).any(|twin| twin == owner)
        })
    };

    // Any number of a package's types may have a method of one name.
    let (package, owner_name) = (def.file.directory(), |it| owner(r, it).map(Def::name));
    let sorted = r.memo(Key::text(Memo::ByOwner, package, query.name), || {
        let mut namesakes = Vec::from_iter(names::declared(r, package, query.name));
        namesakes.sort_by_cached_key(|&it| owner_name(it));
        r.symbols(namesakes.into_iter().map(Hit::from))
    });
    let first = sorted.hits().partition_point(|it| owner_name(it.def) < Some(def.name()));
    let later = sorted.hits()[first..].iter().map(|it| it.def);
    let methods = later.take_while(|&it| owner_name(it) == Some(def.name())).filter(is_its_own);

    let method = names::choose(methods, query.from)?;
    let bindings = r.slice(&r.bind(method.parent()?, arguments));
    Some(Hit { def: method, bindings, receiver: Some(r.alloc(object)) })
}

/// The type that a method is declared on, or the interface that lists it.
pub fn owner<'a>(r: &Resolver<'a>, method: Def<'a>) -> Option<Def<'a>> {
    let holder = method.parent().filter(|_| method.kind() == SymbolKind::Method)?;
    match holder.kind() {
        SymbolKind::Extension => match r.this(holder) {
            Value::Object(def, _) => Some(def),
            _ => None,
        },
        _ => Some(holder),
    }
}

/// A field of a struct or a method of an interface. A twin of the type may have more than this one.
fn listed_member<'a>(r: &Resolver<'a>, object: Value<'a>, query: Query<'a>) -> Option<Hit<'a>> {
    let Value::Object(def, arguments) = object else { return None };
    let listed_by = |owner: Def<'a>| r.defined_in(owner.members()?, query).next();
    let member = listed_by(def).or_else(|| r.variants(def).find_map(listed_by))?;
    Some(Hit {
        def: member,
        bindings: r.slice(&r.bind(member.parent()?, arguments)),
        receiver: Some(r.alloc(object)),
    })
}
