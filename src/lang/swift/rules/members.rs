//! The members of a value or a type.

use super::conversions::{self, unlabelled};
use super::overloads::takes_arguments;
use super::{hierarchy, modules};
use crate::facts::{Expr, ExprId, Flags, Posting, Space, SymbolKind};
use crate::lang::swift::{INITIALIZER, Operator, REFINEMENT, SUBSCRIPT, is_capitalized, keys};
use crate::resolve::*;

pub fn member<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    match receiver {
        Value::Tuple(parts) => {
            let part = parts
                .iter()
                .find(|part| matches!(part, Value::Named(label, _) if *label == query.name));
            return part.map_or(Lookup::Unknown, |&part| Lookup::Other(unlabelled(part)));
        }
        Value::Named(_, inner) => return r.member(*inner, query),
        Value::Function(..) | Value::Callable(..) => return Lookup::Unknown,
        _ => {}
    }
    declared(r, receiver, query).or_else(|| {
        // `.red` may stand for an optional colour, and a value may be less optional than it seemed.
        let (object, is_static) = sides(r, receiver);
        match conversions::wrapped(r, object) {
            Some(wrapped) => r.member(if is_static { r.type_of(wrapped) } else { wrapped }, query),
            None => forwarded(r, receiver, query).or_else(|| undeclared(r, receiver, query)),
        }
    })
}

/// The object that a receiver is or is the type of, and whether it is the type.
pub fn sides<'a>(r: &Resolver<'a>, receiver: Value<'a>) -> (Value<'a>, bool) {
    match receiver {
        Value::Type(object) => (*object, true),
        Value::Foreign(foreign) if !foreign.is_instance && is_capitalized(foreign.name) => {
            (r.instance(receiver), true)
        }
        _ => (receiver, false),
    }
}

/// A member that the repository or a stub declares. Functions add up over all ancestors, nearest first.
pub fn declared<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    r.memo(Key::Member(r.alloc(receiver), r.alloc(query)), || {
        let (object, is_static) = sides(r, receiver);
        // A type's own nested types are found without its bases, which may mention them.
        let own = is_capitalized(query.name)
            .then(|| nested_type(r, object, receiver, query).found())
            .flatten();
        own.unwrap_or_else(|| {
            let ancestors = hierarchy::of(r, object, query.from);
            if is_capitalized(query.name) || query.space == Space::Type {
                let types =
                    ancestors.iter().map(|&ancestor| nested_type(r, ancestor, receiver, query));
                let (abstract_types, types): (Vec<_>, Vec<_>) = types.partition(|found| {
                    found.hits().first().is_some_and(|hit| hit.def.is(Flags::BODILESS))
                });
                let inferred = || {
                    let is_asked = query.name == "Element"
                        && abstract_types
                            .iter()
                            .flat_map(|found| found.hits())
                            .any(|hit| hit.def.is_stub());
                    let element =
                        is_asked.then(|| inferred_element(r, object, query.from)).flatten();
                    element.map_or(Lookup::Missing, |element| Lookup::Other(r.type_of(element)))
                };
                if let Some(found) = Lookup::first(types)
                    .or_else(inferred)
                    .found()
                    .or(abstract_types.first().copied())
                {
                    return found;
                }
            }
            let mut hits: Vec<_> = ancestors
                .iter()
                .flat_map(|&ancestor| own_members(r, ancestor, receiver, query))
                .collect();
            prefer(&mut hits, |hit| hit.def.is(Flags::STATIC) == is_static);
            choose(r, hits, object, query)
        })
    })
}

/// The declaration of an associated type, whatever a `where` clause or a generic argument makes of it.
pub fn associated_type<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let protocols = hierarchy::of(r, sides(r, receiver).0, query.from)
        .iter()
        .filter(|&&each| hierarchy::is_protocol(each));
    r.symbols(protocols.flat_map(|&protocol| own_members(r, protocol, receiver, query)).take(1))
}

/// The `Element` that a sequence of ours leaves to be inferred from the members that meet its requirements.
fn inferred_element<'a>(
    r: &Resolver<'a>,
    object: Value<'a>,
    from: &'a Source<'a>,
) -> Option<Value<'a>> {
    let given_by = |name, arity| {
        // A subscript that takes a name or a range is a convenience, not the requirement.
        let takes_position = |hit: Hit<'a>| {
            hit.def.parameters().iter().all(|each| {
                r.parameter_type(hit, each).builtin_name().is_none_or(|name| name == "Int")
            })
        };
        let is_witness = |hit: &&Hit<'a>| {
            hit.def.is_ours()
                && super::overrides::labels(hit.def).eq(std::iter::repeat_n("", arity))
                && takes_position(**hit)
        };
        declared(r, object, Query { name, space: Space::Call, from })
            .hits()
            .iter()
            .find(is_witness)
            .map(|&hit| r.held_by(hit))
    };
    given_by("next", 0)
        .map(|next| conversions::unwrapped(r, next))
        .or_else(|| {
            given_by("makeIterator", 0)
                .and_then(|iterator| hierarchy::member_type(r, iterator, "Element", from).known())
        })
        .or_else(|| given_by(SUBSCRIPT, 1))
}

fn choose<'a>(
    r: &Resolver<'a>,
    mut hits: Vec<Hit<'a>>,
    object: Value<'a>,
    query: Query<'a>,
) -> Lookup<'a> {
    // A concrete type takes a protocol's default, where generic code takes the requirement.
    let mut ancestors = hierarchy::of(r, object, query.from).iter().copied();
    let nearest =
        ancestors.find(|ancestor| matches!(ancestor, Value::Object(..) | Value::Foreign(_)));
    let is_concrete = nearest.is_some_and(|nearest| !hierarchy::is_protocol(nearest));
    // An outside type meets a requirement of ours with a member of its own.
    if is_concrete && nearest == Some(object) && hierarchy::is_open(object) {
        hits.retain(|hit| !hit.def.is_ours() || !hit.def.is(Flags::BODILESS));
    }
    hits.sort_by_key(|hit| (hit.def.is(Flags::BODILESS) == is_concrete, !hit.def.is_ours()));
    let (functions, data): (Vec<_>, Vec<_>) =
        hits.into_iter().partition(|hit| hit.def.kind().is_callable());
    let first = data.first().copied();
    match first {
        Some(data) if query.space != Space::Call => r.symbols([data]),
        _ => r.symbols(functions.into_iter().chain(first)),
    }
}

/// A generic argument of one ancestor, a type that it declares, or what a `where` clause says of one.
fn nested_type<'a>(
    r: &Resolver<'a>,
    ancestor: Value<'a>,
    receiver: Value<'a>,
    query: Query<'a>,
) -> Lookup<'a> {
    let is_meant = |def: &Def<'a>| def.name() == query.name;
    match ancestor {
        Value::Named(name, value) if name == query.name => Lookup::Other(r.type_of(*value)),
        Value::Parameter(def) => {
            r.symbols(hierarchy::refinements(def).find(is_meant).map(Hit::from))
        }
        _ => {
            if let Value::Object(def, arguments) = ancestor
                && let Some((index, parameter)) =
                    def.type_parameters().enumerate().find(|(_, each)| is_meant(each))
                && (!hierarchy::is_protocol(ancestor)
                    || arguments
                        .get(index)
                        .is_some_and(|&given| given != Value::Parameter(parameter)))
            {
                return Lookup::Other(r.type_of(
                    arguments.get(index).copied().unwrap_or(Value::Parameter(parameter)),
                ));
            }
            r.symbols(
                own_members(r, ancestor, receiver, Query { space: Space::Type, ..query })
                    .into_iter()
                    .take(1),
            )
        }
    }
}

fn own_members<'a>(
    r: &Resolver<'a>,
    ancestor: Value<'a>,
    receiver: Value<'a>,
    query: Query<'a>,
) -> Vec<Hit<'a>> {
    let object = match sides(r, receiver).0 {
        Value::Super(holder) => hierarchy::own_value(r, holder),
        object => object,
    };
    let mut hits = Vec::new();
    for part in hierarchy::parts(r, ancestor, query.from) {
        let members = part.members().into_iter().flat_map(|members| r.defined_in(members, query));
        for def in members.filter(|&def| modules::is_member_visible(r, def, query.from)) {
            let mut bindings = vec![(part, object)];
            if let Value::Object(class, arguments) = ancestor {
                bindings.extend(r.bind(class, arguments).into_iter().chain([(class, object)]));
            }
            // A type is there whatever the conditions of its extension.
            if !def.kind().is_type() {
                let refined = |each: Def<'a>| match each.name() {
                    "Self" => (each, object),
                    // The arguments of a bare `Box` are yet to be inferred.
                    _ if matches!(object, Value::Object(def, []) if def.type_parameters().next().is_some()) => {
                        (each, Value::Unknown)
                    }
                    name => (each, r.aside(|| hierarchy::member_type(r, object, name, query.from))),
                };
                bindings.extend(
                    hierarchy::refinements(part).chain(hierarchy::refinements(def)).map(refined),
                );
            }
            let hit = Hit { def, bindings: r.slice(&bindings), receiver: Some(r.alloc(receiver)) };
            if def.kind().is_type() || r.aside(|| applies(r, hit, part, ancestor, query.from)) {
                hits.push(hit);
            }
        }
    }
    // A member that needs more of its receiver is the more specific, and a module's own hides an imported one.
    hits.sort_by_key(|hit| {
        (!is_constrained(hit.def), !modules::is_same(r, hit.def.file, query.from))
    });
    hits
}

pub fn is_constrained(member: Def<'_>) -> bool {
    [member]
        .into_iter()
        .chain(member.parent())
        .any(|def| hierarchy::refinements(def).next().is_some())
}

/// Whether a receiver may meet the conditions of a member and of its extension.
fn applies<'a>(
    r: &Resolver<'a>,
    hit: Hit<'a>,
    part: Def<'a>,
    ancestor: Value<'a>,
    from: &'a Source<'a>,
) -> bool {
    let meets = |&(parameter, given): &(Def<'a>, Value<'a>)| {
        // `.plain` finds the members of `extension Style where Self == Plain` from the protocol alone.
        let is_open = parameter.name() == "Self" && hit.def.is(Flags::STATIC);
        !parameter.is(REFINEMENT)
            || parameter.kind() != SymbolKind::TypeParameter
            || is_open
            || r.declared_bases(parameter).into_iter().all(|bound| {
                match conversions::fit(r, given, bound, from) {
                    Fit::Same | Fit::Maybe => true,
                    Fit::Widened => {
                        parameter.symbol().value.known().is_none()
                            || !matches!(bound, Value::Object(..))
                    }
                    Fit::No | Fit::Converted => false,
                }
            })
    };
    hit.bindings.iter().all(meets)
        && (part.kind() != SymbolKind::Extension || may_be_same(r.this(part), ancestor))
}

/// A property that `subscript(dynamicMember:)` takes from the root of its key path.
fn forwarded<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    if query.space != Space::Value {
        return Lookup::Missing;
    }
    let subscripts = declared(r, receiver, Query { name: SUBSCRIPT, space: Space::Call, ..query });
    Lookup::first(subscripts.hits().iter().map(|&hit| match hit.def.parameters() {
        [only] if hit.def.file.facts.name(only.name) == "dynamicMember" => {
            match conversions::as_function(r, r.parameter_type(hit, only)) {
                Some(Value::Function([root], _)) => {
                    declared(r, *root, query).or_else(|| Lookup::Unknown)
                }
                _ => Lookup::Other(r.held_by(hit)),
            }
        }
        _ => Lookup::Missing,
    }))
}

/// A member that nothing in sight declares: an outside type's, or one that the repository adds to a supertype of that.
fn undeclared<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let (object, is_static) = sides(r, receiver);
    let ancestors = hierarchy::of(r, object, query.from);
    let is_unsettled = match object {
        Value::Projection(..) => true,
        Value::Parameter(def) if def.kind() == SymbolKind::TypeParameter => true,
        _ => ancestors.contains(&Value::Unknown),
    };

    // The conditions of a member of ours may have been misjudged.
    if is_unsettled || ancestors.iter().any(|&it| has_constrained_member(r, it, query)) {
        return Lookup::Unknown;
    }

    // A type that is known in full has nothing further but the initialisers that the compiler adds.
    if !ancestors.iter().copied().any(hierarchy::is_open) {
        return if query.name == INITIALIZER {
            Lookup::Other(Value::Unknown)
        } else {
            Lookup::Missing
        };
    }

    let mut added = added_to_outside_types(r, query);
    added.retain(|&(def, extended)| may_reach(object, is_static, def, extended));
    if added.is_empty() {
        return Lookup::Other(outside_value(r, receiver, query));
    }
    guess(r, added.into_iter().map(|(def, _)| def).collect(), receiver, query)
        .unwrap_or(Lookup::Unknown)
}

fn has_constrained_member<'a>(r: &Resolver<'a>, class: Value<'a>, query: Query<'a>) -> bool {
    let mut frames = hierarchy::parts(r, class, query.from).into_iter().filter_map(Def::members);
    matches!(class, Value::Object(def, _) if def.is_ours())
        && frames.any(|members| r.defined_in(members, query).any(is_constrained))
}

/// Whether `object` may have a member that the repository adds to the outside type `extended`.
fn may_reach<'a>(object: Value<'a>, is_static: bool, member: Def<'a>, extended: Value<'a>) -> bool {
    let is_initializer = member.name() == INITIALIZER;

    // A value that may be of any outside type may be of that very one.
    if matches!(object, Value::Foreign(_)) && hierarchy::foreign_name(object).is_none() {
        return is_static == (member.is(Flags::STATIC) || is_initializer);
    }

    // Any other would have to inherit it.
    let is_final =
        |value| matches!(value, Value::Object(def, _) if def.kind() != SymbolKind::Interface);
    let is_inheritable = !member.kind().is_type() && !is_initializer && !is_final(extended);
    let may_inherit = !is_final(object) || object.builtin_name().is_none();
    member.is(Flags::STATIC) == is_static && is_inheritable && may_inherit
}

/// The value of a member of an outside type.
pub fn outside_value<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Value<'a> {
    let (object, is_static) = sides(r, receiver);
    let ancestors = hierarchy::of(r, object, query.from);
    let view = ancestors.iter().find(|ancestor| ancestor.builtin_name() == Some("View"));
    // What a class inherits from an outside class knows nothing of the subclass, while a protocol has `Self`.
    let knows_ours = |ancestor: &Value<'a>| {
        hierarchy::is_open(*ancestor)
            && if hierarchy::is_protocol(*ancestor) { object } else { *ancestor }
                .may_hold_our_types()
    };
    match view {
        Some(view) if query.space == Space::Call && !is_static => Value::Function(&[], view),
        _ if is_capitalized(query.name) && is_static && !ancestors.iter().any(knows_ours) => {
            r.foreign(query.name)
        }
        _ if ancestors.iter().any(knows_ours) => Value::Unknown,
        _ => r.foreign(""),
    }
}

/// The visible members of this name in extensions of outside types, each with the type.
fn added_to_outside_types<'a>(r: &Resolver<'a>, query: Query<'a>) -> Vec<(Def<'a>, Value<'a>)> {
    let files = r.posted(Posting::Key, &keys::extension_member(query.name), query.from);
    let added = files.flat_map(|file| file.defs_named(query.name)).filter_map(|def| {
        let extension = def.parent().filter(|holder| holder.kind() == SymbolKind::Extension)?;
        let extended = r.aside(|| r.this(extension));
        let is_outside = !matches!(extended, Value::Object(class, _) if class.is_ours());
        (is_outside && modules::is_member_visible(r, def, query.from)).then_some((def, extended))
    });
    added.collect()
}

/// With no type for the receiver, a name that only extensions of outside types bear may still mean one of them.
pub fn of_unknown<'a>(r: &Resolver<'a>, receiver: ExprId, query: Query<'a>) -> Option<Lookup<'a>> {
    let facts = query.from.facts;
    let is_implied = matches!(facts.expr(receiver), Expr::Operation { operator, .. } if operator == Operator::Implied);
    let added: Vec<_> = added_to_outside_types(r, query).into_iter().map(|(def, _)| def).collect();
    let found = guess(r, added.clone(), r.foreign(""), query)?;
    r.defs_named(query.name, query.from)
        .all(|def| added.contains(&def) && def.is(Flags::STATIC) == is_implied)
        .then_some(found)
}

/// A method or a constant whose name has several words is unlikely to have an outside namesake, unlike a property.
fn guess<'a>(
    r: &Resolver<'a>,
    added: Vec<Def<'a>>,
    receiver: Value<'a>,
    query: Query<'a>,
) -> Option<Lookup<'a>> {
    let extended = |def: &Def<'a>| def.parent().map(Def::name);
    let first = added
        .first()
        .filter(|_| query.name.contains(char::is_uppercase) && !is_capitalized(query.name))?;
    let is_distinct = |def: &Def<'a>| {
        def.is(Flags::STATIC) || query.space == Space::Call && takes_arguments(*def)
    };
    let is_telling = added.iter().all(|def| is_distinct(def) && extended(def) == extended(first))
        && r.prelude(query.from).defs_named(query.name).next().is_none();
    is_telling.then(|| {
        r.guess();
        r.symbols(added.iter().map(|&def| Hit {
            def,
            bindings: &[],
            receiver: Some(r.alloc(receiver)),
        }))
    })
}
