//! Razor. A page is read as a hidden class, whose methods hold the expressions of its markup.

use super::Operator;
use crate::facts::{Builder, SymbolId, SymbolKind};
use crate::lang::common::embedded::Program;
use crate::resolve::{Resolver, Source, Value};

const METHOD: &str = "void _(){";

/// The rest of their line is no code.
const DIRECTIVES: &str = "page namespace inherits implements layout attribute typeparam rendermode \
    addTagHelper removeTagHelper section preservewhitespace";

struct Page<'t> {
    text: &'t str,
    program: Program<'t>,
    /// A loop is left open to the end of its method, so that its variable stays in sight.
    open_loops: usize,
}

/// `using` is the keyword that its `@using` stands for.
pub fn program<'t>(text: &'t str, using: &str) -> Program<'t> {
    let mut page = Page { text, program: Program::blank(text), open_loops: 0 };
    let namespaces = text.lines().filter_map(|line| line.trim().strip_prefix("@using "));
    for namespace in namespaces.filter(|rest| !rest.contains('(')) {
        page.program.insert(0, &format!("{using} {};", namespace.trim_end_matches(';')));
    }
    page.program.insert(0, &format!("class _{{{METHOD}"));

    let mut at = 0;
    while let Some(found) = text[at..].find('@') {
        let start = at + found + 1;
        let is_address = text[..start - 1].ends_with(char::is_alphanumeric);
        let end = if is_address { Some(start) } else { page.transition(start) };
        at = end.unwrap_or(text.len());
    }

    page.end_method(text.len());
    page.program.insert(text.len(), "}");
    page.program
}

impl Page<'_> {
    fn word_end(&self, start: usize) -> usize {
        let length = self.text[start..].find(|it: char| !it.is_alphanumeric() && it != '_');
        length.map_or(self.text.len(), |length| start + length)
    }

    fn end_method(&mut self, at: usize) {
        self.program.insert(at, &"}".repeat(std::mem::take(&mut self.open_loops) + 1));
    }

    fn expression(&mut self, start: usize, end: usize) -> Option<usize> {
        if start < end {
            self.program.insert(start, "_=");
            self.program.keep(start..end);
            self.program.insert(end, ";");
        }
        Some(end)
    }

    fn members(&mut self, start: usize, end: usize, after: &str) -> Option<usize> {
        self.end_method(start);
        self.program.keep(start..end);
        self.program.insert(end, &format!("{after}{METHOD}"));
        Some(end)
    }

    /// Reads what follows an `@`, and returns where that ends. `None` if it never does.
    fn transition(&mut self, start: usize) -> Option<usize> {
        let (text, end) = (self.text, self.word_end(start));
        let next = text.len() - text[end..].trim_start().len();
        let line_end = text[end..].find('\n').map_or(text.len(), |length| end + length);
        let is_next = |bracket| text[next..].starts_with(bracket);

        match &text[start..end] {
            "" if text[start..].starts_with('@') => Some(start + 1),
            "" if text[start..].starts_with('*') => Some(self.program.closer(start, "*@")? + 2),
            "" if text[start..].starts_with('{') => self.statements(start),
            "code" | "functions" if is_next('{') => {
                let close = self.program.closing_bracket(next)?;
                self.members(next + 1, close, "")
            }
            "model" if !is_next('.') => self.members(end, line_end, " Model;"),
            "inject" => {
                self.members(end, end + text[end..line_end].trim_end_matches(';').len(), ";")
            }
            "for" | "foreach" | "using" if is_next('(') => {
                let close = self.program.closing_bracket(next)? + 1;
                self.program.keep(start..close);
                self.program.insert(close, "{");
                self.open_loops += 1;
                Some(close)
            }
            "if" | "while" | "switch" | "await" => self.chain(next),
            word if word == "using" || DIRECTIVES.split_whitespace().any(|it| it == word) => {
                Some(line_end)
            }
            word if !word.is_empty() => self.attribute(end).or_else(|| self.chain(start)),
            _ if text[start..].starts_with('(') => {
                let close = self.program.closing_bracket(start)?;
                self.expression(start, close + 1)
            }
            _ => Some(start),
        }
    }

    /// The value of `@onclick="Save"` or `@bind-Value="name"`, if the word that ends here starts one.
    fn attribute(&mut self, word_end: usize) -> Option<usize> {
        let rest = self.text[word_end..]
            .trim_start_matches(|it: char| it.is_alphanumeric() || "-:".contains(it));
        let value = rest.strip_prefix("=\"")?;
        let start = self.text.len() - value.len();
        if value.starts_with('@') {
            Some(start)
        } else {
            self.expression(start, start + value.find('"')?)
        }
    }

    /// Names, calls and indexes with no space between them.
    fn chain(&mut self, start: usize) -> Option<usize> {
        let mut end = self.word_end(start);
        loop {
            let rest = &self.text[end..];
            let member = ["?.", "!.", "."].iter().find_map(|dot| rest.strip_prefix(dot));
            end = match member.filter(|it| it.starts_with(char::is_alphabetic)) {
                Some(member) => self.word_end(self.text.len() - member.len()),
                None if rest.starts_with(['(', '[']) => self.program.closing_bracket(end)? + 1,
                None => return self.expression(start, end),
            };
        }
    }

    /// A block that has markup in it is searched for `@` like the rest of the page.
    fn statements(&mut self, open: usize) -> Option<usize> {
        let close = self.program.closing_bracket(open)?;
        if self.text[open..close].lines().any(|line| line.trim_start().starts_with(['<', '@'])) {
            return Some(open);
        }
        self.program.keep(open + 1..close);
        Some(close)
    }
}

/// Makes the class of `Page.razor.cs` the base of the page that was just read.
pub fn join_code_behind(facts: &mut Builder) {
    let mut symbols = (0..facts.symbol_count()).map(SymbolId::from);
    if let Some(page) = symbols.find(|&id| facts.symbol(id).kind == SymbolKind::Class) {
        let base = facts.operation(Operator::CodeBehind, &[]);
        facts.set_bases(page, &[base]);
    }
}

pub fn is_behind(code: &Source<'_>, page: &Source<'_>) -> bool {
    code.path.strip_suffix(".cs") == Some(page.path)
}

/// The class behind a `.cshtml` is its model, and no part of it.
pub fn code_behind<'a>(r: &Resolver<'a>, page: &'a Source<'a>) -> Value<'a> {
    let name = crate::resolve::paths::file_name(page.path).strip_suffix(".razor");
    let class = name
        .zip(r.source_at(&format!("{}.cs", page.path)))
        .and_then(|(name, code)| code.defs_named(name).find(|def| def.kind() == SymbolKind::Class));
    class.map_or(Value::Unknown, |class| Value::Object(r.canonical(class), &[]))
}
