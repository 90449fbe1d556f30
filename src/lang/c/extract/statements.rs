//! Statements, locals and initialisers.

use super::types::{declared, has_word, layers};
use super::*;
use crate::facts::{Expr, Role};
use crate::lang::common::extractor::{Extractor, Invocation};

impl Extract<'_> {
    /// Reads anything that is not an expression.
    pub fn statement(&mut self, node: Node<'_>) {
        use Kind::*;
        match node.kind() {
            CompoundStatement => {
                self.loose_names_before(Some(node.position()));
                let result = self.result;
                let returned = self.as_body(result, |this| this.in_block(|this| this.items(node)));
                self.returned = returned.known().unwrap_or(self.returned);
            }
            IfStatement | ForStatement | WhileStatement | SwitchStatement => {
                _ = self.in_block(|this| this.walk(node))
            }
            CatchClause => self.in_block(|this| {
                this.parameters(node);
                this.value(node.field(Field::Body));
            }),
            ForRangeLoop => self.in_block(|this| {
                this.value(node.field(Field::Initializer));
                let (base, sequence) = (this.base_type(node), this.value(node.field(Field::Right)));
                let (declarator, element) = (
                    node.field(Field::Declarator),
                    this.facts.operation(Operator::Element, &[sequence]),
                );
                let written = this.wrapped(base, declarator, None);
                this.bind(node, declarator, written, element);
                this.value(node.field(Field::Body));
            }),
            ReturnStatement => self.returned = self.value_expecting(node.first(), self.result),
            FieldInitializerList => self.member_initialisers(node),
            FunctionDefinition
            | Declaration
            | FieldDeclaration
            | TypeDefinition
            | AliasDeclaration
            | TemplateDeclaration
            | NamespaceDefinition
            | LinkageSpecification
            | UsingDeclaration
            | NamespaceAliasDefinition => self.item(node, &[]),
            _ => _ = self.walk(node),
        }
    }

    pub fn local(&mut self, node: Node<'_>, declarator: Node<'_>, base: ExprId) {
        let found = declared(Some(declarator));
        let written = self.wrapped(base, Some(declarator), None);
        if found.function.is_some() && !self.is_cpp || has_word(node, "extern") {
            self.value(found.name);
            return;
        }
        let initial = declarator.field(Field::Value).or(node.field(Field::Value));
        // A variable is in scope in its own initialiser, as in `p = malloc(sizeof *p)`.
        self.facts.declare(found.name.map_or("", Node::text), written, ExprId::UNKNOWN);
        let value = self.initialise(written, initial);
        if self.is_cpp
            && initial.is_none()
            && written == base
            && let Expr::Instance(class) = self.facts.expr(base)
        {
            let built = self.facts.construct(class, &[]);
            self.facts.set_role(built, Role::Type);
        }
        self.bind(node, Some(declarator), written, value);
    }

    /// Declares the names of a declarator. Without a written type they have that of `value`.
    fn bind(
        &mut self,
        node: Node<'_>,
        declarator: Option<Node<'_>>,
        written: ExprId,
        mut value: ExprId,
    ) {
        let Some(name) = declared(declarator).name else { return };
        if written.known().is_none() && value.known().is_some() {
            value = match () {
                _ if has_word(node, "const")
                    && layers(declarator).any(|layer| layer.is(Kind::PointerDeclarator)) =>
                {
                    let target = self.facts.operation(Operator::Dereference, &[value]);
                    let target = self.constant(target);
                    self.pointer(target)
                }
                _ if has_word(node, "const") => self.constant(value),
                _ if layers(declarator).any(|layer| layer.is(Kind::ReferenceDeclarator)) => value,
                _ => self.facts.operation(Operator::Copy, &[value]),
            };
        }
        if !name.is(Kind::StructuredBindingDeclarator) {
            return self.facts.declare(name.text(), written, value);
        }
        for (index, name) in name.children().enumerate() {
            let part = self.part(value, index);
            self.facts.declare(name.text(), ExprId::UNKNOWN, part);
        }
    }

    /// Reads what a variable of the type `declared` starts as, and returns that value.
    pub fn initialise(&mut self, declared: ExprId, initial: Option<Node<'_>>) -> ExprId {
        let Some(list) = initial.filter(|initial| self.is_argument_list(*initial)) else {
            return self.value_expecting(initial, declared);
        };
        let unqualified = match self.facts.expr(declared) {
            Expr::Operation { operands, .. } => {
                self.facts.items(operands).first().copied().unwrap_or_default()
            }
            _ => declared,
        };
        match self.facts.expr(unqualified) {
            Expr::Instance(class) if self.facts.last_name(class) != POINTER => {
                self.invoke(Invocation::Construct, class, list.children())
            }
            Expr::Unknown => self.values(list.children()).first().copied().unwrap_or_default(),
            _ => self.value_as(list, declared),
        }
    }

    /// Whether it passes arguments to a constructor, rather than values to the fields.
    pub fn is_argument_list(&self, list: Node<'_>) -> bool {
        let has_designator = || list.descendants().any(|part| part.is(Kind::InitializerPair));
        list.is(Kind::ArgumentList)
            || self.is_cpp && list.is(Kind::InitializerList) && !has_designator()
    }

    /// The field or the element at this position of an aggregate.
    fn part(&mut self, whole: ExprId, index: usize) -> ExprId {
        if whole.known().is_none() {
            return whole;
        }
        let position = self.facts.literal_text(&index.to_string());
        self.facts.operation(Operator::Part, &[whole, position])
    }

    pub fn initialiser_list(&mut self, list: Node<'_>, expected: ExprId) {
        // After a designator, positions count from the field that it names.
        let mut is_counted = true;
        for (index, item) in list.children().enumerate() {
            if !item.is(Kind::InitializerPair) {
                let part = match () {
                    _ if !item.is(Kind::InitializerList) => ExprId::UNKNOWN,
                    _ if is_counted => self.part(expected, index),
                    _ => self.facts.operation(Operator::Dereference, &[expected]),
                };
                self.value_as(item, part);
                continue;
            }
            is_counted = false;
            let mut target = expected;
            for designator in item.fields(Field::Designator) {
                target = match designator.kind() {
                    Kind::FieldDesignator | Kind::FieldIdentifier => self.facts.refer_to_member(
                        target,
                        designator.first().unwrap_or(designator),
                        Space::Value,
                        Role::Write,
                    ),
                    _ => {
                        self.walk(designator);
                        self.facts.operation(Operator::Dereference, &[target])
                    }
                };
            }
            self.value_expecting(item.field(Field::Value), target);
        }
    }
}
