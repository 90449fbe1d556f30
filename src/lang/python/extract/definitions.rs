//! Classes, functions and their parameters.

use super::statements::Assigned;
use super::*;
use crate::facts::{Expr, Flags, FrameKind, Parameter, Role, Space, SymbolKind, Visibility};
use crate::lang::common::extractor::Extractor;
use crate::lang::common::narrowing::Narrowing;

/// What the well-known decorators of a function say about it.
#[derive(Default)]
struct Decorated {
    is_property: bool,
    is_static: bool,
    is_class_method: bool,
    is_context_manager: bool,
    flags: Flags,
}

impl Decorated {
    fn new(outer: Node<'_>) -> Self {
        let mut decorated = Self::default();
        for decorator in outer.children_of(Kind::Decorator) {
            let name = last_name(decorator);
            match name {
                "fixture" if decorator.text().replace(' ', "").contains("autouse=True") => {
                    decorated.flags |= Flags::PROVIDER | Flags::IMPLICIT
                }
                "setter" | "getter" | "deleter" => decorated.is_property = true,
                _ if name.ends_with("property") => decorated.is_property = true,
                "staticmethod" => decorated.is_static = true,
                "classmethod" => decorated.is_class_method = true,
                "contextmanager" | "asynccontextmanager" => decorated.is_context_manager = true,
                "overload" => decorated.flags |= Flags::BODILESS,
                "override" => decorated.flags |= Flags::OVERRIDE,
                "fixture" => decorated.flags |= Flags::PROVIDER,
                _ => {}
            }
        }
        decorated
    }
}

/// A parameter whose annotation and default were read in the scope around its function.
struct Declared<'t> {
    name: Node<'t>,
    is_annotated: bool,
    annotation: ExprId,
    default: ExprId,
    flags: Flags,
}

pub fn visibility(name: &str) -> Visibility {
    if name.starts_with('_') && !is_special(name) {
        Visibility::Private
    } else {
        Visibility::Public
    }
}

fn is_special(name: &str) -> bool {
    name.starts_with("__") && name.ends_with("__")
}

impl Extract<'_> {
    /// `outer` is the definition with its decorators.
    pub fn definition(&mut self, outer: Node<'_>, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            self.walk(node);
            return;
        };
        let decorated = Decorated::new(outer);
        let in_class = self.facts.frame_at(self.routine.frame).kind == FrameKind::Members;
        let kind = match name.text() {
            _ if node.is(Kind::ClassDefinition) => SymbolKind::Class,
            _ if !in_class => SymbolKind::Function,
            _ if decorated.is_property => SymbolKind::Property,
            "__init__" => SymbolKind::Constructor,
            _ => SymbolKind::Method,
        };
        let id = self.facts.define(
            self.routine.frame,
            name.text(),
            kind,
            outer.extent(name, node.field(Field::Body)),
        );
        self.facts.symbol_mut(id).visibility = visibility(name.text());
        self.facts.flag(
            id,
            Flags::BODILESS.when(self.is_stub) | Flags::IMPLICIT.when(is_special(name.text())),
        );
        self.inside(id, |this| {
            let mut is_handler = false;
            for decorator in outer.children_of(Kind::Decorator) {
                let value = this.value(decorator.first());
                this.facts.set_role(value, Role::Decorate);
                is_handler |=
                    decorator.first().is_some_and(|call| this.register_decorator(call, value, id));
            }
            this.injected_parameters(node, is_handler);
            // Inside a class, the names of its body are visible to a member's header but not to its body.
            let header = this.facts.frame;
            let around = this.outside_classes(this.routine.frame);
            let body = this.facts.new_frame(FrameKind::Block, around, id);
            this.type_parameters(id, node.field(Field::TypeParameters), body);
            this.facts.frame = header;
            if kind == SymbolKind::Class {
                this.class(id, node, body)
            } else {
                this.function(id, node, &decorated, body)
            }
        });
    }

    pub fn outside_classes(&self, frame: FrameId) -> FrameId {
        let found = self.facts.frame_at(frame);
        if found.kind == FrameKind::Members { found.parent } else { frame }
    }

    /// Defines `[T: Bound]` in the current scope, and makes the same names visible in `body`.
    fn type_parameters(&mut self, owner: SymbolId, list: Option<Node<'_>>, body: FrameId) {
        let Some(list) = list else { return };
        let name_of =
            |parameter| Node::descendants(parameter).find(|part| part.is(Kind::Identifier));
        let defined = self.facts.define_type_parameters(owner, list.children().filter_map(name_of));
        for (id, parameter) in defined.into_iter().zip(list.children()) {
            let bound = parameter
                .child(Kind::ConstrainedType)
                .and_then(Node::last)
                .map(|bound| self.annotation(bound));
            self.facts.set_bases(id, bound.as_slice());
            let with_default = parameter.first().filter(|it| it.has_token("="));
            self.annotation(with_default.and_then(Node::last));
            let (symbol, name) = (
                self.facts.add(Expr::Symbol(id)),
                self.facts.text(self.facts.symbol(id).name).to_owned(),
            );
            self.facts.declare_in(body, &name, symbol, ExprId::UNKNOWN);
        }
    }

    pub fn type_alias(&mut self, node: Node<'_>) {
        let Some(left) = node.field(Field::Left).and_then(Node::first) else { return };
        let name = left.child(Kind::Identifier).unwrap_or(left);
        let id = self.facts.define(
            self.routine.frame,
            name.text(),
            SymbolKind::TypeAlias,
            node.extent(name, None),
        );
        self.inside(id, |this| {
            let unused = this.facts.new_frame(FrameKind::Block, this.facts.frame, id);
            this.type_parameters(id, left.child(Kind::TypeParameter), unused);
            let value = this.annotation(node.field(Field::Right));
            this.facts.set_value(id, value);
        });
    }

    /// Reads `T = TypeVar("T", bound=Base)`, and says whether the assignment was one.
    pub fn type_variable(
        &mut self,
        statement: Node<'_>,
        target: Node<'_>,
        right: Option<Node<'_>>,
    ) -> bool {
        let call = right.filter(|right| right.is(Kind::Call) && last_name(*right) == "TypeVar");
        let Some(call) = call.filter(|_| target.is(Kind::Identifier) && !self.routine.is_function)
        else {
            return false;
        };
        let id = self.define_variable(
            self.routine.frame,
            target,
            SymbolKind::Variable,
            Assigned::new(statement, ExprId::UNKNOWN),
        );
        let bounds =
            call.children_in(Field::Arguments).skip(1).filter_map(|argument| {
                match argument.field(Field::Name).map(Node::text) {
                    Some("bound") => argument.field(Field::Value),
                    Some(_) => None,
                    None => Some(argument),
                }
            });
        let bounds: Vec<_> = bounds.map(|bound| self.annotation(bound)).collect();
        self.facts.set_bases(id, &bounds);
        let symbol = self.facts.add(Expr::Symbol(id));
        let variable = self.facts.operation(Operator::TypeVariable, &[symbol]);
        self.facts.set_value(id, variable);
        self.facts.symbol_mut(id).flags = Flags::NONE;
        true
    }

    fn class(&mut self, id: SymbolId, node: Node<'_>, around: FrameId) {
        let mut bases = Vec::new();
        for base in node.children_in(Field::Superclasses) {
            if matches!(base.kind(), Kind::KeywordArgument | Kind::DictionarySplat) {
                self.value(base);
            } else if base.is(Kind::Call) {
                bases.push(self.made_base(base));
            } else {
                bases.push(self.annotation(base));
                self.facts.set_role(bases[bases.len() - 1], Role::Inherit);
            }
        }
        self.facts.set_bases(id, &bases);
        self.facts.frame = around;
        self.facts.frame = self.facts.members_of(id);
        let outer = (
            std::mem::replace(&mut self.routine, Routine::new(self.facts.frame)),
            std::mem::replace(&mut self.class, id),
        );
        self.block(node.field(Field::Body));
        (self.routine, self.class) = outer;
    }

    fn made_base(&mut self, call: Node<'_>) -> ExprId {
        let mut operands = vec![self.value(call)];
        if let Expr::Call { callee, arguments } = self.facts.expr(operands[0]) {
            if let Expr::Member { of, .. } = self.facts.expr(callee) {
                operands.push(of);
            }
            operands.extend(self.facts.items(arguments));
        }
        self.facts.operation(Operator::MadeBase, &operands)
    }

    fn function(&mut self, id: SymbolId, node: Node<'_>, decorated: &Decorated, body: FrameId) {
        let symbol = *self.facts.symbol(id);
        let name = self.facts.text(symbol.name).to_owned();
        let is_async = node.has_token("async");
        self.facts.flag(
            id,
            decorated.flags
                | Flags::ASYNC.when(is_async)
                | Flags::STATIC.when(decorated.is_static || decorated.is_class_method),
        );
        let mut declared = self.parameters(node.field(Field::Parameters));
        let result = self.annotation(node.field(Field::ReturnType));

        let has_receiver = symbol.kind != SymbolKind::Function && !decorated.is_static;
        let receives_class = decorated.is_class_method
            || matches!(name.as_str(), "__new__" | "__init_subclass__" | "__class_getitem__");
        let takes_fixtures = decorated.flags.has(Flags::PROVIDER) || name.starts_with("test");
        let mut parameters = Vec::new();
        for (index, parameter) in declared.iter_mut().enumerate() {
            let mut held = self.held_by_parameter(parameter);
            if index == 0 && has_receiver && !parameter.flags.has(Flags::REST) {
                let this = self.facts.add(Expr::This(self.class));
                held = if receives_class { self.facts.add(Expr::TypeOf(this)) } else { this };
                parameter.flags |= Flags::RECEIVER;
            } else if takes_fixtures && parameter.flags == Flags::NONE {
                // A fixture that asks for its own name gets the one that it overrides.
                let frame =
                    if parameter.name.text() == name { FrameId::NONE } else { self.routine.frame };
                let provided = self.provided(parameter.name, frame);
                held = held.known().unwrap_or(provided);
            }
            let initial = if parameter.is_annotated {
                ExprId::UNKNOWN
            } else {
                self.unannotated(id, parameter)
            };
            self.facts.declare_in(body, parameter.name.text(), held, initial);
            // The class is never among the arguments, however the method is reached.
            if !(receives_class && parameter.flags.has(Flags::RECEIVER)) {
                parameters.push(Parameter {
                    name: self.facts.intern(parameter.name.text()),
                    value: parameter.annotation,
                    flags: parameter.flags,
                });
            }
        }
        self.facts.set_parameters(id, &parameters);

        let routine = self.in_function(body, |this| _ = this.block(node.field(Field::Body)));
        let is_generator = !routine.yields.is_empty();
        let mut value = result.known().unwrap_or_else(|| {
            self.facts.flag(id, Flags::INFERRED);
            let produced =
                self.facts.either(if is_generator { &routine.yields } else { &routine.returns });
            if is_generator { self.facts.builtin("Iterator", &[produced]) } else { produced }
        });
        if decorated.is_context_manager || is_generator && decorated.flags.has(Flags::PROVIDER) {
            value = self.facts.operation(Operator::Element, &[value]);
        }
        if decorated.is_context_manager {
            value = self.facts.builtin("ContextManager", &[value]);
        } else if is_async && !is_generator && !decorated.flags.has(Flags::PROVIDER) {
            value = self.facts.builtin("Awaitable", &[value]);
        }
        self.facts.set_value(id, value);
    }

    fn in_function(&mut self, body: FrameId, read: impl FnOnce(&mut Self)) -> Routine {
        let outer = std::mem::replace(
            &mut self.routine,
            Routine { is_function: true, ..Routine::new(body) },
        );
        let around = std::mem::replace(&mut self.facts.frame, body);
        read(self);
        self.facts.frame = around;
        std::mem::replace(&mut self.routine, outer)
    }

    fn provided(&mut self, parameter: Node<'_>, frame: FrameId) -> ExprId {
        let name = self.facts.intern(parameter.text());
        let fixture = self.facts.add(Expr::Name { space: Space::Provided, name, frame });
        self.facts.refer_at(parameter, fixture, Role::Implicit);
        let value = self.facts.call(fixture, &[]);
        self.facts.inferred(value)
    }

    fn unannotated(&mut self, function: SymbolId, parameter: &Declared<'_>) -> ExprId {
        let operands = [
            self.facts.literal_text(parameter.name.text()),
            self.facts.add(Expr::Symbol(function)),
        ];
        let passed = self.facts.operation(Operator::Parameter, &operands);
        // A literal default is a placeholder more often than a sample of what callers pass.
        match self.facts.expr(parameter.default) {
            Expr::Name { .. } | Expr::Member { .. } => {
                self.facts.either(&[passed, parameter.default])
            }
            _ => passed,
        }
    }

    fn held_by_parameter(&mut self, parameter: &Declared<'_>) -> ExprId {
        match (parameter.flags.has(Flags::REST), parameter.flags.has(Flags::KEYWORD)) {
            (false, _) => parameter.annotation,
            (true, false) => self.facts.builtin("tuple", &[parameter.annotation]),
            (true, true) => {
                let key = self.facts.builtin("str", &[]);
                self.facts.builtin("dict", &[key, parameter.annotation])
            }
        }
    }

    fn parameters<'t>(&mut self, list: Option<Node<'t>>) -> Vec<Declared<'t>> {
        let (mut declared, mut by_keyword) = (Vec::new(), false);
        for parameter in list.into_iter().flat_map(Node::children) {
            let pattern = match parameter.kind() {
                Kind::DefaultParameter | Kind::TypedDefaultParameter | Kind::TypedParameter => {
                    parameter.first().unwrap_or(parameter)
                }
                _ => parameter,
            };
            let default = parameter.field(Field::Value).map(|default| self.value(default));
            let flags = match pattern.kind() {
                Kind::ListSplatPattern => Flags::REST,
                Kind::DictionarySplatPattern => Flags::REST | Flags::KEYWORD,
                _ => Flags::KEYWORD.when(by_keyword) | Flags::OPTIONAL.when(default.is_some()),
            };
            by_keyword |= matches!(pattern.kind(), Kind::ListSplatPattern | Kind::KeywordSeparator);
            let annotation = self.annotation(parameter.field(Field::Type));
            declared.extend(pattern.descendants().filter(|part| part.is(Kind::Identifier)).map(
                |name| Declared {
                    name,
                    is_annotated: parameter.field(Field::Type).is_some(),
                    annotation,
                    default: default.unwrap_or(ExprId::UNKNOWN),
                    flags,
                },
            ));
        }
        declared
    }

    pub fn lambda(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let declared = self.parameters(node.field(Field::Parameters));
        let body = self.facts.new_frame(
            FrameKind::Block,
            self.outside_classes(self.facts.frame),
            self.facts.within,
        );
        for (index, parameter) in declared.iter().enumerate() {
            let value = self.facts.parameter_of(expected, index);
            self.facts.declare_in(body, parameter.name.text(), ExprId::UNKNOWN, value);
        }
        let mut result = ExprId::UNKNOWN;
        self.in_function(body, |this| result = this.value(node.field(Field::Body)));
        self.facts.function(&vec![ExprId::UNKNOWN; declared.len()], result)
    }

    pub fn comprehension(&mut self, node: Node<'_>, collection: &str) -> ExprId {
        let body = self.facts.new_frame(FrameKind::Block, self.facts.frame, self.facts.within);
        let (fork, mut produced) = (self.facts.fork(), Vec::new());
        self.in_function(body, |this| {
            for clause in node.children().skip(1) {
                if clause.is(Kind::ForInClause) {
                    let sequence =
                        this.values(clause.fields(Field::Right)).pop().unwrap_or(ExprId::UNKNOWN);
                    let element = this.facts.operation(Operator::Element, &[sequence]);
                    this.bind(clause.field(Field::Left), Assigned::new(clause, element));
                } else {
                    this.walk(clause);
                    this.assume(clause.first().filter(|_| clause.is(Kind::IfClause)), true);
                }
            }
            produced = match node.field(Field::Body) {
                Some(pair) if pair.is(Kind::Pair) => this.values(pair.children()),
                element => vec![this.value(element)],
            };
        });
        self.facts.rewind(fork);

        // What `:=` binds lives on in the scope around the comprehension.
        for binding in node.descendants().filter(|it| it.is(Kind::NamedExpression)) {
            self.bind(binding.field(Field::Name), Assigned::new(binding, ExprId::UNKNOWN));
        }
        self.facts.builtin(collection, &produced)
    }
}
