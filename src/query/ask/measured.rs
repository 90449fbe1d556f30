//! Every candidate with its signals, from which the weights are fitted.

use serde::Serialize;

use super::digest::digest;
use super::question::ideas;
use super::signals::Signal;
use super::text::Text;
use super::{Request, listing, search};
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::index::{View, Workspace};

#[derive(Serialize)]
pub struct Measured {
    is_report: bool,
    signals: Vec<String>,
    candidates: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    path: String,
    name: String,
    kind: &'static str,
    line: u32,
    values: Vec<f32>,
}

pub fn measure(workspace: &Workspace, view: &View, request: &Request<'_>) -> Result<Measured> {
    let text = Text::of(digest(request.question).lines);
    let found = search(workspace, view, &text, &ideas(&text), request, None)?;
    let rows = found.candidates.iter().map(|candidate| {
        let it = listing(view, candidate.target)?;
        let values = candidate.signals.0.to_vec();
        Ok(Row {
            path: it.path,
            name: it.qualified_name,
            kind: it.kind,
            line: it.name_line,
            values,
        })
    });

    Ok(Measured {
        is_report: text.is_report(),
        signals: Signal::ALL.iter().map(|signal| format!("{signal:?}")).collect(),
        candidates: rows.collect::<Result<_>>()?,
    })
}

impl Answer for Measured {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit_json(self)
    }
}
