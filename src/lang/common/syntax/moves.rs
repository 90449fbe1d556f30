//! Finds assignments, calls and returns by the tokens and the names of nodes that all grammars share.

use tree_sitter::Node;

use crate::facts::{Argument, Destination, Move, Term};

/// What nests deeper is left out.
const MAX_DEPTH: usize = 300;

const ASSIGNING: [&str; 13] =
    ["=", ":=", "+=", "-=", "*=", "/=", "|=", "&=", "%=", ".=", "||=", "&&=", "??="];
const DOTS: [&str; 7] = [".", "->", "?.", "?->", "::", "&.", "!."];

pub(super) fn answer(language: &tree_sitter::Language, source: &str, moves: &mut Vec<Move>) {
    if let Some(tree) = super::tree::run_parser(language, source.as_bytes()) {
        Reader { source, moves, function: None, depth: 0 }.statement(tree.root_node());
    }
}

struct Reader<'s> {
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

fn is_name(node: Node<'_>) -> bool {
    let kind = node.kind();
    node.is_named()
        && (kind == "variable_name"
            || node.named_child_count() == 0
                && (kind.contains("identifier")
                    || kind.ends_with("_variable")
                    || matches!(kind, "name" | "constant" | "implicit_parameter")))
}

fn is_closure(node: Node<'_>) -> bool {
    let kinds = [
        "lambda_expression",
        "lambda_literal",
        "closure_expression",
        "arrow_function",
        "func_literal",
        "function_expression",
        "anonymous_function",
        "anonymous_method",
    ];
    node.is_named()
        && (has_any(node.kind(), &kinds)
            || matches!(node.kind(), "lambda" | "do_block" | "generator_function"))
}

fn is_function(node: Node<'_>) -> bool {
    let kind = node.kind();
    let is_declared =
        has_any(kind, &["function_", "method_", "constructor_", "init_", "property_declaration"])
            && has_any(kind, &["definition", "declaration", "_item"]);
    let has_body = || {
        parts(node).iter().any(|part| {
            is_block(*part)
                || has_any(
                    part.kind(),
                    &["arrow_expression", "accessor_list", "computed_property", "getter"],
                )
        })
    };
    is_closure(node)
        || node.is_named()
            && (matches!(kind, "method" | "singleton_method" | "local_function_statement")
                || is_declared && has_body())
}

fn is_block(node: Node<'_>) -> bool {
    let kind = node.kind();
    kind.ends_with("block")
        || kind.ends_with("body")
        || matches!(
            kind,
            "compound_statement"
                | "body_statement"
                | "statements"
                | "statement_list"
                | "then"
                | "else"
        )
}

fn is_arguments(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "arguments" | "argument_list" | "value_arguments" | "call_suffix" | "token_tree"
    )
}

fn is_type_or_modifier(parent: Node<'_>, part: Node<'_>) -> bool {
    parent.child_by_field_name("type") == Some(part)
        || has_any(
            part.kind(),
            &["type", "modifier", "decorator", "annotation", "attribute_list", "attribute_item"],
        )
}

impl Reader<'_> {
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
            () if is_name(node) => vec![this.name(node)],
            () if is_function(node) => this.function(node),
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
            ((line(node), node.end_position().row as u32 + 1), is_closure(node));
        let outer = self.function.replace((lines, is_closure));
        let parts = parts(node);
        self.labelled_parameters(&parts);
        let body = node.child_by_field_name("body").or_else(|| {
            parts.iter().copied().rfind(|part| {
                part.is_named()
                    && (is_closure || is_block(*part) || part.kind().contains("arrow_expression"))
            })
        });
        for &part in parts.iter().filter(|part| part.is_named()) {
            let terms = self.terms(part);
            if Some(part) == body && !terms.is_empty() {
                let is_expression = !is_block(part) || self.text(part).starts_with('=');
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
                .filter(|&part| is_name(part));
            names.map(|name| self.name(name)).collect::<Vec<_>>()
        };
        let all: Vec<_> =
            header.iter().filter(|part| part.kind() == "parameter").map(names).collect();
        if all.iter().any(|names| names.len() > 1) {
            let terms: Vec<_> = all.into_iter().filter_map(|mut names| names.pop()).collect();
            self.moves.push(Move { line: terms[0].line, terms, to: Destination::Parameters });
        }
    }

    fn compound(&mut self, node: Node<'_>, parts: &[Node<'_>]) -> Vec<Term> {
        let kind = node.kind();
        let token = |texts: &[&str]| {
            parts.iter().position(|&part| {
                texts.contains(&if part.kind() == "inferred_type" { ":=" } else { part.kind() })
                    && !is_name(part)
            })
        };
        let is_loop = has_any(kind, &["for_", "foreach"]) || kind == "for";
        if let (Some(first), Some((lines, is_closure))) = (parts.first(), self.function)
            && matches!(self.text(*first), "return" | "yield")
            && parts.len() > 1
        {
            let terms = self.all(
                &parts[1..]
                    .iter()
                    .flat_map(
                        |&part| if is_arguments(part) { self::parts(part) } else { vec![part] },
                    )
                    .collect::<Vec<_>>(),
            );
            self.moves.push(Move {
                line: line(node),
                terms,
                to: Destination::Returned { lines, is_closure },
            });
            return Vec::new();
        }
        if let Some(at) =
            token(&ASSIGNING).filter(|&at| at > 0 && kind != "jsx_attribute").or_else(|| {
                token(&["in", "of", ":"])
                    .filter(|&at| is_loop && at > 0 && !is_last_named(parts, at + 1, kind))
            })
        {
            let end = parts[at + 1..]
                .iter()
                .position(|part| is_loop && part.is_named())
                .map_or(parts.len(), |first| at + first + 2);
            self.assign(node, &parts[..at], &parts[at + 1..end]);
            parts[end..].iter().for_each(|&part| self.statement(part));
            // Its value, where it has one, is that of what was assigned.
            return if has_any(kind, &["named_expression", "assignment_expression"]) {
                self.targets(node, &parts[..at])
            } else {
                Vec::new()
            };
        }
        if let Some(at) =
            token(&["as"]).filter(|&at| (is_loop || kind == "as_pattern") && at + 1 < parts.len())
        {
            self.assign(node, &parts[at + 1..=at + 1], &parts[..at]);
            parts[at + 2..].iter().for_each(|&part| self.statement(part));
            return Vec::new();
        }
        if let Some(at) = parts.iter().position(|&part| is_arguments(part)).filter(|&at| at > 0) {
            return self.call(node, parts, at);
        }
        if token(&DOTS).is_some()
            || has_any(kind, &["navigation_expression", "conditional_access"])
            || kind == "attribute"
        {
            return self.chain(parts);
        }
        if has_any(kind, &["field_initializer", "keyed_element", "initializer_pair"])
            && !kind.ends_with("list")
            || kind == "pair"
        {
            return self.entry(parts);
        }
        self.choices(node, parts)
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
        let is_sequence = is_block(node) || node.parent().is_none();
        let ends_with_value = parts.last().is_none_or(|last| last.kind() != ";")
            && (kind == "expression_statement"
                || !has_any(kind, &["_statement", "declaration", "definition"])
                || is_block(node));
        let is_test = has_any(kind, &["comparison", "not_operator"])
            || parts
                .iter()
                .any(|part| matches!(part.kind(), "==" | "!=" | "===" | "!==" | "<=" | ">="));
        let condition = ["condition", "subject", "pattern", "index", "subscript"]
            .into_iter()
            .find_map(|field| node.child_by_field_name(field))
            .or_else(|| {
                let after_if = parts.iter().skip_while(|part| part.kind() != "if").nth(1).copied();
                after_if
                    .filter(|_| kind == "conditional_expression")
                    .or(node.child_by_field_name("value").filter(|_| kind == "match_expression"))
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
        let names =
            written.iter().filter(|part| part.is_named() && !is_type_or_modifier(node, **part));
        names.flat_map(|&part| self.target(part)).collect()
    }

    /// Each name of a pattern, but of `a.b` only `b`, and of `a[i]` only `a`.
    fn target(&mut self, node: Node<'_>) -> Vec<Term> {
        let is_pattern =
            has_any(node.kind(), &["pattern", "declarator", "declaration", "_list", "parameter"])
                && !is_name(node);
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
        for (index, &part) in parts.iter().enumerate().filter(|(_, part)| {
            part.is_named() && !has_any(part.kind(), &["type_arguments", "optional_chain"])
        }) {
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

    fn call(&mut self, node: Node<'_>, parts: &[Node<'_>], at: usize) -> Vec<Term> {
        let mut terms = self.chain(
            &parts[..at].iter().copied().filter(|part| part.kind() != "new").collect::<Vec<_>>(),
        );
        let list = self::parts(parts[at]).into_iter().flat_map(|part| {
            if part.kind() == "value_arguments" { self::parts(part) } else { vec![part] }
        });
        let mut arguments: Vec<_> =
            list.filter(Node::is_named).map(|argument| self.argument(argument)).collect();
        parts[at + 1..]
            .iter()
            .filter(|part| part.is_named())
            .for_each(|&part| self.trailing(node, part));
        match terms.last_mut() {
            Some(callee) if callee.arguments.is_none() => callee.arguments = Some(arguments),
            // What a call gave is called, so nothing names the callee.
            _ => terms.extend(arguments.drain(..).flat_map(|argument| argument.terms)),
        }
        terms
    }

    /// A block after the arguments is a closure.
    fn trailing(&mut self, call: Node<'_>, part: Node<'_>) {
        if part.kind() == "block" && call.kind() == "call" {
            drop(self.function(part))
        } else {
            self.statement(part)
        }
    }

    fn argument(&mut self, node: Node<'_>) -> Argument {
        let parts = parts(node);
        let may_be_named = node.kind().ends_with("argument") || node.kind() == "pair";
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

/// Whether the part at `index` is a loop's body, as after the colon of Python.
fn is_last_named(parts: &[Node<'_>], index: usize, kind: &str) -> bool {
    !kind.ends_with("clause") && parts.get(index).is_none_or(|&part| is_block(part))
}
