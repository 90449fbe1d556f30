//! Fields, methods and associated items, looked for in the compiler's order.
//!
//! At each step of dereferencing, a type's inherent items come first, then those of its bounds,
//! then those of the traits that are implemented for it and are in scope.

use super::hierarchy::{self, Bindings, name_of, our_type};
use super::{modules, names, standard};
use crate::facts::{Flags, Space, SymbolKind, Visibility};
use crate::lang::rust::is_capitalised;
use crate::resolve::{Def, Foreign, Hit, Key, Lookup, Query, Resolver, Source, Value};

/// The name of the pair of a type and a trait in `<Type as Trait>`.
pub const AS: &str = "as";

/// `Deref` may lead in a circle.
const MAX_DEREFS: usize = 8;

pub fn member<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    // A blanket implementation's bounds may ask for the very item that is being looked for.
    r.memo(Key::Member(r.alloc(receiver), r.alloc(query)), || match receiver {
        Value::Named(AS, &Value::Tuple(&[object, viewed])) => r.several(
            object.choices().iter().map(|&object| qualified(r, object, viewed.choices()[0], query)),
        ),
        Value::Type(&object) => associated(r, object, query),
        Value::Foreign(path) if !path.is_instance && !path.name.is_empty() => {
            foreign_path(r, *path, query)
        }
        _ if query.space == Space::Call => method(r, receiver, query),
        _ => field(r, receiver, query),
    })
}

/// A value, then what it dereferences to, and so on.
pub fn derefs<'a>(
    r: &Resolver<'a>,
    value: Value<'a>,
    from: &'a Source<'a>,
) -> impl Iterator<Item = Value<'a>> {
    // Each step is taken only when it is asked for, since it may make the answer an inference.
    let mut last = None;
    let step = move || {
        last = Some(match last {
            None => value,
            Some(last) => standard::lookalike(r, last, from)
                .or_else(|| projected(r, last, ("Deref", "Target"), from))?,
        });
        last
    };
    std::iter::from_fn(step).take(MAX_DEREFS)
}

/// The associated type of one of the standard library's traits, if the value implements it.
pub fn projected<'a>(
    r: &Resolver<'a>,
    value: Value<'a>,
    item: (&'a str, &'a str),
    from: &'a Source<'a>,
) -> Option<Value<'a>> {
    let query = Query { name: item.1, space: Space::Type, from: r.prelude(from) };
    let pair =
        Value::Named("implements", r.alloc(Value::Tuple(r.slice(&[value, Value::Text(item.0)]))));
    let found = r.memo(Key::Member(r.alloc(pair), r.alloc(query)), || {
        let mut search = Search::new(r, query, Syntax::Path, Some(r.builtin(from, item.0, &[])));
        r.several(value.choices().iter().map(|&value| search.on(value)))
    });
    found.found().map(|found| r.instance(r.value_of(found)))
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    /// `value.name()`
    Dot,
    /// `Type::name`
    Path,
}

struct Search<'r, 'a> {
    r: &'r Resolver<'a>,
    query: Query<'a>,
    syntax: Syntax,
    only_trait: Option<Value<'a>>,
    /// The first match that seemed to be ruled out, or that could not be proved.
    doubtful: Lookup<'a>,
}

impl<'r, 'a> Search<'r, 'a> {
    fn new(
        r: &'r Resolver<'a>,
        query: Query<'a>,
        syntax: Syntax,
        only_trait: Option<Value<'a>>,
    ) -> Self {
        Self { r, query, syntax, only_trait, doubtful: Lookup::Missing }
    }

    fn on(&mut self, object: Value<'a>) -> Lookup<'a> {
        if matches!(object, Value::Unknown | Value::Nothing) {
            return Lookup::Missing;
        }
        let traits = hierarchy::given_traits(self.r, object);
        let mut blocks = hierarchy::blocks_of(self.r, object, self.query.from);
        if let Value::Both(parts) = object {
            blocks.extend(
                parts.iter().flat_map(|&part| hierarchy::blocks_of(self.r, part, self.query.from)),
            );
        }
        let (inherent, of_traits): (Vec<_>, Vec<_>) = blocks
            .into_iter()
            .partition(|block| block.file.facts.list(block.symbol().bases).is_empty());
        self.inherent(object, &inherent)
            .or_else(|| self.given(object, &traits))
            .or_else(|| self.implemented(object, &of_traits))
            .or_else(|| self.blanket(object))
    }

    fn declared_in(&self, holder: Def<'a>) -> impl Iterator<Item = Def<'a>> + use<'r, 'a> {
        let (r, query, syntax) = (self.r, self.query, self.syntax);
        let declared =
            holder.members().into_iter().flat_map(move |members| r.defined_in(members, query));
        declared.filter(move |def| {
            syntax == Syntax::Path || def.kind() == SymbolKind::Method && !def.is(Flags::STATIC)
        })
    }

    fn hit(&self, def: Def<'a>, object: Value<'a>, bindings: &Bindings<'a>) -> Hit<'a> {
        let receiver = if self.syntax == Syntax::Dot { object } else { self.r.type_of(object) };
        Hit { def, bindings: self.r.slice(bindings), receiver: Some(self.r.alloc(receiver)) }
    }

    /// The items that a trait itself declares, for an object that implements it.
    fn of_trait(&self, object: Value<'a>, implemented: Value<'a>) -> Vec<Hit<'a>> {
        let Value::Object(declared, arguments) = implemented else { return Vec::new() };
        let hit = |def| {
            let mut bindings = self.r.bind(declared, arguments);
            // In `Trait::method(x)`, the argument says what `Self` is.
            bindings.extend(
                (object != implemented
                    || self.syntax == Syntax::Dot
                    || self.query.space == Space::Type)
                    .then_some((declared, object)),
            );
            self.hit(def, object, &bindings)
        };
        self.declared_in(declared).map(hit).collect()
    }

    fn admits(&self, implemented: Value<'a>) -> bool {
        self.only_trait.is_none_or(|only| hierarchy::is_same_trait(only, implemented))
    }

    fn is_in_scope(&self, implemented: Value<'a>) -> bool {
        // The stubs' own traits stand for several real ones.
        self.only_trait.is_some()
            || implemented.builtin_name().is_some()
            || names::is_trait_in_scope(self.r, self.query.from, name_of(implemented))
    }

    fn doubt(&mut self, hits: Vec<Hit<'a>>) {
        self.doubtful = self.doubtful.or_else(|| self.r.symbols(hits));
    }

    fn inherent(&mut self, object: Value<'a>, blocks: &[Def<'a>]) -> Lookup<'a> {
        let (r, mut found) = (self.r, Vec::new());
        for &block in blocks.iter().filter(|_| self.only_trait.is_none()) {
            for def in self.declared_in(block) {
                found.extend(
                    hierarchy::bind(r, block, object).map(|bindings| (block, def, bindings)),
                );
            }
        }
        if found.len() > 1 {
            found.retain(|(block, _, bindings)| {
                hierarchy::bounds_hold(r, *block, bindings) != Some(false)
            });
        }
        let hits = found.iter().map(|(_, def, bindings)| self.hit(*def, object, bindings));
        let (visible, hidden): (Vec<_>, Vec<_>) =
            hits.partition(|hit| is_accessible(r, hit.def, self.query.from));
        self.doubt(hidden);
        r.symbols(visible)
    }

    fn given(&self, object: Value<'a>, traits: &[Value<'a>]) -> Lookup<'a> {
        let mut admitted = traits.iter().filter(|&&given| self.admits(given)).peekable();
        // `Iterator<Item = T>` says what the associated type is.
        let mut arguments = traits.iter().flat_map(|&given| hierarchy::arguments_of(given));
        let named = arguments.find_map(|argument| match *argument {
            Value::Named(name, value)
                if name == self.query.name && self.query.space == Space::Type =>
            {
                Some(*value)
            }
            _ => None,
        });
        let has_trait = admitted.peek().is_some();
        let declared =
            Lookup::first(admitted.map(|&given| self.r.symbols(self.of_trait(object, given))));
        match (named.filter(|_| has_trait), declared) {
            (Some(value), Lookup::Symbols(&[hit, ..])) => Lookup::Symbols(
                self.r.slice(&[Hit { bindings: self.r.slice(&[(hit.def, value)]), ..hit }]),
            ),
            (Some(value), _) => Lookup::Other(self.r.type_of(value)),
            (None, _) => declared,
        }
    }

    /// The items of one block that implements a trait, or else the trait's defaults.
    fn of_block(
        &self,
        object: Value<'a>,
        block: Def<'a>,
        implemented: Value<'a>,
    ) -> Option<(Vec<Hit<'a>>, Option<bool>)> {
        let has_default = || matches!(implemented, Value::Object(declared, _) if self.declared_in(declared).next().is_some());
        let own: Vec<_> = self.declared_in(block).collect();
        if own.is_empty() && !has_default() {
            return None;
        }
        let bindings = hierarchy::bind(self.r, block, object)?;
        let hits = match own.is_empty() {
            true => self.of_trait(object, self.r.substitute(implemented, &bindings)),
            false => own.into_iter().map(|def| self.hit(def, object, &bindings)).collect(),
        };
        Some((hits, hierarchy::bounds_hold(self.r, block, &bindings)))
    }

    fn implemented(&mut self, object: Value<'a>, blocks: &[Def<'a>]) -> Lookup<'a> {
        let mut found = Vec::new();
        for &block in blocks {
            let Some(implemented) =
                hierarchy::trait_of(self.r, block).filter(|&found| self.admits(found))
            else {
                continue;
            };
            let Some((hits, holds)) = self.of_block(object, block, implemented) else { continue };
            // What a smart pointer cannot be shown to have may well be its target's.
            let is_unproved = holds.is_none()
                && self.syntax == Syntax::Dot
                && matches!(object.builtin_name(), Some("Pin" | "Box" | "Rc" | "Arc"));
            let applies = holds != Some(false) && self.is_in_scope(implemented);
            if applies && !is_unproved {
                // A foreign type may have an inherent method of this name, which would come first.
                if matches!(object, Value::Foreign(_))
                    && block.is_ours()
                    && self.only_trait.is_none()
                {
                    self.r.infer();
                }
                found.extend(hits);
            } else if applies || our_type(object).is_some() || self.query.space == Space::Type {
                self.doubt(hits);
            }
        }
        self.r.symbols(found)
    }

    fn blanket(&mut self, object: Value<'a>) -> Lookup<'a> {
        let mut found = Vec::new();
        for declared in hierarchy::trait_members(self.r, self.query.name, self.query.from)
            .filter_map(Def::parent)
        {
            let bare = Value::Object(declared, &[]);
            for block in hierarchy::blankets_of(self.r, declared) {
                if !self.admits(bare) || !self.is_in_scope(bare) {
                    break;
                }
                match hierarchy::trait_of(self.r, block)
                    .and_then(|implemented| self.of_block(object, block, implemented))
                {
                    Some((hits, Some(true))) => found.extend(hits),
                    Some((hits, None)) if declared.is_ours() => self.doubt(hits),
                    _ => {}
                }
            }
        }
        self.r.symbols(found)
    }

    /// What is left when no step had the name for certain.
    fn otherwise(&self, steps: &[Value<'a>]) -> Lookup<'a> {
        let (r, query, receiver) = (self.r, self.query, steps[0]);
        let of_stub = |name| r.symbols(self.of_trait(receiver, r.builtin(query.from, name, &[])));
        let is_opaque = matches!(receiver, Value::Foreign(_)) && !receiver.may_hold_our_types();
        let universal = of_stub("Universal")
            .or_else(|| if is_opaque { of_stub("Opaque") } else { Lookup::Missing });
        if steps.iter().any(|&step| is_undetermined(step, query.from)) {
            return Lookup::Unknown;
        }
        if self.doubtful != Lookup::Missing {
            r.infer();
            return self.doubtful;
        }
        // A macro may implement a trait where we cannot see it.
        let mut declaring =
            hierarchy::trait_members(r, query.name, query.from).filter_map(Def::parent);
        if declaring
            .any(|declared| declared.is_ours() && self.is_in_scope(Value::Object(declared, &[])))
        {
            return Lookup::Unknown;
        }
        universal.or_else(|| {
            match steps.iter().any(|&step| has_unseen_members(r, step, query.from)) {
                true => foreign_result(r, receiver),
                false => Lookup::Missing,
            }
        })
    }
}

/// Whether a value is of a type that inference has not found, rather than of a generic one.
fn is_undetermined<'a>(value: Value<'a>, from: &'a Source<'a>) -> bool {
    match value {
        Value::Unknown | Value::Nothing | Value::Either(_) => true,
        Value::Parameter(def) => {
            def.file != from
                || def.kind() == SymbolKind::TypeParameter
                    && def.file.facts.list(def.symbol().bases).is_empty()
        }
        Value::Projection(owner, _) => is_undetermined(*owner, from),
        _ => false,
    }
}

/// Whether foreign code may give a type members that no stub lists.
fn has_unseen_members<'a>(r: &Resolver<'a>, value: Value<'a>, from: &'a Source<'a>) -> bool {
    let is_ours =
        our_type(value).is_some() || matches!(value, Value::Parameter(_) | Value::Projection(..));
    let implemented = hierarchy::blocks_of(r, value, from)
        .into_iter()
        .filter_map(|block| hierarchy::trait_of(r, block));
    let mut traits = hierarchy::given_traits(r, value).into_iter().chain(implemented);
    !is_ours
        || traits
            .any(|found| our_type(found).is_none() && !standard::adds_no_methods(name_of(found)))
}

/// What foreign code gives back is foreign too, unless it was given one of our types.
fn foreign_result<'a>(r: &Resolver<'a>, owner: Value<'a>) -> Lookup<'a> {
    r.foreign_member(owner, "")
}

/// Only the file that asks is known, so a private item counts as visible in all of its own file.
fn is_accessible<'a>(r: &Resolver<'a>, def: Def<'a>, from: &'a Source<'a>) -> bool {
    def.is_stub()
        || def.file == from
        || def.symbol().visibility == Visibility::Public
        || modules::is_visible(r, def.symbol().visibility, def.place(), from.top())
}

fn method<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let (mut search, mut steps) = (Search::new(r, query, Syntax::Dot, None), Vec::new());
    for step in derefs(r, receiver, query.from) {
        // Each twin of a type dereferences in its own way.
        if matches!(step, Value::Either(_)) {
            return r.member(step, query);
        }
        if let Some(found) = search.on(step).found() {
            return found;
        }
        steps.push(step);
    }
    match steps[steps.len() - 1] {
        // By the convention of `pin-project`, this gives the same fields.
        last @ Value::Object(def, _)
            if def.is_ours() && matches!(query.name, "project" | "project_ref") =>
        {
            r.infer();
            Lookup::Other(Value::Function(&[], r.alloc(last)))
        }
        last if behind_foreign(r, last, query).hits().iter().any(|hit| hit.def.is_ours()) => {
            Lookup::Unknown
        }
        _ => search.otherwise(&steps),
    }
}

/// The member of `T` for a foreign `Wrapper<T>`, which may or may not dereference to it.
fn behind_foreign<'a>(r: &Resolver<'a>, value: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    match value {
        Value::Foreign(&Foreign { arguments: &[inner, ..], .. }) => r.member(inner, query),
        _ => Lookup::Missing,
    }
}

fn field<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let (mut hidden, mut last) = (Lookup::Missing, receiver);
    for step in derefs(r, receiver, query.from) {
        last = step;
        match step {
            Value::Either(_) => return r.member(step, query),
            Value::Object(def, arguments) => {
                let twins = r
                    .variants(def)
                    .filter_map(Def::members)
                    .flat_map(|members| r.defined_in(members, query));
                let fields: Vec<_> =
                    twins.filter(|field| field.kind() == SymbolKind::Field).collect();
                let hit = |&field: &Def<'a>| {
                    let bindings =
                        r.slice(&r.bind(generic_holder(field.parent().unwrap_or(def)), arguments));
                    Hit { def: field, bindings, receiver: Some(r.alloc(step)) }
                };
                let found = r.symbols(fields.iter().map(hit));
                if fields.iter().any(|&field| is_accessible(r, field, query.from)) {
                    return found;
                }
                hidden = hidden.or_else(|| found);
            }
            _ => {}
        }
    }
    hidden.or_else(|| match (last, behind_foreign(r, last, query)) {
        (_, found @ Lookup::Symbols(_)) => {
            r.infer();
            found
        }
        (Value::Object(def, _), _) if def.is_known_in_full() => Lookup::Missing,
        (Value::Object(..) | Value::Foreign(_), _) => foreign_result(r, last),
        _ => Lookup::Unknown,
    })
}

/// The type whose parameters the fields of a struct or a variant mention.
pub fn generic_holder(def: Def<'_>) -> Def<'_> {
    def.parent().filter(|_| def.kind() == SymbolKind::Variant).unwrap_or(def)
}

fn variant<'a>(r: &Resolver<'a>, object: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let Value::Object(def, arguments) = object else { return Lookup::Missing };
    let twins =
        r.variants(def).filter(|twin| twin.kind() == SymbolKind::Enum).filter_map(Def::members);
    let hit = |variant| Hit {
        def: variant,
        bindings: r.slice(&r.bind(generic_holder(variant), arguments)),
        receiver: None,
    };
    r.symbols(twins.flat_map(|members| r.defined_in(members, query)).map(hit))
}

fn associated<'a>(r: &Resolver<'a>, object: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let mut search = Search::new(r, query, Syntax::Path, None);
    let steps: Vec<_> = [object]
        .into_iter()
        .chain(r.aside(|| standard::lookalike(r, object, query.from)))
        .collect();
    variant(r, object, query)
        .or_else(|| Lookup::first(steps.iter().map(|&step| search.on(step))))
        .or_else(|| search.otherwise(&steps))
}

/// `<Type as Trait>::name`.
pub fn qualified<'a>(
    r: &Resolver<'a>,
    object: Value<'a>,
    viewed: Value<'a>,
    query: Query<'a>,
) -> Lookup<'a> {
    let mut search = Search::new(r, query, Syntax::Path, Some(viewed));
    search.on(object).or_else(|| search.doubtful).or_else(|| match viewed {
        _ if object == Value::Unknown && our_type(viewed).is_none() => Lookup::Unknown,
        // `Self::Item` may also belong to a supertrait, and `Self::Name { .. }` is a variant.
        _ => r
            .symbols(search.of_trait(object, viewed))
            .or_else(|| r.member(r.type_of(object), query)),
    })
}

/// The item that a type's own `impl` of a trait has under this name.
pub fn implementation<'a>(
    r: &Resolver<'a>,
    object: Value<'a>,
    viewed: Value<'a>,
    query: Query<'a>,
) -> Lookup<'a> {
    Search::new(r, query, Syntax::Path, Some(viewed)).on(object)
}

/// The next segment of a path that has left the repository.
fn foreign_path<'a>(r: &Resolver<'a>, path: Foreign<'a>, query: Query<'a>) -> Lookup<'a> {
    let object = Value::Foreign(r.alloc(Foreign { is_instance: true, ..path }));
    let is_type = is_capitalised(path.name) || standard::is_in_prelude(path.name);
    let found = if is_type && query.space != Space::Type {
        associated(r, object, query)
    } else {
        Lookup::Missing
    };
    match found {
        Lookup::Symbols(_) | Lookup::Unknown => found,
        // A constructor by convention, or a variant.
        _ if is_type
            && (query.name == "new"
                || is_capitalised(query.name) && query.space == Space::Call) =>
        {
            Lookup::Other(r.type_of(object))
        }
        _ if path.arguments.is_empty() => Lookup::Other(r.foreign(query.name)),
        _ => foreign_result(r, object),
    }
}

/// The value of an associated type that a bound has fixed, which its hit carries as its only binding.
pub fn fixed_type<'a>(r: &Resolver<'a>, hit: Hit<'a>) -> Option<Value<'a>> {
    hit.bindings.first().filter(|(bound, _)| *bound == hit.def).map(|&(_, value)| r.type_of(value))
}
