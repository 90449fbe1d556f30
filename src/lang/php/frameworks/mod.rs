//! Laravel: routes with their middleware, the container, and Eloquent's models.
//!
//! Aliases, groups and services are names that one file registers and others use. A registration is a
//! hidden symbol under which its file is posted.

pub mod blade;
mod container;
mod middleware;
pub mod models;
pub mod pest;
mod resources;
mod routes;
#[cfg(test)]
mod tests;

pub use routes::Routing;

use super::extract::callables::plain_text;
use super::extract::{callables, types};
use super::*;
use crate::facts::{Extent, Flags, Position, Posting, SymbolKind};
use crate::lang::common::extractor::Extractor;
use crate::lang::common::projects;
use crate::lang::common::registrations::span;
use crate::resolve::*;

const ORIGIN: &str = "laravel";

/// One call of a chain, before its parts are read.
#[derive(Clone, Copy)]
struct CallSyntax<'t>(Node<'t>);

impl<'t> CallSyntax<'t> {
    fn name(self) -> &'t str {
        self.0.field(Field::Name).or(self.0.field(Field::Function)).map_or("", Node::text)
    }

    fn receiver(self) -> Option<Node<'t>> {
        self.0.field(Field::Object).or(self.0.field(Field::Scope))
    }

    fn arguments(self) -> impl Iterator<Item = Node<'t>> + Clone {
        self.0.children_in(Field::Arguments).filter_map(Node::last)
    }

    /// The argument that is passed under `name`, or else in the place `index`.
    fn argument(self, index: usize, name: &str) -> Option<Node<'t>> {
        let mut arguments = self.0.children_in(Field::Arguments);
        let named = arguments
            .clone()
            .find(|argument| argument.field(Field::Name).is_some_and(|key| key.text() == name));
        named
            .or_else(|| {
                arguments.nth(index).filter(|argument| argument.field(Field::Name).is_none())
            })?
            .last()
    }
}

/// The items of an array, or else the node itself.
fn items(node: Node<'_>) -> Vec<Node<'_>> {
    if node.is(Kind::ArrayCreationExpression) {
        node.children().filter_map(Node::last).collect()
    } else {
        vec![node]
    }
}

/// The keys and the values of an array's entries that have both.
fn entries(node: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    let keyed =
        node.children_of(Kind::ArrayElementInitializer).filter(|entry| entry.has_token("=>"));
    keyed.filter_map(|entry| entry.first().zip(entry.last()))
}

/// The entries whose keys are written out.
fn options(node: Node<'_>) -> impl Iterator<Item = (&str, Node<'_>)> {
    entries(node).filter_map(|(key, value)| Some((plain_text(key)?, value)))
}

/// The last byte of a class literal, a string or a call. No name starts there, so it is free for an implicit reference.
fn end_of(node: Node<'_>) -> Position {
    let (line, column) = span(node).end();
    Position { line, column: column.saturating_sub(1) }
}

impl Extract<'_> {
    /// Hands a call that has been read to the framework, and returns its value.
    pub fn register_call(&mut self, node: Node<'_>, value: ExprId) -> ExprId {
        let call = CallSyntax(node);
        self.middleware_call(call);
        self.test_request(call);
        if call.name() == "withRouting" {
            self.application_routes(call);
        }
        self.container_call(call, value).unwrap_or(value)
    }

    /// Reads what a kernel or a service provider lists in a property.
    pub fn register_property(&mut self, name: &str, initial: Node<'_>) {
        if self.class.has_bases && initial.is(Kind::ArrayCreationExpression) {
            self.middleware_property(name, initial);
            self.container_property(name, initial);
        }
    }

    /// The class that `A::class` or `'B\A'` names.
    fn class_literal(&mut self, node: Node<'_>) -> Option<ExprId> {
        let is_class = match plain_text(node) {
            Some(text) => text.contains('\\') && callables::is_class_name(text),
            None => {
                node.is(Kind::ClassConstantAccessExpression)
                    && types::is_name(node.first()?)
                    && node.text().ends_with("::class")
            }
        };
        is_class.then(|| self.value(node))
    }

    fn register(&mut self, registry: &str, name: &str, value: ExprId, at: Node<'_>) {
        let key = key(registry, name);
        let id =
            self.facts.define(FrameId::NONE, &key, SymbolKind::Constant, Extent::at(at.position()));
        self.facts.flag(id, Flags::HIDDEN);
        self.facts.set_value(id, value);
        self.facts.post(Posting::Key, &key);
    }
}

fn key(registry: &str, name: &str) -> String {
    format!("{ORIGIN} {registry}:{name}")
}

/// All that is registered under a name: in the package of `from` if anything is there, or else in any.
fn registered<'a>(
    r: &Resolver<'a>,
    registry: &str,
    name: &str,
    from: &'a Source<'a>,
) -> Vec<Value<'a>> {
    let key = key(registry, name);
    let (own, others): (Vec<_>, Vec<_>) = r
        .posted(Posting::Key, &key, from)
        .partition(|&file| projects::root(r, file) == projects::root(r, from));
    r.infer();
    let files = if own.is_empty() { others } else { own };
    files
        .into_iter()
        .flat_map(|file| file.defs_named(&key))
        .map(|def| r.held_by(def.into()))
        .collect()
}

/// What an operation of this framework means.
pub fn look_up<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Option<Lookup<'a>> {
    Some(match Operator::from(operation.operator) {
        Operator::Middleware => middleware::handlers(r, operation),
        Operator::Controller => routes::controller(r, operation)?,
        Operator::RouteFile => routes::file(r, operation).unwrap_or(Lookup::Unknown),
        Operator::Service => Lookup::Other(container::service(r, operation)),
        _ => return None,
    })
}
