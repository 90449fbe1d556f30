//! Follows a shell script far enough to tell which files it names. Nothing is run.
//!
//! Every branch counts as taken. A word whose value only a run would tell holds [`words::UNKNOWN`], and names no file.

mod git;
mod line;
mod programs;
mod words;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::plan::{Access, Plan, Reach};
use super::protected;
use crate::lang::run_parser;
use crate::scope::Tier;
use words::UNKNOWN;

const MOST_DEPTH: usize = 200;
const MOST_STEPS: usize = 100_000;

/// Of a script and of those that it hands to other shells, together.
const MOST_BYTES: usize = 1 << 20;

const TOO_LARGE: &str = "is too long or too deeply nested to be checked. Split it";

/// Adds what `script` would do, started in `directory`.
pub fn add(script: &str, directory: &Path, plan: &mut Plan) {
    let mut shell = Shell {
        plan,
        cwd: directory.to_owned(),
        variables: FxHashMap::default(),
        depth: 0,
        steps: 0,
        bytes: 0,
        piped_from: None,
        piped_text: None,
        makes_directories: false,
    };
    shell.script(script, true);
}

struct Shell<'p> {
    plan: &'p mut Plan,
    cwd: PathBuf,
    variables: FxHashMap<String, String>,
    depth: usize,
    steps: usize,
    bytes: usize,
    /// For a command that reads a pipe, how many accesses came before the pipeline.
    piped_from: Option<usize>,
    /// A here-document on its way to the next command of a pipeline.
    piped_text: Option<String>,
    /// Whether a directory that is missing now may be there for a later `cd`.
    makes_directories: bool,
}

/// Where a command's input comes from and its output goes.
#[derive(Clone, Default)]
struct Streams {
    /// Whether the output reaches the agent as it is.
    is_shown: bool,
    /// The text of a here-document or a here-string.
    fed: Option<String>,
    /// The file behind a `<`.
    file: Option<String>,
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk()).collect()
}

fn text<'s>(node: Node<'_>, source: &'s str) -> &'s str {
    source.get(node.byte_range()).unwrap_or_default()
}

impl Shell<'_> {
    fn script(&mut self, source: &str, is_shown: bool) {
        self.bytes += source.len();
        let parse = || run_parser(&tree_sitter_bash::LANGUAGE.into(), source.as_bytes());
        let Some(tree) = (self.bytes <= MOST_BYTES).then(parse).flatten() else {
            return self.refuse(TOO_LARGE);
        };
        if tree.root_node().has_error() {
            self.opaque(source);
        }
        self.statement(tree.root_node(), source, is_shown, &[]);
    }

    /// Runs `step` one level down, unless the script is too large to follow.
    fn nested(&mut self, step: impl FnOnce(&mut Self)) {
        self.steps += 1;
        if self.depth >= MOST_DEPTH || self.steps > MOST_STEPS {
            return self.refuse(TOO_LARGE);
        }
        self.depth += 1;
        step(self);
        self.depth -= 1;
    }

    /// The grammar hangs the redirections of a list's last command on the whole list, so they are passed down.
    fn statement<'t>(
        &mut self,
        node: Node<'t>,
        source: &str,
        is_shown: bool,
        redirects: &[Node<'t>],
    ) {
        self.nested(|shell| match node.kind() {
            "command" => shell.command(node, source, is_shown, redirects),
            "redirected_statement" => {
                let (body, mut own) = (node.child_by_field_name("body"), children(node));
                own.retain(|child| Some(*child) != body);
                own.extend(redirects);
                match body {
                    Some(body) => shell.statement(body, source, is_shown, &own),
                    None => drop(shell.redirect(&own, source, is_shown, &mut Vec::new())),
                }
            }
            "list" | "negated_command" => {
                let parts = children(node);
                for (index, &part) in parts.iter().enumerate() {
                    shell.statement(
                        part,
                        source,
                        is_shown,
                        if index + 1 == parts.len() { redirects } else { &[] },
                    );
                }
            }
            "pipeline" => shell.pipeline(&children(node), source, is_shown, redirects),
            _ => {
                let streams = shell.redirect(redirects, source, is_shown, &mut Vec::new());
                shell.compound(node, source, streams.is_shown);
            }
        });
    }

    fn pipeline<'t>(
        &mut self,
        stages: &[Node<'t>],
        source: &str,
        is_shown: bool,
        redirects: &[Node<'t>],
    ) {
        let (start, cwd, outer) = (self.plan.accesses.len(), self.cwd.clone(), self.piped_from);
        let passes_all = |stage: &Node<'_>| {
            programs::prints_all(text(*stage, source).split(' ').next().unwrap_or(""))
        };
        let last_filter = stages.iter().rposition(|stage| !passes_all(stage)).unwrap_or(0);
        let stays_shown = is_shown && redirects.is_empty();
        for (index, &stage) in stages.iter().enumerate() {
            self.piped_from = outer.or((index > 0).then_some(start));
            if index + 1 == stages.len() {
                self.statement(stage, source, is_shown, redirects);
            } else {
                self.statement(stage, source, stays_shown && index >= last_filter, &[]);
            }
            self.cwd.clone_from(&cwd);
        }
        self.piped_from = outer;
    }

    fn compound(&mut self, node: Node<'_>, source: &str, is_shown: bool) {
        let visit = |shell: &mut Self, is_shown| {
            children(node)
                .into_iter()
                .for_each(|child| shell.statement(child, source, is_shown, &[]));
        };
        match node.kind() {
            "subshell" | "command_substitution" | "process_substitution" => {
                let cwd = self.cwd.clone();
                visit(self, is_shown && node.kind() == "subshell");
                self.cwd = cwd;
            }
            "file_redirect" => drop(self.redirect(&[node], source, is_shown, &mut Vec::new())),
            "variable_assignment" => {
                let name = node.child_by_field_name("name").map_or("", |name| text(name, source));
                let value =
                    node.child_by_field_name("value").map(|value| self.plain_word(value, source));
                self.opaque(name);
                self.variables.insert(name.to_owned(), value.unwrap_or_default());
            }
            "unset_command" => self.opaque(text(node, source)),
            "for_statement" => {
                let name =
                    node.child_by_field_name("variable").map_or("", |name| text(name, source));
                let mut values = self.words(&fields(node, "value"), source);
                values.extend(values.is_empty().then(|| UNKNOWN.to_string()));
                for value in values {
                    self.variables.insert(name.to_owned(), value);
                    fields(node, "body")
                        .into_iter()
                        .for_each(|body| self.statement(body, source, is_shown, &[]));
                }
            }
            _ => visit(self, is_shown),
        }
    }

    fn command<'t>(&mut self, node: Node<'t>, source: &str, is_shown: bool, outer: &[Node<'t>]) {
        for part in children(node)
            .into_iter()
            .filter(|part| matches!(part.kind(), "variable_assignment" | "subshell"))
        {
            self.statement(part, source, is_shown, &[]);
        }
        let mut words =
            self.words(&[fields(node, "name"), fields(node, "argument")].concat(), source);
        let mut streams = self.redirect(
            &[&fields(node, "redirect"), outer].concat(),
            source,
            is_shown,
            &mut words,
        );
        streams.fed = streams.fed.or(self.piped_text.take());
        self.run(&words, &streams);
        // The rest of a line that opens a here-document lies inside its node.
        for heredoc in outer.iter().filter(|redirect| redirect.kind() == "heredoc_redirect") {
            let piped = children(*heredoc).into_iter().filter(|child| child.kind() == "pipeline");
            for rest in piped.chain(fields(*heredoc, "right")) {
                self.piped_text = streams.fed.clone().filter(|_| rest.kind() == "pipeline");
                self.statement(rest, source, is_shown, &[]);
            }
        }
    }

    /// Arguments that follow a redirection are parsed as its targets, and are added to `words`.
    fn redirect(
        &mut self,
        redirects: &[Node<'_>],
        source: &str,
        is_shown: bool,
        words: &mut Vec<String>,
    ) -> Streams {
        let mut streams = Streams { is_shown, ..Streams::default() };
        let inner: Vec<_> =
            redirects.iter().flat_map(|redirect| fields(*redirect, "redirect")).collect();
        for &redirect in redirects.iter().chain(&inner) {
            match redirect.kind() {
                "file_redirect" => {
                    let mut targets =
                        self.words(&fields(redirect, "destination"), source).into_iter();
                    let Some(target) = targets.next() else { continue };
                    words.extend(targets);
                    let spelled = text(redirect, source);
                    let operator =
                        spelled.trim_start_matches(|letter: char| letter.is_ascii_digit());
                    if operator.get(1..2) == Some("&")
                        && (target == "-" || target.parse::<u32>().is_ok())
                    {
                        continue;
                    }
                    if operator.starts_with('<') {
                        self.read(&target);
                        streams.file = Some(target);
                    } else {
                        self.write(&target);
                        streams.is_shown &=
                            spelled.starts_with(['2', '3', '4', '5', '6', '7', '8', '9']);
                    }
                }
                "heredoc_redirect" => {
                    words.extend(self.words(&fields(redirect, "argument"), source));
                    for body in children(redirect)
                        .into_iter()
                        .filter(|child| child.kind() == "heredoc_body")
                    {
                        self.compound(body, source, false);
                        streams.fed = Some(text(body, source).to_owned());
                    }
                }
                _ => {
                    streams.fed =
                        children(redirect).last().map(|&word| self.plain_word(word, source))
                }
            }
        }
        streams
    }

    /// `None` if only a run would tell.
    fn locate(&self, word: &str) -> Option<PathBuf> {
        let path = crate::disk::locate(&self.cwd, word);
        (!word.is_empty() && word != "-" && !path.as_os_str().as_encoded_bytes().contains(&0))
            .then_some(path)
    }

    /// A word that names no file is some option's value, or makes the command fail.
    fn read(&mut self, word: &str) -> Option<&mut Access> {
        let path = self
            .locate(word)
            .filter(|path| path.exists() && !path.is_dir() || programs::is_placeholder(path))?;
        self.plan.accesses.push(Access::new(path, Tier::ReadOnly));
        self.plan.accesses.last_mut()
    }

    /// An access to a file, or to those that `reach` finds in a directory.
    fn sweep(&mut self, word: &str, needs: Tier, reach: &Reach) {
        let path = self.locate(word).filter(|path| path.exists() || programs::is_placeholder(path));
        self.plan
            .accesses
            .extend(path.map(|path| Access::new(path, needs).reaching(reach.clone())));
    }

    fn write(&mut self, word: &str) {
        match self.locate(word) {
            Some(path) => self.plan.accesses.push(Access::new(path, Tier::ReadWrite)),
            None => self.opaque(word),
        }
    }

    /// For a text that cannot be followed: it must at least not name what keeps the scope in force.
    fn opaque(&mut self, text: &str) {
        if let Some(name) = protected::mentioned_in(text) {
            self.refuse(&format!("names {name}, which only the user may change"));
        }
    }

    fn refuse(&mut self, why: &str) {
        if self.plan.refusals.last().is_none_or(|(directory, _)| *directory != self.cwd) {
            self.plan.refusals.push((self.cwd.clone(), why.to_owned()));
        }
    }
}

#[cfg(test)]
mod tests;
