//! The operations that the extractor writes and the rules evaluate, each with what it gives.

use crate::lang::common::operators::operators;

operators! {
    /// The struct or the variant that a literal or a pattern names.
    Fields,
    /// A struct's literal, whose fields may tell its type arguments.
    Literal,
    /// The part of a tuple or a variant at the position that the second operand spells.
    Position,
    /// A path as a value, which for a unit struct is an object of it.
    Value,
    /// What a `static` inside a macro's call holds.
    Static,
    /// What a closure is passed.
    Parameter,
    /// The first operand, with its holes filled from the others.
    Merge,
    /// A declared type, with its holes filled from the initialiser.
    Complete,
    /// A collection after the other operands were put into it.
    Fill,
    /// The type behind `as`, and then the value before it.
    Cast,
    /// What a loop over the operand gives.
    Element,
    /// `container[key]`.
    Index,
    /// What awaiting the operand gives.
    Await,
    /// What `?` gives.
    Try,
    /// The value inside an `Option`, a `Result` or a `Poll`.
    Unwrap,
    /// What `*` gives.
    Deref,
}
