//! Holds a plan against the scopes, which are read anew for every call.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::link::Link;
use super::payload::Payload;
use super::plan::{Access, Plan, Reach, shown};
use super::protected::{self, Protection};
use super::{advice, client_files, text_of};
use crate::answer::escaped;
use crate::answer::page::last_word;
use crate::disk::resolve;
use crate::scope::{Scope, Tier};

/// How many of the allowed names a denied listing gives.
const MOST_NAMES: usize = 50;

const ASK_THE_USER: &str = "If the task needs more, tell the user which file and why.";

/// The error is the text of a denial.
type Found = Result<Option<Rc<Scope>>, String>;

/// What the user is asked before a denial.
#[cfg_attr(not(unix), expect(dead_code, reason = "there is no screen to read it"))]
pub struct Question<'a> {
    pub tool: &'a str,
    pub path: &'a Path,
    pub needs: Tier,
    pub has: Tier,
}

pub struct Scopes {
    session: Found,
    /// By the nearest scope file.
    known: FxHashMap<PathBuf, Found>,
}

impl Scopes {
    /// The session's scope is that of the first of `homes` that has one.
    pub fn around(homes: &[PathBuf]) -> Self {
        let mut scopes = Self { session: Ok(None), known: FxHashMap::default() };
        scopes.session = homes.iter().find_map(|home| scopes.nearest(home).transpose()).transpose();
        scopes
    }

    fn nearest(&mut self, path: &Path) -> Found {
        let Some(file) = Scope::find(path) else { return Ok(None) };
        let unreadable = |error| format!("A scope is on and cannot be read: {}.", text_of(&error));
        let read = || Scope::enforced(path).map(|scope| scope.map(Rc::new)).map_err(unreadable);
        self.known.entry(file).or_insert_with(read).clone()
    }

    /// The session's scope and the path's own. Each must allow an access.
    fn over(&mut self, path: &Path) -> Result<Vec<Rc<Scope>>, String> {
        let mut scopes: Vec<_> =
            self.session.clone()?.into_iter().chain(self.nearest(path)?).collect();
        scopes.dedup_by(|a, b| a.root() == b.root());
        Ok(scopes)
    }

    pub fn tier(&mut self, path: &Path) -> Tier {
        let least = |scopes: Vec<Rc<Scope>>| scopes.iter().map(|scope| scope.tier(path)).min();
        self.over(path).map_or(Some(Tier::Blocked), least).unwrap_or(Tier::ReadWrite)
    }
}

/// The error says why the call may not go ahead.
pub fn check(
    plan: &Plan,
    payload: &Payload,
    scopes: &mut Scopes,
    mut link: Option<&mut Link>,
) -> Result<(), String> {
    if let Some(session) = scopes.session.clone()?.filter(|session| !session.is_explorer) {
        for directory in &plan.own_directories {
            if scopes.nearest(directory)?.is_none_or(|own| own.root() != session.root()) {
                let (name, root) = (escaped(&session.name), session.root().to_string_lossy());
                return Err(format!(
                    "The scope `{name}` is on. Run `git codegraph` in {}, where it holds.",
                    escaped(&root)
                ));
            }
        }
    }
    for (directory, refusal) in &plan.refusals {
        if let Some(scope) = scopes.over(directory)?.first() {
            return Err(format!(
                "The scope `{}` is on, and this call {refusal}.",
                escaped(&scope.name)
            ));
        }
    }
    let mut protections = FxHashMap::default();
    for access in plan.accesses.iter().filter(|access| !is_stream(&access.path)) {
        for scope in scopes.over(&access.path)? {
            let protection = protections
                .entry(scope.root().to_owned())
                .or_insert_with(|| Protection::of(scope.root()));
            let case = Case {
                scope: &scope,
                protection,
                access,
                resolved: resolve(&access.path),
                plan,
                payload,
            };
            case.check(link.as_deref_mut())?;
        }
    }
    Ok(())
}

fn is_stream(path: &Path) -> bool {
    let is_plain = |name: &str| {
        matches!(
            name,
            "null" | "zero" | "random" | "urandom" | "tty" | "stdin" | "stdout" | "stderr"
        ) || name.strip_prefix("fd/").is_some_and(|number| number.parse::<u32>().is_ok())
    };
    if cfg!(windows) && path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("nul")) {
        return true;
    }

    // On Windows, Git Bash's `/dev` has been put on the drive of the working directory.
    let root = path.ancestors().last().unwrap_or(path);
    let name = path.strip_prefix(root.join("dev")).ok().and_then(Path::to_str);
    name.is_some_and(|name| is_plain(&name.replace(std::path::MAIN_SEPARATOR, "/")))
}

/// One access under one scope.
struct Case<'a> {
    scope: &'a Scope,
    protection: &'a Protection,
    access: &'a Access,
    resolved: PathBuf,
    plan: &'a Plan,
    payload: &'a Payload,
}

impl Case<'_> {
    fn check(&self, link: Option<&mut Link>) -> Result<(), String> {
        let (needs, is_directory) = (self.access.needs, self.resolved.is_dir());
        if needs == Tier::ReadWrite && self.is_protected(is_directory) {
            let (name, path) = (escaped(&self.scope.name), self.name());
            return Err(format!(
                "Writing {path} could change the scope `{name}`, its hooks or the git directory. Only the user may do that."
            ));
        }
        let mut tier = if is_directory { self.tier_below() } else { self.tier(&self.resolved) };
        if let Some(link) = link.filter(|_| tier < needs) {
            let question =
                Question { tool: &self.payload.tool, path: &self.resolved, needs, has: tier };
            tier = tier.max(link.ask(&question));
        }
        match (tier < needs, is_directory) {
            (false, _) => Ok(()),
            (true, false) => Err(self.of_file(tier)),
            (true, true) => Err(self.of_directory()),
        }
    }

    fn is_protected(&self, is_directory: bool) -> bool {
        let holds_one = || {
            self.scope.root().starts_with(&self.resolved) && self.access.reach.globs.is_empty()
                || self.scope.inside(&self.resolved).is_some()
                    && self.entries().any(|file| protected::is_named(&file))
        };
        self.protection.covers(&self.access.path, &self.resolved) || is_directory && holds_one()
    }

    fn entries(&self) -> impl Iterator<Item = PathBuf> {
        self.access.reach.entries(&self.resolved)
    }

    fn tier(&self, resolved: &Path) -> Tier {
        match self.scope.inside(resolved) {
            Some(path) => self.scope.tier_of(&path),
            None => self.scope.least_tier().max(client_files::tier(resolved)),
        }
    }

    /// The tier of the first entry that falls short, or else what is needed.
    fn tier_below(&self) -> Tier {
        let (own, needs) = (self.tier(&self.resolved), self.access.needs);
        // A directory passes its tier on, and no pattern reaches outside the root.
        if own >= needs || self.scope.inside(&self.resolved).is_none() {
            return own;
        }
        self.entries()
            .map(|entry| self.tier_of_entry(&entry))
            .find(|&tier| tier < needs)
            .unwrap_or(needs)
    }

    /// The name of a directory is no secret if that of a file in it is none.
    fn tier_of_entry(&self, entry: &Path) -> Tier {
        let own = self.tier(entry);
        if own >= self.access.needs || !entry.symlink_metadata().is_ok_and(|status| status.is_dir())
        {
            own
        } else if self.access.needs > Tier::Existence {
            self.access.needs
        } else if Reach::unignored().entries(entry).any(|file| self.tier(&file) > Tier::Blocked) {
            Tier::Existence
        } else {
            own
        }
    }

    /// A blocked name that a wildcard led to stays unknown.
    fn name(&self) -> String {
        let path = shown(&self.access.path, &self.payload.cwd);
        let last = self.access.path.file_name().unwrap_or_default().to_string_lossy();
        let is_known = self.plan.scripts.is_empty()
            || self.payload.cwd.starts_with(&self.resolved)
            || self.plan.scripts.iter().any(|script| script.contains(&*last))
            || self.tier(&self.resolved) > Tier::Blocked;
        match (is_known, path.as_str()) {
            (false, _) => "a path that this command covers".to_owned(),
            (true, ".") => "the working directory".to_owned(),
            (true, _) => escaped(&path).into_owned(),
        }
    }

    fn opening(&self) -> String {
        let reason = self
            .scope
            .reason
            .lines()
            .next()
            .map(|reason| format!(" ({reason})"))
            .unwrap_or_default();
        escaped(&format!("The scope `{}`{reason}", self.scope.name)).into_owned()
    }

    fn of_file(&self, tier: Tier) -> String {
        let (scope, path) = (self.opening(), self.name());
        match tier {
            Tier::Blocked if self.scope.inside(&self.resolved).is_none() => {
                format!("{scope} blocks {path}, which leads outside its directory. {ASK_THE_USER}")
            }
            Tier::Blocked => format!("{scope} blocks {path}. {ASK_THE_USER}"),
            _ if self.access.needs == Tier::ReadWrite => {
                format!(
                    "{scope} does not let {path} be written: its tier is {tier}. {ASK_THE_USER}"
                )
            }
            Tier::Existence => format!("{scope} shows only that {path} exists. {ASK_THE_USER}"),
            _ => {
                let signatures =
                    advice::signatures(&self.resolved).unwrap_or_else(|error| text_of(&error));
                format!(
                    "{scope} shows only the signatures of {path}. {ASK_THE_USER}\n{}",
                    signatures.trim_end()
                )
            }
        }
    }

    fn of_directory(&self) -> String {
        let (scope, path) = (self.opening(), self.name());
        match self.access.needs {
            Tier::Existence => {
                format!("{scope} hides some names in {path}. {}", self.allowed_names())
            }
            Tier::ReadWrite => {
                format!(
                    "{scope} does not let every file in {path} be written. Name the files. {ASK_THE_USER}"
                )
            }
            _ => {
                let search = self.plan.patterns.first().map(|pattern| {
                    format!(
                        ", or search all that it allows with `git codegraph grep {}`",
                        escaped(&last_word(pattern))
                    )
                });
                format!(
                    "{scope} does not let every file in {path} be read. Name the files{}.",
                    search.unwrap_or_default()
                )
            }
        }
    }

    fn allowed_names(&self) -> String {
        let entries =
            self.scope.inside(&self.resolved).map(|_| self.entries()).into_iter().flatten();
        let mut names =
            entries.filter(|entry| self.tier_of_entry(entry) > Tier::Blocked).map(|entry| {
                format!(
                    "\n{}{}",
                    escaped(&shown(&entry, &self.payload.cwd)),
                    if entry.is_dir() { "/" } else { "" }
                )
            });
        let first: String = names.by_ref().take(MOST_NAMES).collect();
        match names.count() {
            _ if first.is_empty() => "It shows none of those asked for.".to_owned(),
            0 => format!("It shows these:{first}"),
            more => format!("It shows these:{first}\nmore: {more}; list a directory further down"),
        }
    }
}
