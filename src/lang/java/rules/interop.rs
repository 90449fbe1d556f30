//! How Java and Kotlin name each other's symbols.
//!
//! A twin is a hidden symbol that directly follows its original, and bears a name by which the other
//! language knows it: a getter of a property, the property of a getter, what `@JvmName` says. It is a
//! variant of the original, so edges lead to that, and a search for uses takes in both names.

use super::Memo;
use crate::facts::{
    Builder, Extent, Flags, FrameId, Position, Posting, Space, Symbol, SymbolId, SymbolKind,
};
use crate::lang::Dialect;
use crate::lang::common::namespaces;
use crate::lang::java::{COMPANION, SINGLETON};
use crate::resolve::*;

/// Every Kotlin file is posted under it.
const KOTLIN_KEY: &str = "language:kotlin";

/// A getter and a setter.
const MAX_TWINS: usize = 2;

pub fn is_kotlin(def: Def<'_>) -> bool {
    Dialect::of_facts(def.file.facts).language() == "kotlin"
}

pub fn capitalized(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn after_prefix<'n>(name: &'n str, prefix: &str) -> Option<&'n str> {
    name.strip_prefix(prefix).filter(|rest| rest.starts_with(|first: char| !first.is_lowercase()))
}

/// The names of a property's getter and setter.
pub fn accessor_names(property: &str) -> [String; 2] {
    match after_prefix(property, "is") {
        Some(rest) => [property.to_owned(), format!("set{rest}")],
        None => ["get", "set"].map(|prefix| format!("{prefix}{}", capitalized(property))),
    }
}

/// `name` for `Name`, and `urlPath` for `URLPath`.
fn decapitalized(name: &str) -> String {
    let capitals = name.bytes().take_while(u8::is_ascii_uppercase).count();
    let starts_next_word = capitals > 1 && name[capitals..].starts_with(char::is_lowercase);
    let (head, tail) = name.split_at(capitals - usize::from(starts_next_word));
    head.to_ascii_lowercase() + tail
}

/// The properties that Kotlin may write for a call of this method.
fn property_names(method: &str, parameters: usize) -> Vec<String> {
    match (after_prefix(method, "get"), after_prefix(method, "set"), parameters) {
        (Some(rest), _, 0) => vec![decapitalized(rest)],
        (_, Some(rest), 1) => vec![decapitalized(rest), format!("is{rest}")],
        _ => Vec::new(),
    }
}

/// Defines a twin of the symbol that was defined last.
pub fn define_twin(facts: &mut Builder, original: SymbolId, name: &str) -> SymbolId {
    let of = *facts.symbol(original);
    let at = Position { line: of.name_line.get(), column: of.name_column.get() };
    let id = facts.define(FrameId::NONE, name, SymbolKind::Method, Extent::at(at));
    facts.flag(id, Flags::HIDDEN | Flags::BODILESS);
    id
}

/// Makes a twin a method that Java can call, once its original has been read.
pub fn complete_twin(facts: &mut Builder, twin: SymbolId, original: SymbolId) {
    let (of, name) = (*facts.symbol(original), facts.symbol(twin).name);
    *facts.symbol_mut(twin) = Symbol {
        name,
        kind: SymbolKind::Method,
        members: FrameId::NONE,
        flags: of.flags | Flags::HIDDEN,
        ..of
    };
}

/// Gives the method that was defined last its twins, if it is a getter or a setter.
pub fn name_as_property(facts: &mut Builder, method: SymbolId, parameters: usize) {
    for name in property_names(facts.text(facts.symbol(method).name), parameters) {
        define_twin(facts, method, &name);
    }
}

fn is_twin_of(twin: Def<'_>, original: Def<'_>) -> bool {
    let position = |def: Def<'_>| (def.symbol().name_line, def.symbol().name_column);
    twin.is(Flags::HIDDEN)
        && twin.kind() == SymbolKind::Method
        && position(twin) == position(original)
}

pub fn twins(original: Def<'_>) -> impl Iterator<Item = Def<'_>> {
    let following =
        (1..=MAX_TWINS).map(move |step| original.file.def((original.id.index() + step).into()));
    following.take_while(move |&twin| is_twin_of(twin, original))
}

/// What `twin` is a twin of, if it is one.
pub fn original(twin: Def<'_>) -> Option<Def<'_>> {
    let preceding = (1..=MAX_TWINS).filter_map(|step| twin.id.index().checked_sub(step));
    preceding
        .map(|index| twin.file.def(index.into()))
        .find(|&def| !def.is(Flags::HIDDEN) && is_twin_of(twin, def))
}

/// Without Kotlin, nothing spells a twin's name, and searching for it would only cost time.
pub fn variants<'a>(r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
    let is_spelled = |_: &Def<'a>| r.posted(Posting::Key, KOTLIN_KEY, def.file).next().is_some();
    [def].into_iter().chain(twins(def).filter(is_spelled)).collect()
}

/// Java knows a function that has a `@JvmName` by that name alone, and passes the receiver of an
/// extension as its first argument.
pub fn as_java_sees<'a>(r: &Resolver<'a>, found: Lookup<'a>) -> Lookup<'a> {
    if !found.hits().iter().any(|hit| hit.def.kind().is_callable() && is_kotlin(hit.def)) {
        return found;
    }
    let is_renamed = |def: Def<'a>| {
        !def.is(Flags::HIDDEN) && twins(def).any(|twin| twin.symbol().frame.some().is_some())
    };
    let seen = found.hits().iter().filter(|hit| !is_renamed(hit.def));
    r.symbols(
        seen.map(|&hit| Hit { receiver: hit.receiver.filter(|_| !is_extension(hit.def)), ..hit }),
    )
}

pub fn is_extension(def: Def<'_>) -> bool {
    def.parameters().first().is_some_and(|first| first.flags.has(Flags::RECEIVER))
}

/// Whether it is a Kotlin `object`.
pub fn is_singleton(def: Def<'_>) -> bool {
    def.is(SINGLETON)
}

pub fn companion<'a>(r: &Resolver<'a>, class: Def<'a>) -> Option<Def<'a>> {
    let find = || {
        let members = r.parts(class).filter(|&part| is_kotlin(part)).flat_map(Def::member_defs);
        members.filter(|member| member.is(COMPANION)).collect()
    };
    r.memo_defs(Key::symbol(Memo::Companion, class), find)
        .next()
        .map(|companion| r.canonical(companion))
}

/// What the compiler makes static in a Kotlin class: `INSTANCE`, the companion and its members.
pub fn static_member<'a>(
    r: &Resolver<'a>,
    receiver: Value<'a>,
    query: Query<'a>,
) -> Option<Lookup<'a>> {
    let (Value::Object(class, _) | Value::Parameter(class)) = r.instance_or_same(receiver) else {
        return None;
    };
    if query.space == Space::Value && query.name == "INSTANCE" && is_singleton(class) {
        return Some(Lookup::Other(Value::Object(class, &[])));
    }
    let companion = companion(r, class)?;
    if query.space == Space::Value && query.name == companion.name() {
        return Some(Lookup::Other(Value::Object(companion, &[])));
    }
    let found = as_java_sees(r, r.inherited_member(Value::Object(companion, &[]), query));
    found.hits().iter().any(|hit| !hit.def.is_stub()).then_some(found)
}

fn facade_key(package: &str, name: &str) -> String {
    format!("facade:{package}:{name}")
}

/// Lets Java find the top-level members of the Kotlin file that is being read. Unless `name` says
/// otherwise, their class is named after the file, which the facts do not know.
pub fn declare_facade(facts: &mut Builder, package: &str, name: Option<&str>) {
    facts.post(Posting::Key, KOTLIN_KEY);
    facts.post(Posting::Key, &facade_key(package, name.unwrap_or("")));
}

fn facade_files<'a>(
    r: &Resolver<'a>,
    package: &str,
    name: &str,
    from: &'a Source<'a>,
) -> Vec<&'a Source<'a>> {
    let mut files: Vec<_> = r.posted(Posting::Key, &facade_key(package, name), from).collect();
    if let Some(stem) = name.strip_suffix("Kt") {
        let is_named = |file: &&Source<'_>| {
            let own = paths::without_ending(paths::file_name(file.path), ".kt");
            own.is_some_and(|own| capitalized(own).replace(['.', '-'], "_") == stem)
        };
        files.extend(r.posted(Posting::Key, &facade_key(package, ""), from).filter(is_named));
    }
    files
}

/// A facade may span several files, so it stands as a module of its full name.
pub fn facade<'a>(r: &Resolver<'a>, package: &str, query: Query<'a>) -> Lookup<'a> {
    if facade_files(r, package, query.name, query.from).is_empty() {
        return Lookup::Missing;
    }
    Lookup::Other(Value::Module(Module::Path(r.text(&namespaces::join(package, query.name)))))
}

/// `None` if `path` is no facade.
pub fn facade_member<'a>(r: &Resolver<'a>, path: &str, query: Query<'a>) -> Option<Lookup<'a>> {
    let (package, name) = path.rsplit_once('.').unwrap_or(("", path));
    let files =
        name.starts_with(char::is_uppercase).then(|| facade_files(r, package, name, query.from))?;
    let members = files
        .iter()
        .filter_map(|file| namespaces::of_file(file))
        .flat_map(|top| r.defined_in(top, query));
    let found = r.symbols(members.filter(|def| !def.kind().is_type()).map(Hit::from));
    (!files.is_empty()).then(|| as_java_sees(r, found))
}
