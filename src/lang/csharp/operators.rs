//! The operations that the extractor writes and the rules evaluate, each with what it gives.

use crate::lang::common::operators::operators;

operators! {
    /// The value of a `throw`.
    Never,
    /// What a loop over the operand gives, or what a pointer leads to.
    Element,
    /// What the first operand's indexer gives for the others.
    Index,
    /// `T?`.
    Nullable,
    /// The `T` of a `T?`.
    Present,
    /// The `T` of a `ref T`.
    Referent,
    /// The type of the operand, which a `new()` constructs.
    TypeOf,
    /// What a value of a delegate type returns.
    Result,
    /// What awaiting the operand gives.
    Await,
    /// What an `async` closure with this result gives.
    Task,
    /// A tuple of what the operand is taken apart into.
    Deconstruct,
    /// The constructors that `base(...)` or `this(...)` may call.
    Constructors,
    /// A name in a pattern, looked up in both ways.
    TypeOrConstant,
    /// A name before the member that the second operand spells, which may mean a type.
    Qualifier,
    /// The method of an object, which may be unknown, that the second operand spells.
    ByName,
    /// The path of an action whose class has no template of its own. Its operands are the class,
    /// the action's name, and a text that is empty if the action has no template either.
    ActionPath,
    /// An object of the class that is written behind this page.
    CodeBehind,
}
