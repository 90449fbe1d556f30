//! Pairs the symbols of the edited files with what they become. Each file must define and bind what it did.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Edited, Family, Subject};
use crate::error::Result;
use crate::facts::{Facts, Flags, FrameId, FrameKind, ProblemKind, Symbol, SymbolId, SymbolKind};
use crate::index::Proposed;
use crate::resolve::{FileId, Files, Target};

#[derive(Default)]
pub(super) struct Counterparts {
    files: FxHashSet<FileId>,
    later: FxHashMap<Target, Target>,
    earlier: FxHashMap<Target, Target>,
}

impl Counterparts {
    pub fn of(
        subject: &Subject<'_>,
        [before, after]: [&Proposed<'_>; 2],
        family: &Family,
        edited: &[Edited<'_>],
    ) -> Result<Self> {
        let is_of_keys = family.members.iter().any(|it| {
            before.facts(it.file).is_some_and(|facts| is_key(facts, facts.symbol(it.symbol)))
        });
        let mut counterparts = Self::default();

        for Edited { file, edits, .. } in edited {
            let Some((old, new)) = before.facts(*file).zip(after.facts(*file)) else { continue };
            let conflict = |line, what| {
                Err(subject.conflict(format_args!("{} {what}", subject.place(*file, line))))
            };

            if syntax_errors(new) > syntax_errors(old) {
                return conflict(edits[0].line, "would no longer parse");
            }
            if let Some(line) = rebound(old, new, &subject.new) {
                return conflict(line, "binds that name already");
            }

            if let Some(line) = adopted_alias(old, subject) {
                return conflict(line, "has that name as its alias, which would be lost");
            }
            if let Some(line) = parted(old, new, subject).filter(|_| subject.traits.is_dynamic) {
                let place = subject.place(*file, line);
                return Err(subject.refusal(format_args!(
                    "it takes turns with what {place} imports under the old name"
                )));
            }

            let (old_ids, new_ids) = (defined(old, is_of_keys), defined(new, is_of_keys));
            if let Some(line) = first_difference([old, new], [&old_ids, &new_ids]) {
                return conflict(line, "would no longer define what it does");
            }

            counterparts.files.insert(*file);
            for pair in old_ids.into_iter().zip(new_ids) {
                let [old, new] = [pair.0, pair.1].map(|symbol| Target { file: *file, symbol });
                counterparts.later.insert(old, new);
                counterparts.earlier.insert(new, old);
            }
        }
        Ok(counterparts)
    }

    pub fn later(&self, target: Target) -> Target {
        self.later.get(&target).copied().unwrap_or(target)
    }

    /// `None` for a symbol that is not paired.
    pub fn earlier(&self, target: Target) -> Option<Target> {
        if self.files.contains(&target.file) {
            self.earlier.get(&target).copied()
        } else {
            Some(target)
        }
    }

    /// Whether an earlier symbol is paired.
    pub fn is_kept(&self, target: Target) -> bool {
        !self.files.contains(&target.file) || self.later.contains_key(&target)
    }
}

/// Routes come and go with the names of a framework's own source, and keys with the way in which they are written.
fn defined(facts: &Facts, with_keys: bool) -> Vec<SymbolId> {
    let is_paired = |it: &Symbol| {
        it.is_listed() && !it.is_named_by_string() && (with_keys || !is_key(facts, it))
    };
    facts.symbols().filter(|(_, symbol)| is_paired(symbol)).map(|(id, _)| id).collect()
}

fn is_key(facts: &Facts, symbol: &Symbol) -> bool {
    let holder = facts.symbol(symbol.parent);
    symbol.kind == SymbolKind::Field
        && holder.kind == SymbolKind::Struct
        && holder.is(Flags::HIDDEN)
}

fn first_difference(facts: [&Facts; 2], ids: [&[SymbolId]; 2]) -> Option<u32> {
    let nature = |side: usize, index: usize| {
        let symbol = facts[side].symbol(*ids[side].get(index)?);
        Some((symbol.name_line.get(), symbol.kind.is_callable(), symbol.kind.is_type()))
    };
    let mut pairs =
        (0..ids[0].len().max(ids[1].len())).map(|index| [nature(0, index), nature(1, index)]);
    Some(pairs.find(|[was, is]| was != is)?.into_iter().flatten().min()?.0)
}

fn syntax_errors(facts: &Facts) -> usize {
    facts.problems().iter().filter(|problem| problem.kind == ProblemKind::Syntax).count()
}

/// The line that binds a name in a frame in which an import would bind it too. A frame keeps its id.
fn rebound(old: &Facts, new: &Facts, name: &str) -> Option<u32> {
    let (earlier, later) = (bindings(old, name), bindings(new, name));
    let is_rebound = |frame| {
        let count = |all: &[(FrameId, u32)]| all.iter().filter(|it| it.0 == frame).count();
        count(&later) > count(&earlier) && imports(new, name).any(|it| it.0 == frame)
    };
    earlier.iter().find(|&&(frame, _)| is_rebound(frame)).map(|&(_, line)| line)
}

/// The line of an import that takes the old name under the new one.
fn adopted_alias(old: &Facts, subject: &Subject<'_>) -> Option<u32> {
    let mut aliases = old.imports_named(old.find_name(&subject.new)?);
    let alias = aliases.find(|it| {
        old.last_name(it.target) == Some(subject.old)
            && old.frame(it.frame).kind != FrameKind::Members
    })?;
    Some(alias.start_line.get())
}

/// The line of an import that still binds the old name in a frame in which something else has lost it.
fn parted(old: &Facts, new: &Facts, subject: &Subject<'_>) -> Option<u32> {
    let (earlier, later) = (bindings(old, subject.old), bindings(new, subject.old));
    let count = |all: &[(FrameId, u32)], frame| all.iter().filter(|it| it.0 == frame).count();
    imports(new, subject.old)
        .find(|&(frame, _)| count(&later, frame) < count(&earlier, frame))
        .map(|it| it.1)
}

/// The frame and the line of each import that binds a name.
fn imports<'f>(facts: &'f Facts, name: &str) -> impl Iterator<Item = (FrameId, u32)> + use<'f> {
    let imports = facts.find_name(name).into_iter().flat_map(|name| facts.imports_named(name));
    let imports = imports.filter(|it| facts.frame(it.frame).kind != FrameKind::Members);
    imports.map(|import| (import.frame, import.start_line.get()))
}

/// The same with the definitions.
fn bindings(facts: &Facts, name: &str) -> Vec<(FrameId, u32)> {
    let symbols = facts.find_name(name).into_iter().flat_map(|name| facts.symbols_named(name));
    let symbols =
        symbols.filter(|(_, it)| it.is_listed()).map(|(_, it)| (it.frame, it.name_line.get()));
    symbols.chain(imports(facts, name)).collect()
}
