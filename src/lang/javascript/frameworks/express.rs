//! Express: routes, routers and middleware.
//!
//! HTTP clients have the same methods, so a call counts only if its receiver is made as a router in this file,
//! is named like one, or is given a function of a request and a response.

use super::*;
use crate::lang::common::registrations::{Mounting, Order, Route, is_http_method};

const ORIGIN: &str = "express";

fn is_verb(name: &str) -> bool {
    name == "all" || is_http_method(name) && name.starts_with(char::is_lowercase)
}

fn takes_request(node: Node<'_>) -> bool {
    let mut names = node
        .children_in(Field::Parameters)
        .map(|parameter| parameter.text().trim_start_matches('_'));
    is_function(node)
        && names.next().is_some_and(|name| name.starts_with("req"))
        && names.next().is_some_and(|name| name.starts_with("res"))
}

fn may_handle(node: Node<'_>) -> bool {
    is_function(node)
        || is_path(node)
        || matches!(
            node.kind(),
            Kind::CallExpression
                | Kind::MemberExpression
                | Kind::Array
                | Kind::SpreadElement
                | Kind::AsExpression
        )
}

/// A call such as `router.use(row.path, row.route)`, in a loop over literals that have these keys.
pub struct MountTable {
    router: ExprId,
    keys: [String; 2],
}

impl Extract<'_> {
    /// Runs after the file has been read.
    pub(in super::super) fn mount_rows(&mut self, root: Node<'_>) {
        for MountTable { router, keys } in std::mem::take(&mut self.mount_tables) {
            for row in root.descendants().filter(|node| node.is(Kind::Object)) {
                let cell = |key: &String| {
                    row.children()
                        .find(|pair| pair.field(Field::Key).map(unquoted) == Some(key))?
                        .field(Field::Value)
                };
                let [Some(path), Some(child)] = keys.each_ref().map(cell) else { continue };
                let child = Some(child).filter(|&child| is_path(child) || self.is_required(child));
                let (mut pieces, child) = (Vec::new(), self.value(child));
                self.path_pieces(path, &mut pieces);
                let prefix = self.facts.path(&pieces);
                child.known().into_iter().for_each(|child| {
                    self.facts.mount(Mounting::BeforeOwnPrefix, router, prefix, child, span(row))
                });
            }
        }
    }

    pub(super) fn express_call(&mut self, call: Called<'_>) -> Option<ExprId> {
        let function = call.node.field(Field::Function)?;
        if matches!(call.name, "express" | "Router")
            || matches!(function.text(), "require('express')" | "require(\"express\")")
        {
            return Some(self.facts.router(call.value, call.node.position(), ExprId::UNKNOWN));
        }
        if call.name != "use" && !is_verb(call.name) {
            return None;
        }
        let (router, mut path) = self.start_of_chain(call)?;
        let (mut handlers, gives_router) = (call.arguments(self.facts), path.is_none());
        let is_written_path = |node: Node<'_>| {
            let first = if node.is(Kind::Array) { node.first().unwrap_or(node) } else { node };
            matches!(
                first.kind(),
                Kind::String | Kind::TemplateString | Kind::Regex | Kind::BinaryExpression
            )
        };
        let first = handlers.first()?.0;
        let is_constant = last_name(first)
            .to_lowercase()
            .split('_')
            .any(|word| ["prefix", "path", "base", "url"].iter().any(|end| word.ends_with(end)));
        if path.is_none()
            && (call.name != "use" || is_written_path(first) || is_constant && handlers.len() > 1)
        {
            path = Some(handlers.remove(0).0);
        }
        let name = last_name(router.0).to_lowercase();
        let is_named_so =
            matches!(name.as_str(), "app" | "server" | "routes") || name.ends_with("router");
        let is_absolute = path
            .and_then(text_of)
            .is_none_or(|text| text.starts_with(['/', '*']) || text.is_empty());
        let is_made_here = self.facts.is_router(router.1);
        let is_router = is_made_here
            || is_absolute
                && (is_named_so || handlers.iter().any(|&(node, _)| takes_request(node)));
        if !is_router || !may_handle(handlers.last()?.0) {
            return None;
        }
        let key_of = |node: Node<'_>| {
            Some((
                node.field(Field::Object).filter(|row| row.is(Kind::Identifier))?.text().to_owned(),
                last_name(node).to_owned(),
            ))
        };
        if let ("use", Some((row, path)), &[(child, _)]) =
            (call.name, path.and_then(key_of), &handlers[..])
            && let Some((_, child)) = key_of(child).filter(|(other, _)| *other == row)
        {
            self.mount_tables.push(MountTable { router: router.1, keys: [path, child] });
            return None;
        }
        for (node, _) in handlers.iter().filter(|(node, _)| !node.descendants().any(is_function)) {
            self.facts.attribute_all_to(ORIGIN, span(*node));
        }
        let paths: Vec<_> = match path {
            Some(list) if list.is(Kind::Array) => list.children().map(Some).collect(),
            _ => vec![path],
        };
        for written in paths {
            let mut pieces = Vec::new();
            written
                .filter(|&node| text_of(node) != Some("/"))
                .into_iter()
                .for_each(|node| self.path_pieces(node, &mut pieces));
            let path = self.facts.path(&pieces);
            match written.filter(|_| call.name != "use") {
                Some(written) => self.express_route(call, router, path, written),
                None => self.express_use(router.1, path, &handlers),
            }
        }
        gives_router.then(|| self.facts.same_router(call.value, router.1))
    }

    /// The router at the start of `router.use(a).route(path).get(b)`, and the path.
    fn start_of_chain<'t>(&self, mut call: Called<'t>) -> Option<(Argument<'t>, Option<Node<'t>>)> {
        let mut path = None;
        loop {
            let receiver = (call.receiver_node()?, call.receiver);
            let result = if let Expr::Noted { value, .. } = self.facts.expr(receiver.1) {
                value
            } else {
                receiver.1
            };
            match Called::new(self.facts, receiver.0, result) {
                Some(inner) if inner.name == "use" || is_verb(inner.name) => call = inner,
                Some(inner) if inner.name == "route" => {
                    (call, path) = (inner, inner.node.children_in(Field::Arguments).next())
                }
                _ => return Some((receiver, path)),
            }
        }
    }

    fn express_route(
        &mut self,
        call: Called<'_>,
        router: Argument<'_>,
        path: ExprId,
        written: Node<'_>,
    ) {
        // Each link of a chain starts at its own name.
        let own = call.node.field(Field::Function).and_then(|callee| callee.field(Field::Property));
        let start = own.filter(|_| call.receiver_node() != Some(router.0));
        let (method, at) = (
            if call.name == "all" { "ANY" } else { call.name },
            start.unwrap_or(written).position(),
        );
        self.facts.route(Route {
            method,
            router: router.1,
            path,
            span: span(start.unwrap_or(call.node)).to(span(call.node)),
            at,
        });
    }

    fn express_use(&mut self, router: ExprId, prefix: ExprId, handlers: &[Argument<'_>]) {
        for &(node, value) in handlers {
            self.facts.middleware(Order::LaterRoutes, router, prefix, span(node));
            if value.known().is_some() && !is_function(node) {
                self.facts.mount(Mounting::BeforeOwnPrefix, router, prefix, value, span(node));
            }
        }
    }
}
