//! What the grammar accepts and Python refuses.

use super::*;
use crate::facts::ProblemKind;

pub fn note_errors(root: Node<'_>, facts: &mut Builder) {
    let inner = root.descendants().filter_map(|node| match node.kind() {
        Kind::Block if node.first().is_none() => Some(node),
        Kind::Block => misplaced_statement(node),
        Kind::TryStatement => {
            let handler = node.child(Kind::ExceptClause).or(node.child(Kind::FinallyClause));
            handler.is_none().then_some(node)
        }
        Kind::Parameters => required_after_optional(node),
        _ => None,
    });

    for node in misplaced_statement(root).into_iter().chain(inner) {
        facts.problem(ProblemKind::Syntax, node.position().line);
    }
}

/// The first that starts its line in another column than the first of its block.
fn misplaced_statement<'t>(block: Node<'t>) -> Option<Node<'t>> {
    let column = block.first()?.position().column;
    let mut neighbours = block.children().zip(block.children().skip(1));
    let is_misplaced = |(earlier, statement): &(Node<'_>, Node<'_>)| {
        let at = statement.position();
        at.column != column && at.line > earlier.end_position().line
    };

    // A form feed takes a column and is no indentation.
    neighbours.find(is_misplaced).filter(|_| !block.text().contains('\x0c')).map(|pair| pair.1)
}

fn required_after_optional<'t>(parameters: Node<'t>) -> Option<Node<'t>> {
    let by_position = parameters.children().take_while(|it| !it.text().starts_with('*'));
    by_position
        .skip_while(|it| it.field(Field::Value).is_none())
        .find(|it| it.is(Kind::Identifier) || it.is(Kind::TypedParameter))
}
