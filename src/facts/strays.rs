//! Stray words: what a file spells without it being a reference, as in a string or a template.
//!
//! Only a short hash of each is kept, with its line. So a block holds no text of a string, and a
//! reader must look at the line before it believes a match.

use std::ops::Range;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::*;

record! {
    /// 24 bits of a hash, as four ASCII characters so that an index can post it like any name.
    #[derive(Debug, PartialOrd, Ord)]
    #[repr(transparent)]
    pub struct StrayKey([u8; 4]);
}

record! {
    #[derive(Debug, PartialOrd, Ord)]
    #[repr(C)]
    pub struct Stray {
        pub key: StrayKey,
        pub line: Number,
    }
}

/// Code that reaches symbols without spelling their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    /// Looks up a member of its own object by a computed name.
    OwnMembers,
    /// Looks up a member of some other object by a computed name.
    AnyMembers,
    /// Looks up a top-level name of its own file by a computed name.
    TopLevel,
    /// Puts a name together, and can reach no name that does not fit the pieces.
    BuiltNames,
    /// Reads or fills all the fields of an object, private ones too.
    Fields,
    /// Lists the subtypes of a type.
    Subtypes,
    /// Loads files by a pattern or a computed path.
    Files,
    /// Loads the files of its own folder.
    Siblings,
    /// Loads those of the folders below it too.
    Descendants,
    /// Uses a module as a whole.
    Modules,
    /// Looks up a type by a computed name.
    Types,
    /// Numbers the constants that follow by their order.
    Numbering,
}

impl StrayKey {
    pub fn of(word: &str) -> Self {
        let hash = xxh3_64(word.as_bytes());
        Self([0, 6, 12, 18].map(|shift| b'0' + (hash >> shift) as u8 % 64))
    }

    /// For a module that is handed around as a value, by the first word of its file's name.
    pub fn of_module_value(word: &str) -> Self {
        Self::of(&format!("={word}"))
    }

    /// For a path that a file imports, by the first word of its last segment.
    pub fn of_imported(path: &str) -> Self {
        let last = path.rsplit('/').next().unwrap_or(path);
        Self::of(&format!("/{}", last.split('.').find(|it| !it.is_empty()).unwrap_or(last)))
    }

    /// No hash starts with `#`, so such a key needs no second look.
    pub fn of_sign(sign: Sign) -> Self {
        Self([b'#', b'#', b'#', b'0' + sign as u8])
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or("")
    }
}

/// The parts of a source file in which a name is no reference. All ranges are bytes of its text.
#[derive(Default)]
pub struct Quoted {
    /// Strings, symbols, the bodies of macros, and what the parser could not read. They may nest.
    pub texts: Vec<Range<usize>>,
    /// The code that is interpolated into those.
    pub holes: Vec<Range<usize>>,
}

impl Quoted {
    /// The questions below need that.
    pub fn sort(&mut self) {
        self.texts.sort_by_key(|range| range.start);
        self.holes.sort_unstable_by_key(|range| range.start);
    }

    pub fn holds(&self, offset: usize) -> bool {
        innermost(&self.texts, offset) > innermost(&self.holes, offset)
    }

    /// A string may in turn stand in a hole.
    pub fn is_interpolated(&self, offset: usize) -> bool {
        innermost(&self.holes, offset) > innermost(&self.texts, offset)
    }
}

/// The start of the last range that starts before `offset`, if it reaches that far.
fn innermost(ranges: &[Range<usize>], offset: usize) -> Option<usize> {
    let last = ranges[..ranges.partition_point(|range| range.start <= offset)].last();
    last.filter(|range| range.contains(&offset)).map(|range| range.start)
}

impl Facts {
    /// The lines that may have this stray word, in order.
    pub fn stray_lines(&self, key: StrayKey) -> impl Iterator<Item = u32> {
        let rest = &self.strays[self.strays.partition_point(|stray| stray.key < key)..];
        rest.iter().take_while(move |stray| stray.key == key).map(|stray| stray.line.get())
    }

    pub(super) fn stray_keys(&self) -> impl Iterator<Item = &str> {
        self.strays.chunk_by(|a, b| a.key == b.key).map(|same| same[0].key.as_str())
    }
}

/// Whether a member of this name, as `__dict__`, may hold all the others.
pub fn opens_all_members(name: &str) -> bool {
    name.starts_with("__") && name.contains("dict")
}

impl Builder {
    pub fn stray(&mut self, key: StrayKey, line: u32) {
        self.strays.push(Stray { key, line: Number::new(line) });
    }

    /// Where the references and the names of the definitions stand, sorted.
    pub fn known_positions(&self) -> Vec<(u32, u32)> {
        let references = self.references.iter().filter(|reference| reference.name != NameId::NONE);
        let definitions = self.symbols.iter().filter(|symbol| !symbol.is_named_by_string());

        let mut known: Vec<_> =
            references.map(|reference| (reference.line, reference.column)).collect();
        known.extend(definitions.map(|symbol| (symbol.name_line.get(), symbol.name_column.get())));
        known.sort_unstable();
        known
    }

    /// The texts by which the file names the modules that it imports.
    pub fn specifiers(&self) -> FxHashSet<&str> {
        self.exprs.iter().filter_map(|&expr| self.specifier(expr)).collect()
    }

    fn specifier(&self, expr: Expr) -> Option<&str> {
        if let Expr::Module { specifier } = expr { Some(self.text(specifier)) } else { None }
    }

    /// Notes each place where something imported, which may be a module, is used other than to name a member of it.
    ///
    /// `is_indexed` tells whether a bracket follows the name at a line and a column.
    pub fn note_module_values(&mut self, is_indexed: impl Fn(u32, u32) -> bool) {
        let receiver = |expr: &Expr| match *expr {
            Expr::Member { of, name, .. } if !opens_all_members(self.text(name)) => Some(of),
            _ => None,
        };
        let receivers: FxHashSet<_> = self.exprs.iter().filter_map(receiver).collect();
        let imports: rustc_hash::FxHashMap<_, _> =
            self.imports.iter().map(|it| (it.name, it.target)).collect();

        let mut found = Vec::new();
        for reference in self
            .references
            .iter()
            .filter(|it| it.role == Role::Read && !receivers.contains(&it.expr))
        {
            let meant = match (self.expr(reference.expr), self.root_name(reference.expr)) {
                (_, root) if root.is_none_or(|root| !imports.contains_key(&root)) => continue,
                (Expr::Name { name, .. }, _) => imports[&name],
                _ => reference.expr,
            };

            if self.specifier(self.expr(meant)).is_some()
                || is_indexed(reference.line, reference.column)
            {
                found.push((StrayKey::of_sign(Sign::Modules), reference.line));
            }

            // The pieces are those of `./moves.js` or of `game.moves`, and only the language knows which.
            let name = self
                .specifier(self.expr(meant))
                .map(|path| path.rsplit('/').next().unwrap_or(path));
            let name = name
                .or(Some(self.last_name(meant))
                    .filter(|name| !name.starts_with(char::is_uppercase)));
            let pieces = name.into_iter().flat_map(|name| name.split('.'));
            found.extend(pieces.map(|piece| (StrayKey::of_module_value(piece), reference.line)));
        }
        found.into_iter().for_each(|(key, line)| self.stray(key, line));
    }

    /// `a` for `a.b.c`.
    fn root_name(&self, mut id: ExprId) -> Option<NameId> {
        loop {
            match self.expr(id) {
                Expr::Member { of, .. } => id = of,
                Expr::Name { name, .. } => return Some(name),
                _ => return None,
            }
        }
    }
}
