//! Events, and the methods that a game engine calls by a name in a string.

use super::*;
use crate::facts::{Position, Space, SymbolKind};
use crate::lang::common::registrations::{EVENT, LITERAL, is_identifier};
use crate::resolve::{Hit, Lookup, Operation, Query, Resolver, Value};

impl Extract<'_> {
    pub(super) fn event_call(&mut self, call: Called<'_>) {
        let first = call.arguments().next();
        let named = first.and_then(|written| {
            Some((written, text_of(written).filter(|name| is_identifier(name))?))
        });
        match (call.name, named) {
            ("SendMessage" | "BroadcastMessage" | "SendMessageUpwards", Some(named)) => {
                self.call_by_name(ExprId::UNKNOWN, named)
            }
            (
                "Invoke" | "InvokeRepeating" | "StartCoroutine" | "Call" | "CallDeferred",
                Some(named),
            ) if call.receiver.known().is_none() => {
                let own = self
                    .class
                    .some()
                    .map_or(ExprId::UNKNOWN, |class| self.facts.add(Expr::This(class)));
                self.call_by_name(own, named);
            }
            ("Invoke" | "BeginInvoke", _) => self.emit(call.receiver),
            ("AddListener", _) => self.facts.listen(EVENT, call.receiver, first.map(span)),
            _ if matches!(self.facts.expr(call.callee), Expr::Inferred(_)) => {
                self.emit(call.callee)
            }
            _ => {}
        }
    }

    /// An event is often copied to a local and tested before it is raised.
    fn emit(&mut self, mut event: ExprId) {
        while self.facts.reference_of(event).is_none() {
            event = match self.facts.expr(event) {
                Expr::Inferred(held) => held,
                Expr::Operation { operator, operands } if operator == Operator::Present => {
                    self.facts.items(operands)[0]
                }
                _ => return,
            };
        }
        if self.facts.reference_of(event).is_some_and(|reference| reference.role == Role::Read) {
            self.facts.emit(EVENT, event);
        }
    }

    /// `target += handler`, unless the handler is plainly a number or a string.
    pub(in super::super) fn register_addition(&mut self, target: ExprId, handler: Node<'_>) {
        let may_run = match handler.kind() {
            Kind::LambdaExpression
            | Kind::AnonymousMethodExpression
            | Kind::ObjectCreationExpression => true,
            kind => matches!(kind, Kind::Identifier | Kind::MemberAccessExpression),
        };
        if may_run && self.facts.reference_of(target).is_some() {
            self.facts.listen(EVENT, target, Some(span(handler)));
        }
    }

    fn call_by_name(&mut self, object: ExprId, (written, name): (Node<'_>, &str)) {
        let operands = [object, self.facts.literal_text(name)];
        let method = self.facts.operation(Operator::ByName, &operands);
        let at = Position {
            column: written.position().column + written.text().find('"').unwrap_or(0) as u32 + 1,
            ..written.position()
        };
        self.facts.refer_by_text(LITERAL, name, at, method, Role::Read);
    }
}

/// A message goes to any object, so it is decided only if one method has that name.
pub fn by_name<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Lookup<'a> {
    let (object, Value::Text(name)) = (operation.operand(r, 0), operation.operand(r, 1)) else {
        return Lookup::Unknown;
    };
    if object != Value::Unknown {
        return r.member(object, Query { name, space: Space::Call, from: operation.file });
    }
    let methods: Vec<_> = r
        .defs_named(name, operation.file)
        .filter(|def| def.kind() == SymbolKind::Method)
        .take(2)
        .collect();
    r.guess();
    if methods.len() == 1 { r.symbols(methods.into_iter().map(Hit::from)) } else { Lookup::Unknown }
}
