//! The routes that `routes.draw` declares.

use super::*;
use crate::lang::common::registrations::{Route, segment, span};
use crate::resolve::UNKNOWN_PIECE;

/// The standard actions, each with its method, whether it is of one member, and the end of its path.
const ACTIONS: [(&str, &str, bool, &str); 8] = [
    ("index", "GET", false, ""),
    ("create", "POST", false, ""),
    ("new", "GET", false, "/new"),
    ("edit", "GET", true, "/edit"),
    ("show", "GET", true, ""),
    ("update", "PATCH", true, ""),
    ("update", "PUT", true, ""),
    ("destroy", "DELETE", true, ""),
];

/// What the blocks around a declaration say.
#[derive(Clone, Default)]
struct Prefixes<'t> {
    path: String,
    /// The folders of the controllers, each with a slash behind it.
    module: String,
    /// With its folders.
    controller: String,
    /// The action of the routes that name none.
    action: Option<String>,
    /// Whether `path` is that of a member or a collection, to which a standard action adds nothing.
    is_of_resource: bool,
    /// The paths of the innermost resource: of all its members, and of one.
    collection: String,
    member: String,
    /// Where the members of nested resources lie, if that is not below their parent.
    shallow_path: Option<String>,
    /// The path without the resources in it.
    scope_path: String,
    /// The blocks of the concerns that may be used here, with their names.
    concerns: Vec<(&'t str, Node<'t>)>,
}

/// The text of a symbol or a string, which may be empty or computed in part.
fn text_of(node: Node<'_>) -> Option<String> {
    let part = |part: Node<'_>| {
        if part.is(Kind::StringContent) { part.text() } else { UNKNOWN_PIECE }.to_owned()
    };
    let whole = Word::quoted(node).map(|word| word.text.to_owned());
    whole.or_else(|| node.is(Kind::String).then(|| node.children().map(part).collect()))
}

impl Call<'_> {
    fn text(self, option: &str) -> Option<String> {
        self.option(option).and_then(text_of)
    }

    fn lists(self, option: &str, word: &str) -> Option<bool> {
        let list = self.option(option)?;
        let mut strings = list.children_of(Kind::Other).filter(|_| list.is(Kind::StringArray));
        Some(Word::all_in(list).any(|it| it.text == word) || strings.any(|it| it.text() == word))
    }
}

impl Extract<'_> {
    pub(super) fn draw(&mut self, block: Node<'_>) {
        self.declarations(block, &Prefixes::default());
    }

    /// Conditions and loops are not evaluated, so all that is inside them counts.
    fn declarations(&mut self, node: Node<'_>, around: &Prefixes<'_>) {
        let mut around = around.clone();
        for child in node.children() {
            let call = Call::new(child);
            if !child.is(Kind::Call) || call.receiver.is_some() {
                self.declarations(child, &around);
            } else if call.name == "concern" {
                around.concerns.extend(call.word(0).map(|name| name.text).zip(call.block()));
            } else {
                self.route_declaration(call, &around);
            }
        }
    }

    fn concern(&mut self, name: Word<'_>, around: &Prefixes<'_>) {
        let Some(index) = around.concerns.iter().rposition(|it| it.0 == name.text) else { return };
        // Each could use the one before it twice, so none is followed from inside another.
        let inner = Prefixes { concerns: Vec::new(), ..around.clone() };
        self.declarations(around.concerns[index].1, &inner);
    }

    fn route_declaration(&mut self, call: Call<'_>, around: &Prefixes<'_>) {
        let (mut inner, first) = (around.clone(), call.arguments().next().and_then(text_of));
        match call.name {
            "resources" | "resource" => {
                return call.words().for_each(|name| self.resource(call, name, around));
            }
            name if is_http_method(name) || matches!(name, "match" | "root") => {
                return self.single_route(call, around);
            }
            "concerns" => return call.words().for_each(|name| self.concern(name, around)),
            "member" => (inner.path, inner.is_of_resource) = (around.member.clone(), true),
            "collection" => (inner.path, inner.is_of_resource) = (around.collection.clone(), true),
            "controller" => inner.controller = around.module.clone() + &first.unwrap_or_default(),
            "shallow" => inner.shallow_path = Some(around.scope_path.clone()),
            "namespace" | "scope" => {
                let module =
                    call.text("module").or(first.clone().filter(|_| call.name == "namespace"));
                let path = segment(&call.text("path").or(first).unwrap_or_default());
                inner.path += &path;
                inner.scope_path += &path;
                inner.module.extend(module.map(|module| module + "/"));
                inner.action = call.text("action").or(inner.action);
                if let Some(controller) = call.text("controller") {
                    inner.controller = inner.module.clone() + &controller;
                }
            }
            _ => {}
        }
        call.block().into_iter().for_each(|block| self.declarations(block, &inner));
    }

    fn resource(&mut self, call: Call<'_>, name: Word<'_>, around: &Prefixes<'_>) {
        let (is_many, mut inner) = (call.name == "resources", around.clone());
        let plural = if is_many { name.text.to_owned() } else { plural(name.text) };
        inner.module.extend(call.text("module").map(|module| module + "/"));
        inner.controller = inner.module.clone() + &call.text("controller").unwrap_or(plural);
        if call.option("shallow").is_some_and(|it| it.is(Kind::True)) {
            inner.shallow_path = Some(around.scope_path.clone());
        }

        let own = segment(&call.text("path").unwrap_or(name.text.to_owned()));
        let parameter = call.text("param").unwrap_or("id".to_owned());
        inner.collection = around.path.clone() + &own;
        (inner.member, inner.path) = (inner.collection.clone(), inner.collection.clone());
        inner.is_of_resource = !is_many;
        if is_many {
            let start = inner.shallow_path.as_ref().unwrap_or(&around.path);
            inner.member = format!("{start}{own}/:{parameter}");
            inner.path = format!("{start}{own}/:{}_{parameter}", singular(name.text));
        }

        for (action, method, is_of_member, end) in ACTIONS {
            let is_wanted = call.lists("only", action) != Some(false)
                && call.lists("except", action) != Some(true);
            if is_wanted && (is_many || action != "index") {
                let path = if is_of_member { &inner.member } else { &inner.collection };
                self.add_route(
                    call,
                    name.at,
                    method,
                    &[path, end].concat(),
                    (&inner.controller, action),
                );
            }
        }
        for name in call.option("concerns").into_iter().flat_map(Word::all_in) {
            self.concern(name, &inner);
        }
        call.block().into_iter().for_each(|block| self.declarations(block, &inner));
    }

    fn single_route(&mut self, call: Call<'_>, around: &Prefixes<'_>) {
        let Some(first) = call.arguments().next() else { return };
        // `get "/path" => "controller#action"`
        let pair = first
            .field(Field::Key)
            .filter(|key| key.is(Kind::String))
            .zip(first.field(Field::Value));
        let (written, target) = match pair {
            Some((path, target)) => (text_of(path), Some(target)),
            None if call.name == "root" => (Some(String::new()), call.option("to").or(Some(first))),
            None => (text_of(first), call.option("to")),
        };
        let written = written.unwrap_or(UNKNOWN_PIECE.to_owned());

        let start = match call.text("on").as_deref() {
            Some("member") => &around.member,
            Some("collection") => &around.collection,
            _ => &around.path,
        };
        let own = written.replace("(.:format)", "");
        let is_standard = !first.is(Kind::String)
            && (around.is_of_resource || call.option("on").is_some())
            && own != "edit"
            && ACTIONS.iter().any(|it| it.0 == own);
        let path = if is_standard {
            start.clone()
        } else if own.starts_with("(/") {
            start.clone() + &own
        } else {
            start.clone() + &segment(&own)
        };

        let (controller, action) = match target.map(text_of) {
            Some(named) => named_action(around, &named.unwrap_or_default()),
            None => implied_action(call, around, own.trim_matches('/')),
        };
        let methods = match call.name {
            "root" => vec!["GET"],
            "match" => {
                call.option("via").into_iter().flat_map(Word::all_in).map(|it| it.text).collect()
            }
            method => vec![method],
        };
        for method in methods.into_iter().map(|it| if it == "all" { "ANY" } else { it }) {
            self.add_route(call, first.position(), method, &path, (&controller, &action));
        }
    }

    fn add_route(
        &mut self,
        call: Call<'_>,
        at: Position,
        method: &str,
        path: &str,
        (controller, action): (&str, &str),
    ) {
        let last = call.node.field(Field::Arguments).unwrap_or(call.node);
        let (span, path) = (span(call.node).to(span(last)), self.facts.literal_path(path));
        let route = Route { method, router: ExprId::UNKNOWN, path, span, at };

        if action.is_empty() || controller.is_empty() {
            self.facts.route(route);
        } else {
            let object = object_at(self.facts, &format!("{controller}_controller"));
            self.facts.route_to_action(ORIGIN, route, object, action);
        }
    }
}

/// For `controller#action`. A redirection has neither.
fn named_action(around: &Prefixes<'_>, target: &str) -> (String, String) {
    let (controller, action) = target.split_once('#').unwrap_or(("", target));
    let controller = match controller {
        "" => around.controller.clone(),
        _ if controller.starts_with('/') => controller.to_owned(),
        _ => around.module.clone() + controller,
    };
    (controller, action.to_owned())
}

/// Options may name both. Otherwise `get "kites/launch"` does, or the resource around it.
fn implied_action(call: Call<'_>, around: &Prefixes<'_>, path: &str) -> (String, String) {
    let (folder, last) =
        path.rsplit_once('/').map_or((None, path), |(folder, last)| (Some(folder), last));
    let controller = call
        .text("controller")
        .or(folder.filter(|_| call.option("action").is_none()).map(str::to_owned));
    let controller =
        controller.map_or(around.controller.clone(), |own| around.module.clone() + &own);
    (controller, call.text("action").or(around.action.clone()).unwrap_or(last.replace('-', "_")))
}

fn plural(name: &str) -> String {
    match name.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["ss", "us", "sh", "ch", "x"].iter().any(|it| name.ends_with(it)) => {
            format!("{name}es")
        }
        None if name.ends_with('s') => name.to_owned(),
        None => format!("{name}s"),
    }
}
