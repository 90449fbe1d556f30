//! The steps that every language's extractor takes in the same way.

use super::syntax::{Kinds, Node};
use crate::facts::{
    Abbreviation, Builder, Expr, ExprId, Flags, OperatorId, Outcome, Parameter, Role, Space,
    SymbolId, SymbolKind,
};

/// Each callback repeats the other arguments of its call, so only the first few get their types.
const MAX_CALLBACKS: usize = 8;

/// The first few branches of a `switch` or exits of a lambda show its type.
const MAX_BRANCHES: usize = 8;

const SAMPLED_ITEMS: usize = 4;

/// A longer string is prose, never the name of a member or an overload's selector.
pub const MAX_LITERAL_BYTES: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Invocation {
    Call,
    Construct,
}

/// Whether control can reach the end of a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Continues,
    Leaves,
}

impl Flow {
    pub fn leaves_if(condition: bool) -> Self {
        if condition { Self::Leaves } else { Self::Continues }
    }
}

/// The arms of a conditional that have been read so far.
#[derive(Default)]
pub struct Branches(Vec<Outcome>);

impl Branches {
    /// Ends the arm that began at `fork`.
    pub fn end_arm(&mut self, facts: &mut Builder, fork: usize, flow: Flow) {
        let outcome = facts.rewind(fork);
        if flow == Flow::Continues {
            self.0.push(outcome);
        }
    }

    /// Allows for none of the arms being taken.
    pub fn may_skip(&mut self) {
        self.0.push(Outcome::default());
    }

    pub fn join(self, facts: &mut Builder) -> Flow {
        facts.join(&self.0);
        Flow::leaves_if(self.0.is_empty())
    }
}

/// What a body or a `switch` is expected to give, and what its statements have given so far.
#[derive(Default)]
pub struct Exits {
    pub expected: ExprId,
    pub values: Vec<ExprId>,
}

impl Exits {
    pub fn expecting(expected: ExprId) -> Self {
        Self { expected, values: Vec::new() }
    }
}

pub trait Extractor: Sized {
    type Kind: Kinds;

    fn facts(&mut self) -> &mut Builder;

    /// Records the references inside an expression and returns its value. `expected` is the type
    /// that its context asks for, from which a callback's parameters get theirs.
    fn value_as(&mut self, node: Node<'_, Self::Kind>, expected: ExprId) -> ExprId;

    /// For an argument that takes its type from the callee, what stands for it until that is known.
    fn placeholder(&mut self, argument: Node<'_, Self::Kind>) -> Option<ExprId>;

    /// Tells an [inspection](crate::facts::Inspection) what the callee expects of an argument that was read.
    fn inspect_argument(&mut self, _argument: Node<'_, Self::Kind>, _expected: ExprId) {}

    fn value<'t>(&mut self, node: impl Into<Option<Node<'t, Self::Kind>>>) -> ExprId {
        self.value_expecting(node.into(), ExprId::UNKNOWN)
    }

    fn value_expecting(&mut self, node: Option<Node<'_, Self::Kind>>, expected: ExprId) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.value_as(node, expected))
    }

    fn values<'t>(&mut self, nodes: impl Iterator<Item = Node<'t, Self::Kind>>) -> Vec<ExprId> {
        nodes.map(|node| self.value(node)).collect()
    }

    /// Reads the children of a node whose own value is of no use.
    fn walk(&mut self, node: Node<'_, Self::Kind>) -> ExprId {
        for child in node.children() {
            self.value(child);
        }
        ExprId::UNKNOWN
    }

    /// Reads the arguments of a call, callbacks last, so that the others can decide their types.
    fn invoke<'t>(
        &mut self,
        how: Invocation,
        callee: ExprId,
        arguments: impl Iterator<Item = Node<'t, Self::Kind>>,
    ) -> ExprId {
        let (mut values, mut callbacks, mut inspected) = (Vec::new(), Vec::new(), Vec::new());
        for argument in arguments {
            inspected
                .extend(self.facts().inspects(argument.text()).then_some((values.len(), argument)));
            let placeholder =
                (callbacks.len() < MAX_CALLBACKS).then(|| self.placeholder(argument)).flatten();
            callbacks.extend(placeholder.map(|_| (values.len(), argument)));
            values.push(placeholder.unwrap_or_else(|| self.value(argument)));
        }
        for (index, argument) in callbacks {
            let expected = self.facts().expected(how, callee, &values, index);
            values[index] = self.value_as(argument, expected);
        }
        for (index, argument) in inspected {
            let expected = self.facts().expected(how, callee, &values, index);
            self.inspect_argument(argument, expected);
        }
        match how {
            Invocation::Call => self.facts().call(callee, &values),
            Invocation::Construct => self.facts().construct(callee, &values),
        }
    }

    /// Runs `read` in a new block.
    fn in_block<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.facts().enter_block();
        let result = read(self);
        self.facts().frame = outer;
        result
    }

    /// Runs `read` in a new block, as part of `symbol`. What it assigns stays inside.
    fn inside<T>(&mut self, symbol: SymbolId, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.facts().within, symbol);
        let fork = self.facts().fork();
        let result = self.in_block(read);
        self.facts().rewind(fork);
        self.facts().within = outer;
        result
    }

    /// Reads code that may not run, such as a loop's body.
    fn maybe(&mut self, read: impl FnOnce(&mut Self) -> Flow) {
        let (mut branches, fork) = (Branches::default(), self.facts().fork());
        branches.may_skip();
        let flow = read(self);
        branches.end_arm(self.facts(), fork, flow);
        branches.join(self.facts());
    }
}

/// The parts of the builder that speak of syntax nodes.
impl Builder {
    /// Records `node` as a reference that means `expr`.
    pub fn refer_at<K: Kinds>(&mut self, node: Node<'_, K>, expr: ExprId, role: Role) -> ExprId {
        let written = self.intern(node.text());
        self.refer(written, node.position(), expr, role);
        expr
    }

    /// Notes a name that stands for `name: name`.
    pub fn entry_shorthand<K: Kinds>(&mut self, name: Node<'_, K>) {
        self.shorthand(name.text(), name.position(), [0, 0], Abbreviation::ENTRY);
    }

    /// A reference to a name that no local can hide.
    pub fn refer_to_name<K: Kinds>(
        &mut self,
        node: Node<'_, K>,
        space: Space,
        role: Role,
    ) -> ExprId {
        let name = self.intern(node.text());
        let expr = self.add(Expr::Name { space, name, frame: self.frame });
        self.refer(name, node.position(), expr, role);
        expr
    }

    /// The value of the local that `node` names, or else a reference to that name.
    pub fn refer_to_variable<K: Kinds>(
        &mut self,
        node: Node<'_, K>,
        space: Space,
        role: Role,
    ) -> ExprId {
        let name = self.intern(node.text());
        self.local(name).unwrap_or_else(|| {
            let expr = self.add(Expr::Name { space, name, frame: self.frame });
            self.refer(name, node.position(), expr, role);
            expr
        })
    }

    pub fn refer_to_member<K: Kinds>(
        &mut self,
        of: ExprId,
        node: Node<'_, K>,
        space: Space,
        role: Role,
    ) -> ExprId {
        let name = self.intern(node.text());
        let expr = self.add(Expr::Member { space, name, of });
        self.refer(name, node.position(), expr, role);
        expr
    }

    /// What `callee`, given these arguments, expects at `index`.
    pub fn expected(
        &mut self,
        how: Invocation,
        callee: ExprId,
        arguments: &[ExprId],
        index: usize,
    ) -> ExprId {
        let arguments = self.list(arguments);
        let call = self.add(match how {
            Invocation::Call => Expr::Call { callee, arguments },
            Invocation::Construct => Expr::Construct { class: callee, arguments },
        });
        self.add(Expr::Expected { call, index: index.into() })
    }

    /// A closure of which only the number of parameters is known.
    pub fn closure_shape(&mut self, parameters: usize) -> ExprId {
        self.function(&vec![ExprId::UNKNOWN; parameters], ExprId::UNKNOWN)
    }

    /// Any one of the items of a collection. Past the first few, it is only an inference.
    pub fn sample(&mut self, items: &[ExprId]) -> ExprId {
        let item = self.either(&items[..items.len().min(SAMPLED_ITEMS)]);
        if items.len() > SAMPLED_ITEMS { self.inferred(item) } else { item }
    }

    /// A value of the type that all of these have. The language's rules evaluate it.
    pub fn one_of(&mut self, values: &[ExprId]) -> ExprId {
        match values {
            [] => ExprId::UNKNOWN,
            [only] => *only,
            _ => self.operation(OperatorId::OneOf, &values[..values.len().min(MAX_BRANCHES)]),
        }
    }

    /// The value of `null` and its kin, which adds nothing to a union.
    pub fn nothing(&mut self) -> ExprId {
        self.add(Expr::Either(crate::facts::ListId::EMPTY))
    }

    pub fn parameter(&mut self, name: &str, value: ExprId, flags: Flags) -> Parameter {
        Parameter { name: self.intern(name), value, flags }
    }

    /// Defines the type parameters of `owner` in the current scope. Their bounds are read afterwards,
    /// since they may mention each other.
    pub fn define_type_parameters<'t, K: Kinds>(
        &mut self,
        owner: SymbolId,
        names: impl Iterator<Item = Node<'t, K>>,
    ) -> Vec<SymbolId> {
        let first = self.symbol_count();
        let defined = names.map(|name| {
            self.define(
                self.frame,
                name.text(),
                SymbolKind::TypeParameter,
                crate::facts::Extent::at(name.position()),
            )
        });
        let defined: Vec<_> = defined.collect();
        self.symbol_mut(owner).type_parameters = (first..self.symbol_count()).into();
        defined
    }

    /// Adds one more possible value to a symbol that has no declared type.
    pub fn widen(&mut self, id: SymbolId, value: ExprId) {
        let symbol = *self.symbol(id);
        if symbol.is(Flags::INFERRED) {
            let widened = self.either(&[symbol.value, value]);
            self.set_value(id, widened);
        }
    }

    /// Gives a symbol its declared type if it has one, and otherwise its inferred value.
    pub fn set_declared_or_inferred(&mut self, id: SymbolId, declared: ExprId, inferred: ExprId) {
        match declared.known() {
            Some(declared) => self.set_value(id, declared),
            None => self.infer_value(id, inferred),
        }
    }
}
