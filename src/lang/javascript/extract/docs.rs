//! The tags of JSDoc comments, which are JavaScript's type annotations. They hold no references.

use super::*;
use crate::facts::{Flags, Position, Space};
use crate::lang::common::extractor::Extractor;

#[derive(Default)]
pub struct Doc<'t> {
    comment: &'t str,
    tags: Vec<Tag<'t>>,
}

/// `@name {type} subject`.
#[derive(Clone, Copy)]
struct Tag<'t> {
    name: &'t str,
    type_text: &'t str,
    subject: &'t str,
    is_optional: bool,
    /// What follows the type, up to the end of the line.
    rest: &'t str,
    /// Counted from the comment's first.
    line: u32,
}

impl<'t> Doc<'t> {
    fn parse(comment: &'t str) -> Self {
        let Some(body) = comment.strip_prefix("/**") else { return Self::default() };
        let (mut tags, mut line, mut counted) = (Vec::new(), 0, 0);
        for at in memchr::memchr_iter(b'@', body.as_bytes()) {
            if at == 0
                || body.as_bytes()[at - 1].is_ascii_whitespace()
                || body.as_bytes()[at - 1] == b'*'
            {
                line += body[counted..at].matches('\n').count() as u32;
                counted = at;
                tags.push(Tag::parse(&body[at + 1..], line));
            }
        }
        Self { comment, tags }
    }

    /// The column of a tag's subject, if that stands on the tag's own line. The comment is at `at`.
    fn column_of_subject(&self, tag: &Tag<'_>, at: Position) -> Option<u32> {
        if tag.type_text.contains('\n') {
            return None;
        }
        let offset = tag.subject.as_ptr().addr().checked_sub(self.comment.as_ptr().addr())?;
        Some(match self.comment.get(..offset)?.rsplit_once('\n') {
            Some((_, before)) => before.len() as u32,
            None => at.column + offset as u32,
        })
    }

    fn named(&self, name: &str) -> impl Iterator<Item = Tag<'t>> {
        self.tags.iter().copied().filter(move |tag| tag.name == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.named(name).next().is_some()
    }

    pub fn is_optional(&self, parameter: Option<&str>) -> bool {
        self.named("param").any(|tag| Some(tag.subject) == parameter && tag.is_optional)
    }
}

impl<'t> Tag<'t> {
    /// A type longer than this is left unread, which bounds the work on a comment full of open braces.
    const MAX_TYPE_BYTES: usize = 2000;

    fn parse(text: &'t str, line: u32) -> Self {
        let (name, after) =
            text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
        let after = after.trim_start_matches([' ', '\t']);
        let mut depth = 0;
        let close = after
            .bytes()
            .take(if after.starts_with('{') { Self::MAX_TYPE_BYTES } else { 0 })
            .position(|byte| {
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                depth == 0
            });
        let (type_text, rest) = close.map_or(("", after), |close| {
            (&after[1..close], after[close + 1..].trim_start_matches([' ', '\t']))
        });
        let rest = &rest[..rest.floor_char_boundary(Self::MAX_TYPE_BYTES)];
        let rest = rest.lines().next().unwrap_or("");
        let subject = rest
            .trim_start_matches('[')
            .split(|c: char| !doc_types::is_name_part(c) && c != '.')
            .next()
            .unwrap_or("");
        let name = match name {
            "arg" | "argument" => "param",
            "prop" => "property",
            "augments" => "extends",
            name => name,
        };
        Self {
            name,
            type_text,
            subject,
            is_optional: rest.starts_with('[') || type_text.ends_with('='),
            rest,
            line,
        }
    }
}

impl Extract<'_> {
    pub fn doc_of<'t>(&self, lead: Node<'t>) -> Doc<'t> {
        let nearest =
            lead.comments_above().take(if self.typing == Typing::Documented { 3 } else { 0 });
        let comment = nearest.map(|(text, _)| text).find(|text| text.starts_with("/**"));
        comment
            .map(Doc::parse)
            .filter(|doc| !doc.has("typedef") && !doc.has("callback"))
            .unwrap_or_default()
    }

    /// The type of the first tag of this name.
    pub fn documented(&mut self, doc: &Doc<'_>, name: &str) -> ExprId {
        doc.named(name).next().map_or(ExprId::UNKNOWN, |tag| self.documented_type(tag.type_text))
    }

    /// A pattern has no name, so its tag is found by position.
    pub fn documented_parameter(
        &mut self,
        doc: &Doc<'_>,
        name: Option<&str>,
        index: usize,
    ) -> ExprId {
        let mut tags = doc.named("param").filter(|tag| !tag.subject.contains('.'));
        let Some(tag) = (if name.is_some() {
            tags.find(|tag| Some(tag.subject) == name)
        } else {
            tags.nth(index)
        }) else {
            return ExprId::UNKNOWN;
        };
        let is_part = |part: &Tag<'_>| {
            part.subject.rsplit_once('.').is_some_and(|(whole, _)| whole == tag.subject)
        };
        let parts: Vec<_> = doc.named("param").filter(is_part).collect();
        if parts.is_empty() {
            return self.documented_type(tag.type_text);
        }
        let fields: Vec<_> = parts
            .iter()
            .map(|part| {
                (&part.subject[tag.subject.len() + 1..], self.documented_type(part.type_text))
            })
            .collect();
        self.documented_object(&fields)
    }

    /// The `T` of `/** @type {T} */ (value)`.
    pub fn documented_cast(&mut self, node: Node<'_>) -> ExprId {
        if self.typing != Typing::Documented {
            return ExprId::UNKNOWN;
        }
        self.documented(&self.doc_of(node), "type")
    }

    pub fn documented_type_parameters(&mut self, doc: &Doc<'_>, owner: SymbolId, at: Position) {
        let (first, mut bounds) = (self.facts.symbol_count(), Vec::new());
        for tag in doc.named("template") {
            let names = tag.rest.trim_start_matches('[').split(',').map(str::trim_start);
            for name in names.filter_map(|name| name.split(|c| !doc_types::is_name_part(c)).next())
            {
                bounds.push((
                    self.facts.define(
                        self.facts.frame,
                        name,
                        SymbolKind::TypeParameter,
                        Extent::at(at),
                    ),
                    tag.type_text,
                ));
            }
        }
        self.facts.symbol_mut(owner).type_parameters = (first..self.facts.symbol_count()).into();
        for (id, bound) in bounds {
            let bound = self.documented_type(bound);
            self.facts.set_bases(id, bound.known().as_slice());
        }
    }

    /// Defines what `@typedef`, `@callback` and `@import` declare anywhere in the file.
    pub fn documented_declarations(&mut self, root: Node<'_>) {
        let declares =
            |text: &str| ["@typedef", "@callback", "@import"].iter().any(|tag| text.contains(tag));
        let comments = root.all_comments().take(if self.typing == Typing::Documented {
            usize::MAX
        } else {
            0
        });
        for (text, at) in comments.filter(|(text, _)| declares(text)) {
            let doc = Doc::parse(text);
            let is_head = |tag: &Tag<'_>| matches!(tag.name, "typedef" | "callback" | "import");
            for group in
                doc.tags.chunk_by(|_, next| !is_head(next)).filter(|group| is_head(&group[0]))
            {
                match group[0].name {
                    "import" => self.documented_import(group[0], at),
                    _ => self.typedef(group[0], &group[1..], &doc, at),
                }
            }
        }
    }

    /// `@import {A, B as C} from "…"` or `@import * as name from "…"`.
    fn documented_import(&mut self, tag: Tag<'_>, at: Position) {
        let Some(specifier) = tag.rest.split(['"', '\'']).nth(1) else { return };
        let (module, line) = (self.facts.module(specifier), at.line + tag.line);
        let mut bind = |alias: &str, name: Option<&str>| {
            let target = name.map_or(module, |name| self.facts.member(module, name, Space::Type));
            self.facts.import(FrameId::FILE, alias, target, (line, line));
        };
        match tag.rest.split_whitespace().collect::<Vec<_>>()[..] {
            ["*", "as", alias, ..] => bind(alias, None),
            [alias, "from", ..] => bind(alias, Some("default")),
            _ => {}
        }
        for item in tag.type_text.split(',') {
            let mut words = item.split_whitespace().filter(|word| *word != "*");
            if let Some(name) = words.next() {
                bind(words.next_back().unwrap_or(name), Some(name));
            }
        }
    }

    fn typedef(&mut self, head: Tag<'_>, details: &[Tag<'_>], doc: &Doc<'_>, at: Position) {
        let column = doc.column_of_subject(&head, at).unwrap_or(0);
        let extent = Extent {
            end_line: at.line + details.last().unwrap_or(&head).line,
            ..Extent::at(Position { line: at.line + head.line, column })
        };
        let id = self.facts.define(FrameId::FILE, head.subject, SymbolKind::TypeAlias, extent);
        // A typedef of an import is how JSDoc imports, not a type of its own.
        self.facts.flag(
            id,
            Flags::EXPORTED
                | Flags::HIDDEN.when(head.type_text.trim_start().starts_with("import(")),
        );
        let value = self.inside(id, |this| {
            this.documented_type_parameters(doc, id, at);
            let mut types = |name| -> Vec<_> {
                let tags =
                    details.iter().filter(|tag| tag.name == name && !tag.subject.contains('.'));
                tags.map(|tag| (tag.subject, this.documented_type(tag.type_text))).collect()
            };
            let (fields, parameters, results) =
                (types("property"), types("param"), types("returns"));
            if head.name == "callback" {
                let parameters: Vec<_> = parameters.iter().map(|&(_, value)| value).collect();
                this.facts.function(
                    &parameters,
                    results.first().map_or(ExprId::UNKNOWN, |&(_, value)| value),
                )
            } else if fields.is_empty() {
                this.documented_type(head.type_text)
            } else {
                this.documented_object(&fields)
            }
        });
        self.facts.set_value(id, value);
    }

    /// An object type whose fields, like those of a literal, carry values and are no definitions.
    pub fn documented_object(&mut self, fields: &[(&str, ExprId)]) -> ExprId {
        let id = self.facts.define(
            FrameId::NONE,
            "",
            SymbolKind::Interface,
            Extent::at(Position { line: 1, column: 0 }),
        );
        let members = self.facts.members_of(id);
        for &(name, value) in fields.iter().filter(|(name, _)| !name.is_empty()) {
            self.facts.import(members, name, value, (0, 0));
        }
        self.anonymous_object(id)
    }
}
