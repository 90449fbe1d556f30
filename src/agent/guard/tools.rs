//! What the clients' tools do with their input.
//!
//! Clients borrow each other's names and rename fields between releases, so one table serves all of them,
//! and a tool that it lacks is judged by the paths in its input.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::payload::{Payload, text};
use super::plan::{Access, Plan, Reach};
use super::{patch, shell};
use crate::agent::PROJECT_PATH;
use crate::answer::page::word;
use crate::disk;
use crate::scope::Tier;

const PATH_KEYS: &[&str] = &[
    "file_path",
    "filePath",
    "path",
    "absolute_path",
    "notebook_path",
    "target_file",
    "dir_path",
    "dirPath",
    "target_directory",
    "directory",
    "relative_path",
    "file",
    "filename",
    "uri",
    "source",
    "destination",
    "files",
    "paths",
    "file_paths",
    "filePaths",
    "edits",
    "replacements",
];
const RANGE_KEYS: &[&str] = &[
    "offset",
    "limit",
    "start_line",
    "end_line",
    "startLine",
    "endLine",
    "view_range",
    "line_range",
    "pages",
];
const PATTERN_KEYS: &[&str] = &["pattern", "query", "regex", "queries"];
const GLOB_KEYS: &[&str] =
    &["glob", "include", "include_pattern", "includePattern", "file_pattern"];
const DIRECTORY_KEYS: &[&str] = &["workdir", "cwd", "working_directory", "dir_path", "directory"];

/// As Linux has it. Resolving a path takes time in the square of its length.
const LONGEST_PATH: usize = 4096;

/// Words in the name of a tool that changes files.
const WRITING_VERBS: &[&str] = &[
    "write", "edit", "create", "replace", "insert", "delete", "remove", "move", "rename", "patch",
    "append", "save",
];

/// `own_tools` are the names of our MCP tools.
pub fn plan(payload: &Payload, own_tools: &[&str]) -> Plan {
    let (input, name) = (&payload.input, payload.tool.to_ascii_lowercase());
    let mut call = Call { input, cwd: &payload.cwd, plan: Plan::default() };
    match name.as_str() {
        "read" | "readfile" | "read_file" | "read_files" | "view" | "notebookread" => {
            call.read(payload.tells_ranges)
        }
        "read_many_files" => {
            let patterns = ["include", "paths"].iter().flat_map(|key| texts(&input[key]));
            patterns.for_each(|pattern| {
                call.glob(&payload.cwd, pattern, Tier::ReadOnly, payload.tells_ranges)
            });
        }
        // Copilot CLI reports its `apply_patch` under this name.
        "edit" if call.is_patch() => call.patch(),
        "write"
        | "edit"
        | "multiedit"
        | "notebookedit"
        | "delete"
        | "strreplace"
        | "write_file"
        | "replace"
        | "editor"
        | "create"
        | "write_to_file"
        | "replace_in_file"
        | "create_file"
        | "replace_string_in_file"
        | "multi_replace_string_in_file"
        | "insert_edit_into_file"
        | "edit_notebook_file"
        | "editfiles" => {
            call.plan.accesses.extend(
                call.paths().into_iter().map(|(path, _)| Access::new(path, Tier::ReadWrite)),
            );
        }
        "apply_patch" | "applypatch" | "patch" => call.patch(),
        "grep"
        | "grep_search"
        | "search_file_content"
        | "search_files"
        | "search_codebase"
        | "semantic_search"
        | "codebase_search"
        | "list_code_definition_names" => call.search(),
        "glob" | "file_search" => {
            let pattern = text(input, &["pattern", "glob_pattern", "query"]).unwrap_or("**");
            call.places()
                .iter()
                .for_each(|place| call.glob(place, pattern, Tier::Existence, false));
        }
        "ls" | "list" | "list_dir" | "list_directory" | "list_files" => {
            let is_deep =
                name == "list" || input["recursive"] == true || input["recursive"] == "true";
            let reach = Reach { depth: (!is_deep).then_some(1), ..Reach::unignored() };
            let list = |place| Access::new(place, Tier::Existence).reaching(reach.clone());
            call.plan.accesses.extend(call.places().into_iter().map(list));
        }
        "powershell" => call.script(
            &text(input, &["command"]).unwrap_or_default().replace('\\', "/"),
            &payload.cwd,
        ),
        "bash" | "shell" | "exec" | "local_shell" | "shell_command" | "exec_command"
        | "run_shell_command" | "monitor" | "run_in_terminal" | "execute_command"
        | "run_commands" => call.commands(input),
        // An empty directory holds nothing that a scope governs.
        "create_directory" => {}
        _ if is_own(&name, own_tools) => {
            call.plan.own_project = Some(text(input, &[PROJECT_PATH]).unwrap_or_default().into());
        }
        _ => call.unknown(&name),
    }
    if call
        .plan
        .accesses
        .extract_if(.., |access| access.path.as_os_str().len() > LONGEST_PATH)
        .count()
        > 0
    {
        call.plan
            .refusals
            .push((payload.cwd.clone(), "names a path that is too long to be checked".to_owned()));
    }
    call.plan
}

/// Cursor alone does not say which server a tool belongs to.
fn is_own(name: &str, own_tools: &[&str]) -> bool {
    let mut prefixes = own_tools.iter().filter_map(|tool| name.strip_suffix(tool));
    prefixes.any(|prefix| {
        prefix == "mcp:" || prefix.trim_end_matches(['_', '-', '/', ':']).ends_with("codegraph")
    })
}

/// A string, or the strings of a list.
fn texts(value: &Value) -> impl Iterator<Item = &str> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str)
}

struct Call<'a> {
    input: &'a Value,
    cwd: &'a Path,
    plan: Plan,
}

impl<'a> Call<'a> {
    /// Each with the object that holds it.
    fn paths(&self) -> Vec<(PathBuf, &'a Value)> {
        let (mut paths, mut pending) = (Vec::new(), vec![(self.input, self.input)]);
        while let Some((value, holder)) = pending.pop() {
            match value {
                Value::String(path) if !path.is_empty() => paths.push((self.locate(path), holder)),
                Value::Array(items) => {
                    pending.extend(items.iter().rev().map(|item| (item, holder)))
                }
                Value::Object(fields) => {
                    pending.extend(
                        PATH_KEYS.iter().rev().filter_map(|&key| Some((fields.get(key)?, value))),
                    );
                }
                _ => {}
            }
        }
        paths
    }

    fn locate(&self, path: &str) -> PathBuf {
        let path = path.strip_prefix("file://").unwrap_or(path);
        let in_home =
            path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        in_home.unwrap_or_else(|| disk::locate(self.cwd, path))
    }

    /// Where a search or a listing starts.
    fn places(&self) -> Vec<PathBuf> {
        let paths = if self.input.is_object() { self.paths() } else { Vec::new() };
        if paths.is_empty() {
            vec![self.cwd.to_owned()]
        } else {
            paths.into_iter().map(|(path, _)| path).collect()
        }
    }

    fn read(&mut self, tells_ranges: bool) {
        for (path, holder) in self.paths() {
            let is_whole = tells_ranges
                && RANGE_KEYS.iter().all(|key| holder[key].is_null() || holder[key] == "");
            self.plan.accesses.push(if path.is_dir() {
                Access::new(path, Tier::Existence).reaching(Reach::shallow())
            } else {
                Access { is_whole, ..Access::new(path, Tier::ReadOnly) }
            });
        }
    }

    fn is_patch(&self) -> bool {
        self.input.is_string() || self.paths().is_empty()
    }

    fn patch(&mut self) {
        let fields = self.input.as_object().into_iter().flat_map(|fields| fields.values());
        let directory = self.directory(self.input);
        for path in fields.chain([self.input]).flat_map(texts).flat_map(patch::paths) {
            self.plan.accesses.push(Access::new(directory.join(path), Tier::ReadWrite));
        }
    }

    fn search(&mut self) {
        let patterns =
            PATTERN_KEYS.iter().map(|key| &self.input[key]).chain([self.input]).flat_map(texts);
        self.plan.patterns.extend(patterns.map(str::to_owned));
        let filter = text(self.input, GLOB_KEYS).unwrap_or_default();
        // Several globs are separated by spaces or commas, but a comma in braces belongs to one.
        let separates = |letter: char| letter == ' ' || letter == ',' && !filter.contains('{');
        let globs = filter.split(separates).filter(|glob| !glob.is_empty());
        let (leaving, globs): (Vec<_>, _) =
            globs.partition(|glob| Path::new(glob).is_absolute() || glob.contains("../"));
        for place in self.places() {
            leaving.iter().for_each(|glob| self.glob(&place, glob, Tier::ReadOnly, false));
            if globs.is_empty() && !leaving.is_empty() {
                continue;
            }
            let reach = Reach {
                globs: globs
                    .iter()
                    .flat_map(|glob| with_contents(glob.trim_start_matches("./")))
                    .collect(),
                types: text(self.input, &["type"]).map(str::to_owned).into_iter().collect(),
                skips_ignored: self.input["includeIgnoredFiles"] != true
                    && self.input["no_ignore"] != true,
                ..Reach::default()
            };
            self.plan.accesses.push(Access::new(place, Tier::ReadOnly).reaching(reach));
        }
    }

    /// The plain start of a pattern may lead anywhere, so it is taken as a path.
    fn glob(&mut self, directory: &Path, pattern: &str, needs: Tier, is_whole: bool) {
        let wild = pattern.find(['*', '?', '[', '{']).filter(|_| !directory.join(pattern).exists());
        let plain = wild
            .map_or(pattern.len(), |wild| pattern[..wild].rfind('/').map_or(0, |slash| slash + 1));
        let (mut path, mut rest) = (directory.join(&pattern[..plain]), &pattern[plain..]);
        // Some tools look for a bare name at any depth.
        if !pattern.contains('/') && needs == Tier::Existence {
            (path, rest) = (directory.to_owned(), pattern);
        }
        let anchor = if plain > 0 && rest != pattern { "/" } else { "" };
        let globs = if rest.is_empty() { Vec::new() } else { vec![format!("{anchor}{rest}")] };
        self.plan.accesses.push(Access {
            path,
            needs,
            is_whole,
            reach: Reach { globs, ..Reach::unignored() },
        });
    }

    fn directory(&self, holder: &Value) -> PathBuf {
        text(holder, DIRECTORY_KEYS)
            .map_or_else(|| self.cwd.to_owned(), |directory| self.locate(directory))
    }

    fn commands(&mut self, holder: &Value) {
        let command = ["command", "cmd", "command_line"].iter().find_map(|key| holder.get(key));
        let directory = self.directory(holder);
        let quoted =
            |words: &Value| texts(words).map(|text| format!(" {}", word(text))).collect::<String>();
        match (holder, command) {
            (Value::String(script), _) => self.script(script, &directory),
            (Value::Array(items), _) => items.iter().for_each(|item| self.commands(item)),
            (_, Some(Value::String(script))) => {
                self.script(&format!("{script}{}", quoted(&holder["args"])), &directory)
            }
            (_, Some(words)) => self.script(quoted(words).trim_start(), &directory),
            (_, None) => {
                holder.get("commands").into_iter().for_each(|commands| self.commands(commands))
            }
        }
    }

    fn script(&mut self, script: &str, directory: &Path) {
        self.plan.scripts.push(script.to_owned());
        shell::add(script, directory, &mut self.plan);
    }

    /// Here a `path` may be a URL's, so only one that the disk knows counts.
    fn unknown(&mut self, name: &str) {
        if !self.input.is_object() {
            return;
        }
        let action = name.rsplit("__").next().unwrap_or(name);
        let writes = WRITING_VERBS.iter().any(|verb| action.contains(verb));
        for (path, _) in self.paths() {
            if writes && (path.starts_with(self.cwd) || path.parent().is_some_and(Path::is_dir)) {
                self.plan.accesses.push(Access::new(path, Tier::ReadWrite));
            } else if path.exists() {
                let needs = if path.is_dir() && action.contains("list") {
                    Tier::Existence
                } else {
                    Tier::ReadOnly
                };
                self.plan.accesses.push(Access::new(path, needs).reaching(Reach::unignored()));
            }
        }
        self.commands(self.input);
    }
}

/// A glob that names a directory stands for its files.
fn with_contents(glob: &str) -> [String; 2] {
    let anywhere = if glob.contains('/') || glob.starts_with('!') { "" } else { "**/" };
    [glob.to_owned(), format!("{anywhere}{}/**", glob.trim_end_matches('/'))]
}
