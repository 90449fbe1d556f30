//! Statements. An `if` and a `switch` may be expressions too.

use super::types::type_in;
use super::*;

impl Extract<'_> {
    /// Reads a statement or a declaration, and returns its value if it has one.
    pub fn statement(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            Kind::ImportDeclaration => self.import(node),
            Kind::ClassDeclaration | Kind::ProtocolDeclaration => self.type_declaration(node),
            Kind::TypealiasDeclaration | Kind::AssociatedtypeDeclaration => self.alias(node),
            Kind::FunctionDeclaration
            | Kind::ProtocolFunctionDeclaration
            | Kind::InitDeclaration
            | Kind::DeinitDeclaration
            | Kind::SubscriptDeclaration
            | Kind::MacroDeclaration => self.function(node),
            Kind::PropertyDeclaration | Kind::ProtocolPropertyDeclaration => self.variables(node),
            Kind::EnumEntry => self.cases(node),
            Kind::IfStatement | Kind::WhileStatement | Kind::GuardStatement => {
                return self.conditional(node, expected);
            }
            Kind::SwitchStatement => return self.switch(node, expected),
            Kind::ForStatement => self.in_block(|this| this.for_loop(node)),
            Kind::CatchBlock => self.in_block(|this| this.catch(node)),
            Kind::Statements => return self.in_block(|this| this.block(Some(node), expected)),
            Kind::ControlTransferStatement => self.transfer(node),
            Kind::OperatorDeclaration
            | Kind::PrecedenceGroupDeclaration
            | Kind::AvailabilityCondition
            | Kind::Modifiers
            | Kind::Attribute
            | Kind::ValueArgumentLabel => {}
            _ => return self.walk(node),
        }
        ExprId::UNKNOWN
    }

    /// Reads statements in the current scope. Where there is only one, its value is theirs.
    pub fn block(&mut self, statements: Option<Node<'_>>, expected: ExprId) -> ExprId {
        let mut children = statements.into_iter().flat_map(Node::children);
        match (children.next(), children.next(), statements) {
            (Some(only), None, _) => self.value_as(only, expected),
            (_, _, Some(statements)) => {
                let unused = self.facts.nothing();
                statements.children().for_each(|statement| _ = self.value_as(statement, unused));
                let last = statements.last().filter(|last| {
                    last.is(Kind::ControlTransferStatement) && !last.has_token("return")
                });
                if last.is_some() { ExprId::UNKNOWN } else { self.facts.tuple(&[]) }
            }
            _ => self.facts.tuple(&[]),
        }
    }

    fn conditional(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let parts: Vec<_> = node.parts().skip(1).collect();
        let end_of = |is_end: fn(Node<'_>) -> bool| {
            parts.iter().position(|&part| is_end(part)).unwrap_or(parts.len())
        };
        let (taken, otherwise) = parts.split_at(end_of(|part| part.is(Kind::Else)));
        let (conditions, taken) =
            taken.split_at(end_of(|part| is_token(part, "{")).min(taken.len()));
        let read = |this: &mut Self, branch: &[Node<'_>]| {
            let body = branch
                .iter()
                .find(|part| matches!(part.kind(), Kind::Statements | Kind::IfStatement));
            this.value_expecting(body.copied(), expected)
        };
        if node.is(Kind::GuardStatement) {
            // Its names are bound in the code after it, and not in its own block.
            read(self, otherwise);
            self.conditions(conditions);
            return ExprId::UNKNOWN;
        }
        let first = self.in_block(|this| {
            this.conditions(conditions);
            read(this, taken)
        });
        let second = read(self, otherwise);
        self.facts.one_of(&[first, second])
    }

    fn switch(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let subject = self.value(node.field(Field::Expr));
        let entry = |entry: Node<'_>| {
            self.in_block(|this| {
                for part in entry.children().filter(|part| !part.is(Kind::Statements)) {
                    match part.kind() {
                        Kind::SwitchPattern => this.pattern(&[part], subject, false),
                        _ => _ = this.value(part),
                    }
                }
                this.block(entry.child(Kind::Statements), expected)
            })
        };
        let values: Vec<_> = node.children_of(Kind::SwitchEntry).map(entry).collect();
        self.facts.one_of(&values)
    }

    fn for_loop(&mut self, node: Node<'_>) {
        let sequence = self.value(node.field(Field::Collection));
        let declared = self.of_type(node.child(Kind::TypeAnnotation).and_then(type_in));
        let element =
            declared.known().unwrap_or_else(|| self.numbered(Operator::Element, sequence, &[]));
        self.pattern(node.child(Kind::Pattern).as_slice(), element, true);
        self.value(node.child(Kind::WhereClause));
        self.block(node.child(Kind::Statements), ExprId::UNKNOWN);
    }

    fn catch(&mut self, node: Node<'_>) {
        let error = self.facts.builtin("Error", &[]);
        match node.child(Kind::Pattern) {
            Some(pattern) => self.pattern(&[pattern], error, false),
            None => self.facts.declare("error", error, ExprId::UNKNOWN),
        }
        self.value(node.child(Kind::WhereClause));
        self.block(node.child(Kind::Statements), ExprId::UNKNOWN);
    }

    /// What follows `break` or `continue` is a label.
    fn transfer(&mut self, node: Node<'_>) {
        if node.has_token("return") {
            let value = match node.last() {
                Some(written) => self.value_as(written, self.returns.expected),
                None => self.facts.tuple(&[]),
            };
            self.returns.values.push(value);
        } else if !node.has_token("break") && !node.has_token("continue") {
            self.walk(node);
        }
    }
}
