//! Functions of every form, their parameters and their results.

use super::docs::Doc;
use super::variables::Binder;
use super::*;
use crate::facts::{Expr, Flags, Parameter};
use crate::lang::common::extractor::Extractor;

/// A function type lists its `this` under this name, behind its parameters.
pub const THIS: &str = "this";

/// What the place where a function is written says about it.
#[derive(Clone, Copy)]
pub struct Context<'t> {
    /// The function type that it is expected to have.
    pub expected: ExprId,
    /// An arrow function ignores it.
    pub this: Receiver,
    /// The node that its comment stands above.
    pub lead: Node<'t>,
}

impl Extract<'_> {
    pub fn function_declaration(&mut self, node: Node<'_>, lead: Node<'_>) {
        let Some(name) = node.field(Field::Name) else { return };
        let naming = Naming { name, frame: self.facts.frame, lead, whole: node };
        let id = self.define(naming, SymbolKind::Function, node.field(Field::Body));
        let this = self.receiver_of_function(id);
        self.function(node, id, Context { expected: ExprId::UNKNOWN, this, lead });
    }

    /// By convention a capitalised function is a constructor, and its `this` the new object.
    pub fn receiver_of_function(&mut self, id: SymbolId) -> Receiver {
        let is_constructor =
            self.facts.text(self.facts.symbol(id).name).starts_with(char::is_uppercase);
        if self.typing == Typing::Documented && is_constructor {
            self.receiver_inside(id, false)
        } else {
            Receiver::UNKNOWN
        }
    }

    /// A function that nothing around it names. It is a definition if it has a name of its own.
    pub fn function_value(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let this = expected
            .known()
            .map_or(expected, |expected| self.facts.operation(Operator::This, &[expected]));
        let context = Context { expected, this: Receiver::of(this), lead: node };
        let Some(name) = node.field(Field::Name) else {
            return self.function(node, SymbolId::NONE, context);
        };
        self.in_block(|this| {
            let naming = Naming { name, frame: this.facts.frame, lead: node, whole: node };
            let id = this.define(naming, SymbolKind::Function, node.field(Field::Body));
            this.function(node, id, context)
        })
    }

    /// Reads anything that has parameters, as the symbol `id` unless that is `NONE`.
    pub fn function(&mut self, node: Node<'_>, id: SymbolId, context: Context<'_>) -> ExprId {
        let doc = self.doc_of(context.lead);
        let is_generic = node.field(Field::TypeParameters).is_some() || doc.has("template");
        let owner = match id.some() {
            Some(id) => id,
            None if is_generic => self.define_anonymous(node, SymbolKind::Function),
            None => self.facts.within,
        };
        let this = if node.is(Kind::ArrowFunction) || node.is(Kind::FunctionType) {
            self.routine.this
        } else {
            context.this
        };
        let (parameters, this, declared, inferred) = self.inside(owner, |extract| {
            if is_generic {
                extract.type_parameters(node, owner, &doc);
            }
            extract.bind_own_name(node, id);
            let routine = Routine::new(extract.facts.frame, this);
            let ((parameters, declared), routine) =
                extract.in_frame(routine, |extract| extract.header_and_body(node, &doc, context));
            let this = routine.this.value;
            let inferred = if declared.known().is_some() {
                declared
            } else {
                extract.inferred_result(node, routine)
            };
            (parameters, this, declared, inferred)
        });
        let Some(id) = id.some() else {
            let mut parameters: Vec<_> =
                parameters.iter().map(|parameter| parameter.value).collect();
            if node
                .children_in(Field::Parameters)
                .next()
                .is_some_and(|first| first.child(Kind::This).is_some())
            {
                parameters.push(self.facts.named(THIS, this));
            }
            let result = declared.known().unwrap_or_else(|| self.facts.inferred(inferred));
            return self.facts.function(&parameters, result);
        };
        self.facts.set_parameters(id, &parameters);
        match parameters.first().filter(|_| node.has_token("set")) {
            Some(assigned) => self.facts.set_value(id, assigned.value),
            None => self.facts.set_declared_or_inferred(id, declared, inferred),
        }
        let is_bodiless = node.field(Field::Body).is_none();
        self.facts.flag(
            id,
            Flags::ASYNC.when(node.has_token("async"))
                | Flags::BODILESS.when(is_bodiless)
                | crate::lang::javascript::TYPED_APART.when(context.expected.known().is_some()),
        );
        self.facts.add(Expr::Symbol(id))
    }

    /// Inside a function or class expression, its own name means it, whatever it is called outside.
    pub fn bind_own_name(&mut self, node: Node<'_>, id: SymbolId) {
        let is_expression = is_function(node) || node.is(Kind::Class);
        let Some((name, id)) = node.field(Field::Name).filter(|_| is_expression).zip(id.some())
        else {
            return;
        };
        if self.visible_symbol(name.text()) == Some(id) {
            return;
        }
        let itself = self.facts.add(Expr::Symbol(id));
        if self.facts.text(self.facts.symbol(id).name) == name.text() {
            self.facts.import(self.facts.frame, name.text(), itself, name.lines());
        } else {
            self.facts.declare(name.text(), itself, itself);
        }
    }

    /// Returns the parameters and the declared result.
    fn header_and_body(
        &mut self,
        node: Node<'_>,
        doc: &Doc<'_>,
        context: Context<'_>,
    ) -> (Vec<Parameter>, ExprId) {
        if let Some(this) = self.documented(doc, "this").known() {
            self.routine.this = Receiver::of(this);
        }
        let mut parameters = Vec::new();
        for parameter in
            node.field(Field::Parameter).into_iter().chain(node.children_in(Field::Parameters))
        {
            let parameter = self.parameter(parameter, parameters.len(), context.expected, doc);
            parameters.extend(parameter);
        }
        let declared = match node.field(Field::ReturnType).or(node.field(Field::Type)) {
            Some(annotation) => self.annotation(annotation),
            None => self
                .documented(doc, "returns")
                .known()
                .unwrap_or_else(|| self.documented(doc, "return")),
        };
        self.routine.expected_result = match (declared.known(), context.expected.known()) {
            (Some(declared), _) if node.has_token("async") => {
                self.facts.operation(Operator::Await, &[declared])
            }
            (None, Some(expected)) => self.facts.operation(Operator::Result, &[expected]),
            _ => declared,
        };
        match node.field(Field::Body) {
            Some(body) if body.is(Kind::StatementBlock) => _ = self.statements(body.children()),
            Some(body) => {
                let result = self.value_as(body, self.routine.expected_result);
                self.routine.returns.push(result);
                self.lazy_import(body);
            }
            None => {}
        }
        (parameters, declared)
    }

    /// `None` for the `this` that TypeScript declares among the parameters.
    fn parameter(
        &mut self,
        node: Node<'_>,
        index: usize,
        expected: ExprId,
        doc: &Doc<'_>,
    ) -> Option<Parameter> {
        let (pattern, default) = match node.kind() {
            Kind::RequiredParameter | Kind::OptionalParameter => {
                (node.field(Field::Pattern)?, node.field(Field::Value))
            }
            Kind::AssignmentPattern => (node.field(Field::Left)?, node.field(Field::Right)),
            _ => (node, None),
        };
        self.decorators(node);
        let is_rest = pattern.is(Kind::RestPattern);
        let name = Some(if is_rest { pattern.first()? } else { pattern })
            .filter(|name| name.is(Kind::Identifier));
        let declared = match node.field(Field::Type) {
            Some(annotation) => self.annotation(annotation),
            None => self.documented_parameter(doc, name.map(Node::text), index),
        };
        if pattern.is(Kind::This) {
            self.routine.this = Receiver::of(declared);
            return None;
        }
        let initial = default.map_or(ExprId::UNKNOWN, |default| self.value_as(default, declared));
        let given = self.facts.parameter_of(expected, index);
        let given = if is_rest { self.facts.builtin("Array", &[given]) } else { given };
        // A default such as `{}` or `null` says nothing of what callers pass.
        let telling =
            default.is_some_and(|default| default.is(Kind::NewExpression) || is_path(default));
        let value = declared.known().or(given.known()).unwrap_or(if telling {
            initial
        } else {
            ExprId::UNKNOWN
        });
        let binder =
            Binder::Local { frame: self.facts.frame, is_declared: declared.known().is_some() };
        self.bind(Some(pattern), value, binder);
        if let Some(name) = name {
            self.parameter_property(node, name, value);
        }
        // JavaScript lets a call leave out any argument, but one with no default is meant to be given.
        let is_optional = node.is(Kind::OptionalParameter)
            || default.is_some()
            || doc.is_optional(name.map(Node::text));
        let passed = match declared.known() {
            Some(declared) if is_rest => self.facts.operation(Operator::Element, &[declared]),
            _ => declared,
        };
        let flags = Flags::OPTIONAL.when(is_optional) | Flags::REST.when(is_rest);
        Some(self.facts.parameter(name.map_or("", Node::text), passed, flags))
    }

    fn inferred_result(&mut self, node: Node<'_>, routine: Routine) -> ExprId {
        if node.has_token("*") {
            let item = self.facts.sample(&routine.yields);
            return self.facts.builtin("Generator", &[item]);
        }
        let result = self.facts.sample(&routine.returns);
        if !node.has_token("async") {
            return result;
        }
        let awaited = self.facts.operation(Operator::Await, &[result]);
        self.facts.builtin("Promise", &[awaited])
    }
}
