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

        let method = match (call.name, call.receiver_node()) {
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
        self.path_pieces(first, &mut pieces);
        self.facts.request(method, &pieces, first.position());
        Some(())
    }
}

/// `api`, `this.http` or `request(app)`.
fn is_client(receiver: Node<'_>) -> bool {
    let name = last_name(receiver.field(Field::Function).unwrap_or(receiver));
    is_client_name(name) || name == "supertest"
}

fn method_in(options: Node<'_>) -> &str {
    let is_method =
        |entry: &Node<'_>| entry.field(Field::Key).map_or(entry.text(), unquoted) == "method";
    match options.children().find(is_method) {
        Some(entry) => entry.field(Field::Value).and_then(text_of).unwrap_or("ANY"),
        None if options.is(Kind::Object) && options.child(Kind::SpreadElement).is_none() => "GET",
        None => "ANY",
    }
}
