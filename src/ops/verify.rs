//! `verify`

use super::{Operation, Parameter};
use crate::answer::{Answer, Budget, escaped};
use crate::error::Result;
use crate::index::{Coverage, Verified, ViewOptions};

const ALL: Parameter = Parameter::flag("all", "Check every shard, not a random sample");

pub(super) const OPERATION: Operation = Operation {
    command: "verify",
    summary: "Check the stored graph of HEAD against its source",
    details: "It parses the files of each chosen shard again. If any facts differ, it names the files and exits with 1.",
    tool: None,
    parameters: &[ALL],
    budget: None,
    run: |call| {
        let coverage = if call.arguments.flag(ALL) { Coverage::All } else { Coverage::Sample };
        call.reply(
            &call
                .workspace
                .verify(coverage, &ViewOptions { progress: call.progress, ..Default::default() })?,
        )
    },
};

impl Answer for Verified {
    fn text(&self, _: Budget) -> Result<String> {
        let Self { commit, shards, checked_shards, unchecked_files, differing } = self;
        let mut text = format!(
            "{checked_shards} of {shards} shards of {commit:.12} checked, {} differing\n",
            differing.len()
        );
        if *unchecked_files > 0 {
            text += &format!("files that this clone lacks, so not checked: {unchecked_files}\n");
        }
        for shard in differing {
            text += &format!(
                "{:.12}: {}\n",
                shard.shard.as_deref().unwrap_or("missing"),
                escaped(&shard.files.join(", "))
            );
        }
        if !differing.is_empty() {
            text += "hint: `git codegraph index --force` rebuilds the graph from source\n";
        }
        Ok(text)
    }

    fn is_negative(&self) -> bool {
        !self.differing.is_empty()
    }
}
