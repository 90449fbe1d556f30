//! How Rust uses a symbol without a reference that leads to it.

use crate::facts::{Sign, SymbolKind};
use crate::resolve::{Case, Convention, Derivation, Unseen};

pub const UNSEEN: Unseen = Unseen {
    conventions: &[Convention::top_level("Rust", "*", "main _")],
    derivations: &[
        Derivation::new(SymbolKind::is_data, "*", "*", Case::Camel).if_marked(),
        Derivation::new(SymbolKind::is_data, "*", "*", Case::Snake).if_marked(),
        Derivation::new(SymbolKind::is_data, "*", "*", Case::Kebab).if_marked(),
        Derivation::new(SymbolKind::is_callable, "*", "*", Case::Camel).if_marked(),
    ],
    signs: &[
        (Sign::BuiltNames, r"\[<|\b(format_ident|concat_idents)!|\bIdent::new\("),
        (Sign::Files, r"\b(include_dir|automod::dir)!|#\[folder\b"),
    ],
    inert_marks: "allow expect warn deny forbid cfg cold doc inline must_use deprecated track_caller non_exhaustive \
        skip Debug Clone Copy Default PartialEq Eq PartialOrd Ord Hash",
    ..Unseen::NONE
};
