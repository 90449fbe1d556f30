//! Secrets that are known by their own format, whatever stands around them.

use std::ops::Range;

use super::looks::{is_phrase, is_placeholder, is_random, looks_generated, runs};

/// The prefixes with which providers mark their tokens, and how many characters must follow.
const TOKEN_FORMATS: &[(&str, usize)] = &[
    ("AGE-SECRET-KEY-", 50),
    ("AIza", 35),
    ("AKIA", 16),
    ("ASIA", 16),
    ("ATATT", 60),
    ("ATBB", 28),
    ("EAA", 80),
    ("GOCSPX-", 20),
    ("PMAK-", 50),
    ("SG.", 60),
    ("dapi", 32),
    ("dckr_pat_", 24),
    ("dop_v1_", 40),
    ("dp.st.", 40),
    ("eyJ", 60),
    ("figd_", 36),
    ("gho_", 30),
    ("ghp_", 30),
    ("ghr_", 30),
    ("ghs_", 30),
    ("ghu_", 30),
    ("github_pat_", 30),
    ("glc_", 32),
    ("gldt-", 20),
    ("glpat-", 20),
    ("glptt-", 30),
    ("glrt-", 20),
    ("glsa_", 32),
    ("gsk_", 40),
    ("hf_", 30),
    ("hvb.", 24),
    ("hvs.", 24),
    ("key-", 32),
    ("lin_api_", 32),
    ("npm_", 30),
    ("ntn_", 40),
    ("nvapi-", 50),
    ("pplx-", 40),
    ("pscale_pw_", 32),
    ("pscale_tkn_", 32),
    ("pul-", 40),
    ("pypi-", 50),
    ("r8_", 36),
    ("re_", 30),
    ("rk_live_", 16),
    ("rk_test_", 16),
    ("rubygems_", 48),
    ("sb_secret_", 24),
    ("sbp_", 40),
    ("secret_", 40),
    ("shpat_", 30),
    ("shpca_", 30),
    ("shpss_", 30),
    ("sk-", 20),
    ("sk_", 32),
    ("sk_live_", 16),
    ("sk_test_", 16),
    ("sntrys_", 40),
    ("sq0atp-", 22),
    ("sq0csp-", 40),
    ("tskey-", 24),
    ("whsec_", 24),
    ("xai-", 60),
    ("xapp-", 20),
    ("xkeysib-", 60),
    ("xoxa-", 20),
    ("xoxb-", 20),
    ("xoxe-", 20),
    ("xoxp-", 20),
    ("xoxr-", 20),
    ("xoxs-", 20),
    ("ya29.", 30),
];

/// The rest of such an address is all that it takes to post.
const WEBHOOKS: [&str; 5] = [
    "hooks.slack.com/services/",
    "hooks.zapier.com/hooks/catch/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "webhook.office.com/webhookb2/",
];

pub(super) fn secrets(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<_> = tokens(text).collect();
    if text.contains('/') {
        found.extend(url_passwords(text).chain(webhooks(text)));
    }
    if text.contains('@') {
        found.extend(driver_passwords(text));
    }
    if text.contains('$') {
        found.extend(password_hashes(text));
    }
    found
}

/// The byte ranges of the material in private key blocks, in order. None spans a line break.
pub(super) fn key_material(text: &str) -> Vec<Range<usize>> {
    /// Code that only writes or looks for the marks has no run of base64 this long.
    const SHORTEST_LINE: usize = 32;
    const LONGEST_BLOCK: usize = 32 << 10;
    let mut material = Vec::new();
    let mut done = 0;
    for mark in memchr::memmem::find_iter(text.as_bytes(), "PRIVATE KEY") {
        let before = &text[text.floor_char_boundary(mark.saturating_sub(24))..mark];
        let Some(dashes) = text[mark..].find("----").filter(|&at| at < 24 && mark >= done) else {
            continue;
        };
        if before.rfind("BEGIN ") <= before.rfind("END ") {
            continue;
        }
        let start = mark + dashes;
        let block = &text[start..text.floor_char_boundary(start + LONGEST_BLOCK)];
        let block = &block[..block.find("END ").unwrap_or(block.len())];
        let all: Vec<_> =
            runs(block, |byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
                .filter(|run| run.len() > 1)
                .collect();
        let is_long =
            |run: &Range<usize>| run.len() >= SHORTEST_LINE && looks_generated(&block[run.clone()]);
        if let Some((first, last)) = all.iter().position(is_long).zip(all.iter().rposition(is_long))
        {
            // The last line of a key is as short as it happens to be.
            let short = all.get(last + 1).filter(|run| run.start - all[last].end < 40);
            let lines =
                all[first..=last].iter().filter(|run| run.len() >= SHORTEST_LINE).chain(short);
            material.extend(lines.map(|run| start + run.start..start + run.end));
            done = start + block.len();
        }
    }
    material
}

fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let words = runs(text, |byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    words.filter(|word| word.len() >= 20).filter_map(move |word| {
        let (before, spelled) = (&text[..word.start], text[word.clone()].trim_end_matches('.'));
        let end = word.start + spelled.len();

        // Telegram's tokens start with the number of the bot.
        if let Some(before) =
            before.strip_suffix(':').filter(|_| spelled.starts_with("AA") && spelled.len() == 35)
        {
            let start = before.trim_end_matches(|letter: char| letter.is_ascii_digit()).len();
            return (before.len() - start >= 8).then_some(start..end);
        }

        // In a string, a token may follow an escaped line break.
        let start =
            word.start + usize::from(before.ends_with('\\') && spelled.starts_with(['n', 't']));
        (is_token(&text[start..end]) || has_token_shape(&text[start..end])).then_some(start..end)
    })
}

fn is_token(word: &str) -> bool {
    let mut formats = TOKEN_FORMATS
        .iter()
        .filter(|(prefix, _)| prefix.as_bytes().first() == word.as_bytes().first());
    formats.any(|&(prefix, length)| {
        word.strip_prefix(prefix).is_some_and(|rest| match prefix {
            "AKIA" | "ASIA" => {
                rest.len() == length
                    && rest.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9'))
            }
            // Any JSON in base64 starts so, and only a signed token has three parts.
            "eyJ" => {
                rest.len() >= length && rest.contains(".eyJ") && rest.matches('.').count() >= 2
            }
            // Ordinary names start so too.
            "EAA" | "dapi" | "hf_" | "key-" | "npm_" | "re_" | "secret_" | "sk_" => {
                rest.len() >= length && rest.split(['_', '-', '.']).any(is_random)
            }
            _ => rest.len() >= length && !is_phrase(rest),
        })
    })
}

/// Tokens that have no telling prefix.
fn has_token_shape(word: &str) -> bool {
    let is_key = |key: &str| key.len() == 32 && key.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_twilio = word.strip_prefix("SK").is_some_and(is_key);
    let is_mailchimp = word
        .split_at_checked(32)
        .is_some_and(|(key, region)| region.starts_with("-us") && is_key(key));
    let is_discord = word.len() >= 59
        && word.starts_with(['M', 'N', 'O'])
        && matches!(word.split('.').map(str::len).collect::<Vec<_>>()[..], [24..=26, 6, 27..=38])
        && !is_phrase(word);
    is_twilio || is_mailchimp || is_discord
}

fn url_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("://").filter_map(|(scheme_end, _)| {
        let start = scheme_end + "://".len();
        let authority =
            text[start..].split(|c: char| c.is_whitespace() || "/\"'`".contains(c)).next()?;
        let credentials = authority.rsplit_once('@')?.0;
        let Some((user, password)) = credentials.split_once(':') else {
            return (credentials.len() >= 20
                && looks_generated(credentials)
                && !is_placeholder(credentials))
            .then(|| start..start + credentials.len());
        };
        let start = start + user.len() + 1;
        (!is_placeholder(password)).then(|| start..start + password.len())
    })
}

fn webhooks(text: &str) -> impl Iterator<Item = Range<usize>> {
    WEBHOOKS.into_iter().flat_map(|host| text.match_indices(host)).filter_map(|(at, host)| {
        let start = at + host.len();
        let length = text[start..]
            .bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"/_-@".contains(byte))
            .count();
        (length >= 14
            && text[start..start + length].contains(|letter: char| letter.is_ascii_digit())
            || length >= 30)
            .then_some(start..start + length)
    })
}

/// Go's drivers take an address with no scheme: `app:PASSWORD@tcp(db)/shop`.
fn driver_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("@tcp(").chain(text.match_indices("@unix(")).filter_map(|(end, _)| {
        let credentials = text[..end]
            .rsplit(|letter: char| letter.is_whitespace() || "\"'`(".contains(letter))
            .next()?;
        let password = credentials.split_once(':')?.1;
        (!is_placeholder(password)).then(|| end - password.len()..end)
    })
}

/// As crypt and bcrypt write them. Whoever has one can guess the password at leisure.
fn password_hashes(text: &str) -> impl Iterator<Item = Range<usize>> {
    let words = runs(text, |byte| byte.is_ascii_alphanumeric() || b"$./".contains(&byte));
    words.filter(move |word| {
        let hash = &text[word.clone()];
        hash.len() >= 34
            && ["$2a$", "$2b$", "$2y$", "$5$", "$6$", "$apr1$", "$y$"]
                .iter()
                .any(|mark| hash.starts_with(mark))
    })
}
