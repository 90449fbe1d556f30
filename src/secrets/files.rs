//! Files that exist to hold credentials. There a value is a secret by its place, however it looks.
//!
//! Paths are in lower case.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::looks::{is_placeholder, runs};
use super::named::Syntax;
use super::names::{Promise, is_among, promise};
use super::{moved, trimmed_lines};

const SETTINGS_EXTENSIONS: &str = "bash cfg cnf conf config env hcl ini json json5 jsonc ovpn plist properties service \
                                   sh tf tfstate tfvars toml xcconfig xml yaml yml zsh";

/// A copy with one of these in its name is meant to be read, and to be filled in.
const SAMPLES: &str = "dist example sample template tmpl";

const LANGUAGES: &str =
    "ar cs da de el en es fi fr he hu it ja ko nb nl pl pt ro ru sv tr uk vi zh";

/// The files of tools that keep a login among other settings.
const LOGINS: &str = ".boto .dockercfg .my.cnf .mylogin.cnf .npmrc .pg_service.conf .pypirc .s3cfg .terraformrc \
                      .yarnrc .yarnrc.yml auth.json auth.toml kubeconfig nuget.config rclone.conf";
const LOGIN_PATHS: [&str; 5] =
    [".aws/config", ".docker/config.json", ".kube/config", "gh/hosts.yml", ".bundle/config"];

/// Fields that only say what a credential is for.
const LABELS: &str =
    "apiversion host kind name namespace port region registry repository type user username";

/// A name and its value, in any of the usual formats of settings. The value's group tells its quotes.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let name = r#"(?:"([^"\n]*)"[ \t]*[:=]|([0-9A-Za-z_.-]+)(?:[ \t]*=|:[ \t]))[ \t]*"#;
    let value = r#"(?:"""((?s).*?)"""|"((?:[^"\\]|\\(?s).)*)"|'([^']*)'|([^\n \t{\[][^\n]*))"#;
    Regex::new(&format!("{name}{value}")).expect("the pattern is valid")
});

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Environment,
    /// `secrets.yaml`
    Values,
    /// `.npmrc`
    Login,
    Netrc,
    /// Lines of fields between colons, of which the secret is the rest after so many.
    Columns(usize),
    /// Addresses with a user and a password or a token.
    Addresses,
    /// It holds a secret and nothing else.
    Whole,
    /// `token.txt`, which is that if it is short, and otherwise a page about tokens.
    Snippet,
    Putty,
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(super) fn syntax(path: &str) -> Syntax {
    let name = file_name(path);
    let is_settings = name.split('.').skip(1).any(|part| is_among(part, SETTINGS_EXTENSIONS))
        && name
            .rsplit('.')
            .next()
            .is_some_and(|last| is_among(last, SETTINGS_EXTENSIONS) || is_among(last, SAMPLES))
        || name.strip_prefix('.').is_some_and(|name| !name.contains('.'))
        || name.starts_with('.') && (name.ends_with("rc") || name.ends_with("profile"))
        || name.starts_with("dockerfile");

    if is_settings && !is_translation(path) || kind(path).is_some_and(|kind| kind != Kind::Snippet)
    {
        Syntax::Settings
    } else if is_translation(path) || is_test(path) {
        Syntax::Samples
    } else {
        Syntax::Code
    }
}

/// By its folder, or by a language at the end of its name: `de.json`, `pt-br.yml`, `messages_fr.properties`.
fn is_translation(path: &str) -> bool {
    let stem = file_name(path).rsplit_once('.').map_or("", |(stem, _)| stem);
    let mut parts =
        stem.rsplit(['.', '-', '_']).skip_while(|part| is_among(part, "br cn gb tw us"));
    let has_language = parts.next().is_some_and(|part| is_among(part, LANGUAGES))
        && parts.all(|part| is_among(part, "labels messages strings"));
    has_language
        || stem == "strings"
        || path.split('/').any(|part| is_among(part, "i18n l10n lang locale locales translations"))
}

fn is_test(path: &str) -> bool {
    path.split(['/', '.', '_', '-']).any(|part| is_among(part, "conftest spec test testdata tests"))
        || path.rsplit_once('.').is_some_and(|(stem, _)| stem.ends_with("tests"))
}

fn kind(path: &str) -> Option<Kind> {
    let name = file_name(path).trim_end_matches('~');
    let name = [".bak", ".backup", ".old", ".orig"]
        .iter()
        .find_map(|copy| name.strip_suffix(copy))
        .unwrap_or(name);
    let (stem, extension) =
        name.trim_start_matches('.').rsplit_once('.').unwrap_or((name.trim_start_matches('.'), ""));
    if name.split(['.', '-', '_']).any(|part| is_among(part, SAMPLES)) {
        return None;
    }

    let is_program = is_among(extension, "cjs go js md mjs php py rb rs ts");
    let is_environment = [".env.", ".env-", ".env_"].iter().any(|start| name.starts_with(start))
        && !is_program
        || extension == "env"
        || is_among(name, ".env .envrc .flaskenv .dev.vars .renviron .secrets env.list");
    let is_data = extension.is_empty() && !stem.is_empty()
        || is_among(extension, "ini json properties tfvars toml yaml yml");
    let is_named_so =
        stem.split('.').any(|part| part.ends_with("credentials") || part == "secrets");
    let is_in_vault =
        path.rsplit('/').nth(1).is_some_and(|folder| is_among(folder, "secrets .secrets"));
    let holds_one =
        stem.is_ascii() && promise(stem).is_some_and(|promise| promise > Promise::Vague);

    Some(match name {
        _ if is_environment => Kind::Environment,
        _ if is_among(stem, "netrc _netrc authinfo") && !is_program || extension == "netrc" => {
            Kind::Netrc
        }
        ".pgpass" | "pgpass" | "pgpass.conf" => Kind::Columns(4),
        ".htpasswd" | "htpasswd" | ".htdigest" | ".passwd-s3fs" => Kind::Columns(1),
        _ if extension == "htpasswd" => Kind::Columns(1),
        ".git-credentials" => Kind::Addresses,
        _ if path.ends_with("git/credentials") => Kind::Addresses,
        _ if is_among(name, LOGINS) || LOGIN_PATHS.iter().any(|end| path.ends_with(end)) => {
            Kind::Login
        }
        _ if is_named_so && is_data => Kind::Values,
        _ if extension == "ppk" => Kind::Putty,
        _ if is_among(extension, "key password secret token") => Kind::Whole,
        _ if is_among(extension, " txt") && (is_in_vault || holds_one) && stem != "readme" => {
            Kind::Snippet
        }
        _ => return None,
    })
}

pub(super) fn secrets(path: &str, text: &str) -> Vec<Range<usize>> {
    let lines = || trimmed_lines(text, 0..text.len());
    match kind(path) {
        Some(Kind::Environment) => values(text, |name, value| !is_switch(name, value)),
        // What Kubernetes or a workflow names so may be any document.
        Some(Kind::Values) if text.contains("apiVersion") => kubernetes(text),
        Some(Kind::Values | Kind::Snippet) if text.starts_with("#!") => Vec::new(),
        Some(Kind::Values) if path.contains(".github/workflows/") => Vec::new(),
        Some(Kind::Values) => {
            values(text, |name, value| !is_among(name, LABELS) && !is_switch(name, value))
        }
        Some(Kind::Login) => values(text, |name, value| {
            is_telling(name) && !is_switch(name, value) || is_login(value)
        }),
        Some(Kind::Netrc) => netrc(text),
        Some(Kind::Columns(before)) => {
            lines().filter_map(|line| after_columns(text, line, before)).collect()
        }
        Some(Kind::Addresses) => lines().filter_map(|line| in_address(text, line)).collect(),
        Some(Kind::Snippet) if lines().nth(2).is_some() => Vec::new(),
        Some(Kind::Whole | Kind::Snippet) => {
            lines().filter(|line| !text[line.clone()].starts_with("-----")).collect()
        }
        Some(Kind::Putty) => {
            let private =
                lines().skip_while(|line| !text[line.clone()].starts_with("Private-Lines:"));
            private.filter(|line| !text[line.clone()].contains(':')).collect()
        }
        None if syntax(path) != Syntax::Settings => Vec::new(),
        None if text.contains("\"kty\"") => {
            values(text, |name, _| is_among(name, "d dp dq k p q qi"))
        }
        None => kubernetes(text),
    }
}

/// The values that `is_secret` picks by their name and text. One that refers to another is left out.
fn values(text: &str, is_secret: impl Fn(&str, &str) -> bool) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for groups in ASSIGNMENT.captures_iter(text) {
        let mut matched = groups.iter().skip(1).flatten();
        let (Some(name), Some(value)) = (matched.next(), matched.next()) else { continue };
        let is_bare = groups.get(6).is_some();
        let spelled = if is_bare {
            value.as_str().split(" #").next().unwrap_or("").trim_end()
        } else {
            value.as_str()
        };

        // A comment may hold an old setting, but also a sentence with a colon.
        let line_start = text[..name.start()].rfind('\n').map_or(0, |end| end + 1);
        let before = text[line_start..name.start()].trim_start();
        let is_prose = before.starts_with('#')
            && text[name.end()..].starts_with(':')
            && !is_telling(name.as_str());
        if is_prose || is_reference(spelled) || !is_secret(name.as_str(), spelled) {
            continue;
        }

        let is_block = is_bare && matches!(spelled.trim_end_matches(['-', '+']), "|" | ">");
        found.push(if is_block {
            block_below(text, line_start)
        } else {
            value.start()..value.start() + spelled.len()
        });
    }
    found
}

fn is_reference(value: &str) -> bool {
    let is_wrapped = |open: &str, close: &str| value.starts_with(open) && value.ends_with(close);
    let is_variable =
        value.starts_with('$') && is_placeholder(value) && !value.contains(char::is_lowercase);
    value.is_empty()
        || is_variable
        || is_wrapped("${", "}") && !value.contains(":-")
        || is_wrapped("$(", ")")
        || is_wrapped("{{", "}}")
        || is_wrapped("<", ">")
}

/// Whether a setting turns something on or counts it.
fn is_switch(name: &str, value: &str) -> bool {
    let is_count = value.len() <= 5 && value.bytes().all(|byte| byte.is_ascii_digit());
    is_among(value.trim_end_matches(','), "true false null on off yes no")
        || is_count && !is_telling(name)
}

/// `user:password`, and no address or port.
fn is_login(value: &str) -> bool {
    let password = value.split_once(':').map_or("", |(_, password)| password);
    password.len() >= 6 && !value.contains(['/', '\\', ' ']) && !password.contains(':')
}

fn is_telling(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["auth", "code", "credential", "key", "pass", "pin", "pw", "secret", "token"]
        .iter()
        .any(|clue| name.contains(clue))
}

/// The lines that are indented under the one that starts at `start`.
fn block_below(text: &str, start: usize) -> Range<usize> {
    let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let mut lines = text[start..].split_inclusive('\n');
    let first = lines.next().unwrap_or("");
    let below =
        lines.take_while(|line| line.trim().is_empty() || indentation(line) > indentation(first));
    let start = start + first.len();
    start..start + below.map(str::len).sum::<usize>()
}

/// The data of the documents whose kind is `Secret`.
fn kubernetes(text: &str) -> Vec<Range<usize>> {
    let marks = [
        "kind: Secret",
        "kind: \"Secret",
        "kind: 'Secret",
        "\"kind\": \"Secret",
        "\"kind\":\"Secret",
    ];
    let is_secret = |document: &str| {
        let mut kinds = marks.iter().flat_map(|mark| document.match_indices(mark));
        kinds.any(|(at, mark)| !document[at + mark.len()..].starts_with(char::is_alphabetic))
    };

    let (mut found, mut start) = (Vec::new(), 0);
    for document in text.split_inclusive("\n---") {
        let fields = is_secret(document)
            .then(|| runs(document, |byte| byte.is_ascii_alphabetic()))
            .into_iter()
            .flatten();
        let mut done = 0;
        for field in
            fields.filter(|field| matches!(&document[field.clone()], "data" | "stringData"))
        {
            if field.start < done {
                continue;
            }
            let Some(data) = mapping_of(document, field) else { continue };
            done = data.end;
            found.extend(
                values(&document[data.clone()], |_, _| true)
                    .into_iter()
                    .map(|it| moved(it, start + data.start)),
            );
        }
        start += document.len();
    }
    found
}

/// What a field holds, in braces or indented below it.
fn mapping_of(text: &str, field: Range<usize>) -> Option<Range<usize>> {
    let rest = text[field.end..].trim_start_matches('"').strip_prefix(':')?.trim_start_matches(' ');
    let start = text.len() - rest.len();
    if rest.starts_with('{') {
        return Some(start..start + rest.find('}').unwrap_or(rest.len()));
    }
    Some(block_below(text, text[..field.start].rfind('\n').map_or(0, |end| end + 1)))
}

fn netrc(text: &str) -> Vec<Range<usize>> {
    let words: Vec<_> = runs(text, |byte| !byte.is_ascii_whitespace()).collect();
    let passwords =
        words.windows(2).filter(|pair| is_among(&text[pair[0].clone()], "password passwd account"));
    let whole = |word: &Range<usize>| {
        let quoted = text[word.start..].strip_prefix('"').and_then(|rest| rest.find('"'));
        word.start..word.end.max(quoted.map_or(0, |length| word.start + length + 2))
    };
    passwords.map(|pair| whole(&pair[1])).collect()
}

fn after_columns(text: &str, line: Range<usize>, before: usize) -> Option<Range<usize>> {
    let spelled = &text[line.clone()];
    let mut colons = spelled.match_indices(':').filter(|&(at, _)| !spelled[..at].ends_with('\\'));
    Some(line.start + colons.nth(before - 1)?.0 + 1..line.end)
}

/// A token may stand where the user would.
fn in_address(text: &str, line: Range<usize>) -> Option<Range<usize>> {
    let spelled = &text[line.clone()];
    Some(moved(spelled.find("://")? + "://".len()..spelled.rfind('@')?, line.start))
}
