//! A member of a value of unknown type, told by the way things are named.
//!
//! `schema_editor.execute` is the `execute` of a class called `…SchemaEditor`, and
//! `x.contribute_to_class` is that method if only one family of classes has a name so particular.

use super::untyped::{is_test, is_test_path};
use super::{Memo, standard};
use crate::facts::{Expr, ExprId, Flags, FrameKind, Posting, SymbolKind};
use crate::lang::python::Operator;
use crate::resolve::*;

/// A name that more files define is too common to say anything, and too slow to look into.
const MAX_FILES: usize = 64;

/// How far a value is followed towards its origin.
const MAX_STEPS: usize = 16;

const ABBREVIATIONS: [(&str, &str); 7] = [
    ("cfg", "config"),
    ("conn", "connection"),
    ("ctx", "context"),
    ("expr", "expression"),
    ("opts", "options"),
    ("req", "request"),
    ("resp", "response"),
];

pub fn member<'a>(r: &Resolver<'a>, receiver: ExprId, query: Query<'a>) -> Option<Lookup<'a>> {
    let value = r.value(query.from, receiver);
    if !value.choices().iter().all(|&value| says_nothing(r, value, query)) {
        return None;
    }

    let declared = declarations(r, query);
    if declared.is_empty() || !is_proxy(value) && comes_from_outside(r, query.from, receiver) {
        return None;
    }

    // The receiver's name speaks first. Without it, the member's own must be particular.
    let named = of_classes_called(&declared, name_of(query.from, receiver).unwrap_or(""));
    let by_receiver = named.and_then(|named| {
        most_general(r, &named).or_else(|| most_general(r, &nearest(named, query.from)))
    });
    let found =
        by_receiver.or_else(|| most_general(r, &declared).filter(|_| is_particular(query.name)))?;

    r.guess();
    let object = Value::Object(found.parent()?, &[]);
    r.own_member(object, object, query).found()
}

/// Whether a name has several words.
fn is_particular(name: &str) -> bool {
    name.trim_matches('_').contains('_') || name.contains(char::is_uppercase)
}

/// The members of the classes that a variable is named after: by its whole name, or its last word.
fn of_classes_called<'a>(members: &[Def<'a>], variable: &str) -> Option<Vec<Def<'a>>> {
    let variable = variable.trim_matches('_');
    let whole = variable.replace('_', "");
    let last_word = spelled_out(variable.rsplit('_').next().unwrap_or(variable));

    [whole.as_str(), last_word].into_iter().find_map(|word| {
        of_classes(members, |class| class.eq_ignore_ascii_case(word))
            .or_else(|| of_classes(members, |class| ends_with_word(class, word)))
    })
}

fn spelled_out(word: &str) -> &str {
    ABBREVIATIONS.iter().find(|(short, _)| *short == word).map_or(word, |(_, long)| long)
}

/// `None` if no member is of a class whose name passes.
fn of_classes<'a>(members: &[Def<'a>], passes: impl Fn(&str) -> bool) -> Option<Vec<Def<'a>>> {
    let mut members = members.to_vec();
    members.retain(|member| member.parent().is_some_and(|class| passes(stem(class.name()))));
    (!members.is_empty()).then_some(members)
}

/// Whether a value that lacks a member leaves open what it really is, as a placeholder or a proxy does.
fn says_nothing<'a>(r: &Resolver<'a>, value: Value<'a>, query: Query<'a>) -> bool {
    match value {
        Value::Unknown | Value::Nothing => true,
        Value::Object(def, _) if def.is_stub() => true,
        Value::Object(..) => {
            !r.member(value, Query { name: "__getattr__", ..query }).hits().is_empty()
        }
        _ => is_proxy(value),
    }
}

/// Whether it is a framework's stand-in for an object of the application, such as `current_user`.
pub fn is_proxy(value: Value<'_>) -> bool {
    matches!(value, Value::Foreign(foreign) if !foreign.is_instance && foreign.name.starts_with("current_"))
}

/// Whether a dependency's object passes on what it lacks, perhaps to one of ours.
pub fn is_installed_proxy<'a>(r: &Resolver<'a>, value: Value<'a>, query: Query<'a>) -> bool {
    matches!(value, Value::Object(def, _) if def.file.is_installed())
        && !r.inherited_member(value, Query { name: "__getattr__", ..query }).hits().is_empty()
}

/// The members that share the most directories with `from`.
fn nearest<'a>(mut members: Vec<Def<'a>>, from: &Source<'_>) -> Vec<Def<'a>> {
    let nearness = |member: &Def<'a>| paths::nearness(member.file.directory(), from.directory());
    let best = members.iter().map(nearness).max();
    members.retain(|member| Some(nearness(member)) == best);
    members
}

/// What the code in sight of the query defines under its name, one for each class or module.
fn declarations<'a>(r: &Resolver<'a>, query: Query<'a>) -> Vec<Def<'a>> {
    let tests = if is_test(query.from) { query.from.path } else { "" };
    let found = r.memo_defs(Key::text(Memo::Namesakes, tests, query.name), || {
        if standard::is_common(query.name) {
            return Vec::new();
        }
        // A test sees the doubles of its own file and the helpers beside it; other code sees neither.
        let is_in_sight = |path: &str| {
            !is_test_path(path)
                || path == tests
                || !tests.is_empty()
                    && !paths::file_name(path).starts_with("test")
                    && paths::below(tests, paths::parent(path)).is_some()
        };
        let files = r.posted_ids(Posting::Defines, query.name).iter().filter(|&&file| {
            paths::has_extension(r.files.path(file), &["py"]) && is_in_sight(r.files.path(file))
        });
        let files: Vec<_> = files.take(MAX_FILES + 1).collect();
        let files =
            files.iter().filter(|_| files.len() <= MAX_FILES).filter_map(|&&file| r.source(file));
        let mut defs: Vec<_> = files.flat_map(|file| file.defs_named(query.name)).collect();
        defs.retain(|def| def.place().kind() == FrameKind::Members);
        defs.dedup_by_key(|def| def.place());
        defs
    });
    found.collect()
}

/// A class's name without the words that only tell its place in a family.
fn stem(class: &str) -> &str {
    let class =
        class.trim_start_matches('_').trim_start_matches("Abstract").trim_start_matches("Base");
    class.trim_end_matches("Base").trim_end_matches("Mixin").trim_end_matches("Wrapper")
}

fn ends_with_word(class: &str, word: &str) -> bool {
    let tail = class.len().checked_sub(word.len()).and_then(|start| class.get(start..));
    word.len() > 2
        && tail.is_some_and(|tail| {
            tail.starts_with(char::is_uppercase) && tail.eq_ignore_ascii_case(word)
        })
}

/// The one of these members that all the others override.
fn most_general<'a>(r: &Resolver<'a>, members: &[Def<'a>]) -> Option<Def<'a>> {
    let overrides = |member: Def<'a>, other: Def<'a>| {
        let classes = member.parent().zip(other.parent());
        classes.is_some_and(|(class, base)| {
            r.inherited_arguments(Value::Object(class, &[]), base).is_some()
        })
    };
    let general = members
        .iter()
        .copied()
        .reduce(|best, other| if overrides(best, other) { other } else { best })?;
    members.iter().all(|&member| overrides(member, general)).then_some(general)
}

/// What a value is called: the parameter, the attribute or the function that it came from.
fn name_of<'a>(file: &'a Source<'a>, mut value: ExprId) -> Option<&'a str> {
    let facts = file.facts;
    for _ in 0..MAX_STEPS {
        value = match facts.expr(value) {
            Expr::Text(name) => return Some(facts.name(name)),
            Expr::Inferred(inner) => inner,
            Expr::Either(choices) => *facts.list(choices).first()?,
            Expr::Operation { operator, operands }
                if operator == Operator::Parameter || operator == Operator::Context =>
            {
                *facts.list(operands).first()?
            }
            Expr::Operation { operator, operands } if operator == Operator::Element => {
                return facts.last_name(*facts.list(operands).first()?)?.strip_suffix('s');
            }
            _ => return facts.last_name(value),
        };
    }
    None
}

/// Whether an unknown value was made by code outside the repository, and so is likely of its types.
fn comes_from_outside<'a>(r: &Resolver<'a>, mut file: &'a Source<'a>, mut value: ExprId) -> bool {
    for _ in 0..MAX_STEPS {
        if r.value(file, value).is_from_outside() {
            return true;
        }
        let first = |list| {
            file.facts
                .list(list)
                .iter()
                .copied()
                .find(|&item| r.value(file, item) != Value::Nothing)
        };
        let held = r.lookup(file, value).hits().first().map(|hit| hit.def);
        let origin = match (held, file.facts.expr(value)) {
            (Some(def), _) if def.is(Flags::INFERRED) && def.kind() != SymbolKind::Class => {
                file = def.file;
                Some(def.symbol().value)
            }
            (Some(_), _) => None,
            // Given one of our classes, it most likely makes or finds an object of it.
            (_, Expr::Call { arguments, .. }) if matches!(first(arguments).map(|class| r.value(file, class)), Some(Value::Type(Value::Object(def, _))) if def.is_ours()) => {
                None
            }
            // `getattr` and its kin hand back whatever they are asked for.
            (_, Expr::Call { callee, .. }) if file.facts.last_name(callee) == Some("getattr") => {
                None
            }
            (
                _,
                Expr::Member { of, .. }
                | Expr::Nth { of, .. }
                | Expr::Call { callee: of, .. }
                | Expr::Inferred(of),
            ) => Some(of),
            (_, Expr::Either(list) | Expr::Operation { operands: list, .. }) => first(list),
            _ => None,
        };
        match origin {
            Some(origin) => value = origin,
            None => return false,
        }
    }
    false
}
