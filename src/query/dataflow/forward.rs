//! Where the value of one holder goes next.

use super::files::{File, Meant, Parsed, stores, targets};
use super::{End, Holder, State, Step};
use crate::error::Result;
use crate::facts::{Move, Term};
use crate::query::support::warnings::Warnings;

/// The search forgets the calls that it entered before these.
pub(super) const MOST_CALLS: usize = 6;

pub(super) fn steps(
    parsed: &mut Parsed<'_>,
    state: &State,
    warnings: &mut Warnings,
) -> Result<Vec<Step>> {
    let mut calls = state.calls.clone();
    let (files, function, only_call) = match (&state.holder, state.calls.last()) {
        (Holder::Local(function, _), _) => {
            (vec![parsed.file(function.file)?], function.symbol, None)
        }
        (Holder::Result(_), Some(&(file, ..))) => {
            (vec![parsed.file(file)?], crate::facts::SymbolId::NONE, calls.pop())
        }
        (Holder::Result(target) | Holder::Symbol(target), _) => {
            (parsed.users(*target, warnings)?, crate::facts::SymbolId::NONE, None)
        }
    };
    let name = match &state.holder {
        Holder::Local(_, name) => Some(name.as_str()),
        _ => None,
    };
    let mut steps = Vec::new();
    for file in &files {
        let mut walk = Walk {
            parsed,
            file,
            tracked: &state.holder,
            name,
            only_call,
            calls: &calls,
            steps: &mut steps,
        };
        file.moves_in(function).try_for_each(|each| walk.follow(each))?;
    }
    if let (Holder::Local(function, _), true) = (&state.holder, steps.is_empty()) {
        steps.extend(parsed.stop_at_declaration(*function, "argument")?);
    }
    steps.sort_by_key(|step| (files.iter().position(|file| file.id == step.file), step.line));
    Ok(steps)
}

struct Walk<'a, 'v> {
    parsed: &'a mut Parsed<'v>,
    file: &'a File<'v>,
    tracked: &'a Holder,
    /// Of a local, which has no other.
    name: Option<&'a str>,
    only_call: Option<super::CallSite>,
    calls: &'a [super::CallSite],
    steps: &'a mut Vec<Step>,
}

/// That a term gives the value, perhaps after it went through this outside function.
type Carried = Option<Option<String>>;

impl Walk<'_, '_> {
    fn step(&mut self, line: u32, how: &'static str, through: Option<String>, to: End) {
        self.steps.push(Step { file: self.file.id, line, how, through, to });
    }

    fn state(&self, holder: Holder) -> End {
        let calls =
            if matches!(holder, Holder::Symbol(_)) { Vec::new() } else { self.calls.to_vec() };
        End::State(State { holder, calls })
    }

    fn follow(&mut self, each: &Move) -> Result<()> {
        let Some(through) = self.any(&each.terms)? else { return Ok(()) };
        match self.file.returner(each) {
            Some(Some(holder)) => {
                self.step(each.line, "returned", through.clone(), self.state(holder))
            }
            Some(None) => self.step(
                each.line,
                "returned",
                through.clone(),
                End::Stop(None, "a closure returns it to its caller".to_owned()),
            ),
            None => {}
        }
        targets(each)
            .iter()
            .try_for_each(|target| self.store(target, each.line, "assigned", &through))
    }

    /// A member that is not ours stands for the object that has it.
    fn store(
        &mut self,
        target: &Term,
        line: u32,
        how: &'static str,
        through: &Option<String>,
    ) -> Result<()> {
        match (self.file.meant(target)?, target.receiver.as_deref()) {
            (Meant::Holder(holder), _) => self.step(line, how, through.clone(), self.state(holder)),
            (_, Some([.., owner])) => self.store(owner, line, "stored", through)?,
            _ => {}
        }
        Ok(())
    }

    fn any(&mut self, terms: &[Term]) -> Result<Carried> {
        let mut carried = None;
        for term in terms {
            carried = [carried, self.carries(term)?].into_iter().flatten().min();
        }
        Ok(carried)
    }

    fn is_tracked(&self, term: &Term) -> Result<bool> {
        if self.name.is_some_and(|name| name != term.name)
            || self.only_call.is_some_and(|call| call != self.file.site(term))
        {
            return Ok(false);
        }
        Ok(match (self.file.meant(term)?, self.tracked) {
            (Meant::Holder(holder), _) => holder == *self.tracked,
            (Meant::Callees { functions, .. }, Holder::Result(function)) => {
                term.arguments.is_some() && functions.contains(function)
            }
            _ => false,
        })
    }

    /// Records where the arguments inside a term take the value.
    fn carries(&mut self, term: &Term) -> Result<Carried> {
        let of_receiver = self.any(term.receiver.as_deref().unwrap_or(&[]))?;
        let mut passed = Vec::new();
        for (index, argument) in term.arguments.iter().flatten().enumerate() {
            passed.extend(self.any(&argument.terms)?.map(|through| (index, through)));
        }
        let mut carried = self.is_tracked(term)?.then_some(None);
        if term.arguments.is_none() || of_receiver.is_none() && passed.is_empty() {
            return Ok(carried.or(of_receiver));
        }
        let why = match self.file.meant(term)? {
            Meant::Callees { functions, makes } => {
                for (index, through) in passed {
                    let has_constructor = self.enter(term, &functions, index, &through)?;
                    // With no constructor to follow, the new object holds it.
                    carried = carried
                        .or(makes.filter(|_| !has_constructor).map(|_| Some(term.name.clone())));
                }
                return Ok(carried);
            }
            Meant::Macro => "which is a macro",
            Meant::Undecided => "which could not be resolved",
            Meant::Holder(_) => "which is a function that is passed around",
            Meant::Outside => "which is outside the repository",
        };
        if let Some((_, through)) = passed.first() {
            match term.receiver.as_deref() {
                Some([.., container]) if stores(&term.name) => {
                    self.store(container, term.line, "stored", through)?
                }
                _ => self.step(
                    term.line,
                    "argument",
                    through.clone(),
                    End::Stop(Some(term.name.clone()), format!("into {}(), {why}", term.name)),
                ),
            }
        }
        Ok(carried.or(Some(Some(term.name.clone()))))
    }

    /// Returns whether any of the functions has a parameter for the argument.
    fn enter(
        &mut self,
        call: &Term,
        functions: &[crate::resolve::Target],
        index: usize,
        through: &Option<String>,
    ) -> Result<bool> {
        let before = self.steps.len();
        for &function in functions {
            let file = self.parsed.file(function.file)?;
            let calls = [
                &self.calls[self.calls.len().saturating_sub(MOST_CALLS - 1)..],
                &[self.file.site(call)],
            ]
            .concat();
            let end = match file.parameter_for(function.symbol, call, index) {
                Some(name) => {
                    End::State(State { holder: Holder::Local(function, name.to_owned()), calls })
                }
                None => End::Stop(
                    Some(call.name.clone()),
                    format!("into {}(), whose parameter for it has no name", call.name),
                ),
            };
            self.step(call.line, "argument", through.clone(), end);
        }
        Ok(self.steps.len() > before)
    }
}
