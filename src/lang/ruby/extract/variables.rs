//! Assignments, patterns, and the variables of objects and classes.

use super::*;
use crate::facts::{Expr, Flags, Role, Space, SymbolKind};
use crate::lang::common::narrowing::{Assumption, Condition, Narrowing};
use crate::lang::ruby::rules::members;

/// What further assignments give to an instance variable is left out.
const MAX_ASSIGNMENTS: usize = 6;

impl Extract<'_> {
    pub fn assignment(&mut self, node: Node<'_>) -> ExprId {
        node.field(Field::Left)
            .inspect(|&left| self.note_table_name(left, node.field(Field::Right)));
        let (Some(left), right) = (node.field(Field::Left), node.field(Field::Right)) else {
            return self.walk(node);
        };
        if constant_name(left).is_some() {
            return self.assign_constant(node, left, right);
        }
        // The variable is a local already inside its own initialiser.
        if left.is(Kind::Identifier) && self.local(left.text()).is_none() {
            let nil = self.facts.nothing();
            self.facts.declare(left.text(), ExprId::UNKNOWN, nil);
        }
        let mut value = self.value(right);
        if node.is(Kind::OperatorAssignment) {
            let is_state = matches!(
                left.kind(),
                Kind::InstanceVariable | Kind::ClassVariable | Kind::GlobalVariable
            );
            let before = if is_state { self.facts.nothing() } else { self.value(left) };
            value = match node.operator() {
                "||=" | "&&=" => self.facts.either(&[before, value]),
                _ => self.facts.operation(Operator::Combined, &[before]),
            };
        }
        self.bind(node, left, value);
        value
    }

    fn assign_constant(
        &mut self,
        node: Node<'_>,
        left: Node<'_>,
        right: Option<Node<'_>>,
    ) -> ExprId {
        let maker = right.and_then(|right| self.class_maker(right));
        let kind = maker.map_or(SymbolKind::Constant, |maker| maker.made_kind());
        let Some(id) = self.define_constant(node, left, kind) else { return self.value(right) };
        self.inside(id, |this| match maker {
            Some(maker) => this.made_class(id, maker),
            None => {
                let value = this.value(right);
                this.facts.infer_value(id, value);
                value
            }
        })
    }

    /// Gives `value` to whatever stands on the left of an assignment.
    pub fn bind(&mut self, statement: Node<'_>, target: Node<'_>, value: ExprId) {
        match target.kind() {
            Kind::Identifier => self.bind_local(target.text(), value),
            Kind::InstanceVariable | Kind::ClassVariable | Kind::GlobalVariable => {
                self.assign_state(statement, target, value);
            }
            Kind::Constant => _ = self.define_constant(statement, target, SymbolKind::Constant),
            Kind::LeftAssignmentList | Kind::DestructuredLeftAssignment => {
                let mut whole = value;
                for (index, part) in target.children().enumerate() {
                    if part.is(Kind::RestAssignment) {
                        whole = ExprId::UNKNOWN;
                    }
                    let value = self.facts.nth(whole, index);
                    self.bind(statement, part, value);
                }
            }
            Kind::RestAssignment => {
                target.children().for_each(|rest| self.bind(statement, rest, ExprId::UNKNOWN))
            }
            Kind::Call => {
                let object = self.value(target.field(Field::Receiver));
                if let Some(name) = target.field(Field::Method) {
                    self.refer_to_setter(object, Word::bare(name), value);
                }
            }
            _ => _ = self.walk(target),
        }
    }

    /// `a.b = c` uses either the accessor `b` or the method `b=`, and must be found under both names.
    fn refer_to_setter(&mut self, object: ExprId, name: Word<'_>, value: ExprId) {
        let setter = format!("{}=", name.text);
        let accessor = self.facts.member(object, &setter, Space::Value);
        self.refer(name, accessor, Role::Write);
        let method = self.refer_to_method(object, Word { text: &setter, ..name });
        self.facts.set_written(method, name.text);
        self.facts.call(method, &[value]);
    }

    fn bind_local(&mut self, name: &str, value: ExprId) {
        let value = self.called(name, value);
        if !self.facts.assign(name, value) {
            self.facts.declare(name, ExprId::UNKNOWN, value);
        }
    }

    pub fn local(&mut self, name: &str) -> Option<ExprId> {
        let name = self.facts.intern(name);
        self.facts.local(name)
    }

    /// `value`, with the name that the code knows it by.
    pub fn called(&mut self, name: &str, value: ExprId) -> ExprId {
        let name = self.facts.literal_text(name);
        self.facts.operation(Operator::Called, &[value, name])
    }

    pub fn state(&mut self, variable: Node<'_>, role: Role) -> ExprId {
        if variable.is(Kind::GlobalVariable) {
            self.facts.refer_to_name(variable, Space::Value, role)
        } else {
            self.facts.refer_to_member(self.routine.this, variable, Space::Value, role)
        }
    }

    /// The first assignment in a part defines the variable there.
    fn assign_state(&mut self, statement: Node<'_>, variable: Node<'_>, value: ExprId) {
        let is_global = variable.is(Kind::GlobalVariable);
        let owner = self.routine.owner.some().filter(|_| !is_global);
        let side =
            if variable.is(Kind::InstanceVariable) { self.routine.state_on } else { Side::Class };
        let frame = owner.map_or(FrameId::FILE, |owner| self.facts.symbol(owner).members);
        // An object and its class may each have a variable of one name, so each is remembered apart.
        let slot = format!("{}{}", variable.text(), side as u8);
        let outer = std::mem::replace(&mut self.facts.frame, frame);
        let known = if owner.is_some() {
            self.facts
                .has_local(frame, &slot)
                .then(|| self.local(&slot))
                .flatten()
                .map(|known| self.facts.expr(known))
        } else {
            self.facts.defined_in(frame, variable.text()).map(Expr::Symbol)
        };
        self.facts.frame = outer;
        if let Some(Expr::Symbol(id)) = known {
            self.state(variable, Role::Write);
            let held = self.facts.symbol(id).value;
            let mut choices = match self.facts.expr(held) {
                Expr::Either(choices) => self.facts.items(choices).to_vec(),
                _ => vec![held],
            };
            if choices.len() < MAX_ASSIGNMENTS {
                choices.push(value);
                let widened = self.facts.either(&choices);
                self.facts.set_value(id, widened);
            }
            return;
        }
        let kind = if owner.is_some() { SymbolKind::Field } else { SymbolKind::Variable };
        let id = self.define_member(
            owner,
            variable.text(),
            kind,
            side,
            statement.extent(variable, None),
        );
        self.facts.infer_value(id, value);
        self.facts.flag(
            id,
            Flags::ASSIGNED | members::ON_BOTH_SIDES.when(variable.is(Kind::ClassVariable)),
        );
        self.facts.symbol_mut(id).visibility =
            if is_global { Visibility::Public } else { Visibility::Protected };
        if owner.is_some() {
            let symbol = self.facts.add(Expr::Symbol(id));
            self.facts.declare_in(frame, &slot, symbol, ExprId::UNKNOWN);
        }
    }

    /// Reads the pattern of an `in`, whose bare names are new locals.
    pub fn pattern(&mut self, node: Node<'_>) {
        match node.kind() {
            Kind::Identifier => self.bind_local(node.text(), ExprId::UNKNOWN),
            Kind::KeywordPattern if node.field(Field::Value).is_none() => {
                self.bind_local(node.field(Field::Key).map_or("", Node::text), ExprId::UNKNOWN);
            }
            Kind::AsPattern => {
                let tested = node.field(Field::Value);
                let class = self.value(tested.filter(|tested| constant_name(*tested).is_some()));
                tested.into_iter().for_each(|tested| self.pattern(tested));
                let object = self.facts.instance(class);
                self.bind_local(node.field(Field::Name).map_or("", Node::text), object);
            }
            Kind::Constant
            | Kind::ScopeResolution
            | Kind::VariableReferencePattern
            | Kind::ExpressionReferencePattern
            | Kind::Interpolation
            | Kind::Lambda => _ = self.value(node),
            _ => node.children().for_each(|part| self.pattern(part)),
        }
    }

    /// Says that the local `subject` is an object of one of these classes from here on.
    pub fn narrow(&mut self, subject: Option<Node<'_>>, classes: &[ExprId]) {
        let Some(subject) = subject.filter(|subject| subject.is(Kind::Identifier)) else { return };
        if let Some(value) = self.local(subject.text()) {
            let class = self.facts.either(classes);
            let to = self.facts.instance(class);
            let narrowed = self.facts.add(Expr::Narrowed { value, to });
            let narrowed = self.facts.inferred(narrowed);
            self.facts.narrow(subject.text(), narrowed);
        }
    }
}

impl Narrowing for Extract<'_> {
    fn condition(node: Node<'_>) -> Condition<'_, Kind> {
        let operands = || [node.field(Field::Left), node.field(Field::Right)];
        match (node.kind(), node.operator()) {
            (Kind::ParenthesizedStatements, _) => Condition::Parenthesized(node.last()),
            (Kind::Unary, "!" | "not") => Condition::Not(node.first()),
            (Kind::Binary, "&&" | "and") => Condition::And(operands()),
            (Kind::Binary, "||" | "or") => Condition::Or(operands()),
            _ => Condition::Test,
        }
    }

    fn assume_test(&mut self, test: Node<'_>, assumption: Assumption) {
        let tests_class =
            |name: Node<'_>| matches!(name.text(), "is_a?" | "kind_of?" | "instance_of?");
        let (subject, class) = match test.kind() {
            _ if !assumption.holds => return,
            Kind::Binary if test.operator() == "===" => {
                (test.field(Field::Right), test.field(Field::Left))
            }
            Kind::Call if test.field(Field::Method).is_some_and(tests_class) => {
                (test.field(Field::Receiver), test.children_in(Field::Arguments).next())
            }
            _ => return,
        };

        if let Some(class) = class.filter(|class| constant_name(*class).is_some()) {
            let class = self.value(class);
            self.narrow(subject, &[class]);
        }
    }
}
