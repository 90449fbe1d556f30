//! When a name that Python's lookup does not find is certain not to exist.

use super::modules;
use crate::facts::{Expr, FrameKind, NameId, Reference, Role};
use crate::resolve::*;

const BUILTINS: &str = "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod \
    compile complex copyright credits delattr dict dir divmod enumerate eval exec exit filter float format frozenset \
    getattr globals hasattr hash help hex id input int isinstance issubclass iter len license list locals map max \
    memoryview min next object oct open ord pow print property quit range repr reversed round set setattr slice \
    sorted staticmethod str sum super tuple type vars zip Ellipsis NotImplemented BaseException BaseExceptionGroup \
    Exception ExceptionGroup GeneratorExit KeyboardInterrupt StopAsyncIteration StopIteration SystemExit Warning \
    reveal_type display get_ipython _ unicode basestring long xrange raw_input unichr file reload cmp execfile";

const ERRORS: &str = "Arithmetic Assertion Attribute BlockingIO BrokenPipe Buffer ChildProcess Connection \
    ConnectionAborted ConnectionRefused ConnectionReset EOF Environment FileExists FileNotFound FloatingPoint IO Import \
    Indentation Index Interrupted IsADirectory Key Lookup Memory ModuleNotFound Name NotADirectory NotImplemented OS \
    Overflow Permission ProcessLookup PythonFinalization Recursion Reference Runtime Syntax System Tab Timeout Type \
    UnboundLocal Unicode UnicodeDecode UnicodeEncode UnicodeTranslate Value Windows ZeroDivision";

const CONTAINERS: &str = "dict list set tuple frozenset deque defaultdict OrderedDict Dict List Set Mapping \
    MutableMapping Sequence MutableSequence Iterable Iterator Collection";

const OF_CONTAINERS: &str = "add append appendleft clear copy count default_factory difference difference_update \
    discard extend extendleft fromkeys get index insert intersection intersection_update isdisjoint issubset issuperset \
    items keys maxlen move_to_end pop popitem popleft remove reverse rotate setdefault sort symmetric_difference \
    symmetric_difference_update union update values";

pub const ABSENCE: Absence = Absence {
    is_builtin: |name| {
        is_listed(BUILTINS, name)
            || name.strip_suffix("Error").is_some_and(|it| is_listed(ERRORS, it))
            || name.ends_with("Warning")
            || name.starts_with("__")
    },
    of_name: |_, file, site, is_missing| {
        // The lookup does not see what the body of a class imports.
        let mut imports = file.facts.imports_named(site.name);
        is_missing
            && has_only_declared_names(file)
            && !imports.any(|it| file.facts.frame(it.frame).kind == FrameKind::Members)
    },
    of_member: |file, class, name| {
        !name.starts_with("__")
            && name != "mro"
            && paths::has_extension(file.path, &["py"])
            && class.map_or_else(|| is_plain_module(file), is_plain_class)
    },
    of_inherited: |_, base, name| {
        is_listed(CONTAINERS, base) && !is_listed(OF_CONTAINERS, name)
            || base == "Exception" && !is_listed("add_note args with_traceback", name)
    },
    of_module: modules::required_path,
    waivers: &["noqa", "type: ignore", "pyright: ignore", "raises(", "assertRaises"],
    has_complete_grammar: true,
    enforces_interfaces: true,
    is_abstract: |method| {
        let header = method.symbol().start_line.get()..method.symbol().name_line.get();
        let mut marks = method.file.facts.references().filter(|it| header.contains(&it.line));
        marks.any(|it| method.file.facts.name(it.name) == "abstractmethod")
    },
    counts_results: true,
    of_former_locals: true,
    ..Absence::NONE
};

fn has_only_declared_names(file: &Source<'_>) -> bool {
    let makes_names = |site: Reference| {
        site.role == Role::Call && is_listed("exec globals locals", file.facts.name(site.name))
    };
    paths::has_extension(file.path, &["py"])
        && file.facts.imports_named(NameId::NONE).next().is_none()
        && !file.facts.references().any(makes_names)
}

/// A `__getattr__` that looks nothing up, and refuses what it does not know, offers only names that strings spell.
fn is_plain_module(file: &Source<'_>) -> bool {
    let mut hooks = file.defs_named("__getattr__").filter(|it| it.parent().is_none());
    let is_selective =
        |hook| spells(hook, "AttributeError") && !spells(hook, "getattr import_module __import__");
    let is_replaced = ["ModuleType", "setattr"].iter().any(|it| file.facts.find_name(it).is_some());
    has_only_declared_names(file) && !is_replaced && hooks.all(is_selective)
}

fn is_plain_class(class: Def<'_>) -> bool {
    let (facts, symbol) = (class.file.facts, class.symbol());
    let makes_members = |site: Reference| match (facts.name(site.name), facts.expr(site.expr)) {
        ("__dict__", Expr::Member { of, .. }) => matches!(facts.expr(of), Expr::This(_)),
        // A name that is written out is a reference of its own.
        ("setattr" | "__setattr__", _) => {
            !facts.references().any(|it| it.line == site.line && facts.origin(&it).is_some())
        }
        _ => false,
    };

    // Which of several classes of one name a use means depends on the order in which statements run.
    let twins =
        class.file.defs_named(class.name()).filter(|it| it.symbol().parent == symbol.parent);
    let lines = symbol.start_line.get()..=symbol.end_line.get();
    twins.count() == 1
        && !class.member_defs().any(|it| is_listed("__getattr__ __getattribute__", it.name()))
        && !facts.references().filter(|it| lines.contains(&it.line)).any(makes_members)
}

/// Whether the code of a symbol has any of these names.
fn spells(def: Def<'_>, names: &str) -> bool {
    let (facts, symbol) = (def.file.facts, def.symbol());
    let lines = symbol.start_line.get()..=symbol.end_line.get();
    facts.references().any(|it| lines.contains(&it.line) && is_listed(names, facts.name(it.name)))
}
