//! `doctor`

use std::path::Path;
use std::process::{Command, Stdio};

use serde::Serialize;

use super::{Call, Operation, find_program};
use crate::agent::wire::{Action, CLIENTS, Direction, PROGRAM, Project, Role};
use crate::answer::page::{counted, joined};
use crate::answer::{Answer, Budget};
use crate::disk::is_executable;
use crate::error::{Error, Result};
use crate::index::{ViewOptions, Workspace};
use crate::query::status;
use crate::scope::Scope;

/// The first whose `rev-list` takes `--no-commit-header`.
const LEAST_GIT: (u32, u32) = (2, 33);

/// The first with `merge-tree --write-tree`.
const GIT_FOR_CONFLICTS: (u32, u32) = (2, 38);

pub(super) const OPERATION: Operation = Operation {
    command: "doctor",
    summary: "Check the index, the git hooks, the clients' wiring, the scope and the PATH",
    details: "Each problem comes with its fix, and the exit status is 1 if there is one. It brings the index up to \
              date and changes nothing else.",
    tool: None,
    parameters: &[],
    budget: None,
    run: |call| {
        let findings = [
            ("index", index(call)),
            ("git hooks", git_hooks(call.workspace)),
            ("wiring", wiring(call.workspace)),
            ("scope", scope(call.workspace)),
            ("PATH", Ok(path())),
        ];
        let checks = findings.into_iter().flat_map(|(check, findings)| {
            let findings = findings.unwrap_or_else(|error| vec![Finding::of_error("", &error)]);
            findings.into_iter().map(move |finding| Check { check, finding })
        });
        call.reply(&Diagnosis { checks: checks.collect() })
    },
};

#[derive(Serialize)]
struct Diagnosis {
    checks: Vec<Check>,
}

#[derive(Serialize)]
struct Check {
    check: &'static str,
    #[serde(flatten)]
    finding: Finding,
}

#[derive(Serialize)]
struct Finding {
    status: Status,
    message: String,
    fix: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Ok,
    /// Something optional is not set up.
    Note,
    Problem,
}

impl Finding {
    fn ok(message: impl Into<String>) -> Self {
        Self { status: Status::Ok, message: message.into(), fix: None }
    }

    fn note(message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { status: Status::Note, message: message.into(), fix: Some(fix.into()) }
    }

    fn problem(message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { status: Status::Problem, ..Self::note(message, fix) }
    }

    fn of_error(prefix: &str, error: &Error) -> Self {
        let fix = error
            .hints()
            .first()
            .map_or("repair that, and run `git codegraph doctor` again", String::as_str);
        Self::problem(format!("{prefix}{error}"), fix)
    }
}

fn index(call: &Call<'_>) -> Result<Vec<Finding>> {
    // A scope that cannot be read is a finding of its own, and shows no names meanwhile.
    let scoped = call.workspace.scoped();
    let workspace = scoped.as_ref().ok().and_then(Option::as_ref).unwrap_or(call.workspace);
    workspace.with_view(&ViewOptions { progress: call.progress, ..Default::default() }, |view| {
        let totals = status::totals(view).text(Budget::UNLIMITED)?.trim_end().to_owned();
        let totals = match view.summary().files {
            0 => Finding::problem(totals, "check the directory, .gitignore and .codegraphignore"),
            _ => Finding::ok(totals),
        };
        let warnings = view
            .warnings()
            .iter()
            .filter(|_| scoped.is_ok())
            .map(|warning| Finding::note(warning, "see `git codegraph status`"));
        let installations = view.installations().into_iter().flatten().map(|found| {
            let message = format!("dependencies of {}", status::installation(&found));
            match found.missing.is_empty() {
                true => Finding::ok(message),
                false => Finding::note(message, "install them, so that their types are known"),
            }
        });
        Ok(std::iter::once(totals).chain(warnings).chain(installations).collect())
    })
}

fn git_hooks(workspace: &Workspace) -> Result<Vec<Finding>> {
    let Ok(repository) = workspace.repository() else {
        return Ok(vec![Finding::ok("this is no git repository")]);
    };
    let (hooks, install) = (repository.hooks()?, "run `git codegraph install-hooks`");
    let (directory, states) = (&hooks.directory, hooks.installed());
    let named = |wanted| {
        states.iter().filter(|state| state.1 == wanted).map(|state| state.0).collect::<Vec<_>>()
    };
    let (installed, missing) = (named(true), named(false));
    if installed.is_empty() {
        return Ok(vec![Finding::note(
            "not installed, so the first answer after a checkout takes longer",
            install,
        )]);
    }
    let skipped =
        installed.iter().map(|name| directory.join(name)).filter(|file| !is_executable(file));
    let mut findings: Vec<_> = skipped
        .map(|file| {
            Finding::problem(
                format!("git skips {}", file.display()),
                "make it executable with `chmod +x`",
            )
        })
        .collect();
    if !missing.is_empty() {
        findings.push(Finding::problem(
            format!("missing from {}: {}", directory.display(), missing.join(", ")),
            install,
        ));
    }
    Ok(if findings.is_empty() {
        vec![Finding::ok(format!("installed in {}", directory.display()))]
    } else {
        findings
    })
}

fn wiring(workspace: &Workspace) -> Result<Vec<Finding>> {
    if workspace.repository().is_ok_and(|repository| repository.is_bare()) {
        return Ok(Vec::new());
    }
    let project = Project::new(workspace, find_program(PROGRAM))?;
    let wired = CLIENTS.iter().filter(|client| project.is_wired(client));
    let mut findings: Vec<_> =
        wired.flat_map(|client| wiring_of(workspace.root(), &project, client)).collect();
    if findings.is_empty() {
        findings.push(Finding::note("no client is wired", "run `git codegraph wire CLIENT`"));
    }
    Ok(findings)
}

fn wiring_of(root: &Path, project: &Project, client: &str) -> Vec<Finding> {
    let report = match project.plan(client, Direction::Wire) {
        Ok(plan) => plan.report,
        Err(error) => return vec![Finding::of_error(&format!("{client}: "), &error)],
    };
    let mut findings = Vec::new();
    for step in &report.steps {
        let (file, is_cline_hook) =
            (&step.file, client == "cline" && matches!(step.part, Role::Hook | Role::EditHook));
        if step.action == Action::Added {
            let message =
                format!("{client}: {file} lacks {}, or has it out of date", step.part.name());
            findings.push(Finding::problem(message, format!("run `git codegraph wire {client}`")));
        } else if is_cline_hook && !is_executable(&root.join(file)) {
            findings.push(Finding::problem(
                format!("{client} skips {file}"),
                "make it executable with `chmod +x`",
            ));
        }
    }
    let obstacles = report.obstacles.iter().map(|obstacle| format!("{client}: {obstacle}"));
    findings.extend(obstacles.map(|message| Finding::problem(message, "remove it")));
    if findings.is_empty() {
        let parts = report
            .steps
            .iter()
            .filter(|step| matches!(step.action, Action::Present | Action::Kept));
        findings.push(Finding::ok(format!(
            "{client} has {}",
            joined(parts.map(|step| step.part.name()), ", ")
        )));
    }
    findings.extend(
        report
            .hazards
            .iter()
            .map(|(message, fix)| Finding::note(format!("{client}: {message}"), fix)),
    );
    findings
}

fn scope(workspace: &Workspace) -> Result<Vec<Finding>> {
    let Some(file) = Scope::find(&workspace.locate("")) else { return Ok(Vec::new()) };
    let scope = Scope::load(&file)?;
    let (state, patterns) =
        (if scope.is_enforced() { "on" } else { "off" }, counted(scope.pattern_count(), "pattern"));
    let summary = format!("{} is {state}, with {patterns}", file.display());
    let mut findings =
        vec![match scope.is_enforced() && scope.pattern_count() == 0 && !scope.is_explorer {
            true => Finding::problem(
                format!("{summary}, so it blocks every file"),
                "run `git codegraph scope add PATTERN`",
            ),
            false => Finding::ok(summary),
        }];
    if !scope.unused_keys.is_empty() {
        let message = format!("these keys have no effect: {}", scope.unused_keys.join(", "));
        findings.push(Finding::note(message, "check their spelling, or remove them"));
    }
    Ok(findings)
}

fn path() -> Vec<Finding> {
    let running = std::env::current_exe().unwrap_or_else(|_| PROGRAM.into());
    let directory = running.parent().unwrap_or(&running).display();
    let own = match find_program(PROGRAM) {
        None => Finding::problem(
            format!("{PROGRAM} is not on it, so clients and git hooks cannot start it"),
            format!("add {directory} to the PATH"),
        ),
        Some(found) if is_this_version(&found) => Finding::ok(found.display().to_string()),
        Some(found) => Finding::problem(
            format!(
                "clients start {}, which is not version {}",
                found.display(),
                env!("CARGO_PKG_VERSION")
            ),
            format!("remove it, or put {directory} before it on the PATH"),
        ),
    };
    vec![own, git()]
}

fn git() -> Finding {
    let Some(program) = find_program("git") else {
        return Finding::problem("git is not on it", "install git");
    };

    // Such as `git version 2.39.5 (Apple Git-154)`.
    let said = version_of(&program);
    let mut numbers = said.split([' ', '.']).filter_map(|word| word.parse::<u32>().ok());
    let upgrade = |(major, minor)| format!("install git {major}.{minor} or later");
    match numbers.next().zip(numbers.next()) {
        None => {
            Finding::problem(format!("{} tells no version", program.display()), upgrade(LEAST_GIT))
        }
        Some(version) if version < LEAST_GIT => {
            Finding::problem(format!("{said} is too old"), upgrade(LEAST_GIT))
        }
        Some(version) if version < GIT_FOR_CONFLICTS => {
            Finding::note(format!("{said} is too old for `conflicts`"), upgrade(GIT_FOR_CONFLICTS))
        }
        Some(_) => Finding::ok(said),
    }
}

/// It is asked, since a version manager's shim is another file that runs the same program.
fn is_this_version(program: &Path) -> bool {
    version_of(program).ends_with(concat!(" ", env!("CARGO_PKG_VERSION")))
}

fn version_of(program: &Path) -> String {
    let output = Command::new(program).arg("--version").stdin(Stdio::null()).output();
    output
        .map(|it| String::from_utf8_lossy(it.stdout.trim_ascii()).into_owned())
        .unwrap_or_default()
}

impl Diagnosis {
    fn problems(&self) -> usize {
        self.checks.iter().filter(|check| check.finding.status == Status::Problem).count()
    }
}

impl Answer for Diagnosis {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            page.row(counted(self.problems(), "problem"));
            for Check { check, finding: Finding { status, message, fix } } in &self.checks {
                let status = match status {
                    Status::Ok => "ok",
                    Status::Note => "note",
                    Status::Problem => "problem",
                };
                page.row(format_args!("{status:<7} {check}: {message}"));
                fix.iter().for_each(|fix| page.row(format_args!("        fix: {fix}")));
            }
        })
    }

    fn is_negative(&self) -> bool {
        self.problems() > 0
    }
}
