//! The edits that give a symbol another name, and what they leave.
//!
//! Invariant: only what is proved is changed. Each other place that holds the word is either known to
//! mean something else or listed. Nothing is written here.

mod counterparts;
mod edits;
mod family;
mod layout;
mod left;
mod loose;
mod moves;
mod names;
mod patch;
mod proof;
mod repeats;
mod texts;

use rayon::prelude::*;
use serde::Serialize;

use super::support::doubt::Doubt;
use super::support::facts_of;
use super::support::listing::Listing;
use super::support::selector::select_among;
use crate::error::{Error, Result};
use crate::facts::{Facts, Symbol, Visibility};
use crate::index::{Expansion, Proposed, Rewrite, View, Workspace};
use crate::resolve::{self, FileId, Files, Naming, Target, Traits};
use crate::scope::Tier;
use edits::Edited;
use family::Family;
use left::Left;
use moves::Move;
use texts::Holders;

#[derive(Serialize)]
pub struct Rename {
    /// As it was before.
    symbol: Listing,
    new_name: String,
    written: bool,
    /// Whether nothing that is left may be a use.
    complete: bool,
    public: bool,
    /// How many names were replaced, and how many of them define it or a symbol that goes with it.
    places: usize,
    definitions: usize,
    /// The qualified names of those symbols, as they were.
    others: Vec<String>,
    files: Vec<ChangedFile>,
    /// The files and folders that must get the new name too. They are not moved.
    moves: Vec<Move>,
    /// Why something that no line shows may depend on the old name.
    unseen: Vec<Doubt>,
    /// How the name may be known outside the repository.
    cautions: Vec<String>,
    left: Vec<Left>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<String>,
}

#[derive(Serialize)]
struct ChangedFile {
    path: String,
    places: usize,
}

pub struct Plan {
    pub answer: Rename,
    pub rewrites: Vec<Rewrite>,
    pub expansions: Vec<Expansion>,
}

/// The symbol that was asked for, and its two names.
struct Subject<'v> {
    shown: &'v View,
    /// With every file, whatever the scope.
    view: &'v View,
    target: Target,
    symbol: &'v Symbol,
    traits: &'static Traits,
    naming: &'static Naming,
    old: &'v str,
    new: String,
}

impl Subject<'_> {
    /// The old name without its marks.
    fn word(&self) -> &str {
        self.naming.word(self.old)
    }

    fn new_word(&self) -> &str {
        self.naming.word(&self.new)
    }

    /// A place for a message, unless the scope withholds it.
    fn place(&self, file: FileId, line: u32) -> String {
        match self.shown.is_readable(file) {
            true => format!("{}:{line}", self.view.path(file)),
            false => "a line that the scope withholds".to_owned(),
        }
    }

    /// `Cart.total at cart.py:3`
    fn describe(&self, target: Target) -> String {
        match self.view.facts(target.file).filter(|_| self.shown.shows(target)) {
            Some(facts) => {
                let (path, line) =
                    (self.view.path(target.file), facts.symbol(target.symbol).name_line.get());
                format!("{} at {path}:{line}", facts.qualified_name(target.symbol))
            }
            None => "a symbol that the scope withholds".to_owned(),
        }
    }

    fn refusal(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(format!("cannot rename `{}` to `{}`: {cause}", self.old, self.new))
    }

    /// For a cause that lies in the new name.
    fn conflict(&self, cause: impl std::fmt::Display) -> Error {
        self.refusal(cause).hint("choose another name; no file was changed")
    }
}

pub fn plan(
    workspace: &Workspace,
    shown: &View,
    selector: &str,
    name: &str,
    is_dry: bool,
) -> Result<Plan> {
    let view = shown.unscoped();
    let selected =
        select_among(workspace, shown, selector, |it| resolve::namesakes(view, &[it]))?.target;
    let subject = names::subject(shown, selected, name)?;

    let mut holders = Holders::find(&workspace.unscoped(), &subject)?;
    let blocks = holders.inspect(&subject);
    let before = Proposed::new(view, opened(&blocks));
    let family = Family::of(&subject, &before, &mut holders)?;
    names::require_free(&subject, &before, &family)?;

    let edited = edits::edit(&subject, &before, &family, &holders, &workspace.expansions())?;
    require_writable(workspace, &subject, &edited)?;
    let moves = moves::required(&subject, &family)?;
    let mut findings = left::find(&subject, &before, &family, &holders, &edited, &moves)?;

    let new_blocks: Vec<_> = edited.par_iter().map(|it| (it.file, it.block(&subject))).collect();
    let after = Proposed::new(view, opened(&blocks).chain(opened(&new_blocks)));
    let views = [before.displaced(Default::default()), after.displaced(moves::paths(view, &moves))];
    let lost = proof::prove(&subject, &views, &family, &edited)?;
    findings.add_lost(&subject, &lost)?;

    let cautions = std::mem::take(&mut findings.cautions);
    let (left, unseen) = findings.finish(&subject, &holders, &edited);
    let files =
        edited.iter().map(|it| ChangedFile { path: it.text.path.clone(), places: it.edits.len() });
    let answer = Rename {
        symbol: Listing::of(shown, subject.target)?,
        new_name: subject.new.clone(),
        written: !is_dry,
        complete: unseen.is_empty() && left.iter().all(|line| !line.may_be_use),
        public: is_public(&subject)?,
        places: edited.iter().map(|it| it.edits.len()).sum(),
        definitions: family.members.len(),
        others: others(&subject, &family),
        files: files.collect(),
        moves,
        unseen,
        cautions,
        left,
        patch: is_dry.then(|| patch::of(workspace, &edited)).transpose()?,
    };

    let expansions = edited.iter().flat_map(|it| it.expansions.clone()).collect();
    let rewrites = edited.into_iter().map(|it| Rewrite {
        path: it.text.path.clone(),
        before: it.text.bytes.clone(),
        splices: it.splices,
    });
    Ok(Plan { answer, rewrites: rewrites.collect(), expansions })
}

fn name_of(view: &View, target: Target) -> Option<&str> {
    view.facts(target.file).map(|facts| facts.name(facts.symbol(target.symbol).name))
}

fn opened(blocks: &[(FileId, Vec<u8>)]) -> impl Iterator<Item = (FileId, &Facts)> {
    blocks.iter().map(|(file, block)| (*file, Facts::open(block).expect("a new block is sound")))
}

fn require_writable(
    workspace: &Workspace,
    subject: &Subject<'_>,
    edited: &[Edited<'_>],
) -> Result<()> {
    let paths = edited.iter().map(|it| it.text.path.as_str());
    let least = paths.map(|path| (workspace.tier(path), path)).max_by_key(|&(tier, _)| {
        // Of those that are denied, one that may be named tells the most.
        (tier < Tier::ReadWrite, tier)
    });

    match least.zip(workspace.gate()).filter(|((tier, _), _)| *tier < Tier::ReadWrite) {
        Some(((tier, path), gate)) => {
            let shown = if tier < Tier::ReadOnly { "a file that it withholds" } else { path };
            let denial = gate.denial(shown, Tier::ReadOnly);
            Err(denial.hints().iter().fold(subject.refusal(&denial), Error::hint))
        }
        None => Ok(()),
    }
}

fn others(subject: &Subject<'_>, family: &Family) -> Vec<String> {
    let qualified = |it: &Target| Some(subject.view.facts(it.file)?.qualified_name(it.symbol));
    let is_constructor = |it: &&Target| {
        subject.view.facts(it.file).is_some_and(|facts| {
            subject.symbol.kind.is_type() && facts.symbol(it.symbol).kind.is_callable()
        })
    };

    let mut names: Vec<_> =
        family.members.iter().filter(|it| !is_constructor(it)).filter_map(qualified).collect();
    let own = qualified(&subject.target);
    names.retain(|name| Some(name) != own.as_ref());
    names.sort();
    names.dedup();
    names
}

fn is_public(subject: &Subject<'_>) -> Result<bool> {
    let Target { file, symbol } = subject.target;
    Ok(matches!(subject.symbol.visibility, Visibility::Public | Visibility::Protected)
        && !facts_of(subject.view, file)?.is_local(symbol)
        && !resolve::is_in_application(subject.view, file))
}
