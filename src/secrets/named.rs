//! Values that a name gives away, on their own line or on one nearby.
//!
//! No grammar is asked, since the text may be a log or a file that we do not parse. From each telling
//! name, one of a few [`Link`]s leads to its value.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::looks::{
    has_many_capitals, has_variety, is_path, is_phrase, is_placeholder, is_random, is_uuid,
    looks_chosen, looks_generated, runs,
};
use super::moved;
use super::names::{Promise, is_among, promise};

/// How many bytes may lie between a name and the last piece of its value.
pub(super) const REACH: usize = 512;
const LONGEST_LINK: usize = 200;
const LONGEST_VALUE: usize = 8 << 10;

/// What settings say of a password that is elsewhere, or of none.
const KEYWORDS: &str = "auto bool boolean default disabled empty enabled false hidden ignore inherit never none null \
                        optional prompt read required string text true undefined write";

/// Calls that give their argument another type, and so take no label.
const CONVERSIONS: &str = "[]byte Buffer.from bytes Secret::new SecretStr Some String String::from";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    /// A bare word is a variable.
    Code,
    /// Code or text that is full of labels and made-up logins: tests and translations.
    Samples,
    /// A bare word is a value.
    Settings,
}

#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// `name = value`, `<name>value`, `--name value`
    Direct,
    /// `name: NAME` beside `value: value`
    Pair,
    /// `get("NAME", value)`, `name = Wrapper(value)`. The text there is often a label or another name.
    Argument,
}

struct Value {
    range: Range<usize>,
    is_quoted: bool,
}

fn pattern(text: &str) -> Regex {
    RegexBuilder::new(text)
        .unicode(false)
        .case_insensitive(true)
        .build()
        .expect("the pattern is valid")
}

/// A comment up to the end of its line. Without the space it may be a password that starts with `#`.
const COMMENT: &str = r"(\s(#|//|--) [^\n]*\n|/\*[^\n]*?\*/)";

/// From the end of a name to the start of its value.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let closing = r#"(\\?["'`])?[\])]?"#;
    let operator = r"(\s*(:=|=>|[?!]?=+|\|\|=?|\?\?=?|\?:|\bor\b)|[ \t]*:-?)";
    let opening = r#"\n *- |\s|\\\r?\n|\(|""\s*\+|[>|][-+]?\r?\n|<<[-~]?['"]?\w+['"]?\r?\n"#;
    pattern(&format!("^{closing}{operator}({COMMENT}|{opening})*"))
});

/// The same, across a declared type.
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    let one = r"&?('\w+ )?([\w.]|::|\[[^=\n]*\]|<[^=\n]*>)+[?!]?";
    let types =
        format!(r"\??\s*:[ \t]*{one}( ?\| ?{one})*|[ \t]+(\[\])?\w+|\[\w*\]| \{{ get;[ a-z;]*\}}");
    pattern(&format!(r"^({types})\s*:?=({COMMENT}|[\s(])*"))
});

/// From a name to the field that holds its value, across comments and fields that describe it.
static PAIR: LazyLock<Regex> = LazyLock::new(|| {
    let fields = "desc|description|enabled|label|m..length|noecho|nullable|required|secret|secure|sensitive|title|\
                  translatable|type";
    let field = format!(r#"["']?({fields})["']?[ \t]*[:=][ \t]*("[^"\n]*"|[^\s"][^\n]*\n)"#);
    let between = format!(r#"["']?(</\w+>|:)?({COMMENT}|{field}|# [^\n]*\n|[\s,{{])*"#);
    let value =
        r#"["']?((\w+:)?\w*value|default)["']?[ \t]*[:=][ \t]*|(>\s*)?<(value|string)>\s*|>\s*"#;
    pattern(&format!("^{between}({value})"))
});

/// Commands that take a password with no name.
static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r#"\b(?:mysql\w*|mariadb)\b.* -p["']?([^\s"']+)"#,
        r#"\b(?:sshpass|docker login\b.*|mongo(?:sh|dump)?\b.*) -p ?["']?([^\s"']+)"#,
        r#"\bldap[a-z]+\b.* (?-i:-w) ?["']?([^\s"']+)"#,
        r#"\bconvertto-securestring (?:-string )?["']([^"'\n]+)"#,
        r#"\{s?(?:sha|md)\d*\}([\w+/]{20,}=*)"#,
        r#"\bredis-cli\b.* -a ["']?([^\s"']+)"#,
        r#"\bcurl\b.* (?:-u ?|--user[ =])["']?[^\s:]*:([^\s"']+)"#,
        r#"\w:([^\s"']+)["']? *\| *(?:sudo )?chpasswd"#,
        r#"\bidentified (?:with \w+ )?by ["']([^"'\n]+)"#,
        r#"(?:login|auth|credentials?)(?: ?= ?)?\(["'][^"'\n]+["'], *["']([^\s"']{8,})["']\)"#,
    ];
    pattern(&forms.join("|"))
});

/// A text with none of these words is not given to [`COMMAND`], so most answers never compile it.
#[rustfmt::skip]
const COMMAND_CLUES: [&str; 23] = [
    "mysql", "mysqldump", "mysqladmin", "mariadb", "sshpass", "mongo", "mongosh", "mongodump", "redis-cli", "curl",
    "chpasswd", "identified", "login", "auth", "BasicAuth", "HTTPBasicAuth", "NetworkCredential",
    "ldapadd", "ldapmodify", "ldapsearch", "ConvertTo-SecureString", "ssha", "userPassword",
];

/// The secrets that may lie in `part` of `text`, and some around it.
pub(super) fn secrets(text: &str, part: Range<usize>, syntax: Syntax) -> Vec<Range<usize>> {
    let Range { start, end } = surroundings(text, part);
    let (mut found, mut done, mut has_command) = (Vec::new(), 0, false);
    for name in runs(&text[start..end], is_name_byte).map(|name| moved(name, start)) {
        let spelled = &text[name.clone()];
        if name.start < done || spelled.len() < 2 {
            continue;
        }
        has_command =
            has_command || COMMAND_CLUES.iter().any(|clue| clue.eq_ignore_ascii_case(spelled));
        let Some(promise) = promise(spelled) else { continue };

        for (link, value) in values(text, name.clone(), syntax) {
            let is_secret = is_secret(text, &name, promise, link, &value, syntax);
            if is_secret {
                found.extend(pieces(text, &value));
                done = done.max(value.range.end);
            } else if value.range.len() > LONGEST_LINK && !value.is_quoted {
                // Each name in it would have us read to its end again.
                done = done.max(value.range.end);
            }
        }
    }

    if has_command {
        let passwords = COMMAND.captures_iter(&text.as_bytes()[start..end]);
        let passwords = passwords.filter_map(|groups| {
            Some(moved(groups.iter().skip(1).flatten().next()?.range(), start))
        });
        found.extend(
            passwords
                .filter(|password| text.get(password.clone()).is_some_and(|it| !is_stand_in(it))),
        );
    }
    found
}

/// Where the names of the values in `part` may stand.
fn surroundings(text: &str, part: Range<usize>) -> Range<usize> {
    // Most lines start with a name or a keyword of their own, and so go on with nothing above them.
    let line = text[part.clone()].trim();
    let (first, rest) = line.split_at(line.bytes().take_while(|&byte| is_name_byte(byte)).count());
    let is_field =
        first.ends_with("alue") || first.eq_ignore_ascii_case("default") || first == "or";
    let is_statement =
        first.len() > 1 && rest.starts_with([' ', '(', '.']) && !is_field && is_phrase(first);
    if is_statement && text[..part.start].ends_with('\n') {
        return part;
    }

    // A name may also stand on the line after its value.
    let end = text.ceil_char_boundary(text.len().min(part.end + LONGEST_LINK / 2));
    text.floor_char_boundary(part.start.saturating_sub(REACH))..end
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

/// What may be the value of a name.
fn values(text: &str, name: Range<usize>, syntax: Syntax) -> Vec<(Link, Value)> {
    let after = &text[name.end..text.floor_char_boundary(name.end + LONGEST_LINK)];
    let at = |link, offset: usize| Some((link, value_at(text, name.end + offset)?));
    let mut found = Vec::new();

    // Most telling names are followed by no value at all, and that is told without a pattern.
    if after.contains(['=', ':', '|', '?', '>', '"', '\'']) {
        // In `token: YWJj==` there is no type.
        let leads_to_string = |rest: &str| opening_quote(rest).is_some() || wrapped(rest).is_some();
        let declaration =
            DECLARATION.find(after.as_bytes()).filter(|link| leads_to_string(&after[link.end()..]));
        if let Some(link) = declaration.or_else(|| ASSIGNMENT.find(after.as_bytes())) {
            let is_below = after[..link.end()].contains('\n');
            let direct = at(Link::Direct, link.end());
            found.extend(direct.filter(|(_, value)| {
                value.is_quoted || !is_below || is_nested(text, &name, value)
            }));
            found.extend(
                wrapped(&after[link.end()..])
                    .and_then(|(inner, length)| at(inner, link.end() + length)),
            );
        }

        // In `password: {value: x}` the assignment led to no value.
        if let Some(link) = found.is_empty().then(|| PAIR.find(after.as_bytes())).flatten() {
            let is_tag = link.as_bytes().trim_ascii() == b">";
            if !is_tag || text[..name.start].ends_with(['<', '.', ':']) {
                let is_sibling =
                    |value: &Value| after.starts_with(":\n") && !is_nested(text, &name, value);
                found.extend(at(Link::Pair, link.end()).filter(|(_, value)| !is_sibling(value)));
            }
        }
    }

    if found.is_empty() {
        found.extend(
            adjacent(text, &name, after, syntax).and_then(|(link, offset)| at(link, offset)),
        );
        found.extend(value_above(text, &name).map(|value| (Link::Pair, value)));
    }
    found
}

/// The way to a value that follows with no operator.
fn adjacent(text: &str, name: &Range<usize>, after: &str, syntax: Syntax) -> Option<(Link, usize)> {
    let offset = |rest: &str| after.len() - rest.trim_start().len();
    let (before, spelled) = (line_before(text, name.start), &text[name.clone()]);
    let is_quote = |rest: &str| opening_quote(rest.trim_start()).is_some();

    if let Some(rest) = after.strip_prefix('(') {
        let is_setter =
            spelled.starts_with("set") || spelled.starts_with("with") || before.ends_with('.');
        return is_quote(rest)
            .then(|| (if is_setter { Link::Direct } else { Link::Argument }, offset(rest)));
    }
    if let Some(rest) = after.strip_prefix(['"', '\'']).and_then(|rest| rest.strip_prefix(',')) {
        let is_variable = !spelled.contains(|letter: char| letter.is_ascii_lowercase());
        let is_first = before.trim_end_matches(['"', '\'', ' ']).ends_with('(');
        let is_set = before.rsplit_once("(\"").is_some_and(|(callee, key)| {
            !key.contains('"')
                && [".put", ".setProperty"].iter().any(|setter| callee.ends_with(setter))
        });
        let is_option = spelled.starts_with("--")
            && !rest.trim_start_matches([' ', '"', '\'']).starts_with('-');
        let is_direct = is_variable && is_first || is_set || is_option;
        return is_quote(rest)
            .then(|| (if is_direct { Link::Direct } else { Link::Argument }, offset(rest)));
    }

    let rest = after.strip_prefix([' ', '\t'])?.trim_start_matches([' ', '\t']);
    let rest = rest.strip_prefix("\\\n").or_else(|| rest.strip_prefix("is ")).unwrap_or(rest);
    let is_directive = ["#define", "ENV", "setenv"].contains(&before.trim())
        || spelled.starts_with('-') && !rest.starts_with('-')
        || syntax == Syntax::Settings && before.trim().is_empty()
        || spelled == "PASSWORD" && rest.starts_with('\'');
    (!rest.starts_with(['\n', '\r']))
        .then(|| (if is_directive { Link::Direct } else { Link::Argument }, offset(rest)))
}

/// The way across `Wrapper(` or a brace, if a string follows it.
fn wrapped(text: &str) -> Option<(Link, usize)> {
    if let Some(rest) = text.strip_prefix('{') {
        return opening_quote(rest).map(|_| (Link::Argument, 1));
    }
    let (callee, rest) = text.split_once('(')?;
    let is_name = callee
        .trim_start_matches("new ")
        .bytes()
        .all(|byte| is_name_byte(byte) || b".:[]".contains(&byte));
    (is_name && opening_quote(rest.trim_start()).is_some()).then(|| {
        let link = if is_among(callee.trim_start_matches("new "), CONVERSIONS) {
            Link::Direct
        } else {
            Link::Argument
        };
        (link, text.len() - rest.trim_start().len())
    })
}

/// YAML's keys may come in any order.
fn value_above(text: &str, name: &Range<usize>) -> Option<Value> {
    let before = line_before(text, name.start);
    if before.trim_matches([' ', '"', '\'']) != "name:" {
        return None;
    }
    let end =
        (name.start - before.len()).checked_sub(1).filter(|&end| text.is_char_boundary(end))?;
    let value = line_before(text, end).trim_start().strip_prefix("- value:")?;
    value_at(text, end - value.trim_start().len())
}

/// The start of the line up to `at`, or the end of that if it is long.
fn line_before(text: &str, at: usize) -> &str {
    let before = &text[text.floor_char_boundary(at.saturating_sub(LONGEST_LINK))..at];
    before.rsplit('\n').next().unwrap_or(before)
}

/// Whether a value on a later line is indented under its name, or in a here-document.
fn is_nested(text: &str, name: &Range<usize>, value: &Value) -> bool {
    let indentation =
        |at| line_before(text, at).bytes().take_while(|byte| b" \t-".contains(byte)).count();
    indentation(value.range.start) > indentation(name.start)
        || text[name.end..value.range.start].contains("<<")
}

/// The length of what opens a string, and what closes it.
fn opening_quote(text: &str) -> Option<(usize, &'static str)> {
    let rest = text.strip_prefix(['b', 'r', 'u', 'L', '@']).unwrap_or(text);
    let quote = ["\"\"\"", "'''", "\"", "'", "`", "\\\""]
        .into_iter()
        .find(|quote| rest.starts_with(quote))?;
    Some((text.len() - rest.len() + quote.len(), quote))
}

fn value_at(text: &str, start: usize) -> Option<Value> {
    let rest = &text[start..text.floor_char_boundary(start + LONGEST_VALUE)];
    if let Some((opening, quote)) = opening_quote(rest) {
        let inside = &rest[opening..];
        let is_end = |&(at, _): &(usize, &str)| {
            !inside[..at].ends_with('\\') || inside[..at].ends_with("\\\\")
        };
        let content = &inside[..inside.match_indices(quote).find(is_end)?.0];
        if quote.len() < 3 && quote != "`" && content.contains('\n') {
            return None;
        }
        let start = start + opening + content.len() - content.trim_start().len();
        return Some(Value { range: start..start + content.trim().len(), is_quoted: true });
    }

    let length =
        rest.find(|letter: char| letter.is_whitespace() || "\"'`;,&<>()[]{}\\".contains(letter));
    let (word, behind) = rest.split_at(length.unwrap_or(rest.len()));
    let is_code = behind.starts_with(['(', '[', '{']) || word.ends_with(':');
    (!word.is_empty() && !is_code)
        .then(|| Value { range: start..start + word.len(), is_quoted: false })
}

/// A value, and the strings or lines that go on with it.
fn pieces(text: &str, value: &Value) -> Vec<Range<usize>> {
    let next = |last: &Range<usize>| {
        let rest = &text[last.end..];
        let piece = if value.is_quoted {
            let rest =
                rest.get(1..)?.trim_start().trim_start_matches(['+', '.', '\\']).trim_start();
            value_at(text, text.len() - rest.len()).filter(|piece| piece.is_quoted)?
        } else {
            let is_alone = ["", "-"].contains(&line_before(text, last.start).trim());
            let rest = rest
                .strip_prefix('\n')
                .filter(|_| is_alone)?
                .trim_start_matches(' ')
                .trim_start_matches("- ");
            value_at(text, text.len() - rest.len()).filter(|piece| !piece.is_quoted)?
        };
        Some(piece.range)
            .filter(|piece| !is_phrase(&text[piece.clone()]) && !text[piece.clone()].contains(' '))
    };
    std::iter::successors(Some(value.range.clone()), next).collect()
}

fn is_secret(
    text: &str,
    name: &Range<usize>,
    promise: Promise,
    link: Link,
    value: &Value,
    syntax: Syntax,
) -> bool {
    let spelled = &text[value.range.clone()];
    if is_placeholder(spelled) || spelled.contains("://") {
        return false;
    }
    let is_one_word = !spelled.contains([' ', '\t']);
    let has_random_run = || {
        runs(spelled, |byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
            .any(|run| is_random(&spelled[run]))
    };
    if is_recovery_phrase(spelled) && text[name.clone()].to_ascii_lowercase().ends_with("mnemonic")
    {
        return true;
    }
    if promise == Promise::Vague {
        let is_generated =
            spelled.len() >= 32 && !is_path(spelled) && !is_phrase(spelled) && value.is_quoted;
        return is_one_word
            && !is_location(spelled)
            && (has_random_run() || is_generated && link == Link::Direct);
    }

    // A bare word in code is a variable, except in the shell's `NAME=value` and in connection strings.
    let is_tight = &text[name.end..value.range.start.max(name.end)] == "="
        && !text[value.range.end..].starts_with([',', ')'])
        && (text[..name.start].ends_with([';', '&', '?'])
            || !text[name.clone()].contains(char::is_lowercase));
    let is_literal = value.is_quoted
        || link == Link::Pair
        || link == Link::Direct && (syntax == Syntax::Settings || is_tight);
    if !is_literal && (is_path(spelled) || spelled.contains('.') && !has_random_run()) {
        return false;
    }

    let least = if is_literal && link != Link::Argument { 12 } else { 16 };
    let is_generated = spelled.len() >= least && looks_generated(spelled) && !is_constant(spelled)
        || is_literal && has_many_capitals(spelled);
    if is_one_word
        && (is_generated || is_uuid(spelled))
        && (!is_location(spelled) || has_random_run())
    {
        return true;
    }
    if link == Link::Argument {
        // As in a sentence: the password is `Winter24!`.
        let is_stated = text[name.end..value.range.start].starts_with(" is ");
        let is_passed =
            value.is_quoted && !is_constant(spelled) && !spelled.contains(['.', '%', '=']);
        return promise == Promise::Password && (is_stated || is_passed) && looks_chosen(spelled);
    }

    // The text of an element in a page, or the first word of a sentence.
    let goes_on = text[value.range.end..]
        .strip_prefix(' ')
        .is_some_and(|rest| rest.starts_with(char::is_lowercase));
    let is_prose = !value.is_quoted
        && (link == Link::Pair && syntax != Syntax::Settings || goes_on && !is_tight);
    if is_prose && spelled.starts_with(char::is_uppercase) && !has_variety(spelled) {
        return false;
    }
    is_chosen(spelled, promise, is_literal, syntax)
}

/// A person chose a password, so it need not look generated.
fn is_chosen(value: &str, promise: Promise, is_literal: bool, syntax: Syntax) -> bool {
    if promise < Promise::Secret
        || is_location(value)
        || value.starts_with(['$', '%', '@', '*', '!', '#']) && is_phrase(value)
    {
        return false;
    }
    // Tests are full of logins that open nothing, and their lines must be exact to be edited.
    if syntax == Syntax::Samples
        && (value.starts_with("test") || value == "abc123")
        && !looks_chosen(value)
    {
        return false;
    }
    if !value.contains(char::is_whitespace) && has_variety(value) && !is_constant(value) {
        return is_literal || looks_chosen(value);
    }

    is_literal && !is_stand_in(value) && are_chosen_words(value, promise, syntax)
}

/// Mere words are a password only where no label, type or field's name could stand instead.
fn are_chosen_words(value: &str, promise: Promise, syntax: Syntax) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let is_lower =
        |others: &[u8]| value.bytes().all(|byte| is_plain(byte) || others.contains(&byte));
    let lower = value.to_ascii_lowercase();
    let is_label = ["pass", "pwd", "secret"].iter().any(|word| lower.contains(word));

    // A sentence has no digit at its end.
    let is_word = value.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_numbered =
        value.ends_with(|last: char| last.is_ascii_digit()) && value.split(' ').count() <= 4;
    let is_capitalised = value.len() >= 6
        && value.contains(char::is_lowercase)
        && (is_word || is_numbered)
        && !is_label;
    let is_long = value.len() >= 12 && is_lower(b" ") && !is_label;

    match (syntax, promise) {
        (Syntax::Settings, Promise::Password) => {
            value.len() >= 4 && is_lower(b" -_") || is_capitalised
        }
        (Syntax::Settings, _) => value.len() >= 8 && (is_lower(b"") || is_capitalised) || is_long,
        (_, Promise::Password) if value.len() >= 8 && is_lower(b"") => !value.contains("pass"),
        (Syntax::Code, Promise::Password) => is_capitalised,
        (Syntax::Code, _) => is_long,
        (Syntax::Samples, _) => false,
    }
}

/// The words from which a wallet makes its keys.
fn is_recovery_phrase(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ')
        && value.split(' ').count() >= 12
}

/// Whether it is what one writes for a password that is not given here.
fn is_stand_in(value: &str) -> bool {
    let is_instruction =
        value.starts_with("your") || value.ends_with(" password") || value.ends_with("_password");
    is_placeholder(value) || is_among(value, KEYWORDS) || is_instruction
}

/// Whether it is the name of a constant or of a variable of the environment.
fn is_constant(value: &str) -> bool {
    value.contains('_')
        && value.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
}

fn is_location(value: &str) -> bool {
    ["/", "./", "../", "~/"].iter().any(|start| value.starts_with(start)) && is_phrase(value)
}
