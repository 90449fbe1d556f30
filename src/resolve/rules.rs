//! What a language tells the resolver. Each default is the rule that most languages share.

use super::*;
use crate::facts::{ExprId, Facts, OperatorId, Space, SymbolKind};

/// The properties of a language that need no code.
pub struct Traits {
    /// Names never resolve from one family into another.
    pub family: &'static str,
    /// Whether a value may have members that its type does not declare, and outside code may
    /// return anything. A member that is not found is then undecided, not foreign.
    pub is_dynamic: bool,
    /// Whether functions of one name with different parameters are different symbols.
    pub has_overloads: bool,
    /// Whether [`Rules::refine`] and [`Rules::call`] choose among overloads, so that the shared selection does not.
    pub chooses_overloads: bool,
    /// Whether an overload that needs no conversion and gathers nothing beats all that do.
    pub selects_in_phases: bool,
    /// Whether a generic method competes with its type parameters replaced by the types of the arguments.
    pub infers_before_selecting: bool,
    /// Whether static members are reached only through the type, and the others only through objects.
    pub has_static_side: bool,
    /// Whether a type's members may be declared in extensions.
    pub has_extensions: bool,
    /// Whether a member of an extension implements only the trait that the extension names.
    pub extensions_name_their_trait: bool,
    /// The prelude's type of a string literal.
    pub string_type: &'static str,
    /// The prelude's type that every type inherits from, or an empty string.
    pub root_type: &'static str,
    /// The member that runs when an object is called, or an empty string.
    pub call_member: &'static str,
    /// Words that stand for a type or a constructor without spelling its name.
    pub stand_ins: &'static [&'static str],
    /// The base that makes a class stand for every type with its members, or an empty string.
    pub protocol_base: &'static str,
    /// Names that need no import, although code often imports them.
    pub importable_globals: &'static [&'static str],
    /// Whether a call may pass any number of arguments.
    pub ignores_arity: bool,
    /// Whether a function returns the value of its last expression.
    pub returns_last_value: bool,
    /// Whether the names of types and functions may be written in any case.
    pub ignores_case: bool,
    /// Whether a file may use outside names of which its imports give no hint, so that none is known to be undefined.
    pub has_unseen_names: bool,
    /// The exports that stand for what a module is as a whole, and to which each importer gives a name of its own.
    pub nameless_exports: &'static [&'static str],
    pub unseen: &'static Unseen,
}

impl Traits {
    /// A statically typed language with none of the optional features.
    pub const PLAIN: Self = Self {
        family: "",
        is_dynamic: false,
        has_overloads: false,
        chooses_overloads: false,
        selects_in_phases: false,
        infers_before_selecting: false,
        has_static_side: false,
        has_extensions: false,
        extensions_name_their_trait: false,
        string_type: "",
        root_type: "",
        call_member: "",
        stand_ins: &[],
        protocol_base: "",
        importable_globals: &[],
        ignores_arity: false,
        returns_last_value: false,
        ignores_case: false,
        has_unseen_names: false,
        nameless_exports: &[],
        unseen: &Unseen::NONE,
    };
}

pub trait Rules: Sync {
    fn traits(&self) -> &'static Traits;

    /// Stubs of the standard library, written in the language itself. They need only describe what
    /// carries the repository's types from one place to another.
    fn prelude(&self) -> &'static Facts;

    /// The module that an import in `from` means by `specifier`.
    fn module<'a>(&self, r: &Resolver<'a>, from: &'a Source<'a>, specifier: &'a str) -> Value<'a>;

    /// The modules of the repository that an import may mean which [`Self::module`] could not follow.
    fn possible_modules<'a>(
        &self,
        _r: &Resolver<'a>,
        _from: &'a Source<'a>,
        _specifier: &'a str,
    ) -> Vec<Value<'a>> {
        Vec::new()
    }

    /// A name inside a module, as `from` sees it.
    fn module_member<'a>(
        &self,
        r: &Resolver<'a>,
        module: Module<'a>,
        query: Query<'a>,
    ) -> Lookup<'a>;

    /// The value of an [`Expr::Operation`](crate::facts::Expr::Operation) that this language's extractor wrote.
    fn operate<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a>;

    /// The symbols that an operation means, where more than a name decides: a `case` label, a method reference.
    fn look_up<'a>(&self, _r: &Resolver<'a>, _operation: Operation<'a>) -> Option<Lookup<'a>> {
        None
    }

    /// What iterating over a value gives.
    fn element<'a>(&self, r: &Resolver<'a>, sequence: Value<'a>, from: &'a Source<'a>)
    -> Value<'a>;

    /// Whether a name in this position can mean this symbol.
    fn accepts(&self, _space: Space, _def: Def<'_>) -> bool {
        true
    }

    /// Whether code in `from` may use this member, so that it competes with its overloads.
    fn is_accessible<'a>(
        &self,
        _r: &Resolver<'a>,
        _member: Def<'a>,
        _from: &'a Source<'a>,
    ) -> bool {
        true
    }

    /// Another spelling of a symbol that needs no import, as `[Obsolete]` is of `ObsoleteAttribute`.
    fn short_name<'a>(&self, _def: Def<'a>) -> Option<&'a str> {
        None
    }

    /// A bare name, looked up from `place`.
    fn name<'a>(&self, r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
        Lookup::first(place.chain().map(|place| r.bound_in(place, query)))
            .or_else(|| r.in_prelude(query))
    }

    /// The value of a bare name that nothing binds. In most languages it is the platform's.
    fn unbound<'a>(&self, r: &Resolver<'a>, query: Query<'a>) -> Value<'a> {
        r.foreign(query.name)
    }

    /// What a wildcard import of `value` binds the name to.
    fn wildcard<'a>(&self, r: &Resolver<'a>, value: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        r.member(value, query)
    }

    /// A member of one value that is neither a union nor a module.
    fn member<'a>(&self, r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        r.inherited_member(receiver, query)
    }

    /// A member that the value of `receiver`, an expression of the asking file, did not lead to.
    fn unfound_member<'a>(
        &self,
        _r: &Resolver<'a>,
        _receiver: ExprId,
        _query: Query<'a>,
    ) -> Option<Lookup<'a>> {
        None
    }

    /// What a reference means, where its arguments or its place narrow down what its name does.
    fn refine<'a>(&self, _r: &Resolver<'a>, found: Lookup<'a>, _site: Site<'a>) -> Lookup<'a> {
        found
    }

    /// The value of a name that means this symbol, where the language departs from the usual one.
    fn symbol_value<'a>(&self, _r: &Resolver<'a>, _hit: Hit<'a>) -> Option<Value<'a>> {
        None
    }

    /// The value of a generic with these arguments, where the language departs from the usual one.
    fn apply<'a>(
        &self,
        _r: &Resolver<'a>,
        _generic: Def<'a>,
        _arguments: &'a [Value<'a>],
    ) -> Option<Value<'a>> {
        None
    }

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

    fn type_parameters<'a>(&self, _r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        def.type_parameters().collect()
    }

    /// The types that a value of this type parameter is known to have.
    fn bounds<'a>(&self, r: &Resolver<'a>, parameter: Def<'a>) -> Vec<Value<'a>> {
        r.declared_bases(parameter)
    }

    /// The declarations that make up one symbol together with `def`, itself included, in an order
    /// that does not depend on which of them is asked about.
    fn variants<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        r.namesakes_in_scope(def)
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
        match self.traits().call_member {
            "" => Lookup::Missing,
            name => r.member(object, Query { name, space: Space::Call, from }),
        }
    }

    /// `value` as an object of the type `ancestor`, with that type's arguments.
    fn upcast<'a>(
        &self,
        r: &Resolver<'a>,
        value: Value<'a>,
        ancestor: Def<'a>,
    ) -> Option<&'a [Value<'a>]> {
        r.inherited_arguments(value, ancestor)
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

    /// The interfaces that a type satisfies without naming them.
    fn implicit_supertypes<'a>(&self, _r: &Resolver<'a>, _def: Def<'a>) -> Vec<Def<'a>> {
        Vec::new()
    }

    /// The types that satisfy an interface without naming it.
    fn implicit_subtypes<'a>(&self, _r: &Resolver<'a>, _def: Def<'a>) -> Vec<Def<'a>> {
        Vec::new()
    }

    /// The members that a member overrides or implements, where these are not its namesakes in supertypes.
    fn overridden<'a>(&self, _r: &Resolver<'a>, _member: Def<'a>) -> Option<Vec<Def<'a>>> {
        None
    }

    /// The members that override or implement a member, where these are not its namesakes in subtypes.
    fn overriding<'a>(&self, _r: &Resolver<'a>, _member: Def<'a>) -> Option<Vec<Def<'a>>> {
        None
    }

    /// Whether code outside the repository is meant to use what this file makes public.
    fn is_in_library<'a>(&self, r: &Resolver<'a>, file: &'a Source<'a>) -> bool {
        !r.has_program("", file)
    }

    /// Whether a library's entry points lead to a public symbol of it.
    fn is_offered<'a>(&self, _: &Resolver<'a>, _: Def<'a>) -> bool {
        true
    }

    /// Whether a member takes the place of a base's member of the same name.
    fn can_override(&self, def: Def<'_>) -> bool {
        def.kind() != SymbolKind::Constructor || !self.traits().has_overloads
    }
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
