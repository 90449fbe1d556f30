//! Indexes into the tables of one file's facts.
//!
//! Every record is made of bytes alone, so it archives as itself: code that builds facts and code
//! that maps them use the same types, and a block needs no alignment.

use std::fmt;

/// Derives what a record needs in order to be its own archived form.
macro_rules! record {
    ($(#[$meta:meta])* pub $($item:tt)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[derive(rkyv::Archive, rkyv::Serialize, rkyv::Portable, rkyv::bytecheck::CheckBytes)]
        #[rkyv(as = Self)]
        #[bytecheck(crate = rkyv::bytecheck)]
        $(#[$meta])*
        pub $($item)*
    };
}
pub(super) use record;

macro_rules! numbers {
    ($($(#[$meta:meta])* $name:ident),* $(,)?) => {$(
        record! {
            $(#[$meta])*
            #[derive(Default)]
            #[repr(transparent)]
            pub struct $name([u8; 4]);
        }

        impl $name {
            pub const fn new(value: u32) -> Self {
                Self(value.to_le_bytes())
            }

            pub const fn get(self) -> u32 {
                u32::from_le_bytes(self.0)
            }

            pub const fn index(self) -> usize {
                self.get() as usize
            }
        }

        impl From<usize> for $name {
            fn from(index: usize) -> Self {
                // The limit on a file's size keeps every table far below 2^32 entries.
                Self::new(index as u32)
            }
        }

        impl Ord for $name {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                self.get().cmp(&other.get())
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.get().fmt(f)
            }
        }
    )*};
}

numbers! {
    /// A little-endian number with no alignment.
    Number,
    /// A string of the file's sorted name table.
    NameId,
    /// A symbol, numbered in the order of extraction. A parent precedes its children.
    SymbolId,
    /// A scope. A parent precedes its children.
    FrameId,
    /// An expression. Equal expressions of one file have one id.
    ExprId,
    /// A list of expressions.
    ListId,
}

impl NameId {
    /// The empty string.
    pub const NONE: Self = Self::new(0);
}

impl SymbolId {
    pub const NONE: Self = Self::new(u32::MAX);

    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

impl FrameId {
    pub const FILE: Self = Self::new(0);
    pub const NONE: Self = Self::new(u32::MAX);

    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

impl ExprId {
    pub const UNKNOWN: Self = Self::new(0);

    pub fn known(self) -> Option<Self> {
        (self != Self::UNKNOWN).then_some(self)
    }
}

impl ListId {
    pub const EMPTY: Self = Self::new(0);
}

record! {
    /// Consecutive entries of a table.
    #[derive(Debug, Default)]
    #[repr(C)]
    pub struct Run {
        pub start: Number,
        pub len: Number,
    }
}

impl Run {
    pub fn range(self) -> std::ops::Range<usize> {
        self.start.index()..self.start.index() + self.len.index()
    }
}

impl From<std::ops::Range<usize>> for Run {
    fn from(range: std::ops::Range<usize>) -> Self {
        // Every empty run is written alike, so that shards compress well.
        if range.is_empty() {
            return Self::default();
        }
        Self { start: range.start.into(), len: range.len().into() }
    }
}
