//! The runners that are known by name: who reads their output, and which of their arguments are refused.

use std::path::Path;

use super::readers::{self, Reader};

pub(super) struct Runner {
    names: &'static [&'static str],
    pub readers: fn() -> Vec<Box<dyn Reader>>,
    /// Set in its environment.
    pub variables: &'static [(&'static str, &'static str)],
    /// Whether it refuses an argument, which is followed by the second one.
    refuses: fn(&str, &str) -> bool,
    /// Whether it runs a script of `package.json`, which is given the arguments after `--`.
    runs_script: bool,
}

const fn runner(
    names: &'static [&'static str],
    readers: fn() -> Vec<Box<dyn Reader>>,
    refuses: fn(&str, &str) -> bool,
) -> Runner {
    Runner { names, readers, variables: &[], refuses, runs_script: false }
}

static RUNNERS: &[Runner] = &[
    runner(&["pytest"], readers::one::<readers::Pytest>, pytest),
    runner(&["vitest"], readers::one::<readers::Vitest>, vitest),
    runner(&["jest"], readers::one::<readers::Jest>, jest),
    runner(&["tsc"], readers::one::<readers::Tsc>, |_, _| false),
    runner(&["eslint"], readers::one::<readers::Eslint>, eslint),
    runner(&["phpunit"], readers::php, phpunit),
    // Pest cuts the names of tests to the width of the terminal.
    Runner {
        variables: &[("COLUMNS", "240")],
        ..runner(&["pest", "artisan"], readers::php, phpunit)
    },
    runner(&["go"], readers::one::<readers::Go>, go),
    runner(&["cargo"], readers::one::<readers::Cargo>, cargo),
    Runner { runs_script: true, ..runner(&["npm", "pnpm", "yarn"], readers::all, script) },
];

/// The directories of a project in which its package manager puts this program.
pub(super) fn homes_of(program: &str) -> &'static [&'static str] {
    match program {
        "pytest" | "python" if cfg!(windows) => &[".venv/Scripts", "venv/Scripts"],
        "pytest" | "python" | "python3" => &[".venv/bin", "venv/bin"],
        "vitest" | "jest" | "tsc" | "eslint" => &["node_modules/.bin"],
        "phpunit" | "pest" => &["vendor/bin"],
        _ => &[],
    }
}

impl Runner {
    /// The first word that names a runner, which need not be the program: `uv run pytest`.
    pub fn in_command(words: &[String]) -> Option<(usize, &'static Self)> {
        words.iter().enumerate().find_map(|(at, word)| {
            let name = Path::new(word).file_name()?.to_str()?;
            Some((at, RUNNERS.iter().find(|runner| runner.names.contains(&name))?))
        })
    }

    /// Whether the argument `at` names a program or code to load, or hides arguments that could.
    pub fn refuses(&self, arguments: &[String], at: usize) -> bool {
        let (argument, next) =
            (arguments[at].as_str(), arguments.get(at + 1).map_or("", String::as_str));
        // Node imports a module from such an address, and the first kind holds the code itself.
        let is_address = |value: &str| {
            let value = value.trim_start().to_ascii_lowercase();
            value.starts_with("data:") && value.contains(',') || value.starts_with("file:/")
        };
        if argument.split('=').any(is_address) {
            return true;
        }
        if self.runs_script && !arguments[..at].iter().any(|earlier| earlier == "--") {
            return package_manager(argument);
        }
        (self.refuses)(argument, next)
    }
}

/// The name of a long option, in the one spelling to which `--setupFiles` and `--setup-files=a` both come.
fn long(argument: &str) -> Option<String> {
    let name = argument.strip_prefix("--")?.split('=').next()?;
    Some(name.replace(['-', '_'], "").to_ascii_lowercase()).filter(|name| !name.is_empty())
}

/// `names` are separated by spaces.
fn is_long(argument: &str, names: &str) -> bool {
    long(argument).is_some_and(|name| names.split_whitespace().any(|refused| refused == name))
}

/// The value of the short option `letter`, also at the end of a cluster such as `-xvp`. One of `others`, which take a
/// value too, ends the cluster.
fn short<'a>(argument: &'a str, next: &'a str, letter: char, others: &str) -> Option<&'a str> {
    let letters = argument.strip_prefix('-').filter(|letters| !letters.starts_with('-'))?;
    let value = letters[letters.find(|found: char| found == letter || others.contains(found))?..]
        .strip_prefix(letter)?;
    Some(if value.is_empty() { next } else { value.trim_start_matches('=') })
}

fn pytest(argument: &str, next: &str) -> bool {
    let value = |letter| short(argument, next, letter, "ckmnoprW");
    argument.starts_with('@')
        || is_long(
            argument,
            "basetemp confcutdir configfile overrideini pdbcls px pyargs rootdir tx",
        )
        || value('c').or(value('o')).is_some()
        || value('p').is_some_and(|plugin| !plugin.starts_with("no:"))
}

fn vitest(argument: &str, _: &str) -> bool {
    long(argument).is_some_and(|name| {
        let first = name.split('.').next().unwrap_or(&name);
        ["api", "inspect", "inspectbrk", "ui"].contains(&first)
            || name.ends_with("execargv")
            || name.ends_with("checker")
    })
}

fn jest(argument: &str, _: &str) -> bool {
    const MODULES: &str = "dependencyextractor filter globalsetup globalteardown haste modulenamemapper preset \
                           prettierpath resolver runner setupfiles setupfilesafterenv snapshotresolver \
                           snapshotserializers testresultsprocessor testrunner testsequencer transform watchplugins";
    // A whole configuration may be given as JSON.
    is_long(argument, MODULES)
        || argument.split('=').any(|value| value.starts_with('{') && value.contains('"'))
}

fn eslint(argument: &str, _: &str) -> bool {
    is_long(argument, "init inspectconfig mcp parser plugin resolvepluginsrelativeto rulesdir")
}

fn phpunit(argument: &str, next: &str) -> bool {
    const CODE: [&str; 8] = [
        "bootstrap",
        "extensions",
        "includepath",
        "loader",
        "passthruphp",
        "prepend",
        "printer",
        "runner",
    ];
    // It takes any beginning of an option's name for the whole.
    long(argument).is_some_and(|name| CODE.iter().any(|refused| refused.starts_with(&name)))
        || short(argument, next, 'd', "c")
            .is_some_and(|setting| !setting.starts_with("memory_limit="))
}

fn go(argument: &str, _: &str) -> bool {
    argument.starts_with('-')
        && is_long(
            &format!("-{argument}"),
            "compiler exec gccgoflags ldflags modfile overlay toolexec vettool",
        )
}

/// What follows `--` goes to the compiler under clippy.
fn cargo(argument: &str, next: &str) -> bool {
    argument.starts_with('@')
        || is_long(argument, "codegen config extern sysroot")
        || "CLZ".chars().any(|letter| short(argument, next, letter, "ADFWjp").is_some())
}

/// Each of their settings is an option too, and may be abbreviated, so only these few pass.
fn package_manager(argument: &str) -> bool {
    argument.starts_with('-')
        && !["--", "-r", "-s", "-w"].contains(&argument)
        && !is_long(argument, "filter ifpresent recursive silent workspace workspaces")
}

fn script(argument: &str, next: &str) -> bool {
    vitest(argument, next) || jest(argument, next) || eslint(argument, next)
}
