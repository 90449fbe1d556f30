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

/// Gives each flag the next bit, and lists the names for `debug`.
macro_rules! shared_flags {
    ($($(#[$comment:meta])* $name:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name,)* }

        const NAMES: &[&str] = &[$(stringify!($name),)*];
        const _: () = assert!(NAMES.len() <= Flags::FIRST_OWN as usize);

        impl Flags {
            $($(#[$comment])* pub const $name: Self = Self::bit(Bit::$name as u32);)*
        }
    };
}

shared_flags! {
    /// The resolver needs it but users never see it: an anonymous type, a type parameter.
    HIDDEN,
    /// It needs no instance.
    STATIC,
    /// A declaration whose body is elsewhere: an overload's signature, an abstract method.
    BODILESS,
    ASYNC,
    /// `value` comes from an initialiser or a `return`, not from a declared type.
    INFERRED,
    /// Made in passing by another symbol's code, where its lines lie: the field of `self.x = 1`,
    /// the route of a decorator.
    ASSIGNED,
    /// One of several declarations that make up one symbol.
    PARTIAL,
    /// The language calls it without spelling its name: an operator, an indexer, `__enter__`.
    IMPLICIT,
    /// Marked as a test by an attribute, or declared inside something that is.
    TEST,
    /// Supplies parameters of its name, as a test fixture does.
    PROVIDER,
    /// A parameter that a call may leave out, or a member that a value may lack.
    OPTIONAL,
    /// A parameter that takes all the remaining arguments. Its `value` is that of one of them.
    REST,
    /// A parameter that can be passed by name only.
    KEYWORD,
    /// The parameter that receives the object in `object.method()`.
    RECEIVER,
    /// Its own declaration offers it to other modules: `export function`, `#[macro_export]`.
    EXPORTED,
    /// Marked as replacing an inherited member.
    OVERRIDE,
    /// A hidden member that a tool makes of the listed symbol at the same position, and whose uses
    /// are uses of that: a getter of a field.
    GENERATED,
}

impl Flags {
    pub const NONE: Self = Self([0; 4]);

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

/// `{STATIC, own 2}`
impl std::fmt::Debug for Flags {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut set = f.debug_set();
        for bit in (0..u32::BITS).filter(|&bit| self.has(Self::bit(bit))) {
            match bit.checked_sub(Self::FIRST_OWN) {
                Some(own) => set.entry(&format_args!("own {own}")),
                None => set.entry(&format_args!("{}", NAMES.get(bit as usize).unwrap_or(&"?"))),
            };
        }
        set.finish()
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
