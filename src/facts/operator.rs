//! What an [`Expr::Operation`](super::Expr::Operation) does.

use super::ids::record;

record! {
    /// An operator as it is stored. A language reads and writes it through its own `Operator`.
    #[derive(Debug)]
    #[repr(u8)]
    pub enum OperatorId {
        /// A value of the type that all the operands have.
        OneOf,
        Calculation(Calculation),
        /// By its position among the operators of the file's language.
        Own(u8),
        /// What the first operand, when it is called, takes by the name in the second.
        Keyword,
    }
}

record! {
    /// An operator that is written as a sign, and that a type may define for itself.
    #[derive(Debug)]
    #[repr(u8)]
    pub enum Calculation {
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
        MatrixProduct,
        BitAnd,
        BitOr,
        BitXor,
        Complement,
        ShiftLeft,
        ShiftRight,
        UnsignedShiftRight,
        Compare,
        /// One for which no language looks up a definition.
        Other,
    }
}

impl Calculation {
    const SIGNS: &[(Self, &str)] = &[
        (Self::Add, "+"),
        (Self::Subtract, "-"),
        (Self::Multiply, "*"),
        (Self::Divide, "/"),
        (Self::Remainder, "%"),
        (Self::MatrixProduct, "@"),
        (Self::BitAnd, "&"),
        (Self::BitOr, "|"),
        (Self::BitXor, "^"),
        (Self::Complement, "~"),
        (Self::ShiftLeft, "<<"),
        (Self::ShiftRight, ">>"),
        (Self::UnsignedShiftRight, ">>>"),
        (Self::Compare, "<=>"),
    ];

    pub fn of_sign(sign: &str) -> Self {
        Self::SIGNS.iter().find(|(_, own)| *own == sign).map_or(Self::Other, |&(found, _)| found)
    }

    /// Empty for [`Self::Other`].
    pub fn sign(self) -> &'static str {
        Self::SIGNS.iter().find(|(own, _)| *own == self).map_or("", |&(_, sign)| sign)
    }

    /// Whether the type of the result is that of the left operand alone.
    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight | Self::UnsignedShiftRight)
    }
}

impl From<Calculation> for OperatorId {
    fn from(calculation: Calculation) -> Self {
        Self::Calculation(calculation)
    }
}
