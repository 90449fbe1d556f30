//! Components of Vue, Svelte, Astro and MDX: scripts, read as JavaScript or TypeScript, and markup that uses their names.
//!
//! A file is one class, its default export. Facts cannot depend on a file's name, so the class is
//! called `default` unless its options name it. Its markup is its constructor, [`TEMPLATE`]: that is
//! how a path of calls goes from a tag to the handlers inside the component.

pub(in crate::lang) mod angular;
pub(super) mod conventions;
mod markup;
mod options;
mod pages;
mod svelte;
mod template;
#[cfg(test)]
mod tests;
mod vue;

use std::ops::Range;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use self::markup::{Markup, Script, Syntax};
use super::*;
use crate::facts::{Flags, Number, Passage, Position, Posting, ProblemKind, Space};
use crate::lang::common::extractor::Extractor;
use crate::lang::text::LineStarts;

pub const READERS: &[Reader] = &[
    source("vue", &["*.vue"], |text, facts| {
        read_component(Syntax::Vue, text, markup::scan(Syntax::Vue, text), facts)
    }),
    source("svelte", &["*.svelte"], |text, facts| {
        read_component(Syntax::Svelte, text, markup::scan(Syntax::Svelte, text), facts)
    }),
    source("astro", &["*.astro"], pages::read_astro),
    Reader { notation: &Notation::MARKUP, ..source("mdx", &["*.mdx"], pages::read_mdx) },
    Reader {
        notation: &Notation::MARKUP,
        ..source("angular", &["*.component.html"], angular::read_file)
    },
];

const TEMPLATE: &str = "<template>";

/// A file, cut into its parts.
struct Document<'s> {
    text: &'s str,
    markup: Markup<'s>,
    grammar: &'static Grammar<Kind>,
    lines: LineStarts,
    /// Where the text starts in its file.
    origin: Position,
}

fn read_component<'s>(syntax: Syntax, text: &'s str, markup: Markup<'s>, facts: &mut Builder) {
    let is_in = |languages: &[&str]| {
        markup.scripts.iter().any(|script| languages.contains(&script.language))
    };
    let (grammar, typing) = match (markup.has_jsx || is_in(&["tsx"]), is_in(&["ts", "typescript"]))
    {
        (true, _) => (&TSX, Typing::Annotated),
        (_, true) => (&TYPESCRIPT, Typing::Annotated),
        _ => (&JAVASCRIPT, Typing::Documented),
    };
    let document = Document::new(text, markup, grammar, Position { line: 1, column: 0 }, facts);

    facts.set_hoisting(Hoisting::Yes);
    facts.new_frame(FrameKind::Exports, FrameId::FILE, SymbolId::NONE);
    grammar.read(&only_scripts(text, &document.markup.scripts), facts, |root, facts| {
        let mut extract = Extract::new(facts, typing);
        extract.documented_declarations(root);
        match syntax {
            Syntax::Vue => vue::read(&mut extract, &document, root),
            _ => svelte::read(&mut extract, &document, root),
        }
    });
    for (offset, passage) in &mut facts.probes {
        *passage = document.markup.passage_at(*offset).unwrap_or(*passage);
    }
}

/// The file with blanks in place of all but its scripts, so that every position stays true.
fn only_scripts(text: &str, scripts: &[Script<'_>]) -> String {
    let mut program = String::with_capacity(text.len());
    for Script { code, .. } in scripts {
        let blanks = text[program.len()..code.start]
            .bytes()
            .map(|byte| if byte == b'\n' { '\n' } else { ' ' });
        program.extend(blanks);
        program.push_str(&text[code.clone()]);
        // In place of the `<` of the closing tag, it keeps one script's last statement from running into the next.
        program.extend(text[code.end..].starts_with(['<', '-']).then_some(';'));
    }
    program
}

impl<'s> Document<'s> {
    /// Reports the problems of the markup.
    fn new(
        text: &'s str,
        markup: Markup<'s>,
        grammar: &'static Grammar<Kind>,
        origin: Position,
        facts: &mut Builder,
    ) -> Self {
        let document = Self { text, markup, grammar, lines: LineStarts::of(text), origin };
        for &offset in &document.markup.problems {
            facts.problem(ProblemKind::Syntax, document.position(offset).line);
        }
        document
    }

    fn position(&self, offset: usize) -> Position {
        let Position { line, column } = self.lines.position(offset);
        let before = if line == 1 { self.origin.column } else { 0 };
        Position { line: self.origin.line + line - 1, column: before + column }
    }

    /// For a definition that has no header.
    fn extent(&self, bytes: Range<usize>) -> Extent {
        let end_line = self.position(bytes.end.saturating_sub(1).max(bytes.start)).line;
        Extent { end_line, ..Extent::at(self.position(bytes.start)) }
    }
}

impl Extract<'_> {
    /// Defines the class that the file is. Its `options` are its only code that no other symbol holds.
    fn define_component(
        &mut self,
        document: &Document<'_>,
        name: Option<Node<'_>>,
        options: &str,
    ) -> SymbolId {
        let mut extent = document.extent(0..document.text.len());
        if let Some(Position { line, column }) = name.map(Node::position) {
            (extent.name, extent.signature_end_line) =
                (Position { line, column: column + 1 }, line);
        }
        extent.body_hash = xxh3_64(options.as_bytes()) as u32;
        let id =
            self.facts.define(EXPORTS, name.map_or("default", unquoted), SymbolKind::Class, extent);
        self.facts.members_of(id);
        self.facts.post(Posting::Key, conventions::COMPONENT_KEY);
        if let Some(name) = name.map(unquoted).filter(|&name| name != "default") {
            let named = self.name_in(EXPORTS, name);
            self.facts.import(EXPORTS, "default", named, (extent.name.line, extent.name.line));
        }
        id
    }

    /// Runs `read` inside the symbol for the markup, if there is any.
    fn in_template(
        &mut self,
        document: &Document<'_>,
        component: SymbolId,
        read: impl FnOnce(&mut Self),
    ) {
        let Some(bytes) = document.markup.template.clone() else { return };
        let (frame, kind) = match component.some() {
            Some(component) => (self.facts.members_of(component), SymbolKind::Constructor),
            None => (FrameId::NONE, SymbolKind::Function),
        };
        let id = self.facts.define(frame, TEMPLATE, kind, document.extent(bytes.clone()));
        self.facts.flag(id, Flags::IMPLICIT);
        // A script may stand in the middle of Svelte's markup.
        let inside = document
            .markup
            .scripts
            .iter()
            .map(|script| &script.code)
            .filter(|code| bytes.contains(&code.start));
        let (mut hash, mut start) = (0, bytes.start);
        for gap in inside.cloned().chain(std::iter::once(bytes.end..bytes.end)) {
            hash = xxh3_64_with_seed(
                document.text.as_bytes().get(start..gap.start).unwrap_or(&[]),
                hash,
            );
            start = gap.end;
        }
        self.facts.symbol_mut(id).body_hash = Number::new(hash as u32);
        self.inside(id, |this| {
            this.in_frame(Routine::new(this.facts.frame, Receiver::UNKNOWN), read)
        });
    }

    /// A component is a module even if it neither imports nor exports.
    fn finish_component<'t>(&mut self, mut statements: impl Iterator<Item = Node<'t>>) {
        if statements.any(|statement| {
            statement.child(Kind::ExportClause).is_some() && statement.is(Kind::ExportStatement)
        }) {
            self.finish_exports();
        }
    }

    fn name_in(&mut self, frame: FrameId, name: &str) -> ExprId {
        let name = self.facts.intern(name);
        self.facts.add(crate::facts::Expr::Name { space: Space::Value, name, frame })
    }

    /// Passes a value through one of the functions of `stubs.d.ts`.
    fn through_stub(&mut self, function: &str, value: ExprId) -> ExprId {
        let stubs = self.facts.module(conventions::STUBS_SPECIFIER);
        let function = self.facts.member(stubs, function, Space::Value);
        self.facts.call(function, &[value])
    }
}

impl Markup<'_> {
    /// `None` inside a script.
    fn passage_at(&self, offset: usize) -> Option<Passage> {
        let holds = |ranges: &[Range<usize>]| {
            ranges
                .get(ranges.partition_point(|range| range.end <= offset))
                .is_some_and(|range| range.contains(&offset))
        };
        let is_script = self.scripts.iter().any(|script| script.code.contains(&offset));
        (!is_script).then(|| if holds(&self.comments) { Passage::Comment } else { Passage::String })
    }
}
