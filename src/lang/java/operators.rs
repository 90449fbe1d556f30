//! The operations that the extractor writes and the rules evaluate, each with what it gives.

use crate::lang::common::operators::operators;

operators! {
    /// An item of an array or of an `Iterable`.
    Element,
    /// The number that an operator makes of the operands.
    Arithmetic,
    /// What the one method of a functional interface returns.
    Result,
    /// The part of a record at the position that the second operand spells.
    Component,
    /// `receiver::name`, with the type that is expected of it.
    MethodReference,
    /// `Type.super`.
    Super,
    /// A label of a `switch`, after its subject.
    Case,
    /// The constructors that `super(...)`, `this(...)` or a constant of an enum may call.
    Constructors,
}
