//! Assignments, some of which are JavaScript's way to declare a member.

use super::functions::Context;
use super::objects::{Data, Holder, prototype_owner};
use super::variables::Binder;
use super::*;
use crate::facts::{Expr, Flags, Role};
use crate::lang::common::extractor::Extractor;

impl Extract<'_> {
    pub fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (Some(left), Some(right)) = (node.field(Field::Left), node.field(Field::Right)) else {
            return self.walk(node);
        };
        // The grammar takes a declaration with `using` for an assignment.
        if node.has_token("using") {
            let value = self.value(right);
            self.bind(Some(left), value, Binder::local(self.facts.frame));
            return ExprId::UNKNOWN;
        }

        if !matches!(node.operator(), "=" | "??=" | "||=" | "&&=") {
            self.value(right);
            self.write(left);
            return ExprId::UNKNOWN;
        }
        if left.is(Kind::MemberExpression) {
            return self.declaring_assignment(node, left, right).unwrap_or_else(|| {
                let member = self.plain_member(left);
                self.facts.set_role(member, Role::Write);
                let value = self.value_as(right, member);
                self.forget_narrowing(left, member);
                // The member's reference must not become that of a call around the assignment.
                self.facts.inferred(value)
            });
        }
        let name = self.facts.intern(if left.is(Kind::Identifier) { left.text() } else { "" });
        let expected = self.facts.local(name).unwrap_or(ExprId::UNKNOWN);
        let value = self.value_as(right, expected);
        if !self.is_exports_object(left) || left.text() != "exports" {
            self.bind(Some(left), value, Binder::Assignment);
        }
        value
    }

    /// Reads the target of an assignment whose value says nothing new about it.
    pub fn write(&mut self, target: Node<'_>) {
        let written = self.value(target);
        self.facts.set_role(written, Role::Write);
    }

    /// `None` if the assignment declares nothing.
    fn declaring_assignment(
        &mut self,
        node: Node<'_>,
        left: Node<'_>,
        right: Node<'_>,
    ) -> Option<ExprId> {
        let (object, name) = left.field(Field::Object).zip(left.field(Field::Property))?;
        let naming = |frame| Naming { name, frame, lead: node, whole: node };
        if self.is_exports_object(left) {
            return Some(self.export_whole(naming(EXPORTS), right));
        }
        if object.is(Kind::This) {
            return self.assign_field(naming(FrameId::NONE), left, right);
        }
        let is_function = is_function(without_parentheses(right));
        if name.text() == "prototype" {
            return self.assign_prototype(left, right);
        }
        let Some(holder) = self.holder_of(object) else {
            // A function that is put on something of another file is still a definition of this one.
            let is_definition = prototype_owner(object).is_some()
                || matches!(object.text(), "proto" | "prototype")
                || self.routine.frame == FrameId::FILE && is_path(object);
            if !(is_function && is_definition && self.typing == Typing::Documented) {
                return None;
            }
            let this = Receiver::of(self.value(object));
            let holder = Holder { frame: FrameId::NONE, this, data: Data::Members };
            return Some(self.add_member(naming(FrameId::NONE), right, holder, ExprId::UNKNOWN));
        };
        let is_variable = holder.frame != EXPORTS && holder.this.owner.some().is_none();
        if name.text() == "constructor" || is_variable && !is_function || is_placeholder(right) {
            return None;
        }
        if !is_function && self.facts.binds(holder.frame, name.text()) {
            return None;
        }
        self.value(object);
        let value = self.add_member(naming(holder.frame), right, holder, ExprId::UNKNOWN);
        if holder.frame == EXPORTS {
            self.attach_to_whole_export(name, node);
        }
        Some(value)
    }

    /// What an assignment to a member of `object` adds that member to.
    pub fn holder_of(&mut self, object: Node<'_>) -> Option<Holder> {
        if self.is_exports_object(object) {
            return Some(Holder {
                frame: EXPORTS,
                this: Receiver::of(self.own_exports()),
                data: Data::Members,
            });
        }
        let named = prototype_owner(object).unwrap_or(object);
        let id =
            self.visible_symbol(Some(named).filter(|name| name.is(Kind::Identifier))?.text())?;
        let symbol = *self.facts.symbol(id);
        // Only code beside a declaration adds to it. Later, at run time, an assignment just overwrites.
        let is_beside = symbol.frame == self.facts.frame
            || symbol.frame == self.routine.frame
            || named != object;
        let this = match (symbol.kind, self.typing) {
            _ if !is_beside => return None,
            (SymbolKind::Function, _) | (SymbolKind::Class, Typing::Documented) => {
                self.receiver_inside(id, named == object)
            }
            (SymbolKind::Constant | SymbolKind::Variable, Typing::Documented)
                if named == object
                    && !matches!(self.facts.expr(symbol.value), Expr::Construct { .. }) =>
            {
                Receiver::of(self.facts.add(Expr::Symbol(id)))
            }
            _ => return None,
        };
        Some(Holder { frame: self.facts.members_of(id), this, data: Data::Members })
    }

    /// `A.prototype = {…}`, `= Object.create(B.prototype)` or `= new B()`.
    fn assign_prototype(&mut self, left: Node<'_>, right: Node<'_>) -> Option<ExprId> {
        let holder = self.holder_of(left).filter(|_| self.typing == Typing::Documented)?;
        let base = match right.kind() {
            Kind::Object => {
                self.value(left);
                self.fill(right, holder);
                return Some(holder.this.value);
            }
            Kind::NewExpression => right.field(Field::Constructor),
            _ if right.field(Field::Function)?.text() == "Object.create" => {
                right.children_in(Field::Arguments).next()
            }
            _ => None,
        };
        // The whole statement is read first, so that each reference keeps its role.
        self.value(left);
        let value = self.value(right);
        if let Some((heir, base)) = holder.this.owner.some().zip(base) {
            self.inherit(heir, base);
        }
        Some(value)
    }

    /// In JavaScript, the first `this.name = …` of a class declares the field.
    fn assign_field(
        &mut self,
        naming: Naming<'_>,
        left: Node<'_>,
        right: Node<'_>,
    ) -> Option<ExprId> {
        let this = self.routine.this;
        let frame =
            self.facts.members_of(this.owner.some().filter(|_| self.typing == Typing::Documented)?);
        let naming = Naming { frame, ..naming };
        let flags = Flags::ASSIGNED | Flags::STATIC.when(this.is_static);
        let (earlier, function) =
            (self.facts.defined_in(frame, naming.name.text()), without_parentheses(right));
        if earlier.is_none() && is_function(function) {
            let id = self.define(naming, SymbolKind::Method, function.field(Field::Body));
            self.facts.flag(id, flags);
            return Some(self.function(
                function,
                id,
                Context { expected: ExprId::UNKNOWN, this, lead: naming.lead },
            ));
        }
        let declared = self.documented(&self.doc_of(naming.lead), "type");
        let member = self.plain_member(left);
        self.facts.set_role(member, Role::Write);
        let field = earlier.unwrap_or_else(|| self.define(naming, SymbolKind::Field, Some(right)));
        let value = self.value_as(right, declared);
        self.forget_narrowing(left, member);
        if earlier.is_none() {
            self.facts.flag(field, flags);
            self.facts.set_declared_or_inferred(field, declared, value);
        } else if self.facts.symbol(field).kind == SymbolKind::Field {
            self.facts.widen(field, value);
        }
        Some(self.facts.inferred(value))
    }
}

/// Whether it is `void 0` or a chain that ends in it, with which compilers announce their exports.
fn is_placeholder(mut value: Node<'_>) -> bool {
    while let Some(right) =
        value.field(Field::Right).filter(|_| value.is(Kind::AssignmentExpression))
    {
        value = right;
    }
    value.is(Kind::UnaryExpression) && value.operator() == "void"
}
