//! The values of symbols, and generics.

use crate::resolve::*;

/// What types are like, and which of them the resolver must know by name.
pub struct TypeTraits {
    /// The prelude's type of a string literal.
    pub string_type: &'static str,
    /// The prelude's type that every type inherits from, or an empty string.
    pub root_type: &'static str,
    /// The base that makes a class stand for every type with its members, or an empty string.
    pub protocol_base: &'static str,
    /// Whether static members are reached only through the type, and the others only through objects.
    pub has_static_side: bool,
    /// Whether a type's members may be declared in extensions.
    pub has_extensions: bool,
    /// Whether a member of an extension implements only the trait that the extension names.
    pub extensions_name_their_trait: bool,
}

impl TypeTraits {
    pub const PLAIN: Self = Self {
        string_type: "",
        root_type: "",
        protocol_base: "",
        has_static_side: false,
        has_extensions: false,
        extensions_name_their_trait: false,
    };
}

pub trait TypeRules {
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

    fn type_parameters<'a>(&self, _r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        def.type_parameters().collect()
    }

    /// The types that a value of this type parameter is known to have.
    fn bounds<'a>(&self, r: &Resolver<'a>, parameter: Def<'a>) -> Vec<Value<'a>> {
        r.declared_bases(parameter)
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
}
