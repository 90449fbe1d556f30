//! Namespaces, usings and types.

use super::*;
use crate::facts::{
    Extent, Flags, FrameId, FrameKind, Parameter, Posting, Space, SymbolKind, Visibility,
};
use crate::lang::common::extractor::{Extractor, Invocation};
use crate::lang::common::namespaces;

impl Extract<'_> {
    pub fn compilation_unit(&mut self, root: Node<'_>) {
        self.namespace_body(root);
    }

    /// The usings of one body do not see each other, so they are bound one scope further in than they are read.
    fn namespace_body(&mut self, body: Node<'_>) {
        let (outer, mut statements) = (self.facts.frame, None);
        let inner =
            self.facts.new_frame(FrameKind::Module, outer, self.facts.frame_at(outer).owner);
        for child in body.children().filter(|child| !child.is_field(Field::Name)) {
            self.facts.frame = inner;
            match child.kind() {
                Kind::UsingDirective => {
                    self.facts.frame = outer;
                    self.using(child, inner);
                }
                Kind::NamespaceDeclaration | Kind::FileScopedNamespaceDeclaration => {
                    self.namespace(child)
                }
                Kind::GlobalStatement => {
                    self.facts.post(Posting::Key, crate::facts::keys::PROGRAM);
                    let block = || self.facts.new_frame(FrameKind::Block, inner, SymbolId::NONE);
                    self.facts.frame = *statements.get_or_insert_with(block);
                    self.walk(child);
                }
                Kind::GlobalAttribute => _ = self.attribute_list(child),
                _ => self.member(child),
            }
        }
    }

    fn namespace(&mut self, node: Node<'_>) {
        for name in node
            .field(Field::Name)
            .into_iter()
            .flat_map(Node::descendants)
            .filter(|part| part.is(Kind::Identifier))
        {
            let path = namespaces::join(
                namespaces::current(self.facts),
                name.text().trim_start_matches('@'),
            );
            namespaces::enter(self.facts, &path, name.position());
        }
        self.namespace_body(node.field(Field::Body).unwrap_or(node));
    }

    fn using(&mut self, node: Node<'_>, frame: FrameId) {
        let Some(written) = node.last() else { return };
        let target = self.type_name(written, Space::Type);
        self.facts.set_role(target, Role::Import);
        let is_global = node.has_token("global");
        let alias = node.field(Field::Name).map_or("", Node::text);
        let import = self.facts.import(frame, alias, target, node.lines());
        import.flags = USING_STATIC.when(node.has_token("static")) | USING_GLOBAL.when(is_global);
        if is_global {
            self.facts.post(Posting::Key, GLOBAL_USINGS);
        }
    }

    /// Defines what `node` declares in the current scope, with its modifiers.
    pub fn define(
        &mut self,
        node: Node<'_>,
        name: &str,
        kind: SymbolKind,
        extent: Extent,
    ) -> SymbolId {
        let id = self.facts.define(self.facts.frame, name.trim_start_matches('@'), kind, extent);
        let outer = self.class.some().map(|class| self.facts.symbol(class).kind);
        let has = |word| has_modifier(node, word);
        self.facts.symbol_mut(id).visibility = match outer {
            _ if has("public") => Visibility::Public,
            _ if has("internal") => Visibility::Internal,
            _ if has("protected") => Visibility::Protected,
            _ if has("private") || has("file") => Visibility::Private,
            Some(SymbolKind::Interface | SymbolKind::Enum) => Visibility::Public,
            None if kind.is_nominal() => Visibility::Internal,
            _ => Visibility::Private,
        };
        let flags = Flags::STATIC.when(has("static") || has("const"))
            | Flags::PARTIAL.when(has("partial"))
            | Flags::ASYNC.when(has("async"))
            | Flags::OVERRIDE.when(has("override"));
        self.facts.flag(id, flags);
        // Only its interface can name an explicit implementation.
        self.facts.flag(
            id,
            (EXPLICIT_IMPLEMENTATION | Flags::IMPLICIT | Flags::OVERRIDE)
                .when(node.child(Kind::ExplicitInterfaceSpecifier).is_some()),
        );
        id
    }

    pub fn type_declaration(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            self.walk(node);
            return;
        };
        let kind = match node.kind() {
            Kind::InterfaceDeclaration => SymbolKind::Interface,
            Kind::EnumDeclaration => SymbolKind::Enum,
            _ if node.has_token("struct") || node.is(Kind::UnionDeclaration) => SymbolKind::Struct,
            _ => SymbolKind::Class,
        };
        let id = self.define(node, name.text(), kind, node.extent(name, node.field(Field::Body)));
        namespaces::publish(self.facts, id);
        // The compiler looks for its helpers there, and projects for old runtimes supply them.
        self.facts.flag(
            id,
            Flags::IMPLICIT
                .when(namespaces::current(self.facts) == "System.Runtime.CompilerServices"),
        );
        self.inside(id, |this| {
            this.type_parameters(id, node);
            let outer =
                (std::mem::replace(&mut this.class, id), std::mem::take(&mut this.captured));
            let header = this.facts.frame;
            let members = this.facts.members_of(id);
            let (bases, base_arguments) = this.bases(node);
            this.facts.set_bases(id, &bases);
            this.facts.frame = members;
            this.attributes(node);
            this.constraints(id, node);
            if node.is(Kind::DelegateDeclaration) {
                this.delegate(node, name);
            } else if let Some(list) = node.child(Kind::ParameterList) {
                this.primary_constructor(node, list, header, base_arguments);
            }
            node.children_in(Field::Body).for_each(|member| this.member(member));
            this.register_controller(id, node);
            (this.class, this.captured) = outer;
        });
    }

    /// The supertypes, and the arguments that a primary constructor gives the first of them.
    fn bases<'t>(&mut self, node: Node<'t>) -> (Vec<ExprId>, Option<Node<'t>>) {
        match node.kind() {
            Kind::EnumDeclaration => return (vec![self.facts.builtin("Enum", &[])], None),
            Kind::DelegateDeclaration => return (vec![self.facts.builtin("Delegate", &[])], None),
            _ => {}
        }
        let (mut bases, mut arguments) = (Vec::new(), None);
        for listed in node.child(Kind::BaseList).into_iter().flat_map(Node::children) {
            arguments = arguments
                .or(listed.child(Kind::ArgumentList))
                .or(listed.is(Kind::ArgumentList).then_some(listed));
            let written = if listed.is(Kind::PrimaryConstructorBaseType) {
                listed.field(Field::Type)
            } else {
                Some(listed)
            };
            if !listed.is(Kind::ArgumentList) {
                let base = self.of_type(written);
                self.facts.set_role(base, Role::Inherit);
                bases.push(base);
            }
        }
        (bases, arguments)
    }

    pub fn type_parameters(&mut self, owner: SymbolId, declaration: Node<'_>) {
        let parameters =
            declaration.child(Kind::TypeParameterList).into_iter().flat_map(Node::children);
        self.facts.define_type_parameters(
            owner,
            parameters.clone().filter_map(|each| each.field(Field::Name)),
        );
        parameters.for_each(|parameter| _ = self.attributes(parameter));
    }

    pub fn constraints(&mut self, owner: SymbolId, declaration: Node<'_>) {
        for clause in declaration.children_of(Kind::TypeParameterConstraintsClause) {
            let written = clause.children().filter_map(|constraint| constraint.field(Field::Type));
            let bounds: Vec<_> = written.map(|bound| self.of_type(bound)).collect();
            let name = self.facts.intern(clause.first().map_or("", Node::text));
            let mut parameters =
                self.facts.symbol(owner).type_parameters.range().map(SymbolId::from);
            if let Some(parameter) =
                parameters.find(|&parameter| self.facts.symbol(parameter).name == name)
            {
                self.facts.set_bases(parameter, &bounds);
            }
        }
    }

    /// A member that the compiler writes.
    fn generated(
        &mut self,
        at: Node<'_>,
        name: &str,
        kind: SymbolKind,
        parameters: &[Parameter],
    ) -> SymbolId {
        let id = self.facts.define(self.facts.frame, name, kind, Extent::at(at.position()));
        self.facts.flag(id, Flags::HIDDEN);
        self.facts.set_parameters(id, parameters);
        id
    }

    /// A delegate is a class with an `Invoke` method.
    fn delegate(&mut self, node: Node<'_>, name: Node<'_>) {
        let result = self.of_type(node.field(Field::Type));
        let parameters = self.in_block(|this| this.parameters(node.field(Field::Parameters)));
        let invoke = self.generated(name, "Invoke", SymbolKind::Method, &parameters);
        self.facts.set_value(invoke, result);
        let values: Vec<_> = parameters.iter().map(|parameter| parameter.value).collect();
        let function = self.facts.function(&values, result);
        let target = self.facts.parameter("target", function, Flags::NONE);
        self.generated(name, "", SymbolKind::Constructor, &[target]);
    }

    /// A record's parameters become its properties. A class's are variables, behind its members.
    fn primary_constructor(
        &mut self,
        node: Node<'_>,
        list: Node<'_>,
        header: FrameId,
        base_arguments: Option<Node<'_>>,
    ) {
        self.captured = self.in_block(|this| {
            let parameters = this.parameters(Some(list));
            if let Some(arguments) = base_arguments {
                let base = this.facts.add(Expr::Super(this.class));
                let constructors = this.facts.operation(Operator::Constructors, &[base]);
                let keyword = this.facts.intern("base");
                this.facts.refer(keyword, arguments.position(), constructors, Role::Implicit);
                this.invoke(Invocation::Call, constructors, arguments.children());
            }
            parameters
        });
        let parameters = self.captured.clone();
        self.generated(list, "", SymbolKind::Constructor, &parameters);
        for (written, parameter) in
            super::functions::parameter_nodes(list).into_iter().zip(parameters)
        {
            let name = written.name.text();
            let is_inherited = base_arguments
                .into_iter()
                .flat_map(Node::children)
                .any(|passed| passed.text() == name);
            let is_declared =
                node.children_in(Field::Body).any(|member| super::members::declares(member, name));
            if is_declared {
                continue;
            } else if !node.is(Kind::RecordDeclaration) {
                self.facts.declare_in(header, name, parameter.value, ExprId::UNKNOWN);
            } else if !is_inherited {
                let extent = written.whole.extent(written.name, None);
                let property =
                    self.facts.define(self.facts.frame, name, SymbolKind::Property, extent);
                self.facts.set_value(property, parameter.value);
            }
        }
    }
}
