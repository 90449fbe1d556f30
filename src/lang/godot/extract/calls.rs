//! Calls, and the signals, methods and properties that their strings name.

use super::*;
use crate::facts::{Expr, Role, Space};
use crate::lang::common::extractor::Extractor;
use crate::lang::common::registrations::{LITERAL, is_identifier, span};
use crate::lang::godot::rules::modules;

/// Paths are joined only up to this length, or a long chain of calls would be quadratic.
const MAX_PATH_BYTES: usize = 400;

/// Whose member a string names.
#[derive(Clone, Copy)]
enum Holder {
    Receiver,
    Argument(usize),
    /// The nodes of a group.
    Anyone,
}

/// For a function of the engine that takes the name of a member: whose, as which argument, and for what.
fn named_member(function: &str) -> Option<(Holder, usize, Space, Role)> {
    let (method, property) = (Space::Call, Space::Value);
    Some(match function {
        "call"
        | "callv"
        | "call_deferred"
        | "call_thread_safe"
        | "call_deferred_thread_group"
        | "rpc"
        | "rpc_unreliable" => (Holder::Receiver, 0, method, Role::Call),
        "rpc_id" | "rpc_unreliable_id" => (Holder::Receiver, 1, method, Role::Call),
        "has_method" | "rpc_config" => (Holder::Receiver, 0, method, Role::Read),
        "Callable" | "funcref" | "add_do_method" | "add_undo_method" | "start"
        | "interpolate_method" | "tween_callback" | "tween_method" => {
            (Holder::Argument(0), 1, method, Role::Read)
        }
        "interpolate_callback" | "interpolate_deferred_callback" => {
            (Holder::Argument(0), 2, method, Role::Read)
        }
        "call_group" => (Holder::Anyone, 1, method, Role::Call),
        "call_group_flags" => (Holder::Anyone, 2, method, Role::Call),
        "propagate_call" => (Holder::Anyone, 0, method, Role::Call),
        "get" | "has_signal" | "disconnect" | "is_connected" => {
            (Holder::Receiver, 0, property, Role::Read)
        }
        "set" | "set_deferred" | "rset" => (Holder::Receiver, 0, property, Role::Write),
        "tween_property" | "interpolate_property" | "add_do_property" | "add_undo_property" => {
            (Holder::Argument(0), 1, property, Role::Write)
        }
        _ => return None,
    })
}

/// A call whose arguments have been read.
struct Call<'c, 't> {
    name: &'t str,
    object: ExprId,
    arguments: &'c [Node<'t>],
    values: &'c [ExprId],
}

impl<'t> Call<'_, 't> {
    fn literal(&self, index: usize) -> Option<Literal<'t>> {
        Literal::of(*self.arguments.get(index)?)
    }

    fn value(&self, index: usize) -> ExprId {
        self.values.get(index).copied().unwrap_or(ExprId::UNKNOWN)
    }
}

impl Extract<'_> {
    pub fn call(&mut self, node: Node<'_>) -> ExprId {
        match node.first().filter(|callee| callee.is(Kind::Identifier)) {
            Some(keyword) if keyword.text() == "super" => {
                self.call_super(keyword, node.field(Field::Arguments))
            }
            Some(_) => self.method_call(None, node),
            None => self.walk(node),
        }
    }

    /// A call of what the method being read overrides.
    pub fn call_super(&mut self, at: Node<'_>, arguments: Option<Node<'_>>) -> ExprId {
        let values = self.values(arguments.into_iter().flat_map(Node::children));
        let Some(function) = self.function.some() else { return ExprId::UNKNOWN };
        let (name, above) =
            (self.facts.symbol(function).name, self.facts.add(Expr::Super(self.class)));
        let inherited = self.facts.add(Expr::Member { space: Space::Call, name, of: above });
        self.facts.refer(name, at.position(), inherited, Role::Implicit);
        self.facts.call(inherited, &values)
    }

    /// `node` holds the name and the arguments. A local never hides a function.
    pub fn method_call(&mut self, receiver: Option<ExprId>, node: Node<'_>) -> ExprId {
        let Some(name) = node.child(Kind::Identifier) else { return self.walk(node) };
        let callee = match receiver {
            Some(object) => self.facts.refer_to_member(object, name, Space::Call, Role::Call),
            None => self.facts.refer_to_name(name, Space::Call, Role::Call),
        };
        let object = receiver.unwrap_or_else(|| self.facts.add(Expr::This(self.class)));
        let arguments: Vec<_> = node.children_in(Field::Arguments).collect();
        let values = self.values(arguments.iter().copied());
        let result = self.facts.call(callee, &values);
        let call = Call { name: name.text(), object, arguments: &arguments, values: &values };
        self.signals(&call);
        self.members_by_name(&call);
        match (call.name, call.literal(0)) {
            ("preload" | "load", Some(path))
                if receiver.is_none() || self.facts.last_name(object) == "ResourceLoader" =>
            {
                modules::refer_to_resource(self.facts, path, path.text, Role::Implicit)
            }
            ("get_node" | "get_node_or_null", Some(path)) => self.node_below(object, path.text),
            ("get_parent", _) if arguments.is_empty() => self.node_below(object, ".."),
            _ => result,
        }
    }

    /// Where the object was itself found by a path, the two paths are one.
    fn node_below(&mut self, object: ExprId, path: &str) -> ExprId {
        if let Expr::Operation { operator, operands } = self.facts.expr(object)
            && operator == Operator::Node
            && let &[start, from] = self.facts.items(operands)
            && let Expr::Text(start) = self.facts.expr(start)
            && !path.starts_with(['/', '%'])
            && self.facts.text(start).len() < MAX_PATH_BYTES
        {
            return self.node_from(from, &format!("{}/{path}", self.facts.text(start)));
        }
        self.node_from(object, path)
    }

    fn refer_by_name(
        &mut self,
        object: ExprId,
        name: Option<Literal<'_>>,
        space: Space,
        role: Role,
    ) -> ExprId {
        let Some(name) = name.filter(|name| is_identifier(name.text)) else {
            return ExprId::UNKNOWN;
        };
        let member = self.facts.member(object, name.text, space);
        self.facts.refer_by_text(LITERAL, name.text, name.at, member, role)
    }

    fn members_by_name(&mut self, call: &Call<'_, '_>) {
        if let Some((holder, index, space, role)) = named_member(call.name) {
            let object = match holder {
                Holder::Receiver => call.object,
                Holder::Argument(index) => call.value(index),
                Holder::Anyone => ExprId::UNKNOWN,
            };
            // `get` and `set` far more often take the key of a dictionary.
            let space = if matches!(call.name, "get" | "set") { Space::Provided } else { space };
            let role =
                if space == Space::Provided && !matches!(self.facts.expr(object), Expr::This(_)) {
                    Role::Implicit
                } else {
                    role
                };
            self.refer_by_name(object, call.literal(index), space, role);
        }
        if matches!(call.name, "connect" | "disconnect" | "is_connected")
            && call.literal(0).is_some()
        {
            self.refer_by_name(call.value(1), call.literal(2), Space::Call, Role::Read);
        }
    }

    /// Godot 3 names a signal by a string, and Godot 4 also has it as a member.
    fn signals(&mut self, call: &Call<'_, '_>) {
        let handlers = |first: usize| {
            Some(span(*call.arguments.get(first)?).to(span(*call.arguments.last()?)))
        };
        let mut signal = |object, index| {
            self.refer_by_name(object, call.literal(index), Space::Value, Role::Read)
        };
        match call.name {
            "emit" => self.facts.emit(ORIGIN, call.object),
            "emit_signal" => {
                let event = signal(call.object, 0);
                self.facts.emit(ORIGIN, event);
            }
            "call_deferred" if call.literal(0).is_some_and(|name| name.text == "emit_signal") => {
                let event = signal(call.object, 1);
                self.facts.emit(ORIGIN, event);
            }
            "connect" if call.literal(0).is_some() => {
                let event = signal(call.object, 0);
                self.facts.listen(ORIGIN, event, handlers(1));
            }
            "connect" if !call.arguments.is_empty() => {
                self.facts.listen(ORIGIN, call.object, handlers(0))
            }
            "yield" => {
                let event = signal(call.value(0), 1);
                self.facts.listen(ORIGIN, event, None);
            }
            _ => {}
        }
    }
}
