//! Calls, their arguments, and closures.

use super::types::type_in;
use super::*;
use crate::facts::Space;

/// What is expected of an argument is computed anew after each of the first few closures before it.
const MAX_INFORMING_CLOSURES: usize = 4;

/// `$0` to `$9`: a closure with more parameters names them.
const MAX_SHORTHANDS: usize = 10;

#[derive(Clone, Copy)]
pub enum Argument<'t> {
    Written {
        label: &'t str,
        value: Node<'t>,
    },
    /// A label with no value, as in the name `move(from:to:)`.
    Label(&'t str),
    Known(ExprId),
}

pub fn is_subscript(suffix: Node<'_>) -> bool {
    suffix.text().starts_with('[')
}

/// The arguments in brackets and the trailing closures of a call's suffix.
pub fn arguments(suffix: Node<'_>) -> Vec<Argument<'_>> {
    match suffix.kind() {
        Kind::LambdaLiteral => return vec![Argument::Written { label: TRAILING, value: suffix }],
        Kind::CallSuffix | Kind::ConstructorSuffix => {}
        _ => return vec![Argument::Written { label: "", value: suffix }],
    }
    let (mut found, mut closure_label) = (Vec::new(), TRAILING);
    for part in suffix.children() {
        match part.kind() {
            Kind::SimpleIdentifier => closure_label = unquoted(part),
            Kind::ValueArguments => {
                part.children().for_each(|argument| push_argument(argument, &mut found))
            }
            _ => found.push(Argument::Written { label: closure_label, value: part }),
        }
    }
    found
}

fn push_argument<'t>(argument: Node<'t>, found: &mut Vec<Argument<'t>>) {
    let mut labels = argument.children_of(Kind::ValueArgumentLabel).map(unquoted);
    match argument.parts().last().filter(|_| argument.is(Kind::ValueArgument)) {
        Some(last) if is_token(last, ":") => found.extend(labels.map(Argument::Label)),
        last => found.push(Argument::Written {
            label: labels.next().unwrap_or(""),
            value: last.unwrap_or(argument),
        }),
    }
}

fn named_parameters<'t>(closure: Node<'t>) -> Option<impl Iterator<Item = Node<'t>>> {
    let header = closure.child(Kind::LambdaFunctionType)?;
    Some(header.children_of(Kind::LambdaFunctionTypeParameters).flat_map(Node::children))
}

/// The number of a closure's parameters, whether it names them or not.
pub fn arity(closure: Node<'_>) -> usize {
    fn shorthands(node: Node<'_>) -> usize {
        match node.kind() {
            Kind::LambdaLiteral => 0,
            Kind::SimpleIdentifier => {
                let index =
                    node.text().strip_prefix('$').and_then(|digits| digits.parse::<usize>().ok());
                index.filter(|&index| index < MAX_SHORTHANDS).map_or(0, |index| index + 1)
            }
            _ => node.children().map(shorthands).max().unwrap_or(0),
        }
    }
    named_parameters(closure)
        .map_or_else(|| closure.children().map(shorthands).max().unwrap_or(0), Iterator::count)
}

impl Extract<'_> {
    /// Reads the arguments that take their type from the callee last, so that the others can choose among overloads.
    pub fn call(
        &mut self,
        callee: ExprId,
        name: Option<Node<'_>>,
        arguments: &[Argument<'_>],
    ) -> ExprId {
        let (mut values, mut pending) = (Vec::new(), Vec::new());
        for &argument in arguments {
            let (label, value) = match argument {
                Argument::Known(value) => ("", value),
                Argument::Label(label) => (label, ExprId::UNKNOWN),
                Argument::Written { label, value } => {
                    let placeholder = self.placeholder(value);
                    pending.extend(placeholder.map(|_| (values.len(), label, value)));
                    (label, placeholder.unwrap_or_else(|| self.value(value)))
                }
            };
            values.push(self.labelled(label, value));
        }
        let (mut shape, mut closures) = (None, 0);
        for (index, label, written) in pending {
            let call = *shape.get_or_insert_with(|| {
                let arguments = self.facts.list(&values);
                self.facts.add(Expr::Call { callee, arguments })
            });
            let expected = self.numbered(Operator::Expected, call, &[index]);
            let value = self.value_as(written, expected);
            // What the callee expects must not count as evidence for that callee.
            if written.is(Kind::LambdaLiteral) || written.text().starts_with('\\') {
                values[index] = self.labelled(label, value);
                closures += 1;
                shape = shape.filter(|_| closures > MAX_INFORMING_CLOSURES);
            }
        }
        if let Some(name) = name.filter(|name| is_capitalized(unquoted(*name))) {
            let initializer = self.facts.member(callee, INITIALIZER, Space::Provided);
            let keyword = self.facts.intern(INITIALIZER);
            self.facts.refer(keyword, name.position(), initializer, Role::Implicit);
            self.facts.call(initializer, &values);
        }
        let result = self.facts.call(callee, &values);
        if let [Argument::Label(_), ..] = arguments {
            self.facts.set_role(result, Role::Read);
            return callee;
        }
        result
    }

    fn labelled(&mut self, label: &str, value: ExprId) -> ExprId {
        if matches!(label, "" | "_") { value } else { self.facts.named(label, value) }
    }

    /// The labels of a memberwise initialiser are the names of properties, and change with them.
    pub fn refer_to_labels(&mut self, call: ExprId, suffix: Node<'_>) {
        let arguments = suffix.children_of(Kind::ValueArguments).flat_map(Node::children);
        for label in arguments.filter_map(|argument| argument.child(Kind::ValueArgumentLabel)) {
            let (name, text) =
                (self.facts.intern(unquoted(label)), self.facts.literal_text(unquoted(label)));
            let property = self.facts.operation(Operator::Label, &[call, text]);
            self.facts.refer(name, label.position(), property, Role::Implicit);
        }
    }

    pub fn macro_invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(name) = node.child(Kind::SimpleIdentifier) else { return self.walk(node) };
        let callee = self.refer(None, name, Space::Macro, Role::Call);
        self.call(callee, None, &node.child(Kind::CallSuffix).map(arguments).unwrap_or_default())
    }

    pub fn closure(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        self.in_block(|this| {
            this.attributes(node);
            node.children_of(Kind::CaptureList)
                .flat_map(Node::children)
                .for_each(|item| this.capture(item));
            let (count, mut written) = (arity(node), named_parameters(node).into_iter().flatten());
            let mut parameters = Vec::new();
            for index in 0..count {
                let parameter = written.next();
                let declared = this.of_type(parameter.and_then(type_in));
                let name = parameter
                    .and_then(|each| each.children_of(Kind::SimpleIdentifier).last())
                    .map(unquoted);
                let name = name.map_or_else(|| format!("${index}"), str::to_owned);
                let mut given = this.parameter_of(expected, index, count);
                // The parameter `$item` takes a binding, and declares `item`.
                let projected = name.strip_prefix('$').filter(|_| parameter.is_some());
                if projected.is_some() {
                    given = this.facts.operation(Operator::Bound, &[given]);
                }
                this.facts.declare(projected.unwrap_or(&name), declared, given);
                parameters.push(declared);
            }
            let declared = this.of_type(node.child(Kind::LambdaFunctionType).and_then(type_in));
            let wanted =
                declared.known().unwrap_or_else(|| this.numbered(Operator::Result, expected, &[]));
            let result = this.body(Some(node), wanted);
            this.facts.function(&parameters, declared.known().unwrap_or(result))
        })
    }

    fn capture(&mut self, item: Node<'_>) {
        let Some(name) = item.field(Field::Name).filter(|name| name.text() != "self") else {
            return;
        };
        let value = self.value(item.field(Field::Value).unwrap_or(name));
        self.facts.declare(unquoted(name), ExprId::UNKNOWN, value);
    }
}
