//! Classes and their members.

use super::*;
use crate::facts::{
    Expr, Extent, Flags, FrameId, Parameter, Posting, Role, Space, SymbolKind, Visibility,
};
use crate::lang::common::extractor::Extractor;
use crate::lang::godot::rules::{members, modules, standard};
use crate::resolve::paths;

/// The first few exits of a function show what it gives.
const MAX_RESULTS: usize = 8;

impl Extract<'_> {
    /// A script is a class, and always the first symbol of its file.
    pub fn script(&mut self, root: Node<'_>) {
        let naming = root.child(Kind::ClassNameStatement);
        let extends = root.child(Kind::ExtendsStatement).or_else(|| naming?.field(Field::Extends));
        let Some(start) = root.first() else { return };
        if let Some((naming, name)) =
            naming.and_then(|naming| Some((naming, naming.field(Field::Name)?)))
        {
            let is_header = |node: &Node<'_>| {
                Some(*node) == extends || *node == naming || node.is(Kind::Annotation)
            };
            let body = root
                .children()
                .find(|node| !is_header(node))
                .filter(|body| body.position().line > name.position().line);
            self.class = self.facts.define(
                FrameId::FILE,
                name.text(),
                SymbolKind::Class,
                root.extent_from(start, name, body),
            );
            self.facts.post(Posting::Key, &modules::class_key(name.text()));
            self.facts.within = self.class;
        } else {
            self.class = self.facts.define(
                FrameId::NONE,
                "",
                SymbolKind::Class,
                Extent::at(start.position()),
            );
            self.facts.flag(self.class, Flags::PARTIAL | Flags::BODILESS);
            if let Some(extends) = extends {
                let extent = extends.extent(extends.parts().next().unwrap_or(extends), None);
                let listed =
                    self.facts.define(FrameId::NONE, members::NAMELESS, SymbolKind::Class, extent);
                self.facts.flag(listed, Flags::PARTIAL | Flags::IMPLICIT);
            }
        }
        self.class_body(extends, root);
    }

    fn class_body(&mut self, extends: Option<Node<'_>>, body: Node<'_>) {
        let base = match extends.and_then(Node::first) {
            Some(base) => self.class_named(base, Role::Inherit),
            None => self.facts.name("RefCounted", Space::Type),
        };
        let base = self.facts.instance(base);
        self.facts.set_bases(self.class, &[base]);
        self.facts.frame = self.facts.members_of(self.class);
        let mut first_annotation = None;
        for member in body.children() {
            if member.is(Kind::Annotation) {
                self.value(member);
                let is_own = !["group", "category", "tool", "icon"]
                    .iter()
                    .any(|word| member.first().is_some_and(|name| name.text().ends_with(word)));
                first_annotation = first_annotation.or(Some(member)).filter(|_| is_own);
            } else {
                self.member(first_annotation.take().unwrap_or(member), member);
            }
        }
    }

    fn member(&mut self, first: Node<'_>, node: Node<'_>) {
        let kind = match node.kind() {
            Kind::ClassNameStatement | Kind::ExtendsStatement => return,
            Kind::EnumDefinition => return self.enumeration(first, node),
            Kind::ClassDefinition => SymbolKind::Class,
            Kind::SignalStatement => SymbolKind::Event,
            Kind::ConstStatement => SymbolKind::Constant,
            Kind::FunctionDefinition => SymbolKind::Method,
            Kind::ConstructorDefinition => SymbolKind::Constructor,
            Kind::VariableStatement
            | Kind::ExportVariableStatement
            | Kind::OnreadyVariableStatement => {
                if node.field(Field::Setget).is_some() {
                    SymbolKind::Property
                } else {
                    SymbolKind::Field
                }
            }
            // The members that the parser gathered into an error are members all the same.
            Kind::Other => return node.children().for_each(|member| self.member(member, member)),
            _ => {
                self.in_block(|this| this.value(node));
                return;
            }
        };
        let Some(name) = node.field(Field::Name).or_else(|| node.token("_init")) else { return };
        let kind = if name.text() == "_init" && kind == SymbolKind::Method {
            SymbolKind::Constructor
        } else {
            kind
        };
        let body = node.field(Field::Body).or(node.field(Field::Setget));
        let id = self.facts.define(
            self.facts.frame,
            name.text(),
            kind,
            node.extent_from(first, name, body),
        );
        self.facts.flag(id, Flags::STATIC.when(node.child(Kind::StaticKeyword).is_some()));
        if name.text().starts_with('_') {
            self.facts.symbol_mut(id).visibility = Visibility::Protected;
        }
        self.inside(id, |this| {
            this.values(node.children_of(Kind::Annotations));
            match kind {
                SymbolKind::Class => this.inner_class(id, node),
                SymbolKind::Method | SymbolKind::Constructor => this.method(id, name.text(), node),
                SymbolKind::Event => {
                    let (parameters, signal) = (
                        this.parameters(node.field(Field::Parameters)),
                        this.facts.builtin("Signal", &[]),
                    );
                    this.facts.set_parameters(id, &parameters);
                    this.facts.set_value(id, signal);
                }
                _ => this.variable(id, name.text(), node),
            }
        });
    }

    fn inner_class(&mut self, id: SymbolId, node: Node<'_>) {
        let Some(body) = node.field(Field::Body) else { return };
        let outer = std::mem::replace(&mut self.class, id);
        self.class_body(node.field(Field::Extends).or(body.child(Kind::ExtendsStatement)), body);
        self.class = outer;
    }

    /// The values of an enumeration with no name are constants of the class.
    fn enumeration(&mut self, first: Node<'_>, node: Node<'_>) {
        let (mut frame, mut kind) = (self.facts.frame, SymbolKind::Constant);
        if let Some(name) = node.field(Field::Name) {
            let id = self.facts.define(
                frame,
                name.text(),
                SymbolKind::Enum,
                node.extent_from(first, name, node.field(Field::Body)),
            );
            (frame, kind) = (self.facts.members_of(id), SymbolKind::Variant);
        }
        let outer = std::mem::replace(&mut self.facts.frame, frame);
        for item in node.children_in(Field::Body) {
            let Some(name) = item.field(Field::Left) else { continue };
            let (id, number) = (
                self.facts.define(frame, name.text(), kind, item.extent(name, None)),
                self.facts.builtin("int", &[]),
            );
            self.facts.set_value(id, number);
            self.inside(id, |this| this.value(item.field(Field::Right)));
        }
        self.facts.frame = outer;
    }

    fn variable(&mut self, id: SymbolId, name: &str, node: Node<'_>) {
        self.value(node.field(Field::Arguments));
        let (declared, initial) = self.declaration(node);
        match node.kind() {
            Kind::ConstStatement => self.facts.set_value(id, initial),
            _ => self.facts.set_declared_or_inferred(id, declared, initial),
        }
        if node.is(Kind::ConstStatement)
            && paths::has_extension(self.facts.last_name(initial), &["gd"])
        {
            // A search for the subclasses of that script must know this name for it.
            self.facts.import(FrameId::FILE, name, initial, node.lines());
        }
        for accessor in node.children_in(Field::Setget) {
            match accessor.kind() {
                Kind::Getter | Kind::Setter => {
                    _ = self.facts.refer_to_name(accessor, Space::Call, Role::Call)
                }
                Kind::GetBody | Kind::SetBody => self.in_block(|this| {
                    for parameter in accessor.children_of(Kind::Parameters).flat_map(Node::children)
                    {
                        let annotated = this.annotation(parameter.field(Field::Type));
                        this.facts.declare(
                            parameter.first().unwrap_or(parameter).text(),
                            annotated.known().unwrap_or(declared),
                            ExprId::UNKNOWN,
                        );
                    }
                    this.value(accessor.field(Field::Body));
                }),
                _ => {}
            }
        }
    }

    /// The declared type of a variable, and its initial value.
    pub fn declaration(&mut self, node: Node<'_>) -> (ExprId, ExprId) {
        let (declared, initial) =
            (self.annotation(node.field(Field::Type)), self.value(node.field(Field::Value)));
        if declared.known().is_some() && initial.known().is_some() {
            return (self.facts.operation(Operator::Declared, &[declared, initial]), initial);
        }
        // A literal is often a placeholder in a variable that may hold anything.
        let is_placeholder = node.field(Field::Type).is_none()
            && !node.is(Kind::ConstStatement)
            && node
                .field(Field::Value)
                .is_some_and(|value| value.is(Kind::Integer) || Literal::of(value).is_some());
        (declared, if is_placeholder { ExprId::UNKNOWN } else { initial })
    }

    fn method(&mut self, id: SymbolId, name: &str, node: Node<'_>) {
        let flags = Flags::IMPLICIT.when(standard::is_callback(name))
            | Flags::TEST.when(name.starts_with("test_") && self.extends_test())
            | Flags::BODILESS.when(node.field(Field::Body).is_none());
        self.facts.flag(id, flags);
        (self.function, self.returned) = (id, Vec::new());
        let parameters = self.parameters(node.field(Field::Parameters));
        self.facts.set_parameters(id, &parameters);
        if let Some(arguments) = node.field(Field::Arguments) {
            self.call_super(arguments, Some(arguments));
        }
        let declared = self.annotation(node.field(Field::ReturnType));
        self.value(node.field(Field::Body));
        let returned = self.facts.either(&self.returned[..self.returned.len().min(MAX_RESULTS)]);
        self.facts.set_declared_or_inferred(id, declared, returned);
        self.function = SymbolId::NONE;
    }

    fn extends_test(&self) -> bool {
        let base = self.facts.items(self.facts.symbol(self.class).bases).first();
        base.is_some_and(|&base| self.facts.last_name(base).to_ascii_lowercase().contains("test"))
    }

    /// Declares parameters as locals.
    pub fn parameters(&mut self, list: Option<Node<'_>>) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for whole in list.into_iter().flat_map(Node::children) {
            let is_rest = whole.is(Kind::VariadicParameter);
            let parameter = whole.first().filter(|_| is_rest).unwrap_or(whole);
            let name = parameter.first().unwrap_or(parameter).text();
            let default = parameter.field(Field::Value).map(|default| self.value(default));
            let declared = match parameter.field(Field::Type) {
                Some(inferred) if !inferred.is(Kind::Type) => default.unwrap_or(ExprId::UNKNOWN),
                written => self.annotation(written),
            };
            self.facts.declare(name, declared, ExprId::UNKNOWN);
            parameters.push(self.facts.parameter(
                name,
                declared,
                Flags::OPTIONAL.when(default.is_some()) | Flags::REST.when(is_rest),
            ));
        }
        parameters
    }

    /// Some value of a written type.
    pub fn annotation(&mut self, written: Option<Node<'_>>) -> ExprId {
        match written.filter(|written| {
            !matches!(written.text(), ":=" | "Variant") && !written.text().ends_with('=')
        }) {
            Some(written) => {
                let class = self.class_named(written, Role::Type);
                self.facts.instance(class)
            }
            None => ExprId::UNKNOWN,
        }
    }

    pub fn class_named(&mut self, node: Node<'_>, role: Role) -> ExprId {
        if let Some(path) = Literal::of(node) {
            return modules::refer_to_resource(self.facts, path, path.text, Role::Implicit);
        }
        let mut parts = node.children();
        match (node.kind(), parts.next()) {
            (Kind::Identifier, _) => self.facts.refer_to_variable(node, Space::Value, role),
            (Kind::Type, Some(inner)) => self.class_named(inner, role),
            (Kind::Subscript, Some(collection)) => {
                let items: Vec<_> = node
                    .children_in(Field::Arguments)
                    .map(|item| self.annotation(Some(item)))
                    .collect();
                let name = self.facts.intern(collection.text());
                let generic = self.facts.add(Expr::Builtin(name));
                self.facts.apply(generic, &items)
            }
            (Kind::Attribute, Some(outer))
                if parts.clone().all(|part| part.is(Kind::Identifier)) =>
            {
                let outer = self.class_named(outer, Role::Type);
                let inner = parts.fold(outer, |outer, name| {
                    self.facts.refer_to_member(outer, name, Space::Value, Role::Type)
                });
                self.facts.set_role(inner, role);
                inner
            }
            _ => self.value(node),
        }
    }
}
