//! Finds assignments, calls and returns: by the tokens and the ways of naming nodes that grammars
//! share, and by each grammar's [`Shapes`] for the rest.

use tree_sitter::Node;

use super::{Shape, Shapes};
use crate::facts::{Argument, Destination, Move, Term};

/// What nests deeper is left out.
const MAX_DEPTH: usize = 300;

const ASSIGNING: [&str; 13] =
    ["=", ":=", "+=", "-=", "*=", "/=", "|=", "&=", "%=", ".=", "||=", "&&=", "??="];
const DOTS: [&str; 7] = [".", "->", "?.", "?->", "::", "&.", "!."];

pub(super) fn answer(
    tree: Option<tree_sitter::Tree>,
    shapes: Shapes,
    source: &str,
    moves: &mut Vec<Move>,
) {
    if let Some(tree) = tree {
        Reader { shapes, source, moves, function: None, depth: 0 }.statement(tree.root_node());
    }
}

struct Reader<'s> {
    shapes: Shapes,
    source: &'s str,
    moves: &'s mut Vec<Move>,
    /// The lines of the innermost function, and whether it is a closure.
    function: Option<((u32, u32), bool)>,
    depth: usize,
}

fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).filter(|part| !part.is_extra() || part.is_error()).collect()
}

fn has_any(kind: &str, words: &[&str]) -> bool {
    words.iter().any(|word| kind.contains(word))
}

fn line(node: Node<'_>) -> u32 {
    node.start_position().row as u32 + 1
}

/// The position of the first token that is spelled as one of `texts`.
fn token(parts: &[Node<'_>], texts: &[&str]) -> Option<usize> {
    parts.iter().position(|part| texts.contains(&part.kind()))
}

fn is_loop(node: Node<'_>) -> bool {
    has_any(node.kind(), &["for_", "foreach"]) || node.kind() == "for"
}

impl Reader<'_> {
    fn is(&self, node: Node<'_>, shape: Shape) -> bool {
        let row = self.shapes.iter().find(|(listed, _)| *listed == shape);
        row.is_some_and(|(_, kinds)| node.is_named() && kinds.contains(&node.kind()))
    }

    fn is_name(&self, node: Node<'_>) -> bool {
        self.is(node, Shape::Name)
            || node.is_named()
                && node.named_child_count() == 0
                && node.kind().contains("identifier")
    }

    fn is_function(&self, node: Node<'_>) -> bool {
        if self.is(node, Shape::Function) {
            return parts(node).iter().any(|&it| self.is_body(it) || self.is(it, Shape::Accessors));
        }
        self.is(node, Shape::Closure) || self.is(node, Shape::BareFunction)
    }

    fn is_block(&self, node: Node<'_>) -> bool {
        node.kind().ends_with("block")
            || node.kind().ends_with("body")
            || self.is(node, Shape::Block)
    }

    fn is_body(&self, node: Node<'_>) -> bool {
        self.is_block(node) || self.is(node, Shape::ExpressionBody)
    }

    fn is_arguments(&self, node: Node<'_>) -> bool {
        matches!(node.kind(), "arguments" | "argument_list")
            || self.is(node, Shape::Arguments)
            || self.is(node, Shape::CallSuffix)
    }

    fn is_type_or_modifier(&self, parent: Node<'_>, part: Node<'_>) -> bool {
        parent.child_by_field_name("type") == Some(part)
            || has_any(part.kind(), &["type", "modifier", "decorator", "annotation"])
            || self.is(part, Shape::Attributes)
    }

    fn text(&self, node: Node<'_>) -> &str {
        self.source.get(node.byte_range()).unwrap_or("")
    }

    fn deeper<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = if self.depth > MAX_DEPTH {
            T::default()
        } else {
            stacker::maybe_grow(128 << 10, 2 << 20, || read(self))
        };
        self.depth -= 1;
        result
    }

    /// Reads code whose value is not used.
    fn statement(&mut self, node: Node<'_>) {
        let terms = self.terms(node);
        if !terms.is_empty() {
            self.moves.push(Move { line: line(node), terms, to: Destination::Nowhere });
        }
    }

    fn all(&mut self, nodes: &[Node<'_>]) -> Vec<Term> {
        nodes.iter().filter(|node| node.is_named()).flat_map(|&node| self.terms(node)).collect()
    }

    /// Records the moves inside a node, and returns the names from which its own value comes.
    fn terms(&mut self, node: Node<'_>) -> Vec<Term> {
        self.deeper(|this| match () {
            () if this.is_name(node) => vec![this.name(node)],
            () if this.is_function(node) => this.function(node),
            () => this.compound(node, &parts(node)),
        })
    }

    fn name(&self, node: Node<'_>) -> Term {
        let (text, column) = (self.text(node), node.start_position().column as u32);
        let name = text.trim_start_matches(['$', '@']).to_owned();
        Term {
            name,
            line: line(node),
            columns: column..column + text.len() as u32,
            receiver: None,
            arguments: None,
        }
    }

    fn function(&mut self, node: Node<'_>) -> Vec<Term> {
        let (lines, is_closure) =
            ((line(node), node.end_position().row as u32 + 1), self.is(node, Shape::Closure));
        let outer = self.function.replace((lines, is_closure));
        let parts = parts(node);
        self.labelled_parameters(&parts);
        let body = node.child_by_field_name("body").or_else(|| {
            parts
                .iter()
                .copied()
                .rfind(|part| part.is_named() && (is_closure || self.is_body(*part)))
        });
        for &part in parts.iter().filter(|part| part.is_named()) {
            let terms = self.terms(part);
            if Some(part) == body && !terms.is_empty() {
                let is_expression = !self.is_block(part) || self.text(part).starts_with('=');
                let to = if is_expression {
                    Destination::Returned { lines, is_closure }
                } else {
                    Destination::Last { lines, is_closure }
                };
                self.moves.push(Move { line: terms[0].line, terms, to });
            }
        }
        self.function = outer;
        Vec::new()
    }

    fn labelled_parameters(&mut self, header: &[Node<'_>]) {
        let names = |&parameter: &Node<'_>| {
            let names = parts(parameter)
                .into_iter()
                .take_while(|part| part.kind() != ":")
                .filter(|&part| self.is_name(part));
            names.map(|name| self.name(name)).collect::<Vec<_>>()
        };
        let all: Vec<_> = header
            .iter()
            .filter(|&&part| self.is(part, Shape::LabelledParameter))
            .map(names)
            .collect();
        if all.iter().any(|names| names.len() > 1) {
            let terms: Vec<_> = all.into_iter().filter_map(|mut names| names.pop()).collect();
            self.moves.push(Move { line: terms[0].line, terms, to: Destination::Parameters });
        }
    }

    fn compound(&mut self, node: Node<'_>, parts: &[Node<'_>]) -> Vec<Term> {
        if let ([keyword, values @ ..], Some((lines, is_closure))) = (parts, self.function)
            && matches!(self.text(*keyword), "return" | "yield")
            && !values.is_empty()
        {
            let terms = self.returned(values);
            let to = Destination::Returned { lines, is_closure };
            self.moves.push(Move { line: line(node), terms, to });
            return Vec::new();
        }

        if let Some(at) = self.assigning_sign(node, parts) {
            return self.assignment(node, parts, at);
        }
        if (is_loop(node) || self.is(node, Shape::BindingWithAs))
            && let Some(at) = token(parts, &["as"]).filter(|&at| at + 1 < parts.len())
        {
            self.assign(node, &parts[at + 1..=at + 1], &parts[..at]);
            parts[at + 2..].iter().for_each(|&part| self.statement(part));
            return Vec::new();
        }

        match parts.iter().position(|&part| self.is_arguments(part)) {
            Some(at) if at > 0 => self.call(parts, at),
            _ if token(parts, &DOTS).is_some() || self.is(node, Shape::Chain) => self.chain(parts),
            _ if self.is(node, Shape::Entry) => self.entry(parts),
            _ => self.choices(node, parts),
        }
    }

    fn returned(&mut self, values: &[Node<'_>]) -> Vec<Term> {
        let values =
            values.iter().flat_map(|&it| if self.is_arguments(it) { parts(it) } else { vec![it] });
        let values: Vec<_> = values.collect();
        self.all(&values)
    }

    /// The position of what stands between a variable and its value: an `=`, or a loop's `in`.
    fn assigning_sign(&self, node: Node<'_>, parts: &[Node<'_>]) -> Option<usize> {
        let sign = parts
            .iter()
            .position(|&it| ASSIGNING.contains(&it.kind()) || self.is(it, Shape::AssigningSign));
        if sign.is_some_and(|at| at > 0) && !self.is(node, Shape::MarkupAttribute) {
            return sign;
        }

        // A colon may open the loop's body instead.
        let at = token(parts, &["in", "of", ":"]).filter(|&at| at > 0 && is_loop(node))?;
        let has_sequence = node.kind().ends_with("clause")
            || parts.get(at + 1).is_some_and(|&next| !self.is_block(next));
        has_sequence.then_some(at)
    }

    fn assignment(&mut self, node: Node<'_>, parts: &[Node<'_>], sign: usize) -> Vec<Term> {
        // In a loop, the body follows the value.
        let (left, right) = (&parts[..sign], &parts[sign + 1..]);
        let sequence = right.iter().position(Node::is_named).filter(|_| is_loop(node));
        let (value, body) = right.split_at(sequence.map_or(right.len(), |at| at + 1));
        self.assign(node, left, value);
        body.iter().for_each(|&part| self.statement(part));

        // Its value, where it has one, is that of what was assigned.
        let has_value = node.kind().contains("assignment_expression")
            || self.is(node, Shape::AssignmentWithValue);
        if has_value { self.targets(node, left) } else { Vec::new() }
    }

    /// The value of a block is that of its end, and a condition is no part of a value.
    fn choices(&mut self, node: Node<'_>, parts: &[Node<'_>]) -> Vec<Term> {
        let kind = node.kind();
        let named: Vec<_> = parts
            .iter()
            .copied()
            .filter(|part| {
                part.is_named() && !has_any(part.kind(), &["type_arguments", "type_annotation"])
            })
            .collect();
        let is_sequence = self.is_block(node) || node.parent().is_none();
        let ends_with_value = parts.last().is_none_or(|last| last.kind() != ";")
            && (kind == "expression_statement"
                || !has_any(kind, &["_statement", "declaration", "definition"])
                || self.is_block(node));
        let is_test = self.is(node, Shape::Comparison)
            || parts
                .iter()
                .any(|part| matches!(part.kind(), "==" | "!=" | "===" | "!==" | "<=" | ">="));
        let condition = ["condition", "subject", "pattern", "index", "subscript"]
            .into_iter()
            .find_map(|field| node.child_by_field_name(field))
            .or_else(|| {
                let after_if = parts.iter().skip_while(|part| part.kind() != "if").nth(1).copied();
                after_if.filter(|_| kind == "conditional_expression").or(node
                    .child_by_field_name("value")
                    .filter(|_| self.is(node, Shape::MatchOfValue)))
            });
        let is_choice = has_any(kind, &["match", "switch", "when"]);
        let mut terms = Vec::new();
        for (index, &part) in named.iter().enumerate() {
            if ends_with_value
                && !is_test
                && Some(part) != condition
                && (!is_sequence || is_choice || index + 1 == named.len())
            {
                terms.extend(self.terms(part));
            } else {
                self.statement(part);
            }
        }
        terms
    }

    fn targets(&mut self, node: Node<'_>, written: &[Node<'_>]) -> Vec<Term> {
        let mut names = written.to_vec();
        names.retain(|&part| part.is_named() && !self.is_type_or_modifier(node, part));
        names.into_iter().flat_map(|part| self.target(part)).collect()
    }

    /// Each name of a pattern, but of `a.b` only `b`, and of `a[i]` only `a`.
    fn target(&mut self, node: Node<'_>) -> Vec<Term> {
        let is_pattern =
            has_any(node.kind(), &["pattern", "declarator", "declaration", "_list", "parameter"])
                && !self.is_name(node);
        if is_pattern {
            self.deeper(|this| this.targets(node, &parts(node)))
        } else {
            self.terms(node)
        }
    }

    fn assign(&mut self, node: Node<'_>, left: &[Node<'_>], right: &[Node<'_>]) {
        let (targets, line) =
            (self.targets(node, left), right.first().map_or(line(node), |&first| line(first)));
        // In `a, b = x, y`, each has its own.
        let items: Vec<_> = right
            .iter()
            .filter(|part| part.kind().ends_with("expression_list"))
            .flat_map(|&list| parts(list))
            .filter(Node::is_named)
            .collect();
        if items.len() == targets.len() && items.len() > 1 {
            for (target, item) in targets.into_iter().zip(items) {
                let terms = self.terms(item);
                self.moves.push(Move { line, terms, to: Destination::Variables(vec![target]) });
            }
        } else {
            let terms = self.all(right);
            self.moves.push(Move { line, terms, to: Destination::Variables(targets) });
        }
    }

    /// `a.b.c`, whether the grammar nests it or lists it.
    fn chain(&mut self, parts: &[Node<'_>]) -> Vec<Term> {
        let mut terms = Vec::new();
        for (index, &part) in parts.iter().enumerate() {
            if !part.is_named()
                || part.kind().contains("type_arguments")
                || self.is(part, Shape::Dot)
            {
                continue;
            }
            let mut next = self.terms(part);
            match next.last_mut().filter(|_| index > 0) {
                Some(member) => member.receiver = Some(std::mem::take(&mut terms)),
                None => next.append(&mut terms),
            }
            terms = next;
        }
        terms
    }

    /// `key: value` in a literal. The key may be a field.
    fn entry(&mut self, parts: &[Node<'_>]) -> Vec<Term> {
        let named: Vec<_> = parts.iter().copied().filter(Node::is_named).collect();
        let Some((&value, keys)) = named.split_last() else { return Vec::new() };
        let (terms, keys) = (self.terms(value), if keys.is_empty() { &named[..] } else { keys });
        let fields = self
            .all(keys)
            .into_iter()
            .map(|key| Term { receiver: Some(Vec::new()), ..key })
            .collect();
        self.moves.push(Move {
            line: line(value),
            terms: terms.clone(),
            to: Destination::Variables(fields),
        });
        terms
    }

    fn call(&mut self, parts: &[Node<'_>], at: usize) -> Vec<Term> {
        let callee: Vec<_> = parts[..at].iter().copied().filter(|it| it.kind() != "new").collect();
        let mut terms = self.chain(&callee);

        let mut list = self::parts(parts[at]);
        if self.is(parts[at], Shape::CallSuffix) {
            let opened =
                |it| if self.is(it, Shape::Arguments) { self::parts(it) } else { vec![it] };
            list = list.into_iter().flat_map(opened).collect();
        }
        let mut arguments: Vec<_> =
            list.into_iter().filter(Node::is_named).map(|it| self.argument(it)).collect();

        for &part in parts[at + 1..].iter().filter(|part| part.is_named()) {
            if self.is(part, Shape::TrailingClosure) {
                self.function(part);
            } else {
                self.statement(part);
            }
        }

        match terms.last_mut() {
            Some(callee) if callee.arguments.is_none() => callee.arguments = Some(arguments),
            // What a call gave is called, so nothing names the callee.
            _ => terms.extend(arguments.drain(..).flat_map(|argument| argument.terms)),
        }
        terms
    }

    fn argument(&mut self, node: Node<'_>) -> Argument {
        let parts = parts(node);
        let may_be_named = node.kind().ends_with("argument") || self.is(node, Shape::Entry);
        match parts
            .iter()
            .position(|part| may_be_named && matches!(part.kind(), "=" | ":"))
            .filter(|&at| at > 0)
        {
            Some(at) => Argument {
                keyword: Some(self.text(parts[at - 1]).to_owned()),
                terms: self.all(&parts[at + 1..]),
            },
            None => Argument { keyword: None, terms: self.terms(node) },
        }
    }
}
