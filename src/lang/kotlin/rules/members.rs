//! The members of objects and of classes, apart from extensions.

use super::{Memo, standard};
use crate::facts::{Flags, FrameKind, Space, SymbolKind};
use crate::lang::java;
use crate::lang::java::INNER;
use crate::lang::java::rules::{conversions, interop};
use crate::resolve::*;

/// The object that a name stands for as a value: an `object` itself, or the companion of a class.
pub fn as_object<'a>(r: &Resolver<'a>, value: Value<'a>) -> Value<'a> {
    match value {
        Value::Type(&object @ Value::Object(class, _)) if interop::is_singleton(class) => object,
        Value::Type(&Value::Object(class, _)) => {
            interop::companion(r, class).map_or(value, |companion| Value::Object(companion, &[]))
        }
        Value::Named(_, inner) => *inner,
        _ => value,
    }
}

/// The companions whose members a class's own code sees: its own, then those of its superclasses.
pub fn inherited_companions<'a>(r: &Resolver<'a>, class: Value<'a>) -> Vec<Value<'a>> {
    let companion = |(position, ancestor)| match ancestor {
        Value::Object(def, _)
            if position == 0 || def.kind() != SymbolKind::Interface && !def.is_stub() =>
        {
            Some(Value::Object(interop::companion(r, def)?, &[]))
        }
        _ => None,
    };
    r.ancestors_of(r.instance(class)).into_iter().enumerate().filter_map(companion).collect()
}

/// What an import or a qualified type may name in a class: its own members, and those of its companion.
pub fn exported<'a>(r: &Resolver<'a>, class: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    if query.space == Space::Any {
        let spaces = [Space::Type, Space::Value, Space::Call].into_iter();
        return Lookup::best(spaces.map(|space| exported(r, class, Query { space, ..query })));
    }
    // The bases of a companion are named inside its class, so they have no say in what a type's name means there.
    let of_object = |object| {
        if query.space == Space::Type {
            r.own_member(object, object, query)
        } else {
            declared(r, object, query)
        }
    };
    match Lookup::best([declared(r, class, query), of_object(as_object(r, class))]) {
        Lookup::Other(_) => Lookup::Other(r.foreign(query.name)),
        found => found,
    }
}

/// The members of an object, or the static ones of a class, that the asking file can use.
pub fn declared<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let receiver = match receiver {
        Value::Function(..) => return Lookup::Missing,
        Value::Foreign(foreign)
            if !foreign.is_instance && matches!(query.name, "MIN_VALUE" | "MAX_VALUE") =>
        {
            let number = r.instance(receiver);
            return Lookup::Other(if conversions::box_name(number).is_some() {
                number
            } else {
                r.foreign(query.name)
            });
        }
        _ => standard::boxed(r, receiver),
    };
    let found = r.inherited_member(receiver, query);
    let Lookup::Symbols(hits) = found else { return found };
    let is_usable = |hit: &Hit<'a>| {
        interop::original(hit.def).is_none()
            && is_on_side(hit.def, receiver)
            && java::is_accessible(hit.def, query.from)
            // Kotlin has its own functions in place of those of Java's strings, and no `clone`.
            && !hit.def.parent().is_some_and(|owner| owner.is_builtin("String"))
            && !hit.def.is_builtin("clone")
    };
    r.symbols(hits.iter().copied().filter(is_usable)).or_else(|| unseen(r, receiver, query))
}

/// What the ancestors that we cannot see into may have of a name that nothing declares.
pub fn unseen<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    match r.inherited_member(standard::boxed(r, receiver), Query { name: "?", ..query }) {
        Lookup::Other(_) => r.foreign_member(receiver, query.name),
        other => other,
    }
}

fn is_on_side(member: Def<'_>, receiver: Value<'_>) -> bool {
    let is_type = member.kind().is_type();
    let is_inner =
        || if interop::is_kotlin(member) { member.is(INNER) } else { !member.is(Flags::STATIC) };
    match receiver {
        // What is nested in an interface is not inherited.
        Value::Type(&Value::Object(class, _))
            if is_type
                && member.parent().is_some_and(|owner| {
                    owner.kind() == SymbolKind::Interface && owner.name() != class.name()
                }) =>
        {
            false
        }
        Value::Type(_) => is_type || member.is(Flags::STATIC),
        Value::Object(class, _) if interop::is_singleton(class) => true,
        _ if is_type => member.kind() == SymbolKind::Class && is_inner(),
        _ => !member.is(Flags::STATIC) || member.kind() == SymbolKind::Variant,
    }
}

/// The Java getter, or with `is_written` the setter, that Kotlin spells as a property.
pub fn accessor<'a>(
    r: &Resolver<'a>,
    receiver: Value<'a>,
    query: Query<'a>,
    is_written: bool,
) -> Option<Hit<'a>> {
    if matches!(receiver, Value::Type(_)) {
        return None;
    }
    let method = |name: &str, parameters| {
        java_method(r, receiver, Query { name: r.text(name), ..query }, parameters)
    };

    // `url` stands for `getUrl` or for `getURL`.
    let lowercase = query.name.bytes().take_while(u8::is_ascii_lowercase).count();
    let (head, tail) = query.name.split_at(lowercase);
    let with_acronym =
        ["get", "set"].map(|prefix| format!("{prefix}{}{tail}", head.to_ascii_uppercase()));

    for [getter, setter] in [interop::accessor_names(query.name), with_acronym] {
        let Some(getter) = method(&getter, 0) else { continue };
        let mut spellings = [getter.def].into_iter().chain(interop::twins(getter.def));
        if spellings.any(|it| it.name() == query.name) {
            let setter = if is_written { method(&setter, 1) } else { None };
            return setter.or(Some(getter));
        }
    }

    // The `size()` of a collection and the `name()` of an enumeration are properties too.
    method(query.name, 0).filter(|hit| hit.def.is_stub() && !interop::is_kotlin(hit.def))
}

/// A method with so many parameters that Java declares, or that may override one of Java's.
fn java_method<'a>(
    r: &Resolver<'a>,
    receiver: Value<'a>,
    query: Query<'a>,
    parameters: usize,
) -> Option<Hit<'a>> {
    let methods = declared(r, receiver, Query { space: Space::Call, ..query }).hits();
    methods.iter().copied().find(|hit| {
        hit.def.parameters().len() == parameters
            && (hit.def.is(Flags::OVERRIDE) || !interop::is_kotlin(hit.def))
    })
}

/// Whether any class has an extension of this name, or a property that may hold one.
pub fn may_name_extension<'a>(r: &Resolver<'a>, name: &'a str, from: &'a Source<'a>) -> bool {
    let may_be_one = |def: &Def<'a>| {
        def.place().kind() == FrameKind::Members
            && (interop::is_extension(*def) || def.kind() == SymbolKind::Property)
    };
    let find = || r.defs_named(name, from).filter(may_be_one).take(1).collect();
    r.memo_defs(Key::text(Memo::MemberExtension, java::FAMILY, name), find).next().is_some()
}

/// What stands at a position, from 1, when a value is taken apart.
pub fn component<'a>(
    r: &Resolver<'a>,
    value: Value<'a>,
    number: usize,
    from: &'a Source<'a>,
) -> Option<Value<'a>> {
    let query = |name, space| Query { name, space, from };
    if let [written, ..] =
        declared(r, value, query(r.text(&format!("component{number}")), Space::Call)).hits()
    {
        return Some(r.held_by(*written));
    }
    let object = *r.ancestors_of(value).first()?;
    if let Some(arguments) = object.builtin_arguments("Entry") {
        return arguments.get(number.checked_sub(1)?).copied();
    }
    let is_data = declared(r, object, query("copy", Space::Call))
        .hits()
        .iter()
        .any(|hit| hit.def.is(Flags::HIDDEN));
    if !is_data {
        return Some(from.rules.element(r, value, from));
    }
    let primary = r.own_constructors(object).into_iter().find(|hit| hit.def.is(Flags::HIDDEN))?;
    Some(r.parameter_type(primary, primary.def.parameters().get(number.checked_sub(1)?)?))
}
