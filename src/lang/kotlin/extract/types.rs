//! Types, type parameters and annotations.

use super::*;
use crate::facts::{Extent, Role, Space, SymbolKind};
use crate::lang::common::extractor::Invocation;
use crate::lang::kotlin::rules::standard;

pub fn is_type(node: Node<'_>) -> bool {
    use Kind::*;
    matches!(
        node.kind(),
        UserType | NullableType | FunctionType | ParenthesizedType | NotNullableType
    )
}

/// The type that a declaration, a test or a cast spells.
pub fn type_in(holder: Node<'_>) -> Option<Node<'_>> {
    holder.children().find(|&child| is_type(child))
}

/// The class that an annotation names, with its arguments if it has any.
fn annotation_class(use_of_it: Node<'_>) -> Option<Node<'_>> {
    if use_of_it.is(Kind::ConstructorInvocation) {
        type_in(use_of_it)
    } else {
        Some(use_of_it).filter(|&it| is_type(it))
    }
}

/// The annotation `name` among `annotations`, if it is there for this target: `get`, `set` or an empty string.
pub fn find_annotation<'t>(
    annotations: impl Iterator<Item = Node<'t>>,
    target: &str,
    name: &str,
) -> Option<Node<'t>> {
    let target_of =
        |annotation: Node<'t>| annotation.child(Kind::UseSiteTarget).map_or("", Node::operator);
    let mut uses =
        annotations.filter(|&annotation| target_of(annotation) == target).flat_map(Node::children);
    uses.find(|&each| {
        annotation_class(each).and_then(Node::last).is_some_and(|last| last.text() == name)
    })
}

/// The name that `@JvmName` gives.
pub fn jvm_name<'t>(annotations: impl Iterator<Item = Node<'t>>, target: &str) -> Option<&'t str> {
    let mut inside = find_annotation(annotations, target, "JvmName")?.descendants();
    Some(inside.find(|part| part.is(Kind::StringLiteral))?.text().trim_matches('"'))
}

impl Extract<'_> {
    /// Some value of the type that `holder` spells, or `UNKNOWN` if it spells none.
    pub fn declared_type<'t>(&mut self, holder: impl Into<Option<Node<'t>>>) -> ExprId {
        let Some(holder) = holder.into() else { return ExprId::UNKNOWN };
        holder.children_of(Kind::TypeModifiers).for_each(|modifiers| self.annotations(modifiers));
        type_in(holder).map_or(ExprId::UNKNOWN, |node| self.of_type(node))
    }

    pub fn of_type(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::UserType => {
                let class = self.class_named(node);
                self.facts.instance(class)
            }
            Kind::NullableType => self.boxed_type(node),
            Kind::FunctionType => self.function_type(node),
            _ => self.declared_type(node),
        }
    }

    /// A number that may be null, or that is a type argument, is what Java knows as its box.
    fn boxed_type(&mut self, holder: Node<'_>) -> ExprId {
        let value = self.declared_type(holder);
        let may_be_primitive = standard::primitive(self.facts.last_name(value)).is_some();
        if may_be_primitive { self.facts.operation(Operator::Boxed, &[value]) } else { value }
    }

    /// The receiver of a function type is a first parameter that is named `this`.
    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        let mut parameters = Vec::new();
        if let Some(receiver) = node.child(Kind::ReceiverType) {
            let receiver = self.declared_type(receiver);
            parameters.push(self.facts.named("this", receiver));
        }
        for parameter in
            node.child(Kind::FunctionTypeParameters).into_iter().flat_map(Node::children)
        {
            match parameter.kind() {
                Kind::TypeModifiers => self.annotations(parameter),
                _ => parameters.push(self.of_type(parameter)),
            }
        }
        let result = self.declared_type(node);
        self.facts.function(&parameters, result)
    }

    pub fn class_named(&mut self, node: Node<'_>) -> ExprId {
        let mut class = ExprId::UNKNOWN;
        for part in node.children() {
            if part.is(Kind::TypeArguments) {
                class = self.applied(class, Some(part));
            } else {
                class = match class.known() {
                    Some(outer) => self.facts.member(outer, name_of(part), Space::Type),
                    None => self.facts.name(name_of(part), Space::Type),
                };
                self.refer(part, class, Role::Type);
            }
        }
        class
    }

    pub fn applied(&mut self, generic: ExprId, arguments: Option<Node<'_>>) -> ExprId {
        let projections = arguments.into_iter().flat_map(Node::children);
        let argument = |projection: Node<'_>| match projection.text() {
            "*" => self.facts.nothing(),
            _ => self.boxed_type(projection),
        };
        let arguments: Vec<_> = projections.map(argument).collect();
        self.facts.apply(generic, &arguments)
    }

    pub fn type_parameters(&mut self, owner: SymbolId, declaration: Node<'_>) {
        let listed = |kind| {
            let each = declaration.child(kind).into_iter().flat_map(Node::children);
            each.filter_map(|each| Some((each, each.child(Kind::TypeIdentifier)?)))
        };
        let defined = self
            .facts
            .define_type_parameters(owner, listed(Kind::TypeParameters).map(|(_, name)| name));
        for (id, (parameter, name)) in defined.into_iter().zip(listed(Kind::TypeParameters)) {
            self.annotations(parameter);
            let constraints =
                listed(Kind::TypeConstraints).filter(|(_, subject)| subject.text() == name.text());
            let holders =
                [parameter].into_iter().chain(constraints.map(|(constraint, _)| constraint));
            let bounds: Vec<_> =
                holders.filter_map(|holder| self.declared_type(holder).known()).collect();
            self.facts.set_bases(id, &bounds);
        }
    }

    pub fn type_alias(&mut self, node: Node<'_>) {
        let Some(name) = node.child(Kind::TypeIdentifier) else { return };
        let id = self.define(
            node,
            name_of(name),
            SymbolKind::TypeAlias,
            Self::extent(node, node, name, None),
        );
        self.within(id, |this| {
            this.annotations(node);
            this.type_parameters(id, node);
            let value = this.declared_type(node);
            this.facts.set_value(id, value);
        });
    }

    pub fn extent(
        first: Node<'_>,
        last: Node<'_>,
        name: Node<'_>,
        body: Option<Node<'_>>,
    ) -> Extent {
        Extent { name: position_of(name), ..last.extent_from(first, name, body) }
    }

    pub fn annotations(&mut self, holder: Node<'_>) {
        for child in holder.children() {
            match child.kind() {
                Kind::Modifiers | Kind::ParameterModifiers | Kind::TypeParameterModifiers => {
                    self.annotations(child)
                }
                Kind::Annotation => self.annotation(child),
                _ => {}
            }
        }
    }

    pub fn annotation(&mut self, node: Node<'_>) {
        for each in node.children() {
            let Some(name) = annotation_class(each) else { continue };
            let class = self.class_named(name);
            self.facts.set_role(class, Role::Decorate);
            if each.is(Kind::ConstructorInvocation) {
                let constructed = self.call_with(Invocation::Construct, each, "", |_, _| class);
                self.facts.set_role(constructed, Role::Decorate);
            }
        }
    }
}
