//! The operations that the extractor writes and the rules evaluate, each with what it gives.

use crate::lang::common::operators::operators;

operators! {
    /// The operand, as a constant.
    Const,
    /// The declared type of a field that may change in a constant object.
    Mutable,
    /// The operand without its `const`, as `auto` takes it.
    Copy,
    /// The object in which `->` looks for a member.
    Arrow,
    /// What a pointer or an iterator leads to.
    Dereference,
    /// An item of an array, or what `operator[]` gives.
    Index,
    /// What a loop over the operand gives.
    Element,
    /// The field or the item of an aggregate at the position that the second operand spells.
    Part,
    /// In a macro's body, the first of the operands that means something.
    FieldOrName,
}
