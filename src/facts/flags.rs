//! Yes-or-no properties of a symbol, a parameter or an import.
//!
//! Each flag has one meaning. One that only a language's own rules read is declared by that
//! language, with [`Flags::own`].

use super::ids::record;

record! {
    #[derive(Default)]
    #[repr(transparent)]
    pub struct Flags([u8; 4]);
}

impl Flags {
    pub const NONE: Self = Self([0; 4]);
    /// The resolver needs it but users never see it: an anonymous type, a type parameter.
    pub const HIDDEN: Self = Self::bit(0);
    /// It needs no instance.
    pub const STATIC: Self = Self::bit(1);
    /// A declaration whose body is elsewhere: an overload's signature, an abstract method.
    pub const BODILESS: Self = Self::bit(2);
    pub const ASYNC: Self = Self::bit(3);
    /// `value` comes from an initialiser or a `return`, not from a declared type.
    pub const INFERRED: Self = Self::bit(4);
    /// Made in passing by another symbol's code, where its lines lie: the field of `self.x = 1`,
    /// the route of a decorator.
    pub const ASSIGNED: Self = Self::bit(5);
    /// One of several declarations that make up one symbol.
    pub const PARTIAL: Self = Self::bit(6);
    /// The language calls it without spelling its name: an operator, an indexer, `__enter__`.
    pub const IMPLICIT: Self = Self::bit(7);
    /// Marked as a test by an attribute, or declared inside something that is.
    pub const TEST: Self = Self::bit(8);
    /// Supplies parameters of its name, as a test fixture does.
    pub const PROVIDER: Self = Self::bit(9);
    /// A parameter that a call may leave out.
    pub const OPTIONAL: Self = Self::bit(10);
    /// A parameter that takes all the remaining arguments. Its `value` is that of one of them.
    pub const REST: Self = Self::bit(11);
    /// A parameter that can be passed by name only.
    pub const KEYWORD: Self = Self::bit(12);
    /// The parameter that receives the object in `object.method()`.
    pub const RECEIVER: Self = Self::bit(13);
    /// Its own declaration offers it to other modules: `export function`, `#[macro_export]`.
    pub const EXPORTED: Self = Self::bit(14);
    /// Marked as replacing an inherited member.
    pub const OVERRIDE: Self = Self::bit(15);

    /// The bits from here on are the languages' own.
    const FIRST_OWN: u32 = 20;

    /// A flag that shared code never reads. The languages of a family number theirs together.
    pub const fn own(number: u32) -> Self {
        Self::bit(Self::FIRST_OWN + number)
    }

    const fn bit(bit: u32) -> Self {
        Self((1u32 << bit).to_le_bytes())
    }

    const fn bits(self) -> u32 {
        u32::from_le_bytes(self.0)
    }

    /// Whether any of these flags is set.
    pub fn has(self, flags: Self) -> bool {
        self.bits() & flags.bits() != 0
    }

    /// These flags if `condition` holds, otherwise none.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

/// The numbers of the bits that are set: `Flags{1, 4}`.
impl std::fmt::Debug for Flags {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Flags")?;
        f.debug_set().entries((0..u32::BITS).filter(|&bit| self.has(Self::bit(bit)))).finish()
    }
}

impl std::ops::BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self((self.bits() | other.bits()).to_le_bytes())
    }
}

impl std::ops::BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
