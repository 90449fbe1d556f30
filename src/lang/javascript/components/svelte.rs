//! Svelte: all scripts share the file's scope, and the markup sees it.

use super::markup::{Attribute, Event, Span, Tag};
use super::template::{Form, Template, splits};
use super::*;
use crate::facts::Role;
use crate::lang::javascript::extract::variables;

/// Names with a `$` that are no subscriptions to a store.
const RUNES: &[&str] = &["state", "derived", "effect", "props", "bindable", "inspect", "host"];

pub(super) fn read(extract: &mut Extract<'_>, document: &Document<'_>, root: Node<'_>) {
    let component = extract.define_component(document, None, "");
    subscribe(extract, &[root]);
    // Reactive statements run after the others, wherever they stand.
    let (reactive, plain): (Vec<_>, Vec<_>) =
        root.children().partition(|&statement| reactive_body(statement).is_some());
    extract.statements(plain.into_iter());
    reactive.into_iter().for_each(|statement| react(extract, statement));
    extract.finish_component(root.children());
    extract.in_template(document, component, |extract| {
        let mut reader = Svelte { template: Template::new(extract, document), awaited: Vec::new() };
        for event in &document.markup.events {
            match event {
                Event::Open(tag) => reader.element(tag),
                Event::Close(name) => {
                    reader.template.close(name.text);
                    reader.component(*name, Role::Close);
                }
                Event::Code(code) => reader.code(*code),
            }
        }
    });
}

/// Makes each `$store` in the code another name of `store`, and gives it the value that the store holds.
fn subscribe(extract: &mut Extract<'_>, nodes: &[Node<'_>]) {
    let is_name = |node: &Node<'_>| {
        matches!(node.kind(), Kind::Identifier | Kind::ShorthandPropertyIdentifier)
    };
    for name in nodes.iter().flat_map(|node| node.descendants()).filter(is_name) {
        let store = name
            .text()
            .strip_prefix('$')
            .filter(|store| store.starts_with(|first| first != '$') && !RUNES.contains(store));
        let Some(store) = store else { continue };
        let id = extract.facts.intern(store);
        let local = extract.facts.local(id);
        let target = local.unwrap_or_else(|| extract.name_in(FrameId::FILE, store));
        let held = extract.through_stub("held", target);
        if local.is_some() {
            extract.facts.declare(name.text(), ExprId::UNKNOWN, held);
            continue;
        }
        if !extract.facts.binds(FrameId::FILE, name.text()) {
            extract.facts.import(FrameId::FILE, name.text(), target, name.lines());
        }
        extract.facts.narrow(name.text(), held);
    }
}

fn reactive_body(statement: Node<'_>) -> Option<Node<'_>> {
    statement
        .field(Field::Body)
        .filter(|_| statement.first().is_some_and(|label| label.text() == "$"))
}

/// `$: name = value` declares `name` if nothing else does.
fn react(extract: &mut Extract<'_>, statement: Node<'_>) {
    let body = reactive_body(statement).filter(|body| body.is(Kind::ExpressionStatement));
    let assignment = body
        .and_then(Node::first)
        .map(without_parentheses)
        .filter(|it| it.is(Kind::AssignmentExpression));
    let target = assignment.and_then(|assignment| assignment.field(Field::Left)).filter(|target| {
        !target.is(Kind::MemberExpression) && !target.is(Kind::SubscriptExpression)
    });
    let is_name = |node: &Node<'_>| {
        matches!(node.kind(), Kind::Identifier | Kind::ShorthandPropertyIdentifierPattern)
    };
    let is_new = |target: &Node<'_>| {
        target
            .descendants()
            .filter(is_name)
            .all(|name| !extract.facts.binds(FrameId::FILE, name.text()))
    };
    let Some(target) = target.filter(is_new) else {
        extract.statement(statement);
        return;
    };
    let value = assignment.and_then(|assignment| assignment.field(Field::Right));
    if target.is(Kind::Identifier) {
        let naming =
            Naming { name: target, frame: FrameId::FILE, lead: statement, whole: statement };
        let id = extract.define(naming, SymbolKind::Variable, value);
        let value = extract.within(id, |extract| extract.value(value));
        return extract.facts.infer_value(id, value);
    }
    let binder = variables::Binder::Symbol {
        frame: FrameId::FILE,
        kind: SymbolKind::Variable,
        lead: statement,
        whole: statement,
    };
    let value = extract.value(value);
    extract.bind(Some(target), value, binder);
}

struct Svelte<'a, 'f, 's> {
    template: Template<'a, 'f, 's>,
    /// What each open `{#await}` gives.
    awaited: Vec<ExprId>,
}

impl<'s> Svelte<'_, '_, 's> {
    fn evaluate(&mut self, code: Span<'_>) -> ExprId {
        let read = |extract: &mut Extract<'_>, nodes: &[Node<'_>]| {
            subscribe(extract, nodes);
            extract.read_code(nodes)
        };
        self.template
            .parse(code, &[Form::Expression, Form::Statements], read)
            .unwrap_or(ExprId::UNKNOWN)
    }

    fn declare(&mut self, patterns: Span<'_>, values: &[ExprId]) {
        self.template.parse(patterns, &[Form::Parameters], |extract, patterns| {
            extract.declare_patterns(patterns, values)
        });
    }

    /// A name or a path, as in a tag or a directive.
    fn named(&mut self, path: Span<'_>, role: Role) {
        if path.text.chars().all(|letter| letter.is_alphanumeric() || "_$.".contains(letter)) {
            let value = self.evaluate(path);
            self.template.extract.facts.set_role(value, role);
        }
    }

    fn component(&mut self, name: Span<'_>, role: Role) {
        if name.text == "svelte:self" {
            let itself = self.template.extract.name_in(EXPORTS, "default");
            self.template.refer("default", name.start, itself, role);
        } else if name.text.starts_with(char::is_uppercase) || name.text.contains('.') {
            self.named(name, role);
        }
    }

    fn element(&mut self, tag: &Tag<'s>) {
        self.component(tag.name, Role::Call);
        let (bound, others): (Vec<_>, Vec<_>) =
            tag.attributes.iter().partition(|attribute| attribute.name.text.starts_with("let:"));
        // What fills a named slot sees the slot's values in its own attributes too.
        let is_filling = tag.attribute("slot").is_some();
        others.iter().filter(|_| !is_filling).for_each(|attribute| self.attribute(attribute));
        self.template.open(tag.name);
        for Attribute { name, values, .. } in bound {
            self.declare(
                values.first().copied().unwrap_or(name.part(&name.text["let:".len()..])),
                &[],
            );
        }
        others.iter().filter(|_| is_filling).for_each(|attribute| self.attribute(attribute));
        if !tag.has_content {
            self.template.close(tag.name.text);
        }
    }

    fn attribute(&mut self, Attribute { name, values, is_code }: &Attribute<'s>) {
        if let Some((directive, rest)) = name.text.split_once(':') {
            let subject = name.part(rest.split('|').next().unwrap_or(rest));
            match directive {
                "use" | "transition" | "in" | "out" | "animate" => self.named(subject, Role::Call),
                "bind" | "class" | "style" if values.is_empty() => {
                    self.template.shorthand(subject, [0, 0], ["={", "}"]);
                    self.named(subject, Role::Read);
                }
                _ => {}
            }
        }
        if let ("", &[value]) = (name.text, &values[..]) {
            self.template.shorthand(value, [1, 1], ["={", "}"]);
        }
        for &value in values.iter().filter(|_| *is_code) {
            let text = value.text.trim_start();
            self.evaluate(
                value.part(
                    text.strip_prefix("...").or(text.strip_prefix("@attach")).unwrap_or(text),
                ),
            );
        }
    }

    fn code(&mut self, code: Span<'s>) {
        let text = code.text.trim_start();
        let is_marked =
            text.starts_with(['#', ':', '@', '/']) && text[1..].starts_with(char::is_alphabetic);
        if !is_marked {
            self.evaluate(code);
            return;
        }
        let (keyword, rest) = text.split_at(
            text[1..].find(|next: char| !next.is_alphabetic()).map_or(text.len(), |end| end + 1),
        );
        let (keyword, rest) = (code.part(keyword), code.part(rest));
        match keyword.text {
            "#each" => self.each(keyword, rest),
            "#await" => self.wait(keyword, rest),
            "#snippet" => self.snippet(keyword, rest),
            "#if" | "#key" => {
                self.evaluate(rest);
                self.template.open(keyword);
            }
            ":else" | ":then" | ":catch" => self.branch(keyword, rest),
            "@const" => _ = self.evaluate(code.part(&text[1..])),
            closer if closer.starts_with('/') => {
                self.awaited.pop_if(|_| closer == "/await");
                self.template.close(&closer.replacen('/', "#", 1));
            }
            _ => _ = self.evaluate(rest),
        }
    }

    /// `items as item, index (key)`
    fn each(&mut self, keyword: Span<'s>, code: Span<'s>) {
        // In TypeScript, an earlier `as` is a cast.
        let parts = splits(code, "as").last().map(|(items, bound)| (items, bound, true));
        let parts =
            parts.or_else(|| splits(code, ",").next().map(|(items, index)| (items, index, false)));
        let items = self.evaluate(parts.map_or(code, |(items, ..)| items));
        self.template.open(keyword);
        let Some((_, bound, has_item)) = parts else { return };
        let item =
            has_item.then(|| self.template.extract.facts.operation(Operator::Element, &[items]));
        let patterns = splits(bound, "(").next().map_or(bound, |(patterns, _)| patterns);
        self.declare(patterns, item.as_slice());
        self.evaluate(bound.part(&bound.text[patterns.text.len()..]));
    }

    /// `promise`, `promise then value` or `promise catch error`
    fn wait(&mut self, keyword: Span<'s>, code: Span<'s>) {
        let (then, catch) = (splits(code, "then").next(), splits(code, "catch").next());
        let promise = self.evaluate(then.or(catch).map_or(code, |(promise, _)| promise));
        let value = self.template.extract.facts.operation(Operator::Await, &[promise]);
        self.awaited.push(value);
        self.template.open(keyword);
        if let Some((_, pattern)) = then.or(catch) {
            self.declare(pattern, then.map(|_| value).as_slice());
        }
    }

    /// `name<T>(parameters)`
    fn snippet(&mut self, keyword: Span<'s>, code: Span<'s>) {
        let name = code.text.split(['(', '<']).next().unwrap_or("").trim();
        self.template.extract.facts.declare(name, ExprId::UNKNOWN, ExprId::UNKNOWN);
        self.template.open(keyword);
        if let Some(parameters) =
            code.text.split_once('(').and_then(|(_, rest)| rest.trim_end().strip_suffix(')'))
        {
            self.declare(code.part(parameters), &[]);
        }
    }

    /// A new branch sees nothing that the one before it declared.
    fn branch(&mut self, keyword: Span<'s>, code: Span<'s>) {
        let Some(block) = self.template.innermost(|name| name.starts_with('#')) else { return };
        self.template.close(block);
        self.template.open(Span { text: block, ..keyword });
        let value = self.awaited.last().copied().filter(|_| keyword.text == ":then");
        match code.text.trim_start().strip_prefix("if").filter(|_| keyword.text == ":else") {
            Some(condition) => _ = self.evaluate(code.part(condition)),
            None => self.declare(code, value.as_slice()),
        }
    }
}
