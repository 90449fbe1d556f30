//! What git's commands show and overwrite, and which of our own only the user may run.

use super::line::Line;
use super::{Shell, Streams};
use crate::agent::guard::plan::{Access, Reach};
use crate::scope::Tier;

/// With these, a command that shows changes gives only names and counts.
const SUMMARIES: &str =
    "stat shortstat numstat name-only name-status summary quiet no-patch s check";

/// The actions on a scope that change nothing, unless `--apply` is given.
const HARMLESS_ACTIONS: &[&str] = &[
    "status",
    "map",
    "why",
    "export",
    "narrow",
    "conflicts",
    "trace",
    "diff",
    "git-diff",
    "ls",
    "prompt",
];

impl Shell<'_> {
    pub(super) fn git(&mut self, words: &[String], streams: &Streams) {
        let ((global, rest), cwd) =
            (Line::leading(words, "C c git-dir work-tree"), self.cwd.clone());
        global.values("C").iter().for_each(|directory| self.enter(directory));
        if let Some((command, words)) = rest.split_first() {
            self.git_command(command, words, streams);
        }
        self.cwd = cwd;
    }

    fn git_command(&mut self, command: &str, words: &[String], streams: &Streams) {
        let line = Line::of(words, "n S G L b B m source");
        let (read, write) = (Tier::ReadOnly, Tier::ReadWrite);
        match command {
            "codegraph" => self.codegraph(words),
            "show" | "cat-file" if line.operands.iter().any(|operand| operand.contains(':')) => {
                line.operands
                    .iter()
                    .filter_map(|operand| operand.rsplit_once(':'))
                    .for_each(|(_, path)| self.stored(path, read));
            }
            "diff" | "show" if !line.has(SUMMARIES) || line.has("p patch") => {
                self.pathspecs(&line, read)
            }
            "log" if line.has("L") => {
                let files = line
                    .values("L")
                    .into_iter()
                    .filter_map(|range| Some(range.rsplit_once(':')?.1));
                files.for_each(|file| _ = self.read(file));
            }
            "log" if line.has("p u patch") => self.pathspecs(&line, read),
            "blame" | "annotate" | "archive" => self.pathspecs(&line, read),
            "ls-files" | "ls-tree" => self.pathspecs(&line, Tier::Existence),
            "grep" => {
                let mut line = Line::of(words, "e f m A B C max-depth");
                let count = line.operands.len();
                self.patterns(&mut line, |_| true);
                line.dashes = line.dashes.map(|at| at.saturating_sub(count - line.operands.len()));
                self.pathspecs(&line, read);
            }
            "rm" | "restore" if !line.has("cached staged") || line.has("worktree W") => {
                self.pathspecs(&line, write)
            }
            "checkout" if !self.paths(&line).is_empty() => self.pathspecs(&line, write),
            "clean" if !line.has("n dry-run") => self.pathspecs(&line, write),
            "reset" if line.has("hard") => self.stored("", write),
            "stash"
                if line
                    .operands
                    .first()
                    .is_none_or(|action| matches!(*action, "push" | "save")) =>
            {
                if self.paths(&line).is_empty() {
                    self.stored("", write)
                } else {
                    self.pathspecs(&line, write)
                }
            }
            "mv" => self.transfer(words, write),
            "apply" | "am" if !line.has("check stat") => self.apply(&line.operands, streams),
            _ => {}
        }
    }

    /// Before a `--`, a word that names no file is a revision.
    fn paths<'w>(&self, line: &Line<'w>) -> Vec<&'w str> {
        let is_path = |&(index, word): &(usize, &str)| match line.dashes {
            Some(dashes) => index >= dashes,
            None => word.contains('*') || self.locate(word).is_some_and(|path| path.exists()),
        };
        line.operands.iter().copied().enumerate().filter(is_path).map(|(_, word)| word).collect()
    }

    /// With no path, a command covers the current directory.
    fn pathspecs(&mut self, line: &Line<'_>, needs: Tier) {
        let paths =
            Some(self.paths(line)).filter(|paths| !paths.is_empty()).unwrap_or_else(|| vec!["."]);
        for path in paths {
            // Git's wildcards cross directories, so only the last name narrows the search.
            let (directory, globs) = match path.find(['*', '?', ':']) {
                None => (path, Vec::new()),
                Some(wild) => {
                    let name = path
                        .rsplit('/')
                        .next()
                        .filter(|name| name.starts_with("*.") && !path.starts_with(':'));
                    (
                        path[..wild].rsplit_once('/').map_or(".", |(start, _)| start),
                        name.map(str::to_owned).into_iter().collect(),
                    )
                }
            };
            let reach = Reach { globs, ..Reach::unignored() };
            self.plan.accesses.extend(
                self.locate(directory).map(|path| Access::new(path, needs).reaching(reach)),
            );
        }
    }

    /// As in `REV:PATH`, `path` starts at the top of the worktree, unless it starts with a dot and a slash.
    fn stored(&mut self, path: &str, needs: Tier) {
        let is_relative = path.starts_with("./") || path.starts_with("../");
        let top = self
            .cwd
            .ancestors()
            .find(|directory| directory.join(".git").exists())
            .filter(|_| !is_relative);
        let path = self.locate(&top.unwrap_or(&self.cwd).join(path).to_string_lossy());
        self.plan
            .accesses
            .extend(path.map(|path| Access::new(path, needs).reaching(Reach::unignored())));
    }

    /// Our queries obey the scope by themselves.
    pub(super) fn codegraph(&mut self, words: &[String]) {
        let (line, cwd) = (Line::of(words, "C p budget tier depth"), self.cwd.clone());
        line.values("C p").iter().for_each(|directory| self.enter(directory));
        match line.operands.first().copied() {
            _ if line.has("h help") => {}
            Some("scope") => self.scope_action(line.operands.get(1).copied(), &line),
            Some("wire") if !line.has("dry-run") => {
                self.refuse("would change its hooks, which only the user may do")
            }
            Some("guard") if line.has("i interactive") => {
                self.refuse("would answer its prompts, which only the user may do")
            }
            _ => self.plan.own_directories.extend(self.locate(".")),
        }
        self.cwd = cwd;
    }

    pub(super) fn scope_action(&mut self, action: Option<&str>, line: &Line<'_>) {
        if line.has("apply") || action.is_some_and(|action| !HARMLESS_ACTIONS.contains(&action)) {
            self.refuse("would change it, which only the user may do. Tell the user which file the task needs and why");
        }
    }
}
