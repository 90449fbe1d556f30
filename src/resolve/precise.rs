//! Lets what a compiler said of a reference win over what we made of it.

use super::*;
use crate::facts::{Reference, Role, SymbolKind};

impl<'a> Resolver<'a> {
    /// Ours stands where the compiler's definition is none of our symbols.
    pub(super) fn overruled(
        &self,
        file: &'a Source<'a>,
        reference: Reference,
        ours: Meaning,
    ) -> Meaning {
        let told = file
            .id
            .filter(|_| reference.role != Role::Implicit)
            .and_then(|id| self.files.precise(id, reference.line, reference.column));
        let def = match told {
            None => return ours,
            Some(Precise::Outside) => return Meaning::Outside,
            Some(Precise::At { file, line, column }) => self.defined_at(file, line, column),
        };
        // `new Cart()` names the type, although the compiler gives its constructor.
        let named = def.and_then(|def| {
            if def.kind() == SymbolKind::Constructor
                && def.name() != file.facts.name(reference.name)
            {
                def.parent()
            } else {
                Some(def)
            }
        });
        let Some(target) = named.and_then(|def| self.ask(|| self.representative(def))?.0.target())
        else {
            return ours;
        };
        let targets = match ours {
            // The other members of a union are as true, but the compiler has not vouched for their files.
            Meaning::Linked { ref targets, .. } if targets.contains(&target) => {
                if targets.iter().any(|other| other.file != target.file) {
                    return ours;
                }
                targets.clone()
            }
            _ => vec![target],
        };
        Meaning::Linked { targets, confidence: Confidence::Precise }
    }

    fn defined_at(&self, file: FileId, line: u32, column: u32) -> Option<Def<'a>> {
        let file = self.source(file)?;
        let mut symbols = file.facts.symbols().filter(|(_, symbol)| {
            symbol.name_line.get() == line && symbol.name_column.get() == column
        });
        symbols
            .find(|(_, symbol)| symbol.is_listed() && !symbol.is_named_by_string())
            .map(|(id, _)| file.def(id))
    }
}
