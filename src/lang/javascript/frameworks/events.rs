//! `EventEmitter` and the buses that are spelled like it.

use super::*;
use crate::lang::common::registrations::EVENT;

impl Extract<'_> {
    pub(super) fn event_call(&mut self, call: Called<'_>) -> Option<()> {
        let is_emit = match call.name {
            "emit" | "emitAsync" | "publish" | "trigger" | "dispatchEvent" => true,
            "on" | "once" | "addListener" | "prependListener" | "subscribe"
            | "addEventListener" => false,
            _ => return None,
        };
        let (bus, mut arguments) = (call.receiver_node()?, call.node.children_in(Field::Arguments));
        let (first, handler) = (arguments.next()?, arguments.last());
        let written = if first.is(Kind::NewExpression) {
            first.children_in(Field::Arguments).next()?
        } else {
            first
        };
        let name = text_of(written).filter(|name| registrations::is_event_name(name))?;
        // The browser's own events have plain names, and no code of ours emits them.
        let is_native =
            name.bytes().all(|byte| byte.is_ascii_lowercase()) || name.starts_with("DOM");
        let may_run = |handler: Node<'_>| {
            is_function(handler) || is_path(handler) || handler.is(Kind::CallExpression)
        };
        let handler = if call.name == "addEventListener" {
            call.node.children_in(Field::Arguments).nth(1)
        } else {
            handler
        };
        if call.name.contains("Event") && is_native || !is_emit && !handler.is_some_and(may_run) {
            return None;
        }
        let event = self.facts.channel(call.receiver, last_name(bus), name, inside(written));
        if is_emit {
            self.facts.emit(EVENT, event);
        } else {
            self.facts.listen(EVENT, event, handler.map(span));
        }
        Some(())
    }
}
