//! Type parameters: giving them arguments, inferring those, and putting them in.
//!
//! A declared type is evaluated once, in terms of its parameters, and arguments are substituted
//! afterwards. A parameter that nothing binds stays as it is, and answers with its bounds.

use super::*;
use crate::facts::{ExprId, Space, SymbolKind};

/// How many parts of a value one substitution or unification looks at. Recursive generics can
/// double a type's size at each step.
const MAX_STEPS: u32 = 400;

/// Projections can lead to each other without end.
const MAX_PROJECTION_NESTING: usize = 6;

impl<'a> Resolver<'a> {
    pub(super) fn apply(
        &self,
        file: &'a Source<'a>,
        generic: ExprId,
        arguments: &'a [Value<'a>],
    ) -> Value<'a> {
        match self.lookup(file, generic) {
            Lookup::Missing => self.with_arguments(self.value(file, generic), arguments),
            Lookup::Several(results) => {
                self.either(results.iter().map(|&found| self.apply_to_found(found, arguments)))
            }
            found => self.apply_to_found(found, arguments),
        }
    }

    fn apply_to_found(&self, found: Lookup<'a>, arguments: &'a [Value<'a>]) -> Value<'a> {
        // Types of one name may differ in the number of their parameters.
        let hits = found.hits();
        let hit = hits
            .iter()
            .find(|hit| hit.def.symbol().type_parameters.len.index() == arguments.len())
            .or(hits.first());
        match hit {
            Some(&hit) => self.apply_to_symbol(hit, arguments, found),
            None => self.with_arguments(self.value_of(found), arguments),
        }
    }

    fn apply_to_symbol(
        &self,
        hit: Hit<'a>,
        arguments: &'a [Value<'a>],
        found: Lookup<'a>,
    ) -> Value<'a> {
        let def = hit.def;
        def.file.rules.apply(self, def, arguments).unwrap_or_else(|| match def.kind() {
            SymbolKind::TypeAlias => self.substitute(
                self.value_of(Lookup::Symbols(self.slice(&[hit]))),
                &self.bind(def, arguments),
            ),
            kind if kind.is_nominal() => {
                self.type_of(Value::Object(self.canonical(def), arguments))
            }
            _ => self.with_arguments(self.value_of(found), arguments),
        })
    }

    /// A generic value with its type arguments.
    pub fn with_arguments(&self, generic: Value<'a>, arguments: &'a [Value<'a>]) -> Value<'a> {
        self.map_choices(generic, |generic| match generic {
            Value::Type(&Value::Object(def, [])) => self.type_of(Value::Object(def, arguments)),
            Value::Callable(hits, _) => Value::Callable(hits, arguments),
            Value::Foreign(foreign) => {
                Value::Foreign(self.alloc(Foreign { arguments, ..*foreign }))
            }
            _ => generic,
        })
    }

    pub fn type_parameters(&self, def: Def<'a>) -> impl Iterator<Item = Def<'a>> + Clone {
        self.memo_defs(Key::symbol(Memo::TypeParameters, def), move || {
            def.file.rules.type_parameters(self, def)
        })
    }

    /// An object of a type, as its own members see it.
    pub fn generic_object(&self, def: Def<'a>) -> Value<'a> {
        let parameters: Vec<_> = self.type_parameters(def).map(Value::Parameter).collect();
        Value::Object(def, self.slice(&parameters))
    }

    /// Pairs the type parameters of `def` with their arguments, or with their defaults.
    pub fn bind(&self, def: Def<'a>, arguments: &[Value<'a>]) -> Vec<(Def<'a>, Value<'a>)> {
        let mut given =
            arguments.iter().copied().filter(|argument| !matches!(argument, Value::Named(..)));
        let mut bindings = Vec::new();
        for parameter in self.type_parameters(def) {
            let default = || {
                let has_default =
                    parameter.kind() == SymbolKind::TypeParameter && !arguments.is_empty();
                has_default.then(|| {
                    self.substitute(self.value(parameter.file, parameter.symbol().value), &bindings)
                        .known()
                })?
            };
            if let Some(argument) = given.next().or_else(default) {
                bindings.push((parameter, argument));
            }
        }
        bindings
    }

    pub fn substitute(&self, value: Value<'a>, bindings: &[(Def<'a>, Value<'a>)]) -> Value<'a> {
        if bindings.is_empty() {
            value
        } else {
            Substitution { r: self, bindings, steps_left: MAX_STEPS }.value(value)
        }
    }

    /// The associated type that `declared` stands for in `owner`.
    pub fn project(&self, owner: Value<'a>, declared: Def<'a>) -> Value<'a> {
        let nesting = std::iter::successors(Some(owner), |owner| {
            if let Value::Projection(inner, _) = owner { Some(**inner) } else { None }
        });
        if nesting.count() > MAX_PROJECTION_NESTING {
            return Value::Unknown;
        }
        self.memo_value(Key::Projection(self.alloc(owner), declared), || {
            let query = Query { name: declared.name(), space: Space::Type, from: declared.file };
            self.instance(self.value_of(self.member(self.type_of(owner), query)))
        })
    }

    /// Binds the parameters in `pattern` that are still free to the matching parts of `actual`.
    pub fn unify(
        &self,
        pattern: Value<'a>,
        actual: Value<'a>,
        bindings: &mut Vec<(Def<'a>, Value<'a>)>,
        from: &'a Source<'a>,
    ) {
        Unification { r: self, bindings, from, steps_left: MAX_STEPS }.value(pattern, actual);
    }

    /// The declared bounds of a type parameter, or else the type that all inherit from.
    pub fn bounds_or_root(&self, parameter: Def<'a>) -> Vec<Value<'a>> {
        let (bounds, file) = (self.declared_bases(parameter), parameter.file);
        // A stub's parameter is free where inference failed, and may then stand for anything.
        if bounds.is_empty() && !parameter.is_stub() {
            vec![self.builtin(file, file.rules.traits().types.root_type, &[])]
        } else {
            bounds
        }
    }

    /// The types that a value of a type parameter or a projection is known to have.
    pub fn bounds(&self, value: Value<'a>) -> &'a [Value<'a>] {
        let declared = |def: Def<'a>| {
            self.memo_values(Key::symbol(Memo::Bounds, def), || {
                if def.kind().is_nominal() {
                    vec![self.generic_object(def)]
                } else {
                    def.file.rules.bounds(self, def)
                }
            })
        };
        match value {
            Value::Parameter(def) | Value::Projection(_, def) => declared(def),
            Value::Both(parts) => parts,
            _ => &[],
        }
    }
}

struct Substitution<'r, 'a> {
    r: &'r Resolver<'a>,
    bindings: &'r [(Def<'a>, Value<'a>)],
    steps_left: u32,
}

impl<'a> Substitution<'_, 'a> {
    fn value(&mut self, value: Value<'a>) -> Value<'a> {
        let r = self.r;
        let Some(left) = self.steps_left.checked_sub(1) else { return Value::Unknown };
        self.steps_left = left;
        match value {
            Value::Parameter(def) => match self.bindings.iter().find(|(bound, _)| *bound == def) {
                Some(&(_, argument)) => {
                    // The argument counts too, or a chain of calls could double a type at each link.
                    let mut measure =
                        Substitution { r, bindings: &[], steps_left: self.steps_left };
                    let argument =
                        if is_flat(argument) { argument } else { measure.value(argument) };
                    self.steps_left = measure.steps_left;
                    argument
                }
                None => value,
            },
            Value::Projection(owner, declared) => match self.value(*owner) {
                same if same == *owner => value,
                owner => r.project(owner, declared),
            },
            Value::Foreign(foreign) if !foreign.arguments.is_empty() => Value::Foreign(
                r.alloc(Foreign { arguments: self.all(foreign.arguments), ..*foreign }),
            ),
            Value::Type(inner) => r.type_of(self.value(*inner)),
            Value::Object(def, arguments) => Value::Object(def, self.all(arguments)),
            Value::Function(parameters, result) => {
                Value::Function(self.all(parameters), r.alloc(self.value(*result)))
            }
            Value::Tuple(parts) => Value::Tuple(self.all(parts)),
            Value::Either(choices) => r.either(self.all(choices).iter().copied()),
            Value::Both(parts) => Value::Both(self.all(parts)),
            Value::Named(name, inner) => Value::Named(name, r.alloc(self.value(*inner))),
            _ => value,
        }
    }

    fn all(&mut self, values: &'a [Value<'a>]) -> &'a [Value<'a>] {
        self.r.collect(values.iter().map(|&value| self.value(value)))
    }
}

fn is_flat(value: Value<'_>) -> bool {
    matches!(value, Value::Object(_, []) | Value::Parameter(_) | Value::Unknown)
}

struct Unification<'r, 'a> {
    r: &'r Resolver<'a>,
    bindings: &'r mut Vec<(Def<'a>, Value<'a>)>,
    from: &'a Source<'a>,
    steps_left: u32,
}

impl<'a> Unification<'_, 'a> {
    fn value(&mut self, pattern: Value<'a>, actual: Value<'a>) {
        let r = self.r;
        if self.steps_left == 0 || matches!(actual, Value::Unknown | Value::Nothing) {
            return;
        }
        self.steps_left -= 1;
        match (pattern, actual) {
            (Value::Parameter(def), _) => self.parameter(def, actual),

            (Value::Either(patterns), _) => self.union(patterns, actual),
            (Value::Both(patterns), _) => {
                patterns.iter().for_each(|&pattern| self.value(pattern, actual))
            }
            (_, Value::Either(choices)) => {
                choices.iter().for_each(|&choice| self.value(pattern, choice))
            }

            (Value::Type(pattern), _) => self.value(*pattern, r.instance(actual)),
            (Value::Tuple(patterns), Value::Tuple(parts)) => self.all(patterns, parts),
            (Value::Foreign(pattern), Value::Foreign(actual)) => {
                self.all(pattern.arguments, actual.arguments)
            }
            (Value::Function(parameters, result), _) => {
                if let Some((actual_parameters, actual_result)) = r.signature(actual, self.from) {
                    self.value(*result, actual_result);
                    self.all(parameters, actual_parameters);
                }
            }

            (Value::Object(_, []), _) => {}
            // A closure is passed as an object whose type has one method.
            (Value::Object(..), Value::Function(..) | Value::Callable(..)) => {
                if let Some((parameters, result)) = r.signature(pattern, self.from) {
                    self.value(Value::Function(parameters, r.alloc(result)), actual);
                }
            }
            (Value::Object(def, patterns), _) => self.object(def, patterns, actual),
            _ => {}
        }
    }

    /// `T | Promise<T>` takes `T` from a promise before it takes the promise for `T`.
    fn union(&mut self, patterns: &[Value<'a>], actual: Value<'a>) {
        let is_bare = |pattern: &&Value<'a>| matches!(pattern, Value::Parameter(_));
        let before = self.bindings.len();
        for &shaped in patterns.iter().filter(|pattern| !is_bare(pattern)) {
            self.value(shaped, actual);
        }

        if self.bindings.len() == before
            && let Some(&bare) = patterns.iter().find(is_bare)
        {
            self.value(bare, actual);
        }
    }

    fn object(&mut self, class: Def<'a>, patterns: &[Value<'a>], actual: Value<'a>) {
        let (r, from) = (self.r, self.from);
        let mut positional = patterns.to_vec();
        positional.retain(|pattern| !matches!(pattern, Value::Named(..)));
        if !positional.is_empty() {
            self.all(&positional, from.rules.upcast(r, actual, class).unwrap_or(&[]));
        }

        // `Item = T` takes `T` from the associated type of that name.
        for &pattern in patterns {
            let Value::Named(name, pattern) = pattern else { continue };
            let associated = r.member(r.type_of(actual), Query { name, space: Space::Type, from });
            self.value(*pattern, r.instance(r.value_of(associated)));
        }
    }

    fn parameter(&mut self, def: Def<'a>, actual: Value<'a>) {
        let actual = self.r.widened(actual, self.from);
        match self.bindings.iter_mut().find(|(bound, _)| *bound == def) {
            Some((_, argument @ Value::Unknown)) => *argument = actual,
            Some(_) => return,
            None => self.bindings.push((def, actual)),
        }
        // `F: Fn(A) -> B` learns `B` from the closure that `F` turned out to be.
        if !def.kind().is_nominal() {
            self.r
                .bounds(Value::Parameter(def))
                .iter()
                .for_each(|&bound| self.value(bound, actual));
        }
    }

    fn all(&mut self, patterns: &[Value<'a>], actuals: &[Value<'a>]) {
        patterns.iter().zip(actuals).for_each(|(&pattern, &actual)| self.value(pattern, actual));
    }
}
