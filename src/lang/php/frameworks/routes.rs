//! Routes, their groups, and the files that hold them.
//!
//! A file and a group are each a router. A chain of calls is looked at whole before it is read, since
//! the routes inside a group need what the calls around it say.

use super::*;
use crate::facts::{Role, Span};
use crate::lang::common::namespaces;
use crate::lang::common::registrations::{
    Mounting, Order, Route, is_http_method, is_identifier, segment,
};
use crate::lang::php::extract::callables::{identifier_in, is_class_name, position_in};
use crate::lang::php::extract::types::dotted;

/// Under the name of a file of routes: its controllers are not in the usual namespace.
const MOVED: &str = "namespace";
const USUAL_NAMESPACE: &str = ".Http.Controllers";

#[derive(Default)]
pub struct Routing {
    /// The innermost group around what is being read.
    group: Option<Group>,
    /// Where the chain that is being read starts.
    chain: Option<Position>,
}

#[derive(Clone, Default)]
struct Group {
    router: ExprId,
    controller: ExprId,
    /// Dotted. It goes before the controllers that strings name.
    namespace: String,
    moves_controllers: bool,
}

type Settings<'t> = Vec<(&'t str, Node<'t>)>;

/// The code that handles a request.
#[derive(Clone, Copy)]
struct Handler<'t> {
    controller: ExprId,
    method: &'t str,
    /// Where the method is named, if it is.
    named_at: Option<Position>,
}

fn registers(call: &CallSyntax<'_>) -> bool {
    let others = ["any", "match", "view", "redirect", "permanentRedirect", "fallback", "group"];
    let name = call.name();
    is_http_method(name)
        || others.contains(&name)
        || matches!(name, "resource" | "resources" | "apiResource" | "apiResources")
}

impl Extract<'_> {
    /// Runs `read`, which reads the call `node`, as part of the group that this call opens, if any.
    pub(in super::super) fn routing(
        &mut self,
        node: Node<'_>,
        read: impl FnOnce(&mut Self) -> ExprId,
    ) -> ExprId {
        if !self.starts_at_router(node.text()) || self.routing.chain == Some(node.position()) {
            return read(self);
        }
        let outer = Routing {
            group: self.routing.group.clone(),
            chain: self.routing.chain.replace(node.position()),
        };
        let chain = std::iter::successors(Some(node), |call| call.field(Field::Object));
        let mut chain: Vec<_> =
            chain.filter(|call| call.field(Field::Arguments).is_some()).map(CallSyntax).collect();
        chain.reverse();
        self.route_chain(&chain);
        let value = read(self);
        self.routing = outer;
        value
    }

    fn starts_at_router(&self, chain: &str) -> bool {
        let (root, rest) = chain.split_at(chain.find([':', '-', '(', ' ', '\n']).unwrap_or(0));
        match root {
            "$router" => {
                self.routing.group.is_some() || self.imports_from("Illuminate.Routing.Router")
            }
            _ if root.ends_with("Route") && rest.starts_with("::") => {
                matches!(
                    self.full_name(root).as_str(),
                    "Route" | "Illuminate.Support.Facades.Route"
                )
            }
            _ => false,
        }
    }

    fn current_group(&mut self) -> Group {
        self.routing
            .group
            .clone()
            .unwrap_or_else(|| Group { router: self.facts.file_router(), ..Group::default() })
    }

    fn route_chain(&mut self, chain: &[CallSyntax<'_>]) -> Option<()> {
        let call = chain.iter().copied().find(registers)?;
        let mut settings = Settings::new();
        for link in chain {
            if link.0 == call.0 {
                settings.extend(link.arguments().flat_map(options));
            } else {
                settings.extend(link.arguments().map(|argument| (link.name(), argument)));
            }
        }
        let group = self.configured(&settings, call.0);
        let is_shallow = chain.iter().any(|link| link.name() == "shallow");
        match call.name() {
            "group" => {
                for file in items(call.arguments().last()?) {
                    self.mount_file(&group, file);
                }
                self.routing.group = Some(group);
            }
            "resource" | "apiResource" => {
                let pair = (call.argument(0, "name")?, call.argument(1, "controller")?);
                self.resource(&group, call, pair, &settings, is_shallow);
            }
            "resources" | "apiResources" => {
                entries(call.arguments().next()?)
                    .for_each(|pair| self.resource(&group, call, pair, &settings, is_shallow));
            }
            _ => _ = self.single_route(&group, call),
        }
        Some(())
    }

    /// The current group, or a new one inside it if the settings ask for that.
    fn configured(&mut self, settings: &Settings<'_>, node: Node<'_>) -> Group {
        let (mut group, mut prefix, mut middleware) =
            (self.current_group(), Vec::new(), Vec::new());
        for &(name, value) in settings {
            match name {
                "prefix" => prefix = self.segments(value),
                "middleware" => middleware.push(value),
                "controller" => {
                    group.controller = self.controller_named(&group, value).unwrap_or_default()
                }
                "namespace" => {
                    let written = plain_text(value).unwrap_or("");
                    let outer = if written.starts_with('\\') { "" } else { &group.namespace };
                    group.namespace = dotted(&format!("{outer}\\{written}"));
                    group.moves_controllers |= value.text() != "$this->namespace"
                        && !group.namespace.ends_with(USUAL_NAMESPACE);
                }
                _ => {}
            }
        }
        if !prefix.is_empty() || !middleware.is_empty() {
            group.router = self.inner_router(group.router, &prefix, node);
        }
        for listed in middleware {
            self.run_middleware(listed);
            self.facts.middleware(Order::AllRoutes, group.router, ExprId::UNKNOWN, span(listed));
        }
        group
    }

    fn inner_router(&mut self, outer: ExprId, prefix: &[ExprId], node: Node<'_>) -> ExprId {
        let prefix = self.facts.path(prefix);
        let router = self.facts.router(ExprId::UNKNOWN, node.position(), prefix);
        self.facts.mount(Mounting::BeforeOwnPrefix, outer, ExprId::UNKNOWN, router, span(node));
        router
    }

    fn segments(&mut self, node: Node<'_>) -> Vec<ExprId> {
        match plain_text(node) {
            Some(text) => vec![self.facts.literal_text(&segment(text))],
            None => vec![self.facts.literal_text("/"), ExprId::UNKNOWN],
        }
    }

    fn single_route(&mut self, group: &Group, call: CallSyntax<'_>) -> Option<()> {
        let (name, skipped) = (call.name(), usize::from(call.name() == "match"));
        let methods = match name {
            "match" => items(call.argument(0, "methods")?)
                .into_iter()
                .map(|item| plain_text(item).unwrap_or("ANY"))
                .collect(),
            "view" | "fallback" => vec!["GET"],
            "redirect" | "permanentRedirect" => vec!["ANY"],
            _ => vec![name],
        };
        let (written, pieces, action) = if name == "fallback" {
            let action = call.argument(0, "action")?;
            (
                call.0.field(Field::Arguments)?,
                vec![self.facts.literal_text("/{fallbackPlaceholder}")],
                action,
            )
        } else {
            let uri = call.argument(skipped, "uri")?;
            let action = call.argument(skipped + 1, "action").or(call.arguments().nth(1))?;
            (uri, self.segments(uri), action)
        };
        let has_handler = !matches!(name, "view" | "redirect" | "permanentRedirect");
        let mut handler = has_handler.then(|| self.handler(group, action)).flatten();
        let (path, whole) = (self.facts.path(&pieces), span(call.0.field(Field::Arguments)?));
        for method in methods {
            self.route_with(
                Route { method, router: group.router, path, span: whole, at: written.position() },
                handler,
            );
            // The one mention of the method belongs to the first route.
            handler = handler.map(|handler| Handler { named_at: None, ..handler });
        }
        Some(())
    }

    fn route_with(&mut self, route: Route<'_>, handler: Option<Handler<'_>>) {
        let symbol = self.facts.route(route);
        let Some(Handler { controller, method, named_at }) = handler else { return };
        let member = self.facts.member(controller, method, Space::Call);
        if let Some(at) = named_at {
            self.facts.refer_by_text(ORIGIN, method, at, member, Role::Read);
        } else {
            let outer = std::mem::replace(&mut self.facts.within, symbol);
            self.facts.reach(ORIGIN, method, route.at, member);
            self.facts.within = outer;
        }
    }

    fn handler<'t>(&mut self, group: &Group, action: Node<'t>) -> Option<Handler<'t>> {
        let action =
            options(action).find(|(key, _)| *key == "uses").map_or(action, |(_, uses)| uses);
        let (controller, method, at) =
            match (&items(action)[..], plain_text(action).and_then(|text| text.split_once('@'))) {
                (&[class, method], _) => {
                    let method = identifier_in(method)?;
                    (
                        self.controller_named(&Group::default(), class)?,
                        method.text(),
                        Some(method.position()),
                    )
                }
                (_, Some((class, method))) if is_identifier(method) => (
                    self.controller_in_string(group, action, class)?,
                    method,
                    Some(position_in(action, class.len() + 1)),
                ),
                _ => match identifier_in(action).filter(|_| group.controller.known().is_some()) {
                    Some(method) => (group.controller, method.text(), Some(method.position())),
                    None => (self.controller_named(group, action)?, "__invoke", None),
                },
            };
        Some(Handler { controller, method, named_at: at })
    }

    fn controller_named(&mut self, group: &Group, node: Node<'_>) -> Option<ExprId> {
        match plain_text(node) {
            Some(class) => self.controller_in_string(group, node, class),
            None => self.class_literal(node),
        }
    }

    fn controller_in_string(
        &mut self,
        group: &Group,
        string: Node<'_>,
        written: &str,
    ) -> Option<ExprId> {
        let name = Some(written).filter(|written| is_class_name(written))?.rsplit('\\').next()?;
        let outer = if written.starts_with('\\') { "" } else { &group.namespace };
        let end = self.facts.literal_text(&namespaces::join(outer, &dotted(written)));
        let class = self.facts.operation(Operator::Controller, &[end]);
        let (at, name) = (position_in(string, written.len() - name.len()), self.facts.intern(name));
        self.facts.refer(name, at, class, Role::Type);
        Some(class)
    }

    fn resource(
        &mut self,
        group: &Group,
        call: CallSyntax<'_>,
        (name, class): (Node<'_>, Node<'_>),
        settings: &Settings<'_>,
        is_shallow: bool,
    ) {
        let (controller, is_api) =
            (self.controller_named(group, class), call.name().starts_with("api"));
        let (written, whole) =
            (plain_text(name).unwrap_or(UNKNOWN_PIECE), span(name).to(span(class)));
        for action in resources::actions(written, is_api, settings, is_shallow) {
            let path = self.facts.literal_path(&action.path);
            let handler = controller.map(|controller| Handler {
                controller,
                method: action.name,
                named_at: None,
            });
            self.route_with(
                Route {
                    method: action.method,
                    router: group.router,
                    path,
                    span: whole,
                    at: name.position(),
                },
                handler,
            );
        }
    }

    /// `withRouting(web: ..., api: ...)` gives each file the middleware of its group, and those of `api` a prefix.
    pub(super) fn application_routes(&mut self, call: CallSyntax<'_>) {
        for (index, name) in [(1, "web"), (2, "api")] {
            let Some(files) = call.argument(index, name) else { continue };
            let prefix = match call.argument(7, "apiPrefix") {
                _ if name == "web" => Vec::new(),
                Some(prefix) => self.segments(prefix),
                None => vec![self.facts.literal_text("/api")],
            };
            let outer = self.current_group();
            let group = Group { router: self.inner_router(outer.router, &prefix, files), ..outer };
            let meant = self.facts.literal_text(name);
            self.reach_handlers(meant, end_of(files));
            self.facts.middleware(
                Order::AllRoutes,
                group.router,
                ExprId::UNKNOWN,
                Span::of_text(" ", end_of(files)),
            );
            items(files).into_iter().for_each(|file| _ = self.mount_file(&group, file));
        }
    }

    /// A file that a group or a script includes may hold routes.
    pub(in super::super) fn register_include(&mut self, node: Node<'_>) {
        if let Some(file) = node
            .first()
            .filter(|_| self.routing.group.is_some() || self.facts.within == SymbolId::NONE)
        {
            let group = self.current_group();
            self.mount_file(&group, file);
        }
    }

    fn mount_file(&mut self, group: &Group, written: Node<'_>) -> Option<()> {
        let (is_from_root, path) = file_path(written)?;
        let operands = [if is_from_root { "root" } else { "here" }, &path]
            .map(|text| self.facts.literal_text(text));
        let file = self.facts.operation(Operator::RouteFile, &operands);
        self.facts.mount(
            Mounting::BeforeOwnPrefix,
            group.router,
            ExprId::UNKNOWN,
            file,
            span(written),
        );
        if group.moves_controllers {
            self.facts.post(Posting::Key, &key(MOVED, paths::file_name(&path)));
        }
        Some(())
    }
}

/// Whether a path starts at the application's root rather than at this file's folder, and the path from there.
fn file_path(node: Node<'_>) -> Option<(bool, String)> {
    let call = CallSyntax(node);
    let below = |start: &str| {
        let rest = call.arguments().next().map_or(Some(""), plain_text)?;
        Some((true, format!("{start}/{rest}")))
    };
    match (node.kind(), call.name()) {
        (Kind::ParenthesizedExpression, _) => file_path(node.first()?),
        (Kind::Name, _) => (node.text() == "__DIR__").then(|| (false, String::new())),
        (Kind::BinaryExpression, _) if node.operator() == "." => {
            let (is_from_root, start) = file_path(node.field(Field::Left)?)?;
            Some((is_from_root, start + plain_text(node.field(Field::Right)?)?))
        }
        (Kind::FunctionCallExpression, "base_path") => below(""),
        (Kind::FunctionCallExpression, "app_path") => below("app"),
        (Kind::FunctionCallExpression, "dirname") if call.arguments().count() == 1 => {
            match call.arguments().next()? {
                file if file.text() == "__FILE__" => Some((false, String::new())),
                inner => file_path(inner).map(|(is_from_root, path)| (is_from_root, path + "/..")),
            }
        }
        _ => Some((false, plain_text(node)?.to_owned())),
    }
}

/// The operands are where the path starts, and the path.
pub fn file<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Option<Lookup<'a>> {
    let (from, Value::Text(path)) = (operation.file, operation.operand(r, 1)) else { return None };
    let is_from_root = operation.operand(r, 0) == Value::Text("root");
    let start = if is_from_root { projects::root(r, from).unwrap_or("") } else { from.directory() };
    Some(Lookup::Other(projects::as_value(r.source_at(&paths::follow(start, path)?)?)))
}

/// The class whose name ends as the operand does. What goes before it is set where the file is included.
pub fn controller<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Option<Lookup<'a>> {
    let (from, Value::Text(end)) = (operation.file, operation.operand(r, 0)) else { return None };
    let before = |class: Def<'a>| {
        let full = namespaces::join(namespaces::around(class.place()), class.name());
        full.strip_suffix(end)
            .filter(|start| start.is_empty() || start.ends_with('.'))
            .map(|start| start.trim_end_matches('.').to_owned())
    };
    let classes =
        r.defs_named(end.rsplit('.').next()?, from).filter(|def| def.kind() == SymbolKind::Class);
    let classes: Vec<_> = classes.filter_map(|class| Some((class, before(class)?))).collect();
    let is_moved =
        r.posted(Posting::Key, &key(MOVED, paths::file_name(from.path)), from).next().is_some();
    let rank = |start: &str| (start.ends_with(USUAL_NAMESPACE) && !is_moved, start.is_empty());
    let best = classes.iter().map(|(_, start)| rank(start)).max();
    let own = projects::root(r, from);
    let mut fitting: Vec<_> = classes
        .iter()
        .filter(|(_, start)| Some(rank(start)) == best)
        .map(|&(class, _)| class)
        .collect();
    if fitting.len() > 1 {
        fitting.retain(|class| projects::root(r, class.file) == own);
    }
    r.infer();
    Some(if let [only] = fitting[..] { r.symbols([only.into()]) } else { Lookup::Unknown })
}
