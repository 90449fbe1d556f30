//! Declarations of functions and variables, and their linkage.

use super::definitions::Templates;
use super::draft::PLACEHOLDER;
use super::types::{bare, declared, has_word, is_tagged, segments};
use super::*;
use crate::facts::{Extent, Flags, FrameId, FrameKind, SymbolKind};
use crate::lang::common::extractor::Extractor;
use crate::lang::common::namespaces;

impl Extract<'_> {
    pub fn declaration<'t>(
        &mut self,
        node: Node<'t>,
        templates: Templates<'_, 't>,
        is_friend: bool,
    ) {
        let tagged = node.field(Field::Type).filter(|&written| is_tagged(written));
        let body = tagged.and_then(|tagged| tagged.field(Field::Body));
        if node.field(Field::Declarator).is_none() {
            match (tagged, body) {
                // The members of a structure that has no name are those of the one around it.
                (Some(tagged), Some(body))
                    if tagged.field(Field::Name).is_none() && !tagged.is(Kind::EnumSpecifier) =>
                {
                    self.items(body)
                }
                (Some(tagged), _) => self.lone_type(tagged, templates),
                _ => _ = self.walk(node),
            }
            return;
        }
        let mut base = body.map(|_| self.base_type(node));
        for declarator in node.fields(Field::Declarator) {
            let found = declared(Some(declarator));
            let Some(name) = found.name else {
                self.walk(node);
                return;
            };
            if self.in_body && !node.is(Kind::FunctionDefinition) {
                let base = *base.get_or_insert_with(|| self.base_type(node));
                self.local(node, declarator, base);
            } else if is_friend
                && (name.is(Kind::QualifiedIdentifier) || name.is(Kind::TemplateFunction))
            {
                self.in_block(|this| {
                    this.template_parameters(SymbolId::NONE, templates);
                    let base = this.base_type(node);
                    this.wrapped(base, Some(declarator), None);
                    this.value(name);
                });
            } else {
                let first = templates.first().copied().unwrap_or(node);
                self.out_of_line(node, name, templates, |this, templates| {
                    let site =
                        functions::Site { node, first, declarator, name, templates, is_friend };
                    match found.function {
                        Some(function) => this.function(site, function),
                        None => this.variable(site, &mut base),
                    }
                });
            }
        }
        if self.in_class() {
            self.value(node.child(Kind::BitfieldClause));
        }
    }

    fn variable(&mut self, site: functions::Site<'_, '_>, base: &mut Option<ExprId>) {
        let functions::Site { node, declarator, .. } = site;
        let name = segments(site.name).pop().map_or(site.name, bare);
        let initial = declarator.field(Field::Value).or(node.field(Field::DefaultValue));
        let is_constant = has_word(node, "constexpr")
            || has_word(node, "const") && !declarator.text().starts_with('*');
        let is_field =
            self.in_class() && node.is(Kind::FieldDeclaration) && !has_word(node, "static");
        let kind = match () {
            _ if is_constant && !is_field => SymbolKind::Constant,
            _ if self.in_class() => SymbolKind::Field,
            _ => SymbolKind::Variable,
        };
        let text = if name.text() == PLACEHOLDER { "" } else { name.text() };
        let extent = self.extent(node, site.first, name, initial);
        let id = self.define_linked(self.facts.frame, text, kind, extent, node);
        let is_promised = has_word(node, "extern") || self.in_class() && has_word(node, "static");
        self.facts.flag(id, Flags::BODILESS.when(is_promised && initial.is_none()));
        self.inside(id, |this| {
            this.template_parameters(id, site.templates);
            let base = *base.get_or_insert_with(|| this.base_type(node));
            let declared = this.wrapped(base, Some(declarator), None);
            let value = this.initialise(declared, initial);
            let declared = if has_word(node, "mutable") {
                this.facts.operation(Operator::Mutable, &[declared])
            } else {
                declared
            };
            this.facts.set_declared_or_inferred(id, declared, value);
            this.loose_names_before(Some(declarator.end_position()));
        });
    }

    /// Defines a function or a variable, which other files can link to unless it is `static`.
    pub fn define_linked(
        &mut self,
        frame: FrameId,
        name: &str,
        kind: SymbolKind,
        extent: Extent,
        node: Node<'_>,
    ) -> SymbolId {
        let is_member = self.facts.frame_at(frame).kind == FrameKind::Members;
        // A definition need not repeat the `static` of its prototype.
        let earlier = self.facts.defined_in(frame, name).map(|earlier| *self.facts.symbol(earlier));
        let was_static = !self.is_cpp
            && earlier.is_some_and(|earlier| {
                earlier.kind == kind && earlier.visibility == Visibility::Private
            });
        let is_static = has_word(node, "static");
        let id = self.facts.define(frame, name, kind, extent);
        if is_member {
            self.facts.symbol_mut(id).visibility = self.access;
            self.facts.flag(id, Flags::STATIC.when(is_static));
        } else if is_static || was_static || self.is_unnamed_namespace {
            self.facts.symbol_mut(id).visibility = Visibility::Private;
        } else if name != "main" {
            namespaces::publish(self.facts, id);
        }
        id
    }
}
