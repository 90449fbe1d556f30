//! Django: URL patterns, and the dotted paths in settings. Models are in `models.rs`.
//!
//! A list of patterns is a router. A pattern is read before the list that holds it, so it waits until then.

use super::*;
use crate::facts::{Position, Span};
use crate::lang::common::registrations::Mounting;

pub const ORIGIN: &str = "django";
const PATTERNS: &str = "urlpatterns";

const MIDDLEWARE_METHODS: [&str; 6] = [
    "__call__",
    "process_request",
    "process_response",
    "process_view",
    "process_exception",
    "process_template_response",
];

pub struct Url {
    span: Span,
    at: Position,
    pieces: Vec<ExprId>,
    /// What it may include. Empty for a view.
    children: Vec<ExprId>,
}

impl Extract<'_> {
    pub(super) fn url_pattern(&mut self, call: Called<'_>) -> Option<()> {
        let (written, view) =
            (call.argument(self.facts, 0, "route")?.0, call.argument(self.facts, 1, "view")?);
        if matches!(view.0.kind(), Kind::String | Kind::None | Kind::True | Kind::False)
            || call.receiver_node().is_some_and(|owner| last_name(owner) != "urls")
        {
            return None;
        }
        let mut pieces = Vec::new();
        match text_of(written).filter(|_| call.name != "path") {
            Some(pattern) => pieces.push(
                self.facts.literal_text(pattern.trim_start_matches('^').trim_end_matches('$')),
            ),
            None => self.path_pieces(written, &mut pieces),
        }
        let children = match last_name(view.0) {
            "include" => self
                .included(Called::new(self.facts, view.0, view.1).argument(self.facts, 0, "arg")?),
            "urls" => vec![self.patterns_in(view.1)],
            _ if view.0.is(Kind::Tuple) => self.included(view),
            _ => {
                self.view(ORIGIN, view);
                Vec::new()
            }
        };
        self.frameworks.urls.push(Url {
            span: span(call.node),
            at: written.position(),
            pieces,
            children,
        });
        Some(())
    }

    /// A name may be a list or a module that has one.
    fn included(&mut self, (node, value): Argument<'_>) -> Vec<ExprId> {
        match (node.kind(), self.facts.expr(value)) {
            (Kind::Tuple, Expr::Tuple(parts)) => {
                let first = node.first().zip(self.facts.items(parts).first().copied());
                first.map_or(vec![value], |first| self.included(first))
            }
            (Kind::List | Kind::BinaryOperator, _) => {
                let list = self.facts.router(ExprId::UNKNOWN, node.position(), ExprId::UNKNOWN);
                self.fill_url_list(list, node);
                vec![list]
            }
            _ => {
                let module = text_of(node).map_or(value, |module| self.facts.module(module));
                vec![self.patterns_in(value), self.facts.member(module, PATTERNS, Space::Value)]
            }
        }
    }

    /// `router.urls` stands for the router.
    fn patterns_in(&self, value: ExprId) -> ExprId {
        match self.facts.expr(value) {
            Expr::Member { name, of, .. } if self.facts.text(name) == "urls" => of,
            _ => value,
        }
    }

    /// Gives a list the patterns in `content`, and the other lists that are joined to it there.
    fn fill_url_list(&mut self, list: ExprId, content: Node<'_>) {
        let first =
            self.frameworks.urls.iter().rposition(|url| url.span.start() < span(content).start());
        for url in self.frameworks.urls.split_off(first.map_or(0, |before| before + 1)) {
            self.register(url, list);
        }
        let mut pending = vec![content];
        while let Some(node) = pending.pop() {
            match node.kind() {
                Kind::BinaryOperator | Kind::ListSplat | Kind::ParenthesizedExpression => {
                    pending.extend(node.children())
                }
                Kind::List => pending.extend(node.children_of(Kind::ListSplat)),
                Kind::Identifier | Kind::Attribute
                    if node.descendants().all(|part| !part.is(Kind::Call)) =>
                {
                    if let Some(other) = self.value(node).known() {
                        let other = self.patterns_in(other);
                        self.facts.mount(
                            Mounting::BeforeOwnPrefix,
                            list,
                            ExprId::UNKNOWN,
                            other,
                            span(node),
                        );
                    }
                }
                _ => {}
            }
        }
    }

    fn register(&mut self, Url { span, at, pieces, children }: Url, router: ExprId) {
        let path = self.facts.path(&pieces);
        if children.is_empty() {
            self.facts.route(Route { method: "ANY", router, path, span, at });
        }
        for child in children.into_iter().filter_map(ExprId::known) {
            self.facts.mount(Mounting::BeforeOwnPrefix, router, path, child, span);
        }
    }

    fn url_list_named(&mut self, name: Node<'_>, content: Node<'_>) {
        let has_patterns = self
            .frameworks
            .urls
            .last()
            .is_some_and(|url| url.span.start() >= span(content).start());
        if self.routine.frame == FrameId::FILE
            && name.is(Kind::Identifier)
            && (has_patterns || name.text() == PATTERNS)
        {
            let list = self.facts.name(name.text(), Space::Value);
            self.fill_url_list(list, content);
        }
    }

    pub(super) fn grow_url_list(&mut self, call: Called<'_>) {
        if let Some((name, content)) =
            call.receiver_node().zip(call.node.children_in(Field::Arguments).last())
        {
            self.url_list_named(name, content);
        }
    }

    /// What a function returns is put behind a prefix that only the running program knows.
    pub(in super::super) fn finish_urls(&mut self) {
        for mut url in std::mem::take(&mut self.frameworks.urls) {
            url.pieces.splice(..0, [ExprId::UNKNOWN, self.facts.literal_text("/")]);
            self.register(url, ExprId::UNKNOWN);
        }
    }

    pub(in super::super) fn register_assignment(&mut self, target: Node<'_>, value: Node<'_>) {
        self.url_list_named(target, value);
        let name = target.text();
        let is_setting = name.bytes().all(|byte| !byte.is_ascii_lowercase())
            || name.strip_prefix("handler").is_some_and(|status| status.parse::<u16>().is_ok());
        if !self.routine.is_function && target.is(Kind::Identifier) && is_setting {
            value
                .descendants()
                .filter_map(plain_string)
                .for_each(|text| _ = self.dotted_path(name, text));
        }
    }

    fn dotted_path(&mut self, setting: &str, text: Node<'_>) -> Option<()> {
        let (module, name) =
            text.text().rsplit_once('.').filter(|_| text.text().split('.').all(is_identifier))?;
        // With two parts it is more often a model's label, a logger or a host.
        if !module.contains('.')
            && !setting.contains("MIDDLEWARE")
            && !setting.starts_with("handler")
        {
            return None;
        }
        let origin = if self.frameworks.mentions_django || setting == "MIDDLEWARE" {
            ORIGIN
        } else {
            LITERAL
        };
        let at = Position {
            column: text.position().column + module.len() as u32 + 1,
            ..text.position()
        };
        let module = self.facts.module(module);
        let named = self.facts.member(module, name, Space::Value);
        self.facts.refer_by_text(origin, name, at, named, Role::Read);
        if setting.contains("MIDDLEWARE") {
            let object = self.facts.instance(named);
            self.facts.reach_methods(origin, object, &MIDDLEWARE_METHODS, text.position());
        }
        Some(())
    }
}
