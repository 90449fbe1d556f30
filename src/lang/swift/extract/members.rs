//! Functions, properties and the cases of enumerations.

use super::definitions::{attribute_names, attributes, has_modifier};
use super::types::{is_type, type_in};
use super::*;
use crate::facts::{Flags, Parameter, Space, SymbolKind};

/// Members that the compiler looks for by name: in callable types, property wrappers, interpolations and builders.
const SPECIAL_MEMBERS: [&str; 14] = [
    "callAsFunction",
    "dynamicallyCall",
    "wrappedValue",
    "projectedValue",
    "appendInterpolation",
    "appendLiteral",
    "buildBlock",
    "buildPartialBlock",
    "buildExpression",
    "buildOptional",
    "buildEither",
    "buildArray",
    "buildLimitedAvailability",
    "buildFinalResult",
];

/// Whether the language, the runtime or an interface file reaches a member without code that names it.
fn is_reached_unnamed(node: Node<'_>, name: &str) -> bool {
    SPECIAL_MEMBERS.contains(&name)
        || attribute_names(node).any(|name| name.starts_with("IB") || name == "NSManaged")
}

impl Extract<'_> {
    /// A function, an operator, an initialiser, a deinitialiser, a subscript or a macro.
    pub fn function(&mut self, node: Node<'_>) {
        let parts: Vec<_> = node.parts().collect();
        let callable =
            if self.is_among_members() { SymbolKind::Method } else { SymbolKind::Function };
        let (anchor, kind) = match node.kind() {
            Kind::InitDeclaration => (node.token(INITIALIZER), SymbolKind::Constructor),
            Kind::DeinitDeclaration => (node.token("deinit"), callable),
            Kind::SubscriptDeclaration => (node.token(SUBSCRIPT), callable),
            Kind::MacroDeclaration => (after(&parts, "macro"), SymbolKind::Macro),
            _ => (after(&parts, "func"), callable),
        };
        let Some(anchor) = anchor else { return };
        let (name, body) = (
            unquoted(anchor),
            node.child(Kind::FunctionBody).or(node.child(Kind::ComputedProperty)),
        );
        let is_test = self.has_xctest
            && name.starts_with("test")
            && matches!(self.holder_kind(), Some(SymbolKind::Class | SymbolKind::Extension))
            && node.child(Kind::Parameter).is_none();
        let is_implicit = kind != SymbolKind::Constructor && !anchor.is(Kind::SimpleIdentifier)
            || is_reached_unnamed(node, name)
            || name == "main" && has_modifier(node, "static");
        let id = self.define(node, name, kind, node.extent(anchor, body));
        let flags = Flags::IMPLICIT.when(is_implicit)
            | Flags::TEST.when(is_test)
            | Flags::ASYNC.when(node.has_token("async"));
        let is_disfavored = |attribute: Node<'_>| {
            matches!(attribute.text(), "@_disfavoredOverload")
                || attribute.text().starts_with("@available(*, unavailable")
        };
        self.facts.flag(id, flags | DISFAVORED.when(attributes(node).any(is_disfavored)));
        self.inside_member(id, node, |this| {
            this.define_generics(id, node);
            this.bound_generics(id, node);
            this.attributes(node);
            // An operator takes no labels, and a subscript only those that are spelled out.
            let parameters =
                this.parameters(&parts, kind == SymbolKind::Constructor || !anchor.is_token());
            this.facts.set_parameters(id, &parameters);
            this.of_type(node.child(Kind::ThrowsClause).and_then(type_in));
            let result = match type_in(node) {
                Some(written) => this.of_type(written),
                None if kind != SymbolKind::Constructor => this.facts.tuple(&[]),
                None if node.has_token("?") => this.facts.builtin("Optional", &[]),
                None => ExprId::UNKNOWN,
            };
            this.facts.set_value(id, result);
            match body {
                Some(accessors) if accessors.is(Kind::ComputedProperty) => {
                    this.accessors(accessors, result)
                }
                _ => _ = this.body(body, result),
            }
        });
    }

    /// Declares parameters as locals, and returns them as callers see them: named by their labels.
    fn parameters(&mut self, header: &[Node<'_>], names_are_labels: bool) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for run in split_at_commas(parenthesized(header)) {
            let Some(&node) = run.iter().find(|part| part.is(Kind::Parameter)) else { continue };
            let Some(name) = node.children_of(Kind::SimpleIdentifier).last() else { continue };
            let mut passed = self.of_type(type_in(node));
            let is_rest = node.has_token("...") || node.child(Kind::TypePackExpansion).is_some();
            let held = if is_rest { self.facts.builtin("Array", &[passed]) } else { passed };
            if node.text().contains("@autoclosure") {
                passed = self.facts.operation(Operator::Result, &[passed]);
            }
            let default = after(run, "=");
            self.value_expecting(default, passed);
            self.facts.declare(unquoted(name), held, ExprId::UNKNOWN);
            let label = node
                .field(Field::ExternalName)
                .or(names_are_labels.then_some(name))
                .map_or("", unquoted);
            let flags = Flags::REST.when(is_rest) | Flags::OPTIONAL.when(default.is_some());
            parameters.push(self.facts.parameter(
                if label == "_" { "" } else { label },
                passed,
                flags,
            ));
        }
        parameters
    }

    /// Reads the statements between braces that give `expected`, and returns what they give.
    pub fn body(&mut self, braces: Option<Node<'_>>, expected: ExprId) -> ExprId {
        let outer = std::mem::replace(&mut self.returns, Exits::expecting(expected));
        let only = self.block(braces.and_then(|braces| braces.child(Kind::Statements)), expected);
        let returned = std::mem::replace(&mut self.returns, outer).values;
        if returned.is_empty() { only } else { self.facts.one_of(&returned) }
    }

    /// The getter, the setter or the observers of a property or a subscript that holds `value`.
    fn accessors(&mut self, braces: Node<'_>, value: ExprId) {
        self.body(Some(braces), value);
        for accessor in braces.children().filter(|part| !part.is(Kind::Statements)) {
            self.in_block(|this| {
                let is_getter = accessor.is(Kind::ComputedGetter);
                if !is_getter {
                    let usual = if accessor.has_token("didSet") { "oldValue" } else { "newValue" };
                    let name = accessor.child(Kind::SimpleIdentifier).map_or(usual, unquoted);
                    this.facts.declare(name, value, ExprId::UNKNOWN);
                }
                this.body(Some(accessor), if is_getter { value } else { ExprId::UNKNOWN });
            });
        }
    }

    /// A `let` or a `var`: a member, a global or a local.
    pub fn variables(&mut self, node: Node<'_>) {
        let parts: Vec<_> = node.parts().collect();
        let bindings: Vec<_> = split_at_commas(&parts).map(Binding::new).collect();
        for (index, binding) in bindings.iter().enumerate() {
            // In `var x, y: Int`, the type is that of both.
            let shares =
                |other: &&Binding<'_>| other.annotation.is_some() || other.initial.is_some();
            let annotation =
                bindings[index..].iter().find(shares).and_then(|other| other.annotation);
            let binding = Binding { annotation, ..*binding };
            let name = binding.pattern.and_then(|pattern| pattern.child(Kind::SimpleIdentifier));
            match name.filter(|_| self.is_among_members() || self.facts.frame == self.top) {
                Some(name) => self.property(node, name, binding, index == 0),
                None => self.local_variable(node, binding),
            }
        }
    }

    fn local_variable(&mut self, node: Node<'_>, binding: Binding<'_>) {
        self.attributes(node);
        let declared = self.of_type(binding.annotation);
        let wanted = declared.known().unwrap_or_else(|| self.facts.nothing());
        let initial = self.value_expecting(binding.initial, wanted);
        binding.accessors.into_iter().for_each(|braces| self.accessors(braces, declared));
        let value = declared.known().unwrap_or_else(|| self.facts.inferred(initial));
        self.pattern(binding.pattern.as_slice(), value, true);
    }

    fn property(
        &mut self,
        node: Node<'_>,
        name: Node<'_>,
        binding: Binding<'_>,
        has_attributes: bool,
    ) {
        let is_constant =
            node.child(Kind::ValueBindingPattern).is_some_and(|keyword| keyword.text() == "let");
        let is_computed = node.is(Kind::ProtocolPropertyDeclaration)
            || binding.accessors.is_some_and(|braces| braces.is(Kind::ComputedProperty));
        let kind = match self.is_among_members() {
            _ if is_computed => SymbolKind::Property,
            true => SymbolKind::Field,
            false if is_constant => SymbolKind::Constant,
            false => SymbolKind::Variable,
        };
        let id = self.define(
            node,
            unquoted(name),
            kind,
            node.extent(name, binding.initial.or(binding.accessors)),
        );
        let is_implicit = self.is_among_members() && is_reached_unnamed(node, unquoted(name));
        self.facts.flag(id, Flags::IMPLICIT.when(is_implicit));
        let (value, is_wrapped) = self.inside_member(id, node, |this| {
            let declared = this.of_type(binding.annotation);
            let mut initial = this.value_expecting(binding.initial, declared);
            let wrapped = binding.initial.map(|_| declared.known().unwrap_or(initial));
            let wrapper = if has_attributes { this.attributes_around(node, wrapped) } else { None };
            if let Some(wrapper) = wrapper.filter(|_| binding.initial.is_none()) {
                initial = this.facts.member(wrapper, "wrappedValue", Space::Value);
            }
            this.facts.set_declared_or_inferred(id, declared, initial);
            let value = declared.known().unwrap_or(initial);
            binding.accessors.into_iter().for_each(|braces| this.accessors(braces, value));
            (value, wrapper.is_some())
        });
        let is_fixed = is_constant && binding.initial.is_some();
        if kind == SymbolKind::Field && !is_fixed && !self.facts.symbol(id).is(Flags::STATIC) {
            let starts_as_nil = !is_constant
                && binding.annotation.is_some_and(|written| written.is(Kind::OptionalType));
            let flags =
                Flags::OPTIONAL.when(binding.initial.is_some() || starts_as_nil || is_wrapped);
            // A binding cannot be made from the value that it wraps, so it is passed itself.
            let is_binding = attribute_names(node).any(|name| name == "Binding");
            let passed = if is_binding { self.facts.builtin("Binding", &[value]) } else { value };
            let parameter = self.facts.parameter(unquoted(name), passed, flags);
            self.holder.stored.push(parameter);
        }
    }

    /// The cases of one `case` declaration.
    pub fn cases(&mut self, node: Node<'_>) {
        let parts: Vec<_> = node.parts().collect();
        for run in split_at_commas(&parts) {
            let Some(&name) = run.iter().find(|part| part.is(Kind::SimpleIdentifier)) else {
                continue;
            };
            let id =
                self.define(node, unquoted(name), SymbolKind::Variant, node.extent(name, None));
            if let Some(holder) = self.holder.id.some().map(|holder| *self.facts.symbol(holder)) {
                self.facts.symbol_mut(id).visibility = holder.visibility;
                // Generated coding methods use each key.
                let is_key = self.facts.text(holder.name).ends_with("CodingKeys");
                self.facts.flag(id, Flags::STATIC | Flags::IMPLICIT.when(is_key));
            }
            self.inside(id, |this| {
                let own = this.own_value();
                this.facts.set_value(id, own);
                let payload = run
                    .iter()
                    .filter(|part| part.is(Kind::EnumTypeParameters))
                    .flat_map(|list| list.parts());
                let payload: Vec<_> = payload.collect();
                let parameters: Vec<_> =
                    split_at_commas(parenthesized(&payload)).map(|run| this.payload(run)).collect();
                this.facts.set_parameters(id, &parameters);
            });
        }
    }

    fn payload(&mut self, run: &[Node<'_>]) -> Parameter {
        let value = self.of_type(run.iter().copied().find(|&part| is_type(part)));
        let default = after(run, "=");
        self.value_expecting(default, value);
        let label = split_label(run).0.map(unquoted).filter(|&label| label != "_");
        self.facts.parameter(label.unwrap_or(""), value, Flags::OPTIONAL.when(default.is_some()))
    }
}

/// One of the variables that a declaration lists.
#[derive(Clone, Copy)]
struct Binding<'t> {
    pattern: Option<Node<'t>>,
    annotation: Option<Node<'t>>,
    initial: Option<Node<'t>>,
    accessors: Option<Node<'t>>,
}

impl<'t> Binding<'t> {
    fn new(run: &[Node<'t>]) -> Self {
        let find = |kind| run.iter().copied().find(|part| part.is(kind));
        Self {
            pattern: find(Kind::Pattern),
            annotation: find(Kind::TypeAnnotation).and_then(type_in),
            initial: after(run, "="),
            accessors: find(Kind::ComputedProperty).or(find(Kind::WillsetDidsetBlock)),
        }
    }
}
