//! Expressions. Types and values share one space of names, and the grammar cannot always tell
//! them apart, so a type is also read as a value and `a[b]` is decided when it is evaluated.

use super::*;
use crate::facts::{Expr, Role, Space};
use crate::lang::common::extractor::{Extractor, Invocation};

impl Extractor for Extract<'_> {
    type Kind = Kind;

    fn facts(&mut self) -> &mut Builder {
        self.facts
    }

    /// A function literal spells out the types of its parameters.
    fn placeholder(&mut self, _: Node<'_>) -> Option<ExprId> {
        None
    }

    fn value_as(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            Kind::Identifier | Kind::SelectorExpression => self.named(node, Role::Read),
            Kind::TypeIdentifier | Kind::QualifiedType => self.named(node, Role::Type),
            Kind::CallExpression => {
                let callee =
                    self.callee(node.field(Field::Function), node.field(Field::TypeArguments));
                let call =
                    self.invoke(Invocation::Call, callee, node.children_in(Field::Arguments));
                self.register_call(node, callee, call)
            }
            Kind::TypeConversionExpression => {
                let callee = self.callee(node.field(Field::Type), None);
                self.invoke(Invocation::Call, callee, node.fields(Field::Operand))
            }
            Kind::IndexExpression | Kind::TypeInstantiationExpression | Kind::GenericType => {
                self.indexed(node.first(), indexes(node), false)
            }
            Kind::ParenthesizedExpression
            | Kind::ParenthesizedType
            | Kind::PointerType
            | Kind::TypeElem
            | Kind::LiteralElement => {
                let value =
                    node.first().map_or(ExprId::UNKNOWN, |inner| self.value_as(inner, expected));
                self.values(node.children().skip(1));
                value
            }
            Kind::SliceExpression => {
                self.values(node.children()).first().copied().unwrap_or(ExprId::UNKNOWN)
            }
            Kind::UnaryExpression => {
                let operand = self.value(node.field(Field::Operand));
                if node.operator() == "<-" {
                    self.facts.operation(Operator::Element, &[operand])
                } else {
                    operand
                }
            }
            Kind::BinaryExpression => {
                let operands = self.values(node.children());
                match (node.operator(), operands.first()) {
                    ("==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||", _) => {
                        self.facts.builtin("bool", &[])
                    }
                    ("<<" | ">>", Some(&left)) => left,
                    _ => self.facts.operation(Operator::Arithmetic, &operands),
                }
            }
            Kind::TypeAssertionExpression => {
                self.value(node.field(Field::Operand));
                self.typed(node.field(Field::Type))
            }
            Kind::CompositeLiteral => {
                let object = self.typed(node.field(Field::Type));
                self.facts.set_role(object, Role::Call);
                node.field(Field::Body).map_or(object, |body| self.literal(body, object))
            }
            Kind::LiteralValue => self.literal(node, expected),
            Kind::FuncLiteral => self.closure(node),
            Kind::VariadicArgument => {
                let sequence = self.value(node.first());
                self.facts.add(Expr::Spread(sequence))
            }
            Kind::ArrayType
            | Kind::ChannelType
            | Kind::FunctionType
            | Kind::InterfaceType
            | Kind::MapType
            | Kind::SliceType
            | Kind::StructType => {
                let object = self.typed(node);
                self.facts.add(Expr::TypeOf(object))
            }
            Kind::InterpretedStringLiteral | Kind::RawStringLiteral => {
                self.facts.builtin("string", &[])
            }
            Kind::IntLiteral | Kind::RuneLiteral | Kind::Iota => self.facts.builtin("int", &[]),
            Kind::FloatLiteral | Kind::ImaginaryLiteral => self.facts.builtin("float64", &[]),
            Kind::True | Kind::False => self.facts.builtin("bool", &[]),
            Kind::Nil => self.facts.nothing(),
            Kind::FunctionDeclaration => self.function(node),
            Kind::MethodDeclaration => self.method(node),
            _ => {
                self.statement(node);
                ExprId::UNKNOWN
            }
        }
    }
}

impl Extract<'_> {
    /// Reads an expression. If it ends in a name, that reference has this role.
    pub fn named<'t>(&mut self, node: impl Into<Option<Node<'t>>>, role: Role) -> ExprId {
        let Some(node) = node.into() else { return ExprId::UNKNOWN };
        match node.kind() {
            Kind::Identifier | Kind::TypeIdentifier | Kind::PackageIdentifier => {
                match node.text() {
                    "_" | "" => ExprId::UNKNOWN,
                    _ => self.facts.refer_to_variable(node, Space::Value, role),
                }
            }
            Kind::SelectorExpression | Kind::QualifiedType => {
                let object = self.named(node.first(), Role::Read);
                let name = node.field(Field::Field).or(node.field(Field::Name));
                name.map_or(ExprId::UNKNOWN, |name| {
                    self.facts.refer_to_member(object, name, Space::Value, role)
                })
            }
            _ => self.value(node),
        }
    }

    fn callee(&mut self, function: Option<Node<'_>>, type_arguments: Option<Node<'_>>) -> ExprId {
        match (function, type_arguments) {
            (_, Some(list)) => self.indexed(function, list.children(), true),
            (Some(node), _) if matches!(node.kind(), Kind::IndexExpression | Kind::GenericType) => {
                self.indexed(node.first(), indexes(node), true)
            }
            _ => self.value(function),
        }
    }

    /// An element of a collection, or a generic with its type arguments.
    fn indexed<'t>(
        &mut self,
        operand: Option<Node<'t>>,
        indexes: impl Iterator<Item = Node<'t>>,
        is_called: bool,
    ) -> ExprId {
        let indexes: Vec<_> = indexes.collect();
        let may_be_type = |index: &Node<'_>| {
            index.descendants().find(|part| !part.is_token() && part.first().is_none()).is_some_and(
                |leaf| {
                    let name = self.facts.intern(leaf.text());
                    !matches!(leaf.kind(), Kind::IntLiteral)
                        && !index.text().starts_with('"')
                        && self.facts.local(name).is_none()
                },
            )
        };
        let is_generic_call = is_called && indexes.iter().all(may_be_type);
        let mut operands =
            vec![self.named(operand, if is_generic_call { Role::Call } else { Role::Read })];
        operands.extend(self.values(indexes.into_iter()));
        self.facts.operation(Operator::Index, &operands)
    }

    /// The braces of a composite literal that builds `object`.
    fn literal(&mut self, body: Node<'_>, object: ExprId) -> ExprId {
        let collection = self.written_collection(object);
        let (key_type, element_type) = collection.unwrap_or_else(|| {
            (
                self.facts.operation(Operator::Key, &[object]),
                self.facts.operation(Operator::Element, &[object]),
            )
        });
        for element in body.children() {
            let is_keyed = element.is(Kind::KeyedElement);
            match element.field(Field::Key).and_then(Node::first).filter(|_| is_keyed) {
                Some(key)
                    if matches!(key.kind(), Kind::Identifier | Kind::Iota)
                        && collection.is_none() =>
                {
                    self.field_or_key(key, object)
                }
                Some(key) => _ = self.value_as(key, key_type),
                None => {}
            }
            self.value_as(
                element.field(Field::Value).filter(|_| is_keyed).unwrap_or(element),
                element_type,
            );
        }
        object
    }

    /// The types of the keys and the elements, where the syntax alone shows a map or a slice.
    fn written_collection(&self, object: ExprId) -> Option<(ExprId, ExprId)> {
        let Expr::Instance(applied) = self.facts.expr(object) else { return None };
        let Expr::Apply { generic, arguments } = self.facts.expr(applied) else { return None };
        let arguments = self.facts.items(arguments);
        matches!(self.facts.expr(generic), Expr::Builtin(_))
            .then_some((*arguments.first()?, *arguments.last()?))
    }

    /// In `T{name: value}` the name is a field if `T` is a struct, and a variable or a constant if it is a map.
    fn field_or_key(&mut self, key: Node<'_>, object: ExprId) {
        let name = self.facts.intern(key.text());
        let variable = if self.facts.local(name).is_some() {
            ExprId::UNKNOWN
        } else {
            self.facts.name(key.text(), Space::Value)
        };
        let holder = self.facts.operation(Operator::HolderOfKey, &[object, variable]);
        self.facts.refer_to_member(holder, key, Space::Value, Role::Write);
    }
}

/// What stands in the brackets of `a[b, c]`, however the grammar took it.
fn indexes<'t>(node: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    let list = node.field(Field::TypeArguments);
    list.unwrap_or(node).children().skip(usize::from(list.is_none()))
}
