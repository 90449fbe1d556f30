//! Registers the server, the guard and the rules with a client.
//!
//! Invariant: every file is read and every edit worked out before the first is written, and unwiring
//! restores each byte that the user has not changed since.

mod clients;
mod files;
mod json;
mod part;
mod report;
mod rules;
mod text;
mod toml;

use std::path::{Path, PathBuf};

pub use clients::CLIENTS;
pub use part::Role;
pub use report::{Action, Report};

use crate::error::{Context, Error, Result};
use crate::index::Workspace;
use clients::{RULES_FILES, Setup};
use files::Files;
use part::{Content, Part, State};
use report::Step;

pub const PROGRAM: &str = env!("CARGO_PKG_NAME");

/// The name under which clients list us.
const SERVER: &str = "codegraph";

pub struct Project {
    root: PathBuf,
    /// That of this worktree.
    git_directory: Option<PathBuf>,
    /// Our program, for clients that do not search the `PATH`.
    program: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Wire,
    Unwire,
}

/// Edits that are worked out and not yet made.
pub struct Plan<'p> {
    files: Files<'p>,
    pub report: Report,
}

impl Project {
    /// `on_path` is where the `PATH` has our program. Unlike the running file, that name survives an upgrade.
    pub fn new(workspace: &Workspace, on_path: Option<PathBuf>) -> Result<Self> {
        let repository = workspace.repository().ok();
        if repository.as_ref().is_some_and(|repository| repository.is_bare()) {
            return Err(Error::new("a bare repository has no place for a client's settings")
                .hint("run this in a worktree"));
        }
        Ok(Self {
            root: workspace.root().to_owned(),
            git_directory: repository
                .and_then(|repository| Some(repository.index_file().parent()?.to_owned())),
            program: on_path
                .map_or_else(std::env::current_exe, Ok)
                .cannot(|| "find this program")?,
        })
    }

    /// Whether there is any trace of `wire CLIENT`. A file that cannot be read has none.
    pub fn is_wired(&self, client: &str) -> bool {
        let Ok(setup) = clients::setup(client, self) else { return false };
        let mut files = Files::new(self);
        let is_telling = |part: &&Part| {
            part.role == Role::Hook || part.role == Role::Server && part.is_for_user()
        };
        let mut telling = setup.parts.iter().filter(is_telling);
        !with_rules(&mut files, &setup, client).is_empty()
            || telling.any(|part| part.locate(&mut files).is_ok_and(|(_, state)| state.is_ours()))
    }

    pub fn plan(&self, client: &str, direction: Direction) -> Result<Plan<'_>> {
        let setup = clients::setup(client, self)?;
        let mut plan = Plan { files: Files::new(self), report: Report::new(client, direction) };
        let places: Vec<_> =
            setup.parts.iter().map(|part| part.locate(&mut plan.files)).collect::<Result<_>>()?;
        let ruled = with_rules(&mut plan.files, &setup, client);
        // Until a client is wired, whatever is there is the user's own work.
        let is_complete = places.iter().all(|(_, state)| *state == State::Exact);
        let is_wired =
            !ruled.is_empty() || setup.rules.is_none() || is_complete && places.len() > 1;
        for (part, (file, state)) in setup.parts.iter().zip(places) {
            match direction {
                Direction::Wire => plan.add(part, &file, state, is_wired)?,
                Direction::Unwire => plan.remove(part, &file, state, is_wired)?,
            }
        }
        plan.move_rules(&ruled, setup.rules.as_deref(), direction)?;
        if direction == Direction::Wire {
            plan.advise(&setup)?;
        }
        plan.report.changed_files = plan.files.count_changes()?;
        Ok(plan)
    }

    fn home(&self) -> Result<PathBuf> {
        let home = std::env::home_dir().filter(|home| home.is_absolute());
        home.ok_or_else(|| Error::new("there is no home directory").hint("set HOME"))
    }
}

/// The files whose rules name the client.
fn with_rules(files: &mut Files<'_>, setup: &Setup, client: &str) -> Vec<PathBuf> {
    let candidates = setup.rules.iter().cloned().chain(RULES_FILES.map(PathBuf::from));
    candidates
        .filter(|file| {
            files.open(file).and_then(|draft| rules::names(draft, client)).unwrap_or(false)
        })
        .collect()
}

impl Plan<'_> {
    pub fn carry_out(self) -> Result<Report> {
        self.files.write()?;
        Ok(Report { dry_run: false, ..self.report })
    }

    fn add(&mut self, part: &Part, file: &Path, state: State, is_wired: bool) -> Result<()> {
        let draft = self.files.open(file)?;
        let is_the_users = !is_wired || draft.found.contains_key(&part.key());
        let action = match state {
            State::Foreign => return Err(part.obstacle(draft)),
            State::Earlier if is_the_users => Action::Kept,
            State::Absent | State::Stale | State::Earlier => {
                part.remove(draft)?;
                part.add(draft)?;
                draft.found.remove(&part.key());
                Action::Added
            }
            State::Exact => Action::Present,
            State::Altered => Action::Kept,
        };
        if action != Action::Added && !is_wired {
            draft.found.insert(part.key(), "the user's".to_owned());
        }
        if state == State::Altered && part.role == Role::Server {
            let needed = clients::SERVE.join(" ");
            self.report.notes.push(format!(
                "the rules need the tools of `{PROGRAM} {needed}`; check {}",
                draft.name
            ));
        }
        if part.role == Role::Hook && part.may_fail(draft)? {
            self.report.add_hazard(
                format!(
                    "the hook in {} may deny every call where the program is missing",
                    draft.name
                ),
                format!("end its command with `{}`", clients::NEVER_FAILS),
            );
        }
        if part.is_for_user() {
            self.report.notes.push(format!(
                "{} is outside the project: the client has no other place for it",
                draft.name
            ));
        }
        self.report.add(Step {
            file: draft.name.clone(),
            part: part.role,
            action,
            text: part.preview(),
        });
        Ok(())
    }

    fn remove(&mut self, part: &Part, file: &Path, state: State, is_wired: bool) -> Result<()> {
        let draft = self.files.open(file)?;
        let was_there = draft.found.remove(&part.key()).is_some();
        let action = match state {
            State::Absent | State::Foreign => return Ok(()),
            _ if was_there => Action::Kept,
            State::Altered if !is_wired || part.is_script() => Action::Kept,
            _ => part.remove(draft).map(|()| Action::Removed)?,
        };
        self.report.add(Step {
            file: draft.name.clone(),
            part: part.role,
            action,
            text: String::new(),
        });
        Ok(())
    }

    /// Leaves the client named in no file but the one that it `reads`, and when unwiring in none.
    fn move_rules(
        &mut self,
        ruled: &[PathBuf],
        reads: Option<&Path>,
        direction: Direction,
    ) -> Result<()> {
        let client = self.report.client.clone();
        let mut home = None;
        if let Some(file) = reads {
            let draft = self.files.open(file)?;
            let action =
                if rules::names(draft, &client)? { Action::Present } else { Action::Added };
            if direction == Direction::Wire {
                rules::add(draft, &client)?;
                home = Some(draft.name.clone());
                self.report.add(Step {
                    file: draft.name.clone(),
                    part: Role::Rules,
                    action,
                    text: rules::RULES.into(),
                });
            }
        }
        for file in ruled {
            let draft = self.files.open(file)?;
            if home.as_ref() != Some(&draft.name) && rules::names(draft, &client)? {
                let action =
                    if rules::remove(draft, &client)? { Action::Shared } else { Action::Removed };
                self.report.add(Step {
                    file: draft.name.clone(),
                    part: Role::Rules,
                    action,
                    text: String::new(),
                });
            }
        }
        Ok(())
    }

    fn advise(&mut self, setup: &Setup) -> Result<()> {
        for part in setup.parts.iter().filter(|part| matches!(part.content, Content::Json(_))) {
            let (file, _) = part.locate(&mut self.files)?;
            let draft = self.files.open(&file)?;
            for extension in setup.rejects {
                let obstacle =
                    format!("{} keeps the client from loading {}", extension.name(), draft.name);
                if extension.is_in(draft)? && !self.report.obstacles.contains(&obstacle) {
                    self.report.obstacles.push(obstacle);
                }
            }
        }
        for &(file, pointer, off) in setup.switches {
            let settings = self.files.open(Path::new(file)).and_then(|draft| json::read(draft));
            if settings
                .is_ok_and(|settings| settings.pointer(pointer).is_some_and(|value| *value == off))
            {
                self.report.obstacles.push(format!(
                    "`{}` in {file} turns hooks off",
                    pointer[1..].replace('/', ".")
                ));
            }
        }
        if let Some((reason, successor)) = setup.successor {
            self.report
                .add_hazard(reason.to_owned(), format!("run `git codegraph wire {successor}`"));
        }
        self.report.not_enforced = setup.limits;
        self.report.next = Some(setup.next);
        Ok(())
    }
}
