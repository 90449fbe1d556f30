//! The operations that the extractor writes and the rules evaluate, each with what it gives.

use crate::lang::common::operators::operators;

operators! {
    /// `Self` inside an extension.
    OwnType,
    /// A type that is named inside its own declaration, where it needs no arguments.
    Own,
    /// What a call expects at the position that the second operand spells.
    Expected,
    /// The property that an argument's label fills in a memberwise initialiser.
    Label,
    /// The type in which a leading dot looks, given the one that is expected.
    Implied,
    /// The `T` of a `T?`.
    Unwrap,
    /// `T?`.
    Optional,
    /// `optional ?? fallback`.
    Coalesce,
    /// The result of a binary operator.
    Arithmetic,
    /// What a loop over the operand gives.
    Element,
    /// What a literal of this collection type holds.
    Item,
    /// The part of a tuple at a position.
    Part,
    /// A parameter of a function type, by its position and their number.
    Parameter,
    /// A value of an enum's case, in the same way.
    Payload,
    /// What a function type returns.
    Result,
    /// The value behind a `Binding`.
    Bound,
    /// `_name`, the wrapper of a property, of which nothing is known.
    Wrapper,
}
