//! How Swift uses a symbol without a reference that leads to it.

use crate::facts::{Sign, SymbolKind};
use crate::resolve::{Case, Convention, Derivation, Unseen};

pub const UNSEEN: Unseen = Unseen {
    conventions: &[
        Convention::member(
            "the language",
            "*",
            "main deinit CodingKeys wrappedValue projectedValue callAsFunction dynamicallyCall appendInterpolation \
             buildBlock buildOptional buildEither buildArray buildExpression buildFinalResult buildPartialBlock \
             buildLimitedAvailability",
        ),
        Convention::top_level("the package manager", "*/Package*.swift", "package"),
        Convention::member("a test runner", "*Tests/*", "test* setUp* tearDown*"),
    ],
    derivations: &[Derivation::new(SymbolKind::is_data, "*", "_*", Case::Same).if_marked()],
    signs: &[
        (Sign::BuiltNames, r"\b(Selector|NSSelectorFromString|NSClassFromString)\("),
        (Sign::Fields, r"\bMirror\(reflecting"),
    ],
    inert_marks: "available discardableResult inline inlinable usableFromInline MainActor Sendable escaping frozen \
        preconcurrency *Error",
    is_linkable: true,
    ..Unseen::NONE
};
