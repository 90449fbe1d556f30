//! Reads a scope file in the forms in which people save it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use rustc_hash::FxHashSet;
use yaml_edit::{AnchorRegistry, Mapping, YamlFile, YamlNode};

use super::pattern::{Pattern, Patterns};
use super::{FILE_NAME, Scope, Tier};
use crate::error::{Context, Error, Result};
use crate::lang::text::detected_encoding;

const LARGEST_FILE: u64 = 4 << 20;

const QUOTE_HINT: &str =
    "the file is YAML: a pattern that starts with `*`, `[` or `{` needs quotes, as in '*.py'";

pub(super) struct Document {
    pub file: PathBuf,
    /// With line feeds, and with no byte-order mark.
    pub text: String,
    encoding: &'static Encoding,
    has_mark: bool,
    line_end: &'static str,
}

impl Document {
    pub fn new(file: &Path, text: String) -> Self {
        Self { file: file.to_owned(), text, encoding: UTF_8, has_mark: false, line_end: "\n" }
    }

    pub fn read(file: &Path) -> Result<Self> {
        let reading = || format!("read {}", file.display());
        // Reading a pipe or a device could block for ever.
        if file
            .metadata()
            .map(|status| !status.is_file() || status.len() > LARGEST_FILE)
            .cannot(reading)?
        {
            return Err(Error::new(format!(
                "{} is not a regular file of at most 4 MiB",
                file.display()
            )));
        }
        let bytes = std::fs::read(file).cannot(reading)?;
        let unmarked = str::from_utf8(&bytes)
            .map_or_else(|error| detected_encoding(&bytes, error.valid_up_to()), |_| UTF_8);
        let (text, encoding, _) = unmarked.decode(&bytes);
        Ok(Self {
            file: file.to_owned(),
            line_end: ["\r\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n"),
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
            encoding,
            has_mark: Encoding::for_bom(&bytes).is_some(),
        })
    }

    /// The text, saved as the file was.
    pub fn bytes(&self) -> Vec<u8> {
        let mark = if self.has_mark { "\u{feff}" } else { "" };
        let text = format!("{mark}{}", self.text.replace('\n', self.line_end));
        match self.encoding {
            encoding if encoding == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            encoding if encoding == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            encoding => match encoding.encode(&text) {
                (bytes, _, false) => bytes.into_owned(),
                _ => text.as_bytes().to_vec(),
            },
        }
    }

    /// Such a file is no scope.
    pub fn is_blank(&self) -> bool {
        self.text
            .lines()
            .map(str::trim)
            .all(|line| matches!(line, "" | "---") || line.starts_with('#'))
    }

    /// Whether a file that is otherwise broken still says that it is switched off.
    pub fn is_plainly_inactive(&self) -> bool {
        let mut values =
            self.text.lines().filter_map(|line| line.strip_prefix("active:")?.split('#').next());
        values.next().and_then(|value| truth(value.trim())) == Some(false)
            && values.next().is_none()
    }

    /// `None` if the file is blank.
    pub fn mapping(&self) -> Result<Option<(Mapping, AnchorRegistry)>> {
        if self.is_blank() {
            return Ok(None);
        }
        if let Some(offset) = self.misplaced_no_break_space() {
            return Err(
                self.error_at(offset, "a no-break space stands where YAML needs a plain one")
            );
        }
        let parsed = YamlFile::parse(&self.text);
        if let Some(error) = parsed.positioned_errors().first() {
            let message = error.message.lines().next().unwrap_or_default();
            return Err(self.error_at(error.range.start as usize, message).hint(QUOTE_HINT));
        }
        let documents: Vec<_> =
            parsed.tree().documents().filter(|found| found.as_mapping().is_some()).collect();
        match &documents[..] {
            [only] => {
                Ok(only.as_mapping().map(|mapping| (mapping, AnchorRegistry::from_document(only))))
            }
            [_, second, ..] => {
                Err(self
                    .error_at(second.byte_range().start as usize, "a second document starts here"))
            }
            [] => Err(self.error_at(0, "a scope is a mapping with keys such as `working_set:`")),
        }
    }

    /// Text from a web page has them, and YAML takes them for a part of the key or the pattern.
    fn misplaced_no_break_space(&self) -> Option<usize> {
        let is_key =
            |word: &str| word.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_');
        self.text.match_indices('\u{a0}').map(|(offset, _)| offset).find(|&offset| {
            let before = self.text[..offset].rsplit('\n').next().unwrap_or_default().trim();
            matches!(before, "" | "-") || before.strip_suffix(':').is_some_and(is_key)
        })
    }

    pub fn scope(&self, root: &Path) -> Result<Scope> {
        let mut scope = Scope {
            root: root.to_owned(),
            linked_file: None,
            name: root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            reason: String::new(),
            is_active: !self.is_blank(),
            is_explorer: false,
            original_count: None,
            unused_keys: Vec::new(),
            lists: Default::default(),
        };
        scope.linked_file = scope.relative(Path::new(FILE_NAME)).filter(|path| path != FILE_NAME);
        let Some((mapping, anchors)) = self.mapping()? else { return Ok(scope) };
        let mut seen = FxHashSet::default();
        for entry in mapping.entries() {
            let Some(key_node) = entry.key_node() else { continue };
            let key = text_of(&key_node).unwrap_or_default();
            let wrong =
                |what: &str| self.error_at(range(&key_node).start, &format!("`{key}` {what}"));
            if !seen.insert(key.clone()) {
                return Err(wrong("is given twice"));
            }
            let Some(value) =
                entry.value_node().map(|value| self.unaliased(value, &anchors)).transpose()?
            else {
                continue;
            };
            let text = text_of(&value);
            let flag =
                || text.as_deref().and_then(truth).ok_or_else(|| wrong("must be true or false"));
            match key.as_str() {
                _ if is_null(&value) => {}
                "version" if matches!(text.as_deref(), Some("1" | "2")) => {}
                "version" => return Err(wrong("must be 1 or 2")),
                "scope" => scope.name = text.filter(|name| !name.is_empty()).unwrap_or(scope.name),
                "reason" => scope.reason = text.unwrap_or_default().trim().to_owned(),
                "active" => scope.is_active = flag()?,
                "explorer" => scope.is_explorer = flag()?,
                "metadata" => {
                    scope.original_count =
                        value.get("original_count").and_then(|count| text_of(&count)?.parse().ok());
                }
                _ => match Tier::LISTED.iter().position(|tier| tier.key() == Some(&key)) {
                    Some(index) => scope.lists[index] = self.patterns(&value, &anchors)?,
                    None if value.as_sequence().is_some_and(|list| list.is_empty()) => {}
                    None => scope.unused_keys.push(key.clone()),
                },
            }
        }
        Ok(scope)
    }

    fn patterns(&self, value: &YamlNode, anchors: &AnchorRegistry) -> Result<Patterns> {
        let mut patterns = Patterns::default();
        for item in items(value) {
            let (at, item) = (range(&item).start, self.unaliased(item, anchors)?);
            let text = pattern_of(&item)
                .ok_or_else(|| self.error_at(at, "a pattern must be text").hint(QUOTE_HINT))?;
            // YAML joins the lines of a list that lacks its dashes, or is indented unevenly, into one text.
            if item.to_string().trim().contains('\n')
                && !item.as_scalar().is_some_and(|text| text.is_quoted())
            {
                return Err(self
                    .error_at(at, "a pattern runs over several lines")
                    .hint("start each pattern with `- `, and indent all alike"));
            }
            patterns.push(
                Pattern::parse(&text)
                    .map_err(|why| self.error_at(at, &format!("`{text}` {why}")))?,
            );
        }
        Ok(patterns)
    }

    fn unaliased(&self, node: YamlNode, anchors: &AnchorRegistry) -> Result<YamlNode> {
        let Some(alias) = node.as_alias() else { return Ok(node) };
        let target = anchors.resolve(&alias.name()).cloned().and_then(YamlNode::from_syntax);
        target.ok_or_else(|| {
            self.error_at(
                range(&node).start,
                &format!("`{}` is read as an alias", node.to_string().trim()),
            )
            .hint(QUOTE_HINT)
        })
    }

    fn error_at(&self, offset: usize, what: &str) -> Error {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Error::new(format!("{}, line {line}: {what}", self.file.display()))
    }
}

/// The entries of a list, where a bare text is a list of one.
pub(super) fn items(value: &YamlNode) -> Vec<YamlNode> {
    let all =
        value.as_sequence().map_or_else(|| vec![value.clone()], |list| list.values().collect());
    all.into_iter().filter(|item| !is_null(item)).collect()
}

pub(super) fn range(node: &YamlNode) -> Range<usize> {
    node.byte_range().start as usize..node.byte_range().end as usize
}

fn is_null(node: &YamlNode) -> bool {
    node.as_scalar().is_some_and(|scalar| scalar.is_null() || scalar.value().trim().is_empty())
}

pub(super) fn text_of(node: &YamlNode) -> Option<String> {
    Some(node.as_scalar()?.as_string())
}

/// In `"src\new"` the backslash separates names, though YAML would read a line feed.
pub(super) fn pattern_of(node: &YamlNode) -> Option<String> {
    let written = node.as_scalar()?.value();
    let Some(quoted) = written.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'))
    else {
        return text_of(node);
    };
    let is_escape = |after: &str| {
        let digits = |count| {
            after.get(1..=count).is_some_and(|hex: &str| hex.bytes().all(|c| c.is_ascii_hexdigit()))
        };
        match after.chars().next() {
            Some('x') => digits(2),
            Some('u') => digits(4),
            Some('U') => digits(8),
            other => matches!(other, Some('"' | '/' | ' ' | '\n')),
        }
    };
    if quoted.replace(r"\\", "").split('\\').skip(1).all(is_escape) {
        text_of(node)
    } else {
        Some(quoted.to_owned())
    }
}

/// With the words of YAML 1.1, by which other tools read these files.
fn truth(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}
