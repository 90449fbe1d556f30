//! The operations that the extractor writes and the rules evaluate, each with what it gives.

use crate::lang::common::operators::operators;

operators! {
    /// A use that reads a name. `extract/calls.rs` describes the operands of the uses.
    Read,
    /// A use that assigns to it.
    Write,
    /// A use that calls it.
    Call,
    /// A use that calls it with type arguments.
    GenericCall,
    /// A use behind `::`.
    Reference,
    /// The first of these implicit receivers that there is.
    This,
    /// `receiver::class`.
    Class,
    /// The constructors that a delegation or an entry of an enum may call.
    Constructors,
    /// The property that a constructor's named argument fills.
    FilledProperty,
    /// What a callee, given a tuple of arguments, expects at a position.
    Expected,
    /// The receiver of a lambda of which this type is expected.
    Receiver,
    /// That type, less its receiver.
    WithoutReceiver,
    /// The only parameter of such a lambda, or else the second operand.
    It,
    /// What such a lambda is to return.
    Result,
    /// What a loop over the operand gives.
    Element,
    /// The part of a value at the position that the second operand spells.
    Component,
    /// What a property's delegate provides, or else the delegate itself.
    Delegate,
    /// The class of a type that may be primitive.
    Boxed,
    /// A value after a smart cast to the second operand.
    Cast,
}
