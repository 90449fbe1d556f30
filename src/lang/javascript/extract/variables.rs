//! Variables and the patterns that bind them.

use super::functions::Context;
use super::*;
use crate::facts::{Role, Space};
use crate::lang::common::extractor::Extractor;

/// What a pattern does with each of its names.
#[derive(Clone, Copy)]
pub enum Binder<'t> {
    /// Declares a local, whose value is either its declared type or an inference.
    Local {
        frame: FrameId,
        is_declared: bool,
    },
    /// Defines a variable of the file or of a namespace.
    Symbol {
        frame: FrameId,
        kind: SymbolKind,
        lead: Node<'t>,
        whole: Node<'t>,
    },
    /// Takes names out of a `require`.
    Import {
        frame: FrameId,
        lines: (u32, u32),
    },
    Assignment,
}

impl Binder<'_> {
    pub fn local(frame: FrameId) -> Self {
        Self::Local { frame, is_declared: false }
    }

    fn role(self) -> Role {
        if matches!(self, Self::Import { .. }) { Role::Import } else { Role::Read }
    }
}

impl Extract<'_> {
    pub fn variables(&mut self, node: Node<'_>, lead: Node<'_>) {
        let frame =
            if node.is(Kind::VariableDeclaration) { self.routine.frame } else { self.facts.frame };
        let kind =
            if node.has_token("const") { SymbolKind::Constant } else { SymbolKind::Variable };
        for (index, whole) in node.children_of(Kind::VariableDeclarator).enumerate() {
            if let Some(name) = whole.field(Field::Name) {
                self.variable(
                    Naming { name, frame, lead: if index == 0 { lead } else { whole }, whole },
                    kind,
                );
            }
        }
    }

    fn variable(&mut self, naming: Naming<'_>, kind: SymbolKind) {
        let Naming { name, frame, lead, whole } = naming;
        let initializer = whole.field(Field::Value);
        if let Some(required) = initializer
            .filter(|&value| whole.field(Field::Type).is_none() && self.is_required(value))
        {
            let target = self.value(required);
            self.facts.set_role(target, Role::Import);
            if name.is(Kind::Identifier) && required.is(Kind::CallExpression) {
                self.facts.refer_at(name, target, Role::Import);
            }
            return self.bind(
                Some(name),
                target,
                Binder::Import { frame, lines: (lead.lines().0, whole.lines().1) },
            );
        }
        let awaited = initializer.filter(|it| it.is(Kind::AwaitExpression)).and_then(Node::first);
        if name.is(Kind::ObjectPattern)
            && let Some(module) = awaited.and_then(|call| self.imported_module(call))
        {
            return self.bind(Some(name), module, Binder::Import { frame, lines: whole.lines() });
        }

        let is_symbol = self.facts.frame_at(frame).kind != FrameKind::Block;
        let is_definition =
            name.is(Kind::Identifier) && (is_symbol || kind == SymbolKind::Constant);
        match initializer.map(without_parentheses).filter(|_| is_definition) {
            Some(function) if is_function(function) => {
                let id = self.define(naming, SymbolKind::Function, function.field(Field::Body));
                let expected = self.within(id, |this| this.declared_type(whole, lead));
                let this = self.receiver_of_function(id);
                self.function(function, id, Context { expected, this, lead });
            }
            Some(class) if class.is(Kind::Class) => _ = self.class(class, Some(naming)),
            Some(call) if !is_symbol && let Some(function) = objects::wrapped_function(call) => {
                let id = self.define(naming, SymbolKind::Function, function.field(Field::Body));
                self.wrapped(id, call, function, lead);
            }
            _ if is_symbol && name.is(Kind::Identifier) => {
                let id = self.define(naming, kind, initializer);
                // The keys of one with a declared type are that type's.
                let is_own = kind == SymbolKind::Constant && whole.field(Field::Type).is_none();
                self.list_keys(initializer.filter(|_| is_own));
                let (declared, value) = self.within(id, |this| this.initialize(whole, lead));
                self.facts.set_declared_or_inferred(id, declared, value);
                self.note_initializer(id, name, initializer);
            }
            _ => {
                let (declared, value) = self.initialize(whole, lead);
                let binder = match is_symbol {
                    true => Binder::Symbol { frame, kind, lead, whole },
                    false => Binder::Local { frame, is_declared: declared.known().is_some() },
                };
                self.bind(Some(name), declared.known().unwrap_or(value), binder);
            }
        }
    }

    /// Reads `wrapper(function, …)` as the function `id`.
    fn wrapped(&mut self, id: SymbolId, call: Node<'_>, function: Node<'_>, lead: Node<'_>) {
        let wrapper = self.value(call.field(Field::Function));
        self.facts.set_role(wrapper, Role::Call);
        let declared = call.child(Kind::TypeArguments).and_then(Node::first);
        let expected = declared.map_or(ExprId::UNKNOWN, |it| self.annotation(it));

        self.function(function, id, Context { expected, this: self.routine.this, lead });
        self.values(call.children_in(Field::Arguments).skip(1));
    }

    /// The annotation of a variable or a field, or else its `@type`.
    pub fn declared_type(&mut self, node: Node<'_>, lead: Node<'_>) -> ExprId {
        match node.field(Field::Type) {
            Some(annotation) => self.annotation(annotation),
            None => self.documented(&self.doc_of(lead), "type"),
        }
    }

    /// The declared type and the initial value of a variable or a field.
    pub fn initialize(&mut self, node: Node<'_>, lead: Node<'_>) -> (ExprId, ExprId) {
        let declared = self.declared_type(node, lead);
        let Some(written) = node.field(Field::Value) else { return (declared, ExprId::UNKNOWN) };
        let value = self.value_as(written, declared);
        let value = self.with_path_text(written, value);
        (declared.known().map_or(declared, |declared| self.facts.noted_as(declared, value)), value)
    }

    pub fn bind(&mut self, pattern: Option<Node<'_>>, value: ExprId, binder: Binder<'_>) {
        let Some(pattern) = pattern else { return };
        match pattern.kind() {
            Kind::Identifier => self.bind_name(pattern, value, binder),
            Kind::ShorthandPropertyIdentifierPattern => {
                // An import's name changes with that of the symbol.
                if binder.role() != Role::Import {
                    self.facts.entry_shorthand(pattern);
                }
                let member =
                    self.facts.refer_to_member(value, pattern, Space::Value, binder.role());
                self.bind_name(pattern, member, binder);
            }
            Kind::PairPattern => {
                let member = match pattern.field(Field::Key) {
                    Some(key) if key.is(Kind::PropertyIdentifier) => {
                        self.facts.refer_to_member(value, key, Space::Value, binder.role())
                    }
                    key => {
                        let key = self.value(key);
                        self.facts.operation(Operator::Index, &[value, key])
                    }
                };
                self.bind(pattern.field(Field::Value), member, binder);
            }
            Kind::AssignmentPattern | Kind::ObjectAssignmentPattern => {
                self.value(pattern.field(Field::Right));
                self.bind(pattern.field(Field::Left), value, binder);
            }
            // The rest of an object or of an array has the members of the whole.
            Kind::ObjectPattern
            | Kind::RestPattern
            | Kind::ParenthesizedExpression
            | Kind::NonNullExpression => {
                pattern.children().for_each(|part| self.bind(Some(part), value, binder));
            }
            Kind::ArrayPattern => {
                let mut index = 0;
                for part in pattern.parts() {
                    if part.is_token() {
                        index += usize::from(part.text() == ",");
                    } else {
                        let item = if part.is(Kind::RestPattern) {
                            value
                        } else {
                            self.facts.nth(value, index)
                        };
                        self.bind(Some(part), item, binder);
                    }
                }
            }
            _ => self.write(pattern),
        }
    }

    fn bind_name(&mut self, name: Node<'_>, value: ExprId, binder: Binder<'_>) {
        match binder {
            Binder::Local { frame, is_declared: true } => {
                self.facts.declare_in(frame, name.text(), value, value)
            }
            Binder::Local { frame, .. } => {
                self.facts.declare_in(frame, name.text(), ExprId::UNKNOWN, value)
            }
            Binder::Symbol { frame, kind, lead, whole } => {
                let id = self.define(
                    Naming { name, frame, lead, whole },
                    kind,
                    whole.field(Field::Value),
                );
                self.facts.infer_value(id, value);
            }
            Binder::Import { frame, lines } => {
                _ = self.facts.import(frame, name.text(), value, lines)
            }
            Binder::Assignment if self.facts.assign(name.text(), value) => {}
            Binder::Assignment => {
                if let Some(variable) = self.visible_symbol(name.text())
                    && self.facts.symbol(variable).kind == SymbolKind::Variable
                {
                    self.facts.widen(variable, value);
                }
                let written = self.facts.refer_to_name(name, Space::Value, Role::Write);
                self.forget_narrowing(name, written);
            }
        }
    }

    /// The definition of this file that a name means here, if it has been read already.
    pub fn visible_symbol(&mut self, name: &str) -> Option<SymbolId> {
        let mut frame = self.facts.frame;
        while !self.facts.binds(frame, name) {
            frame = self
                .facts
                .frame_at(frame)
                .parent
                .some()
                .filter(|_| !self.facts.has_local(frame, name))?;
        }
        self.facts.defined_in(frame, name)
    }
}
