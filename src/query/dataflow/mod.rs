//! Where a value goes, or where it comes from.
//!
//! The search goes from holder to holder: a variable of a function, a field, the result of a function. It ignores
//! the order of statements, and takes all objects of a type for one. A value that enters a function through an
//! argument leaves it only by that same call.

mod backward;
mod files;
mod forward;
mod layout;

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::support::graph::qualified_name;
use super::support::selector::select;
use super::support::source::Sources;
use super::support::warnings::Warnings;
use super::support::{Cancellation, facts_of};
use crate::answer::{CONTEXT_WIDTH, Line};
use crate::error::{Error, Result};
use crate::facts::SymbolKind;
use crate::index::{View, Workspace};
use crate::resolve::{FileId, Files, Target};
use files::Parsed;

/// The search stops at this many hops, and says so.
const MOST_HOPS: usize = 400;

pub struct Request<'a> {
    pub source: &'a str,
    pub sink: Option<&'a str>,
    pub is_backward: bool,
    pub depth: u32,
    pub cancellation: &'a Cancellation,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Holder {
    /// A parameter or a variable of a function. The symbol is `NONE` for the top of a file.
    Local(Target, String),
    /// A field, a property or a variable that is a symbol.
    Symbol(Target),
    Result(Target),
}

/// A call, by the place of its callee's name.
type CallSite = (FileId, u32, u32);

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    holder: Holder,
    /// The calls through which the search has entered the function, the innermost last.
    calls: Vec<CallSite>,
}

/// One way on from a state.
struct Step {
    file: FileId,
    line: u32,
    /// `assigned`, `argument`, `returned` or `stored`.
    how: &'static str,
    /// The outside function that the value passed on the way.
    through: Option<String>,
    to: End,
}

enum End {
    State(State),
    /// With the name that it could not go past, if there is one, and why.
    Stop(Option<String>, String),
}

#[derive(Serialize)]
pub struct Dataflow<'v> {
    source: String,
    sink: Option<String>,
    back: bool,
    /// Depth first. With a sink, only those on the way to it.
    hops: Vec<Hop<'v>>,
    /// With a sink, whether the value reaches it.
    reached: Option<bool>,
    warnings: Warnings,
}

#[derive(Serialize)]
struct Hop<'v> {
    /// From 1.
    depth: u32,
    path: &'v str,
    line: u32,
    how: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    through: Option<String>,
    /// What holds the value after this hop, as a selector that `dataflow` accepts.
    holder: Option<String>,
    /// Why it was not followed further.
    stopped: Option<String>,
    source: Option<Line>,
    #[serde(skip)]
    parent: Option<usize>,
    #[serde(skip)]
    is_goal: bool,
}

pub fn dataflow<'v>(
    workspace: &Workspace,
    view: &'v View,
    request: &Request<'_>,
) -> Result<Dataflow<'v>> {
    let mut parsed = Parsed::new(view);
    let start = holder(workspace, &mut parsed, request.source)?;
    let goal = request.sink.map(|sink| goal(workspace, &mut parsed, sink)).transpose()?.flatten();

    let mut warnings = Warnings::default();
    let hops = Search::new(&start, goal.as_ref(), request).run(&mut parsed, &mut warnings)?;
    let reached = request.sink.map(|_| hops.iter().any(|hop| hop.is_goal));

    let sink = match goal {
        Some(Holder::Result(function)) if !request.is_backward => {
            Some(qualified_name(view, function)?)
        }
        Some(holder) => Some(describe(view, &holder)?),
        None => request.sink.map(str::to_owned),
    };
    Ok(Dataflow {
        source: describe(view, &start)?,
        sink,
        back: request.is_backward,
        hops: depth_first(hops, reached == Some(true)),
        reached,
        warnings,
    })
}

/// `None` for a function outside the repository, which has only a name.
fn goal(workspace: &Workspace, parsed: &mut Parsed<'_>, sink: &str) -> Result<Option<Holder>> {
    match holder(workspace, parsed, sink) {
        Err(error) if error.is_miss() && parsed.is_mentioned(sink) => Ok(None),
        found => found.map(Some),
    }
}

/// Breadth first, so that each holder is reached by the fewest hops.
struct Search<'a> {
    request: &'a Request<'a>,
    goal: Option<&'a Holder>,
    seen: FxHashSet<State>,
    /// Each with the position of the hop that led to it, and the depth of the hops that leave it.
    queue: VecDeque<(State, Option<usize>, u32)>,
}

impl<'a> Search<'a> {
    fn new(start: &Holder, goal: Option<&'a Holder>, request: &'a Request<'a>) -> Self {
        let first = State { holder: start.clone(), calls: Vec::new() };
        let seen = FxHashSet::from_iter([first.clone()]);
        Self { request, goal, seen, queue: VecDeque::from([(first, None, 1)]) }
    }

    /// Each hop follows its parent.
    fn run<'v>(mut self, parsed: &mut Parsed<'v>, warnings: &mut Warnings) -> Result<Vec<Hop<'v>>> {
        let view = parsed.view;
        let (mut hops, mut sources) = (Vec::new(), Sources::new(view));

        while let Some((state, parent, depth)) = self.queue.pop_front() {
            self.request.cancellation.heed()?;
            if hops.len() >= MOST_HOPS {
                warnings.add(format!(
                    "the search stopped after {MOST_HOPS} hops; start from a holder on the way"
                ));
                break;
            }

            for Step { file, line, how, through, to } in self.new_steps(parsed, &state, warnings)? {
                let is_goal = self.is_goal(&to);
                let (holder, stopped) = match to {
                    End::Stop(_, why) => (None, Some(why)),
                    End::State(next) if is_goal => (Some(describe(view, &next.holder)?), None),
                    End::State(next) => {
                        (Some(describe(view, &next.holder)?), self.go_on(next, hops.len(), depth))
                    }
                };

                warnings.rest_on_files(view, [file]);
                let path = view.path(file);
                let source = sources.get(file)?.lines(line..=line, CONTEXT_WIDTH).next();
                hops.push(Hop {
                    depth,
                    path,
                    line,
                    how,
                    through,
                    holder,
                    stopped,
                    source,
                    parent,
                    is_goal,
                });
            }
        }
        Ok(hops)
    }

    /// The ways on from a state that lead to no state which is known, with each stop once.
    fn new_steps(
        &mut self,
        parsed: &mut Parsed<'_>,
        state: &State,
        warnings: &mut Warnings,
    ) -> Result<Vec<Step>> {
        let mut steps = if self.request.is_backward {
            backward::steps(parsed, state, warnings)?
        } else {
            forward::steps(parsed, state, warnings)?
        };

        let mut stops = FxHashSet::default();
        steps.retain(|step| match &step.to {
            End::State(next) => self.seen.insert(next.clone()),
            End::Stop(_, why) => stops.insert((step.file, step.line, why.clone())),
        });
        Ok(steps)
    }

    /// Queues the state that a hop leads to, or else says why not.
    fn go_on(&mut self, next: State, hop: usize, depth: u32) -> Option<String> {
        if depth >= self.request.depth {
            return Some("--depth is reached".to_owned());
        }
        self.queue.push_back((next, Some(hop), depth + 1));
        None
    }

    fn is_goal(&self, end: &End) -> bool {
        match (end, self.goal) {
            // A value reaches a function by entering any of its variables.
            (
                End::State(State { holder: Holder::Local(function, _), .. }),
                Some(Holder::Result(goal)),
            ) => !self.request.is_backward && function == goal,
            (End::State(state), Some(goal)) => state.holder == *goal,
            (End::Stop(Some(name), _), None) => {
                self.request.sink.and_then(|sink| sink.rsplit('.').next()) == Some(name.as_str())
            }
            _ => false,
        }
    }
}

/// Takes hops that follow their parents. With `to_goals`, only those that lead to a goal are kept.
fn depth_first(hops: Vec<Hop<'_>>, to_goals: bool) -> Vec<Hop<'_>> {
    let ways: Vec<Vec<_>> = (0..hops.len())
        .map(|hop| std::iter::successors(Some(hop), |&hop| hops[hop].parent).collect())
        .collect();
    let wanted: FxHashSet<_> =
        ways.iter().filter(|way| !to_goals || hops[way[0]].is_goal).flatten().copied().collect();
    let mut kept: Vec<_> =
        ways.into_iter().zip(hops).filter(|(way, _)| wanted.contains(&way[0])).collect();
    kept.sort_by(|(a, _), (b, _)| a.iter().rev().cmp(b.iter().rev()));
    kept.into_iter().map(|(_, hop)| hop).collect()
}

fn describe(view: &View, holder: &Holder) -> Result<String> {
    Ok(match holder {
        Holder::Local(function, name) if function.symbol.some().is_none() => name.clone(),
        Holder::Local(function, name) => format!("{}.{name}", qualified_name(view, *function)?),
        Holder::Symbol(symbol) => qualified_name(view, *symbol)?,
        Holder::Result(function) => format!("{}.return", qualified_name(view, *function)?),
    })
}

/// `function.name`, `function.return`, a function for its result, or a field or variable.
fn holder(workspace: &Workspace, parsed: &mut Parsed<'_>, text: &str) -> Result<Holder> {
    let view = parsed.view;
    let kind =
        |target: Target| facts_of(view, target.file).map(|facts| facts.symbol(target.symbol).kind);
    let runs = |kind: SymbolKind| {
        kind.is_callable()
            || matches!(kind, SymbolKind::Property | SymbolKind::Route | SymbolKind::Test)
    };
    let miss = match select(workspace, view, text).map(|selected| selected.target) {
        Ok(target) if kind(target)?.is_callable() => return Ok(Holder::Result(target)),
        Ok(target) if kind(target)?.is_data() || kind(target)? == SymbolKind::Property => {
            return Ok(Holder::Symbol(target));
        }
        Ok(target) => {
            return Err(Error::new(format!(
                "`{text}` is a {}, which holds no value",
                kind(target)?.label()
            ))
            .hint("name a field, a variable, function.parameter or function.return"));
        }
        Err(error) if error.is_miss() => error,
        Err(error) => return Err(error),
    };
    let Some((function, name)) = text.rsplit_once(['.', '#']) else {
        return Err(miss.hint("write a parameter or a local as function.name"));
    };
    let function = match select(workspace, view, function) {
        Ok(selected) if runs(kind(selected.target)?) => selected.target,
        Err(error) if !error.is_miss() => return Err(error),
        _ => return Err(miss),
    };
    let (name, locals) = (name.trim_start_matches('$'), parsed.locals(function)?);
    match name {
        "return" => Ok(Holder::Result(function)),
        _ if locals.iter().any(|local| local == name) => {
            Ok(Holder::Local(function, name.to_owned()))
        }
        _ => Err(Error::miss(format!(
            "{} has no parameter or variable `{name}`",
            qualified_name(view, function)?
        ))
        .hint(format!("it has: {}", [&locals[..], &["return".to_owned()]].concat().join(", ")))),
    }
}
