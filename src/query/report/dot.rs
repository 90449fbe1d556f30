//! Graphs in the language of Graphviz.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::answer::{Answer, Budget, escaped};
use crate::error::Result;
use crate::facts::Role;
use crate::index::{View, Workspace};
use crate::query::support::graph::{Body, Forward, qualified_name, uses_of};
use crate::query::support::selector::select;
use crate::query::support::whole::cycles::tangles;
use crate::query::support::whole::units::Units;
use crate::query::support::whole::{Region, Whole};
use crate::resolve::{Files, Reach, Target};

#[derive(Serialize)]
pub struct Dot {
    dot: String,
}

impl Answer for Dot {
    fn is_data(&self) -> bool {
        true
    }

    fn text(&self, _: Budget) -> Result<String> {
        Ok(self.dot.clone())
    }
}

/// Graphviz reads backslashes and HTML entities in a label.
fn quoted(lines: &[&str]) -> String {
    let line = |text: &&str| {
        escaped(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    };
    format!("\"{}\"", lines.iter().map(line).collect::<Vec<_>>().join("\\n"))
}

fn graph(statements: impl IntoIterator<Item = String>) -> Dot {
    let body: String = statements.into_iter().map(|statement| format!("  {statement}\n")).collect();
    Dot { dot: format!("digraph {{\n  rankdir=LR\n  node [shape=box]\n{body}}}\n") }
}

/// The edges that would break a cycle are red.
pub fn modules_as_dot(whole: &Whole<'_>, region: &Region) -> Dot {
    let units = Units::new(whole, region);
    let breaks: Vec<_> =
        tangles(&units.weights).into_iter().flat_map(|tangle| tangle.breaks).collect();
    let clusters = units.clusters().into_iter().enumerate().map(|(number, members)| {
        let nodes: String = members
            .iter()
            .map(|&unit| format!(" n{unit} [label={}]", quoted(&[&units.all[unit].name])))
            .collect();
        format!(
            "subgraph {}{number} {{{nodes} }}",
            if members.len() > 1 { "cluster_" } else { "alone_" }
        )
    });
    let edges = units.weights.iter().map(|(&(from, to), count)| {
        format!(
            "n{from} -> n{to} [label={count}{}]",
            if breaks.contains(&(from, to)) { " color=red" } else { "" }
        )
    });
    graph(clusters.chain(edges))
}

/// What uses a symbol and what it calls. An edge that dispatch or an event makes is dashed.
pub fn neighbourhood_as_dot(workspace: &Workspace, view: &View, selector: &str) -> Result<Dot> {
    let centre = select(workspace, view, selector)?.target;
    let uses = uses_of(view, centre, Reach::All);
    let sites = uses
        .direct
        .iter()
        .map(|site| (site, false))
        .chain(uses.indirect.iter().map(|(site, _)| (site, true)));
    let callers = sites.filter(|(site, _)| site.reference.role != Role::Import);
    let callers = callers.map(|(site, is_indirect)| {
        (Target { file: site.file, symbol: site.reference.within }, centre, is_indirect)
    });
    let calls = Forward::new(view).calls(&[Body::of(view, centre)?])?.decided;
    let edges: Vec<_> = callers
        .chain(calls.iter().map(|call| (centre, call.callee, call.through.is_some())))
        .collect();
    let id = |target: Target| format!("n{}_{}", target.file.0, target.symbol.get());
    let mut statements = BTreeSet::new();
    for target in edges.iter().flat_map(|&(from, to, _)| [from, to]).chain([centre]) {
        let name = target
            .symbol
            .some()
            .map_or(Ok("(top level)".to_owned()), |_| qualified_name(view, target))?;
        let style = if target == centre { " style=bold" } else { "" };
        statements.insert((
            0,
            format!("{} [label={}{style}]", id(target), quoted(&[&name, view.path(target.file)])),
        ));
    }
    statements.extend(edges.iter().map(|&(from, to, is_indirect)| {
        (
            1,
            format!(
                "{} -> {}{}",
                id(from),
                id(to),
                if is_indirect { " [style=dashed]" } else { "" }
            ),
        )
    }));
    Ok(graph(statements.into_iter().map(|(_, statement)| statement)))
}
