//! What a remembered result is about.

use std::fmt;
use std::hash::{Hash, Hasher};

/// A variant of some `Memo`. It is the address of that variant's name, so two languages cannot
/// share one by chance, and a key is hashed without reading any text.
#[derive(Clone, Copy)]
pub struct Topic(&'static &'static str);

impl Topic {
    /// For [`memos`] alone, which gives each name a place in a `static`.
    pub fn at(name: &'static &'static str) -> Self {
        Self(name)
    }
}

impl PartialEq for Topic {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Topic {}

impl Hash for Topic {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl fmt::Debug for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// Declares `Memo`: the kinds of results that a language, or the resolver itself, remembers.
macro_rules! memos {
    ($($name:ident),* $(,)?) => {
        #[derive(Clone, Copy)]
        pub enum Memo {
            $($name,)*
        }

        impl From<Memo> for $crate::resolve::Topic {
            fn from(memo: Memo) -> Self {
                const COUNT: usize = [$(Memo::$name),*].len();
                static NAMES: [&str; COUNT] = [$(stringify!($name)),*];
                Self::at(&NAMES[memo as usize])
            }
        }
    };
}
pub(crate) use memos;

memos! {
    Bases,
    Bounds,
    Builtin,
    CalledCandidate,
    Candidate,
    Channels,
    Constructors,
    Extensions,
    ListedBases,
    NearestFile,
    Parts,
    Program,
    Representative,
    Representatives,
    Sorted,
    Unit,
    TypeParameters,
    Unfollowed,
    Variants,
}

#[cfg(test)]
mod tests {
    use super::Topic;

    mod other {
        crate::resolve::memos! { Variants }
    }

    #[test]
    fn a_topic_equals_only_itself() {
        let variants = Topic::from(super::Memo::Variants);
        assert_eq!(variants, Topic::from(super::Memo::Variants));
        assert_ne!(variants, Topic::from(super::Memo::Bases));
        assert_ne!(variants, Topic::from(other::Memo::Variants));
    }
}
