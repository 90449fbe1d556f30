//! Functions, constructors and properties, with the names under which Java calls them.

use super::types::{find_annotation, jvm_name, type_in};
use super::*;
use crate::facts::{Expr, Flags, FrameKind, Parameter, Role, SymbolKind, Visibility};
use crate::lang::common::extractor::{Extractor, Invocation};
use crate::lang::common::syntax::Tree;
use crate::lang::java::frameworks::spring;
use crate::lang::java::{ARRAY, EXPECTED, TEST_ANNOTATIONS};

/// An override of one of these is an operator without saying so.
const OPERATORS: [&str; 26] = [
    "plus",
    "minus",
    "times",
    "div",
    "rem",
    "unaryPlus",
    "unaryMinus",
    "not",
    "inc",
    "dec",
    "plusAssign",
    "minusAssign",
    "timesAssign",
    "divAssign",
    "rangeTo",
    "contains",
    "get",
    "set",
    "invoke",
    "equals",
    "compareTo",
    "iterator",
    "hasNext",
    "next",
    "getValue",
    "setValue",
];

/// The expression after `=`, if the body is one.
fn expression_of(body: Option<Node<'_>>) -> Option<Node<'_>> {
    body.filter(|body| body.has_token("="))?.first()
}

/// The expression after the `=` of a property or a local.
pub fn initializer_of(declaration: Node<'_>) -> Option<Node<'_>> {
    declaration
        .parts()
        .skip_while(|part| !part.is_token() || part.text() != "=")
        .find(|part| !part.is_token())
}

fn function_flags(node: Node<'_>, name: &str) -> Flags {
    let is_operator = has_modifier(node, "operator")
        || has_modifier(node, "override") && OPERATORS.contains(&name);
    let is_test =
        TEST_ANNOTATIONS.iter().any(|name| find_annotation(modifiers(node), "", name).is_some());
    Flags::IMPLICIT.when(is_operator)
        | Flags::ASYNC.when(has_modifier(node, "suspend"))
        | Flags::TEST.when(is_test)
}

impl Extract<'_> {
    pub fn function(&mut self, node: Node<'_>) {
        let Some(name) = node.child(Kind::SimpleIdentifier) else {
            self.walk(node);
            return;
        };
        let body = node.child(Kind::FunctionBody);
        let kind = if self.frame_kind() == FrameKind::Members {
            SymbolKind::Method
        } else {
            SymbolKind::Function
        };
        let id = self.define(node, name_of(name), kind, Self::extent(node, node, name, body));
        let is_abstract = body.is_none() && !self.facts.symbol(id).is(EXPECTED);
        self.facts
            .flag(id, function_flags(node, name_of(name)) | Flags::BODILESS.when(is_abstract));
        let twin =
            jvm_name(modifiers(node), "").map(|name| interop::define_twin(self.facts, id, name));
        if twin.is_none() && self.facts.symbol(id).is(Flags::OVERRIDE) {
            let count = node
                .child(Kind::FunctionValueParameters)
                .map_or(0, |all| all.children_of(Kind::Parameter).count());
            interop::name_as_property(self.facts, id, count);
        }
        self.within(id, |this| {
            this.annotations(node);
            this.type_parameters(id, node);
            this.context_parameters(node);
            let mut parameters = Vec::from_iter(this.extension_receiver(node, name_of(name)));
            parameters.extend(this.parameters(node));
            this.facts.set_parameters(id, &parameters);
            spring::annotated(this.facts, id, modifiers(node));
            let declared = this.result_type(node);
            let inferred = this.function_body(body, declared);
            this.facts.set_declared_or_inferred(id, declared, inferred);
        });
        twin.into_iter().for_each(|twin| interop::complete_twin(self.facts, twin, id));
    }

    /// Declares the parameters of a `context(…)`, which the grammar was shown as a comment.
    fn context_parameters(&mut self, function: Node<'_>) {
        for (text, at) in function.comments_above().filter(|(it, _)| it.starts_with("context(")) {
            let tree = Tree::fragment(&GRAMMAR, ("fun", ""), text, at);
            tree.inspect(|tree| {
                tree.descend(|root| _ = root.first().map(|it| self.parameters(it)))
            });
        }
    }

    /// `UNKNOWN` if it is left to an expression.
    pub fn result_type(&mut self, function: Node<'_>) -> ExprId {
        let is_unit = type_in(function).is_none()
            && expression_of(function.child(Kind::FunctionBody)).is_none();
        if is_unit { self.facts.builtin("void", &[]) } else { self.declared_type(function) }
    }

    /// Returns the value of a body that is an expression.
    pub fn function_body(&mut self, body: Option<Node<'_>>, declared: ExprId) -> ExprId {
        let outer = std::mem::replace(&mut self.returns, declared);
        let value = match expression_of(body) {
            Some(expression) => self.value_as(expression, declared),
            None => body.map_or(ExprId::UNKNOWN, |block| self.walk(block)),
        };
        self.returns = outer;
        value
    }

    /// Makes it the innermost receiver, and returns it as the first parameter.
    fn extension_receiver(&mut self, declaration: Node<'_>, name: &str) -> Option<Parameter> {
        let receiver = self.declared_type(declaration.child(Kind::ReceiverType)?);
        self.push_receiver(Some(name), receiver);
        Some(self.facts.parameter("this", receiver, Flags::RECEIVER))
    }

    /// Declares them as locals. The grammar lists a parameter's modifiers and its default beside it.
    pub fn parameters(&mut self, function: Node<'_>) -> Vec<Parameter> {
        let (mut parameters, mut is_rest) = (Vec::<Parameter>::new(), false);
        for part in
            function.child(Kind::FunctionValueParameters).into_iter().flat_map(Node::children)
        {
            match (part.kind(), part.first(), parameters.last_mut()) {
                (Kind::ParameterModifiers, ..) => {
                    self.annotations(part);
                    is_rest = part.children().any(|modifier| modifier.text() == "vararg");
                }
                (Kind::Parameter, Some(name), _) => {
                    let (parameter, held) =
                        self.parameter(part, name, Flags::REST.when(std::mem::take(&mut is_rest)));
                    self.facts.declare(name_of(name), held, ExprId::UNKNOWN);
                    parameters.push(parameter);
                }
                (_, _, Some(last)) => {
                    last.flags |= Flags::OPTIONAL;
                    self.value_as(part, last.value);
                }
                _ => {}
            }
        }
        parameters
    }

    /// A parameter as callers see it, and what it holds inside the body.
    pub fn parameter(
        &mut self,
        node: Node<'_>,
        name: Node<'_>,
        flags: Flags,
    ) -> (Parameter, ExprId) {
        let declared = self.declared_type(node);
        let held =
            if flags.has(Flags::REST) { self.facts.builtin(ARRAY, &[declared]) } else { declared };
        (self.facts.parameter(name_of(name), declared, flags), held)
    }

    /// It bears the name of its class, as in Java.
    pub fn secondary_constructor(&mut self, node: Node<'_>) {
        let (Some(keyword), Some(class)) = (node.token("constructor"), self.class.some()) else {
            return;
        };
        let name = self.facts.text(self.facts.symbol(class).name).to_owned();
        let id = self.define(
            node,
            &name,
            SymbolKind::Constructor,
            node.extent(keyword, node.token("{")),
        );
        self.within(id, |this| {
            this.annotations(node);
            let parameters = this.parameters(node);
            this.facts.set_parameters(id, &parameters);
            if let Some(call) = node.child(Kind::ConstructorDelegationCall) {
                let object = this.facts.add(if call.has_token("this") {
                    Expr::This(class)
                } else {
                    Expr::Super(class)
                });
                let constructors = this.facts.operation(Operator::Constructors, &[object]);
                let written = this.facts.intern(call.operator());
                this.facts.refer(written, call.position(), constructors, Role::Implicit);
                this.call_with(Invocation::Call, call, "", |_, _| constructors);
            }
            this.value(node.child(Kind::Statements));
        });
    }

    /// Defines the property that a parameter of a primary constructor declares, and returns its symbol.
    pub fn parameter_property(
        &mut self,
        node: Node<'_>,
        name: Node<'_>,
        read: impl FnOnce(&mut Self) -> ExprId,
    ) -> ExprId {
        let id = self.define(
            node,
            name_of(name),
            SymbolKind::Property,
            Self::extent(node, node, name, None),
        );
        let twins = self.define_accessors(id, node, &[]);
        let held = self.within(id, read);
        self.facts.set_value(id, held);
        self.complete_accessors(id, twins, None);
        self.facts.add(Expr::Symbol(id))
    }

    /// A property of a file or a class.
    pub fn property(&mut self, node: Node<'_>, accessors: &[Node<'_>]) {
        let variable = node.child(Kind::VariableDeclaration);
        let Some(name) = variable.and_then(Node::first) else {
            return self.in_block(|this| this.local(node));
        };
        let is_computed = !accessors.is_empty() || node.child(Kind::ReceiverType).is_some();
        let kind = match () {
            () if has_modifier(node, "const") => SymbolKind::Constant,
            () if is_computed || self.frame_kind() == FrameKind::Members => SymbolKind::Property,
            () => SymbolKind::Variable,
        };
        let (initial, delegate) = (initializer_of(node), node.child(Kind::PropertyDelegate));
        let body = initial.or(delegate).or(accessors.first().copied());
        let extent = Self::extent(node, accessors.last().copied().unwrap_or(node), name, body);
        let id = self.define(node, name_of(name), kind, extent);
        let twins = self.define_accessors(id, node, accessors);
        let receiver = self.within(id, |this| {
            this.annotations(node);
            this.type_parameters(id, node);
            let declared = this.declared_type(variable);
            let mut inferred = this.initializing(|this| this.initial_value(node, declared));
            let receiver = this.extension_receiver(node, name_of(name));
            for &accessor in accessors {
                let computed = this.in_block(|this| this.accessor(accessor, declared, inferred));
                inferred = inferred.known().unwrap_or(computed);
            }
            this.facts.set_declared_or_inferred(id, declared, inferred);
            receiver
        });
        self.facts.set_parameters(id, receiver.as_slice());
        self.complete_accessors(id, twins, receiver);
    }

    /// What the initialiser or the delegate of a property or a local gives.
    pub fn initial_value(&mut self, node: Node<'_>, declared: ExprId) -> ExprId {
        let Some(delegate) = node.child(Kind::PropertyDelegate) else {
            return self.value_expecting(initializer_of(node), declared);
        };
        let object = self.value(delegate.first());
        let provided =
            self.operator_call(delegate, object, "provideDelegate", &[ExprId::UNKNOWN; 2]);
        let object = self.facts.operation(Operator::Delegate, &[provided, object]);
        self.operator_call(delegate, object, "getValue", &[ExprId::UNKNOWN; 2])
    }

    fn accessor(&mut self, node: Node<'_>, declared: ExprId, inferred: ExprId) -> ExprId {
        self.annotations(node);
        self.facts.declare("field", declared, inferred);
        if let Some(parameter) = node.child(Kind::ParameterWithOptionalType) {
            self.declared_type(parameter);
            self.facts.declare(
                parameter.child(Kind::SimpleIdentifier).map_or("", name_of),
                declared,
                inferred,
            );
        }
        let result = self.declared_type(node).known();
        let computed = self.function_body(node.child(Kind::FunctionBody), declared);
        result.unwrap_or(computed)
    }

    /// The getter and the setter that Java sees.
    fn define_accessors(
        &mut self,
        id: SymbolId,
        node: Node<'_>,
        written: &[Node<'_>],
    ) -> [Option<SymbolId>; 2] {
        let property = *self.facts.symbol(id);
        let is_field = property.kind == SymbolKind::Constant
            || find_annotation(modifiers(node), "", "JvmField").is_some();
        let is_mutable =
            node.child(Kind::BindingPatternKind).is_some_and(|keyword| keyword.text() == "var");
        let [getter, setter] = interop::accessor_names(self.facts.text(property.name));
        [(Kind::Getter, "get", getter), (Kind::Setter, "set", setter)].map(
            |(kind, target, usual)| {
                let own = written
                    .iter()
                    .filter(|accessor| accessor.is(kind))
                    .flat_map(|&accessor| modifiers(accessor));
                let name = jvm_name(modifiers(node), target)
                    .or_else(|| jvm_name(own, ""))
                    .unwrap_or(&usual);
                let exists = !is_field
                    && property.visibility != Visibility::Private
                    && (is_mutable || kind == Kind::Getter);
                exists.then(|| interop::define_twin(self.facts, id, name))
            },
        )
    }

    fn complete_accessors(
        &mut self,
        id: SymbolId,
        twins: [Option<SymbolId>; 2],
        receiver: Option<Parameter>,
    ) {
        twins.into_iter().flatten().for_each(|twin| interop::complete_twin(self.facts, twin, id));
        if let [_, Some(setter)] = twins {
            let value = self.facts.parameter("value", self.facts.symbol(id).value, Flags::NONE);
            self.facts
                .set_parameters(setter, &receiver.into_iter().chain([value]).collect::<Vec<_>>());
            let nothing = self.facts.builtin("void", &[]);
            self.facts.set_value(setter, nothing);
        }
    }
}
