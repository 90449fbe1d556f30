//! What Python allows a symbol to be called, and what depends on that name.

use crate::facts::Flags;
use crate::resolve::Naming;

pub const NAMING: Naming = Naming {
    reserved: "False None True and as assert async await break class continue def del elif else except finally \
        for from global if import in is lambda nonlocal not or pass raise return try while with yield",
    misfit: |_, old, new| {
        let is_mangled = |name: &str| name.starts_with("__") && !name.ends_with("__");
        (is_mangled(new) && !is_mangled(old))
            .then_some("Python changes such a name inside each class")
    },
    // A dictionary's key is no attribute, unless the object's fields were turned into one.
    may_be_quoted: |symbol, before, after| {
        let lead = before.trim_end_matches(|it| !"\"'".contains(it)).trim_end_matches(['"', '\'']);
        let rest =
            after.trim_start_matches(|it| !"\"'".contains(it)).trim_start_matches(['"', '\'']);
        let is_subscript = lead.strip_suffix('[').is_some_and(|it| {
            it.ends_with(|last: char| last.is_alphanumeric() || "_)]".contains(last))
        });
        let is_key = is_subscript
            || [".get(", ".pop(", ".setdefault("].iter().any(|it| lead.ends_with(it))
                && !before.ends_with(['/', '=']);

        let is_of_objects = ["__dict__", "vars(", "globals(", "locals(", "attrs", "namespace"]
            .iter()
            .any(|it| before.contains(it) || rest.contains(it));
        let is_declared = symbol.kind.is_data() && !symbol.is(Flags::ASSIGNED);
        !is_key || is_of_objects || is_declared || symbol.kind.is_type()
    },
    protocols: "read readline readlines readinto write writelines flush close seek tell fileno keys items \
        send throw filter",
    serialisers: "asdict( _asdict( pickle. **json. **yaml.",
    nameless_marks: "fixture parametrize skip skipif xfail usefixtures filterwarnings patch",
    spans_files: false,
    stored_types: "Model SQLModel Document",
    ..Naming::PLAIN
};
