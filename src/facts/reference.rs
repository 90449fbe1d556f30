//! References: the places where a file spells a name that is not one of its locals.
//!
//! They outnumber all other facts, and are only ever read in order, so they are stored as a stream
//! of LEB128 numbers: the step in lines with the role, the column, the name, the step in
//! expressions, and the step in enclosing symbols. Steps that may be negative are zigzag coded.
//! One with an origin or a written length has a role that does not exist, and then its true role,
//! its origin, and that length plus one or else 0.

use super::ids::{ExprId, NameId, SymbolId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    /// From 1.
    pub line: u32,
    /// In bytes of UTF-8, from 0.
    pub column: u32,
    /// The name under which a search finds it, which is nearly always the identifier as written.
    pub name: NameId,
    /// `None` if it is that of `name`. See [`Facts::reference_columns`](super::Facts::reference_columns).
    pub written_len: Option<u32>,
    pub role: Role,
    /// Whether it is a read whose value is only compared with another.
    pub is_compared: bool,
    /// The name or member that is meant, inside its `Call` or `Construct` if it has arguments.
    pub expr: ExprId,
    /// The innermost listed symbol around it, or `NONE` at the top of the file.
    pub within: SymbolId,
    /// See [`Facts::origin`](super::Facts::origin).
    pub origin: NameId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Call,
    Type,
    Read,
    Write,
    Import,
    Inherit,
    Decorate,
    /// A use that the language or a framework makes without the symbol being named as such:
    /// `super(...)`, `cls()`, a parameter that a fixture fills.
    Implicit,
    Emit,
    Listen,
    /// A closing tag. It spells the name again, and is no further use.
    Close,
}

impl Role {
    const ALL: [Self; 11] = [
        Self::Call,
        Self::Type,
        Self::Read,
        Self::Write,
        Self::Import,
        Self::Inherit,
        Self::Decorate,
        Self::Implicit,
        Self::Emit,
        Self::Listen,
        Self::Close,
    ];
    const BITS: u32 = 4;
    const EXTENDED: u32 = (1 << Self::BITS) - 1;
    const COMPARED: u32 = Self::EXTENDED - 1;

    pub fn label(self) -> &'static str {
        match self {
            Self::Call => "call",
            Self::Type => "type",
            Self::Read => "read",
            Self::Write => "write",
            Self::Import => "import",
            Self::Inherit => "inherit",
            Self::Decorate => "decorate",
            Self::Implicit => "implicit",
            Self::Emit => "emit",
            Self::Listen => "listen",
            Self::Close => "close",
        }
    }
}

const START: Reference = Reference {
    line: 0,
    column: 0,
    name: NameId::NONE,
    written_len: None,
    role: Role::Read,
    is_compared: false,
    expr: ExprId::UNKNOWN,
    within: SymbolId::NONE,
    origin: NameId::NONE,
};

/// Writes references that are sorted by position.
pub(super) fn encode(references: &[Reference]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(references.len() * 6);
    let mut last = &START;
    for reference in references {
        let is_extended = reference.origin != NameId::NONE || reference.written_len.is_some();
        let role = if reference.is_compared { Role::COMPARED } else { reference.role as u32 };
        let numbers = [
            (reference.line - last.line) << Role::BITS
                | if is_extended { Role::EXTENDED } else { role },
            role,
            reference.origin.get(),
            reference.written_len.map_or(0, |len| len + 1),
            reference.column,
            reference.name.get(),
            step(last.expr.get(), reference.expr.get()),
            step(last.within.get(), reference.within.get()),
        ];
        for mut number in
            numbers[..if is_extended { 4 } else { 1 }].iter().chain(&numbers[4..]).copied()
        {
            while number >= 0x80 {
                bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            bytes.push(number as u8);
        }
        last = reference;
    }
    bytes
}

fn step(from: u32, to: u32) -> u32 {
    let difference = to.wrapping_sub(from) as i32;
    (difference << 1 ^ difference >> 31) as u32
}

fn after_step(from: u32, step: u32) -> u32 {
    from.wrapping_add(step >> 1 ^ (step & 1).wrapping_neg())
}

/// The references of one file, in the order of their positions.
#[derive(Clone)]
pub struct References<'a> {
    bytes: std::slice::Iter<'a, u8>,
    last: Reference,
}

impl<'a> References<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes: bytes.iter(), last: START }
    }

    #[inline]
    fn number(&mut self) -> Option<u32> {
        let mut number = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = *self.bytes.next()?;
            number |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }
}

impl Iterator for References<'_> {
    type Item = Reference;

    #[inline]
    fn next(&mut self) -> Option<Reference> {
        let first = self.number()?;
        let (role, origin, written_len) = match first % (1 << Role::BITS) {
            Role::EXTENDED => (self.number()?, self.number()?, self.number()?.checked_sub(1)),
            role => (role, 0, None),
        };
        self.last = Reference {
            line: self.last.line.wrapping_add(first >> Role::BITS),
            role: if role == Role::COMPARED {
                Role::Read
            } else {
                *Role::ALL.get(role as usize)?
            },
            is_compared: role == Role::COMPARED,
            origin: NameId::new(origin),
            written_len,
            column: self.number()?,
            name: NameId::new(self.number()?),
            expr: ExprId::new(after_step(self.last.expr.get(), self.number()?)),
            within: SymbolId::new(after_step(self.last.within.get(), self.number()?)),
        };
        Some(self.last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_gives_back_what_was_written() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut line = 1;
        let references: Vec<_> = (0..500)
            .map(|_| {
                line += random.u32(..300);
                let role = Role::ALL[random.usize(..Role::ALL.len())];
                Reference {
                    line,
                    column: random.u32(..),
                    name: NameId::new(random.u32(..)),
                    written_len: random.u32(..4).checked_sub(2),
                    role,
                    is_compared: role == Role::Read && random.bool(),
                    expr: ExprId::new(random.u32(..)),
                    origin: NameId::new(random.u32(..3)),
                    within: if random.bool() {
                        SymbolId::NONE
                    } else {
                        SymbolId::new(random.u32(..99))
                    },
                }
            })
            .collect();
        assert_eq!(References::new(&encode(&references)).collect::<Vec<_>>(), references);
    }
}
