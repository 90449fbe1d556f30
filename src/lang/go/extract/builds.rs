//! Build constraints: on which platforms a file is compiled.
//!
//! Every file is indexed whatever its constraint. Constraints only tell twins from duplicates, and
//! choose the twin whose types a file sees.

use crate::lang::go::{Builder, Kind, Node};
use crate::resolve::{Source, paths};

/// A setting: the platforms that the file's constraint admits, as the bits of a number.
const ADMITTED: &str = "platforms";
/// A setting: the file is in no build, and is run by naming it.
const IGNORED: &str = "ignored";
/// A setting: the project's own tags, without which the file is in no build.
pub const TAGS: &str = "tags";

/// The first that two files share decides between twins.
const PLATFORMS: [(&str, &str); 12] = [
    ("linux", "amd64"),
    ("linux", "arm64"),
    ("darwin", "arm64"),
    ("windows", "amd64"),
    ("freebsd", "amd64"),
    ("openbsd", "amd64"),
    ("netbsd", "amd64"),
    ("solaris", "amd64"),
    ("aix", "ppc64"),
    ("plan9", "amd64"),
    ("js", "wasm"),
    ("wasip1", "wasm"),
];
const EVERYWHERE: u32 = (1 << PLATFORMS.len()) - 1;

const SYSTEMS: &str = "aix android darwin dragonfly freebsd hurd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows zos";
const ARCHITECTURES: &str = "386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x sparc64 wasm";

/// Go's own limit on a constraint's size is about this, and it bounds the recursion.
const MAX_TOKENS: usize = 1000;

pub fn read_constraint(root: Node<'_>, facts: &mut Builder) {
    let package_line = root.child(Kind::PackageClause).map_or(0, |clause| clause.position().line);
    let header =
        || root.all_comments().take_while(|(_, at)| at.line < package_line).map(|(text, _)| text);
    let legacy = || {
        let lines = header().filter_map(|text| text.strip_prefix("// +build "));
        let any_of = |line: &str| {
            format!("({})", Vec::from_iter(line.split_whitespace()).join("|").replace(',', "&"))
        };
        lines.map(any_of).reduce(|all, line| all + "&" + &line)
    };
    let modern = header().find_map(|text| text.strip_prefix("//go:build "));
    let Some(constraint) = modern.map(str::to_owned).or_else(legacy) else { return };
    let spaced = ["(", ")", "!", "&", "|"]
        .iter()
        .fold(constraint.replace("&&", "&").replace("||", "|"), |text, sign| {
            text.replace(sign, &format!(" {sign} "))
        });
    let admitted = any_of(&mut spaced.split_whitespace().take(MAX_TOKENS).peekable());
    facts.setting(ADMITTED, &admitted.to_string());
    if admitted == 0 && spaced.split_whitespace().any(|tag| tag == "ignore") {
        facts.setting(IGNORED, "");
    } else if admitted == 0 {
        let tokens = || spaced.split_whitespace();
        let is_own = |tag: &str| {
            tag.starts_with(char::is_alphabetic)
                && platforms_with(tag) == 0
                && !SYSTEMS.split(' ').chain(ARCHITECTURES.split(' ')).any(|it| it == tag)
        };
        let wanted = tokens().zip([""].into_iter().chain(tokens()));
        let wanted = wanted.filter(|&(tag, before)| before != "!" && is_own(tag));
        facts.setting(TAGS, &Vec::from_iter(wanted.map(|(tag, _)| tag)).join(" "));
    }
}

fn any_of<'s>(tokens: &mut std::iter::Peekable<impl Iterator<Item = &'s str>>) -> u32 {
    let (mut earlier, mut all) = (0, operand(tokens));
    while let Some(operator) = tokens.next_if(|&token| token == "&" || token == "|") {
        if operator == "|" {
            earlier |= std::mem::replace(&mut all, EVERYWHERE);
        }
        all &= operand(tokens);
    }
    earlier | all
}

fn operand<'s>(tokens: &mut std::iter::Peekable<impl Iterator<Item = &'s str>>) -> u32 {
    match tokens.next() {
        Some("!") => EVERYWHERE & !operand(tokens),
        Some("(") => {
            let inner = any_of(tokens);
            tokens.next();
            inner
        }
        tag => tag.map_or(0, platforms_with),
    }
}

fn platforms_with(tag: &str) -> u32 {
    let holds = |&(system, architecture): &(&str, &str)| match tag {
        "unix" => !matches!(system, "windows" | "plan9" | "js" | "wasip1"),
        _ => {
            tag == system
                || tag == architecture
                || tag == "gc"
                || tag == "cgo"
                || tag.starts_with("go1.")
        }
    };
    PLATFORMS.iter().rev().fold(0, |bits, platform| bits << 1 | u32::from(holds(platform)))
}

/// The platforms on which a file is compiled with no extra tags, or `None` if nothing constrains it.
pub fn platforms(file: &Source<'_>) -> Option<u32> {
    let stem = paths::file_name(file.path).split('.').next().unwrap_or("");
    let suffixes = stem
        .strip_suffix("_test")
        .unwrap_or(stem)
        .split_once('_')
        .map_or("", |(_, suffixes)| suffixes);
    let mut suffixes = suffixes.rsplit('_').peekable();
    let by_name = [ARCHITECTURES, SYSTEMS].map(|known| {
        suffixes.next_if(|&suffix| known.split(' ').any(|tag| tag == suffix)).map(platforms_with)
    });
    let by_comment = file.facts.setting(ADMITTED).and_then(|bits| bits.parse().ok());
    by_name.into_iter().chain([by_comment]).flatten().reduce(|one, other| one & other)
}

pub fn is_ignored(file: &Source<'_>) -> bool {
    file.facts.setting(IGNORED).is_some()
}

/// The lower, the likelier it is that `file` is compiled together with `from`.
pub fn distance(file: &Source<'_>, from: &Source<'_>) -> u32 {
    let (theirs, ours) =
        (platforms(file).unwrap_or(EVERYWHERE), platforms(from).unwrap_or(EVERYWHERE));
    match ours {
        0 => u32::from(theirs != 0),
        _ => (theirs & ours).trailing_zeros(),
    }
}
