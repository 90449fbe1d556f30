//! An expression as a flat row of operands, operators and suffixes.
//!
//! The grammar nests these wrongly: it reads `a + b.f()` as a call of `a + b.f`, and `Box<Int>.make()` as two
//! comparisons. Their order is right, so it is all that is kept.

use super::types::type_in;
use super::*;

#[derive(Clone, Copy)]
pub enum Piece<'t> {
    Operand(Node<'t>),
    Prefix(&'t str),
    Infix(Node<'t>),
    /// The `? value :` of a conditional.
    Choice(Node<'t>),
    /// `as`, `as?`, `as!` or `is`, with its type.
    Cast(&'t str, Option<Node<'t>>),
    Member(Node<'t>),
    /// Arguments in any kind of brackets.
    Arguments(Node<'t>),
    /// `?`, `!` or another operator after its operand.
    Postfix(&'t str),
    /// The brackets around a type argument.
    OpenAngle,
    CloseAngle,
}

pub fn is_compound(node: Node<'_>) -> bool {
    is_binary(node)
        || matches!(
            node.kind(),
            Kind::NavigationExpression
                | Kind::CallExpression
                | Kind::ConstructorExpression
                | Kind::PostfixExpression
                | Kind::DirectlyAssignableExpression
                | Kind::OpenEndRangeExpression
                | Kind::PrefixExpression
                | Kind::OpenStartRangeExpression
                | Kind::TryExpression
                | Kind::AwaitExpression
                | Kind::ConsumeExpression
                | Kind::UnsafeExpression
                | Kind::AsExpression
                | Kind::CheckExpression
                | Kind::TernaryExpression
        )
}

fn is_binary(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        Kind::Assignment
            | Kind::AdditiveExpression
            | Kind::MultiplicativeExpression
            | Kind::BitwiseOperation
            | Kind::ComparisonExpression
            | Kind::EqualityExpression
            | Kind::ConjunctionExpression
            | Kind::DisjunctionExpression
            | Kind::NilCoalescingExpression
            | Kind::RangeExpression
            | Kind::InfixExpression
    )
}

pub fn of(node: Node<'_>) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    flatten(node, &mut pieces);
    for index in 1..pieces.len() {
        mend_type_argument(&mut pieces[index - 1..]);
    }
    pieces.retain(|piece| !matches!(piece, Piece::Prefix("")));
    pieces
}

fn flatten<'t>(node: Node<'t>, pieces: &mut Vec<Piece<'t>>) {
    if !is_compound(node) {
        return pieces.push(Piece::Operand(node));
    }
    for (index, part) in node.parts().enumerate() {
        let piece = match (node.kind(), index) {
            (_, 1) if is_binary(node) => Piece::Infix(part),
            (Kind::TernaryExpression, 2) => Piece::Choice(part),
            (Kind::TernaryExpression, 1 | 3)
            | (Kind::AsExpression | Kind::CheckExpression, 2..) => continue,
            (Kind::AsExpression | Kind::CheckExpression, 1) => {
                Piece::Cast(part.text(), type_in(node))
            }
            (Kind::PostfixExpression | Kind::OpenEndRangeExpression, 1) => {
                Piece::Postfix(part.text())
            }
            (Kind::PrefixExpression | Kind::OpenStartRangeExpression, 0) => {
                Piece::Prefix(part.text())
            }
            (Kind::TryExpression, 0) if part.text() == "try?" => Piece::Prefix(part.text()),
            (Kind::AwaitExpression, 0) => Piece::Prefix("await"),
            (Kind::TryExpression | Kind::ConsumeExpression | Kind::UnsafeExpression, 0) => {
                continue;
            }
            _ if part.is(Kind::NavigationSuffix) => Piece::Member(part.last().unwrap_or(part)),
            _ if part.is(Kind::CallSuffix) || part.is(Kind::ConstructorSuffix) => {
                Piece::Arguments(part)
            }
            _ if is_token(part, "?") => Piece::Postfix("?"),
            _ if is_token(part, "(") || is_token(part, ")") => continue,
            _ => {
                flatten(part, pieces);
                continue;
            }
        };
        pieces.push(piece);
    }
}

/// Where `pieces` start with a type's name and a `<` that touches it, that opens a type argument.
fn mend_type_argument(pieces: &mut [Piece<'_>]) {
    let [Piece::Operand(name) | Piece::Member(name), Piece::Infix(open), ..] = *pieces else {
        return;
    };
    let touches =
        || name.position().column as usize + name.text().len() == open.position().column as usize;
    if open.text() != "<" || !is_capitalized(name.text()) || !touches() {
        return;
    }
    let next_operator = pieces.iter().skip(2).position(|piece| matches!(piece, Piece::Infix(_)));
    let Some(close) = next_operator.map(|index| index + 2) else { return };
    match pieces[close..] {
        [Piece::Infix(sign), ..] if sign.text() != ">" => return,
        [_, Piece::Prefix("."), Piece::Operand(member), ..] => {
            pieces[close + 1] = Piece::Prefix("");
            pieces[close + 2] = Piece::Member(member);
        }
        [_, Piece::Operand(arguments), ..] => pieces[close + 1] = Piece::Arguments(arguments),
        _ => return,
    }
    (pieces[1], pieces[close]) = (Piece::OpenAngle, Piece::CloseAngle);
}

/// The standard groups of operators, from the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Lowest,
    Assignment,
    Choice,
    Logic,
    Comparison,
    Coalescing,
    Cast,
    Range,
    Arithmetic,
}

impl Piece<'_> {
    /// `None` for what joins no operands.
    pub fn precedence(self) -> Option<Precedence> {
        Some(match self {
            Self::Choice(_) => Precedence::Choice,
            Self::Cast(..) => Precedence::Cast,
            Self::Infix(operator) => match operator.text() {
                "&&" | "||" => Precedence::Logic,
                "==" | "!=" | "===" | "!==" | "<" | ">" | "<=" | ">=" | "~=" => {
                    Precedence::Comparison
                }
                "??" => Precedence::Coalescing,
                "..." | "..<" => Precedence::Range,
                sign if sign.ends_with('=') => Precedence::Assignment,
                _ => Precedence::Arithmetic,
            },
            _ => return None,
        })
    }
}
