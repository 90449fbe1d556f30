//! Adds one entry to a JSON file that may have comments, and takes it out.
//!
//! Invariant: removal undoes addition byte for byte. Addition only inserts text, in the layout around it,
//! unless it fills a container that holds nothing, whose text it notes.

use std::ops::Range;

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::{Token, TokenAndRange};
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, parse_to_ast};
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Map, Value, json};

use super::clients::NEVER_FAILS;
use super::files::Draft;
use super::text;
use crate::error::Result;

/// What the most lenient of the clients accept.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub struct Entry {
    /// The keys that lead to its container.
    pub path: Vec<&'static str>,
    pub identity: Identity,
    pub value: Value,
    /// What an earlier version wrote in its place.
    pub earlier: Option<Box<Value>>,
    /// A member of the root that the client wants in every such file.
    pub companion: Option<(&'static str, Value)>,
}

pub enum Identity {
    /// It is the member of an object with this name.
    Key(String),
    /// It is the element of an array that runs this command, itself or among its `hooks`.
    Command(String),
    /// It is the element of an array that equals it.
    Value,
}

/// What people save, and JSON itself does not have.
#[derive(Clone, Copy)]
pub enum Extension {
    Comment,
    TrailingComma,
    ByteOrderMark,
}

impl Extension {
    pub fn name(self) -> &'static str {
        match self {
            Self::Comment => "a comment",
            Self::TrailingComma => "a trailing comma",
            Self::ByteOrderMark => "a byte-order mark",
        }
    }

    pub fn is_in(self, draft: &Draft) -> Result<bool> {
        let document = Document::parse(draft)?;
        let closes = |token: &TokenAndRange<'_>| {
            matches!(token.token, Token::CloseBrace | Token::CloseBracket)
        };
        let mut pairs = document.code().zip(document.code().skip(1));
        Ok(match self {
            Self::Comment => document.tokens.iter().any(is_comment),
            Self::TrailingComma => {
                pairs.any(|(one, next)| one.token == Token::Comma && closes(next))
            }
            Self::ByteOrderMark => draft.has_byte_order_mark(),
        })
    }
}

/// All of a file as data. An empty one is null.
pub fn read(draft: &Draft) -> Result<Value> {
    Ok(Document::parse(draft)?.root.map_or(Value::Null, Value::from))
}

impl Entry {
    /// What the file has in its place.
    pub fn current(&self, draft: &Draft) -> Result<Option<Value>> {
        let document = Document::parse(draft)?;
        let chain = self.chain(&document)?;
        Ok(chain
            .get(self.path.len())
            .and_then(|container| self.find(container))
            .map(|(_, node)| node.clone().into()))
    }

    /// A file that has nothing else.
    pub fn alone(&self) -> Value {
        self.filling(0)
    }

    pub fn add(&self, draft: &mut Draft) -> Result<()> {
        let document = Document::parse(draft)?;
        let (chain, mut text) = (self.chain(&document)?, draft.text.clone());
        let mut noted = None;
        match chain.last().map(|node| (*node, chain.len() - 1)) {
            None => text::append(&mut text, &pretty(&self.filling(0), "  ")),
            Some((node, depth)) if self.is_hollow(&document, node, depth) => {
                let indent = (depth == 0 || text.trim().contains('\n'))
                    .then(|| document.indent_at(node.start()));
                noted = Some((self.place(depth), text[span(node)].to_owned()));
                text.replace_range(span(node), &document.render(&self.filling(depth), indent));
            }
            Some((node, depth)) => text = document.with_last_member(node, &self.filling(depth)),
        }
        for made in chain.len()..=self.path.len() {
            draft.found.remove(&self.place(made));
        }
        draft.found.extend(noted);
        draft.text = text;
        Ok(())
    }

    pub fn remove(&self, draft: &mut Draft) -> Result<()> {
        let document = Document::parse(draft)?;
        let chain = self.chain(&document)?;
        let Some((member, node)) =
            chain.get(self.path.len()).and_then(|container| self.find(container))
        else {
            return Ok(());
        };
        // The user's own handlers may have joined our group.
        let shared = child(node, "hooks")
            .map(|(_, handlers)| handlers)
            .filter(|handlers| members(handlers).len() > 1);
        draft.text = document.without(
            shared.and_then(|handlers| self.find(handlers)).map_or(member, |(ours, _)| ours),
        );

        for depth in (0..=self.path.len()).rev() {
            let document = Document::parse(draft)?;
            let chain = self.chain(&document)?;
            let Some(node) = chain.get(depth).filter(|node| self.is_hollow(&document, node, depth))
            else {
                break;
            };
            let (range, mut text) = (span(node), draft.text.clone());
            let holder =
                depth.checked_sub(1).and_then(|above| child(chain[above], self.path[above]));
            match (draft.found.get(&self.place(depth)), holder) {
                (Some(original), _) => text.replace_range(range, original),
                (None, Some((member, _))) => text = document.without(member),
                (None, None) => text::cut(&mut text, range),
            }
            draft.text = text;
            if draft.found.remove(&self.place(depth)).is_some() {
                break;
            }
        }
        Ok(())
    }

    /// The name of the container at this depth.
    pub fn place(&self, depth: usize) -> String {
        format!("/{}", self.path[..depth].join("/"))
    }

    /// The containers on its path that exist, from the root. The last may be null.
    fn chain<'d>(&self, document: &'d Document<'d>) -> Result<Vec<&'d Node<'d>>> {
        let (mut chain, mut next) = (Vec::new(), document.root.as_ref());
        while let Some(node) = next {
            let key = self.path.get(chain.len());
            let is_array = key.is_none() && !matches!(self.identity, Identity::Key(_));
            match (node, is_array) {
                (Node::Object(_), false) | (Node::Array(_), true) | (Node::NullKeyword(_), _) => {}
                _ => {
                    let name = chain
                        .len()
                        .checked_sub(1)
                        .map_or("the file".to_owned(), |at| format!("`{}`", self.path[at]));
                    let wanted = if is_array { "an array" } else { "an object" };
                    return Err(document
                        .draft
                        .unparsable(node.start(), format!("{name} must be {wanted}")));
                }
            }
            chain.push(node);
            next = key.and_then(|key| child(node, key)).map(|(_, value)| value);
        }
        Ok(chain)
    }

    fn find<'d>(&self, container: &'d Node<'d>) -> Option<(Range<usize>, &'d Node<'d>)> {
        let is_it = |element: Value| match &self.identity {
            Identity::Command(command) => {
                let mut handlers =
                    element["hooks"].as_array().into_iter().flatten().chain([&element]);
                handlers.any(|handler| {
                    let line = handler["command"].as_str().unwrap_or_default();
                    line.trim_end_matches(NEVER_FAILS).ends_with(command.as_str())
                })
            }
            _ => element == self.value,
        };
        if let Identity::Key(key) = &self.identity {
            return child(container, key);
        }
        let element =
            container.as_array()?.elements.iter().find(|&element| is_it(element.clone().into()))?;
        Some((span(element), element))
    }

    /// The container at this depth as it is if it holds nothing else.
    fn filling(&self, depth: usize) -> Value {
        let innermost = match &self.identity {
            Identity::Key(key) => json!({ key.as_str(): self.value }),
            _ => json!([self.value]),
        };
        let filling =
            self.path[depth..].iter().rev().fold(innermost, |inner, &key| json!({ key: inner }));
        match (&self.companion, filling) {
            (Some((key, value)), Value::Object(ours)) if depth == 0 => {
                std::iter::once((key.to_string(), value.clone()))
                    .chain(ours)
                    .collect::<Map<_, _>>()
                    .into()
            }
            (_, filling) => filling,
        }
    }

    /// Whether it holds nothing that a person wrote.
    fn is_hollow(&self, document: &Document<'_>, node: &Node<'_>, depth: usize) -> bool {
        let companion = self.companion.as_ref().filter(|_| depth == 0);
        let is_bare = members(node).is_empty()
            || companion.is_some_and(|&(key, ref value)| {
                Value::from(node.clone()) == json!({ key: value })
            });
        is_bare
            && !document
                .tokens
                .iter()
                .any(|token| is_comment(token) && span(node).contains(&token.range.start))
    }
}

struct Document<'d> {
    draft: &'d Draft,
    root: Option<Node<'d>>,
    tokens: Vec<TokenAndRange<'d>>,
}

impl<'d> Document<'d> {
    fn parse(draft: &'d Draft) -> Result<Self> {
        draft.require_utf8()?;
        let collect =
            CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
        let parsed = parse_to_ast(&draft.text, &collect, &SYNTAX).map_err(|error| {
            draft.unparsable(error.range().start, format!("this is not JSON: {}", error.kind()))
        })?;
        Ok(Self { draft, root: parsed.value, tokens: parsed.tokens.unwrap_or_default() })
    }

    /// The text with the last member of `filling` at the end of `container`.
    fn with_last_member(&self, container: &Node<'_>, filling: &Value) -> String {
        let (text, close) = (&self.draft.text, container.end() - 1);
        let (end, last) = (text[..close].trim_end().len(), members(container).pop());
        let indent = text[end..close].contains('\n').then(|| {
            let own_line =
                last.as_ref().filter(|last| text[container.start()..last.start].contains('\n'));
            own_line.map_or_else(
                || self.indent_at(close).to_owned() + self.unit(),
                |last| self.indent_at(last.start).into(),
            )
        });
        let space = if text.contains("\": ") { " " } else { "" };
        let lead = indent
            .as_ref()
            .map_or(space.to_owned(), |indent| format!("{}{indent}", text::newline(text)));
        let member = match filling.as_object().and_then(|fields| fields.iter().next_back()) {
            Some((key, value)) => {
                format!("{}:{space}{}", json!(key), self.render(value, indent.as_deref()))
            }
            None => self.render(&filling[0], indent.as_deref()),
        };
        match last {
            Some(last) if self.comma_after(last.end).is_none() => {
                format!(
                    "{},{}{lead}{member}{}",
                    &text[..last.end],
                    &text[last.end..end],
                    &text[end..]
                )
            }
            Some(_) => format!("{}{lead}{member},{}", &text[..end], &text[end..]),
            None => format!("{}{lead}{member}{}", &text[..end], &text[end..]),
        }
    }

    /// The text without a member, its comma and the space before it.
    fn without(&self, member: Range<usize>) -> String {
        let mut text = self.draft.text.clone();
        let following = self.comma_after(member.end);
        if let Some(comma) = following {
            text.remove(comma);
        }
        let start = text[..member.start].trim_end().len();
        // What follows on its line must not join a comment on the line before.
        let is_followed =
            text[member.end..].lines().next().is_some_and(|rest| !rest.trim().is_empty());
        let start = if is_followed && text[start..member.start].contains('\n') {
            member.start
        } else {
            start
        };
        text.replace_range(start..member.end, "");
        let preceding = self.code().rfind(|token| token.range.end <= member.start);
        if let Some(comma) =
            preceding.filter(|token| token.token == Token::Comma && following.is_none())
        {
            text.remove(comma.range.start);
        }
        text
    }

    fn code(&self) -> impl DoubleEndedIterator<Item = &TokenAndRange<'d>> {
        self.tokens.iter().filter(|token| !is_comment(token))
    }

    fn comma_after(&self, offset: usize) -> Option<usize> {
        let next = self.code().find(|token| token.range.start >= offset)?;
        (next.token == Token::Comma).then_some(next.range.start)
    }

    /// The indentation of the line around `offset`.
    fn indent_at(&self, offset: usize) -> &'d str {
        let line = self.draft.text[..offset].rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// One level of indentation.
    fn unit(&self) -> &'d str {
        let first = self.root.iter().flat_map(members).next();
        first
            .map(|member| self.indent_at(member.start))
            .filter(|unit| !unit.is_empty())
            .unwrap_or("  ")
    }

    /// With no `indent` it takes one line.
    fn render(&self, value: &Value, indent: Option<&str>) -> String {
        let Some(indent) = indent else { return value.to_string() };
        pretty(value, self.unit())
            .replace('\n', &format!("{}{indent}", text::newline(&self.draft.text)))
    }
}

fn pretty(value: &Value, unit: &str) -> String {
    let mut writer =
        Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(unit.as_bytes()));
    value.serialize(&mut writer).expect("a value serialises");
    String::from_utf8(writer.into_inner()).expect("JSON is UTF-8")
}

fn span(node: &Node<'_>) -> Range<usize> {
    node.start()..node.end()
}

fn is_comment(token: &TokenAndRange<'_>) -> bool {
    matches!(token.token, Token::CommentLine(_) | Token::CommentBlock(_))
}

fn members(container: &Node<'_>) -> Vec<Range<usize>> {
    match container {
        Node::Object(object) => {
            object.properties.iter().map(|member| member.range.start..member.range.end).collect()
        }
        Node::Array(array) => array.elements.iter().map(span).collect(),
        _ => Vec::new(),
    }
}

/// The whole member, and its value. Of two with one name, clients take the last.
fn child<'d>(object: &'d Node<'d>, key: &str) -> Option<(Range<usize>, &'d Node<'d>)> {
    let member =
        object.as_object()?.properties.iter().rfind(|member| member.name.as_str() == key)?;
    Some((member.range.start..member.range.end, &member.value))
}
