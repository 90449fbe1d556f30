//! How Go uses a symbol without a reference that leads to it.

use crate::facts::Sign;
use crate::resolve::{Convention, Unseen};

pub const UNSEEN: Unseen = Unseen {
    conventions: &[
        Convention::top_level("Go", "*", "main init _"),
        Convention::top_level("`go test`", "*_test.go", "Test* Benchmark* Example* Fuzz*"),
        Convention::member(
            "the standard library",
            "*",
            "String GoString Error Format Unwrap Is As Marshal* Unmarshal* Gob* Scan Value LogValue ServeHTTP",
        ),
        Convention::exports("Mage", "*/magefile.go */magefiles/*"),
    ],
    signs: &[
        (Sign::Numbering, r"\biota\b"),
        (Sign::AnyMembers, r"\.(MethodByName|NumMethod)\("),
        (Sign::Fields, r"\.(FieldByName|NumField)\(|\bunsafe\.Pointer\("),
        (Sign::Files, r"//go:embed "),
    ],
    finds_methods: true,
    conforms_implicitly: true,
    has_positional_fields: true,
    ..Unseen::NONE
};
