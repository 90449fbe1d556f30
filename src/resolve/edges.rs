//! What the resolver tells the rest of the program, as plain data.

use super::FileId;
use crate::facts::{Reference, SymbolId};

/// A symbol of a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub file: FileId,
    pub symbol: SymbolId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Confidence {
    /// A compiler's index says so, and neither file has changed since.
    Precise,
    /// Scopes, imports and declared types prove it.
    Exact,
    /// It rests on an inferred type.
    Scoped,
    /// It rests on the way things are named. The site may as well mean any other symbol of its name.
    Guessed,
    /// The name matches and nothing more is known.
    NameOnly,
}

impl Confidence {
    pub fn label(self) -> &'static str {
        match self {
            Self::Precise => "precise",
            Self::Exact => "exact",
            Self::Scoped => "scoped",
            Self::Guessed => "guessed",
            Self::NameOnly => "name_only",
        }
    }

    /// Whether an edge with this label is marked where it stands among proven ones.
    pub fn is_marked(label: &str) -> bool {
        [Self::Scoped, Self::Guessed].map(Self::label).contains(&label)
    }
}

/// What one reference means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Usually one target. There are several for a receiver that is one of several types, and for
    /// a constructor call, which leads to the type and to the constructor of the same name.
    Linked { targets: Vec<Target>, confidence: Confidence },
    /// Undecided, and the repository defines something of that name, or that its failed import may take.
    NameOnly,
    /// The place that must hold the name is in the repository, and nothing anywhere has that name.
    Dangling,
    /// Built in, outside the repository, a whole file, or a name that the repository does not define.
    Outside,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub reference: Reference,
    pub meaning: Meaning,
}

/// A reference that a backward search found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    pub file: FileId,
    pub reference: Reference,
    pub confidence: Confidence,
}

/// How many candidate files a backward search examines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// At most this many, those nearest to the symbol's own file first.
    Nearest(usize),
    All,
}

/// Every site that spells a symbol's name or one of its aliases, sorted by what it means. Each
/// list is in the order of paths, then of positions.
#[derive(Debug, Default)]
pub struct Uses {
    /// Exactly the sites whose [`Meaning`] is linked to the symbol, apart from implicit ones.
    pub direct: Vec<Use>,
    /// Sites that may reach the symbol at run time, each with what it is linked to: a member that
    /// the symbol overrides or implements, the type whose constructor it is, or, for an implicit
    /// use, the symbol itself.
    pub indirect: Vec<(Use, Target)>,
    /// Undecided sites, and those that only a guess links to another symbol.
    pub uncertain: Vec<Use>,
    /// Sites that are linked to another symbol of the same name.
    pub others: Vec<(Use, Target)>,
    /// Sites of the same name that mean something outside the repository.
    pub outside: Vec<Use>,
    /// Closing tags, once an answer has set them apart.
    pub closers: Vec<Use>,
    /// Candidate files that [`Reach`] left unexamined.
    pub files_left: usize,
}

/// A supertype or subtype of a type, or a member that another overrides or is overridden by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relative {
    pub target: Target,
    /// 1 for a direct base or subtype.
    pub distance: u32,
}

#[derive(Debug, Default)]
pub struct Ancestry {
    /// Nearest first.
    pub relatives: Vec<Relative>,
    /// The bases that are not in the repository, as written. A member may override one of theirs.
    pub outside: Vec<String>,
}
