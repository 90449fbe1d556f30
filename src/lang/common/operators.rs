//! How a language declares the operations that its extractor writes and its rules evaluate.

/// Declares `Operator`: these variants, and those that all languages share.
///
/// Facts store a variant as its position, so reordering needs a new `EXTRACTOR_VERSION`.
macro_rules! operators {
    ($($(#[$meta:meta])* $name:ident,)*) => {
        use $crate::facts::{Calculation, OperatorId};

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operator {
            $($(#[$meta])* $name,)*
            OneOf,
            Calculation(Calculation),
            /// What a damaged block holds in the place of an operator.
            Damaged,
        }

        impl From<Operator> for OperatorId {
            fn from(operator: Operator) -> Self {
                #[allow(clippy::enum_variant_names, reason = "the language chose the names")]
                enum Position {
                    $($name,)*
                }

                match operator {
                    $(Operator::$name => Self::Own(Position::$name as u8),)*
                    Operator::OneOf => Self::OneOf,
                    Operator::Calculation(calculation) => Self::Calculation(calculation),
                    Operator::Damaged => Self::Own(u8::MAX),
                }
            }
        }

        impl From<OperatorId> for Operator {
            fn from(id: OperatorId) -> Self {
                const OWN: &[Operator] = &[$(Operator::$name,)*];

                match id {
                    OperatorId::OneOf => Self::OneOf,
                    // Shared code looks it up, so a language meets it only in a damaged block.
                    OperatorId::Keyword => Self::Damaged,
                    OperatorId::Calculation(calculation) => Self::Calculation(calculation),
                    OperatorId::Own(position) => {
                        OWN.get(usize::from(position)).copied().unwrap_or(Self::Damaged)
                    }
                }
            }
        }

        impl PartialEq<Operator> for OperatorId {
            fn eq(&self, other: &Operator) -> bool {
                *self == Self::from(*other)
            }
        }
    };
}
pub(crate) use operators;
