//! The lookup of methods and instance variables.

use super::{Memo, hierarchy, models, names, standard};
use crate::facts::{Flags, Space, SymbolKind};
use crate::lang::ruby::frameworks::{DECLARATIONS, views};
use crate::resolve::*;

/// Marks a member that both a class and its objects have: a module function, a class variable.
pub const ON_BOTH_SIDES: Flags = Flags::own(0);

/// The name of the parameter whose value is a tuple of what a method yields.
pub const BLOCK: &str = "&";

/// A mixin that more classes use is judged by the first of them.
const MAX_HOSTS: usize = 48;

/// A method that a mixin expects, and that may be more symbols than this, is undecided.
const MAX_MEANINGS: usize = 4;

/// Whether one symbol is both `name` and `name=`.
pub fn is_accessor(def: Def<'_>) -> bool {
    def.kind() == SymbolKind::Property && !def.parameters().is_empty() && !def.name().ends_with('=')
}

pub fn member<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    match (receiver, r.instance_or_same(receiver)) {
        (Value::Both(sides), _) => Lookup::best(sides.iter().map(|&side| r.member(side, query))),
        (Value::Tuple(items), _) => {
            member(r, r.builtin(query.from, "Array", &[r.either(items.iter().copied())]), query)
        }
        (_, Value::Foreign(foreign)) => foreign_member(r, *foreign, query),
        (Value::Super(method), _) => super_member(r, method, query),
        (_, Value::Object(..) | Value::Parameter(_)) => {
            let key = Key::Member(r.alloc(receiver), r.alloc(query));
            r.memo(key, || {
                if query.name == "new" {
                    construction(r, receiver, query)
                } else {
                    search(r, receiver, query)
                }
            })
        }
        _ => Lookup::Unknown,
    }
}

fn search<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let line = hierarchy::of(r, receiver);
    let declared = in_line(r, line, receiver, query)
        .or_else(|| models::column(r, line, receiver, query))
        .or_else(|| views::of_other_helper(r, receiver, query));
    if let Some(found) = declared.found() {
        return found;
    }
    match receiver.builtin_name() {
        Some(views::CONTEXT) => return views::member(r, query),
        Some(DECLARATIONS) => {
            let root = r.builtin(query.from, names::ROOT, &[]);
            return at_top(r, root, query).or_else(|| Lookup::Other(Value::Unknown));
        }
        _ => {}
    }

    // A subclass may replace what the library provides.
    let hosted = in_hosts(r, receiver, query);
    let provided = standard::method(r, line, receiver, query)
        .or_else(|| models::method(r, line, receiver, query));
    match (provided, hosted) {
        (Some(result), Lookup::Missing) => return standard::giving(r, result),
        (Some(_), _) => return Lookup::Unknown,
        (None, Lookup::Missing) => {}
        (None, _) => return hosted,
    }

    // Whatever includes a module is an object.
    if matches!(receiver, Value::Parameter(def) if def.kind() == SymbolKind::Module) {
        let root = hierarchy::of(r, r.builtin(query.from, names::ROOT, &[]));
        if let Some(found) = in_line(r, root, receiver, query).found() {
            return found;
        }
    }

    match models::mail(r, line, receiver, query).or_else(|| at_top(r, receiver, query)) {
        Lookup::Missing if !is_closed(r, line, receiver, query) => Lookup::Unknown,
        found => found,
    }
}

/// Whether a name that the ancestors lack cannot come from anywhere else.
fn is_closed<'a>(
    r: &Resolver<'a>,
    line: &[Value<'a>],
    receiver: Value<'a>,
    query: Query<'a>,
) -> bool {
    let is_ours = |level: &Value<'a>| matches!(r.instance_or_same(*level), Value::Object(def, _) if def.is_ours());
    query.space == Space::Call
        && line.first().is_some_and(is_ours)
        && !matches!(receiver, Value::Parameter(def) if def.kind() == SymbolKind::Module)
        && line
            .iter()
            .all(|level| is_ours(level) || standard::is_universal(r.instance_or_same(*level)))
        && in_line(r, line, receiver, Query { name: "method_missing", ..query }) == Lookup::Missing
}

/// The first of these ancestors that has the name decides.
pub fn in_line<'a>(
    r: &Resolver<'a>,
    line: &[Value<'a>],
    receiver: Value<'a>,
    query: Query<'a>,
) -> Lookup<'a> {
    let mut passed_outside = false;
    for &level in line {
        let Value::Object(holder, _) = r.instance_or_same(level) else {
            passed_outside = true;
            continue;
        };
        if holder.is_stub() && passed_outside && standard::is_common(query.name) {
            break;
        }
        match names::choose(r, own(r, level, query.name), query.from) {
            None => return Lookup::Unknown,
            Some(None) => passed_outside |= !holder.is_known_in_full(),
            Some(Some(def)) => {
                if passed_outside {
                    r.infer();
                }
                let this = if matches!(level, Value::Type(_)) {
                    r.instance_or_same(receiver)
                } else {
                    receiver
                };
                let bindings = r.slice(&[(r.canonical(def.parent().unwrap_or(holder)), this)]);
                return r.symbols([Hit { def, bindings, receiver: Some(r.alloc(receiver)) }]);
            }
        }
    }
    Lookup::Missing
}

/// What one ancestor itself defines under a name, in all of its parts.
pub fn own<'a>(r: &Resolver<'a>, level: Value<'a>, name: &'a str) -> Vec<Def<'a>> {
    let Value::Object(holder, _) = r.instance_or_same(level) else { return Vec::new() };
    let is_on_side = |def: &Def<'a>| {
        def.is(ON_BOTH_SIDES) || def.is(Flags::STATIC) == matches!(level, Value::Type(_))
    };
    let mut defs = Vec::new();
    for members in names::parts(r, holder).filter_map(Def::members) {
        let defined =
            |name| r.defined_in(members, Query { name, space: Space::Any, from: members.file });
        let accessors = name.strip_suffix('=').into_iter().flat_map(defined);
        let named = accessors.filter(|&def| is_accessor(def)).chain(defined(name));
        let is_method =
            |def: &Def<'a>| def.kind() != SymbolKind::Constant && !names::is_module_or_class(*def);
        defs.extend(named.filter(is_method).filter(is_on_side));
    }
    defs
}

/// `new` leads to `initialize`, unless the class has a `new` of its own.
fn construction<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let Value::Type(&object) = receiver else { return search(r, receiver, query) };
    in_line(r, hierarchy::of(r, receiver), receiver, query).or_else(|| {
        match in_line(r, hierarchy::of(r, object), object, Query { name: "initialize", ..query }) {
            Lookup::Symbols(&[hit]) => {
                r.symbols([Hit { receiver: Some(r.alloc(receiver)), ..hit }])
            }
            _ => standard::giving(r, object),
        }
    })
}

/// A method at the top of a file, which is private to every object.
fn at_top<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    if !matches!(r.instance_or_same(receiver), Value::Parameter(_))
        && receiver.builtin_name() != Some(names::ROOT)
    {
        return Lookup::Missing;
    }
    // Each script is a program of its own, and sees only itself and the helpers that it loads.
    let is_in_sight = |def: &Def<'a>| {
        def.file == query.from
            || def.kind() == SymbolKind::Function && names::is_loaded(r, def.file, query.from)
    };
    let is_at_top =
        |def: &Def<'a>| matches!(def.kind(), SymbolKind::Function | SymbolKind::Variable);
    let defined = r.memo_defs(Key::text(Memo::TopLevelMethods, "", query.name), || {
        r.defs_named(query.name, query.from).filter(is_at_top).collect()
    });
    match names::choose(r, defined.filter(is_in_sight).collect(), query.from) {
        Some(def) => r.symbols(def.map(Hit::from)),
        None => Lookup::Unknown,
    }
}

/// What stands behind `self` in a class or a module, apart from its own objects.
fn hosts<'a>(r: &Resolver<'a>, part: Def<'a>, is_class: bool, query: Query<'a>) -> &'a [Value<'a>] {
    // No heir can have a name that nothing defines, and heirs are costly to find.
    let is_defined = |name| r.defs_named(name, query.from).next().is_some();
    let Value::Object(def, _) = names::object(r, part) else { return &[] };
    if !def.is_ours()
        || !is_defined(query.name) && !query.name.strip_suffix('=').is_some_and(is_defined)
    {
        return &[];
    }
    r.memo_values(Key::symbol(if is_class { Memo::ClassHosts } else { Memo::Hosts }, def), || {
        let objects =
            hierarchy::descendants(r, Value::Object(def, &[]), names::is_test(def.file), MAX_HOSTS);
        let objects = objects.into_iter().take(MAX_HOSTS);
        if is_class {
            objects
                .filter(|host| matches!(host, Value::Object(..)))
                .map(|host| r.type_of(host))
                .collect()
        } else {
            objects.collect()
        }
    })
}

/// A member that a mixin or an abstract class expects of `self`, as its heirs have it.
fn in_hosts<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let Value::Parameter(part) = r.instance_or_same(receiver) else { return Lookup::Missing };
    let hosts = hosts(r, part, matches!(receiver, Value::Type(_)), query);
    agreed(r, hosts.iter().map(|&host| in_line(r, hierarchy::of(r, host), host, query)))
}

fn agreed<'a>(r: &Resolver<'a>, results: impl Iterator<Item = Lookup<'a>>) -> Lookup<'a> {
    let mut meanings: Vec<Hit<'a>> = Vec::new();
    for &hit in results.flat_map(Lookup::hits) {
        if meanings.iter().all(|seen| seen.def != hit.def) {
            meanings.push(hit);
        }
    }
    // The most general declaration stands for its overrides.
    let all: Vec<_> = meanings.iter().map(|hit| hit.def).collect();
    meanings.retain(|hit| {
        all.len() == 1 || !overridden(r, hit.def).iter().any(|above| all.contains(above))
    });
    match meanings.len() {
        0 if all.is_empty() => Lookup::Missing,
        1..=MAX_MEANINGS => {
            r.infer();
            r.several(meanings.iter().map(|&hit| r.symbols([hit])))
        }
        _ => Lookup::Unknown,
    }
}

fn level_of<'a>(r: &Resolver<'a>, part: Def<'a>, is_class: bool) -> Value<'a> {
    let object = names::object(r, part);
    if is_class { r.type_of(object) } else { object }
}

/// The ancestors of `receiver` that come after `level`.
fn after<'a>(r: &Resolver<'a>, receiver: Value<'a>, level: Value<'a>) -> &'a [Value<'a>] {
    let line = hierarchy::of(r, receiver);
    line.iter().position(|&other| other == level).map_or(&[], |position| &line[position + 1..])
}

fn super_member<'a>(r: &Resolver<'a>, method: Def<'a>, query: Query<'a>) -> Lookup<'a> {
    let Some(part) = method.parent().filter(|&part| names::is_module_or_class(part)) else {
        return Lookup::Unknown;
    };
    let is_class = method.is(Flags::STATIC);
    let level = level_of(r, part, is_class);
    let this = if is_class { r.type_of(r.this(part)) } else { r.this(part) };
    let found = in_line(r, after(r, level, level), this, query).or_else(|| {
        let hosts = if part.kind() == SymbolKind::Module && !is_class {
            hosts(r, part, false, query)
        } else {
            &[]
        };
        agreed(r, hosts.iter().map(|&host| in_line(r, after(r, host, level), host, query)))
    });
    found.or_else(|| {
        if is_class && query.name == "new" {
            standard::giving(r, r.this(part))
        } else {
            Lookup::Unknown
        }
    })
}

/// A method of a class that the repository does not declare, though it may add to it.
fn foreign_member<'a>(r: &Resolver<'a>, foreign: Foreign<'a>, query: Query<'a>) -> Lookup<'a> {
    let key = crate::facts::keys::extends(foreign.name.rsplit(':').next().unwrap_or(""));
    let files = r.posted(crate::facts::Posting::Key, &key, query.from);
    let namesakes = files.flat_map(|file| file.defs_named(query.name));
    let added = namesakes.filter(|&def| is_added_to(r, foreign, def)).collect();
    let Some(added) = names::choose(r, added, query.from) else { return Lookup::Unknown };

    r.symbols(added.map(Hit::from)).or_else(|| match query.name {
        "new" if !foreign.is_instance => standard::giving(r, r.instance(r.foreign(foreign.name))),
        // An object of a library's class may be one of our subclass's, or have our mixins.
        name if foreign.is_instance && !standard::is_common(name) => Lookup::Unknown,
        _ => Lookup::Other(Value::Unknown),
    })
}

fn is_added_to<'a>(r: &Resolver<'a>, foreign: Foreign<'a>, member: Def<'a>) -> bool {
    let extension = member.parent().filter(|part| part.kind() == SymbolKind::Extension);
    member.is(Flags::STATIC) != foreign.is_instance
        && extension.is_some_and(|part| names::path_of(r, part) == foreign.name)
}

fn level_of_member<'a>(r: &Resolver<'a>, member: Def<'a>) -> Option<Value<'a>> {
    let is_method = member.kind().is_callable() || member.kind() == SymbolKind::Property;
    let part = member.parent().filter(|&part| is_method && names::is_module_or_class(part))?;
    Some(level_of(r, part, member.is(Flags::STATIC)))
}

/// The methods that `member` hides, in its class or in the classes that mix its module in.
pub fn overridden<'a>(r: &Resolver<'a>, member: Def<'a>) -> Vec<Def<'a>> {
    let Some(level) = level_of_member(r, member) else { return Vec::new() };
    let is_mixin = matches!(level, Value::Object(def, _) if def.kind() == SymbolKind::Module);
    let query = Query { name: member.name(), space: Space::Call, from: member.file };
    let hosts = member
        .parent()
        .filter(|_| is_mixin)
        .map_or(&[][..], |module| hosts(r, module, false, query));
    let mut levels = Vec::new();
    for &above in [level].iter().chain(hosts).flat_map(|&receiver| after(r, receiver, level)) {
        if !levels.contains(&above) {
            levels.push(above);
        }
    }
    levels.into_iter().flat_map(|above| own(r, above, member.name())).collect()
}

/// The methods that hide `member` for some object. For a module, the classes and modules that take it in.
pub fn overriding<'a>(r: &Resolver<'a>, member: Def<'a>) -> Vec<Def<'a>> {
    let below = |level| hierarchy::descendants(r, level, true, usize::MAX).into_iter();
    if member.kind() == SymbolKind::Module {
        let class = |heir| {
            if let Value::Object(def, _) = r.instance_or_same(heir) { Some(def) } else { None }
        };
        return below(names::object(r, member)).filter_map(class).collect();
    }
    let Some(level) = level_of_member(r, member) else { return Vec::new() };
    let lines = [level].into_iter().chain(below(level)).map(|receiver| hierarchy::of(r, receiver));
    let before =
        lines.flat_map(|line| &line[..line.iter().position(|&other| other == level).unwrap_or(0)]);
    before.flat_map(|&hiding| own(r, hiding, member.name())).collect()
}
