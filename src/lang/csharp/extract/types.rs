//! Types, the names of types and namespaces, and attributes.

use super::*;
use crate::facts::{Flags, Space};
use crate::lang::common::extractor::Extractor;

/// The prelude's name for a keyword.
fn predefined(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "bool" => "Boolean",
        "byte" => "Byte",
        "sbyte" => "SByte",
        "short" => "Int16",
        "ushort" => "UInt16",
        "int" => "Int32",
        "uint" => "UInt32",
        "long" => "Int64",
        "ulong" => "UInt64",
        "nint" => "IntPtr",
        "nuint" => "UIntPtr",
        "char" => "Char",
        "float" => "Single",
        "double" => "Double",
        "decimal" => "Decimal",
        "string" => "String",
        "object" => "Object",
        "void" => "void",
        _ => return None,
    })
}

/// The identifier of `Name` or `Name<T>`, and its type arguments.
pub fn split_generic(name: Node<'_>) -> (Node<'_>, Option<Node<'_>>) {
    (name.child(Kind::Identifier).unwrap_or(name), name.child(Kind::TypeArgumentList))
}

impl Extract<'_> {
    /// Some value of a type. `var` and `dynamic` give `UNKNOWN`.
    pub fn of_type<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExprId {
        let Some(node) = node.into() else { return ExprId::UNKNOWN };
        let inner = node.field(Field::Type);
        match node.kind() {
            Kind::ImplicitType => ExprId::UNKNOWN,
            Kind::Identifier if matches!(node.text(), "var" | "dynamic") => ExprId::UNKNOWN,
            Kind::RefType | Kind::ScopedType => self.of_type(inner),
            Kind::ArrayType | Kind::PointerType => {
                let element = self.of_type(inner);
                self.value(node.field(Field::Rank));
                self.facts
                    .builtin(if node.is(Kind::ArrayType) { ARRAY } else { POINTER }, &[element])
            }
            Kind::NullableType => {
                let value = self.of_type(inner);
                self.facts.operation(Operator::Nullable, &[value])
            }
            Kind::TupleType => {
                let parts = node.children().map(|element| {
                    let value = self.of_type(element.field(Field::Type));
                    element
                        .field(Field::Name)
                        .map_or(value, |name| self.facts.named(name.text(), value))
                });
                let parts: Vec<_> = parts.collect();
                self.facts.tuple(&parts)
            }
            Kind::FunctionPointerType => {
                let parameters = node.children().filter(|part| !part.is_field(Field::Returns));
                let parameters: Vec<_> = parameters
                    .filter_map(|part| part.field(Field::Type))
                    .map(|each| self.of_type(each))
                    .collect();
                let result = self.of_type(node.field(Field::Returns));
                self.facts.function(&parameters, result)
            }
            _ => {
                let named = self.type_name(node, Space::Type);
                self.facts.instance(named)
            }
        }
    }

    /// The type or namespace itself. `space` is that of the last name.
    pub fn type_name(&mut self, node: Node<'_>, space: Space) -> ExprId {
        if let Some(name) = predefined(node.text()) {
            let name = self.facts.intern(name);
            return self.facts.add(Expr::Builtin(name));
        }
        let outer = match node.kind() {
            Kind::Identifier | Kind::GenericName => None,
            Kind::QualifiedName => {
                node.field(Field::Qualifier).map(|outer| self.type_name(outer, Space::Type))
            }
            Kind::AliasQualifiedName => {
                Some(match node.field(Field::Alias).filter(|alias| alias.text() != "global") {
                    Some(alias) => self.facts.name(alias.text(), Space::Type),
                    None => self.facts.module(""),
                })
            }
            Kind::ArrayType
            | Kind::PointerType
            | Kind::NullableType
            | Kind::TupleType
            | Kind::FunctionPointerType => {
                let value = self.of_type(node);
                return self.facts.add(Expr::TypeOf(value));
            }
            _ => return self.walk(node),
        };
        self.simple_name(outer, node.field(Field::Name).unwrap_or(node), space, Role::Type)
    }

    /// `Name` or `Name<T>`, alone or as a member of `outer`. No local hides it.
    pub fn simple_name(
        &mut self,
        outer: Option<ExprId>,
        name: Node<'_>,
        space: Space,
        role: Role,
    ) -> ExprId {
        let (name, arguments) = split_generic(name);
        let is_generic_type = arguments.is_some() && !matches!(space, Space::Call | Space::Macro);
        let space = if is_generic_type { Space::Generic } else { space };
        // `@class` and `class` are one name.
        let text = name.text().trim_start_matches('@');
        let named = match outer {
            Some(outer) => self.facts.member(outer, text, space),
            None => self.facts.name(text, space),
        };
        self.facts.refer_at(name, named, role);
        let Some(list) = arguments else { return named };
        let mut arguments: Vec<_> =
            list.children().map(|argument| self.of_type(argument)).collect();
        // `typeof(Pair<,>)` gives only the number of its arguments.
        arguments
            .resize(list.parts().filter(|part| part.text() == ",").count() + 1, ExprId::UNKNOWN);
        self.facts.apply(named, &arguments)
    }

    /// Reads the attributes of a declaration, and returns what they say about it.
    pub fn attributes(&mut self, declaration: Node<'_>) -> Flags {
        let lists = declaration.children_of(Kind::AttributeList);
        lists.fold(Flags::NONE, |flags, list| flags | self.attribute_list(list))
    }

    pub fn attribute_list(&mut self, list: Node<'_>) -> Flags {
        let mut flags = Flags::NONE;
        for attribute in list.children_of(Kind::Attribute) {
            let Some(name) = attribute.field(Field::Name) else { continue };
            let class = self.type_name(name, Space::Macro);
            let mut arguments = Vec::new();
            for argument in
                attribute.child(Kind::AttributeArgumentList).into_iter().flat_map(Node::children)
            {
                let value = self.value(argument.last());
                match argument.field(Field::Name) {
                    Some(property) if argument.has_token("=") => {
                        let object = self.facts.instance(class);
                        self.facts.refer_to_member(object, property, Space::Value, Role::Write);
                    }
                    Some(parameter) => arguments.push(self.facts.named(parameter.text(), value)),
                    None => arguments.push(value),
                }
            }
            let is_test = matches!(
                self.facts.last_name(class).trim_end_matches("Attribute"),
                "Test"
                    | "TestCase"
                    | "TestCaseSource"
                    | "Fact"
                    | "Theory"
                    | "TestMethod"
                    | "DataTestMethod"
            );
            flags |= Flags::TEST.when(is_test);
            let constructed = self.facts.construct(class, &arguments);
            self.facts.set_role(constructed, Role::Decorate);
        }
        flags
    }
}
