//! What PHP allows a symbol to be called, and what depends on that name.

use crate::resolve::{Case, Naming};

pub const NAMING: Naming = Naming {
    reserved: "abstract and array as break callable case catch class clone const continue declare default die do \
        echo else elseif empty eval exit extends false final finally fn for foreach function global goto if \
        implements include instanceof insteadof interface isset list match namespace new null or parent print \
        private protected public readonly require return self static switch throw trait true try unset use var \
        while xor yield",
    frees_members: true,
    sigils: "$",
    // Autoloaders find a class by the name of its file.
    names_file: |symbol| symbol.kind.is_nominal().then_some(Case::Same),
    serialisers: "json_encode( serialize(",
    stored_types: "Model Authenticatable Entity",
    ..Naming::PLAIN
};
