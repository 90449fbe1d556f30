//! Imports, types and extensions, with their generic parameters.

use super::types::{is_type, type_in};
use super::*;
use crate::facts::{Extent, Flags, Posting, Space, SymbolKind};

/// What an enumeration may list first as the type of its raw values, which is no supertype.
const RAW_TYPES: [&str; 15] = [
    "String",
    "Character",
    "Int",
    "Int8",
    "Int16",
    "Int32",
    "Int64",
    "UInt",
    "UInt8",
    "UInt16",
    "UInt32",
    "UInt64",
    "Double",
    "Float",
    "CGFloat",
];

fn modifiers<'t>(node: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    node.children_of(Kind::Modifiers).flat_map(Node::children)
}

pub fn has_modifier(node: Node<'_>, word: &str) -> bool {
    modifiers(node).any(|modifier| modifier.text() == word)
}

pub fn attributes<'t>(node: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    modifiers(node).chain(node.children()).filter(|part| part.is(Kind::Attribute))
}

pub fn attribute_names<'t>(node: Node<'t>) -> impl Iterator<Item = &'t str> {
    attributes(node).filter_map(Node::first).map(Node::text)
}

/// `private` reaches the extensions in its file, so it is told from `fileprivate` by nothing that names a symbol.
fn stated_visibility(node: Node<'_>) -> Option<Visibility> {
    modifiers(node).find_map(|modifier| match modifier.text() {
        "public" | "open" | "package" => Some(Visibility::Public),
        "internal" => Some(Visibility::Internal),
        "private" | "fileprivate" => Some(Visibility::Private),
        _ => None,
    })
}

/// One requirement of a `where` clause.
struct Constraint<'t> {
    /// The names of `T.Element`.
    subject: Vec<Node<'t>>,
    bound: Option<Node<'t>>,
    is_equality: bool,
}

fn constraints(declaration: Node<'_>) -> Vec<Constraint<'_>> {
    let clauses = declaration.children_of(Kind::TypeParameters).chain([declaration]);
    let written =
        clauses.flat_map(|part| part.children_of(Kind::TypeConstraints)).flat_map(Node::children);
    let constraint = |node| Constraint {
        subject: Node::children_of(node, Kind::Identifier).flat_map(Node::children).collect(),
        bound: node.last().filter(|&last| is_type(last)),
        is_equality: node.is(Kind::EqualityConstraint),
    };
    written.filter_map(Node::first).map(constraint).collect()
}

impl Extract<'_> {
    pub fn import(&mut self, node: Node<'_>) {
        let mut path = node.children_of(Kind::Identifier).flat_map(Node::children);
        let Some(name) = path.next().map(unquoted) else { return };
        let module = self.facts.module(name);
        // `import struct Geometry.Point` names a declaration; `import Darwin.C` a part of the module.
        if let Some(member) =
            path.next().filter(|_| node.parts().filter(|part| part.is_token()).count() > 1)
        {
            self.refer(Some(module), member, Space::Value, Role::Import);
        }
        let has = |attribute| attribute_names(node).any(|name| name == attribute);
        self.facts.import(FrameId::FILE, "", module, node.lines()).flags =
            TESTABLE.when(has("testable"));
        self.facts.post(Posting::Key, &keys::imports(name));
        if has("_exported") {
            self.facts.post(Posting::Key, &keys::exports(name));
        }
        self.has_xctest |= name == "XCTest";
    }

    /// Whether what is declared here is a member of the innermost type or extension.
    pub fn is_among_members(&self) -> bool {
        self.holder
            .id
            .some()
            .is_some_and(|holder| self.facts.symbol(holder).members == self.facts.frame)
    }

    pub fn holder_kind(&self) -> Option<SymbolKind> {
        self.is_among_members().then(|| self.facts.symbol(self.holder.id).kind)
    }

    /// Defines what `node` declares in the current scope, with its modifiers.
    pub fn define(
        &mut self,
        node: Node<'_>,
        name: &str,
        kind: SymbolKind,
        extent: Extent,
    ) -> SymbolId {
        let frame = if self.facts.frame == self.top { FrameId::FILE } else { self.facts.frame };
        let twin = self.facts.defined_in(frame, name);
        let id = self.facts.define(frame, name, kind, extent);
        // Only the branches of an `#if` can declare a type twice.
        if let Some(twin) =
            twin.filter(|&twin| kind.is_nominal() && self.facts.symbol(twin).kind.is_nominal())
        {
            self.facts.flag(twin, Flags::PARTIAL);
            self.facts.flag(id, Flags::PARTIAL);
        }
        if frame == FrameId::FILE {
            self.facts.post(Posting::Key, &keys::top_level(name));
        } else if self.holder_kind() == Some(SymbolKind::Extension) {
            self.facts.post(Posting::Key, &keys::extension_member(name));
        }
        self.facts.symbol_mut(id).visibility =
            stated_visibility(node).unwrap_or(self.holder.visibility);
        let is_static = has_modifier(node, "static")
            || has_modifier(node, "class")
            || kind.is_callable() && node.has_token("class");
        let flags = Flags::STATIC.when(is_static)
            | Flags::OVERRIDE.when(has_modifier(node, "override"))
            | Flags::BODILESS
                .when(self.holder_kind() == Some(SymbolKind::Interface) && !kind.is_type())
            | Flags::TEST.when(attribute_names(node).any(|name| matches!(name, "Test" | "Suite")));
        self.facts.flag(id, flags);
        id
    }

    pub fn type_declaration(&mut self, node: Node<'_>) {
        if node.has_token("extension") {
            return self.extension(node);
        }
        let Some(name) = node.child(Kind::TypeIdentifier) else { return };
        let kind = match () {
            () if node.is(Kind::ProtocolDeclaration) => SymbolKind::Interface,
            () if node.has_token("struct") => SymbolKind::Struct,
            () if node.has_token("enum") => SymbolKind::Enum,
            () => SymbolKind::Class,
        };
        let id =
            self.define(node, unquoted(name), kind, node.extent(name, node.field(Field::Body)));
        self.facts.flag(id, Flags::IMPLICIT.when(attribute_names(node).any(|name| name == "main")));
        let own = self.facts.symbol(id).visibility;
        self.inside(id, |this| {
            this.type_body(
                id,
                node,
                if kind == SymbolKind::Interface { own } else { Visibility::Internal },
            );
        });
    }

    fn extension(&mut self, node: Node<'_>) {
        let Some(extended) = type_in(node) else { return };
        let anchor = extended.children_of(Kind::TypeIdentifier).last().unwrap_or(extended);
        let name = match extended.kind() {
            Kind::ArrayType => "Array",
            Kind::DictionaryType => "Dictionary",
            Kind::OptionalType => "Optional",
            _ => unquoted(anchor),
        };
        let extent = node.extent(anchor, node.field(Field::Body));
        let id = self.facts.define(FrameId::NONE, name, SymbolKind::Extension, extent);
        self.inside(id, |this| {
            let target = this.of_type(extended);
            this.facts.set_value(id, target);
            this.type_body(id, node, stated_visibility(node).unwrap_or(Visibility::Internal));
        });
    }

    fn type_body(&mut self, id: SymbolId, node: Node<'_>, visibility: Visibility) {
        let members = node.children_in(Field::Body);
        let wrapped = members
            .clone()
            .filter(|&member| {
                member.is(Kind::PropertyDeclaration) && attribute_names(member).any(is_capitalized)
            })
            .filter_map(|member| Some(unquoted(member.child(Kind::Pattern)?).to_owned()));
        self.attributes(node);
        let holder = Holder { id, visibility, wrapped: wrapped.collect(), stored: Vec::new() };
        let outer = std::mem::replace(&mut self.holder, holder);
        self.define_generics(id, node);
        let raw = self.bases(id, node);
        self.facts.frame = self.facts.members_of(id);
        self.bound_generics(id, node);
        if let Some(raw) = raw {
            let alias = self.generated(node, "RawValue", SymbolKind::TypeAlias);
            self.facts.set_value(alias, raw);
        }
        self.values(members.clone());
        let stored = std::mem::replace(&mut self.holder, outer).stored;
        if node.has_token("struct")
            && !members.clone().any(|member| member.is(Kind::InitDeclaration))
        {
            let memberwise = self.generated(node, INITIALIZER, SymbolKind::Constructor);
            self.facts.set_parameters(memberwise, &stored);
        }
    }

    /// Runs `read` inside a member. Its block is what tells a bare name in a static one that `self` is a type,
    /// so it is given a symbol, without which it would not be kept.
    pub fn inside_member<T>(
        &mut self,
        id: SymbolId,
        node: Node<'_>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.inside(id, |this| {
            if this.facts.symbol(id).is(Flags::STATIC) {
                this.generated(node, "", SymbolKind::Variable);
            }
            read(this)
        })
    }

    /// A member that the compiler writes.
    fn generated(&mut self, at: Node<'_>, name: &str, kind: SymbolKind) -> SymbolId {
        let id = self.facts.define(self.facts.frame, name, kind, Extent::at(at.position()));
        self.facts.flag(id, Flags::HIDDEN);
        id
    }

    /// Reads the supertypes, and returns the type of an enumeration's raw values.
    fn bases(&mut self, id: SymbolId, node: Node<'_>) -> Option<ExprId> {
        let (mut bases, mut raw) = (Vec::new(), None);
        let listed = node.children_of(Kind::InheritanceSpecifier).filter_map(type_in);
        for written in listed.filter(|written| {
            !written.is(Kind::SuppressedConstraint) && !MARKERS.contains(&written.text())
        }) {
            let base = self.of_type(written);
            if node.has_token("enum") && RAW_TYPES.contains(&written.text()) {
                raw = Some(base);
                bases.push(self.facts.builtin("RawRepresentable", &[]));
            } else {
                self.facts.set_role(base, Role::Inherit);
                bases.push(base);
            }
        }
        self.facts.set_bases(id, &bases);
        raw
    }

    /// Defines the generic parameters of `owner`. A `where` clause that narrows one of an outer declaration, or
    /// `Self`, gives `owner` a refinement: a parameter of that name with [`REFINEMENT`].
    pub fn define_generics(&mut self, owner: SymbolId, node: Node<'_>) {
        let own = node
            .children_of(Kind::TypeParameters)
            .flat_map(|list| list.children_of(Kind::TypeParameter));
        let mut names: Vec<_> = own
            .filter_map(|each| each.descendants().find(|part| part.is(Kind::TypeIdentifier)))
            .collect();
        let own_count = names.len();
        if !self.facts.symbol(owner).kind.is_type() {
            for &subject in
                constraints(node).iter().filter_map(|constraint| constraint.subject.first())
            {
                if names.iter().all(|name| name.text() != subject.text()) {
                    names.push(subject);
                }
            }
        }
        for &refinement in &self.facts.define_type_parameters(owner, names.into_iter())[own_count..]
        {
            self.facts.flag(refinement, REFINEMENT);
        }
    }

    /// Gives the generic parameters their bounds. `T.Element == Int` is the bound `Element = Int` of `T`.
    pub fn bound_generics(&mut self, owner: SymbolId, node: Node<'_>) {
        let own = node
            .children_of(Kind::TypeParameters)
            .flat_map(|list| list.children_of(Kind::TypeParameter));
        let inline = own.map(|parameter| Constraint {
            subject: parameter
                .descendants()
                .filter(|part| part.is(Kind::TypeIdentifier))
                .take(1)
                .collect(),
            bound: parameter.children().skip(1).last(),
            is_equality: false,
        });
        for Constraint { subject, .. } in constraints(node) {
            subject.into_iter().fold(None, |outer, name| {
                let is_self = name.text() == "Self";
                Some(if is_self {
                    self.own_type()
                } else {
                    self.refer(outer, name, Space::Type, Role::Type)
                })
            });
        }
        for Constraint { subject, bound, is_equality } in inline.chain(constraints(node)) {
            let (Some(first), Some(bound)) = (subject.first(), bound) else { continue };
            let (name, bound) = (self.facts.intern(first.text()), self.of_type(bound));
            let mut parameters =
                self.facts.symbol(owner).type_parameters.range().map(SymbolId::from);
            let Some(parameter) = parameters.find(|&each| self.facts.symbol(each).name == name)
            else {
                continue;
            };
            let added = match subject[1..] {
                [] if is_equality => {
                    self.facts.set_value(parameter, bound);
                    bound
                }
                [] => bound,
                [associated] => self.facts.named(associated.text(), bound),
                _ => continue,
            };
            let bounds = [self.facts.items(self.facts.symbol(parameter).bases), &[added]].concat();
            self.facts.set_bases(parameter, &bounds);
        }
    }

    /// A type alias, or an associated type.
    pub fn alias(&mut self, node: Node<'_>) {
        let Some(name) = node.child(Kind::TypeIdentifier) else { return };
        let id = self.define(node, unquoted(name), SymbolKind::TypeAlias, node.extent(name, None));
        let parts: Vec<_> = node.parts().collect();
        self.inside(id, |this| {
            this.define_generics(id, node);
            this.bound_generics(id, node);
            let written = parts
                .iter()
                .copied()
                .skip_while(|&part| !is_token(part, "="))
                .find(|&part| is_type(part));
            let value = this.of_type(written);
            if node.is(Kind::TypealiasDeclaration) {
                return this.facts.set_value(id, value);
            }
            this.facts.flag(id, Flags::BODILESS);
            let bound = this.of_type(after(&parts, ":"));
            this.facts.set_bases(id, bound.known().as_slice());
        });
    }
}
