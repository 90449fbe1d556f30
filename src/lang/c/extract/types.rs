//! Types, declarators and qualified names.
//!
//! A reference is the thing that it refers to, and an array is a pointer.

use super::draft::PLACEHOLDER;
use super::*;
use crate::facts::{Expr, Role};
use crate::lang::common::extractor::Extractor;

/// What a declarator declares.
#[derive(Clone, Copy, Default)]
pub struct Declared<'t> {
    pub name: Option<Node<'t>>,
    /// The declarator with its parameters, if it is a function.
    pub function: Option<Node<'t>>,
}

/// The declarator inside another, or `None` if this one is a name.
fn inner(node: Node<'_>) -> Option<Option<Node<'_>>> {
    use Kind::*;
    Some(match node.kind() {
        InitDeclarator
        | PointerDeclarator
        | PointerTypeDeclarator
        | ArrayDeclarator
        | FunctionDeclarator
        | AbstractPointerDeclarator
        | AbstractArrayDeclarator
        | AbstractFunctionDeclarator => node.field(Field::Declarator),
        ReferenceDeclarator
        | AbstractReferenceDeclarator
        | ParenthesizedDeclarator
        | AbstractParenthesizedDeclarator
        | VariadicDeclarator => node.last(),
        AttributedDeclarator => node.first(),

        _ => return None,
    })
}

/// A declarator and those inside it, outermost first.
pub fn layers(declarator: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(declarator, |&layer| inner(layer).flatten())
}

pub fn declared(declarator: Option<Node<'_>>) -> Declared<'_> {
    let mut found = Declared::default();
    for layer in layers(declarator) {
        match layer.kind() {
            Kind::FunctionDeclarator => found.function = Some(layer),
            Kind::ParenthesizedDeclarator | Kind::AttributedDeclarator => {}
            _ if inner(layer).is_some() => found.function = None,
            _ => found.name = Some(layer),
        }
    }
    if let Some(conversion) =
        found.name.and_then(|name| segments(name).pop()).filter(|last| last.is(Kind::OperatorCast))
    {
        found.function = layers(conversion.field(Field::Declarator))
            .find(|layer| layer.is(Kind::AbstractFunctionDeclarator));
    }
    found
}

/// The parts of `a::b<T>::c`.
pub fn segments(mut name: Node<'_>) -> Vec<Node<'_>> {
    let mut parts = Vec::new();
    while name.is(Kind::QualifiedIdentifier) {
        parts.extend(name.field(Field::Scope));
        let Some(rest) = name.field(Field::Name) else { return parts };
        name = rest;
    }
    if name.is(Kind::NestedNamespaceSpecifier) {
        parts.extend(name.descendants().filter(|part| part.is(Kind::NamespaceIdentifier)));
    } else {
        parts.push(if name.is(Kind::DependentName) { name.first().unwrap_or(name) } else { name });
    }
    parts
}

/// A segment without its template arguments.
pub fn bare(segment: Node<'_>) -> Node<'_> {
    let is_applied = matches!(
        segment.kind(),
        Kind::TemplateType | Kind::TemplateFunction | Kind::TemplateMethod
    );
    segment.field(Field::Name).filter(|_| is_applied).unwrap_or(segment)
}

/// The one spelling of a name that may hold spaces: `operator==`, `operator bool`, `~Cart`.
pub fn spelling(name: Node<'_>) -> String {
    match name.kind() {
        Kind::OperatorCast => {
            format!("operator {}", name.field(Field::Type).map_or("", Node::text))
        }
        Kind::OperatorName | Kind::DestructorName => name
            .text()
            .split_whitespace()
            .collect::<String>()
            .replace("operatornew", "operator new")
            .replace("operatordelete", "operator delete"),
        _ => name.text().to_owned(),
    }
}

pub fn has_word(node: Node<'_>, word: &str) -> bool {
    let is_specifier = |part: &Node<'_>| {
        part.is_token() || matches!(part.kind(), Kind::StorageClassSpecifier | Kind::TypeQualifier)
    };
    node.parts().filter(is_specifier).any(|part| part.text() == word)
}

pub fn is_tagged(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        Kind::StructSpecifier | Kind::UnionSpecifier | Kind::EnumSpecifier | Kind::ClassSpecifier
    )
}

/// The one spelling of a type such as `long unsigned int`.
fn sized_name(written: &str) -> String {
    let words: Vec<_> = written.split_whitespace().collect();
    let sign = if words.contains(&"unsigned") { "unsigned " } else { "" };
    let sizes: Vec<_> = words
        .iter()
        .copied()
        .filter(|word| matches!(*word, "short" | "long" | "char" | "double"))
        .collect();
    let sign = if words.contains(&"signed") && sizes == ["char"] { "signed " } else { sign };
    format!("{sign}{}", if sizes.is_empty() { "int".to_owned() } else { sizes.join(" ") })
}

impl Extract<'_> {
    pub fn pointer(&mut self, target: ExprId) -> ExprId {
        self.facts.builtin(POINTER, &[target])
    }

    /// Only C++ chooses among overloads by it.
    pub fn constant(&mut self, value: ExprId) -> ExprId {
        if self.is_cpp && value.known().is_some() {
            self.facts.operation(Operator::Const, &[value])
        } else {
            value
        }
    }

    pub fn string(&mut self) -> ExprId {
        let letter = self.facts.builtin("char", &[]);
        let letter = self.constant(letter);
        self.pointer(letter)
    }

    /// Some value of the type that a declaration starts with. `auto` gives `UNKNOWN`.
    pub fn base_type(&mut self, declaration: Node<'_>) -> ExprId {
        let value =
            declaration.field(Field::Type).map_or(ExprId::UNKNOWN, |written| self.of_type(written));
        if has_word(declaration, "const") { self.constant(value) } else { value }
    }

    pub fn of_type(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::PlaceholderTypeSpecifier => self.walk(node),
            // The grammars take `size_t` and its kin for keywords, but a project may define them.
            Kind::PrimitiveType if !node.text().ends_with("_t") => {
                self.facts.builtin(node.text(), &[])
            }
            Kind::SizedTypeSpecifier => self.facts.builtin(&sized_name(node.text()), &[]),
            Kind::Decltype => self.value(node.first()),
            Kind::DependentType => {
                node.first().map_or(ExprId::UNKNOWN, |inner| self.of_type(inner))
            }
            Kind::TypeDescriptor => self.descriptor(node),
            _ if is_tagged(node) => self.tagged(node, &[], None),
            _ if node.text().len() < "__typeof_unqual__".len()
                && node.text().contains("typeof")
                || node.text() == "__auto_type" =>
            {
                ExprId::UNKNOWN
            }
            _ => {
                let class = self.path(node, Space::Type, Role::Type);
                self.facts.instance(class)
            }
        }
    }

    /// A type in a cast, a `sizeof` or a template's arguments, where the grammar may have misread a value.
    fn descriptor(&mut self, node: Node<'_>) -> ExprId {
        let is_name = |name: &Node<'_>| {
            matches!(name.kind(), Kind::TypeIdentifier | Kind::QualifiedIdentifier)
        };
        let base =
            match node.field(Field::Type).filter(is_name).filter(|_| !has_word(node, "const")) {
                Some(name) => {
                    let is_pointer = node
                        .field(Field::Declarator)
                        .is_some_and(|layer| layer.is(Kind::AbstractPointerDeclarator));
                    let class = self.path(
                        name,
                        if is_pointer { Space::Type } else { Space::Value },
                        Role::Type,
                    );
                    self.facts.instance(class)
                }
                None => self.base_type(node),
            };
        self.wrapped(base, node.field(Field::Declarator), None)
    }

    /// The type that a declarator makes of `base`. For a declared `function`, that of its result.
    pub fn wrapped(
        &mut self,
        base: ExprId,
        declarator: Option<Node<'_>>,
        function: Option<Node<'_>>,
    ) -> ExprId {
        use Kind::*;
        let mut value = base;
        for layer in layers(declarator).take_while(|&layer| Some(layer) != function) {
            value = match layer.kind() {
                FunctionDeclarator | AbstractFunctionDeclarator => {
                    let parameters = self.in_block(|this| this.parameters(layer));
                    let parameters: Vec<_> =
                        parameters.iter().map(|parameter| parameter.value).collect();
                    self.facts.function(&parameters, value)
                }
                PointerDeclarator
                | PointerTypeDeclarator
                | AbstractPointerDeclarator
                | ArrayDeclarator
                | AbstractArrayDeclarator => {
                    self.value(layer.field(Field::Size));
                    let is_function = matches!(self.facts.expr(value), Expr::Function { .. });
                    if is_function && !matches!(layer.kind(), ArrayDeclarator)
                        || value.known().is_none()
                    {
                        value
                    } else {
                        self.pointer(value)
                    }
                }

                _ => value,
            };
        }
        value
    }

    /// What stands before the last `::` of a name.
    pub fn qualifier(&mut self, name: Node<'_>) -> Option<ExprId> {
        if !matches!(name.kind(), Kind::QualifiedIdentifier | Kind::NestedNamespaceSpecifier) {
            return None;
        }
        let (mut parts, mut owner) =
            (segments(name), name.text().starts_with("::").then(|| self.facts.module("")));
        parts.pop();
        for part in parts {
            owner = Some(self.segment(owner, part, QUALIFIER, Role::Type));
        }
        owner
    }

    /// What a name means, which may be qualified and have template arguments.
    pub fn path(&mut self, name: Node<'_>, space: Space, role: Role) -> ExprId {
        if name.first().is_none() {
            return self.segment(None, name, space, role);
        }
        let owner = self.qualifier(name);
        segments(name).pop().map_or(ExprId::UNKNOWN, |last| self.segment(owner, last, space, role))
    }

    pub fn segment(
        &mut self,
        owner: Option<ExprId>,
        segment: Node<'_>,
        space: Space,
        role: Role,
    ) -> ExprId {
        use Kind::*;
        let name = bare(segment);
        let named = match (name.kind(), owner) {
            (Decltype, _) => {
                let value = self.of_type(name);
                self.facts.add(Expr::TypeOf(value))
            }
            (OperatorName, Some(owner)) => {
                let member = self.facts.member(owner, &spelling(name), space);
                let written = self.facts.intern(&spelling(name));
                self.facts.refer(written, name.position(), member, role);
                member
            }
            (
                Identifier | TypeIdentifier | FieldIdentifier | NamespaceIdentifier | PrimitiveType,
                _,
            ) => match owner {
                _ if name.text() == PLACEHOLDER => ExprId::UNKNOWN,
                Some(owner) => self.facts.refer_to_member(owner, name, space, role),
                None if matches!(space, Space::Value | Space::Call) => {
                    self.facts.refer_to_variable(name, space, role)
                }
                None => self.facts.refer_to_name(name, space, role),
            },
            _ => self.walk(name),
        };
        let arguments =
            self.values(segment.children_in(Field::Arguments).filter(|_| name != segment));
        self.facts.apply(named, &arguments)
    }
}
