//! The routers of Next.js, in which a file's name gives its part and its folder gives its path.
//!
//! Facts cannot know the folder, so every file of such a name is wired, through operations that lead
//! nowhere unless it lies in the `app` or `pages` folder of a Next.js project.

use super::*;
use crate::facts::{Flags, Position, Posting, Span, Symbol, keys};
use crate::lang::common::registrations::{Order, Route, is_http_method};
use crate::lang::javascript::extract::manifests::DEPENDENCY;
use crate::resolve::{Lookup, Operation, Resolver, Source, Value, paths};

const ORIGIN: &str = "nextjs";

/// What the framework reads from a page or a layout, beside its default export.
const EXPORTS_READ: [&str; 10] = [
    "generateMetadata",
    "generateStaticParams",
    "generateViewport",
    "metadata",
    "viewport",
    "dynamic",
    "dynamicParams",
    "revalidate",
    "runtime",
    "maxDuration",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Page,
    Handlers,
    /// It is rendered around, or in the place of, the pages below it.
    Layout,
}

/// Runs after a file has been read.
pub fn register(facts: &mut Builder, part: Part) {
    let (pages, path) =
        (facts.literal_text("next pages"), facts.operation(Operator::NextPath, &[]));
    let path = facts.path(&[path]);
    for (name, expr, at) in exports(facts) {
        let run = facts.operation(Operator::NextRun, &[expr]);
        let span = Span::of_text(" ", at);
        let route = |method, router| Route { method, router, path, span, at };
        let within = match (part, name.as_str()) {
            (Part::Page, "default") => {
                facts.post(Posting::Key, keys::PAGES);
                facts.route(route("GET", pages))
            }
            (Part::Handlers, method)
                if is_http_method(method) && method.ends_with(char::is_uppercase) =>
            {
                facts.route(route(method, ExprId::UNKNOWN))
            }
            (Part::Layout, "default") => {
                facts.middleware(Order::RoutesInFolder, pages, ExprId::UNKNOWN, span);
                SymbolId::NONE
            }
            (_, name) if EXPORTS_READ.contains(&name) => SymbolId::NONE,
            _ => continue,
        };
        within.some().into_iter().for_each(|route| facts.flag(route, Flags::ASSIGNED));
        let (own_name, outer) =
            (facts.last_name(expr).to_owned(), std::mem::replace(&mut facts.within, within));
        facts.reach(ORIGIN, &own_name, at, run);
        facts.within = outer;
    }
}

/// Runs after any file has been read. One that exports a component or a handler may lie in `pages`.
pub fn register_page(facts: &mut Builder, source: &str) {
    let has = |text: &str| memchr::memmem::find(source.as_bytes(), text.as_bytes()).is_some();
    let method = match has("export default") {
        true if has("</") || has("/>") => "GET",
        true if has("res.") || has("Response") => "ANY",
        _ => return,
    };

    let Some((_, expr, at)) = exports(facts).into_iter().find(|(name, ..)| name == "default")
    else {
        return;
    };
    let (path, run) = (
        facts.operation(Operator::NextPagePath, &[]),
        facts.operation(Operator::NextPageRun, &[expr]),
    );
    let (path, span) = (facts.path(&[path]), Span::of_text(" ", at));
    let route = facts.route(Route { method, router: ExprId::UNKNOWN, path, span, at });
    facts.flag(route, Flags::ASSIGNED);
    if method == "GET" {
        facts.post(Posting::Key, keys::PAGES);
    }

    let (own_name, outer) =
        (facts.last_name(expr).to_owned(), std::mem::replace(&mut facts.within, route));
    facts.reach(ORIGIN, &own_name, at, run);
    facts.within = outer;
}

pub fn page_path<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> Value<'a> {
    let pages = paths::ancestors(file.directory()).filter(|&it| is_root(r, it, "pages")).last();
    let own = pages.and_then(|pages| paths::below(file.path, pages)?.rsplit_once('.'));
    own.filter(|(stem, _)| !stem.starts_with('_')).map_or(Value::Nothing, |(stem, _)| {
        Value::Text(if paths::file_name(stem) == "index" { paths::parent(stem) } else { stem })
    })
}

/// Each export's name, what it means, and a place at the start of its statement.
fn exports(facts: &mut Builder) -> Vec<(String, ExprId, Position)> {
    let start = |line: crate::facts::Number| Position { line: line.get(), column: 0 };
    let listed = facts.imports().iter().filter(|import| import.frame == EXPORTS);
    let mut exports: Vec<_> = listed
        .map(|import| (facts.text(import.name).to_owned(), import.target, start(import.start_line)))
        .collect();
    for id in (0..facts.symbol_count()).map(SymbolId::from) {
        let symbol @ Symbol { name, frame, start_line, .. } = *facts.symbol(id);
        if frame == EXPORTS || frame == FrameId::FILE && symbol.is(Flags::EXPORTED) {
            exports.push((
                facts.text(name).to_owned(),
                facts.add(Expr::Name { space: Space::Value, name, frame }),
                start(start_line),
            ));
        }
    }
    exports
}

pub fn path<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> Value<'a> {
    let is_served = |folders: &&str| {
        paths::file_name(file.path).starts_with(char::is_lowercase)
            && !folders.split('/').any(|folder| folder.starts_with('_'))
    };
    let app = paths::ancestors(file.directory()).filter(|&folder| is_root(r, folder, "app")).last();
    app.and_then(|app| paths::below(file.directory(), app)).filter(is_served).map_or(
        Value::Nothing,
        |folders| {
            let is_in_url = |folder: &&str| {
                !(folder.starts_with('@') || folder.starts_with('(') && folder.ends_with(')'))
            };
            Value::Text(r.text(&folders.split('/').filter(is_in_url).collect::<Vec<_>>().join("/")))
        },
    )
}

pub fn run<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Lookup<'a> {
    let path = if operation.operator == Operator::NextRun { path } else { page_path };
    let export = operation.operands.first().filter(|_| path(r, operation.file) != Value::Nothing);
    export.map_or(Lookup::Missing, |&export| r.lookup_as(operation.file, export, Space::Value))
}

/// Whether it is the folder of this name in a project of Next.js.
fn is_root<'a>(r: &Resolver<'a>, folder: &'a str, name: &str) -> bool {
    let parent = paths::parent(folder);
    let root = if paths::file_name(parent) == "src" { paths::parent(parent) } else { parent };
    let file_in = |folder, name| r.source_at(&paths::join(folder, name));
    let needs_next = |folder| {
        file_in(folder, "package.json")
            .is_some_and(|package| package.facts.values_of(DEPENDENCY).any(|name| name == "next"))
    };
    paths::file_name(folder) == name
        && (["next.config.js", "next.config.mjs", "next.config.ts"]
            .into_iter()
            .any(|name| file_in(root, name).is_some())
            || file_in(root, "package.json").is_some() && paths::ancestors(root).any(needs_next))
}
