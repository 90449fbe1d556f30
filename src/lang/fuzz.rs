//! Fuzzes the extractors, and the resolver over what they or a stranger made.

use super::{Dialect, reader, readers, text};
use crate::facts::{Facts, Posting};
use crate::resolve::{self, FileId, Files, Reach, Rules, Target};

/// Each backward search resolves the file's sites again.
const SYMBOLS_SEARCHED: usize = 4;

/// The first byte picks the dialect, and its highest bit adds the readers that facts do not need.
pub fn source(input: &[u8]) {
    let Some((&first, source)) = input.split_first() else { return };
    let dialect = Dialect::BuiltIn((first & 0x7f) % readers().count() as u8);
    resolve_all(Facts::open(&dialect.extract(source)).expect("a new block is sound"));
    if let Some(decoded) = text::decode(source).filter(|_| first >= 0x80) {
        dialect.moves(&decoded.text);
        dialect.passages(
            &decoded.text,
            &[0, decoded.text.floor_char_boundary(decoded.text.len() / 2)],
        );
    }
}

/// Asks each kind of question about a repository of this one file.
pub fn resolve_all(facts: &Facts) {
    let (file, files) =
        (FileId(0), OneFile { path: reader(facts.dialect()).patterns[0].replace('*', "a"), facts });
    resolve::links(&files, file, |_| true);
    resolve::routes(&files, &resolve::files_with_routes(&files));
    for (index, (symbol, _)) in facts.symbols().filter(|(_, symbol)| symbol.is_listed()).enumerate()
    {
        let target = Target { file, symbol };
        facts.qualified_name(symbol);
        resolve::ancestors(&files, target);
        if index < SYMBOLS_SEARCHED {
            resolve::descendants(&files, target);
            resolve::uses(&files, target, Reach::All);
        }
    }
}

struct OneFile<'f> {
    path: String,
    facts: &'f Facts,
}

impl Files for OneFile<'_> {
    fn path(&self, _: FileId) -> &str {
        &self.path
    }

    fn facts(&self, _: FileId) -> Option<&Facts> {
        Some(self.facts)
    }

    fn rules(&self, facts: &Facts) -> &'static dyn Rules {
        reader(facts.dialect()).rules
    }

    fn find(&self, path: &str) -> Option<FileId> {
        (path == self.path).then_some(FileId(0))
    }

    fn under(&self, directory: &str) -> Vec<FileId> {
        Vec::from_iter(directory.is_empty().then_some(FileId(0)))
    }

    fn has_directory(&self, directory: &str) -> bool {
        directory.is_empty()
    }

    fn posted(&self, posting: Posting, name: &str) -> Vec<FileId> {
        Vec::from_iter(self.facts.is_posted(posting, name).then_some(FileId(0)))
    }
}
