//! The block of workflow rules in a Markdown file.
//!
//! Clients share such files, so the block's first line names those that want it, and it goes with the last.

use std::collections::BTreeSet;
use std::ops::Range;

use super::files::Draft;
use super::text;
use crate::error::Result;

pub const RULES: &str = include_str!("rules.md");

const START: &str = "<!-- >>> git-codegraph for ";
const START_CLOSES: &str = " >>> -->";
const END: &str = "<!-- <<< git-codegraph <<< -->";

struct Block {
    range: Range<usize>,
    /// Where the clients are named.
    names: Range<usize>,
    clients: BTreeSet<String>,
}

pub fn names(draft: &Draft, client: &str) -> Result<bool> {
    Ok(find(draft)?.is_some_and(|block| block.clients.contains(client)))
}

/// What the user changed inside a block stays until the block goes.
pub fn add(draft: &mut Draft, client: &str) -> Result<()> {
    match find(draft)? {
        Some(mut block) => {
            block.clients.insert(client.to_owned());
            block.write(&mut draft.text);
        }
        None => {
            text::append(&mut draft.text, &format!("{START}{client}{START_CLOSES}\n{RULES}{END}"))
        }
    }
    Ok(())
}

/// Returns whether the block stays for other clients.
pub fn remove(draft: &mut Draft, client: &str) -> Result<bool> {
    let Some(mut block) = find(draft)? else { return Ok(false) };
    block.clients.remove(client);
    block.write(&mut draft.text);
    Ok(!block.clients.is_empty())
}

impl Block {
    fn write(&self, text: &mut String) {
        if self.clients.is_empty() {
            return text::cut(text, self.range.clone());
        }
        let names: Vec<_> = self.clients.iter().map(String::as_str).collect();
        text.replace_range(self.names.clone(), &names.join(", "));
    }
}

fn find(draft: &Draft) -> Result<Option<Block>> {
    let text = &draft.text;
    let mut starts = text
        .match_indices(START)
        .map(|(at, _)| at)
        .filter(|&at| at == 0 || text[..at].ends_with('\n'));
    let Some(start) = starts.next() else { return Ok(None) };
    if let Some(second) = starts.next() {
        return Err(draft.unparsable(second, "this is a second block of our rules"));
    }
    let first = start + START.len();
    let listed = text[first..].lines().next().and_then(|line| line.split_once(START_CLOSES));
    let (Some((listed, _)), Some(length)) = (listed, text[start..].find(END)) else {
        return Err(
            draft.unparsable(start, format!("our rules start here, and no `{END}` ends them"))
        );
    };
    Ok(Some(Block {
        range: start..start + length + END.len(),
        names: first..first + listed.len(),
        clients: listed.split(',').map(|name| name.trim().to_owned()).collect(),
    }))
}
