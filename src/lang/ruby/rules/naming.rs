//! What Ruby allows a symbol to be called, and what depends on that name.

use crate::facts::SymbolKind;
use crate::resolve::{Case, Naming};

pub const NAMING: Naming = Naming {
    reserved: "BEGIN END alias and begin break case class def defined? do else elsif end ensure false for if in \
        module next nil not or redo rescue retry return self super then true undef unless until when while yield",
    sigils: "@@ @ $",
    endings: "?!=",
    // Autoloaders find a constant by the name of its file.
    names_file: |symbol| {
        (symbol.kind.is_nominal() || symbol.kind == SymbolKind::Module).then_some(Case::Snake)
    },
    has_shorthands: true,
    protocols: "call each to_* read write close",
    stored_types: "ApplicationRecord Base",
    ..Naming::PLAIN
};
