//! What well-known programs do with the files that they are given.

use std::path::Path;

use super::line::Line;
use super::words::UNKNOWN;
use super::{Shell, Streams};
use crate::agent::guard::plan::Reach;
use crate::agent::guard::{patch, protected};
use crate::disk::resolve;
use crate::scope::{Scope, Tier};

/// Stands for each file that `find` or `xargs` would pass on.
const PLACEHOLDER: &str = "\u{2}each";

const GREP_VALUED: &str = "e f m A B C d D regexp file max-count after-context before-context context directories \
                           include exclude exclude-dir";
const RIPGREP_VALUED: &str = "e f m A B C d g t T j M r E regexp file max-count after-context before-context context \
                              max-depth glob iglob type type-not threads max-columns replace sort color encoding";

pub fn is_placeholder(path: &Path) -> bool {
    path.ends_with(PLACEHOLDER)
}

/// Whether the program prints all that it reads.
pub fn prints_all(program: &str) -> bool {
    matches!(
        program,
        "cat" | "tac" | "nl" | "less" | "more" | "bat" | "batcat" | "get-content" | "gc"
    )
}

impl Shell<'_> {
    pub(super) fn run(&mut self, words: &[String], streams: &Streams) {
        let Some((program, words)) = words.split_first() else { return };
        let program = program.rsplit('/').next().unwrap_or(program).to_ascii_lowercase();
        self.nested(|shell| shell.program(program.trim_end_matches(".exe"), words, streams));
    }

    fn program(&mut self, program: &str, words: &[String], streams: &Streams) {
        let line = Line::of(words, "");
        match program {
            _ if prints_all(program) => {
                let is_ranged = program.starts_with("bat") && line.has("r line-range")
                    || program.starts_with('g')
                        && words.iter().any(|word| is_powershell_range(word));
                for file in line.operands.iter().copied().chain(streams.file.as_deref()) {
                    self.read(file)
                        .into_iter()
                        .for_each(|access| access.is_whole = streams.is_shown && !is_ranged);
                }
            }
            "head" | "tail" | "wc" | "cut" | "paste" | "join" | "comm" | "cmp" | "uniq" | "rev"
            | "fold" | "fmt" | "pr" | "column" | "expand" | "strings" | "od" | "xxd"
            | "hexdump" | "base64" | "base32" | "iconv" | "zcat" | "jq" | "source" | "."
            | "select-string" | "sls" | "md5sum" | "sha1sum" | "sha256sum" | "shasum" => {
                line.operands.iter().for_each(|file| _ = self.read(file));
            }
            "sort" => {
                let line = Line::of(words, "o output k t");
                line.operands.iter().for_each(|file| _ = self.read(file));
                line.values("o output").iter().for_each(|file| self.write(file));
            }
            "diff" | "tar" | "zip" => {
                self.sweep_all(&line.operands, Tier::ReadOnly, &Reach::default())
            }
            "sed" | "gsed" => {
                self.editor(Line::of(words, "e f expression file"), "e f expression file")
            }
            "awk" | "gawk" | "mawk" => self.editor(Line::of(words, "f v F i file"), "f file"),
            "yq" => self.editor(line, "from-file"),
            "perl" | "ruby" if Line::of(words, "e E I M r").has("i n p") => {
                self.editor(Line::of(words, "e E I M r"), "e E")
            }
            "grep" | "egrep" | "fgrep" | "ugrep" => self.grep(Line::of(words, GREP_VALUED)),
            "rg" | "ag" | "ack" => self.ripgrep(Line::of(words, RIPGREP_VALUED), streams),
            "ls" | "dir" | "get-childitem" | "gci" if !line.has("d") => {
                let depth = (!line.has("R recursive")).then_some(1);
                let reach = Reach {
                    depth,
                    skips_hidden: !line.has("a A all almost-all"),
                    ..Reach::default()
                };
                self.sweep_all(&line.places(), Tier::Existence, &reach);
            }
            "tree" => {
                let line = Line::of(words, "L I P");
                let depth = line.values("L").first().and_then(|depth| depth.parse().ok());
                let reach = Reach { depth, skips_hidden: !line.has("a"), ..Reach::default() };
                self.sweep_all(&line.places(), Tier::Existence, &reach);
            }
            "find" => self.find(words),
            "fd" | "fdfind" => {
                let mut line = Line::of(words, "e t d E extension type max-depth exclude");
                line.take_first_unless("");
                let globs = line
                    .values("e extension")
                    .iter()
                    .map(|extension| format!("*.{extension}"))
                    .collect();
                let (skips_ignored, skips_hidden) =
                    (!line.has("I u no-ignore"), !line.has("H u hidden"));
                let needs =
                    if line.has("x X exec exec-batch") { Tier::ReadOnly } else { Tier::Existence };
                self.sweep_all(
                    &line.places(),
                    needs,
                    &Reach { globs, skips_ignored, skips_hidden, ..Reach::default() },
                );
            }
            "rm" | "rmdir" | "unlink" | "shred" | "tee" | "remove-item" | "del" => {
                self.write_all(&line.operands)
            }
            "touch" | "truncate" => {
                self.write_all(&Line::of(words, "s r d t size reference date").operands)
            }
            "set-content" | "add-content" | "out-file" | "new-item" => {
                self.write_all(&line.operands[..line.operands.len().min(1)])
            }
            "chmod" | "chown" | "chgrp" => {
                // A mode such as `-x` looks like an option.
                let files = line
                    .operands
                    .iter()
                    .filter(|file| self.locate(file).is_some_and(|path| path.exists()));
                self.write_all(&files.copied().collect::<Vec<_>>());
            }
            "mkdir" => {
                self.makes_directories = true;
                // A directory of the scope file's name would be an unreadable scope.
                self.write_all(
                    &line
                        .operands
                        .into_iter()
                        .filter(|name| protected::is_named(&self.cwd.join(name)))
                        .collect::<Vec<_>>(),
                );
            }
            "cp" | "install" | "ln" | "rsync" | "copy-item" => self.transfer(words, Tier::ReadOnly),
            "mv" | "move-item" | "rename-item" => self.transfer(words, Tier::ReadWrite),
            "dd" => {
                words
                    .iter()
                    .filter_map(|word| word.strip_prefix("if="))
                    .for_each(|file| _ = self.read(file));
                words
                    .iter()
                    .filter_map(|word| word.strip_prefix("of="))
                    .for_each(|file| self.write(file));
            }
            "apply_patch" | "applypatch" => {
                words.iter().chain(&streams.fed).for_each(|text| self.patched(text))
            }
            "patch" => {
                let line = Line::of(words, "p i o input output strip");
                self.write_all(
                    &[&line.operands[..line.operands.len().min(1)], &line.values("o output")]
                        .concat(),
                );
                self.apply(
                    &[line.values("i input"), line.operands.iter().skip(1).copied().collect()]
                        .concat(),
                    streams,
                );
            }
            "cd" | "pushd" | "set-location" => {
                self.enter(line.operands.first().copied().unwrap_or("~"))
            }
            "popd" => self.enter("-"),
            "sh" | "bash" | "zsh" | "dash" | "ksh" | "pwsh" | "powershell" => {
                let (line, rest) = Line::leading(words, "o");
                let (script, cwd) = (
                    if line.has("c C") { rest.first() } else { streams.fed.as_ref() },
                    self.cwd.clone(),
                );
                script.into_iter().for_each(|script| self.script(script, streams.is_shown));
                self.cwd = cwd;
            }
            "eval" => self.script(&words.join(" "), streams.is_shown),
            "env" | "sudo" | "doas" | "command" | "builtin" | "exec" | "time" | "nice"
            | "nohup" | "stdbuf" | "timeout" => {
                self.wrapper(program, words, streams);
            }
            "xargs" => {
                let (line, command) = Line::leading(words, "I n P L d a s E");
                let start = self.piped_from.unwrap_or(self.plan.accesses.len());
                self.for_each_found(start, command, line.values("I").first().copied());
            }
            "git" => self.git(words, streams),
            "git-codegraph" => self.codegraph(words),
            "consurg" => self.scope_action(line.operands.first().copied(), &line),
            "echo" | "printf" | "ls" | "stat" | "file" | "test" | "true" | ":" => {}
            _ => words.iter().chain(&streams.fed).for_each(|word| self.opaque(word)),
        }
    }

    pub(super) fn sweep_all(&mut self, words: &[&str], needs: Tier, reach: &Reach) {
        words.iter().for_each(|word| self.sweep(word, needs, reach));
    }

    pub(super) fn write_all(&mut self, words: &[&str]) {
        words.iter().for_each(|word| self.write(word));
    }

    pub(super) fn enter(&mut self, directory: &str) {
        let target = match directory {
            "~" => std::env::home_dir(),
            "-" => self.variables.get("OLDPWD").map(Into::into),
            _ => self.locate(directory).map(|path| resolve(&path)),
        };
        // After a `cd` that fails, the script goes on where it was.
        if target.as_ref().is_none_or(|target| target.is_dir() || self.makes_directories) {
            let left = std::mem::replace(
                &mut self.cwd,
                target.unwrap_or_else(|| format!("/{UNKNOWN}").into()),
            );
            self.variables.insert("OLDPWD".to_owned(), left.to_string_lossy().into_owned());
        }
    }

    /// A program that runs the rest of its line.
    fn wrapper(&mut self, program: &str, words: &[String], streams: &Streams) {
        let valued = match program {
            "nice" => "n adjustment",
            "timeout" => "s k signal kill-after",
            _ => "u g C unset chdir user",
        };
        let (line, rest) = Line::leading(words, valued);
        let settings = rest.iter().take_while(|word| word.contains('=')).count()
            + usize::from(program == "timeout");
        let (own, command) = words.split_at(words.len().min(words.len() - rest.len() + settings));
        own.iter().for_each(|word| self.opaque(word));
        if program == "env" && line.has("i ignore-environment") && crate::scope::is_forced() {
            self.refuse("empties the environment that keeps it on");
        }
        let outer = line.values("C chdir").first().map(|directory| {
            let cwd = self.cwd.clone();
            self.enter(directory);
            cwd
        });
        if program != "command" || !line.has("v V") {
            self.run(command, streams);
        }
        outer.into_iter().for_each(|cwd| self.cwd = cwd);
    }

    /// A program that runs a script over files, and with `-i` writes them back.
    fn editor(&mut self, mut line: Line<'_>, script_options: &str) {
        // BSD's `sed -i` takes an empty suffix.
        line.operands.retain(|operand| !operand.is_empty());
        let scripts =
            line.take_first_unless(script_options).into_iter().chain(line.values(script_options));
        scripts.for_each(|script| self.opaque(script));
        if line.has("i in-place inplace") {
            self.write_all(&line.operands);
        } else {
            line.operands.iter().for_each(|file| _ = self.read(file));
        }
    }

    /// Takes the patterns from the operands, and notes them if files are searched and not a pipe.
    pub(super) fn patterns(
        &mut self,
        line: &mut Line<'_>,
        searches_files: impl FnOnce(&Line<'_>) -> bool,
    ) -> bool {
        let patterns = [
            line.values("e regexp"),
            line.take_first_unless("e f regexp file").into_iter().collect(),
        ];
        line.values("f file").iter().for_each(|file| _ = self.read(file));
        let searches_files = searches_files(line);
        if searches_files {
            self.plan
                .patterns
                .extend(patterns.concat().iter().map(|pattern| pattern.replace(r"\|", "|")));
        }
        searches_files
    }

    fn grep(&mut self, mut line: Line<'_>) {
        let descends = line.has("r R recursive dereference-recursive")
            || line.values("d directories") == ["recurse"];
        self.patterns(&mut line, |line| descends || !line.operands.is_empty());
        if !descends {
            return line.operands.iter().for_each(|file| _ = self.read(file));
        }
        let excluded =
            line.values("exclude exclude-dir").into_iter().map(|glob| format!("!{glob}"));
        let globs = line.values("include").into_iter().map(str::to_owned).chain(excluded).collect();
        self.sweep_all(&line.places(), Tier::ReadOnly, &Reach { globs, ..Reach::default() });
    }

    fn ripgrep(&mut self, mut line: Line<'_>, streams: &Streams) {
        let is_fed = self.piped_from.is_some() || streams.fed.is_some() || streams.file.is_some();
        let lists = line.has("files");
        if !lists && !self.patterns(&mut line, |line| !is_fed || !line.operands.is_empty())
            || line.has("version help")
        {
            return;
        }
        let owned = |names| line.values(names).into_iter().map(str::to_owned).collect();
        let reach = Reach {
            depth: line.values("d max-depth").first().and_then(|depth| depth.parse().ok()),
            skips_ignored: !line.has("u no-ignore no-ignore-vcs"),
            skips_hidden: !line.has("u . hidden"),
            globs: if line.has("iglob") { Vec::new() } else { owned("g glob") },
            types: owned("t type"),
        };
        self.sweep_all(
            &line.places(),
            if lists { Tier::Existence } else { Tier::ReadOnly },
            &reach,
        );
    }

    fn find(&mut self, words: &[String]) {
        let words = &words
            [words.iter().take_while(|word| matches!(word.as_str(), "-H" | "-L" | "-P")).count()..];
        let (roots, tests) = words
            .split_at(words.iter().take_while(|word| !word.starts_with(['-', '(', '!'])).count());
        let has = |names: &[&str]| tests.iter().any(|word| names.contains(&word.as_str()));
        let values = |name: &'static str| {
            tests.windows(2).filter(move |pair| pair[0] == name).map(|pair| pair[1].clone())
        };
        // Only names that must all hold, or of which one must, are sure to narrow it.
        let alternatives =
            tests.iter().filter(|word| matches!(word.as_str(), "-o" | "-or")).count();
        let is_negated = |pair: &[String]| {
            matches!(pair[0].as_str(), "!" | "-not") && matches!(pair[1].as_str(), "-name" | "(")
        };
        let narrows = !has(&["-prune"])
            && !tests.windows(2).any(is_negated)
            && values("-name").count() > alternatives;
        let reach = Reach {
            depth: values("-maxdepth").next().and_then(|depth| depth.parse().ok()),
            globs: values("-name").filter(|_| narrows).collect(),
            ..Reach::default()
        };
        let (start, needs) = (
            self.plan.accesses.len(),
            if has(&["-delete"]) { Tier::ReadWrite } else { Tier::Existence },
        );
        let roots: Vec<_> = roots.iter().map(String::as_str).collect();
        self.sweep_all(if roots.is_empty() { &["."] } else { &roots }, needs, &reach);
        for command in
            tests.split(|word| matches!(word.as_str(), "-exec" | "-execdir" | "-ok")).skip(1)
        {
            self.for_each_found(
                start,
                command.split(|word| word == ";" || word == "+").next().unwrap_or(&[]),
                Some("{}"),
            );
        }
    }

    /// Runs `command` on the files that the accesses from `start` on list, which so need what it does.
    fn for_each_found(&mut self, start: usize, command: &[String], mark: Option<&str>) {
        let found = self.plan.accesses.len();
        let filled =
            command.iter().map(|word| if Some(word.as_str()) == mark { PLACEHOLDER } else { word });
        let command: Vec<_> =
            filled.chain(mark.is_none().then_some(PLACEHOLDER)).map(str::to_owned).collect();
        self.run(&command, &Streams::default());
        let each = self.plan.accesses.extract_if(found.., |access| is_placeholder(&access.path));
        let needs = each.map(|access| access.needs).max().unwrap_or(Tier::Existence);
        self.plan.accesses[start.min(found)..found]
            .iter_mut()
            .for_each(|access| access.needs = access.needs.max(needs));
    }

    /// A copy or a move, whose sources need `needs`.
    pub(super) fn transfer(&mut self, words: &[String], needs: Tier) {
        let mut line = Line::of(words, "m S target-directory suffix exclude t");
        let Some(target) = line.values("t target-directory").pop().or_else(|| line.operands.pop())
        else {
            return;
        };
        self.sweep_all(&line.operands, needs, &Reach::default());
        let is_into = !line.has("T")
            && (target.ends_with('/') || self.locate(target).is_some_and(|path| path.is_dir()));
        // Only a scope has a use for each file of a large copy.
        let may_be_scoped = self.locate(target).is_some_and(|path| Scope::find(&path).is_some());
        for source in &line.operands {
            let name = source.trim_end_matches('/').rsplit('/').next().unwrap_or(source);
            let copy = if is_into {
                format!("{}/{name}", target.trim_end_matches('/'))
            } else {
                target.to_owned()
            };
            let Some(directory) = self.locate(source).filter(|path| may_be_scoped && path.is_dir())
            else {
                self.write(&copy);
                continue;
            };
            for file in Reach::default().entries(&directory) {
                self.write(&format!(
                    "{copy}/{}",
                    file.strip_prefix(&directory).unwrap_or(&file).display()
                ));
            }
        }
    }

    /// Applies the patches in these files, and the one on the standard input.
    pub(super) fn apply(&mut self, files: &[&str], streams: &Streams) {
        streams.fed.iter().for_each(|text| self.patched(text));
        for file in files.iter().copied().chain(streams.file.as_deref()) {
            let text = self
                .locate(file)
                .filter(|path| path.is_file())
                .and_then(|path| std::fs::read(path).ok());
            self.patched(&String::from_utf8_lossy(&text.unwrap_or_default()));
        }
    }

    fn patched(&mut self, text: &str) {
        self.write_all(&patch::paths(text));
    }
}

fn is_powershell_range(word: &str) -> bool {
    ["-totalcount", "-head", "-first", "-tail", "-last"]
        .iter()
        .any(|option| word.eq_ignore_ascii_case(option))
}
