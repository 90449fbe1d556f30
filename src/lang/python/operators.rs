//! The operations that the extractor writes and the rules evaluate, each with what it gives.

use crate::lang::common::operators::operators;

operators! {
    /// The type parameter that a `TypeVar` makes.
    TypeVariable,
    /// What the callers pass for a parameter that has no annotation.
    Parameter,
    /// A base that a call makes.
    MadeBase,
    /// What a loop over the operand gives.
    Element,
    /// What awaiting the operand gives.
    Await,
    /// What `with` binds.
    With,
    /// What `async with` binds.
    AsyncWith,
    /// `sequence[a:b]`.
    Slice,
    /// An item of the first operand, or that generic with its arguments.
    Index,
    /// A template's variable, of the name that the operand spells.
    Context,
    /// The field that the second operand spells, of the model that the first is or holds.
    ModelField,
    /// An empty text, if a view set has the action that the second operand spells.
    IfAction,
    /// The name of a view set's parameter for one object.
    LookupName,
}
