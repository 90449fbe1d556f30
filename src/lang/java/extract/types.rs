//! Types, qualified names and annotations.

use super::*;
use crate::facts::{Expr, Flags, Role, Space};
use crate::lang::common::extractor::Extractor;

pub fn is_type(node: Node<'_>) -> bool {
    use Kind::*;
    matches!(
        node.kind(),
        TypeIdentifier
            | ScopedTypeIdentifier
            | GenericType
            | ArrayType
            | AnnotatedType
            | IntegralType
            | FloatingPointType
            | BooleanType
            | VoidType
    )
}

/// The identifiers of `a.b.c`.
pub fn segments(name: Node<'_>) -> Vec<Node<'_>> {
    name.descendants().filter(|part| part.is(Kind::Identifier)).collect()
}

pub fn dotted(segments: &[Node<'_>]) -> String {
    segments.iter().map(|segment| segment.text()).collect::<Vec<_>>().join(".")
}

impl Extract<'_> {
    /// Some value of a type. `var` gives `UNKNOWN`.
    pub fn of_type<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExprId {
        let Some(node) = node.into() else { return ExprId::UNKNOWN };
        match node.kind() {
            Kind::TypeIdentifier if node.text() == "var" => ExprId::UNKNOWN,
            Kind::IntegralType | Kind::FloatingPointType | Kind::BooleanType | Kind::VoidType => {
                self.facts.builtin(node.text(), &[])
            }
            Kind::ArrayType => {
                let element = self.of_type(node.field(Field::Element));
                self.with_dimensions(element, node)
            }
            Kind::AnnotatedType | Kind::Wildcard => {
                self.annotations(node);
                match node.children().find(|&child| is_type(child)) {
                    Some(inner) => self.of_type(inner),
                    None => self.facts.nothing(),
                }
            }
            _ => {
                let class = self.class_named(node);
                self.facts.instance(class)
            }
        }
    }

    /// The class itself, as the operand of `new` or of `::`.
    pub fn class_named(&mut self, node: Node<'_>) -> ExprId {
        let (Some(first), Some(last)) = (node.first(), node.last()) else {
            return self.facts.refer_to_name(node, Space::Type, Role::Type);
        };
        match node.kind() {
            Kind::ScopedTypeIdentifier | Kind::ScopedIdentifier => {
                let outer = self.class_named(first);
                self.annotations(node);
                self.facts.refer_to_member(outer, last, Space::Type, Role::Type)
            }
            Kind::GenericType => {
                let generic = self.class_named(first);
                self.applied(generic, node.child(Kind::TypeArguments))
            }
            Kind::ArrayType | Kind::AnnotatedType => {
                let value = self.of_type(node);
                self.facts.add(Expr::TypeOf(value))
            }
            _ => self.walk(node),
        }
    }

    pub fn applied(&mut self, generic: ExprId, arguments: Option<Node<'_>>) -> ExprId {
        let arguments = arguments.into_iter().flat_map(Node::children);
        let arguments: Vec<_> = arguments.map(|argument| self.of_type(argument)).collect();
        self.facts.apply(generic, &arguments)
    }

    /// Adds the brackets that `holder` has, as in `int rows[][]` and `new int[3][]`.
    pub fn with_dimensions(&mut self, mut element: ExprId, holder: Node<'_>) -> ExprId {
        for dimensions in holder.fields(Field::Dimensions) {
            self.walk(dimensions);
            for _ in dimensions.parts().filter(|part| part.text() == "[") {
                element = self.facts.builtin(ARRAY, &[element]);
            }
        }
        element
    }

    /// A name that starts with a package. By convention the classes start at the first capital.
    pub fn fully_qualified(
        &mut self,
        segments: &[Node<'_>],
        at_least: usize,
        last: Space,
        role: Role,
    ) -> ExprId {
        let in_package = segments
            .iter()
            .take_while(|segment| !segment.text().starts_with(char::is_uppercase))
            .count();
        let (package, names) =
            segments.split_at(in_package.min(segments.len().saturating_sub(at_least)));
        let mut expr = self.facts.module(&dotted(package));
        for (index, &name) in names.iter().enumerate() {
            let space = if index + 1 == names.len() { last } else { Space::Type };
            expr = self.facts.refer_to_member(expr, name, space, role);
        }
        expr
    }

    /// Reads the annotations of a declaration or a type, and returns what they say about it.
    pub fn annotations(&mut self, holder: Node<'_>) -> Flags {
        let mut flags = Flags::NONE;
        for child in holder.children() {
            match child.kind() {
                Kind::Modifiers => flags |= self.annotations(child),
                Kind::Annotation | Kind::MarkerAnnotation => flags |= self.annotation(child),
                _ => {}
            }
        }
        flags
    }

    pub fn annotation(&mut self, node: Node<'_>) -> Flags {
        let Some(name) = node.field(Field::Name) else { return Flags::NONE };
        let class = self.class_named(name);
        self.facts.set_role(class, Role::Decorate);
        for argument in node.children_in(Field::Arguments) {
            if let Some(key) =
                argument.field(Field::Key).filter(|_| argument.is(Kind::ElementValuePair))
            {
                self.facts.refer_to_member(class, key, Space::Call, Role::Implicit);
                self.value(argument.field(Field::Value));
            } else {
                self.value(argument);
            }
        }
        match name.last().unwrap_or(name).text() {
            "Override" => Flags::OVERRIDE,
            name => Flags::TEST.when(TEST_ANNOTATIONS.contains(&name)),
        }
    }
}
