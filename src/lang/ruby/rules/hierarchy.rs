//! The order in which classes and modules are searched for a method, and who inherits from whom.
//!
//! In a line of ancestors, an `Object` stands for the instance methods of a class or a module, a `Type`
//! for its own, and any other value for a base that we cannot see into.

use super::{Memo, names};
use crate::facts::{Expr, Posting, SymbolKind, keys};
use crate::lang::ruby::Relation;
use crate::resolve::*;

/// A longer line of ancestors is cut, since joining them is quadratic.
const MAX_ANCESTORS: usize = 200;

/// The bases that a part lists, if `wanted` admits their relation.
fn listed<'a>(
    r: &Resolver<'a>,
    part: Def<'a>,
    wanted: impl Fn(Relation) -> bool,
) -> Vec<(Relation, Value<'a>)> {
    let facts = part.file.facts;
    let related = facts.list(part.symbol().bases).iter().filter_map(|&base| {
        let Expr::Construct { class, arguments } = facts.expr(base) else { return None };
        let Expr::Text(word) = facts.expr(*facts.list(arguments).first()?) else { return None };
        let relation = Relation::named(facts.name(word)).filter(|&relation| wanted(relation))?;
        let base = match r.aside(|| r.instance(r.value(part.file, class))) {
            Value::Object(def, _) | Value::Parameter(def) => names::object(r, def),
            foreign @ Value::Foreign(_) => foreign,
            _ => Value::Unknown,
        };
        Some((relation, base))
    });
    related.collect()
}

/// In the order in which they take effect. What a test mixes into other code is left out.
fn bases<'a>(
    r: &Resolver<'a>,
    def: Def<'a>,
    wanted: impl Fn(Relation) -> bool,
) -> Vec<(Relation, Value<'a>)> {
    let parts = names::parts(r, def);
    let is_only_in_tests = def.is_ours() && parts.clone().all(|part| names::is_test(part.file));
    let parts = parts.filter(|part| is_only_in_tests || !names::is_test(part.file));
    parts.flat_map(|part| listed(r, part, &wanted)).collect()
}

fn superclass<'a>(r: &Resolver<'a>, def: Def<'a>) -> Option<Value<'a>> {
    let stated = bases(r, def, |relation| relation == Relation::Superclass);
    let has_one = def.kind() == SymbolKind::Class && !def.is_builtin("BasicObject");
    match stated.first() {
        // Classes of one name that disagree are never loaded together.
        Some(&(_, first)) if stated.iter().any(|&(_, other)| other != first) => {
            Some(Value::Unknown)
        }
        Some(&(_, first)) => Some(first),
        None => has_one.then(|| r.builtin(def.file, names::ROOT, &[])),
    }
}

fn line_of<'a>(r: &Resolver<'a>, base: Value<'a>) -> &'a [Value<'a>] {
    match base {
        Value::Object(def, _) => of_objects(r, def),
        _ => r.slice(&[base]),
    }
}

fn memo_line<'a>(
    r: &Resolver<'a>,
    what: Memo,
    part: Def<'a>,
    find: impl FnOnce(Def<'a>) -> Vec<Value<'a>>,
) -> &'a [Value<'a>] {
    match names::object(r, part) {
        Value::Object(def, _) => r.memo_values(Key::symbol(what, def), || {
            let mut line = find(def);
            line.truncate(MAX_ANCESTORS);
            line
        }),
        // A part of a class that the repository does not declare.
        outside => r.slice(&[Value::Object(part, &[]), outside]),
    }
}

/// The ancestors that a class has through its superclass.
pub fn above<'a>(r: &Resolver<'a>, part: Def<'a>) -> &'a [Value<'a>] {
    memo_line(r, Memo::Superclasses, part, |def| match superclass(r, def) {
        Some(Value::Object(superclass, _)) => of_objects(r, superclass).to_vec(),
        Some(outside) => [&[outside], line_of(r, r.builtin(def.file, names::ROOT, &[]))].concat(),
        None => Vec::new(),
    })
}

/// Where the methods of a class's objects are looked for.
pub fn of_objects<'a>(r: &Resolver<'a>, part: Def<'a>) -> &'a [Value<'a>] {
    memo_line(r, Memo::Ancestors, part, |def| {
        let (inherited, own) = (above(r, def), Value::Object(def, &[]));
        let (mut prepended, mut included) = (Vec::new(), Vec::new());
        for (relation, module) in
            bases(r, def, |relation| matches!(relation, Relation::Include | Relation::Prepend))
        {
            if relation == Relation::Prepend {
                put_first(&mut prepended, line_of(r, module), &[own]);
            } else {
                put_first(&mut included, line_of(r, module), inherited);
            }
        }
        included.retain(|&module| module != own);
        [&prepended, &[own][..], &included, inherited].concat()
    })
}

/// A later mixin is searched first, apart from the modules that are there already.
fn put_first<'a>(line: &mut Vec<Value<'a>>, mixed: &[Value<'a>], present: &[Value<'a>]) {
    let mut next = 0;
    for &module in mixed.iter().filter(|module| !present.contains(module)) {
        match line.iter().position(|&other| other == module) {
            Some(position) => next = next.max(position + 1),
            None if line.len() < MAX_ANCESTORS => {
                line.insert(next, module);
                next += 1;
            }
            None => {}
        }
    }
}

/// Where the methods of a class or a module itself are looked for.
pub fn of_class<'a>(r: &Resolver<'a>, part: Def<'a>) -> &'a [Value<'a>] {
    if let outside @ (Value::Foreign(_) | Value::Unknown) = names::object(r, part) {
        return r.slice(&[r.type_of(Value::Object(part, &[])), outside]);
    }
    memo_line(r, Memo::ClassAncestors, part, |def| {
        let core = |name| line_of(r, r.builtin(def.file, name, &[]));
        let inherited = match superclass(r, def) {
            Some(Value::Object(superclass, _)) => of_class(r, superclass).to_vec(),
            Some(outside) => [&[outside], core("Class")].concat(),
            None => core(if def.kind() == SymbolKind::Class { "Class" } else { "Module" }).to_vec(),
        };
        let (ancestors, mut extended) = (of_objects(r, def), Vec::new());
        for &mixin in ancestors[..ancestors.len().saturating_sub(above(r, def).len())].iter().rev()
        {
            let given = match mixin {
                Value::Object(mixin, _) => bases(r, mixin, |relation| {
                    relation == Relation::ExtendIncluder
                        || relation == Relation::Extend && mixin == def
                }),
                // It may extend those that include it.
                _ => vec![(Relation::Extend, mixin)],
            };
            given
                .into_iter()
                .for_each(|(_, module)| put_first(&mut extended, line_of(r, module), &[]));
        }
        [&[r.type_of(Value::Object(def, &[]))][..], &extended, &inherited].concat()
    })
}

/// The line for an object or a class.
pub fn of<'a>(r: &Resolver<'a>, receiver: Value<'a>) -> &'a [Value<'a>] {
    match (receiver, r.instance_or_same(receiver)) {
        (Value::Type(_), Value::Object(def, _) | Value::Parameter(def)) => of_class(r, def),
        (Value::Object(def, _) | Value::Parameter(def), _) => of_objects(r, def),
        _ => &[],
    }
}

/// The classes and modules that list `base`.
fn heirs<'a>(r: &Resolver<'a>, base: Def<'a>) -> Vec<(Relation, Def<'a>)> {
    let object = names::object(r, base);
    let key = keys::inherits(base.name());
    let others = r
        .posted(Posting::Key, &key, base.file)
        .filter(|&file| file != base.file && !base.name().is_empty());
    let mut heirs = Vec::new();
    for file in others.chain([base.file]) {
        let mut parts: Vec<_> =
            [base.name(), ""].into_iter().flat_map(|name| r.types_listing(file, name)).collect();
        parts.sort_by_key(|part| part.id);
        parts.dedup();

        for part in parts {
            let Value::Object(heir, _) = names::object(r, part) else { continue };
            let related =
                listed(r, part, |_| true).into_iter().filter(|&(_, listed)| listed == object);
            heirs.extend(related.map(|(relation, _)| (relation, heir)));
        }
    }
    heirs
}

/// The objects and the classes that have `level` among their ancestors, nearest first. Tests count only
/// if `with_tests` says so, and the search ends soon after `limit` are found.
pub fn descendants<'a>(
    r: &Resolver<'a>,
    level: Value<'a>,
    with_tests: bool,
    limit: usize,
) -> Vec<Value<'a>> {
    // With each, whether it is only the includers of it that are meant, and then as classes.
    let (mut found, mut next) = (vec![(level, false)], 0);
    let mut seen = rustc_hash::FxHashSet::from_iter([(level, false)]);
    while let Some(&(level, is_pending)) = found.get(next).filter(|_| found.len() <= limit) {
        next += 1;
        let Value::Object(base, _) = r.instance_or_same(level) else { continue };
        for (relation, heir) in heirs(r, base) {
            let object = Value::Object(heir, &[]);
            let descendant = match relation {
                Relation::Superclass if matches!(level, Value::Type(_)) => {
                    (r.type_of(object), false)
                }
                _ if matches!(level, Value::Type(_)) => continue,
                Relation::Extend | Relation::ExtendIncluder if is_pending => continue,
                Relation::Extend => (r.type_of(object), false),
                Relation::ExtendIncluder => (object, true),
                _ if is_pending && heir.kind() == SymbolKind::Class => (r.type_of(object), false),
                _ => (object, is_pending),
            };
            if (with_tests || !names::is_test(heir.file)) && seen.insert(descendant) {
                found.push(descendant);
            }
        }
    }
    found
        .into_iter()
        .skip(1)
        .filter(|(_, is_pending)| !is_pending)
        .map(|(descendant, _)| descendant)
        .collect()
}
