//! The text of a data flow: a tree of hops, each under the one that led to it.

use super::Dataflow;
use crate::answer::page::counted;
use crate::answer::{Answer, Budget};
use crate::error::Result;

impl Dataflow<'_> {
    fn totals(&self) -> String {
        let (hops, stops) = (
            counted(self.hops.len(), "hop"),
            self.hops.iter().filter(|hop| hop.stopped.is_some()).count(),
        );
        let (source, verb) = (&self.source, if self.back { "come from" } else { "reach" });
        match (&self.sink, self.reached) {
            (Some(sink), Some(true)) => format!("{source} can {verb} {sink}, in {hops}"),
            (Some(sink), _) => format!(
                "{source} is not seen to {verb} {sink}: {hops}, tracking stopped at {stops}"
            ),
            _ if self.hops.is_empty() => format!(
                "{source}: no assignment, argument or return {}",
                if self.back { "gives it a value" } else { "takes it further" }
            ),
            _ => format!(
                "{source} {} {hops}; tracking stopped at {stops}",
                if self.back { "comes by" } else { "goes on by" }
            ),
        }
    }
}

impl Answer for Dataflow<'_> {
    fn text(&self, budget: Budget) -> Result<String> {
        // The nearest hops are the last to be cut.
        let mut order: Vec<_> = (0..self.hops.len()).collect();
        order.sort_by_key(|&index| self.hops[index].depth);
        let mut ranks = vec![0; order.len()];
        order.into_iter().enumerate().for_each(|(rank, index)| ranks[index] = rank);
        budget.fit(|page| {
            let anchors = page.take_items(self.hops.len(), "hop");
            let sources = page.take(anchors);
            page.row(self.totals());
            self.warnings.write(page);
            for (hop, &rank) in self.hops.iter().zip(&ranks).filter(|&(_, &rank)| rank < anchors) {
                let through =
                    hop.through.as_ref().map_or(String::new(), |name| format!(" through {name}()"));
                let holder = hop.holder.as_ref().map_or(String::new(), |holder| {
                    format!(" {} {holder}", if self.back { "<-" } else { "->" })
                });
                let stopped =
                    hop.stopped.as_ref().map_or(String::new(), |why| format!("; stops: {why}"));
                page.row(format_args!(
                    "{:1$}{2}:{3} {4}{through}{holder}{stopped}",
                    "",
                    hop.depth as usize - 1,
                    hop.path,
                    hop.line,
                    hop.how
                ));
                page.source(hop.path, hop.source.iter().filter(|_| rank < sources));
            }

            if page.is_cut() {
                page.cut("raise --budget, or name a sink");
            } else {
                page.leave_out_part("source", anchors - sources, "hop");
            }
        })
    }

    fn is_negative(&self) -> bool {
        self.reached == Some(false)
    }
}
