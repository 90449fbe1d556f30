//! TypeScript's types, each lowered to "some value of that type".

use super::docs::Doc;
use super::functions::Context;
use super::*;
use crate::facts::{Expr, Role, Space};
use crate::lang::common::extractor::Extractor;

impl Extract<'_> {
    pub fn interface(&mut self, node: Node<'_>, lead: Node<'_>) {
        let Some(name) = node.field(Field::Name) else { return };
        let naming = Naming { name, frame: self.facts.frame, lead, whole: node };
        let id = self.define_mergeable(naming, SymbolKind::Interface, node.field(Field::Body));
        self.inside(id, |this| {
            this.type_parameters(node, id, &Doc::default());
            let bases = node.child(Kind::ExtendsTypeClause).map(|clause| this.listed_bases(clause));
            this.facts.set_bases(id, &bases.unwrap_or_default());
            this.members(id, node.children_in(Field::Body), ExprId::UNKNOWN);
        });
    }

    pub fn type_alias(&mut self, node: Node<'_>, lead: Node<'_>) {
        let (Some(name), value) = (node.field(Field::Name), node.field(Field::Value)) else {
            return;
        };
        let id = self.define(
            Naming { name, frame: self.facts.frame, lead, whole: node },
            SymbolKind::TypeAlias,
            value,
        );
        let value = self.inside(id, |this| {
            this.type_parameters(node, id, &Doc::default());
            this.optional_annotation(value)
        });
        self.facts.set_value(id, value);
    }

    pub fn type_parameters(&mut self, node: Node<'_>, owner: SymbolId, doc: &Doc<'_>) {
        if doc.has("template") {
            return self.documented_type_parameters(doc, owner, node.position());
        }
        let named = node
            .children_in(Field::TypeParameters)
            .filter(|parameter| parameter.field(Field::Name).is_some());
        let names = named.clone().filter_map(|parameter| parameter.field(Field::Name));
        for (id, parameter) in
            self.facts.define_type_parameters(owner, names).into_iter().zip(named)
        {
            let bound = self.optional_annotation(parameter.field(Field::Constraint));
            self.facts.set_bases(id, bound.known().as_slice());
            let default = self.optional_annotation(parameter.field(Field::Value));
            self.facts.set_value(id, default);
        }
    }

    /// `generic` with the type arguments that `node` has, if any.
    pub fn with_type_arguments(&mut self, generic: ExprId, node: Node<'_>) -> ExprId {
        let written = node.child(Kind::TypeArguments);
        let arguments = written.map(|arguments| self.annotations(arguments)).unwrap_or_default();
        if let ([holder, _], Some(keys)) = (&arguments[..], written.and_then(Node::last))
            && matches!(self.facts.last_name(generic), "Pick" | "Omit")
        {
            self.inspect_selector(keys, *holder);
        }
        self.facts.apply(generic, &arguments)
    }

    fn optional_annotation(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.annotation(node))
    }

    fn annotations(&mut self, parent: Node<'_>) -> Vec<ExprId> {
        parent.children().map(|child| self.annotation(child)).collect()
    }

    pub fn annotation(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::PredefinedType => self.predefined(node.text()).unwrap_or(ExprId::UNKNOWN),
            Kind::TypeIdentifier
            | Kind::NestedTypeIdentifier
            | Kind::MemberExpression
            | Kind::GenericType => {
                let name = self.type_name(node);
                self.facts.instance(name)
            }
            Kind::ArrayType => {
                let element = self.annotations(node);
                self.facts.builtin("Array", &element)
            }
            Kind::TupleType => self.tuple_type(node),
            Kind::UnionType | Kind::IntersectionType => {
                let parts: Vec<_> =
                    operands(node).into_iter().map(|part| self.annotation(part)).collect();
                if node.is(Kind::UnionType) {
                    self.facts.either(&parts)
                } else {
                    self.facts.both(&parts)
                }
            }
            Kind::FunctionType | Kind::ConstructorType => {
                let context =
                    Context { expected: ExprId::UNKNOWN, this: self.routine.this, lead: node };
                self.function(node, SymbolId::NONE, context)
            }
            Kind::ObjectType => self.object_type(node),
            Kind::ThisType => self.routine.this.value,
            Kind::LiteralType => {
                node.first().map_or(ExprId::UNKNOWN, |literal| self.literal(literal))
            }
            Kind::TypeQuery | Kind::CallExpression => {
                self.value(node.first().filter(|_| node.is(Kind::TypeQuery)))
            }
            Kind::LookupType => {
                let operands = self.annotations(node);
                if let Some((key, &holder)) = node.last().zip(operands.first()) {
                    self.inspect_selector(key, holder);
                }
                self.facts.operation(Operator::Index, &operands)
            }
            Kind::IndexTypeQuery | Kind::TemplateLiteralType => {
                self.annotations(node);
                self.facts.builtin("String", &[])
            }
            Kind::ConditionalType => self.in_block(|this| {
                let parts = this.annotations(node);
                let either = this.facts.either(parts.get(2..).unwrap_or(&[]));
                this.facts.inferred(either)
            }),
            Kind::InferType => {
                self.define_type_variable(node.first());
                node.children().skip(1).fold(ExprId::UNKNOWN, |_, bound| self.annotation(bound))
            }
            Kind::TypePredicate => {
                let tested = self.optional_annotation(node.field(Field::Type));
                self.facts.named(narrowing::PREDICATE, tested)
            }
            Kind::AssertsAnnotation | Kind::Asserts => {
                self.annotations(node);
                self.facts.nothing()
            }
            Kind::RequiredParameter | Kind::OptionalParameter => {
                self.optional_annotation(node.field(Field::Type))
            }
            // Annotations, parentheses, `readonly`, constraints and defaults wrap one type.
            _ => self.annotations(node).pop().unwrap_or(ExprId::UNKNOWN),
        }
    }

    pub fn predefined(&mut self, name: &str) -> Option<ExprId> {
        Some(match name {
            "string" => self.facts.builtin("String", &[]),
            "number" | "bigint" => self.facts.builtin("Number", &[]),
            "boolean" => self.facts.builtin("Boolean", &[]),
            "symbol" => self.facts.builtin("Symbol", &[]),
            "void" | "never" | "null" | "undefined" => self.facts.nothing(),
            "any" | "unknown" | "object" | "Object" | "Function" => ExprId::UNKNOWN,
            _ => return None,
        })
    }

    /// A type's name, as a value.
    pub fn type_name(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::GenericType => {
                let generic = node.first().map_or(ExprId::UNKNOWN, |name| self.type_name(name));
                self.with_type_arguments(generic, node)
            }
            Kind::NestedTypeIdentifier | Kind::NestedIdentifier | Kind::MemberExpression => {
                let (Some(outer), Some(name)) = (node.first(), node.last()) else {
                    return ExprId::UNKNOWN;
                };
                let outer = self.type_name(outer);
                self.facts.refer_to_member(outer, name, Space::Type, Role::Type)
            }
            Kind::CallExpression => self.imported_module(node).unwrap_or(ExprId::UNKNOWN),
            _ => self
                .inline_import(node)
                .unwrap_or_else(|| self.facts.refer_to_name(node, Space::Type, Role::Type)),
        }
    }

    fn tuple_type(&mut self, node: Node<'_>) -> ExprId {
        let mut items = self.annotations(node);
        let is_rest =
            |item: Node<'_>| item.is(Kind::RestType) || item.child(Kind::RestPattern).is_some();
        if !node.children().any(is_rest) {
            return self.facts.tuple(&items);
        }
        for (item, _) in items.iter_mut().zip(node.children()).filter(|(_, item)| is_rest(*item)) {
            *item = self.facts.operation(Operator::Element, &[*item]);
        }
        let element = self.facts.either(&items);
        self.facts.builtin("Array", &[element])
    }

    fn object_type(&mut self, node: Node<'_>) -> ExprId {
        let signature = node.child(Kind::IndexSignature);
        if let Some((signature, clause)) =
            signature.zip(signature.and_then(|it| it.child(Kind::MappedTypeClause)))
        {
            return self.in_block(|this| this.mapped_type(signature, clause));
        }
        if node.first().is_none() {
            return ExprId::UNKNOWN;
        }
        let id = self.define_anonymous(node, SymbolKind::Interface);
        self.members(id, node.children(), ExprId::UNKNOWN);
        self.anonymous_object(id)
    }

    /// `{[K in keyof T]?: T[K]}` has the members of `T`. Any other mapping is a record.
    fn mapped_type(&mut self, signature: Node<'_>, clause: Node<'_>) -> ExprId {
        self.define_type_variable(clause.field(Field::Name));
        let keys = self.optional_annotation(clause.field(Field::Type));
        self.optional_annotation(clause.field(Field::Alias));
        let value = self.optional_annotation(signature.field(Field::Type));
        let lookup = signature
            .field(Field::Type)
            .and_then(Node::first)
            .filter(|value| value.is(Kind::LookupType));
        let key = clause.field(Field::Name).map(Node::text);
        match lookup.filter(|lookup| lookup.last().map(Node::text) == key).and_then(Node::first) {
            Some(source) if source.is(Kind::TypeIdentifier) => self.annotation(source),
            _ => self.facts.builtin("Record", &[keys, value]),
        }
    }

    fn define_type_variable(&mut self, name: Option<Node<'_>>) {
        if let Some(name) = name {
            self.facts.define(
                self.facts.frame,
                name.text(),
                SymbolKind::TypeParameter,
                Extent::at(name.position()),
            );
        }
    }

    /// An object of an anonymous type, which carries the type parameters around it as its own.
    pub fn anonymous_object(&mut self, id: SymbolId) -> ExprId {
        let symbol = self.facts.add(Expr::Symbol(id));
        self.facts.operation(Operator::Object, &[symbol])
    }
}

/// The parts of `A | B | C`, which the grammar nests to the left.
fn operands(node: Node<'_>) -> Vec<Node<'_>> {
    let (mut pending, mut found) = (vec![node], Vec::new());
    while let Some(part) = pending.pop() {
        if part.is(node.kind()) { pending.extend(part.children()) } else { found.push(part) }
    }
    found.reverse();
    found
}
