//! The language-neutral description of one file: symbols, scopes, imports and references.
//!
//! Invariant: facts depend only on a file's bytes, its dialect and the extractor's version, never
//! on its folder or on another file. That is why a blob id can key them across branches and renames.
//!
//! A block may come from a teammate. [`Facts::open`] checks its shape and that parents precede
//! their children, and every accessor answers an id that is out of range with a blank.

mod builder;
mod columns;
mod compact;
mod expr;
mod flags;
mod ids;
mod inspection;
mod locals;
mod moves;
mod operator;
mod reference;
mod registration;
mod secrecy;
mod spelling;
mod strays;
mod structure;
mod symbol;

use std::ops::Range;

pub use builder::{Builder, Extent, Passage, Position};
use columns::WrittenName;
pub use expr::{Expr, Space};
pub use flags::Flags;
use ids::record;
pub use ids::{ExprId, FrameId, ListId, NameId, Number, Run, SymbolId};
pub use inspection::{Abbreviation, Inspection, KEY, SELECTOR, Shorthand, is_of_inspection};
pub use locals::{Hoisting, Outcome};
pub use moves::{Argument, Destination, Move, Term};
pub use operator::{Calculation, OperatorId};
pub use reference::{Reference, References, Role};
pub use registration::{Registration, RegistrationKind, Span};
use strays::Stray;
pub use strays::{Quoted, Sign, StrayKey, opens_all_members};
pub use symbol::{Frame, FrameKind, Import, Parameter, Symbol, SymbolKind, Visibility};

/// The layout of a block. It is only ever read in its archived form, [`Facts`].
#[derive(rkyv::Archive, rkyv::Serialize)]
#[rkyv(archived = Facts)]
pub struct FileFacts {
    dialect: u8,
    line_count: Number,
    /// All names, sorted and joined. The first is empty.
    name_text: String,
    name_ends: Vec<Number>,
    /// For each name, a bit for each [`Posting`] under which the file is found by it.
    name_postings: Vec<u8>,
    symbols: Vec<Symbol>,
    /// Sorted by name, then by id.
    symbols_by_name: Vec<SymbolId>,
    /// Sorted by symbol.
    written_names: Vec<WrittenName>,
    parameters: Vec<Parameter>,
    frames: Vec<Frame>,
    /// Sorted by name, then in the order of the source.
    imports: Vec<Import>,
    exprs: Vec<Expr>,
    /// Each list is its length followed by its items.
    lists: Vec<ExprId>,
    references: Vec<u8>,
    registrations: Vec<Registration>,
    /// Sorted.
    strays: Vec<Stray>,
    settings: Vec<Setting>,
    problems: Vec<Problem>,
}

/// The ways in which a name leads to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Posting {
    /// The file has a listed symbol of that name.
    Defines,
    /// The file has a reference spelled that way.
    Mentions,
    /// The language filed it under that key: a namespace, an extended type, a base.
    Key,
    /// The file has a stray word with that [`StrayKey`].
    Strays,
}

impl Posting {
    pub const ALL: [Self; 4] = [Self::Defines, Self::Mentions, Self::Key, Self::Strays];

    fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// The keys that mean the same in every language.
pub mod keys {
    /// Files that start a program.
    pub const PROGRAM: &str = "program";

    /// Files with a request or a message, which no name leads back to.
    pub const SENDS: &str = "sends";

    /// Files with a symbol that is [generated](super::Flags::GENERATED).
    pub const GENERATES: &str = "generates";

    /// Those in which one has this name.
    pub fn generated(name: &str) -> String {
        format!("generated:{name}")
    }

    /// Files whose routes are pages, to which a browser goes and which no client of an API asks for.
    pub const PAGES: &str = "pages";

    /// Files that say that a tool wrote them.
    pub const MACHINE_WRITTEN: &str = "machine written";

    /// Files with a handler of this text, or of a type that is spelled so.
    pub fn handles(message: &str) -> String {
        format!("handles:{message}")
    }

    /// A setting of a manifest: an object that exists before any code runs, as `Name=path`.
    pub const AUTOLOAD: &str = "autoload";

    /// Files that may have a function of this [`shape_hash`](super::Symbol::shape_hash). A hash does not compress, so
    /// the key holds only enough of it to leave few files.
    pub fn shape(hash: u32) -> String {
        format!("shape:{:03x}", hash >> 20)
    }

    /// Files that bind `name` to another name by an import or an export.
    pub fn renames(name: &str) -> String {
        format!("as:{name}")
    }

    /// Files with a variable or an alias whose value is spelled `name`.
    pub fn stands_for(name: &str) -> String {
        format!("is:{name}")
    }

    /// Files with a type or an extension that lists a base spelled `name`.
    pub fn inherits(name: &str) -> String {
        format!("base:{name}")
    }

    /// Files with an extension of a type spelled `name`.
    pub fn extends(name: &str) -> String {
        format!("ext:{name}")
    }
}

record! {
    /// Something that a manifest, or a directive in a source file, declares.
    #[repr(C)]
    pub struct Setting {
        key: NameId,
        value: NameId,
    }
}

record! {
    /// Something that left the facts incomplete.
    #[derive(Debug)]
    #[repr(C)]
    pub struct Problem {
        pub kind: ProblemKind,
        /// From 1, or 0 where it concerns the whole file.
        pub line: Number,
    }
}

record! {
    #[derive(Debug, PartialOrd, Ord)]
    #[repr(u8)]
    pub enum ProblemKind {
        Syntax,
        TooDeep,
        Encoding,
        Manifest,
        Binary,
        TooLarge,
        TooComplex,
    }
}

impl ProblemKind {
    /// Whether the file has no facts at all because of it.
    pub fn skips_file(self) -> bool {
        matches!(self, Self::Binary | Self::TooLarge | Self::TooComplex)
    }

    /// A phrase that follows the file's path.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Syntax => "did not parse cleanly",
            Self::TooDeep => "nests too deeply, so its innermost code is left out",
            Self::Encoding => "is not UTF-8, so its encoding is told from its bytes",
            Self::Manifest => "is a broken manifest, so imports are resolved without it",
            Self::Binary => "is binary",
            Self::TooLarge => "is over the size limit",
            Self::TooComplex => "takes the parser too many steps",
        }
    }
}

pub struct Table {
    pub addresses: Range<usize>,
    pub width: usize,
    /// Whether a record tends to differ little from the one before it, as lines and positions do.
    pub is_gradual: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("the stored facts are damaged")]
pub struct Damaged;

impl Facts {
    /// Checks a block that [`Builder::finish`] wrote, and reads it in place.
    pub fn open(block: &[u8]) -> Result<&Self, Damaged> {
        let facts = rkyv::access::<Self, rkyv::rancor::Failure>(block).map_err(|_| Damaged)?;
        let symbols_nest = facts
            .symbols()
            .all(|(id, symbol)| symbol.parent.some().is_none_or(|parent| parent < id));
        let frames_nest =
            facts.frames().all(|(id, frame)| frame.parent.some().is_none_or(|parent| parent < id));
        if symbols_nest && frames_nest { Ok(facts) } else { Err(Damaged) }
    }

    /// Where the records lie, for a store that wants to compress them.
    pub fn tables(&self) -> [Table; 9] {
        fn table<T>(records: &[T], is_gradual: bool) -> Table {
            let Range { start, end } = records.as_ptr_range();
            Table { addresses: start.addr()..end.addr(), width: size_of::<T>(), is_gradual }
        }
        [
            table(&self.name_ends, true),
            table(&self.symbols, true),
            table(&self.symbols_by_name, true),
            table(&self.parameters, true),
            table(&self.frames, true),
            table(&self.imports, true),
            table(&self.exprs, false),
            table(&self.lists, false),
            table(&self.strays, true),
        ]
    }

    /// The number under which `lang` registers the file's dialect.
    pub fn dialect(&self) -> u8 {
        self.dialect
    }

    pub fn line_count(&self) -> u32 {
        self.line_count.get()
    }

    pub fn name(&self, id: NameId) -> &str {
        let end_of = |index: usize| self.name_ends.get(index).map_or(0, |end| end.index());
        self.name_text.get(end_of(id.index().wrapping_sub(1))..end_of(id.index())).unwrap_or("")
    }

    pub fn find_name(&self, name: &str) -> Option<NameId> {
        let (mut low, mut high) = (0, self.name_ends.len());
        while low < high {
            let middle = usize::midpoint(low, high);
            match self.name(middle.into()).cmp(name) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle.into()),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }

    /// The names under which an index lists this file, sorted.
    pub fn posted(&self, posting: Posting) -> impl Iterator<Item = &str> {
        let names = self.name_postings.iter().enumerate();
        let names = names
            .filter(move |(_, bits)| *bits & posting.bit() != 0)
            .map(|(index, _)| self.name(index.into()));
        names.chain((posting == Posting::Strays).then(|| self.stray_keys()).into_iter().flatten())
    }

    pub fn is_posted(&self, posting: Posting, name: &str) -> bool {
        let bits = self.find_name(name).and_then(|id| self.name_postings.get(id.index()));
        bits.is_some_and(|bits| bits & posting.bit() != 0)
    }

    pub fn starts_program(&self) -> bool {
        self.is_posted(Posting::Key, keys::PROGRAM)
    }

    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        self.symbols.get(id.index()).unwrap_or(&Symbol::BLANK)
    }

    /// Every symbol, hidden ones included. See [`Symbol::is_listed`].
    pub fn symbols(&self) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        self.symbols.iter().enumerate().map(|(index, symbol)| (index.into(), symbol))
    }

    pub fn symbols_named(&self, name: NameId) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        let first = self.symbols_by_name.partition_point(|&id| self.symbol(id).name < name);
        let rest = self.symbols_by_name[first..].iter().map(|&id| (id, self.symbol(id)));
        rest.take_while(move |(_, symbol)| symbol.name == name)
    }

    /// The symbols around `id`, innermost first.
    pub fn ancestors(&self, id: SymbolId) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        std::iter::successors(self.symbol(id).parent.some(), |&id| self.symbol(id).parent.some())
            .map(|id| (id, self.symbol(id)))
    }

    /// The name behind those of the symbols around it, joined by dots: `Cart.total`.
    pub fn qualified_name(&self, id: SymbolId) -> String {
        let named = self.ancestors(id).filter(|(_, symbol)| !symbol.is(Flags::HIDDEN));
        let mut names: Vec<_> = named.map(|(_, symbol)| self.name(symbol.name)).collect();
        names.reverse();
        names.push(self.name(self.symbol(id).name));
        names.join(".")
    }

    /// The qualified name of the symbol in which a reference lies.
    pub fn name_around(&self, reference: &Reference) -> Option<String> {
        reference.within.some().map(|id| self.qualified_name(id))
    }

    pub fn parameters(&self, symbol: &Symbol) -> &[Parameter] {
        self.parameters.get(symbol.parameters.range()).unwrap_or(&[])
    }

    pub fn type_parameters(&self, symbol: &Symbol) -> impl Iterator<Item = SymbolId> + use<> {
        let range = symbol.type_parameters.range();
        (range.start..range.end.min(self.symbols.len())).map(SymbolId::from)
    }

    pub fn frame(&self, id: FrameId) -> &Frame {
        const BLANK: Frame =
            Frame { kind: FrameKind::Block, parent: FrameId::NONE, owner: SymbolId::NONE };
        self.frames.get(id.index()).unwrap_or(&BLANK)
    }

    pub fn frames(&self) -> impl Iterator<Item = (FrameId, &Frame)> {
        self.frames.iter().enumerate().map(|(index, frame)| (index.into(), frame))
    }

    /// `id` and the scopes around it, innermost first.
    pub fn frame_chain(&self, id: FrameId) -> impl Iterator<Item = (FrameId, &Frame)> {
        std::iter::successors(id.some(), |&id| self.frame(id).parent.some())
            .map(|id| (id, self.frame(id)))
    }

    pub fn imports(&self) -> &[Import] {
        &self.imports
    }

    /// The imports that bind `name`; with [`NameId::NONE`], the wildcards.
    pub fn imports_named(&self, name: NameId) -> impl DoubleEndedIterator<Item = &Import> {
        let rest = &self.imports[self.imports.partition_point(|import| import.name < name)..];
        rest[..rest.partition_point(|import| import.name == name)].iter()
    }

    pub fn expr(&self, id: ExprId) -> Expr {
        self.exprs.get(id.index()).copied().unwrap_or(Expr::Unknown)
    }

    pub fn list(&self, id: ListId) -> &[ExprId] {
        list_at(&self.lists, id)
    }

    /// The last name that an expression spells: `c` for `a.b.c<T>(x)`.
    pub fn last_name(&self, id: ExprId) -> Option<&str> {
        last_name(&self.exprs, id).map(|name| self.name(name))
    }

    pub fn references(&self) -> References<'_> {
        References::new(&self.references)
    }

    /// Every setting as a key and a value, in the order of the source.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.settings.iter().map(|setting| (self.name(setting.key), self.name(setting.value)))
    }

    pub fn values_of(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        let key = self.find_name(key);
        self.settings
            .iter()
            .filter(move |setting| Some(setting.key) == key)
            .map(|setting| self.name(setting.value))
    }

    pub fn setting(&self, key: &str) -> Option<&str> {
        self.values_of(key).next()
    }

    /// Sorted by line.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// A chain of members from its end to its start: `a.b.c`, `a.b` and `a`.
    pub fn steps_back(&self, end: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(Some(end), |&step| match self.expr(step) {
            Expr::Member { of, .. } if of < step => Some(of),
            _ => None,
        })
    }
}

fn list_at(lists: &[ExprId], id: ListId) -> &[ExprId] {
    let len = lists.get(id.index()).map_or(0, |len| len.index());
    lists.get(id.index() + 1..id.index() + 1 + len).unwrap_or(&[])
}

fn last_name(exprs: &[Expr], mut id: ExprId) -> Option<NameId> {
    loop {
        let inner = match *exprs.get(id.index())? {
            Expr::Name { name, .. } | Expr::Member { name, .. } | Expr::Builtin(name) => {
                return Some(name);
            }
            Expr::Instance(inner)
            | Expr::Noted { value: inner, .. }
            | Expr::Apply { generic: inner, .. }
            | Expr::Call { callee: inner, .. }
            | Expr::Construct { class: inner, .. } => inner,
            _ => return None,
        };
        // Operands precede what is built from them, unless the block is damaged.
        id = Some(inner).filter(|&inner| inner < id)?;
    }
}
