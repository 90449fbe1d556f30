//! Cuts a component's file into scripts, tags and embedded code, in one pass that never fails.
//!
//! No grammar of HTML is needed: what matters is where code stands, and which element holds it.

use std::ops::Range;

use crate::lang::common::embedded::closing_bracket;

const VOID_ELEMENTS: &str = "area base br col embed hr img input link meta param source track wbr";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Vue,
    Svelte,
    Angular,
}

/// A piece of the file, with its byte offset.
#[derive(Clone, Copy)]
pub struct Span<'s> {
    pub text: &'s str,
    pub start: usize,
}

impl<'s> Span<'s> {
    /// `part` must be a slice of this text.
    pub fn part(self, part: &'s str) -> Self {
        Self { text: part, start: self.start + (part.as_ptr().addr() - self.text.as_ptr().addr()) }
    }
}

#[derive(Default)]
pub struct Markup<'s> {
    pub scripts: Vec<Script<'s>>,
    pub has_jsx: bool,
    /// From the first to the last thing that is rendered.
    pub template: Option<Range<usize>>,
    pub events: Vec<Event<'s>>,
    pub comments: Vec<Range<usize>>,
    /// The offsets of what is not closed, or is in a language that is not read.
    pub problems: Vec<usize>,
}

pub struct Script<'s> {
    pub code: Range<usize>,
    pub language: &'s str,
    pub is_setup: bool,
}

pub enum Event<'s> {
    Open(Tag<'s>),
    Close(Span<'s>),
    /// What stands between braces.
    Code(Span<'s>),
}

pub struct Tag<'s> {
    pub name: Span<'s>,
    pub attributes: Vec<Attribute<'s>>,
    pub has_content: bool,
}

pub struct Attribute<'s> {
    /// Empty for Svelte's `{name}` and `{...spread}`.
    pub name: Span<'s>,
    /// In Vue, the value. In Svelte, each piece of code in it, or the value if it has none.
    pub values: Vec<Span<'s>>,
    pub is_code: bool,
}

impl<'s> Tag<'s> {
    pub fn attribute(&self, name: &str) -> Option<&'s str> {
        let found = self.attributes.iter().find(|attribute| attribute.name.text == name)?;
        Some(found.values.first().map_or("", |value| value.text))
    }
}

struct Scanner<'s> {
    syntax: Syntax,
    text: &'s str,
    at: usize,
    /// How many of Vue's `<template>` or of Svelte's `<svelte:head>` are open.
    depth: usize,
    /// Once a brace has no partner, looking for that of each later one would be quadratic.
    has_unclosed_brace: bool,
    markup: Markup<'s>,
}

pub fn scan(syntax: Syntax, text: &str) -> Markup<'_> {
    let mut scanner = Scanner {
        syntax,
        text,
        at: 0,
        depth: 0,
        has_unclosed_brace: false,
        markup: Markup::default(),
    };
    // At the top of Vue's files there are only blocks, so this one is in another language.
    let first = text.find(|first: char| !first.is_whitespace());
    scanner
        .markup
        .problems
        .extend(first.filter(|&first| syntax == Syntax::Vue && !text[first..].starts_with('<')));
    let starts: &[char] =
        if syntax == Syntax::Angular { &['<', '{', '}', '@'] } else { &['<', '{'] };
    while let Some(step) = scanner.rest().find(starts) {
        scanner.at += step;
        scanner.step();
    }
    if scanner.depth > 0 {
        scanner
            .markup
            .problems
            .extend(scanner.markup.template.as_ref().map(|template| template.start));
    }
    scanner.markup
}

impl<'s> Scanner<'s> {
    fn rest(&self) -> &'s str {
        &self.text[self.at..]
    }

    fn span(&self, bytes: Range<usize>) -> Span<'s> {
        Span { start: bytes.start, text: &self.text[bytes] }
    }

    fn take_until(&mut self, ends: impl Fn(char) -> bool) -> Span<'s> {
        let start = self.at;
        self.at += self.rest().find(ends).unwrap_or(self.rest().len());
        self.span(start..self.at)
    }

    fn skip(&mut self, expected: &str) -> bool {
        let is_there = self.rest().starts_with(expected);
        self.at += if is_there { expected.len() } else { 0 };
        is_there
    }

    /// Goes to the start of `end`, or to the end of the file with a problem.
    fn take_before(&mut self, end: &str) -> Span<'s> {
        let (start, length) = (self.at, self.rest().find(end));
        self.markup.problems.extend(length.is_none().then_some(start));
        self.at += length.unwrap_or(self.rest().len());
        self.span(start..self.at)
    }

    fn is_rendered(&self) -> bool {
        self.syntax != Syntax::Vue || self.depth > 0
    }

    fn emit(&mut self, start: usize, event: Event<'s>) {
        self.markup.template.get_or_insert(start..start).end = self.at;
        self.markup.events.push(event);
    }

    fn step(&mut self) {
        let start = self.at;
        if self.skip("<!--") {
            self.take_before("-->");
            self.markup.comments.push(start..self.at);
        } else if self.skip("</") {
            let name = self.take_until(|next| next.is_whitespace() || next == '>' || next == '<');
            self.skip(">");
            if self.is_rendered() {
                self.depth -= usize::from(self.depth > 0 && self.counts(name.text));
                self.emit(start, Event::Close(name));
            }
        } else if self.skip("<") {
            if self.rest().starts_with(char::is_alphabetic) {
                self.element(start);
            }
        } else if self.syntax == Syntax::Angular && !self.is_at_interpolation() {
            self.control_flow(start);
        } else if let Some(code) = self.braces() {
            self.emit(start, Event::Code(code));
        }
    }

    /// Of three braces, the first opens a case of a message such as `{n, plural, other {{{n}} more}}`.
    fn is_at_interpolation(&self) -> bool {
        self.rest().starts_with("{{") && !self.rest().starts_with("{{{")
    }

    /// Angular's `@if (…) {`, `@let a = …;` and single braces, each as code with its delimiters.
    fn control_flow(&mut self, start: usize) {
        let after_name = self.rest()[1..]
            .trim_start_matches(|it: char| it.is_alphabetic() || it.is_whitespace());
        let open = self.text.len() - after_name.len();
        let header_end =
            after_name.starts_with('(').then(|| closing_bracket(self.text, open)).flatten();
        let body = self.text[header_end.map_or(open, |close| close + 1)..].trim_start();

        if self.rest().starts_with("@let ") {
            self.take_before(";");
        } else if self.rest().starts_with('@') && body.starts_with('{') {
            self.at = self.text.len() - body.len() + 1;
        } else {
            self.at += 1;
        }
        self.emit(start, Event::Code(self.span(start..self.at)));

        let message = self.rest().split(['{', '}', '<']).next().and_then(|it| it.split_once(','));
        let is_message = |(_, rest): &(&str, &str)| {
            ["plural", "select"].iter().any(|sort| rest.trim_start().starts_with(sort))
        };
        if let Some((subject, _)) = message.filter(is_message).filter(|_| self.at == start + 1) {
            self.emit(start, Event::Code(self.span(self.at..self.at + subject.len())));
        }
    }

    fn counts(&self, name: &str) -> bool {
        name == if self.syntax == Syntax::Vue { "template" } else { "svelte:head" }
    }

    fn element(&mut self, start: usize) {
        let tag = self.tag();
        let (name, language) = (tag.name.text, tag.attribute("lang").unwrap_or(""));
        let is_foreign = name == "template" && self.depth == 0 && !["", "html"].contains(&language);
        let is_block = !self.is_rendered() && name != "template";
        if !(is_foreign || is_block || ["script", "style"].contains(&name)) {
            let is_verbatim =
                tag.has_content && self.syntax == Syntax::Vue && tag.attribute("v-pre").is_some();
            self.depth += usize::from(tag.has_content && self.counts(name));
            self.emit(start, Event::Open(tag));
            if is_verbatim {
                self.take_before(&format!("</{name}"));
            }
            return;
        }
        let (has_content, is_setup) = (tag.has_content, tag.attribute("setup").is_some());
        if self.depth > 0 {
            self.emit(start, Event::Open(Tag { has_content: false, ..tag }));
        }
        if !has_content {
            return;
        }
        let content = self.take_before(&format!("</{name}"));
        let is_script = name == "script" && self.depth == 0;
        if is_script
            && ["", "js", "jsx", "javascript", "ts", "tsx", "typescript"].contains(&language)
        {
            self.markup.scripts.push(Script { code: content.start..self.at, language, is_setup });
        } else if is_script || is_foreign {
            self.markup.problems.push(start);
        } else if name == "style" && self.syntax == Syntax::Vue {
            let bound =
                content.text.split("v-bind(").skip(1).filter_map(|rest| rest.split_once(')'));
            let bound = bound
                .map(|(code, _)| code.trim().trim_matches(['\'', '"']))
                .filter(|code| !code.contains('('));
            self.markup.events.extend(bound.map(|code| Event::Code(content.part(code))));
        }
        self.skip(&format!("</{name}"));
    }

    fn tag(&mut self) -> Tag<'s> {
        let name = self.take_until(|next| next.is_whitespace() || "/><".contains(next));
        let mut tag = Tag {
            name,
            attributes: Vec::new(),
            has_content: VOID_ELEMENTS.split(' ').all(|void| void != name.text),
        };
        loop {
            self.take_until(|next| !next.is_whitespace());
            if self.skip("/>") {
                return Tag { has_content: false, ..tag };
            } else if self.skip(">") {
                return tag;
            } else if self.rest().is_empty() || self.rest().starts_with('<') {
                self.markup.problems.push(name.start);
                return tag;
            } else if self.syntax == Syntax::Svelte && self.skip("//") {
                self.take_until(|next| next == '\n');
            } else if self.syntax == Syntax::Svelte && self.skip("/*") {
                self.take_before("*/");
                self.skip("*/");
            } else if !self.skip("/") {
                tag.attributes.push(self.attribute());
            }
        }
    }

    fn attribute(&mut self) -> Attribute<'s> {
        let is_svelte = self.syntax == Syntax::Svelte;
        let name = self.take_until(|next| {
            next.is_whitespace() || "=/><".contains(next) || is_svelte && next == '{'
        });
        let mut attribute = Attribute { name, values: Vec::new(), is_code: false };
        self.take_until(|next| !next.is_whitespace());
        if !self.skip("=") && !name.text.is_empty() {
            return attribute;
        }
        self.take_until(|next| !next.is_whitespace());
        let quote = ["\"", "'"].into_iter().find(|quote| self.skip(quote));
        let start = self.at;
        loop {
            let ends = |next: char| {
                quote.map_or(next.is_whitespace() || next == '>', |quote| quote.starts_with(next))
            };
            self.take_until(|next| ends(next) || is_svelte && next == '{');
            if !self.rest().starts_with('{') {
                break;
            }
            attribute.values.extend(self.braces());
            if quote.is_none() {
                break;
            }
        }
        attribute.is_code = !attribute.values.is_empty();
        attribute.values.extend((!attribute.is_code).then(|| self.span(start..self.at)));
        quote.map(|quote| self.skip(quote));
        attribute
    }

    /// At a `{`, passes it, and the code that it opens if it does.
    fn braces(&mut self) -> Option<Span<'s>> {
        let (opener, closer) =
            if self.syntax == Syntax::Svelte { ("{", "}") } else { ("{{", "}}") };
        if !self.is_rendered() || !self.skip(opener) {
            self.at += 1;
            return None;
        }
        let length = match self.syntax {
            _ if self.has_unclosed_brace => self.rest().as_bytes()[..self.rest().len().min(NEAR)]
                .iter()
                .position(|&byte| byte == b'}')
                .filter(|&end| self.rest()[end..].starts_with(closer)),
            Syntax::Vue | Syntax::Angular => self.rest().find(closer),
            Syntax::Svelte => code_length(self.rest()),
        };
        let Some(length) = length else {
            self.has_unclosed_brace = true;
            self.markup.problems.push(self.at);
            return None;
        };
        let code = self.span(self.at..self.at + length);
        self.at += length + closer.len();
        Some(code)
    }
}

/// After an unclosed brace, the partners of others are looked for within this many bytes.
const NEAR: usize = 200;

/// The offset of the first `}` that closes nothing in some JavaScript.
fn code_length(code: &str) -> Option<usize> {
    // The closers that are awaited: braces, and the backticks of template strings.
    let (bytes, mut awaited, mut at, mut last) = (code.as_bytes(), Vec::new(), 0, b'/');
    loop {
        let (byte, rest) = (*bytes.get(at)?, &bytes[at + 1..]);
        let in_string = awaited.last() == Some(&b'`');
        match byte {
            b'\\' => at += 1,
            b'`' if in_string => drop(awaited.pop()),
            b'{' if !in_string || bytes[at - 1] == b'$' => awaited.push(b'}'),
            _ if in_string => {}
            b'`' => awaited.push(byte),
            b'}' if awaited.pop().is_none() => return Some(at),
            b'/' if rest.starts_with(b"/") => at += memchr::memchr(b'\n', rest)?,
            b'/' if rest.starts_with(b"*") => at += memchr::memmem::find(rest, b"*/")? + 2,
            b'\'' | b'"' => at += quoted_length(rest, byte),
            // Where no operand precedes it, a slash starts a regular expression.
            b'/' if b"(,=:[!&|?".contains(&last) => at += quoted_length(rest, byte),
            _ => {}
        }
        last = if byte.is_ascii_whitespace() { last } else { byte };
        at += 1;
    }
}

/// Up to and with the closing quote, or 0 if the line has none.
fn quoted_length(rest: &[u8], quote: u8) -> usize {
    let mut is_escaped = false;
    let end = rest.iter().take_while(|&&byte| byte != b'\n').position(|&byte| {
        let ends = byte == quote && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    end.map_or(0, |end| end + 1)
}
