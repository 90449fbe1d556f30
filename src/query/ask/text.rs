//! Tells the parts of what was asked: its title, its prose, its sample code, its errors and its stack frames.
//!
//! What an issue's template asks of everybody, such as versions and systems, is left out.

use std::sync::LazyLock;

use regex::{Regex, RegexBuilder};

/// A first line that is longer is a paragraph, and only its first sentence is the title.
const LONGEST_TITLE: usize = 200;

/// A heading with one of these words opens a section about the reporter's setup.
const SETUP_WORDS: &[&str] = &[
    "version",
    "environment",
    "operating system",
    "platform",
    "install",
    "checklist",
    "system info",
];

fn pattern(source: &str) -> Regex {
    // Tables of Unicode classes would take longer to build than a question takes to answer.
    RegexBuilder::new(source).unicode(false).build().expect("the pattern is valid")
}

/// What follows the path of a file in a stack frame, with the line if it has one.
pub static AFTER_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?:\w\.[A-Za-z]\w{0,5}(?::|", line |:line |#L| on line )|[/\\][\w-]+\.[a-z]{1,6}\()(\d+)\b"#,
        r"|\w\.[a-z]{1,6} in \w+\("
    ))
});
static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\w(?:Error|Exception|Warning|Fault): |^(?:E  |(?:fatal )?error(?:\[\w+\])?: |panic: |fatal: )",
        r"|\bpanicked at\b|\b(?:ERROR|FATAL|FAIL|FAILED)\b|: error: |\b[Aa]ssertion [ -~]*failed"
    ))
});
static VERSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d\.\d+\.\d|[Vv]ersions?\s*:"));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zone {
    Title,
    Prose,
    /// Sample code and output.
    Code,
    Error,
    Frame,
}

pub struct Text<'t> {
    /// In their order, without empty ones.
    pub lines: Vec<(Zone, &'t str)>,
}

impl<'t> Text<'t> {
    pub fn of(lines: impl IntoIterator<Item = &'t str>) -> Self {
        let mut lines = lines.into_iter().filter(|line| !line.trim().is_empty()).peekable();
        let Some(first) = lines.next() else { return Self { lines: Vec::new() } };
        if lines.peek().is_none() {
            return Self { lines: titled(first.trim()) };
        }

        let mut reader = Reader::default();
        let mut parts = if is_title(first) { titled(first.trim()) } else { Vec::new() };
        let body = parts.is_empty().then_some(first).into_iter().chain(lines);
        parts.extend(body.filter_map(|line| Some((reader.zone(line)?, line.trim()))));

        let mut text = Self { lines: parts };
        text.ensure_title(first);
        text
    }

    /// Whether it has more than a title.
    pub fn is_report(&self) -> bool {
        self.lines.len() > 1
    }

    pub fn zone(&self, zone: Zone) -> impl DoubleEndedIterator<Item = &'t str> {
        self.lines.iter().filter(move |line| line.0 == zone).map(|line| line.1)
    }

    /// Whether its stack traces end with the frame that failed, and do not start with it.
    pub fn is_innermost_last(&self) -> bool {
        let says_so = |line: &str| {
            line.contains("most recent call last")
                || line.contains("\", line ")
                || line.contains(": in ")
                || line.starts_with("E  ")
        };
        self.lines.iter().any(|line| says_so(line.1))
    }

    /// A program's output has no title, so its error stands in for one.
    fn ensure_title(&mut self, first: &'t str) {
        if self.zone(Zone::Title).next().is_some() {
            return;
        }

        let mut messages = self.zone(Zone::Error).filter(|line| line.contains(": "));
        let message = if self.is_innermost_last() { messages.next_back() } else { messages.next() };
        drop(messages);
        let title = message.or(self.zone(Zone::Error).next()).or(self.zone(Zone::Prose).next());
        self.lines.insert(0, (Zone::Title, title.unwrap_or(first)));
    }
}

pub fn is_error(line: &str) -> bool {
    ERROR.is_match(line.trim_start())
}

pub fn is_frame(line: &str) -> bool {
    AFTER_PATH.is_match(line) && plain_words(line) < 7
}

/// A title may be any text but the start of a template, a trace or a log.
fn is_title(line: &str) -> bool {
    let line = line.trim();
    let is_output = line.starts_with(['=', '$', '>', '<'])
        || ["```", "---", "___", "##", "Traceback", "running "]
            .iter()
            .any(|it| line.starts_with(it))
        || line.trim_start_matches('[').bytes().take(4).all(|byte| byte.is_ascii_digit());
    !is_output && !is_frame(line)
}

fn titled(line: &str) -> Vec<(Zone, &str)> {
    let end = [". ", "? ", "! ", "。"].iter().filter_map(|stop| line.find(stop)).min();
    let end = end.unwrap_or(line.len()).min(2 * LONGEST_TITLE);
    match line.split_at(line.floor_char_boundary(end)) {
        (title, rest) if line.len() > LONGEST_TITLE && !rest.is_empty() => {
            vec![(Zone::Title, title), (Zone::Prose, rest)]
        }
        _ => vec![(Zone::Title, line)],
    }
}

fn plain_words(line: &str) -> usize {
    let is_plain = |word: &&str| {
        let word = word.trim_matches(|character: char| "()*\"'.,:;?!".contains(character));
        let is_code = |it: char| it.is_ascii() && !it.is_ascii_alphabetic() && !"'-".contains(it);
        word.contains(char::is_alphabetic) && !word.contains(is_code)
    };
    line.split_whitespace().filter(is_plain).count()
}

/// For a line outside a fence, since not every tracker has fences.
fn is_prose(line: &str) -> bool {
    let (plain, all) = (plain_words(line), line.split_whitespace().count());
    let is_statement = line.starts_with(['\t', '>', '$'])
        || line.starts_with("    ")
        || line.starts_with(|first: char| first.is_ascii_lowercase())
            && !line.ends_with(['.', '?', '!']);
    if is_statement { plain >= 7 } else { plain >= 5 || 2 * plain >= all }
}

#[derive(Default)]
struct Reader {
    is_in_fence: bool,
    is_in_comment: bool,
    is_in_setup: bool,
}

impl Reader {
    /// `None` for a line that says nothing of the subject.
    fn zone(&mut self, line: &str) -> Option<Zone> {
        let trimmed = line.trim();
        if trimmed.starts_with("```") && trimmed.matches("```").count() == 1 {
            self.is_in_fence = !self.is_in_fence;
            return None;
        }
        if !self.is_in_fence && self.is_template(trimmed) {
            return None;
        }

        let is_about_setup = self.is_in_setup || VERSION.is_match(line) && plain_words(line) < 7;
        if is_frame(line) {
            Some(Zone::Frame)
        } else if is_error(line) {
            Some(Zone::Error)
        } else if is_about_setup && plain_words(line) < 12 {
            None
        } else if !self.is_in_fence && is_prose(line.trim_end()) {
            Some(Zone::Prose)
        } else {
            Some(Zone::Code)
        }
    }

    fn is_template(&mut self, line: &str) -> bool {
        if self.is_in_comment || line.starts_with("<!--") {
            self.is_in_comment = !line.contains("-->");
            return true;
        }

        let is_bold = line.starts_with("**") && line.trim_end_matches(':').ends_with("**");
        let is_heading = line.starts_with("##") || is_bold && plain_words(line) < 6;
        if is_heading {
            let heading = line.to_lowercase();
            self.is_in_setup = SETUP_WORDS.iter().any(|word| heading.contains(word));
        }
        let is_label = !line.contains(' ') && plain_words(line) == 1 && line.is_ascii();
        is_heading || is_label || ["- [ ]", "- [x]", "- [X]"].iter().any(|it| line.starts_with(it))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_issue_falls_into_zones_and_loses_its_template() {
        let issue = "Totals are off\n<!-- Please\nfill this in -->\n### What version?\n1.2 on Linux\n### What happened?\n\
            The tax is added twice.\n```\ncart.total()\n  File \"shop/cart.py\", line 3, in total\nValueError: no rate\n```\n\
            from shop import cart\n- [x] I searched for duplicates";
        assert_eq!(
            Text::of(issue.lines()).lines,
            [
                (Zone::Title, "Totals are off"),
                (Zone::Prose, "The tax is added twice."),
                (Zone::Code, "cart.total()"),
                (Zone::Frame, "File \"shop/cart.py\", line 3, in total"),
                (Zone::Error, "ValueError: no rate"),
                (Zone::Code, "from shop import cart"),
            ]
        );
    }

    #[test]
    fn the_error_is_the_title_of_a_trace() {
        let trace =
            "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\nKeyError: 'rate'";
        assert_eq!(Text::of(trace.lines()).lines[0], (Zone::Title, "KeyError: 'rate'"));
    }
}
