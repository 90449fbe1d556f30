//! The places that repeat a changed name with no reference of their own, and must change with it.

use std::ops::RangeInclusive;

use super::edits::Editor;
use super::texts::{Spot, is_selected, offsets};
use crate::error::Result;
use crate::facts::{Expr, FrameKind, Passage, Position, Reference, Role};

impl Editor<'_, '_> {
    /// `import total as total` repeats the name to pass it on, so it is no alias.
    pub fn follow_bindings(&mut self) {
        let (facts, word) = (self.facts, self.subject.word());
        let imports = facts
            .find_name(self.subject.old)
            .into_iter()
            .flat_map(|name| facts.imports_named(name));
        let bindings: Vec<_> =
            imports.filter(|it| facts.frame(it.frame).kind != FrameKind::Members).collect();

        for pair in self.text.spots.windows(2) {
            let (first, second) = (pair[0].at, pair[1].at);
            let between =
                self.text.written(first.line, first.column + word.len() as u32..second.column);
            let is_bound = bindings
                .iter()
                .any(|it| (it.start_line.get()..=it.end_line.get()).contains(&first.line));

            if first.line == second.line
                && is_bound
                && matches!(between.trim(), "as" | ":")
                && self.has(first) != self.has(second)
            {
                let other = if self.has(first) { &pair[1] } else { &pair[0] };
                if !other.is_known {
                    self.add_word(other.at);
                }
            }
        }
    }

    /// A parameter that is a field too, or that a fixture fills, has uses that no edge shows. Says whether all were found.
    pub fn follow_parameters(&mut self) -> Result<bool> {
        let (text, mut is_sure) = (self.text, true);
        let is_parameter = |it: &&Spot| {
            it.is_known && it.passage == Passage::Label && self.has(it.at) && self.declares(it.at)
        };
        let parameters: Vec<_> = text.spots.iter().filter(is_parameter).collect();

        for parameter in parameters {
            let Some(lines) = text.locals_around(parameter.at.line).max_by_key(|it| it.start())
            else {
                continue;
            };
            let inside: Vec<_> =
                text.spots.iter().filter(|spot| lines.contains(&spot.at.line)).collect();

            let variables = |spot: &&Spot| {
                text.locals_around(spot.at.line).filter(|it| it.start() >= lines.start()).count()
            };
            if inside.iter().any(|spot| variables(spot) > 1) {
                is_sure = false;
                continue;
            }

            self.require_unused(lines)?;
            let uses: Vec<_> = inside.into_iter().filter(|spot| self.is_local(spot)).collect();
            uses.into_iter().for_each(|spot| self.add_word(spot.at));
        }
        Ok(is_sure)
    }

    /// No variable on these lines may have the new name.
    fn require_unused(&self, lines: &RangeInclusive<u32>) -> Result<()> {
        let (text, subject) = (self.text, self.subject);
        let is_rival = |&offset: &usize| {
            let at = text.lines.position(offset);
            lines.contains(&at.line)
                && !is_selected(text.around(at, 0).0)
                && !self.is_keyword(at, subject.new_word())
        };
        let rivals: Vec<_> =
            offsets(&text.text, subject.new_word(), subject.naming).filter(is_rival).collect();

        let passages = subject.view.dialect(self.file).passages(&text.text, &rivals);
        let in_code = passages.iter().position(|it| matches!(it, Passage::Code | Passage::Label));
        in_code.map_or(Ok(()), |index| {
            let place = subject.place(self.file, text.lines.position(rivals[index]).line);
            Err(subject.conflict(format_args!("a parameter would capture that name at {place}")))
        })
    }

    fn is_local(&self, spot: &Spot) -> bool {
        let mut references = self.references_at(spot.at);
        let is_unlinked = match self.text.shorthand_at(spot.at) {
            Some(_) => references.all(|it| !matches!(self.facts.expr(it.expr), Expr::Name { .. })),
            None => !spot.is_known && references.next().is_none(),
        };
        is_unlinked
            && matches!(spot.passage, Passage::Code | Passage::Label)
            && !is_selected(self.text.around(spot.at, 0).0)
    }

    fn references_at(&self, at: Position) -> impl Iterator<Item = Reference> {
        self.facts.references().filter(move |it| (it.line, it.column) == (at.line, at.column))
    }

    /// Whether the name at a parameter is that parameter's own, and not its type or its default.
    fn declares(&self, at: Position) -> bool {
        self.references_at(at).all(|reference| reference.role == Role::Implicit)
    }

    /// Whether it is a key or the name of an argument.
    fn is_keyword(&self, at: Position, word: &str) -> bool {
        let (before, after) = self.text.around(at, word.len());
        let is_first = before.trim_end().chars().next_back().is_none_or(|it| "(,{".contains(it));
        is_first && after.starts_with(['=', ':']) && !after.starts_with("==")
    }
}
