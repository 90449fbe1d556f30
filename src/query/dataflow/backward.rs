//! Where the value of one holder comes from.

use super::files::{File, Meant, Parsed, flattened, stores, targets};
use super::forward::MOST_CALLS;
use super::{CallSite, End, Holder, State, Step};
use crate::error::Result;
use crate::facts::{Move, SymbolId, Term};
use crate::query::support::warnings::Warnings;
use crate::resolve::Target;

pub(super) fn steps(
    parsed: &mut Parsed<'_>,
    state: &State,
    warnings: &mut Warnings,
) -> Result<Vec<Step>> {
    let (files, function) = match &state.holder {
        Holder::Local(function, _) | Holder::Result(function) => {
            (vec![parsed.file(function.file)?], function.symbol)
        }
        Holder::Symbol(symbol) => (parsed.users(*symbol, warnings)?, SymbolId::NONE),
    };
    let mut steps = Vec::new();
    for file in &files {
        let mut walk = Walk { file, calls: &state.calls, steps: &mut steps };
        file.moves_in(function).try_for_each(|each| walk.follow(each, &state.holder))?;
    }
    if let Holder::Local(function, name) = &state.holder {
        from_callers(parsed, *function, name, state, &mut steps, warnings)?;
    }
    if let (Holder::Result(function), true) = (&state.holder, steps.is_empty()) {
        steps.extend(parsed.stop_at_declaration(*function, "returned")?);
    }
    Ok(steps)
}

/// The arguments that a parameter is given.
fn from_callers(
    parsed: &mut Parsed<'_>,
    function: Target,
    name: &str,
    state: &State,
    steps: &mut Vec<Step>,
    warnings: &mut Warnings,
) -> Result<()> {
    let home = parsed.file(function.file)?;
    let symbol = home.facts.symbol(function.symbol);
    let stop = |why: &str| Step {
        file: function.file,
        line: symbol.name_line.get(),
        how: "argument",
        through: None,
        to: End::Stop(None, why.to_owned()),
    };
    if !home.parameter_names(function.symbol).contains(&name) {
        steps.extend(steps.is_empty().then(|| stop("a closure's caller or a pattern gives it")));
        return Ok(());
    }
    let (only_call, outer) =
        state.calls.split_last().map_or((None, &[][..]), |(last, outer)| (Some(*last), outer));
    let files = match only_call {
        Some((file, ..)) => vec![parsed.file(file)?],
        None => parsed.users(function, warnings)?,
    };
    let before = steps.len();
    for file in &files {
        let calls = file
            .moves
            .iter()
            .flat_map(|each| &each.terms)
            .flat_map(flattened)
            .filter(|term| term.arguments.is_some());
        for call in calls.filter(|call| only_call.is_none_or(|only| only == file.site(call))) {
            if !matches!(file.meant(call)?, Meant::Callees { functions, .. } if functions.contains(&function))
            {
                continue;
            }
            let given = call.arguments.iter().flatten().enumerate().filter(|(index, _)| {
                home.parameter_for(function.symbol, call, *index) == Some(name)
            });
            for (_, argument) in given {
                Walk { file, calls: outer, steps }.origins(
                    &argument.terms,
                    call.line,
                    "argument",
                    None,
                )?;
            }
        }
    }
    if steps.len() == before && only_call.is_none() {
        steps.push(stop("no call in the repository passes it"));
    }
    Ok(())
}

struct Walk<'a, 'v> {
    file: &'a File<'v>,
    calls: &'a [CallSite],
    steps: &'a mut Vec<Step>,
}

impl Walk<'_, '_> {
    fn follow(&mut self, each: &Move, tracked: &Holder) -> Result<()> {
        if self.file.returner(each).flatten().as_ref() == Some(tracked) {
            self.origins(&each.terms, each.line, "returned", None)?;
        }
        for target in targets(each) {
            if self.holds(target, tracked)? {
                self.origins(&each.terms, each.line, "assigned", None)?;
            }
        }
        for call in each.terms.iter().flat_map(flattened).filter(|call| stores(&call.name)) {
            if let (Some([.., container]), Some(arguments)) =
                (call.receiver.as_deref(), &call.arguments)
                && self.holds(container, tracked)?
                && !matches!(self.file.meant(call)?, Meant::Callees { .. })
            {
                arguments.iter().try_for_each(|argument| {
                    self.origins(&argument.terms, call.line, "stored", None)
                })?;
            }
        }
        Ok(())
    }

    /// A member that is not ours stands for the object that has it.
    fn holds(&self, term: &Term, tracked: &Holder) -> Result<bool> {
        match (self.file.meant(term)?, term.receiver.as_deref()) {
            (Meant::Holder(holder), _) => Ok(holder == *tracked),
            (_, Some([.., owner])) => self.holds(owner, tracked),
            _ => Ok(false),
        }
    }

    fn origins(
        &mut self,
        terms: &[Term],
        line: u32,
        how: &'static str,
        through: Option<&str>,
    ) -> Result<()> {
        let mut ends = Vec::new();
        if terms.is_empty() && through.is_none() {
            ends.push(End::Stop(None, "from a literal".to_owned()));
        }

        for term in terms {
            let why = match (self.file.meant(term)?, &term.arguments) {
                (Meant::Holder(holder), None) => {
                    ends.push(self.holding(holder));
                    continue;
                }
                (Meant::Callees { functions, makes: None }, Some(_)) => {
                    ends.extend(functions.into_iter().map(|callee| self.result_of(callee, term)));
                    continue;
                }
                (Meant::Callees { .. }, Some(_)) => "which makes a new object",
                (Meant::Callees { .. }, None) => "which is code, not data",
                (Meant::Holder(_), Some(_)) => "which is a function that is passed around",
                (Meant::Macro, _) => "which is a macro",
                (Meant::Undecided, _) => "which could not be resolved",
                (Meant::Outside, _) => "which is outside the repository",
            };

            if !self.passes_on(term, line, how, through)? {
                let parentheses = if term.arguments.is_some() { "()" } else { "" };
                let reason = format!("from {}{parentheses}, {why}", term.name);
                ends.push(End::Stop(Some(term.name.clone()), reason));
            }
        }

        let through = through.filter(|name| !name.is_empty());
        for to in ends {
            let through = through.map(str::to_owned);
            self.steps.push(Step { file: self.file.id, line, how, through, to });
        }
        Ok(())
    }

    /// A symbol holds the same value whichever call has led to it.
    fn holding(&self, holder: Holder) -> End {
        let calls =
            if matches!(holder, Holder::Symbol(_)) { Vec::new() } else { self.calls.to_vec() };
        End::State(State { holder, calls })
    }

    fn result_of(&self, callee: Target, call: &Term) -> End {
        let outer = &self.calls[self.calls.len().saturating_sub(MOST_CALLS - 1)..];
        let calls = [outer, &[self.file.site(call)]].concat();
        End::State(State { holder: Holder::Result(callee), calls })
    }

    /// What outside code makes of our values comes from them, so this follows a term's receiver and arguments.
    /// Returns whether they are all that it holds, as with a member of one of our values.
    fn passes_on(
        &mut self,
        term: &Term,
        line: u32,
        how: &'static str,
        through: Option<&str>,
    ) -> Result<bool> {
        let is_call = term.arguments.is_some();
        let through = through.unwrap_or(if is_call { term.name.as_str() } else { "" });
        let arguments = term.arguments.iter().flatten().map(|argument| &argument.terms);

        let before = self.steps.len();
        for inner in term.receiver.iter().chain(arguments).filter(|inner| !inner.is_empty()) {
            self.origins(inner, line, how, Some(through))?;
        }
        if !is_call && self.steps.get(before).is_some_and(leads_on) {
            return Ok(true);
        }

        // The term's own stop stands for those inside it.
        let inner = self.steps.split_off(before);
        self.steps.extend(inner.into_iter().filter(leads_on));
        Ok(false)
    }
}

fn leads_on(step: &Step) -> bool {
    matches!(step.to, End::State(_))
}
