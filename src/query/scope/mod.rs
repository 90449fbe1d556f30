//! Questions about a scope: what it lists, what it gives each file, and what it should be for a task.

pub mod export;
pub mod map;
pub mod trace;

use serde::Serialize;

use crate::answer::page::{counted, joined};
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::index::Workspace;
use crate::scope::{Cause, FILE_NAME, Scope, Tier, WriteConflict, write_conflicts};

#[derive(Serialize)]
pub struct Status {
    /// `None` if there is no scope.
    scope: Option<Listed>,
    warnings: Vec<String>,
    /// Whether the line of totals is enough, as it is after an edit.
    #[serde(skip)]
    is_brief: bool,
}

#[derive(Serialize)]
struct Listed {
    name: String,
    path: String,
    /// Whether it is enforced now.
    active: bool,
    explorer: bool,
    reason: String,
    tiers: Vec<Patterns>,
}

#[derive(Serialize)]
struct Patterns {
    tier: Tier,
    patterns: Vec<String>,
}

impl Status {
    pub fn of(scope: Option<&Scope>) -> Self {
        let listed = scope.map(|scope| Listed {
            name: scope.name.clone(),
            path: scope.root().join(FILE_NAME).display().to_string(),
            active: scope.is_enforced(),
            explorer: scope.is_explorer,
            reason: scope.reason.clone(),
            tiers: Tier::LISTED
                .map(|tier| Patterns {
                    tier,
                    patterns: scope.patterns(tier).map(str::to_owned).collect(),
                })
                .into(),
        });
        let unused =
            scope.map(|scope| scope.unused_keys.join(", ")).filter(|keys| !keys.is_empty());
        let unused = unused.map(|keys| format!("these keys have no effect here: {keys}"));
        Self {
            scope: listed,
            warnings: scope.and_then(doubling).into_iter().chain(unused).collect(),
            is_brief: false,
        }
    }

    pub fn after_edit(scope: &Scope, warnings: Vec<String>) -> Self {
        Self {
            warnings: warnings.into_iter().chain(doubling(scope)).collect(),
            is_brief: true,
            ..Self::of(Some(scope))
        }
    }
}

fn doubling(scope: &Scope) -> Option<String> {
    let (count, original) =
        (scope.pattern_count(), scope.original_count.filter(|&count| count > 0)?);
    (count / 2 >= original).then(|| {
        format!("the scope has at least doubled, from {original} to {count} patterns; the task may need to be split")
    })
}

impl Answer for Status {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            let Some(scope) = &self.scope else {
                return page.row("no scope: every file may be read and written");
            };
            let tiers = if self.is_brief { &[] } else { &scope.tiers[..] };
            let shown = page.share_lists(tiers.iter().map(|list| &list.patterns[..]), "pattern");

            let counts = joined(
                scope.tiers.iter().map(|list| format!("{} {}", list.patterns.len(), list.tier)),
                ", ",
            );
            let state = if scope.active { "on" } else { "off" };
            let rest = if scope.explorer {
                "as an explorer it may read all files"
            } else {
                "the rest is blocked"
            };
            page.row(format_args!("scope `{}` is {state}; patterns: {counts}; {rest}", scope.name));
            self.warnings.iter().for_each(|warning| page.row(format_args!("warning: {warning}")));
            if !self.is_brief && !scope.reason.is_empty() {
                page.row(format_args!("reason: {}", joined(scope.reason.lines(), " ")));
            }
            for (list, patterns) in tiers.iter().zip(shown) {
                page.section(list.tier.label());
                patterns.iter().for_each(|pattern| page.row(pattern));
            }
        })
    }
}

#[derive(Serialize)]
pub struct Why {
    active: bool,
    paths: Vec<Decision>,
}

#[derive(Serialize)]
struct Decision {
    /// As it was typed, since a symlink may lead to a blocked name.
    path: String,
    tier: Tier,
    pattern: Option<String>,
    reason: String,
}

pub fn why(workspace: &Workspace, scope: &Scope, paths: &[&str]) -> Why {
    let decide = |typed: &&str| {
        let decided = scope.relative(&workspace.locate(typed)).map(|path| scope.decide(&path));
        let (tier, reason) = match decided {
            Some((tier, Cause::Pattern(pattern))) => {
                (tier, format!("`{pattern}` in {} matches it", tier.key().unwrap_or_default()))
            }
            Some((tier, Cause::Protected)) => {
                (tier, "a task may not change its scope or the git directory".to_owned())
            }
            Some((tier, Cause::Explorer)) => (tier, "an explorer may read all files".to_owned()),
            Some((tier, Cause::Unlisted)) => (tier, "no pattern matches it".to_owned()),
            None => (scope.least_tier(), "it lies outside the directory of the scope".to_owned()),
        };
        let pattern = if let Some((_, Cause::Pattern(pattern))) = decided {
            Some(pattern.to_owned())
        } else {
            None
        };
        Decision { path: (*typed).to_owned(), tier, pattern, reason }
    };
    Why { active: scope.is_enforced(), paths: paths.iter().map(decide).collect() }
}

impl Answer for Why {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            for Decision { path, tier, reason, .. } in page.take_list(&self.paths, "path") {
                page.row(format_args!("{path}: {tier}, since {reason}"));
            }
            if !self.active {
                page.row("the scope is off, so this is not enforced");
            }
        })
    }

    fn is_negative(&self) -> bool {
        self.paths.iter().any(|decision| decision.tier == Tier::Blocked)
    }
}

#[derive(Serialize)]
pub struct Conflicts {
    paths: Vec<String>,
    conflicts: Vec<WriteConflict>,
}

/// `paths` are the names of `scopes`.
pub fn conflicts(paths: Vec<String>, scopes: &[Scope]) -> Conflicts {
    Conflicts { paths, conflicts: write_conflicts(scopes) }
}

impl Answer for Conflicts {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            let shown = page.take_list(&self.conflicts, "conflict");
            let (conflicts, scopes) =
                (counted(self.conflicts.len(), "write conflict"), self.paths.len());
            page.row(format_args!("{conflicts} among {scopes} scopes"));
            for WriteConflict { scopes, patterns: [a, b], example } in shown {
                let [one, other] = scopes.map(|index| &self.paths[index]);
                page.row(format_args!("`{a}` of {one} and `{b}` of {other} both match {example}"));
            }
        })
    }

    fn is_negative(&self) -> bool {
        !self.conflicts.is_empty()
    }
}

/// Each file that git does not ignore, from the root of the workspace, with its tier.
pub fn files(workspace: &Workspace, scope: &Scope) -> Result<Vec<(String, Tier)>> {
    let (admitted, paths) = (workspace.under(scope.clone()), workspace.all_files()?.paths);
    let tiers: Vec<_> = paths.iter().map(|path| admitted.tier(path)).collect();
    Ok(paths.into_iter().zip(tiers).collect())
}
