//! Views: the code in ERB, and the helpers and variables that Rails gives it.

use super::*;
use crate::facts::SymbolKind;
use crate::lang::common::embedded::Program;
use crate::lang::ruby::rules::{Memo, hierarchy, members, names};
use crate::resolve::{Def, Key, Lookup, Query, Resolver, Source, Value, paths};

/// The prelude's class of `self` in a view.
pub const CONTEXT: &str = "ViewContext";

/// Files that offer a controller's method of this name to views.
pub fn helper_key(name: &str) -> String {
    format!("helper:{name}")
}

pub fn program(text: &str) -> Program<'_> {
    let (mut program, mut at) = (Program::blank(text), 0);
    while let Some(found) = text[at..].find("<%") {
        let start = at + found + 2;
        let Some(end) = program.closer(start, "%>") else { break };
        at = end + 2;
        if text[start..].starts_with(['%', '#']) {
            continue;
        }

        let code = text[start..end].trim_start_matches(['=', '-']);
        let (start, code) = (end - code.len(), code.trim_end_matches('-'));
        // A comment on its last line would take the later tags of that line with it.
        let last_line = code.rsplit('\n').next().unwrap_or(code);
        let comment = last_line.find("# ").filter(|&hash| !last_line[hash..].contains(['"', '\'']));
        program.keep(start..start + code.len() - comment.map_or(0, |hash| last_line.len() - hash));
        program.write(end, ";");
    }
    program
}

/// The folder of the application that a file lies in, if it lies in this part of it.
fn application<'a>(file: &Source<'a>, part: &str) -> Option<&'a str> {
    let folder = paths::ancestors(file.directory()).find(|folder| paths::file_name(folder) == part);
    folder.map(paths::parent).filter(|app| paths::file_name(app) == "app")
}

/// A member of `self` in a view. Any other name there is a local of a partial, or the framework's.
pub fn member<'a>(r: &Resolver<'a>, query: Query<'a>) -> Lookup<'a> {
    let Some(app) = application(query.from, "views") else {
        return component(r, query.from).map_or(Lookup::Unknown, |object| r.member(object, query));
    };
    if !query.name.starts_with('@') {
        return helper(r, app, query).or_else(|| Lookup::Other(Value::Unknown));
    }

    let folder = paths::below(query.from.directory(), &paths::join(app, "views")).unwrap_or("");
    let renderers =
        [format!("{app}/controllers/{folder}_controller.rb"), format!("{app}/mailers/{folder}.rb")];
    let renderer = renderers.iter().find_map(|path| class_in(r, r.source_at(path)?));
    r.infer();
    renderer.map_or(Lookup::Unknown, |object| r.member(object, query))
}

/// A method that a helper calls and does not have, since all helpers are mixed into one object.
pub fn of_other_helper<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    match application(query.from, "helpers") {
        Some(app) if matches!(receiver, Value::Parameter(_)) && query.space == Space::Call => {
            helper(r, app, query)
        }
        _ => Lookup::Missing,
    }
}

/// A component's template lies beside its class.
fn component<'a>(r: &Resolver<'a>, template: &Source<'a>) -> Option<Value<'a>> {
    application(template, "components")?;
    let stem = paths::file_name(template.path).split('.').next()?;
    class_in(r, r.source_at(&paths::join(template.directory(), &format!("{stem}.rb")))?)
}

fn class_in<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> Option<Value<'a>> {
    let mut parts =
        file.facts.symbols().filter(|(_, it)| it.is_listed() && it.kind == SymbolKind::Class);
    parts.next().map(|(id, _)| names::object(r, file.def(id)))
}

fn helper<'a>(r: &Resolver<'a>, app: &'a str, query: Query<'a>) -> Lookup<'a> {
    let modules = r.memo_defs(Key::text(Memo::Helpers, "", app), || {
        let files =
            r.files.under(&paths::join(app, "helpers")).into_iter().filter_map(|it| r.source(it));
        let defs = files.flat_map(|file| file.facts.symbols().map(|(id, _)| file.def(id)));
        defs.filter(|def| def.kind() == SymbolKind::Module && def.name().ends_with("Helper"))
            .collect()
    });
    let offering = r.posted(Posting::Key, &helper_key(query.name), query.from);
    let offering = offering.flat_map(|file| file.facts.symbols().map(|(id, _)| file.def(id)));
    let offering =
        offering.filter(|def| def.symbol().is_listed() && names::is_module_or_class(*def));

    let mut found: Vec<Def<'a>> = Vec::new();
    let mut hit = None;
    for object in modules.chain(offering).map(|holder| names::object(r, holder)) {
        for &each in members::in_line(r, hierarchy::of(r, object), object, query).hits() {
            found.extend(Some(each.def).filter(|def| !found.contains(def)));
            hit = hit.or(Some(each));
        }
    }
    hit.inspect(|_| r.infer());
    if found.len() > 1 { Lookup::Unknown } else { r.symbols(hit) }
}
