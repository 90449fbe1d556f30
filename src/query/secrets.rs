//! Finds credentials in text that is about to be shown.
//!
//! A mask costs the reader an exact line, so each rule asks for more than a telling name: a
//! provider's own format, a place that only a credential has, or a value that looks generated.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

pub const MASK: &str = "<masked>";

/// The prefixes with which providers mark their tokens, and how many characters must follow.
const TOKEN_FORMATS: &[(&str, usize)] = &[
    ("AKIA", 16),
    ("ASIA", 16),
    ("AIza", 35),
    ("GOCSPX-", 20),
    ("SG.", 60),
    ("dop_v1_", 40),
    ("eyJ", 60),
    ("gho_", 30),
    ("ghp_", 30),
    ("ghr_", 30),
    ("ghs_", 30),
    ("ghu_", 30),
    ("github_pat_", 30),
    ("glpat-", 20),
    ("hf_", 30),
    ("npm_", 30),
    ("pypi-", 50),
    ("rk_live_", 16),
    ("shpat_", 30),
    ("sk-", 20),
    ("sk_live_", 16),
    ("sk_test_", 16),
    ("whsec_", 24),
    ("xapp-", 20),
    ("xoxa-", 20),
    ("xoxb-", 20),
    ("xoxp-", 20),
    ("xoxr-", 20),
    ("xoxs-", 20),
    ("ya29.", 30),
];

/// A line with none of these is not given to [`NAMED`], so most answers never compile it.
const CLUES: [&str; 9] = ["secret", "pass", "pwd", "token", "key", "credential", "auth", "bearer", "basic"];

/// A value behind a telling name: in quotes, or bare as in `.env` files, YAML and connection strings.
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"(secret|pass(word|wd|phrase)?|pwd|token|credentials?|auth|(api|access|account|app|auth|client|encryption|license|master|private|secret|signing)[_-]?key)";
    let quoted = r#"["'`\]]*(\s*:\s*&?[\w.]+)?\s*(:=|=>|[:=])\s*[a-z@]?("(?<double>[^"]+)"|'(?<single>[^']+)'|`(?<back>[^`]+)`)"#;
    let bare = r#"(=|:\s+|\s=\s|>)(?<bare>[\w+/~!@#%^*.-][^\s"'`;,&<>()\[\]{}]+)(\s*$|\s+#|[;&"'<])"#;
    let header = r"\b(bearer|basic)\s+(?<header>[\w+/.=-]{16,})";
    // Behind a type, as an argument, as a default, or in the next attribute.
    let nearby = r#"\b["'`]?[ \w:=,(&]{0,16}["'`](?<near>[^\s"'`]{12,})["'`]"#;
    let variable = r"(?-i:\b[A-Z\d_]+_(KEY|TOKEN|SECRET|PASSWORD))(=|\s+)(?<shell>[\w+/=-]{20,})\s*$";
    let pattern = format!("{name}({quoted}|{bare}|{nearby})|{header}|{variable}");
    RegexBuilder::new(&pattern).unicode(false).case_insensitive(true).build().expect("the pattern is valid")
});

/// `line` with each secret replaced by [`MASK`].
pub fn masked(line: &str) -> Cow<'_, str> {
    let mut secrets: Vec<_> =
        tokens(line).chain(url_passwords(line)).chain(webhooks(line)).chain(named_values(line)).collect();
    if secrets.is_empty() {
        return Cow::Borrowed(line);
    }
    secrets.sort_by_key(|secret| secret.start);
    let (mut shown, mut done) = (String::new(), 0);
    for secret in secrets {
        if secret.start >= done {
            shown.extend([&line[done..secret.start], MASK]);
        }
        done = done.max(secret.end);
    }
    Cow::Owned(shown + &line[done..])
}

/// The byte ranges of the material in private key blocks, in order. None spans a line break.
pub fn key_material(text: &str) -> Vec<Range<usize>> {
    /// Code that only writes or looks for the marks has no run of base64 this long.
    const SHORTEST_LINE: usize = 32;
    const LONGEST_BLOCK: usize = 32 << 10;
    let mut material = Vec::new();
    let mut done = 0;
    for mark in memchr::memmem::find_iter(text.as_bytes(), "PRIVATE KEY") {
        let before = &text[text.floor_char_boundary(mark.saturating_sub(24))..mark];
        let Some(dashes) = text[mark..].find("----").filter(|&at| at < 24 && mark >= done) else { continue };
        if before.rfind("BEGIN ") <= before.rfind("END ") {
            continue;
        }
        let start = mark + dashes;
        let block = &text[start..text.floor_char_boundary(start + LONGEST_BLOCK)];
        let block = &block[..block.find("END ").unwrap_or(block.len())];
        let all: Vec<_> = runs(block, |byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
            .filter(|run| run.len() > 1)
            .collect();
        let is_long = |run: &Range<usize>| run.len() >= SHORTEST_LINE && looks_generated(&block[run.clone()]);
        if let Some((first, last)) = all.iter().position(is_long).zip(all.iter().rposition(is_long)) {
            // The last line of a key is as short as it happens to be.
            let short = all.get(last + 1).filter(|run| run.start - all[last].end < 40);
            let lines = all[first..=last].iter().filter(|run| run.len() >= SHORTEST_LINE).chain(short);
            material.extend(lines.map(|run| start + run.start..start + run.end));
            done = start + block.len();
        }
    }
    material
}

fn runs(text: &str, belongs: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|&byte| belongs(byte))?;
        at = start + bytes[start..].iter().take_while(|&&byte| belongs(byte)).count();
        Some(start..at)
    })
}

fn tokens(line: &str) -> impl Iterator<Item = Range<usize>> {
    let is_token = |word: &str| {
        TOKEN_FORMATS.iter().any(|&(prefix, length)| {
            word.strip_prefix(prefix).is_some_and(|rest| match prefix {
                "AKIA" | "ASIA" => {
                    rest.len() == length && rest.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9'))
                }
                // Any JSON in base64 starts so, and only a signed token has three parts.
                "eyJ" => rest.len() >= length && rest.contains(".eyJ") && rest.matches('.').count() >= 2,
                _ => rest.len() >= length && !is_phrase(rest),
            })
        })
    };
    let words = runs(line, |byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    words.filter(|word| word.len() >= 20).filter_map(move |word| {
        let text = line[word.clone()].trim_end_matches('.');
        is_token(text).then(|| word.start..word.start + text.len())
    })
}

fn url_passwords(line: &str) -> impl Iterator<Item = Range<usize>> {
    line.match_indices("://").filter_map(|(scheme_end, _)| {
        let start = scheme_end + "://".len();
        let authority = line[start..].split(|c: char| c.is_whitespace() || "/\"'`".contains(c)).next()?;
        let credentials = authority.rsplit_once('@')?.0;
        let Some((user, password)) = credentials.split_once(':') else {
            return (credentials.len() >= 20 && looks_generated(credentials) && !is_placeholder(credentials))
                .then(|| start..start + credentials.len());
        };
        let start = start + user.len() + 1;
        (!is_placeholder(password)).then(|| start..start + password.len())
    })
}

/// The rest of such an address is all that it takes to post.
fn webhooks(line: &str) -> impl Iterator<Item = Range<usize>> {
    ["hooks.slack.com/services/", "discord.com/api/webhooks/"].into_iter().filter_map(|host| {
        let start = line.find(host)? + host.len();
        let rest = runs(&line[start..], |byte| byte.is_ascii_alphanumeric() || b"/_-".contains(&byte)).next()?;
        (rest.start == 0 && rest.len() >= 30).then(|| start..start + rest.end)
    })
}

fn named_values(line: &str) -> Vec<Range<usize>> {
    if runs(line, |byte| !b" \t\"'`()[],".contains(&byte)).all(|run| !has_variety(&line[run])) {
        return Vec::new();
    }
    let lower = line.to_ascii_lowercase();
    if !CLUES.iter().any(|clue| lower.contains(clue)) {
        return Vec::new();
    }
    let secret = |found: regex::bytes::Captures<'_>| {
        let value = ["double", "single", "back", "bare", "header", "near", "shell"]
            .into_iter()
            .find_map(|group| found.name(group))?;
        let text = line.get(value.range())?;
        let name = &lower[found.get(0)?.start()..value.start()];
        // A person chose a password, so it need not look generated. A bare word in code is a variable.
        let is_password = found.name("near").is_none()
            && (name.starts_with("passw") || name.starts_with("pwd") || name.starts_with("passphrase"))
            && (found.name("bare").is_none() || name.ends_with('=') && !name.ends_with(" =") || !is_path(text))
            && text.len() >= 6
            && has_variety(text);
        let is_code = found.name("bare").is_some() && is_path(text) && (text.contains('.') || name.ends_with(" = "));
        let is_secret = !text.contains([' ', '\t']) && !is_placeholder(text) && !text.contains("://") && !is_code;
        (is_secret && (is_password || (text.len() >= 16 || name.starts_with("passw")) && looks_generated(text)))
            .then(|| value.range())
    };
    NAMED.captures_iter(line.as_bytes()).filter_map(secret).collect()
}

/// Whether it could be a variable, or a member of one.
fn is_path(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte)) && is_phrase(text)
}

/// Whether it has more than the letters and separators of a name.
fn has_variety(text: &str) -> bool {
    let is_odd = |byte: u8| byte.is_ascii_digit() || b"!@#$%^&*+".contains(&byte);
    text.len() >= 6 && text.bytes().any(|byte| byte.is_ascii_alphabetic()) && text.bytes().any(is_odd)
        || text.len() >= 16 && !is_phrase(text)
}

fn looks_generated(text: &str) -> bool {
    let mut seen = [false; 256];
    text.bytes().for_each(|byte| seen[usize::from(byte)] = true);
    seen.iter().filter(|&&seen| seen).count() >= 9 && (!is_phrase(text) || has_scattered_symbols(text))
}

/// As keys from a large alphabet have, and no name, path or sentence.
fn has_scattered_symbols(text: &str) -> bool {
    let kinds = "!@#$%^&*()=+".chars().filter(|&symbol| text.contains(symbol)).count();
    text.len() >= 32
        && kinds >= 2
        && text.bytes().filter(u8::is_ascii_digit).count() >= 2
        && !text.contains(['/', '\\', '[', '.'])
}

/// Whether it reads as words: letters, digits and case change no more often than they do in a name.
fn is_phrase(text: &str) -> bool {
    let is_break = |pair: &[u8]| {
        let (before, after) = (pair[0], pair[1]);
        before.is_ascii_alphanumeric()
            && after.is_ascii_alphanumeric()
            && (before.is_ascii_digit() != after.is_ascii_digit()
                || before.is_ascii_lowercase() && after.is_ascii_uppercase())
    };
    let breaks = text.as_bytes().windows(2).filter(|pair| is_break(pair)).count();
    let longest = runs(text, |byte| byte.is_ascii_alphanumeric()).map(|run| run.len()).max().unwrap_or(0);
    let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
    breaks * if has_digit { 6 } else { 4 } < text.len() && !(longest >= 24 && has_digit && breaks >= 3)
}

/// Whether it stands for a secret that is elsewhere.
fn is_placeholder(text: &str) -> bool {
    const WORDS: [&str; 8] = ["", "pass", "passwd", "password", "pw", "pwd", "secret", "token"];
    let is_wrapped = |open: &str, close: char| text.split_once(open).is_some_and(|(_, rest)| rest.contains(close));
    WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
        || text.bytes().all(|byte| b"*xX.".contains(&byte))
        || text.strip_prefix('$').is_some_and(|name| {
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') && is_phrase(name)
        })
        || text == "%s"
        || text.starts_with(['{', '[', '<'])
        || is_wrapped("${", '}')
        || is_wrapped("{{", '}')
        || (text.starts_with("%(") || text.starts_with("$(")) && !has_scattered_symbols(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Made here, so that no scanner takes this file for a leak.
    fn generated(seed: u64, length: usize) -> String {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..length).map(|_| random.alphanumeric()).collect()
    }

    #[test]
    fn generated_secrets_are_masked_wherever_they_stand() {
        let lines = [
            "client = Client('ghp_@')",
            "Authorization: Bearer @",
            "API_KEY=@",
            "export DB_PASSWORD=@",
            "  client_secret: @  # rotated",
            "const apiKey: string = \"@\";",
            "{\"access_token\": \"@\"}",
            "token := `@`",
            "config['SECRET_KEY'] = '@'",
            "<password>@</password>",
            "var apiKey string = \"@\"",
            "os.getenv('SECRET_KEY', '@')",
            "<add key=\"ApiKey\" value=\"@\" />",
            "source.setPassword(\"@\");",
            "ENV API_TOKEN @",
            "STRIPE_KEY=@",
            "git clone https://@@example.com/a",
            "https://hooks.slack.com/services/@",
            "\"Server=db;Password=@;Pooling=true\"",
            "url = \"postgres://app:@@db.example:5432/shop\"",
        ];
        for (line, seed) in lines.iter().flat_map(|line| (0..100).map(move |seed| (line, seed))) {
            let expected = line.replacen('@', MASK, 1).replace("ghp_", "");
            assert_eq!(masked(&line.replacen('@', &generated(seed, 36), 1)), expected);
        }
    }

    #[test]
    fn keys_from_a_large_alphabet_are_masked() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let key: String = (0..50)
                .map(|_| {
                    random
                        .choice("abcdefghijklmnopqrstuvwxyz0123456789!@#$%^&*(-_=+)".chars().collect::<Vec<_>>())
                        .unwrap()
                })
                .collect();
            assert_eq!(masked(&format!("SECRET_KEY = 'insecure-{key}'")), "SECRET_KEY = '<masked>'");
        }
    }

    #[test]
    fn chosen_passwords_are_masked() {
        assert_eq!(masked("PASSWORD = 'Winter2024!'"), "PASSWORD = '<masked>'");
        assert_eq!(masked("POSTGRES_PASSWORD=hunter22"), "POSTGRES_PASSWORD=<masked>");
        assert_eq!(masked("amqp://guest:guest@broker"), "amqp://guest:<masked>@broker");
    }

    #[test]
    fn ordinary_code_is_left_alone() {
        for line in [
            "password = request.POST['password1']",
            "login(password=self.password1)",
            "password = password2",
            "token: Utf8Token2",
            "settings(AUTH_USER_MODEL='app.CustomUserWithM2m')",
            "secret_key = os.environ['APP_SECRET_KEY_V2']",
            "INTERNAL_TOKEN = '_password_reset_token'",
            "api_key: \"${SERVICE_API_KEY_2}\"",
            "url = f'postgres://{user}:{password}@db/shop'",
            "https://user:password@example.com, ssh://git@host:22/a",
            "commit = '3f786850e387550fdab836ed7e6dc881de23001b'",
            "import sk_learn; name = 'sk-this-is-a-rather-long-css-class'",
            "# Basic authentication_is_not_supported_here",
            "password: 'Enter 8 characters'",
        ] {
            assert_eq!(masked(line), line);
        }
    }

    #[test]
    fn a_private_key_is_found_in_a_file_and_in_a_string() {
        let (begin, end) = (concat!("-----BEGIN RSA ", "PRIVATE KEY-----"), "-----END RSA PRIVATE KEY-----");
        let lines = [generated(1, 64), generated(2, 64), "AbC9==".to_owned()];
        for separator in ["\n", "\" +\n    \""] {
            let text = [begin, &lines.join(separator), end, &generated(3, 64)].join(separator);
            assert_eq!(key_material(&text).into_iter().map(|range| &text[range]).collect::<Vec<_>>(), lines);
        }
        assert!(
            key_material(&format!("if line == '{begin}':\n    parse_the_following_lines_as_a_private_key()"))
                .is_empty()
        );
    }
}
