//! What `instanceof` and assertions show about a variable.

use super::*;
use crate::facts::Expr;
use crate::lang::common::extractor::Extractor;

/// A longer chain of members is not worth remembering.
const MAX_PATH_BYTES: usize = 80;

const MAX_CONDITION_NODES: usize = 200;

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

impl Extract<'_> {
    /// Goes on as if `condition`, which has been read already, came out as `holds`.
    pub fn assume(&mut self, condition: Option<Node<'_>>, holds: bool) {
        self.assume_as(condition, holds, true);
    }

    /// The same. What a failed test rules out is worth knowing only if the other ways do not join this one.
    pub fn assume_as(&mut self, condition: Option<Node<'_>>, holds: bool, rules_out: bool) {
        let Some(node) = condition else { return };
        let sides = || [node.field(Field::Left), node.field(Field::Right)];
        match (node.kind(), node.operator()) {
            (Kind::ParenthesizedExpression, _) => self.assume_as(node.first(), holds, rules_out),
            (Kind::UnaryOpExpression, "!") => self.assume_as(node.first(), !holds, rules_out),
            (Kind::BinaryExpression, "instanceof") if holds || rules_out => {
                self.assume_class(sides(), holds)
            }
            (Kind::BinaryExpression, operator @ ("&&" | "and" | "||" | "or")) => {
                if matches!(operator, "&&" | "and") == holds {
                    sides().into_iter().for_each(|side| self.assume_as(side, holds, rules_out));
                } else {
                    let outcomes = sides().map(|side| {
                        let fork = self.facts.fork();
                        self.assume_as(side, holds, false);
                        self.facts.rewind(fork)
                    });
                    self.facts.join(&outcomes);
                }
            }
            _ => {}
        }
    }

    /// The value of `node` where `condition` came out as `holds`.
    pub fn assuming(
        &mut self,
        condition: Option<Node<'_>>,
        holds: bool,
        node: Option<Node<'_>>,
    ) -> ExprId {
        // In a long chain of `&&`, the conditions before the last few are not assumed again for each link.
        let nearest =
            condition.and_then(|whole| match whole.descendants().nth(MAX_CONDITION_NODES) {
                Some(_) => whole
                    .field(Field::Right)
                    .filter(|_| whole.operator() == if holds { "&&" } else { "||" }),
                None => Some(whole),
            });
        let start = self.facts.fork();
        self.assume(nearest, holds);
        let end = self.facts.fork();
        let value = self.value(node);
        self.facts.forget(start..end);
        value
    }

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
