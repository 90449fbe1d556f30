//! The operations that the extractor writes and the rules evaluate, each with what it gives.

use crate::lang::common::operators::operators;

operators! {
    /// What a loop over the operand gives.
    Element,
    /// The entry of the first operand that the second selects.
    Index,
    /// An array after the second operand was put into it.
    WithElement,
    /// A method's own type for a position, unless the method that it overrides says more.
    Inherited,
    /// The type in a doc comment, and then the declared one.
    Documented,
    /// A value of a class, which also has the type arguments of the second operand.
    Reapplied,
    /// A value after a test showed that it is the second operand.
    Also,
    /// A value after a test showed that it is not.
    Without,
    /// A name in a string, which may be mere text.
    IfItExists,
    /// The same for a function, with the type of the parameter that it is passed for.
    FunctionInAString,
    /// The method that `[$object, 'name']` means, or else that array.
    CallableOrPair,
    /// The handlers that the name of a middleware stands for.
    Middleware,
    /// The class that a route names in a string.
    Controller,
    /// A file of routes that another loads.
    RouteFile,
    /// What the container gives for a name, or else the second operand.
    Service,
}
