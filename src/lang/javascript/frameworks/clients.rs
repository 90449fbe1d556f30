//! Calls that leave the program: requests by URL, and Tauri's commands.

use super::*;
use crate::lang::common::registrations::{is_client_name, is_http_method};

/// Each takes a URL, and options that may name a method.
const FETCHERS: [&str; 7] = ["fetch", "$fetch", "ofetch", "useFetch", "useSWR", "axios", "ky"];

impl Extract<'_> {
    pub(super) fn client_call(&mut self, call: Called<'_>) -> Option<()> {
        let mut arguments = call.node.children_in(Field::Arguments);
        let first = arguments.next()?;
        if call.name == "invoke" && self.facts.mentions_module("@tauri-apps/") {
            self.facts.send_by_name("tauri", "command", text_of(first)?, inside(first));
            return Some(());
        }

        let configured =
            first.children().find(|entry| first.is(Kind::Object) && has_key(*entry, "url"));
        let configured = configured.and_then(|entry| entry.field(Field::Value));
        let method = match (call.name, call.receiver_node()) {
            (name, _)
                if configured.is_some()
                    && (name == "request" || is_client_name(name) || FETCHERS.contains(&name)) =>
            {
                method_in(first)
            }
            (name, _) if FETCHERS.contains(&name) => arguments.next().map_or("GET", method_in),
            (name, receiver)
                if (is_http_method(name) || name == "del") && receiver.is_none_or(is_client) =>
            {
                if name == "del" {
                    "DELETE"
                } else {
                    name
                }
            }
            _ => return None,
        };
        let mut pieces = Vec::new();
        let url = configured.unwrap_or(first);
        self.path_pieces(url, &mut pieces);
        self.facts.request(method, &pieces, url.position());
        Some(())
    }
}

/// `api`, `this.http` or `request(app)`.
fn is_client(receiver: Node<'_>) -> bool {
    let name = last_name(receiver.field(Field::Function).unwrap_or(receiver));
    is_client_name(name) || name == "supertest"
}

fn has_key(entry: Node<'_>, key: &str) -> bool {
    entry.field(Field::Key).map_or(entry.text(), unquoted) == key
}

fn method_in(options: Node<'_>) -> &str {
    match options.children().find(|entry| has_key(*entry, "method")) {
        Some(entry) => entry.field(Field::Value).and_then(text_of).unwrap_or("ANY"),
        None if options.is(Kind::Object) && options.child(Kind::SpreadElement).is_none() => "GET",
        None => "ANY",
    }
}
