//! Statements that declare locals, and queries.

use super::members::initializer;
use super::*;
use crate::lang::common::extractor::Extractor;

impl Extract<'_> {
    /// Reads anything that is not an expression.
    pub fn statement(&mut self, node: Node<'_>) {
        match node.kind() {
            Kind::Block
            | Kind::ForStatement
            | Kind::WhileStatement
            | Kind::UsingStatement
            | Kind::FixedStatement
            | Kind::CatchClause => _ = self.in_block(|this| this.walk(node)),
            Kind::LocalFunctionStatement => self.method(node),
            Kind::VariableDeclaration => {
                let declared = self.of_type(node.field(Field::Type));
                for declarator in node.children_of(Kind::VariableDeclarator) {
                    let initial = self.value_expecting(initializer(declarator), declared);
                    declarator
                        .fields(Field::Name)
                        .for_each(|name| self.declare(name, declared, initial));
                }
            }
            Kind::CatchDeclaration => _ = self.declaration(node, ExprId::UNKNOWN),
            Kind::ForeachStatement => self.in_block(|this| this.for_each(node)),
            Kind::SwitchStatement => {
                let subject = self.value(node.field(Field::Value));
                self.in_block(|this| {
                    node.children_in(Field::Body)
                        .flat_map(Node::children)
                        .for_each(|part| this.pattern(part, subject));
                });
            }
            Kind::ReturnStatement => {
                let value = node.first().map(|value| self.value_as(value, self.returns.expected));
                self.returns.values.extend(value);
            }
            Kind::YieldStatement => {
                let element = self.facts.operation(Operator::Element, &[self.returns.expected]);
                self.value_expecting(node.first(), element);
            }
            Kind::LabeledStatement => _ = self.values(node.children().skip(1)),
            Kind::GotoStatement if !node.has_token("case") => {}
            Kind::BreakStatement | Kind::ContinueStatement | Kind::Modifier => {}
            Kind::AttributeList => _ = self.attribute_list(node),
            // Recovery from an error may leave members outside their type.
            Kind::ClassDeclaration
            | Kind::MethodDeclaration
            | Kind::PropertyDeclaration
            | Kind::FieldDeclaration => {
                self.member(node);
            }
            _ => _ = self.walk(node),
        }
    }

    pub fn declare(&mut self, name: Node<'_>, declared: ExprId, initial: ExprId) {
        // A variable that holds a literal is no constant.
        let is_literal =
            matches!(self.facts.last_name(initial), ZERO | INTEGER) && declared.known().is_none();
        let declared = if is_literal { self.facts.builtin("Int32", &[]) } else { declared };
        self.facts.declare(name.text().trim_start_matches('@'), declared, initial);
    }

    fn for_each(&mut self, node: Node<'_>) {
        let sequence = self.value(node.field(Field::Right));
        let element = self.facts.operation(Operator::Element, &[sequence]);
        match (node.field(Field::Left), node.field(Field::Type)) {
            (Some(name), Some(written)) => {
                let declared = self.of_type(written);
                self.declare(name, declared, element);
            }
            (target, _) => _ = self.value_expecting(target, element),
        }
        self.value(node.field(Field::Body));
    }

    /// `from x in xs ... select y`, as the standard operators type it.
    pub fn query(&mut self, node: Node<'_>) -> ExprId {
        let mut selected = ExprId::UNKNOWN;
        for clause in node.children() {
            let name = clause.field(Field::Name);
            let mut operands = clause
                .children()
                .filter(|part| !part.is_field(Field::Name) && !part.is_field(Field::Type));
            match clause.kind() {
                Kind::FromClause | Kind::JoinClause => {
                    let declared = self.of_type(clause.field(Field::Type));
                    let sequence = self.value(operands.next());
                    let element = self.facts.operation(Operator::Element, &[sequence]);
                    name.into_iter().for_each(|name| self.declare(name, declared, element));
                    for operand in operands {
                        match operand
                            .field(Field::Name)
                            .filter(|_| operand.is(Kind::JoinIntoClause))
                        {
                            Some(group) => self.declare(group, ExprId::UNKNOWN, sequence),
                            None => _ = self.value(operand),
                        }
                    }
                }
                Kind::LetClause => {
                    let value = self.value(operands.next());
                    name.into_iter().for_each(|name| self.declare(name, ExprId::UNKNOWN, value));
                }
                Kind::SelectClause => selected = self.value(operands.next()),
                Kind::GroupClause => {
                    let (element, key) = (self.value(operands.next()), self.value(operands.next()));
                    selected = self.facts.builtin("IGrouping", &[key, element]);
                }
                Kind::Identifier => self.declare(clause, ExprId::UNKNOWN, selected),
                _ => _ = self.walk(clause),
            }
        }
        self.facts.builtin("IEnumerable", &[selected])
    }
}
