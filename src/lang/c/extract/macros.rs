//! The facts in what the parser does not see: includes, macros and loose names.

use crate::lang::c::rules::includes;
use xxhash_rust::xxh3::xxh3_64;

use super::directives::Directives;
use super::draft::{self, Loose, Reading};
use super::tokens::{Class, Keyword, Token};
use super::*;
use crate::facts::{Expr, Extent, FrameId, Position, Posting, Role, SymbolKind};

/// Files in which a macro opens a namespace, so that what seems to be global is not.
pub const OPENS_NAMESPACE: &str = "c:namespace macro";

/// The setting that lists the names after `#undef`.
pub const UNDEFINES: &str = "undefines";

fn text_of<'s>(source: &'s str, tokens: &[Token<'s>]) -> &'s str {
    tokens.first().zip(tokens.last()).map_or("", |(first, last)| &source[first.start..last.end()])
}

/// Of the line that defines a macro. The parameters come with their parentheses.
pub fn parameters_and_body<'t, 's>(line: &'t [Token<'s>]) -> (&'t [Token<'s>], &'t [Token<'s>]) {
    let (name, rest) = (line[2], &line[3..]);
    let takes_arguments =
        rest.first().is_some_and(|open| open.text == "(" && open.start == name.end());
    let close = rest.iter().position(|token| token.text == ")").filter(|_| takes_arguments);
    rest.split_at(close.map_or(0, |close| close + 1))
}

impl Extract<'_> {
    pub fn directives(&mut self, source: &str, directives: &Directives<'_, '_>) {
        for line in &directives.includes {
            let specifier = text_of(source, &line[2..]);
            let Some(path) =
                specifier.strip_prefix(['"', '<']).and_then(|rest| rest.split(['"', '>']).next())
            else {
                continue;
            };
            self.facts.post(Posting::Key, &includes::key(path));
            let target = self.facts.module(&specifier[..=path.len()]);
            self.facts.import(FrameId::FILE, "", target, (line[0].at.line, line[0].at.line));
        }
        for name in &directives.undefined {
            self.facts.setting(UNDEFINES, name);
        }
        for line in &directives.macros {
            self.define_macro(source, line);
        }
    }

    fn define_macro(&mut self, source: &str, line: &[Token<'_>]) {
        let (name, (parameters, body)) = (line[2], parameters_and_body(line));
        let takes_arguments = !parameters.is_empty();
        let extent = Extent {
            name: name.at,
            comment_line: line[0].comment_line,
            start_line: line[0].at.line,
            signature_end_line: parameters.last().unwrap_or(&name).at.line,
            end_line: line.last().unwrap_or(&name).at.line,
            signature_hash: xxh3_64(text_of(source, parameters).as_bytes()) as u32,
            body_hash: xxh3_64(text_of(source, body).as_bytes()) as u32,
            ..Extent::at(name.at)
        };
        let id = self.facts.define(FrameId::FILE, name.text, SymbolKind::Macro, extent);
        self.facts.symbol_mut(id).visibility = self.reach;
        let is_parameter = |word: &str| parameters.iter().any(|parameter| parameter.text == word);
        let value = self.expansion(body, is_parameter);
        let value = if takes_arguments { self.facts.function(&[], value) } else { value };
        self.facts.set_value(id, value);

        // A name in the body means something only where the macro is used. What looks like a function,
        // a macro or a type is kept as an implicit use, so that what only a macro needs does not look unused.
        let outer = std::mem::replace(&mut self.facts.within, id);
        for Loose { token, after, before, .. } in draft::names(body, Reading::Code, self.is_cpp) {
            let space = match (after, before) {
                ("." | "->" | "::" | "#", _) | (_, "#") => continue,
                _ if is_parameter(token.text) || token.text == name.text => continue,
                ("struct" | "union" | "enum" | "class", _) => TAG,
                (_, "(") => Space::Call,
                _ if token.looks_like_macro() || body.len() == 1 => Space::Value,
                _ => continue,
            };
            let expr = self.facts.name(token.text, space);
            self.refer_to_token(token, expr, Role::Implicit);
        }
        self.facts.within = outer;
    }

    /// The value of a body that is a name, a literal or a cast to a pointer.
    fn expansion(&mut self, body: &[Token<'_>], is_parameter: impl Fn(&str) -> bool) -> ExprId {
        let is_global = |token: &Token<'_>| token.is_name(self.is_cpp) && !is_parameter(token.text);
        match body {
            [only] if is_global(only) => self.facts.name(only.text, Space::Value),
            [only] if only.class == Class::Text => self.string(),
            [outer, open, rest @ ..] if outer.text == "(" && open.text == "(" => {
                let is_tagged = rest
                    .first()
                    .is_some_and(|first| first.keyword(self.is_cpp) == Some(Keyword::Tag));
                match &rest[usize::from(is_tagged)..] {
                    [name, star, close, ..]
                        if is_global(name) && star.text == "*" && close.text == ")" =>
                    {
                        let class =
                            self.facts.name(name.text, if is_tagged { TAG } else { Space::Type });
                        let object = self.facts.instance(class);
                        let pointer = self.pointer(object);
                        self.facts.inferred(pointer)
                    }
                    _ => ExprId::UNKNOWN,
                }
            }
            _ => ExprId::UNKNOWN,
        }
    }

    fn refer_to_token(&mut self, token: Token<'_>, expr: ExprId, role: Role) {
        let written = self.facts.intern(token.text);
        self.facts.refer(written, token.at, expr, role);
    }

    /// Reads, in the current scope, the loose names that precede `end`, or all that are left.
    pub fn loose_names_before(&mut self, end: Option<Position>) {
        let precedes = |loose: &&Loose<'_>| {
            end.is_none_or(|end| {
                (loose.token.at.line, loose.token.at.column) < (end.line, end.column)
            })
        };
        let (draft, mut previous) = (self.draft, ExprId::UNKNOWN);
        while let Some(loose) = draft.loose.get(self.next_loose).filter(precedes) {
            self.next_loose += 1;
            previous = self.loose_name(loose, previous);
        }
    }

    fn loose_name(&mut self, loose: &Loose<'_>, previous: ExprId) -> ExprId {
        let Loose { token, after, before, is_chained, reading } = *loose;
        let (space, role) = match (after, before) {
            _ if reading == Reading::Condition => (Space::Macro, Role::Read),
            (_, "::") => (QUALIFIER, Role::Type),
            ("struct" | "union" | "enum" | "class", _) => (TAG, Role::Type),
            _ if reading == Reading::Header => (Space::Type, Role::Type),
            (_, "(") => (Space::Call, Role::Call),
            _ => (Space::Value, Role::Read),
        };
        let receiver = if is_chained { previous } else { ExprId::UNKNOWN };
        let name = self.facts.intern(token.text);
        let expr = match (after, self.facts.local(name)) {
            ("." | "::", _) => self.facts.member(receiver, token.text, space),
            ("->", _) => {
                let object = self.facts.operation(Operator::Arrow, &[receiver]);
                self.facts.member(object, token.text, space)
            }
            (_, None) if reading == Reading::Field => {
                let object = self.facts.instance(previous);
                let operands = [
                    self.facts.member(object, token.text, space),
                    self.facts.name(token.text, space),
                ];
                self.facts.operation(Operator::FieldOrName, &operands)
            }
            (_, Some(local)) if matches!(space, Space::Value | Space::Call) => return local,
            _ if reading == Reading::Doubtful
                && space == Space::Value
                && !token.looks_like_macro() =>
            {
                self.facts.member(ExprId::UNKNOWN, token.text, space)
            }
            _ => self.facts.add(Expr::Name { space, name, frame: self.facts.frame }),
        };
        if reading == Reading::Header && space == Space::Type {
            self.facts.declare(token.text, ExprId::UNKNOWN, ExprId::UNKNOWN);
        }
        if reading == Reading::Code
            && token.text.contains("NAMESPACE")
            && token.text.contains("BEGIN")
        {
            self.facts.post(Posting::Key, OPENS_NAMESPACE);
        }
        self.refer_to_token(token, expr, role);
        expr
    }

    /// Where a definition stands. Its hashes cover what was blanked on its lines.
    pub fn extent(
        &self,
        node: Node<'_>,
        first: Node<'_>,
        name: Node<'_>,
        body: Option<Node<'_>>,
    ) -> Extent {
        let mut extent = node.extent_from(first, name, body);
        let hashes = &self.draft.hashes;
        let rest = &hashes[hashes.partition_point(|&(line, _)| line < extent.start_line)..];
        for &(line, hash) in rest.iter().take_while(|&&(line, _)| line <= extent.end_line) {
            let is_in_header = line <= extent.signature_end_line
                && extent.signature_end_line < extent.end_line
                || body.is_none();
            let mixed =
                if is_in_header { &mut extent.signature_hash } else { &mut extent.body_hash };
            *mixed = mixed.rotate_left(5) ^ hash;
        }
        extent
    }
}
