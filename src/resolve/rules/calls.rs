//! What a call runs and gives, and how its arguments fit.

use crate::facts::Space;
use crate::resolve::*;

/// How functions are called, and how overloads are told apart.
pub struct CallTraits {
    /// The member that runs when an object is called, or an empty string.
    pub call_member: &'static str,
    /// Whether a call may pass any number of arguments.
    pub ignores_arity: bool,
    /// The extensions of the files that a compiler checks all the same.
    pub checked_in: &'static [&'static str],
    /// Whether a function returns the value of its last expression.
    pub returns_last_value: bool,
    /// Whether functions of one name with different parameters are different symbols.
    pub has_overloads: bool,
    /// Whether [`NameRules::refine`] and [`CallRules::call`] choose among overloads, so that the shared selection does not.
    pub chooses_overloads: bool,
    /// Whether an overload that needs no conversion and gathers nothing beats all that do.
    pub selects_in_phases: bool,
    /// Whether a generic method competes with its type parameters replaced by the types of the arguments.
    pub infers_before_selecting: bool,
}

impl CallTraits {
    pub const PLAIN: Self = Self {
        call_member: "",
        ignores_arity: false,
        checked_in: &[],
        returns_last_value: false,
        has_overloads: false,
        chooses_overloads: false,
        selects_in_phases: false,
        infers_before_selecting: false,
    };
}

pub trait CallRules {
    /// The result of a call, where the declaration of the callee does not say it.
    fn call<'a>(
        &self,
        _r: &Resolver<'a>,
        _callee: Value<'a>,
        _arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        None
    }

    /// The result of constructing something that is not a type.
    fn construct<'a>(
        &self,
        _r: &Resolver<'a>,
        _callee: Value<'a>,
        _arguments: Arguments<'a>,
    ) -> Value<'a> {
        Value::Unknown
    }

    /// The constructors of an object's type.
    fn constructors<'a>(&self, r: &Resolver<'a>, object: Value<'a>) -> Vec<Hit<'a>> {
        r.inherited_constructors(object)
    }

    /// The members that a call of this object may run, or that a closure passed as one implements.
    fn call_signatures<'a>(
        &self,
        r: &Resolver<'a>,
        object: Value<'a>,
        from: &'a Source<'a>,
    ) -> Lookup<'a> {
        match from.rules.traits().calls.call_member {
            "" => Lookup::Missing,
            name => r.member(object, Query { name, space: Space::Call, from }),
        }
    }

    /// How an argument fits a parameter, where the language has a conversion of its own.
    fn conversion<'a>(
        &self,
        _r: &Resolver<'a>,
        _argument: Value<'a>,
        _parameter: Value<'a>,
    ) -> Option<Fit> {
        None
    }

    /// The type that a rest parameter of this element type also takes as one argument.
    fn gathered<'a>(
        &self,
        _r: &Resolver<'a>,
        _element: Value<'a>,
        _from: &'a Source<'a>,
    ) -> Option<Value<'a>> {
        None
    }

    /// Whether one overload that fits beats another, where their parameters have no say in it.
    fn prefers<'a>(&self, _r: &Resolver<'a>, _one: Hit<'a>, _other: Hit<'a>) -> Option<bool> {
        None
    }

    /// How a type is built, if a field that is declared by this text must then be given: `(` or `{` after the
    /// type's name, or `=` before a literal.
    fn building(&self, _type: &crate::facts::Symbol, _header: &str, _field: &str) -> Option<char> {
        None
    }

    /// Whether a call cannot be right for this callee, where more than the number and names of its arguments decide.
    fn refuses<'a>(
        &self,
        _r: &Resolver<'a>,
        _callee: Hit<'a>,
        _arguments: Arguments<'a>,
    ) -> Option<bool> {
        None
    }

    /// Candidates that are tried when none of a member's overloads fits, such as extension methods.
    fn further_overloads<'a>(
        &self,
        _r: &Resolver<'a>,
        _receiver: Value<'a>,
        _query: Query<'a>,
    ) -> Vec<Hit<'a>> {
        Vec::new()
    }
}
