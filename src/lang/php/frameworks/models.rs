//! What Eloquent adds to a model: queries that give it back, scopes, and relations that are read as properties.

use crate::facts::{Expr, ExprId, Space, SymbolId, SymbolKind};
use crate::lang::php::{Extract, Field, Node, SCOPE};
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

impl Extract<'_> {
    /// Gives a method the name by which Eloquent offers it: `open` for `scopeOpen`, and `full_name`
    /// for `getFullNameAttribute` and for `fullName(): Attribute`.
    pub fn offer_by_convention(&mut self, id: SymbolId, method: Node<'_>, declared: ExprId) {
        let symbol = *self.facts.symbol(id);
        let name = self.facts.text(symbol.name).to_owned();
        let after =
            |prefix| name.strip_prefix(prefix).filter(|it| it.starts_with(char::is_uppercase));
        let accessor = after("get").or(after("set")).and_then(|it| it.strip_suffix("Attribute"));
        let mut attributes = method.children_in(Field::Attributes).flat_map(Node::children);

        if let Some(scope) = after("scope") {
            let name = scope[..1].to_lowercase() + &scope[1..];
            let twin =
                self.facts.generate(id, symbol.frame, &name, SymbolKind::Method, ExprId::UNKNOWN);
            self.make_scope(twin);
        } else if attributes.any(|attribute| attribute.text().rsplit('\\').next() == Some("Scope"))
        {
            self.make_scope(id);
        } else if self.facts.last_name(declared) == "Attribute" {
            self.facts.generate(
                id,
                symbol.frame,
                &snake_case(&name),
                SymbolKind::Property,
                ExprId::UNKNOWN,
            );
        } else if let Some(property) = accessor.filter(|it| !it.is_empty()) {
            let value = if name.starts_with("get") { symbol.value } else { ExprId::UNKNOWN };
            self.facts.generate(
                id,
                symbol.frame,
                &snake_case(property),
                SymbolKind::Property,
                value,
            );
        }
    }

    fn make_scope(&mut self, id: SymbolId) {
        let model = self.facts.add(Expr::This(self.class.id));
        let query = self.facts.member(model, "query", Space::Call);
        let builder = self.facts.call(query, &[]);
        self.facts.infer_value(id, builder);
        self.facts.flag(id, SCOPE);
    }
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        snake.extend((letter.is_uppercase() && !snake.is_empty()).then_some('_'));
        snake.extend(letter.to_lowercase());
    }
    snake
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
    let mut own =
        r.ancestors_of(model).into_iter().flat_map(|base| r.own_member(base, model, query).hits());
    if let Some(&scope) = own.find(|hit| hit.def.is(SCOPE)) {
        return Some(r.symbols([scope]));
    }

    let returns_query = CLAUSES.iter().any(|clause| query.name.starts_with(clause));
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
