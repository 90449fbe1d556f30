//! What conditions show about variables: the logic of `!`, `&&`, `||` and branches.
//!
//! A language says which of its nodes are these connectives, and what a single test shows.

use super::extractor::{Branches, Extractor, Flow};
use super::syntax::{Kinds, Node};
use crate::facts::ExprId;

/// In a long chain of `else if`, only the first conditions are held against the later arms.
const MAX_EARLIER_CONDITIONS: usize = 4;

/// How a condition is made of others. Broken code may lack an operand.
pub enum Condition<'t, K: Kinds> {
    Parenthesized(Option<Node<'t, K>>),
    Not(Option<Node<'t, K>>),
    And([Option<Node<'t, K>>; 2]),
    Or([Option<Node<'t, K>>; 2]),
    /// Anything else, which only the language can judge.
    Test,
}

/// What is taken to be so about a condition.
#[derive(Clone, Copy)]
pub struct Assumption {
    pub holds: bool,
    /// Whether ways on which it came out otherwise join this one before anything is read.
    pub is_rejoined: bool,
}

pub trait Narrowing: Extractor {
    /// Each operand of a long `&&` assumes all those before it, so only the nearest ones count.
    const MAX_NESTING: u32 = 32;

    /// Whether `a || b` shows what either shows, as a union. Otherwise it shows nothing.
    const UNITES_ALTERNATIVES: bool = false;

    fn condition(node: Node<'_, Self::Kind>) -> Condition<'_, Self::Kind>;

    /// Narrows whatever a single test is about.
    fn assume_test(&mut self, test: Node<'_, Self::Kind>, assumption: Assumption);

    /// Goes on as if `condition`, which has been read already, came out as `holds`.
    fn assume(&mut self, condition: Option<Node<'_, Self::Kind>>, holds: bool) {
        take_apart(self, condition, Assumption { holds, is_rejoined: false }, Self::MAX_NESTING);
    }

    /// Reads an operand that runs only if `condition` came out as `holds`.
    fn assuming(
        &mut self,
        condition: Option<Node<'_, Self::Kind>>,
        holds: bool,
        operand: Option<Node<'_, Self::Kind>>,
        expected: ExprId,
    ) -> ExprId {
        let before = self.facts().fork();
        self.assume(condition, holds);
        let after = self.facts().fork();

        let value = self.value_expecting(operand, expected);
        self.facts().forget(before..after);
        value
    }

    /// Reads an `if` and its further arms, each given as its condition and what `read` needs of it.
    /// An `else` has no condition.
    fn if_chain<'t, Arm>(
        &mut self,
        arms: impl IntoIterator<Item = (Option<Node<'t, Self::Kind>>, Arm)>,
        mut read: impl FnMut(&mut Self, Arm) -> Flow,
    ) -> Flow {
        let mut branches = Branches::default();
        let mut failed = Vec::new();
        let mut has_else = false;
        let mut is_rejoined = false;

        for (index, (condition, arm)) in arms.into_iter().enumerate() {
            // What the first condition assigns is there in every arm, and after them all.
            self.value(condition.filter(|_| index == 0));

            let fork = self.facts().fork();
            for &earlier in &failed {
                self.assume(earlier, false);
            }
            self.value(condition.filter(|_| index > 0));
            self.assume(condition, true);
            let flow = read(self, arm);
            branches.end_arm(self.facts(), fork, flow);

            if failed.len() < MAX_EARLIER_CONDITIONS {
                failed.push(condition);
            }
            has_else = index > 0 && condition.is_none();
            is_rejoined |= flow == Flow::Continues;
        }

        if !has_else {
            let fork = self.facts().fork();
            for &earlier in &failed {
                take_apart(
                    self,
                    earlier,
                    Assumption { holds: false, is_rejoined },
                    Self::MAX_NESTING,
                );
            }
            branches.end_arm(self.facts(), fork, Flow::Continues);
        }
        branches.join(self.facts())
    }
}

/// Follows the connectives down to the tests whose outcome the assumption settles.
fn take_apart<N: Narrowing>(
    extractor: &mut N,
    condition: Option<Node<'_, N::Kind>>,
    assumption: Assumption,
    nesting: u32,
) {
    let Some(node) = condition.filter(|_| nesting > 0) else { return };

    match (N::condition(node), assumption.holds) {
        (Condition::Test, _) => extractor.assume_test(node, assumption),
        (Condition::Parenthesized(inner), _) => take_apart(extractor, inner, assumption, nesting),
        (Condition::Not(inner), holds) => {
            take_apart(extractor, inner, Assumption { holds: !holds, ..assumption }, nesting - 1);
        }

        // Both operands came out as the whole did.
        (Condition::And(operands), true) | (Condition::Or(operands), false) => {
            for operand in operands {
                take_apart(extractor, operand, assumption, nesting - 1);
            }
        }

        // One of them did, and nothing says which.
        (Condition::And(operands) | Condition::Or(operands), holds) if N::UNITES_ALTERNATIVES => {
            let outcomes = operands.map(|operand| {
                let fork = extractor.facts().fork();
                take_apart(
                    extractor,
                    operand,
                    Assumption { holds, is_rejoined: true },
                    nesting - 1,
                );
                extractor.facts().rewind(fork)
            });
            extractor.facts().join(&outcomes);
        }
        (Condition::And(_) | Condition::Or(_), _) => {}
    }
}
