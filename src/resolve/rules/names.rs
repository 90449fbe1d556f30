//! What a name means, in a scope or after a dot.

use crate::facts::{ExprId, Flags, Space, SymbolKind, Visibility};
use crate::resolve::*;

/// How names are spelled and where they may come from.
pub struct NameTraits {
    /// Words that stand for a type or a constructor without spelling its name.
    pub stand_ins: &'static [&'static str],
    /// Names that need no import, although code often imports them.
    pub importable_globals: &'static [&'static str],
    /// The exports that stand for what a module is as a whole, and to which each importer gives a name of its own.
    pub nameless_exports: &'static [&'static str],
    /// Whether the names of types and functions may be written in any case.
    pub ignores_case: bool,
    /// Whether a file may use outside names of which its imports give no hint, so that none is known to be undefined.
    pub has_unseen_names: bool,
}

impl NameTraits {
    pub const PLAIN: Self = Self {
        stand_ins: &[],
        importable_globals: &[],
        nameless_exports: &[],
        ignores_case: false,
        has_unseen_names: false,
    };
}

pub trait NameRules {
    /// A bare name, looked up from `place`.
    fn name<'a>(&self, r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
        Lookup::first(place.chain().map(|place| r.bound_in(place, query)))
            .or_else(|| r.in_prelude(query))
    }

    /// The value of a bare name that nothing binds. In most languages it is the platform's.
    fn unbound<'a>(&self, r: &Resolver<'a>, query: Query<'a>) -> Value<'a> {
        r.foreign(query.name)
    }

    fn absence(&self) -> &'static Absence {
        &Absence::NONE
    }

    /// Whether code in another file may not name a symbol.
    fn hides<'a>(&self, _: &Resolver<'a>, def: Def<'a>, _from: &'a Source<'a>) -> bool {
        let owner = def.parent().filter(|owner| owner.kind() == SymbolKind::Class);
        self.absence().enforces_privacy
            && def.symbol().visibility == Visibility::Private
            && owner.is_some_and(|it| !it.is(Flags::PARTIAL) || def.file.rules.traits().is_dynamic)
            && !def.is(Flags::GENERATED)
    }

    /// Whether code in another file could name a symbol, whatever it imports.
    fn may_see<'a>(&self, r: &Resolver<'a>, def: Def<'a>, from: &'a Source<'a>) -> bool {
        !self.hides(r, def, from)
    }

    /// The other files in which the wildcard imports of `file` count, if the language can list them.
    fn reached_by_wildcards<'a>(
        &self,
        _: &Resolver<'a>,
        _file: &'a Source<'a>,
    ) -> Option<Vec<FileId>> {
        None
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

    /// The symbols that an operation means, where more than a name decides: a `case` label, a method reference.
    fn look_up<'a>(&self, _r: &Resolver<'a>, _operation: Operation<'a>) -> Option<Lookup<'a>> {
        None
    }

    /// What a reference means, where its arguments or its place narrow down what its name does.
    fn refine<'a>(&self, _r: &Resolver<'a>, found: Lookup<'a>, _site: Site<'a>) -> Lookup<'a> {
        found
    }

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

    /// The declarations that make up one symbol together with `def`, itself included, in an order
    /// that does not depend on which of them is asked about.
    fn variants<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        r.namesakes_in_scope(def)
    }
}
