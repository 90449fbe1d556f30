//! The operations that the extractor writes and the rules evaluate, each with what it gives.

use crate::lang::common::operators::operators;

operators! {
    /// An object of the anonymous type that the operand defines.
    Object,
    /// A type that a JSDoc comment names: with its arguments, and then its bare name.
    Documented,
    /// What a loop over the operand gives.
    Element,
    /// What awaiting the operand gives.
    Await,
    /// What a function returns.
    Result,
    /// What a function type declares its `this` to be.
    This,
    /// The member of the first operand that the second selects.
    Index,
    /// A value after `instanceof` held for the second operand.
    Instance,
    /// The same, after it failed.
    NotInstance,
    /// A value after the type guard that is the second operand held.
    Guard,
    /// The same, after it failed.
    NotGuard,
    /// A value after `in` found the name that the second operand spells.
    Has,
    /// The same, after it did not.
    HasNot,
    /// A value whose `typeof` is one of the other operands.
    TypeOf,
    /// A value whose `typeof` is none of them.
    NotTypeOf,
    /// A value whose member, which the second operand spells, is one of the rest.
    Tagged,
    /// A value whose member is none of them.
    NotTagged,
    /// For Next.js, the path of this file's folder, or nothing.
    NextPath,
    /// Its operand, if Next.js runs this file.
    NextRun,
    /// The same two, for the Pages Router.
    NextPagePath,
    NextPageRun,
    /// The prop of a component that the second operand spells.
    Prop,
    /// The same for a member of a component's class, where the name may as well be the element's.
    Binding,
    /// An object of the component whose template this file is.
    TemplateOwner,
    /// What a promise or an observable gives.
    Emitted,
}
