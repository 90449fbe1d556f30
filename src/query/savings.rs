//! How many tokens the answers cost, against what an agent would have read without them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::support::facts_of;
use super::support::rank::{Standing, standing};
use super::support::whole::units::lines_of;
use super::{check, edit_context, outline};
use crate::answer::page::counted;
use crate::answer::{Answer, Budget, tokens};
use crate::error::Result;
use crate::index::{Usage, View, Workspace};
use crate::resolve::Files;

const SAMPLED_FILES: usize = 12;
/// An agent reads a shorter file at no great cost, so it is sampled only where there are no longer ones.
const LONG_FILE_LINES: usize = 300;
const SAMPLED_CHECKS: usize = 3;

/// What the baseline of each operation that has one is.
const BASELINES: [(&str, &str); 4] = [
    ("edit-context", "the symbol's whole file"),
    ("outline", "the whole file"),
    ("show", "the symbols' whole files"),
    ("check", "every match of the word with two lines either side"),
];

#[derive(Serialize)]
pub struct Savings {
    /// Whether the figures come from calls that were made just now, since there is no log.
    sampled: bool,
    /// Of the operations that have a baseline.
    served: u64,
    baseline: u64,
    operations: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    operation: String,
    calls: u64,
    served: u64,
    /// `None` where there is no fair thing to compare with.
    baseline: Option<u64>,
    against: Option<&'static str>,
}

/// What the log keeps of one answer, whose text is `output`.
pub fn usage(operation: &str, output: &str, baseline: Option<usize>) -> Usage {
    Usage {
        // A tool that is one form of a command counts as that command.
        operation: operation.split(' ').next().unwrap_or(operation).to_owned(),
        calls: 1,
        served: tokens::roughly(output) as u64,
        baseline: baseline.map(|tokens| tokens as u64),
    }
}

/// `budget_of` gives the default budget of a command.
pub fn savings(
    workspace: &Workspace,
    view: &View,
    budget_of: impl Fn(&str) -> Budget,
) -> Result<Savings> {
    let logged = workspace.usage_log()?.read()?;
    let sampled = logged.iter().all(|usage| usage.baseline.is_none());
    let mut totals: BTreeMap<_, Row> = BTreeMap::new();
    for Usage { operation, calls, served, baseline } in
        if sampled { sample(workspace, view, budget_of)? } else { logged }
    {
        let against = BASELINES
            .iter()
            .find(|(name, _)| *name == operation && baseline.is_some())
            .map(|(_, words)| *words);
        let row = totals.entry((baseline.is_none(), operation.clone())).or_insert(Row {
            operation,
            calls: 0,
            served: 0,
            baseline: None,
            against,
        });
        row.calls += calls;
        row.served += served;
        row.baseline = baseline.map(|more| row.baseline.unwrap_or(0) + more);
    }
    let operations: Vec<_> = totals.into_values().collect();
    let (served, baseline) = operations
        .iter()
        .filter_map(|row| Some((row.served, row.baseline?)))
        .fold((0, 0), |sum, row| (sum.0 + row.0, sum.1 + row.1));
    Ok(Savings { sampled, served, baseline, operations })
}

/// Asks about the middle function of evenly spaced files.
fn sample(
    workspace: &Workspace,
    view: &View,
    budget_of: impl Fn(&str) -> Budget,
) -> Result<Vec<Usage>> {
    let mut files = view.files();
    files.retain(|&file| {
        !view.dialect(file).is_manifest()
            && standing(view.path(file)) == Standing::Product
            && lines_of(view, file) > 0
    });
    if files.iter().any(|&file| lines_of(view, file) > LONG_FILE_LINES) {
        files.retain(|&file| lines_of(view, file) > LONG_FILE_LINES);
    }
    let mut usages = Vec::new();
    let mut measure =
        |operation: &str, answer: &dyn Fn(Budget) -> Result<(String, Option<usize>)>| {
            answer(budget_of(operation))
                .map(|(text, baseline)| usages.push(usage(operation, &text, baseline)))
        };
    fn told(answer: impl Answer, budget: Budget) -> Result<(String, Option<usize>)> {
        Ok((answer.text(budget)?, answer.baseline()))
    }
    for (index, &file) in
        files.iter().step_by(files.len().div_ceil(SAMPLED_FILES).max(1)).enumerate()
    {
        let (path, facts) =
            (workspace.root().join(view.path(file)).display().to_string(), facts_of(view, file)?);
        measure("outline", &|budget| {
            told(
                outline::outline(
                    workspace,
                    view,
                    &outline::Request { path: &path, signatures: false },
                    None,
                )?,
                budget,
            )
        })?;
        let functions: Vec<_> = facts
            .symbols()
            .filter(|&(id, symbol)| {
                symbol.is_listed() && symbol.kind.is_callable() && !facts.is_local(id)
            })
            .collect();
        let Some(&(id, _)) = functions.get(functions.len() / 2) else { continue };
        let symbol = &super::support::listing::Listing::new(&path, facts, id).selector;
        // Twins on one line have no selector of their own.
        if super::support::selector::select(workspace, view, symbol).is_err() {
            continue;
        }
        measure("edit-context", &|budget| {
            told(
                edit_context::edit_context(
                    workspace,
                    view,
                    &edit_context::Request { symbol, budget },
                )?,
                budget,
            )
        })?;
        if index < SAMPLED_CHECKS {
            measure("check", &|budget| told(check::check(workspace, view, symbol)?, budget))?;
        }
    }
    Ok(usages)
}

fn verdict(served: u64, baseline: u64) -> String {
    let share = 100.0 - 100.0 * served as f64 / baseline.max(1) as f64;
    format!(
        "{served} tokens against {baseline}, {:.1}% {}",
        share.abs(),
        if share < 0.0 { "more" } else { "saved" }
    )
}

impl Answer for Savings {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            let shown = page.take_list(&self.operations, "operation");
            match (self.operations.is_empty(), self.sampled) {
                (true, _) => page.row("nothing is logged, and there is no source file to measure"),
                (_, true) => page.row(format_args!(
                    "{} on a sample of this repository, since nothing is logged",
                    verdict(self.served, self.baseline)
                )),
                (_, false) => page.row(format_args!(
                    "{} in the logged answers that have a baseline",
                    verdict(self.served, self.baseline)
                )),
            }
            for Row { operation, calls, served, baseline, against } in shown {
                let figures =
                    baseline.map_or(format!("{served} tokens, no baseline"), |baseline| {
                        format!("{} ({})", verdict(*served, baseline), against.unwrap_or(""))
                    });
                page.row(format_args!(
                    "{operation}: {}, {figures}",
                    counted(*calls as usize, "call")
                ));
            }
        })
    }
}
