//! What a rename must know of one word in one file, beyond the file's facts.
//!
//! Keys and keyword arguments are so many that no block holds them. A file that is read with an
//! [`Inspection`] gets references for those that spell its word, and keeps the ids of its symbols.

use std::ops::{Range, RangeInclusive};

use super::*;

/// The origin of a reference that only an inspection makes, where a member is given its value.
pub const KEY: &str = "key";

/// The same, where a string selects a member.
pub const SELECTOR: &str = "selector";

pub fn is_of_inspection(origin: &str) -> bool {
    [KEY, SELECTOR].contains(&origin)
}

/// How a language writes one name for both a key and its value, and how it writes the two apart.
pub struct Abbreviation {
    /// What stands between the key and the value.
    pub joint: &'static str,
    pub end: &'static str,
    /// Whether the key may name a member. If not, all that the name means is its value.
    pub is_of_member: bool,
}

impl Abbreviation {
    pub const ENTRY: Self = Self { joint: ": ", end: "", is_of_member: true };

    pub const fn of_value(joint: &'static str, end: &'static str) -> Self {
        Self { joint, end, is_of_member: false }
    }
}

pub struct Shorthand {
    pub name: Position,
    /// All that is replaced when it is written out.
    pub whole: Range<u32>,
    /// The column at which the value starts, as `ref mut total` does before its name.
    pub value: u32,
    pub form: Abbreviation,
}

#[derive(Default)]
pub struct Inspection {
    word: String,
    pub shorthands: Vec<Shorthand>,
    /// For each local variable that is called so, the lines of the symbol around it.
    pub locals: Vec<RangeInclusive<u32>>,
    /// The frames of those variables.
    frames: Vec<FrameId>,
    /// The keyword arguments whose calls have not been built yet.
    keywords: Vec<(ExprId, Position)>,
}

impl Inspection {
    pub fn of(word: &str) -> Self {
        Self { word: word.to_owned(), ..Self::default() }
    }
}

impl Builder {
    /// Whether the file is inspected for a word that this text holds.
    pub fn inspects(&self, text: &str) -> bool {
        self.inspection.as_ref().is_some_and(|inspection| text.contains(&inspection.word))
    }

    fn inspection_of(&mut self, name: &str) -> Option<&mut Inspection> {
        self.inspection.as_mut().filter(|inspection| inspection.word == name)
    }

    /// Notes a name that is a key too. `before` and `after` count the bytes around it that belong to it.
    pub fn shorthand(
        &mut self,
        name: &str,
        at: Position,
        [before, after]: [u32; 2],
        form: Abbreviation,
    ) {
        self.abbreviated.insert((at.line, at.column));

        let whole = at.column.saturating_sub(before)..at.column + name.len() as u32 + after;
        // What encloses the name goes, and what only precedes it stays with the value.
        let value = if after == 0 { whole.start } else { at.column };
        if let Some(inspection) = self.inspection.as_mut() {
            inspection.shorthands.push(Shorthand { name: at, whole, value, form });
        }
    }

    /// Notes that `name` at this position is a key of a value of the type `of`. The last known type counts.
    pub fn key(&mut self, origin: &str, name: &str, at: Position, of: ExprId) {
        if self.inspection_of(name).is_some() {
            let member = self.member(of, name, Space::Value);
            self.refer_again(origin, at, member, of.known().is_some());
        }
    }

    /// An argument that is passed by the name at this position.
    pub fn keyword(&mut self, name: &str, at: Position, value: ExprId) -> ExprId {
        let argument = self.named(name, value);
        if let Some(inspection) = self.inspection_of(name) {
            inspection.keywords.push((argument, at));
            self.key(KEY, name, at, ExprId::UNKNOWN);
        }
        argument
    }

    /// Ties the keywords among these arguments to their callee.
    pub(super) fn pass_keywords(&mut self, callee: ExprId, arguments: &[ExprId]) {
        let Some(inspection) = &mut self.inspection else { return };
        let passed = inspection.keywords.extract_if(.., |(id, _)| arguments.contains(id));
        let (places, word): (Vec<_>, _) =
            (passed.map(|(_, at)| at).collect(), inspection.word.clone());

        for at in places {
            let name = self.literal_text(&word);
            let taker = self.operation(OperatorId::Keyword, &[callee, name]);
            self.refer_again(KEY, at, taker, true);
        }
    }

    fn refer_again(&mut self, origin: &str, at: Position, expr: ExprId, is_better: bool) {
        let word = self.inspection.as_ref().map(|it| it.word.clone()).unwrap_or_default();
        let (name, origin) = (self.intern(&word), self.intern(origin));

        let is_there =
            |it: &&mut Reference| (it.line, it.column, it.origin) == (at.line, at.column, origin);
        match self.references.iter_mut().rev().find(is_there) {
            Some(earlier) if is_better => earlier.expr = expr,
            Some(_) => {}
            None => {
                self.refer(name, at, expr, Role::Read);
                self.references.last_mut().expect("one was added").origin = origin;
            }
        }
    }

    pub(super) fn note_local(&mut self, frame: FrameId, name: &str) {
        let is_called_so = |it: &&mut Inspection| {
            it.word == name.strip_prefix('$').unwrap_or(name) || it.word == name
        };
        if let Some(inspection) = self.inspection.as_mut().filter(is_called_so)
            && !inspection.frames.contains(&frame)
        {
            inspection.frames.push(frame);
        }
    }

    /// What was noted of the word, once the file is read.
    pub fn end_inspection(&mut self) -> Inspection {
        let mut inspection = self.inspection.take().unwrap_or_default();
        for &frame in &inspection.frames {
            let owner = self.frame_at(frame).owner.some().map(|id| self.symbol(id));
            let lines =
                owner.filter(|it| it.is_listed()).map(|it| it.start_line.get()..=it.end_line.get());
            inspection.locals.push(lines.unwrap_or(0..=u32::MAX));
        }
        inspection
    }
}
