//! Which of the events that files know by one string are the same event.
//!
//! They are if they are on the same bus. Where a bus cannot be told, the names decide.

use super::identity::Identity;
use super::*;
use crate::facts::Expr;

/// So many unrelated things emit these that the name alone shows nothing.
const COMMON_EVENTS: [&str; 24] = [
    "abort",
    "add",
    "change",
    "click",
    "close",
    "connect",
    "connection",
    "data",
    "disconnect",
    "done",
    "drain",
    "end",
    "error",
    "exit",
    "finish",
    "load",
    "message",
    "open",
    "ready",
    "remove",
    "request",
    "response",
    "start",
    "update",
];

#[derive(Clone, Copy, PartialEq)]
enum Bus<'a> {
    Known(Identity<'a>),
    /// By the last name under which it is written.
    Called(&'a str),
}

struct Channel<'a> {
    def: Def<'a>,
    /// The last name under which its bus is written.
    called: &'a str,
    bus: Option<Identity<'a>>,
}

impl<'a> Resolver<'a> {
    /// The symbols that stand for the same event as `channel`, in the order of their paths.
    pub(super) fn same_channels(&self, channel: Def<'a>) -> Vec<Def<'a>> {
        let (name, family) = (channel.name(), channel.file.rules.traits().family);
        let namesakes = self.memo_defs(Key::text(Memo::Channels, family, name), || {
            self.defs_named(name, channel.file)
                .filter(|def| def.symbol().is_named_channel())
                .collect()
        });
        let channels: Vec<_> = namesakes
            .map(|def| Channel { def, called: bus_name(def), bus: self.bus(def) })
            .collect();
        let Some(own) = channels.iter().find(|it| it.def == channel) else { return vec![channel] };

        // A channel whose bus cannot be told is taken to be on the only one that carries this event.
        let is_common = COMMON_EVENTS.contains(&name);
        let only = if is_common { None } else { only_bus(channels.iter()) };
        let bus_of = |channel: &Channel<'a>| {
            let called_alike = channels.iter().filter(|it| it.called == channel.called);
            match channel.bus.or(only).or_else(|| only_bus(called_alike)) {
                Some(bus) => Bus::Known(bus),
                None if is_common => Bus::Called(channel.called),
                None => Bus::Called(""),
            }
        };

        let own = bus_of(own);
        channels.iter().filter(|it| bus_of(it) == own).map(|it| it.def).collect()
    }

    /// All objects of the repository's classes with one root count as one bus.
    fn bus(&self, channel: Def<'a>) -> Option<Identity<'a>> {
        let Expr::Named { value: bus, .. } = channel.file.facts.expr(channel.symbol().value) else {
            return None;
        };
        let ancestors = self.ancestors_of(self.instance_or_same(self.value(channel.file, bus)));
        let root = ancestors.iter().rev().find_map(|ancestor| match *ancestor {
            Value::Object(class, _) if class.kind() == crate::facts::SymbolKind::Class => {
                class.target().map(|_| class)
            }
            _ => None,
        });
        root.map(Identity::Symbol).or_else(|| {
            self.identity(channel.file, bus).filter(|identity| match *identity {
                // A variable that is handed its bus may hold any.
                Identity::Symbol(def) => is_made(def.file, def.symbol().value),
                Identity::Made(file, expr) => {
                    matches!(file.facts.expr(expr), Expr::Construct { .. })
                }
                _ => true,
            })
        })
    }
}

/// The bus that all of these are on, as far as theirs are known.
fn only_bus<'c, 'a: 'c>(channels: impl Iterator<Item = &'c Channel<'a>>) -> Option<Identity<'a>> {
    let mut known = channels.filter_map(|channel| channel.bus);
    known.next().filter(|&first| known.all(|other| other == first))
}

fn is_made(file: &Source<'_>, expr: crate::facts::ExprId) -> bool {
    matches!(file.facts.expr(expr), Expr::Call { .. } | Expr::Construct { .. })
}

fn bus_name(channel: Def<'_>) -> &str {
    match channel.file.facts.expr(channel.symbol().value) {
        Expr::Named { name, .. } => channel.file.facts.name(name),
        _ => "",
    }
}
