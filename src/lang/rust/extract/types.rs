//! Paths, written types, and generic parameters with their bounds.

use super::*;
use crate::facts::{Expr, Role, Space, SymbolKind};
use crate::lang::common::extractor::Extractor;
use crate::lang::rust::rules::{members, modules};

/// The name under which an `impl` block for this type is filed, and the node that stands for it.
pub fn name_of_type<'t>(node: Node<'t>) -> (&'t str, Node<'t>) {
    let inner = match node.kind() {
        Kind::ArrayType => return (sequence_type(node), node),
        Kind::PointerType => return ("pointer", node),
        Kind::FunctionType => return ("fn", node),
        Kind::TupleType if is_parenthesized(node) => node.first(),
        Kind::TupleType | Kind::UnitType => return ("tuple", node),
        Kind::ReferenceType => node.field(Field::Type),
        Kind::DynamicType | Kind::BoundedType => node.first(),
        _ => None,
    };
    inner.map_or_else(|| (last_name(node).text(), last_name(node)), name_of_type)
}

fn sequence_type(node: Node<'_>) -> &'static str {
    if node.field(Field::Length).is_some() { "array" } else { "slice" }
}

fn is_parenthesized(tuple: Node<'_>) -> bool {
    !tuple.has_token(",")
}

fn generic_parameters<'t>(item: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    item.children_in(Field::TypeParameters)
        .filter(|node| matches!(node.kind(), Kind::TypeParameter | Kind::ConstParameter))
        .filter(|node| node.field(Field::Name).is_some())
}

impl Extract<'_> {
    /// One more segment of a path. This records no reference.
    pub fn step(&mut self, prefix: Option<ExprId>, name: &str, space: Space) -> ExprId {
        match prefix {
            Some(prefix) => self.facts.member(prefix, name, space),
            None => self.facts.name(name, space),
        }
    }

    pub fn type_of(&mut self, value: ExprId) -> ExprId {
        value.known().map_or(value, |value| self.facts.add(Expr::TypeOf(value)))
    }

    /// What a path names. No local can hide it.
    pub fn path(&mut self, node: Node<'_>, space: Space, role: Role) -> ExprId {
        match node.kind() {
            Kind::ScopedIdentifier | Kind::ScopedTypeIdentifier => {
                let prefix = match node.field(Field::Path) {
                    // In an `impl` block of a trait, `Self::Item` is that trait's.
                    Some(path)
                        if space == Space::Type
                            && path.text() == "Self"
                            && self.owner.implements.is_some() =>
                    {
                        self.viewed_as(
                            self.owner.this,
                            self.owner.implements.unwrap_or(ExprId::UNKNOWN),
                        )
                    }
                    Some(path) => self.path(path, Space::Type, Role::Type),
                    None => self.facts.module(modules::CRATES),
                };
                match node.field(Field::Name) {
                    Some(name) if name.is(Kind::Super) => {
                        self.facts.member(prefix, name.text(), Space::Type)
                    }
                    Some(name) => self.facts.refer_to_member(prefix, name, space, role),
                    None => ExprId::UNKNOWN,
                }
            }
            Kind::GenericType | Kind::GenericTypeWithTurbofish => {
                let generic =
                    node.first().map_or(ExprId::UNKNOWN, |generic| self.path(generic, space, role));
                let arguments = self.type_arguments(node);
                self.facts.apply(generic, &arguments)
            }
            Kind::BracketedType => match node.first() {
                Some(inner) if inner.is(Kind::QualifiedType) => {
                    let (object, viewed) = (
                        self.declared(inner.field(Field::Type)),
                        self.declared(inner.field(Field::Alias)),
                    );
                    self.viewed_as(object, viewed)
                }
                inner => {
                    let object = self.declared(inner);
                    self.type_of(object)
                }
            },
            _ => self.first_segment(node, space, role),
        }
    }

    pub fn first_segment(&mut self, node: Node<'_>, space: Space, role: Role) -> ExprId {
        match node.text() {
            "Self" => self.type_of(self.owner.this),
            keyword @ ("self" | "super" | "crate") => self.facts.name(keyword, Space::Type),
            "_" => ExprId::UNKNOWN,
            _ if node.is(Kind::Metavariable) => ExprId::UNKNOWN,
            _ => self.facts.refer_to_name(node, space, role),
        }
    }

    /// `<Type as Trait>`.
    pub fn viewed_as(&mut self, object: ExprId, viewed: ExprId) -> ExprId {
        let pair = self.facts.tuple(&[object, viewed]);
        self.facts.named(members::AS, pair)
    }

    /// Some value of a written type.
    pub fn declared<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExprId {
        let Some(node) = node.into() else { return ExprId::UNKNOWN };
        match node.kind() {
            Kind::TypeIdentifier if node.text() == "Self" => self.owner.this,
            Kind::TypeIdentifier | Kind::ScopedTypeIdentifier | Kind::GenericType => {
                let named = self.path(node, Space::Type, Role::Type);
                self.facts.instance(named)
            }
            Kind::PrimitiveType => self.facts.builtin(node.text(), &[]),
            Kind::ReferenceType | Kind::HigherRankedTraitBound => {
                self.declared(node.field(Field::Type))
            }
            Kind::AbstractType | Kind::DynamicType => self.declared(node.field(Field::Trait)),
            Kind::PointerType => {
                let target = self.declared(node.field(Field::Type));
                self.facts.builtin("pointer", &[target])
            }
            Kind::ArrayType => {
                let element = self.declared(node.field(Field::Element));
                self.value(node.field(Field::Length));
                self.facts.builtin(sequence_type(node), &[element])
            }
            Kind::TupleType if is_parenthesized(node) => self.declared(node.first()),
            Kind::TupleType | Kind::UnitType => {
                let parts: Vec<_> = node.children().map(|part| self.declared(part)).collect();
                self.facts.tuple(&parts)
            }
            Kind::BoundedType | Kind::TraitBounds => {
                let bounds = self.bounds(Some(node));
                self.facts.both(&bounds)
            }
            Kind::FunctionType => {
                let written = |node: Node<'t>| {
                    node.field(Field::Type).filter(|_| node.is(Kind::Parameter)).unwrap_or(node)
                };
                let parameters: Vec<_> = node
                    .children_in(Field::Parameters)
                    .map(|node| self.declared(written(node)))
                    .collect();
                let result = self.declared(node.field(Field::ReturnType));
                self.facts.function(&parameters, result)
            }
            Kind::TypeBinding => {
                let value = self.declared(node.field(Field::Type));
                self.facts.named(node.field(Field::Name).map_or("", Node::text), value)
            }
            Kind::Lifetime | Kind::RemovedTraitBound => ExprId::UNKNOWN,
            _ => {
                self.value(node);
                ExprId::UNKNOWN
            }
        }
    }

    pub fn type_arguments(&mut self, generic: Node<'_>) -> Vec<ExprId> {
        let mut arguments = Vec::new();
        let mut nodes = generic
            .children_in(Field::TypeArguments)
            .filter(|node| !node.is(Kind::Lifetime))
            .peekable();
        while let Some(node) = nodes.next() {
            arguments.push(match nodes.next_if(|next| next.is(Kind::TraitBounds)) {
                Some(bounds) => {
                    let bounds = self.declared(bounds);
                    self.facts.named(node.text(), bounds)
                }
                // The grammar takes a constant argument for a type.
                None if node.is(Kind::TypeIdentifier) && is_constant_name(node.text()) => {
                    let named = self.facts.refer_to_name(node, Space::Any, Role::Type);
                    self.facts.instance(named)
                }
                None => self.declared(node),
            });
        }
        arguments
    }

    pub fn bounds(&mut self, list: Option<Node<'_>>) -> Vec<ExprId> {
        list.into_iter()
            .flat_map(Node::children)
            .filter_map(|bound| self.declared(bound).known())
            .collect()
    }

    pub fn future(&mut self, output: ExprId) -> ExprId {
        let output = self.facts.named("Output", output);
        self.facts.builtin("Future", &[output])
    }

    pub fn define_type_parameters(&mut self, owner: SymbolId, item: Node<'_>) {
        self.facts.define_type_parameters(
            owner,
            generic_parameters(item).filter_map(|node| node.field(Field::Name)),
        );
    }

    /// Reads the bounds and defaults of an item's parameters, and its `where` clause.
    pub fn bounds_of_parameters(&mut self, owner: SymbolId, item: Node<'_>) {
        for (id, node) in
            self.facts.symbol(owner).type_parameters.range().zip(generic_parameters(item))
        {
            let (bounds, default) = (
                self.bounds(node.field(Field::Bounds)),
                self.declared(node.field(Field::DefaultType)),
            );
            self.facts.set_bases(id.into(), &bounds);
            self.facts.set_value(id.into(), default);
        }
        for predicate in item.children_of(Kind::WhereClause).flat_map(Node::children) {
            let Some(left) = predicate.field(Field::Left) else { continue };
            self.declared(left);
            let bounds = self.bounds(predicate.field(Field::Bounds));
            self.constrain(owner, left, bounds);
        }
    }

    fn constrain(&mut self, owner: SymbolId, left: Node<'_>, mut bounds: Vec<ExprId>) {
        let mut subject = left;
        if let (Some(path), Some(name)) = (left.field(Field::Path), left.field(Field::Name)) {
            // `T::Item: Bound` is kept with `T`, under the name of the associated type.
            let all = self.facts.both(&bounds);
            bounds = vec![self.facts.named(name.text(), all)];
            subject = path
                .child(Kind::QualifiedType)
                .and_then(|inner| inner.field(Field::Type))
                .unwrap_or(path);
        }
        let Some(id) = self.constrainable(owner, subject.text()) else { return };
        if id != owner && self.facts.symbol(id).parent != owner {
            // One member's condition tells what its body may call, and is no condition of the whole block.
            bounds.iter_mut().for_each(|bound| *bound = self.facts.inferred(*bound));
        }
        let all = [self.facts.items(self.facts.symbol(id).bases), &bounds].concat();
        self.facts.set_bases(id, &all);
    }

    /// The type parameter of this name, or for `Self` the trait whose own header is being read.
    fn constrainable(&self, owner: SymbolId, name: &str) -> Option<SymbolId> {
        if name == "Self" {
            return (self.facts.symbol(owner).kind == SymbolKind::Trait).then_some(owner);
        }
        let parameters = [owner, self.owner.id].into_iter().filter_map(SymbolId::some);
        parameters
            .flat_map(|item| self.facts.symbol(item).type_parameters.range())
            .map(SymbolId::from)
            .find(|&id| self.facts.text(self.facts.symbol(id).name) == name)
    }
}

pub fn is_constant_name(name: &str) -> bool {
    name.len() > 1 && is_capitalised(name) && !name.contains(char::is_lowercase)
}
