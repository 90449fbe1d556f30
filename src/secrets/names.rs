//! What a name says of its value. Only its end counts: `password_length` holds no password.

/// The later, the less it takes for the value to be masked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Promise {
    /// `key`, `signature`: most such values are no secret.
    Vague,
    /// `token`, `api_key`: a program made the value.
    Generated,
    /// `secret`, `pass`: a person may have chosen it, but the word has other uses in code.
    Secret,
    Password,
}

const LAST_WORDS: &[(&str, Promise)] = &[
    ("apikey", Promise::Generated),
    ("auth", Promise::Generated),
    ("authorization", Promise::Generated),
    ("basic", Promise::Vague),
    ("bearer", Promise::Generated),
    ("credential", Promise::Generated),
    ("credentials", Promise::Generated),
    ("creds", Promise::Generated),
    ("fernet", Promise::Vague),
    ("key", Promise::Vague),
    ("keypass", Promise::Password),
    ("keys", Promise::Vague),
    ("masterauth", Promise::Password),
    ("mnemonic", Promise::Vague),
    ("pass", Promise::Secret),
    ("passcode", Promise::Password),
    ("pat", Promise::Vague),
    ("pepper", Promise::Generated),
    ("psk", Promise::Password),
    ("pw", Promise::Secret),
    ("pwd", Promise::Password),
    ("requirepass", Promise::Password),
    ("rootpw", Promise::Password),
    ("salt", Promise::Generated),
    ("secrets", Promise::Vague),
    ("sig", Promise::Vague),
    ("signature", Promise::Vague),
    ("sshpass", Promise::Password),
    ("storepass", Promise::Password),
    ("tokens", Promise::Vague),
];

/// These count at the end of a longer word too, as in `PGPASSWORD`.
const ENDINGS: &[(&str, Promise)] = &[
    ("accesskey", Promise::Generated),
    ("passphrase", Promise::Password),
    ("passwd", Promise::Password),
    ("password", Promise::Password),
    ("privatekey", Promise::Generated),
    ("secret", Promise::Secret),
    ("secretkey", Promise::Secret),
    ("token", Promise::Generated),
];

/// What stands before `key` when it opens something.
const KINDS_OF_KEY: &str = "access account admin aes api app application auth cipher client consumer crypto deploy \
                            encryption license master priv private server service shared sign signing \
                            subscription webhook write";

/// What stands before `pass` when it is short for a password.
const OWNERS_OF_PASSWORD: &str = "admin auth database db default email ftp key ldap login mail mongo mysql pg \
                                  postgres redis root smtp sql ssh store user wifi";

/// What stands before `pass` when it is a verb.
const PROXIES: &str = "fastcgi grpc memcached proxy scgi uwsgi";

/// These only say in what form the value is: `secret_key_base`, `client-key-data`.
const FORMS: [&str; 9] = ["b", "base", "data", "hash", "hex", "prod", "str", "string", "value"];

/// `name` is ASCII.
pub(super) fn promise(name: &str) -> Option<Promise> {
    let (mut rest, mut last) = split_last(name);
    if last.len() < name.len() && FORMS.iter().any(|form| form.eq_ignore_ascii_case(last)) {
        (rest, last) = split_last(rest);
    }

    let ends_with = |end: &str| {
        last.len() >= end.len() && last[last.len() - end.len()..].eq_ignore_ascii_case(end)
    };
    let whole = LAST_WORDS.iter().find(|(word, _)| last.eq_ignore_ascii_case(word));
    let &(word, promise) = whole.or_else(|| ENDINGS.iter().find(|(end, _)| ends_with(end)))?;

    let before = split_last(rest).1;
    match word {
        "key" if is_among(before, "pub public") => None,
        "key" | "keys" if is_among(before, "hmac jwt secret") => Some(Promise::Secret),
        "key" | "keys" if is_among(before, KINDS_OF_KEY) => Some(Promise::Generated),
        // As the environment has them: `STRIPE_KEY`.
        "key" if last == "KEY" && rest.ends_with('_') => Some(Promise::Generated),
        "pass" if is_among(before, PROXIES) => None,
        "pass" | "pw" if is_among(before, OWNERS_OF_PASSWORD) => Some(Promise::Password),
        _ => Some(promise),
    }
}

/// `words` are separated by spaces.
pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|other| other.eq_ignore_ascii_case(word))
}

/// The words of any text, last first. `BasicAWSLogin` has three.
pub(super) fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (rest, last) = split_last(text);
        text = rest;
        Some(last).filter(|last| !last.is_empty())
    })
}

/// Splits off the last word, and drops the digits and separators behind it.
fn split_last(name: &str) -> (&str, &str) {
    let bytes = name.as_bytes();
    let end = bytes.iter().rposition(u8::is_ascii_alphabetic).map_or(0, |last| last + 1);
    let start_of = |class: fn(&u8) -> bool| {
        bytes[..end].iter().rposition(|byte| !class(byte)).map_or(0, |at| at + 1)
    };
    let start = match start_of(u8::is_ascii_lowercase) {
        lower if lower == end => start_of(u8::is_ascii_uppercase),
        lower => lower - usize::from(lower > 0 && bytes[lower - 1].is_ascii_uppercase()),
    };
    (&name[..start], &name[start..end])
}
