//! Finds the names whose values are only compared, by the operators that all grammars spell alike.

use super::{Kinds, Node};
use crate::facts::Position;

const OPERATORS: &[&str] =
    &["==", "!=", "===", "!==", "is", "is not", "in", "not in", "not", "!in"];

/// Methods that compare the items of a list with their argument.
const SEARCHES: &[&str] = &["includes", "indexOf", "contains", "has", "index", "count"];

/// What joins the names of a path, or takes its address.
const PATH_TOKENS: &[&str] = &[".", "?.", "->", "::", "&"];

pub(super) fn compared_names<K: Kinds>(root: Node<'_, K>) -> Vec<Position> {
    let mut operands = Vec::new();
    for node in root.descendants() {
        let mut parts = node.parts();
        let (Some(first), Some(second)) = (parts.next(), parts.next()) else { continue };

        match (first.is_token(), second.is_token()) {
            // A loop's `in` follows its keyword.
            (false, true) if has_only_tokens(node, OPERATORS) => operands.extend(node.children()),
            (false, true)
                if is_list(first)
                    && parts.next().is_some_and(|name| SEARCHES.contains(&name.text())) =>
            {
                operands.push(first);
            }
            (true, false) if first.text() == "case" => operands.push(second),
            _ => {}
        }
    }

    let mut names = Vec::new();
    while let Some(operand) = operands.pop() {
        if is_list(operand) {
            operands.extend(operand.children());
        } else {
            names.extend(last_name(operand).map(Node::position));
        }
    }
    names
}

fn has_only_tokens<K: Kinds>(node: Node<'_, K>, allowed: &[&str]) -> bool {
    node.parts().filter(|part| part.is_token()).all(|token| allowed.contains(&token.text()))
}

/// Whether it is items in brackets, or one in parentheses.
fn is_list<K: Kinds>(node: Node<'_, K>) -> bool {
    node.parts()
        .next()
        .is_some_and(|first| first.is_token() && matches!(first.text(), "(" | "[" | "{"))
        && node.parts().last().is_some_and(Node::is_token)
        && has_only_tokens(node, &["(", ")", "[", "]", "{", "}", ","])
}

/// `None` unless it is a name or a path.
fn last_name<K: Kinds>(mut node: Node<'_, K>) -> Option<Node<'_, K>> {
    while let Some(last) = node.parts().last() {
        let is_juxtaposed = node.parts().nth(1).is_some() && !node.parts().any(Node::is_token);
        if is_juxtaposed || !has_only_tokens(node, PATH_TOKENS) {
            return None;
        }
        node = last;
    }
    Some(node)
}
