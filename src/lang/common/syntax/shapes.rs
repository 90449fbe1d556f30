//! The nodes through which values move, where a grammar names them in its own way.

/// For each shape that a grammar has, its kinds of nodes.
pub type Shapes = &'static [(Shape, &'static [&'static str])];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A name whose kind is no `identifier`.
    Name,

    Closure,
    /// A block that is a closure where it follows the arguments of a call.
    TrailingClosure,
    /// A declaration that is a function if it has a body.
    Function,
    /// A function even where it has no node for a body.
    BareFunction,
    /// What a property has in the place of a body.
    Accessors,
    /// A body that is one expression.
    ExpressionBody,
    /// A parameter that callers may know by another name than the body does.
    LabelledParameter,
    /// Statements in a row, where the kind ends in neither `block` nor `body`.
    Block,

    /// The arguments of a call, where the kind is neither `arguments` nor `argument_list`.
    Arguments,
    /// The arguments of a call together with the closures after them.
    CallSuffix,
    /// `a.b`, where the dot is no token of the node itself.
    Chain,
    /// A dot that is a node rather than a token.
    Dot,
    /// `key: value` in a literal.
    Entry,
    /// An operation that gives a truth, and so nothing of its operands.
    Comparison,
    /// A choice whose subject is in the field `value`.
    MatchOfValue,

    /// A sign of assignment that is a node rather than a token.
    AssigningSign,
    /// An assignment that is a value too, where the kind is no `assignment_expression`.
    AssignmentWithValue,
    /// `value as name`.
    BindingWithAs,
    /// `name=value` in markup, which assigns nothing.
    MarkupAttribute,
    /// What may stand before the name that a declaration binds, like a modifier.
    Attributes,
}
