//! Files, imports, classes and objects.

use super::calls::Receiver;
use super::types::{find_annotation, jvm_name, type_in};
use super::*;
use crate::facts::{
    Expr, Extent, Flags, FrameKind, Parameter, Role, Space, SymbolKind, Visibility,
};
use crate::lang::common::extractor::{Extractor, Invocation};
use crate::lang::common::namespaces;
use crate::lang::java::{ARRAY, COMPANION, EXPECTED, INNER, SINGLETON};

fn segments(holder: Node<'_>) -> Vec<Node<'_>> {
    let inside = holder.child(Kind::Identifier).into_iter().flat_map(Node::descendants);
    inside.filter(|part| part.is(Kind::SimpleIdentifier)).collect()
}

fn dotted(segments: &[Node<'_>]) -> String {
    segments.iter().map(|&segment| name_of(segment)).collect::<Vec<_>>().join(".")
}

fn body_of(class: Node<'_>) -> Option<Node<'_>> {
    class.child(Kind::ClassBody).or_else(|| class.child(Kind::EnumClassBody))
}

/// Whether it is kept only for code that is already compiled.
fn is_withdrawn(declaration: Node<'_>) -> bool {
    let deprecation = find_annotation(modifiers(declaration), "", "Deprecated");
    deprecation
        .into_iter()
        .flat_map(Node::descendants)
        .any(|part| part.is(Kind::SimpleIdentifier) && part.text() == "HIDDEN")
}

impl Extract<'_> {
    pub fn source_file(&mut self, root: Node<'_>) {
        let package = dotted(&root.child(Kind::PackageHeader).map(segments).unwrap_or_default());
        namespaces::enter(self.facts, &package, root.position());
        interop::declare_facade(
            self.facts,
            &package,
            jvm_name(root.children_of(Kind::FileAnnotation), ""),
        );
        self.initializers = self.facts.frame;
        self.declarations(root);
    }

    /// Reads what a file or the body of a class holds.
    fn declarations(&mut self, holder: Node<'_>) {
        let mut children = holder.children().peekable();
        while let Some(node) = children.next() {
            match node.kind() {
                Kind::PackageHeader => {}
                Kind::FileAnnotation => self.annotation(node),
                Kind::ImportHeader => self.import(node),
                Kind::ImportList | Kind::Other => self.declarations(node),
                Kind::PropertyDeclaration => {
                    // The grammar takes an accessor on a line of its own for the next member.
                    let is_accessor =
                        |next: &Node<'_>| matches!(next.kind(), Kind::Getter | Kind::Setter);
                    let mut accessors: Vec<_> = node.children().filter(is_accessor).collect();
                    accessors.extend(std::iter::from_fn(|| children.next_if(is_accessor)));
                    self.property(node, &accessors);
                }
                Kind::ClassDeclaration | Kind::ObjectDeclaration | Kind::CompanionObject => {
                    self.class(node)
                }
                Kind::FunctionDeclaration => self.function(node),
                Kind::TypeAlias => self.type_alias(node),
                Kind::SecondaryConstructor => self.secondary_constructor(node),
                Kind::EnumEntry => self.enum_entry(node),
                Kind::AnonymousInitializer => {
                    _ = self.initializing(|this| this.branch(|this| this.walk(node)))
                }
                _ => _ = self.in_block(|this| this.value(node)),
            }
        }
    }

    /// By convention, the classes of a qualified name start at its first capital.
    fn import(&mut self, node: Node<'_>) {
        let (names, is_wildcard) = (segments(node), node.child(Kind::WildcardImport).is_some());
        let Some(&last) = names.last() else { return };
        let in_package = names
            .iter()
            .take_while(|&&name| !name_of(name).starts_with(char::is_uppercase))
            .count();
        let (package, members) =
            names.split_at(in_package.min(names.len() - usize::from(!is_wildcard)));
        let mut target = self.facts.module(&dotted(package));
        for &member in members {
            let space = if member == last && !is_wildcard { Space::Any } else { Space::Type };
            target = self.facts.member(target, name_of(member), space);
            self.refer(member, target, Role::Import);
        }
        let alias = node.child(Kind::ImportAlias).and_then(Node::first);
        let name = if is_wildcard { "" } else { name_of(alias.unwrap_or(last)) };
        self.facts.import(self.facts.frame, name, target, node.lines());
    }

    /// Defines a symbol in the current scope. It hides no local, since locals come before all members.
    pub fn define(
        &mut self,
        node: Node<'_>,
        name: &str,
        kind: SymbolKind,
        extent: Extent,
    ) -> SymbolId {
        let id = self.facts.define(FrameId::NONE, name, kind, extent);
        let visibilities = [
            ("private", Visibility::Private),
            ("protected", Visibility::Protected),
            ("internal", Visibility::Internal),
        ];
        let visibility = visibilities.into_iter().find(|(word, _)| has_modifier(node, word));
        let owner = self.facts.symbol(id).parent.some();
        let is_expected = has_modifier(node, "expect")
            || owner.is_some_and(|owner| self.facts.symbol(owner).is(EXPECTED));
        let frame = if is_withdrawn(node) { FrameId::NONE } else { self.facts.frame };
        let symbol = self.facts.symbol_mut(id);
        symbol.frame = frame;
        symbol.visibility = visibility.map_or(Visibility::Public, |(_, visibility)| visibility);
        symbol.flags |= EXPECTED.when(is_expected)
            | Flags::PARTIAL.when(is_expected || has_modifier(node, "actual"))
            | Flags::OVERRIDE.when(has_modifier(node, "override"));
        namespaces::publish(self.facts, id);
        id
    }

    /// A member that the compiler writes.
    fn generated(
        &mut self,
        class: Node<'_>,
        name: &str,
        kind: SymbolKind,
        value: ExprId,
    ) -> SymbolId {
        let id = self.facts.define(self.facts.frame, name, kind, Extent::at(class.position()));
        self.facts.flag(id, Flags::HIDDEN);
        self.facts.set_value(id, value);
        id
    }

    /// Runs `read` as part of `symbol`, and drops the receivers that it adds.
    pub fn within<T>(&mut self, symbol: SymbolId, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.receivers.len();
        let result = self.inside(symbol, read);
        self.receivers.truncate(outer);
        result
    }

    /// Runs `read` where the parameters of the primary constructor are visible.
    pub fn initializing<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.facts.frame, self.initializers);
        let result = self.in_block(read);
        self.facts.frame = outer;
        result
    }

    pub fn frame_kind(&self) -> FrameKind {
        self.facts.frame_at(self.facts.frame).kind
    }

    pub fn class(&mut self, node: Node<'_>) {
        let (name, is_companion) =
            (node.child(Kind::TypeIdentifier), node.is(Kind::CompanionObject));
        let Some(at) = name.or_else(|| node.token("object")) else { return };
        let kind = match () {
            () if node.has_token("interface") => SymbolKind::Interface,
            () if node.has_token("enum") => SymbolKind::Enum,
            () => SymbolKind::Class,
        };
        let id = self.define(
            node,
            name.map_or("Companion", name_of),
            kind,
            Self::extent(node, node, at, body_of(node)),
        );
        let is_inner = has_modifier(node, "inner");
        let flags = (SINGLETON | Flags::STATIC).when(!node.is(Kind::ClassDeclaration))
            | (COMPANION | Flags::IMPLICIT).when(is_companion)
            | Flags::HIDDEN.when(name.is_none())
            | INNER.when(is_inner);
        self.facts.flag(id, flags);
        let outer = self.receivers.clone();
        if !is_inner && self.frame_kind() == FrameKind::Members {
            self.receivers.retain(Receiver::is_static);
        }
        self.within(id, |this| {
            this.annotations(node);
            crate::lang::java::frameworks::spring::annotated(this.facts, id, modifiers(node));
            this.type_parameters(id, node);
            this.class_body(id, node, None);
        });
        self.receivers = outer;
    }

    /// Returns an object of the new class.
    pub fn anonymous_class(&mut self, node: Node<'_>, base: Option<ExprId>) -> ExprId {
        let id = self.facts.define(
            FrameId::NONE,
            "",
            SymbolKind::Class,
            node.extent(node, body_of(node)),
        );
        self.within(id, |this| this.class_body(id, node, base));
        self.own_instance(id)
    }

    fn own_instance(&mut self, class: SymbolId) -> ExprId {
        let class = self.facts.add(Expr::Symbol(class));
        self.facts.instance(class)
    }

    fn class_body(&mut self, id: SymbolId, node: Node<'_>, mut base: Option<ExprId>) {
        let is_enum = self.facts.symbol(id).kind == SymbolKind::Enum;
        let own = self.own_instance(id);
        if is_enum {
            base = Some(self.facts.builtin("Enum", &[own]));
        } else if has_modifier(node, "annotation") {
            base = Some(self.facts.builtin("Annotation", &[]));
        }
        // The bases are looked up outside the class, since they decide what is inside it.
        let invocations = self.bases(id, node, base);
        let members = self.facts.members_of(id);
        self.facts.frame = members;
        let initializers = self.facts.new_frame(FrameKind::Block, members, id);
        let outer = (
            std::mem::replace(&mut self.class, id),
            std::mem::replace(&mut self.initializers, initializers),
        );
        let name = self.facts.text(self.facts.symbol(id).name).to_owned();
        let class = self.facts.add(Expr::Symbol(id));
        self.push_receiver(None, class);
        if is_enum {
            self.enum_members(node, own);
        }
        self.primary_constructor(node);
        self.initializing(|this| {
            invocations.into_iter().for_each(|(written, base)| this.initialize_base(written, base))
        });
        let this = self.facts.add(Expr::This(id));
        self.push_receiver(Some(&name), this);
        body_of(node).into_iter().for_each(|body| self.declarations(body));
        (self.class, self.initializers) = outer;
    }

    /// Returns each base as it is written, with its class.
    fn bases<'t>(
        &mut self,
        id: SymbolId,
        node: Node<'t>,
        implied: Option<ExprId>,
    ) -> Vec<(Node<'t>, ExprId)> {
        let (mut bases, mut classes) = (Vec::from_iter(implied), Vec::new());
        let listed = node.children_of(Kind::DelegationSpecifier).filter_map(Node::first);
        for written in listed.filter(|written| written.text() != preparation::NO_BASE) {
            let has_more =
                matches!(written.kind(), Kind::ConstructorInvocation | Kind::ExplicitDelegation);
            let Some(base) = (if has_more { type_in(written) } else { Some(written) }) else {
                continue;
            };
            let base = self.of_type(base);
            self.facts.set_role(base, Role::Inherit);
            bases.push(base);
            classes.push((
                written,
                if let Expr::Instance(class) = self.facts.expr(base) { class } else { base },
            ));
        }
        self.facts.set_bases(id, &bases);
        classes
    }

    fn initialize_base(&mut self, written: Node<'_>, class: ExprId) {
        match written.kind() {
            Kind::ConstructorInvocation => {
                let constructed = self.call_with(Invocation::Construct, written, "", |_, _| class);
                self.facts.set_role(constructed, Role::Inherit);
            }
            Kind::ExplicitDelegation => _ = self.value(written.last()),
            _ => {}
        }
    }

    fn primary_constructor(&mut self, class: Node<'_>) {
        let Some(node) = class.child(Kind::PrimaryConstructor) else { return };
        self.annotations(node);
        let mut parameters = Vec::new();
        for written in node.children_of(Kind::ClassParameter) {
            let Some(name) = written.child(Kind::SimpleIdentifier) else { continue };
            let default = written.last().filter(|_| written.has_token("="));
            let flags = Flags::OPTIONAL.when(default.is_some())
                | Flags::REST.when(has_modifier(written, "vararg"));
            let read = |this: &mut Self| {
                this.annotations(written);
                let (parameter, held) = this.parameter(written, name, flags);
                this.initializing(|this| this.value_expecting(default, held));
                parameters.push(parameter);
                held
            };
            let held = match written.child(Kind::BindingPatternKind) {
                Some(_) => self.parameter_property(written, name, read),
                None => self.in_block(read),
            };
            self.facts.declare_in(self.initializers, name_of(name), held, ExprId::UNKNOWN);
        }
        let id = self.define(node, "", SymbolKind::Constructor, Extent::at(node.position()));
        self.facts.set_parameters(id, &parameters);
        if has_modifier(class, "data") {
            let this = self.facts.add(Expr::This(self.class));
            let copy = self.generated(class, "copy", SymbolKind::Method, this);
            let optional =
                parameters.into_iter().map(|each| Parameter { flags: Flags::OPTIONAL, ..each });
            self.facts.set_parameters(copy, &optional.collect::<Vec<_>>());
        }
    }

    fn enum_members(&mut self, class: Node<'_>, own: ExprId) {
        let (array, list) = (self.facts.builtin(ARRAY, &[own]), self.facts.builtin("List", &[own]));
        let values = self.generated(class, "values", SymbolKind::Method, array);
        let entries = self.generated(class, "entries", SymbolKind::Property, list);
        let value_of = self.generated(class, "valueOf", SymbolKind::Method, own);
        let name = self.facts.parameter("value", self.string, Flags::NONE);
        self.facts.set_parameters(value_of, &[name]);
        [values, entries, value_of].into_iter().for_each(|id| self.facts.flag(id, Flags::STATIC));
    }

    fn enum_entry(&mut self, node: Node<'_>) {
        let (Some(name), Some(class)) = (node.child(Kind::SimpleIdentifier), self.class.some())
        else {
            return;
        };
        let id = self.define(
            node,
            name_of(name),
            SymbolKind::Variant,
            Self::extent(node, node, name, body_of(node)),
        );
        let (own, enumeration) = (self.own_instance(class), self.facts.symbol(class).name);
        self.facts.set_value(id, own);
        self.facts.flag(id, Flags::STATIC);
        self.within(id, |this| {
            this.annotations(node);
            let constructors = this.facts.operation(Operator::Constructors, &[own]);
            this.facts.refer(enumeration, name.position(), constructors, Role::Implicit);
            this.call_with(Invocation::Call, node, "", |_, _| constructors);
            if body_of(node).is_some() {
                // Subtypes are found by the name that they give their base.
                let named = this.facts.add(Expr::Name {
                    space: Space::Type,
                    name: enumeration,
                    frame: this.facts.frame,
                });
                let base = this.facts.instance(named);
                this.anonymous_class(node, Some(base));
            }
        });
    }
}
