//! Expressions, which in Ruby include all statements.

use super::*;
use crate::facts::{Expr, Role, Space};
use crate::lang::common::extractor::{Branches, Flow};
use crate::lang::common::narrowing::Narrowing;
use crate::lang::common::syntax::Tree;

/// A longer interpolation in a here document is not read.
const MAX_INTERPOLATION_BYTES: usize = 1000;

impl Extractor for Extract<'_> {
    type Kind = Kind;

    fn facts(&mut self) -> &mut Builder {
        self.facts
    }

    /// Blocks are no arguments.
    fn placeholder(&mut self, _: Node<'_>) -> Option<ExprId> {
        None
    }

    fn value_as(&mut self, node: Node<'_>, _: ExprId) -> ExprId {
        match node.kind() {
            Kind::Identifier => self.identifier(node),
            Kind::Constant | Kind::ScopeResolution => self.constant(node, Space::Value),
            Kind::InstanceVariable | Kind::ClassVariable | Kind::GlobalVariable => {
                self.state(node, Role::Read)
            }
            Kind::Call => self.call(node),
            Kind::Super => {
                let (callee, arguments) = (self.refer_to_super(node), self.any_arguments());
                self.facts.call(callee, &[arguments])
            }
            Kind::Assignment | Kind::OperatorAssignment => self.assignment(node),
            Kind::Class | Kind::Module => self.statement(|this| this.class_or_module(node)),
            Kind::SingletonClass => self.statement(|this| this.singleton_class(node)),
            Kind::Method | Kind::SingletonMethod => self.statement(|this| this.method(node)),
            Kind::Alias | Kind::Undef => self.statement(|this| this.alias_or_undef(node)),
            Kind::BodyStatement
            | Kind::BlockBody
            | Kind::Begin
            | Kind::Then
            | Kind::Else
            | Kind::Do
            | Kind::ParenthesizedStatements => self.sequence(node),
            Kind::If
            | Kind::Elsif
            | Kind::Conditional
            | Kind::IfModifier
            | Kind::Unless
            | Kind::UnlessModifier => self.conditional(node),
            Kind::Case | Kind::CaseMatch => self.case(node),
            Kind::While | Kind::Until | Kind::WhileModifier | Kind::UntilModifier | Kind::For => {
                self.statement(|this| this.repetition(node))
            }
            Kind::MatchPattern | Kind::TestPattern => {
                self.value(node.field(Field::Value));
                node.fields(Field::Pattern).for_each(|pattern| self.pattern(pattern));
                ExprId::UNKNOWN
            }
            Kind::Return | Kind::Yield => self.hand_out(node),
            Kind::Nil => self.facts.nothing(),
            Kind::Next | Kind::Break => self.statement(|this| _ = this.walk(node)),
            Kind::RescueModifier => {
                let choices = self.values(node.children());
                self.facts.either(&choices)
            }
            Kind::Binary => self.binary(node),
            Kind::ElementReference => {
                let operands = self.values(node.children());
                self.facts.operation(Operator::Index, &operands[..operands.len().min(3)])
            }
            Kind::Array => {
                let items = self.values(node.children());
                let item = self.facts.sample(&items);
                self.facts.operation(Operator::Array, &[item])
            }
            Kind::RightAssignmentList => {
                let items = self.values(node.children());
                if node.child(Kind::SplatArgument).is_some() {
                    ExprId::UNKNOWN
                } else {
                    self.facts.tuple(&items)
                }
            }
            // `f(name:)` passes whatever `name` means here.
            Kind::Pair if node.field(Field::Value).is_none() => {
                let Some(key) = node.child(Kind::HashKeySymbol) else { return ExprId::UNKNOWN };
                self.facts.shorthand(
                    key.text(),
                    key.position(),
                    [0, 1],
                    crate::facts::Abbreviation::of_value(": ", ""),
                );
                self.identifier(key)
            }
            Kind::Lambda => {
                self.lambda(node);
                self.facts.builtin("Proc", &[])
            }
            Kind::Block | Kind::DoBlock => self.block(node, self.routine, ExprId::UNKNOWN),
            Kind::HeredocBeginning => {
                self.here_document(node);
                self.facts.builtin("String", &[])
            }
            _ if is_self(node) && node.first().is_none() => self.routine.this,
            kind => {
                self.walk(node);
                literal_class(kind).map_or(ExprId::UNKNOWN, |class| self.facts.builtin(class, &[]))
            }
        }
    }
}

fn literal_class(kind: Kind) -> Option<&'static str> {
    Some(match kind {
        Kind::String | Kind::ChainedString => "String",
        Kind::SimpleSymbol | Kind::DelimitedSymbol => "Symbol",
        Kind::StringArray | Kind::SymbolArray => "Array",
        Kind::Integer => "Integer",
        Kind::Float => "Float",
        Kind::Hash => "Hash",
        Kind::Range => "Range",
        Kind::Regex => "Regexp",
        Kind::True => "TrueClass",
        Kind::False => "FalseClass",
        _ => return None,
    })
}

/// Whether control can reach the end of a branch.
fn flow_of(node: Option<Node<'_>>) -> Flow {
    let last = node.and_then(|node| {
        if matches!(node.kind(), Kind::Then | Kind::Else) { node.last() } else { Some(node) }
    });
    Flow::leaves_if(last.is_some_and(|last| {
        matches!(last.kind(), Kind::Return | Kind::Next | Kind::Break)
            || last.field(Field::Method).is_some_and(|name| name.text() == "raise")
    }))
}

impl Extract<'_> {
    fn statement(&mut self, read: impl FnOnce(&mut Self)) -> ExprId {
        read(self);
        self.facts.nothing()
    }

    pub fn refer(&mut self, word: Word<'_>, expr: ExprId, role: Role) -> ExprId {
        let written = self.facts.intern(word.text);
        self.facts.refer(written, word.at, expr, role);
        expr
    }

    /// `Space::Type` is for a constant that decides what a class is called or inherits.
    pub fn constant(&mut self, node: Node<'_>, space: Space) -> ExprId {
        match (node.kind(), node.field(Field::Name)) {
            (Kind::Constant, _) => self.facts.refer_to_name(node, space, Role::Read),
            (Kind::ScopeResolution, Some(name)) => {
                let qualifier = self.qualifier(node, space);
                self.facts.refer_to_member(qualifier, name, space, Role::Read)
            }
            (Kind::ScopeResolution, None) => self.walk(node),
            _ => self.value(node),
        }
    }

    /// The `A` of `A::B`, and `Object` for `::B`.
    pub fn qualifier(&mut self, path: Node<'_>, space: Space) -> ExprId {
        match path.field(Field::Scope) {
            Some(frame) => self.constant(frame, space),
            None => self.core_class("Object"),
        }
    }

    pub fn core_class(&mut self, name: &str) -> ExprId {
        let name = self.facts.intern(name);
        self.facts.add(Expr::Builtin(name))
    }

    /// Statements and the clauses that follow them. The value is the last statement's, or a handler's.
    fn sequence(&mut self, node: Node<'_>) -> ExprId {
        let mut results = vec![self.facts.nothing()];
        for child in node.children() {
            match child.kind() {
                Kind::Rescue => self.maybe(|this| {
                    results.push(this.rescue(child));
                    flow_of(child.field(Field::Body))
                }),
                Kind::Ensure => _ = self.walk(child),
                _ => results[0] = self.value(child),
            }
        }
        self.facts.either(&results)
    }

    fn rescue(&mut self, node: Node<'_>) -> ExprId {
        let mut classes = self.values(node.children_in(Field::Exceptions));
        if classes.is_empty() {
            classes.push(self.core_class("StandardError"));
        }
        if let Some(variable) = node.children_in(Field::Variable).next() {
            let class = self.facts.either(&classes);
            let error = self.facts.instance(class);
            self.bind(variable, variable, error);
        }
        self.value(node.field(Field::Body))
    }

    fn conditional(&mut self, node: Node<'_>) -> ExprId {
        let mut then = node.field(Field::Consequence).or(node.field(Field::Body));
        let mut otherwise = node.field(Field::Alternative);
        if matches!(node.kind(), Kind::Unless | Kind::UnlessModifier) {
            std::mem::swap(&mut then, &mut otherwise);
        }

        let mut results = Vec::new();
        self.if_chain([(node.field(Field::Condition), then), (None, otherwise)], |this, arm| {
            results.extend(arm.map(|arm| this.value(arm)));
            flow_of(arm)
        });
        self.facts.either(&results)
    }

    fn case(&mut self, node: Node<'_>) -> ExprId {
        let subject = node.field(Field::Value);
        self.value(subject);
        let (mut branches, mut results) = (Branches::default(), Vec::new());
        for clause in node.children().filter(|clause| Some(*clause) != subject) {
            let fork = self.facts.fork();
            let body = match clause.kind() {
                Kind::When => {
                    let tests = clause.fields(Field::Pattern).filter_map(Node::first);
                    let classes = self.values(tests.clone());
                    if tests.into_iter().all(|test| constant_name(test).is_some()) {
                        self.narrow(subject, &classes);
                    }
                    clause.field(Field::Body)
                }
                Kind::InClause => {
                    clause.fields(Field::Pattern).for_each(|pattern| self.pattern(pattern));
                    self.value(clause.field(Field::Guard));
                    clause.field(Field::Body)
                }
                _ => Some(clause),
            };
            results.extend(body.map(|body| self.value(body)));
            branches.end_arm(self.facts, fork, flow_of(body));
        }
        if node.child(Kind::Else).is_none() {
            branches.may_skip();
        }
        branches.join(self.facts);
        self.facts.either(&results)
    }

    fn repetition(&mut self, node: Node<'_>) {
        self.value(node.field(Field::Condition));
        if let Some(variable) = node.field(Field::Pattern) {
            let sequence = self.value(node.children_in(Field::Value).next());
            let element = self.facts.operation(Operator::Element, &[sequence]);
            self.bind(variable, variable, element);
        }
        self.maybe(|this| {
            this.value(node.field(Field::Body));
            Flow::Continues
        });
    }

    fn hand_out(&mut self, node: Node<'_>) -> ExprId {
        let values = self.values(node.children().flat_map(Node::children));
        let tuple = self.facts.tuple(&values);
        if node.is(Kind::Yield) {
            self.results.yielded.push(tuple);
            return ExprId::UNKNOWN;
        }
        self.results.returned.extend(if values.len() > 1 {
            Some(tuple)
        } else {
            values.first().copied()
        });
        self.facts.nothing()
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let (left, right) = (node.field(Field::Left), node.field(Field::Right));
        let first = self.value(left);
        let (operator, mut second) = (node.operator(), ExprId::UNKNOWN);
        let condition = left.filter(|_| matches!(operator, "&&" | "and" | "||" | "or"));
        let holds = matches!(operator, "&&" | "and");
        self.maybe(|this| {
            second = this.assuming(condition, holds, right, ExprId::UNKNOWN);
            Flow::Continues
        });
        match operator {
            "&&" | "and" => second,
            "||" | "or" => self.facts.either(&[first, second]),
            "+" | "-" | "|" | "&" | "<<" => self.facts.operation(Operator::Combined, &[first]),
            _ => ExprId::UNKNOWN,
        }
    }

    /// Reads the interpolations of the document that `opener` starts.
    fn here_document(&mut self, opener: Node<'_>) {
        let label = opener.text().trim_start_matches(['<', '~', '-']);
        let terminator = label.trim_matches(['\'', '"', '`']);
        let first = (opener.position().line as usize).max(self.heredoc_end);
        let rest = self.lines.get(first..).unwrap_or(&[]);
        let length = rest.iter().position(|line| line.trim() == terminator).unwrap_or(rest.len());
        let body = rest[..length].join("\n");
        self.heredoc_end = first + length + 1;
        if label.starts_with('\'') {
            return;
        }
        let (mut line, mut line_start, mut counted, mut done) = (first as u32 + 1, 0, 0, 0);
        for (open, _) in body.match_indices("#{") {
            let start = open + 2;
            let is_new = open >= done && !body[..open].ends_with('\\');
            let Some(code) = is_new.then(|| balanced(&body[start..])).flatten() else { continue };
            for newline in memchr::memchr_iter(b'\n', &body.as_bytes()[counted..start]) {
                (line, line_start) = (line + 1, counted + newline + 1);
            }
            (counted, done) = (start, start + code.len());
            let at = Position { line, column: (start - line_start) as u32 };
            if let Some(tree) = Tree::fragment(&GRAMMAR, ("", ""), code, at).filter(Tree::is_clean)
            {
                tree.descend(|root| self.walk(root));
            }
        }
    }
}

/// The text before the first `}` that closes no brace of its own.
fn balanced(text: &str) -> Option<&str> {
    let mut depth = 1;
    let end = text.bytes().take(MAX_INTERPOLATION_BYTES).position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })?;
    Some(&text[..end])
}
