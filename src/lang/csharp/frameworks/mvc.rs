//! The controllers of ASP.NET Core, whose actions are routed by attributes or by a pattern.

use super::aspnet::ORIGIN;
use super::*;
use crate::facts::{Posting, SymbolKind, Visibility};
use crate::lang::common::registrations::{Route, is_http_method, segment};
use crate::resolve::{Operation, Resolver, Value};

/// A key and a setting: the pattern of `MapControllerRoute`.
pub const CONVENTION: &str = "controller route";
pub const DEFAULT_PATTERN: &str = "{controller}/{action}/{id?}";

/// A setting: a template that a class hands down.
fn template_key(class: &str) -> String {
    format!("route of {class}")
}

/// Each attribute of a declaration, with its short name and its first positional argument.
fn attributes<'t>(
    node: Node<'t>,
) -> impl Iterator<Item = (Node<'t>, &'t str, Option<Node<'t>>)> + Clone {
    let all =
        node.children_of(Kind::AttributeList).flat_map(|list| list.children_of(Kind::Attribute));
    all.map(|attribute| {
        let name = attribute.field(Field::Name).map_or("", Node::text);
        let first = attribute
            .child(Kind::AttributeArgumentList)
            .and_then(Node::first)
            .filter(|first| !first.has_token("="));
        (
            attribute,
            name.rsplit('.').next().unwrap_or(name).trim_end_matches("Attribute"),
            first.and_then(Node::last),
        )
    })
}

fn filled(template: &str, class: &str, action: &str) -> String {
    let controller = class.strip_suffix("Controller").unwrap_or(class);
    segment(
        &template
            .trim_start_matches('~')
            .replace("[controller]", controller)
            .replace("[action]", action),
    )
}

impl Extract<'_> {
    /// Runs after a class and its members have been read.
    pub(in super::super) fn register_controller(&mut self, id: SymbolId, class: Node<'_>) {
        let name = class.field(Field::Name).map_or("", Node::text);
        let templates: Vec<_> = attributes(class)
            .filter(|(_, name, _)| *name == "Route")
            .filter_map(|(.., template)| template)
            .collect();
        templates
            .iter()
            .filter_map(|&template| text_of(template))
            .for_each(|text| self.facts.setting(&template_key(name), text));
        let is_marked =
            attributes(class).any(|(_, name, _)| matches!(name, "ApiController" | "Controller"));
        let has_base =
            class.child(Kind::BaseList).is_some_and(|bases| bases.text().contains("Controller"));
        let is_controller = (is_marked || has_base) && !has_modifier(class, "abstract");
        let mut ids = (id.index()..self.facts.symbol_count()).map(SymbolId::from);
        for method in
            class.children_in(Field::Body).filter(|member| member.is(Kind::MethodDeclaration))
        {
            let is_routed = attributes(method)
                .any(|(_, name, _)| name.strip_prefix("Http").is_some_and(is_http_method));
            let Some(at) = method
                .field(Field::Name)
                .map(Node::position)
                .filter(|_| is_controller || is_routed)
            else {
                continue;
            };
            let is_here = |&other: &SymbolId| {
                let other = self.facts.symbol(other);
                other.kind == SymbolKind::Method
                    && (other.name_line.get(), other.name_column.get()) == (at.line, at.column)
            };
            let is_action =
                |action: &SymbolId| self.facts.symbol(*action).visibility == Visibility::Public;
            let is_excluded = has_modifier(method, "static")
                || !is_routed && has_modifier(method, "override")
                || attributes(method).any(|(_, name, _)| name == "NonAction");
            if let Some(action) = ids.find(is_here).filter(is_action).filter(|_| !is_excluded) {
                self.action((id, name), &templates, action, method);
            }
        }
    }

    fn action(
        &mut self,
        (class, class_name): (SymbolId, &str),
        prefixes: &[Node<'_>],
        action: SymbolId,
        method: Node<'_>,
    ) {
        let Some(name) = method.field(Field::Name) else { return };
        let renamed = attributes(method)
            .find(|(_, name, _)| *name == "ActionName")
            .and_then(|(.., name)| text_of(name?));
        let action_name =
            renamed.unwrap_or(name.text().strip_suffix("Async").unwrap_or(name.text()));
        let verbs = attributes(method).filter_map(|(node, name, template)| {
            Some((node, name.strip_prefix("Http").filter(|verb| is_http_method(verb))?, template))
        });
        // A verb with no template goes with each `Route`, and a `Route` with no such verb takes all.
        let mut bare: Vec<_> = verbs
            .clone()
            .filter(|(.., template)| template.is_none())
            .map(|(node, verb, _)| (node, verb))
            .collect();
        let mut routes: Vec<_> = verbs.filter(|(.., template)| template.is_some()).collect();
        let mut templates: Vec<_> = attributes(method)
            .filter(|(_, name, _)| *name == "Route")
            .map(|(node, _, template)| (Some(node), template))
            .collect();
        if bare.is_empty() && (routes.is_empty() || !templates.is_empty()) {
            bare.push((name, "ANY"));
        }
        if templates.is_empty() {
            templates.push((None, None));
        }
        routes.extend(templates.iter().flat_map(|&(route, template)| {
            bare.iter().map(move |&(node, verb)| (route.unwrap_or(node), verb, template))
        }));

        let router = self.facts.add(Expr::Symbol(class));
        for (node, method, template) in routes {
            let is_absolute =
                template.and_then(text_of).is_some_and(|text| text.starts_with(['/', '~']));
            let prefixes: Vec<_> = if is_absolute || prefixes.is_empty() {
                vec![None]
            } else {
                prefixes.iter().copied().map(Some).collect()
            };
            for prefix in prefixes {
                let mut pieces = Vec::new();
                if prefix.is_none() && !is_absolute {
                    let has_template =
                        self.facts.literal_text(template.map_or("", |_| "templated"));
                    let operands = [router, self.facts.literal_text(action_name), has_template];
                    pieces.push(self.facts.operation(Operator::ActionPath, &operands));
                }
                for written in prefix.into_iter().chain(template) {
                    match text_of(written) {
                        Some(text) => pieces.push(self.facts.literal_text(&filled(
                            text,
                            class_name,
                            action_name,
                        ))),
                        None => self.path_pieces(written, &mut pieces),
                    }
                }
                let path = self.facts.path(&pieces);
                self.facts.route_to(
                    ORIGIN,
                    Route { method, router, path, span: span(node), at: node.position() },
                    action,
                );
            }
        }
    }
}

/// The template of a base, or else, for an action with none of its own, the application's pattern.
pub fn path<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
    let (object @ Value::Object(class, _), Value::Text(action)) =
        (r.instance(operation.operand(r, 0)), operation.operand(r, 1))
    else {
        return Value::Unknown;
    };
    let inherited = r.ancestors_of(object).into_iter().find_map(|base| match base {
        Value::Object(base, _) => {
            r.parts(base).find_map(|part| part.file.facts.setting(&template_key(part.name())))
        }
        _ => None,
    });
    let by_convention = || {
        let patterns = r.posted(Posting::Key, CONVENTION, operation.file);
        let nearest = patterns
            .max_by_key(|file| crate::resolve::paths::nearness(file.path, operation.file.path))?;
        let token = |part: &'a str| match part {
            _ if part.starts_with("{controller") => "[controller]",
            _ if part.starts_with("{action") => "[action]",
            _ => part,
        };
        Some(
            nearest
                .facts
                .values_of(CONVENTION)
                .last()?
                .split('/')
                .map(token)
                .collect::<Vec<_>>()
                .join("/"),
        )
    };
    let has_template = operation.operand(r, 2) != Value::Text("");
    let template = inherited
        .map(str::to_owned)
        .or_else(|| has_template.then(String::new))
        .or_else(by_convention);
    template.map_or(Value::Unknown, |template| {
        Value::Text(r.text(&filled(&template, class.name(), action)))
    })
}
