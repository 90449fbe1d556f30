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
            let inner =
                term.receiver.iter().map(Vec::as_slice).chain(
                    term.arguments.iter().flatten().map(|argument| argument.terms.as_slice()),
                );
            let why = match (self.file.meant(term)?, &term.arguments) {
                (Meant::Holder(holder), None) => {
                    let calls = if matches!(holder, Holder::Symbol(_)) {
                        Vec::new()
                    } else {
                        self.calls.to_vec()
                    };
                    ends.push(End::State(State { holder, calls }));
                    continue;
                }
                (Meant::Callees { functions, makes: None }, Some(_)) => {
                    let calls = [
                        &self.calls[self.calls.len().saturating_sub(MOST_CALLS - 1)..],
                        &[self.file.site(term)],
                    ]
                    .concat();
                    ends.extend(functions.into_iter().map(|function| {
                        End::State(State { holder: Holder::Result(function), calls: calls.clone() })
                    }));
                    continue;
                }
                (Meant::Callees { .. }, Some(_)) => "which makes a new object",
                (Meant::Callees { .. }, None) => "which is code, not data",
                (Meant::Holder(_), Some(_)) => "which is a function that is passed around",
                (Meant::Macro, _) => "which is a macro",
                (Meant::Undecided, _) => "which could not be resolved",
                (Meant::Outside, _) => "which is outside the repository",
            };
            // What outside code makes of our values comes from them. Only with none does the trail end here.
            let before = self.steps.len();
            for inner in inner.filter(|inner| !inner.is_empty()) {
                let is_call = term.arguments.is_some();
                self.origins(
                    inner,
                    line,
                    how,
                    through.or(is_call.then_some(&term.name)).or(Some("")),
                )?;
            }
            let own = format!(
                "from {}{}, {why}",
                term.name,
                if term.arguments.is_some() { "()" } else { "" }
            );
            if term.arguments.is_some()
                || self.steps.len() == before
                || !matches!(self.steps[before].to, End::State(_))
            {
                let kept: Vec<_> = self
                    .steps
                    .drain(before..)
                    .filter(|step| matches!(step.to, End::State(_)))
                    .collect();
                self.steps.extend(kept);
                ends.push(End::Stop(Some(term.name.clone()), own));
            }
        }
        let through = through.filter(|name| !name.is_empty());
        self.steps.extend(ends.into_iter().map(|to| Step {
            file: self.file.id,
            line,
            how,
            through: through.map(str::to_owned),
            to,
        }));
        Ok(())
    }
}
