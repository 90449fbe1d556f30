//! Finding a member through traits, parents, doc comments and mixins.

use super::Memo;
use crate::facts::{Flags, Space, SymbolKind};
use crate::lang::php::frameworks::models;
use crate::lang::php::{MIXINS, Operator};
use crate::resolve::*;

/// What a trait expects of the classes that use it is undecided if there are more of them.
const MAX_USERS: usize = 64;

/// Or if it may be more symbols than this.
const MAX_MEANINGS: usize = 4;

pub fn find<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let object = r.instance_or_same(receiver);
    match object {
        Value::Tuple(_) => return Lookup::Missing,
        Value::Object(def, _) if def.is_builtin(crate::lang::php::ARRAY) => return Lookup::Missing,
        Value::Foreign(_) => return Lookup::Other(Value::Unknown),
        _ => {}
    }
    r.memo(Key::Member(r.alloc(receiver), r.alloc(query)), || {
        let ancestors = lineage(r, object);
        declared(r, &ancestors, receiver, query)
            .or_else(|| mixed_in(r, &ancestors, receiver, query))
            .or_else(|| in_users(r, object, query))
            .or_else(|| models::member(r, &ancestors, object, query).unwrap_or(Lookup::Missing))
            .or_else(|| absent(r, &ancestors, object, query))
    })
}

/// The types in which a member is looked for. `parent::` starts behind the class's own traits.
fn lineage<'a>(r: &Resolver<'a>, object: Value<'a>) -> Vec<Value<'a>> {
    let Value::Super(class) = object else { return r.ancestors_of(object) };
    let is_trait =
        |base: &Value<'a>| matches!(base, Value::Object(def, _) if def.kind() == SymbolKind::Trait);
    let bases = r.declared_bases(class).into_iter().filter(|base| !is_trait(base));
    bases.flat_map(|base| r.ancestors_of(base)).collect()
}

fn own<'a>(
    r: &Resolver<'a>,
    ancestor: Value<'a>,
    receiver: Value<'a>,
    query: Query<'a>,
) -> Lookup<'a> {
    match r.own_member(ancestor, receiver, query) {
        // What a class imports from a trait is a method, and no property of that name.
        Lookup::Symbols(hits) => r.symbols(
            hits.iter().copied().filter(|hit| hit.def.file.rules.accepts(query.space, hit.def)),
        ),
        _ if query.space != Space::Call => Lookup::Missing,
        found => found,
    }
}

/// The nearest declaration. An assignment declares a property only if nothing above does, and an
/// abstract method of a trait gives way to an inherited one.
fn declared<'a>(
    r: &Resolver<'a>,
    ancestors: &[Value<'a>],
    receiver: Value<'a>,
    query: Query<'a>,
) -> Lookup<'a> {
    let (mut fallback, mut passed_unseen) = (Lookup::Missing, false);
    for &ancestor in ancestors {
        passed_unseen |= !matches!(ancestor, Value::Object(..));
        let found = own(r, ancestor, receiver, query);
        let is_of_trait =
            matches!(ancestor, Value::Object(def, _) if def.kind() == SymbolKind::Trait);
        match found.hits() {
            _ if found == Lookup::Missing => {}
            [hit] if hit.def.is(Flags::ASSIGNED) => fallback = found,
            [hit] if is_of_trait && hit.def.is(Flags::BODILESS) && !is_tagged(hit.def) => {
                fallback = fallback.or_else(|| found)
            }
            [hit, ..]
                if hit.def.is(Flags::BODILESS)
                    && fallback.hits().iter().any(|hit| hit.def.is(Flags::BODILESS)) =>
            {
                break;
            }
            hits => {
                // A base that we cannot see into comes first, and might have declared it too.
                if passed_unseen {
                    r.infer();
                }
                // A tag says more about the type than the declaration beside it.
                return r
                    .symbols(hits.iter().copied().find(|hit| is_tagged(hit.def)))
                    .or_else(|| found);
            }
        }
    }
    if fallback != Lookup::Missing {
        r.infer();
    }
    fallback
}

/// Whether only `@method` or `@property` declares it.
fn is_tagged(member: Def<'_>) -> bool {
    let class = member.parent().filter(|_| member.is(Flags::BODILESS)).map(Def::symbol);
    class.is_some_and(|class| {
        (member.symbol().name_line, member.symbol().name_column)
            < (class.name_line, class.name_column)
    })
}

fn mixed_in<'a>(
    r: &Resolver<'a>,
    ancestors: &[Value<'a>],
    receiver: Value<'a>,
    query: Query<'a>,
) -> Lookup<'a> {
    let tags = Query { name: MIXINS, space: Space::Value, ..query };
    let mixins = ancestors.iter().flat_map(|&ancestor| {
        match r.value_of(r.own_member(ancestor, receiver, tags)) {
            Value::Tuple(mixins) => mixins,
            _ => &[],
        }
    });
    let mut results = mixins.map(|&mixin| r.member(mixin, query));
    let Some(found) = results.find(|found| !found.hits().is_empty()) else {
        return Lookup::Missing;
    };
    r.infer();
    if matches!(receiver, Value::Type(_)) {
        return found;
    }
    // Where the mixin returns itself, an object that forwards to it does too.
    let rebound = |&(def, value): &(Def<'a>, Value<'a>)| {
        (def, if def.kind().is_nominal() { receiver } else { value })
    };
    r.symbols(
        found
            .hits()
            .iter()
            .map(|&hit| Hit { bindings: r.collect(hit.bindings.iter().map(rebound)), ..hit }),
    )
}

/// A member that a trait expects of `$this`, as the classes that use the trait have it.
fn in_users<'a>(r: &Resolver<'a>, object: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let (Value::Parameter(used) | Value::Super(used)) = object else { return Lookup::Missing };
    if used.kind() != SymbolKind::Trait || r.defs_named(query.name, query.from).next().is_none() {
        return Lookup::Missing;
    }
    let users: Vec<_> = r.memo_defs(Key::symbol(Memo::Users, used), || r.heirs(used)).collect();
    if users.len() > MAX_USERS {
        return Lookup::Missing;
    }
    let mut meanings: Vec<Lookup<'a>> = Vec::new();
    for user in users {
        let receiver = if object == Value::Super(used) { Value::Super(user) } else { r.this(user) };
        let found = r.member(receiver, query);
        for &hit in each(&found).iter().filter_map(|result| result.hits().first()) {
            if meanings.iter().all(|seen| seen.hits()[0].def != hit.def) {
                meanings.push(r.symbols([hit]));
            }
        }
    }
    let meanings = most_general(r, &meanings);
    if meanings.len() > MAX_MEANINGS {
        return Lookup::Missing;
    }
    r.infer();
    r.several(meanings)
}

/// A member is known to be missing only from a class that we see whole, and that answers no other names.
fn absent<'a>(
    r: &Resolver<'a>,
    ancestors: &[Value<'a>],
    object: Value<'a>,
    query: Query<'a>,
) -> Lookup<'a> {
    let is_ours = |ancestor: &Value<'a>| matches!(ancestor, Value::Object(def, _) if def.is_ours());
    let is_open = matches!(object, Value::Parameter(def) | Value::Super(def) if !matches!(def.kind(), SymbolKind::Class | SymbolKind::Enum));
    let magic: &[&str] =
        if query.space == Space::Call { &["__call", "__callStatic"] } else { &["__get", "__set"] };
    let has = |name| {
        declared(r, ancestors, object, Query { name, space: Space::Call, ..query })
            != Lookup::Missing
    };
    // A query hands unknown calls to its model.
    if object.builtin_name().is_some()
        && !ancestors.iter().any(|base| base.builtin_name() == Some("Builder"))
    {
        Lookup::Other(Value::Unknown)
    } else if is_open
        || ancestors.is_empty()
        || !ancestors.iter().all(is_ours)
        || magic.iter().copied().any(has)
    {
        Lookup::Unknown
    } else {
        Lookup::Missing
    }
}

fn each<'l, 'a>(found: &'l Lookup<'a>) -> &'l [Lookup<'a>] {
    match found {
        Lookup::Several(results) => results,
        _ => std::slice::from_ref(found),
    }
}

/// Leaves out each member that overrides another of them: a value that is a `Cat` or an `Animal` is an `Animal`.
fn most_general<'a>(r: &Resolver<'a>, results: &[Lookup<'a>]) -> Vec<Lookup<'a>> {
    let owner = |result: &Lookup<'a>| result.hits().first().and_then(|hit| hit.def.parent());
    let inherits =
        |class, base| r.aside(|| r.inherited_arguments(Value::Object(class, &[]), base).is_some());
    let overrides = |result: &Lookup<'a>| {
        let mut bases = results.iter().filter_map(owner);
        owner(result)
            .is_some_and(|class| bases.any(|base| inherits(class, base) && !inherits(base, class)))
    };
    results.iter().copied().filter(|result| !overrides(result)).collect()
}

/// What an edge leads to. A tag may describe a member of a base or a mixin, but that member is what runs.
pub fn meant<'a>(r: &Resolver<'a>, found: Lookup<'a>, from: &'a Source<'a>) -> Lookup<'a> {
    let real = |result: Lookup<'a>| {
        let tagged = result.hits().first().filter(|hit| is_tagged(hit.def))?;
        let space = if tagged.def.kind().is_callable() { Space::Call } else { Space::Value };
        let (receiver, query) = (*tagged.receiver?, Query { name: tagged.def.name(), space, from });
        let ancestors = lineage(r, r.instance_or_same(receiver));
        let forwarded = std::iter::once_with(|| mixed_in(r, &ancestors, receiver, query));
        let mut hits = ancestors
            .iter()
            .map(|&ancestor| own(r, ancestor, receiver, query))
            .chain(forwarded)
            .flat_map(Lookup::hits);
        hits.find(|hit| !is_tagged(hit.def) && !hit.def.is(Flags::ASSIGNED) && hit.def.is_ours())
            .map(|&hit| r.symbols([hit]))
    };
    let results: Vec<_> =
        each(&found).iter().map(|&result| real(result).unwrap_or(result)).collect();
    if let [only] = results[..] { only } else { r.several(most_general(r, &results)) }
}

/// The type that an overridden method gives to a parameter or to its result. The operands are the
/// method's own type, the method, and the position of the parameter.
pub fn inherited_type<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Option<Value<'a>> {
    let method = r.lookup(operation.file, *operation.operands.get(1)?).hits().first()?.def;
    let (class, query) =
        (method.parent()?, Query { name: method.name(), space: Space::Call, from: method.file });
    let above = r.ancestors_of(Value::Super(class)).into_iter();
    let mut types =
        above.flat_map(|base| own(r, base, r.this(class), query).hits()).filter_map(|&hit| {
            match operation.operand(r, 2) {
                Value::Text(position) => Some(r.parameter_type(
                    hit,
                    hit.def.parameters().get(position.parse::<usize>().ok()?)?,
                )),
                // What another body returns says nothing about this one.
                _ => is_declared(hit.def).then(|| r.held_by(hit)),
            }
        });
    types.find(|&value| says_something(r, value))
}

fn is_declared(method: Def<'_>) -> bool {
    use crate::facts::Expr;
    let facts = method.file.facts;
    let own = match facts.expr(method.symbol().value) {
        Expr::Operation { operator, operands } if operator == Operator::Inherited => {
            facts.list(operands).first().copied()
        }
        _ => Some(method.symbol().value),
    };
    own.is_some_and(|own| !matches!(facts.expr(own), Expr::Inferred(_)))
}

fn says_something<'a>(r: &Resolver<'a>, value: Value<'a>) -> bool {
    value.choices().iter().any(|&choice| match choice {
        Value::Unknown | Value::Nothing | Value::Function([], Value::Unknown) => false,
        Value::Parameter(def) => !def.is_stub() && !r.bounds(choice).is_empty(),
        Value::Object(def, arguments) if def.is_stub() => {
            arguments.iter().any(|&argument| says_something(r, argument))
        }
        _ => true,
    })
}
