//! The members of a type.

use super::*;
use crate::facts::{Extent, Flags, FrameId, SymbolKind};
use crate::lang::common::extractor::{Extractor, Invocation};

fn declarators(field: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    field
        .children_of(Kind::VariableDeclaration)
        .flat_map(|declaration| declaration.children_of(Kind::VariableDeclarator))
}

/// Whether a member has this name.
pub fn declares(member: Node<'_>, name: &str) -> bool {
    declarators(member)
        .chain([member])
        .filter_map(|named| named.field(Field::Name))
        .any(|own| own.text() == name)
}

/// What follows the `=` of a variable or a parameter.
pub fn initializer(declarator: Node<'_>) -> Option<Node<'_>> {
    declarator.parts().skip_while(|part| !part.is_token() || part.text() != "=").nth(1)
}

impl Extract<'_> {
    pub fn member(&mut self, node: Node<'_>) {
        match node.kind() {
            Kind::ClassDeclaration
            | Kind::StructDeclaration
            | Kind::InterfaceDeclaration
            | Kind::EnumDeclaration
            | Kind::RecordDeclaration
            | Kind::UnionDeclaration
            | Kind::DelegateDeclaration => self.type_declaration(node),
            Kind::MethodDeclaration
            | Kind::ConstructorDeclaration
            | Kind::DestructorDeclaration
            | Kind::OperatorDeclaration
            | Kind::ConversionOperatorDeclaration => self.method(node),
            Kind::PropertyDeclaration | Kind::EventDeclaration | Kind::IndexerDeclaration => {
                self.property(node)
            }
            Kind::FieldDeclaration | Kind::EventFieldDeclaration => self.fields(node),
            Kind::EnumMemberDeclaration => self.enum_member(node),
            Kind::ExtensionDeclaration => self.extension_block(node),
            Kind::ExternAliasDirective => {}
            _ => _ = self.value(node),
        }
    }

    /// A method, a constructor, an operator or a local function.
    pub fn method(&mut self, node: Node<'_>) {
        let Some(anchor) = node.field(Field::Name).or_else(|| node.token("operator")) else {
            self.walk(node);
            return;
        };
        let (kind, name) = match node.kind() {
            Kind::MethodDeclaration => (SymbolKind::Method, anchor.text().to_owned()),
            Kind::LocalFunctionStatement => (SymbolKind::Function, anchor.text().to_owned()),
            Kind::ConstructorDeclaration => (SymbolKind::Constructor, anchor.text().to_owned()),
            Kind::DestructorDeclaration => (SymbolKind::Method, format!("~{}", anchor.text())),
            Kind::ConversionOperatorDeclaration => (
                SymbolKind::Method,
                if node.has_token("implicit") { "op_Implicit" } else { "op_Explicit" }.to_owned(),
            ),
            _ => {
                let sign = node.parts().take_while(|part| !part.is(Kind::ParameterList)).last();
                (SymbolKind::Method, format!("operator{}", sign.map_or("", Node::text)))
            }
        };
        let body = node.field(Field::Body);
        let id = self.define(node, &name, kind, node.extent(anchor, body));
        self.facts.flag(
            id,
            Flags::IMPLICIT.when(name != anchor.text()) | Flags::BODILESS.when(body.is_none()),
        );
        self.inside(id, |this| {
            this.type_parameters(id, node);
            this.constraints(id, node);
            let result = this.of_type(node.field(Field::Returns).or(node.field(Field::Type)));
            this.signature(id, node, result);
            if let Some(call) = node.child(Kind::ConstructorInitializer) {
                this.constructor_call(call);
            }
            let expected = if has_modifier(node, "async") {
                this.facts.operation(Operator::Await, &[result])
            } else {
                result
            };
            this.body(body, expected);
        });
        self.relay_command(id, node);
        self.message_handler(id);
    }

    fn signature(&mut self, id: SymbolId, node: Node<'_>, result: ExprId) {
        self.facts.set_value(id, result);
        self.of_type(node.child(Kind::ExplicitInterfaceSpecifier).and_then(Node::first));
        let mut parameters = self.parameters(node.field(Field::Parameters));
        let is_member = self.facts.symbol(id).kind != SymbolKind::Function;
        if let Some(receiver) = self.receiver.filter(|_| is_member && !has_modifier(node, "static"))
        {
            let name = self.facts.text(receiver.name).to_owned();
            self.facts.declare(&name, receiver.value, ExprId::UNKNOWN);
            self.facts.flag(id, Flags::STATIC);
            parameters.insert(0, receiver);
        } else if let Some(receiver) = self.receiver.filter(|_| is_member) {
            self.facts.flag(id, STATIC_EXTENSION);
            self.facts.set_bases(id, &[receiver.value]);
        }
        self.facts.set_parameters(id, &parameters);
        let flags = self.attributes(node);
        self.facts.flag(id, flags);
    }

    fn constructor_call(&mut self, node: Node<'_>) {
        let Some(keyword) = node.token("base").or(node.token("this")) else { return };
        let object = self.value(keyword);
        let constructors = self.facts.operation(Operator::Constructors, &[object]);
        self.facts.refer_at(keyword, constructors, Role::Implicit);
        self.invoke(
            Invocation::Call,
            constructors,
            node.child(Kind::ArgumentList).into_iter().flat_map(Node::children),
        );
    }

    /// A property, an event with accessors, or an indexer.
    fn property(&mut self, node: Node<'_>) {
        let Some(anchor) = node.field(Field::Name).or_else(|| node.token("this")) else {
            self.walk(node);
            return;
        };
        let is_indexer = node.is(Kind::IndexerDeclaration);
        let (kind, name) = match node.kind() {
            Kind::IndexerDeclaration => (SymbolKind::Method, INDEXER),
            Kind::EventDeclaration => (SymbolKind::Event, anchor.text()),
            _ => (SymbolKind::Property, anchor.text()),
        };
        let value = node.field(Field::Value);
        let id = self.define(
            node,
            name,
            kind,
            node.extent(anchor, node.field(Field::Accessors).or(value)),
        );
        self.facts.flag(id, Flags::IMPLICIT.when(is_indexer));
        self.inside(id, |this| {
            let declared = this.of_type(node.field(Field::Type));
            this.signature(id, node, declared);
            for accessor in
                node.children_in(Field::Accessors).filter(|part| part.is(Kind::AccessorDeclaration))
            {
                this.in_block(|this| {
                    this.attributes(accessor);
                    this.facts.declare("field", declared, ExprId::UNKNOWN);
                    if !accessor.has_token("get") {
                        this.facts.declare("value", declared, ExprId::UNKNOWN);
                    }
                    this.body(accessor.field(Field::Body), declared);
                });
            }
            match value {
                Some(arrow) if arrow.is(Kind::ArrowExpressionClause) => {
                    _ = this.body(value, declared)
                }
                _ => this.initial_value(value, declared),
            }
        });
    }

    /// In an initialiser, a parameter of the primary constructor hides the member of its name.
    fn initial_value(&mut self, value: Option<Node<'_>>, declared: ExprId) {
        let Some(value) = value else { return };
        for parameter in self.captured.clone() {
            let name = self.facts.text(parameter.name).to_owned();
            self.facts.declare(&name, parameter.value, ExprId::UNKNOWN);
        }
        self.value_as(value, declared);
    }

    fn fields(&mut self, node: Node<'_>) {
        let kind = match node.kind() {
            Kind::EventFieldDeclaration => SymbolKind::Event,
            _ if node
                .child(Kind::VariableDeclaration)
                .is_some_and(|each| each.text().starts_with("UnityEvent")) =>
            {
                SymbolKind::Event
            }
            _ if has_modifier(node, "const") => SymbolKind::Constant,
            _ => SymbolKind::Field,
        };
        let mut shared = None;
        for declarator in declarators(node) {
            let Some(name) = declarator.field(Field::Name) else { continue };
            let id =
                self.define(node, name.text(), kind, node.extent(name, initializer(declarator)));
            self.inside(id, |this| {
                let declared = *shared.get_or_insert_with(|| {
                    this.attributes(node);
                    this.of_type(
                        node.child(Kind::VariableDeclaration)
                            .and_then(|each| each.field(Field::Type)),
                    )
                });
                let held = this.with_path_text(declared, initializer(declarator));
                this.facts.set_value(id, held);
                this.initial_value(initializer(declarator), declared);
            });
            self.observable_property(id, node);
        }
    }

    fn enum_member(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else { return };
        let id = self.define(node, name.text(), SymbolKind::Variant, node.extent(name, None));
        let class = self.facts.add(Expr::Symbol(self.class));
        let own = self.facts.instance(class);
        self.facts.set_value(id, own);
        self.facts.flag(id, Flags::STATIC);
        self.inside(id, |this| {
            this.attributes(node);
            this.value(node.field(Field::Value));
        });
    }

    /// The members of `extension(T receiver) { ... }` are those of its class, each with that first parameter.
    fn extension_block(&mut self, node: Node<'_>) {
        let Some(receiver) = node.child(Kind::ReceiverParameter) else { return };
        let (members, first) = (self.facts.frame, self.facts.symbol_count());
        let block =
            self.facts.define(FrameId::NONE, "", SymbolKind::Method, Extent::at(node.position()));
        self.in_block(|this| {
            this.type_parameters(block, node);
            this.constraints(block, node);
            let extended = this.of_type(receiver.field(Field::Type));
            let name = receiver.field(Field::Name).map_or("", Node::text);
            this.receiver = Some(this.facts.parameter(name, extended, Flags::RECEIVER));
            node.children_of(Kind::ExtensionBody)
                .flat_map(Node::children)
                .for_each(|member| this.member(member));
            this.receiver = None;
            for id in (first..this.facts.symbol_count()).map(SymbolId::from) {
                let inside = this.facts.frame;
                let symbol = this.facts.symbol_mut(id);
                if symbol.frame == inside && symbol.kind != SymbolKind::TypeParameter {
                    symbol.frame = members;
                }
            }
        });
    }
}
