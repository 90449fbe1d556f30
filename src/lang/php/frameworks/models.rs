//! What Eloquent adds to a model: queries that give it back, scopes, and relations that are read as properties.

use crate::facts::{Expr, Space};
use crate::resolve::*;

/// A method of a query whose name starts so narrows it or orders it, and returns it.
const CLAUSES: [&str; 22] = [
    "addSelect",
    "distinct",
    "doesntHave",
    "groupBy",
    "has",
    "inRandomOrder",
    "join",
    "latest",
    "leftJoin",
    "limit",
    "lockForUpdate",
    "offset",
    "oldest",
    "onlyTrashed",
    "orWhere",
    "order",
    "select",
    "skip",
    "take",
    "unless",
    "whe",
    "with",
];

/// The relations that lead to one model, and those that lead to a collection.
const TO_ONE: [&str; 4] = ["BelongsTo", "HasOne", "HasOneThrough", "MorphOne"];
const TO_MANY: [&str; 5] =
    ["BelongsToMany", "HasMany", "HasManyThrough", "MorphMany", "MorphToMany"];

/// Whether a declared result says no more than that a method is a relation, whatever its model.
pub fn lacks_its_model(class: &str) -> bool {
    TO_ONE.contains(&class) || TO_MANY.contains(&class)
}

/// Whether Eloquent calls a method of this name for one that is spelled otherwise: `scopeOpen` for
/// `open`, `getTitleAttribute` for `title`.
pub fn is_called_by_convention(method: &str, result: &str) -> bool {
    let follows = |prefix| {
        method.strip_prefix(prefix).is_some_and(|rest: &str| rest.starts_with(char::is_uppercase))
    };
    follows("scope")
        || method.ends_with("Attribute")
            && method.len() > "getAttribute".len()
            && (follows("get") || follows("set"))
        || result == "Attribute"
}

fn stub_arguments<'a>(ancestors: &[Value<'a>], name: &str) -> Option<&'a [Value<'a>]> {
    ancestors.iter().find_map(|ancestor| ancestor.builtin_arguments(name))
}

/// A member of a model or a query that nothing declares.
pub fn member<'a>(
    r: &Resolver<'a>,
    ancestors: &[Value<'a>],
    object: Value<'a>,
    query: Query<'a>,
) -> Option<Lookup<'a>> {
    let (model, builder) = match stub_arguments(ancestors, "Builder") {
        Some(arguments) => (nth(arguments, 0), object),
        None if query.space == Space::Value => {
            let related = relation(r, object, query)?.1;
            return Some(Lookup::Other(related));
        }
        None => {
            stub_arguments(ancestors, "Model")?;
            // A model hands the calls that it does not know to a new query.
            (object, r.call_member(object, "query", Arguments::none(query.from)))
        }
    };
    r.infer();
    if builder != object
        && let found @ Lookup::Symbols(_) = r.member(builder, query)
    {
        return Some(found);
    }
    let (first, rest) = query.name.split_at_checked(1)?;
    let frame =
        Query { name: r.text(&format!("scope{}{rest}", first.to_ascii_uppercase())), ..query };
    let is_frame = || {
        !r.ancestors_of(model)
            .iter()
            .all(|&base| r.own_member(base, model, frame).hits().is_empty())
    };
    let returns_query = CLAUSES.iter().any(|clause| query.name.starts_with(clause)) || is_frame();
    (returns_query && query.space == Space::Call)
        .then(|| Lookup::Other(Value::Function(&[], r.alloc(builder))))
}

/// The method that a property of a model stands for, and what the property holds.
fn relation<'a>(
    r: &Resolver<'a>,
    model: Value<'a>,
    query: Query<'a>,
) -> Option<(Lookup<'a>, Value<'a>)> {
    stub_arguments(&r.ancestors_of(model), "Model")?;
    let method = r.member(model, Query { space: Space::Call, ..query });
    let returned = r.held_by(*method.hits().first()?);
    let Value::Object(class, arguments) = returned else { return None };
    let held = match returned.builtin_name()? {
        name if TO_ONE.contains(&name) => nth(arguments, 0),
        name if TO_MANY.contains(&name) => {
            r.call_member(returned, "get", Arguments::none(class.file))
        }
        "MorphTo" => Value::Unknown,
        _ => return None,
    };
    r.infer();
    Some((method, held))
}

/// The relation that reading a property runs, whether or not a tag declares that property too.
pub fn relation_at<'a>(r: &Resolver<'a>, site: Site<'a>) -> Option<Lookup<'a>> {
    let Expr::Member { space: Space::Value, name, of } = site.file.facts.expr(site.named) else {
        return None;
    };
    let query = Query { name: site.file.facts.name(name), space: Space::Value, from: site.file };
    relation(r, r.value(site.file, of), query).map(|(method, _)| method)
}
