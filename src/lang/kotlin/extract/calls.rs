//! Names, members, calls and lambdas, each written with the receivers that are implicit where it stands.
//!
//! A use is an operation `Read`, `Write`, `Call`, `GenericCall` or `Reference`. Its operands are the name,
//! the implicit receivers from the innermost out, the explicit receiver, the arguments, and a local of the
//! same name. An empty tuple stands for one that is absent.

use super::statements::uncast;
use super::*;
use crate::facts::{Expr, Role, Space};
use crate::lang::common::extractor::{Extractor, Invocation};

/// Each use lists its receivers, so only the innermost ones count.
const MAX_RECEIVERS: usize = 20;

/// Each lambda repeats the other arguments of its call, so only the first few get their types.
const MAX_LAMBDAS: usize = 8;

#[derive(Clone)]
pub struct Receiver {
    /// What follows `this@`. A class has none as the holder of its nested classes and its companion.
    label: Option<String>,
    pub value: ExprId,
    /// The path under which smart casts of it are kept.
    pub path: String,
}

impl Receiver {
    pub fn is_static(&self) -> bool {
        self.label.is_none()
    }
}

/// An argument that takes its type from the callee.
struct Callback<'t> {
    index: usize,
    node: Node<'t>,
    label: Option<Node<'t>>,
}

impl Extract<'_> {
    pub fn push_receiver(&mut self, label: Option<&str>, value: ExprId) {
        let path = format!("this@{}", value.get());
        self.receivers.push(Receiver { label: label.map(str::to_owned), value, path });
    }

    fn implicit_receivers(&mut self, admit: fn(&Receiver) -> bool) -> Vec<ExprId> {
        let nearest =
            self.receivers.iter().rev().take(MAX_RECEIVERS).filter(|receiver| admit(receiver));
        nearest
            .map(|receiver| self.facts.narrowed(&receiver.path).unwrap_or(receiver.value))
            .collect()
    }

    /// The receiver that `this` or `this@label` is written for.
    pub fn receiver_of(&self, this: Node<'_>) -> Option<&Receiver> {
        let label = this.child(Kind::TypeIdentifier).map(name_of);
        let is_meant = |receiver: &&Receiver| {
            !receiver.is_static() && (label.is_none() || receiver.label.as_deref() == label)
        };
        self.receivers.iter().rev().find(is_meant)
    }

    pub fn this(&mut self, node: Node<'_>) -> ExprId {
        let Some(receiver) = self.receiver_of(node).cloned() else { return ExprId::UNKNOWN };
        // Only the resolver can tell whether a lambda has a receiver.
        let candidates = match self.facts.expr(receiver.value) {
            Expr::Operation { .. } if node.first().is_none() => {
                self.implicit_receivers(|each| !each.is_static())
            }
            _ => return self.facts.narrowed(&receiver.path).unwrap_or(receiver.value),
        };
        self.facts.operation(Operator::This, &candidates)
    }

    pub fn refer(&mut self, identifier: Node<'_>, expr: ExprId, role: Role) -> ExprId {
        let written = self.facts.intern(name_of(identifier));
        self.facts.refer(written, position_of(identifier), expr, role);
        expr
    }

    /// `rest` is the explicit receiver, the arguments and the local, as far as there are any.
    fn use_of(&mut self, operator: Operator, name: &str, rest: &[ExprId]) -> ExprId {
        let receivers = self.implicit_receivers(|_| true);
        let mut operands = vec![self.facts.name(name, Space::Value), self.facts.tuple(&receivers)];
        operands.extend(rest);
        self.facts.operation(operator, &operands)
    }

    pub fn local_named(&mut self, name: &str) -> Option<ExprId> {
        let name = self.facts.intern(name);
        self.facts.local(name)
    }

    /// A variable or a property, with the role `Read` or `Write`.
    pub fn variable(&mut self, receiver: Option<ExprId>, name: Node<'_>, role: Role) -> ExprId {
        if let Some(local) = self.local_named(name_of(name)).filter(|_| receiver.is_none()) {
            // A parameter of a primary constructor may be a property as well.
            if let property @ Expr::Symbol(_) = self.facts.expr(uncast(self.facts, local)) {
                let property = self.facts.add(property);
                self.refer(name, property, role);
            }
            return local;
        }
        let operator = if role == Role::Write { Operator::Write } else { Operator::Read };
        let used = self.use_of(operator, name_of(name), receiver.as_slice());
        self.refer(name, used, role)
    }

    /// `receiver::name`, as a value of the function type that is expected of it.
    pub fn callable_reference(
        &mut self,
        receiver: Option<ExprId>,
        suffix: Node<'_>,
        expected: ExprId,
    ) -> ExprId {
        let receiver = receiver.unwrap_or(self.absent);
        let Some(name) = suffix.child(Kind::SimpleIdentifier) else {
            return self.facts.operation(Operator::Class, &[receiver]);
        };
        let expected = self.facts.tuple(&[expected]);
        let used = self.use_of(Operator::Reference, name_of(name), &[receiver, expected]);
        self.refer(name, used, Role::Read)
    }

    pub fn call(&mut self, node: Node<'_>) -> ExprId {
        let (Some(callee), Some(suffix)) = (node.first(), node.child(Kind::CallSuffix)) else {
            return self.walk(node);
        };
        self.call_of(callee, suffix)
    }

    fn call_of(&mut self, callee: Node<'_>, suffix: Node<'_>) -> ExprId {
        // The grammar may give the type arguments in `a ?: b<T>()` to the whole operation.
        if let (Kind::ElvisExpression | Kind::AdditiveExpression, Some(right)) =
            (callee.kind(), callee.last())
        {
            self.value(callee.first());
            let result = self.call_of(right, suffix);
            return if callee.is(Kind::ElvisExpression) { result } else { ExprId::UNKNOWN };
        }
        let member = callee.child(Kind::NavigationSuffix).filter(|member| !member.has_token("::"));
        let (receiver, name) = match member.and_then(|member| member.child(Kind::SimpleIdentifier))
        {
            Some(name) => (self.value(callee.first()), name),
            None if callee.is(Kind::SimpleIdentifier) => (self.absent, callee),
            None => {
                let callee = self.value(callee);
                let callee = self.applied(callee, suffix.child(Kind::TypeArguments));
                return self.call_with(Invocation::Call, suffix, "", |_, _| callee);
            }
        };
        let result = self.call_with(Invocation::Call, suffix, name_of(name), |this, arguments| {
            let types = suffix.child(Kind::TypeArguments);
            let callee = this.callee(
                if types.is_some() { Operator::GenericCall } else { Operator::Call },
                receiver,
                name,
                arguments,
            );
            this.applied(callee, types)
        });
        self.assume_contract(name_of(name), suffix);
        result
    }

    /// A function comes before a local of its name, unless that local can be called.
    pub fn callee(
        &mut self,
        operator: Operator,
        receiver: ExprId,
        name: Node<'_>,
        arguments: &[ExprId],
    ) -> ExprId {
        let local = self.local_named(name_of(name));
        let is_property =
            local.is_some_and(|local| matches!(self.facts.expr(local), Expr::Symbol(_)));
        let arguments = self.facts.tuple(arguments);
        let rest: Vec<_> =
            [receiver, arguments].into_iter().chain(local.filter(|_| !is_property)).collect();
        let used = self.use_of(operator, name_of(name), &rest);
        self.refer(name, used, Role::Call)
    }

    /// A call that an operator stands for.
    pub fn operator_call(
        &mut self,
        at: Node<'_>,
        receiver: ExprId,
        name: &str,
        arguments: &[ExprId],
    ) -> ExprId {
        let listed = self.facts.tuple(arguments);
        let (used, written) =
            (self.use_of(Operator::Call, name, &[receiver, listed]), self.facts.intern(name));
        self.facts.refer(written, at.position(), used, Role::Implicit);
        self.facts.call(used, arguments)
    }

    /// Reads the arguments in `holder`, callbacks last, so that the others can decide their types.
    /// `callee` is given the arguments with only the shapes of the callbacks, and `label` names those.
    pub fn call_with(
        &mut self,
        how: Invocation,
        holder: Node<'_>,
        label: &str,
        callee: impl FnOnce(&mut Self, &[ExprId]) -> ExprId,
    ) -> ExprId {
        let listed = holder
            .child(Kind::ValueArguments)
            .into_iter()
            .flat_map(|all| all.children_of(Kind::ValueArgument));
        let arguments: Vec<_> = listed.chain(holder.child(Kind::AnnotatedLambda)).collect();
        let (mut values, mut callbacks) = (Vec::new(), Vec::new());
        for (index, &argument) in arguments.iter().enumerate() {
            self.annotations(argument);
            let node = argument.last().unwrap_or(argument);
            let shape = self.placeholder(node).filter(|_| callbacks.len() < MAX_LAMBDAS);
            callbacks.extend(shape.map(|_| Callback {
                index,
                node,
                label: argument.child(Kind::Label),
            }));
            let value = shape.unwrap_or_else(|| self.value(argument.last()));
            values.push(self.passed(argument, value));
        }
        let callee = callee(self, &values);
        arguments.iter().for_each(|&argument| self.refer_to_named_property(callee, argument));
        for Callback { index, node, label: own } in callbacks {
            let expected = self.expected_of(callee, &values, index);
            let value = match node.kind() {
                Kind::LambdaLiteral => self.lambda(
                    node,
                    own.map_or(label, |own| own.text().trim_end_matches('@')),
                    expected,
                ),
                _ => self.value_as(node, expected),
            };
            values[index] = self.passed(arguments[index], value);
        }
        match how {
            Invocation::Call => self.facts.call(callee, &values),
            Invocation::Construct => self.facts.construct(callee, &values),
        }
    }

    pub fn expected_of(&mut self, callee: ExprId, arguments: &[ExprId], index: usize) -> ExprId {
        let operands =
            [callee, self.facts.tuple(arguments), self.facts.literal_text(&index.to_string())];
        self.facts.operation(Operator::Expected, &operands)
    }

    /// A trailing lambda is written as spread, since its place in the list does not tell its parameter.
    fn passed(&mut self, argument: Node<'_>, value: ExprId) -> ExprId {
        match argument.child(Kind::SimpleIdentifier) {
            Some(name) if argument.has_token("=") => {
                self.facts.keyword(name_of(name), name.position(), value)
            }
            _ if argument.is(Kind::AnnotatedLambda) || argument.has_token("*") => {
                self.facts.add(Expr::Spread(value))
            }
            _ => value,
        }
    }

    /// The name of a constructor's argument has to follow that of the property which it fills.
    fn refer_to_named_property(&mut self, callee: ExprId, argument: Node<'_>) {
        if let Some(name) =
            argument.child(Kind::SimpleIdentifier).filter(|_| argument.has_token("="))
        {
            let text = self.facts.literal_text(name_of(name));
            let property = self.facts.operation(Operator::FilledProperty, &[callee, text]);
            self.refer(name, property, Role::Implicit);
        }
    }

    pub fn lambda(&mut self, node: Node<'_>, label: &str, expected: ExprId) -> ExprId {
        self.branch(|this| {
            let given = this.facts.operation(Operator::WithoutReceiver, &[expected]);
            let mut parameters = Vec::new();
            for (index, parameter) in lambda_parameters(node).enumerate() {
                let value = this.facts.parameter_of(given, index);
                parameters.push(this.bind(parameter, value));
            }
            if !node.has_token("->") {
                let outer = this.local_named("it").unwrap_or_default();
                let it = this.facts.operation(Operator::It, &[given, outer]);
                this.facts.declare("it", ExprId::UNKNOWN, it);
            }
            let (receiver, wanted) = (
                this.facts.operation(Operator::Receiver, &[expected]),
                this.facts.operation(Operator::Result, &[expected]),
            );
            this.push_receiver(Some(label), receiver);
            let result = match node.child(Kind::Statements) {
                Some(statements) => this.value_as(statements, wanted),
                None => this.facts.builtin("void", &[]),
            };
            this.receivers.pop();
            this.facts.function(&parameters, result)
        })
    }

    pub fn anonymous_function(&mut self, node: Node<'_>) -> ExprId {
        self.branch(|this| {
            let parameters: Vec<_> =
                this.parameters(node).iter().map(|parameter| parameter.value).collect();
            let declared = this.result_type(node);
            let inferred = this.function_body(node.child(Kind::FunctionBody), declared);
            this.facts.function(&parameters, declared.known().unwrap_or(inferred))
        })
    }
}

pub fn lambda_parameters(lambda: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let listed = lambda.child(Kind::LambdaParameters).into_iter().flat_map(Node::children);
    listed.filter(|each| {
        matches!(each.kind(), Kind::VariableDeclaration | Kind::MultiVariableDeclaration)
    })
}
