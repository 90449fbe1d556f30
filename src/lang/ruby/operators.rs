//! The operations that the extractor writes and the rules evaluate, each with what it gives.

use crate::lang::common::operators::operators;

operators! {
    /// The first operand, under the name that the second spells.
    Called,
    /// A tuple of what a method gives to its block.
    Yielded,
    /// An array of such items.
    Array,
    /// What a loop over the operand gives.
    Element,
    /// What `[]` of the first operand gives for the others.
    Index,
    /// The result of `map`, with what its block gives.
    Mapped,
    /// The result of an operator or a method that keeps the type of a standard receiver.
    Combined,
    /// A collection of the records of a model.
    Records,
}
