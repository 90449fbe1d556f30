//! The operations that the extractor writes and the rules evaluate, each with what it gives.

use crate::lang::common::operators::operators;

operators! {
    /// What a loop over the operand gives.
    Element,
    /// An item of an array or a value of a dictionary.
    Index,
    /// The result of an operator, by its left operand.
    Arithmetic,
    /// A variable of a declared type, with the value that it is given.
    Declared,
    /// The root node of a scene, or an object of a script.
    Instantiate,
    /// The node at a path, which starts at the second operand.
    Node,
    /// The node of this scene at a path.
    SceneNode,
    /// The first of the operands that means something: a declared signal, or one known by name.
    Signal,
}
