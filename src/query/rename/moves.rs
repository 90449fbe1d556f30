//! The files and folders whose names follow from a symbol's.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Family, Subject};
use crate::error::Result;
use crate::index::View;
use crate::query::support::doubt::in_case;
use crate::query::support::facts_of;
use crate::resolve::{FileId, Files, paths};

#[derive(PartialEq, Serialize)]
pub(super) struct Move {
    pub from: String,
    pub to: String,
}

pub(super) fn required(subject: &Subject<'_>, family: &Family) -> Result<Vec<Move>> {
    let (view, mut moves) = (subject.view, Vec::new());
    for member in &family.members {
        let facts = facts_of(view, member.file)?;
        let case = (view.rules(facts).traits().naming.names_file)(facts.symbol(member.symbol));
        let Some(case) = case else { continue };

        let path = view.path(member.file);
        let [from, to] = [subject.word(), subject.new_word()]
            .map(|name| paths::join(paths::parent(path), &in_case(name, case)));
        let Some(extension) = path.strip_prefix(&from).filter(|rest| rest.starts_with('.')) else {
            continue;
        };

        // What a module holds is looked for in the folder of its name.
        let has_folder = facts.symbol(member.symbol).members.some().is_some()
            && matches!(case, crate::resolve::Case::Snake)
            && view.has_directory(&from);
        for ending in [extension].into_iter().chain(has_folder.then_some("")).filter(|_| from != to)
        {
            let found = Move { from: format!("{from}{ending}"), to: format!("{to}{ending}") };
            if view.find(&found.to).is_some() || view.has_directory(&found.to) {
                let place = subject.place(member.file, 1);
                return Err(subject.conflict(format_args!(
                    "the name that the file with {place} would need is taken"
                )));
            }
            moves.extend((!moves.contains(&found)).then_some(found));
        }
    }
    Ok(moves)
}

/// The new path of each file that the moves take along.
pub(super) fn paths(view: &View, moves: &[Move]) -> FxHashMap<FileId, String> {
    let moved = moves.iter().flat_map(|Move { from, to }| {
        let files = view.find(from).into_iter().chain(view.under(from));
        files.map(move |file| (file, format!("{to}{}", &view.path(file)[from.len()..])))
    });
    moved.collect()
}
