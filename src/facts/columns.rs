//! The columns that a name takes up in the source, so that an edit can replace it.
//!
//! Most names are written as they are stored, and end where their length says. A block holds the
//! written length of the others only. It is 0 where the source does not spell the name at all, as
//! for a route, or for the method that `a + b` calls.

use std::ops::Range;

use super::*;

record! {
    /// A symbol whose name is written with another length than it is stored.
    #[repr(C)]
    pub struct WrittenName {
        pub(super) symbol: SymbolId,
        pub(super) len: Number,
    }
}

impl Facts {
    /// Where a symbol's name is written on its `name_line`. Empty if it is not written there.
    pub fn name_columns(&self, id: SymbolId) -> Range<u32> {
        let symbol = self.symbol(id);
        let found = self.written_names.binary_search_by_key(&id, |written| written.symbol);

        let written_len = match found {
            _ if symbol.is(Flags::HIDDEN) => Some(0),
            Ok(index) => Some(self.written_names[index].len.get()),
            Err(_) => None,
        };
        self.columns(symbol.name_column.get(), symbol.name, written_len)
    }

    /// Where a reference's name is written on its line. Empty if it is not written there.
    pub fn reference_columns(&self, reference: &Reference) -> Range<u32> {
        self.columns(reference.column, reference.name, reference.written_len)
    }

    fn columns(&self, start: u32, name: NameId, written_len: Option<u32>) -> Range<u32> {
        start..start.saturating_add(written_len.unwrap_or_else(|| self.name(name).len() as u32))
    }
}

impl Builder {
    /// Says how the reference that `expr` was built for is written, where the text alone misleads.
    pub fn set_written(&mut self, expr: ExprId, written: &str) {
        if let Some(reference) = self.reference_of(expr) {
            reference.written_len = Some(written.len() as u32);
        }
    }

    /// Measures each name in the source that was just read, so that no extractor can forget one.
    pub fn measure_names(&mut self, source: &str) {
        if self.symbols.is_empty() && self.references.is_empty() {
            return;
        }
        let ends = memchr::memchr_iter(b'\n', source.as_bytes()).chain([source.len()]);
        let lines =
            ends.scan(0, |start, end| Some(&source[std::mem::replace(start, end + 1)..end]));
        let lines: Vec<_> = lines.collect();
        let measure = |name: NameId, line: u32, column: u32| {
            let line = lines.get((line as usize).wrapping_sub(1))?;
            Some(written_len(line.get(column as usize..)?, self.names.text(name))? as u32)
        };

        for reference in self.references.iter_mut().filter(|it| it.written_len.is_none()) {
            let len = measure(reference.name, reference.line, reference.column);
            reference.written_len = Some(len.unwrap_or(0));
        }

        for (index, symbol) in self.symbols.iter().enumerate() {
            if !symbol.is(Flags::HIDDEN) {
                let len = measure(symbol.name, symbol.name_line.get(), symbol.name_column.get());
                let len = Number::new(len.unwrap_or(0));
                self.written_names.push(WrittenName { symbol: index.into(), len });
            }
        }
    }
}

impl FileFacts {
    /// Drops the lengths that the table of names implies. That table has the last word, since it
    /// may hold a mask in the place of a name.
    pub(super) fn drop_implied_lengths(&mut self, references: &mut [Reference]) {
        let end_of = |index: usize| self.name_ends.get(index).map_or(0, |end| end.get());
        let stored_len = |name: NameId| end_of(name.index()) - end_of(name.index().wrapping_sub(1));

        for reference in references {
            let implied = stored_len(reference.name);
            reference.written_len = reference.written_len.filter(|&len| len != implied);
        }
        self.written_names.retain(|written| {
            written.len.get() != stored_len(self.symbols[written.symbol.index()].name)
        });
    }
}

/// How many bytes at the start of `text` are a way to write `name`.
fn written_len(text: &str, name: &str) -> Option<usize> {
    if let Some(rest) = text.strip_prefix(name)
        && !splits_word(name, rest)
    {
        return Some(name.len());
    }

    // Quotes and escapes that the name starts with belong to it: `"total"`, `@class`.
    match text.chars().next()? {
        quote @ ('"' | '\'' | '`') => {
            let len = respelled_len(&text[1..], name)?;
            text[1 + len..].starts_with(quote).then_some(len + 2)
        }
        '@' => Some(1 + respelled_len(&text[1..], name)?),
        // An extractor may add marks, as to `Cart` for `~Cart` and to `total` for `total=`.
        _ => respelled_len(text, name)
            .or_else(|| respelled_len(text, name.trim_matches(|letter| !is_in_word(letter)))),
    }
}

/// The same, where only the case and the gaps differ: `my-button` for `MyButton`, `operator +` for
/// `operator+`.
fn respelled_len(text: &str, name: &str) -> Option<usize> {
    let mut rest = text;
    for (offset, wanted) in name.char_indices() {
        let is_gap = |letter| letter != wanted && matches!(letter, ' ' | '\t' | '-' | '_');
        if offset > 0 {
            rest = rest.trim_start_matches(is_gap);
        }
        rest = rest.strip_prefix(|letter: char| letter.eq_ignore_ascii_case(&wanted))?;
    }
    (!splits_word(name, rest)).then_some(text.len() - rest.len())
}

fn splits_word(before: &str, after: &str) -> bool {
    after.starts_with(is_in_word) && before.ends_with(is_in_word)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
