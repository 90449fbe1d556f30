//! The one small expression language into which every language's receivers and types are lowered.
//!
//! An expression stands for a value. A declared type is lowered to "some value of that type", so
//! `x: list[Cart]` and `x = [Cart()]` leave the resolver with the same kind of thing.

use super::ids::{ExprId, FrameId, ListId, NameId, Number, SymbolId, record};
use super::operator::OperatorId;

record! {
    #[derive(Debug)]
    #[repr(u8)]
    pub enum Expr {
        Unknown,
        /// A name that is not a local.
        Name { space: Space, name: NameId, frame: FrameId },
        Member { space: Space, name: NameId, of: ExprId },
        /// The module that an import specifier names.
        Module { specifier: NameId },
        /// A definition of this file, with no lookup.
        Symbol(SymbolId),
        /// A type of the language's standard library, whatever the file has bound its name to.
        Builtin(NameId),
        /// The receiver inside the members of this type or extension.
        This(SymbolId),
        /// The same receiver, with lookup starting at the type's bases.
        Super(SymbolId),
        /// Some value of the type that the operand names.
        Instance(ExprId),
        /// The type of the operand, as a value.
        TypeOf(ExprId),
        /// A generic type or function with its type arguments.
        Apply { generic: ExprId, arguments: ListId },
        Call { callee: ExprId, arguments: ListId },
        Construct { class: ExprId, arguments: ListId },
        /// An argument passed by name.
        Named { name: NameId, value: ExprId },
        /// Any number of arguments or elements, taken from the operand.
        Spread(ExprId),
        /// A string literal whose text may select a member or an overload.
        Text(NameId),
        Tuple(ListId),
        /// One part of a destructured tuple or sequence.
        Nth { of: ExprId, index: Number },
        Either(ListId),
        /// A value that has all of these types.
        Both(ListId),
        /// A closure, or a value of a function type.
        Function { parameters: ListId, result: ExprId },
        /// What `call` expects as its argument at `index`.
        Expected { call: ExprId, index: Number },
        /// A parameter of a function-like value: how the parameters of a callback get their types.
        ParameterOf { function: ExprId, index: Number },
        /// `value`, after a test showed that it is a `to`.
        Narrowed { value: ExprId, to: ExprId },
        /// A variable of a declared type, after `value` was assigned to it.
        Assigned { declared: ExprId, value: ExprId },
        /// The operand, known from an initialiser rather than from a declaration.
        Inferred(ExprId),
        /// An operation whose meaning is the language's: indexing, iteration, `await`, `?`.
        Operation { operator: OperatorId, operands: ListId },
        /// `value`, with what its type does not say: the text of a path, or which router it is.
        Noted { value: ExprId, note: ExprId },
        /// The route that answers a request, in any language. `path` is a tuple of its pieces.
        Request { method: NameId, path: ExprId },
        /// The handlers of a message, in any language.
        Dispatch(ExprId),
    }
}

record! {
    /// What the syntax around a name allows it to mean.
    #[derive(Debug)]
    #[repr(u8)]
    pub enum Space {
        Any,
        Value,
        /// A type, or a module on the way to one.
        Type,
        /// The callee of a call, where a method and a field may share a name.
        Call,
        Macro,
        /// A parameter that a framework fills with the symbol of the same name.
        Provided,
        /// A type that is given arguments, where `List` and `List<T>` are different types.
        Generic,
    }
}

/// One id inside an expression.
pub(super) enum Operand<'a> {
    Expr(&'a mut ExprId),
    List(&'a mut ListId),
    Name(&'a mut NameId),
    Frame(&'a mut FrameId),
}

impl Expr {
    /// Visits the ids that change when the tables are compacted.
    pub(super) fn for_each_operand(&mut self, mut visit: impl FnMut(Operand<'_>)) {
        match self {
            Self::Unknown | Self::Symbol(_) | Self::This(_) | Self::Super(_) => {}
            Self::Name { name, frame, .. } => {
                visit(Operand::Name(name));
                visit(Operand::Frame(frame));
            }
            Self::Member { name, of: operand, .. }
            | Self::Named { name, value: operand }
            | Self::Request { method: name, path: operand } => {
                visit(Operand::Name(name));
                visit(Operand::Expr(operand));
            }
            Self::Module { specifier: name } | Self::Builtin(name) | Self::Text(name) => {
                visit(Operand::Name(name))
            }
            Self::Instance(operand)
            | Self::TypeOf(operand)
            | Self::Spread(operand)
            | Self::Inferred(operand)
            | Self::Dispatch(operand)
            | Self::Nth { of: operand, .. }
            | Self::Expected { call: operand, .. }
            | Self::ParameterOf { function: operand, .. } => visit(Operand::Expr(operand)),
            Self::Apply { generic: operand, arguments: list }
            | Self::Call { callee: operand, arguments: list }
            | Self::Construct { class: operand, arguments: list }
            | Self::Function { result: operand, parameters: list } => {
                visit(Operand::Expr(operand));
                visit(Operand::List(list));
            }
            Self::Tuple(list)
            | Self::Either(list)
            | Self::Both(list)
            | Self::Operation { operands: list, .. } => visit(Operand::List(list)),
            Self::Narrowed { value, to }
            | Self::Assigned { value, declared: to }
            | Self::Noted { value, note: to } => {
                visit(Operand::Expr(value));
                visit(Operand::Expr(to));
            }
        }
    }
}
