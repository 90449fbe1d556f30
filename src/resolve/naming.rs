//! What a language allows a symbol to be called, and what depends on that name besides its references.

use super::{Case, is_listed};
use crate::facts::{Symbol, SymbolKind};

/// One language's table. Lists are separated by spaces, and a `*` in a pattern stands for any text.
pub struct Naming {
    pub reserved: &'static str,
    /// Whether a member may be called by a reserved word.
    pub frees_members: bool,
    /// What a name may hold besides letters, digits and underscores.
    pub letters: &'static str,
    /// The marks that a name may start with. A new name keeps the old one's.
    pub sigils: &'static str,
    /// The marks that the name of a method may end with.
    pub endings: &'static str,
    /// Why the language would take the symbol for something else under the second name.
    pub misfit: fn(&Symbol, old: &str, new: &str) -> Option<&'static str>,
    /// How the name of the file that defines the symbol follows from its own, if it must.
    pub names_file: fn(&Symbol) -> Option<Case>,
    /// Whether the files of a package or a namespace share their outermost names.
    pub spans_files: bool,
    /// Whether one name may stand for a key and its value.
    pub has_shorthands: bool,
    /// Whether a value is of any interface or literal type whose members it has.
    pub is_structural: bool,
    /// Whether a test runner compiles the fenced code in comments.
    pub runs_examples: bool,
    /// Whether a word in a string or another file can mean the symbol, given the line before and after it.
    pub may_be_quoted: fn(&Symbol, before: &str, after: &str) -> bool,
    /// The same for code that no reference explains, given its kind and whether it is a member.
    pub may_stand: fn(SymbolKind, is_member: bool, before: &str, after: &str) -> bool,
    /// Patterns of the methods that the standard library calls on whatever object has them.
    pub protocols: &'static str,
    /// What code holds that reads or writes data by the names of public fields.
    pub serialisers: &'static str,
    /// Patterns of the decorators and annotations that work the same under any name.
    pub nameless_marks: &'static str,
    /// Patterns of the bases and annotations by which a name becomes that of a table, a column or a bean.
    pub stored_types: &'static str,
}

impl Naming {
    pub const PLAIN: Self = Self {
        reserved: "",
        frees_members: false,
        letters: "",
        sigils: "",
        endings: "",
        misfit: |_, _, _| None,
        names_file: |_| None,
        spans_files: true,
        has_shorthands: false,
        is_structural: false,
        runs_examples: false,
        may_be_quoted: |_, _, _| true,
        may_stand: |_, _, _, _| true,
        protocols: "",
        serialisers: "",
        nameless_marks: "",
        stored_types: "",
    };

    pub fn is_in_name(&self, letter: char) -> bool {
        letter.is_alphanumeric() || letter == '_' || self.letters.contains(letter)
    }

    pub fn sigil(&self, name: &str) -> &'static str {
        self.sigils.split_whitespace().find(|sigil| name.starts_with(sigil)).unwrap_or("")
    }

    /// A name without its marks, as a search for it finds it.
    pub fn word<'n>(&self, name: &'n str) -> &'n str {
        let bare = &name[self.sigil(name).len()..];
        bare.strip_suffix(|last| self.endings.contains(last)).unwrap_or(bare)
    }

    pub fn is_valid(&self, name: &str, kind: SymbolKind) -> bool {
        let word = self.word(name);
        word.chars().all(|letter| self.is_in_name(letter))
            && word.starts_with(|first: char| !first.is_numeric())
            && (name.ends_with(word) || !kind.is_data() && !kind.is_type())
    }

    pub fn is_reserved(&self, name: &str, is_member: bool) -> bool {
        !(is_member && self.frees_members) && is_listed(self.reserved, name)
    }
}
