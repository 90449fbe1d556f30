//! Types and attributes.

use super::calls::Argument;
use super::definitions::attributes;
use super::preparation::EMPTY_TUPLE;
use super::*;
use crate::facts::{Space, SymbolKind};

pub fn is_type(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        Kind::UserType
            | Kind::ArrayType
            | Kind::DictionaryType
            | Kind::OptionalType
            | Kind::TupleType
            | Kind::FunctionType
            | Kind::Metatype
            | Kind::OpaqueType
            | Kind::ExistentialType
            | Kind::ProtocolCompositionType
            | Kind::BracketQualifiedType
            | Kind::TypePackExpansion
            | Kind::TypeParameterPack
            | Kind::SuppressedConstraint
    )
}

/// The first type among the children of a node. The grammar puts types in the field that names have.
pub fn type_in(node: Node<'_>) -> Option<Node<'_>> {
    node.children().find(|&child| is_type(child))
}

impl Extract<'_> {
    /// Some value of a type. `T!` is read as `T`, which is how it is used.
    pub fn of_type<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExprId {
        let Some(node) = node.into() else { return ExprId::UNKNOWN };
        match node.kind() {
            Kind::UserType if matches!(node.text(), "Void" | EMPTY_TUPLE) => {
                return self.facts.tuple(&[]);
            }
            Kind::UserType | Kind::BracketQualifiedType => {
                let named = self.type_name(node);
                let value = self.facts.instance(named);
                return self
                    .holder_named(node.text())
                    .map_or(value, |holder| self.facts.operation(Operator::Own, &[holder, value]));
            }
            Kind::FunctionType => return self.function_type(node),
            Kind::TupleType => {
                let parts: Vec<_> =
                    node.children().map(|item| self.tuple_item(item, true)).collect();
                return if let [only] = parts[..] { only } else { self.facts.tuple(&parts) };
            }
            _ => {}
        }
        let inner = self.types_in(node);
        let first = inner.first().copied().unwrap_or_default();
        match node.kind() {
            Kind::ArrayType => self.facts.builtin("Array", &inner),
            Kind::DictionaryType => self.facts.builtin("Dictionary", &inner),
            Kind::OptionalType => self.facts.builtin("Optional", &inner),
            Kind::Metatype => self.facts.add(Expr::TypeOf(first)),
            Kind::ProtocolCompositionType => self.facts.both(&inner),
            _ => first,
        }
    }

    /// The type or extension around the code that has this name. In there, a generic type needs no arguments.
    fn holder_named(&mut self, name: &str) -> Option<ExprId> {
        let mut around =
            std::iter::successors(self.holder.id.some(), |&id| self.facts.symbol(id).parent.some());
        let holder = around.find(|&id| self.facts.text(self.facts.symbol(id).name) == name)?;
        let symbol = self.facts.symbol(holder);
        let may_be_generic =
            symbol.kind == SymbolKind::Extension || !symbol.type_parameters.range().is_empty();
        (may_be_generic && symbol.members.some().is_some())
            .then(|| self.facts.add(Expr::Symbol(holder)))
    }

    pub fn types_in(&mut self, node: Node<'_>) -> Vec<ExprId> {
        node.children_of(Kind::TypeModifiers).for_each(|modifiers| self.attributes(modifiers));
        node.children().filter(|&child| is_type(child)).map(|child| self.of_type(child)).collect()
    }

    fn tuple_item(&mut self, item: Node<'_>, keeps_label: bool) -> ExprId {
        let value = if is_type(item) {
            self.of_type(item)
        } else {
            self.types_in(item).pop().unwrap_or_default()
        };
        let label = item
            .child(Kind::SimpleIdentifier)
            .filter(|_| keeps_label && item.is(Kind::TupleTypeItem));
        label.map_or(value, |label| self.facts.named(unquoted(label), value))
    }

    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        let mut types = node.children().filter(|&child| is_type(child));
        let parameters: Vec<_> = match types.next() {
            Some(list) if list.is(Kind::TupleType) => {
                list.children().map(|item| self.tuple_item(item, false)).collect()
            }
            only => vec![self.of_type(only)],
        };
        self.of_type(node.child(Kind::ThrowsClause).and_then(type_in));
        let result = self.of_type(types.last());
        self.facts.function(&parameters, result)
    }

    /// The type that the names and type arguments among the children of `node` spell, as a value.
    pub fn type_name(&mut self, node: Node<'_>) -> ExprId {
        let mut named = None;
        for part in node.children() {
            named = Some(match (part.kind(), named) {
                (Kind::TypeArguments, Some(generic)) => {
                    let arguments = self.types_in(part);
                    self.facts.apply(generic, &arguments)
                }
                (Kind::TypeIdentifier, Some(outer))
                    if matches!(part.text(), "Type" | "Protocol") =>
                {
                    self.facts.add(Expr::TypeOf(outer))
                }
                (Kind::TypeIdentifier, None) if part.text() == "Self" => self.own_type(),
                (Kind::TypeIdentifier, outer) => self.refer(outer, part, Space::Type, Role::Type),
                _ => {
                    let value = self.of_type(part);
                    self.facts.add(Expr::TypeOf(value))
                }
            });
        }
        named.unwrap_or_default()
    }

    /// Some value of the type `Self`.
    pub fn own_value(&mut self) -> ExprId {
        match self.holder.id.some() {
            Some(id) if self.facts.symbol(id).kind == SymbolKind::Extension => {
                let extension = self.facts.add(Expr::Symbol(id));
                self.facts.operation(Operator::OwnType, &[extension])
            }
            Some(id) => self.facts.add(Expr::This(id)),
            None => ExprId::UNKNOWN,
        }
    }

    pub fn own_type(&mut self) -> ExprId {
        let own = self.own_value();
        self.facts.add(Expr::TypeOf(own))
    }

    pub fn attributes(&mut self, declaration: Node<'_>) {
        self.attributes_around(declaration, None);
    }

    /// Reads the attributes that name a type or a macro, and returns the last as a property's wrapper. The
    /// property's initial value is the first argument of that.
    pub fn attributes_around(
        &mut self,
        declaration: Node<'_>,
        wrapped: Option<ExprId>,
    ) -> Option<ExprId> {
        let mut wrapper = None;
        for attribute in attributes(declaration) {
            let Some(name) = attribute.first().filter(|name| is_capitalized(name.text())) else {
                continue;
            };
            let class = self.type_name(name);
            let parts: Vec<_> = attribute.parts().collect();
            let written = split_at_commas(parenthesized(&parts)).map(split_label).filter_map(
                |(label, rest)| {
                    Some(Argument::Written {
                        label: label.map_or("", unquoted),
                        value: *rest.first()?,
                    })
                },
            );
            let initial =
                wrapped.map(|value| Argument::Known(self.facts.named("wrappedValue", value)));
            let arguments: Vec<_> = initial.into_iter().chain(written).collect();
            let made = self.call(class, Some(name), &arguments);
            self.facts.set_role(made, Role::Decorate);
            wrapper = Some(made);
        }
        wrapper
    }
}
