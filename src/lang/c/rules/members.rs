//! The members of classes: through bases, pointers and `const`, and which of them override which.

use rustc_hash::FxHashSet;

use super::conversions::{constant, is_constant, plain, pointee};
use super::{Memo, includes, linkage, names};
use crate::facts::{Expr, Flags, FrameKind, Posting, Space, SymbolKind};
use crate::lang::c::VIRTUAL;
use crate::lang::c::extract::functions::{is_const, signature};
use crate::lang::common::namespaces;
use crate::resolve::*;

/// Each `operator->` may return an object that has another.
const MAX_ARROWS: usize = 4;

/// Files with a specialisation of a template called `name`.
pub fn specialised_key(name: &str) -> String {
    format!("specialises:{name}")
}

/// The namespace that qualifies a definition, as in `void shop::open() {}`.
pub fn namespace_of<'a>(r: &Resolver<'a>, extension: Def<'a>) -> Option<&'a str> {
    let Expr::Instance(qualifier) = extension.file.facts.expr(extension.symbol().value) else {
        return None;
    };
    match r.value(extension.file, qualifier) {
        Value::Module(Module::Path(path)) if extension.kind() == SymbolKind::Extension => {
            Some(path)
        }
        _ => None,
    }
}

/// The objects whose members are in scope among the members of `owner`. Outside its class, a member also sees
/// the classes around that, and their namespace, which then replaces `path`.
pub fn classes_around<'a>(r: &Resolver<'a>, owner: Def<'a>, path: &mut &'a str) -> Vec<Value<'a>> {
    if owner.kind() != SymbolKind::Extension {
        return vec![r.this(owner)];
    }
    if let Some(namespace) = namespace_of(r, owner) {
        *path = namespace;
        return Vec::new();
    }
    let own @ Value::Object(class, _) = r.this(owner) else { return vec![Value::Unknown] };
    let outer = std::iter::successors(linkage::class_of(r, class), |&inner| {
        linkage::class_of(r, inner).filter(|&outer| outer != inner)
    });
    let outer: Vec<_> = outer.take(crate::lang::common::syntax::MAX_DEPTH).collect();
    if !owner.is(Flags::HIDDEN) {
        *path = namespaces::around(outer.last().unwrap_or(&class).place());
    }
    [own].into_iter().chain(outer.into_iter().map(Value::Parameter)).collect()
}

/// `object` as the code at `place` sees it, which is as a constant inside a `const` member.
pub fn as_seen_from<'a>(r: &Resolver<'a>, object: Value<'a>, place: Place<'a>) -> Value<'a> {
    let function = place.chain().filter_map(Place::owner).find(|owner| owner.kind().is_callable());
    if function.is_some_and(is_const) { constant(r, object, place.file) } else { object }
}

/// The first class that declares a name hides that name in its bases, with all its overloads.
pub fn member<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let object = plain(r.instance_or_same(receiver));
    let ancestors = r.ancestors_of(object);
    if ancestors.is_empty()
        || pointee(object).is_some()
        || matches!(object, Value::Foreign(Foreign { is_instance: false, .. }))
    {
        return Lookup::Unknown;
    }
    let mut otherwise = Lookup::Missing;
    for ancestor in ancestors {
        let Value::Object(class, arguments) = ancestor else {
            otherwise = if ancestor == Value::Unknown {
                Lookup::Unknown
            } else {
                otherwise.or_else(|| foreign(r, ancestor, query))
            };
            continue;
        };
        let found = own_member(r, ancestor, class, receiver, query);
        let may_be_specialised = || {
            arguments.iter().any(|argument| !matches!(argument, Value::Parameter(_)))
                && !includes::visible(r, Posting::Key, &specialised_key(class.name()), query.from)
                    .is_empty()
        };
        match found {
            Lookup::Missing if !class.is_known_in_full() => {
                otherwise = otherwise.or_else(|| foreign(r, ancestor, query))
            }
            Lookup::Missing => {}
            _ if !class.is_stub() && may_be_specialised() => return Lookup::Unknown,
            _ => return found,
        }
    }
    otherwise
}

fn foreign<'a>(r: &Resolver<'a>, owner: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    match r.foreign_member(owner, "") {
        Lookup::Other(value) if matches!(query.space, Space::Value | Space::Call) => {
            Lookup::Other(r.instance(value))
        }
        other => other,
    }
}

fn own_member<'a>(
    r: &Resolver<'a>,
    object: Value<'a>,
    class: Def<'a>,
    receiver: Value<'a>,
    query: Query<'a>,
) -> Lookup<'a> {
    // A class is a member of itself, unless a field bears its name.
    if is_own_name(class, query) {
        let namesakes = r.own_member(object, receiver, query).hits();
        let field = namesakes.iter().find(|hit| hit.def.kind().is_data());
        return r.symbols([field.copied().unwrap_or(class.into())]);
    }

    // The enumerators of a plain `enum` are bound beside it.
    if class.kind() == SymbolKind::Enum && class.members().is_none() {
        let namesakes = class.file.defs_named(query.name);
        let own = namesakes.filter(|def| r.value(def.file, def.symbol().value) == object);
        return r.symbols(own.filter(|def| def.kind() == SymbolKind::Variant).map(Hit::from));
    }

    // A field or a method hides a type of its name.
    let found = r.own_member(object, receiver, query);
    let mut hits = found.hits().to_vec();
    hits.retain(|hit| !linkage::is_promise(hit.def));
    prefer(&mut hits, |hit| !hit.def.kind().is_nominal());

    match hits.first() {
        None if found.hits().is_empty() => found,
        None => r.symbols(nested_class(r, class, query.name).map(Hit::from)),
        Some(first) if first.def.kind().is_callable() => {
            let used = used_overloads(r, class, &hits, query);
            hits.extend(used);
            r.symbols(by_constness(&hits, is_constant(receiver)))
        }
        Some(_) => r.symbols(hits),
    }
}

fn is_own_name<'a>(class: Def<'a>, query: Query<'a>) -> bool {
    class.name() == query.name
        && class.symbol().frame.some().is_some()
        && !class.is_stub()
        && names::is_cpp(class.file)
        && names::accepts(query.space, class)
}

/// The definition of a class that `outer` only promises.
fn nested_class<'a>(r: &Resolver<'a>, outer: Def<'a>, name: &'a str) -> Option<Def<'a>> {
    linkage::out_of_line(r, outer.name(), name, outer.file)
        .find(|&def| def.kind().is_nominal() && linkage::class_of(r, def) == Some(outer))
}

/// The overloads that `using Base::name` brings into a class, unless one of its `own` hides them.
fn used_overloads<'a>(
    r: &Resolver<'a>,
    class: Def<'a>,
    own: &[Hit<'a>],
    query: Query<'a>,
) -> Vec<Hit<'a>> {
    let facts = class.file.facts;
    let Some(name) = facts.find_name(query.name) else { return Vec::new() };

    facts
        .imports_named(name)
        .filter(|import| import.frame == class.symbol().members)
        .flat_map(|import| r.imported(class.file, import, query.space).hits())
        .filter(|used| own.iter().all(|own| signature(own.def) != signature(used.def)))
        .copied()
        .collect()
}

/// Of two members that differ only in `const`, the one for this receiver.
fn by_constness<'a>(hits: &[Hit<'a>], is_constant: bool) -> impl Iterator<Item = Hit<'a>> {
    let parameters = |hit: &Hit<'a>| {
        signature(hit.def).and_then(|text| text.rsplit_once(')')).map(|(parameters, _)| parameters)
    };
    let fits = move |hit: &Hit<'a>| is_const(hit.def) == is_constant;
    hits.iter().copied().filter(move |hit| {
        fits(hit) || !hits.iter().any(|twin| fits(twin) && parameters(twin) == parameters(hit))
    })
}

/// The only field of this name, for a C receiver whose type a macro hides.
pub fn only_field<'a>(r: &Resolver<'a>, query: Query<'a>) -> Option<Lookup<'a>> {
    let files = includes::few_posted(r, Posting::Defines, query.name, query.from)?;
    let fields: Vec<_> = files
        .flat_map(|file| file.defs_named(query.name))
        .filter(|def| def.kind() == SymbolKind::Field)
        .collect();
    let &[field] = &fields[..] else { return None };
    includes::sees(r, query.from, field.file).then(|| {
        r.guess();
        r.symbols([field.into()])
    })
}

/// The object that `value->` leads to.
pub fn arrow<'a>(r: &Resolver<'a>, mut value: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    for _ in 0..MAX_ARROWS {
        match (pointee(value), plain(value)) {
            (Some(target), _) => return target,
            (_, foreign @ Value::Foreign(Foreign { is_instance: true, .. }))
                if !foreign.may_hold_our_types() =>
            {
                return foreign;
            }
            _ => value = r.call_member(value, "operator->", Arguments::none(from)),
        }
    }
    Value::Unknown
}

/// The field at this position of an aggregate.
pub fn nth_field<'a>(
    r: &Resolver<'a>,
    whole: Value<'a>,
    index: usize,
    from: &'a Source<'a>,
) -> Value<'a> {
    let Value::Object(class, _) = plain(whole) else { return Value::Unknown };
    let fields = r.memo_defs(Key::symbol(Memo::Fields, class), || {
        class
            .member_defs()
            .filter(|def| def.kind() == SymbolKind::Field && !def.is(Flags::STATIC))
            .collect()
    });
    let query = |field: Def<'a>| Query { name: field.name(), space: Space::Value, from };
    fields
        .clone()
        .nth(index)
        .map_or(Value::Unknown, |field| r.value_of(r.member(whole, query(field))))
}

/// The declaration of a method inside its class.
fn declaration<'a>(r: &Resolver<'a>, method: Def<'a>) -> Option<(Def<'a>, Def<'a>)> {
    let class = linkage::class_of(r, method).filter(|_| method.kind() == SymbolKind::Method)?;
    Some((r.variants(method).find(|variant| variant.parent() == Some(class))?, class))
}

/// The methods of `class` that could take the place of `method`, or whose place it could take.
fn counterparts<'a>(class: Def<'a>, method: Def<'a>) -> impl Iterator<Item = Def<'a>> {
    let name = if method.name().starts_with('~') {
        format!("~{}", class.name())
    } else {
        method.name().to_owned()
    };
    class.file.defs_named(&name).filter(move |other| {
        other.kind() == SymbolKind::Method
            && other.place().kind() == FrameKind::Members
            && other.parent() == Some(class)
            && is_const(*other) == is_const(method)
    })
}

pub fn overridden<'a>(r: &Resolver<'a>, method: Def<'a>) -> Vec<Def<'a>> {
    let Some((method, class)) = declaration(r, method) else { return Vec::new() };
    let mut found = Vec::new();
    for ancestor in r.ancestors_of(r.generic_object(class)).into_iter().skip(1) {
        let Value::Object(base, arguments) = ancestor else { continue };
        let bindings = r.slice(&r.bind(base, arguments));
        let all: Vec<_> = counterparts(base, method).collect();
        let is_spelled_alike = |other: &Def<'a>| signature(*other) == signature(method);
        let has_same_types = |other: &Def<'a>| {
            !all.iter().any(is_spelled_alike)
                && r.same_parameters(method.into(), Hit { bindings, ..Hit::from(*other) })
        };
        found.extend(all.iter().filter(|other| is_spelled_alike(other) || has_same_types(other)));
    }
    // A method is virtual if one further up is.
    let last_virtual =
        found.iter().rposition(|&other: &Def<'a>| other.is(VIRTUAL | Flags::OVERRIDE));
    found.truncate(last_virtual.map_or(0, |last| last + 1));
    found
}

pub fn overriding<'a>(r: &Resolver<'a>, method: Def<'a>) -> Vec<Def<'a>> {
    let Some((method, class)) = declaration(r, method) else { return Vec::new() };
    let (mut classes, mut seen, mut next) = (vec![class], FxHashSet::from_iter([class]), 0);
    while let Some(&base) = classes.get(next) {
        next += 1;
        classes.extend(r.heirs(base).into_iter().filter(|&heir| seen.insert(heir)));
    }
    let candidates = classes[1..].iter().flat_map(|&heir| counterparts(heir, method));
    candidates.filter(|&candidate| overridden(r, candidate).contains(&method)).collect()
}
