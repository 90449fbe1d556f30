//! Macros, which are never expanded.
//!
//! The grammar leaves a macro's arguments as tokens. They are parsed again, as items and statements
//! or as a list of expressions. Tokens that are neither are searched for paths and method calls.

use super::attributes::Item;
use super::*;
use crate::facts::{Position, Role, Space, SymbolKind, Visibility};
use crate::lang::common::extractor::Extractor;
use crate::lang::common::syntax::Tree;
use crate::lang::rust::rules::{modules, standard};

/// Each level of macro calls parses its inside once more, so deeper ones are only searched.
const MAX_PARSED_DEPTH: usize = 12;

/// Their arguments are text, or code for another program.
const QUOTING: &[&str] =
    &["cfg", "stringify", "quote", "quote_spanned", "parse_quote", "parse_quote_spanned"];

const DECLARING: &[&str] =
    &["fn", "struct", "enum", "trait", "type", "mod", "let", "static", "'", "$"];

impl Extract<'_> {
    pub fn macro_definition(&mut self, item: Item<'_, '_>) {
        let Some(id) = self.define(item, SymbolKind::Macro) else { return };
        let is_exported = item.has("macro_export");
        self.facts.flag(id, Flags::EXPORTED.when(is_exported));
        self.facts.symbol_mut(id).visibility =
            if is_exported { Visibility::Public } else { Visibility::Internal };
        let wrapper = self.static_wrapper(item.node).unwrap_or(ExprId::UNKNOWN);
        self.facts.set_value(id, wrapper);
        self.inside(id, |this| {
            item.node
                .children()
                .filter_map(|rule| rule.field(Field::Right))
                .for_each(|body| this.template(body));
        });
    }

    /// The `Key` of a definition that expands to `static $name: $crate::path::Key<$type>`.
    fn static_wrapper(&mut self, definition: Node<'_>) -> Option<ExprId> {
        let words: Vec<_> = definition
            .descendants()
            .filter(|part| part.parts().next().is_none())
            .map(Node::text)
            .collect();
        let start =
            words.windows(4).position(|words| matches!(words, ["static", _, ":", "$crate"]))? + 4;
        let length = words[start..].iter().position(|&word| word == "<")?;
        let mut path = self.facts.name("crate", Space::Type);
        for segment in words[start..start + length].chunks(2) {
            let ["::", name] = segment else { return None };
            path = self.facts.member(path, name, Space::Type);
        }
        Some(self.facts.instance(path))
    }

    /// What a name in a macro's definition means depends on where the macro is called. It is left
    /// undecided rather than unmentioned, since a rename has to look at it.
    fn template(&mut self, tree: Node<'_>) {
        let parts: Vec<_> = tree.parts().collect();
        for (index, &part) in parts.iter().enumerate() {
            let text_at = |index: usize| parts.get(index).map_or("", |part| part.text());
            let (before, after) = (text_at(index.wrapping_sub(1)), text_at(index + 1));
            let is_called = after.starts_with('(') || after == "!";
            if !part.is(Kind::Identifier) {
                self.template(part);
            } else if !DECLARING.contains(&before)
                && (is_called
                    || is_capitalised(part.text())
                    || matches!(before, "." | "::") && after != "::")
                && (matches!(before, "." | "::") || !standard::is_in_prelude(part.text()))
            {
                let role = if is_called { Role::Call } else { Role::Read };
                self.facts.refer_to_member(ExprId::UNKNOWN, part, Space::Any, role);
            }
        }
    }

    pub fn macro_call(&mut self, node: Node<'_>) -> ExprId {
        let (Some(path), Some(tree)) = (node.field(Field::Macro), node.child(Kind::TokenTree))
        else {
            return ExprId::UNKNOWN;
        };
        let (called, first_symbol) =
            (self.path(path, Space::Macro, Role::Call), self.facts.symbol_count());
        let value = self.macro_arguments(last_name(path).text(), tree);
        self.wrap_statics(called, first_symbol);
        value
    }

    /// Reads the arguments, and returns the call's value where the macro is a well-known one.
    fn macro_arguments(&mut self, name: &str, tree: Node<'_>) -> ExprId {
        if QUOTING.contains(&name) {
            return self.opaque();
        }
        let arguments = match name {
            "matches" | "assert_matches" | "debug_assert_matches" if self.pattern_test(tree) => {
                Vec::new()
            }
            _ => self.tokens(tree),
        };
        let first = arguments.first().copied().unwrap_or(ExprId::UNKNOWN);
        match name {
            "vec" | "smallvec" => {
                let element = self.common(arguments);
                self.facts.builtin("Vec", &[element])
            }
            "format" => self.facts.builtin("String", &[]),
            "matches" => self.facts.builtin("bool", &[]),
            "concat" | "env" | "include_str" | "write" | "writeln" | "format_args" => self.opaque(),
            "dbg" => first,
            "pin" => self.facts.builtin("Pin", &[first]),
            "addr_of" | "addr_of_mut" => self.facts.builtin("pointer", &[first]),
            "ready" | "try" | "r#try" => self.facts.operation(Operator::Unwrap, &[first]),
            "include" => {
                self.include(tree);
                ExprId::UNKNOWN
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// A macro may give the statics in its arguments another type than the written one.
    fn wrap_statics(&mut self, called: ExprId, first_symbol: usize) {
        for id in (first_symbol..self.facts.symbol_count()).map(SymbolId::from) {
            let symbol = *self.facts.symbol(id);
            if symbol.kind == SymbolKind::Variable && symbol.frame == self.facts.frame {
                let wrapped = self.facts.operation(Operator::Static, &[symbol.value, called]);
                self.facts.set_value(id, wrapped);
            }
        }
    }

    /// An included file's items are this module's.
    fn include(&mut self, tree: Node<'_>) {
        if let Some(path) = tree.child(Kind::StringLiteral).and_then(Node::first) {
            let file = self.file_module(&modules::specifier_of_path("", path.text()));
            self.facts.import(self.facts.frame, "", file, tree.lines()).flags = INCLUDE;
        }
    }

    /// Reads `value, pattern if guard` as a `match`, and says whether it is one.
    fn pattern_test(&mut self, tree: Node<'_>) -> bool {
        let parts = inside(tree);
        let mut commas = (0..parts.len()).filter(|&index| parts[index].text() == ",");
        let Some(comma) = commas.next() else { return false };
        let (test, message) = parts.split_at(commas.next().unwrap_or(parts.len()));
        let mut text = text_through(tree, test).to_owned();
        let comma = offset_in(tree, parts[comma]) - 1;
        text.replace_range(comma..=comma, "{");
        let is_match = self.parse(tree, ("match", "=> () }"), &text, |this, root| {
            this.statements(root, ExprId::UNKNOWN)
        });
        is_match.inspect(|_| self.search(message)).is_some()
    }

    /// Reads the inside of a pair of brackets. Returns the values of its arguments, if it has such.
    fn tokens(&mut self, tree: Node<'_>) -> Vec<ExprId> {
        self.captured_constants(tree);
        let parts = inside(tree);
        if !tree.descendants().any(|part| part.is(Kind::Identifier) || part.text() == "self") {
            return if parts.is_empty() { Vec::new() } else { vec![self.opaque()] };
        }
        let text = text_through(tree, &parts);
        let as_statements = |this: &mut Self| {
            this.parse(tree, ("", ""), &format!("{text};"), |this, root| {
                this.statements(root, ExprId::UNKNOWN);
                Vec::new()
            })
        };
        let as_arguments = |this: &mut Self| {
            this.parse(tree, ("[", "];"), text, |this, root| {
                let list = root.first().and_then(Node::first).into_iter().flat_map(elements);
                let mut values = this.in_block(|this| {
                    list.map(|argument| this.argument(argument)).collect::<Vec<_>>()
                });
                values.truncate(if parts.iter().any(|part| part.text() == ";") {
                    1
                } else {
                    values.len()
                });
                values
            })
        };
        let starts_item = parts.first().is_some_and(|first| {
            matches!(first.text(), "#" | "pub" | "use" | "impl" | "const")
                || DECLARING.contains(&first.text())
        });
        let parsed = if tree.text().starts_with('{') || starts_item {
            as_statements(self).or_else(|| as_arguments(self))
        } else {
            as_arguments(self).or_else(|| as_statements(self))
        };
        parsed.unwrap_or_else(|| {
            self.search(&parts);
            Vec::new()
        })
    }

    /// Runs `read` on `text`, which starts just inside `tree`, if it parses cleanly.
    pub fn parse<T>(
        &mut self,
        tree: Node<'_>,
        around: (&str, &str),
        text: &str,
        read: impl FnOnce(&mut Self, Node<'_>) -> T,
    ) -> Option<T> {
        if self.macro_depth >= MAX_PARSED_DEPTH {
            return None;
        }
        let at = Position { column: tree.position().column + 1, ..tree.position() };
        let fragment = Tree::fragment(&GRAMMAR, around, text, at).filter(Tree::is_clean)?;
        self.macro_depth += 1;
        let result = fragment.descend(|root| read(self, root));
        self.macro_depth -= 1;
        Some(result)
    }

    fn argument(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            // A macro may take a type where a function takes only values.
            Kind::Identifier | Kind::ScopedIdentifier if is_capitalised(last_name(node).text()) => {
                self.named_value(node, Space::Any)
            }
            Kind::AssignmentExpression
                if node.first().is_some_and(|name| name.is(Kind::Identifier)) =>
            {
                self.value(node.field(Field::Right))
            }
            _ => self.value(node),
        }
    }

    /// The constants that a format string names, as in `"{LIMIT}"` and `"{:>WIDTH$}"`.
    fn captured_constants(&mut self, tree: Node<'_>) {
        let strings = tree
            .children()
            .filter(|part| matches!(part.kind(), Kind::StringLiteral | Kind::RawStringLiteral));
        for string in strings.take(1).filter(|string| string.text().contains('{')) {
            let start = string.position();
            for (line, text) in (start.line..).zip(string.text().lines()) {
                let opens = |&(at, mark): &(usize, &str)| mark != "{" || !text[..at].ends_with('{');
                for (brace, mark) in
                    text.match_indices(['{', ':', '<', '>', '^', '.']).filter(opens)
                {
                    let rest = &text[brace + 1..];
                    let (name, after) = rest.split_at(
                        rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(0),
                    );
                    let ends: &[char] = if mark == "{" { &['}', ':'] } else { &['$'] };
                    if types::is_constant_name(name) && after.starts_with(ends) {
                        let column =
                            brace as u32 + 1 + if line == start.line { start.column } else { 0 };
                        let (written, constant) =
                            (self.facts.intern(name), self.facts.name(name, Space::Value));
                        self.facts.refer(written, Position { line, column }, constant, Role::Read);
                    }
                }
            }
        }
    }

    /// Follows chains such as `a::b(c).d()` through tokens of a syntax that only their macro knows.
    fn search(&mut self, parts: &[Node<'_>]) {
        let text_at = |index: usize| parts.get(index).map_or("", |part| part.text());
        let mut chain = ExprId::UNKNOWN;
        for (index, &part) in parts.iter().enumerate() {
            let (before, after) = (text_at(index.wrapping_sub(1)), text_at(index + 1));
            let is_word = matches!(part.kind(), Kind::Identifier | Kind::Crate | Kind::Super)
                || part.text() == "self";
            chain = match part.text() {
                "." | "::" | "!" => chain,
                "?" => self.facts.operation(Operator::Try, &[chain]),
                "await" => self.facts.operation(Operator::Await, &[chain]),
                _ if is_word && !DECLARING.contains(&before) => {
                    let is_macro = after == "!"
                        && parts.get(index + 2).is_some_and(|next| next.is(Kind::TokenTree));
                    let space = match after {
                        _ if is_macro => Space::Macro,
                        "::" if before != "." => Space::Type,
                        _ if after.starts_with('(') || after == "::" => Space::Call,
                        _ if is_capitalised(part.text()) && before != "." => Space::Any,
                        _ => Space::Value,
                    };
                    self.word(chain, (before, after), part, space)
                }
                // An attribute.
                _ if before == "#" => ExprId::UNKNOWN,
                _ if part.is(Kind::TokenTree) => self.brackets(chain, &parts[..index], part),
                _ => ExprId::UNKNOWN,
            };
        }
    }

    fn word(
        &mut self,
        chain: ExprId,
        (before, after): (&str, &str),
        word: Node<'_>,
        space: Space,
    ) -> ExprId {
        let role = if space == Space::Macro { Role::Call } else { Role::Read };
        let name = self.facts.intern(word.text());
        match (before, self.facts.local(name)) {
            ("::", _) if word.is(Kind::Super) => self.facts.member(chain, word.text(), Space::Type),
            ("." | "::", _) => self.facts.refer_to_member(chain, word, space, role),
            (_, Some(local)) if matches!(space, Space::Value | Space::Call) => local,
            // A label, or a name that the macro binds.
            _ if matches!(after, ":" | "=") => ExprId::UNKNOWN,
            _ => self.first_segment(word, space, role),
        }
    }

    fn brackets(&mut self, chain: ExprId, earlier: &[Node<'_>], tree: Node<'_>) -> ExprId {
        match earlier {
            [.., name, bang] if bang.text() == "!" => self.macro_arguments(name.text(), tree),
            // The branches of `cfg_if!` hold items of the scope around it.
            [.., last]
                if tree.text().starts_with('{')
                    && (last.text() == "else" || last.text().starts_with("[cfg")) =>
            {
                self.tokens(tree);
                ExprId::UNKNOWN
            }
            _ => {
                let arguments = self.in_block(|this| this.tokens(tree));
                if tree.text().starts_with('(') {
                    self.facts.call(chain, &arguments)
                } else {
                    ExprId::UNKNOWN
                }
            }
        }
    }
}

/// The tokens and trees between a pair of brackets.
fn inside<'t>(tree: Node<'t>) -> Vec<Node<'t>> {
    let mut parts: Vec<_> = tree.parts().skip(1).collect();
    parts.pop_if(|last| matches!(last.text(), ")" | "]" | "}"));
    parts
}

fn offset_in(tree: Node<'_>, part: Node<'_>) -> usize {
    part.text().as_ptr().addr().saturating_sub(tree.text().as_ptr().addr())
}

/// The text from just inside the opening bracket to the end of the last of `parts`.
fn text_through<'t>(tree: Node<'t>, parts: &[Node<'t>]) -> &'t str {
    parts
        .last()
        .and_then(|&last| tree.text().get(1..offset_in(tree, last) + last.text().len()))
        .unwrap_or("")
}
