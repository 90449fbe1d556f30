//! The operations that the extractor writes and the rules evaluate, each with what it gives.

use crate::lang::common::operators::operators;

operators! {
    /// The first value that `range` gives.
    Key,
    /// The second value that `range` gives, or what a channel does.
    Element,
    /// An item of the first operand, or that generic with its arguments.
    Index,
    /// What a key of a composite literal is a member of.
    HolderOfKey,
    /// The result of a binary operator.
    Arithmetic,
}
