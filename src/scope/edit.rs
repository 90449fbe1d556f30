//! Changes a scope file by splicing its text, so that comments and layout stay as they are.

use std::fs::File;
use std::ops::Range;
use std::path::Path;

use yaml_edit::{Mapping, YamlNode};

use super::document::{Document, items, pattern_of, range, text_of};
use super::paths::root_of;
use super::pattern::Pattern;
use super::{Scope, Tier};
use crate::disk::{self, NewFile, resolve};
use crate::error::{Context, Error, Result};

/// Nothing reaches the disk before [`Self::save`].
pub struct Editor {
    document: Document,
    /// Keeps other editors waiting, so that none loses the change of another.
    _lock: Option<File>,
}

impl Editor {
    /// Of a file that must be a valid scope, or be blank or absent, in which case a scope is started.
    pub fn open(file: &Path, name: Option<&str>) -> Result<Self> {
        let root = root_of(file);
        let _lock = disk::lock_for_edit(&root);
        let exists = file.symlink_metadata().is_ok();
        let mut document =
            if exists { Document::read(file)? } else { Document::new(file, String::new()) };
        let scope = document.scope(&root)?;
        if document.is_blank() {
            let name = name.map_or(scope.name.clone(), str::to_owned);
            end_line(&mut document.text);
            document.text += &Scope { name, is_active: true, ..scope }.to_yaml();
        }
        Ok(Self { document, _lock })
    }

    pub fn scope(&self) -> Result<Scope> {
        self.document.scope(&root_of(&self.document.file))
    }

    pub fn set_active(&mut self, is_active: bool) -> Result<()> {
        self.set(&self.root()?, "active", &is_active.to_string());
        self.confirm(|scope| scope.is_active == is_active)
    }

    pub fn set_original_count(&mut self, count: usize) -> Result<()> {
        let root = self.root()?;
        match root.get("metadata").as_ref().and_then(YamlNode::as_mapping) {
            Some(metadata) => self.set(metadata, "original_count", &count.to_string()),
            None => self.set(&root, "metadata", &format!("{{\"original_count\": {count}}}")),
        }
        self.confirm(|scope| scope.original_count == Some(count))
    }

    /// Lists patterns at `tier` and at no other, so that they can also be moved down.
    pub fn add(&mut self, tier: Tier, patterns: &[&str]) -> Result<()> {
        let Some(key) = tier.key() else { return Ok(()) };
        let (listed, mut new) = (self.scope()?, Vec::new());
        for &pattern in patterns {
            Pattern::parse(pattern)
                .map_err(|why| Error::new(format!("the pattern `{pattern}` {why}")))?;
            if !listed
                .patterns(tier)
                .chain(new.iter().copied())
                .any(|other| is_same(other, pattern))
            {
                new.push(pattern);
            }
        }
        self.retain(|other, listed| {
            other == tier || !patterns.iter().any(|pattern| is_same(pattern, listed))
        })?;
        if !new.is_empty() {
            self.append(key, &new)?;
        }
        self.confirm(|scope| {
            new.iter().all(|new| scope.patterns(tier).any(|pattern| pattern == *new))
        })
    }

    /// Whether the pattern was listed.
    pub fn remove(&mut self, pattern: &str) -> Result<bool> {
        let before = self.scope()?.pattern_count();
        self.retain(|_, listed| !is_same(listed, pattern))?;
        Ok(self.scope()?.pattern_count() < before)
    }

    /// Removes the other patterns. A comment beside one stays, on a line of its own.
    pub fn retain(&mut self, keeps: impl Fn(Tier, &str) -> bool) -> Result<()> {
        for (tier, key) in Tier::LISTED.into_iter().filter_map(|tier| Some((tier, tier.key()?))) {
            let Some(value) = self.root()?.get(key) else { continue };
            let is_flow = value.as_sequence().is_some_and(|list| list.is_flow_style());
            for item in items(&value).iter().rev() {
                if pattern_of(item).is_some_and(|pattern| !keeps(tier, &pattern)) {
                    self.cut(self.trimmed(item), is_flow);
                }
            }
        }
        self.confirm(|scope| {
            Tier::LISTED
                .iter()
                .all(|&tier| scope.patterns(tier).all(|pattern| keeps(tier, pattern)))
        })
    }

    /// Replaces the file in one step, since the guard may read it at any moment.
    pub fn save(self) -> Result<Scope> {
        let (scope, file) = (self.scope()?, resolve(&self.document.file));
        disk::replace(&file, &self.document.bytes(), NewFile::Data)
            .cannot(|| format!("write {}", file.display()))?;
        Ok(scope)
    }

    fn root(&self) -> Result<Mapping> {
        Ok(self.document.mapping()?.expect("an editor starts a scope in a blank file").0)
    }

    /// An unusual layout, such as a list shared through an anchor, is refused and not damaged.
    fn confirm(&self, is_done: impl Fn(&Scope) -> bool) -> Result<()> {
        if self.scope().is_ok_and(|scope| is_done(&scope)) {
            return Ok(());
        }
        Err(Error::new(format!(
            "the layout of {} does not allow this change",
            self.document.file.display()
        ))
        .hint("it is as it was; make the change by hand"))
    }

    fn append(&mut self, key: &str, patterns: &[&str]) -> Result<()> {
        let root = self.root()?;
        let value = root.get(key);
        let old = value.as_ref().map(items).unwrap_or_default();
        let lines = |lead: &str| {
            patterns.iter().map(|new| format!("\n{lead}{}", scalar(new))).collect::<String>()
        };
        let flow = patterns.iter().map(|new| quoted(new)).collect::<Vec<_>>().join(", ");
        match (
            value.as_ref().and_then(YamlNode::as_sequence),
            old.last().map(|last| self.trimmed(last)),
        ) {
            (Some(list), Some(last)) if list.is_flow_style() => {
                self.splice(last.end..last.end, &format!(", {flow}"))
            }
            (Some(_), Some(last)) => {
                let (line, text) = (self.line_around(last.end), &self.document.text);
                let lead = format!("{}- ", indentation(&text[line.clone()]));
                self.splice(line.end..line.end, &lines(&lead));
            }
            (None, Some(only)) => {
                self.splice(only.clone(), &format!("[{}, {flow}]", self.quoted_at(&old[0], only)))
            }
            _ if root.is_flow_style() => self.set(&root, key, &format!("[{flow}]")),
            _ => {
                self.set(&root, key, "");
                let colon = self.colon_of(&self.root()?, key).unwrap_or_default();
                let line = self.line_around(colon);
                let lead = format!("{}  - ", indentation(&self.document.text[line.clone()]));
                self.splice(line.end..line.end, &lines(&lead));
            }
        }
        Ok(())
    }

    fn quoted_at(&self, item: &YamlNode, place: Range<usize>) -> String {
        pattern_of(item)
            .map_or_else(|| self.document.text[place].to_owned(), |pattern| quoted(&pattern))
    }

    /// Gives a key a value that fits on its line.
    fn set(&mut self, mapping: &Mapping, key: &str, value: &str) {
        let spaced = if value.is_empty() { String::new() } else { format!(" {value}") };
        if let Some(colon) = self.colon_of(mapping, key) {
            let old = mapping.get(key).map(|old| self.trimmed(&old)).filter(|old| !old.is_empty());
            let line_end = self.line_around(colon).end;
            return match old {
                Some(old) if old.start > line_end => self.splice(old, value),
                _ => self.splice(colon + 1..old.map_or(colon + 1, |old| old.end), &spaced),
            };
        }
        let (whole, text) =
            (self.trimmed(&YamlNode::Mapping(mapping.clone())), &self.document.text);
        if mapping.is_flow_style() {
            let comma = if mapping.is_empty() { "" } else { ", " };
            self.splice(
                whole.start + 1..whole.start + 1,
                &format!("{}:{spaced}{comma}", quoted(key)),
            );
        } else {
            let entry =
                format!("\n{}{key}:{spaced}", indentation(&text[self.line_around(whole.start)]));
            let end = self.line_around(whole.end).end;
            self.splice(end..end, &entry);
        }
    }

    fn colon_of(&self, mapping: &Mapping, key: &str) -> Option<usize> {
        let end = range(&mapping.keys().find(|other| text_of(other).as_deref() == Some(key))?).end;
        Some(end + self.document.text[end..].find(':')?)
    }

    fn cut(&mut self, item: Range<usize>, is_flow: bool) {
        let (line, text) = (self.line_around(item.start), &self.document.text);
        let (before, after) =
            (&text[line.start..item.start], &text[item.end..self.line_around(item.end).end]);
        let comma_after = after.trim_start().strip_prefix(',').filter(|_| is_flow);
        let rest = comma_after.unwrap_or(after).trim_start();
        let end = item.end + after.len() - rest.len();
        let range = match before.trim() {
            "" | "-" if rest.is_empty() => line.start.saturating_sub(1)..end,
            "" | "-" => line.start + indentation(before).len()..end,
            _ if comma_after.is_some() => item.start..end,
            _ => line.start + before.trim_end().trim_end_matches(',').len()..item.end,
        };
        self.splice(range, "");
    }

    fn splice(&mut self, range: Range<usize>, text: &str) {
        self.document.text.replace_range(range, text);
    }

    /// The parser counts the space after a node as a part of it.
    fn trimmed(&self, node: &YamlNode) -> Range<usize> {
        let range = range(node);
        let text = self.document.text[range.clone()].trim_end();
        range.start + text.len() - text.trim_start().len()..range.start + text.len()
    }

    /// Without its line feed.
    fn line_around(&self, offset: usize) -> Range<usize> {
        let (before, after) = self.document.text.split_at(offset);
        before.rfind('\n').map_or(0, |end| end + 1)
            ..offset + after.find('\n').unwrap_or(after.len())
    }
}

impl Scope {
    /// The text of a scope file for it.
    pub fn to_yaml(&self) -> String {
        let mut text =
            format!("version: 1\nscope: {}\nactive: {}\n", scalar(&self.name), self.is_active);
        text.extend(
            (!self.reason.is_empty()).then(|| format!("reason: {}\n", scalar(&self.reason))),
        );
        text.extend(self.is_explorer.then_some("explorer: true\n"));
        for (tier, key) in Tier::LISTED.into_iter().filter_map(|tier| Some((tier, tier.key()?))) {
            let lines: String =
                self.patterns(tier).map(|pattern| format!("\n  - {}", scalar(pattern))).collect();
            text += &format!("{key}:{}\n", if lines.is_empty() { " []" } else { &lines });
        }
        text
    }
}

fn is_same(a: &str, b: &str) -> bool {
    let plain = |pattern: &str| pattern.replace('\\', "/").trim_end_matches('/').to_owned();
    plain(a) == plain(b)
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn end_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}

/// In quotes unless every YAML reader takes it for this very text.
fn scalar(text: &str) -> String {
    let is_word = matches!(
        &*text.to_ascii_lowercase(),
        "true" | "false" | "yes" | "no" | "on" | "off" | "null"
    );
    let is_plain = text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && text.chars().all(|letter| letter.is_alphanumeric() || "_-./*".contains(letter));
    if is_plain && !is_word { text.to_owned() } else { quoted(text) }
}

/// A string of JSON is one of YAML too. Control characters are given by number, which no path is mistaken for.
fn quoted(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
