//! Signals, which are objects, and events that are only a string.

use super::*;
use crate::lang::common::registrations::EVENT;

/// Whether a variable that is given this value is a signal of Django, blinker, Qt or their kin.
pub fn is_signal(value: Node<'_>) -> bool {
    let name = last_name(value);
    // The standard library's `signal.signal` takes a number and a handler.
    let takes_name =
        value.children_in(Field::Arguments).next().is_some_and(|first| first.is(Kind::String));
    value.is(Kind::Call) && (name.ends_with("Signal") || name == "signal" && takes_name)
}

impl Extract<'_> {
    pub(super) fn event_call(&mut self, call: Called<'_>) -> Option<()> {
        match call.name {
            "emit" | "emit_event" | "publish" | "trigger" | "fire" => {
                let event = self.named_channel(call).unwrap_or(call.receiver);
                self.facts.emit(EVENT, event);
            }
            "send" | "send_robust" | "asend" | "asend_robust" | "send_async" => {
                self.facts.emit(EVENT, call.receiver)
            }
            "connect" => {
                let (handler, _) = call.argument(self.facts, 0, "receiver")?;
                let may_run = matches!(
                    handler.kind(),
                    Kind::Identifier | Kind::Attribute | Kind::Lambda | Kind::Call
                );
                self.facts.listen(
                    EVENT,
                    call.receiver.known().filter(|_| may_run)?,
                    Some(span(handler)),
                );
            }
            "on" | "once" | "on_event" | "subscribe" | "add_listener" | "add_event_handler" => {
                let (handler, _) = call.argument(self.facts, 1, "handler")?;
                let event = self.named_channel(call)?;
                self.facts.listen(EVENT, event, Some(span(handler)));
            }
            _ => {}
        }
        Some(())
    }

    pub(super) fn event_decorator(&mut self, call: Called<'_>, function: SymbolId) -> Option<()> {
        let (origin, events) = match call.name {
            "receiver" => {
                let (written, value) = call.argument(self.facts, 0, "signal")?;
                let is_list = matches!(written.kind(), Kind::List | Kind::Tuple);
                let listed =
                    written.children().filter(|_| is_list).map(|signal| self.reread(signal));
                let events: Vec<_> = listed.chain((!is_list).then_some(value)).collect();
                (django::ORIGIN, events)
            }
            "connect" | "connect_via" => (EVENT, vec![call.receiver.known()?]),
            "on" | "once" | "on_event" | "subscribe" | "listener" => {
                (EVENT, vec![self.named_channel(call)?])
            }
            "listens_for" => (EVENT, Vec::new()),
            _ => return None,
        };
        let handler = self.facts.reach_below(origin, function, call.node);
        events.into_iter().for_each(|event| self.facts.listen(origin, event, Some(handler)));
        Some(())
    }

    /// The value of an item of a list, whose own value keeps only a sample. Its first reference gives way.
    fn reread(&mut self, item: Node<'_>) -> ExprId {
        self.facts.retract(span(item));
        self.value(item)
    }

    fn named_channel(&mut self, call: Called<'_>) -> Option<ExprId> {
        let name = plain_string(call.argument(self.facts, 0, "event")?.0)
            .filter(|name| registrations::is_event_name(name.text()))?;
        Some(self.facts.channel(
            call.receiver,
            call.receiver_node().map_or("", last_name),
            name.text(),
            name.position(),
        ))
    }
}
