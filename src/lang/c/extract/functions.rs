//! Functions, their parameters, and the signatures that tell their overloads apart.

use super::definitions::Templates;
use super::draft::PLACEHOLDER;
use super::types::{bare, declared, has_word, layers, segments, spelling};
use super::*;
use crate::facts::{Extent, Flags, FrameId, Parameter, Role, SymbolKind};
use crate::lang::common::extractor::{Extractor, Invocation};
use crate::resolve::Def;

/// One of the things that a declaration declares.
#[derive(Clone, Copy)]
pub struct Site<'a, 't> {
    pub node: Node<'t>,
    /// The outermost `template` before it, or else the declaration.
    pub first: Node<'t>,
    pub declarator: Node<'t>,
    pub name: Node<'t>,
    pub templates: Templates<'a, 't>,
    pub is_friend: bool,
}

/// The types of the parameters without their qualifiers and names: `(const Cart&,int*)const`. C has none.
pub fn signature(def: Def<'_>) -> Option<&str> {
    Some(def.file.facts.name(def.symbol().parameter_types)).filter(|text| !text.is_empty())
}

pub fn is_const(def: Def<'_>) -> bool {
    signature(def)
        .and_then(|text| text.rsplit_once(')'))
        .is_some_and(|(_, after)| after.contains("const"))
}

fn is_void(parameter: Node<'_>) -> bool {
    parameter.text().trim() == "void"
}

fn write_signature(function: Node<'_>) -> String {
    use Kind::*;
    let mut text = String::from("(");
    for parameter in
        function.children_in(Field::Parameters).filter(|&parameter| !is_void(parameter))
    {
        let marks =
            layers(parameter.field(Field::Declarator)).filter_map(|layer| match layer.kind() {
                PointerDeclarator
                | AbstractPointerDeclarator
                | ArrayDeclarator
                | AbstractArrayDeclarator => Some("*"),
                ReferenceDeclarator | AbstractReferenceDeclarator => Some(layer.operator()),
                _ => None,
            });
        let marks: String = marks.collect();
        if has_word(parameter, "const") && !marks.is_empty() {
            text.push_str("const ");
        }
        let words = parameter.field(Field::Type).into_iter().flat_map(Node::descendants);
        let is_qualifier = |word: &Node<'_>| {
            word.is(NamespaceIdentifier)
                || matches!(word.text(), "::" | "struct" | "class" | "enum" | "typename")
        };
        text.extend(
            words
                .filter(|word| word.parts().next().is_none() && !is_qualifier(word))
                .map(Node::text),
        );
        text.push_str(&marks);
        text.push(',');
    }
    text.push(')');
    text.extend(
        function
            .children()
            .filter(|part| matches!(part.kind(), TypeQualifier | RefQualifier))
            .map(Node::text),
    );
    text
}

impl Extract<'_> {
    pub fn function(&mut self, site: Site<'_, '_>, function: Node<'_>) {
        let Site { node, first, .. } = site;
        let last = segments(site.name).pop().unwrap_or(site.name);
        let (name, body) = (bare(last), node.field(Field::Body).or(node.child(Kind::TryStatement)));
        let extent =
            self.extent(node, first, name, node.child(Kind::FieldInitializerList).or(body));
        if name.text() == PLACEHOLDER {
            return self.generated_function(extent, body);
        }
        let (text, is_member) = (spelling(name), self.in_class() && !site.is_friend);
        let kind =
            match self.class.some().map(|class| self.facts.text(self.facts.symbol(class).name)) {
                Some(class) if is_member && class == text => SymbolKind::Constructor,
                _ if is_member => SymbolKind::Method,
                _ => SymbolKind::Function,
            };
        let frame = if site.is_friend { self.frame_around_classes() } else { self.facts.frame };
        let header = extent.start_line..=extent.signature_end_line;
        let id = self.define_linked(frame, &text, kind, extent, node);
        let is_defined = body.is_some()
            || node
                .child(Kind::DefaultMethodClause)
                .or(node.child(Kind::DeleteMethodClause))
                .is_some();
        let is_implicit =
            matches!(name.kind(), Kind::OperatorName | Kind::OperatorCast | Kind::DestructorName)
                || self.draft.handed_over.iter().any(|line| header.contains(line))
                || !is_member
                    && matches!(
                        &*text,
                        "main"
                            | "wmain"
                            | "WinMain"
                            | "wWinMain"
                            | "DllMain"
                            | "LLVMFuzzerTestOneInput"
                    );
        let overrides = function.child(Kind::VirtualSpecifier).is_some();
        self.facts.flag(
            id,
            Flags::BODILESS.when(!is_defined)
                | Flags::IMPLICIT.when(is_implicit)
                | Flags::OVERRIDE.when(overrides),
        );
        if self.is_cpp {
            let signature = self.facts.intern(&write_signature(function));
            self.facts.symbol_mut(id).parameter_types = signature;

            let specifiers = || node.parts().take_while(|&part| part != site.declarator);
            let says = |word: &str| specifiers().any(|part| part.text() == word);
            self.facts.flag(id, VIRTUAL.when(says("virtual")) | EXPLICIT.when(says("explicit")));
        }
        self.inside(id, |this| {
            this.template_parameters(id, site.templates);
            this.values(last.children_in(Field::Arguments));
            if let Some(class) = name.first().filter(|_| name.is(Kind::DestructorName)) {
                this.facts.refer_to_name(class, Space::Type, Role::Type);
            }
            // What precedes a qualified name is not yet in the scope of its class.
            let inner = this.facts.frame;
            if site.name.is(Kind::QualifiedIdentifier)
                && is_member
                && site.templates.is_empty()
                && !name.is(Kind::OperatorCast)
            {
                this.facts.frame = this.facts.frame_at(frame).parent;
            }
            let base = this.base_type(if name.is(Kind::OperatorCast) { name } else { node });
            this.facts.frame = inner;
            let result = this.wrapped(base, Some(site.declarator), Some(function));
            let mut parameters = this.parameters(function);
            if !this.is_cpp && function.children_in(Field::Parameters).next().is_none() {
                // In C, `()` says nothing about the parameters.
                parameters.push(this.facts.parameter("", ExprId::UNKNOWN, Flags::REST));
            }
            this.facts.set_parameters(id, &parameters);
            let result = this.trailing_result(function).unwrap_or(result);
            let outer = std::mem::replace(&mut this.is_const, has_word(function, "const"));
            if this.is_const && body.is_some() {
                // A block that binds no symbol is not kept, and names in this one must be known to be in a `const` member.
                let receiver = this.facts.define(
                    this.facts.frame,
                    "this",
                    SymbolKind::Variable,
                    Extent::at(name.position()),
                );
                this.facts.flag(receiver, Flags::HIDDEN);
            }
            let returned = this.as_body(result, |this| {
                node.children_of(Kind::Declaration).for_each(|old_style| this.item(old_style, &[]));
                this.value(node.child(Kind::FieldInitializerList));
                this.value(body);
                this.loose_names_before(Some(node.end_position()));
            });
            this.is_const = outer;
            this.facts.set_declared_or_inferred(id, result, returned);
        });
    }

    pub fn trailing_result(&mut self, function: Node<'_>) -> Option<ExprId> {
        Some(self.value(function.child(Kind::TrailingReturnType)?.first()))
    }

    /// Runs `read` as the code of a function with this declared result, and gives what it returns.
    pub fn as_body(&mut self, result: ExprId, read: impl FnOnce(&mut Self)) -> ExprId {
        let outer = (self.in_body, self.result, self.returned);
        (self.in_body, self.result, self.returned) = (true, result, ExprId::UNKNOWN);
        read(self);
        let returned = self.returned;
        (self.in_body, self.result, self.returned) = outer;
        returned
    }

    /// A function whose header is a macro's call. Its name is not one that code can spell.
    fn generated_function(&mut self, extent: Extent, body: Option<Node<'_>>) {
        let Some(generated) = self.draft.generated.get(&extent.name.line) else { return };
        let define = |this: &mut Self| {
            let id =
                this.facts.define(FrameId::NONE, &generated.name, SymbolKind::Function, extent);
            this.facts.flag(id, Flags::IMPLICIT | Flags::TEST.when(generated.is_test));
            this.facts.symbol_mut(id).visibility = Visibility::Private;
            this.inside(id, |this| this.as_body(ExprId::UNKNOWN, |this| _ = this.value(body)));
        };
        let Some(fixture) = &generated.fixture else { return define(self) };
        let extension = self.facts.define(FrameId::NONE, "", SymbolKind::Extension, extent);
        let class = self.facts.name(fixture, Space::Type);
        self.inside(extension, |this| this.extend(extension, class, define));
    }

    /// Reads the parameters of a function's declarator, and declares them in the current scope.
    pub fn parameters(&mut self, function: Node<'_>) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for part in function.field(Field::Parameters).into_iter().flat_map(Node::parts) {
            if part.text() == "..." {
                parameters.push(self.facts.parameter("", ExprId::UNKNOWN, Flags::REST));
            } else if !part.is_token() && !is_void(part) {
                parameters.push(self.parameter(part));
            }
        }
        parameters
    }

    fn parameter(&mut self, node: Node<'_>) -> Parameter {
        let declarator =
            if node.is(Kind::Identifier) { Some(node) } else { node.field(Field::Declarator) };
        let name = declared(declarator).name.map_or("", Node::text);
        let base = self.base_type(node);
        let value = self.wrapped(base, declarator, None);
        let default = node.field(Field::DefaultValue);
        self.value_expecting(default, value);
        self.facts.declare(name, value, ExprId::UNKNOWN);
        // A list in braces passes any number of values, as far as a caller can see.
        let is_list = node
            .field(Field::Type)
            .and_then(|written| segments(written).pop())
            .is_some_and(|last| bare(last).text() == "initializer_list");
        let is_rest =
            node.is(Kind::VariadicParameterDeclaration) || is_list && self.is_in_constructor();
        let passed = if is_rest && is_list {
            self.facts.operation(Operator::Element, &[value])
        } else {
            value
        };
        self.facts.parameter(
            name,
            passed,
            Flags::OPTIONAL.when(default.is_some()) | Flags::REST.when(is_rest),
        )
    }

    fn is_in_constructor(&self) -> bool {
        self.facts
            .within
            .some()
            .is_some_and(|id| self.facts.symbol(id).kind == SymbolKind::Constructor)
    }

    /// The compiler writes one unless the class does, and a copy must not be taken for a call of another constructor.
    pub fn implicit_copy_constructor(&mut self, class: SymbolId) {
        let own = *self.facts.symbol(class);
        let members =
            (class.index()..self.facts.symbol_count()).map(|index| self.facts.symbol(index.into()));
        let constructors = members
            .filter(|member| member.kind == SymbolKind::Constructor && member.parent == class);
        let signatures = constructors
            .map(|constructor| self.facts.text(constructor.parameter_types))
            .filter(|text| !text.is_empty())
            .map(|text| text.trim_start_matches('(').trim_start_matches("const "));
        let copies: Vec<_> = signatures
            .map(|text| {
                text.strip_prefix(self.facts.text(own.name)).is_some_and(|rest| {
                    rest.starts_with(['&', '<']) && rest.matches(',').count() == 1
                })
            })
            .collect();
        if !copies.is_empty() && !copies.contains(&true) {
            let at = crate::facts::Position { line: own.name_line.get(), column: 0 };
            let id =
                self.facts.define(self.facts.frame, "", SymbolKind::Constructor, Extent::at(at));
            let original = self.own_instance(class);
            let original = self.constant(original);
            let original = self.facts.parameter("", original, Flags::NONE);
            self.facts.set_parameters(id, &[original]);
        }
    }

    /// The list after a constructor's colon. Each name is a field or a base, whatever parameter shares it.
    pub fn member_initialisers(&mut self, list: Node<'_>) {
        for initialiser in list.children() {
            let (Some(name), Some(arguments)) =
                (initialiser.first(), initialiser.children().nth(1))
            else {
                continue;
            };
            let target = self.path(name, Space::Any, Role::Write);
            let built = self.invoke(Invocation::Construct, target, arguments.children());
            if name.is(Kind::FieldIdentifier) && !name.text().starts_with(char::is_uppercase) {
                self.facts.set_role(built, Role::Write);
            }
        }
    }
}
