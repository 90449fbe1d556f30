//! Which types satisfy which interfaces, by the names and signatures of their methods.

use rustc_hash::FxHashSet;

use super::Memo;
use super::members::{embedding, owner, select, underlying};
use crate::facts::{Flags, Posting, Space, SymbolKind};
use crate::resolve::*;

/// The key of the files in which an interface lists a method of this name.
pub fn key(method: &str) -> String {
    format!("requires:{method}")
}

/// The types, other interfaces among them, that have all the methods of `interface`.
pub fn implementers<'a>(r: &Resolver<'a>, interface: Def<'a>) -> Vec<Def<'a>> {
    if !is_interface(interface) {
        return Vec::new();
    }
    // At least half of the methods must be in sight, so a satisfying type has one of the rarer half.
    let mut names: Vec<_> = methods(r, interface).map(Def::name).collect();
    names.sort_by_cached_key(|name| r.files.posted(Posting::Defines, name).len());
    names.truncate(names.len() / 2 + 1);
    let owners = names
        .into_iter()
        .flat_map(|name| r.defs_named(name, interface.file))
        .filter_map(|def| owner(r, def));
    let mut found = with_embedders(r, owners);
    found.retain(|&def| def != interface && satisfies(r, def, interface));
    found
}

/// The repository's interfaces that a type satisfies.
pub fn satisfied<'a>(r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
    let listing = methods(r, def)
        .flat_map(|method| requirements(r, method.name(), def.file))
        .filter_map(Def::parent);
    let mut found = with_embedders(r, listing);
    found.retain(|&interface| {
        interface != def && is_interface(interface) && satisfies(r, def, interface)
    });
    found
}

/// The methods of interfaces through which a call may reach `method`. Its own type need not satisfy
/// them: one that embeds it and adds the other methods is enough.
pub fn implemented<'a>(r: &Resolver<'a>, method: Def<'a>) -> Vec<Def<'a>> {
    let mut found: Vec<_> =
        requirements(r, method.name(), method.file).filter(|&other| other != method).collect();
    if !found.is_empty() {
        let mut holders = with_embedders(r, owner(r, method).into_iter());
        holders.retain(|&holder| {
            r.variants(method).any(|twin| selected(r, holder, method) == Some(twin))
        });
        let is_met = |interface| holders.iter().any(|&holder| satisfies(r, holder, interface));
        found.retain(|required| required.parent().is_some_and(is_met));
    }
    found
}

/// The methods that a call of an interface's method may run.
pub fn implementations<'a>(r: &Resolver<'a>, required: Def<'a>) -> Vec<Def<'a>> {
    let types = required
        .parent()
        .filter(|_| required.kind() == SymbolKind::Method)
        .map(|parent| implementers(r, parent));
    let methods = types.into_iter().flatten().filter_map(|def| selected(r, def, required));
    methods.filter(|&method| method != required).collect()
}

/// A constraint that lists types is no interface that a value could have.
fn is_interface(def: Def<'_>) -> bool {
    def.kind() == SymbolKind::Interface && def.symbol().value.known().is_none()
}

fn requirements<'a>(
    r: &Resolver<'a>,
    name: &'a str,
    from: &'a Source<'a>,
) -> impl Iterator<Item = Def<'a>> {
    let named =
        r.posted(Posting::Key, &key(name), from).flat_map(move |file| file.defs_named(name));
    named.filter(|def| def.kind() == SymbolKind::Method && def.parent().is_some_and(is_interface))
}

/// These types, and all that embed them at any depth.
fn with_embedders<'a>(r: &Resolver<'a>, types: impl Iterator<Item = Def<'a>>) -> Vec<Def<'a>> {
    let mut seen = FxHashSet::default();
    let (mut found, mut next) = (Vec::from_iter(types.filter(|&def| seen.insert(def))), 0);
    while let Some(&def) = found.get(next) {
        next += 1;
        let embedders = r.memo_defs(Key::symbol(Memo::Embedders, def), || {
            if def.is(Flags::HIDDEN) { Vec::new() } else { r.heirs(def) }
        });
        found.extend(embedders.filter(|&embedder| seen.insert(embedder)));
    }
    found
}

/// A method of each name that a type declares or gets by embedding.
fn methods<'a>(r: &Resolver<'a>, def: Def<'a>) -> impl Iterator<Item = Def<'a>> + Clone {
    r.memo_defs(Key::symbol(Memo::Methods, def), move || {
        let holders = embedding(r, Value::Object(def, &[])).flat_map(|(holder, _)| {
            match (holder, underlying(r, holder)) {
                (Value::Object(named, _), Value::Object(inside, _))
                    if inside.kind() == SymbolKind::Interface && inside != named =>
                {
                    vec![inside]
                }
                (Value::Object(named, _), _) => r.parts(named).collect(),
                _ => Vec::new(),
            }
        });
        let mut names = FxHashSet::default();
        let members = holders.flat_map(|holder| r.member_defs(holder));
        members
            .filter(|member| member.kind() == SymbolKind::Method && names.insert(member.name()))
            .collect()
    })
}

/// What a type has under the name of `like`. An unexported name is that of its own package only.
fn lookup<'a>(r: &Resolver<'a>, def: Def<'a>, like: Def<'a>) -> Lookup<'a> {
    let from = if crate::lang::go::is_exported(like.name())
        || def.file.directory() == like.file.directory()
    {
        def.file
    } else {
        like.file
    };
    let query = Query { name: like.name(), space: Space::Value, from };
    let object = Value::Object(def, &[]);
    select(r, object, query).or_else(|| select(r, object, Query { from: like.file, ..query }))
}

fn selected<'a>(r: &Resolver<'a>, def: Def<'a>, like: Def<'a>) -> Option<Def<'a>> {
    lookup(r, def, like).hits().first().map(|hit| hit.def)
}

/// A type that embeds one from outside the repository may get up to half of the methods from it.
fn satisfies<'a>(r: &Resolver<'a>, def: Def<'a>, interface: Def<'a>) -> bool {
    let (mut seen, mut unseen) = (0, 0);
    let may_inherit = matches!(underlying(r, Value::Object(def, &[])), Value::Object(..));
    for required in methods(r, interface) {
        match lookup(r, def, required) {
            Lookup::Symbols([hit])
                if hit.def.kind() == SymbolKind::Method && same_signature(r, *hit, required) =>
            {
                seen += 1
            }
            Lookup::Other(_) | Lookup::Unknown if may_inherit => unseen += 1,
            _ => return false,
        }
    }
    seen > 0 && seen >= unseen
}

fn same_signature<'a>(r: &Resolver<'a>, method: Hit<'a>, required: Def<'a>) -> bool {
    let is_variadic =
        |def: Def<'a>| def.parameters().last().is_some_and(|last| last.flags.has(Flags::REST));
    is_variadic(method.def) == is_variadic(required)
        && identical(as_function(r, method), as_function(r, required.into()))
}

/// Whether two types agree as far as both are known. A type parameter may stand for any type.
fn identical<'a>(one: Value<'a>, other: Value<'a>) -> bool {
    let all = |ones: &[Value<'a>], others: &[Value<'a>]| {
        ones.len() == others.len()
            && ones.iter().zip(others).all(|(&one, &other)| identical(one, other))
    };
    match (one, other) {
        (Value::Tuple(ones), Value::Tuple(others)) => all(ones, others),
        (Value::Tuple(_), _) | (_, Value::Tuple(_)) => false,
        (Value::Unknown | Value::Parameter(_), _) | (_, Value::Unknown | Value::Parameter(_)) => {
            true
        }
        (Value::Function(ones, result), Value::Function(others, other_result)) => {
            all(ones, others) && identical(*result, *other_result)
        }
        (Value::Object(one, ones), Value::Object(other, others)) => {
            one.name() == other.name()
                && (one.is(Flags::HIDDEN) || one.file.directory() == other.file.directory())
                && all(ones, others)
        }
        // Outside packages alias each other's types, as `os.FileMode` does `fs.FileMode`.
        (Value::Foreign(one), Value::Foreign(other)) => {
            one.name.rsplit('.').next() == other.name.rsplit('.').next()
        }
        _ => false,
    }
}

/// The type arguments with which `value` satisfies a generic interface, as its methods show them.
pub fn arguments<'a>(
    r: &Resolver<'a>,
    value: Value<'a>,
    interface: Def<'a>,
) -> Option<&'a [Value<'a>]> {
    let mut bindings = Vec::new();
    for required in Some(interface).filter(|&def| is_interface(def))?.member_defs() {
        let query = Query { name: required.name(), space: Space::Value, from: interface.file };
        let method = *select(r, value, query).hits().first()?;
        let (wanted, given) = (as_function(r, required.into()), as_function(r, method));
        // The guard ends the search where a method's signature mentions the interface again.
        let found =
            r.memo_values(Key::Projection(r.alloc(Value::Type(r.alloc(value))), required), || {
                let mut found = Vec::new();
                r.unify(wanted, given, &mut found, interface.file);
                let argument = |parameter| {
                    found
                        .iter()
                        .find(|(bound, _)| *bound == parameter)
                        .map_or(Value::Unknown, |pair| pair.1)
                };
                interface.type_parameters().map(argument).collect()
            });
        bindings.push(found);
    }
    let argument = |index| {
        bindings.iter().find_map(|found| nth(found, index).known()).unwrap_or(Value::Unknown)
    };
    Some(r.collect((0..interface.type_parameters().count()).map(argument)))
}

fn as_function<'a>(r: &Resolver<'a>, method: Hit<'a>) -> Value<'a> {
    let parameters = r.collect(
        method.def.parameters().iter().map(|parameter| r.parameter_type(method, parameter)),
    );
    Value::Function(parameters, r.alloc(r.held_by(method)))
}
