//! What is left of a file's facts where a scope shows only its signatures.

use rkyv::rancor::Failure;

use crate::facts::{Facts, Flags, FrameKind, Number, Symbol, SymbolId, SymbolKind};

/// A copy of a block in which nothing that lies in a body is listed, and no body is measured.
pub fn declarations(block: &[u8]) -> Option<Vec<u8>> {
    let (facts, mut copy) = (Facts::open(block).ok()?, block.to_vec());
    for (id, symbol) in facts.symbols() {
        let flags = symbol.flags | Flags::HIDDEN.when(is_in_body(facts, id, symbol));
        let record = rkyv::to_bytes::<Failure>(&Symbol {
            flags,
            shape_hash: Number::new(0),
            branches: 0,
            ..*symbol
        });
        let start = std::ptr::from_ref(symbol).addr() - block.as_ptr().addr();
        copy[start..start + size_of::<Symbol>()].copy_from_slice(&record.ok()?);
    }
    Facts::open(&copy).is_ok().then_some(copy)
}

/// The keys of a literal and the strings that name routes and events are values, not declarations.
fn is_in_body(facts: &Facts, id: SymbolId, symbol: &Symbol) -> bool {
    let is_value = |(_, outer): (SymbolId, &Symbol)| {
        outer.kind.is_data() || outer.is(Flags::HIDDEN) && outer.kind.is_nominal()
    };
    let is_in_block = |symbol: &Symbol| {
        symbol.frame.some().is_some()
            && facts.frame(symbol.frame).kind == FrameKind::Block
            && symbol.kind != SymbolKind::Extension
    };
    facts.is_local(id)
        || symbol.is(Flags::ASSIGNED) && symbol.parent.some().is_some()
        || symbol.is_named_by_string()
        || symbol.kind.is_data() && facts.ancestors(id).any(is_value)
        || is_in_block(symbol)
        || facts.ancestors(id).any(|(_, outer)| outer.is_listed() && is_in_block(outer))
}
