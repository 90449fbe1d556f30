//! What a language tells the resolver: the little that it must, and by concern what it may.

mod calls;
mod hierarchy;
mod names;
mod packages;
mod types;

pub use calls::{CallRules, CallTraits};
pub use hierarchy::HierarchyRules;
pub use names::{NameRules, NameTraits};
pub use packages::{PackageRules, TestFile, seeks};
pub use types::{TypeRules, TypeTraits};

use super::*;
use crate::facts::{ExprId, Facts, OperatorId, Space};

/// All that a language must supply. Each method of the five further traits has a default, which is
/// the rule that most languages share, so an empty `impl` of each will do for a start.
pub trait Rules: NameRules + TypeRules + CallRules + HierarchyRules + PackageRules + Sync {
    fn traits(&self) -> &'static Traits;

    /// Stubs of the standard library, written in the language itself. They need only describe what
    /// carries the repository's types from one place to another.
    fn prelude(&self) -> &'static Facts;

    /// The module that an import in `from` means by `specifier`.
    fn module<'a>(&self, r: &Resolver<'a>, from: &'a Source<'a>, specifier: &'a str) -> Value<'a>;

    /// A name inside a module, as `from` sees it.
    fn module_member<'a>(
        &self,
        r: &Resolver<'a>,
        module: Module<'a>,
        query: Query<'a>,
    ) -> Lookup<'a>;

    /// The value of an [`Expr::Operation`](crate::facts::Expr::Operation) that this language's extractor wrote.
    fn operate<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a>;

    /// What iterating over a value gives.
    fn element<'a>(&self, r: &Resolver<'a>, sequence: Value<'a>, from: &'a Source<'a>)
    -> Value<'a>;
}

/// The properties of a language that need no code.
pub struct Traits {
    /// Names never resolve from one family into another.
    pub family: &'static str,
    /// Whether a value may have members that its type does not declare, and outside code may
    /// return anything. A member that is not found is then undecided, not foreign.
    pub is_dynamic: bool,
    pub names: NameTraits,
    pub types: TypeTraits,
    pub calls: CallTraits,
    /// What uses a symbol without a reference to it.
    pub unseen: &'static Unseen,
    pub naming: &'static Naming,
}

impl Traits {
    /// Whether a compiler checks the types of this file.
    pub fn is_checked(&self, path: &str) -> bool {
        !self.is_dynamic || paths::has_extension(path, self.calls.checked_in)
    }

    /// A statically typed language with none of the optional features.
    pub const PLAIN: Self = Self {
        family: "",
        is_dynamic: false,
        names: NameTraits::PLAIN,
        types: TypeTraits::PLAIN,
        calls: CallTraits::PLAIN,
        unseen: &Unseen::NONE,
        naming: &Naming::PLAIN,
    };
}

/// A name to look up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Query<'a> {
    pub name: &'a str,
    pub space: Space,
    /// The file that asks, on which visibility depends.
    pub from: &'a Source<'a>,
}

/// A reference that is being resolved.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub file: &'a Source<'a>,
    /// The name or the member, without its arguments.
    pub named: ExprId,
    /// `None` if it is not called.
    pub arguments: Option<Arguments<'a>>,
    pub within: Option<Def<'a>>,
}

/// An operation whose operands are evaluated only if they are asked for.
#[derive(Clone, Copy)]
pub struct Operation<'a> {
    pub operator: OperatorId,
    pub file: &'a Source<'a>,
    pub operands: &'a [ExprId],
}

impl<'a> Operation<'a> {
    pub fn operand(self, r: &Resolver<'a>, index: usize) -> Value<'a> {
        self.operands.get(index).map_or(Value::Unknown, |&operand| r.value(self.file, operand))
    }

    pub fn values(self, r: &Resolver<'a>) -> Vec<Value<'a>> {
        self.operands.iter().map(|&operand| r.value(self.file, operand)).collect()
    }

    /// The operands from `first` on, as the arguments of a call.
    pub fn arguments(self, first: usize) -> Arguments<'a> {
        Arguments { file: self.file, exprs: self.operands.get(first..).unwrap_or(&[]) }
    }
}
