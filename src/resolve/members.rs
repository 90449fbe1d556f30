//! Finding a member of a value, through its type's parts, extensions and bases.

use rustc_hash::FxHashMap;

use super::*;
use crate::facts::{Flags, Posting, Space, SymbolKind, keys};

/// Bounds may name each other without end, as in `T extends U, U extends T`.
const MAX_BOUNDS: usize = 64;

/// A longer line of ancestors is cut, since each type of a chain holds all of its own.
pub(super) const MAX_ANCESTORS: usize = 200;

impl<'a> Resolver<'a> {
    pub fn member(&self, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        match receiver {
            Value::Unknown | Value::Nothing => Lookup::Unknown,
            Value::Unfollowed => self.unfollowed_member(query),
            Value::Module(module @ Module::Frame(place))
                if place.file.is_installed() && query.from.is_ours() =>
            {
                match query.from.rules.module_member(self, module, query) {
                    // Whatever a dependency's module has is none of ours, even if we cannot find it.
                    Lookup::Missing | Lookup::Unknown => Lookup::Other(self.foreign(query.name)),
                    found => found,
                }
            }
            Value::Module(module) => query.from.rules.module_member(self, module, query),
            Value::Both(
                &[stubs @ Value::Module(Module::Frame(place)), installed @ Value::Module(_)],
            ) if place.file.is_stub() => self.member_behind_stubs([stubs, installed], query),
            Value::Either(choices) => {
                self.several(choices.iter().map(|&choice| self.member(choice, query)))
            }
            _ => query.from.rules.member(self, self.widened(receiver, query.from), query),
        }
    }

    /// Joins what the alternatives of a union have under one name.
    pub fn several(&self, results: impl IntoIterator<Item = Lookup<'a>>) -> Lookup<'a> {
        let mut found = Vec::new();
        for result in results.into_iter().filter_map(Lookup::found) {
            let nested = if let Lookup::Several(nested) = result {
                nested
            } else {
                std::slice::from_ref(&result)
            };
            for result in nested {
                if !found.contains(result) {
                    found.push(*result);
                }
            }
        }
        match found[..] {
            [] => Lookup::Missing,
            [only] => only,
            _ => Lookup::Several(self.slice(&found)),
        }
    }

    /// A string literal as an object of the string type; any other value as it is.
    pub fn widened(&self, value: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
        match value {
            Value::Text(_) => self.builtin(from, from.rules.traits().types.string_type, &[]),
            _ => value,
        }
    }

    /// The usual lookup: the first ancestor that declares the name wins, and overloads add up.
    pub fn inherited_member(&self, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        let search = || self.search_ancestors(receiver, query);

        // All calls of a name share one list, which may be long.
        if query.space == Space::Call && query.from.rules.traits().calls.has_overloads {
            self.memo(Key::Overloads(self.alloc(receiver), self.alloc(query)), search)
        } else {
            search()
        }
    }

    fn search_ancestors(&self, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        let traits = query.from.rules.traits();
        let object = self.instance_or_same(receiver);
        let (mut hits, mut otherwise) = (Vec::<Hit<'a>>::new(), Lookup::Missing);
        let ancestors = self.ancestors_of(object);
        if ancestors.is_empty() {
            return Lookup::Unknown;
        }
        for (position, &ancestor) in ancestors.iter().enumerate() {
            if let Some(named) = named_argument(ancestor, query) {
                return Lookup::Other(self.type_of(named));
            }
            match self.own_member(ancestor, receiver, query) {
                Lookup::Missing => {}
                Lookup::Symbols(found)
                    if traits.calls.has_overloads && found[0].def.kind().is_callable() =>
                {
                    let inherited: Vec<_> = found
                        .iter()
                        .filter(|hit| {
                            !hits.iter().any(|nearer| self.same_parameters(*nearer, **hit))
                        })
                        .collect();
                    hits.extend(inherited);
                }
                _ if !hits.is_empty() => {}
                Lookup::Symbols(found)
                    if found[0].def.is(Flags::BODILESS)
                        && found[0].def.kind() == SymbolKind::TypeAlias =>
                {
                    // A later bound may say what the associated type is.
                    let named = ancestors[position..]
                        .iter()
                        .find_map(|&ancestor| named_argument(ancestor, query));
                    return named.map_or(Lookup::Symbols(found), |named| {
                        Lookup::Other(self.type_of(named))
                    });
                }
                found => {
                    // A base that we cannot see into comes first, and might have declared it too.
                    if otherwise != Lookup::Missing && traits.is_dynamic {
                        self.infer();
                    }
                    return found;
                }
            }
            // Stubs list only some members, so what they lack is foreign too.
            let is_partly_known = matches!(ancestor, Value::Object(def, _) if !def.is_known_in_full() && (position == 0 || def.name() != traits.types.root_type));
            if !matches!(ancestor, Value::Object(..)) || is_partly_known {
                let is_certain =
                    !matches!(ancestor, Value::Unknown) && (position == 0 || !traits.is_dynamic);
                otherwise = otherwise.or_else(|| {
                    if is_certain {
                        self.foreign_member(ancestor, query.name)
                    } else {
                        Lookup::Unknown
                    }
                });
            }
        }
        self.symbols(hits).or_else(|| match otherwise {
            // A type parameter that nothing bound may stand for any type within its bounds.
            _ if matches!(object, Value::Parameter(def) if !def.kind().is_nominal()) => {
                Lookup::Unknown
            }
            otherwise => otherwise,
        })
    }

    /// A member of something outside the repository. Its value is foreign too, unless it may be one
    /// of the repository's types that were given to it.
    pub fn foreign_member(&self, owner: Value<'a>, name: &'a str) -> Lookup<'a> {
        Lookup::Other(if owner.may_hold_our_types() { Value::Unknown } else { self.foreign(name) })
    }

    /// A member that the type of `object` itself declares, in any of its parts and extensions.
    pub fn own_member(
        &self,
        object: Value<'a>,
        receiver: Value<'a>,
        query: Query<'a>,
    ) -> Lookup<'a> {
        let Value::Object(def, arguments) = object else { return Lookup::Missing };
        let is_static = matches!(receiver, Value::Type(_));
        let on_this_side = |hit: &&Hit<'a>| {
            !def.file.rules.traits().types.has_static_side || hit.def.is(Flags::STATIC) == is_static
        };
        let mut hits = Vec::new();
        for part in self.parts(def) {
            let Some(members) = part.members() else { continue };
            let found = self.named_in(members, query);
            if matches!(found, Lookup::Other(_) | Lookup::Unknown | Lookup::Several(_)) {
                return found;
            }
            if found.hits().is_empty() {
                continue;
            }
            let Some(mut bindings) = self.part_bindings(part, def, arguments) else { continue };
            bindings.push((def, self.self_of(receiver)));
            let (bindings, receiver) = (self.slice(&bindings), Some(self.alloc(receiver)));
            // An import among the members, as in an object literal, leads to a symbol that is no member.
            let as_member = |hit: &Hit<'a>| {
                if hit.def.place() == members {
                    Hit { def: hit.def, bindings, receiver }
                } else {
                    *hit
                }
            };
            hits.extend(
                found
                    .hits()
                    .iter()
                    .filter(|hit| hit.def.place() != members || on_this_side(hit))
                    .map(as_member),
            );
        }
        self.symbols(hits)
    }

    fn self_of(&self, receiver: Value<'a>) -> Value<'a> {
        match self.instance_or_same(receiver) {
            Value::Super(def) => self.this(def),
            object => object,
        }
    }

    /// `None` for an extension of the same generic type with other arguments.
    fn part_bindings(
        &self,
        part: Def<'a>,
        def: Def<'a>,
        arguments: &'a [Value<'a>],
    ) -> Option<Vec<(Def<'a>, Value<'a>)>> {
        if part.kind() == SymbolKind::Extension {
            self.extension_bindings(part, Value::Object(def, arguments))
        } else {
            Some(self.bind(part, arguments))
        }
    }

    /// The arguments of an extension's own type parameters, if it applies to `value`.
    pub fn extension_bindings(
        &self,
        extension: Def<'a>,
        value: Value<'a>,
    ) -> Option<Vec<(Def<'a>, Value<'a>)>> {
        let (pattern, mut bindings) = (self.this(extension), Vec::new());
        self.unify(pattern, value, &mut bindings, extension.file);
        may_be_same(pattern, value).then_some(bindings)
    }

    /// The declarations that hold a type's members: itself, its other parts and its extensions.
    pub fn parts(&self, def: Def<'a>) -> impl Iterator<Item = Def<'a>> + Clone {
        self.memo_defs(Key::symbol(Memo::Parts, def), move || self.find_parts(def))
    }

    fn find_parts(&self, def: Def<'a>) -> Vec<Def<'a>> {
        let mut parts =
            if def.is(Flags::PARTIAL) { self.variants(def).collect() } else { vec![def] };
        if !def.file.rules.traits().types.has_extensions || def.is(Flags::HIDDEN) {
            return parts;
        }

        // An extension may name the type by any alias.
        for name in self.spellings(def) {
            parts.extend(self.extensions_named(name, def.file).filter(|&it| self.extends(it, def)));
        }
        parts
    }

    /// Whether an extension is of this type, or of a twin of it.
    fn extends(&self, extension: Def<'a>, def: Def<'a>) -> bool {
        let extended = self.aside(|| self.this(extension));
        extended.choices().iter().any(|choice| match *choice {
            Value::Object(class, _) => class == def || self.variants(def).any(|twin| twin == class),
            _ => false,
        })
    }

    /// The name of a symbol, and every name that an import or an export gives it or a namesake.
    pub fn spellings(&self, def: Def<'a>) -> Vec<&'a str> {
        let mut names: Vec<_> =
            [def.name()].into_iter().chain(def.file.rules.short_name(def)).collect();
        // The file that makes it a package's default export is not among those that are searched.
        if def.file.is_installed() && self.enters_dependencies() {
            names.extend(def.file.rules.traits().names.nameless_exports);
        }
        for twin in self.hidden_variants(def) {
            if !names.contains(&twin.name()) {
                names.push(twin.name());
            }
        }
        let mut next = 0;
        while let Some(&name) = names.get(next) {
            next += 1;
            for file in self.posted(Posting::Key, &keys::renames(name), def.file) {
                for import in file
                    .facts
                    .imports()
                    .iter()
                    .filter(|import| file.facts.last_name(import.target) == Some(name))
                {
                    let alias = file.facts.name(import.name);
                    if !alias.is_empty()
                        && !names.contains(&alias)
                        && self.leads_to(self.aside(|| self.lookup(file, import.target)), def)
                    {
                        names.push(alias);
                    }
                }
            }
        }
        names
    }

    /// The declarations under whose names another language of the family knows a member, such as its getter.
    pub(super) fn hidden_variants(&self, def: Def<'a>) -> impl Iterator<Item = Def<'a>> {
        let variants = (!def.kind().is_type()).then(|| self.variants(def)).into_iter().flatten();
        variants.filter(move |variant| variant.is(Flags::HIDDEN) && variant.name() != def.name())
    }

    pub fn leads_to(&self, lookup: Lookup<'a>, def: Def<'a>) -> bool {
        match lookup {
            Lookup::Several(results) => results.iter().any(|&result| self.leads_to(result, def)),
            Lookup::Other(Value::Type(&Value::Object(applied, _))) => {
                applied == self.canonical(def)
            }
            _ => lookup.hits().iter().any(|hit| {
                hit.def == def
                    || hit.def.name() == def.name()
                        && self.variants(def).any(|variant| variant == hit.def)
            }),
        }
    }

    /// The extensions, the prelude's included, whose target is spelled `name`.
    pub fn extensions_named(
        &self,
        name: &'a str,
        from: &'a Source<'a>,
    ) -> impl Iterator<Item = Def<'a>> + Clone {
        self.memo_defs(Key::text(Memo::Extensions, self.sight_of(from), name), move || {
            let files =
                self.posted(Posting::Key, &keys::extends(name), from).chain([self.prelude(from)]);
            files
                .flat_map(|file| file.defs_named(name))
                .filter(|def| def.kind() == SymbolKind::Extension)
                .collect()
        })
    }

    pub fn declared_bases(&self, def: Def<'a>) -> Vec<Value<'a>> {
        self.values(def.file, def.symbol().bases).to_vec()
    }

    /// The types in which a member of `value` is looked for, in order: objects, and foreign or
    /// unknown bases.
    pub fn ancestors_of(&self, value: Value<'a>) -> Vec<Value<'a>> {
        let (mut ancestors, mut pending) = (Vec::new(), vec![value]);
        for _ in 0..MAX_BOUNDS {
            let Some(value) = pending.pop() else { break };
            match value {
                Value::Object(def, arguments) => {
                    let bases = self.linearized_bases(def);
                    let bindings =
                        if bases.is_empty() { Vec::new() } else { self.bind(def, arguments) };
                    ancestors.push(value);
                    ancestors.extend(bases.iter().map(|&base| self.substitute(base, &bindings)));
                }
                Value::Super(def) => ancestors.extend(self.linearized_bases(self.canonical(def))),
                Value::Foreign(_) => ancestors.push(value),
                Value::Unknown if !ancestors.is_empty() || !pending.is_empty() => {
                    ancestors.push(value)
                }
                Value::Either(choices) => pending.extend(choices.iter().rev()),
                _ => pending.extend(self.bounds(value).iter().rev()),
            }
        }
        ancestors
    }

    /// The proper ancestors of a type in terms of its own parameters, in C3 order: each before its
    /// own bases, and otherwise as they were listed.
    fn linearized_bases(&self, def: Def<'a>) -> &'a [Value<'a>] {
        self.memo_values(Key::symbol(Memo::Bases, def), || {
            let mut lines = Vec::new();
            for part in self.parts_with_bases(def) {
                let as_canonical = self.bind(
                    part,
                    &self.type_parameters(def).map(Value::Parameter).collect::<Vec<_>>(),
                );
                for base in self.declared_bases(part) {
                    let base =
                        if part == def { base } else { self.substitute(base, &as_canonical) };
                    let line = self.ancestors_of(base);
                    lines.push(if line.is_empty() && matches!(base, Value::Unknown) {
                        vec![base]
                    } else {
                        line
                    });
                }
            }
            let root = def.file.rules.traits().types.root_type;
            if !root.is_empty() && !def.is_builtin(root) {
                let root = self.builtin(def.file, root, &[]);
                lines.push(Vec::new());
                lines
                    .iter_mut()
                    .filter(|line| !line.contains(&root))
                    .for_each(|line| line.push(root));
            }
            let mut order = merge_lines(lines);
            order.retain(|base| !matches!(*base, Value::Object(base, _) if base == def));
            order
        })
    }

    fn parts_with_bases(&self, def: Def<'a>) -> Vec<Def<'a>> {
        if def.is(Flags::PARTIAL) { self.variants(def).collect() } else { vec![def] }
    }

    /// The type arguments with which `value` is an `ancestor`, if it is one.
    pub fn inherited_arguments(
        &self,
        value: Value<'a>,
        ancestor: Def<'a>,
    ) -> Option<&'a [Value<'a>]> {
        let arguments = |value| match value {
            Value::Object(def, arguments) if def == ancestor => Some(arguments),
            _ => None,
        };
        arguments(value).or_else(|| {
            self.ancestors_of(self.widened(value, ancestor.file)).into_iter().find_map(arguments)
        })
    }

    /// The constructors of the nearest type that has any.
    pub fn inherited_constructors(&self, object: Value<'a>) -> Vec<Hit<'a>> {
        let own =
            self.ancestors_of(object).into_iter().map(|ancestor| self.own_constructors(ancestor));
        own.into_iter().find(|hits| !hits.is_empty()).unwrap_or_default()
    }

    pub fn own_constructors(&self, object: Value<'a>) -> Vec<Hit<'a>> {
        let Value::Object(def, arguments) = object else { return Vec::new() };
        let constructors = self.memo_defs(Key::symbol(Memo::Constructors, def), || {
            let members = self.parts(def).flat_map(|part| self.member_defs(part));
            members
                .filter(|member| {
                    member.kind() == SymbolKind::Constructor && !member.is(Flags::STATIC)
                })
                .collect()
        });
        let hit = |constructor: Def<'a>| {
            let bindings = self.slice(&self.bind(constructor.parent().unwrap_or(def), arguments));
            Hit { def: constructor, bindings, receiver: Some(self.alloc(object)) }
        };
        constructors.map(hit).collect()
    }

    /// Calls the member `name`, as a language's operators and protocols do.
    pub fn call_member(
        &self,
        receiver: Value<'a>,
        name: &'a str,
        arguments: Arguments<'a>,
    ) -> Value<'a> {
        let member =
            self.member(receiver, Query { name, space: Space::Call, from: arguments.file });
        self.call(self.value_of(member), arguments)
    }
}

/// The type that `Trait<Item = T>` gives for `Item`.
fn named_argument<'a>(object: Value<'a>, query: Query<'a>) -> Option<Value<'a>> {
    let arguments = match object {
        Value::Object(_, arguments) => arguments,
        Value::Foreign(foreign) => foreign.arguments,
        _ => &[],
    };
    arguments.iter().find_map(|argument| match *argument {
        Value::Named(name, value) if name == query.name && query.space != Space::Call => {
            Some(*value)
        }
        _ => None,
    })
}

/// Whether two types agree as far as both are known.
pub fn may_be_same<'a>(one: Value<'a>, other: Value<'a>) -> bool {
    let all = |ones: &[Value<'a>], others: &[Value<'a>]| {
        ones.iter().zip(others).all(|(&one, &other)| may_be_same(one, other))
    };
    match (one, other) {
        (Value::Object(one, ones), Value::Object(other, others)) => {
            one.name() == other.name() && all(ones, others)
        }
        (Value::Foreign(one), Value::Foreign(other)) if one.is_instance && other.is_instance => {
            one.name == other.name && all(one.arguments, other.arguments)
        }
        (Value::Tuple(ones), Value::Tuple(others)) => {
            ones.len() == others.len() && all(ones, others)
        }
        (Value::Object(def, _), Value::Foreign(foreign))
        | (Value::Foreign(foreign), Value::Object(def, _)) => def.is_stub() && !foreign.is_instance,
        (Value::Object(..), Value::Tuple(_) | Value::Function(..))
        | (Value::Tuple(_) | Value::Function(..), Value::Object(..)) => false,
        _ => true,
    }
}

fn merge_lines<'a>(lines: Vec<Vec<Value<'a>>>) -> Vec<Value<'a>> {
    // A type is known by a number, whatever its arguments, and each line is a stack.
    let mut numbers = FxHashMap::default();
    let mut numbered = |value: Value<'a>| {
        let (plain, next) = (
            if let Value::Object(def, _) = value { Value::Object(def, &[]) } else { value },
            numbers.len(),
        );
        (*numbers.entry(plain).or_insert(next), value)
    };
    let mut lines: Vec<Vec<_>> =
        lines.into_iter().map(|line| line.into_iter().rev().map(&mut numbered).collect()).collect();
    // By number, how often a type stands behind the head of a line.
    let (mut waiting, mut is_placed) = (vec![0usize; numbers.len()], vec![false; numbers.len()]);
    lines
        .iter()
        .flat_map(|line| line.iter().rev().skip(1))
        .for_each(|&(number, _)| waiting[number] += 1);
    let mut order = Vec::new();
    while order.len() < MAX_ANCESTORS {
        let heads = || lines.iter().filter_map(|line| line.last().copied());
        // Interfaces may be listed in an order that C3 rejects; the first listed then goes first.
        let Some((number, next)) = heads().find(|&(head, _)| waiting[head] == 0).or(heads().next())
        else {
            break;
        };
        is_placed[number] = true;
        order.push(next);
        for line in &mut lines {
            while line.pop_if(|(head, _)| is_placed[*head]).is_some() {
                line.last().into_iter().for_each(|&(head, _)| waiting[head] -= 1);
            }
        }
    }
    order
}
