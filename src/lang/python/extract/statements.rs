//! Statements: control flow, imports and assignments.

use super::*;
use crate::facts::{Expr, Flags, FrameKind, Posting, Role, Space, SymbolKind};
use crate::lang::common::extractor::{Branches, Extractor, Flow};
use crate::lang::common::narrowing::Narrowing;
use crate::lang::python::rules::modules;

/// What an assignment gives to its target.
#[derive(Clone, Copy)]
pub struct Assigned<'t> {
    pub statement: Node<'t>,
    pub declared: ExprId,
    pub value: ExprId,
}

impl<'t> Assigned<'t> {
    pub fn new(statement: Node<'t>, value: ExprId) -> Self {
        Self { statement, declared: ExprId::UNKNOWN, value }
    }
}

impl Extract<'_> {
    pub fn block<'t>(&mut self, block: impl Into<Option<Node<'t>>>) -> Flow {
        let mut flow = Flow::Continues;
        for statement in block.into().into_iter().flat_map(Node::children) {
            if self.statement(statement) == Flow::Leaves {
                flow = Flow::Leaves;
            }
        }
        flow
    }

    pub fn statement(&mut self, node: Node<'_>) -> Flow {
        match node.kind() {
            Kind::FunctionDefinition | Kind::ClassDefinition => self.definition(node, node),
            Kind::DecoratedDefinition => {
                self.definition(node, node.field(Field::Definition).unwrap_or(node))
            }
            Kind::TypeAliasStatement => self.type_alias(node),
            Kind::ImportStatement | Kind::ImportFromStatement => self.import(node),
            Kind::FutureImportStatement => {}
            Kind::GlobalStatement | Kind::NonlocalStatement => {
                for name in node.children() {
                    self.routine.outer_names.push(name.text().to_owned());
                    self.value(name);
                }
            }
            Kind::Block => return self.block(node),
            Kind::IfStatement => return self.conditional(node),
            Kind::TryStatement => return self.attempt(node),
            Kind::MatchStatement => self.pattern_match(node),
            Kind::ForStatement | Kind::WhileStatement => self.repeat(node),
            Kind::WithStatement => return self.with(node),
            Kind::AssertStatement => {
                self.walk(node);
                self.assume(node.first(), true);
            }
            Kind::ReturnStatement => {
                let value = node.first().map(|value| self.value(value));
                self.routine.returns.extend(value);
                return Flow::Leaves;
            }
            Kind::RaiseStatement | Kind::BreakStatement | Kind::ContinueStatement => {
                self.walk(node);
                return Flow::Leaves;
            }
            // What the parser could not place may still hold whole statements.
            Kind::Other | Kind::ExpressionStatement | Kind::ElseClause | Kind::FinallyClause => {
                return self.block(node);
            }
            _ => _ = self.value(node),
        }
        Flow::Continues
    }

    fn conditional(&mut self, node: Node<'_>) -> Flow {
        let is_guard =
            |test: Node<'_>| test.text().contains("__name__") && test.text().contains("__main__");
        if self.routine.frame == FrameId::FILE && node.field(Field::Condition).is_some_and(is_guard)
        {
            self.facts.post(Posting::Key, crate::facts::keys::PROGRAM);
        }

        let arms = std::iter::once(node).chain(node.fields(Field::Alternative));
        self.if_chain(arms.map(|arm| (arm.field(Field::Condition), arm)), |this, arm| {
            this.block(arm.field(Field::Consequence).or(arm.field(Field::Body)))
        })
    }

    fn attempt(&mut self, node: Node<'_>) -> Flow {
        let (mut branches, fork) = (Branches::default(), self.facts.fork());
        let body = self.block(node.field(Field::Body));
        let otherwise =
            node.child(Kind::ElseClause).map_or(Flow::Continues, |clause| self.statement(clause));
        branches.end_arm(
            self.facts,
            fork,
            Flow::leaves_if(body == Flow::Leaves || otherwise == Flow::Leaves),
        );
        for handler in node.children_of(Kind::ExceptClause) {
            let fork = self.facts.fork();
            for caught in handler.fields(Field::Value) {
                let (class, alias) = split_alias(caught);
                let class = self.value(class);
                let error = self.facts.instance(class);
                self.bind(alias.or(handler.field(Field::Alias)), Assigned::new(caught, error));
            }
            let flow = self.block(handler.child(Kind::Block));
            branches.end_arm(self.facts, fork, flow);
        }
        let flow = branches.join(self.facts);
        node.child(Kind::FinallyClause)
            .map(|clause| self.statement(clause))
            .filter(|&last| last == Flow::Leaves)
            .unwrap_or(flow)
    }

    fn repeat(&mut self, node: Node<'_>) {
        let sequence = self.value(node.field(Field::Right));
        let condition = node.field(Field::Condition);
        self.value(condition);
        self.maybe(|this| {
            if let Some(target) = node.field(Field::Left) {
                let element = this.facts.operation(Operator::Element, &[sequence]);
                this.bind(Some(target), Assigned::new(target, element));
            }
            this.assume(condition, true);
            this.block(node.field(Field::Body));
            Flow::Continues
        });
        if let Some(clause) = node.field(Field::Alternative) {
            self.maybe(|this| this.statement(clause));
        }
    }

    fn with(&mut self, node: Node<'_>) -> Flow {
        let items = node
            .children_of(Kind::WithClause)
            .flat_map(Node::children)
            .filter_map(|item| item.field(Field::Value));
        for item in items.flat_map(|item| {
            if item.is(Kind::Tuple) || item.is(Kind::ParenthesizedExpression) {
                item.children().collect()
            } else {
                vec![item]
            }
        }) {
            let (manager, alias) = split_alias(item);
            let manager = self.value(manager);
            let entered = self.facts.operation(
                if node.has_token("async") { Operator::AsyncWith } else { Operator::With },
                &[manager],
            );
            self.bind(alias, Assigned::new(item, entered));
        }
        self.block(node.field(Field::Body))
    }

    fn import(&mut self, node: Node<'_>) {
        let from =
            node.field(Field::ModuleName).map(|name| self.facts.module(&without_spaces(name)));
        let frame = self.routine.frame;
        if let Some(module) = from.filter(|_| node.child(Kind::WildcardImport).is_some()) {
            self.facts.import(frame, "", module, node.lines());
        }
        for item in node.fields(Field::Name) {
            let (path, alias) = if item.is(Kind::AliasedImport) {
                (item.field(Field::Name), item.field(Field::Alias))
            } else {
                (Some(item), None)
            };
            let Some((path, first)) = path.and_then(|path| Some((path, path.first()?))) else {
                continue;
            };
            let target = match from {
                Some(module) => {
                    self.facts.refer_to_member(module, first, Space::Value, Role::Import)
                }
                // `import a.b` binds `a`, but `import a.b as c` binds `a.b`.
                None => {
                    self.facts.module(&without_spaces(if alias.is_some() { path } else { first }))
                }
            };
            if from.is_none() && alias.is_none() && path.text() != first.text() {
                let whole = self.facts.module(&without_spaces(path));
                self.facts.load(whole, node.lines());
            }
            if let Some(alias) =
                alias.filter(|alias| from.is_some() && alias.text() != first.text())
            {
                self.facts.refer_at(alias, target, Role::Import);
            }
            self.facts.import(frame, alias.unwrap_or(first).text(), target, node.lines());
        }
    }

    pub fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (target, right) = (node.field(Field::Left), node.field(Field::Right));
        if self.routine.frame == FrameId::FILE
            && target.is_some_and(|target| target.text() == "__all__")
        {
            self.list_exports(right);
        }
        let annotation = node.field(Field::Type);
        if target.is_some_and(|target| self.type_variable(node, target, right)) {
            return ExprId::UNKNOWN;
        }
        let (declared, value) = match annotation.map(last_name) {
            Some("TypeAlias") => (ExprId::UNKNOWN, self.annotation_as_type(right)),
            _ => (self.annotation(annotation), self.value(right)),
        };
        let value = right
            .and_then(plain_string)
            .map_or(value, |text| self.facts.path_literal(value, text.text()));
        if let Some((target, right)) = target.zip(right) {
            self.register_assignment(target, right);
        }
        if node.is(Kind::AugmentedAssignment) {
            let changed = self.value(target);
            if target.is_some_and(|target| {
                target.is(Kind::Attribute) || matches!(self.facts.expr(changed), Expr::Name { .. })
            }) {
                self.facts.set_role(changed, Role::Write);
            }
        } else {
            self.bind(target, Assigned { statement: node, declared, value });
            target
                .zip(right)
                .into_iter()
                .for_each(|(target, right)| self.dependency_alias(target, right));
        }
        value
    }

    /// Records what `from module import *` takes, and that the listed names are used.
    pub fn list_exports(&mut self, listed: Option<Node<'_>>) {
        for part in listed.into_iter().flat_map(Node::descendants) {
            if let Some(name) = plain_string(part) {
                self.facts.setting(modules::EXPORTED, name.text());
                self.facts.refer_to_name(name, Space::Value, Role::Import);
            } else if part.is(Kind::Identifier) {
                self.facts.setting(modules::EXPORTS_COMPUTED, "");
            }
        }
        self.facts.setting(modules::EXPORTED, "");
    }

    pub fn bind(&mut self, target: Option<Node<'_>>, assigned: Assigned<'_>) {
        let Some(target) = target else { return };
        match target.kind() {
            Kind::Identifier => self.bind_name(target, assigned),
            Kind::Attribute => self.bind_attribute(target, assigned),
            Kind::AsPatternTarget if target.first().is_none() => self.bind_name(target, assigned),
            Kind::AsPatternTarget | Kind::ParenthesizedExpression => {
                self.bind(target.first(), assigned)
            }
            Kind::PatternList
            | Kind::TuplePattern
            | Kind::ListPattern
            | Kind::Tuple
            | Kind::List
            | Kind::ExpressionList => {
                let mut counted = true;
                for (index, part) in target.children().enumerate() {
                    let is_rest = matches!(part.kind(), Kind::ListSplatPattern | Kind::ListSplat);
                    counted &= !is_rest;
                    let value = if counted {
                        self.facts.nth(assigned.value, index)
                    } else {
                        ExprId::UNKNOWN
                    };
                    self.bind(
                        if is_rest { part.first() } else { Some(part) },
                        Assigned::new(assigned.statement, value),
                    );
                }
            }
            _ => _ = self.value(target),
        }
    }

    fn bind_name(&mut self, target: Node<'_>, assigned: Assigned<'_>) {
        let (name, frame) = (target.text(), self.routine.frame);
        let is_outer = self.routine.outer_names.iter().any(|outer| outer == name);
        if is_outer || self.facts.binds(frame, name) {
            if self.facts.assign(name, assigned.value) {
                return;
            }
            self.facts.refer_to_name(target, Space::Value, Role::Write);
            self.assigned_globals.extend(is_outer.then(|| name.to_owned()));
            let redefined =
                self.facts.defined_in(if is_outer { FrameId::FILE } else { frame }, name);
            if let Some(symbol) =
                redefined.filter(|&symbol| !self.facts.symbol(symbol).kind.is_callable())
            {
                self.facts.widen(symbol, assigned.value);
            }
        } else if !self.routine.is_function {
            let kind = match self.facts.frame_at(frame).kind {
                FrameKind::Members => SymbolKind::Field,
                _ if name.bytes().any(|byte| byte.is_ascii_uppercase())
                    && !name.bytes().any(|byte| byte.is_ascii_lowercase()) =>
                {
                    SymbolKind::Constant
                }
                _ => SymbolKind::Variable,
            };
            self.define_variable(frame, target, kind, assigned);
        } else if assigned.declared.known().is_some() || !self.facts.has_local(frame, name) {
            self.facts.declare_in(frame, name, assigned.declared, assigned.value);
        } else {
            self.facts.assign(name, assigned.value);
        }
    }

    /// A name that only functions assign is defined by the first `global` that lists it.
    pub fn define_globals(&mut self, root: Node<'_>) {
        if self.assigned_globals.is_empty() {
            return;
        }

        for statement in root.descendants().filter(|it| it.is(Kind::GlobalStatement)) {
            for name in statement.children() {
                let is_assigned = self.assigned_globals.iter().any(|it| it == name.text());
                if is_assigned && !self.facts.binds(FrameId::FILE, name.text()) {
                    let assigned = Assigned::new(statement, ExprId::UNKNOWN);
                    self.define_variable(FrameId::FILE, name, SymbolKind::Variable, assigned);
                }
            }
        }
    }

    /// The first assignment to an attribute of `self` defines it.
    fn bind_attribute(&mut self, target: Node<'_>, assigned: Assigned<'_>) {
        let object = self.value(target.field(Field::Object));
        let Some(name) = target.field(Field::Attribute) else { return };
        let receiver = match self.facts.expr(object) {
            Expr::TypeOf(instance) => self.facts.expr(instance),
            other => other,
        };
        if let Expr::This(class) = receiver {
            let members = self.facts.members_of(class);
            match self.facts.defined_in(members, name.text()) {
                Some(field) if self.facts.symbol(field).kind == SymbolKind::Field => {
                    self.facts.widen(field, assigned.value)
                }
                Some(_) => {}
                None => {
                    let field = self.define_variable(members, name, SymbolKind::Field, assigned);
                    return self.facts.flag(field, Flags::ASSIGNED);
                }
            }
        }
        self.facts.refer_to_member(object, name, Space::Value, Role::Write);
    }

    pub fn define_variable(
        &mut self,
        frame: FrameId,
        name: Node<'_>,
        kind: SymbolKind,
        assigned: Assigned<'_>,
    ) -> SymbolId {
        let is_signal = assigned.statement.field(Field::Right).is_some_and(frameworks::is_signal);
        let id = self.facts.define(
            frame,
            name.text(),
            if is_signal { SymbolKind::Event } else { kind },
            assigned.statement.extent(name, assigned.statement.field(Field::Right)),
        );
        let declared =
            assigned.declared.known().map(|declared| self.facts.noted_as(declared, assigned.value));
        self.facts.set_declared_or_inferred(id, declared.unwrap_or_default(), assigned.value);
        self.facts.symbol_mut(id).visibility = definitions::visibility(name.text());
        self.rest_setting(id, name.text(), assigned.statement.field(Field::Right));
        id
    }

    /// A call of `setup` at the top of a file marks a project's root, as `pyproject.toml` does.
    pub fn note_top_level_call(&mut self, callee: Node<'_>, arguments: Option<Node<'_>>) {
        match callee.text() {
            "setup" | "setuptools.setup" => self.facts.post(Posting::Key, modules::PROJECT),
            "__all__.extend" | "__all__.append" => self.list_exports(arguments),
            _ => {}
        }
    }
}

/// The two sides of `value as target`.
fn split_alias(node: Node<'_>) -> (Option<Node<'_>>, Option<Node<'_>>) {
    if node.is(Kind::AsPattern) {
        (node.first(), node.field(Field::Alias))
    } else {
        (Some(node), None)
    }
}

fn without_spaces(node: Node<'_>) -> String {
    node.text().chars().filter(|&letter| !letter.is_whitespace() && letter != '\\').collect()
}
