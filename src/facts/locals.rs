//! Local variables, followed through assignments and branches while a file is read.
//!
//! A use of a local is replaced by the expression that the local holds at that point, so locals
//! never reach the resolver as names and can never be mistaken for a definition.

use rustc_hash::FxHashMap;

use super::*;

/// A local with more possible values than this says nothing useful about its members.
const MAX_CHOICES: usize = 8;

/// Whether a local is visible in the part of its block that precedes its declaration.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hoisting {
    Yes,
    No,
}

type Slot = (FrameId, NameId);

#[derive(Clone, Copy)]
struct Local {
    /// The declared type, or `UNKNOWN`.
    declared: ExprId,
    current: ExprId,
}

#[derive(Clone, Copy)]
enum Binding {
    Local(Local),
    /// The first symbol of that name, or `NONE` for an import. Either hides the locals further out.
    Declared(SymbolId),
}

pub(super) struct Locals {
    hoisting: Hoisting,
    bindings: FxHashMap<Slot, Binding>,
    /// What tests and assignments showed about things that are not locals, by their source text.
    paths: FxHashMap<NameId, ExprId>,
    /// Each change of a value with the value before it, so that a branch can be undone.
    trail: Vec<(Changed, Option<ExprId>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Changed {
    Local(Slot),
    Path(NameId),
}

/// The values that one branch left in the variables that it changed.
#[derive(Default)]
pub struct Outcome(Vec<(Changed, Option<ExprId>)>);

impl Locals {
    pub(super) fn new(hoisting: Hoisting) -> Self {
        Self {
            hoisting,
            bindings: FxHashMap::default(),
            paths: FxHashMap::default(),
            trail: Vec::new(),
        }
    }

    pub(super) fn note_declared(&mut self, frame: FrameId, name: NameId, symbol: SymbolId) {
        let binding = self.bindings.entry((frame, name)).or_insert(Binding::Declared(symbol));
        if !matches!(binding, Binding::Declared(first) if first.some().is_some()) {
            *binding = Binding::Declared(symbol);
        }
    }

    fn find(&self, frames: &[Frame], mut frame: FrameId, name: NameId) -> Option<(Slot, Local)> {
        while frames.get(frame.index())?.kind != FrameKind::File {
            match self.bindings.get(&(frame, name)) {
                Some(Binding::Local(local)) => return Some(((frame, name), *local)),
                Some(Binding::Declared(_)) => return None,
                None => frame = frames[frame.index()].parent,
            }
        }
        None
    }

    /// The value of a local that was declared after a use of its name, where that use means it.
    pub(super) fn declared_later(
        &self,
        frames: &[Frame],
        frame: FrameId,
        name: NameId,
    ) -> Option<ExprId> {
        if self.hoisting == Hoisting::No {
            return None;
        }
        let (_, local) = self.find(frames, frame, name)?;
        Some(local.declared.known().unwrap_or(local.current))
    }

    fn get(&self, changed: Changed) -> Option<ExprId> {
        match changed {
            Changed::Local(slot) => match self.bindings.get(&slot)? {
                Binding::Local(local) => Some(local.current),
                Binding::Declared(_) => None,
            },
            Changed::Path(path) => self.paths.get(&path).copied(),
        }
    }

    /// A local that is given no value stays declared, since its name outlives the branch.
    fn put(&mut self, changed: Changed, value: Option<ExprId>) {
        match (changed, value) {
            (Changed::Local(slot), Some(value)) => {
                if let Some(Binding::Local(local)) = self.bindings.get_mut(&slot) {
                    local.current = value;
                }
            }
            (Changed::Local(_), None) => {}
            (Changed::Path(path), Some(value)) => drop(self.paths.insert(path, value)),
            (Changed::Path(path), None) => drop(self.paths.remove(&path)),
        }
    }

    fn change(&mut self, changed: Changed, value: Option<ExprId>) {
        self.trail.push((changed, self.get(changed)));
        self.put(changed, value);
    }
}

impl Builder {
    pub fn set_hoisting(&mut self, hoisting: Hoisting) {
        self.locals.hoisting = hoisting;
    }

    /// Declares a local in `scope`. With no declared type it holds what it was initialised with.
    pub fn declare_in(&mut self, frame: FrameId, name: &str, declared: ExprId, initial: ExprId) {
        self.note_local(frame, name);
        let slot = (frame, self.intern(name));
        let current = match declared.known() {
            Some(declared) => {
                self.detach(declared);
                self.noted_as(declared, initial)
            }
            None => self.inferred(initial),
        };
        self.detach(current);
        self.locals.trail.push((Changed::Local(slot), self.locals.get(Changed::Local(slot))));
        self.locals.bindings.insert(slot, Binding::Local(Local { declared, current }));
    }

    pub fn declare(&mut self, name: &str, declared: ExprId, initial: ExprId) {
        self.declare_in(self.frame, name, declared, initial);
    }

    /// What the visible local of this name holds here.
    pub fn local(&self, name: NameId) -> Option<ExprId> {
        self.locals.find(&self.frames, self.frame, name).map(|(_, local)| local.current)
    }

    pub fn has_local(&mut self, frame: FrameId, name: &str) -> bool {
        let slot = (frame, self.intern(name));
        matches!(self.locals.bindings.get(&slot), Some(Binding::Local(_)))
    }

    /// Whether a symbol or an import has this name directly in `scope`.
    pub fn binds(&mut self, frame: FrameId, name: &str) -> bool {
        let slot = (frame, self.intern(name));
        matches!(self.locals.bindings.get(&slot), Some(Binding::Declared(_)))
    }

    /// The first symbol that was defined under `name` directly in `scope`.
    pub fn defined_in(&mut self, frame: FrameId, name: &str) -> Option<SymbolId> {
        let slot = (frame, self.intern(name));
        match self.locals.bindings.get(&slot)? {
            Binding::Declared(symbol) => symbol.some(),
            Binding::Local(_) => None,
        }
    }

    /// Gives a visible local a new value, within its declared type. Says whether there is one.
    pub fn assign(&mut self, name: &str, value: ExprId) -> bool {
        let name = self.intern(name);
        let Some((slot, local)) = self.locals.find(&self.frames, self.frame, name) else {
            return false;
        };
        let value = match local.declared.known() {
            Some(declared) => self.add(Expr::Assigned { declared, value }),
            None => self.inferred(value),
        };
        self.locals.change(Changed::Local(slot), Some(value));
        true
    }

    /// Says that the variable or member chain written `path` holds `value` from here on.
    pub fn narrow(&mut self, path: &str, value: ExprId) {
        let name = self.intern(path);
        let local = self.locals.find(&self.frames, self.frame, name);
        self.detach(value);
        self.locals.change(
            local.map_or(Changed::Path(name), |(slot, _)| Changed::Local(slot)),
            Some(value),
        );
    }

    /// What [`Self::narrow`] said of a path that is not a local.
    pub fn narrowed(&mut self, path: &str) -> Option<ExprId> {
        if self.locals.paths.is_empty() {
            return None;
        }
        let path = self.intern(path);
        self.locals.paths.get(&path).copied()
    }

    /// Marks the start of code that may not run.
    pub fn fork(&self) -> usize {
        self.locals.trail.len()
    }

    /// Undoes what happened since `fork`, and returns it.
    pub fn rewind(&mut self, fork: usize) -> Outcome {
        let changes = self.locals.trail.split_off(fork);
        let mut seen = rustc_hash::FxHashSet::default();
        let distinct = changes.iter().filter(|(changed, _)| seen.insert(*changed));
        let outcome =
            Outcome(distinct.map(|&(changed, _)| (changed, self.locals.get(changed))).collect());
        for &(changed, before) in changes.iter().rev() {
            self.locals.put(changed, before);
        }
        outcome
    }

    /// Undoes the changes between two forks, and keeps the later ones: an assumption ends with the
    /// operand that it guards, but a variable that the operand bound lives on.
    pub fn forget(&mut self, changes: std::ops::Range<usize>) {
        let (undone, later) = self.locals.trail[changes.start..].split_at(changes.len());
        let undone: Vec<_> = undone
            .iter()
            .rev()
            .filter(|(changed, _)| later.iter().all(|(other, _)| other != changed))
            .copied()
            .collect();
        for (changed, before) in undone {
            self.locals.change(changed, before);
        }
    }

    /// Goes on after exactly one of these branches. A branch that does nothing is `Outcome::default()`.
    pub fn join(&mut self, branches: &[Outcome]) {
        let mut order = Vec::new();
        let mut values: FxHashMap<Changed, Vec<Option<ExprId>>> = FxHashMap::default();
        for &(changed, value) in branches.iter().flat_map(|branch| &branch.0) {
            let values = values.entry(changed).or_default();
            if values.is_empty() {
                order.push(changed);
            }
            values.push(value);
        }
        for changed in order {
            let mut values = values.remove(&changed).unwrap_or_default();
            if values.len() < branches.len() {
                values.insert(0, self.locals.get(changed));
            }
            let values: Option<Vec<_>> = values.into_iter().collect();
            let joined = values.map(|values| self.merge(&values));
            self.locals.change(changed, joined);
        }
    }

    /// One of `values`. A value that is another one narrowed adds nothing to it.
    fn merge(&mut self, values: &[ExprId]) -> ExprId {
        let mut choices = Vec::new();
        for &value in values {
            let widened =
                matches!(self.expr(value), Expr::Narrowed { value, .. } if values.contains(&value));
            if !widened && !choices.contains(&value) {
                choices.push(value);
            }
            if choices.len() > MAX_CHOICES {
                return ExprId::UNKNOWN;
            }
        }
        self.either(&choices)
    }
}
