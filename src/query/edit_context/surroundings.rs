//! The rest of the edited file without its bodies: a skeleton, and the other signatures.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::answer::{CONTEXT_WIDTH, Line};
use crate::facts::{Facts, Flags, FrameKind, Symbol, SymbolId, SymbolKind};
use crate::query::support::listing::Listing;
use crate::query::support::source::Source;

/// A longer value or header is given by its first line.
const SHORT_DECLARATION_LINES: u32 = 3;
/// A file with more declarations than this has only the nearest given. `outline` has them all.
const MOST_DECLARATIONS: usize = 120;

/// The lists are in the order of their use to the edit, most useful first.
#[derive(Serialize)]
pub(super) struct Surroundings {
    /// Lines of imports, headers of types, fields and constants.
    pub skeleton: Vec<Line>,
    pub signatures: Vec<Listing>,
    /// The members of the types that are neither around the symbol nor bases of those. The text only names them.
    pub other_members: Vec<Listing>,
    /// How many declarations are in no list.
    pub declarations_left: usize,
}

impl Surroundings {
    pub fn new(
        path: &str,
        facts: &Facts,
        source: &Source,
        id: SymbolId,
        body: &[RangeInclusive<u32>],
    ) -> Self {
        let in_body = |line: u32| body.iter().any(|span| span.contains(&line));
        let around: Vec<_> = facts.ancestors(id).collect();
        let encloses = |other: SymbolId| around.iter().any(|&(outer, _)| outer == other);
        // Names are compared, so that a type and its extensions count as one owner.
        let own = || around.iter().map(|&(_, outer)| outer).chain([facts.symbol(id)]);
        let bases = own()
            .flat_map(|owner| facts.list(owner.bases))
            .filter_map(|&base| facts.last_name(base));
        let owners: Vec<_> = own().map(|owner| facts.name(owner.name)).chain(bases).collect();
        let is_near = |symbol: &Symbol| {
            symbol
                .parent
                .some()
                .is_none_or(|parent| owners.contains(&facts.name(facts.symbol(parent).name)))
        };
        let is_in_other_body = |other| {
            facts.ancestors(other).any(|(outer, symbol)| has_body(symbol) && !encloses(outer))
        };
        let line = facts.symbol(id).start_line.get();

        let mut others = facts.structure();
        others.retain(|&(other, symbol)| {
            !in_body(symbol.name_line.get()) && !is_in_other_body(other)
        });
        others.sort_by_key(|&(other, symbol)| {
            (!encloses(other), !is_near(symbol), symbol.start_line.get().abs_diff(line))
        });
        let declarations_left = others.len().saturating_sub(MOST_DECLARATIONS);
        others.truncate(MOST_DECLARATIONS);

        let mut this = Self {
            skeleton: Vec::new(),
            signatures: Vec::new(),
            other_members: Vec::new(),
            declarations_left,
        };
        let mut taken = FxHashSet::default();
        let mut add = |skeleton: &mut Vec<Line>, span| {
            skeleton.extend(
                source
                    .lines(span, CONTEXT_WIDTH)
                    .filter(|line| !in_body(line.line) && taken.insert(line.line)),
            );
        };
        let (enclosing, rest) =
            others.split_at(others.partition_point(|&(other, _)| encloses(other)));
        let headers = enclosing
            .iter()
            .map(|(_, symbol)| symbol.name_line.get()..=symbol.signature_end_line.get());
        let lines = body.iter().flat_map(|span| source.lines(span.clone(), usize::MAX));
        let text: String = lines.map(|line| line.text + "\n").collect();
        headers
            .chain(import_spans(facts, source, id, &text))
            .for_each(|span| add(&mut this.skeleton, span));
        for &(other, symbol) in rest {
            if !is_near(symbol) {
                this.other_members.push(Listing::new(path, facts, other));
            } else if has_body(symbol) {
                this.signatures.push(Listing::signed(path, facts, other, source));
            } else {
                add(&mut this.skeleton, declaration_span(symbol));
            }
        }
        this
    }
}

fn has_body(symbol: &Symbol) -> bool {
    symbol.kind.is_callable() || matches!(symbol.kind, SymbolKind::Property | SymbolKind::Macro)
}

fn declaration_span(symbol: &Symbol) -> RangeInclusive<u32> {
    let first = symbol.name_line.get();
    let last =
        if symbol.kind.is_data() { symbol.end_line } else { symbol.signature_end_line }.get();
    let is_short = last < first + SHORT_DECLARATION_LINES && !symbol.is(Flags::ASSIGNED);
    first..=if is_short { last } else { first }
}

/// The lines of the imports that the symbol's text may use, in the order of the source.
fn import_spans(
    facts: &Facts,
    source: &Source,
    id: SymbolId,
    body: &str,
) -> Vec<RangeInclusive<u32>> {
    let frames: Vec<_> =
        facts.frame_chain(facts.symbol(id).frame).map(|(frame, _)| frame).collect();
    let in_force = facts.imports().iter().filter(|import| match facts.frame(import.frame).kind {
        FrameKind::File => true,
        FrameKind::Exports => false,
        _ => frames.contains(&import.frame),
    });
    let used: FxHashSet<_> = words(body).collect();

    // Of a statement that lists many names, only the ends and the lines of the used ones matter.
    let mut lines = BTreeSet::new();
    for import in in_force {
        let (name, first, last) =
            (facts.name(import.name), import.start_line.get(), import.end_line.get());
        if name.is_empty() || used.contains(name) {
            let statement = source.lines(first..=last, CONTEXT_WIDTH);
            let naming = statement.filter(|line| words(&line.text).any(|word| word == name));
            lines.extend(naming.map(|line| line.line).chain([first, last]));
        }
    }
    lines.into_iter().map(|line| line..=line).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .chain(text.split(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter)))
}
