//! How Godot uses a symbol without a reference that leads to it.

use crate::facts::{Sign, SymbolKind};
use crate::resolve::{Case, Convention, Derivation, Unseen};

/// Those that the engine calls on any script. A script with a base from the engine is in doubt for the rest.
const CALLBACKS: &str = "_init _static_init _ready _enter_tree _exit_tree _process _physics_process _draw *_input \
    _notification _get _set _get_property_list _to_string _run";

pub const UNSEEN: Unseen = Unseen {
    conventions: &[
        Convention::top_level("Godot", "*", CALLBACKS),
        Convention::member("Godot", "*", CALLBACKS),
    ],
    derivations: &[Derivation::new(SymbolKind::is_callable, "*", "*", Case::Pascal)],
    signs: &[
        (
            Sign::AnyMembers,
            r#"\b(call|callv|call_deferred|has_method)\(\s*([^"&)\s]|"[^"]*"\s*[+%])"#,
        ),
        (Sign::Fields, r"\b(get_property_list|inst_to_dict)\("),
        (Sign::Files, r#"\bload\(\s*([^"\s]|"[^"]*"\s*[+%])|\bDirAccess\b"#),
    ],
    finds_methods: true,
    overridable: "_*",
    ..Unseen::NONE
};
