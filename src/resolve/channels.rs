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

impl<'a> Resolver<'a> {
    /// The symbols that stand for the same event as `channel`, in the order of their paths.
    pub(super) fn same_channels(&self, channel: Def<'a>) -> Vec<Def<'a>> {
        let (name, family) = (channel.name(), channel.file.rules.traits().family);
        let namesakes = self.memo_defs(Key::text(Memo::Channels, family, name), || {
            self.defs_named(name, channel.file)
                .filter(|def| def.symbol().is_named_channel())
                .collect()
        });
        let buses: Vec<_> = namesakes.map(|def| (def, bus_name(def), self.bus(def))).collect();
        let is_common = COMMON_EVENTS.contains(&name);
        let only_known = |admits: &dyn Fn(&str) -> bool| {
            let mut known =
                buses.iter().filter(|(_, name, _)| admits(name)).filter_map(|(.., bus)| *bus);
            known.next().filter(|&first| known.all(|other| other == first)).map(Bus::Known)
        };
        let only = only_known(&|_| !is_common);
        let key = |&(_, called, bus): &(Def<'a>, &'a str, Option<Identity<'a>>)| {
            let guessed = || only.or_else(|| only_known(&|name| name == called));
            bus.map(Bus::Known).or_else(guessed).unwrap_or(Bus::Called(if is_common {
                called
            } else {
                ""
            }))
        };
        let Some(own) = buses.iter().find(|(def, ..)| *def == channel).map(key) else {
            return vec![channel];
        };
        buses.iter().filter(|entry| key(entry) == own).map(|(def, ..)| *def).collect()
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

fn is_made(file: &Source<'_>, expr: crate::facts::ExprId) -> bool {
    matches!(file.facts.expr(expr), Expr::Call { .. } | Expr::Construct { .. })
}

fn bus_name(channel: Def<'_>) -> &str {
    match channel.file.facts.expr(channel.symbol().value) {
        Expr::Named { name, .. } => channel.file.facts.name(name),
        _ => "",
    }
}
