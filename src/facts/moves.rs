//! How values move through one file. This is no part of a block: it is read from the source when asked for.

/// A name in an expression, with the names from which its value comes.
#[derive(Clone, Debug)]
pub struct Term {
    /// Without a sigil.
    pub name: String,
    pub line: u32,
    pub columns: std::ops::Range<u32>,
    /// What stands before its dot. `None` if it has no dot.
    pub receiver: Option<Vec<Term>>,
    /// `None` if it is not called.
    pub arguments: Option<Vec<Argument>>,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub keyword: Option<String>,
    pub terms: Vec<Term>,
}

/// One expression, and where its value goes.
#[derive(Debug)]
pub struct Move {
    pub line: u32,
    /// Empty for a literal.
    pub terms: Vec<Term>,
    pub to: Destination,
}

#[derive(Debug)]
pub enum Destination {
    Nowhere,
    Variables(Vec<Term>),
    /// The terms are what the body of a function calls its parameters, whose callers use other labels.
    Parameters,
    /// Out of the function or closure on these lines.
    Returned {
        lines: (u32, u32),
        is_closure: bool,
    },
    /// The same, in a language where the last expression of a body is its value.
    Last {
        lines: (u32, u32),
        is_closure: bool,
    },
}
