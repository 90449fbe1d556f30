//! The doubts that come from files which were not read, and from imports which were not followed.

use super::unparsed::Unparsed;
use super::{Doubter, Inquiry, Kind, Need};
use crate::answer::page::counted;
use crate::facts::ProblemKind;
use crate::index::View;
use crate::lang::Dialect;
use crate::lang::common::strays::may_name_code;
use crate::query::support::warnings::describe;
use crate::resolve::{self, FailedImport, FileId, Files};
use crate::store::IGNORE_FILE;

/// How much is read of the source files that are too large to be parsed.
const MOST_UNPARSED_BYTES: u64 = 32 << 20;

/// Of the undecided sites, this many are traced back to an import.
const MOST_TRACED: usize = 8;

#[derive(Default)]
pub(super) struct OutOfSight {
    /// Files that have no facts, and are searched instead.
    pub unparsed: Vec<Unparsed>,
    /// The others, which are not read either.
    unread: Vec<FileId>,
    submodules: Vec<String>,
}

/// Whether a file or folder that could not be searched might have used a symbol.
pub fn matters_if_missed(path: &str) -> bool {
    path.ends_with('/') || Dialect::of_path(path).is_some() || may_name_code(path)
}

impl OutOfSight {
    fn of(view: &View, with_texts: bool) -> Self {
        let mut found = Self { submodules: view.submodules(), ..Self::default() };
        let mut room = MOST_UNPARSED_BYTES;

        let texts = if with_texts { view.problems_of_texts() } else { &[] };
        for &(file, problem) in view.problems().iter().chain(texts) {
            if problem.kind.skips_file() && problem.kind != ProblemKind::Binary {
                let status = view.unparsed_status(file).filter(|&(size, _)| size <= room);
                room = status.map_or(0, |(size, _)| room - size);
                match status {
                    Some((_, stamp)) => found.unparsed.push(Unparsed::new(file, stamp)),
                    None => found.unread.push(file),
                }
            }
        }
        found
    }
}

impl Doubter<'_> {
    /// Text files of that size are mostly data, so only a thorough inquiry reads them.
    pub(super) fn out_of_sight(&self, is_thorough: bool) -> &OutOfSight {
        let known = &self.out_of_sight[usize::from(is_thorough)];
        known.get_or_init(|| OutOfSight::of(self.shown.unscoped(), is_thorough))
    }
}

impl Inquiry<'_, '_> {
    fn ask_imports(&mut self) {
        let mut sites = self.uses.uncertain.iter().take(MOST_TRACED).filter(|_| !self.is_member());
        if let Some(FailedImport { file, line, specifier }) =
            sites.find_map(|site| resolve::failed_import(self.view, site))
        {
            let what =
                format!("imports `{specifier}`, which could not be followed and may lead to it");
            self.doubt_at(Kind::FailedImport, (file, line), what);
        }
    }

    pub(super) fn ask_sight(&mut self) {
        self.ask_imports();

        let view = self.view;
        if let Some(problem) =
            self.facts.problems().first().filter(|_| self.doubter.need == Need::Verdict)
        {
            self.doubt(Kind::OutOfSight, describe(self.path(), problem));
        }

        // An answer that searches all files knows better which it could not read.
        if self.doubter.need == Need::Verdict {
            return;
        }

        let OutOfSight { unread, submodules, .. } = self.doubter.out_of_sight(self.is_thorough);
        let unread = unread
            .iter()
            .filter(|&&file| self.is_of_family(file) || view.dialect(file).is_markup())
            .map(|&file| view.path(file));
        let is_visible = self.is_offered();
        let unseen: [(Vec<_>, _, _); 3] = [
            (unread.filter(|_| is_visible).collect(), "oversized file", "`check` searches them"),
            (
                submodules.iter().map(String::as_str).filter(|_| is_visible).collect(),
                "submodule",
                "`check` searches those that are checked out",
            ),
            (
                view.absent().iter().map(String::as_str).filter(|_| self.is_thorough).collect(),
                "file",
                "this clone lacks their content",
            ),
        ];
        for (paths, noun, remark) in unseen {
            if let Some(first) = paths.first() {
                let reason = format!(
                    "{} not searched, such as {first}; {remark}",
                    counted(paths.len(), noun)
                );
                self.doubt_in(Kind::OutOfSight, first, None, reason);
            }
        }

        if self.is_thorough && view.find_text(IGNORE_FILE).is_some() {
            let reason =
                format!("what {IGNORE_FILE} leaves out was not searched; `check` searches it");
            self.doubt_in(Kind::OutOfSight, IGNORE_FILE, None, reason);
        }
    }
}
