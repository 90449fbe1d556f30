//! What JavaScript allows a symbol to be called, and what depends on that name.

use crate::facts::SymbolKind;
use crate::resolve::{Naming, is_listed};

pub const NAMING: Naming = Naming {
    reserved: "arguments await break case catch class const continue debugger default delete do else enum eval \
        export extends false finally for function if implements import in instanceof interface let new null \
        package private protected public return static super switch this throw true try typeof undefined var \
        void while with yield",
    frees_members: true,
    letters: "$",
    sigils: "#",
    misfit: |symbol, _, new| {
        let built_in = "any bigint boolean never number object string symbol unknown";
        (symbol.kind.is_type() && is_listed(built_in, new))
            .then_some("it is one of TypeScript's own types")
    },
    has_shorthands: true,
    is_structural: true,
    // Types are gone at run time.
    may_be_quoted: |symbol, _, _| {
        !matches!(symbol.kind, SymbolKind::Interface | SymbolKind::TypeAlias)
    },
    protocols: "next return throw",
    serialisers: "JSON.stringify( JSON.parse( .json(",
    spans_files: false,
    stored_types: "Model Entity Schema Table",
    ..Naming::PLAIN
};
