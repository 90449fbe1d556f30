//! Classes, and the members that classes, interfaces and object types have in common.

use super::functions::Context;
use super::*;
use crate::facts::{Expr, Flags, ListId, Role};
use crate::lang::common::extractor::Extractor;

impl Extract<'_> {
    /// Returns the class as a value.
    pub fn class(&mut self, node: Node<'_>, naming: Option<Naming<'_>>) -> ExprId {
        let id = match (naming, node.field(Field::Name)) {
            (Some(naming), _) => {
                self.define_mergeable(naming, SymbolKind::Class, node.field(Field::Body))
            }
            (None, Some(name)) => {
                return self.in_block(|this| {
                    this.class(
                        node,
                        Some(Naming { name, frame: this.facts.frame, lead: node, whole: node }),
                    )
                });
            }
            (None, None) => self.define_anonymous(node, SymbolKind::Class),
        };
        let lead = naming.map_or(node, |naming| naming.lead);
        self.inside(id, |this| {
            this.decorators(node);
            if lead != node {
                this.decorators(lead);
            }
            this.bind_own_name(node, id);
            this.type_parameters(node, id, &this.doc_of(lead));
            let base = this.heritage(node, id, lead);
            this.members(id, node.children_in(Field::Body), base);
            this.register_class(id, node, lead);
            this.angular_class(id, node, lead);
        });
        self.facts.add(Expr::Symbol(id))
    }

    /// Declarations of one interface, or of a class and an interface, add up to one type.
    pub fn define_mergeable(
        &mut self,
        naming: Naming<'_>,
        kind: SymbolKind,
        body: Option<Node<'_>>,
    ) -> SymbolId {
        let earlier = self.facts.defined_in(naming.frame, naming.name.text());
        let id = self.define(naming, kind, body);
        let merges = |other: SymbolKind| {
            other.is_nominal() && (other != SymbolKind::Class || kind != SymbolKind::Class)
        };
        if let Some(earlier) = earlier.filter(|&earlier| merges(self.facts.symbol(earlier).kind)) {
            self.facts.flag(earlier, Flags::PARTIAL);
            self.facts.flag(id, Flags::PARTIAL);
        }
        id
    }

    /// Sets the bases, and returns the class that is extended.
    fn heritage(&mut self, node: Node<'_>, id: SymbolId, lead: Node<'_>) -> ExprId {
        let (mut bases, mut extended) = (Vec::new(), ExprId::UNKNOWN);
        for clause in node.child(Kind::ClassHeritage).into_iter().flat_map(Node::children) {
            if clause.is(Kind::ImplementsClause) {
                bases.extend(self.listed_bases(clause));
                continue;
            }
            let class = self.value(if clause.is(Kind::ExtendsClause) {
                clause.field(Field::Value)
            } else {
                Some(clause)
            });
            self.facts.set_role(class, Role::Inherit);
            extended = self.with_type_arguments(class, clause);
            bases.push(match self.documented(&self.doc_of(lead), "extends").known() {
                Some(documented) => documented,
                None => self.constructed(extended),
            });
        }
        bases.extend(self.documented(&self.doc_of(lead), "implements").known());
        self.facts.set_bases(id, &bases);
        extended
    }

    /// An object of a class or of a constructor function.
    pub fn constructed(&mut self, class: ExprId) -> ExprId {
        self.facts.add(Expr::Construct { class, arguments: ListId::EMPTY })
    }

    pub fn listed_bases(&mut self, clause: Node<'_>) -> Vec<ExprId> {
        let bases: Vec<_> = clause.children().map(|base| self.annotation(base)).collect();
        bases.iter().for_each(|&base| self.facts.set_role(base, Role::Inherit));
        bases
    }

    pub fn decorators(&mut self, node: Node<'_>) {
        node.children_of(Kind::Decorator).for_each(|decorator| self.decorator(decorator));
    }

    fn decorator(&mut self, node: Node<'_>) {
        let value = self.value(node.first());
        self.facts.set_role(value, Role::Decorate);
    }

    /// What `this` means in a member of a class or a constructor function.
    pub fn receiver_inside(&mut self, owner: SymbolId, is_static: bool) -> Receiver {
        let itself = self.facts.add(Expr::Symbol(owner));
        let value = match (is_static, self.facts.symbol(owner).kind.is_nominal()) {
            (true, _) => itself,
            (false, true) => self.facts.add(Expr::This(owner)),
            (false, false) => self.constructed(itself),
        };
        Receiver { value, owner, is_static, base: ExprId::UNKNOWN }
    }

    pub fn members<'t>(
        &mut self,
        owner: SymbolId,
        nodes: impl Iterator<Item = Node<'t>> + Clone,
        base: ExprId,
    ) {
        let frame = self.facts.members_of(owner);
        let sides = [false, true]
            .map(|is_static| Receiver { base, ..self.receiver_inside(owner, is_static) });
        // Every member is defined before any is read, so that `this.x = …` knows whether it declares `x`.
        let (mut defined, mut decorators) = (Vec::new(), Vec::new());
        for node in nodes {
            if node.is(Kind::Decorator) {
                decorators.push(node);
            } else {
                let lead = decorators.first().copied().unwrap_or(node);
                defined.push((
                    node,
                    lead,
                    self.define_member(node, lead, frame),
                    std::mem::take(&mut decorators),
                ));
            }
        }
        for (node, lead, id, decorators) in defined {
            let this = sides[usize::from(is_static(node))];
            self.in_frame(Routine::new(self.facts.frame, this), |extract| {
                extract.inside(id.unwrap_or(owner), |extract| {
                    decorators.into_iter().for_each(|decorator| extract.decorator(decorator));
                    extract.read_member(node, lead, id);
                });
            });
        }
    }

    fn define_member(
        &mut self,
        node: Node<'_>,
        lead: Node<'_>,
        frame: FrameId,
    ) -> Option<SymbolId> {
        let hidden = match node.kind() {
            Kind::CallSignature => Some((CALL_SIGNATURE, SymbolKind::Method)),
            Kind::ConstructSignature => Some((CONSTRUCT_SIGNATURE, SymbolKind::Method)),
            Kind::IndexSignature => Some((INDEX_SIGNATURE, SymbolKind::Field)),
            _ => None,
        };
        if let Some((name, kind)) = hidden {
            let id = self.facts.define(frame, name, kind, Extent::at(node.position()));
            self.facts.flag(id, Flags::HIDDEN);
            return Some(id);
        }
        let name = member_name(node)?;
        let value = node.field(Field::Value).map(without_parentheses);
        let (kind, body) = match value.filter(|&value| is_function(value)) {
            Some(function) => (SymbolKind::Method, function.field(Field::Body)),
            None if is_field(node) => (SymbolKind::Field, value),
            None if name.text() == "constructor" => {
                (SymbolKind::Constructor, node.field(Field::Body))
            }
            None => (method_kind(node), node.field(Field::Body)),
        };
        let id = self.define(Naming { name, frame, lead, whole: node }, kind, body);
        self.facts.flag(id, Flags::OPTIONAL.when(node.has_token("?")));
        self.facts.symbol_mut(id).visibility = if name.is(Kind::PrivatePropertyIdentifier) {
            Visibility::Private
        } else {
            visibility(node)
        };
        let flags = Flags::STATIC.when(is_static(node))
            | Flags::OVERRIDE.when(node.child(Kind::OverrideModifier).is_some())
            | Flags::IMPLICIT.when(name.is(Kind::ComputedPropertyName));
        self.facts.flag(id, flags);
        Some(id)
    }

    fn read_member(&mut self, node: Node<'_>, lead: Node<'_>, id: Option<SymbolId>) {
        let Some(id) = id else {
            self.statements(node.children());
            return;
        };
        self.decorators(node);
        self.value(member_name(node).filter(|name| name.is(Kind::ComputedPropertyName)));
        let context = Context { expected: ExprId::UNKNOWN, this: self.routine.this, lead };
        match node.field(Field::Value).map(without_parentheses) {
            Some(function) if is_function(function) => {
                let expected = self.declared_type(node, lead);
                self.function(function, id, Context { expected, ..context });
            }
            _ if is_field(node) || node.is(Kind::IndexSignature) => {
                let (declared, value) = self.initialize(node, lead);
                self.facts.set_declared_or_inferred(id, declared, value);
            }
            _ => _ = self.function(node, id, context),
        }
    }

    /// Defines the field that `constructor(private name: T)` declares.
    pub fn parameter_property(&mut self, parameter: Node<'_>, name: Node<'_>, value: ExprId) {
        let has_modifier = parameter.child(Kind::AccessibilityModifier).is_some()
            || parameter.child(Kind::OverrideModifier).is_some()
            || parameter.has_token("readonly");
        let Some(class) = self.routine.this.owner.some().filter(|_| has_modifier) else { return };
        let naming =
            Naming { name, frame: self.facts.members_of(class), lead: parameter, whole: parameter };
        let id = self.define(naming, SymbolKind::Field, None);
        self.facts.symbol_mut(id).visibility = visibility(parameter);
        self.facts.set_value(id, value);
    }
}

fn member_name(node: Node<'_>) -> Option<Node<'_>> {
    let is_method = matches!(
        node.kind(),
        Kind::MethodDefinition | Kind::MethodSignature | Kind::AbstractMethodSignature
    );
    node.field(Field::Name).or(node.field(Field::Property)).filter(|_| is_method || is_field(node))
}

fn is_field(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        Kind::FieldDefinition | Kind::PublicFieldDefinition | Kind::PropertySignature
    )
}

fn is_static(node: Node<'_>) -> bool {
    // JavaScript's grammar has one token for `static get` before a line break.
    node.parts().any(|part| part.is_token() && part.text().starts_with("static"))
}

pub fn method_kind(node: Node<'_>) -> SymbolKind {
    if node.has_token("get") || node.has_token("set") {
        SymbolKind::Property
    } else {
        SymbolKind::Method
    }
}

fn visibility(node: Node<'_>) -> Visibility {
    match node.child(Kind::AccessibilityModifier).map(Node::text) {
        Some("private") => Visibility::Private,
        Some("protected") => Visibility::Protected,
        _ => Visibility::Public,
    }
}
