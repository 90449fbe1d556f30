//! Blocks: what their parameters get, what `self` is inside them, and the classes that they make.

use super::calls::Call;
use super::*;
use crate::facts::{Expr, Flags, SymbolKind};
use crate::lang::common::extractor::Flow;
use crate::lang::ruby::rules::{members, standard};

/// Each makes a class of tests that inherits from the one around it.
const EXAMPLE_GROUPS: &str =
    "describe context feature shared_examples shared_examples_for shared_context
    it_behaves_like fdescribe xdescribe fcontext xcontext";

/// In the body of a class, their blocks run on its objects.
const RUN_ON_OBJECTS: &str =
    "it its specify example scenario should setup teardown before after around validate
    rescue_from define_method";

/// Blocks that use `it` or `_1` are short, so only so many nodes are searched for them.
const MAX_NUMBERED_SEARCH: usize = 64;

impl Call<'_> {
    /// For a call that [`Extract::class_maker`] accepts.
    pub fn made_kind(self) -> SymbolKind {
        if self.maker() == "Module" { SymbolKind::Module } else { SymbolKind::Class }
    }

    fn maker(&self) -> &str {
        self.receiver.map_or("", |receiver| receiver.text().trim_start_matches(':'))
    }

    /// Whether it registers code that runs before, after or around something.
    pub fn is_callback(self) -> bool {
        let name =
            ["skip_", "prepend_", "append_"].iter().find_map(|start| self.name.strip_prefix(start));
        ["before_", "after_", "around_"]
            .iter()
            .any(|start| name.unwrap_or(self.name).starts_with(start))
    }
}

impl Extract<'_> {
    pub fn class_maker<'t>(&self, node: Node<'t>) -> Option<Call<'t>> {
        let call = node.is(Kind::Call).then(|| Call::new(node))?;
        matches!(
            (call.maker(), call.name),
            ("Class" | "Module" | "Struct", "new") | ("Data", "define")
        )
        .then_some(call)
    }

    /// Reads the call that makes the class `id`, and returns that class.
    pub fn made_class(&mut self, id: SymbolId, maker: Call<'_>) -> ExprId {
        if maker.maker() == "Module" {
            self.facts.symbol_mut(id).kind = SymbolKind::Module;
        }
        self.take_made_members(id, maker);
        if let Some(block) = maker.block() {
            self.class_block(block, id);
        }
        self.facts.add(Expr::Symbol(id))
    }

    /// Gives `id` the superclass and the attributes that the arguments of `maker` ask for.
    pub fn take_made_members(&mut self, id: SymbolId, maker: Call<'_>) {
        if matches!(maker.maker(), "Class" | "Module") {
            return maker.arguments().for_each(|base| self.inherit(id, Relation::Superclass, base));
        }
        let record = self.core_class(maker.maker());
        self.relate(id, Relation::Superclass, record);
        self.values(maker.arguments());
        self.in_frame(Routine::new(self.routine.nesting, id, ExprId::UNKNOWN), |this| {
            for name in maker.words().filter(|name| !calls::is_constant(name.text)) {
                this.define_attribute(maker, name, Side::Instance, maker.maker() == "Struct");
            }
        });
    }

    /// Reads a block as more of the body of `owner`.
    fn class_block(&mut self, block: Node<'_>, owner: SymbolId) -> ExprId {
        let routine = Routine::new(self.routine.nesting, owner, self.this_of(owner, Side::Class));
        self.block(block, routine, ExprId::UNKNOWN)
    }

    /// Reads the block of a call, and returns what it gives.
    pub fn block_of(
        &mut self,
        call: Call<'_>,
        block: Node<'_>,
        object: ExprId,
        callee: ExprId,
    ) -> ExprId {
        let owner = self
            .routine
            .owner
            .some()
            .filter(|_| self.routine.method.is_none() && call.is_on_self());
        let is_group = lists(EXAMPLE_GROUPS, call.name) && self.routine.method.is_none();
        let routine = match (call.name, owner) {
            ("class_eval" | "module_eval" | "class_exec" | "module_exec", None) => {
                let part = self.part_for(call, object);
                return self.class_block(block, part);
            }
            ("class_methods", Some(_)) => {
                let part = self.class_methods(call.node.position());
                return self.class_block(block, part);
            }
            _ if is_group
                && call.receiver.is_none_or(|receiver| receiver.text().ends_with("RSpec")) =>
            {
                let group = self.example_group(call);
                return self.class_block(block, group);
            }
            ("instance_eval" | "instance_exec", _) => Routine { this: object, ..self.routine },
            ("included" | "prepended", Some(_)) => {
                Routine { is_for_includer: true, ..self.routine }
            }
            (name, Some(owner)) if lists(RUN_ON_OBJECTS, name) || call.is_callback() => {
                let this = self.this_of(owner, Side::Instance);
                Routine { this, state_on: Side::Instance, ..self.routine }
            }
            (_, Some(_)) => self.frame_of_either_side(),
            _ if self.defines_for_others(block) => {
                let part = self.anonymous_class(call.node);
                self.relate(part, Relation::Superclass, ExprId::UNKNOWN);
                return self.class_block(block, part);
            }
            _ if call.opens_declarations() => {
                Routine { this: self.facts.builtin(frameworks::DECLARATIONS, &[]), ..self.routine }
            }
            (name, _)
                if standard::is_common(name) && name != "new"
                    || matches!(self.facts.expr(self.routine.this), Expr::Inferred(_)) =>
            {
                self.routine
            }
            // Any other method may run its block on some other object.
            _ => Routine { this: self.facts.inferred(self.routine.this), ..self.routine },
        };
        let given = self.facts.operation(Operator::Yielded, &[callee]);
        self.block(block, routine, given)
    }

    /// Outside the body of a class, a block with a `def` is run in some class that is not in sight.
    fn defines_for_others(&self, block: Node<'_>) -> bool {
        (self.routine.method.is_some() || self.routine.owner.some().is_none())
            && block.children_in(Field::Body).any(|statement| statement.is(Kind::Method))
    }

    /// A part of the class that is the receiver of `call`.
    pub fn part_for(&mut self, call: Call<'_>, class: ExprId) -> SymbolId {
        if call.receiver.and_then(constant_name).is_some() {
            return self.reopen(call.node, call.receiver, class);
        }
        let part = self.anonymous_class(call.node);
        self.relate(part, Relation::Superclass, class);
        part
    }

    fn example_group(&mut self, call: Call<'_>) -> SymbolId {
        let group = self.anonymous_class(call.node);
        self.facts.flag(group, Flags::TEST);
        let outer = self
            .routine
            .owner
            .some()
            .map_or(ExprId::UNKNOWN, |outer| self.facts.add(Expr::Symbol(outer)));
        self.relate(group, Relation::Superclass, outer);
        if let Some(class) =
            call.arguments().next().filter(|subject| constant_name(*subject).is_some())
        {
            let (value, extent) = (self.value(class), class.extent(class, None));
            let id = self.define_member(
                Some(group),
                "described_class",
                SymbolKind::Method,
                Side::Instance,
                extent,
            );
            self.facts.infer_value(id, value);
            self.facts.flag(id, Flags::HIDDEN | members::ON_BOTH_SIDES);
        }
        group
    }

    /// A block that the body of a class hands to a macro may be run on the class or on its objects.
    fn frame_of_either_side(&mut self) -> Routine {
        let sides =
            [Side::Class, Side::Instance].map(|side| self.this_of(self.routine.owner, side));
        let this = self.facts.both(&sides);
        if self.routine.state_on == Side::Class {
            Routine { this: self.facts.inferred(this), ..self.routine }
        } else {
            self.routine
        }
    }

    pub fn lambda(&mut self, node: Node<'_>) {
        let is_in_class_body = self.routine.method.is_none() && self.routine.owner.some().is_some();
        let routine = if is_in_class_body { self.frame_of_either_side() } else { self.routine };
        // A `return` leaves only the lambda.
        let outer = std::mem::take(&mut self.results.returned);
        self.block(node, routine, ExprId::UNKNOWN);
        self.results.returned = outer;
    }

    pub fn block(&mut self, node: Node<'_>, routine: Routine, given: ExprId) -> ExprId {
        let mut result = ExprId::UNKNOWN;
        self.maybe(|this| {
            this.in_block(|this| {
                let parameters = node.field(Field::Parameters);
                this.parameters(parameters, given);
                let body = node.field(Field::Body);
                let statements =
                    body.into_iter().flat_map(Node::descendants).take(MAX_NUMBERED_SEARCH);
                let is_numbered = |name: &Node<'_>| {
                    name.is(Kind::Identifier) && matches!(name.text(), "_1" | "it")
                };
                if let Some(name) =
                    statements.take_while(|_| parameters.is_none()).find(is_numbered)
                    && this.local(name.text()).is_none()
                {
                    let first = this.facts.nth(given, 0);
                    this.facts.declare(name.text(), ExprId::UNKNOWN, first);
                }
                result = this.in_frame(routine, |this| this.value(body));
            });
            Flow::Continues
        });
        result
    }
}
