//! Splits a program's arguments into options and operands, by the usual conventions.

pub struct Line<'w> {
    /// By name, with no dashes.
    options: Vec<(&'w str, Option<&'w str>)>,
    pub operands: Vec<&'w str>,
    /// How many of the operands came before a `--`.
    pub dashes: Option<usize>,
}

/// `names` are separated by spaces.
fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|other| other == name)
}

impl<'w> Line<'w> {
    /// `valued` names the options that take a value, separated by spaces.
    pub fn of(words: &'w [String], valued: &str) -> Self {
        let (mut line, mut rest) =
            (Self { options: Vec::new(), operands: Vec::new(), dashes: None }, words);
        while let [word, later @ ..] = rest {
            rest = later;
            match word.as_str() {
                "--" if line.dashes.is_none() => line.dashes = Some(line.operands.len()),
                _ if line.dashes.is_none() && line.option(word, &mut rest, valued) => {}
                _ => line.operands.push(word),
            }
        }
        line
    }

    /// The options before the first operand, and the words from there on.
    pub fn leading(words: &'w [String], valued: &str) -> (Self, &'w [String]) {
        let (mut line, mut rest) = (Self::of(&[], ""), words);
        while let [word, later @ ..] = rest {
            let mut later = later;
            if word != "--" && !line.option(word, &mut later, valued) {
                break;
            }
            rest = later;
        }
        (line, rest)
    }

    /// Whether `word` holds options. A value may be taken from `rest`.
    fn option(&mut self, word: &'w str, rest: &mut &'w [String], valued: &str) -> bool {
        let mut next = || rest.split_off_first().map(String::as_str);
        if let Some(long) = word.strip_prefix("--") {
            self.options.push(match long.split_once('=') {
                Some((name, value)) => (name, Some(value)),
                None => (long, is_among(long, valued).then(next).flatten()),
            });
            return true;
        }
        let Some(letters) = word.strip_prefix('-').filter(|letters| !letters.is_empty()) else {
            return false;
        };
        for (at, letter) in letters.char_indices() {
            let (name, attached) = letters[at..].split_at(letter.len_utf8());
            if is_among(name, valued) {
                self.options
                    .push((name, if attached.is_empty() { next() } else { Some(attached) }));
                break;
            }
            self.options.push((name, None));
        }
        true
    }

    pub fn has(&self, names: &str) -> bool {
        self.options.iter().any(|(name, _)| is_among(name, names))
    }

    pub fn values(&self, names: &str) -> Vec<&'w str> {
        self.options
            .iter()
            .filter(|(name, _)| is_among(name, names))
            .filter_map(|(_, value)| *value)
            .collect()
    }

    /// The operands, or else the current directory.
    pub fn places(&self) -> Vec<&'w str> {
        if self.operands.is_empty() { vec!["."] } else { self.operands.clone() }
    }

    /// Takes the pattern or script that is the first operand, unless one of these options gives it.
    pub fn take_first_unless(&mut self, names: &str) -> Option<&'w str> {
        (!self.has(names) && !self.operands.is_empty()).then(|| self.operands.remove(0))
    }
}
