//! From an expression to its value.

use super::*;
use crate::facts::{Expr, ExprId, Flags, ListId, Posting, Space, Symbol, SymbolKind, keys};

/// A union of more alternatives than this says nothing useful about its members.
const MAX_CHOICES: usize = 32;

/// Values share their parts, so each line of `b = (a, a)` can double the cost of comparing one.
const MAX_PARTS: u32 = 10_000;

impl<'a> Resolver<'a> {
    pub fn value(&self, file: &'a Source<'a>, expr: ExprId) -> Value<'a> {
        match file.facts.expr(expr) {
            Expr::Unknown => Value::Unknown,
            Expr::Text(text) => Value::Text(file.facts.name(text)),
            _ => self.memo_value(Key::Value(file, expr), || {
                let (value, mut left) = (self.evaluate(file, expr), MAX_PARTS);
                if value.fits_within(&mut left) { value } else { Value::Unknown }
            }),
        }
    }

    pub fn values(&self, file: &'a Source<'a>, list: ListId) -> &'a [Value<'a>] {
        self.collect(file.facts.list(list).iter().map(|&item| self.value(file, item)))
    }

    fn evaluate(&self, file: &'a Source<'a>, id: ExprId) -> Value<'a> {
        let value = |expr| self.value(file, expr);
        let arguments = |list| Arguments { file, exprs: file.facts.list(list) };
        match file.facts.expr(id) {
            Expr::Unknown | Expr::Text(_) => value(id),
            Expr::Spread(_) => Value::Unknown,

            // Names.
            Expr::Name { name, space, .. } => match self.lookup(file, id) {
                Lookup::Missing => {
                    let query = Query { name: file.facts.name(name), space, from: file };
                    file.rules.unbound(self, query)
                }
                found => self.value_of(found),
            },
            Expr::Builtin(name) => match self.lookup(file, id) {
                Lookup::Missing => self.foreign(file.facts.name(name)),
                found => self.value_of(found),
            },
            Expr::Member { .. } | Expr::Symbol(_) | Expr::Request { .. } | Expr::Dispatch(_) => {
                self.value_of(self.lookup(file, id))
            }
            Expr::Module { specifier } => file.rules.module(self, file, file.facts.name(specifier)),
            Expr::This(owner) => self.this(file.def(owner)),
            Expr::Super(owner) => Value::Super(file.def(owner)),

            // Types and calls.
            Expr::Instance(of) => self.instance(value(of)),
            Expr::TypeOf(of) => self.type_of(value(of)),
            Expr::Apply { generic, arguments } => {
                self.apply(file, generic, self.values(file, arguments))
            }
            Expr::Call { callee, arguments: list } => {
                self.call_expression(file, callee, arguments(list))
            }
            Expr::Construct { class, arguments: list } => {
                self.construct(value(class), arguments(list))
            }

            // Values that are made of others.
            Expr::Named { name, value: inner } => {
                Value::Named(file.facts.name(name), self.alloc(value(inner)))
            }
            Expr::Tuple(items) => Value::Tuple(self.values(file, items)),
            Expr::Nth { of, index } => self.map_choices(value(of), |whole| match whole {
                Value::Tuple(parts) => nth(parts, index.index()),
                _ => file.rules.element(self, whole, file),
            }),
            Expr::Either(choices) => self.union(file, self.values(file, choices)),
            // What we cannot follow of a dependency's type is no type of ours.
            Expr::Both(parts) if file.is_installed() => {
                let foreign = || self.instance(self.foreign(""));
                let parts =
                    self.values(file, parts).iter().map(|it| it.known().unwrap_or_else(foreign));
                Value::Both(self.collect(parts))
            }
            Expr::Both(parts) => Value::Both(self.values(file, parts)),
            Expr::Function { parameters, result } => {
                Value::Function(self.values(file, parameters), self.alloc(value(result)))
            }

            // What the context of an expression tells of it.
            Expr::Expected { call, index } => self.expected(file, call, index.index()),
            Expr::ParameterOf { function, index } => {
                self.infer();
                self.signature(value(function), file)
                    .map_or(Value::Unknown, |(parameters, _)| nth(parameters, index.index()))
            }
            Expr::Narrowed { value: wide, to } => {
                self.narrowed(self.aside(|| value(wide)), value(to))
            }
            Expr::Assigned { declared, value: assigned } => {
                self.assigned(value(declared), || value(assigned))
            }
            Expr::Noted { value: inner, .. } => value(inner),
            Expr::Inferred(inner) => {
                self.infer();
                value(inner)
            }

            Expr::Operation { operator, operands } => {
                let operands = file.facts.list(operands);
                file.rules.operate(self, Operation { operator, file, operands })
            }
        }
    }

    /// Any one of `choices`, as an expression of `file` lists them.
    fn union(&self, file: &'a Source<'a>, choices: &[Value<'a>]) -> Value<'a> {
        // A library's function that gives one of its own objects on one path gives the like on the others.
        let is_of_library =
            |choice: &Value<'a>| matches!(choice, Value::Object(def, _) if def.file.is_installed());
        // A fallback such as `stream or Buffer()` does not show that the unknown value is foreign too.
        let is_open = file.rules.traits().is_dynamic
            && choices.contains(&Value::Unknown)
            && !(file.is_installed() && choices.iter().any(is_of_library))
            && choices.iter().all(|&it| it == Value::Unknown || !it.may_hold_our_types());

        if is_open { Value::Unknown } else { self.either(choices.iter().copied()) }
    }

    /// The value of a name that was looked up.
    pub fn value_of(&self, lookup: Lookup<'a>) -> Value<'a> {
        match lookup {
            Lookup::Missing | Lookup::Unknown => Value::Unknown,
            Lookup::Other(value) => value,
            Lookup::Several(results) => {
                self.either(results.iter().map(|&result| self.value_of(result)))
            }
            Lookup::Symbols(hits) => {
                // A declaration in the type's body says more than an assignment somewhere in a method.
                let hit = *hits
                    .iter()
                    .min_by_key(|hit| hit.def.is(Flags::ASSIGNED) && hit.def.is(Flags::INFERRED))
                    .expect("`Symbols` is never empty");
                let value = match hit.def.file.rules.symbol_value(self, hit) {
                    Some(value) => value,
                    None if hit.def.kind().is_callable() => Value::Callable(hits, &[]),
                    None => self.symbol_value(hit),
                };
                if value != Value::Unknown || !hit.def.file.is_installed() {
                    return value;
                }

                // It is then as foreign as it would be if nothing were installed.
                let owner = hit.receiver.copied().unwrap_or(Value::Nothing);
                self.value_of(self.foreign_member(owner, hit.def.name()))
            }
        }
    }

    fn symbol_value(&self, hit: Hit<'a>) -> Value<'a> {
        let def = hit.def;
        match def.kind() {
            kind if kind.is_nominal() => self.type_of(Value::Object(self.canonical(def), &[])),
            SymbolKind::TypeParameter => self.type_of(Value::Parameter(def)),
            SymbolKind::TypeAlias => self.type_of(match hit.receiver {
                Some(&receiver) if def.is(Flags::BODILESS) => {
                    Value::Projection(self.alloc(self.instance_or_same(receiver)), def)
                }
                _ => self.held_by(hit),
            }),
            SymbolKind::Module => {
                def.members().map_or(Value::Unknown, |place| Value::Module(Module::Frame(place)))
            }
            _ => self.held_by(hit),
        }
    }

    /// What a variable holds, a function returns or an alias stands for.
    pub fn held_by(&self, hit: Hit<'a>) -> Value<'a> {
        if hit.def.is(Flags::INFERRED) {
            self.infer();
        }
        self.substitute(self.value(hit.def.file, hit.def.symbol().value), hit.bindings)
    }

    /// The one declaration that stands for all the parts of a type.
    pub fn canonical(&self, def: Def<'a>) -> Def<'a> {
        if def.is(Flags::PARTIAL) { self.variants(def).next().unwrap_or(def) } else { def }
    }

    pub fn variants(&self, def: Def<'a>) -> impl Iterator<Item = Def<'a>> + Clone {
        self.variant_list(def).iter().map(|hit| hit.def)
    }

    pub(super) fn variant_list(&self, def: Def<'a>) -> &'a [Hit<'a>] {
        let listed = |defs: Vec<Def<'a>>| self.symbols(defs.into_iter().map(Hit::from));
        let found = self.memo(Key::symbol(Memo::Variants, def), || {
            self.aside(|| match def.kind() {
                SymbolKind::Route | SymbolKind::Test => listed(vec![def]),
                _ if def.symbol().is_named_channel() => listed(self.same_channels(def)),
                _ if def.file.facts.is_posted(Posting::Key, keys::GENERATES) => {
                    listed(self.with_generated(def))
                }
                _ if let Some(shared) = self.variants_of_first(def) => Lookup::Symbols(shared),
                _ => listed(def.file.rules.variants(self, def)),
            })
        });
        found.hits()
    }

    /// Those of its first namesake in the scope, if it is among them. So all signatures of a function share one list.
    fn variants_of_first(&self, def: Def<'a>) -> Option<&'a [Hit<'a>]> {
        // An overload may go with two others that do not go with each other.
        if def.file.rules.traits().calls.has_overloads || def.symbol().frame.some().is_none() {
            return None;
        }

        let first = self.defined_as(def.place(), def.symbol().name, Space::Any).next();
        let first = first.filter(|first| first.id < def.id && first.kind() == def.kind())?;
        let (variants, order) = (self.variant_list(first), |it: Def<'a>| (it.file.path, it.id));
        variants.binary_search_by_key(&order(def), |hit| order(hit.def)).is_ok().then_some(variants)
    }

    /// The variants of the listed symbol at this position, and then all that is generated from it.
    fn with_generated(&self, def: Def<'a>) -> Vec<Def<'a>> {
        let position = |symbol: &Symbol| (symbol.name_line, symbol.name_column);
        let here =
            def.file.facts.symbols().filter(|(_, it)| position(it) == position(def.symbol()));
        let (generated, others): (Vec<_>, Vec<_>) =
            here.map(|(id, _)| def.file.def(id)).partition(|it| it.is(Flags::GENERATED));

        let listed = others.into_iter().find(|it| it.symbol().is_listed());
        let original = listed.filter(|_| def.is(Flags::GENERATED)).unwrap_or(def);
        let mut variants = original.file.rules.variants(self, original);
        variants.retain(|variant| !variant.is(Flags::GENERATED));
        variants.extend(generated);
        variants
    }

    /// The receiver inside the members of a type or an extension.
    pub fn this(&self, owner: Def<'a>) -> Value<'a> {
        match owner.kind() {
            SymbolKind::Extension => self.value(owner.file, owner.symbol().value),
            _ => Value::Parameter(self.canonical(owner)),
        }
    }

    pub fn type_of(&self, value: Value<'a>) -> Value<'a> {
        self.map_choices(value, |value| Value::Type(self.alloc(value)))
    }

    /// Some value of the type that `value` is.
    pub fn instance(&self, value: Value<'a>) -> Value<'a> {
        self.map_choices(value, |value| match value {
            Value::Type(instance) => *instance,
            Value::Foreign(foreign) => {
                Value::Foreign(self.alloc(Foreign { is_instance: true, ..*foreign }))
            }
            Value::Tuple(types) => self.either(types.iter().map(|&each| self.instance(each))),
            _ => Value::Unknown,
        })
    }

    /// The object for which a receiver stands, whether it was the object or its type.
    pub fn instance_or_same(&self, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Type(instance) => *instance,
            _ => value,
        }
    }

    pub fn foreign(&self, name: &'a str) -> Value<'a> {
        Value::Foreign(self.alloc(Foreign { name, arguments: &[], is_instance: false }))
    }

    /// An object of one of the prelude's types.
    pub fn builtin(
        &self,
        from: &'a Source<'a>,
        name: &'a str,
        arguments: &[Value<'a>],
    ) -> Value<'a> {
        let hits = self.builtin_types(from, name).hits();
        let takes_them =
            |hit: &&Hit<'a>| hit.def.symbol().type_parameters.len.index() == arguments.len();
        match hits.iter().find(takes_them).or(hits.first()) {
            Some(hit) => Value::Object(hit.def, self.slice(arguments)),
            None => self.instance(self.foreign(name)),
        }
    }

    /// A union. An unknown alternative is left out, which makes the rest an inference.
    pub fn either(&self, values: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        let (mut choices, mut has_unknown) = (Vec::new(), false);
        for value in values {
            for &choice in value.choices() {
                match choice {
                    Value::Nothing => {}
                    Value::Unknown => has_unknown = true,
                    _ if choices.len() > MAX_CHOICES || choices.contains(&choice) => {}
                    _ => choices.push(choice),
                }
            }
        }
        if has_unknown {
            self.leave_out();
        }
        match choices[..] {
            [] if has_unknown => Value::Unknown,
            [] => Value::Nothing,
            [only] => only,
            _ if choices.len() > MAX_CHOICES
                && !choices.iter().all(|choice| matches!(choice, Value::Text(_))) =>
            {
                Value::Unknown
            }
            _ => Value::Either(self.slice(&choices)),
        }
    }

    /// Applies `each` to the alternatives of a value that has any.
    pub fn map_choices(
        &self,
        value: Value<'a>,
        each: impl Fn(Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        match value {
            Value::Unknown | Value::Nothing => value,
            Value::Either(choices) => self.either(choices.iter().map(|&choice| each(choice))),
            _ => each(value),
        }
    }

    /// A test for a type keeps what was already known to be that type, since it may say more.
    fn narrowed(&self, wide: Value<'a>, to: Value<'a>) -> Value<'a> {
        self.map_choices(to, |to| match to {
            Value::Object(tested, _) => {
                let fitting: Vec<_> = wide
                    .choices()
                    .iter()
                    .copied()
                    .filter(|&choice| self.inherited_arguments(choice, tested).is_some())
                    .collect();
                if fitting.is_empty() { to } else { self.either(fitting) }
            }
            _ => to,
        })
    }

    /// An assignment picks among the alternatives of a declared union.
    fn assigned(&self, declared: Value<'a>, value: impl FnOnce() -> Value<'a>) -> Value<'a> {
        let Value::Either(choices) = declared else { return declared };
        let value = value();
        let holds = |choice: &Value<'a>| match *choice {
            Value::Object(def, _) => {
                value.choices().iter().any(|&value| self.inherited_arguments(value, def).is_some())
            }
            _ => false,
        };
        let fitting: Vec<_> = choices.iter().copied().filter(holds).collect();
        if fitting.is_empty() { declared } else { self.either(fitting) }
    }
}
