//! What `instanceof` and assertions show about a variable.

use super::*;
use crate::facts::Expr;
use crate::lang::common::extractor::Extractor;
use crate::lang::common::narrowing::{Assumption, Condition, Narrowing};

/// A longer chain of members is not worth remembering.
const MAX_PATH_BYTES: usize = 80;

/// Whether this is `$a`, `$a->b` or `$a->b()`, which most likely gives the same when it is read again.
fn is_path(node: Node<'_>) -> bool {
    use Kind::*;
    let is_step = |part: Node<'_>| {
        let is_member =
            matches!(part.kind(), MemberAccessExpression | MemberCallExpression | Arguments);
        part.is_token() || is_member || matches!(part.kind(), VariableName | Name)
    };
    node.text().len() <= MAX_PATH_BYTES && node.descendants().all(is_step)
}

impl Narrowing for Extract<'_> {
    const UNITES_ALTERNATIVES: bool = true;

    fn condition(node: Node<'_>) -> Condition<'_, Kind> {
        match (node.kind(), node.operator()) {
            (Kind::ParenthesizedExpression, _) => Condition::Parenthesized(node.first()),
            (Kind::UnaryOpExpression, "!") => Condition::Not(node.first()),
            (Kind::BinaryExpression, "&&" | "and") => Condition::And(operands(node)),
            (Kind::BinaryExpression, "||" | "or") => Condition::Or(operands(node)),
            _ => Condition::Test,
        }
    }

    fn assume_test(&mut self, test: Node<'_>, Assumption { holds, is_rejoined }: Assumption) {
        // What a failed test rules out is worth knowing only if the other ways do not join this one.
        let is_telling = holds || !is_rejoined;
        if is_telling && test.is(Kind::BinaryExpression) && test.operator() == "instanceof" {
            self.assume_class(operands(test), holds);
        }
    }
}

fn operands(node: Node<'_>) -> [Option<Node<'_>>; 2] {
    [node.field(Field::Left), node.field(Field::Right)]
}

impl Extract<'_> {
    /// `assert($a instanceof B)`, and PHPUnit's `assertInstanceOf(B::class, $a)`.
    pub fn assertion(&mut self, name: &str, call: Node<'_>) {
        let argument = |index| call.children_in(Field::Arguments).nth(index).and_then(Node::last);
        match name {
            "assert" => self.assume(argument(0), true),
            "assertInstanceOf" => {
                let class =
                    argument(0).filter(|class| class.is(Kind::ClassConstantAccessExpression));
                self.assume_class(
                    [argument(1), class.filter(|class| class.text().ends_with("::class"))],
                    true,
                );
            }
            _ => {}
        }
    }

    fn assume_class(&mut self, [subject, class]: [Option<Node<'_>>; 2], holds: bool) {
        let unwrapped = |subject| match Node::kind(subject) {
            Kind::ParenthesizedExpression => {
                subject.first().filter(|inner| inner.is(Kind::AssignmentExpression))?.first()
            }
            _ => Some(subject),
        };
        let subject = subject.and_then(unwrapped).filter(|subject| is_path(*subject));
        let is_written_out = |class: &Node<'_>| {
            types::is_name(*class) || class.is(Kind::ClassConstantAccessExpression)
        };
        let (Some(subject), Some(class)) = (subject, class.filter(is_written_out)) else { return };
        let (value, class) = (self.value(subject), self.class_named(class));
        let tested = self.facts.instance(class);
        let to = self
            .facts
            .operation(if holds { Operator::Also } else { Operator::Without }, &[value, tested]);
        let narrowed = self.facts.add(Expr::Narrowed { value, to });
        if subject.is(Kind::VariableName) {
            self.set_variable(subject.text(), narrowed);
        } else {
            self.facts.narrow(subject.text(), narrowed);
        }
    }

    /// What a test showed of a chain of members, or else `value`.
    pub fn as_narrowed(&mut self, path: Node<'_>, value: ExprId) -> ExprId {
        (path.text().len() <= MAX_PATH_BYTES)
            .then(|| self.facts.narrowed(path.text()))
            .flatten()
            .unwrap_or(value)
    }
}
