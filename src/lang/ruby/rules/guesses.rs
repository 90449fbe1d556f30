//! A method of a value of unknown class, told by the way things are named.
//!
//! `line_item.total` is the `total` of a class called `LineItem`, and `x.apply_discount` is that method
//! if only one family of classes has a name so particular.

use super::{Memo, hierarchy, members, models, names, standard};
use crate::facts::{Expr, ExprId, Flags, Posting, Space, SymbolKind, Visibility};
use crate::lang::ruby::extract::calls;
use crate::lang::ruby::{Operator, camel_case, singular};
use crate::resolve::*;

/// A name that more files define is too common to say anything, and too slow to look into.
const MAX_FILES: usize = 32;

/// How far a value is followed towards its origin.
const MAX_STEPS: usize = 16;

pub fn member<'a>(r: &Resolver<'a>, receiver: ExprId, query: Query<'a>) -> Option<Lookup<'a>> {
    let is_method = query.space == Space::Call || query.name.ends_with('=');
    // A test gets its helpers through its framework, in ways that are not in sight.
    let (value, is_in_test) = (r.value(query.from, receiver), names::is_test(query.from));
    if is_in_test && is_method && matches!(r.instance_or_same(value), Value::Parameter(_)) {
        let helper = only_family(r, query)
            .filter(|found| found.hits().iter().all(|hit| names::is_test(hit.def.file)));
        return helper.inspect(|_| r.guess());
    }
    if !is_method || !matches!(value, Value::Unknown | Value::Nothing) {
        return None;
    }
    if standard::is_common(query.name) && query.name != "name"
        || comes_from_outside(r, query.from, receiver)
    {
        return None;
    }
    let called = name_of(query.from, receiver).unwrap_or_default();
    // A constant that bears the name of a class is that class, and none of its objects.
    if calls::is_constant(&called) {
        return None;
    }
    let classes = namesakes(r, &called, query.from);
    let found =
        if classes.is_empty() { only_family(r, query) } else { of_classes(r, &classes, query) }?;
    r.guess();
    Some(found)
}

/// Whether a member that `self` did not lead to is none of ours, since only unrelated classes have that name.
/// Outside tests, a class may pass calls on in too many ways to tell that of a method.
pub fn is_unrelated<'a>(r: &Resolver<'a>, receiver: ExprId, query: Query<'a>) -> bool {
    let facts = query.from.facts;
    let this = if let Expr::TypeOf(this) = facts.expr(receiver) { this } else { receiver };
    let Expr::This(owner) = facts.expr(this) else { return false };
    let owner = query.from.def(owner);
    if !is_named_class(owner) {
        return false;
    }

    let can_tell = query.name.starts_with('@')
        || query.space == Space::Call
            && names::is_test(query.from)
            && !forwards(r, receiver, query);
    if !can_tell {
        return false;
    }

    let related = r.memo(Key::Member(r.alloc(Value::Super(owner)), r.alloc(query)), || {
        let mut namesakes = r.defs_named(query.name, query.from);
        r.symbols(namesakes.find(|&def| !is_apart(r, def, owner)).map(Hit::from))
    });
    related == Lookup::Missing
}

fn is_named_class(def: Def<'_>) -> bool {
    def.kind() == SymbolKind::Class && def.is(Flags::PARTIAL)
}

/// Whether the receiver passes on the calls that it has no method for.
fn forwards<'a>(r: &Resolver<'a>, receiver: ExprId, query: Query<'a>) -> bool {
    let handler = Query { name: "method_missing", ..query };
    !r.member(r.value(query.from, receiver), handler).hits().is_empty()
}

/// Whether a member is of a class that is neither above nor below `class`.
fn is_apart<'a>(r: &Resolver<'a>, member: Def<'a>, class: Def<'a>) -> bool {
    let descends = |one, other| hierarchy::of_objects(r, one).contains(&names::object(r, other));
    let holder = member.parent().filter(|&holder| is_named_class(holder));
    holder.is_some_and(|holder| !descends(holder, class) && !descends(class, holder))
}

/// The classes that bear a value's name.
fn namesakes<'a>(r: &Resolver<'a>, called: &str, from: &'a Source<'a>) -> Vec<Def<'a>> {
    let name =
        r.text(&camel_case(called.trim_start_matches(['@', '_']).trim_start_matches("current_")));
    let classes = r.memo_defs(Key::text(Memo::Namesakes, "", name), || {
        let classes = r.defs_named(name, from).filter(|def| def.kind() == SymbolKind::Class);
        classes
            .filter(|&def| {
                !names::is_test(def.file) && names::object(r, def) == Value::Object(def, &[])
            })
            .collect()
    });
    classes.collect()
}

/// The public method on which those of the classes that have one agree.
fn of_classes<'a>(r: &Resolver<'a>, classes: &[Def<'a>], query: Query<'a>) -> Option<Lookup<'a>> {
    let objects = classes.iter().map(|&class| Value::Object(class, &[]));
    if objects.clone().any(|object| models::has_column(r, object, query)) {
        return None;
    }
    let mut found = objects.filter_map(|object| {
        let line = hierarchy::of(r, object);
        let declared = members::in_line(r, line, object, query);
        declared.or_else(|| models::column(r, line, object, query)).hits().first()
    });
    let first = *found.next().filter(|hit| hit.def.symbol().visibility != Visibility::Private)?;
    found.all(|other| other.def == first.def).then(|| r.symbols([first]))
}

/// The method that all others of its name override, if the name has several words.
fn only_family<'a>(r: &Resolver<'a>, query: Query<'a>) -> Option<Lookup<'a>> {
    let is_particular = query.name.trim_matches('_').contains('_');
    if !is_particular
        || models::is_column(r, query)
        || r.files.posted(Posting::Defines, query.name).len() > MAX_FILES
    {
        return None;
    }

    // `name=` may be the writer of the accessor `name`.
    let readers =
        query.name.strip_suffix('=').into_iter().flat_map(|name| r.defs_named(name, query.from));
    let mut named: Vec<_> = readers.filter(|&def| members::is_accessor(def)).collect();
    named.extend(r.defs_named(query.name, query.from));
    named.retain(|&def| !def.kind().is_type() && is_in_sight(def, query.from));

    let general = *named.iter().find(|&general| {
        named
            .iter()
            .all(|other| other == general || members::overridden(r, *other).contains(general))
    })?;
    let is_of_objects = !general.is(Flags::STATIC) && !general.parent()?.is(Flags::HIDDEN);
    is_of_objects.then(|| r.symbols([Hit::from(general)]))
}

/// What a test defines is seen only in its own file, or by other tests if a module holds it.
fn is_in_sight<'a>(method: Def<'a>, from: &'a Source<'a>) -> bool {
    let is_helper = names::is_test(from)
        && method.parent().is_some_and(|part| part.kind() == SymbolKind::Module);
    method.symbol().visibility != Visibility::Private
        && (!names::is_test(method.file) || method.file == from || is_helper)
}

/// What a value is called: the variable, the attribute or the method that it came from.
fn name_of(file: &Source<'_>, mut value: ExprId) -> Option<String> {
    let facts = file.facts;
    for _ in 0..MAX_STEPS {
        value = match facts.expr(value) {
            Expr::Text(name) => return Some(facts.name(name).to_owned()),
            Expr::Inferred(inner) | Expr::Nth { of: inner, .. } => inner,
            Expr::Either(choices) => *facts.list(choices).first()?,
            Expr::Operation { operator, operands } if operator == Operator::Called => {
                *facts.list(operands).last()?
            }
            Expr::Operation { operator, operands } if operator == Operator::Yielded => {
                let Expr::Member { of, .. } = facts.expr(*facts.list(operands).first()?) else {
                    return None;
                };
                return facts.last_name(of).filter(|name| name.ends_with('s')).map(singular);
            }
            _ => return facts.last_name(value).map(str::to_owned),
        };
    }
    None
}

/// Whether an unknown value was made by code outside the repository, and so is likely of its classes.
fn comes_from_outside<'a>(r: &Resolver<'a>, file: &'a Source<'a>, mut value: ExprId) -> bool {
    for _ in 0..MAX_STEPS {
        if matches!(r.value(file, value), Value::Foreign(_)) {
            return true;
        }
        value = match file.facts.expr(value) {
            Expr::Member { of, .. }
            | Expr::Nth { of, .. }
            | Expr::Call { callee: of, .. }
            | Expr::Inferred(of) => of,
            Expr::Either(list) | Expr::Operation { operands: list, .. } => {
                file.facts.list(list).first().copied().unwrap_or(ExprId::UNKNOWN)
            }
            _ => return false,
        };
    }
    false
}
