//! The result of a call, and what a call expects of its callbacks.

use super::*;
use crate::facts::{Expr, ExprId, Flags, Parameter};

/// The arguments of a call. Each is evaluated only if it is needed.
#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub file: &'a Source<'a>,
    pub exprs: &'a [ExprId],
}

impl<'a> Arguments<'a> {
    pub fn none(file: &'a Source<'a>) -> Self {
        Self { file, exprs: &[] }
    }

    /// The value of the argument at `index`, whether or not it is passed by name.
    pub fn value(self, r: &Resolver<'a>, index: usize) -> Value<'a> {
        self.exprs.get(index).map_or(Value::Unknown, |&expr| match self.file.facts.expr(expr) {
            Expr::Named { value, .. } => r.value(self.file, value),
            _ => r.value(self.file, expr),
        })
    }

    /// The value of the argument that is passed under `name`.
    pub fn named(self, r: &Resolver<'a>, name: &str) -> Option<Value<'a>> {
        (0..self.exprs.len())
            .find(|&index| self.name(index) == Some(name))
            .map(|index| self.value(r, index))
    }

    /// The name under which the argument at `index` is passed.
    pub fn name(self, index: usize) -> Option<&'a str> {
        match self.file.facts.expr(*self.exprs.get(index)?) {
            Expr::Named { name, .. } => Some(self.file.facts.name(name)),
            _ => None,
        }
    }

    pub(super) fn has_spread(self) -> bool {
        self.exprs.iter().any(|&expr| matches!(self.file.facts.expr(expr), Expr::Spread(_)))
    }

    /// Matches them with the parameters of `callee`, by order and by name.
    pub(super) fn pair_with(self, callee: Hit<'a>) -> Pairing<'a> {
        let passing = |index| self.name(index).map_or(Passing::InOrder, Passing::Named);
        Pairing::new(callee, (0..self.exprs.len()).map(passing))
    }
}

impl<'a> Hit<'a> {
    /// The parameter that takes the object before the dot, if this call has both.
    pub(super) fn bound_receiver(self) -> Option<(&'a Parameter, Value<'a>)> {
        let parameter = self
            .def
            .parameters()
            .first()
            .filter(|parameter| parameter.flags.has(Flags::RECEIVER))?;
        self.receiver
            .filter(|receiver| !matches!(receiver, Value::Type(_)))
            .map(|receiver| (parameter, *receiver))
    }

    /// The parameters that arguments in parentheses go to.
    pub fn passed_parameters(self) -> &'a [Parameter] {
        &self.def.parameters()[usize::from(self.bound_receiver().is_some())..]
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn call_expression(
        &self,
        file: &'a Source<'a>,
        callee: ExprId,
        arguments: Arguments<'a>,
    ) -> Value<'a> {
        self.call(self.callee(file, callee, arguments), arguments)
    }

    /// The value of a callee, with the language's further overloads if its own do not fit.
    pub(super) fn callee(
        &self,
        file: &'a Source<'a>,
        expr: ExprId,
        arguments: Arguments<'a>,
    ) -> Value<'a> {
        let callee = self.value(file, expr);
        let Value::Callable(hits, explicit) = callee else { return callee };
        let calls = &file.rules.traits().calls;
        if !calls.has_overloads || calls.chooses_overloads {
            return callee;
        }

        if let Some(only) = self.by_first_argument(hits, explicit, arguments) {
            return Value::Callable(self.slice(&[only]), explicit);
        }
        match hits[0].receiver.filter(|_| self.select(hits, explicit, arguments).is_empty()) {
            Some(&receiver) => {
                let query = Query {
                    name: hits[0].def.name(),
                    space: crate::facts::Space::Call,
                    from: file,
                };
                let further = file.rules.further_overloads(self, receiver, query);
                if further.is_empty() {
                    callee
                } else {
                    Value::Callable(self.slice(&further), explicit)
                }
            }
            None => callee,
        }
    }

    pub fn call(&self, callee: Value<'a>, arguments: Arguments<'a>) -> Value<'a> {
        let from = arguments.file;
        self.map_choices(callee, |callee| {
            from.rules.call(self, callee, arguments).unwrap_or_else(|| match callee {
                Value::Callable(hits, explicit) => {
                    match self.call_declared(hits, explicit, arguments) {
                        Value::Unknown if hits[0].def.file.is_installed() => {
                            self.foreign_result(hits[0].receiver.copied(), arguments)
                        }
                        result => result,
                    }
                }
                Value::Type(_) => self.construct(callee, arguments),
                Value::Function(_, result) => *result,
                Value::Foreign(_) => self.foreign_result(Some(callee), arguments),
                _ => match self.function_inside(callee, from) {
                    Some(Value::Callable(hits, explicit)) => {
                        self.call_declared(hits, explicit, arguments)
                    }
                    Some(Value::Function(_, result)) => *result,
                    _ => Value::Unknown,
                },
            })
        })
    }

    /// What outside code returns where nothing says. In a dynamic language it may find our types by itself.
    fn foreign_result(&self, owner: Option<Value<'a>>, arguments: Arguments<'a>) -> Value<'a> {
        let given = (0..arguments.exprs.len()).map(|index| arguments.value(self, index));
        if arguments.file.rules.traits().is_dynamic
            || owner.into_iter().chain(given).any(Value::may_hold_our_types)
        {
            Value::Unknown
        } else {
            self.foreign("")
        }
    }

    fn call_declared(
        &self,
        hits: &'a [Hit<'a>],
        explicit: &'a [Value<'a>],
        arguments: Arguments<'a>,
    ) -> Value<'a> {
        let chosen = self.plausible(hits, explicit, arguments);
        let mut results = chosen.iter().map(|&hit| {
            let declared = self.held_by(Hit { bindings: &[], ..hit });
            if mentions_parameters(declared) {
                self.substitute(declared, &self.infer_arguments(hit, explicit, arguments))
            } else {
                declared
            }
        });
        let first = results.next().unwrap_or(Value::Unknown);
        // Where overloads are signatures of one function, the first that fits is the language's rule.
        if !arguments.file.rules.traits().calls.has_overloads || results.all(|other| other == first)
        {
            first
        } else {
            Value::Unknown
        }
    }

    /// The overloads that fit, or all of them if none does.
    fn plausible(
        &self,
        hits: &'a [Hit<'a>],
        explicit: &'a [Value<'a>],
        arguments: Arguments<'a>,
    ) -> Vec<Hit<'a>> {
        let chosen =
            if hits.len() > 1 { self.select(hits, explicit, arguments) } else { Vec::new() };
        if chosen.is_empty() { hits.to_vec() } else { chosen }
    }

    /// What the callee's type parameters stand for in this call.
    pub(super) fn infer_arguments(
        &self,
        hit: Hit<'a>,
        explicit: &[Value<'a>],
        arguments: Arguments<'a>,
    ) -> Vec<(Def<'a>, Value<'a>)> {
        let (file, mut bindings) = (hit.def.file, hit.bindings.to_vec());
        bindings.extend(hit.def.type_parameters().zip(explicit.iter().copied()));
        if let Some((parameter, receiver)) = hit.bound_receiver() {
            self.unify(self.value(file, parameter.value), receiver, &mut bindings, arguments.file);
        }
        for (index, parameter) in arguments.pair_with(hit).takers().enumerate() {
            let pattern =
                parameter.map_or(Value::Unknown, |parameter| self.value(file, parameter.value));
            if mentions_parameters(pattern) {
                self.unify(pattern, arguments.value(self, index), &mut bindings, arguments.file);
            }
        }
        // The context may decide what the arguments did not, so a free parameter must not rule out an overload.
        if file.rules.traits().calls.has_overloads {
            let unbounded = hit
                .def
                .type_parameters()
                .filter(|def| file.facts.list(def.symbol().bases).is_empty());
            bindings.extend(unbounded.map(|parameter| (parameter, Value::Unknown)));
        }
        bindings
    }

    pub fn construct(&self, class: Value<'a>, arguments: Arguments<'a>) -> Value<'a> {
        self.map_choices(class, |class| match class {
            Value::Type(&Value::Object(def, [])) if self.type_parameters(def).next().is_some() => {
                let constructors =
                    self.slice(&def.file.rules.constructors(self, Value::Object(def, &[])));
                let Some(&constructor) = self.plausible(constructors, &[], arguments).first()
                else {
                    return Value::Object(def, &[]);
                };
                let bindings = self.infer_arguments(constructor, &[], arguments);
                self.substitute(self.generic_object(def), &bindings)
            }
            Value::Type(_) | Value::Foreign(_) => self.instance(class),
            _ => arguments.file.rules.construct(self, class, arguments),
        })
    }

    /// What a call expects as its argument at `index`.
    pub(super) fn expected(&self, file: &'a Source<'a>, call: ExprId, index: usize) -> Value<'a> {
        let (Expr::Call { callee, arguments } | Expr::Construct { class: callee, arguments }) =
            file.facts.expr(call)
        else {
            return Value::Unknown;
        };
        let arguments = Arguments { file, exprs: file.facts.list(arguments) };
        self.map_choices(self.callee(file, callee, arguments), |callee| {
            let (hits, explicit) = match self.function_inside(callee, file) {
                _ if matches!(callee, Value::Type(_)) => {
                    (self.slice(&file.rules.constructors(self, self.instance(callee))), &[][..])
                }
                Some(Value::Callable(hits, explicit)) => (hits, explicit),
                Some(Value::Function(parameters, _)) => return nth(parameters, index),
                _ => return Value::Unknown,
            };
            let expected = self.plausible(hits, explicit, arguments).into_iter().find_map(|hit| {
                let parameter = arguments.pair_with(hit).taker(index)?;
                let (declared, bindings) = (
                    self.value(hit.def.file, parameter.value),
                    self.infer_arguments(hit, explicit, arguments),
                );
                // For `F: Fn(T)`, the bound is what a closure learns from; `F` is only the closure itself.
                let is_own =
                    matches!(declared, Value::Parameter(def) if def.parent() == Some(hit.def));
                let declared = if is_own && !self.bounds(declared).is_empty() {
                    Value::Both(self.bounds(declared))
                } else {
                    declared
                };
                Some(self.substitute(declared, &bindings))
            });
            expected.unwrap_or(Value::Unknown)
        })
    }

    /// The `Callable` or `Function` that runs when `value` is called.
    fn function_inside(&self, value: Value<'a>, from: &'a Source<'a>) -> Option<Value<'a>> {
        let is_function =
            |value: &Value<'a>| matches!(value, Value::Callable(..) | Value::Function(..));
        let direct = |value: Value<'a>| match value {
            Value::Object(..) => Some(self.value_of(from.rules.call_signatures(self, value, from)))
                .filter(is_function),
            _ => Some(value).filter(is_function),
        };
        let through_bounds = |value: Value<'a>| {
            self.bounds(value).iter().flat_map(Value::choices).find_map(|&bound| {
                direct(bound).or_else(|| self.bounds(bound).iter().copied().find_map(direct))
            })
        };
        value.choices().iter().find_map(|&choice| direct(choice).or_else(|| through_bounds(choice)))
    }

    /// The parameters and the result of anything that can be called.
    pub fn signature(
        &self,
        value: Value<'a>,
        from: &'a Source<'a>,
    ) -> Option<(&'a [Value<'a>], Value<'a>)> {
        if let Value::Type(instance) = value {
            return Some((&[], *instance));
        }
        match self.function_inside(value, from)? {
            Value::Function(parameters, result) => Some((parameters, *result)),
            Value::Callable([hit, ..], _) => {
                let parameters = hit
                    .passed_parameters()
                    .iter()
                    .map(|parameter| self.parameter_type(*hit, parameter));
                Some((self.collect(parameters), self.held_by(*hit)))
            }
            _ => None,
        }
    }

    pub fn parameter_type(&self, callee: Hit<'a>, parameter: &Parameter) -> Value<'a> {
        self.substitute(self.value(callee.def.file, parameter.value), callee.bindings)
    }
}

pub(super) fn mentions_parameters(value: Value<'_>) -> bool {
    let any = |values: &[Value<'_>]| values.iter().any(|&value| mentions_parameters(value));
    match value {
        Value::Parameter(_) | Value::Projection(..) => true,
        Value::Foreign(foreign) => any(foreign.arguments),
        Value::Object(_, parts)
        | Value::Tuple(parts)
        | Value::Either(parts)
        | Value::Both(parts) => any(parts),
        Value::Type(inner) | Value::Named(_, inner) => mentions_parameters(*inner),
        Value::Function(parameters, result) => any(parameters) || mentions_parameters(*result),
        _ => false,
    }
}
