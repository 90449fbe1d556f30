//! The symbols of a file as its reader sees them.

use rustc_hash::FxHashSet;

use super::{Facts, Flags, FrameKind, Symbol, SymbolId, SymbolKind};

impl Facts {
    /// Whether it is declared inside a function, where no other code can name it.
    pub fn is_local(&self, id: SymbolId) -> bool {
        self.ancestors(id)
            .any(|(_, around)| around.kind.is_callable() || around.kind == SymbolKind::Property)
    }

    /// Whether a function's own helper is put in an object under its name, as in `return { save }`,
    /// so that other code can name it after all.
    pub fn is_handed_out(&self, id: SymbolId) -> bool {
        let symbol = self.symbol(id);
        let mut aliases = self.imports_named(symbol.name);
        aliases.any(|alias| {
            let frame = self.frame(alias.frame);
            frame.kind == FrameKind::Members
                && frame.owner.some().is_some_and(|literal| {
                    self.ancestors(literal).any(|(around, _)| around == symbol.parent)
                })
        })
    }

    /// Whether it is bound among the members of a type.
    pub fn is_member(&self, id: SymbolId) -> bool {
        let frame = self.symbol(id).frame.some();
        frame.is_some_and(|frame| self.frame(frame).kind == FrameKind::Members)
    }

    /// Whether only the function around it can use it.
    pub fn is_confined(&self, id: SymbolId) -> bool {
        self.is_local(id) && !self.is_handed_out(id)
    }

    /// In the order of the source: the listed symbols, and the extensions that are more than a wrapper
    /// around one member.
    pub fn structure(&self) -> Vec<(SymbolId, &Symbol)> {
        let span = |symbol: &Symbol| (symbol.start_line, symbol.end_line);
        let wraps = |(_, child): (SymbolId, &Symbol)| {
            child
                .parent
                .some()
                .filter(|&parent| child.is_listed() && span(self.symbol(parent)) == span(child))
        };
        let wrappers: FxHashSet<_> = self.symbols().filter_map(wraps).collect();
        let shown = |id, symbol: &Symbol| {
            symbol.is_listed() || !(symbol.is(Flags::HIDDEN) || wrappers.contains(&id))
        };
        let mut symbols: Vec<_> =
            self.symbols().filter(|&(id, symbol)| shown(id, symbol)).collect();
        symbols.sort_by_key(|&(id, symbol)| (symbol.start_line, id));
        symbols
    }

    /// By line, the innermost definition around it, with its comment. A field on one line does not count.
    pub fn enclosing_by_line(&self) -> Vec<SymbolId> {
        let mut around = vec![SymbolId::NONE; self.line_count() as usize + 1];
        for (id, symbol) in self.structure() {
            let is_short_member = || {
                symbol.start_line == symbol.end_line
                    && self.ancestors(id).any(|(_, outer)| outer.kind != SymbolKind::Module)
            };
            if !(symbol.is(Flags::ASSIGNED)
                || symbol.kind.is_data() && (self.is_local(id) || is_short_member()))
            {
                let end = symbol.end_line.index().min(around.len() - 1);
                around
                    .get_mut(symbol.comment_line.index()..=end)
                    .into_iter()
                    .for_each(|lines| lines.fill(id));
            }
        }
        around
    }
}
