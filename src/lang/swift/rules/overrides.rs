//! Which members are one symbol, and which take the place of others.

use super::overloads::is_alike;
use super::{hierarchy, modules};
use crate::facts::{Flags, Space, SymbolKind, Visibility};
use crate::resolve::*;

pub fn labels(def: Def<'_>) -> impl Iterator<Item = &str> {
    def.parameters().iter().map(move |parameter| def.file.facts.name(parameter.name))
}

fn has_same_shape<'a>(one: Def<'a>, other: Def<'a>) -> bool {
    one.kind().is_callable() == other.kind().is_callable()
        && one.is(Flags::STATIC) == other.is(Flags::STATIC)
        && labels(one).eq(labels(other))
}

fn parameters_agree<'a>(
    r: &Resolver<'a>,
    one: Hit<'a>,
    other: Hit<'a>,
    agree: fn(Value<'a>, Value<'a>) -> bool,
) -> bool {
    let mut pairs = one.def.parameters().iter().zip(other.def.parameters());
    has_same_shape(one.def, other.def)
        && r.aside(|| {
            pairs.all(|(mine, theirs)| {
                agree(r.parameter_type(one, mine), r.parameter_type(other, theirs))
            })
        })
}

pub fn has_same_signature<'a>(r: &Resolver<'a>, one: Hit<'a>, other: Hit<'a>) -> bool {
    parameters_agree(r, one, other, is_alike)
}

/// The declarations that the branches of an `#if` give one symbol.
pub fn twins<'a>(r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
    let is_twin = |other: &Def<'a>| {
        let (mine, theirs) = (def.symbol(), other.symbol());
        let is_same_function = || {
            let types = |def: Def<'a>| {
                def.parameters().iter().map(|parameter| parameter.value).chain([def.symbol().value])
            };
            mine.signature_hash == theirs.signature_hash
                || def.is(Flags::ASYNC) == other.is(Flags::ASYNC) && types(def).eq(types(*other))
        };
        mine.kind.is_nominal() == theirs.kind.is_nominal()
            && has_same_shape(def, *other)
            && (!mine.kind.is_callable() || is_same_function())
    };
    match def.symbol().frame.some() {
        Some(_) => r
            .defined_in(def.place(), Query { name: def.name(), space: Space::Any, from: def.file })
            .filter(is_twin)
            .collect(),
        None => vec![def],
    }
}

/// The type behind a type's declaration or an extension.
pub fn type_behind<'a>(r: &Resolver<'a>, holder: Def<'a>) -> Option<Value<'a>> {
    match holder.kind() {
        SymbolKind::Extension => r.this(holder).known(),
        kind => kind.is_nominal().then(|| Value::Object(r.canonical(holder), &[])),
    }
}

fn namesakes<'a>(r: &Resolver<'a>, owner: Value<'a>, member: Def<'a>) -> Vec<Def<'a>> {
    let query = Query { name: member.name(), space: Space::Any, from: member.file };
    let frames = hierarchy::parts(r, owner, member.file).into_iter().filter_map(Def::members);
    frames
        .flat_map(|members| r.defined_in(members, query))
        .filter(|def| *def != member && def.target().is_some())
        .collect()
}

/// The requirements that a member meets, and the members of superclasses that it overrides.
pub fn overridden<'a>(r: &Resolver<'a>, member: Def<'a>) -> Vec<Def<'a>> {
    let Some(owner) = member.parent().and_then(|holder| type_behind(r, holder)) else {
        return Vec::new();
    };
    let replaces = |inherited: &Def<'a>, ancestor: Value<'a>| {
        let is_replaceable = if hierarchy::is_protocol(ancestor) {
            inherited.is(Flags::BODILESS)
        } else {
            ancestor != owner
                && (member.is(Flags::OVERRIDE) || member.kind() == SymbolKind::Constructor)
        };
        is_replaceable
            && inherited.kind().is_type() == member.kind().is_type()
            && (member.symbol().visibility != Visibility::Private || inherited.file == member.file)
            && modules::is_member_visible(r, *inherited, member.file)
            && parameters_agree(r, member.into(), (*inherited).into(), may_be_same)
    };
    let ancestors = hierarchy::of(r, owner, member.file).iter();
    ancestors
        .flat_map(|&ancestor| {
            namesakes(r, ancestor, member).into_iter().filter(move |each| replaces(each, ancestor))
        })
        .collect()
}

pub fn overriding<'a>(r: &Resolver<'a>, member: Def<'a>) -> Vec<Def<'a>> {
    let (mut owners, mut next) =
        (Vec::from_iter(member.parent().and_then(|holder| type_behind(r, holder))), 0);
    while let Some(&owner) = owners.get(next) {
        next += 1;
        let Value::Object(def, _) = owner else { continue };
        for heir in r.heirs(def).into_iter().filter_map(|heir| type_behind(r, heir)) {
            if !owners.contains(&heir) {
                owners.push(heir);
            }
        }
    }
    let candidates = owners.into_iter().flat_map(|owner| namesakes(r, owner, member));
    candidates.filter(|&candidate| overridden(r, candidate).contains(&member)).collect()
}
