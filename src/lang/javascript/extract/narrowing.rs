//! What a condition shows about the variables and members that it tests.

use super::*;
use crate::facts::Expr;
use crate::lang::common::extractor::Extractor;
use crate::lang::common::narrowing::{Assumption, Condition, Narrowing};

/// The name under which a function's result holds the `T` of `x is T`.
pub const PREDICATE: &str = "is";

impl Narrowing for Extract<'_> {
    /// Nearly every comparison narrows, and each wraps the value that the one before it left.
    const MAX_NESTING: u32 = 8;

    fn condition(node: Node<'_>) -> Condition<'_, Kind> {
        let operands = || [node.field(Field::Left), node.field(Field::Right)];
        match (node.kind(), node.operator()) {
            (Kind::ParenthesizedExpression, _) => Condition::Parenthesized(node.first()),
            (Kind::UnaryExpression, "!") => Condition::Not(node.field(Field::Argument)),
            (Kind::BinaryExpression, "&&") => Condition::And(operands()),
            (Kind::BinaryExpression, "||") => Condition::Or(operands()),
            _ => Condition::Test,
        }
    }

    fn assume_test(&mut self, test: Node<'_>, assumption: Assumption) {
        self.narrow_by(test, assumption.holds);
    }
}

impl Extract<'_> {
    fn narrow_by(&mut self, node: Node<'_>, holds: bool) -> Option<()> {
        let (left, right) = (node.field(Field::Left), node.field(Field::Right));
        match (node.kind(), node.operator()) {
            (Kind::BinaryExpression, "instanceof") => {
                let class = self.value(right.filter(|&class| is_path(class))?);
                let tested = self.constructed(class);
                self.narrow(
                    left?,
                    if holds { Operator::Instance } else { Operator::NotInstance },
                    &[tested],
                )
            }
            (Kind::BinaryExpression, "in") if left?.is(Kind::String) => {
                let name = self.literal(left?);
                self.narrow(right?, if holds { Operator::Has } else { Operator::HasNot }, &[name])
            }
            (Kind::BinaryExpression, operator @ ("===" | "==" | "!==" | "!=")) => {
                let (subject, label) =
                    if left?.is(Kind::String) { (right?, left?) } else { (left?, right?) };
                self.assume_equal(subject, &[label], holds == operator.starts_with('='))
            }
            (Kind::MemberExpression, _) if self.typing != Typing::Documented => {
                let ruled_out = if holds { "false" } else { "true" };
                let operands = [node.field(Field::Property)?.text(), ruled_out]
                    .map(|text| self.facts.literal_text(text));
                self.narrow(node.field(Field::Object)?, Operator::NotTagged, &operands)
            }
            (Kind::CallExpression, _) if self.typing != Typing::Documented => {
                let guard =
                    self.value(node.field(Field::Function).filter(|&guard| is_path(guard))?);
                let subject = node.children_in(Field::Arguments).next()?;
                self.narrow(
                    subject,
                    if holds { Operator::Guard } else { Operator::NotGuard },
                    &[guard],
                )
            }
            _ => None,
        }
    }

    /// Assumes that `subject` is one of `labels`, or none of them.
    pub fn assume_equal(
        &mut self,
        subject: Node<'_>,
        labels: &[Node<'_>],
        holds: bool,
    ) -> Option<()> {
        if !labels
            .iter()
            .all(|label| matches!(label.kind(), Kind::String | Kind::True | Kind::False))
        {
            return None;
        }
        let (operator, tested, mut operands) = match subject.kind() {
            Kind::UnaryExpression if subject.operator() == "typeof" => (
                if holds { Operator::TypeOf } else { Operator::NotTypeOf },
                subject.field(Field::Argument)?,
                Vec::new(),
            ),
            Kind::MemberExpression if self.typing != Typing::Documented => {
                let tag = self.facts.literal_text(subject.field(Field::Property)?.text());
                (
                    if holds { Operator::Tagged } else { Operator::NotTagged },
                    subject.field(Field::Object)?,
                    vec![tag],
                )
            }
            _ => return None,
        };
        operands.extend(labels.iter().map(|&label| self.literal(label)));
        self.narrow(tested, operator, &operands)
    }

    /// Replaces `subject` by the result of the test `operator`. Reading a path again adds no reference.
    fn narrow(&mut self, subject: Node<'_>, operator: Operator, operands: &[ExprId]) -> Option<()> {
        let subject = Some(without_parentheses(subject)).filter(|&subject| is_path(subject))?;
        let value = self.value(subject);
        if value.known().is_none() && !matches!(operator, Operator::Instance | Operator::Guard) {
            return None;
        }
        let to = self.facts.operation(operator, &[&[value], operands].concat());
        let narrowed = self.facts.add(Expr::Narrowed { value, to });
        self.facts.narrow(subject.text(), narrowed);
        Some(())
    }

    /// After an assignment to `target`, it holds what it is declared to hold again.
    pub fn forget_narrowing(&mut self, target: Node<'_>, declared: ExprId) {
        if self.facts.narrowed(target.text()).is_some() {
            let fresh = self.facts.add(self.facts.expr(declared));
            self.facts.narrow(target.text(), fresh);
        }
    }
}
