//! Which types extend which, and which members override which.

use crate::facts::SymbolKind;
use crate::resolve::*;

pub trait HierarchyRules {
    /// Whether a member takes the place of a base's member of the same name.
    fn can_override(&self, def: Def<'_>) -> bool {
        def.kind() != SymbolKind::Constructor || !def.file.rules.traits().calls.has_overloads
    }

    /// The members that a member overrides or implements, where these are not its namesakes in supertypes.
    fn overridden<'a>(&self, _r: &Resolver<'a>, _member: Def<'a>) -> Option<Vec<Def<'a>>> {
        None
    }

    /// The members that override or implement a member, where these are not its namesakes in subtypes.
    fn overriding<'a>(&self, _r: &Resolver<'a>, _member: Def<'a>) -> Option<Vec<Def<'a>>> {
        None
    }

    /// The interfaces that a type satisfies without naming them.
    fn implicit_supertypes<'a>(&self, _r: &Resolver<'a>, _def: Def<'a>) -> Vec<Def<'a>> {
        Vec::new()
    }

    /// The types that satisfy an interface without naming it.
    fn implicit_subtypes<'a>(&self, _r: &Resolver<'a>, _def: Def<'a>) -> Vec<Def<'a>> {
        Vec::new()
    }
}
