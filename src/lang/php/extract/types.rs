//! Namespaces, `use`, the names of classes, functions and constants, and declared types.

use super::*;
use crate::facts::{Expr, Role, SymbolKind};
use crate::lang::common::extractor::Extractor;
use crate::lang::common::namespaces;

pub fn is_name(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::Name | Kind::QualifiedName | Kind::RelativeName)
}

/// The `C` of `A\B\C`.
pub fn last_segment(name: Node<'_>) -> Node<'_> {
    name.last().unwrap_or(name)
}

/// `A.B` for `\A\B`, as namespaces are written in all languages' facts.
pub fn dotted(written: &str) -> String {
    written
        .split('\\')
        .map(str::trim)
        .filter(|segment| !segment.is_empty())
        .collect::<Vec<_>>()
        .join(".")
}

impl Extract<'_> {
    pub fn enter_namespace(&mut self, path: &str, node: Node<'_>) {
        self.facts.frame = FrameId::FILE;
        namespaces::enter(self.facts, path, node.position());
        self.namespace = self.facts.frame;
        self.routine.frames = vec![self.namespace];
        self.aliases.clear();
    }

    pub fn namespace_definition(&mut self, node: Node<'_>) {
        // Only a broken file has one inside a function.
        if self.facts.frame == self.namespace {
            self.enter_namespace(&dotted(node.field(Field::Name).map_or("", Node::text)), node);
        }
        self.value(node.field(Field::Body));
    }

    pub fn imports(&mut self, node: Node<'_>) {
        let space_of = |holder: Node<'_>| match holder.operator().to_ascii_lowercase().as_str() {
            "function" => Some(Space::Call),
            "const" => Some(CONSTANT),
            _ => None,
        };
        let group = node.field(Field::Body);
        let prefix = dotted(node.child(Kind::NamespaceName).map_or("", Node::text));
        // The grammar gives the keyword of `use function a, b` to the first clause.
        let shared = [("function", Space::Call), ("const", CONSTANT)]
            .into_iter()
            .find_map(|(keyword, space)| node.has_token(keyword).then_some(space))
            .or_else(|| node.child(Kind::NamespaceUseClause).and_then(space_of));
        for clause in group.unwrap_or(node).children_of(Kind::NamespaceUseClause) {
            let Some(written) = clause.first() else { continue };
            let space = space_of(clause).or(shared).unwrap_or(Space::Type);
            let (full, name) =
                (namespaces::join(&prefix, &dotted(written.text())), last_segment(written));
            let module =
                self.facts.module(full.rsplit_once('.').map_or("", |(namespace, _)| namespace));
            let target = self.facts.refer_to_member(module, name, space, Role::Import);
            let alias = clause.field(Field::Alias).unwrap_or(name).text();
            self.facts.import(self.namespace, alias, target, node.lines());
            if space == Space::Type {
                self.aliases.insert(alias.to_owned(), full);
            }
        }
    }

    /// The dotted name of the class that is written so here.
    pub fn full_name(&self, written: &str) -> String {
        let (first, rest) = written.split_once('\\').unwrap_or((written, ""));
        let current = namespaces::current(self.facts);
        match self.aliases.get(first) {
            Some(imported) if rest.is_empty() => imported.clone(),
            Some(imported) => namespaces::join(imported, &dotted(rest)),
            None if first.is_empty() => dotted(rest),
            None if first == "namespace" => namespaces::join(current, &dotted(rest)),
            None => namespaces::join(current, &dotted(written)),
        }
    }

    /// What has this dotted name. This records no reference.
    pub fn by_full_name(&mut self, full: &str, space: Space) -> ExprId {
        let (namespace, name) = full.rsplit_once('.').unwrap_or(("", full));
        let module = self.facts.module(namespace);
        self.facts.member(module, name, space)
    }

    /// A reference to a class, a function or a constant.
    pub fn named(&mut self, node: Node<'_>, space: Space, role: Role) -> ExprId {
        if node.is(Kind::Name) {
            return self.facts.refer_to_name(node, space, role);
        }
        let meant = self.by_full_name(&self.full_name(node.text()), space);
        self.facts.refer_at(last_segment(node), meant, role)
    }

    /// Some object of the class that `self`, `static` or `parent` stands for. `None` for any other word.
    pub fn relative_object(&mut self, word: &str) -> Option<ExprId> {
        let keyword = ["self", "static", "parent"]
            .into_iter()
            .find(|keyword| keyword.eq_ignore_ascii_case(word))?;
        let Some(class) = self.class.id.some() else { return Some(ExprId::UNKNOWN) };
        Some(match keyword {
            "parent" => self.facts.add(Expr::Super(class)),
            // In a trait, `self` is the class that uses it.
            "self" if self.facts.symbol(class).kind != SymbolKind::Trait => {
                self.own_instance(class)
            }
            _ => self.facts.add(Expr::This(class)),
        })
    }

    pub fn own_instance(&mut self, id: SymbolId) -> ExprId {
        let class = self.facts.add(Expr::Symbol(id));
        self.facts.instance(class)
    }

    /// What stands before `::`, or after `new` or `instanceof`: a class, or a value that names one.
    pub fn class_named(&mut self, node: Node<'_>) -> ExprId {
        if !is_name(node) && !node.is(Kind::RelativeScope) {
            return self.value(node);
        }
        match self.relative_object(node.text()) {
            Some(object) => self.facts.add(Expr::TypeOf(object)),
            None => self.named(node, Space::Type, Role::Type),
        }
    }

    /// Some value of a declared type.
    pub fn of_type<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExprId {
        let Some(node) = node.into() else { return ExprId::UNKNOWN };
        match node.kind() {
            Kind::NamedType | Kind::PrimitiveType => match self.keyword_type(node.text(), &[]) {
                Some(value) => value,
                None => {
                    let class = node.first().map_or(ExprId::UNKNOWN, |name| self.class_named(name));
                    self.facts.instance(class)
                }
            },
            Kind::OptionalType => self.of_type(node.first()),
            Kind::UnionType
            | Kind::DisjunctiveNormalFormType
            | Kind::TypeList
            | Kind::IntersectionType => {
                let parts: Vec<_> = node.children().map(|part| self.of_type(part)).collect();
                if node.is(Kind::IntersectionType) {
                    self.facts.both(&parts)
                } else {
                    self.facts.either(&parts)
                }
            }
            _ => self.nothing,
        }
    }

    /// Some value of a type that is no class's name, whether code or a doc comment writes it.
    pub fn keyword_type(&mut self, word: &str, arguments: &[ExprId]) -> Option<ExprId> {
        let last = arguments.last().copied().unwrap_or(ExprId::UNKNOWN);
        Some(match word {
            "mixed" | "object" => ExprId::UNKNOWN,
            "array" | "iterable" | "list" | "non-empty-array" | "non-empty-list" => {
                self.array_of(last)
            }
            "callable" => self.facts.function(&[], ExprId::UNKNOWN),
            "class-string" | "interface-string" => self.facts.add(Expr::TypeOf(last)),
            "string" | "int" | "integer" | "float" | "double" | "bool" | "boolean" | "true"
            | "false" | "null" | "NULL" | "void" | "never" | "resource" | "scalar" | "numeric"
            | "array-key" => self.nothing,
            _ if word.ends_with("-string") || word.ends_with("-int") => self.nothing,
            _ if word.contains('-') => ExprId::UNKNOWN,
            _ => return self.relative_object(word),
        })
    }

    pub fn array_of(&mut self, element: ExprId) -> ExprId {
        self.facts.builtin(ARRAY, &[element])
    }

    /// Reads the attributes of a declaration, and says whether they mark it as a test.
    pub fn attributes(&mut self, holder: Node<'_>) -> bool {
        let groups = holder.children_in(Field::Attributes);
        let mut is_test = false;
        for attribute in groups.flat_map(|group| group.children_of(Kind::Attribute)) {
            let Some(name) = attribute.first().filter(|name| is_name(*name)) else { continue };
            self.named(name, Space::Type, Role::Decorate);
            self.values(attribute.children_in(Field::Parameters));
            is_test |= last_segment(name).text() == "Test";
        }
        is_test
    }
}
