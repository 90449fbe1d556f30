//! Expressions.

use super::calls::{Argument, arguments, is_subscript};
use super::pieces::{self, Piece, Precedence};
use super::preparation::EMPTY_TUPLE;
use super::types::is_type;
use super::*;
use crate::facts::{Flags, Position, Space};

/// The pieces of an expression that are still to be read.
type Row<'p, 't> = &'p [Piece<'t>];

/// Whether an expression takes its type, or that of a part, from its context.
fn is_contextual(node: Node<'_>) -> bool {
    match node.kind() {
        Kind::ArrayLiteral
        | Kind::DictionaryLiteral
        | Kind::TupleExpression
        | Kind::TernaryExpression => node.children().any(is_contextual),
        _ => {
            node.text().starts_with(['.', '\\']) && !node.text().starts_with("..")
                || node.is(Kind::LambdaLiteral)
        }
    }
}

/// Before a dot, the grammar takes `[item]` for a type as it does `[Item]`.
fn is_misread_value(node: Node<'_>) -> bool {
    node.descendants()
        .filter(|part| part.is(Kind::TypeIdentifier))
        .last()
        .is_some_and(|name| !is_capitalized(name.text()))
}

impl Extractor for Extract<'_> {
    type Kind = Kind;

    fn facts(&mut self) -> &mut Builder {
        self.facts
    }

    fn value_as(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            Kind::SimpleIdentifier => {
                self.chain(&mut &[Piece::Operand(node)][..], expected, CONTEXT)
            }
            Kind::SelfExpression => self.receiver(),
            Kind::SuperExpression => {
                self.holder.id.some().map_or(ExprId::UNKNOWN, |id| self.facts.add(Expr::Super(id)))
            }
            Kind::FullyOpenRange => self.facts.builtin("Range", &[]),
            Kind::NilLiteral => self.facts.nothing(),
            Kind::BooleanLiteral => self.facts.builtin("Bool", &[]),
            Kind::RealLiteral => self.facts.builtin("FloatLiteral", &[]),
            Kind::IntegerLiteral | Kind::HexLiteral | Kind::OctLiteral | Kind::BinLiteral => {
                self.facts.builtin("IntegerLiteral", &[])
            }
            Kind::LineStringLiteral | Kind::MultiLineStringLiteral | Kind::RawStringLiteral => {
                self.walk(node);
                self.facts.builtin("StringLiteral", &[])
            }
            Kind::InterpolatedExpression => self.value(node.field(Field::Value)),
            Kind::ArrayLiteral => self.array(node, expected),
            Kind::DictionaryLiteral => self.dictionary(node, expected),
            Kind::TupleExpression => self.tuple(node, expected),
            Kind::LambdaLiteral => self.closure(node, expected),
            Kind::MacroInvocation => self.macro_invocation(node),
            Kind::ArrayType if is_misread_value(node) => self.array(node, expected),
            Kind::DictionaryType if is_misread_value(node) => self.dictionary(node, expected),
            Kind::UserType if is_misread_value(node) => {
                let mut names = node.children_of(Kind::TypeIdentifier);
                let first = names.next().map_or(ExprId::UNKNOWN, |name| self.variable(name, &[]));
                names.fold(first, |outer, name| self.member(outer, name, Space::Value))
            }
            Kind::UserType => self.type_name(node),
            _ if is_type(node) => {
                let value = self.of_type(node);
                self.facts.add(Expr::TypeOf(value))
            }
            _ if pieces::is_compound(node) => {
                let pieces = pieces::of(node);
                let mut row = &pieces[..];
                let value = self.operation(&mut row, Precedence::Lowest, expected);
                // Broken code may leave pieces that join nothing.
                while !row.is_empty() {
                    self.operation(&mut row, Precedence::Lowest, ExprId::UNKNOWN);
                }
                value
            }
            _ => self.statement(node, expected),
        }
    }

    fn placeholder(&mut self, argument: Node<'_>) -> Option<ExprId> {
        Some(match argument.kind() {
            _ if !is_contextual(argument) => return None,
            Kind::LambdaLiteral => self.facts.closure_shape(super::calls::arity(argument)),
            Kind::ArrayLiteral => self.facts.builtin("ArrayLiteral", &[]),
            Kind::DictionaryLiteral => self.facts.builtin("DictionaryLiteral", &[]),
            _ if argument.text().starts_with('\\') => self.facts.builtin("KeyPath", &[]),
            _ => match pieces::of(argument)[..] {
                [Piece::Prefix("."), Piece::Operand(name), ..] => {
                    let name = self.facts.literal_text(unquoted(name));
                    self.facts.builtin(LEADING_DOT, &[name])
                }
                _ => ExprId::UNKNOWN,
            },
        })
    }
}

impl Extract<'_> {
    /// Reads operands and the operators between them that bind more tightly than `floor`.
    fn operation(&mut self, row: &mut Row<'_, '_>, floor: Precedence, expected: ExprId) -> ExprId {
        // The first operand has the type of the whole only under operators that keep it.
        let changes_type = |piece: &Piece<'_>| {
            piece.precedence().filter(|&each| each > floor).is_some_and(|each| {
                !matches!(each, Precedence::Coalescing | Precedence::Arithmetic | Precedence::Range)
            })
        };
        let mut left = self
            .prefixed(row, if row.iter().any(changes_type) { ExprId::UNKNOWN } else { expected });
        while let [piece, rest @ ..] = *row {
            let Some(precedence) = piece.precedence().filter(|&precedence| precedence > floor)
            else {
                break;
            };
            *row = rest;
            left = match *piece {
                Piece::Cast(operator, written) => {
                    let cast = self.of_type(written);
                    match operator {
                        "is" => self.facts.builtin("Bool", &[]),
                        "as?" => self.facts.operation(Operator::Optional, &[cast]),
                        _ => cast,
                    }
                }
                Piece::Choice(written) => {
                    let first = self.value_as(written, expected);
                    let second = self.operation(
                        row,
                        Precedence::Assignment,
                        expected.known().unwrap_or(first),
                    );
                    self.facts.one_of(&[first, second])
                }
                Piece::Infix(operator) => self.infix(row, left, operator.text(), precedence),
                _ => left,
            };
        }
        left
    }

    fn infix(
        &mut self,
        row: &mut Row<'_, '_>,
        left: ExprId,
        operator: &str,
        precedence: Precedence,
    ) -> ExprId {
        let right = self.operation(row, precedence, left);
        match precedence {
            Precedence::Assignment => {
                if matches!(self.facts.expr(left), Expr::Name { .. } | Expr::Member { .. }) {
                    self.facts.set_role(left, Role::Write);
                }
                self.facts.tuple(&[])
            }
            Precedence::Logic | Precedence::Comparison => self.facts.builtin("Bool", &[]),
            Precedence::Coalescing => self.facts.operation(Operator::Coalesce, &[left, right]),
            Precedence::Range => {
                let bound = self.facts.one_of(&[left, right]);
                self.facts
                    .builtin(if operator == "..." { "ClosedRange" } else { "Range" }, &[bound])
            }
            _ if matches!(operator, "+" | "-" | "*" | "/" | "%") => {
                self.facts.operation(Operator::Arithmetic, &[left, right])
            }
            _ => ExprId::UNKNOWN,
        }
    }

    fn prefixed(&mut self, row: &mut Row<'_, '_>, expected: ExprId) -> ExprId {
        let count = row
            .iter()
            .take_while(|piece| matches!(piece, Piece::Prefix(sign) if *sign != "."))
            .count();
        let (prefixes, rest) = row.split_at(count);
        *row = rest;
        let is_awaited = prefixes.iter().any(|prefix| matches!(prefix, Piece::Prefix("await")));
        let operand = self.chain(row, expected, if is_awaited { AWAITED_CONTEXT } else { CONTEXT });
        prefixes.iter().rev().fold(operand, |value, prefix| match prefix {
            Piece::Prefix("try?") => self.facts.operation(Operator::Optional, &[value]),
            Piece::Prefix("await" | "!" | "-" | "+" | "&" | "~") => value,
            Piece::Prefix("..." | "..<") => self.facts.builtin("Range", &[value]),
            _ => ExprId::UNKNOWN,
        })
    }

    /// An operand with its members, calls and subscripts.
    fn chain(&mut self, row: &mut Row<'_, '_>, expected: ExprId, context: &str) -> ExprId {
        let (mut root, mut name, mut is_projection) = (None, None, false);
        let mut value = match **row {
            [Piece::Prefix("."), Piece::Operand(member), ref rest @ ..] => {
                *row = rest;
                name = Some(member);
                let class = self.facts.operation(Operator::Implied, &[expected]);
                self.refer(Some(class), member, space_before(row), Role::Read)
            }
            [Piece::Operand(operand), ref rest @ ..] => {
                *row = rest;
                match operand.kind() {
                    Kind::SimpleIdentifier => {
                        (name, is_projection) = (Some(operand), projected(operand).is_some());
                        self.variable(operand, row)
                    }
                    Kind::KeyPathExpression => *root.insert(self.key_path_root(operand, expected)),
                    Kind::ArrayLiteral | Kind::DictionaryLiteral if is_called(row) => {
                        self.collection_type(operand)
                    }
                    _ if rest.first().is_none_or(|next| next.precedence().is_some()) => {
                        self.value_as(operand, expected)
                    }
                    _ => {
                        name = Some(operand).filter(|operand| operand.is(Kind::UserType));
                        // A closure that is called at once gives what the context expects.
                        let is_run = operand.is(Kind::LambdaLiteral);
                        let expected = if is_run {
                            self.facts.function(&[], expected)
                        } else {
                            ExprId::UNKNOWN
                        };
                        self.value_as(operand, expected)
                    }
                }
            }
            [Piece::Member(_) | Piece::Arguments(_), ..] | [] => ExprId::UNKNOWN,
            [_, ref rest @ ..] => {
                *row = rest;
                ExprId::UNKNOWN
            }
        };
        let mut is_optional = false;
        while let [piece, rest @ ..] = *row {
            let before = std::mem::replace(row, rest);
            value = match *piece {
                Piece::Member(member) if member.text() == "self" => value,
                Piece::Member(member) if is_projection && member.text() == "wrappedValue" => {
                    is_projection = false;
                    value
                }
                Piece::Member(member) => {
                    // A method is the projection's own, while a property is passed on to what it projects.
                    if is_projection && is_called(row) {
                        (value, is_projection) = (ExprId::UNKNOWN, false);
                    }
                    is_projection |= projected(member).is_some();
                    name = Some(member);
                    self.member(value, member, space_before(row))
                }
                Piece::Arguments(suffix) => {
                    self.suffix(value, name.take(), suffix, row, (context, expected))
                }
                // `delegate.finished?(item)` calls a method that a protocol leaves optional, or a closure.
                Piece::Postfix("?") if is_called(row) => {
                    is_optional = true;
                    value
                }
                Piece::Postfix(sign @ ("?" | "!")) => {
                    is_optional |= sign == "?";
                    self.facts.operation(Operator::Unwrap, &[value])
                }
                Piece::Postfix(_) => self.facts.builtin("Range", &[value]),
                Piece::OpenAngle => {
                    let argument = self.chain(row, ExprId::UNKNOWN, CONTEXT);
                    *row = row.get(1..).unwrap_or(&[]);
                    let argument = self.facts.instance(argument);
                    self.facts.apply(value, &[argument])
                }
                _ => {
                    *row = before;
                    break;
                }
            };
        }
        if is_optional {
            value = self.facts.operation(Operator::Optional, &[value]);
        }
        match root {
            Some(root) => self.facts.builtin("KeyPath", &[root, value]),
            None if is_projection => self.facts.builtin("Binding", &[value]),
            None => value,
        }
    }

    /// A call or a subscript. The grammar may give the trailing closures of a call a suffix of their own.
    fn suffix<'t>(
        &mut self,
        callee: ExprId,
        name: Option<Node<'t>>,
        suffix: Node<'t>,
        row: &mut Row<'_, 't>,
        (context, expected): (&str, ExprId),
    ) -> ExprId {
        let mut given = arguments(suffix);
        if let [Piece::Arguments(closures), rest @ ..] = *row
            && closures.text().starts_with('{')
        {
            given.extend(arguments(*closures));
            *row = rest;
        }
        let is_last = row.first().is_none_or(|next| next.precedence().is_some());
        let expected = if is_last { expected } else { ExprId::UNKNOWN };
        if expected.known().is_some() || context == AWAITED_CONTEXT {
            given.push(Argument::Known(self.facts.named(context, expected)));
        }
        if is_subscript(suffix) {
            let subscript = self.facts.member(callee, SUBSCRIPT, Space::Call);
            return self.call(subscript, None, &given);
        }
        let result = self.call(callee, name, &given);
        if name.map(Node::text).is_some_and(|name| is_capitalized(name) || name == INITIALIZER) {
            self.refer_to_labels(result, suffix);
        }
        result
    }

    /// `self`, which `guard let self` may have unwrapped.
    pub fn receiver(&mut self) -> ExprId {
        if let Some(unwrapped) = self.local("self") {
            return unwrapped;
        }
        let around = std::iter::successors(self.facts.within.some(), |&id| {
            self.facts.symbol(id).parent.some()
        });
        let member =
            around.map(|id| self.facts.symbol(id)).find(|symbol| symbol.parent == self.holder.id);
        if member.is_some_and(|member| member.is(Flags::STATIC)) {
            self.own_type()
        } else {
            self.own_value()
        }
    }

    fn local(&mut self, name: &str) -> Option<ExprId> {
        let name = self.facts.intern(name);
        self.facts.local(name)
    }

    /// A bare name, given the pieces that follow it.
    pub fn variable(&mut self, node: Node<'_>, next: Row<'_, '_>) -> ExprId {
        match unquoted(node) {
            "_" => self.facts.nothing(),
            "self" => self.receiver(),
            "Self" => self.own_type(),
            EMPTY_TUPLE => self.facts.tuple(&[]),
            name => match self.local(projected(node).unwrap_or(name)) {
                Some(local) => local,
                None => self.wrapper_or_reference(None, node, space_before(next)),
            },
        }
    }

    fn member(&mut self, of: ExprId, name: Node<'_>, space: Space) -> ExprId {
        match name.text().parse() {
            Ok(index) => self.part(of, index),
            Err(_) => self.wrapper_or_reference(Some(of), name, space),
        }
    }

    /// `$count` and `_count` are uses of the property `count` that has a wrapper.
    fn wrapper_or_reference(&mut self, of: Option<ExprId>, node: Node<'_>, space: Space) -> ExprId {
        let stored = node
            .text()
            .strip_prefix('_')
            .filter(|name| self.holder.wrapped.iter().any(|each| each == name));
        let Some(property) = projected(node).or(stored) else {
            return self.refer(of, node, space, Role::Read);
        };
        let at = Position { column: node.position().column + 1, ..node.position() };
        let value = self.refer_by_text(of, property, at, Space::Value, Role::Read);
        if stored.is_some() { self.facts.operation(Operator::Wrapper, &[value]) } else { value }
    }

    /// A reference to a name, alone or as a member of `of`. No local hides it.
    pub fn refer(
        &mut self,
        of: Option<ExprId>,
        name: Node<'_>,
        space: Space,
        role: Role,
    ) -> ExprId {
        let at = Position {
            column: name.position().column + u32::from(name.text().starts_with('`')),
            ..name.position()
        };
        self.refer_by_text(of, unquoted(name), at, space, role)
    }

    fn refer_by_text(
        &mut self,
        of: Option<ExprId>,
        name: &str,
        at: Position,
        space: Space,
        role: Role,
    ) -> ExprId {
        let named = match of {
            Some(of) => self.facts.member(of, name, space),
            None => self.facts.name(name, space),
        };
        let written = self.facts.intern(name);
        self.facts.refer(written, at, named, role);
        named
    }

    fn key_path_root(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        if node.first().is_none() {
            return self.parameter_of(expected, 0, 1);
        }
        let class = self.type_name(node);
        self.facts.instance(class)
    }

    /// The type that `[Item]` or `[Key: Value]` is before the arguments of an initialiser.
    fn collection_type(&mut self, literal: Node<'_>) -> ExprId {
        let types = self.values(literal.children());
        let arguments: Vec<_> = types.into_iter().map(|each| self.facts.instance(each)).collect();
        let value = self.facts.builtin(
            if literal.is(Kind::ArrayLiteral) { "Array" } else { "Dictionary" },
            &arguments,
        );
        self.facts.add(Expr::TypeOf(value))
    }

    fn array(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let mut wanted =
            expected.known().map(|expected| self.facts.operation(Operator::Item, &[expected]));
        let mut items = Vec::new();
        for written in node.children() {
            let item = self.value_as(written, wanted.unwrap_or_default());
            wanted.get_or_insert(item);
            items.push(item);
        }
        let item = self.facts.one_of(&items);
        self.facts.builtin("ArrayLiteral", &[item])
    }

    fn dictionary(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let entry = self.facts.operation(Operator::Item, &[expected]);
        let (wanted, mut sides) =
            ([self.part(entry, 0), self.part(entry, 1)], [Vec::new(), Vec::new()]);
        for (index, written) in node.children().enumerate() {
            sides[index % 2].push(self.value_as(written, wanted[index % 2]));
        }
        let arguments = sides.map(|side| self.facts.one_of(&side));
        self.facts.builtin("DictionaryLiteral", &arguments)
    }

    fn tuple(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let parts: Vec<_> = node.parts().collect();
        let items: Vec<_> = split_at_commas(parenthesized(&parts)).map(split_label).collect();
        if let [(None, [only])] = items[..] {
            return self.value_as(*only, expected);
        }
        let values = items.into_iter().enumerate().map(|(index, (label, written))| {
            let wanted = self.part(expected, index);
            let value = self.value_expecting(written.first().copied(), wanted);
            label.map_or(value, |label| self.facts.named(unquoted(label), value))
        });
        let values: Vec<_> = values.collect();
        self.facts.tuple(&values)
    }

    /// One part of a tuple.
    pub fn part(&mut self, tuple: ExprId, index: usize) -> ExprId {
        self.numbered(Operator::Part, tuple, &[index])
    }

    /// A parameter of the closure with `count` of them that is passed as `function`.
    pub fn parameter_of(&mut self, function: ExprId, index: usize, count: usize) -> ExprId {
        self.numbered(Operator::Parameter, function, &[index, count])
    }

    /// An operation on a value and some numbers, which are written as texts.
    pub fn numbered(&mut self, operator: Operator, value: ExprId, numbers: &[usize]) -> ExprId {
        let Some(value) = value.known() else { return value };
        let numbers = numbers.iter().map(|number| self.facts.literal_text(&number.to_string()));
        let operands: Vec<_> = [value].into_iter().chain(numbers).collect();
        self.facts.operation(operator, &operands)
    }
}

/// The `count` of `$count`.
fn projected<'t>(name: Node<'t>) -> Option<&'t str> {
    name.text()
        .strip_prefix('$')
        .filter(|rest| !rest.starts_with(|first: char| first.is_ascii_digit()))
}

fn is_called(next: Row<'_, '_>) -> bool {
    matches!(next, [Piece::Arguments(suffix), ..] if !is_subscript(*suffix))
}

fn space_before(next: Row<'_, '_>) -> Space {
    if is_called(next) { Space::Call } else { Space::Value }
}
